/* One step, a level at a time: place the nodes, swing the bones among them, and turn those to where they ended. */
#include "soft/spring_state.h"

enum { ON_PLAIN_SLOTS, ON_BONES };

static lmb_obstacle obstacle_of(const lmb_spring_collider *collider, const lmb_spring_frame *frame) {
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
        placed.inverse_axis_squared = lmb_spring_inverse_square(placed.axis);
    }
    return placed;
}

static void place_collider(lmb_springs *springs, uint32_t index, const lmb_spring_stride *stride) {
    lmb_spring_frame world = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, lmb_v3_scale(stride->origin, -1)};
    uint32_t slot = springs->collider_slots[index];
    lmb_obstacle *obstacle = &springs->obstacles[index];
    lmb_obstacle placed =
        obstacle_of(&springs->rig.colliders[index], slot == LMB_NONE ? &world : &springs->frames[slot]);
    placed.start_shift = lmb_v3_add(lmb_v3_sub(placed.start, obstacle->start), stride->shift);
    placed.axis_shift = lmb_v3_sub(placed.axis, obstacle->axis);
    *obstacle = placed;
}

static void place_colliders(lmb_springs *springs, int on, uint32_t level, const lmb_spring_stride *stride) {
    const lmb_buckets *list = &springs->level_colliders[on];
    for (uint32_t i = list->first[level]; i < list->first[level + 1]; i++)
        place_collider(springs, list->items[i], stride);
}

void lmb_springs_still_colliders(lmb_springs *springs, const lmb_spring_stride *stride) {
    for (uint32_t i = 0; i < springs->rig.collider_count; i++) {
        place_collider(springs, i, stride);
        springs->obstacles[i].start_shift = springs->obstacles[i].axis_shift = lmb_v3(0, 0, 0);
    }
}

static void place_root(lmb_springs *springs, const lmb_spring_stride *stride) {
    springs->frames[springs->slot_count] = springs->animated[springs->slot_count] = stride->root;
}

static void place_slot(lmb_springs *springs, uint32_t index, bool beneath_a_joint, const lmb_spring_stride *stride) {
    uint32_t parent = springs->slots[index].parent;
    lmb_spring_frame local = lmb_frame_of(&stride->pose[index]);
    springs->frames[index] = lmb_frame_mul(&springs->frames[parent], &local);
    if (!springs->track_animation) return;
    springs->animated[index] =
        beneath_a_joint ? lmb_frame_mul(&springs->animated[parent], &local) : springs->frames[index];
}

static void swing_level(lmb_springs *springs, uint32_t level, const lmb_spring_stride *stride) {
    springs->pose->place(springs, level, stride);
    springs->motion->move(springs, level, stride);
    lmb_springs_solve_links(springs, level);
    springs->contact->constrain(springs, level, stride);
    if (springs->ends) lmb_springs_take_ends(springs, level);
    springs->pose->turn(springs, level, stride);
    springs->motion->land(springs, level, stride);
    place_colliders(springs, ON_BONES, level, stride);
}

void lmb_springs_advance(lmb_springs *springs, const lmb_spring_stride *stride) {
    const lmb_buckets *plain = &springs->level_plain_slots;
    place_root(springs, stride);
    for (uint32_t level = 0; level < springs->level_count; level++) {
        for (uint32_t i = plain->first[level]; i < plain->first[level + 1]; i++)
            place_slot(springs, plain->items[i], level > 0, stride);
        place_colliders(springs, ON_PLAIN_SLOTS, level, stride);
        swing_level(springs, level, stride);
    }
}

static void forget_swings(lmb_springs *springs) {
    static const lmb_swing none = {.offsets = {{0, 0, 0, 1}, {0, 0, 0, 1}}};
    for (uint32_t bone = 0; bone < springs->bone_count; bone++)
        lmb_spring_write(springs, springs->swings, bone, &none, sizeof none);
}

void lmb_springs_settle(lmb_springs *springs, const lmb_spring_stride *stride) {
    place_root(springs, stride);
    for (uint32_t slot = 0; slot < springs->slot_count; slot++) place_slot(springs, slot, false, stride);
    lmb_springs_still_colliders(springs, stride);
    forget_swings(springs);
    for (uint32_t level = 0; level < springs->level_count; level++) {
        springs->pose->place(springs, level, stride);
        springs->motion->move(springs, level, stride);
    }
}

void lmb_springs_apply(const lmb_springs *springs, float fraction, lmb_transform *transforms) {
    springs->pose->apply(springs, fraction, transforms);
}
