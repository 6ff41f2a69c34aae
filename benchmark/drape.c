/* Its error is the share of edges that end through a face. */
#include "drape.h"

#include "crossings.h"

enum { SIDE = 64, VERTICES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
#define WIDTH 2.0f
#define RADIUS 0.35f
#define DROP_HEIGHT 1.2f

typedef struct drape {
    lmb_world *world;
    lmb_body_id sheet;
    lmb_vec3 positions[VERTICES];
    uint32_t triangles[3 * TRIANGLES];
} drape;

static void lay_sheet(drape *d) {
    static const uint32_t quad[6] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
    uint32_t *next = d->triangles;
    for (uint32_t v = 0; v < VERTICES; v++) {
        uint32_t x = v % SIDE, z = v / SIDE;
        d->positions[v] = lmb_v3_scale(lmb_v3((float)x / (SIDE - 1) - 0.5f, 0, (float)z / (SIDE - 1) - 0.5f), WIDTH);
        for (int c = 0; c < 6 && x + 1 < SIDE && z + 1 < SIDE; c++) *next++ = v + quad[c];
    }
}

static void destroy(void *state) {
    lmb_world_destroy(((drape *)state)->world);
    lmb_free(NULL, state);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    (void)settings;
    drape *d = lmb_allocate(NULL, 1, sizeof *d, error);
    if (!d) return NULL;
    lay_sheet(d);
    lmb_soft_surface_desc surface = {.context = context,
                                     .kind = LMB_SOFT_CLOTH,
                                     .vertex_count = VERTICES,
                                     .positions.data = d->positions,
                                     .triangles = d->triangles,
                                     .triangle_count = TRIANGLES};
    lmb_collider_desc floor = {0}, ball = {.shape = LMB_COLLIDER_SPHERE, .position.y = RADIUS, .radius = RADIUS};
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(&surface, error);
    lmb_body_desc sheet = {.shape = shape, .position.y = DROP_HEIGHT, .self_collision = true};
    d->world = shape ? lmb_world_create(&(lmb_world_desc){.context = context, .disable_sleep = true}, error) : NULL;
    bool made = d->world && lmb_world_add_collider(d->world, &floor, NULL, error) &&
                lmb_world_add_collider(d->world, &ball, NULL, error) &&
                lmb_world_add_body(d->world, &sheet, &d->sheet, error);
    lmb_rest_shape_unref(shape);
    if (made) return d;
    destroy(d);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    return lmb_world_step(((drape *)state)->world, BENCH_STEP_SECONDS, error);
}

static double share_crossing(void *state) {
    const drape *d = state;
    crossing_count count = count_crossings(d->world, &d->sheet, 1);
    return count.edges ? (double)count.crossing / count.edges : 1;
}

const bench_engine drape_limber = {"limber", NULL, true, create, step, NULL, share_crossing, destroy};
