#include "arm.h"
#include "support/random.h"

static lmb_error error;
static lmb_graph *graph;
static const lmb_node_id none = {0};

static int create_graph(void **state) {
    (void)state;
    return !(graph = lmb_graph_create(NULL, &error));
}

static int destroy_graph(void **state) {
    (void)state;
    lmb_graph_destroy(graph);
    return 0;
}

static lmb_node_id add(lmb_node_desc desc) {
    lmb_node_id id;
    expect_ok(lmb_graph_add(graph, &desc, &id, &error), &error);
    return id;
}

static lmb_node_id add_car(lmb_vec3 scale) {
    lmb_quat quarter_turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), (float)LMB_PI / 2);
    return add((lmb_node_desc){"car", .position = {1, 2, 3}, .rotation = quarter_turn, .scale = scale});
}

static void expect_world(lmb_node_id node, lmb_mat4 expected) {
    lmb_graph_update(graph);
    lmb_mat4 world = lmb_node_world(graph, node);
    for (int i = 0; i < 16; i++) expect_near(world.m[i], expected.m[i], 1e-5);
}

static void expect_unturned(lmb_node_id node, lmb_vec3 position, lmb_vec3 scale) {
    expect_world(node, lmb_mat4_from_transform(&(lmb_transform){position, {0, 0, 0, 1}, scale}));
}

TEST(a_gyroscope_travels_and_scales_with_its_parent_but_does_not_turn) {
    lmb_vec3 twice = {2, 2, 2};
    lmb_node_id gyroscope = add((lmb_node_desc){.parent = add_car(twice), .position = {1, 0, 0}, .gyroscope = true});
    expect_unturned(gyroscope, lmb_v3(1, 2, 1), twice);
    expect_unturned(add((lmb_node_desc){.parent = gyroscope, .position = {0, 0, 1}}), lmb_v3(1, 2, 3), twice);
}

TEST(a_scale_of_zero_flattens_a_gyroscope_and_leaves_it_finite) {
    lmb_node_id car = add_car(lmb_v3(2, 0, 3));
    lmb_node_id gyroscope = add((lmb_node_desc){.parent = car, .position = {1, 1, 0}, .gyroscope = true});
    expect_unturned(gyroscope, lmb_v3(1, 2, 1), lmb_v3(2, 0, 3));
    set_pose(graph, gyroscope, lmb_v3(0, 0, 0), 0, lmb_v3(0, 1, 1));
    expect_unturned(gyroscope, lmb_v3(1, 2, 3), lmb_v3(0, 0, 3));
    set_pose(graph, car, lmb_v3(4, 5, 6), 1, lmb_v3(0, 0, 0));
    expect_unturned(gyroscope, lmb_v3(4, 5, 6), lmb_v3(0, 0, 0));
}

TEST(a_copy_is_a_gyroscope_and_is_described_as_one) {
    lmb_node_id car = add_car(lmb_v3(1, 1, 1)), copy;
    lmb_mesh *box = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_BOX}, &error);
    lmb_node_id mount = add((lmb_node_desc){"mount", car, .gyroscope = true});
    add((lmb_node_desc){"compass", car, .mesh = box, .gyroscope = true});
    lmb_mesh_unref(box);
    char text[256];
    expect_ok(lmb_node_describe(graph, car, 0, text, sizeof text, &error), &error);
    assert_string_equal(text, "node \"car\" #0\n  gyroscope \"mount\" #1\n  mesh \"compass\" #2, gyroscope\n");
    expect_ok(lmb_graph_copy(graph, mount, car, &copy, &error), &error);
    expect_unturned(copy, lmb_v3(1, 2, 3), lmb_v3(1, 1, 1));
}

TEST(attaching_takes_a_gyroscope_for_a_plain_node) {
    lmb_node_id car = add_car(lmb_v3(2, 2, 2));
    lmb_node_id gyroscope = add((lmb_node_desc){.parent = car, .position = {1, 0, 0}, .gyroscope = true});
    lmb_node_id camera = add((lmb_node_desc){.parent = gyroscope, .position = {0, 0, 1}});
    lmb_transform turned = lmb_node_transform(graph, car);
    expect_ok(lmb_node_attach(graph, camera, none, &error), &error);
    turned.position = lmb_v3(3, 2, 1);
    expect_world(camera, lmb_mat4_from_transform(&turned));
    expect_ok(lmb_node_attach(graph, gyroscope, none, &error), &error);
    turned.position = lmb_v3(1, 2, 1);
    expect_world(gyroscope, lmb_mat4_from_transform(&turned));
}

TEST(an_attached_node_stays_where_it_is_in_the_world) {
    for (uint64_t run = 0; run < 50; run++) {
        uint64_t seed = run;
        lmb_node_id nodes[4];
        for (int i = 0; i < 4; i++) {
            lmb_node_desc desc = {.parent = i % 2 ? nodes[i - 1] : none, .position = random_vec3(&seed, -2, 2)};
            float size = random_between(&seed, 0.5f, 1.5f);
            desc.rotation = random_rotation(&seed);
            desc.scale = lmb_v3(size, random_below(&seed, 2) ? size : -size, size);
            nodes[i] = add(desc);
        }
        lmb_mat4 before = lmb_node_world(graph, nodes[1]);
        expect_ok(lmb_node_attach(graph, nodes[1], nodes[3], &error), &error);
        expect(same_node(lmb_node_parent(graph, nodes[1]), nodes[3]));
        expect_world(nodes[1], before);
    }
}

TEST(attaching_far_from_the_origin_keeps_small_offsets) {
    lmb_node_id ship = add((lmb_node_desc){.position = {1e6f, 0, 0}});
    lmb_node_id hand = add((lmb_node_desc){.parent = ship, .position = {0.001f, 0, 0}});
    lmb_node_id cup = add((lmb_node_desc){.parent = ship, .position = {0.003f, 0, 0}});
    expect_ok(lmb_node_attach(graph, cup, hand, &error), &error);
    expect_near(lmb_node_transform(graph, cup).position.x, 0.002, 1e-8);
}

TEST(a_refused_attachment_changes_nothing) {
    lmb_node_id car = add_car(lmb_v3(1e30f, 1, 1)), wheel = add((lmb_node_desc){"wheel", car, .position = {1, 0, 0}});
    lmb_node_id flat = add((lmb_node_desc){"flat", .scale = {1, 0, 1}});
    lmb_node_id speck = add((lmb_node_desc){.scale = {1e-30f, 1e-30f, 1e-30f}});
    expect_error(lmb_node_attach(graph, wheel, flat, &error), &error, LMB_ERROR_ARGUMENT, "\"flat\", which is scaled");
    expect_error(lmb_node_attach(graph, wheel, speck, &error), &error, LMB_ERROR_ARGUMENT, "node \"wheel\"");
    expect_error(lmb_node_attach(graph, car, wheel, &error), &error, LMB_ERROR_ARGUMENT, "beneath itself");
    lmb_graph_remove(graph, flat);
    expect_error(lmb_node_attach(graph, wheel, flat, &error), &error, LMB_ERROR_ARGUMENT, "removed");
    expect_error(lmb_node_attach(graph, flat, car, &error), &error, LMB_ERROR_ARGUMENT, "removed");
    expect(same_node(lmb_node_parent(graph, wheel), car));
    expect_near_vec3(lmb_node_transform(graph, wheel).position, lmb_v3(1, 0, 0), 0);
}

#define GRAPH_TEST(name) cmocka_unit_test_setup_teardown(name, create_graph, destroy_graph)

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_gyroscope_travels_and_scales_with_its_parent_but_does_not_turn),
        GRAPH_TEST(a_scale_of_zero_flattens_a_gyroscope_and_leaves_it_finite),
        GRAPH_TEST(a_copy_is_a_gyroscope_and_is_described_as_one),
        GRAPH_TEST(attaching_takes_a_gyroscope_for_a_plain_node),
        GRAPH_TEST(an_attached_node_stays_where_it_is_in_the_world),
        GRAPH_TEST(attaching_far_from_the_origin_keeps_small_offsets),
        GRAPH_TEST(a_refused_attachment_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
