/* Soft bodies that follow a skeleton, on your own arrays and joint matrices: flesh, and worn cloth.
 *
 * Before each step, give the body its place in the world (`lmb_body_move_pins`) and its pose in that place
 * (`lmb_body_set_joints`). To draw, morph and skin as usual, then add what the simulation changed
 * (`lmb_body_add_offsets`). */
#ifndef LIMBER_SKINNED_H
#define LIMBER_SKINNED_H

#include <limber/soft.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lmb_skinned_part {
    const lmb_mesh *mesh; /**< If set, it supplies the vertices, triangles and influences. */
    uint32_t vertex_count;
    lmb_array positions;       /**< The bind pose. Required. */
    const uint32_t *triangles; /**< Three vertices each. */
    uint32_t triangle_count;
    /** As in `lmb_skinner_desc`. A part without them follows `first_joint` alone; in flesh it is a rigid prop. */
    lmb_array bone_indices, bone_weights;
    uint32_t first_joint; /**< In the palette: the joint that its bone index 0 means. */
    /** One number a vertex, or the first of several. For flesh it multiplies the softness; for cloth it runs up to 1,
     *  which is free. 0 follows the skin exactly. */
    lmb_array softness;
} lmb_skinned_part;

typedef struct lmb_soft_skin_desc {
    const lmb_context *context;
    lmb_soft_kind kind;            /**< Required: `LMB_SOFT_FLESH` or `LMB_SOFT_CLOTH`. */
    const lmb_skinned_part *parts; /**< Required. The shape's vertices are theirs, end to end. */
    uint32_t part_count;
    const lmb_skinned_part *wearer; /**< For cloth: the parts that it hangs on and keeps out of. */
    uint32_t wearer_count;

    /** Required: the palette, in the pose at which the body is built. As in `lmb_skin_job`, and scaled to take the
     *  parts to metres in the body's own space. */
    const lmb_mat4 *rest_joints;
    uint32_t joint_count;
    /* The arrays below have an item for each joint, and any may be NULL. */
    /** Where several skins, or a skin and a prop, share a bone: the first joint in the palette that follows it. */
    const uint32_t *joint_bones;
    /** Both or neither: the skeleton at rest, in the body's space. A root's parent is `LMB_NONE`. Without them, each
     *  bone is taken to run through the middle of its skin. */
    const lmb_vec3 *joint_positions;
    const uint32_t *joint_parents;
    const float *joint_softness; /**< Multiplies the softness of each joint's skin. 0 is rigid. */

    float cell_size; /**< Metres between particles. 0 picks a size. */
    /** For cloth: how far a vertex may stray from its skinned place, times its softness. 0 lets it swing by just over a
     *  right angle. */
    float max_distance;
    /** For cloth: how far it may sink behind its skinned place, towards the wearer. 0 sets no limit; write `LMB_ZERO`
     *  for not at all. */
    float backstop;
} lmb_soft_skin_desc;

/** Add it with `lmb_world_add_body`. One shape serves any number of bodies, each in its own pose. */
LMB_API lmb_rest_shape *lmb_rest_shape_from_skin(const lmb_soft_skin_desc *desc, lmb_error *error);

/** Gives the pose in which the next step ends: the whole palette, in the body's own space. The body's first pose, and
 *  the first after a reset, is taken up at once, with no jolt. Allocates nothing. This and the next fail unless the
 *  shape is from `lmb_rest_shape_from_skin`. */
LMB_API bool lmb_body_set_joints(lmb_world *world, lmb_body_id id, const lmb_mat4 *joints, uint32_t joint_count,
                                 lmb_error *error);

/** Adds the difference from plain skinning to vertices that you have skinned into the body's own space, and turns their
 *  normals and tangents to match. `parts` has an item for each of the desc's `parts`; one without streams is skipped.
 *  `fraction` and threads are as for `lmb_body_vertices`. Allocates nothing. */
LMB_API bool lmb_body_add_offsets(lmb_world *world, lmb_body_id id, float fraction, const lmb_vertex_streams *parts,
                                  uint32_t part_count, lmb_error *error);

/** A solid that follows a joint: all that lies within `radius` of a core, which is a point for a sphere, a line for a
 *  capsule, or a box for something chunky. It is given in the body's own space, in the pose of `rest_joints`. */
typedef struct lmb_guard {
    uint32_t joint;
    lmb_vec3 position;
    lmb_quat rotation;
    lmb_vec3 half_extents; /**< Of the core. */
    float radius;
} lmb_guard;

/** The body's guards, which at first are fitted to its wearer. Valid until they are replaced, or the body tears or is
 *  removed. NULL, with a count of 0, unless it is worn cloth. */
LMB_API const lmb_guard *lmb_body_guards(const lmb_world *world, lmb_body_id id, uint32_t *count);
/** Replaces them with a copy of these; fails unless it is worn cloth. Where two pinch the cloth, the later wins.
 *  Allocates if the body has never had so many. */
LMB_API bool lmb_body_set_guards(lmb_world *world, lmb_body_id id, const lmb_guard *guards, uint32_t count,
                                 lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
