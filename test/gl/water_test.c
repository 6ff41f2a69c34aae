/* Vertices that change with every frame: rewritten by hand, or as waves on the CPU or in the shader. */
#include "rigs.h"

enum { CELLS = 40, COUNT = (CELLS + 1) * (CELLS + 1) };

static lmb_error error;
static shot first, second;
static const lmb_shape_desc sheet = {.size = {2, 0, 2}, .columns = CELLS, .rows = CELLS};

static void advance(lmb_stage *stage, double seconds) { expect_ok(lmb_stage_update(stage, seconds, &error), &error); }

TEST(the_drawing_follows_vertices_that_are_rewritten_every_frame) {
    lmb_mesh_desc desc = card_desc();
    lmb_mesh *card = lmb_mesh_create(&desc, &error);
    lmb_vec3 corners[4];
    expect_ok(card && lmb_mesh_read(card, LMB_POSITION, 0, 4, &corners->x, &error), &error);
    lmb_stage *stage = new_stage();
    put_mesh(stage, card, unlit(1, 0, 0), lmb_transform_identity());
    for (int frame = 0; frame < 4; frame++) {
        float edge = 0.4f * (float)frame - 0.5f;
        for (int c = 0; c < 4; c++) corners[c].x = corners[c].x < -0.9f ? -1 : edge;
        expect_ok(lmb_mesh_write(card, LMB_POSITION, 0, 4, &corners->x, &error), &error);
        advance(stage, 1.0 / 60);
        take(stage, front_view(), &first);
        expect(color_at(&first, lmb_v3(edge - 0.03f, 0, 0)).x == 255);
        expect(color_at(&first, lmb_v3(edge + 0.03f, 0, 0)).x < 128);
    }
    lmb_stage_destroy(stage);
    lmb_mesh_unref(card);
}

static lmb_stage *water_stage(const lmb_waves *waves, bool in_shader, lmb_actor_id *water) {
    lmb_stage *stage = new_stage();
    *water = put_shape(stage, sheet, matte(0.1f, 0.4f, 0.8f),
                       (lmb_actor_desc){.waves = waves, .deform_in_shader = in_shader});
    expect(!lmb_actor_vertices(stage, *water, 0)->positions == in_shader);
    return stage;
}

static lmb_waves rough_sea(void) {
    lmb_waves sea = lmb_waves_sea(2);
    sea.waves[0].amplitude = 0.2f;
    for (int r = 0; r < 3; r++)
        expect_ok(lmb_waves_add_ripple(&sea, &(lmb_ripple){0.2 * r, 0.3f * (float)r, -0.2f, 0.05f, 0.3f, 0}, &error),
                  &error);
    return sea;
}

TEST(waves_in_the_shader_draw_the_cpus_picture_shadows_and_all_with_no_upload) {
    lmb_renderer *renderer = new_renderer(0, 0);
    lmb_waves sea = rough_sea();
    lmb_view_desc view = framed_view(front_view().subject);
    for (int in_shader = 0; in_shader < 2; in_shader++) {
        lmb_actor_id water;
        lmb_stage *stage = water_stage(&sea, in_shader, &water);
        take_with(renderer, stage, view, &second);
        if (in_shader) expect(count_differences(&first, &second, 8) > 1000);
        advance(stage, 0.9);
        take_with(renderer, stage, view, in_shader ? &second : &first);
        assert_int_equal(lmb_renderer_statistics(renderer).streamed_bytes,
                         in_shader ? 0 : 2 * sizeof(lmb_vec3) * COUNT);
        lmb_stage_destroy(stage);
    }
    expect_between(count_differences(&first, &second, 2), 0, 5);
    lmb_renderer_destroy(renderer);
}

TEST(waves_read_back_from_the_shader_are_the_cpus) {
    static lmb_vec3 positions[COUNT];
    lmb_renderer *renderer = new_renderer(0, 0);
    lmb_waves sine = {.waves = {{1, (float)(2 * LMB_PI), .speed = -1}}, .wave_count = 1}, sea = rough_sea();
    lmb_actor_id water;
    lmb_stage *stage = water_stage(&sine, true, &water);
    advance(stage, 0.9);
    lmb_vertex_streams out = {.positions = &positions->x};
    expect_ok(lmb_renderer_read_vertices(renderer, stage, water, 0, &out, &error), &error);
    for (int v = 0; v < COUNT; v++) expect_near(positions[v].y, sin(positions[v].x + 0.9), 1e-4);

    expect_ok(lmb_actor_set_waves(stage, water, &sea, &error), &error);
    for (int later = 0; later < 2; later++) {
        advance(stage, later * 36000.0);
        print_message("worst gap: %g of the size\n", expect_gpu_matches_cpu(renderer, stage, water));
    }
    lmb_stage_destroy(stage);

    rig tube = new_rig((rig_desc){.rings = 8, .joints = 3, .morphs = swelling()});
    expect_ok(lmb_actor_set_waves(tube.stage, tube.actor, &sea, &error), &error);
    set_weight(&tube, 0.7f);
    pose_at_random(&tube, &(uint64_t){1}, 0.2f);
    expect_gpu_matches_cpu(renderer, tube.stage, tube.actor);
    lmb_stage_destroy(tube.stage);
    lmb_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drawing_follows_vertices_that_are_rewritten_every_frame),
        cmocka_unit_test(waves_in_the_shader_draw_the_cpus_picture_shadows_and_all_with_no_upload),
        cmocka_unit_test(waves_read_back_from_the_shader_are_the_cpus),
    };
    const struct CMUnitTest embedded_tests[] = {cmocka_unit_test(waves_read_back_from_the_shader_are_the_cpus)};
    int failures = cmocka_run_group_tests_name("OpenGL", tests, open_renderer, close_renderer);
    return failures + cmocka_run_group_tests_name("OpenGL ES", embedded_tests, open_embedded, close_context);
}
