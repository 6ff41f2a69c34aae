/* Vertices that the shaders deformed, read back under OpenGL and OpenGL ES. */
#include "host.h"
#include "rigs.h"

#include "support/random.h"

#include <epoxy/gl.h>
#include <stdio.h>

static lmb_error error;
static lmb_renderer *renderer; /* With a budget of 12. */
static lmb_vec3 positions[64 * TUBE_COLUMNS];
static const lmb_quat unturned = {0, 0, 0, 1};

static void read_positions(const rig *tube) {
    lmb_vertex_streams out = {.positions = &positions->x};
    expect_ok(lmb_renderer_read_vertices(renderer, tube->stage, tube->actor, 0, &out, &error), &error);
}

TEST(a_vertex_moves_by_the_weighted_sum_of_its_bones) {
    rig tube = new_rig((rig_desc){.rings = 5, .joints = 2});
    lmb_quat quarter = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), (float)LMB_PI / 2);
    for (int stretch = 1; stretch <= 2; stretch++) { /* Rigid, then as matrices. */
        set_joint(&tube, 1, quarter, lmb_v3(1, 1, (float)stretch));
        read_positions(&tube);
        for (int ring = 0; ring < 5; ring++) {
            float share = (float)ring / 4;
            lmb_vec3 expected = {TUBE_RADIUS * share * (float)stretch, 2 * share - 1, TUBE_RADIUS * (1 - share)};
            expect_near_vec3(positions[ring * TUBE_COLUMNS], expected, 1e-6);
        }
    }
    lmb_stage_destroy(tube.stage);
}

static void expect_middle_radius(const rig *tube, float radius) {
    read_positions(tube);
    for (const lmb_vec3 *p = positions + 4 * TUBE_COLUMNS; p < positions + 5 * TUBE_COLUMNS; p++)
        expect_near(hypotf(p->x, p->z), radius, 1e-5);
}

TEST(dual_quaternions_keep_a_twisted_tube_thick_and_bones_still_scale) {
    lmb_quat twist = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), (float)LMB_PI * 160 / 180);
    rig linear = new_rig((rig_desc){.rings = 9, .joints = 2});
    rig dual = new_rig((rig_desc){.rings = 9, .joints = 2, .dual_quaternions = true});
    set_joint(&linear, 1, twist, lmb_v3(1, 1, 1));
    expect_middle_radius(&linear, TUBE_RADIUS * cosf((float)LMB_PI * 80 / 180));
    set_joint(&dual, 1, twist, lmb_v3(1, 1, 1));
    expect_middle_radius(&dual, TUBE_RADIUS);
    set_joint(&dual, 0, unturned, lmb_v3(2, 1, 2));
    set_joint(&dual, 1, twist, lmb_v3(2, 1, 2));
    expect_middle_radius(&dual, 2 * TUBE_RADIUS);
    lmb_stage_destroy(linear.stage);
    lmb_stage_destroy(dual.stage);
}

/* Up to 9 influences, in every form, under roots that scale unevenly and mirror. */
TEST(random_rigs_match_the_cpu_at_any_budget) {
    uint64_t seed = epoxy_is_desktop_gl();
    uint32_t least = 11; /* What the neediest face can need. */
    double worst = 0;
    lmb_renderer *own = new_renderer(least + random_below(&seed, 8), least + random_below(&seed, 40));
    for (uint32_t shape = 0; shape < 72; shape++) {
        rig_desc desc = {.rings = 100, .influences = 1 + shape % 9, .dual_quaternions = shape % 4 == 3};
        desc.joints = 1 + random_below(&seed, 99);
        desc.loose_rings = random_below(&seed, 2) * 40;
        desc.separate = random_below(&seed, 2);
        desc.seed = random_bits(&seed);
        rig tube = new_rig(desc);
        pose_at_random(&tube, &seed, shape % 2 ? 0.5f : 0);
        lmb_vec3 scale = random_vec3(&seed, 0.5f, 3);
        scale_root(&tube, lmb_v3(shape % 5 ? scale.x : -scale.x, scale.y, scale.z));
        worst = fmax(worst, expect_gpu_matches_cpu(own, tube.stage, tube.actor));
        lmb_stage_destroy(tube.stage);
    }
    lmb_renderer_destroy(own);
    printf("The worst gap is %.2g of the size\n", worst);
}

enum { RINGS = 16, VERTICES = RINGS * TUBE_COLUMNS, TARGETS = 245, ACTIVE = 52 };

static lmb_array random_values(uint64_t *seed, float *storage) {
    static const lmb_scalar types[] = {LMB_F32, LMB_I8_NORM, LMB_U8_NORM, LMB_I16_NORM, LMB_I8, LMB_U8};
    lmb_array array = {.data = storage, .components = 3, .type = types[random_below(seed, 6)]};
    for (uint32_t value = 0; value < VERTICES; value++) {
        lmb_vec3 numbers = random_vec3(seed, -1.2f, 1.2f);
        expect_ok(lmb_array_write(&array, value, 1, 3, (float[]){numbers.x, numbers.y, numbers.z}, &error), &error);
    }
    return random_below(seed, 8) ? array : (lmb_array){0};
}

static lmb_morph_set random_morphs(uint64_t *seed, bool mapped) {
    static lmb_morph_target targets[TARGETS];
    static float values[TARGETS][3][3 * VERTICES];
    static uint32_t sparse[TARGETS][VERTICES], map[VERTICES];
    uint32_t count = mapped ? VERTICES / 3 : VERTICES;
    for (uint32_t vertex = 0; vertex < VERTICES; vertex++) map[vertex] = random_below(seed, count);
    for (uint32_t index = 0; index < TARGETS; index++) {
        lmb_morph_target *target = &targets[index];
        *target = (lmb_morph_target){.absolute = index % 3 == 0, .sparse_indices = index % 2 ? sparse[index] : NULL};
        target->positions = random_values(seed, values[index][0]);
        target->normals = random_values(seed, values[index][1]);
        target->tangents = random_values(seed, values[index][2]);
        target->position_scale = random_vec3(seed, 0.5f, 2);
        target->position_offset = random_vec3(seed, -1, 1);
        for (uint32_t value = 0, odds = 1 + random_below(seed, count); index % 2 && value < count; value++)
            if (!random_below(seed, odds)) sparse[index][target->sparse_count++] = value;
    }
    return (lmb_morph_set){targets, TARGETS, mapped ? map : NULL, mapped ? count : 0};
}

TEST(morph_targets_of_every_kind_match_the_cpu_alone_and_under_a_skin) {
    uint64_t seed = 7;
    for (uint32_t trial = 0; trial < 4; trial++) {
        rig tube =
            new_rig((rig_desc){.rings = RINGS, .joints = trial / 2 * 30, .morphs = random_morphs(&seed, trial % 2)});
        float weights[TARGETS] = {0};
        for (int active = 0; active < ACTIVE; active++)
            weights[active * 33 % TARGETS] = random_between(&seed, -0.04f, 0.06f);
        expect_ok(lmb_node_set_weights(tube.graph, tube.node, weights, TARGETS, &error), &error);
        pose_at_random(&tube, &seed, 0.3f);
        expect_gpu_matches_cpu(renderer, tube.stage, tube.actor);
        expect_ok(lmb_mesh_move_origin(tube.mesh, lmb_v3(1, -2, 0.5f), &error), &error);
        update_rig(&tube);
        expect_gpu_matches_cpu(renderer, tube.stage, tube.actor);
        lmb_stage_destroy(tube.stage);
    }
}

TEST(frames_of_bytes_take_four_a_value_on_the_gpu) {
    enum { FRAMES = 200, MAPPED = VERTICES / 2 };
    static uint8_t bytes[MAPPED][3];
    static uint32_t map[VERTICES];
    static lmb_morph_target frames[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++)
        frames[frame] = (lmb_morph_target){.positions = {bytes, .type = LMB_U8}, .absolute = true};
    uint64_t added[2];
    for (uint32_t morphed = 0; morphed < 2; morphed++) {
        rig tube = new_rig((rig_desc){.rings = RINGS, .morphs = {frames, morphed * FRAMES, map, MAPPED}});
        uint64_t before = lmb_renderer_statistics(renderer).buffer_bytes;
        expect_ok(lmb_renderer_create_buffers(renderer, tube.graph, tube.node, &error), &error);
        added[morphed] = lmb_renderer_statistics(renderer).buffer_bytes - before;
        lmb_stage_destroy(tube.stage);
    }
    assert_int_equal(added[1] - added[0], 4 * (FRAMES * MAPPED + VERTICES));
}

TEST(the_gpu_copy_follows_a_moved_origin) {
    rig tube = new_rig((rig_desc){.rings = 2});
    expect_ok(lmb_renderer_create_buffers(renderer, tube.graph, tube.node, &error), &error);
    expect_ok(lmb_mesh_move_origin(tube.mesh, lmb_v3(1, 2, 3), &error), &error);
    read_positions(&tube);
    expect_near_vec3(positions[0], lmb_v3(-1, -3, TUBE_RADIUS - 3), 1e-6);
    lmb_stage_destroy(tube.stage);
}

TEST(edited_weights_reach_the_sections) {
    rig tube = new_rig((rig_desc){.rings = 41, .joints = 41});
    set_joint(&tube, 40, unturned, lmb_v3(1, 1, 2));
    expect_ok(lmb_renderer_create_buffers(renderer, tube.graph, tube.node, &error), &error);
    expect_ok(lmb_mesh_write(tube.mesh, LMB_BONE_INDICES, 0, 1, (float[]){40, 0}, &error), &error);
    read_positions(&tube);
    expect_near_vec3(positions[0], lmb_v3(0, -1, 2 * TUBE_RADIUS), 1e-6);
    lmb_stage_destroy(tube.stage);
}

TEST(parts_deformed_on_the_cpu_read_back_too) {
    uint64_t seed = 3;
    rig tube = new_rig((rig_desc){.rings = 9, .joints = 3, .on_cpu = true});
    pose_at_random(&tube, &seed, 0.3f);
    expect_near(expect_gpu_matches_cpu(renderer, tube.stage, tube.actor), 0, 0);
    lmb_stage_destroy(tube.stage);
}

TEST(a_bad_request_is_refused_by_name) {
    lmb_stage *stage = new_stage();
    lmb_mesh_desc bare = card_desc();
    bare.attributes[LMB_NORMAL].data = NULL;
    lmb_actor_id card = put_desc(stage, &bare, unlit(1, 1, 1));
    lmb_vertex_streams normals = {.normals = &positions->x}, cramped = {&positions->x, .position_stride = 8};
    expect_error(lmb_renderer_read_vertices(renderer, stage, card, 1, &normals, &error), &error, LMB_ERROR_ARGUMENT,
                 "no part 1");
    expect_error(lmb_renderer_read_vertices(renderer, stage, card, 0, &normals, &error), &error, LMB_ERROR_ARGUMENT,
                 "out.normals");
    expect_error(lmb_renderer_read_vertices(renderer, stage, card, 0, &cramped, &error), &error, LMB_ERROR_ARGUMENT,
                 "out.position_stride is 8");
    lmb_stage_destroy(stage);
}

/* Last, since it leaves the context upset. */
TEST(buffers_and_reading_back_work_in_any_state_and_leave_it_alone) {
    static state_record record;
    uint64_t seed = 4;
    rig tube = new_rig((rig_desc){.rings = 30, .joints = 30, .morphs = swelling()});
    set_weight(&tube, 0.5f);
    pose_at_random(&tube, &seed, 0.3f);
    upset_state();
    record_state(&record);
    expect_ok(lmb_renderer_create_buffers(renderer, tube.graph, tube.node, &error), &error);
    expect_ok(lmb_mesh_center_origin(tube.mesh, &error) && lmb_renderer_update_mesh(renderer, tube.mesh, &error),
              &error);
    expect_gpu_matches_cpu(renderer, tube.stage, tube.actor);
    expect_ok(lmb_renderer_release_redundant(renderer, tube.graph, tube.node, &error), &error);
    lmb_renderer_delete_buffers(renderer, tube.graph, tube.node);
    expect_state(&record);
    glEndTransformFeedback(); /* Mesa leaks the program of one that is still under way. */
    lmb_stage_destroy(tube.stage);
}

static int start(void **state) {
    static int groups;
    int failed = groups++ ? open_embedded(state) : open_desktop(state);
    renderer = new_renderer(12, 0);
    return failed;
}

static int finish(void **state) {
    lmb_renderer_destroy(renderer);
    return close_context(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_moves_by_the_weighted_sum_of_its_bones),
        cmocka_unit_test(dual_quaternions_keep_a_twisted_tube_thick_and_bones_still_scale),
        cmocka_unit_test(random_rigs_match_the_cpu_at_any_budget),
        cmocka_unit_test(morph_targets_of_every_kind_match_the_cpu_alone_and_under_a_skin),
        cmocka_unit_test(frames_of_bytes_take_four_a_value_on_the_gpu),
        cmocka_unit_test(the_gpu_copy_follows_a_moved_origin),
        cmocka_unit_test(edited_weights_reach_the_sections),
        cmocka_unit_test(parts_deformed_on_the_cpu_read_back_too),
        cmocka_unit_test(a_bad_request_is_refused_by_name),
        cmocka_unit_test(buffers_and_reading_back_work_in_any_state_and_leave_it_alone),
    };
    const struct CMUnitTest embedded_tests[] = {
        cmocka_unit_test(random_rigs_match_the_cpu_at_any_budget),
        cmocka_unit_test(morph_targets_of_every_kind_match_the_cpu_alone_and_under_a_skin),
    };
    int failures = cmocka_run_group_tests_name("OpenGL", tests, start, finish);
    return failures + cmocka_run_group_tests_name("OpenGL ES", embedded_tests, start, finish);
}
