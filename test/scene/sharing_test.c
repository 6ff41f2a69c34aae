#include "arm.h"
#include "support/random.h"
#include "support/watch.h"

static lmb_error error;
static const lmb_node_id none = {0};
static const lmb_vec3 one = {1, 1, 1};

static lmb_node_id copy_of(lmb_graph *graph, lmb_node_id node, lmb_node_id parent) {
    lmb_node_id copy;
    expect_ok(lmb_graph_copy(graph, node, parent, &copy, &error), &error);
    return copy;
}

/* Takes over the caller's reference. */
static lmb_node_id add_mesh(lmb_graph *graph, lmb_mesh *mesh) {
    lmb_node_id node;
    expect_ok(mesh && lmb_graph_add(graph, &(lmb_node_desc){.name = "it", .mesh = mesh}, &node, &error), &error);
    lmb_mesh_unref(mesh);
    return node;
}

TEST(a_thousand_copies_hold_one_set_of_vertices) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_graph *graph = lmb_graph_create(watched.context, &error);
    lmb_shape_desc shape = {.context = watched.context, .columns = 199, .rows = 199};
    lmb_node_id node = add_mesh(graph, lmb_mesh_create_shape(&shape, &error));
    size_t one_copy = watched.live_bytes;
    for (int i = 0; i < 1000; i++)
        expect(lmb_node_mesh(graph, copy_of(graph, node, none)) == lmb_node_mesh(graph, node));
    expect_between(watched.live_bytes, one_copy, 1.5 * one_copy);
    lmb_graph_destroy(graph);
    watch_finish(&watched);
}

TEST(a_copy_starts_alike_and_has_its_own_transform_colour_and_texture) {
    lmb_graph *graph = lmb_graph_create(NULL, &error);
    lmb_node_id node = add_mesh(graph, lmb_mesh_create_shape(NULL, &error));
    lmb_image *image =
        lmb_image_create(&(lmb_image_desc){.width = 1, .height = 1, .pixels = (const uint8_t[4]){0}}, &error);
    lmb_material material = lmb_material_default();
    material.color.x = 0.25f;
    material.textures[LMB_TEXTURE_COLOR].image = image;
    expect_ok(image && lmb_node_set_material(graph, node, &material, &error), &error);
    lmb_image_unref(image);
    set_pose(graph, node, lmb_v3(1, 2, 3), 0, lmb_v3(0, 0, 0));
    expect_ok(lmb_node_set_hidden(graph, node, true, &error), &error);
    expect_ok(lmb_node_set_weights(graph, node, (const float[]){0.5f}, 1, &error), &error);

    lmb_node_id copy = copy_of(graph, node, none);
    set_pose(graph, node, one, 0, one);
    expect_ok(lmb_node_set_material(graph, node, NULL, &error), &error);
    expect_ok(lmb_node_set_weights(graph, node, (const float[]){1}, 1, &error), &error);

    assert_string_equal(lmb_node_name(graph, copy), "it");
    expect_near_vec3(lmb_node_transform(graph, copy).scale, lmb_v3(0, 0, 0), 0);
    expect(lmb_node_world(graph, copy).m[14] == 3 && !lmb_node_is_visible(graph, copy));
    expect(lmb_node_weights(graph, copy, NULL)[0] == 0.5f && lmb_node_material(graph, copy)->color.x == 0.25f);
    expect(lmb_image_data(lmb_node_material(graph, copy)->textures[LMB_TEXTURE_COLOR].image)->width == 1);
    expect(!lmb_node_material(graph, node)->textures[LMB_TEXTURE_COLOR].image);
    lmb_graph_destroy(graph);
}

TEST(a_copied_skin_follows_the_copied_bones_and_outlives_the_original) {
    arm a = arm_create(NULL);
    for (int round = 1; round <= 2; round++) {
        lmb_node_id copy = copy_of(a.graph, a.root, none);
        set_pose(a.graph, lmb_node_find(a.graph, copy, "Lower"), lmb_v3(1, round, 0), 0, one);
        expect_near_vec3(arm_hand(a.graph, a.skin), lmb_v3(2, 0, 0), 0);
        if (round == 2) lmb_graph_remove(a.graph, a.root);
        expect_near_vec3(arm_hand(a.graph, lmb_node_find(a.graph, copy, "Skin")), lmb_v3(2, round, 0), 0);
        expect_near_vec3(arm_hand(a.graph, lmb_node_find(a.graph, copy, "Sleeve")), lmb_v3(2, round, 0), 0);
    }
    lmb_graph_destroy(a.graph);
}

TEST(bones_outside_the_copy_stay_the_originals) {
    arm a = arm_create(NULL);
    expect(lmb_node_skin(a.graph, copy_of(a.graph, a.skin, none)).joints == lmb_node_skin(a.graph, a.skin).joints);
    expect_ok(lmb_node_set_parent(a.graph, a.skin, a.lower, &error), &error);
    lmb_node_id lower = copy_of(a.graph, a.lower, a.twist);
    lmb_skin skin = lmb_node_skin(a.graph, lmb_node_first_child(a.graph, lower));
    expect(skin.joint_count == 2 && same_node(skin.joints[0], a.upper) && same_node(skin.joints[1], lower));
    lmb_graph_destroy(a.graph);
}

TEST(a_mesh_copied_away_from_its_parent_keeps_the_skin_and_weights_it_had_from_there) {
    arm a = arm_create(NULL);
    lmb_skin skin = lmb_node_skin(a.graph, a.skin);
    expect_ok(lmb_node_set_skin(a.graph, a.root, &skin, &error), &error);
    expect_ok(lmb_node_set_skin(a.graph, a.skin, NULL, &error), &error);
    expect_ok(lmb_node_set_weights(a.graph, a.root, (const float[]){0.5f}, 1, &error), &error);
    lmb_node_id away = copy_of(a.graph, a.skin, none), beside = copy_of(a.graph, a.skin, a.root);
    expect_ok(lmb_node_set_weights(a.graph, a.root, (const float[]){1}, 1, &error), &error);
    expect_near_vec3(arm_hand(a.graph, away), lmb_v3(2, 0, 0), 0);
    expect(lmb_node_weights(a.graph, away, NULL)[0] == 0.5f && lmb_node_weights(a.graph, beside, NULL)[0] == 1);
    lmb_graph_destroy(a.graph);
}

TEST(a_subtree_can_be_copied_into_itself_keeping_its_order) {
    arm a = arm_create(NULL);
    lmb_node_id copy = copy_of(a.graph, a.root, a.lower);
    expect(same_node(lmb_node_parent(a.graph, copy), a.lower));
    lmb_node_id child = lmb_node_first_child(a.graph, copy);
    const char *names[] = {"Upper", "Skin", "Sleeve", ""};
    for (int i = 0; i < 4; i++, child = lmb_node_next_sibling(a.graph, child))
        assert_string_equal(lmb_node_name(a.graph, child), names[i]);
    expect(same_node(lmb_node_first_child(a.graph, lmb_node_find(a.graph, copy, "Lower")), none));
    expect_near_vec3(arm_hand(a.graph, lmb_node_find(a.graph, copy, "Skin")), lmb_v3(3, 0, 0), 0);
    lmb_graph_remove(a.graph, copy);
    expect_error(lmb_graph_copy(a.graph, copy, none, NULL, &error), &error, LMB_ERROR_ARGUMENT, "removed");
    expect_error(lmb_graph_copy(a.graph, a.root, copy, NULL, &error), &error, LMB_ERROR_ARGUMENT, "parent");
    lmb_graph_destroy(a.graph);
}

static bool copy_arm(const lmb_context *context, void *data, lmb_error *failure) {
    (void)data;
    arm a;
    bool copied = arm_try_create(context, &a, failure);
    if (copied) {
        copied = lmb_graph_copy(a.graph, a.root, none, NULL, failure);
        expect(lmb_node_exists(a.graph, lmb_node_next_sibling(a.graph, a.root)) == copied);
    }
    copied = copied && lmb_node_describe(a.graph, none, 1, NULL, 0, failure);
    lmb_graph_destroy(a.graph);
    return copied;
}

TEST(a_copy_that_runs_out_of_memory_leaves_nothing) { expect_survives_each_refusal(copy_arm, NULL); }

enum { THROUGH_ARRAY, THROUGH_MESH, THROUGH_NODE, WAYS };

static void write_and_read_back(lmb_graph *graph, lmb_node_id node, lmb_attribute attribute, int way, uint64_t *seed) {
    lmb_mesh *mesh = lmb_node_mesh(graph, node);
    lmb_array array = lmb_mesh_array(mesh, attribute);
    uint32_t vertex = random_below(seed, 3);
    float value[4], read[WAYS][4];
    for (int c = 0; c < 4; c++) value[c] = random_below(seed, 200);
    expect_ok(way == THROUGH_ARRAY  ? lmb_array_write(&array, vertex, 1, array.components, value, &error)
              : way == THROUGH_MESH ? lmb_mesh_write(mesh, attribute, vertex, 1, value, &error)
                                    : lmb_node_write(graph, node, attribute, vertex, 1, value, &error),
              &error);
    lmb_array_read(&array, vertex, 1, array.components, read[THROUGH_ARRAY]);
    expect_ok(lmb_mesh_read(mesh, attribute, vertex, 1, read[THROUGH_MESH], &error), &error);
    expect_ok(lmb_node_read(graph, node, attribute, vertex, 1, read[THROUGH_NODE], &error), &error);
    for (int r = 0; r < WAYS; r++) assert_memory_equal(read[r], value, array.components * sizeof(float));
}

TEST(every_attribute_is_read_and_written_through_the_array_the_mesh_or_the_node) {
    static const float zeros[3][4];
    const lmb_scalar types[] = {LMB_F32, LMB_U8, LMB_I16, LMB_U32};
    lmb_graph *graph = lmb_graph_create(NULL, &error);
    uint64_t seed = 1;
    for (int round = 0; round < 8; round++) {
        lmb_mesh_desc desc = {.vertex_count = 3, .separate = round % 2};
        for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++)
            desc.attributes[a] = (lmb_array){.data = zeros, .type = types[(a + round / 2) % 4]};
        lmb_node_id node = add_mesh(graph, lmb_mesh_create(&desc, &error));
        for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++)
            for (int way = 0; way < WAYS; way++) write_and_read_back(graph, node, a, way, &seed);
    }
    lmb_graph_destroy(graph);
}

TEST(a_node_reports_the_counts_and_faces_of_its_mesh) {
    arm a = arm_create(NULL);
    lmb_node_id box = add_mesh(a.graph, lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_BOX}, &error));
    expect(lmb_node_vertex_count(a.graph, box) == 24 && lmb_node_index_count(a.graph, box) == 36);
    expect(lmb_node_face_count(a.graph, box) == 12 && lmb_node_index_count(a.graph, a.skin) == 0);
    expect(!lmb_node_vertex_count(a.graph, a.root) && !lmb_node_face_count(a.graph, none));
    lmb_face face;
    expect_ok(lmb_node_face(a.graph, a.skin, 1, &face, &error), &error);
    expect_near_vec3(face.center, lmb_v3(4 / 3.0f, 1 / 3.0f, 0), 1e-6);
    expect_near_vec3(face.normal, lmb_v3(0, 0, 1), 0);
    expect_error(lmb_node_face(a.graph, a.root, 0, &face, &error), &error, LMB_ERROR_ARGUMENT, "\"Arm\" has no mesh");
    expect_error(lmb_node_read(a.graph, none, LMB_POSITION, 0, 0, NULL, &error), &error, LMB_ERROR_ARGUMENT,
                 "names none");
    lmb_graph_destroy(a.graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_copies_hold_one_set_of_vertices),
        cmocka_unit_test(a_copy_starts_alike_and_has_its_own_transform_colour_and_texture),
        cmocka_unit_test(a_copied_skin_follows_the_copied_bones_and_outlives_the_original),
        cmocka_unit_test(bones_outside_the_copy_stay_the_originals),
        cmocka_unit_test(a_mesh_copied_away_from_its_parent_keeps_the_skin_and_weights_it_had_from_there),
        cmocka_unit_test(a_subtree_can_be_copied_into_itself_keeping_its_order),
        cmocka_unit_test(a_copy_that_runs_out_of_memory_leaves_nothing),
        cmocka_unit_test(every_attribute_is_read_and_written_through_the_array_the_mesh_or_the_node),
        cmocka_unit_test(a_node_reports_the_counts_and_faces_of_its_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
