/* Vectors, rotations and matrices. Nothing here checks its input. The exported functions give the same bits on every
 * platform; the inline ones do if your compiler fuses no multiply with an add. */
#ifndef LIMBER_MATH_H
#define LIMBER_MATH_H

#include <limber/base.h>
#include <math.h>

#define LMB_PI 3.14159265358979323846

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lmb_vec3 {
    float x, y, z;
} lmb_vec3;

typedef struct lmb_vec4 {
    float x, y, z, w;
} lmb_vec4;

/** A rotation. In a desc, and in a call that puts something in place, it is made unit and all zeros means none. The
 *  functions here expect unit length. */
typedef struct lmb_quat {
    float x, y, z, w;
} lmb_quat;

/** Column-major, multiplying column vectors, as in glTF and OpenGL: the translation is m[12], m[13], m[14]. */
typedef struct lmb_mat4 {
    float m[16];
} lmb_mat4;

/** Scales, then rotates, then moves. */
typedef struct lmb_transform {
    lmb_vec3 position;
    lmb_quat rotation;
    lmb_vec3 scale;
} lmb_transform;

/** A box along the axes. It is empty when `min` is above `max`. */
typedef struct lmb_bounds {
    lmb_vec3 min, max;
} lmb_bounds;

static inline float lmb_min(float a, float b) { return a < b ? a : b; }
static inline float lmb_max(float a, float b) { return a > b ? a : b; }
static inline float lmb_clamp(float value, float low, float high) { return lmb_min(lmb_max(value, low), high); }

static inline lmb_vec3 lmb_v3(float x, float y, float z) {
    lmb_vec3 v = {x, y, z};
    return v;
}
static inline lmb_vec3 lmb_v3_add(lmb_vec3 a, lmb_vec3 b) { return lmb_v3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline lmb_vec3 lmb_v3_sub(lmb_vec3 a, lmb_vec3 b) { return lmb_v3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline lmb_vec3 lmb_v3_scale(lmb_vec3 a, float s) { return lmb_v3(a.x * s, a.y * s, a.z * s); }
/** a + b × s */
static inline lmb_vec3 lmb_v3_add_scaled(lmb_vec3 a, lmb_vec3 b, float s) { return lmb_v3_add(a, lmb_v3_scale(b, s)); }
static inline float lmb_v3_dot(lmb_vec3 a, lmb_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline lmb_vec3 lmb_v3_cross(lmb_vec3 a, lmb_vec3 b) {
    return lmb_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline float lmb_v3_length(lmb_vec3 a) { return sqrtf(lmb_v3_dot(a, a)); }
/** Zero if `a` has no direction. */
static inline lmb_vec3 lmb_v3_unit(lmb_vec3 a) {
    float length = lmb_v3_length(a);
    return length > 0 ? lmb_v3_scale(a, 1 / length) : lmb_v3(0, 0, 0);
}
static inline lmb_vec3 lmb_v3_min(lmb_vec3 a, lmb_vec3 b) {
    return lmb_v3(lmb_min(a.x, b.x), lmb_min(a.y, b.y), lmb_min(a.z, b.z));
}
static inline lmb_vec3 lmb_v3_max(lmb_vec3 a, lmb_vec3 b) {
    return lmb_v3(lmb_max(a.x, b.x), lmb_max(a.y, b.y), lmb_max(a.z, b.z));
}

static inline lmb_bounds lmb_bounds_empty(void) {
    lmb_bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    return bounds;
}
static inline bool lmb_bounds_is_empty(lmb_bounds bounds) {
    return !(bounds.min.x <= bounds.max.x && bounds.min.y <= bounds.max.y && bounds.min.z <= bounds.max.z);
}
static inline lmb_bounds lmb_bounds_with_point(lmb_bounds bounds, lmb_vec3 point) {
    lmb_bounds grown = {lmb_v3_min(point, bounds.min), lmb_v3_max(point, bounds.max)};
    return grown;
}
static inline lmb_bounds lmb_bounds_union(lmb_bounds a, lmb_bounds b) {
    lmb_bounds both = {lmb_v3_min(a.min, b.min), lmb_v3_max(a.max, b.max)};
    return both;
}
static inline lmb_vec3 lmb_bounds_center(lmb_bounds bounds) {
    return lmb_v3_scale(lmb_v3_add(bounds.min, bounds.max), 0.5f);
}
/** The longest side, which is what the docs call a model's size. 0 if empty. */
static inline float lmb_bounds_size(lmb_bounds bounds) {
    lmb_vec3 sides = lmb_v3_sub(bounds.max, bounds.min);
    return lmb_max(lmb_max(sides.x, sides.y), lmb_max(sides.z, 0));
}
/** A box that holds the transformed box. */
LMB_API lmb_bounds lmb_bounds_transform(lmb_bounds bounds, const lmb_mat4 *matrix);

/** Counter-clockwise as seen from the tip of the axis, which need not have unit length. */
LMB_API lmb_quat lmb_quat_from_axis_angle(lmb_vec3 axis, float angle);
/** `b`, then `a`. */
LMB_API lmb_quat lmb_quat_mul(lmb_quat a, lmb_quat b);
/** The identity if `q` is zero. */
LMB_API lmb_quat lmb_quat_unit(lmb_quat q);
/** The shorter way round, at a constant rate. The result has unit length. */
LMB_API lmb_quat lmb_quat_slerp(lmb_quat from, lmb_quat to, float fraction);
LMB_API lmb_vec3 lmb_quat_rotate(lmb_quat q, lmb_vec3 v);

/** Start from this: a transform of all zeros has a scale of 0. */
LMB_API lmb_transform lmb_transform_identity(void);
/** Shear is lost; a mirror becomes a negative x scale. */
LMB_API lmb_transform lmb_transform_from_mat4(const lmb_mat4 *matrix);

LMB_API lmb_mat4 lmb_mat4_identity(void);
LMB_API lmb_mat4 lmb_mat4_from_transform(const lmb_transform *transform);
/** `b`, then `a`. */
LMB_API lmb_mat4 lmb_mat4_mul(const lmb_mat4 *a, const lmb_mat4 *b);
/** Of a matrix whose last row is 0, 0, 0, 1. False, writing nothing, if it flattens space. */
LMB_API bool lmb_mat4_inverse(const lmb_mat4 *matrix, lmb_mat4 *inverse);
/** Whether it turns faces inside out. */
LMB_API bool lmb_mat4_mirrors(const lmb_mat4 *matrix);
/** A surface's unit normal after the transform, right under uneven scale and mirrors. */
LMB_API lmb_vec3 lmb_mat4_normal(const lmb_mat4 *matrix, lmb_vec3 normal);

/** Without the translation. */
static inline lmb_vec3 lmb_mat4_direction(const lmb_mat4 *matrix, lmb_vec3 v) {
    const float *m = matrix->m;
    return lmb_v3(m[0] * v.x + m[4] * v.y + m[8] * v.z, m[1] * v.x + m[5] * v.y + m[9] * v.z,
                  m[2] * v.x + m[6] * v.y + m[10] * v.z);
}
static inline lmb_vec3 lmb_mat4_point(const lmb_mat4 *matrix, lmb_vec3 point) {
    return lmb_v3_add(lmb_mat4_direction(matrix, point), lmb_v3(matrix->m[12], matrix->m[13], matrix->m[14]));
}

#ifdef __cplusplus
}
#endif
#endif
