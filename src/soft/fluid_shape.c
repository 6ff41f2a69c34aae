#include "soft/fluid_shape.h"

#include "base/check.h"

#define SMALLEST_RADIUS 1e-7

static bool check_desc(const lmb_droplets_desc *desc, lmb_error *error) {
    uint32_t limit = lmb_context_limits(desc->context).particles;
    if (!desc->count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "count is 0; a fluid needs a droplet");
    if (desc->count > limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "count is %u; the limit (particles) is %u", desc->count, limit);
    if (!lmb_check_list("balls", desc->balls, desc->count, error) ||
        !lmb_check_range("blend", desc->blend, 0, LMB_LARGEST_COORDINATE, error))
        return false;
    for (uint32_t i = 0; i < desc->count; i++) {
        if (!lmb_check_vec3("its position", lmb_xyz(desc->balls[i]), LMB_LARGEST_COORDINATE, error) ||
            !lmb_check_range("its radius", desc->balls[i].w, SMALLEST_RADIUS, LMB_LARGEST_COORDINATE, error) ||
            (desc->colors && !lmb_check_finite("its colour", &desc->colors[i].x, 4, error))) {
            lmb_error_prefix(error, "droplet %u", i);
            return false;
        }
    }
    return true;
}

static void embed(lmb_rest_shape *shape, const lmb_droplets_desc *desc, lmb_embedding *embedding) {
    shape->view.kind = LMB_SOFT_FLUID;
    shape->view.embedding = embedding;
    shape->view.vertex_count = shape->view.particles.particle_count = desc->count;
    shape->view.bounds = lmb_bounds_empty();
    shape->normals = NULL;
    shape->tangents = NULL;
    for (uint32_t i = 0; i < desc->count; i++) {
        embedding[i] = (lmb_embedding){{i, i, i, i}, {1}};
        shape->view.bounds = lmb_bounds_with_point(shape->view.bounds, lmb_xyz(desc->balls[i]));
    }
}

bool lmb_shape_take_droplets(lmb_rest_shape *shape, const lmb_droplets_desc *desc, lmb_arena *scratch,
                             lmb_error *error) {
    lmb_arena *arena = &shape->arena;
    lmb_fluid_shape *fluid = shape->own = lmb_arena_allocate(arena, 1, sizeof *fluid, error);
    lmb_embedding *embedding = lmb_arena_allocate(arena, desc->count, sizeof *embedding, error);
    lmb_vec3 *positions = lmb_arena_allocate(arena, desc->count, sizeof *positions, error);
    lmb_vec4 *colors = lmb_arena_allocate(arena, desc->count, sizeof *colors, error);
    float *radii = lmb_arena_allocate(arena, (size_t)desc->count + LMB_GROUP, sizeof *radii, error);
    float *volumes = lmb_arena_allocate(scratch, desc->count, sizeof *volumes, error);
    if (!fluid || !embedding || !positions || !colors || !radii || !volumes) return false;
    double volume = 0, radius_sum = 0;
    for (uint32_t i = 0; i < desc->count; i++) {
        positions[i] = lmb_xyz(desc->balls[i]);
        colors[i] = desc->colors ? desc->colors[i] : (lmb_vec4){1, 1, 1, 1};
        radius_sum += radii[i] = desc->balls[i].w;
        volume += volumes[i] = (float)(4 * LMB_PI / 3) * radii[i] * radii[i] * radii[i];
        shape->largest_radius = lmb_max(shape->largest_radius, radii[i]);
    }
    float mean_radius = (float)(radius_sum / desc->count);
    *fluid = (lmb_fluid_shape){colors, desc->blend ? desc->blend : mean_radius, .gather = desc->gather};
    embed(shape, desc, embedding);
    shape->view.particles.positions = positions;
    shape->radii = radii;
    shape->spacing = 2 * mean_radius;
    if (!lmb_shape_finish(shape, &(lmb_shape_details){.relative_masses = volumes}, scratch, error)) return false;
    shape->size = lmb_bounds_size(shape->view.bounds) + 2 * shape->largest_radius;
    shape->volume = (float)volume;
    return true;
}

lmb_rest_shape *lmb_rest_shape_from_droplets(const lmb_droplets_desc *desc, lmb_error *error) {
    if (!lmb_check_list("desc", desc, 1, error) || !check_desc(desc, error)) return NULL;
    lmb_arena scratch = {.context = desc->context};
    lmb_rest_shape *shape = lmb_shape_new(desc->context, error);
    if (shape) shape->rules = &lmb_fluid_rules;
    if (shape && !lmb_shape_take_droplets(shape, desc, &scratch, error)) {
        lmb_rest_shape_unref(shape);
        shape = NULL;
    }
    lmb_arena_clear(&scratch);
    return shape;
}
