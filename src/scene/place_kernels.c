/* Local matrices are made a group at a time, side by side. They are then multiplied down the tree one by one. */
#include "base/prefetch.h"
#include "scene/chain.h"

enum { RECENT = 64, NODES_AHEAD = 32, CACHE_LINE = 64 };

/* As `lmb_mat4_from_transform`. Lanes past `last` repeat it, since the next slot may be another thread's. */
LMB_INLINE void find_axes(const lmb_local *locals, size_t last, lmb_local_group *group, size_t lane) {
    const float *positions[LMB_LANES], *rotations[LMB_LANES], *scales[LMB_LANES];
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i++) {
        positions[i] = (const float *)&locals[i < last ? i : last].transform;
        rotations[i] = positions[i] + 3;
        scales[i] = rotations[i] + 3; /* With the rotation's w in front, so that four floats can be read. */
    }
    lmb_wide4 q = lmb_w4_load_each(rotations), s = lmb_w4_load_each(scales);
    lmb_wide3 v = q.xyz, twice = lmb_w3_add(v, v), w = lmb_w3_scale(twice, q.w);
    lmb_wide xx = lmb_w_mul(twice.x, v.x), yy = lmb_w_mul(twice.y, v.y), zz = lmb_w_mul(twice.z, v.z);
    lmb_wide xy = lmb_w_mul(twice.x, v.y), xz = lmb_w_mul(twice.x, v.z), yz = lmb_w_mul(twice.y, v.z);
    lmb_wide one = lmb_w_set(1);
    lmb_wide3 x = {lmb_w_sub(one, lmb_w_add(yy, zz)), lmb_w_add(xy, w.z), lmb_w_sub(xz, w.y)};
    lmb_wide3 y = {lmb_w_sub(xy, w.z), lmb_w_sub(one, lmb_w_add(xx, zz)), lmb_w_add(yz, w.x)};
    lmb_wide3 z = {lmb_w_add(xz, w.y), lmb_w_sub(yz, w.x), lmb_w_sub(one, lmb_w_add(xx, yy))};
    lmb_wide3 axes[3] = {lmb_w3_scale(x, s.xyz.y), lmb_w3_scale(y, s.xyz.z), lmb_w3_scale(z, s.w)};
    lmb_group_store(group, lane, positions, axes);
}

LMB_INLINE void find_group(const lmb_local *locals, size_t count, lmb_local_group *group) {
    size_t lane = 0;
    for (; lane + LMB_LANES <= count; lane += LMB_LANES) find_axes(locals + lane, LMB_LANES - 1, group, lane);
    if (lane < count) find_axes(locals + lane, count - lane - 1, group, lane);
}

/* Most parents are the node just before, and stay in registers. Most others are among the `recent`, which
 * saves a long wait to read back what was streamed. */
LMB_INLINE void place_range(const lmb_local *locals, lmb_world_matrix *worlds, uint32_t first, uint32_t end,
                            bool stream) {
    _Alignas(CACHE_LINE) lmb_world_matrix recent[RECENT];
    lmb_link link = lmb_link_load(&lmb_world_identity);
    uint32_t previous = LMB_NONE;
    for (uint32_t start = first; start < end; start += LMB_GROUP) {
        uint32_t count = end - start < LMB_GROUP ? end - start : LMB_GROUP;
        _Alignas(CACHE_LINE) lmb_local_group group;
        find_group(locals + start, count, &group);
        const lmb_local *local = locals + start;
        lmb_world_matrix *world = worlds + start;
        LMB_UNROLL
        for (uint32_t node = 0; node < LMB_GROUP; node++, local++, world++) {
            if (node == count) break;
            uint32_t parent = local->parent, index = start + node;
            lmb_prefetch(local, NODES_AHEAD * sizeof *local);
            if (!stream) lmb_prefetch(world, NODES_AHEAD * sizeof *world);
            if (parent != previous) {
                if (stream && parent - first < index - first && index - parent <= RECENT)
                    link = lmb_link_load(&recent[parent % RECENT]);
                else
                    link = lmb_link_load(parent == LMB_NONE ? &lmb_world_identity : worlds + parent);
            }
            link = lmb_link_times(link, &group, node, local);
            if (stream) lmb_link_store(&recent[index % RECENT], link);
            previous = index;
            if (stream)
                lmb_link_stream(world, link);
            else
                lmb_link_store(world, link);
        }
    }
}

static void place(const lmb_local *locals, lmb_world_matrix *worlds, uint32_t first, uint32_t end, bool stream) {
    if (stream)
        place_range(locals, worlds, first, end, true);
    else
        place_range(locals, worlds, first, end, false);
}

static void finish(void) { lmb_end_streaming(); }

static void times(const lmb_world_matrix *world, const lmb_mat4 *local, const double origin[3], lmb_mat4 *product) {
    lmb_frame frame = lmb_frame_load(world);
    float *m = product->m;
    double point[3];
    lmb_point_store(point, lmb_point_move(frame.position, lmb_frame_direction(frame, local->m + 12, 1)));
    LMB_UNROLL
    for (size_t c = 0; c < 3; c++) {
        lmb_axis_store(m + 4 * c, lmb_frame_direction(frame, local->m + 4 * c, 1));
        m[4 * c + 3] = 0;
        m[12 + c] = (float)(point[c] - origin[c]);
    }
    m[15] = 1;
}

const lmb_place_kernels LMB_PER_SIMD(lmb_place_kernels) = {place, finish, times};
