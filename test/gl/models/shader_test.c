/* Real models, deformed by the shaders. */
#include "gl/rigs.h"

#include "support/files.h"
#include "support/watch.h"

#include <limber/io.h>

#include <stdio.h>
#include <string.h>

static lmb_error error;

static lmb_actor_id add_model(lmb_stage *stage, const lmb_context *context, const char *name, bool dual) {
    lmb_model *model = lmb_model_load(shared_model(name), &(lmb_load_desc){.context = context}, &error);
    expect_ok(model, &error);
    lmb_actor_id actor;
    lmb_actor_desc desc = {.model = model, .dual_quaternions = dual, .deform_in_shader = true};
    expect_ok(lmb_stage_add(stage, &desc, &actor, &error), &error);
    lmb_model_unref(model);
    return actor;
}

TEST(animated_models_match_the_cpu_at_a_budget_of_twelve) {
    static const char *const names[] = {"gltf/Fox.glb",
                                        "gltf/CesiumMan.glb",
                                        "gltf/RobotExpressive.glb",
                                        "gltf/MorphStressTest.glb",
                                        "gltf/RecursiveSkeletons.glb",
                                        "gltf/AnimatedMorphCube.glb",
                                        "gltf/Knight.glb",
                                        "pod/man/man.pod",
                                        "pod/dragon/Dragon.pod"};
    lmb_renderer *renderer = new_renderer(12, 0);
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        double worst = 0;
        bool deformed = false;
        for (int dual = 0; dual < 2; dual++) {
            lmb_stage *stage = new_stage();
            lmb_actor_id actor = add_model(stage, NULL, names[index], dual);
            for (int frame = 0; frame < 3; frame++) {
                expect_ok(lmb_stage_update(stage, 0.37, &error), &error);
                worst = fmax(worst, expect_gpu_matches_cpu(renderer, stage, actor));
                for (int part = 0; part < lmb_actor_part_count(stage, actor); part++)
                    deformed |= lmb_actor_vertices(stage, actor, part)->deformed;
            }
            lmb_stage_destroy(stage);
        }
        expect_that(deformed, "%s never left its rest shape", names[index]);
        printf("%s: the worst gap is %.2g of its size\n", names[index], worst);
    }
    lmb_renderer_destroy(renderer);
}

/* His legs and belt were bound under an uneven scale. */
TEST(the_running_man_takes_the_rigid_shader_once_his_skeleton_is_rigid) {
    lmb_renderer *renderer = new_renderer(12, 0);
    lmb_stage *stage = new_stage();
    lmb_graph *graph = lmb_stage_graph(stage);
    lmb_actor_id man = add_model(stage, NULL, "pod/man/man.pod", false);
    expect_ok(lmb_node_ensure_rigid_skeleton(graph, lmb_actor_root(stage, man), &error), &error);
    for (int frame = 0; frame < 3; frame++) {
        expect_ok(lmb_stage_update(stage, 0.23, &error), &error);
        for (int part = 0; part < 3; part++)
            expect(lmb_node_skin_is_rigid(graph, lmb_actor_vertices(stage, man, part)->node));
        expect_gpu_matches_cpu(renderer, stage, man);
    }
    uint8_t pixels[8 * 8 * 4];
    lmb_view_desc view = {.width = 8, .height = 8, .camera = lmb_camera_framing(lmb_actor_bounds(stage, man), 1)};
    expect_ok(lmb_renderer_capture(renderer, stage, &view, pixels, &error), &error);
    lmb_renderer_stats stats = lmb_renderer_statistics(renderer);
    expect(stats.rigid_sections == 3 && stats.matrix_sections == 0);
    expect(strcmp(lmb_mesh_name(lmb_actor_vertices(stage, man, 2)->mesh), "Belt") == 0);
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(stage);
}

static size_t content_bytes(const lmb_mesh *mesh) {
    size_t bytes = (size_t)lmb_mesh_index_count(mesh) * lmb_mesh_indices(mesh).stride;
    for (int attribute = 0; attribute < LMB_ATTRIBUTE_COUNT; attribute++) {
        lmb_array array = lmb_mesh_array(mesh, attribute);
        bytes += (size_t)lmb_mesh_vertex_count(mesh) * array.components * lmb_scalar_size(array.type);
    }
    return bytes;
}

TEST(a_released_fox_gives_its_memory_back_and_still_moves_the_same) {
    static float expected[3 * 2048], actual[3 * 2048];
    watch watched;
    watch_start(&watched, NULL);
    lmb_stage *stage = new_stage();
    lmb_graph *graph = lmb_stage_graph(stage);
    lmb_actor_id whole = add_model(stage, NULL, "gltf/Fox.glb", false);
    lmb_actor_id fox = add_model(stage, watched.context, "gltf/Fox.glb", false);
    const lmb_mesh *mesh = lmb_actor_vertices(stage, fox, 0)->mesh;
    expect(lmb_mesh_vertex_count(mesh) <= 2048);
    size_t held = watched.live_bytes, content = content_bytes(mesh);
    lmb_renderer *renderer = new_renderer(12, 12);
    expect_ok(lmb_renderer_create_buffers(renderer, graph, lmb_actor_root(stage, fox), &error), &error);
    expect_ok(lmb_renderer_release_redundant(renderer, graph, lmb_actor_root(stage, fox), &error), &error);
    /* A box for each joint stays behind, for the pose's bounds. */
    expect_between(held - watched.live_bytes, 0.95 * content, content + 256);

    expect_ok(lmb_stage_update(stage, 1.3, &error), &error);
    expect_ok(lmb_actor_read_vertices(stage, whole, 0, &(lmb_vertex_streams){.positions = expected},
                                      lmb_actor_vertices(stage, whole, 0)->count, &error),
              &error);
    expect_ok(lmb_renderer_read_vertices(renderer, stage, fox, 0, &(lmb_vertex_streams){.positions = actual}, &error),
              &error);
    float size = lmb_bounds_size(lmb_mesh_bounds(mesh));
    for (size_t number = 0; number < 3 * (size_t)lmb_mesh_vertex_count(mesh); number++)
        expect_near(actual[number], expected[number], 1e-4 * size);
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(stage);
    watch_finish(&watched);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(animated_models_match_the_cpu_at_a_budget_of_twelve),
        cmocka_unit_test(the_running_man_takes_the_rigid_shader_once_his_skeleton_is_rigid),
        cmocka_unit_test(a_released_fox_gives_its_memory_back_and_still_moves_the_same),
    };
    return cmocka_run_group_tests(tests, open_desktop, close_context);
}
