/* Soft bodies on your own arrays, with no scene and no files: a jelly cube lands on the floor beside a curtain. */
#include <limber/limber.h>

#include <stdio.h>

enum { SIDE = 12, CURTAIN_VERTICES = SIDE * SIDE, CURTAIN_TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };

static const lmb_vec3 cube[8] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                 {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
static const uint32_t cube_triangles[12 * 3] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                                2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};

static bool add_body(lmb_world *world, const lmb_soft_surface_desc *surface, lmb_body_desc body, lmb_body_id *id,
                     lmb_error *error) {
    body.shape = lmb_rest_shape_from_surface(surface, error);
    bool added = body.shape && lmb_world_add_body(world, &body, id, error);
    lmb_rest_shape_unref(body.shape); /* The body has a reference of its own. */
    return added;
}

static bool add_jelly(lmb_world *world, lmb_body_id *id, lmb_error *error) {
    lmb_soft_surface_desc surface = {.kind = LMB_SOFT_JELLY,
                                     .positions = {.data = cube},
                                     .vertex_count = 8,
                                     .triangles = cube_triangles,
                                     .triangle_count = 12};
    return add_body(world, &surface, (lmb_body_desc){.position = {3, 1, 0}}, id, error);
}

/* A square metre of cloth, held out flat by its edge at z = 0, two metres up. */
static bool add_curtain(lmb_world *world, lmb_body_id *id, lmb_error *error) {
    lmb_vec3 positions[CURTAIN_VERTICES];
    uint32_t triangles[CURTAIN_TRIANGLES * 3], *next = triangles;
    for (uint32_t v = 0; v < CURTAIN_VERTICES; v++) {
        uint32_t column = v % SIDE, row = v / SIDE;
        positions[v] = lmb_v3((float)column / (SIDE - 1), 0, (float)row / (SIDE - 1));
        if (column == SIDE - 1 || row == SIDE - 1) continue;
        const uint32_t corners[6] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
        for (int i = 0; i < 6; i++) *next++ = v + corners[i];
    }
    lmb_soft_surface_desc surface = {.kind = LMB_SOFT_CLOTH,
                                     .positions = {.data = positions},
                                     .vertex_count = CURTAIN_VERTICES,
                                     .triangles = triangles,
                                     .triangle_count = CURTAIN_TRIANGLES};
    lmb_bounds rail = {{-1, -0.01f, -0.01f}, {2, 0.01f, 0.01f}};
    return add_body(world, &surface, (lmb_body_desc){.position = {0, 2, 0}, .pin_boxes = &rail, .pin_box_count = 1}, id,
                    error);
}

/* Vertices come relative to the body's origin: use that as the translation that you draw them with. */
static bool lowest_point(lmb_world *world, lmb_body_id id, float *height, lmb_error *error) {
    float positions[CURTAIN_VERTICES * 3];
    if (!lmb_body_vertices(world, id, 1, &(lmb_vertex_streams){.positions = positions}, CURTAIN_VERTICES, error))
        return false;
    lmb_body_view body = lmb_body_data(world, id);
    *height = body.origin.y + lmb_positions_bounds(positions, 0, body.vertex_count).min.y;
    return true;
}

int main(void) {
    lmb_error error;
    lmb_body_id jelly, curtain;
    float base, hem;
    lmb_world *world = lmb_world_create(NULL, &error);
    bool ok = world && lmb_world_add_collider(world, &(lmb_collider_desc){.shape = LMB_COLLIDER_PLANE}, NULL, &error) &&
              add_jelly(world, &jelly, &error) && add_curtain(world, &curtain, &error);
    for (int step = 0; ok && step < 240; step++) ok = lmb_world_step(world, 1.0f / 60, &error);
    ok = ok && lowest_point(world, jelly, &base, &error) && lowest_point(world, curtain, &hem, &error);
    lmb_world_destroy(world);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("The jelly rests at %.3f m, and the curtain's hem hangs at %.3f m.\n", base, hem);
    /* The curtain is a metre long, and hangs from two metres up. */
    return fabsf(base) < 0.05f && fabsf(hem - 1) < 0.05f ? 0 : 1;
}
