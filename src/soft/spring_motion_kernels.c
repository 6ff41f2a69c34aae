/* How a bone moves when nothing is in its way.
 *
 * Under the physical rule its direction is a pendulum as long as its whole chain, hung from the chain's root and sprung
 * to its animated direction in the world. No bone is driven by the swing of the one above: springs in series that do
 * not push back each multiply a shake by their resonance, and a long chain thrashes. Bones stiffen towards the root, so
 * the chain bends in an arc and a flick runs out to the tip. */
#include "soft/spring_wide.h"

#define DEFAULT_MOST_DROOP 0.1f /* Radians. */

/* A step of x'' = -k x - c x' + f, in units of the step, changes (x, x') by (p + q Z)(x', x''), where Z is the
 * equation's matrix. This is the (3, 4) Padé approximant of the exponential: seventh order, so that period and decay do
 * not depend on the step, and a spring too stiff for the step simply arrives. */
typedef struct response {
    lmb_wide p, q;
} response;

/* a + b Z. Z² = -c Z - k reduces any polynomial in Z to two terms. */
typedef struct binomial {
    double a, b;
} binomial;

LMB_INLINE binomial times_z_plus(binomial term, double constant, double k, double c) {
    return (binomial){constant - k * term.b, term.a - c * term.b};
}

/* In doubles, since heavy damping makes the denominator a small difference of large terms. */
LMB_INLINE response respond(lmb_wide wide_k, lmb_wide wide_c) {
    float ks[LMB_LANES], cs[LMB_LANES], ps[LMB_LANES], qs[LMB_LANES];
    lmb_w_store(ks, wide_k);
    lmb_w_store(cs, wide_c);
    for (int i = 0; i < LMB_LANES; i++) {
        double k = ks[i], c = cs[i];
        binomial top = times_z_plus(times_z_plus((binomial){20, -1}, -60, k, c), 840, k, c);
        binomial bottom =
            times_z_plus(times_z_plus(times_z_plus((binomial){-16, 1}, 120, k, c), -480, k, c), 840, k, c);
        double conjugate = bottom.a - c * bottom.b, inverse = 1 / (bottom.a * conjugate + k * bottom.b * bottom.b);
        ps[i] = (float)((top.a * conjugate + k * top.b * bottom.b) * inverse);
        qs[i] = (float)((top.b * bottom.a - top.a * bottom.b) * inverse);
    }
    return (response){lmb_w_load(ps), lmb_w_load(qs)};
}

/* Gravity and the air, as a change of direction over the step. */
LMB_INLINE lmb_wide3 pull_on(const lmb_springs *springs, lmb_pack pack, float h, lmb_wide reach, lmb_wide per_reach) {
    const lmb_spring_bone *bone = pack.bone;
    lmb_wide firmness = lmb_w_mul(lmb_w_mul(bone->tip_rate, bone->tip_rate), reach);
    lmb_wide weight = lmb_w_set(lmb_v3_length(springs->gravity));
    lmb_wide most = lmb_w_mul(lmb_w_set(DEFAULT_MOST_DROOP), firmness);
    lmb_wide share = lmb_w_select(lmb_mask_and(lmb_is_set(bone->limits_droop), lmb_w_less(most, weight)),
                                  lmb_w_div(most, weight), bone->gravity_scale);
    lmb_wide3 air = lmb_w3_sub_scaled(lmb_w3_set(springs->wind), pack.work->anchor_shift, lmb_w_set(1 / h));
    lmb_wide3 pull = lmb_w3_add_scaled(lmb_w3_scale(lmb_w3_set(springs->gravity), share), air, bone->air_drag);
    pull = lmb_w3_scale(pull, lmb_w_mul(lmb_w_set(h * h), per_reach));
    /* A push along the bone must not drive its tail through its head. */
    lmb_wide excess = lmb_w_sub(lmb_w_set(-0.5f), lmb_w3_dot(pull, pack.swing->direction));
    return lmb_w3_add_scaled(pull, pack.swing->direction, lmb_w_max(excess, lmb_w_zero()));
}

LMB_INLINE void move_physical(const lmb_springs *springs, lmb_pack pack, lmb_mask chosen, float seconds) {
    const lmb_spring_bone *bone = pack.bone;
    lmb_swing *swing = pack.swing;
    lmb_spring_work *work = pack.work;
    lmb_wide h = lmb_w_set(seconds), rate = lmb_w_set(1 / seconds), one = lmb_w_set(1);
    lmb_wide reach = lmb_w_mul(bone->reach, work->length), per_reach = lmb_w_div(one, reach);
    lmb_wide phase = lmb_w_mul(lmb_w_mul(bone->tip_rate, bone->stiffening), h);
    lmb_wide k = lmb_w_mul(phase, phase), c = lmb_w_mul(lmb_w_add(phase, phase), bone->damping_ratio);
    response r = respond(k, c);
    lmb_wide3 pull = pull_on(springs, pack, seconds, reach, per_reach);

    /* The anchor and the target move steadily through a step, so they change speed in a jolt at its start. */
    lmb_wide3 jolt =
        lmb_w3_scale(lmb_w3_sub_scaled(work->anchor_shift, swing->anchor_velocity, h), lmb_w_negate(per_reach));
    lmb_wide3 turn = lmb_w3_sub(work->target, swing->target), x = lmb_w3_sub(swing->direction, swing->target);
    lmb_wide3 spin = lmb_w3_add_scaled(lmb_each_across(jolt, swing->direction), swing->velocity, h);
    lmb_wide3 v = lmb_w3_sub(spin, turn);
    /* Damping its turning in the world, and not against the target, is what makes it trail a slow wag. */
    lmb_wide3 a = lmb_w3_sub_scaled(lmb_w3_sub_scaled(pull, x, k), spin, c);
    x = lmb_w3_add_scaled(lmb_w3_add_scaled(x, v, r.p), a, r.q);
    v = lmb_w3_add_scaled(lmb_w3_scale(v, lmb_w_sub(one, lmb_w_mul(r.q, k))), a, lmb_w_sub(r.p, lmb_w_mul(r.q, c)));

    work->unhindered = lmb_each_unit_or(lmb_w3_add(work->target, x), work->target);
    work->target_velocity = lmb_w3_scale(turn, rate);
    swing->direction = lmb_w3_select(chosen, work->unhindered, swing->direction);
    swing->velocity = lmb_w3_select(chosen, lmb_w3_scale(lmb_w3_add(v, turn), rate), swing->velocity);
    swing->target = lmb_w3_select(chosen, work->target, swing->target);
}

/* What stops a bone takes the speed that it came in with and gives it none, so that a short one is not flung. */
LMB_INLINE void land_physical(lmb_pack pack, lmb_mask chosen) {
    lmb_swing *swing = pack.swing;
    lmb_wide3 push = lmb_w3_sub(swing->direction, pack.work->unhindered), velocity = swing->velocity;
    lmb_wide approach = lmb_w3_dot(lmb_w3_sub(velocity, pack.work->target_velocity), push);
    lmb_wide squared = lmb_w3_dot(push, push);
    lmb_mask stopped = lmb_mask_and(lmb_w_less(approach, lmb_w_zero()), lmb_w_less(lmb_w_set(1e-12f), squared));
    if (lmb_mask_bits(stopped))
        velocity = lmb_w3_select(stopped, lmb_w3_sub_scaled(velocity, push, lmb_w_div(approach, squared)), velocity);
    velocity = lmb_each_across(velocity, swing->direction);
    velocity =
        lmb_w3_select(lmb_w_less(lmb_w3_dot(velocity, velocity), lmb_w_set(INFINITY)), velocity, lmb_each_none());
    swing->velocity = lmb_w3_select(chosen, velocity, swing->velocity);
}

LMB_INLINE lmb_each_frame centers_of(const lmb_springs *springs, lmb_pack pack) {
    return lmb_each_load_frames(springs->frames, &pack.seats->center);
}

/* The rule of the VRMC_springBone specification. Its drag is taken to be against the air, which gives it wind. */
LMB_INLINE void move_vrm(const lmb_springs *springs, lmb_pack pack, lmb_mask chosen, const lmb_spring_stride *stride,
                         float root_scale) {
    const lmb_spring_bone *bone = pack.bone;
    lmb_swing *swing = pack.swing;
    lmb_mask centered = lmb_is_set(bone->has_center);
    lmb_wide3 last = lmb_w3_select(centered, swing->target, lmb_w3_sub(swing->target, lmb_w3_set(stride->shift)));
    lmb_wide kept = lmb_w_mul(lmb_w_sub(lmb_w_set(1), bone->vrm_drag), lmb_w_set(stride->portion));
    lmb_wide3 next = lmb_w3_add_scaled(last, swing->velocity, kept);
    if (lmb_mask_bits(centered)) {
        lmb_each_frame center = centers_of(springs, pack);
        next = lmb_w3_select(centered, lmb_each_point(&center, next), next);
    }
    lmb_wide3 pull = lmb_w3_add_scaled(bone->vrm_gravity, pack.work->rest, bone->vrm_stiffness);
    next = lmb_w3_add_scaled(next, pull, lmb_w_set(stride->seconds * root_scale));
    next = lmb_w3_add_scaled(next, lmb_w3_set(springs->wind), lmb_w_mul(lmb_w_set(stride->seconds), bone->vrm_drag));
    lmb_wide3 direction = lmb_each_unit_or(lmb_w3_sub(next, pack.work->head), pack.work->rest);
    swing->direction = lmb_w3_select(chosen, direction, swing->direction);
    swing->target = lmb_w3_select(chosen, last, swing->target);
}

/* In its centre's space, if it has one. */
LMB_INLINE lmb_wide3 vrm_tail(const lmb_springs *springs, lmb_pack pack) {
    lmb_wide3 tail = lmb_w3_add_scaled(pack.work->head, pack.swing->direction, pack.work->length);
    lmb_mask centered = lmb_is_set(pack.bone->has_center);
    if (!lmb_mask_bits(centered)) return tail;
    lmb_each_frame center = centers_of(springs, pack);
    return lmb_w3_select(centered, lmb_each_undo(&center, lmb_w3_sub(tail, center.origin), lmb_w_set(1)), tail);
}

/* Puts the lanes that are not `moving` at rest. */
static void rest_others(const lmb_springs *springs, lmb_pack pack, lmb_mask moving) {
    lmb_swing *swing = pack.swing;
    lmb_spring_work *work = pack.work;
    swing->direction = lmb_w3_select(moving, swing->direction, work->rest);
    swing->velocity = lmb_w3_select(moving, swing->velocity, lmb_each_none());
    lmb_wide3 target = lmb_w3_select(lmb_is_set(pack.bone->is_vrm), vrm_tail(springs, pack), work->target);
    swing->target = lmb_w3_select(moving, swing->target, target);
    work->unhindered = lmb_w3_select(moving, work->unhindered, work->rest);
    work->target_velocity = lmb_w3_select(moving, work->target_velocity, lmb_each_none());
}

static void move(lmb_springs *springs, uint32_t level, const lmb_spring_stride *stride) {
    float root_scale = lmb_frame_scale(&stride->root);
    LMB_FOR_EACH_PACK(pack, springs, level) {
        lmb_swing *swing = pack.swing;
        lmb_mask moving =
            lmb_mask_and(lmb_is_set(pack.work->length), lmb_is_set(lmb_w3_dot(swing->direction, swing->direction)));
        lmb_mask vrm = lmb_mask_and(moving, lmb_is_set(pack.bone->is_vrm));
        lmb_mask physical = lmb_mask_and(moving, lmb_is_clear(pack.bone->is_vrm));
        if (lmb_mask_bits(vrm)) move_vrm(springs, pack, vrm, stride, root_scale);
        if (lmb_mask_bits(physical)) move_physical(springs, pack, physical, stride->seconds);
        if (lmb_mask_bits(moving) != LMB_ALL_LANES) rest_others(springs, pack, moving);
        if (springs->track_animation && stride->seconds > 0)
            swing->anchor_velocity = lmb_w3_scale(pack.work->anchor_shift, lmb_w_set(1 / stride->seconds));
    }
}

static void land(lmb_springs *springs, uint32_t level, const lmb_spring_stride *stride) {
    (void)stride;
    LMB_FOR_EACH_PACK(pack, springs, level) {
        lmb_swing *swing = pack.swing;
        lmb_mask vrm = lmb_is_set(pack.bone->is_vrm);
        if (lmb_mask_bits(vrm) != LMB_ALL_LANES) land_physical(pack, lmb_is_clear(pack.bone->is_vrm));
        if (!lmb_mask_bits(vrm)) continue;
        lmb_wide3 tail = vrm_tail(springs, pack);
        swing->velocity = lmb_w3_select(vrm, lmb_w3_sub(tail, swing->target), swing->velocity);
        swing->target = lmb_w3_select(vrm, tail, swing->target);
    }
}

const lmb_spring_motion_kernels LMB_PER_SIMD(lmb_spring_motion_kernels) = {move, land};
