#include "metaballs.h"

#include "../test/support/random.h"

enum { BALLS_PER_CUBE = 64, VERTICES_PER_BALL = 512, TRIANGLES_PER_BALL = 1024 };

lmb_vec4 metaballs_ball(uint32_t index) {
    uint64_t seed = index;
    uint32_t cube = index / BALLS_PER_CUBE;
    lmb_vec3 center = random_vec3(&seed, 0.2f, 0.8f);
    return (lmb_vec4){center.x + (float)cube, center.y, center.z, METABALLS_RADIUS};
}

lmb_vec4 metaballs_color(uint32_t index) {
    uint64_t seed = ~index;
    lmb_vec3 color = random_vec3(&seed, 0, 1);
    return (lmb_vec4){color.x, color.y, color.z, 1};
}

static double volume_of(const lmb_vec3 *positions, const uint32_t *triangles, uint32_t triangle_count) {
    double sum = 0;
    for (uint32_t first = 0; first < 3 * triangle_count; first += 3) {
        lmb_vec3 corners[3];
        for (uint32_t c = 0; c < 3; c++) corners[c] = positions[triangles ? triangles[first + c] : first + c];
        lmb_vec3 area = lmb_v3_cross(lmb_v3_sub(corners[1], corners[0]), lmb_v3_sub(corners[2], corners[0]));
        sum += lmb_v3_dot(corners[0], area);
    }
    return fabs(sum) / 6;
}

static bool is_inside(const lmb_vec4 *balls, uint32_t count, lmb_vec3 point) {
    float field = 0, reach_squared = METABALLS_REACH * METABALLS_REACH;
    for (const lmb_vec4 *ball = balls; ball < balls + count; ball++) {
        lmb_vec3 away = lmb_v3_sub(point, lmb_v3(ball->x, ball->y, ball->z));
        float left = lmb_max(reach_squared - lmb_v3_dot(away, away), 0) / (reach_squared - ball->w * ball->w);
        field += left * left * left;
    }
    return field > 1;
}

/* By counting the points of a lattice that has nothing in common with the grid. No ball reaches out of its cube. */
static double true_volume(const lmb_vec4 *balls, uint32_t count, float cube) {
    enum { SIDE = 101 };
    uint32_t inside = 0;
    for (int z = 0; z < SIDE; z++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                inside += is_inside(balls, count, lmb_v3(cube + (float)x / SIDE, (float)y / SIDE, (float)z / SIDE));
    return (double)inside / (SIDE * SIDE * SIDE);
}

bool metaballs_check(uint32_t ball_count, const lmb_vec3 *positions, const uint32_t *triangles, uint32_t triangle_count,
                     lmb_error *error) {
    double volume = volume_of(positions, triangles, triangle_count), expected = 0;
    for (uint32_t next = 0, cube = 0; next < ball_count; cube++) {
        lmb_vec4 balls[BALLS_PER_CUBE];
        uint32_t count = 0;
        while (count < BALLS_PER_CUBE && next < ball_count) balls[count++] = metaballs_ball(next++);
        expected += true_volume(balls, count, (float)cube);
    }
    return fabs(volume / expected - 1) < 0.05 ||
           LMB_FAIL(error, LMB_ERROR_SYSTEM, "the surface encloses %g, and the field %g", volume, expected);
}

typedef struct metaballs_state {
    lmb_arena arena;
    lmb_mesher *mesher;
    lmb_metaballs_desc desc;
    lmb_surface_buffers out;
} metaballs_state;

static void destroy(void *state) {
    metaballs_state *run = state;
    lmb_mesher_destroy(run->mesher);
    lmb_arena_clear(&run->arena);
    lmb_free(NULL, run);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    uint32_t count = ((const metaballs_scene *)settings)->count;
    metaballs_state *run = lmb_allocate(NULL, 1, sizeof *run, error);
    if (!run) return NULL;
    lmb_vec4 *balls = lmb_arena_allocate(&run->arena, count, sizeof *balls, error);
    lmb_vec4 *colors = lmb_arena_allocate(&run->arena, count, sizeof *colors, error);
    lmb_surface_buffers *out = &run->out;
    out->vertex_capacity = count * VERTICES_PER_BALL;
    out->triangle_capacity = count * TRIANGLES_PER_BALL;
    out->positions = lmb_arena_allocate(&run->arena, out->vertex_capacity, sizeof(lmb_vec3), error);
    out->normals = lmb_arena_allocate(&run->arena, out->vertex_capacity, sizeof(lmb_vec3), error);
    out->colors = lmb_arena_allocate(&run->arena, out->vertex_capacity, sizeof(lmb_vec4), error);
    out->triangles = lmb_arena_allocate(&run->arena, out->triangle_capacity, sizeof(uint32_t[3]), error);
    run->mesher = lmb_mesher_create(context, error);
    if (!balls || !colors || !out->positions || !out->normals || !out->colors || !out->triangles || !run->mesher) {
        destroy(run);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        balls[i] = metaballs_ball(i);
        colors[i] = metaballs_color(i);
    }
    run->desc =
        (lmb_metaballs_desc){balls, colors, count, METABALLS_REACH - METABALLS_RADIUS, 1.0f / METABALLS_RESOLUTION};
    return run;
}

static bool step(void *state, lmb_error *error) {
    metaballs_state *run = state;
    return lmb_mesher_build(run->mesher, &run->desc, &run->out, error);
}

static bool check_last(void *state, int index, lmb_error *error) {
    const metaballs_state *run = state;
    return index < BENCH_STEPS - 1 ||
           metaballs_check(run->desc.count, run->out.positions, run->out.triangles, run->out.triangle_count, error);
}

const bench_engine metaballs_limber = {"limber", NULL, true, create, step, check_last, NULL, destroy};
