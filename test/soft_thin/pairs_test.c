/* Sheets against torn cloth, worn cloth, flesh and jelly of springs. */
#include "soft_thin/laundry.h"

#include <limber/support.h>

static lmb_error error;

static uint32_t add_shape(laundry *l, lmb_rest_shape *shape, lmb_body_desc body) {
    body.shape = shape;
    expect_ok(shape && lmb_world_add_body(l->world, &body, &l->items[l->count], &error), &error);
    lmb_rest_shape_unref(shape);
    return l->count++;
}

/* On one joint, which stays still. It frees the soup. */
static void add_skinned(laundry *l, soup surface, lmb_soft_kind kind, const float *freedom) {
    lmb_mat4 joint = lmb_mat4_identity();
    float(*each)[2] = lmb_allocate(NULL, surface.vertex_count, sizeof *each, NULL);
    for (uint32_t v = 0; v < surface.vertex_count; v++) each[v][1] = 1;
    lmb_skinned_part part = {.vertex_count = surface.vertex_count,
                             .positions.data = surface.positions,
                             .triangles = surface.triangles,
                             .triangle_count = surface.triangle_count,
                             .bone_indices = {.data = *each, .stride = sizeof *each, .components = 1},
                             .bone_weights = {.data = *each + 1, .stride = sizeof *each, .components = 1},
                             .softness.data = freedom};
    lmb_soft_skin_desc skin = {.kind = kind, .parts = &part, .part_count = 1, .rest_joints = &joint, .joint_count = 1};
    add_shape(l, lmb_rest_shape_from_skin(&skin, &error), (lmb_body_desc){0});
    lmb_free(NULL, each);
    soup_free(&surface);
}

TEST(a_piece_cut_from_a_sheet_lands_on_the_rest_of_it) {
    for (int collides = 0; collides < 2; collides++) {
        laundry l = laundry_start((lmb_world_desc){0}, false);
        /* Its lower half is a pinned shelf, and its upper half leans over that. */
        soup folded = level_square(1, 12);
        for (lmb_vec3 *p = folded.positions; p < folded.positions + folded.vertex_count; p++)
            if (p->x > 1e-3f) *p = lmb_v3(-0.8f * p->x, 0.6f * p->x, 0.8f * p->z);
        lmb_bounds shelf = {{-1, -1, -1}, {1, 1e-3f, 1}};
        laundry_add(&l, folded, LMB_SOFT_CLOTH,
                    (lmb_body_desc){.self_collision = collides, .pin_boxes = &shelf, .pin_box_count = 1});
        lmb_blade blade = {{{-2, 0.11f, -1}, {2, 0.11f, -1}, {2, 0.11f, 1}, {-2, 0.11f, 1}}};
        expect_ok(lmb_body_cut(l.world, l.items[0], &blade, &error), &error);
        expect(lmb_body_tears(l.world, l.items[0]).vertex_count == 13 * 14);
        laundry_run(&l, 45);
        lmb_body_view view = lmb_body_data(l.world, l.items[0]);
        float lowest = view.origin.y + view.bounds.min.y;
        expect_between(lowest, collides ? -1e-3 : -10, collides ? 1e-3 : -0.05);
        laundry_finish(&l);
    }
}

TEST(worn_cloth_holds_a_sheet_that_falls_on_it) {
    laundry l = laundry_start((lmb_world_desc){0}, false);
    soup hammock = level_square(1, 10);
    float freedom[11 * 11];
    for (uint32_t v = 0; v < hammock.vertex_count; v++) freedom[v] = fabsf(hammock.positions[v].x) < 0.45f;
    add_skinned(&l, hammock, LMB_SOFT_CLOTH, freedom);
    laundry_add(&l, level_square(0.4f, 6), LMB_SOFT_CLOTH, (lmb_body_desc){.position = {0.02f, 0.3f, 0.01f}});
    assert_int_equal(laundry_run_watched(&l, 60), 0);
    lmb_vec3 middle = laundry_particle(&l, 1, 24);
    expect_between(middle.y - laundry_height_at(&l, 0, middle), 0, 0.02);
    laundry_finish(&l);
}

TEST(a_sheet_lies_on_flesh) {
    laundry l = laundry_start((lmb_world_desc){0}, false);
    add_skinned(&l, ball(0.3f, 12), LMB_SOFT_FLESH, NULL);
    laundry_add(&l, level_square(0.8f, 12), LMB_SOFT_CLOTH, (lmb_body_desc){.position.y = 0.4f});
    laundry_run(&l, 60);
    expect_near(laundry_height_at(&l, 1, lmb_v3(0.001f, 0, 0.002f)), 0.305, 0.015);
    for (uint32_t i = 0; i < 13 * 13; i++) expect_between(lmb_v3_length(laundry_particle(&l, 1, i)), 0.285, 1);
    laundry_finish(&l);
}

TEST(jelly_of_springs_rests_between_a_net_and_a_sheet) {
    for (int edges = 0; edges < 2; edges++) {
        laundry l = laundry_start((lmb_world_desc){0}, false);
        laundry_add_net(&l, 1, 8, (lmb_body_desc){.material.mass = 2});
        soup box = {0};
        soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(0.3f, 0.2f, 0.3f), 2);
        lmb_soft_surface_desc jelly = {.kind = LMB_SOFT_JELLY,
                                       .structure = edges ? LMB_JELLY_EDGES : LMB_JELLY_PAIRS,
                                       .mesh = soup_mesh(&box, NULL)};
        add_shape(&l, lmb_rest_shape_from_surface(&jelly, &error),
                  (lmb_body_desc){.position = {0.01f, 0.15f, 0.02f}, .material.mass = 2});
        lmb_mesh_unref(jelly.mesh);
        soup_free(&box);
        laundry_add(&l, level_square(0.4f, 8), LMB_SOFT_CLOTH, (lmb_body_desc){.position.y = 0.35f});
        laundry_run(&l, 90);
        lmb_vec3 center = laundry_center(&l, 1);
        expect_near(center.y - laundry_height_at(&l, 0, center), 0.1, 0.04);
        expect_near(laundry_height_at(&l, 2, center) - center.y, 0.1, 0.04);
        laundry_finish(&l);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_piece_cut_from_a_sheet_lands_on_the_rest_of_it),
        cmocka_unit_test(worn_cloth_holds_a_sheet_that_falls_on_it),
        cmocka_unit_test(a_sheet_lies_on_flesh),
        cmocka_unit_test(jelly_of_springs_rests_between_a_net_and_a_sheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
