#include "drape.h"

#include "crossings.h"

void drape_lay_sheet(drape_sheet *sheet) {
    static const uint32_t quad[6] = {0, DRAPE_SIDE, 1, 1, DRAPE_SIDE, DRAPE_SIDE + 1};
    uint32_t *next = sheet->triangles;
    for (uint32_t v = 0; v < DRAPE_VERTICES; v++) {
        uint32_t x = v % DRAPE_SIDE, z = v / DRAPE_SIDE;
        lmb_vec3 share = {(float)x / (DRAPE_SIDE - 1) - 0.5f, 0, (float)z / (DRAPE_SIDE - 1) - 0.5f};
        sheet->positions[v] = lmb_v3_scale(share, DRAPE_WIDTH);
        for (int c = 0; c < 6 && x + 1 < DRAPE_SIDE && z + 1 < DRAPE_SIDE; c++) *next++ = v + quad[c];
    }
}

double drape_error(const drape_sheet *sheet) {
    crossing_count count = count_mesh_crossings(sheet->positions, sheet->triangles, DRAPE_TRIANGLES);
    return count.edges ? (double)count.crossing / count.edges : 1;
}

typedef struct drape {
    lmb_world *world;
    lmb_body_id sheet;
    drape_sheet mesh;
} drape;

static void destroy(void *state) {
    lmb_world_destroy(((drape *)state)->world);
    lmb_free(NULL, state);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    (void)settings;
    drape *d = lmb_allocate(NULL, 1, sizeof *d, error);
    if (!d) return NULL;
    drape_lay_sheet(&d->mesh);
    lmb_soft_surface_desc surface = {.context = context,
                                     .kind = LMB_SOFT_CLOTH,
                                     .vertex_count = DRAPE_VERTICES,
                                     .positions.data = d->mesh.positions,
                                     .triangles = d->mesh.triangles,
                                     .triangle_count = DRAPE_TRIANGLES};
    lmb_collider_desc floor = {0},
                      ball = {.shape = LMB_COLLIDER_SPHERE, .position.y = DRAPE_RADIUS, .radius = DRAPE_RADIUS};
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(&surface, error);
    lmb_body_desc sheet = {.shape = shape, .position.y = DRAPE_HEIGHT, .self_collision = true};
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
    drape *d = state;
    lmb_body_view view = lmb_body_data(d->world, d->sheet);
    for (uint32_t i = 0; i < DRAPE_VERTICES; i++)
        d->mesh.positions[i] = lmb_v3(view.positions[i].x, view.positions[i].y, view.positions[i].z);
    return drape_error(&d->mesh);
}

const bench_engine drape_limber = {"limber", NULL, true, create, step, NULL, share_crossing, destroy};
