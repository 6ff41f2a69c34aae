/* A hull where it now is. */
#ifndef LMB_SOFT_ISLAND_POSE_H
#define LMB_SOFT_ISLAND_POSE_H

#include "soft/island/hull.h"

/* A box that turns with its body. In a pile, upright boxes overlap several neighbours that their bodies never touch. */
typedef struct lmb_turned_box {
    lmb_vec3 axes[3];
    lmb_bounds spans; /* Along them. */
} lmb_turned_box;

typedef struct lmb_hull_pose {
    const lmb_hull *hull; /* NULL for none. */
    float grain;
    lmb_vec3 plane_normal;      /* Of an outline. */
    lmb_vec3 *places, *normals; /* Per point. */
    lmb_vec3 *face_normals;
    lmb_bounds *node_bounds;
    uint32_t *sharp_ridges, sharp_count;
    lmb_turned_box box;
} lmb_hull_pose;

/* For the shape's hull, or its facade. */
bool lmb_hull_pose_create(lmb_hull_pose *pose, const lmb_hull *hull, const lmb_rest_shape *shape, lmb_arena *arena,
                          lmb_error *error);
/* Brings the rest up to `places`. */
void lmb_hull_pose_fit(lmb_hull_pose *pose);

/* Whether they are further apart than `reach`. `offset` takes the first's points to the second's. */
bool lmb_turned_boxes_apart(const lmb_turned_box *a, const lmb_turned_box *b, lmb_vec3 offset, float reach);

static inline lmb_vec3 lmb_along_axes(const lmb_turned_box *box, lmb_vec3 v) {
    return lmb_v3(lmb_v3_dot(v, box->axes[0]), lmb_v3_dot(v, box->axes[1]), lmb_v3_dot(v, box->axes[2]));
}

static inline lmb_vec3 lmb_unit_or_zero(lmb_vec3 v) {
    float length = sqrtf(lmb_v3_dot(v, v));
    return lmb_v3_scale(v, length > 0 ? 1 / length : 0);
}

/* Bending makes an edge sharp too, as where a corner is folded back. */
static inline bool lmb_is_sharp_now(const lmb_hull_pose *pose, const lmb_ridge *ridge) {
    return lmb_ridge_is_sharp(pose->hull, ridge, pose->places, pose->face_normals[ridge->faces[0]],
                              pose->face_normals[ridge->faces[1]]);
}

#endif
