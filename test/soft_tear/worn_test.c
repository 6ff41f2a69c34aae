#include "torn.h"

#include <stdlib.h>

/* How far the longest side of any face has grown, and how far the lowest vertex has dropped. */
static void measure(const rig *r, const soup *sheet, float *stretch, float *drop) {
    lmb_tears_view tears = lmb_body_tears(r->world, r->body);
    lmb_vec3 *at = calloc(tears.vertex_count, sizeof *at);
    expect(at && tears.sources);
    for (uint32_t v = 0; v < tears.vertex_count; v++) at[v] = sheet->positions[tears.sources[v]];
    expect_ok(lmb_body_add_offsets(r->world, r->body, 1, &(lmb_vertex_streams){.positions = &at->x}, 1, &error),
              &error);
    *stretch = *drop = 0;
    for (size_t c = 0; c < 3 * (size_t)tears.triangle_count; c++) {
        size_t next = c - c % 3 + (c + 1) % 3;
        float rest =
            lmb_v3_length(lmb_v3_sub(sheet->positions[sheet->triangles[c]], sheet->positions[sheet->triangles[next]]));
        *stretch =
            lmb_max(*stretch, lmb_v3_length(lmb_v3_sub(at[tears.triangles[c]], at[tears.triangles[next]])) / rest);
        *drop = lmb_max(*drop, -0.5f - at[tears.triangles[c]].y);
    }
    free(at);
}

TEST(worn_cloth_that_is_cut_off_falls_and_no_face_spans_the_gap) {
    static const float cell_sizes[] = {0.01f, 0.06f, 0.1f, 0.17f};
    soup sheet = upright_sheet(32);
    float freedom[33 * 33];
    for (uint32_t v = 0; v < sheet.vertex_count; v++) freedom[v] = sheet.positions[v].y < 0.45f;
    lmb_mat4 joint = lmb_mat4_identity();
    lmb_skinned_part part = {.vertex_count = sheet.vertex_count,
                             .positions.data = sheet.positions,
                             .triangles = sheet.triangles,
                             .triangle_count = sheet.triangle_count,
                             .softness.data = freedom};
    for (size_t i = 0; i < sizeof cell_sizes / sizeof *cell_sizes; i++) {
        lmb_rest_shape *shape = lmb_rest_shape_from_skin(&(lmb_soft_skin_desc){.kind = LMB_SOFT_CLOTH,
                                                                               .parts = &part,
                                                                               .part_count = 1,
                                                                               .rest_joints = &joint,
                                                                               .joint_count = 1,
                                                                               .cell_size = cell_sizes[i]},
                                                         &error);
        expect_ok(shape, &error);
        rig r = {.world = lmb_world_create(NULL, &error)};
        expect_ok(r.world && lmb_world_add_body(r.world, &(lmb_body_desc){.shape = shape}, &r.body, &error), &error);
        lmb_rest_shape_unref(shape);
        lmb_blade blade = stroke(-1, -0.3f, 1, 0.2f);
        expect_ok(lmb_body_cut(r.world, r.body, &blade, &error), &error);
        expect_faces_kept(&r, &sheet);
        float stretch, drop;
        measure(&r, &sheet, &stretch, &drop);
        expect_near(stretch, 1, 1e-3);
        for (int step = 0; step < 20; step++) expect_ok(lmb_world_step(r.world, STEP, &error), &error);
        measure(&r, &sheet, &stretch, &drop);
        expect_between(stretch, 0.99, 1.5);
        expect_near(drop, GRAVITY / 18, 0.06);
        lmb_world_destroy(r.world);
    }
    soup_free(&sheet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worn_cloth_that_is_cut_off_falls_and_no_face_spans_the_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
