/* The world's list of colliders. */
#include "base/check.h"
#include "base/placement.h"
#include "soft/collider/pairs.h"
#include "soft/collider/triangles.h"
#include "soft/world.h"

#define LONGEST_MOVE 1e6

static bool grow_tree(lmb_colliders *colliders, const lmb_context *context, uint32_t slot, lmb_error *error) {
    uint32_t capacity = colliders->capacity ? colliders->capacity : 1;
    while (capacity <= slot) capacity *= 2;
    if (capacity == colliders->capacity) return true;
    lmb_bvh_node *nodes = lmb_allocate(context, capacity, 3 * sizeof *nodes, error);
    if (!nodes) return false;
    lmb_free(context, colliders->leaves);
    colliders->leaves = nodes;
    colliders->tree = (lmb_bvh){nodes + capacity, 0};
    colliders->capacity = capacity;
    return true;
}

bool lmb_colliders_reserve(lmb_world *world, uint32_t slot, lmb_collider_shape shape, lmb_error *error) {
    lmb_colliders *colliders = &world->colliders, before = *colliders;
    colliders->listed = false;
    if (!lmb_pairs_reserve(world, 0, error) || !grow_tree(colliders, world->settings.context, slot, error))
        return false;
    colliders->has_meshes |= shape == LMB_COLLIDER_MESH;
    colliders->has_convex |= shape != LMB_COLLIDER_MESH && shape != LMB_COLLIDER_PLANE;
    if (before.admitted && before.capacity == colliders->capacity && before.has_meshes == colliders->has_meshes &&
        before.has_convex == colliders->has_convex)
        return true;
    colliders->admitted = true;
    for (uint32_t i = 0; i < world->bodies.count && colliders->admitted; i++)
        if (lmb_world_body_at(world, i))
            colliders->admitted = lmb_colliders_admit(world, lmb_world_body_at(world, i), error);
    return colliders->admitted;
}

void lmb_colliders_destroy(lmb_world *world) {
    for (uint32_t i = 0; i < world->solids.count; i++) {
        const lmb_solid *solid = lmb_slots_at(&world->solids, i);
        if (solid) lmb_facets_destroy(solid->facets);
    }
    lmb_slots_destroy(&world->solids);
    lmb_free(world->settings.context, world->colliders.leaves);
    lmb_arena_clear(&world->colliders.touching.arena);
}

bool lmb_world_add_collider(lmb_world *world, const lmb_collider_desc *desc, lmb_collider_id *id, lmb_error *error) {
    if (id) *id = (lmb_collider_id){0};
    lmb_solid solid, *slot = NULL;
    if (!lmb_solid_init(&solid, desc, error)) return false;
    if (desc->shape == LMB_COLLIDER_MESH) {
        lmb_facets *facets = lmb_facets_create(world->settings.context, &solid.desc, error);
        if (!facets) return false;
        lmb_solid_use_facets(&solid, facets, solid.desc.scale);
        solid.birth =
            (lmb_birth){lmb_fingerprint(0, facets->facets, facets->count * (sizeof(lmb_facet) / 4)) | 1, world->time};
    }
    lmb_collider_id added;
    if (lmb_colliders_reserve(world, world->solids.count, solid.desc.shape, error))
        slot = lmb_slots_add(&world->solids, &added.index, &added.generation, error);
    if (!slot) {
        lmb_facets_destroy(solid.facets);
        return false;
    }
    *slot = solid;
    slot->jumped = true;
    if (id) *id = added;
    return true;
}

static lmb_solid *find(const lmb_world *world, lmb_collider_id id, lmb_error *error) {
    lmb_solid *solid = lmb_slots_find(&world->solids, id.index, id.generation);
    if (!solid) lmb_error_set(error, LMB_ERROR_ARGUMENT, "the collider's id is stale or from another world");
    return solid;
}

void lmb_world_remove_collider(lmb_world *world, lmb_collider_id id) {
    const lmb_solid *solid = find(world, id, NULL);
    if (!solid) return;
    lmb_facets_destroy(solid->facets);
    lmb_slots_remove(&world->solids, id.index);
    world->colliders.listed = false;
}

lmb_collider_id lmb_world_next_collider(const lmb_world *world, lmb_collider_id id) {
    lmb_slots_next(&world->solids, &id.index, &id.generation);
    return id;
}

const lmb_collider_desc *lmb_collider_data(const lmb_world *world, lmb_collider_id id) {
    const lmb_solid *solid = find(world, id, NULL);
    return solid ? &solid->desc : NULL;
}

lmb_transform lmb_collider_place(const lmb_world *world, lmb_collider_id id, float fraction) {
    const lmb_solid *solid = find(world, id, NULL);
    if (!solid) return lmb_transform_identity();
    lmb_transform place = {solid->desc.position, solid->desc.rotation,
                           solid->facets ? solid->desc.scale : lmb_v3(1, 1, 1)};
    float back = 1 - lmb_clamp(fraction, 0, 1);
    place.position = lmb_v3_add_scaled(place.position, solid->last_move, -back);
    place.rotation = lmb_rotation_turned(place.rotation, lmb_v3_scale(solid->last_turn, -back));
    return place;
}

/* As far as a body at rest on it could tell. */
static bool is_alike(const lmb_solid *a, const lmb_solid *b) {
    const lmb_collider_desc *x = &a->desc, *y = &b->desc;
    return lmb_same_vec3(x->position, y->position) && lmb_same_rotation(x->rotation, y->rotation) &&
           lmb_same_vec3(x->normal, y->normal) && lmb_same_vec3(a->half_extents, b->half_extents) &&
           a->rounding == b->rounding && x->friction == y->friction && x->mass == y->mass &&
           x->filter.layers == y->filter.layers && x->filter.ignores == y->filter.ignores &&
           x->filter.group == y->filter.group;
}

/* During a move its velocities are the steering's, and would carry it on for ever without the goal. */
static bool keeps_course(const lmb_collider_desc *now, const lmb_collider_desc *next) {
    return lmb_same_vec3(now->position, next->position) && lmb_same_rotation(now->rotation, next->rotation) &&
           lmb_same_vec3(now->velocity, next->velocity) && lmb_same_vec3(now->angular_velocity, next->angular_velocity);
}

bool lmb_collider_set_settings(lmb_world *world, lmb_collider_id id, const lmb_collider_desc *desc, lmb_error *error) {
    lmb_solid *solid = find(world, id, error), next;
    if (!solid || !lmb_solid_init(&next, desc, error)) return false;
    if (desc->shape != solid->desc.shape)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "shape is %d, but the collider's is %d; add a new one instead",
                        (int)desc->shape, (int)solid->desc.shape);
    if (solid->facets) lmb_solid_use_facets(&next, solid->facets, solid->desc.scale);
    /* What was read from it and written back must not be rounded again. */
    if (lmb_same_vec3(desc->normal, solid->desc.normal)) next.desc.normal = solid->desc.normal;
    lmb_solid_put(&next, lmb_same_vec3(desc->position, solid->desc.position) ? solid->place : next.place,
                  lmb_same_rotation(desc->rotation, solid->desc.rotation) ? desc->rotation : next.desc.rotation);
    next.jumped = solid->jumped || !is_alike(solid, &next);
    if (keeps_course(&solid->desc, desc)) next.goal = solid->goal;
    next.birth = solid->birth;
    next.bounds = solid->bounds, next.was_astir = solid->was_astir;
    next.received = solid->received;
    if (lmb_solid_moves(&next)) next.last_move = solid->last_move, next.last_turn = solid->last_turn;
    *solid = next;
    return true;
}

bool lmb_collider_move(lmb_world *world, lmb_collider_id id, lmb_vec3 position, lmb_quat rotation, float seconds,
                       lmb_error *error) {
    lmb_solid *solid = find(world, id, error);
    if (!solid || !lmb_check_vec3("position", position, LMB_LARGEST_COORDINATE, error) ||
        !lmb_check_quat("rotation", rotation, error) || !lmb_check_range("seconds", seconds, 0, LONGEST_MOVE, error))
        return false;
    lmb_solid_head_for(solid, position, lmb_quat_unit(rotation), seconds);
    return true;
}

lmb_impulse lmb_collider_take_impulse(lmb_world *world, lmb_collider_id id) {
    lmb_solid *solid = find(world, id, NULL);
    lmb_impulse none = {{0, 0, 0}, {0, 0, 0}}, taken = solid ? solid->received : none;
    if (solid) solid->received = none;
    return taken;
}
