/* Poking and holding a body by hand. */
#include "soft/touch.h"

#include "base/check.h"
#include "soft/offload/offload.h"
#include "soft/rules.h"
#include "soft/untangle.h"
#include "soft/world.h"

#define DEFAULT_RADIUS 0.15f /* Of the body's size. */
/* Radians a second at which the whole body would bounce in the hand. Its weight then pulls it 4 mm from the target. */
#define HOLD_FREQUENCY 50.0f
/* In metres, or sizes of a larger body. Each 4 mm of it pulls with the body's weight. */
#define LONGEST_STRETCH 0.016f
/* In sizes a second, so that a pointer which jumps does not fling the body. */
#define FASTEST_HAND 30.0f

static float distance_to(const lmb_body *body, uint32_t particle, lmb_vec3 point) {
    return lmb_v3_length(lmb_v3_sub(lmb_xyz(body->positions[particle]), point));
}

/* On a coarse body the radius grows to take in a particle. */
static bool aim(const lmb_body *body, lmb_vec3 point, float radius, lmb_touch *at, lmb_error *error) {
    if (!lmb_check_vec3("point", point, LMB_LARGEST_COORDINATE, error) ||
        !lmb_check_range("radius", radius, 0, LMB_LARGEST_COORDINATE, error))
        return false;
    *at = (lmb_touch){lmb_body_from_origin(body, (double[]){point.x, point.y, point.z}),
                      radius ? radius
                             : lmb_or_default(body->shape->rules->touch_radius, DEFAULT_RADIUS) * body->shape->size};
    at->radius = lmb_max(at->radius, 1.25f * body->shape->spacing);
    return true;
}

/* 1 at the centre, falling smoothly to 0 at the radius. */
static float strength(const lmb_body *body, uint32_t particle, lmb_touch at) {
    float out = distance_to(body, particle, at.center) / at.radius, left = 1 - out * out;
    return left > 0 && body->positions[particle].w > 0 ? left * left : 0;
}

void lmb_push_particles(lmb_body *body, lmb_touch at, lmb_vec3 velocity) {
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        body->velocities[i] =
            lmb_with_w(lmb_v3_add_scaled(lmb_xyz(body->velocities[i]), velocity, strength(body, i, at)), 0);
}

bool lmb_body_poke(lmb_world *world, lmb_body_id id, lmb_vec3 point, float radius, lmb_vec3 velocity,
                   lmb_error *error) {
    lmb_body *body = lmb_body_reclaim(lmb_world_find_body(world, id, error));
    lmb_touch at;
    if (!body || !aim(body, point, radius, &at, error) ||
        !lmb_check_vec3("velocity", velocity, LMB_FASTEST_SPEED, error))
        return false;
    (body->shape->rules->poke ? body->shape->rules->poke : lmb_push_particles)(body, at, velocity);
    lmb_body_wake(body);
    lmb_body_measure(body);
    return true;
}

static void set_point(double to[3], lmb_vec3 point) { to[0] = point.x, to[1] = point.y, to[2] = point.z; }

bool lmb_body_grab(lmb_world *world, lmb_body_id id, lmb_vec3 point, float radius, lmb_error *error) {
    lmb_body *body = lmb_body_reclaim(lmb_world_find_body(world, id, error));
    lmb_touch at;
    if (!body || !aim(body, point, radius, &at, error)) return false;
    uint32_t particle_count = body->shape->view.particles.particle_count, count = 0;
    float total = 0;
    for (uint32_t i = 0; i < particle_count; i++) {
        count += strength(body, i, at) > 0;
        total += strength(body, i, at) * body->shape->mass_share[i];
    }
    if (!(total > 0))
        return LMB_FAIL(error, LMB_ERROR_NOT_FOUND, "no free part of the body is within %g m of (%g, %g, %g)",
                        at.radius, point.x, point.y, point.z);
    lmb_hold *hold = lmb_allocate(body->arena.context, 1, sizeof *hold + count * sizeof *hold->held, error);
    if (!hold) return false;
    hold->offset = lmb_v3_scale(at.center, -1);
    for (uint32_t i = 0; i < particle_count; i++) {
        if (strength(body, i, at) == 0) continue;
        float weight = strength(body, i, at) * body->shape->mass_share[i] / total;
        hold->held[hold->count++] = (lmb_held){i, weight};
        hold->offset = lmb_v3_add_scaled(hold->offset, lmb_xyz(body->positions[i]), weight);
    }
    set_point(hold->hand, point);
    set_point(hold->target, point);
    lmb_free(body->arena.context, body->hold);
    body->hold = hold;
    lmb_body_wake(body);
    if (body->shape->rules->grab) body->shape->rules->grab(body, at);
    return true;
}

bool lmb_body_drag(lmb_world *world, lmb_body_id id, lmb_vec3 point, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_vec3("point", point, LMB_LARGEST_COORDINATE, error)) return false;
    if (!body->hold) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the body is not held; call lmb_body_grab first");
    set_point(body->hold->target, point);
    return true;
}

void lmb_body_let_go(lmb_world *world, lmb_body_id id) {
    lmb_body *body = lmb_world_find_body(world, id, NULL);
    if (!body || !body->hold) return;
    lmb_body_rearm_untangling(body);
    lmb_body_wake(body);
    lmb_free(body->arena.context, body->hold);
    body->hold = NULL;
}

void lmb_hold_start(lmb_body *body) {
    lmb_hold *hold = body->hold;
    lmb_vec3 hand = lmb_body_from_origin(body, hold->hand),
             way = lmb_v3_sub(lmb_body_from_origin(body, hold->target), hand);
    float furthest = FASTEST_HAND * body->shape->size * body->step_seconds, distance = lmb_v3_length(way);
    hold->travel = distance > furthest ? lmb_v3_scale(way, furthest / distance) : way;
    hold->hand[0] += hold->travel.x, hold->hand[1] += hold->travel.y, hold->hand[2] += hold->travel.z;
    hold->gap = lmb_v3_add(hand, hold->offset);
    hold->mobility = 0;
    for (const lmb_held *held = hold->held; held < hold->held + hold->count; held++) {
        lmb_vec4 position = body->positions[held->particle];
        hold->gap = lmb_v3_add_scaled(hold->gap, lmb_xyz(position), -held->weight);
        hold->mobility += held->weight * held->weight * position.w;
    }
    body->top_speed = lmb_max(body->top_speed, lmb_v3_length(hold->travel) / body->step_seconds);
}

/* Changes a pull so that what is held closes on the hand no faster than half the `strongest` pull can stop it. Pulls
 * are in mass × distance. */
static lmb_vec3 braked(const lmb_body *body, lmb_vec3 pull, float strongest) {
    const lmb_hold *hold = body->hold;
    lmb_vec3 left = lmb_v3_add(hold->gap, hold->travel), move = lmb_v3_scale(pull, hold->mobility);
    for (const lmb_held *held = hold->held; held < hold->held + hold->count; held++) {
        left = lmb_v3_add_scaled(left, lmb_xyz(body->shifts[held->particle]), -held->weight);
        move = lmb_v3_add_scaled(move, lmb_xyz(body->velocities[held->particle]), held->weight * body->substep_seconds);
    }
    lmb_vec3 way = lmb_v3_unit(left);
    float excess = lmb_v3_dot(move, way) - sqrtf(strongest * hold->mobility * lmb_v3_length(left));
    if (!(excess > 0)) return pull;
    return lmb_v3_add_scaled(pull, way, -lmb_min(excess / hold->mobility, strongest + lmb_v3_dot(pull, way)));
}

/* One spring on the weighted mean of what is held, so that it can still turn and wobble in the hand. Its stretch is
 * capped, or a hand that went on through the floor would pull with no limit. */
void lmb_hold_solve(lmb_body *body, uint32_t substep) {
    const lmb_hold *hold = body->hold;
    lmb_vec3 gap = lmb_v3_add_scaled(hold->gap, hold->travel, (float)(substep + 1) / (float)body->substeps);
    for (const lmb_held *held = hold->held; held < hold->held + hold->count; held++)
        gap = lmb_v3_add_scaled(gap, lmb_xyz(body->shifts[held->particle]), -held->weight);
    float turn = HOLD_FREQUENCY * body->substep_seconds, longest = LONGEST_STRETCH * lmb_max(body->shape->size, 1);
    float compliance = hold->mobility + 1 / (body->material.mass * turn * turn);
    lmb_vec3 pull = lmb_v3_scale(gap, longest / lmb_max(lmb_v3_length(gap), longest) / compliance);
    if (hold->brakes) pull = braked(body, pull, longest / compliance);
    for (const lmb_held *held = hold->held; held < hold->held + hold->count; held++) {
        lmb_vec4 *shift = &body->shifts[held->particle];
        *shift = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*shift), pull, held->weight * shift->w), shift->w);
    }
}
