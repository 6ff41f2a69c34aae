/* One step, a level at a time: place the nodes, swing the bones among them, and turn those to where they ended. */
#include "soft/spring_state.h"

static const lmb_quat no_turn = {0, 0, 0, 1};

static void place_slot(lmb_springs *springs, uint32_t index, bool beneath_a_joint, const lmb_spring_stride *stride) {
    uint32_t parent = springs->slots[index].parent;
    lmb_spring_frame local = lmb_frame_of(&stride->pose[index]);
    springs->frames[index] = lmb_frame_mul(parent == LMB_NONE ? &stride->root : &springs->frames[parent], &local);
    springs->animated[index] =
        beneath_a_joint ? lmb_frame_mul(&springs->animated[parent], &local) : springs->frames[index];
    if (springs->slots[index].bone == LMB_NONE) lmb_springs_place_colliders(springs, index, stride);
}

/* Returns its animated direction. */
static lmb_vec3 place_bone(lmb_springs *springs, uint32_t index, const lmb_spring_stride *stride) {
    lmb_spring_bone *bone = &springs->bones[index];
    lmb_swing *swing = &springs->swings[index];
    const lmb_spring_frame *frame = &springs->frames[bone->slot], *animated = &springs->animated[bone->slot];
    lmb_vec3 span = lmb_frame_vector(frame, bone->tail), animated_span = lmb_frame_vector(animated, bone->tail);
    float length = lmb_v3_length(span), radius = lmb_spring_joint_of(springs, bone)->settings.radius;
    bone->head = frame->origin;
    bone->length = length > 1e-15f && length <= FLT_MAX ? length : 0;
    bone->rest = bone->length > 0 ? lmb_v3_scale(span, 1 / length) : lmb_v3(0, 0, 0);
    bone->radius = radius > 0 ? radius * lmb_frame_scale(frame) : 0;
    bone->animated_tail = lmb_v3_add(animated->origin, animated_span);
    lmb_vec3 anchor = springs->bones[bone->first].head;
    bone->anchor_shift = lmb_v3_add(lmb_v3_sub(anchor, swing->anchor), stride->shift);
    swing->anchor = anchor;
    return lmb_spring_unit_or(animated_span, bone->rest);
}

static void rest_bone(lmb_springs *springs, uint32_t index, lmb_vec3 target) {
    lmb_spring_bone *bone = &springs->bones[index];
    lmb_swing *swing = &springs->swings[index];
    swing->direction = bone->unhindered = bone->rest;
    swing->velocity = bone->target_velocity = lmb_v3(0, 0, 0);
    swing->target = target;
    if (lmb_spring_follows_vrm(springs, index)) lmb_spring_land_vrm(springs, index, true);
}

static void move_bone(lmb_springs *springs, uint32_t index, const lmb_spring_stride *stride) {
    lmb_vec3 target = place_bone(springs, index, stride);
    lmb_swing *swing = &springs->swings[index];
    if (springs->bones[index].length == 0 || lmb_v3_is_zero(swing->direction))
        rest_bone(springs, index, target);
    else if (lmb_spring_follows_vrm(springs, index))
        lmb_spring_move_vrm(springs, index, stride);
    else
        lmb_spring_move(springs, index, target, stride);
    swing->anchor_velocity = lmb_v3_scale(springs->bones[index].anchor_shift, 1 / stride->seconds);
}

static lmb_quat normalise(lmb_quat q) {
    float scale = 1 / sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (lmb_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/* Taken in the parent's space, where it is right under any scale or mirror. */
static lmb_quat shortest_arc(const lmb_spring_frame *parent, lmb_vec3 world_from, lmb_vec3 world_to) {
    lmb_vec3 none = {0, 0, 0}, from = lmb_spring_unit_or(lmb_frame_undo(parent, world_from), none);
    lmb_vec3 to = lmb_spring_unit_or(lmb_frame_undo(parent, world_to), from), axis = lmb_v3_cross(from, to);
    float w = 1 + lmb_v3_dot(from, to);
    if (w < 1e-6f) axis = lmb_spring_aside(from);
    return normalise((lmb_quat){axis.x, axis.y, axis.z, w});
}

static void turn_bone(lmb_springs *springs, uint32_t index, const lmb_spring_stride *stride) {
    const lmb_spring_bone *bone = &springs->bones[index];
    lmb_swing *swing = &springs->swings[index];
    uint32_t slot = bone->slot, above = springs->slots[slot].parent;
    const lmb_spring_frame *parent = above == LMB_NONE ? &stride->root : &springs->frames[above];
    const lmb_transform *pose = &stride->pose[slot];
    swing->offsets[0] = swing->offsets[1];
    swing->offsets[1] = shortest_arc(parent, bone->rest, swing->direction);
    lmb_spring_frame local =
        lmb_frame_from(pose->position, lmb_quat_mul(swing->offsets[1], pose->rotation), pose->scale);
    springs->frames[slot] = lmb_frame_mul(parent, &local);
    lmb_springs_place_colliders(springs, slot, stride);
    if (lmb_spring_follows_vrm(springs, index)) {
        lmb_spring_land_vrm(springs, index, false);
        springs->animated[slot] = springs->frames[slot]; /* A physical chain beneath it rides on its swing. */
    } else {
        lmb_spring_land(springs, index);
    }
}

void lmb_springs_advance(lmb_springs *springs, const lmb_spring_stride *stride) {
    lmb_springs_place_colliders(springs, springs->slot_count, stride);
    for (uint32_t level = 0; level < springs->level_count; level++) {
        uint32_t first = springs->level_bones[level], end = springs->level_bones[level + 1];
        for (uint32_t slot = springs->level_slots[level]; slot < springs->level_slots[level + 1]; slot++)
            place_slot(springs, slot, level > 0, stride);
        for (uint32_t bone = first; bone < end; bone++) move_bone(springs, bone, stride);
        lmb_springs_constrain(springs, level);
        for (uint32_t bone = first; bone < end; bone++) turn_bone(springs, bone, stride);
    }
}

void lmb_springs_settle(lmb_springs *springs, const lmb_spring_stride *stride) {
    for (uint32_t slot = 0; slot < springs->slot_count; slot++) place_slot(springs, slot, false, stride);
    lmb_springs_still_colliders(springs, stride);
    for (uint32_t bone = 0; bone < springs->bone_count; bone++) {
        springs->swings[bone] = (lmb_swing){.offsets = {no_turn, no_turn}};
        rest_bone(springs, bone, place_bone(springs, bone, stride));
    }
}

void lmb_springs_apply(const lmb_springs *springs, float fraction, lmb_transform *transforms) {
    for (uint32_t bone = 0; bone < springs->bone_count; bone++) {
        const lmb_quat *offsets = springs->swings[bone].offsets;
        lmb_quat offset = fraction < 1 ? lmb_quat_slerp(offsets[0], offsets[1], lmb_max(fraction, 0)) : offsets[1];
        lmb_quat *rotation = &transforms[springs->slots[springs->bones[bone].slot].node].rotation;
        *rotation = lmb_quat_mul(offset, lmb_spring_rotation(*rotation));
    }
}
