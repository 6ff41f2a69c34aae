/* What the spring kernels share: a walk over packs, and spring_frame.h for a bone in each lane. */
#ifndef LMB_SOFT_SPRING_WIDE_H
#define LMB_SOFT_SPRING_WIDE_H

#define LMB_SPRING_KERNELS
#include "soft/spring_state.h"

#define LMB_ALL_LANES ((UINT32_C(1) << LMB_LANES) - 1)

typedef struct lmb_pack {
    const lmb_spring_seat *seats;
    const lmb_spring_bone *bone;
    lmb_swing *swing;
    lmb_spring_work *work;
} lmb_pack;

LMB_INLINE lmb_pack lmb_first_pack(const lmb_springs *springs, uint32_t level) {
    uint32_t bone = springs->level_bones[level];
    return (lmb_pack){springs->seats + bone, springs->bones + bone / LMB_LANES, springs->swings + bone / LMB_LANES,
                      springs->work};
}

LMB_INLINE lmb_pack lmb_next_pack(lmb_pack pack) {
    return (lmb_pack){pack.seats + LMB_LANES, pack.bone + 1, pack.swing + 1, pack.work + 1};
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `pack` is declared. */
#define LMB_FOR_EACH_PACK(pack, springs, level)                                                                        \
    for (lmb_pack pack = lmb_first_pack(springs, level);                                                               \
         pack.seats < (springs)->seats + (springs)->level_bones[(level) + 1]; pack = lmb_next_pack(pack))
/* NOLINTEND(bugprone-macro-parentheses) */

LMB_INLINE lmb_mask lmb_is_set(lmb_wide flag) { return lmb_w_less(lmb_w_zero(), flag); }
LMB_INLINE lmb_mask lmb_is_clear(lmb_wide flag) { return lmb_w_less(flag, lmb_w_set(0.5f)); }
LMB_INLINE lmb_wide3 lmb_each_none(void) { return lmb_w3_set(lmb_v3(0, 0, 0)); }

/* Points at each lane's item. `index` is a field of the pack's first seat. */
LMB_INLINE void lmb_each_find(const void *items, size_t size, const uint32_t *index, float *found[LMB_LANES]) {
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i++) {
        uint32_t item = *(const uint32_t *)((const char *)index + i * sizeof(lmb_spring_seat));
        found[i] = (float *)((const char *)items + item * size);
    }
}

LMB_INLINE lmb_wide4 lmb_each_load(float *const found[LMB_LANES], size_t skip) {
    const float *each[LMB_LANES];
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i++) each[i] = found[i] + skip;
    return lmb_w4_load_each(each);
}

LMB_INLINE void lmb_each_store(float *const found[LMB_LANES], size_t skip, lmb_wide4 v) {
    float *each[LMB_LANES];
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i++) each[i] = found[i] + skip;
    lmb_w4_store_each(each, v);
}

LMB_INLINE lmb_each_frame lmb_each_load_frames(const lmb_spring_frame *frames, const uint32_t *index) {
    float *found[LMB_LANES];
    lmb_each_find(frames, sizeof *frames, index, found);
    lmb_wide4 a = lmb_each_load(found, 0), b = lmb_each_load(found, 4), c = lmb_each_load(found, 8);
    return (lmb_each_frame){a.xyz, {a.w, b.xyz.x, b.xyz.y}, {b.xyz.z, b.w, c.xyz.x}, {c.xyz.y, c.xyz.z, c.w}};
}

LMB_INLINE void lmb_each_store_frames(lmb_spring_frame *frames, const uint32_t *index, const lmb_each_frame *f) {
    float *found[LMB_LANES];
    lmb_each_find(frames, sizeof *frames, index, found);
    lmb_each_store(found, 0, (lmb_wide4){f->x, f->y.x});
    lmb_each_store(found, 4, (lmb_wide4){{f->y.y, f->y.z, f->z.x}, f->z.y});
    lmb_each_store(found, 8, (lmb_wide4){{f->z.z, f->origin.x, f->origin.y}, f->origin.z});
}

LMB_INLINE lmb_wide3 lmb_each_vector(const lmb_each_frame *frame, lmb_wide3 v) {
    return lmb_w3_add_scaled(lmb_w3_add_scaled(lmb_w3_scale(frame->x, v.x), frame->y, v.y), frame->z, v.z);
}

LMB_INLINE lmb_wide3 lmb_each_point(const lmb_each_frame *frame, lmb_wide3 point) {
    return lmb_w3_add(lmb_each_vector(frame, point), frame->origin);
}

/* The vector that the frame maps to `v`, times `scale`. */
LMB_INLINE lmb_wide3 lmb_each_undo(const lmb_each_frame *frame, lmb_wide3 v, lmb_wide scale) {
    lmb_wide3 across = lmb_w3_cross(frame->y, frame->z), turned = lmb_w3_cross(frame->x, v);
    lmb_wide volume = lmb_w3_dot(frame->x, across);
    scale = lmb_w_select(lmb_w_less(lmb_w_set(FLT_MIN), lmb_w_abs(volume)), lmb_w_div(scale, volume), lmb_w_zero());
    return lmb_w3_scale(
        (lmb_wide3){lmb_w3_dot(across, v), lmb_w3_dot(turned, frame->z), lmb_w_negate(lmb_w3_dot(turned, frame->y))},
        scale);
}

LMB_INLINE lmb_wide3 lmb_each_across(lmb_wide3 v, lmb_wide3 unit) {
    return lmb_w3_sub_scaled(v, unit, lmb_w3_dot(v, unit));
}

LMB_INLINE lmb_wide3 lmb_each_aside(lmb_wide3 unit) {
    lmb_mask across_x = lmb_w_less(lmb_w_abs(unit.x), lmb_w_set(0.7f));
    return lmb_w3_unit(
        lmb_w3_cross(unit, lmb_w3_select(across_x, lmb_w3_set(lmb_v3(1, 0, 0)), lmb_w3_set(lmb_v3(0, 1, 0)))));
}

/* Whether a squared length gives a direction. */
LMB_INLINE lmb_mask lmb_each_is_usable(lmb_wide squared) {
    return lmb_mask_and(lmb_w_less(lmb_w_set(FLT_MIN), squared), lmb_w_less(squared, lmb_w_set(INFINITY)));
}

LMB_INLINE lmb_wide3 lmb_each_unit_or(lmb_wide3 v, lmb_wide3 fallback) {
    lmb_wide squared = lmb_w3_dot(v, v);
    return lmb_w3_select(lmb_each_is_usable(squared), lmb_w3_scale(v, lmb_w_div(lmb_w_set(1), lmb_w_sqrt(squared))),
                         fallback);
}

#endif
