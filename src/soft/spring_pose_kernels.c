/* Between spring bones' directions in the world and their rotations on their parents. */
#include "soft/spring_wide.h"

enum {
    ROTATION_AT = offsetof(lmb_transform, rotation) / sizeof(float),
    LAST_FOUR_OF_TRANSFORM = 6,
    LAST_FOUR_OF_FRAME = 8
};

LMB_INLINE lmb_each_frame frame_from(lmb_wide3 position, lmb_wide4 q, lmb_wide3 scale) {
    lmb_wide3 twice = lmb_w3_add(q.xyz, q.xyz), w = lmb_w3_scale(twice, q.w);
    lmb_wide xx = lmb_w_mul(twice.x, q.xyz.x), yy = lmb_w_mul(twice.y, q.xyz.y), zz = lmb_w_mul(twice.z, q.xyz.z);
    lmb_wide xy = lmb_w_mul(twice.x, q.xyz.y), xz = lmb_w_mul(twice.x, q.xyz.z), yz = lmb_w_mul(twice.y, q.xyz.z);
    lmb_wide one = lmb_w_set(1);
    lmb_wide3 x = {lmb_w_sub(one, lmb_w_add(yy, zz)), lmb_w_add(xy, w.z), lmb_w_sub(xz, w.y)};
    lmb_wide3 y = {lmb_w_sub(xy, w.z), lmb_w_sub(one, lmb_w_add(xx, zz)), lmb_w_add(yz, w.x)};
    lmb_wide3 z = {lmb_w_add(xz, w.y), lmb_w_sub(yz, w.x), lmb_w_sub(one, lmb_w_add(xx, yy))};
    return (lmb_each_frame){lmb_w3_scale(x, scale.x), lmb_w3_scale(y, scale.y), lmb_w3_scale(z, scale.z), position};
}

/* `b`, then `a`. */
LMB_INLINE lmb_each_frame frame_mul(const lmb_each_frame *a, const lmb_each_frame *b) {
    return (lmb_each_frame){lmb_each_vector(a, b->x), lmb_each_vector(a, b->y), lmb_each_vector(a, b->z),
                            lmb_each_point(a, b->origin)};
}

LMB_INLINE lmb_wide root_mean(lmb_wide sum_of_three_squares) {
    return lmb_w_sqrt(lmb_w_mul(sum_of_three_squares, lmb_w_set(1.0f / 3)));
}

LMB_INLINE lmb_wide frame_scale(const lmb_each_frame *f) {
    return root_mean(lmb_w_add(lmb_w_add(lmb_w3_dot(f->x, f->x), lmb_w3_dot(f->y, f->y)), lmb_w3_dot(f->z, f->z)));
}

LMB_INLINE lmb_wide3 rotate(lmb_wide4 q, lmb_wide3 v) {
    lmb_wide3 cross = lmb_w3_cross(q.xyz, v), twice = lmb_w3_add(cross, cross);
    return lmb_w3_add(lmb_w3_add_scaled(v, twice, q.w), lmb_w3_cross(q.xyz, twice));
}

LMB_INLINE lmb_wide quat_dot(lmb_wide4 a, lmb_wide4 b) { return lmb_w_add_product(lmb_w3_dot(a.xyz, b.xyz), a.w, b.w); }

LMB_INLINE lmb_wide4 quat_unit(lmb_wide4 q) {
    lmb_wide scale = lmb_w_div(lmb_w_set(1), lmb_w_sqrt(quat_dot(q, q)));
    return (lmb_wide4){lmb_w3_scale(q.xyz, scale), lmb_w_mul(q.w, scale)};
}

LMB_INLINE lmb_wide4 quat_mul(lmb_wide4 a, lmb_wide4 b) {
    return (lmb_wide4){lmb_w3_add(lmb_w3_add_scaled(lmb_w3_scale(b.xyz, a.w), a.xyz, b.w), lmb_w3_cross(a.xyz, b.xyz)),
                       lmb_w_sub(lmb_w_mul(a.w, b.w), lmb_w3_dot(a.xyz, b.xyz))};
}

LMB_INLINE bool are_unit(lmb_wide4 q) {
    lmb_wide astray = lmb_w_abs(lmb_w_sub(quat_dot(q, q), lmb_w_set(1)));
    return lmb_mask_bits(lmb_w_less(astray, lmb_w_set(LMB_SPRING_UNIT_TOLERANCE))) == LMB_ALL_LANES;
}

/* A number less itself is zero unless it is infinite or NaN. */
static bool are_finite(const lmb_transform *transforms, size_t count) {
    const float *numbers = (const float *)transforms;
    lmb_wide poison = lmb_w_zero();
    for (size_t i = 0; i < count * sizeof *transforms / sizeof *numbers; i += 2 * (size_t)LMB_LANES) {
        lmb_wide sum = lmb_w_add(lmb_w_load(numbers + i), lmb_w_load(numbers + i + LMB_LANES));
        poison = lmb_w_add(poison, lmb_w_sub(sum, sum));
    }
    return lmb_mask_bits(lmb_is_clear(poison)) == LMB_ALL_LANES;
}

static bool is_clean(const lmb_transform *pose, uint32_t count) {
    for (size_t first = 0; first < count; first += LMB_LANES) {
        float *poses[LMB_LANES];
        LMB_UNROLL
        for (size_t i = 0; i < LMB_LANES; i++) poses[i] = (float *)&pose[first + i];
        if (!are_unit(lmb_each_load(poses, ROTATION_AT))) return false;
    }
    return are_finite(pose, count);
}

LMB_INLINE void track_animation(lmb_springs *springs, lmb_pack pack, lmb_wide3 position, lmb_wide3 local_span,
                                lmb_vec3 shift) {
    lmb_spring_work *work = pack.work;
    lmb_each_frame parent = lmb_each_load_frames(springs->animated, &pack.seats->parent);
    lmb_each_frame local = frame_from(position, work->rotation, work->scale), animated = frame_mul(&parent, &local);
    lmb_each_store_frames(springs->animated, &pack.seats->slot, &animated);
    lmb_wide3 span = lmb_each_vector(&parent, local_span);
    work->animated_tail = lmb_w3_add(animated.origin, span);
    work->target = lmb_each_unit_or(span, work->rest);

    float *firsts[LMB_LANES];
    lmb_each_find(springs->frames, sizeof *springs->frames, &pack.seats->first, firsts);
    lmb_wide4 last = lmb_each_load(firsts, LAST_FOUR_OF_FRAME);
    lmb_wide3 anchor =
        lmb_w3_select(lmb_is_set(pack.bone->is_first), work->head, (lmb_wide3){last.xyz.y, last.xyz.z, last.w});
    work->anchor_shift = lmb_w3_add(lmb_w3_sub(anchor, pack.swing->anchor), lmb_w3_set(shift));
    pack.swing->anchor = anchor;
}

LMB_INLINE void store_frames(lmb_springs *springs, lmb_pack pack, lmb_wide4 rotation) {
    lmb_each_frame local = frame_from(lmb_each_none(), rotation, pack.work->scale);
    lmb_each_frame frame = frame_mul(&pack.work->parent, &local);
    frame.origin = pack.work->head;
    lmb_each_store_frames(springs->frames, &pack.seats->slot, &frame);
}

LMB_INLINE void measure_bones(lmb_pack pack, lmb_wide3 local_span) {
    lmb_spring_work *work = pack.work;
    lmb_wide3 span = lmb_each_vector(&work->parent, local_span);
    lmb_wide length = lmb_w3_length(span), per_length = lmb_w_div(lmb_w_set(1), length), zero = lmb_w_zero();
    lmb_mask is_long = lmb_mask_and(lmb_w_less(lmb_w_set(1e-15f), length), lmb_w_less(length, lmb_w_set(INFINITY)));
    work->parent_scale = frame_scale(&work->parent);
    work->length = lmb_w_select(is_long, length, zero);
    work->rest = lmb_w3_select(is_long, lmb_w3_scale(span, per_length), lmb_each_none());
    work->local_rest = lmb_w3_scale(local_span, lmb_w_select(is_long, lmb_w_mul(per_length, work->parent_scale), zero));
    lmb_wide scale = lmb_w_mul(work->parent_scale, root_mean(lmb_w3_dot(work->scale, work->scale)));
    work->radius = lmb_w_select(lmb_is_set(pack.bone->radius), lmb_w_mul(pack.bone->radius, scale), zero);
}

static void place(lmb_springs *springs, uint32_t level, const lmb_spring_stride *stride) {
    LMB_FOR_EACH_PACK(pack, springs, level) {
        lmb_spring_work *work = pack.work;
        float *poses[LMB_LANES];
        lmb_each_find(stride->pose, sizeof *stride->pose, &pack.seats->slot, poses);
        lmb_wide4 last = lmb_each_load(poses, LAST_FOUR_OF_TRANSFORM);
        lmb_wide3 position = lmb_each_load(poses, 0).xyz, tail = pack.bone->tail,
                  scale = {last.xyz.y, last.xyz.z, last.w};
        work->rotation = lmb_each_load(poses, ROTATION_AT);
        work->scale = scale;
        lmb_wide3 local_span =
            rotate(work->rotation,
                   (lmb_wide3){lmb_w_mul(tail.x, scale.x), lmb_w_mul(tail.y, scale.y), lmb_w_mul(tail.z, scale.z)});
        work->parent = lmb_each_load_frames(springs->frames, &pack.seats->parent);
        work->head = lmb_each_point(&work->parent, position);
        measure_bones(pack, local_span);
        if (springs->centers_swing) store_frames(springs, pack, work->rotation);
        if (springs->track_animation) track_animation(springs, pack, position, local_span, stride->shift);
    }
}

/* Taken in the parent's space, where it is right under any scale or mirror. */
LMB_INLINE lmb_wide4 shortest_arc(const lmb_spring_work *work, lmb_wide3 direction) {
    lmb_wide3 from = work->local_rest;
    lmb_wide3 change = lmb_each_undo(&work->parent, lmb_w3_sub(direction, work->rest), work->parent_scale);
    lmb_wide3 to = lmb_w3_add(from, change);
    lmb_wide squared = lmb_w_mul(lmb_w3_dot(from, from), lmb_w3_dot(to, to)), size = lmb_w_sqrt(squared);
    lmb_wide4 arc = {lmb_w3_cross(from, change), lmb_w_add(size, lmb_w3_dot(from, to))};
    lmb_mask reversed = lmb_w_less(arc.w, lmb_w_mul(lmb_w_set(1e-6f), size));
    if (lmb_mask_bits(reversed))
        arc.xyz = lmb_w3_select(reversed, lmb_w3_scale(lmb_each_aside(lmb_w3_unit(from)), size), arc.xyz);
    /* A bone that has not turned gets exactly no rotation. */
    lmb_mask usable = lmb_mask_and(lmb_is_set(lmb_w3_dot(change, change)), lmb_each_is_usable(quat_dot(arc, arc)));
    arc = quat_unit(arc);
    return (lmb_wide4){lmb_w3_select(usable, arc.xyz, lmb_each_none()), lmb_w_select(usable, arc.w, lmb_w_set(1))};
}

/* A physical chain beneath a VRM joint rides on its swing. */
static void pass_on_vrm_swings(lmb_springs *springs, const lmb_spring_seat *seats, uint32_t lanes) {
    for (; lanes; lanes >>= 1, seats++)
        if (lanes & 1) springs->animated[seats->slot] = springs->frames[seats->slot];
}

/* Two short loops, so that the processor works on the next pack while one waits for its roots and quotients. */
static void turn(lmb_springs *springs, uint32_t level, const lmb_spring_stride *stride) {
    (void)stride;
    LMB_FOR_EACH_PACK(pack, springs, level) {
        pack.swing->offsets[0] = pack.swing->offsets[1];
        pack.swing->offsets[1] = shortest_arc(pack.work, pack.swing->direction);
    }
    LMB_FOR_EACH_PACK(pack, springs, level) {
        store_frames(springs, pack, quat_mul(pack.swing->offsets[1], pack.work->rotation));
        if (springs->track_animation)
            pass_on_vrm_swings(springs, pack.seats, lmb_mask_bits(lmb_is_set(pack.bone->is_vrm)));
    }
}

/* A swing changes little in a step, so a straight line between the two is as good as an arc. */
LMB_INLINE lmb_wide4 between(lmb_wide4 from, lmb_wide4 to, float fraction) {
    lmb_wide a = lmb_w_set(1 - fraction);
    lmb_wide b = lmb_w_select(lmb_w_less(quat_dot(from, to), lmb_w_zero()), lmb_w_set(-fraction), lmb_w_set(fraction));
    return quat_unit((lmb_wide4){lmb_w3_add_scaled(lmb_w3_scale(from.xyz, a), to.xyz, b),
                                 lmb_w_add_product(lmb_w_mul(from.w, a), to.w, b)});
}

static void mend_rotations(const lmb_spring_seat *seats, lmb_transform *transforms) {
    for (int i = 0; i < LMB_LANES; i++)
        transforms[seats[i].node].rotation = lmb_spring_rotation(transforms[seats[i].node].rotation);
}

static void apply(const lmb_springs *springs, float fraction, lmb_transform *transforms) {
    const lmb_swing *swing = springs->swings;
    for (uint32_t bone = 0; bone < springs->bone_count; bone += LMB_LANES, swing++) {
        float *poses[LMB_LANES];
        lmb_each_find(transforms, sizeof *transforms, &springs->seats[bone].node, poses);
        lmb_wide4 rotation = lmb_each_load(poses, ROTATION_AT), offset = swing->offsets[1];
        if (!are_unit(rotation)) {
            mend_rotations(springs->seats + bone, transforms);
            rotation = lmb_each_load(poses, ROTATION_AT);
        }
        if (fraction < 1) offset = between(swing->offsets[0], offset, lmb_max(fraction, 0));
        lmb_each_store(poses, ROTATION_AT, quat_mul(offset, rotation));
    }
}

const lmb_spring_pose_kernels LMB_PER_SIMD(lmb_spring_pose_kernels) = {LMB_LANES, is_clean, place, turn, apply};
