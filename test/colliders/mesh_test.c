#include "colliders/props.h"
#include "support/random.h"
#include "support/watch.h"

TEST(every_kind_rests_on_either_side_of_a_mesh_as_on_a_plane) {
    soup floor = sheet_soup(6, 17);
    for (prop kind = 0; kind < PROP_COUNT; kind++) {
        float heights[3];
        for (int way = 0; way < 3; way++) {
            rig r = prop_start(kind, (lmb_world_desc){0}, (lmb_body_desc){.position.y = 0.5f});
            lmb_collider_desc desc = way ? mesh_collider(&floor) : (lmb_collider_desc){0};
            if (way == 2) desc.scale = lmb_v3(1, -1, 2);
            add_collider(&r, desc);
            rig_run(&r, 3);
            heights[way] = rig_mean(&r).y;
            rig_finish(&r);
        }
        expect_near(heights[1], heights[0], 0.004);
        expect_near(heights[2], heights[0], 0.004);
    }
    soup_free(&floor);
}

TEST(a_body_slides_over_inner_edges_as_far_as_coulomb_says) {
    soup floor = sheet_soup(12, 150);
    for (prop kind = PROP_JELLY; kind <= PROP_CLOTH; kind++)
        for (int far = 0; far < 2; far++) {
            lmb_vec3 site = lmb_v3((float)far * 4096, (float)far * 512, 0);
            rig r = prop_start(kind, (lmb_world_desc){0},
                               (lmb_body_desc){.position = lmb_v3_add(site, lmb_v3(-2, prop_depth(kind), 0)),
                                               .velocity = {2.4f, 0, 1.8f},
                                               .material = {.friction = 0.15f, .air_drag = LMB_ZERO}});
            lmb_collider_desc desc = mesh_collider(&floor);
            desc.position = site;
            desc.rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.3f);
            desc.friction = 0.15f;
            add_collider(&r, desc);
            rig_run(&r, 3);
            double distance = 3 * 3 / (2 * 0.15 * GRAVITY);
            expect_near(rig_mean(&r).x - site.x, -2 + 0.8 * distance, 0.1);
            expect_near(rig_mean(&r).z, 0.6 * distance, 0.1);
            rig_finish(&r);
        }
    soup_free(&floor);
}

TEST(friction_holds_a_jelly_on_a_mesh_slope_without_creep) {
    soup floor = sheet_soup(2000, 1);
    lmb_quat tilt = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 0.3f);
    rig r = prop_start(PROP_JELLY, (lmb_world_desc){.disable_sleep = true},
                       (lmb_body_desc){.position = lmb_quat_rotate(tilt, lmb_v3(0, 0.25f, 0)), .rotation = tilt});
    lmb_collider_desc desc = mesh_collider(&floor);
    desc.rotation = tilt;
    add_collider(&r, desc);
    rig_run(&r, 3);
    lmb_vec3 settled = rig_mean(&r);
    rig_run(&r, 3);
    expect_near_vec3(rig_mean(&r), settled, 1e-3);
    expect_near(lmb_v3_length(settled), 0.25, 0.04);
    rig_finish(&r);
    soup_free(&floor);
}

TEST(a_jelly_that_is_pushed_climbs_stairs) {
    soup stairs = {0};
    for (int i = 0; i < 5; i++) {
        float x = 0.4f * (float)i, y = 0.1f * (float)i, tread = i < 4 ? 0.4f : 40;
        soup_add_sheet(&stairs, lmb_v3(x, y + 0.05f, 0), lmb_v3(0, 0, 8), lmb_v3(0, 0.1f, 0), 1, 1);
        soup_add_sheet(&stairs, lmb_v3(x + tread / 2, y + 0.1f, 0), lmb_v3(tread, 0, 0), lmb_v3(0, 0, -8), 1, 1);
    }
    soup ball = sphere_soup(0.3f, 10);
    rig r = rig_start(&(rig_desc){.world.gravity = {7, (float)-GRAVITY, 0},
                                  .surface = &ball,
                                  .kind = LMB_SOFT_JELLY,
                                  .cell_size = 0.12f,
                                  .body.position = {-1, 0.3f, 0},
                                  .floor = true});
    add_collider(&r, mesh_collider(&stairs));
    for (int step = 0; step < 300 && rig_bounds(&r).min.x < 1.7f; step++) rig_run(&r, STEP);
    expect(rig_bounds(&r).min.x >= 1.7f);
    expect(rig_bounds(&r).min.y > 0.49f);
    rig_finish(&r);
    soup_free(&stairs);
    soup_free(&ball);
}

TEST(a_closed_mesh_keeps_in_whatever_is_thrown_about_inside_it) {
    soup room = sphere_soup(1, 5);
    uint64_t seed = 3;
    for (prop kind = 0; kind < PROP_COUNT; kind++) {
        rig r = prop_start(kind, (lmb_world_desc){0}, (lmb_body_desc){.velocity = random_vec3(&seed, -20, 20)});
        lmb_collider_desc desc = mesh_collider(&room);
        desc.angular_velocity = random_vec3(&seed, -3, 3);
        add_collider(&r, desc);
        rig_run(&r, 2);
        for (uint32_t v = 0; v < r.count; v++) expect_that(lmb_v3_length(r.at[v]) < 1.01f, "kind %d is out", kind);
        rig_finish(&r);
    }
    soup_free(&room);
}

TEST(a_jelly_that_starts_partly_through_a_mesh_is_eased_out) {
    soup floor = sheet_soup(4, 2);
    rig r = prop_start(PROP_JELLY, (lmb_world_desc){0}, (lmb_body_desc){.position.y = 0.18f});
    add_collider(&r, mesh_collider(&floor));
    for (int step = 0; step < 180; step++) {
        rig_run(&r, STEP);
        expect(rig_bounds(&r).min.y < 0.1f);
    }
    expect_near(rig_bounds(&r).min.y, 0, 0.002);
    rig_finish(&r);
    soup_free(&floor);
}

TEST(a_mesh_object_is_copied_scaled_and_rid_of_triangles_without_area) {
    soup box = box_soup(lmb_v3(1, 1, 1), 1);
    soup_add_triangle(&box, 0, 0, 1);
    soup_add_triangle(&box, 0, 1, 2);
    lmb_mesh *mesh = soup_mesh(&box, NULL);
    rig r = prop_start(PROP_CLOTH, (lmb_world_desc){0}, (lmb_body_desc){.position.y = 1.2f});
    lmb_collider_id id =
        add_collider(&r, (lmb_collider_desc){.shape = LMB_COLLIDER_MESH, .mesh = mesh, .scale = {3, 2, 3}});
    lmb_mesh_unref(mesh);
    soup_free(&box);
    rig_run(&r, 1.5);
    expect_between(rig_mean(&r).y, 1, 1.003);
    expect(lmb_mesh_face_count(lmb_collider_data(r.world, id)->mesh) == 13);
    expect_near_vec3(lmb_collider_place(r.world, id, 1).scale, lmb_v3(3, 2, 3), 0);
    rig_finish(&r);
}

TEST(a_body_finds_its_floor_among_thousands_of_colliders) {
    rig r = prop_start(PROP_JELLY, (lmb_world_desc){0}, (lmb_body_desc){.position = {20.5f, 0.5f, 31.5f}});
    for (int z = 0; z < 60; z++)
        for (int x = 0; x < 60; x++)
            add_collider(&r, box_collider(lmb_v3((float)x, -0.5f, (float)z), lmb_v3(0.5f, 0.5f, 0.5f)));
    rig_run(&r, 3);
    expect_near(rig_bounds(&r).min.y, 0, 0.002);
    rig_finish(&r);
}

TEST(a_bad_mesh_is_refused_with_its_cause) {
    lmb_error error;
    lmb_world *world = lmb_world_create(NULL, &error);
    lmb_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    lmb_collider_desc desc = {.shape = LMB_COLLIDER_MESH};
    expect_error(lmb_world_add_collider(world, &desc, NULL, &error), &error, LMB_ERROR_ARGUMENT, "needs a triangle");
    desc = mesh_collider(
        &(soup){.positions = corners, .triangles = (uint32_t[]){0, 1, 2}, .vertex_count = 3, .triangle_count = 1});
    expect_error(lmb_world_add_collider(world, &desc, NULL, &error), &error, LMB_ERROR_ARGUMENT, "some area");
    corners[2].y = NAN;
    expect_error(lmb_world_add_collider(world, &desc, NULL, &error), &error, LMB_ERROR_ARGUMENT, "vertex");
    desc.vertex_count = 2;
    expect_error(lmb_world_add_collider(world, &desc, NULL, &error), &error, LMB_ERROR_ARGUMENT, "names vertex 2 of 2");
    expect(!lmb_world_next_collider(world, (lmb_collider_id){0}).generation);
    lmb_world_destroy(world);
}

static bool add_a_mesh_beside_a_body(const lmb_context *context, void *data, lmb_error *error) {
    lmb_world *world = lmb_world_create(&(lmb_world_desc){.context = context}, error);
    lmb_rest_shape *shape = make_shape(&(rig_desc){.surface = data, .kind = LMB_SOFT_CLOTH}, error);
    lmb_collider_desc desc = mesh_collider(data);
    bool added = world && lmb_world_add_body(world, &(lmb_body_desc){.shape = shape}, NULL, error);
    for (int i = 0; i < 3 && added; i++) added = lmb_world_add_collider(world, &desc, NULL, error);
    expect(!world || lmb_world_step(world, STEP, NULL));
    lmb_rest_shape_unref(shape);
    lmb_world_destroy(world);
    return added;
}

TEST(adding_a_mesh_survives_any_allocation_failing) {
    soup sheet = sheet_soup(1, 2);
    expect_survives_each_refusal(add_a_mesh_beside_a_body, &sheet);
    soup_free(&sheet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_rests_on_either_side_of_a_mesh_as_on_a_plane),
        cmocka_unit_test(a_body_slides_over_inner_edges_as_far_as_coulomb_says),
        cmocka_unit_test(friction_holds_a_jelly_on_a_mesh_slope_without_creep),
        cmocka_unit_test(a_jelly_that_is_pushed_climbs_stairs),
        cmocka_unit_test(a_closed_mesh_keeps_in_whatever_is_thrown_about_inside_it),
        cmocka_unit_test(a_jelly_that_starts_partly_through_a_mesh_is_eased_out),
        cmocka_unit_test(a_mesh_object_is_copied_scaled_and_rid_of_triangles_without_area),
        cmocka_unit_test(a_body_finds_its_floor_among_thousands_of_colliders),
        cmocka_unit_test(a_bad_mesh_is_refused_with_its_cause),
        cmocka_unit_test(adding_a_mesh_survives_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
