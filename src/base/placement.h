/* Undoing a turn, and telling whether something has moved at all. */
#ifndef LMB_BASE_PLACEMENT_H
#define LMB_BASE_PLACEMENT_H

#include <limber/math.h>

static inline lmb_quat lmb_quat_conjugate(lmb_quat q) { return (lmb_quat){-q.x, -q.y, -q.z, q.w}; }

static inline bool lmb_same_vec3(lmb_vec3 a, lmb_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static inline bool lmb_same_rotation(lmb_quat a, lmb_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

#endif
