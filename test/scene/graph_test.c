#include "support/expect.h"
#include "support/watch.h"

#include <stdio.h>
#include <string.h>

static lmb_error error;
static const lmb_node_id none = {0};

static lmb_graph *new_graph(const lmb_context *context) {
    lmb_graph *graph = lmb_graph_create(context, &error);
    expect_ok(graph, &error);
    return graph;
}

static lmb_node_id add(lmb_graph *graph, lmb_node_desc desc) {
    lmb_node_id id;
    expect_ok(lmb_graph_add(graph, &desc, &id, &error), &error);
    return id;
}

static bool same(lmb_node_id a, lmb_node_id b) { return a.index == b.index && a.generation == b.generation; }

static lmb_vec3 world_position(const lmb_graph *graph, lmb_node_id node) {
    lmb_mat4 world = lmb_node_world(graph, node);
    return lmb_mat4_point(&world, lmb_v3(0, 0, 0));
}

static lmb_mesh *new_point(const lmb_context *context) {
    lmb_mesh_desc desc = {.context = context, .vertex_count = 1, .topology = LMB_POINTS};
    desc.attributes[LMB_POSITION].data = (const float[]){0, 0, 0};
    return lmb_mesh_create(&desc, &error);
}

TEST(a_child_is_scaled_turned_and_moved_by_its_parent) {
    lmb_graph *graph = new_graph(NULL);
    /* A quarter turn about z, though not of unit length. */
    lmb_node_id parent =
        add(graph, (lmb_node_desc){.position = {10, 0, 0}, .rotation = {0, 0, 3, 3}, .scale = {2, 3, 4}});
    lmb_node_id child = add(graph, (lmb_node_desc){.parent = parent, .position = {1, 1, 1}});
    expect_near_vec3(world_position(graph, child), lmb_v3(7, 2, 4), 1e-5);

    lmb_transform rest = lmb_transform_identity();
    expect_ok(lmb_node_set_transform(graph, parent, &rest, &error), &error);
    expect_near_vec3(world_position(graph, child), lmb_v3(7, 2, 4), 1e-5);
    lmb_graph_update(graph);
    expect_near_vec3(world_position(graph, child), lmb_v3(1, 1, 1), 0);
    lmb_graph_destroy(graph);
}

TEST(a_stale_id_reads_as_nothing_even_after_its_slot_is_reused) {
    lmb_graph *graph = new_graph(NULL);
    lmb_node_id old = add(graph, (lmb_node_desc){.name = "old", .position = {1, 2, 3}});
    lmb_graph_remove(graph, old);
    lmb_node_id fresh = add(graph, (lmb_node_desc){.name = "fresh", .position = {1, 2, 3}});
    lmb_graph_remove(graph, old);
    expect(lmb_node_exists(graph, fresh) && !lmb_node_exists(graph, old) && !lmb_node_is_visible(graph, old));
    assert_string_equal(lmb_node_name(graph, old), "");
    expect(same(lmb_node_first_child(graph, old), none) && same(lmb_node_find(graph, old, "fresh"), none));
    expect(!lmb_node_mesh(graph, old) && !lmb_node_material(graph, old) && !lmb_node_skin(graph, old).joint_count);
    expect_near_vec3(world_position(graph, old), lmb_v3(0, 0, 0), 0);
    expect_error(lmb_node_set_hidden(graph, old, true, &error), &error, LMB_ERROR_ARGUMENT, "removed");
    expect_error(lmb_node_set_parent(graph, fresh, old, &error), &error, LMB_ERROR_ARGUMENT, "parent");
    expect_error(lmb_graph_add(graph, &(lmb_node_desc){.parent = old}, NULL, &error), &error, LMB_ERROR_ARGUMENT,
                 "parent");
    lmb_graph_destroy(graph);
}

TEST(numbers_that_are_not_finite_are_refused_and_change_nothing) {
    lmb_graph *graph = new_graph(NULL);
    expect_error(lmb_graph_add(graph, &(lmb_node_desc){.scale.y = NAN}, NULL, &error), &error, LMB_ERROR_ARGUMENT,
                 "scale");
    expect(same(lmb_node_first_child(graph, none), none));
    lmb_node_id arm = add(graph, (lmb_node_desc){.name = "arm", .position.x = 5});
    expect_error(lmb_node_set_transform(graph, arm, &(lmb_transform){.rotation.x = INFINITY}, &error), &error,
                 LMB_ERROR_ARGUMENT, "node \"arm\": rotation");
    expect(lmb_node_transform(graph, arm).position.x == 5);
    expect_error(lmb_node_set_weights(graph, arm, (float[]){0, NAN}, 2, &error), &error, LMB_ERROR_ARGUMENT, "weights");
    expect(!lmb_node_weights(graph, arm, NULL));
    lmb_graph_destroy(graph);
}

TEST(a_name_of_any_length_stays_put_while_the_graph_grows) {
    static char long_name[100000];
    memset(long_name, 'x', sizeof long_name - 1);
    lmb_graph *graph = new_graph(NULL);
    const char *first = lmb_node_name(graph, add(graph, (lmb_node_desc){.name = "Oberschenkel ü"}));
    const char *second = lmb_node_name(graph, add(graph, (lmb_node_desc){.name = long_name}));
    for (int i = 0; i < 1000; i++) {
        lmb_node_id other = add(graph, (lmb_node_desc){.name = "other"});
        if (i % 2) lmb_graph_remove(graph, other);
    }
    assert_string_equal(first, "Oberschenkel ü");
    assert_string_equal(second, long_name);
    lmb_graph_destroy(graph);
}

TEST(a_chain_of_any_depth_is_safe_precise_and_small) {
    enum { COUNT = 200000 };
    watch watched;
    watch_start(&watched, NULL);
    lmb_graph *graph = new_graph(watched.context);
    lmb_node_id tip = none;
    double least_bytes = INFINITY;
    for (int i = 1; i <= COUNT; i++) {
        char name[32];
        snprintf(name, sizeof name, "bone_%d", i);
        tip = add(graph, (lmb_node_desc){.name = name, .parent = tip, .position.y = 0.1f});
        least_bytes = fmin(least_bytes, (double)watched.live_bytes / i); /* When the table has no spare room. */
    }
    expect_between(least_bytes, 64, 170);
    lmb_graph_update(graph);
    expect_near(world_position(graph, tip).y, COUNT * (double)0.1f, 2e-3); /* Floats would be out by metres. */
    lmb_node_id root = lmb_node_first_child(graph, none);
    expect(same(lmb_node_find(graph, root, "bone_200000"), tip));
    expect_ok(lmb_node_set_hidden(graph, root, true, &error), &error);
    expect(!lmb_node_is_visible(graph, tip));
    expect_error(lmb_node_set_parent(graph, root, tip, &error), &error, LMB_ERROR_ARGUMENT, "beneath itself");
    lmb_graph_remove(graph, root);
    expect(!lmb_node_exists(graph, tip));
    lmb_graph_destroy(graph);
    watch_finish(&watched);
}

TEST(a_node_keeps_its_mesh_and_images_after_the_caller_lets_go) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_graph *graph = new_graph(watched.context);
    lmb_image_desc pixel = {.context = watched.context, .width = 1, .height = 1, .pixels = (uint8_t[]){1, 2, 3, 4}};
    lmb_image *image = lmb_image_create(&pixel, &error);
    lmb_mesh *mesh = new_point(watched.context);
    lmb_material material = lmb_material_default();
    material.textures[LMB_TEXTURE_NORMAL].image = image;
    lmb_node_id node = add(graph, (lmb_node_desc){.mesh = mesh, .material = &material});
    lmb_image_unref(image);
    lmb_mesh_unref(mesh);

    expect_ok(lmb_node_set_material(graph, node, lmb_node_material(graph, node), &error), &error);
    const lmb_image_desc *kept = lmb_image_data(lmb_node_material(graph, node)->textures[LMB_TEXTURE_NORMAL].image);
    expect(kept->pixels != pixel.pixels && kept->pixels[3] == 4 && !*kept->name && !*kept->mime_type);
    expect(lmb_mesh_vertex_count(lmb_node_mesh(graph, node)) == 1);

    material.textures[0].uv_set = LMB_UV_SETS;
    expect_error(lmb_node_set_material(graph, node, &material, &error), &error, LMB_ERROR_ARGUMENT, "uv_set");
    expect_error(lmb_node_set_material(graph, add(graph, (lmb_node_desc){0}), NULL, &error), &error, LMB_ERROR_ARGUMENT,
                 "no mesh");
    lmb_graph_destroy(graph);
    watch_finish(&watched);
}

TEST(an_image_past_the_limit_is_refused_before_it_is_read) {
    lmb_image_desc huge = {.width = 16385, .height = 1, .pixels = (uint8_t[4]){0}};
    expect_error(lmb_image_create(&huge, &error), &error, LMB_ERROR_LIMIT, "16384");
}

TEST(weights_and_skins_come_from_the_parent_unless_a_node_has_its_own) {
    lmb_graph *graph = new_graph(NULL);
    lmb_mesh *mesh = new_point(NULL);
    lmb_node_id group = add(graph, (lmb_node_desc){0}), bone = add(graph, (lmb_node_desc){.position = {0, 5, 0}});
    lmb_node_id skinned = add(graph, (lmb_node_desc){.parent = group, .mesh = mesh});
    lmb_node_id prop = add(graph, (lmb_node_desc){.parent = skinned, .mesh = mesh});
    lmb_mat4 bind = lmb_mat4_identity(), joint;
    bind.m[0] = 2;
    bind.m[13] = -1;
    expect_ok(lmb_node_set_skin(graph, group, &(lmb_skin){&bone, &bind, 1}, &error), &error);
    expect_ok(lmb_node_set_weights(graph, group, (float[]){0.25f, 1}, 2, &error), &error);

    uint32_t count;
    expect(lmb_node_weights(graph, skinned, &count)[0] == 0.25f && count == 2);
    expect(!lmb_node_weights(graph, prop, &count) && count == 0);
    lmb_node_joint_matrices(graph, skinned, &joint);
    expect_near_vec3(lmb_mat4_point(&joint, lmb_v3(1, 1, 1)), lmb_v3(2, 5, 1), 0);

    expect_ok(lmb_node_set_weights(graph, skinned, (float[]){0.5f}, 1, &error), &error);
    expect(lmb_node_weights(graph, skinned, &count)[0] == 0.5f && count == 1);
    expect_ok(lmb_node_set_skin(graph, skinned, &(lmb_skin){&bone, NULL, 1}, &error), &error);
    expect(!lmb_node_skin(graph, skinned).inverse_binds && !lmb_node_skin(graph, prop).joint_count);
    expect_ok(lmb_node_set_skin(graph, skinned, &(lmb_skin){0}, &error), &error);
    expect(!lmb_node_skin(graph, skinned).joint_count);
    expect_ok(lmb_node_set_skin(graph, skinned, NULL, &error), &error);
    expect(lmb_node_skin(graph, skinned).inverse_binds);
    lmb_mesh_unref(mesh);
    lmb_graph_destroy(graph);
}

static bool build_graph(const lmb_context *context, void *mesh, lmb_error *failure) {
    lmb_image_desc file = {.context = context, .name = "skin", .encoded = (char[1000]){0}, .encoded_size = 1000};
    lmb_image *image = lmb_image_create(&file, failure);
    lmb_graph *graph = image ? lmb_graph_create(context, failure) : NULL;
    bool built = graph != NULL;
    lmb_node_id node = none;
    for (int i = 0; built && i < 12; i++)
        built = lmb_graph_add(graph, &(lmb_node_desc){.name = "node", .parent = node, .mesh = i % 2 ? mesh : NULL},
                              &node, failure) &&
                lmb_node_set_skin(graph, node, &(lmb_skin){&node, NULL, 1}, failure) &&
                lmb_node_set_weights(graph, node, (float[]){1}, 1, failure);
    lmb_graph_destroy(graph);
    lmb_image_unref(image);
    return built;
}

TEST(any_allocation_may_be_refused) {
    lmb_mesh *mesh = new_point(NULL);
    expect_survives_each_refusal(build_graph, mesh);
    lmb_mesh_unref(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_is_scaled_turned_and_moved_by_its_parent),
        cmocka_unit_test(a_stale_id_reads_as_nothing_even_after_its_slot_is_reused),
        cmocka_unit_test(numbers_that_are_not_finite_are_refused_and_change_nothing),
        cmocka_unit_test(a_name_of_any_length_stays_put_while_the_graph_grows),
        cmocka_unit_test(a_chain_of_any_depth_is_safe_precise_and_small),
        cmocka_unit_test(a_node_keeps_its_mesh_and_images_after_the_caller_lets_go),
        cmocka_unit_test(an_image_past_the_limit_is_refused_before_it_is_read),
        cmocka_unit_test(weights_and_skins_come_from_the_parent_unless_a_node_has_its_own),
        cmocka_unit_test(any_allocation_may_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
