/* An actor's joints as a rigged body. */
#ifndef LMB_STAGE_RIG_H
#define LMB_STAGE_RIG_H

#include <limber/rig.h>

#include "stage/stage.h"

/* The model's nodes that a rig poses, parents first. It is a binding's `state`, and lives in the actor's arena. */
typedef struct lmb_rig_bones {
    uint32_t count;
    uint32_t *nodes;   /* Per bone: the model's node. */
    uint32_t *parents; /* Per bone: another bone, or `LMB_NONE`. */
    uint32_t *bone_of; /* Per node of the model: its own bone or the nearest above it, or `LMB_NONE`. */
    lmb_mat4 *poses;   /* Per bone, for working in. */
} lmb_rig_bones;

/* The rest shape of the binding's parts and bones as they are posed now. The caller holds one reference. */
lmb_rest_shape *lmb_rig_shape_of(const lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding,
                                 const lmb_soft_desc *desc, lmb_error *error);

#endif
