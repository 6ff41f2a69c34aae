#include "solver.h"

typedef struct limber_world {
    const lmb_context *context;
    lmb_world *world;
    lmb_body_id bodies[SOLVER_MOST_BODIES];
    uint32_t body_count;
    float lattice_spacing; /* Of the cubes, whose cage numbers its particles its own way. */
    uint32_t lattice_side;
} limber_world;

static void destroy(void *data) {
    limber_world *w = data;
    lmb_world_destroy(w->world);
    lmb_free(NULL, w);
}

static void *create(const lmb_context *context, uint32_t substeps, lmb_error *error) {
    limber_world *w = lmb_allocate(NULL, 1, sizeof *w, error);
    if (!w) return NULL;
    w->context = context;
    w->world =
        lmb_world_create(&(lmb_world_desc){.context = context, .disable_sleep = true, .substeps = substeps}, error);
    if (w->world) return w;
    destroy(w);
    return NULL;
}

static bool add_floor(void *data, lmb_error *error) {
    return lmb_world_add_collider(((limber_world *)data)->world, &(lmb_collider_desc){0}, NULL, error);
}

static bool add_cloth(void *data, const solver_cloth *cloth, lmb_error *error) {
    limber_world *w = data;
    lmb_rest_shape *shape = lmb_rest_shape_from_particles(&(lmb_particles_desc){.context = w->context,
                                                                                .positions = cloth->positions,
                                                                                .particle_count = cloth->particle_count,
                                                                                .edges = cloth->edges,
                                                                                .edge_count = cloth->edge_count},
                                                          error);
    /* The scene's only damping is its drag. More would hide strain. */
    lmb_body_desc body = {.shape = shape,
                          .pinned_particles = cloth->pins,
                          .pinned_particle_count = 2,
                          .material = {.mass = (float)cloth->particle_count,
                                       .edge_compliance = cloth->compliance,
                                       .drag = cloth->drag,
                                       .damping_ratio = LMB_ZERO}};
    bool added = shape && lmb_world_add_body(w->world, &body, &w->bodies[w->body_count++], error);
    lmb_rest_shape_unref(shape);
    return added;
}

static bool add_at_each(limber_world *w, solver_places places, lmb_body_desc body, lmb_error *error) {
    for (uint32_t i = 0; i < places.count; i++) {
        body.position = solver_place(places, i);
        if (!lmb_world_add_body(w->world, &body, &w->bodies[w->body_count++], error)) return false;
    }
    return true;
}

/* Jelly from a plain cube mesh, as a user would make it. */
static bool add_cubes(void *data, const solver_cubes *cubes, lmb_error *error) {
    static const uint32_t triangles[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    limber_world *w = data;
    w->lattice_spacing = cubes->spacing;
    w->lattice_side = cubes->side;
    float half = cubes->spacing * (float)(cubes->side - 1) / 2;
    lmb_vec3 corners[8];
    for (int c = 0; c < 8; c++) corners[c] = lmb_v3(c & 1 ? half : -half, c & 2 ? half : -half, c & 4 ? half : -half);
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(&(lmb_soft_surface_desc){.context = w->context,
                                                                                 .kind = LMB_SOFT_JELLY,
                                                                                 .vertex_count = 8,
                                                                                 .positions.data = corners,
                                                                                 .triangles = triangles,
                                                                                 .triangle_count = 12,
                                                                                 .cell_size = cubes->spacing},
                                                        error);
    uint32_t particle_count = cubes->side * cubes->side * cubes->side;
    bool added = shape && (lmb_rest_shape_data(shape)->particles.particle_count == particle_count ||
                           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the cage is not the lattice that the scene asks for"));
    lmb_body_desc body = {.shape = shape,
                          .material = {.mass = (float)particle_count, .young_modulus = cubes->young_modulus}};
    added = added && add_at_each(w, cubes->places, body, error);
    lmb_rest_shape_unref(shape);
    return added;
}

/* A sheet of equilateral triangles has edges as stiff as √3 / 2 × its modulus × its thickness. */
static bool add_balloons(void *data, const solver_balloons *balloons, lmb_error *error) {
    limber_world *w = data;
    lmb_rest_shape *shape =
        lmb_rest_shape_from_surface(&(lmb_soft_surface_desc){.context = w->context,
                                                             .kind = LMB_SOFT_BALLOON,
                                                             .vertex_count = balloons->particle_count,
                                                             .positions.data = balloons->positions,
                                                             .triangles = balloons->triangles,
                                                             .triangle_count = balloons->triangle_count},
                                    error);
    float thickness = 0.01f;
    lmb_body_desc body = {.shape = shape,
                          .material = {.mass = (float)balloons->particle_count,
                                       .thickness = thickness,
                                       .young_modulus = 2 / (sqrtf(3) * thickness * balloons->compliance),
                                       .pressure = balloons->pressure,
                                       .drag = balloons->drag,
                                       .bend_stiffness = LMB_ZERO,
                                       .air_drag = LMB_ZERO}};
    bool added = shape && add_at_each(w, balloons->places, body, error);
    lmb_rest_shape_unref(shape);
    return added;
}

static bool step(void *data, lmb_error *error) {
    return lmb_world_step(((limber_world *)data)->world, BENCH_STEP_SECONDS, error);
}

static void read_particles(void *data, uint32_t body, lmb_vec3 *positions) {
    const limber_world *w = data;
    lmb_body_view view = lmb_body_data(w->world, w->bodies[body]);
    const lmb_rest_shape_view *shape = lmb_rest_shape_data(view.shape);
    for (uint32_t i = 0; i < view.particle_count; i++) {
        long index = i;
        if (shape->kind == LMB_SOFT_JELLY) {
            lmb_vec3 at =
                lmb_v3_scale(lmb_v3_sub(shape->particles.positions[i], shape->bounds.min), 1 / w->lattice_spacing);
            index = lroundf(at.x) + w->lattice_side * (lroundf(at.y) + w->lattice_side * lroundf(at.z));
        }
        positions[index] = lmb_v3(view.positions[i].x, view.positions[i].y, view.positions[i].z);
    }
}

const solver limber_solver = {create, add_floor, add_cloth, add_cubes, add_balloons, step, read_particles, destroy};
