/* A world and its bodies in a snapshot. */
#include "soft/snapshot.h"

#include <limber/snapshot.h>

#include "soft/island/member.h"
#include "soft/material.h"
#include "soft/offload/offload.h"
#include "soft/plastic/dents.h"
#include "soft/play.h"
#include "soft/rules.h"
#include "soft/tear/tear.h"
#include "soft/thin/thin.h"
#include "soft/world.h"

#include <float.h>

#define MOST_OF_A_MATERIAL 1e30f
#define FURTHEST_ORIGIN 1e30

uint64_t lmb_body_fingerprint(const lmb_body *body) {
    const lmb_rest_shape *shape = body->shape;
    const lmb_particles_desc *rest = &shape->view.particles;
    uint32_t counts[] = {shape->view.kind, shape->view.vertex_count, rest->bend_count, shape->view.outline_count};
    uint64_t print = lmb_fingerprint(body->birth.fingerprint, counts, sizeof counts / sizeof *counts);
    print = lmb_fingerprint(print, rest->positions, 3 * (size_t)rest->particle_count);
    print = lmb_fingerprint(print, shape->mass_share, rest->particle_count);
    print = lmb_fingerprint(print, rest->edges, 2 * (size_t)rest->edge_count);
    print = lmb_fingerprint(print, rest->triangles, 3 * (size_t)rest->triangle_count);
    print = lmb_fingerprint(print, rest->tetrahedra, 4 * (size_t)rest->tetrahedron_count);
    print = lmb_fingerprint(print, &shape->view.bounds, 6);
    return lmb_fingerprint(print, body->pins, body->pin_count) | 1;
}

uint64_t lmb_body_fingerprint_at(const lmb_world *world, const lmb_roster *bodies, uint32_t index,
                                 uint32_t generation) {
    lmb_body **slot = NULL;
    if (!bodies)
        slot = lmb_slots_find(&world->bodies, index, generation);
    else if (generation && lmb_roster_generation(bodies, index) == generation)
        slot = lmb_roster_item(bodies, index);
    return slot ? (*slot)->birth.fingerprint : 0;
}

/* Resolved defaults may lie outside what a caller can ask for, so the bounds are only those that the solver needs. */
static void archive_material(lmb_body *body, lmb_archive *archive) {
    lmb_soft_material m = body->material;
    float *fields[] = {&m.mass,           &m.density,         &m.young_modulus,    &m.poisson_ratio, &m.thickness,
                       &m.bend_stiffness, &m.edge_compliance, &m.pressure,         &m.damping_ratio, &m.drag,
                       &m.air_drag,       &m.friction,        &m.collision_margin, &m.softness,      &m.frequency,
                       &m.angular_drag,   &m.impact,          &m.tear_strain,      &m.yield_strain};
    _Static_assert(sizeof fields / sizeof *fields == sizeof m / sizeof(float), "a new field needs a new version");
    for (size_t f = 0; f < sizeof fields / sizeof *fields; f++)
        *fields[f] = lmb_archive_number(archive, *fields[f], 0, MOST_OF_A_MATERIAL);
    lmb_archive_require(archive, m.mass >= 1 / MOST_OF_A_MATERIAL && m.poisson_ratio < 0.5f, "a material");
    lmb_archive_require(archive, m.pressure == 0 || body->shape->gas.first_step, "a pressure");
    if (lmb_archive_loads(archive) && !lmb_material_same(m, body->material)) {
        lmb_soft_material described = lmb_material_describe(m);
        lmb_body_use_material(body, &described);
        body->material = m;
    }
    /* The wobble is that of the shape which the material was given to, before any tears. */
    float wobble = body->wobble_frequency;
    bool given = body->stiffness_given;
    uint32_t substeps = body->substeps;
    lmb_archive_float(archive, &body->wobble_frequency, 0, MOST_OF_A_MATERIAL);
    lmb_archive_bool(archive, &body->stiffness_given);
    lmb_archive_u32(archive, &body->substeps, UINT32_MAX);
    if (wobble != body->wobble_frequency || given != body->stiffness_given || substeps != body->substeps)
        body->step_seconds = 0;
}

static void archive_particles(lmb_body *body, uint32_t count, lmb_archive *archive) {
    for (int axis = 0; axis < 3; axis++)
        lmb_archive_double(archive, &body->origin[axis], -FURTHEST_ORIGIN, FURTHEST_ORIGIN);
    lmb_archive_xyzs(archive, body->positions, count);
    lmb_archive_xyzs(archive, body->last_positions, count);
    lmb_archive_xyzs(archive, body->velocities, count);
    lmb_archive_floats(archive, &body->wobble_energy, 1);
}

/* What the last step's contacts leave for the next one's friction and damping. */
static void archive_footing(lmb_body *body, uint32_t count, lmb_archive *archive) {
    bool near = lmb_archive_value(archive, body->near_count != 0, 1);
    if (lmb_archive_loads(archive)) body->near_count = near;
    lmb_archive_floats(archive, &body->roughest, 1);
    lmb_archive_floats(archive, body->grip, count);
    lmb_archive_vec3s(archive, body->strays, body->shape->probe_count);
}

static void archive_place(lmb_body *body, lmb_archive *archive) {
    lmb_archive_vec3(archive, &body->pin_position);
    lmb_archive_quat(archive, &body->pin_rotation);
    lmb_archive_bool(archive, &body->pins_moving);
    lmb_archive_bool(archive, &body->pins_placed);
    lmb_archive_vec3(archive, &body->travel);
    lmb_archive_float(archive, &body->inertia, 0, 1);
}

static void archive_tangle(lmb_tangle *tangle, lmb_archive *archive) {
    lmb_archive_u32(archive, &tangle->steps, UINT32_MAX);
    lmb_archive_u32(archive, &tangle->tangled_checks, UINT32_MAX);
    lmb_archive_u32(archive, &tangle->clean_checks, UINT32_MAX);
    lmb_archive_u32(archive, &tangle->easing_steps, UINT16_MAX);
    lmb_archive_bool(archive, &tangle->expected);
    lmb_archive_bool(archive, &tangle->tried);
    lmb_archive_bool(archive, &tangle->under_load);
    lmb_archive_quat(archive, &tangle->rotation);
}

static void archive_hold(lmb_body *body, uint32_t particle_count, lmb_archive *archive) {
    uint32_t count = lmb_archive_value(archive, body->hold ? body->hold->count : 0, particle_count);
    if (count != (body->hold ? body->hold->count : 0)) {
        lmb_hold *made = count ? lmb_archive_allocate(archive, 1, sizeof *made + count * sizeof *made->held) : NULL;
        if (made) made->count = count;
        if (lmb_archive_loads(archive)) {
            lmb_free(body->arena.context, body->hold);
            body->hold = made;
        }
    }
    if (!count) return;
    bool real = !archive->failed && !lmb_archive_checks(archive) && body->hold;
    lmb_hold unused = {0}, *hold = real ? body->hold : &unused;
    lmb_archive_doubles(archive, hold->hand, 3);
    lmb_archive_doubles(archive, hold->target, 3);
    lmb_archive_vec3(archive, &hold->offset);
    lmb_archive_bool(archive, &hold->brakes);
    for (uint32_t h = 0; h < count; h++) {
        lmb_held *held = real ? &hold->held[h] : &(lmb_held){0};
        lmb_archive_indices(archive, &held->particle, 1, particle_count);
        lmb_archive_float(archive, &held->weight, 0, 2);
    }
}

/* It cannot be restored, since its room is taken when a body is added. */
static void archive_self_collision(const lmb_body *body, lmb_archive *archive) {
    bool saved = lmb_archive_value(archive, body->self_collision, 1);
    if (saved != body->self_collision && lmb_archive_checks(archive))
        lmb_archive_done(archive, LMB_FAIL(archive->error, LMB_ERROR_ARGUMENT,
                                           "self_collision of body \"%s\" differs from the snapshot's", body->name));
}

static void archive_body(lmb_body *body, lmb_archive *archive) {
    if (lmb_archive_loads(archive)) lmb_body_reclaim(body);
    lmb_dents_archive(body, archive);
    uint32_t count = body->shape->view.particles.particle_count;
    archive_material(body, archive);
    archive_particles(body, count, archive);
    archive_footing(body, count, archive);
    archive_place(body, archive);
    lmb_drive_archive(body, archive);
    archive_tangle(&body->tangle, archive);
    archive_hold(body, count, archive);
    lmb_archive_words(archive, &body->filter, 3);
    archive_self_collision(body, archive);
    lmb_archive_u32(archive, &body->still_steps, UINT32_MAX);
    lmb_archive_bool(archive, &body->asleep);
    lmb_member_archive(body, archive);
    lmb_thin_archive(body, archive);
    if (body->shape->rules->archive) body->shape->rules->archive(body, archive);
    if (lmb_archive_loads(archive)) lmb_body_measure(body);
}

static lmb_birth *birth_of_body(void *item) { return &(*(lmb_body **)item)->birth; }
static const char *name_of_body(void *item) { return (*(lmb_body **)item)->name; }

static void settle_bodies(lmb_world *world, const lmb_roster *bodies) {
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        if (!lmb_roster_drops(bodies, i)) continue;
        lmb_world_body_at(world, i)->member->next_sleeper = LMB_NONE; /* Or it would wake those that stay. */
        lmb_world_remove_body(world, (lmb_body_id){i, world->bodies.slots[i].generation});
    }
    lmb_roster_settle(bodies);
}

static lmb_roster archive_bodies(lmb_world *world, double time, lmb_archive *archive) {
    static const lmb_roster_kind BODIES = {"body", "world", birth_of_body, name_of_body};
    lmb_roster bodies = lmb_roster_archive(&world->bodies, &BODIES, time, archive);
    for (uint32_t i = 0; i < bodies.count && !archive->failed; i++) {
        lmb_body **body = lmb_roster_item(&bodies, i);
        if (body) archive_body(lmb_tears_archive(world, *body, archive), archive);
        lmb_archive_require(archive, body || !(lmb_roster_generation(&bodies, i) & 1), "a body");
    }
    if (lmb_archive_loads(archive)) settle_bodies(world, &bodies);
    return bodies;
}

static void archive_settings(lmb_world *world, lmb_archive *archive) {
    lmb_world_desc settings = world->settings;
    uint32_t limit = lmb_context_limits(settings.context).substeps;
    float *forces[] = {&settings.gravity.x, &settings.gravity.y, &settings.gravity.z,
                       &settings.wind.x,    &settings.wind.y,    &settings.wind.z};
    for (size_t f = 0; f < sizeof forces / sizeof *forces; f++)
        lmb_archive_float(archive, forces[f], (float)-LMB_FASTEST_SPEED, (float)LMB_FASTEST_SPEED);
    lmb_archive_bool(archive, &settings.disable_gravity);
    lmb_archive_bool(archive, &settings.disable_sleep);
    lmb_archive_u32(archive, &settings.substeps, limit);
    lmb_archive_u32(archive, &settings.substep_budget, limit);
    if (lmb_archive_loads(archive)) lmb_world_set_settings(world, &settings, NULL);
}

/* The bodies come last, so that nothing else which is loaded can wake them. */
lmb_roster lmb_world_archive(lmb_world *world, lmb_archive *archive) {
    lmb_world_fetch(world);
    double time = lmb_archive_double(archive, &world->time, 0, DBL_MAX);
    archive_settings(world, archive);
    lmb_colliders_archive(world, time, archive);
    lmb_roster bodies = archive_bodies(world, time, archive);
    lmb_pairs_archive(world, archive);
    return bodies;
}

static void visit(void *world, lmb_archive *archive) { lmb_world_archive(world, archive); }

static lmb_archive_root root_of(const lmb_world *world) {
    return (lmb_archive_root){LMB_ARCHIVE_WORLD, world->settings.context, visit, (void *)world};
}

bool lmb_world_save(const lmb_world *world, void *bytes, size_t capacity, size_t *size, lmb_error *error) {
    return lmb_archive_save(root_of(world), bytes, capacity, size, error);
}

bool lmb_world_restore(lmb_world *world, const void *bytes, size_t size, lmb_error *error) {
    return lmb_archive_restore(root_of(world), bytes, size, error);
}
