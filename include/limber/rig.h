/* Rigged bodies: the bones of a skinned mesh as rigid bodies on springs, in a soft-body world. */
#ifndef LIMBER_RIG_H
#define LIMBER_RIG_H

#include <limber/soft.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A skeleton and its skin, in the pose that the body springs back to. */
typedef struct lmb_rig_desc {
    const lmb_context *context;
    const lmb_mat4 *bones;   /**< Required: from each bone to the shape's space. They may scale and mirror. */
    const uint32_t *parents; /**< Per bone, in any order; `LMB_NONE` for a root. NULL makes every bone a root. */
    uint32_t bone_count;
    /** The bones to simulate; none means all. The others, and any that has the largest weight in no vertex, ride on
     *  their nearest simulated relative. */
    const uint32_t *chosen;
    uint32_t chosen_count;
    const float *softness; /**< Per bone, or NULL: it multiplies the material's. 0 means 1. */
    const lmb_mesh *mesh;  /**< If set, it supplies all the fields below, and `bones` must be its bind pose. */
    uint32_t vertex_count;
    lmb_array positions;                  /**< In the shape's space, as skinned in this pose. */
    lmb_array bone_indices, bone_weights; /**< As in `lmb_skinner_desc`. */
} lmb_rig_desc;

/** A shape of kind `LMB_SOFT_RIG`. Each simulated bone is four particles that move as one. The shape keeps nothing of
 *  the mesh but a few points per bone, which meet colliders and are its vertices. */
LMB_API lmb_rest_shape *lmb_rest_shape_from_rig(const lmb_rig_desc *desc, lmb_error *error);

/** Writes each bone's transform, relative to the body's origin: the desc's own, turned and moved. Fails unless the body
 *  is a rig and `bone_count` is the desc's. `fraction` is as for `lmb_body_vertices`. Allocates nothing. */
LMB_API bool lmb_body_bones(const lmb_world *world, lmb_body_id id, float fraction, lmb_mat4 *bones,
                            uint32_t bone_count, lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
