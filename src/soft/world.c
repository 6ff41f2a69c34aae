/* The world's lifetime, settings and lists. */
#include "soft/world.h"

#include "base/check.h"
#include "base/placement.h"
#include "soft/abreast/ranks.h"
#include "soft/island/islands.h"
#include "soft/material.h"
#include "soft/offload/offload.h"
#include "soft/snapshot.h"

#include <float.h>
#include <string.h>

enum { DEFAULT_SUBSTEP_BUDGET = 200 };

static bool resolve_settings(lmb_world_desc *settings, lmb_error *error) {
    uint32_t limit = lmb_context_limits(settings->context).substeps;
    if (!lmb_check_vec3("gravity", settings->gravity, LMB_FASTEST_SPEED, error) ||
        !lmb_check_vec3("wind", settings->wind, LMB_FASTEST_SPEED, error))
        return false;
    if (settings->substeps > limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "substeps is %u; the limit is %u", settings->substeps, limit);
    if (settings->substep_budget > limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "substep_budget is %u; the limit is %u", settings->substep_budget,
                        limit);
    if (!settings->substep_budget)
        settings->substep_budget = limit < DEFAULT_SUBSTEP_BUDGET ? limit : DEFAULT_SUBSTEP_BUDGET;
    if (lmb_v3_is_zero(settings->gravity)) settings->gravity.y = -LMB_EARTH_GRAVITY;
    return true;
}

static bool flushes_denormals(void) {
    volatile float smallest_normal = FLT_MIN, half = smallest_normal / 2;
    return half * 2 != smallest_normal;
}

lmb_world *lmb_world_create(const lmb_world_desc *desc, lmb_error *error) {
    lmb_world_desc settings = desc ? *desc : (lmb_world_desc){0};
    lmb_world *world =
        resolve_settings(&settings, error) ? lmb_allocate(settings.context, 1, sizeof *world, error) : NULL;
    if (!world) return NULL;
    world->settings = settings;
    world->bodies = (lmb_slots){.context = settings.context, .item_size = sizeof(lmb_body *)};
    world->solids = (lmb_slots){.context = settings.context, .item_size = sizeof(lmb_solid)};
    if (flushes_denormals())
        lmb_warn(settings.context,
                 "this thread flushes denormal floats to zero, so results may differ from other machines'");
    return world;
}

void lmb_world_destroy(lmb_world *world) {
    if (!world) return;
    for (uint32_t i = 0; i < world->bodies.count; i++) lmb_body_destroy(lmb_world_body_at(world, i));
    lmb_slots_destroy(&world->bodies);
    lmb_islands_destroy(world);
    lmb_free(world->settings.context, world->ranks);
    lmb_colliders_destroy(world);
    lmb_free(world->settings.context, world);
}

lmb_world_desc lmb_world_settings(const lmb_world *world) { return world->settings; }

bool lmb_world_set_settings(lmb_world *world, const lmb_world_desc *desc, lmb_error *error) {
    lmb_world_desc settings = desc ? *desc : (lmb_world_desc){0};
    settings.context = world->settings.context;
    settings.offload = world->settings.offload;
    if (!resolve_settings(&settings, error)) return false;
    bool retune =
        settings.substeps != world->settings.substeps || settings.substep_budget != world->settings.substep_budget;
    bool disturbs = retune || !lmb_same_vec3(lmb_acting_gravity(&settings), lmb_acting_gravity(&world->settings)) ||
                    !lmb_same_vec3(settings.wind, world->settings.wind);
    for (uint32_t i = 0; i < world->bodies.count && disturbs; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (body) lmb_body_wake(body);
        if (body && retune) body->step_seconds = 0;
    }
    world->settings = settings;
    return true;
}

/* FNV-1a over 32-bit words. */
static uint64_t hash_words(uint64_t hash, const void *words, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x100000001B3);
        hash ^= hash >> 32;
    }
    return hash;
}

uint64_t lmb_world_hash(const lmb_world *world) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    lmb_world_fetch(world);
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        const lmb_body *body = lmb_world_body_at(world, i);
        if (!body) continue;
        size_t size = body->shape->view.particles.particle_count * sizeof(lmb_vec4);
        hash = hash_words(hash, body->origin, sizeof body->origin);
        hash = hash_words(hash_words(hash, body->positions, size), body->velocities, size);
        hash = hash_words(hash, body->state, body->state_size);
    }
    return hash;
}

bool lmb_world_add_body(lmb_world *world, const lmb_body_desc *desc, lmb_body_id *id, lmb_error *error) {
    if (id) *id = (lmb_body_id){0};
    uint32_t limit = lmb_context_limits(world->settings.context).particles;
    uint32_t count = desc && desc->shape ? desc->shape->view.particles.particle_count : 0;
    if (count > limit - world->particle_count)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "%u more particles, after %u, are past the limit of %u in a world",
                        count, world->particle_count, limit);
    lmb_body *body = lmb_body_create(world->settings.context, desc, error), **slot = NULL;
    lmb_body_id added;
    if (body && lmb_loan_create(body, world->settings.offload, error) &&
        lmb_islands_reserve(world, world->bodies.count + 1, error) && lmb_ranks_reserve(world, body, error) &&
        lmb_islands_admit(world, body, NULL, error) && lmb_colliders_admit(world, body, error))
        slot = lmb_slots_add(&world->bodies, &added.index, &added.generation, error);
    if (!slot) {
        lmb_body_destroy(body);
        return false;
    }
    *slot = body;
    body->birth = (lmb_birth){lmb_body_fingerprint(body), world->time};
    world->particle_count += count;
    if (id) *id = added;
    return true;
}

lmb_body *lmb_world_find_body(const lmb_world *world, lmb_body_id id, lmb_error *error) {
    lmb_body **slot = lmb_slots_find(&world->bodies, id.index, id.generation);
    if (!slot) lmb_error_set(error, LMB_ERROR_ARGUMENT, "the body's id is stale or from another world");
    return slot ? *slot : NULL;
}

lmb_body_id lmb_world_next_body(const lmb_world *world, lmb_body_id id) {
    lmb_slots_next(&world->bodies, &id.index, &id.generation);
    return id;
}

void lmb_world_remove_body(lmb_world *world, lmb_body_id id) {
    lmb_body *body = lmb_world_find_body(world, id, NULL);
    if (!body) return;
    lmb_wake_together(world, body, NULL, NULL);
    world->particle_count -= body->shape->view.particles.particle_count;
    lmb_body_destroy(body);
    lmb_slots_remove(&world->bodies, id.index);
}
