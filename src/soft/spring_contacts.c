/* What stands in a bone's way: colliders, links and its angle limit. Each is met by turning the bone. */
#include "soft/spring_state.h"

/* Links meet colliders part of the way through their motion first, so that a fast one cannot jump them. */
enum { SWEEP_PASSES = 6, LINK_PASSES = 10, CLEARING_PASSES = 4, CONTACT_PASSES = 4 };

static float inverse_square(lmb_vec3 v) {
    float squared = lmb_v3_dot(v, v);
    return squared >= FLT_MIN ? 1 / squared : 0;
}

static lmb_obstacle place(const lmb_spring_collider *collider, const lmb_spring_frame *frame) {
    lmb_obstacle placed = {.start = lmb_frame_point(frame, collider->position),
                           .radius = collider->radius * lmb_frame_scale(frame),
                           .is_plane = collider->shape == LMB_SPRING_PLANE,
                           .inside = collider->inside};
    if (placed.is_plane) {
        lmb_spring_frame dual = lmb_frame_dual(frame);
        lmb_vec3 normal = lmb_v3_is_zero(collider->normal) ? lmb_v3(0, 1, 0) : collider->normal;
        placed.axis = lmb_v3_unit(lmb_frame_vector(&dual, normal));
    } else if (collider->shape == LMB_SPRING_CAPSULE) {
        placed.axis = lmb_frame_vector(frame, lmb_v3_sub(collider->end, collider->position));
        placed.inverse_axis_squared = inverse_square(placed.axis);
    }
    return placed;
}

void lmb_springs_place_colliders(lmb_springs *springs, uint32_t slot, const lmb_spring_stride *stride) {
    const lmb_buckets *list = &springs->slot_colliders;
    for (uint32_t i = list->first[slot]; i < list->first[slot + 1]; i++) {
        lmb_spring_frame world = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, lmb_v3_scale(stride->origin, -1)};
        lmb_obstacle *obstacle = &springs->obstacles[list->items[i]];
        lmb_obstacle placed = place(&springs->rig.colliders[list->items[i]],
                                    slot < springs->slot_count ? &springs->frames[slot] : &world);
        placed.start_shift = lmb_v3_add(lmb_v3_sub(placed.start, obstacle->start), stride->shift);
        placed.axis_shift = lmb_v3_sub(placed.axis, obstacle->axis);
        *obstacle = placed;
    }
}

void lmb_springs_still_colliders(lmb_springs *springs, const lmb_spring_stride *stride) {
    for (uint32_t slot = 0; slot <= springs->slot_count; slot++) lmb_springs_place_colliders(springs, slot, stride);
    for (uint32_t i = 0; i < springs->rig.collider_count; i++)
        springs->obstacles[i].start_shift = springs->obstacles[i].axis_shift = lmb_v3(0, 0, 0);
}

static uint32_t obstacle_count(const lmb_springs *springs, const lmb_spring_joint *joint) {
    return joint->picks_colliders ? joint->pick_count : springs->rig.collider_count;
}

static const lmb_obstacle *obstacle_at(const lmb_springs *springs, const lmb_spring_joint *joint, uint32_t i) {
    return &springs->obstacles[joint->picks_colliders ? springs->rig.picks[joint->first_pick + i] : i];
}

typedef struct contact {
    lmb_vec3 normal;
    float depth;
} contact;

static inline bool touches(const lmb_obstacle *obstacle, lmb_vec3 point, float radius, contact *found) {
    lmb_vec3 away = lmb_v3_sub(point, obstacle->start);
    if (obstacle->is_plane) {
        *found = (contact){obstacle->axis, radius - lmb_v3_dot(away, obstacle->axis)};
        return found->depth > 0;
    }
    if (obstacle->inverse_axis_squared > 0) {
        float along = lmb_v3_dot(away, obstacle->axis) * obstacle->inverse_axis_squared;
        away = lmb_v3_add_scaled(away, obstacle->axis, -lmb_clamp(along, 0, 1));
    }
    float squared = lmb_v3_dot(away, away), side = obstacle->inside ? -1.0f : 1.0f;
    float gap = obstacle->radius + side * radius;
    if (!(side * squared < side * gap * fabsf(gap))) return false;
    *found = (contact){lmb_v3_scale(lmb_spring_unit_or(away, lmb_v3(0, 1, 0)), side), side * (gap - sqrtf(squared))};
    return true;
}

/* The nearest direction whose component along `normal` is `height`. */
static lmb_vec3 tilt(lmb_vec3 direction, lmb_vec3 normal, float height) {
    if (!(height < 1)) return lmb_spring_unit_or(normal, direction);
    lmb_vec3 across = lmb_spring_across(direction, normal);
    across = lmb_v3_dot(across, across) > 1e-10f ? lmb_v3_unit(across) : lmb_spring_aside(normal);
    lmb_vec3 raised = lmb_v3_add_scaled(lmb_v3_scale(normal, height), across, sqrtf(lmb_max(1 - height * height, 0)));
    return lmb_spring_unit_or(raised, direction);
}

/* Turns the bone until its tail has come that far along the normal, or as far as it can. */
static void lift(lmb_springs *springs, uint32_t bone, lmb_vec3 normal, float distance) {
    lmb_vec3 *direction = &springs->swings[bone].direction;
    *direction = tilt(*direction, normal, lmb_v3_dot(*direction, normal) + distance / springs->bones[bone].length);
}

/* Returns whether it met anything. */
static bool collide_tail(lmb_springs *springs, uint32_t index) {
    const lmb_spring_bone *bone = &springs->bones[index];
    const lmb_spring_joint *joint = lmb_spring_joint_of(springs, bone);
    lmb_vec3 tip = lmb_spring_tip(springs, index), *direction = &springs->swings[index].direction;
    bool met = false;
    for (uint32_t i = 0, count = obstacle_count(springs, joint); i < count; i++) {
        contact found;
        if (!touches(obstacle_at(springs, joint, i), tip, bone->radius, &found)) continue;
        if (joint->rule == LMB_SPRING_VRM)
            *direction =
                lmb_spring_unit_or(lmb_v3_add_scaled(*direction, found.normal, found.depth / bone->length), *direction);
        else
            lift(springs, index, found.normal, found.depth);
        tip = lmb_spring_tip(springs, index);
        met = true;
    }
    return met;
}

static void limit_angle(lmb_springs *springs, uint32_t index) {
    const lmb_spring_bone *bone = &springs->bones[index];
    lmb_vec3 *direction = &springs->swings[index].direction;
    if (lmb_v3_dot(*direction, bone->rest) < bone->least_cosine)
        *direction = tilt(*direction, bone->rest, bone->least_cosine);
}

/* Bones before `first_free` are of a level that is finished. */
typedef struct link_pass {
    lmb_springs *springs;
    uint32_t first_free;
    float rewind; /* The share of their motion that colliders are taken back by. */
} link_pass;

/* Moves the sum of the tails, each times its weight, by `distance` along the normal. A tail takes less of that the more
 * its bone lies along the normal. */
static void push_ends(const link_pass *pass, const lmb_spring_thread *thread, const float weights[2], lmb_vec3 normal,
                      float distance) {
    float gives[2], total = 0;
    for (int end = 0; end < 2; end++) {
        uint32_t bone = thread->bones[end];
        float along = lmb_v3_dot(pass->springs->swings[bone].direction, normal);
        bool is_free = bone >= pass->first_free && pass->springs->bones[bone].length > 0;
        gives[end] = is_free ? weights[end] * (1.01f - along * along) : 0;
        total += gives[end] * weights[end];
    }
    for (int end = 0; end < 2; end++)
        if (total > 1e-6f && gives[end] != 0)
            lift(pass->springs, thread->bones[end], lmb_v3_scale(normal, gives[end] < 0 ? -1.0f : 1.0f),
                 distance * fabsf(gives[end]) / total);
}

static void hold_length(const link_pass *pass, const lmb_spring_thread *thread) {
    const lmb_springs *springs = pass->springs;
    uint32_t a = thread->bones[0], b = thread->bones[1];
    lmb_vec3 span = lmb_v3_sub(lmb_spring_tip(springs, b), lmb_spring_tip(springs, a));
    lmb_vec3 animated = lmb_v3_sub(springs->bones[b].animated_tail, springs->bones[a].animated_tail);
    float excess = lmb_v3_length(span) - thread->slack * lmb_v3_length(animated);
    if (excess > 0) push_ends(pass, thread, (const float[]){1, -1}, lmb_v3_unit(span), excess);
}

/* How far along a segment it comes nearest to the obstacle's axis, from 0 to 1. */
static float nearest_share(const lmb_obstacle *obstacle, lmb_vec3 from, lmb_vec3 span) {
    lmb_vec3 away = lmb_v3_sub(from, obstacle->start), axis = obstacle->axis;
    float scale = obstacle->inverse_axis_squared;
    lmb_vec3 across = lmb_v3_add_scaled(span, axis, -lmb_v3_dot(span, axis) * scale);
    float share = lmb_clamp(-lmb_v3_dot(away, across) * inverse_square(across), 0, 1);
    float along = lmb_clamp(lmb_v3_dot(lmb_v3_add_scaled(away, span, share), axis) * scale, 0, 1);
    return lmb_clamp(-lmb_v3_dot(lmb_v3_add_scaled(away, axis, -along), span) * inverse_square(span), 0, 1);
}

static void collide_link(const link_pass *pass, const lmb_spring_thread *thread, const lmb_spring_joint *joint) {
    const lmb_springs *springs = pass->springs;
    const lmb_spring_bone *a = &springs->bones[thread->bones[0]], *b = &springs->bones[thread->bones[1]];
    for (uint32_t i = 0, count = obstacle_count(springs, joint); i < count; i++) {
        lmb_obstacle obstacle = *obstacle_at(springs, joint, i);
        if (obstacle.is_plane || obstacle.inside) continue; /* With both ends clear of these, all of it is. */
        if (pass->rewind > 0) {
            lmb_vec3 shift = lmb_v3_sub(obstacle.start_shift, a->anchor_shift);
            obstacle.start = lmb_v3_add_scaled(obstacle.start, shift, -pass->rewind);
            obstacle.axis = lmb_v3_add_scaled(obstacle.axis, obstacle.axis_shift, -pass->rewind);
            obstacle.inverse_axis_squared = inverse_square(obstacle.axis);
        }
        lmb_vec3 from = lmb_spring_tip(springs, thread->bones[0]);
        lmb_vec3 span = lmb_v3_sub(lmb_spring_tip(springs, thread->bones[1]), from);
        float share = nearest_share(&obstacle, from, span), radius = a->radius + (b->radius - a->radius) * share;
        contact found;
        if (touches(&obstacle, lmb_v3_add_scaled(from, span, share), radius, &found))
            push_ends(pass, thread, (const float[]){1 - share, share}, found.normal, found.depth);
    }
}

static bool meet_the_same(const lmb_spring_joint *a, const lmb_spring_joint *b) {
    return a->picks_colliders == b->picks_colliders &&
           (!a->picks_colliders || (a->first_pick == b->first_pick && a->pick_count == b->pick_count));
}

/* The last passes leave lengths alone: a link that is too long shows less than a leg through a skirt. */
static void solve_links(lmb_springs *springs, uint32_t level) {
    const uint32_t *links = springs->level_threads.items + springs->level_threads.first[level];
    uint32_t count = springs->level_threads.first[level + 1] - springs->level_threads.first[level];
    for (int number = 1; count && number <= LINK_PASSES + CLEARING_PASSES; number++) {
        link_pass pass = {springs, springs->level_bones[level], lmb_max(1 - (float)number / SWEEP_PASSES, 0)};
        for (uint32_t i = 0; number <= LINK_PASSES && i < count; i++) hold_length(&pass, &springs->threads[links[i]]);
        for (uint32_t i = 0; i < count; i++) {
            const lmb_spring_thread *thread = &springs->threads[links[i]];
            const lmb_spring_joint *a = lmb_spring_joint_of(springs, &springs->bones[thread->bones[0]]);
            const lmb_spring_joint *b = lmb_spring_joint_of(springs, &springs->bones[thread->bones[1]]);
            collide_link(&pass, thread, a);
            if (!meet_the_same(a, b)) collide_link(&pass, thread, b);
        }
    }
}

void lmb_springs_constrain(lmb_springs *springs, uint32_t level) {
    solve_links(springs, level);
    for (uint32_t bone = springs->level_bones[level]; bone < springs->level_bones[level + 1]; bone++) {
        if (springs->bones[bone].length == 0) continue;
        int passes = lmb_spring_follows_vrm(springs, bone) ? 1 : CONTACT_PASSES;
        while (passes > 0 && collide_tail(springs, bone)) passes--;
        limit_angle(springs, bone);
    }
}
