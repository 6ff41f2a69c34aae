#include "soft/body.h"

#include "base/check.h"
#include "soft/island/member.h"
#include "soft/kernels.h"
#include "soft/material.h"
#include "soft/offload/offload.h"
#include "soft/plastic/dents.h"
#include "soft/rules.h"
#include "soft/runs.h"
#include "soft/tear/tear.h"
#include "soft/thin/thin.h"

static bool check_desc(const lmb_body_desc *desc, lmb_error *error) {
    if (!desc || !desc->shape) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "shape is NULL; a body needs a rest shape");
    return lmb_check_vec3("position", desc->position, LMB_LARGEST_COORDINATE, error) &&
           lmb_check_quat("rotation", desc->rotation, error) &&
           lmb_check_vec3("velocity", desc->velocity, LMB_FASTEST_SPEED, error) &&
           lmb_check_vec3("angular_velocity", desc->angular_velocity, LMB_FASTEST_SPEED, error) &&
           lmb_soft_material_check(&desc->material, desc->shape, error);
}

/* NULL once any has failed. */
static void *take(lmb_body *body, size_t count, size_t size, bool *ok, lmb_error *error) {
    void *items = *ok ? lmb_arena_allocate(&body->arena, count, size, error) : NULL;
    *ok = items != NULL;
    return items;
}

bool lmb_body_allocate_state(lmb_body *body, lmb_error *error) {
    const lmb_rest_shape *shape = body->shape;
    size_t padded = (size_t)shape->group_count * LMB_GROUP;
    bool ok = true;
    size_t run_count = shape->runs ? shape->runs->count : 0, rows = shape->runs ? shape->runs->row_count : 0;
    const struct {
        lmb_vec4 **array;
        size_t row_size;
    } arrays[] = {{&body->positions, 0},
                  {&body->velocities, sizeof(lmb_row_vectors)},
                  {&body->accelerations, 0},
                  {&body->last_positions, 0},
                  {&body->shifts, sizeof(lmb_row_vectors)},
                  {&body->predicted, sizeof(lmb_row_vectors)},
                  {&body->scratch, sizeof(lmb_row)}};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        size_t for_rows = rows * (arrays[i].row_size / sizeof(lmb_vec4));
        *arrays[i].array = take(body, for_rows > padded ? for_rows : padded, sizeof(lmb_vec4), &ok, error);
    }
    body->grip = take(body, padded, sizeof *body->grip, &ok, error);
    body->edges = take(body, shape->edge_colors.group_count, sizeof *body->edges, &ok, error);
    body->runs = take(body, run_count, sizeof *body->runs, &ok, error);
    body->strained_runs = take(body, run_count, sizeof *body->strained_runs, &ok, error);
    body->blocks = take(body, shape->block_colors.group_count, sizeof *body->blocks, &ok, error);
    body->cells = take(body, shape->cell_colors.group_count, sizeof *body->cells, &ok, error);
    body->gas = take(body, shape->gas.first_step ? shape->group_count : 0, sizeof *body->gas, &ok, error);
    body->strays = take(body, shape->probe_count, sizeof *body->strays, &ok, error);
    if (shape->block_colors.count && (shape->normals || shape->tangents))
        body->gradients = take(body, padded, sizeof *body->gradients, &ok, error);
    return ok && lmb_thin_create(body, error);
}

/* The origin moves by whole multiples of a power of two, which floats subtract exactly. So a body moves the same, to
 * the bit, wherever it starts. */
static lmb_vec3 snapped_center(lmb_bounds bounds, float size) {
    float grid = 1;
    while (grid < size / 2) grid *= 2;
    while (grid > size) grid /= 2;
    lmb_vec3 at = lmb_v3_scale(lmb_bounds_center(bounds), 1 / grid);
    return lmb_v3_scale(lmb_v3(truncf(at.x), truncf(at.y), truncf(at.z)), grid);
}

lmb_vec3 lmb_body_place(const lmb_body *body, uint32_t particle, lmb_vec3 position, lmb_quat rotation) {
    lmb_vec3 turned = lmb_quat_rotate(rotation, body->shape->view.particles.positions[particle]);
    return lmb_v3((float)(position.x - body->origin[0] + turned.x), (float)(position.y - body->origin[1] + turned.y),
                  (float)(position.z - body->origin[2] + turned.z));
}

void lmb_body_place_at_rest(lmb_body *body, lmb_vec3 position, lmb_quat rotation) {
    body->pin_position = position;
    body->pin_rotation = rotation;
    body->origin[0] = position.x;
    body->origin[1] = position.y;
    body->origin[2] = position.z;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        body->positions[i] = lmb_with_w(lmb_body_place(body, i, position, rotation), body->positions[i].w);
        body->last_positions[i] = body->positions[i];
        body->velocities[i] = (lmb_vec4){0, 0, 0, 0};
    }
}

static void launch(lmb_body *body, const lmb_body_desc *desc) {
    uint32_t count = body->shape->view.particles.particle_count;
    lmb_body_place_at_rest(body, desc->position, lmb_quat_unit(desc->rotation));
    lmb_vec3 center = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++)
        center = lmb_v3_add_scaled(center, lmb_xyz(body->positions[i]), body->shape->mass_share[i]);
    for (uint32_t i = 0; i < count; i++) {
        lmb_vec3 spin = lmb_v3_cross(desc->angular_velocity, lmb_v3_sub(lmb_xyz(body->positions[i]), center));
        body->velocities[i] = lmb_with_w(lmb_v3_add(desc->velocity, spin), 0);
    }
    for (uint32_t p = 0; p < body->pin_count; p++) body->velocities[body->pins[p]] = (lmb_vec4){0, 0, 0, 0};
}

static bool set_up(lmb_body *body, const lmb_body_desc *desc, lmb_error *error) {
    body->self_collision = desc->self_collision;
    body->name = lmb_arena_string(&body->arena, desc->name, error);
    if (!body->name || !lmb_body_allocate_state(body, error) || !lmb_body_find_pins(body, desc, error)) return false;
    body->filter = lmb_filter_resolve(desc->filter);
    body->inertia = 1;
    if (!lmb_member_create(body, error)) return false;
    launch(body, desc);
    if (body->shape->rules->create && !body->shape->rules->create(body, desc, error)) return false;
    lmb_body_measure(body);
    lmb_body_recenter(body);
    lmb_body_use_material(body, &desc->material);
    return lmb_dents_prepare(body, &desc->material, error);
}

lmb_body *lmb_body_create(const lmb_context *context, const lmb_body_desc *desc, lmb_error *error) {
    if (!check_desc(desc, error)) return NULL;
    lmb_body *body = lmb_allocate(context, 1, sizeof *body, error);
    if (!body) return NULL;
    body->arena.context = context;
    body->shape = lmb_rest_shape_ref(desc->shape);
    body->simd = lmb_context_simd(context);
    body->motion = LMB_PICK_SIMD(lmb_motion_kernels, body->simd);
    if (set_up(body, desc, error)) return body;
    lmb_body_destroy(body);
    return NULL;
}

void lmb_body_destroy(lmb_body *body) {
    if (!body) return;
    lmb_loan_destroy(body);
    lmb_tear_free(body);
    lmb_free(body->arena.context, body->dents);
    lmb_rest_shape_unref(body->shape);
    lmb_free(body->arena.context, body->meeting);
    lmb_member_destroy(body);
    lmb_free(body->arena.context, body->hold);
    lmb_arena_clear(&body->arena);
    lmb_free(body->arena.context, body);
}

void lmb_body_use_material(lmb_body *body, const lmb_soft_material *material) {
    const lmb_rest_shape *shape = body->shape;
    lmb_soft_material resolved = lmb_material_resolve(material, shape);
    if (!lmb_material_same(resolved, body->material)) lmb_body_wake(body);
    body->material = resolved;
    body->wobble_frequency = lmb_wobble_frequency(body);
    body->stiffness_given = lmb_is_on_springs(body)
                                ? material->frequency != 0
                                : material->young_modulus != 0 ||
                                      (shape->view.kind == LMB_SOFT_NONE && material->edge_compliance > LMB_ZERO);
    body->step_seconds = 0;
    for (uint32_t i = 0; i < shape->view.particles.particle_count; i++)
        body->positions[i].w = 1 / (body->material.mass * shape->mass_share[i]);
    for (uint32_t p = 0; p < body->pin_count; p++) body->positions[body->pins[p]].w = 0;
}

bool lmb_body_measure(lmb_body *body) { return body->motion->measure(body); }

lmb_vec3 lmb_body_origin_lag(const lmb_body *body) { return snapped_center(body->bounds, body->shape->size); }

void lmb_body_recenter(lmb_body *body) {
    lmb_vec3 move = lmb_body_origin_lag(body);
    if (lmb_v3_is_zero(move)) return;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        body->positions[i] = lmb_with_w(lmb_v3_sub(lmb_xyz(body->positions[i]), move), body->positions[i].w);
        body->last_positions[i] = lmb_with_w(lmb_v3_sub(lmb_xyz(body->last_positions[i]), move), 0);
    }
    lmb_body_move_origin(body, move);
}

void lmb_body_move_origin(lmb_body *body, lmb_vec3 move) {
    body->origin[0] += move.x;
    body->origin[1] += move.y;
    body->origin[2] += move.z;
    body->bounds = (lmb_bounds){lmb_v3_sub(body->bounds.min, move), lmb_v3_sub(body->bounds.max, move)};
    if (body->shape->rules->recenter) body->shape->rules->recenter(body, move);
}
