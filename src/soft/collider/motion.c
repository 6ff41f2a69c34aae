/* The colliders' own part of a step: before the bodies move, and after. */
#include "base/check.h"
#include "soft/collider/meeting.h"
#include "soft/collider/pairs.h"
#include "soft/world.h"

enum { REFITS_PER_BUILD = 120 };

lmb_solid_walk lmb_solids_within(const lmb_world *world, const lmb_body *body, lmb_bounds box) {
    return (lmb_solid_walk){&world->colliders, lmb_bvh_move(box, body->origin), 0, 0};
}

static void build_tree(lmb_world *world) {
    lmb_colliders *colliders = &world->colliders;
    uint32_t count = 0;
    for (int planes = 1; planes >= 0; planes--) {
        for (uint32_t i = 0; i < world->solids.count; i++) {
            const lmb_solid *solid = lmb_slots_at(&world->solids, i);
            if (solid && solid->is_plane == planes) colliders->leaves[count++] = (lmb_bvh_node){solid->bounds, i, 0};
        }
        if (planes) colliders->plane_count = count;
    }
    colliders->tree.count = 0;
    if (count)
        lmb_bvh_build(&colliders->tree, colliders->leaves + colliders->plane_count, count - colliders->plane_count);
    colliders->listed = true;
    colliders->refits_left = REFITS_PER_BUILD;
}

static bool is_astir(const lmb_solid *solid) { return solid->jumped || lmb_solid_moves(solid); }

static void refit_tree(lmb_world *world) {
    lmb_bvh *tree = &world->colliders.tree;
    for (uint32_t i = 0; i < tree->count; i++)
        if (tree->nodes[i].item != LMB_NONE)
            tree->nodes[i].bounds = ((const lmb_solid *)world->solids.items)[tree->nodes[i].item].bounds;
    lmb_bvh_refit(tree);
    world->colliders.refits_left--;
}

/* Wakes the body for a collider that stirs near it, and counts it among the neighbours of those with a mass. */
static void look_round(lmb_world *world, lmb_body *body, float seconds) {
    float reach = lmb_body_reach(body, body->top_speed, seconds) + body->shape->spacing;
    lmb_solid_walk walk = lmb_solids_within(world, body, lmb_bvh_grow(body->bounds, reach));
    for (uint32_t index; (index = lmb_solid_walk_next(&walk)) != LMB_NONE;) {
        lmb_solid *solid = lmb_slots_at(&world->solids, index);
        if ((!is_astir(solid) && solid->desc.mass == 0) || !lmb_filters_meet(body->filter, solid->desc.filter) ||
            lmb_solid_clearance(solid, body->origin, body->bounds) >=
                reach + lmb_solid_speed(solid, body->origin, body->bounds) * seconds)
            continue;
        solid->neighbours++;
        body->meeting->disturbed |= is_astir(solid);
    }
    if (body->meeting->disturbed) lmb_body_wake(body);
}

/* A body also wakes when what it touches has gone, and stays awake on whatever it could move. */
static void wake_touchers(lmb_world *world) {
    const lmb_pair_list *list = &world->colliders.touching;
    for (uint32_t i = 0; i < list->count; i++) {
        const lmb_contact_event *pair = &list->pairs[i].event;
        lmb_body *body = pair->collider.generation ? lmb_world_find_body(world, pair->body, NULL) : NULL;
        if (!body) continue;
        lmb_solid *solid = lmb_slots_find(&world->solids, pair->collider.index, pair->collider.generation);
        if (solid) solid->touchers++;
        if (solid && !list->pairs[i].idle_steps)
            solid->last_kick = lmb_impulse_add(solid->last_kick, list->pairs[i].given);
        if (!solid || solid->jumped || solid->desc.mass > 0) lmb_body_wake(body);
    }
}

/* Returns whether it concerns the bodies round it. */
static bool set_out(lmb_solid *solid, bool is_listed, float seconds) {
    if (solid->goal.is_set) lmb_solid_steer(solid, seconds);
    solid->touchers = solid->neighbours = 0;
    solid->kick = solid->last_kick = (lmb_impulse){{0, 0, 0}, {0, 0, 0}};
    solid->last_move = lmb_v3_scale(solid->desc.velocity, seconds);
    solid->last_turn = lmb_v3_scale(solid->desc.angular_velocity, seconds);
    bool astir = is_astir(solid) || solid->desc.mass > 0, changed = astir || solid->was_astir;
    if (changed || !is_listed) solid->bounds = lmb_solid_swept_bounds(solid, seconds);
    solid->was_astir = astir;
    return changed;
}

void lmb_colliders_begin_step(lmb_world *world, float seconds) {
    bool stirred = false;
    for (uint32_t i = 0; i < world->solids.count; i++)
        if (lmb_slots_at(&world->solids, i))
            stirred |= set_out(lmb_slots_at(&world->solids, i), world->colliders.listed, seconds);
    if (!world->colliders.listed || !world->colliders.refits_left)
        build_tree(world);
    else if (stirred)
        refit_tree(world);
    wake_touchers(world);
    lmb_vec3 down = lmb_v3_unit(lmb_acting_gravity(&world->settings));
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (!body) continue;
        body->meeting->id = (lmb_body_id){i, world->bodies.slots[i].generation};
        body->meeting->up = lmb_v3_is_zero(down) ? lmb_v3(0, 1, 0) : lmb_v3_scale(down, -1);
        body->meeting->disturbed = false;
        if (stirred) look_round(world, body, seconds);
    }
}

/* Adds what a body did to its own copy of the collider. */
static void take_back(lmb_solid *solid, const lmb_near *near, float seconds) {
    lmb_impulse given = near->tally.given;
    if (!isfinite(lmb_v3_length(given.linear) + lmb_v3_length(given.angular))) return;
    solid->received = lmb_impulse_add(solid->received, given);
    if (solid->desc.mass == 0) return;
    solid->kick = lmb_impulse_add(solid->kick, given);
    if (lmb_v3_is_zero(lmb_v3_sub(near->velocity, solid->desc.velocity))) return;
    solid->last_move = lmb_v3_add_scaled(solid->last_move,
                                         lmb_v3_add_scaled(near->shift, solid->desc.velocity, -seconds), near->share);
    solid->last_turn = lmb_v3_add_scaled(
        solid->last_turn, lmb_v3_add_scaled(near->swept, solid->desc.angular_velocity, -seconds), near->share);
}

static lmb_vec3 within_limit(lmb_vec3 v, float most) {
    return lmb_v3_max(lmb_v3_min(v, lmb_v3(most, most, most)), lmb_v3(-most, -most, -most));
}

static void carry_on(lmb_solid *solid) {
    lmb_collider_desc *desc = &solid->desc;
    solid->jumped = false;
    if (desc->mass > 0) {
        lmb_vec3 inverse = lmb_v3(1 / desc->inertia.x, 1 / desc->inertia.y, 1 / desc->inertia.z);
        desc->velocity = within_limit(lmb_v3_add_scaled(desc->velocity, solid->kick.linear, 1 / desc->mass),
                                      (float)LMB_FASTEST_SPEED);
        lmb_vec3 spin = lmb_v3_add(desc->angular_velocity, lmb_solid_turning(solid, inverse, solid->kick.angular));
        desc->angular_velocity = within_limit(lmb_solid_limit_spin(solid, spin), (float)LMB_FASTEST_SPEED);
    }
    if (lmb_v3_is_zero(solid->last_move) && lmb_v3_is_zero(solid->last_turn)) return;
    lmb_vec3 move = solid->last_move, at = solid->goal.position;
    if (solid->goal.arrived && desc->mass == 0)
        lmb_solid_put(solid, (double[]){at.x, at.y, at.z}, solid->goal.rotation);
    else
        lmb_solid_put(solid, (double[]){solid->place[0] + move.x, solid->place[1] + move.y, solid->place[2] + move.z},
                      lmb_rotation_turned(desc->rotation, solid->last_turn));
}

void lmb_colliders_end_step(lmb_world *world, float seconds) {
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        const lmb_body *body = lmb_world_body_at(world, i);
        for (uint32_t n = 0; body && body->meeting->stepped && n < body->near_count; n++)
            take_back(lmb_slots_at(&world->solids, body->meeting->near[n].index), &body->meeting->near[n], seconds);
    }
    lmb_pairs_update(world);
    for (uint32_t i = 0; i < world->solids.count; i++)
        if (lmb_slots_at(&world->solids, i)) carry_on(lmb_slots_at(&world->solids, i));
}
