/* Writing POD files, block by block. */
#ifndef TEST_IO_POD_FILE_H
#define TEST_IO_POD_FILE_H

#include "loading.h"

typedef struct pod_file {
    uint8_t bytes[8192];
    size_t size;
    uint32_t open[4], depth;
    bool fixed_point;
} pod_file;

typedef struct pod_counts {
    uint32_t cameras, lights, meshes, nodes, mesh_nodes, textures, materials, frames;
    bool fixed_point;
} pod_counts;

/* Writes the version and opens the scene, which runs at 10 frames a second. */
void pod_start(pod_file *file, pod_counts counts);
void pod_open(pod_file *file, uint32_t tag);
void pod_close(pod_file *file);
void pod_bytes(pod_file *file, uint32_t tag, const void *bytes, size_t size);
void pod_text(pod_file *file, uint32_t tag, const char *text);
void pod_real_list(pod_file *file, uint32_t tag, const float *reals, size_t count);
#define pod_words(file, tag, ...) pod_bytes(file, tag, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))
#define pod_reals(file, tag, ...) pod_real_list(file, tag, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / 4)
/* A data container. */
void pod_data(pod_file *file, uint32_t tag, uint32_t type, uint32_t components, uint32_t stride, const void *data,
              size_t size);
/* These leave the container open. Vertex v is at (v, v % 2, 0). */
void pod_open_mesh(pod_file *file, uint32_t vertex_count, uint32_t triangle_count);
void pod_open_node(pod_file *file, const char *name, uint32_t object, uint32_t parent);
/* Closes whatever is open, and returns the scratch file's path. */
const char *pod_save(pod_file *file, const char *name);

/* Where the first block with that tag starts. */
size_t pod_find(const pod_file *file, uint32_t tag);
/* Overwrites a word of that block's payload. */
void pod_patch(pod_file *file, uint32_t tag, size_t word, uint32_t value);

/* A whole file. Node 0, at z = 1, is a skin of two triangles in two batches, which share vertices 1 and 2. Node 1 is a
 * light and 2 a camera. 3 is the parent of the bones 4, 5 and 6, of which 5 rises by 1 a frame for 3 frames. Vertices 0
 * to 3 follow bone 4; 4; 5 in the first batch but 6 in the second; and 6. */
void pod_sample(pod_file *file);

/* A stage on which the model has played for that long. */
lmb_stage *stage_at(const lmb_model *model, double seconds, lmb_actor_id *actor);

#endif
