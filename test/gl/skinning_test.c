/* Pictures of meshes that the shaders deform, and the sections that they are drawn in. */
#include "rigs.h"

#include "support/watch.h"

#include <epoxy/gl.h>

static lmb_error error;
static watch watched;
static lmb_renderer *renderer; /* With a budget of 12. */
static shot expected, actual;
static bool with_ground; /* Its shadows take further shaders, which are slow to compile. */
static const lmb_quat unturned = {0, 0, 0, 1};

/* Neighbouring sections share a joint, so 45 joints need 4 sections of 12, or 2 of 24. */
static const rig_desc long_tube = {.rings = 45, .joints = 45};

static lmb_renderer_stats draw(const rig *tube, shot *picture) {
    lmb_view_desc view = framed_view(front_view().subject);
    view.ground = with_ground;
    take_with(renderer, tube->stage, view, picture);
    return lmb_renderer_statistics(renderer);
}

/* Draws the same pose from the CPU's vertices and through the shader, shadows and all. */
static lmb_renderer_stats expect_drawn_alike(rig_desc desc, lmb_material material, float stretch, lmb_vec3 root_scale) {
    lmb_renderer_stats stats = {0};
    for (int in_shader = 0; in_shader < 2; in_shader++) {
        uint64_t seed = 11;
        desc.on_cpu = !in_shader;
        rig tube = new_rig(desc);
        expect_ok(lmb_node_set_material(tube.graph, tube.node, &material, &error), &error);
        pose_at_random(&tube, &seed, stretch);
        scale_root(&tube, root_scale);
        stats = draw(&tube, in_shader ? &actual : &expected);
        expect((stats.streamed_bytes == 0) == in_shader);
        lmb_stage_destroy(tube.stage);
    }
    expect_between(count_differences(&expected, &actual, 2), 0, 5);
    return stats;
}

TEST(scaled_bones_are_drawn_as_matrices_in_sections_within_the_budget) {
    lmb_renderer_stats stats = expect_drawn_alike(long_tube, unlit(1, 1, 0), 0.4f, lmb_v3(1, 1, 1));
    expect(stats.bone_budget == 12 && stats.matrix_sections == 4 && stats.rigid_sections == 0);
}

TEST(twice_as_many_rigid_bones_fit_and_the_root_may_scale_unevenly_or_mirror) {
    with_ground = true;
    lmb_renderer_stats stats = expect_drawn_alike(long_tube, matte(1, 1, 0), 0, lmb_v3(-2, 0.7f, 1.3f));
    with_ground = false;
    expect(stats.rigid_bone_budget == 24 && stats.rigid_sections == 2 && stats.matrix_sections == 0);
}

TEST(dual_quaternions_are_drawn_by_their_own_shader) {
    rig_desc desc = long_tube;
    desc.dual_quaternions = true;
    assert_int_equal(expect_drawn_alike(desc, unlit(1, 1, 0), 0.4f, lmb_v3(1, 1, 1)).dual_quaternion_sections, 4);
}

TEST(ensuring_a_rigid_skeleton_switches_to_the_rigid_shader) {
    uint64_t seed = 2;
    rig tube = new_rig(long_tube);
    pose_at_random(&tube, &seed, 0.4f);
    expect(draw(&tube, &actual).rigid_sections == 0);
    expect_ok(lmb_node_ensure_rigid_skeleton(tube.graph, lmb_actor_root(tube.stage, tube.actor), &error), &error);
    scale_root(&tube, lmb_v3(3, 1, 0.5f));
    lmb_renderer_stats stats = draw(&tube, &actual);
    expect(stats.rigid_sections == 2 && stats.matrix_sections == 0);
    expect_gpu_matches_cpu(renderer, tube.stage, tube.actor);
    lmb_stage_destroy(tube.stage);
}

TEST(a_node_of_no_actor_is_drawn_with_its_skin_and_weights_unless_hidden) {
    rig tube = new_rig((rig_desc){.rings = 9, .joints = 2, .morphs = swelling(), .on_cpu = true});
    set_weight(&tube, 0.8f);
    set_joint(&tube, 1, lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 0.7f), lmb_v3(1, 1, 1));
    scale_root(&tube, lmb_v3(-1, 1, 1));
    draw(&tube, &expected);

    lmb_node_id own;
    lmb_skin skin = lmb_node_skin(tube.graph, tube.node);
    lmb_node_desc desc = {
        .position = {5, 5, 5}, .mesh = tube.mesh, .material = lmb_node_material(tube.graph, tube.node)};
    expect_ok(lmb_graph_add(tube.graph, &desc, &own, &error) && lmb_node_set_skin(tube.graph, own, &skin, &error) &&
                  lmb_node_set_weights(tube.graph, own, (float[]){0.8f}, 1, &error) &&
                  lmb_node_set_hidden(tube.graph, tube.node, true, &error),
              &error);
    update_rig(&tube);
    expect(draw(&tube, &actual).rigid_sections == 1);
    expect_between(count_differences(&expected, &actual, 2), 0, 5);

    expect_ok(lmb_node_set_hidden(tube.graph, own, true, &error), &error);
    draw(&tube, &actual);
    expect(count_differences(&expected, &actual, 2) > 1000);

    skin.joint_count = 1;
    lmb_view_desc view = front_view();
    expect_ok(lmb_node_set_hidden(tube.graph, own, false, &error) && lmb_node_set_skin(tube.graph, own, &skin, &error),
              &error);
    expect_error(lmb_renderer_capture(renderer, tube.stage, &view, (uint8_t *)actual.pixels, &error), &error,
                 LMB_ERROR_ARGUMENT, "uses joint 1, but its skin has 1");
    lmb_stage_destroy(tube.stage);
}

TEST(a_plain_node_of_no_actor_is_drawn_where_it_is) {
    lmb_stage *stage = new_stage();
    lmb_mesh *mesh = tube_mesh(&(rig_desc){.rings = 2});
    lmb_material red = unlit(1, 0, 0);
    lmb_node_desc desc = {.position = {0.6f, 0, 0}, .mesh = mesh, .material = &red};
    expect_ok(lmb_graph_add(lmb_stage_graph(stage), &desc, &(lmb_node_id){0}, &error), &error);
    take_with(renderer, stage, front_view(), &actual);
    expect_near_vec3(color_at(&actual, desc.position), lmb_v3(255, 0, 0), 0);
    expect(color_at(&actual, lmb_v3(0, 0, 0)).y > 0);
    lmb_stage_destroy(stage);
    lmb_mesh_unref(mesh);
}

TEST(a_steady_frame_allocates_and_uploads_nothing) {
    for (lmb_contents unbuffered = 0; unbuffered < 2; unbuffered++) {
        rig tube = new_rig(long_tube);
        expect_ok(lmb_mesh_set_unbuffered(tube.mesh, unbuffered ? LMB_CONTENT_ALL : 0, &error), &error);
        uint64_t uploaded = draw(&tube, &actual).uploaded_bytes;
        size_t allocations = watched.allocations;
        set_joint(&tube, 3, lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), 1), lmb_v3(1, 1, 1));
        expect(draw(&tube, &actual).uploaded_bytes == uploaded && watched.allocations == allocations);
        lmb_stage_destroy(tube.stage);
    }
}

TEST(the_default_budgets_fill_the_contexts_uniform_block_and_no_more_is_allowed) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_UNIFORM_BLOCK_SIZE, &limit);
    lmb_renderer *roomy = new_renderer(0, 0);
    lmb_renderer_stats stats = lmb_renderer_statistics(roomy);
    double room = fmin(limit, 65536);
    expect_between(64.0 * stats.bone_budget, room - 256, room);
    assert_int_equal(stats.rigid_bone_budget, 2 * stats.bone_budget);
    rig tube = new_rig((rig_desc){.rings = 256, .joints = 256});
    set_joint(&tube, 255, unturned, lmb_v3(2, 2, 2));
    expect_gpu_matches_cpu(roomy, tube.stage, tube.actor);
    lmb_stage_destroy(tube.stage);
    lmb_renderer_destroy(roomy);
    expect_error(lmb_renderer_create(&(lmb_renderer_desc){.bone_budget = stats.bone_budget + 1}, &error), &error,
                 LMB_ERROR_LIMIT, "lmb_renderer_desc.bone_budget");
    expect_error(lmb_renderer_create(&(lmb_renderer_desc){.rigid_bone_budget = UINT32_MAX}, &error), &error,
                 LMB_ERROR_LIMIT, "rigid_bone_budget");
}

TEST(a_budget_too_small_for_a_face_names_the_least_that_works) {
    rig tube = new_rig((rig_desc){.rings = 8, .joints = 10});
    lmb_renderer *cramped = new_renderer(3, 0), *enough = new_renderer(4, 4);
    expect_error(lmb_renderer_create_buffers(cramped, tube.graph, tube.node, &error), &error, LMB_ERROR_ARGUMENT,
                 "the least that works is 4");
    expect_ok(lmb_renderer_create_buffers(enough, tube.graph, tube.node, &error), &error);
    lmb_renderer_destroy(cramped);
    lmb_renderer_destroy(enough);
    lmb_stage_destroy(tube.stage);
}

static int start(void **state) {
    static int groups;
    int failed = groups++ ? open_embedded(state) : open_desktop(state);
    watch_start(&watched, NULL);
    expect_ok(renderer = lmb_renderer_create(&(lmb_renderer_desc){watched.context, 12, 0}, &error), &error);
    return failed;
}

static int finish(void **state) {
    lmb_renderer_destroy(renderer);
    watch_finish(&watched);
    return close_context(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaled_bones_are_drawn_as_matrices_in_sections_within_the_budget),
        cmocka_unit_test(twice_as_many_rigid_bones_fit_and_the_root_may_scale_unevenly_or_mirror),
        cmocka_unit_test(dual_quaternions_are_drawn_by_their_own_shader),
        cmocka_unit_test(ensuring_a_rigid_skeleton_switches_to_the_rigid_shader),
        cmocka_unit_test(a_node_of_no_actor_is_drawn_with_its_skin_and_weights_unless_hidden),
        cmocka_unit_test(a_plain_node_of_no_actor_is_drawn_where_it_is),
        cmocka_unit_test(a_steady_frame_allocates_and_uploads_nothing),
        cmocka_unit_test(the_default_budgets_fill_the_contexts_uniform_block_and_no_more_is_allowed),
        cmocka_unit_test(a_budget_too_small_for_a_face_names_the_least_that_works),
    };
    const struct CMUnitTest embedded_tests[] = {
        cmocka_unit_test(scaled_bones_are_drawn_as_matrices_in_sections_within_the_budget),
    };
    int failures = cmocka_run_group_tests_name("OpenGL", tests, start, finish);
    return failures + cmocka_run_group_tests_name("OpenGL ES", embedded_tests, start, finish);
}
