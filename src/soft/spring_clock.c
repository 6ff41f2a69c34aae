/* Takes the caller's poses and turns them into steps, or into a jump that is not motion. */
#include "base/placement.h"
#include "soft/spring_state.h"

#include <string.h>

#define LONGEST_FRAME 0.25 /* Seconds. */
#define SLIVER 1e-3        /* Of a step: too little to be worth one, and more than a float's error in a frame time. */

static bool is_finite(const lmb_transform *t) {
    float sum = t->position.x + t->position.y + t->position.z + t->rotation.x + t->rotation.y + t->rotation.z +
                t->rotation.w + t->scale.x + t->scale.y + t->scale.z;
    return fabsf(sum) <= FLT_MAX;
}

static bool read_root(const lmb_transform *given, lmb_transform *root, lmb_error *error) {
    *root = given ? *given : lmb_transform_identity();
    if (!lmb_spring_check_transform(root, LMB_NONE, error)) return false;
    root->rotation = lmb_spring_rotation(root->rotation);
    if (lmb_v3_is_zero(root->scale)) root->scale = lmb_v3(1, 1, 1);
    return true;
}

/* Into `incoming`. */
static bool read_pose(lmb_springs *springs, const lmb_transform *animated, lmb_error *error) {
    if (!lmb_check_list("animated", animated, springs->node_count, error)) return false;
    lmb_transform *pose = springs->incoming;
    for (uint32_t slot = 0; slot < springs->slot_count; slot++) pose[slot] = animated[springs->slots[slot].node];
    if (springs->pose->is_clean(pose, springs->slot_count)) return true;
    for (uint32_t slot = 0; slot < springs->slot_count; slot++) {
        if (!is_finite(&pose[slot]) && !lmb_spring_check_transform(&pose[slot], springs->slots[slot].node, error))
            return false;
        pose[slot].rotation = lmb_spring_rotation(pose[slot].rotation);
    }
    return true;
}

static void accept_pose(lmb_springs *springs, const lmb_transform *root) {
    lmb_transform *spare = springs->given;
    springs->given = springs->incoming;
    springs->incoming = spare;
    springs->given_root = *root;
}

static lmb_spring_frame axes_of(const lmb_transform *root) {
    return lmb_frame_from(lmb_v3(0, 0, 0), root->rotation, root->scale);
}

/* To the pose that was last accepted. */
static lmb_spring_stride stride_to_given(const lmb_springs *springs, float seconds, float portion) {
    const lmb_transform *root = &springs->given_root;
    return (lmb_spring_stride){springs->given, axes_of(root), root->position, springs->pending_shift, seconds, portion};
}

static void clear_pending(lmb_springs *springs) {
    springs->pending_shift = lmb_v3(0, 0, 0);
    springs->pending_seconds = 0;
}

bool lmb_springs_reset(lmb_springs *springs, const lmb_transform *root, const lmb_transform *animated,
                       lmb_error *error) {
    lmb_transform placed;
    if (!read_root(root, &placed, error) || !read_pose(springs, animated, error)) return false;
    accept_pose(springs, &placed);
    clear_pending(springs);
    lmb_spring_stride stride = stride_to_given(springs, 0, 0);
    lmb_springs_settle(springs, &stride);
    return true;
}

bool lmb_springs_step(lmb_springs *springs, float seconds, const lmb_transform *root, const lmb_transform *animated,
                      lmb_error *error) {
    lmb_transform placed;
    if (!lmb_check_range("seconds", seconds, 1e-6f, 1, error) || !read_root(root, &placed, error) ||
        !read_pose(springs, animated, error))
        return false;
    springs->pending_shift =
        lmb_v3_add(springs->pending_shift, lmb_v3_sub(placed.position, springs->given_root.position));
    accept_pose(springs, &placed);
    lmb_spring_stride stride = stride_to_given(springs, seconds, 1);
    lmb_springs_advance(springs, &stride);
    clear_pending(springs);
    return true;
}

static lmb_transform between(const lmb_transform *from, const lmb_transform *to, float fraction) {
    return (lmb_transform){lmb_v3_add_scaled(from->position, lmb_v3_sub(to->position, from->position), fraction),
                           lmb_same_rotation(from->rotation, to->rotation)
                               ? to->rotation
                               : lmb_quat_slerp(from->rotation, to->rotation, fraction),
                           lmb_v3_add_scaled(from->scale, lmb_v3_sub(to->scale, from->scale), fraction)};
}

/* A whole step that ends `fraction` of the way from the given pose to the incoming one. */
static void step_within_frame(lmb_springs *springs, const lmb_transform *root, float fraction) {
    lmb_transform placed = fraction < 1 ? between(&springs->given_root, root, fraction) : *root;
    for (uint32_t slot = 0; fraction < 1 && slot < springs->slot_count; slot++)
        springs->blended[slot] = between(&springs->given[slot], &springs->incoming[slot], fraction);
    lmb_spring_stride stride = {.pose = fraction < 1 ? springs->blended : springs->incoming,
                                .root = axes_of(&placed),
                                .origin = placed.position,
                                .shift = springs->pending_shift,
                                .seconds = springs->step_seconds,
                                .portion = 1};
    lmb_springs_advance(springs, &stride);
    clear_pending(springs);
}

static void run_frame(lmb_springs *springs, double seconds, const lmb_transform *root) {
    lmb_vec3 travel = lmb_v3_sub(root->position, springs->given_root.position);
    double step = springs->step_seconds, left = seconds < LONGEST_FRAME ? seconds : LONGEST_FRAME;
    double share_left = seconds > 0 ? left / seconds : 1;
    while (seconds > 0 && springs->pending_seconds + left >= step * (1 - SLIVER)) {
        left -= step - springs->pending_seconds;
        if (left < step * SLIVER) left = 0;
        springs->pending_shift =
            lmb_v3_add_scaled(springs->pending_shift, travel, (float)(share_left - left / seconds));
        share_left = left / seconds;
        step_within_frame(springs, root, (float)(1 - share_left));
    }
    springs->pending_shift = lmb_v3_add_scaled(springs->pending_shift, travel, (float)share_left);
    springs->pending_seconds += left;
}

/* The time since the last step is shown by a short step that is then taken back. Interpolating between the last two
 * would show the swing a step late, and a fast collider inside it. */
static void show_frame(lmb_springs *springs, lmb_transform *posed) {
    float portion = (float)(springs->pending_seconds / springs->step_seconds);
    bool ahead = portion > SLIVER;
    if (ahead) {
        memcpy(springs->saved_state, springs->state, springs->state_size);
        lmb_spring_stride stride = stride_to_given(springs, (float)springs->pending_seconds, portion);
        lmb_springs_advance(springs, &stride);
    }
    lmb_springs_apply(springs, 1, posed);
    if (ahead) memcpy(springs->state, springs->saved_state, springs->state_size);
}

bool lmb_springs_update(lmb_springs *springs, double seconds, const lmb_transform *root, const lmb_transform *animated,
                        lmb_transform *posed, lmb_error *error) {
    lmb_transform placed;
    if (!lmb_check_range("seconds", seconds, 0, DBL_MAX, error) || !read_root(root, &placed, error) ||
        !lmb_check_list("posed", posed, springs->node_count, error) || !read_pose(springs, animated, error))
        return false;
    run_frame(springs, seconds, &placed);
    accept_pose(springs, &placed);
    if (posed != animated && springs->node_count) memcpy(posed, animated, springs->node_count * sizeof *posed);
    show_frame(springs, posed);
    return true;
}

static void carry(const lmb_spring_frame *by, lmb_vec3 *v) { *v = lmb_frame_vector(by, *v); }

static void carry_swing(const lmb_spring_frame *by, lmb_swing *swing, const lmb_spring_joint *joint) {
    bool is_vrm = joint->rule == LMB_SPRING_VRM;
    carry(by, &swing->anchor);
    carry(by, &swing->anchor_velocity);
    carry(by, &swing->direction);
    float stretch = lmb_v3_length(swing->direction);
    swing->direction = lmb_v3_unit(swing->direction);
    if (is_vrm && joint->vrm.center != LMB_NONE) return;
    carry(by, &swing->velocity);
    carry(by, &swing->target);
    if (is_vrm || stretch == 0) return;
    swing->velocity = lmb_v3_scale(swing->velocity, 1 / stretch);
    swing->target = lmb_v3_unit(swing->target);
}

bool lmb_springs_teleport(lmb_springs *springs, const lmb_transform *root, lmb_error *error) {
    lmb_transform placed;
    if (!read_root(root, &placed, error)) return false;
    lmb_spring_frame from = axes_of(&springs->given_root), to = axes_of(&placed);
    lmb_spring_frame back = {.x = lmb_frame_undo(&from, lmb_v3(1, 0, 0)),
                             .y = lmb_frame_undo(&from, lmb_v3(0, 1, 0)),
                             .z = lmb_frame_undo(&from, lmb_v3(0, 0, 1))};
    lmb_spring_frame by = lmb_frame_mul(&to, &back);
    springs->given_root = placed;
    carry(&by, &springs->pending_shift);
    for (uint32_t joint = 0; joint < springs->rig.joint_count; joint++) {
        uint32_t bone = springs->joint_bones[joint];
        if (bone == LMB_NONE) continue;
        lmb_swing swing;
        lmb_spring_read(springs, springs->swings, bone, &swing, sizeof swing);
        carry_swing(&by, &swing, &springs->rig.joints[joint]);
        lmb_spring_write(springs, springs->swings, bone, &swing, sizeof swing);
    }
    lmb_spring_stride still = {.origin = lmb_v3_sub(placed.position, springs->pending_shift)};
    for (uint32_t slot = 0; slot < springs->slot_count; slot++)
        springs->frames[slot] = lmb_frame_mul(&by, &springs->frames[slot]);
    lmb_springs_still_colliders(springs, &still);
    return true;
}
