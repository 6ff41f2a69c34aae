#include "gpu_cloth.h"

#include "cloth.h"

#include <limber/gl.h>
#include <stdio.h>

typedef struct hanging {
    lmb_arena arena;
    lmb_headless *headless;
    lmb_compute *compute;
    lmb_world *world;
    lmb_body_id body;
    solver_cloth cloth;
    lmb_vec3 *now;
    double strain;
    int measured_steps;
} hanging;

static void destroy(void *state) {
    hanging *h = state;
    lmb_world_destroy(h->world);
    lmb_compute_destroy(h->compute);
    lmb_headless_destroy(h->headless);
    lmb_arena_clear(&h->arena);
    lmb_free(NULL, h);
}

static bool open_driver(hanging *h, const lmb_context *context, bool software, lmb_error *error) {
    h->headless = lmb_headless_create(context, error);
    if (h->headless) h->compute = lmb_compute_create(&(lmb_compute_desc){.context = context}, error);
    if (!h->compute) return false;
    lmb_compute_stats stats = lmb_compute_statistics(h->compute);
    if (stats.is_software && !software)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED,
                        "the driver, %s, runs on the CPU, so its time is not a GPU's; cloth-1024-software uses it",
                        stats.driver);
    if (software && !stats.is_software)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "the driver, %s, is a GPU's; run cloth-1024", stats.driver);
    fprintf(stderr, "the driver is %s%s\n", stats.driver,
            software ? ", which runs on the CPU: this is no GPU's time" : "");
    return true;
}

static bool add_body(hanging *h, const lmb_context *context, lmb_error *error) {
    const solver_cloth *woven = &h->cloth;
    lmb_particles_desc particles = {
        context, woven->positions, NULL, woven->particle_count, woven->edges, .edge_count = woven->edge_count};
    lmb_body_desc body = {lmb_rest_shape_from_particles(&particles, error), .pinned_particles = woven->pins,
                          .pinned_particle_count = 2};
    body.material = (lmb_soft_material){(float)woven->particle_count, .edge_compliance = woven->compliance,
                                        .damping_ratio = LMB_ZERO, .drag = woven->drag};
    bool added = body.shape && lmb_world_add_body(h->world, &body, &h->body, error);
    lmb_rest_shape_unref(body.shape);
    return added;
}

static bool hang(hanging *h, const lmb_context *context, lmb_error *error) {
    const cloth_scene scene = {.side = 1024, .substeps = 20};
    if (!cloth_weave(&scene, &h->cloth, &h->arena, error)) return false;
    h->now = lmb_arena_allocate(&h->arena, h->cloth.particle_count, sizeof *h->now, error);
    lmb_world_desc desc = {context, .substeps = scene.substeps, .disable_sleep = true,
                           .offload = lmb_compute_offload(h->compute)};
    if (h->now) h->world = lmb_world_create(&desc, error);
    return h->world && add_body(h, context, error);
}

static void *create(const lmb_context *context, bool software, lmb_error *error) {
    hanging *h = lmb_allocate(NULL, 1, sizeof *h, error);
    if (!h || (open_driver(h, context, software, error) && hang(h, context, error))) return h;
    destroy(h);
    return NULL;
}

static void *create_on_gpu(const void *unused, const lmb_context *context, lmb_error *error) {
    (void)unused;
    return create(context, false, error);
}

static void *create_on_software(const void *unused, const lmb_context *context, lmb_error *error) {
    (void)unused;
    return create(context, true, error);
}

static bool step(void *state, lmb_error *error) {
    hanging *h = state;
    if (!lmb_world_step(h->world, BENCH_STEP_SECONDS, error)) return false;
    lmb_compute_finish(h->compute);
    return lmb_body_data(h->world, h->body).offloaded ||
           LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "the driver could not take the cloth, and the CPU stepped it");
}

static bool measure(hanging *h, lmb_error *error) {
    if (!lmb_body_vertices(h->world, h->body, 1, &(lmb_vertex_streams){.positions = &h->now->x},
                           lmb_body_data(h->world, h->body).vertex_count, error))
        return false;
    h->strain += cloth_mean_strain(&h->cloth, h->now);
    h->measured_steps++;
    return true;
}

static bool observe(void *state, int step_index, lmb_error *error) {
    return step_index < BENCH_STEPS - CLOTH_MEASURED_STEPS || measure(state, error);
}

/* A short run is measured at its end. */
static double strain(void *state) {
    hanging *h = state;
    return h->measured_steps || measure(h, NULL) ? h->strain / h->measured_steps : NAN;
}

const bench_engine cloth_on_gpu = {"limber", NULL, false, create_on_gpu, step, observe, strain, destroy};
const bench_engine cloth_on_software_driver = {"software", NULL,    false,  create_on_software,
                                               step,       observe, strain, destroy};
