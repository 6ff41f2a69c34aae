/* The world's list of colliders. */
#include "soft/collider/colliders.h"
#include "soft/world.h"

/* A body can be near every collider at once, and a step must not allocate. */
bool lmb_body_make_room_for_solids(lmb_body *body, uint32_t count, lmb_error *error) {
    if (count <= body->near_capacity) return true;
    uint32_t *list = lmb_allocate(body->arena.context, count, 2 * sizeof *list, error);
    if (!list) return false;
    lmb_free(body->arena.context, body->near_solids);
    body->near_solids = list;
    body->near_capacity = 2 * count;
    return true;
}

bool lmb_world_add_collider(lmb_world *world, const lmb_collider_desc *desc, lmb_collider_id *id, lmb_error *error) {
    if (id) *id = (lmb_collider_id){0};
    lmb_solid solid;
    if (!lmb_solid_init(&solid, desc, error)) return false;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (body && !lmb_body_make_room_for_solids(body, world->solids.count + 1, error)) return false;
    }
    lmb_collider_id added;
    lmb_solid *slot = lmb_slots_add(&world->solids, &added.index, &added.generation, error);
    if (!slot) return false;
    *slot = solid;
    world->solids_added++;
    if (id) *id = added;
    return true;
}

void lmb_world_remove_collider(lmb_world *world, lmb_collider_id id) {
    if (lmb_collider_data(world, id)) lmb_slots_remove(&world->solids, id.index);
}

lmb_collider_id lmb_world_next_collider(const lmb_world *world, lmb_collider_id id) {
    lmb_slots_next(&world->solids, &id.index, &id.generation);
    return id;
}

const lmb_collider_desc *lmb_collider_data(const lmb_world *world, lmb_collider_id id) {
    const lmb_solid *solid = lmb_slots_find(&world->solids, id.index, id.generation);
    return solid ? &solid->desc : NULL;
}

bool lmb_colliders_admit(lmb_world *world, lmb_body *body, lmb_error *error) {
    return lmb_body_make_room_for_solids(body, world->solids.count, error);
}

void lmb_colliders_destroy(lmb_world *world) { lmb_slots_destroy(&world->solids); }
