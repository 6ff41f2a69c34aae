/* Most of a cage's probes are nowhere near a collider, and are passed over sixteen at a time. */
#include "base/wide.h"
#include "soft/collider/points.h"

/* More than the rounding by which these distances differ from a contact's own. */
#define SLACK 1.01f

LMB_INLINE lmb_wide3 locate(const lmb_embedding *const probes[LMB_LANES], const lmb_vec4 *positions) {
    const float *each[LMB_LANES];
    LMB_UNROLL
    for (int lane = 0; lane < LMB_LANES; lane++) each[lane] = probes[lane]->weights;
    lmb_wide4 loaded = lmb_w4_load_each(each);
    lmb_wide weights[4] = {loaded.xyz.x, loaded.xyz.y, loaded.xyz.z, loaded.w};
    lmb_wide3 sum = lmb_w3_set(lmb_v3(0, 0, 0));
    LMB_UNROLL
    for (int c = 0; c < 4; c++) {
        LMB_UNROLL
        for (int lane = 0; lane < LMB_LANES; lane++) each[lane] = &positions[probes[lane]->particles[c]].x;
        sum = lmb_w3_add_scaled(sum, lmb_w4_load_each(each).xyz, weights[c]);
    }
    return sum;
}

/* No more than the distance. Not for a mesh. */
LMB_INLINE lmb_wide clearance(const lmb_solid *solid, lmb_wide3 point) {
    if (solid->is_plane) return lmb_w3_dot(point, lmb_w3_set(solid->axes[1]));
    const float halves[3] = {solid->half_extents.x, solid->half_extents.y, solid->half_extents.z};
    lmb_wide most = lmb_w_set(-INFINITY);
    LMB_UNROLL
    for (int a = 0; a < 3; a++)
        most =
            lmb_w_max(most, lmb_w_sub(lmb_w_abs(lmb_w3_dot(point, lmb_w3_set(solid->axes[a]))), lmb_w_set(halves[a])));
    return lmb_w_sub(most, lmb_w_set(solid->rounding));
}

/* Lanes past `last` repeat it. */
LMB_INLINE uint32_t sift(const lmb_body *body, size_t first, size_t last, float reach) {
    const lmb_embedding *probes[LMB_LANES];
    const float *strays[LMB_LANES];
    LMB_UNROLL
    for (size_t lane = 0; lane < LMB_LANES; lane++) {
        probes[lane] = body->shape->probes + first + (lane < last ? lane : last);
        strays[lane] = &body->strays[first + (lane < last ? lane : last)].x;
    }
    lmb_wide3 at = locate(probes, body->positions), stray = lmb_w3_load_each(strays);
    uint32_t bits = lmb_mask_bits(lmb_w_less(lmb_w_zero(), lmb_w3_dot(stray, stray)));
    for (const lmb_near *near = body->meeting->near; near < body->meeting->near + body->near_count; near++)
        bits |= lmb_mask_bits(lmb_w_less(clearance(near->solid, lmb_w3_sub(at, lmb_w3_set(near->center))),
                                         lmb_w_set(SLACK * (reach + near->speed * body->step_seconds))));
    return bits;
}

static uint32_t within_reach(const lmb_body *body, uint32_t first, float reach) {
    uint32_t count = body->shape->probe_count - first, found = 0, done = 0;
    if (count > LMB_GROUP) count = LMB_GROUP;
    for (; done + LMB_LANES <= count; done += LMB_LANES)
        found |= sift(body, first + done, LMB_LANES - 1, reach) << done;
    if (done < count) found |= sift(body, first + done, count - done - 1, reach) << done;
    return found & ((1u << count) - 1);
}

const lmb_probe_kernels LMB_PER_SIMD(lmb_probe_kernels) = {within_reach};
