#include "islands/heap.h"

#include "overlap.h"
#include "support/random.h"

#include <stdlib.h>

heap heap_start(lmb_world_desc desc) {
    lmb_error error;
    heap h = {.world = lmb_world_create(&desc, &error)};
    expect_ok(h.world, &error);
    return h;
}

static lmb_collider_id add_plane(heap *h, lmb_vec3 position, lmb_vec3 normal) {
    lmb_error error;
    lmb_collider_id id;
    lmb_collider_desc plane = {.shape = LMB_COLLIDER_PLANE, .position = position, .normal = normal};
    expect_ok(lmb_world_add_collider(h->world, &plane, &id, &error), &error);
    return id;
}

lmb_collider_id heap_add_floor(heap *h, float height) { return add_plane(h, lmb_v3(0, height, 0), lmb_v3(0, 1, 0)); }

static lmb_rest_shape *make_rig(const lmb_context *context, const soup *surface, lmb_error *error) {
    float(*influences)[2] = calloc(surface->vertex_count, sizeof *influences);
    for (uint32_t v = 0; v < surface->vertex_count; v++) influences[v][1] = 1;
    lmb_mat4 bone = lmb_mat4_identity();
    lmb_rig_desc desc = {.context = context,
                         .vertex_count = surface->vertex_count,
                         .positions.data = surface->positions,
                         .bones = &bone,
                         .bone_count = 1,
                         .bone_indices = {.data = *influences, .stride = sizeof *influences, .components = 1},
                         .bone_weights = {.data = *influences + 1, .stride = sizeof *influences, .components = 1}};
    lmb_rest_shape *shape = lmb_rest_shape_from_rig(&desc, error);
    free(influences);
    return shape;
}

static lmb_rest_shape *make_shape(const lmb_context *context, sort which, soup *surface, lmb_error *error) {
    static const lmb_soft_kind KINDS[SORT_COUNT] = {LMB_SOFT_JELLY, LMB_SOFT_JELLY, LMB_SOFT_JELLY, LMB_SOFT_BALLOON,
                                                    LMB_SOFT_JELLY, LMB_SOFT_FLUID, LMB_SOFT_RIG,   LMB_SOFT_POKE};
    if (which == HOLED_BALL || which == BALLOON || which == POKE)
        soup_add_uv_sphere(surface, lmb_v3(0, 0, 0), WIDTH / 2, 8);
    else
        soup_add_box(surface, lmb_v3(0, 0, 0), lmb_v3(WIDTH, WIDTH, WIDTH), which == SPRINGS ? 1 : 4);
    if (which == RIG) return make_rig(context, surface, error);
    lmb_soft_surface_desc desc = {.context = context,
                                  .kind = KINDS[which],
                                  .vertex_count = surface->vertex_count,
                                  .positions.data = surface->positions,
                                  .triangles = surface->triangles,
                                  .triangle_count = surface->triangle_count - (which == HOLED_BALL ? 24 : 0),
                                  .cell_size = WIDTH / 4,
                                  .structure = which == SPRINGS ? LMB_JELLY_PAIRS : LMB_JELLY_CAGE,
                                  .droplet_count = 60};
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(&desc, error);
    if (!shape || which != TETRAHEDRA) return shape;
    lmb_rest_shape *cells = lmb_rest_shape_from_particles(&lmb_rest_shape_data(shape)->particles, error);
    lmb_rest_shape_unref(shape);
    return cells;
}

uint32_t heap_add(heap *h, sort which, lmb_body_desc desc) {
    lmb_error error;
    if (!desc.shape && !h->shapes[which]) {
        h->shapes[which] = make_shape(lmb_world_settings(h->world).context, which, &h->surfaces[which], &error);
        expect_ok(h->shapes[which], &error);
    }
    if (!desc.shape) desc.shape = h->shapes[which];
    expect(h->count < MOST_BODIES);
    expect_ok(lmb_world_add_body(h->world, &desc, &h->bodies[h->count], &error), &error);
    h->sorts[h->count] = which;
    return h->count++;
}

void heap_add_pile(heap *h, uint32_t count) {
    heap_add_floor(h, 0);
    for (int side = 0; side < 4; side++) {
        lmb_vec3 inwards = lmb_v3(side == 0 ? 1 : side == 1 ? -1 : 0, 0, side == 2 ? 1 : side == 3 ? -1 : 0);
        add_plane(h, lmb_v3_scale(inwards, -1.25f), inwards);
    }
    uint64_t seed = 27;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / 3 % 3, layer = i / 9;
        lmb_vec3 tilt = random_vec3(&seed, -0.2f, 0.2f);
        lmb_quat turn = {tilt.x, tilt.y, tilt.z, 1};
        lmb_vec3 at = {0.8f * (float)(i % 3) - 0.8f, 0.5f + 0.85f * (float)layer, 0.8f * (float)row - 0.8f};
        heap_add(h, CUBE, (lmb_body_desc){.position = at, .rotation = turn});
    }
}

void heap_run(heap *h, double seconds) {
    lmb_error error;
    for (long i = lround(seconds / STEP); i > 0; i--) expect_ok(lmb_world_step(h->world, STEP, &error), &error);
}

void heap_finish(heap *h) {
    lmb_world_destroy(h->world);
    for (int s = 0; s < SORT_COUNT; s++) {
        lmb_rest_shape_unref(h->shapes[s]);
        soup_free(&h->surfaces[s]);
    }
}

static lmb_vec3 mean_by_mass(const lmb_body_view *view, const lmb_vec4 *values) {
    lmb_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < view->particle_count; i++)
        if (view->positions[i].w > 0)
            sum = lmb_v3_add_scaled(sum, lmb_v3(values[i].x, values[i].y, values[i].z),
                                    1 / (view->positions[i].w * view->material.mass));
    return sum;
}

lmb_vec3 heap_center(const heap *h, uint32_t body) {
    lmb_body_view view = lmb_body_data(h->world, h->bodies[body]);
    return lmb_v3_add(view.origin, mean_by_mass(&view, view.positions));
}

lmb_vec3 heap_velocity(const heap *h, uint32_t body) {
    lmb_body_view view = lmb_body_data(h->world, h->bodies[body]);
    return mean_by_mass(&view, view.velocities);
}

float heap_mass(const heap *h, uint32_t body) { return lmb_body_data(h->world, h->bodies[body]).material.mass; }

uint32_t heap_sleepers(const heap *h) {
    uint32_t count = 0;
    for (uint32_t b = 0; b < h->count; b++) count += lmb_body_data(h->world, h->bodies[b]).asleep;
    return count;
}

lmb_vec3 *heap_vertices(const heap *h, uint32_t body) {
    lmb_error error;
    lmb_body_view view = lmb_body_data(h->world, h->bodies[body]);
    uint32_t count = lmb_rest_shape_data(view.shape)->vertex_count;
    lmb_vec3 *at = calloc(count, sizeof *at);
    expect_ok(
        lmb_body_vertices(h->world, h->bodies[body], 1, &(lmb_vertex_streams){.positions = &at->x}, count, &error),
        &error);
    for (uint32_t v = 0; v < count; v++) at[v] = lmb_v3_add(at[v], view.origin);
    return at;
}

float heap_overlap(const heap *h) {
    closed_surface surfaces[MOST_BODIES] = {0};
    for (uint32_t b = 0; b < h->count; b++) {
        const soup *mesh = &h->surfaces[h->sorts[b]];
        surfaces[b] = (closed_surface){heap_vertices(h, b), mesh->triangles, mesh->triangle_count};
    }
    float deepest = deepest_overlap(surfaces, h->count, 6);
    for (uint32_t b = 0; b < h->count; b++) free((void *)surfaces[b].positions);
    return deepest;
}
