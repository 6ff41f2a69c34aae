/* Reading and changing a body between steps. */
#include "base/check.h"
#include "base/placement.h"
#include "deform/streams.h"
#include "soft/material.h"
#include "soft/offload/offload.h"
#include "soft/plastic/dents.h"
#include "soft/play.h"
#include "soft/rules.h"
#include "soft/world.h"

lmb_body_view lmb_body_data(const lmb_world *world, lmb_body_id id) {
    const lmb_body *body = lmb_world_find_body(world, id, NULL);
    if (!body) return (lmb_body_view){0};
    return (lmb_body_view){.shape = body->shape,
                           .origin = {(float)body->origin[0], (float)body->origin[1], (float)body->origin[2]},
                           .positions = body->positions,
                           .velocities = body->velocities,
                           .particle_count = body->shape->view.particles.particle_count,
                           .bounds = body->bounds,
                           .material = lmb_material_describe(body->material),
                           .substeps = body->substeps,
                           .last_positions = body->last_positions,
                           .asleep = body->asleep,
                           .joint_count = body->shape->joint_count,
                           .offloaded = lmb_body_is_offloaded(body),
                           .vertex_count = body->shape->view.vertex_count};
}

bool lmb_body_vertices(lmb_world *world, lmb_body_id id, float fraction, const lmb_vertex_streams *out,
                       uint32_t capacity, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    lmb_stream resolved[LMB_CHANNELS];
    if (!body || !lmb_check_range("fraction", fraction, 0, 1, error) ||
        !lmb_streams_resolve("out", out, resolved, error) ||
        !lmb_check_vertex_room(body->shape->view.vertex_count, capacity, error))
        return false;
    lmb_body_fetch(body);
    lmb_vertex_streams streams = *out;
    streams.position_stride = (uint32_t)resolved[LMB_POSITION].stride;
    streams.normal_stride = (uint32_t)resolved[LMB_NORMAL].stride;
    streams.tangent_stride = (uint32_t)resolved[LMB_TANGENT].stride;
    lmb_body_write_vertices(body, fraction, &streams);
    return true;
}

bool lmb_body_set_material(lmb_world *world, lmb_body_id id, const lmb_soft_material *material, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_list("material", material, 1, error) ||
        !lmb_soft_material_check(material, body->shape, error))
        return false;
    /* A material that is read and written back must not turn its defaults into demands. */
    if (lmb_material_same(*material, lmb_material_describe(body->material))) return true;
    if (!lmb_dents_prepare(lmb_body_reclaim(body), material, error)) return false;
    lmb_body_use_material(body, material);
    return true;
}

bool lmb_body_set_particles(lmb_world *world, lmb_body_id id, const lmb_vec3 *positions, const lmb_vec3 *velocities,
                            lmb_error *error) {
    lmb_body *body = lmb_body_reclaim(lmb_world_find_body(world, id, error));
    if (!body) return false;
    uint32_t count = body->shape->view.particles.particle_count;
    for (uint32_t i = 0; i < count; i++)
        if ((positions && !lmb_check_vec3("a position", positions[i], LMB_LARGEST_COORDINATE, error)) ||
            (velocities && !lmb_check_vec3("a velocity", velocities[i], LMB_FASTEST_SPEED, error)))
            return false;
    for (uint32_t i = 0; i < count; i++) {
        if (positions) body->last_positions[i] = body->positions[i] = lmb_with_w(positions[i], body->positions[i].w);
        if (velocities) body->velocities[i] = lmb_with_w(velocities[i], 0);
    }
    lmb_body_wake(body);
    if (positions) body->tangle = (lmb_tangle){.expected = true};
    if (body->shape->rules->particles_set) body->shape->rules->particles_set(body);
    lmb_body_measure(body);
    return true;
}

bool lmb_body_move_pins(lmb_world *world, lmb_body_id id, lmb_vec3 position, lmb_quat rotation, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_vec3("position", position, LMB_LARGEST_COORDINATE, error) ||
        !lmb_check_quat("rotation", rotation, error))
        return false;
    rotation = lmb_quat_unit(rotation);
    lmb_body_skip_unfelt(body, position, rotation);
    body->pins_placed = true;
    body->pins_moving |=
        !lmb_same_vec3(position, body->pin_position) || !lmb_same_rotation(rotation, body->pin_rotation);
    body->pin_position = position;
    body->pin_rotation = rotation;
    return true;
}
