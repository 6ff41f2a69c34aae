/* How a model is stored, and the steps of making one. */
#ifndef LMB_ANIM_MODEL_H
#define LMB_ANIM_MODEL_H

#include <limber/anim.h>
#include <limber/support.h>

#include "base/atomic.h"
#include "scene/look.h"
#include "scene/names.h"

struct lmb_model {
    lmb_model_desc desc;
    const uint32_t *parents_first; /* Every node's index. Siblings keep their order. */
    /* How many have names or inverse binds to give back. Instances share those, and may outlive the model. */
    uint32_t named_nodes, named_meshes, bound_skins;
    lmb_look ***looks; /* For each mesh and primitive. Instances share these too. */
    lmb_names names;
    lmb_arena arena;
    lmb_atomic references;
};

/* Checks everything but the shape of the tree. */
bool lmb_model_check(const lmb_model_desc *desc, lmb_error *error);
/* Fills `parents_first`, refusing cycles and trees that are too deep. */
bool lmb_model_order_nodes(const lmb_model_desc *desc, uint32_t *parents_first, lmb_error *error);
/* Puts `node 3 "arm"` before the error's message, and returns false. */
bool lmb_blame(lmb_error *error, const char *kind, uint32_t index, const char *name);

/* Finds the node with a mesh that has this name or, failing that, is `node_N`. A failure lists the candidates. */
bool lmb_model_find_part(const lmb_model *model, const char *name, uint32_t *node, lmb_error *error);

/* NULL if the node draws nothing. */
static inline const lmb_model_mesh *lmb_model_node_mesh(const lmb_model_desc *desc, uint32_t node) {
    uint32_t mesh = desc->nodes[node].mesh;
    return mesh != LMB_NONE && desc->meshes[mesh].primitive_count ? &desc->meshes[mesh] : NULL;
}

/* A skin on a mesh without these is ignored. */
static inline bool lmb_mesh_has_bones(const lmb_mesh *mesh) {
    return lmb_mesh_residence(mesh).present & LMB_CONTENT(LMB_BONE_WEIGHTS);
}

#endif
