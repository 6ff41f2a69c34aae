/* Pushing and steering a body as a whole. */
#include "soft/play.h"

#include "base/check.h"
#include "base/placement.h"
#include "soft/collider/touches.h"
#include "soft/offload/offload.h"
#include "soft/spin.h"
#include "soft/world.h"

#define MOST_ACCELERATION 1e7

lmb_vec3 lmb_mean_by_mass(const lmb_body *body, const lmb_vec4 *values) {
    double x = 0, y = 0, z = 0, total = 0;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        double share = body->shape->mass_share[i];
        x += share * values[i].x, y += share * values[i].y, z += share * values[i].z, total += share;
    }
    return lmb_v3((float)(x / total), (float)(y / total), (float)(z / total));
}

lmb_bulk_motion lmb_body_motion(const lmb_world *world, lmb_body_id id) {
    lmb_body *body = lmb_world_find_body(world, id, NULL);
    if (!body) return (lmb_bulk_motion){0};
    lmb_body_fetch(body);
    lmb_vec3 center = lmb_mean_by_mass(body, body->positions);
    const double *origin = body->origin;
    return (lmb_bulk_motion){
        .mass = body->material.mass,
        .center = {(float)(origin[0] + center.x), (float)(origin[1] + center.y), (float)(origin[2] + center.z)},
        .velocity = lmb_mean_by_mass(body, body->velocities),
        .grounded = lmb_body_is_supported(body)};
}

bool lmb_body_add_impulse(lmb_world *world, lmb_body_id id, lmb_vec3 impulse, const lmb_vec3 *point, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_vec3("impulse", impulse, LMB_FASTEST_SPEED * body->material.mass, error) ||
        (point && !lmb_check_vec3("point", *point, LMB_LARGEST_COORDINATE, error)))
        return false;
    if (lmb_v3_is_zero(impulse) || body->shape->view.kind == LMB_SOFT_POKE) return true;
    lmb_body_reclaim(body);
    lmb_vec3 kick = lmb_v3_scale(impulse, 1 / body->material.mass), center = lmb_mean_by_mass(body, body->positions),
             spin = {0};
    if (point) {
        lmb_vec3 arm = lmb_v3_sub(lmb_body_from_origin(body, (double[]){point->x, point->y, point->z}), center);
        spin = lmb_spin_from(body, center, lmb_v3_cross(arm, kick));
        if (!(lmb_v3_length(spin) * body->shape->size <= LMB_FASTEST_SPEED))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                            "an impulse at that point would spin the body faster than %g m/s", LMB_FASTEST_SPEED);
    }
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        if (body->positions[i].w == 0) continue;
        lmb_vec3 turn = lmb_v3_cross(spin, lmb_v3_sub(lmb_xyz(body->positions[i]), center));
        body->velocities[i] = lmb_with_w(lmb_v3_add(lmb_xyz(body->velocities[i]), lmb_v3_add(kick, turn)), 0);
    }
    lmb_body_wake(body);
    lmb_body_measure(body);
    return true;
}

bool lmb_body_set_force(lmb_world *world, lmb_body_id id, lmb_vec3 force, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_vec3("force", force, LMB_FASTEST_SPEED * body->material.mass, error)) return false;
    if (!lmb_same_vec3(force, body->force)) lmb_body_wake(body);
    body->force = force;
    return true;
}

bool lmb_body_set_target_velocity(lmb_world *world, lmb_body_id id, const lmb_target_velocity *target,
                                  lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    lmb_target_velocity given = target ? *target : (lmb_target_velocity){0};
    if (!body || !lmb_check_vec3("lmb_target_velocity.velocity", given.velocity, LMB_FASTEST_SPEED, error) ||
        !lmb_check_range("lmb_target_velocity.max_acceleration", given.max_acceleration, 0, MOST_ACCELERATION, error))
        return false;
    if (body->has_target != (target != NULL) || !lmb_same_vec3(given.velocity, body->target.velocity) ||
        given.max_acceleration != body->target.max_acceleration || given.free_vertical != body->target.free_vertical)
        lmb_body_wake(body);
    body->target = given;
    body->has_target = target != NULL;
    return true;
}

/* What reaches the target in one step, against the accelerations that are known. */
static lmb_vec3 steering(const lmb_body *body, lmb_vec3 gravity, lmb_vec3 push) {
    const lmb_target_velocity *target = &body->target;
    lmb_vec3 lacking = lmb_v3_sub(target->velocity, lmb_mean_by_mass(body, body->velocities));
    lmb_vec3 wanted = lmb_v3_sub(lmb_v3_scale(lacking, 1 / body->step_seconds), push);
    wanted = lmb_v3_sub(wanted, lmb_mean_by_mass(body, body->accelerations));
    if (target->free_vertical) {
        lmb_vec3 down = lmb_v3_is_zero(gravity) ? lmb_v3(0, -1, 0) : lmb_v3_unit(gravity);
        wanted = lmb_v3_add_scaled(wanted, down, -lmb_v3_dot(wanted, down));
    }
    float most = target->max_acceleration ? target->max_acceleration : (float)MOST_ACCELERATION;
    return lmb_v3_scale(wanted, most / lmb_max(lmb_v3_length(wanted), most));
}

void lmb_body_feel_drive(lmb_body *body, lmb_vec3 gravity) {
    if (lmb_v3_is_zero(body->force) && !body->has_target) return;
    /* However slowly it is being moved, it is not at rest. */
    if (!lmb_v3_is_zero(body->force) || !lmb_v3_is_zero(body->target.velocity)) lmb_body_wake(body);
    lmb_vec3 push = lmb_v3_scale(body->force, 1 / body->material.mass);
    if (body->has_target) push = lmb_v3_add(push, steering(body, gravity, push));
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        if (body->positions[i].w > 0)
            body->accelerations[i] = lmb_with_w(lmb_v3_add(lmb_xyz(body->accelerations[i]), push), 0);
    /* Colliders must be seen in time. */
    body->top_speed += lmb_v3_length(push) * body->step_seconds;
}

void lmb_drive_archive(lmb_body *body, lmb_archive *archive) {
    lmb_archive_vec3(archive, &body->force);
    lmb_archive_bool(archive, &body->has_target);
    lmb_archive_vec3(archive, &body->target.velocity);
    lmb_archive_float(archive, &body->target.max_acceleration, 0, (float)MOST_ACCELERATION);
    lmb_archive_bool(archive, &body->target.free_vertical);
}

bool lmb_body_set_felt_motion(lmb_world *world, lmb_body_id id, float inertia, lmb_vec3 travel, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_range("inertia", inertia, 0, 1, error) ||
        !lmb_check_vec3("travel", travel, LMB_FASTEST_SPEED, error))
        return false;
    if (!lmb_same_vec3(travel, body->travel)) lmb_body_wake(body);
    body->inertia = inertia;
    body->travel = travel;
    return true;
}
