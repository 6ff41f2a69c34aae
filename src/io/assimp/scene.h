/* The state of one FBX or Collada scene being made into a model, and the steps that do it. */
#ifndef LIMBER_IO_ASSIMP_SCENE_H
#define LIMBER_IO_ASSIMP_SCENE_H

#include "io/assimp/import.h"

/* An FBX node's transform is the product of these, in this order. assimp gives each that is not the identity a helper
 * node of its own. */
typedef enum lmb_fbx_factor {
    LMB_FBX_TRANSLATION,
    LMB_FBX_ROTATION_OFFSET,
    LMB_FBX_ROTATION_PIVOT,
    LMB_FBX_PRE_ROTATION,
    LMB_FBX_ROTATION,
    LMB_FBX_POST_ROTATION,
    LMB_FBX_ROTATION_PIVOT_INVERSE,
    LMB_FBX_SCALING_OFFSET,
    LMB_FBX_SCALING_PIVOT,
    LMB_FBX_SCALING,
    LMB_FBX_SCALING_PIVOT_INVERSE,
    LMB_FBX_FACTOR_COUNT,
    LMB_FBX_WHOLE = LMB_FBX_FACTOR_COUNT, /* Not a helper. */
    LMB_FBX_GEOMETRIC,                    /* Places the node's mesh, but not its children. */
    LMB_FBX_GEOMETRIC_INVERSE
} lmb_fbx_factor;

typedef struct lmb_import_node {
    const struct aiNode *source;
    lmb_transform *factors; /* `LMB_FBX_FACTOR_COUNT` of them, in the file's units. NULL if it had no helpers. */
    lmb_mat4 geometric;
    /* The node above it that undoes its parent's scale, and the list of its children that have one. 0 is none. */
    uint32_t unscaler, first_unscaled, next_unscaled;
} lmb_import_node;

typedef struct lmb_import_scene {
    lmb_loader *loader;
    const struct aiScene *source;
    bool is_fbx;
    float metres; /* In one of the file's units. */
    lmb_model_node *nodes;
    lmb_import_node *origins; /* One for each of `nodes`, but for the unscalers, which come last. */
    uint32_t unscaler_count;
    json_t *nodes_by_name;
    lmb_arena scratch; /* Cleared after each mesh and each clip. */
} lmb_import_scene;

/* screen.c: holds a file to the limits before assimp, which trusts its counts and recurses on its nesting, sees it. */
bool lmb_fbx_screen(lmb_loader *loader, lmb_bytes file);
bool lmb_collada_screen(lmb_loader *loader, lmb_bytes file);

/* mend.c: swaps the file for a copy that assimp reads rightly, if it needs one. */
bool lmb_fbx_mend(lmb_loader *loader, lmb_bytes *file);

/* unscale.c: moves tracks to the unscalers, and adds at most one for each. */
bool lmb_import_unscale_tracks(lmb_import_scene *scene, lmb_track *tracks, uint32_t *count);

/* nodes.c */
double lmb_import_setting(const struct aiMetadata *settings, const char *key, double fallback);
lmb_mat4 lmb_import_matrix(const struct aiMatrix4x4 *matrix);
const char *lmb_import_text(lmb_loader *loader, const struct aiString *text);
/* What a helper node's name says that it holds. `length` takes that of its owner's name. */
lmb_fbx_factor lmb_fbx_factor_named(const char *name, size_t *length);
lmb_transform lmb_fbx_multiply(const lmb_transform factors[LMB_FBX_FACTOR_COUNT]);
/* The first node that assimp calls by that name, or `LMB_NONE`. */
uint32_t lmb_import_find_node(const lmb_import_scene *scene, const char *name, size_t length);
/* Takes the nodes' names from another import of the same file. */
bool lmb_import_rename_nodes(lmb_import_scene *scene, const struct aiScene *named);

/* Each fills in its lists of the model, and needs those above it. */
bool lmb_import_nodes(lmb_import_scene *scene);
bool lmb_import_meshes(lmb_import_scene *scene); /* With the skins. */
bool lmb_import_unscalers(lmb_import_scene *scene);
/* With `join`, animations that move different nodes make one clip. */
bool lmb_import_clips(lmb_import_scene *scene, bool join);
bool lmb_import_materials(lmb_import_scene *scene); /* With the images. */

/* Memory that is counted against the decoded limit. */
static inline void *lmb_import_scratch(lmb_import_scene *scene, uint64_t count, size_t size) {
    if (!lmb_loader_ok(scene->loader) || !lmb_loader_spend(scene->loader, count, size)) return NULL;
    return lmb_arena_allocate(&scene->scratch, (size_t)count, size, &scene->loader->error);
}

/* The skin of one node, as its meshes add to it. */
typedef struct lmb_import_skin {
    uint32_t node;
    uint32_t *joints, joint_count;
    lmb_mat4 *inverse_binds;
    uint32_t *joint_of_node; /* Right only where `joints` agrees, so that skins can share it. */
} lmb_import_skin;

/* `width` joints and weights for each of a mesh's vertices. */
typedef struct lmb_import_influences {
    uint32_t width;
    uint16_t *joints;
    float *weights;
} lmb_import_influences;

/* skins.c: the result is in scratch memory. */
bool lmb_import_influences_of(lmb_import_scene *scene, const struct aiMesh *mesh, lmb_import_skin *skin,
                              lmb_import_influences *influences);

/* vertices.c: a mesh of those faces that make up the topology. NULL, with no error, if there are none. */
const lmb_mesh *lmb_import_primitive(lmb_import_scene *scene, const struct aiMesh *mesh, lmb_topology topology,
                                     const lmb_mat4 *placement, const lmb_import_influences *influences);

#endif
