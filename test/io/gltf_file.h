/* Builds glTF files for tests. JSON is given as a printf format, with ' for ". */
#ifndef TEST_IO_GLTF_FILE_H
#define TEST_IO_GLTF_FILE_H

#include <jansson.h>
#include <stdint.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct gltf_file {
    json_t *root;
    uint8_t *bytes; /* Of its one buffer. */
    size_t size;
} gltf_file;

gltf_file gltf_start(void);
/* A triangle at node 0, whose positions are accessor 0. */
gltf_file gltf_triangle(void);
/* A little of everything: a textured, skinned, morphed quad with sparse data and a clip. */
gltf_file gltf_sample(void);
void gltf_free(gltf_file *file);

/* Appends to a top-level list, and returns the index. */
int gltf_add(gltf_file *file, const char *list, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Sets what is at a path such as "accessors.3.count", making the objects on the way. One past an array appends. */
void gltf_set(gltf_file *file, const char *path, const char *format, ...) __attribute__((format(printf, 3, 4)));
int gltf_view(gltf_file *file, const void *bytes, size_t size);
int gltf_accessor(gltf_file *file, const void *values, int count, const char *shape, int component_type);
/* Floats with no base buffer. */
int gltf_sparse(gltf_file *file, int count, const uint16_t *indices, const void *vec3s, int sparse_count);
/* Adds a sampler and a channel to animation 0. */
void gltf_animate(gltf_file *file, int node, const char *path, const char *interpolation, int input, int output);

/* Writes a GLB to `scratch_path(name)`, and returns that. For a name ending in ".gltf" it writes JSON, and "data.bin"
 * at the top of the scratch folder. */
const char *gltf_save(const gltf_file *file, const char *name);

#endif
