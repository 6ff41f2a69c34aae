#include "support/expect.h"
#include "support/files.h"
#include "support/watch.h"

#include <limber/io.h>

#include <stdlib.h>

enum { COPIES = 1000 };

static lmb_error error;

static lmb_stage *start(watch *watched, lmb_model **fox) {
    watch_start(watched, NULL);
    lmb_load_desc load = {.context = watched->context, .skip_pixels = true};
    *fox = lmb_model_load(shared_model("gltf/Fox.glb"), &load, &error);
    expect_ok(*fox, &error);
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = watched->context}, &error);
    expect_ok(stage, &error);
    return stage;
}

static void finish(watch *watched, lmb_stage *stage, lmb_model *fox) {
    lmb_stage_destroy(stage);
    lmb_model_unref(fox);
    watch_finish(watched);
}

static lmb_mesh *mesh_of(const lmb_model *fox) { return (lmb_mesh *)lmb_model_data(fox)->meshes[0].primitives[0].mesh; }

/* The bytes that this many more foxes take. */
static size_t add_foxes(const watch *watched, lmb_stage *stage, lmb_actor_desc desc, int count) {
    size_t before = watched->live_bytes;
    for (int i = 0; i < count; i++) {
        lmb_actor_id id;
        expect_ok(lmb_stage_add(stage, &desc, &id, &error), &error);
        expect_ok(lmb_actor_set_clip_time(stage, id, 0.001 * i, &error), &error);
    }
    expect_ok(lmb_stage_update(stage, 1.0 / 60, &error), &error);
    return watched->live_bytes - before;
}

TEST(a_thousand_foxes_hold_one_copy_of_the_rest_vertices_and_skin_data) {
    watch watched;
    lmb_model *fox;
    lmb_stage *stage = start(&watched, &fox);
    size_t first = add_foxes(&watched, stage, (lmb_actor_desc){.model = fox}, 1);
    size_t each = add_foxes(&watched, stage, (lmb_actor_desc){.model = fox}, COPIES - 1) / (COPIES - 1);

    const lmb_mesh *mesh = mesh_of(fox);
    size_t positions = lmb_mesh_vertex_count(mesh) * sizeof(lmb_vec3), output = 0;
    int count = 0;
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation; count++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, id, 0);
        expect(lmb_actor_part_count(stage, id) == 1 && part->mesh == mesh && part->deformed && !part->tangents);
        output = part->normals ? 2 * positions : positions;
    }
    assert_int_equal(count, COPIES);
    print_message("first fox %zu bytes; each other %zu, of which skinned vertices %zu\n", first, each, output);
    /* Decoded vertices and skin data each hold the positions. The first fox pays for both, and no other has room for
     * either. */
    expect(first > each + 2 * positions);
    expect(each >= output && each - output < positions);

    finish(&watched, stage, fox);
}

TEST(a_thousand_foxes_left_to_a_shader_hold_one_copy_of_the_vertices_and_after_a_release_none) {
    watch watched;
    lmb_model *fox;
    lmb_stage *stage = start(&watched, &fox);
    lmb_mesh *mesh = mesh_of(fox);
    lmb_actor_desc desc = {.model = fox, .deform_in_shader = true};
    size_t first = add_foxes(&watched, stage, desc, 1),
           each = add_foxes(&watched, stage, desc, COPIES - 1) / (COPIES - 1);
    size_t positions = lmb_mesh_vertex_count(mesh) * sizeof(lmb_vec3);
    expect(first < each + positions / 2 && each < positions * 2 / 3);

    /* The mesh keeps a box for each of its 24 joints, and for each pair of them that share vertices. */
    size_t content = (size_t)lmb_mesh_vertex_count(mesh) * lmb_mesh_array(mesh, LMB_POSITION).stride, kept = 4096;
    size_t before = watched.live_bytes;
    expect(lmb_mesh_is_interleaved(mesh) && !lmb_mesh_index_count(mesh));
    expect_ok(lmb_mesh_release(mesh, LMB_CONTENT_ALL, &error) && lmb_stage_update(stage, 0.1, &error), &error);
    print_message("first fox %zu bytes; each other %zu; a release of %zu frees %zu\n", first, each, content,
                  before - watched.live_bytes);
    expect_between(before - watched.live_bytes, content - kept, content);
    expect(add_foxes(&watched, stage, desc, 10) / 10 <= each);
    finish(&watched, stage, fox);
}

TEST(a_running_foxs_shader_bounds_are_near_the_smallest) {
    for (int dual = 0; dual < 2; dual++) {
        watch watched;
        lmb_model *fox;
        lmb_stage *stage = start(&watched, &fox);
        lmb_actor_desc desc = {.model = fox, .clip = "Run", .dual_quaternions = dual, .deform_in_shader = true};
        lmb_actor_id id;
        expect_ok(lmb_stage_add(stage, &desc, &id, &error), &error);
        float worst = 0;
        for (int frame = 0; frame < 24; frame++) {
            expect_ok(lmb_stage_update(stage, 0.05, &error), &error);
            lmb_bounds given = lmb_actor_vertices(stage, id, 0)->bounds, smallest = lmb_actor_bounds(stage, id);
            lmb_vec3 below = lmb_v3_sub(smallest.min, given.min), above = lmb_v3_sub(given.max, smallest.max);
            lmb_vec3 least = lmb_v3_min(below, above), most = lmb_v3_max(below, above);
            expect(least.x >= 0 && least.y >= 0 && least.z >= 0);
            worst = lmb_max(worst, lmb_max(most.x, lmb_max(most.y, most.z)) / lmb_bounds_size(smallest));
        }
        print_message("the furthest side is out by %.3f of the fox's size\n", worst);
        expect_between(worst, 0, dual ? 0.25 : 0.15);
        finish(&watched, stage, fox);
    }
}

TEST(a_fox_left_to_a_shader_is_written_as_any_other_until_it_is_released) {
    char *written[2];
    for (int in_shader = 0; in_shader < 2; in_shader++) {
        watch watched;
        lmb_model *fox;
        lmb_stage *stage = start(&watched, &fox);
        add_foxes(&watched, stage, (lmb_actor_desc){.model = fox, .deform_in_shader = in_shader}, 2);
        expect_ok(lmb_stage_write_obj(stage, scratch_path("fox.obj"), NULL, &error), &error);
        size_t size;
        expect(written[in_shader] = read_whole_file(scratch_path("fox.obj"), &size));
        expect_ok(lmb_mesh_release(mesh_of(fox), LMB_CONTENT_ALL, &error), &error);
        if (in_shader)
            expect_error(lmb_stage_write_obj(stage, scratch_path("fox.obj"), NULL, &error), &error, LMB_ERROR_RELEASED,
                         "positions");
        finish(&watched, stage, fox);
    }
    assert_string_equal(written[1], written[0]);
    for (int i = 0; i < 2; i++) free(written[i]);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_foxes_hold_one_copy_of_the_rest_vertices_and_skin_data),
        cmocka_unit_test(a_thousand_foxes_left_to_a_shader_hold_one_copy_of_the_vertices_and_after_a_release_none),
        cmocka_unit_test(a_running_foxs_shader_bounds_are_near_the_smallest),
        cmocka_unit_test(a_fox_left_to_a_shader_is_written_as_any_other_until_it_is_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
