/* What bounds a morphed and skinned mesh in any pose without its vertices. A released mesh keeps one. */
#ifndef LMB_MESH_ENVELOPE_H
#define LMB_MESH_ENVELOPE_H

#include <limber/mesh.h>
#include <limber/support.h>

typedef struct lmb_target_box {
    lmb_bounds moves; /* Round its differences from the rest shape. */
    lmb_bounds shape; /* Round the mesh at a weight of 1. */
} lmb_target_box;

typedef struct lmb_joint_box {
    lmb_bounds rest; /* Round the vertices that it has weight in. */
    uint32_t joint;
} lmb_joint_box;

/* The vertices whose heaviest joint is `main` and that `other` has weight in. Where the two joints' matrices put one a
 * gap apart, and no other joint's puts it further off, a linear blend is within `drift` × gap of where `main` puts it,
 * and a dual-quaternion blend is within `bulge` × gap of the linear one. */
typedef struct lmb_blend_box {
    lmb_bounds rest;
    uint32_t main, other;
    float drift, bulge;
} lmb_blend_box;

typedef struct lmb_envelope {
    lmb_arena arena;
    uint64_t position_revision, bone_revision;
    lmb_bounds rest;
    lmb_target_box *targets;
    lmb_joint_box *joints;
    lmb_blend_box *blends;
    size_t blend_count;
    uint32_t target_count, joint_box_count;
    uint32_t joint_count; /* As `lmb_skinner_joint_count`; 0 unless it was made for a skin. */
    uint32_t main_joint;  /* As `lmb_mesh_main_joint`. */
} lmb_envelope;

/* Measures the mesh as it is now or, for content that was released, draws on the envelope that the mesh kept. */
lmb_envelope *lmb_envelope_create(const lmb_context *context, const lmb_mesh *mesh, bool skinned, lmb_error *error);
void lmb_envelope_destroy(lmb_envelope *envelope);
bool lmb_envelope_is_current(const lmb_envelope *envelope, const lmb_mesh *mesh);

/* envelope_joints.c */

bool lmb_envelope_measure_joints(lmb_envelope *envelope, const lmb_mesh *mesh, lmb_arena *scratch, lmb_error *error);
/* The joint that decides whether the skinned mesh is mirrored: the first vertex's heaviest. */
bool lmb_mesh_main_joint(const lmb_mesh *mesh, uint32_t *joint, lmb_error *error);

/* Round a + scale × b, for any points of the two. */
static inline lmb_bounds lmb_bounds_add_scaled(lmb_bounds a, lmb_bounds b, float scale) {
    return (lmb_bounds){lmb_v3_add_scaled(a.min, scale < 0 ? b.max : b.min, scale),
                        lmb_v3_add_scaled(a.max, scale < 0 ? b.min : b.max, scale)};
}

#endif
