/* Affine maps as four vectors, inline because a spring bone is little more than a few of these. */
#ifndef LMB_SOFT_SPRING_FRAME_H
#define LMB_SOFT_SPRING_FRAME_H

#include <limber/math.h>

#include <float.h>

#define LMB_SPRING_UNIT_TOLERANCE 1e-5f /* Of a squared length. */

typedef struct lmb_spring_frame {
    lmb_vec3 x, y, z, origin;
} lmb_spring_frame;

/* A caller's rotation at unit length. All zeros is none. */
static inline lmb_quat lmb_spring_rotation(lmb_quat q) {
    return fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < LMB_SPRING_UNIT_TOLERANCE ? q : lmb_quat_unit(q);
}

static inline lmb_spring_frame lmb_frame_from(lmb_vec3 position, lmb_quat q, lmb_vec3 scale) {
    lmb_vec3 twice = {2 * q.x, 2 * q.y, 2 * q.z}, w = lmb_v3_scale(twice, q.w);
    float xx = twice.x * q.x, yy = twice.y * q.y, zz = twice.z * q.z;
    float xy = twice.x * q.y, xz = twice.x * q.z, yz = twice.y * q.z;
    return (lmb_spring_frame){lmb_v3_scale(lmb_v3(1 - (yy + zz), xy + w.z, xz - w.y), scale.x),
                              lmb_v3_scale(lmb_v3(xy - w.z, 1 - (xx + zz), yz + w.x), scale.y),
                              lmb_v3_scale(lmb_v3(xz + w.y, yz - w.x, 1 - (xx + yy)), scale.z), position};
}

static inline lmb_spring_frame lmb_frame_of(const lmb_transform *transform) {
    return lmb_frame_from(transform->position, transform->rotation, transform->scale);
}

static inline lmb_vec3 lmb_frame_vector(const lmb_spring_frame *frame, lmb_vec3 v) {
    return lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(frame->x, v.x), frame->y, v.y), frame->z, v.z);
}

static inline lmb_vec3 lmb_frame_point(const lmb_spring_frame *frame, lmb_vec3 point) {
    return lmb_v3_add(lmb_frame_vector(frame, point), frame->origin);
}

/* `b`, then `a`. */
static inline lmb_spring_frame lmb_frame_mul(const lmb_spring_frame *a, const lmb_spring_frame *b) {
    return (lmb_spring_frame){lmb_frame_vector(a, b->x), lmb_frame_vector(a, b->y), lmb_frame_vector(a, b->z),
                              lmb_frame_point(a, b->origin)};
}

/* The rows of the inverse, as a frame's axes. All zeros if it flattens space. */
static inline lmb_spring_frame lmb_frame_dual(const lmb_spring_frame *frame) {
    lmb_vec3 x = lmb_v3_cross(frame->y, frame->z);
    float volume = lmb_v3_dot(frame->x, x), inverse = fabsf(volume) >= FLT_MIN ? 1 / volume : 0;
    return (lmb_spring_frame){.x = lmb_v3_scale(x, inverse),
                              .y = lmb_v3_scale(lmb_v3_cross(frame->z, frame->x), inverse),
                              .z = lmb_v3_scale(lmb_v3_cross(frame->x, frame->y), inverse)};
}

/* The vector that the frame maps to `v`. */
static inline lmb_vec3 lmb_frame_undo(const lmb_spring_frame *frame, lmb_vec3 v) {
    lmb_spring_frame dual = lmb_frame_dual(frame);
    return lmb_v3(lmb_v3_dot(dual.x, v), lmb_v3_dot(dual.y, v), lmb_v3_dot(dual.z, v));
}

/* The root mean square of its scales. */
static inline float lmb_frame_scale(const lmb_spring_frame *frame) {
    return sqrtf((lmb_v3_dot(frame->x, frame->x) + lmb_v3_dot(frame->y, frame->y) + lmb_v3_dot(frame->z, frame->z)) /
                 3);
}

static inline float lmb_spring_inverse_square(lmb_vec3 v) {
    float squared = lmb_v3_dot(v, v);
    return squared >= FLT_MIN ? 1 / squared : 0;
}

/* The part of `v` at right angles to a unit vector. */
static inline lmb_vec3 lmb_spring_across(lmb_vec3 v, lmb_vec3 unit) {
    return lmb_v3_add_scaled(v, unit, -lmb_v3_dot(v, unit));
}

/* Some unit vector at right angles to another. */
static inline lmb_vec3 lmb_spring_aside(lmb_vec3 unit) {
    return lmb_v3_unit(lmb_v3_cross(unit, fabsf(unit.x) < 0.7f ? lmb_v3(1, 0, 0) : lmb_v3(0, 1, 0)));
}

/* The direction of `v`, or `fallback` if it has none or is not finite. */
static inline lmb_vec3 lmb_spring_unit_or(lmb_vec3 v, lmb_vec3 fallback) {
    float squared = lmb_v3_dot(v, v);
    return squared >= FLT_MIN && squared <= FLT_MAX ? lmb_v3_scale(v, 1 / sqrtf(squared)) : fallback;
}

#endif
