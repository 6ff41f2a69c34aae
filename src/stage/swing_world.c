/* What spring bones feel of the soft-body world. */
#include "stage/swing.h"

typedef struct nearby {
    lmb_spring_collider collider;
    float distance;
} nearby;

static nearby seen_from(const lmb_collider_desc *desc, lmb_vec3 point) {
    lmb_spring_collider collider = {.node = LMB_NONE, .position = desc->position, .radius = desc->radius};
    lmb_vec3 offset = lmb_v3_sub(point, desc->position);
    if (desc->shape == LMB_COLLIDER_PLANE) {
        collider.shape = LMB_SPRING_PLANE;
        collider.normal = lmb_quat_rotate(desc->rotation, desc->normal);
        collider.radius = 0;
        return (nearby){collider, lmb_v3_dot(offset, collider.normal)};
    }
    if (desc->shape == LMB_COLLIDER_CAPSULE) {
        lmb_vec3 axis = lmb_quat_rotate(desc->rotation, lmb_v3(0, 1, 0));
        collider.shape = LMB_SPRING_CAPSULE;
        collider.position = lmb_v3_add_scaled(desc->position, axis, -desc->half_height);
        collider.end = lmb_v3_add_scaled(desc->position, axis, desc->half_height);
        offset = lmb_v3_add_scaled(offset, axis,
                                   -lmb_clamp(lmb_v3_dot(offset, axis), -desc->half_height, desc->half_height));
    }
    return (nearby){collider, lmb_v3_length(offset) - desc->radius};
}

/* A nearer one takes the farthest one's slot, so those that fit are met in the world's own order. */
static void offer(nearby slots[LMB_WORLD_COLLIDER_SLOTS], nearby candidate) {
    nearby *farthest = slots;
    for (int s = 1; s < LMB_WORLD_COLLIDER_SLOTS; s++)
        if (slots[s].distance > farthest->distance) farthest = &slots[s];
    if (candidate.distance < farthest->distance) *farthest = candidate;
}

void lmb_swing_feel_world(const lmb_world *world, const lmb_swing *swing, lmb_vec3 root) {
    lmb_world_desc settings = lmb_world_settings(world);
    /* The world has checked its forces and colliders. */
    lmb_springs_set_forces(swing->springs, settings.disable_gravity ? lmb_v3(0, 0, 0) : settings.gravity, settings.wind,
                           NULL);
    nearby slots[LMB_WORLD_COLLIDER_SLOTS];
    for (int s = 0; s < LMB_WORLD_COLLIDER_SLOTS; s++) slots[s] = (nearby){lmb_vacant_collider(), INFINITY};
    for (lmb_collider_id id = {0}; (id = lmb_world_next_collider(world, id)).generation;) {
        const lmb_collider_desc *desc = lmb_collider_data(world, id);
        /* Spring bones are on the first layer. */
        if (desc->shape == LMB_COLLIDER_BOX || desc->shape == LMB_COLLIDER_MESH || desc->filter.ignores & 1) continue;
        offer(slots, seen_from(desc, root));
    }
    for (uint32_t s = 0; s < LMB_WORLD_COLLIDER_SLOTS; s++)
        lmb_springs_set_collider(swing->springs, swing->first_slot + s, &slots[s].collider, NULL);
}
