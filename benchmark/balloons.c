/* Skins under pressure, dropped on a floor. The error is how far their volume is from the rest shape's at the end. */
#include "solver.h"

#include <string.h>

enum { SPLITS = 3, PARTICLES = 642, TRIANGLES = 1280, SUBSTEPS = 10 };
#define RADIUS 0.5f
/* Both engines hold their volume at this. At half of it the peer's skins sag, and at twice they swell. */
#define PRESSURE 15000.0f
#define COMPLIANCE 1e-6f
#define DRAG 0.1f
#define LEAST_ERROR 0.02

typedef struct icosphere {
    lmb_vec3 positions[PARTICLES];
    uint32_t triangles[TRIANGLES][3];
    uint32_t particle_count, triangle_count;
} icosphere;

typedef struct balloons {
    const field_scene *scene;
    void *world;
    icosphere ball;
} balloons;

/* The particle on the sphere in that direction, which is added if it is new. */
static uint32_t particle_towards(icosphere *ball, lmb_vec3 way) {
    lmb_vec3 at = lmb_v3_scale(lmb_v3_unit(way), RADIUS);
    for (uint32_t i = 0; i < ball->particle_count; i++)
        if (lmb_v3_length(lmb_v3_sub(ball->positions[i], at)) < RADIUS / 100) return i;
    ball->positions[ball->particle_count] = at;
    return ball->particle_count++;
}

/* An icosahedron has a face over each octant, and two along each edge that crosses an axis. */
static void start_icosahedron(icosphere *ball) {
    float golden = (1 + sqrtf(5)) / 2;
    for (int face = 0; face < 20; face++) {
        float x = face & 1 ? -1 : 1, y = face & 2 ? -1 : 1, z = face & 4 ? -1 : 1;
        float octant[3][3] = {{x, y * golden, 0}, {0, y, z * golden}, {x * golden, 0, z}};
        float wedge[3][3] = {{1, y * golden, 0}, {-1, y * golden, 0}, {0, y, x * golden}};
        int turn = face < 8 ? 0 : face / 4;
        bool flipped = (face < 8 ? x * y * z : x * y) < 0;
        for (int c = 0; c < 3; c++) {
            const float *at = (face < 8 ? octant : wedge)[flipped ? 2 - c : c];
            ball->triangles[face][c] =
                particle_towards(ball, lmb_v3(at[turn % 3], at[(turn + 1) % 3], at[(turn + 2) % 3]));
        }
    }
    ball->triangle_count = 20;
}

static void split_triangles(icosphere *ball) {
    for (uint32_t t = 0, count = ball->triangle_count; t < count; t++) {
        uint32_t *corners = ball->triangles[t], middles[3];
        for (int c = 0; c < 3; c++)
            middles[c] =
                particle_towards(ball, lmb_v3_add(ball->positions[corners[c]], ball->positions[corners[(c + 1) % 3]]));
        for (int c = 0; c < 3; c++)
            memcpy(ball->triangles[ball->triangle_count++], (uint32_t[]){corners[c], middles[c], middles[(c + 2) % 3]},
                   sizeof middles);
        memcpy(corners, middles, sizeof middles);
    }
}

static double volume(const icosphere *ball, const lmb_vec3 *at) {
    double sum = 0;
    for (int t = 0; t < TRIANGLES; t++) {
        const uint32_t *c = ball->triangles[t];
        sum += lmb_v3_dot(lmb_v3_cross(lmb_v3_sub(at[c[0]], at[0]), lmb_v3_sub(at[c[1]], at[0])),
                          lmb_v3_sub(at[c[2]], at[0]));
    }
    return sum / 6;
}

static void destroy(void *state) {
    balloons *b = state;
    if (b->world) b->scene->engine->destroy(b->world);
    lmb_free(NULL, b);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    balloons *b = lmb_allocate(NULL, 1, sizeof *b, error);
    if (!b) return NULL;
    b->scene = settings;
    start_icosahedron(&b->ball);
    for (int i = 0; i < SPLITS; i++) split_triangles(&b->ball);
    solver_balloons skins = {.places = {b->scene->count, 1 + RADIUS},
                             .positions = b->ball.positions,
                             .triangles = *b->ball.triangles,
                             .particle_count = PARTICLES,
                             .triangle_count = TRIANGLES,
                             .volume = (float)volume(&b->ball, b->ball.positions),
                             .pressure = PRESSURE,
                             .compliance = COMPLIANCE,
                             .drag = DRAG};
    const solver *engine = b->scene->engine;
    b->world = engine->create(context, SUBSTEPS, error);
    if (b->world && engine->add_floor(b->world, error) && engine->add_balloons(b->world, &skins, error)) return b;
    destroy(b);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    const balloons *b = state;
    return b->scene->engine->step(b->world, error);
}

static double volume_change(void *state) {
    const balloons *b = state;
    lmb_vec3 at[PARTICLES];
    double rest = volume(&b->ball, b->ball.positions), change = 0;
    for (uint32_t i = 0; i < b->scene->count; i++) {
        b->scene->engine->read_particles(b->world, i, at);
        change += fabs(volume(&b->ball, at) / rest - 1) / b->scene->count;
    }

    return change < LEAST_ERROR ? LEAST_ERROR : change;
}

const bench_engine balloons_limber = {"limber", NULL, true, create, step, NULL, volume_change, destroy};
const bench_engine balloons_jolt = {"jolt", "avx2", true, create, step, NULL, volume_change, destroy};
