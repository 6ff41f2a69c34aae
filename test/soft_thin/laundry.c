#include "soft_thin/laundry.h"

#include "crossings.h"
#include "support/random.h"

laundry laundry_start(lmb_world_desc desc, bool floor) {
    lmb_error error = {0};
    laundry l = {.world = lmb_world_create(&desc, &error), .context = desc.context};
    expect_ok(l.world && (!floor || lmb_world_add_collider(l.world, &(lmb_collider_desc){0}, NULL, &error)), &error);
    return l;
}

void laundry_finish(laundry *l) { lmb_world_destroy(l->world); }

uint32_t laundry_add(laundry *l, soup surface, lmb_soft_kind kind, lmb_body_desc body) {
    lmb_error error = {0};
    lmb_mesh *mesh = soup_mesh(&surface, l->context);
    body.shape = lmb_rest_shape_from_surface(
        &(lmb_soft_surface_desc){.context = l->context, .kind = kind, .mesh = mesh}, &error);
    expect_ok(body.shape && lmb_world_add_body(l->world, &body, &l->items[l->count], &error), &error);
    lmb_rest_shape_unref(body.shape);
    lmb_mesh_unref(mesh);
    soup_free(&surface);
    return l->count++;
}

uint32_t laundry_add_net(laundry *l, float width, int quads, lmb_body_desc body) {
    float in = 0.499f * width;
    const lmb_bounds rim[4] = {{{-width, -1, -width}, {-in, 1, width}},
                               {{in, -1, -width}, {width, 1, width}},
                               {{-width, -1, -width}, {width, 1, -in}},
                               {{-width, -1, in}, {width, 1, width}}};
    body.pin_boxes = rim;
    body.pin_box_count = 4;
    return laundry_add(l, level_square(width, quads), LMB_SOFT_CLOTH, body);
}

void laundry_run(laundry *l, int steps) {
    lmb_error error = {0};
    for (int i = 0; i < steps; i++) expect_ok(lmb_world_step(l->world, 1.0f / 60, &error), &error);
}

uint32_t laundry_run_watched(laundry *l, int steps) {
    uint32_t most = 0;
    for (int i = 0; i < steps; i++) {
        laundry_run(l, 1);
        uint32_t now = laundry_crossings(l);
        most = now > most ? now : most;
    }
    return most;
}

uint32_t laundry_crossings(const laundry *l) {
    crossing_count count = count_crossings(l->world, l->items, l->count);
    expect(count.edges > 0);
    return count.crossing;
}

lmb_vec3 laundry_particle(const laundry *l, uint32_t item, uint32_t particle) {
    lmb_body_view view = lmb_body_data(l->world, l->items[item]);
    lmb_vec4 at = view.positions[particle];
    return lmb_v3_add(view.origin, lmb_v3(at.x, at.y, at.z));
}

lmb_vec3 laundry_center(const laundry *l, uint32_t item) {
    lmb_body_view view = lmb_body_data(l->world, l->items[item]);
    return lmb_v3_add(view.origin, lmb_bounds_center(view.bounds));
}

float laundry_top_speed(const laundry *l, uint32_t item) {
    lmb_body_view view = lmb_body_data(l->world, l->items[item]);
    float top = 0;
    for (const lmb_vec4 *v = view.velocities; v < view.velocities + view.particle_count; v++)
        top = lmb_max(top, lmb_v3_length(lmb_v3(v->x, v->y, v->z)));
    return top;
}

float laundry_height_at(const laundry *l, uint32_t item, lmb_vec3 point) {
    const lmb_particles_desc *rest = &lmb_rest_shape_data(lmb_body_data(l->world, l->items[item]).shape)->particles;
    for (size_t t = 0; t < rest->triangle_count; t++) {
        lmb_vec3 c[3];
        for (size_t i = 0; i < 3; i++) c[i] = lmb_v3_sub(laundry_particle(l, item, rest->triangles[3 * t + i]), point);
        float u = lmb_v3_cross(c[1], c[2]).y, v = lmb_v3_cross(c[2], c[0]).y, w = lmb_v3_cross(c[0], c[1]).y;
        if (u * v >= 0 && v * w >= 0 && w * u >= 0 && u + v + w != 0)
            return point.y + (u * c[0].y + v * c[1].y + w * c[2].y) / (u + v + w);
    }
    return NAN;
}

soup level_square(float width, int quads) {
    soup sheet = {0};
    soup_add_sheet(&sheet, lmb_v3(0, 0, 0), lmb_v3(width, 0, 0), lmb_v3(0, 0, -width), quads, quads);
    return sheet;
}

soup uneven_square(float width, int quads, uint64_t seed) {
    soup sheet = level_square(2, quads);
    for (lmb_vec3 *p = sheet.positions; p < sheet.positions + sheet.vertex_count; p++) {
        lmb_vec3 scatter = random_vec3(&seed, -0.45f / (float)quads, 0.45f / (float)quads);
        if (lmb_max(fabsf(p->x), fabsf(p->z)) < 0.999f) *p = lmb_v3_add(*p, scatter);
        *p = lmb_v3_scale(lmb_v3(p->x * (0.4f + 0.6f * p->x * p->x), 0, p->z * (0.4f + 0.6f * p->z * p->z)), width / 2);
    }
    return sheet;
}

soup ball(float radius, int rings) {
    soup sphere = {0};
    soup_add_uv_sphere(&sphere, lmb_v3(0, 0, 0), radius, rings);
    return sphere;
}
