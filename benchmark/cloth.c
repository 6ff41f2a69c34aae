#include "cloth.h"

#include "../test/support/random.h"

#define WIDTH 2.0f

static uint32_t *random_order(uint32_t count, uint64_t *seed, lmb_arena *arena, lmb_error *error) {
    uint32_t *order = lmb_arena_allocate(arena, count, sizeof *order, error);
    for (uint32_t i = 0; order && i < count; i++) {
        uint32_t other = random_below(seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

bool cloth_weave(const cloth_scene *scene, solver_cloth *cloth, lmb_arena *arena, lmb_error *error) {
    static const uint32_t ends[4][4] = {{0, 0, 1, 0}, {0, 0, 0, 1}, {0, 0, 1, 1}, {1, 0, 0, 1}};
    uint64_t seed = 64;
    uint32_t side = scene->side, count = side * side, edge_count = 0;
    if (side < 2) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "a cloth needs two particles along a side");
    uint32_t to_leave_out = scene->shuffled ? 2 * (side - 1) * (side - 1) / 100 : 0;
    lmb_vec3 *rest = lmb_arena_allocate(arena, count, sizeof *rest, error);
    uint32_t(*edges)[2] = lmb_arena_allocate(arena, 4 * (size_t)count, sizeof *edges, error);
    uint32_t *number = random_order(count, &seed, arena, error), *order = random_order(4 * count, &seed, arena, error);
    if (!rest || !edges || !number || !order) return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = i % side, z = i / side;
        if (!scene->shuffled) number[i] = i;
        rest[number[i]] = lmb_v3_scale(lmb_v3((float)x, 0, (float)z), WIDTH / (float)(side - 1));
    }
    for (uint32_t i = 0; i < 4 * count; i++) {
        uint32_t edge = scene->shuffled ? order[i] : i, x = edge / 4 % side, z = edge / 4 / side;
        const uint32_t *e = ends[edge % 4];
        if (x + e[0] + e[2] >= side || z + e[3] >= side) continue;
        if (edge % 4 >= 2 && to_leave_out) {
            to_leave_out--;
            continue;
        }
        edges[edge_count][0] = number[(z + e[1]) * side + x + e[0]];
        edges[edge_count++][1] = number[(z + e[3]) * side + x + e[2]];
    }
    *cloth = (solver_cloth){rest, *edges, count, edge_count, {number[0], number[side - 1]}, 1e-6f, 0.1f};
    return true;
}

double cloth_mean_strain(const solver_cloth *cloth, const lmb_vec3 *now) {
    double strain = 0;
    for (const uint32_t *e = cloth->edges; e < cloth->edges + 2 * (size_t)cloth->edge_count; e += 2) {
        float rest = lmb_v3_length(lmb_v3_sub(cloth->positions[e[0]], cloth->positions[e[1]]));
        strain += fabsf(lmb_v3_length(lmb_v3_sub(now[e[0]], now[e[1]])) / rest - 1);
    }
    return strain / cloth->edge_count;
}

typedef struct hanging {
    const solver *engine;
    void *world;
    lmb_arena arena;
    solver_cloth cloth;
    lmb_vec3 *now;
    double strain;
} hanging;

static void destroy(void *state) {
    hanging *h = state;
    if (h->world) h->engine->destroy(h->world);
    lmb_arena_clear(&h->arena);
    lmb_free(NULL, h);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    const cloth_scene *scene = settings;
    hanging *h = lmb_allocate(NULL, 1, sizeof *h, error);
    if (!h) return NULL;
    h->engine = scene->engine;
    if (cloth_weave(scene, &h->cloth, &h->arena, error))
        h->now = lmb_arena_allocate(&h->arena, h->cloth.particle_count, sizeof *h->now, error);
    if (h->now) h->world = h->engine->create(context, scene->substeps, error);
    if (h->world && h->engine->add_cloth(h->world, &h->cloth, error)) return h;
    destroy(h);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    return ((hanging *)state)->engine->step(((hanging *)state)->world, error);
}

static bool observe(void *state, int step_index, lmb_error *error) {
    (void)error;
    hanging *h = state;
    if (step_index < BENCH_STEPS - CLOTH_MEASURED_STEPS) return true;
    h->engine->read_particles(h->world, 0, h->now);
    h->strain += cloth_mean_strain(&h->cloth, h->now) / CLOTH_MEASURED_STEPS;
    return true;
}

static double strain(void *state) { return ((hanging *)state)->strain; }

const bench_engine cloth_limber = {"limber", NULL, true, create, step, observe, strain, destroy};
const bench_engine cloth_jolt = {"jolt", "avx2", true, create, step, observe, strain, destroy};
const bench_engine cloth_bullet = {"bullet", "scalar", false, create, step, observe, strain, destroy};
