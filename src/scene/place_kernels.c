/* Local matrices are made a group at a time, side by side. They are then multiplied down the tree one by one. */
#include "base/prefetch.h"
#include "scene/quad.h"

enum { RECENT = 64, NODES_AHEAD = 32, CACHE_LINE = 64 };

/* The 3×3 matrices of a group, column by column. */
typedef float local_axes[9][LMB_GROUP];

LMB_INLINE void store_axis(float rows[][LMB_GROUP], size_t lane, lmb_wide x, lmb_wide y, lmb_wide z, lmb_wide scale) {
    lmb_w3_store_rows(rows[0], lane, lmb_w3_scale((lmb_wide3){x, y, z}, scale));
}

/* As `lmb_mat4_from_transform`. Lanes past `last` repeat it, since the next slot may be another thread's. */
LMB_INLINE void find_axes(const lmb_local *locals, size_t last, local_axes axes, size_t lane) {
    const float *rotations[LMB_LANES], *scales[LMB_LANES];
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i++) {
        rotations[i] = (const float *)&locals[i < last ? i : last].transform.rotation;
        scales[i] = rotations[i] + 3; /* With the rotation's w in front, so that four floats can be read. */
    }
    lmb_wide4 q = lmb_w4_load_each(rotations), s = lmb_w4_load_each(scales);
    lmb_wide3 v = q.xyz, twice = lmb_w3_add(v, v), w = lmb_w3_scale(twice, q.w);
    lmb_wide xx = lmb_w_mul(twice.x, v.x), yy = lmb_w_mul(twice.y, v.y), zz = lmb_w_mul(twice.z, v.z);
    lmb_wide xy = lmb_w_mul(twice.x, v.y), xz = lmb_w_mul(twice.x, v.z), yz = lmb_w_mul(twice.y, v.z);
    lmb_wide one = lmb_w_set(1);
    store_axis(axes, lane, lmb_w_sub(one, lmb_w_add(yy, zz)), lmb_w_add(xy, w.z), lmb_w_sub(xz, w.y), s.xyz.y);
    store_axis(axes + 3, lane, lmb_w_sub(xy, w.z), lmb_w_sub(one, lmb_w_add(xx, zz)), lmb_w_add(yz, w.x), s.xyz.z);
    store_axis(axes + 6, lane, lmb_w_add(xz, w.y), lmb_w_sub(yz, w.x), lmb_w_sub(one, lmb_w_add(xx, yy)), s.w);
}

LMB_INLINE void find_group(const lmb_local *locals, size_t count, local_axes axes) {
    size_t lane = 0;
    for (; lane + LMB_LANES <= count; lane += LMB_LANES) find_axes(locals + lane, LMB_LANES - 1, axes, lane);
    if (lane < count) find_axes(locals + lane, count - lane - 1, axes, lane);
}

/* Most parents are the node just before, and stay in registers. Most others are among the `recent`, which
 * saves a long wait to read back what was streamed. */
LMB_INLINE void place_range(const lmb_local *locals, lmb_world_matrix *worlds, uint32_t first, uint32_t end,
                            bool stream) {
    lmb_frame recent[RECENT], frame = lmb_frame_load(&lmb_world_identity);
    uint32_t previous = LMB_NONE;
    for (uint32_t start = first; start < end; start += LMB_GROUP) {
        uint32_t count = end - start < LMB_GROUP ? end - start : LMB_GROUP;
        _Alignas(CACHE_LINE) local_axes axes;
        find_group(locals + start, count, axes);
        const lmb_local *local = locals + start;
        lmb_world_matrix *world = worlds + start;
        for (const float *own = axes[0]; own < axes[0] + count; own++, local++, world++) {
            uint32_t parent = local->parent, index = start + (uint32_t)(own - axes[0]);
            lmb_prefetch(local, NODES_AHEAD * sizeof *local);
            if (!stream) lmb_prefetch(world, NODES_AHEAD * sizeof *world);
            if (parent != previous) {
                if (stream && parent - first < index - first && index - parent <= RECENT)
                    frame = recent[parent % RECENT];
                else
                    frame = lmb_frame_load(parent == LMB_NONE ? &lmb_world_identity : worlds + parent);
            }
            frame = (lmb_frame){
                lmb_point_move(frame.position, lmb_frame_direction(frame, (const float *)&local->transform, 1)),
                lmb_frame_direction(frame, own, LMB_GROUP),
                lmb_frame_direction(frame, own + (size_t)3 * LMB_GROUP, LMB_GROUP),
                lmb_frame_direction(frame, own + (size_t)6 * LMB_GROUP, LMB_GROUP)};
            if (stream) recent[index % RECENT] = frame;
            previous = index;
            if (stream)
                lmb_frame_stream(world, frame);
            else
                lmb_frame_store(world, frame);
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
