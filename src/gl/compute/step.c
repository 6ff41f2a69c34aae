/* The dispatches of one step. */
#include "gl/compute/compute.h"

#include <string.h>

/* Up to here, one group keeps pace with a dispatch for each colour, and saves all but one of them. */
enum { MOST_PARTICLES_IN_A_GROUP = 2048 };

static lmb_vec4 middle_at(const lmb_gl_body *body, lmb_offload_place place) {
    return lmb_gl_v4(
        lmb_v3_add(place.position, lmb_quat_rotate(place.rotation, lmb_bounds_center(body->shape->bounds))), 0);
}

static lmb_gl_collider collider_from(const lmb_offload_collider *solid) {
    return (lmb_gl_collider){lmb_gl_v4(solid->center, solid->is_plane),
                             lmb_gl_v4(solid->pivot, solid->is_ball),
                             {lmb_gl_v4(solid->axes[0], solid->half_extents.x),
                              lmb_gl_v4(solid->axes[1], solid->half_extents.y),
                              lmb_gl_v4(solid->axes[2], solid->half_extents.z)},
                             lmb_gl_v4(solid->velocity, solid->rounding),
                             lmb_gl_v4(solid->spin, solid->friction)};
}

static void describe_step(lmb_gl_body *body, const lmb_offload_step *step) {
    lmb_gl_body_block *block = &body->block;
    block->origin_move = lmb_gl_v4(step->origin_move, 0);
    block->acceleration = lmb_gl_v4(step->acceleration, 0);
    block->wind = lmb_gl_v4(step->wind, 0);
    for (int i = 0; i < 2; i++) {
        block->rigid[i] = lmb_gl_v4(step->rigid[i], 0);
        block->brake[i] = lmb_gl_v4(step->brake[i], 0);
    }
    block->place = middle_at(body, step->place), block->rotation = step->place.rotation;
    block->last_place = middle_at(body, step->last_place), block->last_rotation = step->last_place.rotation;
    block->pins_move = step->pins_move;
    memcpy(block->swing, step->swing, sizeof block->swing);
    block->seconds = step->seconds, block->substeps = step->substeps;
    block->substep_seconds = step->seconds / (float)step->substeps;
    block->air_drag = step->air_drag, block->wobble_lost = step->wobble_lost, block->kept = step->kept;
    block->margin = step->margin, block->size = step->size, block->spoke_share = step->spoke_share;
    block->deepest_dent = step->deepest_dent, block->frequency = step->frequency;
    block->impact = step->impact, block->impact_radius = step->impact_radius;
    block->collider_count = step->collider_count;
    for (uint32_t n = 0; n < step->collider_count; n++) block->colliders[n] = collider_from(&step->colliders[n]);
}

static bool make_room_for_contacts(lmb_gl_body *body, lmb_error *error) {
    uint32_t count = body->block.collider_count;
    if (count <= body->collider_room) return true;
    body->collider_room = count;
    return lmb_gl_body_reserve(body, LMB_GL_CONTACTS, (uint64_t)count * body->block.point_count * sizeof(lmb_vec4[2]),
                               error);
}

static bool for_particles(const lmb_gl_body *body, lmb_gl_kernel kernel, uint32_t which, lmb_error *error) {
    return lmb_gl_run_pass(body->compute, (lmb_gl_pass){kernel, 0, body->block.particle_count, 0}, which, error);
}

bool lmb_gl_take_sums(const lmb_gl_body *body, uint32_t first_set, uint32_t end, lmb_error *error) {
    return lmb_gl_dispatch(body->compute, (lmb_gl_pass){.kernel = LMB_GL_SUM_PARTS}, first_set, body->block.sum_groups,
                           end - first_set, error) &&
           lmb_gl_run_pass(body->compute, (lmb_gl_pass){LMB_GL_FOLD, 4 * first_set, 4 * end, 0}, 0, error);
}

static bool take_substep(const lmb_gl_body *body, uint32_t substep, lmb_error *error) {
    uint32_t count = body->block.collider_count ? body->pass_count : body->free_pass_count;
    uint32_t first = substep % body->block.bend_hold ? body->hold_pass_count : 0;
    if (body->block.particle_count <= MOST_PARTICLES_IN_A_GROUP)
        return lmb_gl_dispatch(body->compute, (lmb_gl_pass){LMB_GL_SUBSTEP, first, count, 0}, substep, 1, 1, error);
    for (uint32_t p = first; p < count; p++)
        if (!lmb_gl_run_pass(body->compute, body->passes[p], substep, error)) return false;
    return true;
}

static bool take_substeps(const lmb_gl_body *body, lmb_error *error) {
    const lmb_gl_body_block *block = &body->block;
    uint32_t items = block->point_count > block->particle_count ? block->point_count : block->particle_count;
    if (!lmb_gl_run_pass(body->compute, (lmb_gl_pass){LMB_GL_START, 0, items, 0}, 0, error)) return false;
    for (uint32_t substep = 0; substep < block->substeps; substep++)
        if (!take_substep(body, substep, error)) return false;
    return lmb_gl_run_pass(body->compute, (lmb_gl_pass){LMB_GL_FINISH, 0, items, 0}, 0, error);
}

static bool is_zero(lmb_vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }

/* Only what comes at it strikes a blow. */
static bool press(const lmb_gl_body *body, const lmb_offload_step *step, uint32_t n, lmb_error *error) {
    bool strikes = step->pins_move || !is_zero(step->colliders[n].velocity) || !is_zero(step->colliders[n].spin);
    for (int kernel = LMB_GL_PRESS; kernel <= (strikes ? LMB_GL_LAND_BLOW : LMB_GL_PRESS); kernel++)
        if (!for_particles(body, kernel, n, error)) return false;
    return true;
}

static bool step_dent(const lmb_gl_body *body, const lmb_offload_step *step, lmb_error *error) {
    if (!for_particles(body, LMB_GL_SWING, 0, error)) return false;
    for (uint32_t n = 0; n < step->collider_count; n++)
        if (!press(body, step, n, error)) return false;
    return (!body->block.seal_count || lmb_gl_take_sums(body, LMB_GL_VOLUME_SET, LMB_GL_VOLUME_SET + 1, error)) &&
           for_particles(body, LMB_GL_PLACE_DENT, 0, error);
}

bool lmb_gl_body_step(void *handle, const lmb_offload_step *step, lmb_error *error) {
    lmb_gl_body *body = handle;
    describe_step(body, step);
    body->gradient_blend = -1;
    lmb_gl_compute_enter(body->compute);
    bool done = make_room_for_contacts(body, error);
    lmb_gl_body_bind(body);
    done = done && (is_zero(step->origin_move) || for_particles(body, LMB_GL_MOVE_ORIGIN, 0, error)) &&
           (body->shape->kind == LMB_SOFT_POKE ? step_dent(body, step, error) : take_substeps(body, error)) &&
           lmb_gl_take_sums(body, 0, LMB_GL_EXTREMES_SET + 1 + step->collider_count, error);
    glFlush(); /* So that it is done by the time that its summary is wanted. */
    body->compute->stats.steps += done;
    return lmb_gl_compute_leave(body->compute, done, error);
}
