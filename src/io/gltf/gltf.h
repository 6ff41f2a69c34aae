/* The state of one glTF being read, and the steps that read it. */
#ifndef LIMBER_IO_GLTF_GLTF_H
#define LIMBER_IO_GLTF_GLTF_H

#include "io/gltf/field.h"

typedef struct lmb_gltf_view {
    lmb_bytes bytes;
    uint32_t stride;
} lmb_gltf_view;

/* Every byte that it points to is known to exist. */
typedef struct lmb_gltf_accessor {
    lmb_array base; /* With its stride filled in. Without data, it is all zeros. */
    uint32_t count, index;
    uint32_t sparse_count;
    lmb_array sparse_indices;
    const uint8_t *sparse_values;
} lmb_gltf_accessor;

typedef struct lmb_gltf {
    lmb_loader *loader;
    lmb_field root;
    lmb_bytes binary_chunk;
    lmb_gltf_view *views;
    lmb_gltf_accessor *accessors;
    uint32_t view_count, accessor_count;
    uint32_t *target_counts; /* For each mesh, the most morph targets that any of its primitives has. */
    lmb_arena scratch;       /* Cleared after each primitive and each animation. */
} lmb_gltf;

/* container.c: splits a GLB into its chunks. Any other file is all JSON. */
bool lmb_gltf_split(lmb_bytes file, lmb_bytes *json, lmb_bytes *binary, lmb_error *error);

/* buffers.c */
bool lmb_gltf_read_views(lmb_gltf *gltf);
bool lmb_gltf_is_data_uri(const char *uri);
/* The bytes last as long as the loader. */
bool lmb_gltf_decode_data_uri(lmb_loader *loader, const char *uri, lmb_bytes *bytes);
/* A copy without percent-escapes. */
char *lmb_gltf_unescape(lmb_loader *loader, const char *uri);

/* accessors.c */
bool lmb_gltf_read_accessors(lmb_gltf *gltf);
/* The accessor that a member names, which must have `least` to `most` components. NULL if absent or wrong. */
const lmb_gltf_accessor *lmb_gltf_accessor_at(const lmb_gltf *gltf, const lmb_field *object, const char *key,
                                              uint32_t least, uint32_t most);
/* The same, but being absent is a failure too. */
const lmb_gltf_accessor *lmb_gltf_required_accessor(const lmb_gltf *gltf, const lmb_field *object, const char *key,
                                                    uint32_t least, uint32_t most);
uint32_t lmb_gltf_value_size(const lmb_gltf_accessor *accessor);
/* These three may return scratch memory. The first keeps the stored type, and has no data if it fails. */
lmb_array lmb_gltf_values(lmb_gltf *gltf, const lmb_gltf_accessor *accessor);
const float *lmb_gltf_floats(lmb_gltf *gltf, const lmb_gltf_accessor *accessor);
const uint32_t *lmb_gltf_sparse_indices(lmb_gltf *gltf, const lmb_gltf_accessor *accessor);

/* cost.c: counts what the meshes and clips will take against the decoded limit, before any of them is made. */
bool lmb_gltf_spend_on_arrays(lmb_gltf *gltf);

/* morphs.c: the result is in scratch memory. */
bool lmb_gltf_read_morphs(lmb_gltf *gltf, const lmb_field *mesh, const lmb_field *primitive, uint32_t vertex_count,
                          lmb_morph_set *morphs);
/* Whether a target's accessors, which may be NULL, hold nothing but sparse values. */
bool lmb_gltf_target_is_sparse(const lmb_gltf_accessor *const accessors[3]);
void lmb_gltf_target_accessors(const lmb_gltf *gltf, const lmb_field *target, const lmb_gltf_accessor *accessors[3]);

/* Each fills in its lists of the model, and needs those above it. */
bool lmb_gltf_read_meshes(lmb_gltf *gltf);
bool lmb_gltf_read_nodes(lmb_gltf *gltf); /* With the skins and the default scene. */
bool lmb_gltf_read_springs(lmb_gltf *gltf);
bool lmb_gltf_read_animations(lmb_gltf *gltf);
bool lmb_gltf_read_materials(lmb_gltf *gltf, lmb_model_material *materials); /* With the images. */

#endif
