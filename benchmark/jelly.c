/* Cubes dropped on a floor. The error is the volume lost at the end. Jolt's cubes have no modulus, so limber's is set
 * to squash as much as they do, and the run fails if it does not. */
#include "soft.h"

enum { SIDE = 6, PARTICLES = SIDE * SIDE * SIDE, SUBSTEPS = 10 };
#define SPACING 0.1f
#define WIDTH (SPACING * (SIDE - 1))
#define YOUNG_MODULUS 7e6f
#define SQUASH_TOLERANCE 0.25
#define LEAST_ERROR 0.005

typedef struct jelly {
    const solver *engine;
    uint32_t count;
    void *world;
    double peak_squash;
} jelly;

static double limber_squash; /* Its run of each turn comes first. */

static void destroy(void *state) {
    jelly *j = state;
    if (j->world) j->engine->destroy(j->world);
    lmb_free(NULL, j);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    jelly *j = lmb_allocate(NULL, 1, sizeof *j, error);
    if (!j) return NULL;
    const field_scene *scene = settings;
    j->engine = scene->engine;
    j->count = scene->count;
    j->world = j->engine->create(context, SUBSTEPS, error);
    if (j->world && j->engine->add_floor(j->world, error) &&
        j->engine->add_cubes(j->world, &(solver_cubes){{j->count, 1 + WIDTH / 2}, SIDE, SPACING, YOUNG_MODULUS}, error))
        return j;
    destroy(j);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    return ((jelly *)state)->engine->step(((jelly *)state)->world, error);
}

/* How much closer the first cube's top and bottom layers are than at rest. */
static double squash(const jelly *j) {
    lmb_vec3 at[PARTICLES], sum = {0, 0, 0};
    j->engine->read_particles(j->world, 0, at);
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++)
            sum = lmb_v3_add(sum, lmb_v3_sub(at[(z * SIDE + SIDE - 1) * SIDE + x], at[z * SIDE * SIDE + x]));
    return 1 - lmb_v3_length(sum) / (SIDE * SIDE * WIDTH);
}

static bool observe(void *state, int step_index, lmb_error *error) {
    jelly *j = state;
    j->peak_squash = fmax(j->peak_squash, squash(j));
    if (j->engine == &limber_solver) limber_squash = j->peak_squash;
    bool compares = step_index == BENCH_STEPS - 1 && limber_squash > 0; /* Another scene may take the peer alone. */
    if (!compares || fabs(limber_squash / j->peak_squash - 1) <= SQUASH_TOLERANCE) return true;
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                    "its cubes squash by %.1f%% and limber's by %.1f%%, so they do not compare", 100 * j->peak_squash,
                    100 * limber_squash);
}

/* Six tetrahedra a cell, one for each way along the axes from its first corner to its last. */
static double volume(const lmb_vec3 at[PARTICLES]) {
    static const int strides[3] = {1, SIDE, SIDE * SIDE};
    double sum = 0;
    for (int i = 0; i < PARTICLES; i++) {
        if (i % SIDE == SIDE - 1 || i / SIDE % SIDE == SIDE - 1 || i / (SIDE * SIDE) == SIDE - 1) continue;
        lmb_vec3 diagonal = lmb_v3_sub(at[i + strides[0] + strides[1] + strides[2]], at[i]);
        for (int way = 0; way < 6; way++) {
            int second = i + strides[way / 2], third = second + strides[(way / 2 + 1 + way % 2) % 3];
            double six_times =
                lmb_v3_dot(lmb_v3_cross(lmb_v3_sub(at[second], at[i]), lmb_v3_sub(at[third], at[i])), diagonal);
            sum += (way % 2 ? -six_times : six_times) / 6;
        }
    }
    return sum;
}

static double volume_lost(void *state) {
    const jelly *j = state;
    lmb_vec3 at[PARTICLES];
    double lost = 0;
    for (uint32_t cube = 0; cube < j->count; cube++) {
        j->engine->read_particles(j->world, cube, at);
        lost += (1 - volume(at) / (WIDTH * WIDTH * WIDTH)) / j->count;
    }
    return lost < LEAST_ERROR ? LEAST_ERROR : lost;
}

const bench_engine jelly_limber = {"limber", NULL, true, create, step, observe, volume_lost, destroy};
const bench_engine jelly_jolt = {"jolt", "avx2", true, create, step, observe, volume_lost, destroy};
