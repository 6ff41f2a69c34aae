/* What stands in the way of a bone's tail: colliders and its angle limit. Each is met by turning the bone. */
#include "soft/spring_wide.h"

enum { CONTACT_PASSES = 4 }; /* VRM's rule takes one. */

typedef struct contact {
    lmb_mask lanes;
    lmb_wide3 normal;
    lmb_wide depth;
} contact;

/* Narrows `found->lanes`, and returns whether any is left. */
LMB_INLINE bool touches(const lmb_obstacle *obstacle, lmb_wide3 point, lmb_wide radius, contact *found) {
    lmb_wide3 away = lmb_w3_sub(point, lmb_w3_set(obstacle->start));
    if (obstacle->is_plane) {
        found->normal = lmb_w3_set(obstacle->axis);
        found->depth = lmb_w_sub(radius, lmb_w3_dot(away, found->normal));
        found->lanes = lmb_mask_and(found->lanes, lmb_is_set(found->depth));
        return lmb_mask_bits(found->lanes) != 0;
    }
    if (obstacle->inverse_axis_squared > 0) {
        lmb_wide3 axis = lmb_w3_set(obstacle->axis);
        lmb_wide along = lmb_w_mul(lmb_w3_dot(away, axis), lmb_w_set(obstacle->inverse_axis_squared));
        away = lmb_w3_sub_scaled(away, axis, lmb_w_min(lmb_w_max(along, lmb_w_zero()), lmb_w_set(1)));
    }
    lmb_wide squared = lmb_w3_dot(away, away), size = lmb_w_set(obstacle->radius);
    lmb_wide gap = obstacle->inside ? lmb_w_sub(size, radius) : lmb_w_add(size, radius);
    found->lanes = lmb_mask_and(found->lanes, obstacle->inside ? lmb_w_less(lmb_w_mul(gap, lmb_w_abs(gap)), squared)
                                                               : lmb_w_less(squared, lmb_w_mul(gap, gap)));
    if (!lmb_mask_bits(found->lanes)) return false;
    found->normal = lmb_each_unit_or(away, lmb_w3_set(lmb_v3(0, 1, 0)));
    found->depth = lmb_w_sub(gap, lmb_w_sqrt(squared));
    if (obstacle->inside) {
        found->normal = lmb_w3_scale(found->normal, lmb_w_set(-1));
        found->depth = lmb_w_negate(found->depth);
    }
    return true;
}

/* The nearest direction whose component along `normal` is `height`, in the chosen lanes. */
LMB_INLINE lmb_wide3 tilt(lmb_mask chosen, lmb_wide3 direction, lmb_wide3 normal, lmb_wide height) {
    lmb_wide one = lmb_w_set(1);
    lmb_wide3 across = lmb_each_across(direction, normal);
    lmb_wide squared = lmb_w3_dot(across, across);
    lmb_mask has_side = lmb_w_less(lmb_w_set(1e-10f), squared);
    across = lmb_w3_scale(across, lmb_w_div(one, lmb_w_sqrt(squared)));
    if (lmb_mask_bits(chosen) & ~lmb_mask_bits(has_side))
        across = lmb_w3_select(has_side, across, lmb_each_aside(normal));
    lmb_wide width = lmb_w_sqrt(lmb_w_max(lmb_w_sub(one, lmb_w_mul(height, height)), lmb_w_zero()));
    lmb_wide3 raised = lmb_w3_add_scaled(lmb_w3_scale(normal, height), across, width);
    raised = lmb_each_unit_or(lmb_w3_select(lmb_w_less(height, one), raised, normal), direction);
    return lmb_w3_select(chosen, raised, direction);
}

/* A physical bone turns until its tail has come that far along the normal, or as far as it can. VRM's rule moves the
 * tail, and then restores the length. */
LMB_INLINE lmb_wide3 push_out(lmb_pack pack, lmb_wide3 direction, const contact *found) {
    lmb_mask vrm = lmb_mask_and(found->lanes, lmb_is_set(pack.bone->is_vrm));
    lmb_mask physical = lmb_mask_and(found->lanes, lmb_is_clear(pack.bone->is_vrm));
    lmb_wide rise = lmb_w_div(found->depth, pack.work->length);
    if (lmb_mask_bits(vrm))
        direction = lmb_w3_select(vrm, lmb_each_unit_or(lmb_w3_add_scaled(direction, found->normal, rise), direction),
                                  direction);
    if (lmb_mask_bits(physical))
        direction = tilt(physical, direction, found->normal, lmb_w_add(lmb_w3_dot(direction, found->normal), rise));
    return direction;
}

/* Returns a bit for each of the chosen lanes that met anything. */
LMB_INLINE uint32_t collide_tails(const lmb_springs *springs, lmb_pack pack, const lmb_spring_joint *joint,
                                  lmb_mask chosen) {
    const lmb_spring_work *work = pack.work;
    lmb_wide3 direction = pack.swing->direction, tip = lmb_w3_add_scaled(work->head, direction, work->length);
    uint32_t met = 0;
    for (uint32_t i = 0, count = lmb_spring_obstacle_count(springs, joint); i < count; i++) {
        contact found;
        found.lanes = chosen;
        if (!touches(lmb_spring_obstacle(springs, joint, i), tip, work->radius, &found)) continue;
        direction = push_out(pack, direction, &found);
        tip = lmb_w3_add_scaled(work->head, direction, work->length);
        met |= lmb_mask_bits(found.lanes);
    }
    pack.swing->direction = direction;
    return met;
}

LMB_INLINE void collide_party(const lmb_springs *springs, lmb_pack pack, uint32_t party) {
    const lmb_spring_joint *joint = &springs->rig.joints[pack.seats[party].joint];
    lmb_mask chosen = lmb_mask_and(lmb_is_clear(lmb_w_abs(lmb_w_sub(pack.bone->party, lmb_w_set((float)party)))),
                                   lmb_is_set(pack.work->length));
    for (int pass = 0; pass < CONTACT_PASSES; pass++) {
        uint32_t met = collide_tails(springs, pack, joint, chosen);
        chosen = lmb_mask_and(chosen, lmb_is_clear(pack.bone->is_vrm));
        if (!(met & lmb_mask_bits(chosen))) break;
    }
}

static void constrain(lmb_springs *springs, uint32_t level, const lmb_spring_stride *stride) {
    (void)stride;
    LMB_FOR_EACH_PACK(pack, springs, level) {
        for (uint32_t party = 0; party < LMB_LANES; party = pack.seats[party].next_party)
            collide_party(springs, pack, party);
        lmb_wide3 *direction = &pack.swing->direction;
        lmb_mask too_far = lmb_mask_and(lmb_w_less(lmb_w3_dot(*direction, pack.work->rest), pack.bone->least_cosine),
                                        lmb_is_set(pack.work->length));
        if (lmb_mask_bits(too_far)) *direction = tilt(too_far, *direction, pack.work->rest, pack.bone->least_cosine);
    }
}

const lmb_spring_contact_kernels LMB_PER_SIMD(lmb_spring_contact_kernels) = {constrain};
