#include "support/expect.h"
#include "support/files.h"
#include "support/watch.h"

#include <limber/io.h>

enum { COPIES = 1000 };

static lmb_error error;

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
    watch_start(&watched, NULL);
    lmb_load_desc load = {.context = watched.context, .skip_pixels = true};
    lmb_model *fox = lmb_model_load(shared_model("gltf/Fox.glb"), &load, &error);
    expect_ok(fox, &error);
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = watched.context}, &error);
    expect_ok(stage, &error);
    size_t first = add_foxes(&watched, stage, (lmb_actor_desc){.model = fox}, 1);
    size_t each = add_foxes(&watched, stage, (lmb_actor_desc){.model = fox}, COPIES - 1) / (COPIES - 1);

    const lmb_mesh *mesh = lmb_model_data(fox)->meshes[0].primitives[0].mesh;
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

    lmb_stage_destroy(stage);
    lmb_model_unref(fox);
    watch_finish(&watched);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_foxes_hold_one_copy_of_the_rest_vertices_and_skin_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
