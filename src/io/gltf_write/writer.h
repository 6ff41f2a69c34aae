/* The state of one glTF being written, and the steps that write it.
 *
 * The first failure sticks in the writer. Everything here accepts the NULL that a failed step gives, so a step checks
 * only the memory that it is about to touch. */
#ifndef LIMBER_IO_GLTF_WRITE_WRITER_H
#define LIMBER_IO_GLTF_WRITE_WRITER_H

#include <limber/io.h>
#include <limber/support.h>

#include <jansson.h>

/* Accessors of one use share a buffer view; those of vertices, one for each stride from 4 to 16 bytes. */
typedef enum lmb_glb_use { LMB_GLB_KEYS, LMB_GLB_BINDS, LMB_GLB_INDICES, LMB_GLB_VERTICES } lmb_glb_use;
enum { LMB_GLB_SHARED_VIEWS = LMB_GLB_VERTICES + 4 };

typedef struct lmb_glb_piece {
    struct lmb_glb_piece *next;
    const void *bytes;
    size_t size; /* In the file, zeros follow up to a multiple of 4. */
} lmb_glb_piece;

typedef struct lmb_glb_view {
    struct lmb_glb_view *next;
    lmb_glb_piece *first, *last;
    uint64_t size;
    uint32_t index;
    json_t *json;
} lmb_glb_view;

/* What became of one of the model's meshes. */
typedef struct lmb_glb_mesh {
    uint32_t target_count;
    uint32_t skinned_count, rigid_count; /* Of its primitives that draw something. */
    bool has_skin, lacks_skin;           /* On some node. */
    uint32_t boneless_mesh;              /* Its copy for nodes without a skin, if it needs one; or `LMB_NONE`. */
    uint32_t rigid_mesh;                 /* Where its rigid primitives went, if they had to leave; or `LMB_NONE`. */
    const lmb_model_node *first_node;    /* Whose weights are the mesh's own. */
} lmb_glb_mesh;

/* What became of one of the model's nodes. */
typedef struct lmb_glb_node {
    uint32_t root;
    bool hidden;           /* Itself or by an ancestor. */
    bool in_scene, joined; /* For a root. Joined ones go beneath a new root. */
    bool draws;
    uint32_t rigid_child;                   /* The node that draws its mesh's `rigid_mesh`, or `LMB_NONE`. */
    uint32_t joint_of, beneath_skeleton_of; /* The last skin that found it so, plus 1. */
} lmb_glb_node;

typedef struct lmb_glb {
    const lmb_context *context;
    const lmb_model_desc *model;
    const char *path;
    bool short_rotations, join_vertices;
    json_t *root;
    json_t *source;  /* The model's `source_json`, less what cannot be carried over. May be NULL. */
    json_t *known;   /* A map from a description to what has been written for it. */
    lmb_arena arena; /* Lasts until the file is written. */
    lmb_arena scratch;
    lmb_glb_view *first_view, *last_view, *shared_views[LMB_GLB_SHARED_VIEWS];
    lmb_glb_mesh *meshes;
    lmb_glb_node *nodes;
    uint32_t *uv_sets; /* For each material, how many it needs. */
    lmb_error error;
} lmb_glb;

static inline bool lmb_glb_ok(const lmb_glb *glb) { return glb->error.code == LMB_OK; }

/* values.c. Those that are given a value take over its reference, and return it borrowed. */
void *lmb_glb_allocate(lmb_glb *glb, lmb_arena *arena, size_t count, size_t size);
json_t *lmb_glb_set(lmb_glb *glb, json_t *object, const char *key, json_t *value);
json_t *lmb_glb_push(lmb_glb *glb, json_t *list, json_t *value);
void lmb_glb_set_index(lmb_glb *glb, json_t *object, const char *key, uint64_t index);
/* An empty name is left out. */
void lmb_glb_set_name(lmb_glb *glb, json_t *object, const char *name);
/* Left out if they all equal `usual`, unless that is NULL. */
void lmb_glb_set_floats(lmb_glb *glb, json_t *object, const char *key, const float *values, const float *usual,
                        uint32_t count);
void lmb_glb_set_float(lmb_glb *glb, json_t *object, const char *key, float value, float usual);
json_t *lmb_glb_text(lmb_glb *glb, const char *text);
/* The member, made if it is absent or of another kind. */
json_t *lmb_glb_object(lmb_glb *glb, json_t *owner, const char *key);
json_t *lmb_glb_list(lmb_glb *glb, json_t *owner, const char *key);
json_t *lmb_glb_extension(lmb_glb *glb, json_t *owner, const char *name);
/* Adds to a top-level list. `index` may be NULL. */
json_t *lmb_glb_append(lmb_glb *glb, const char *list, json_t *value, uint32_t *index);
/* An entry of a top-level list, as written so far, and in the source. */
json_t *lmb_glb_entry(const lmb_glb *glb, const char *list, size_t index);
json_t *lmb_glb_source(const lmb_glb *glb, const char *list, size_t index);
/* A new object with the members of `source`, which may be NULL, but for those in `rewritten`: "a b c". */
json_t *lmb_glb_carry(lmb_glb *glb, json_t *source, const char *rewritten);
void lmb_glb_warn(lmb_glb *glb, const char *format, ...) LMB_PRINTF(2);

/* join.c: a new mesh to unref, or NULL if it is not of the kind that is joined. */
lmb_mesh *lmb_glb_join_vertices(lmb_glb *glb, const lmb_mesh *mesh);

/* accessors.c */
typedef struct lmb_glb_array {
    lmb_glb_use use;
    const float *values; /* Packed. For indices, see `lmb_glb_add_indices`. */
    uint32_t count, components;
    lmb_scalar type; /* To store. */
    bool bounded;    /* It needs its least and greatest values. */
    bool may_be_sparse;
    /* If set, `values` has only these `place_count` of the `count`, and the rest are zero. Needs `may_be_sparse`. */
    const uint32_t *places;
    uint32_t place_count;
} lmb_glb_array;

/* These return the accessor's index, which equal arrays share. */
uint32_t lmb_glb_add_array(lmb_glb *glb, const lmb_glb_array *array);
uint32_t lmb_glb_add_indices(lmb_glb *glb, lmb_array indices, uint32_t count);
/* The narrowest normalised type that holds the values as well as a float does; or else `LMB_F32`. */
lmb_scalar lmb_glb_narrowest(const float *values, size_t count, bool may_be_signed);
/* A view of its own for bytes that last until the file is written. */
uint32_t lmb_glb_add_view(lmb_glb *glb, const void *bytes, size_t size);
/* Gives each view its place, and returns the buffer's size. */
uint64_t lmb_glb_place_views(lmb_glb *glb);

/* source.c */
void lmb_glb_read_source(lmb_glb *glb);
/* Lists the extensions that the finished JSON uses, and returns the digits that its numbers need. */
int lmb_glb_declare(lmb_glb *glb);

/* images.c: the first keeps the indices of the model's images and the source's textures. */
void lmb_glb_write_images(lmb_glb *glb);
/* The index of a texture with that image and sampling: `preferred`, which may be NULL, if it is one. */
uint32_t lmb_glb_texture(lmb_glb *glb, const lmb_texture *texture, const json_t *preferred);

/* vertices.c and targets.c fill in a primitive. */
float *lmb_glb_read(lmb_glb *glb, const lmb_mesh *mesh, lmb_attribute attribute, uint32_t components);
void lmb_glb_write_vertices(lmb_glb *glb, const lmb_mesh *mesh, uint32_t uv_sets, bool with_bones, json_t *attributes);
void lmb_glb_write_targets(lmb_glb *glb, const lmb_mesh *mesh, uint32_t count, json_t *primitive);
bool lmb_glb_has_bones(const lmb_mesh *mesh);
/* A node's weights at rest, padded to `count`, in scratch memory. */
float *lmb_glb_rest_weights(lmb_glb *glb, const lmb_model_node *node, uint32_t count);

/* A new node without a transform, beneath one that is written. */
json_t *lmb_glb_add_child(lmb_glb *glb, uint32_t parent, uint32_t *index);

/* Each needs those above it. */
void lmb_glb_write_materials(lmb_glb *glb);
void lmb_glb_write_meshes(lmb_glb *glb);
void lmb_glb_write_nodes(lmb_glb *glb); /* With the scenes. */
void lmb_glb_write_skins(lmb_glb *glb);
void lmb_glb_write_cameras_and_lights(lmb_glb *glb);
void lmb_glb_write_clips(lmb_glb *glb);

#endif
