/* The broad phase. */
#include "soft/island/islands.h"

#include "soft/island/look.h"
#include "soft/lists.h"
#include "soft/material.h"
#include "soft/thin/thin.h"

#include <float.h>

/* On average. Bodies that are heaped closer than this pass through some of each other until they have spread. */
enum { NEIGHBORS_PER_BODY = 64, FEWEST_SLOTS = 4 };

static void *take(lmb_islands *islands, size_t size, bool *ok, lmb_error *error) {
    void *items = *ok ? lmb_arena_allocate(&islands->arena, islands->capacity, size, error) : NULL;
    *ok = items != NULL;
    return items;
}

bool lmb_islands_reserve(lmb_world *world, uint32_t slot_count, lmb_error *error) {
    if (world->islands && world->islands->capacity >= slot_count) return true;
    lmb_islands grown = {.arena.context = world->settings.context, .capacity = FEWEST_SLOTS};
    while (grown.capacity < slot_count) grown.capacity *= 2;
    if (world->islands) grown.company = world->islands->company;
    bool ok = true;
    grown.list = take(&grown, sizeof *grown.list, &ok, error);
    grown.bodies = take(&grown, sizeof(lmb_body *), &ok, error);
    grown.by_place = take(&grown, sizeof(lmb_body *), &ok, error);
    grown.turns = take(&grown, sizeof(lmb_body *), &ok, error);
    grown.boxes = take(&grown, sizeof *grown.boxes, &ok, error);
    grown.node_bounds = take(&grown, 2 * sizeof *grown.node_bounds, &ok, error);
    grown.nodes = take(&grown, 2 * sizeof *grown.nodes, &ok, error);
    uint32_t **lists[] = {&grown.order, &grown.sets, &grown.island_of, &grown.queue};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) *lists[i] = take(&grown, sizeof(uint32_t), &ok, error);
    grown.neighbors = take(&grown, NEIGHBORS_PER_BODY * sizeof(lmb_body *), &ok, error);
    lmb_islands *own = ok ? lmb_arena_allocate(&grown.arena, 1, sizeof *own, error) : NULL;
    if (!own) {
        lmb_arena_clear(&grown.arena);
        return false;
    }
    lmb_islands_destroy(world);
    *own = grown;
    world->islands = own;
    return true;
}

static bool make_room(lmb_body *body, lmb_company company, lmb_error *error) {
    return (!company.hull || lmb_member_reserve(body->member, error)) &&
           (!company.sheet_and_another || lmb_thin_reserve(body, error));
}

bool lmb_islands_admit(lmb_world *world, lmb_body *body, const lmb_body *replaced, lmb_error *error) {
    lmb_company was = world->islands->company, now = was;
    now.hull |= body->shape->hull != NULL;
    now.sheet |= lmb_thin_is_sheet(body);
    now.sheet_and_another |=
        now.sheet && world->particle_count > (replaced ? replaced->shape->view.particles.particle_count : 0);
    bool changed = now.hull != was.hull || now.sheet_and_another != was.sheet_and_another;
    for (uint32_t i = 0; changed && i < world->bodies.count; i++)
        if (lmb_world_body_at(world, i) && !make_room(lmb_world_body_at(world, i), now, error)) return false;
    world->islands->company = now;
    return make_room(body, now, error);
}

void lmb_islands_destroy(lmb_world *world) {
    if (!world->islands) return;
    lmb_arena arena = world->islands->arena;
    lmb_arena_clear(&arena);
}

static lmb_bounds bounds_of(const lmb_body *body) {
    return body->shape->rules->swept_bounds ? body->shape->rules->swept_bounds(body) : body->bounds;
}

/* How far past those bounds it could touch anything in this step. A rig's skin stands outside them. */
static float reach_of(const lmb_world *world, const lmb_body *body, float seconds) {
    const lmb_rest_shape *shape = body->shape;
    float speed = LMB_ENCOUNTER_HASTE * body->top_speed + lmb_v3_length(lmb_acting_gravity(&world->settings)) * seconds;
    if (shape->rules->swept_bounds) speed = 0;
    return speed * seconds + LMB_ENCOUNTER_SLACK * lmb_shape_grain(shape) + body->material.collision_margin +
           shape->largest_radius + (shape->view.kind == LMB_SOFT_RIG ? shape->spacing : 0);
}

static void index_bodies(const lmb_world *world, float seconds) {
    lmb_islands *islands = world->islands;
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        const lmb_body *body = lmb_world_body_at(world, i);
        if (!body) continue;
        lmb_vec3 origin = {(float)body->origin[0], (float)body->origin[1], (float)body->origin[2]};
        float reach = reach_of(world, body, seconds);
        float rounding = 4 * FLT_EPSILON * (fabsf(origin.x) + fabsf(origin.y) + fabsf(origin.z));
        islands->boxes[i] = lmb_box_placed(bounds_of(body), origin, 1.01f * reach + rounding);
        islands->order[count++] = i;
    }
    islands->node_count = lmb_box_tree_build(islands->nodes, islands->order, count, islands->boxes, 1);
    for (uint32_t n = 0; n < islands->node_count; n++)
        if (islands->nodes[n].count) islands->node_bounds[n] = islands->boxes[islands->order[islands->nodes[n].first]];
    lmb_box_tree_fit(islands->nodes, islands->node_count, islands->node_bounds);
}

/* From the first one's origin, so that the answer is the same anywhere in the world, and from both sides. */
static bool could_touch(const lmb_world *world, const lmb_body *first, const lmb_body *second, float seconds) {
    if (!lmb_filters_meet(first->filter, second->filter)) return false;
    lmb_bounds own = bounds_of(first),
               box = lmb_box_placed(bounds_of(second), lmb_origin_offset(second, first),
                                    reach_of(world, first, seconds) + reach_of(world, second, seconds));
    return lmb_boxes_overlap(&box, &own);
}

/* In the order of their slots, which does not depend on the tree. */
static void add_neighbor(lmb_islands *islands, lmb_member *member, lmb_body *other) {
    uint32_t at = member->neighbor_count++;
    for (; at && member->neighbors[at - 1]->member->slot > other->member->slot; at--)
        member->neighbors[at] = member->neighbors[at - 1];
    member->neighbors[at] = other;
    member->fastest_neighbor = lmb_max(member->fastest_neighbor, other->top_speed);
    islands->neighbor_count++;
}

static void find_neighbors(const lmb_world *world, uint32_t slot, float seconds) {
    lmb_islands *islands = world->islands;
    lmb_body *body = lmb_world_body_at(world, slot);
    lmb_member *member = body->member;
    size_t room = (size_t)NEIGHBORS_PER_BODY * world->bodies.count;
    member->neighbors = islands->neighbors + islands->neighbor_count;
    member->neighbor_count = 0;
    member->fastest_neighbor = 0;
    for (uint32_t n = 0; n < islands->node_count && islands->neighbor_count < room;) {
        const lmb_box_node *node = &islands->nodes[n];
        bool near = lmb_boxes_overlap(&islands->boxes[slot], &islands->node_bounds[n]);
        n = near ? n + 1 : node->after;
        if (!near || !node->count) continue;
        uint32_t found = islands->order[node->first];
        lmb_body *other = lmb_world_body_at(world, found);
        if (found == slot ? !lmb_meets_itself(body)
                          : !could_touch(world, found < slot ? other : body, found < slot ? body : other, seconds))
            continue;
        if (other->asleep) lmb_wake_together(world, other, islands->queue, &islands->queue_count);
        lmb_sets_join(islands->sets, slot, found);
        add_neighbor(islands, member, other);
    }
}

static void queue_the_waking(const lmb_world *world) {
    lmb_islands *islands = world->islands;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (!body) continue;
        body->member->slot = islands->sets[i] = i;
        bool disturbed = !body->asleep && body->member->next_sleeper != LMB_NONE;
        if (disturbed || body->hold || body->pins_moving || world->settings.disable_sleep)
            lmb_wake_together(world, body, NULL, NULL);
    }
    for (uint32_t i = 0; i < world->bodies.count; i++)
        if (lmb_world_body_at(world, i) && !lmb_world_body_at(world, i)->asleep)
            islands->queue[islands->queue_count++] = i;
}

/* A set's root is its lowest slot, so it comes before the rest. */
static void measure_islands(const lmb_world *world, float seconds) {
    lmb_islands *islands = world->islands;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (!body || body->asleep) continue;
        uint32_t root = lmb_sets_root(islands->sets, i);
        if (root == i) islands->list[islands->count++] = (lmb_island){0};
        islands->island_of[i] = root == i ? islands->count - 1 : islands->island_of[root];
        lmb_island *island = &islands->list[islands->island_of[i]];
        if (body->step_seconds != seconds) lmb_body_tune(body, &world->settings, seconds);
        if (body->own_substeps > island->substeps) island->substeps = body->own_substeps;
        island->count++;
        island->particle_count += body->shape->view.particles.particle_count;
    }
}

static void fill_islands(const lmb_world *world) {
    lmb_islands *islands = world->islands;
    lmb_body **next = islands->bodies;
    for (lmb_island *island = islands->list; island < islands->list + islands->count; island++) {
        island->bodies = next;
        next += island->count;
        island->by_place = islands->by_place + (next - islands->bodies);
        island->count = 0;
        islands->particle_count += island->particle_count;
    }
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (!body || body->asleep) continue;
        lmb_island *island = &islands->list[islands->island_of[i]];
        island->bodies[island->count++] = body;
        if (body->substeps != island->substeps && !body->shape->rules->step)
            lmb_body_use_substeps(body, island->substeps);
    }
    /* Each is filled from its end. */
    for (uint32_t n = 0; n < islands->node_count; n++) {
        if (!islands->nodes[n].count) continue;
        uint32_t slot = islands->order[islands->nodes[n].first];
        lmb_body *body = lmb_world_body_at(world, slot);
        if (!body->asleep) *--islands->list[islands->island_of[slot]].by_place = body;
    }
}

void lmb_islands_form(lmb_world *world, float seconds) {
    lmb_islands *islands = world->islands;
    islands->count = islands->particle_count = islands->queue_count = 0;
    islands->neighbor_count = 0;
    queue_the_waking(world);
    if (!islands->queue_count) return;
    index_bodies(world, seconds);
    for (uint32_t q = 0; q < islands->queue_count; q++) find_neighbors(world, islands->queue[q], seconds);
    islands->overcrowded = islands->neighbor_count == (size_t)NEIGHBORS_PER_BODY * world->bodies.count;
    measure_islands(world, seconds);
    fill_islands(world);
}
