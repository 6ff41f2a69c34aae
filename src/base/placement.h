/* Undoing a turn, moving part of the way, reading a matrix's axes, and telling whether something has moved at all. */
#ifndef LMB_BASE_PLACEMENT_H
#define LMB_BASE_PLACEMENT_H

#include <limber/math.h>

static inline lmb_quat lmb_quat_conjugate(lmb_quat q) { return (lmb_quat){-q.x, -q.y, -q.z, q.w}; }

static inline bool lmb_same_vec3(lmb_vec3 a, lmb_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static inline bool lmb_same_rotation(lmb_quat a, lmb_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

typedef struct lmb_placement {
    lmb_vec3 position;
    lmb_quat rotation;
} lmb_placement;

static inline bool lmb_same_placement(lmb_placement a, lmb_placement b) {
    return lmb_same_vec3(a.position, b.position) && lmb_same_rotation(a.rotation, b.rotation);
}

static inline lmb_placement lmb_placement_between(lmb_placement from, lmb_placement to, float fraction) {
    if (fraction == 1) return to;
    from.position = lmb_v3_add_scaled(from.position, lmb_v3_sub(to.position, from.position), fraction);
    if (!lmb_same_rotation(from.rotation, to.rotation))
        from.rotation = lmb_quat_slerp(from.rotation, to.rotation, fraction);
    return from;
}

static inline lmb_vec3 lmb_mat4_column(const lmb_mat4 *matrix, size_t index) {
    const float *m = matrix->m + 4 * index;
    return lmb_v3(m[0], m[1], m[2]);
}

#endif
