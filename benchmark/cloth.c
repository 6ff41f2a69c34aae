/* A level square of cloth, let go while pinned at two adjacent corners. Its error is the mean strain at the end. */
#include "soft.h"

enum { SIDE = 64, PARTICLES = SIDE * SIDE, EDGES = (SIDE - 1) * (4 * SIDE - 2), SUBSTEPS = 20, MEASURED_STEPS = 60 };
#define WIDTH 2.0f

typedef struct cloth {
    const solver *engine;
    void *world;
    lmb_vec3 rest[PARTICLES], now[PARTICLES];
    uint32_t edges[EDGES][2];
    double strain;
} cloth;

static void weave(cloth *c) {
    static const uint32_t ends[4][4] = {{0, 0, 1, 0}, {0, 0, 0, 1}, {0, 0, 1, 1}, {1, 0, 0, 1}};
    uint32_t count = 0;
    for (uint32_t z = 0; z < SIDE; z++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            c->rest[z * SIDE + x] = lmb_v3_scale(lmb_v3((float)x, 0, (float)z), WIDTH / (SIDE - 1));
            for (int e = 0; e < 4; e++) {
                if (x + ends[e][0] + ends[e][2] >= SIDE || z + ends[e][3] >= SIDE) continue;
                c->edges[count][0] = (z + ends[e][1]) * SIDE + x + ends[e][0];
                c->edges[count++][1] = (z + ends[e][3]) * SIDE + x + ends[e][2];
            }
        }
    }
}

static void destroy(void *state) {
    cloth *c = state;
    if (c->world) c->engine->destroy(c->world);
    lmb_free(NULL, c);
}

static void *create(const void *engine, const lmb_context *context, lmb_error *error) {
    cloth *c = lmb_allocate(NULL, 1, sizeof *c, error);
    if (!c) return NULL;
    weave(c);
    c->engine = engine;
    c->world = c->engine->create(context, SUBSTEPS, error);
    solver_cloth desc = {c->rest,     *c->edges, PARTICLES, EDGES, .pins = {0, SIDE - 1}, .compliance = 1e-6f,
                         .drag = 0.1f};
    if (c->world && c->engine->add_cloth(c->world, &desc, error)) return c;
    destroy(c);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    return ((cloth *)state)->engine->step(((cloth *)state)->world, error);
}

static bool observe(void *state, int step_index, lmb_error *error) {
    (void)error;
    cloth *c = state;
    if (step_index < BENCH_STEPS - MEASURED_STEPS) return true;
    c->engine->read_particles(c->world, 0, c->now);
    for (int e = 0; e < EDGES; e++) {
        uint32_t a = c->edges[e][0], b = c->edges[e][1];
        c->strain += fabsf(
            lmb_v3_length(lmb_v3_sub(c->now[a], c->now[b])) / lmb_v3_length(lmb_v3_sub(c->rest[a], c->rest[b])) - 1);
    }
    return true;
}

static double mean_strain(void *state) { return ((cloth *)state)->strain / EDGES / MEASURED_STEPS; }

const bench_engine cloth_limber = {"limber", NULL, true, create, step, observe, mean_strain, destroy};
const bench_engine cloth_jolt = {"jolt", "avx2", true, create, step, observe, mean_strain, destroy};
