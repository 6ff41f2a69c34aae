/* The world's promises about ids, errors, memory and pins. */
#include "soft/rig.h"
#include "support/watch.h"

#include <string.h>

static bool build_one_of_each(const lmb_context *context, void *data, lmb_error *error) {
    lmb_world *world = lmb_world_create(&(lmb_world_desc){.context = context}, error);
    bool ok = world != NULL;
    const soup *ball = data;
    for (lmb_soft_kind kind = LMB_SOFT_NONE; ok && kind <= LMB_SOFT_BALLOON; kind++) {
        rig_desc desc = {.world.context = context,
                         .surface = kind ? ball : NULL,
                         .kind = kind,
                         .cell_size = 0.4f,
                         .particles = {.positions = (lmb_vec3[]){{0, 0, 0}, {1, 0, 0}},
                                       .masses = (float[]){1, 2},
                                       .particle_count = 2,
                                       .edges = (uint32_t[]){0, 1},
                                       .edge_count = 1}};
        lmb_rest_shape *shape = make_shape(&desc, error);
        ok = shape && lmb_world_add_body(world, &(lmb_body_desc){.shape = shape, .name = "body"}, NULL, error) &&
             lmb_world_add_collider(world, &(lmb_collider_desc){0}, NULL, error);
        lmb_rest_shape_unref(shape);
        expect(lmb_world_step(world, STEP, NULL));
    }
    lmb_world_destroy(world);
    return ok;
}

TEST(running_out_of_memory_anywhere_leaks_nothing) {
    soup ball = sphere_soup(0.5f, 4);
    soup_add_uv_sphere(&ball, lmb_v3(0.6f, 0, 0), 0.1f, 3);
    expect_survives_each_refusal(build_one_of_each, &ball);
    soup_free(&ball);
}

TEST(stepping_and_reading_allocate_nothing) {
    soup ball = sphere_soup(0.5f, 8);
    for (lmb_soft_kind kind = LMB_SOFT_JELLY; kind <= LMB_SOFT_BALLOON; kind++) {
        watch watched;
        watch_start(&watched, NULL);
        rig r = rig_start(&(rig_desc){
            .world.context = watched.context, .surface = &ball, .kind = kind, .floor = true, .body.position.y = 1});
        size_t before = watched.allocations;
        rig_run(&r, 1);
        expect(watched.allocations == before && rig_bounds(&r).min.y < 0.2f);
        rig_finish(&r);
        watch_finish(&watched);
    }
    soup_free(&ball);
}

static rig lone_particle(const lmb_context *context) {
    return rig_start(
        &(rig_desc){.world.context = context, .particles = {.positions = &(lmb_vec3){0, 0, 0}, .particle_count = 1}});
}

TEST(bad_numbers_are_refused_by_name_and_change_nothing) {
    rig r = lone_particle(NULL);
    rig_run(&r, 0.5);
    uint64_t before = lmb_world_hash(r.world);
    const lmb_rest_shape *shape = lmb_body_data(r.world, r.body).shape;
    lmb_error e;
    lmb_body_id id = {1, 1};
    expect_error(lmb_world_step(r.world, NAN, &e), &e, LMB_ERROR_ARGUMENT, "seconds");
    expect_error(lmb_world_step(r.world, -1, &e), &e, LMB_ERROR_ARGUMENT, "seconds is -1");
    expect_error(lmb_world_add_body(r.world, &(lmb_body_desc){0}, &id, &e), &e, LMB_ERROR_ARGUMENT, "shape");
    expect(id.generation == 0);
    expect_error(lmb_world_add_body(r.world, &(lmb_body_desc){.shape = shape, .material.mass = -2}, NULL, &e), &e,
                 LMB_ERROR_ARGUMENT, "mass is -2");
    expect_error(lmb_world_add_body(r.world, &(lmb_body_desc){.shape = shape, .velocity.x = INFINITY}, NULL, &e), &e,
                 LMB_ERROR_ARGUMENT, "velocity");
    expect_error(lmb_world_add_body(
                     r.world,
                     &(lmb_body_desc){.shape = shape, .pinned_particles = &(uint32_t){1}, .pinned_particle_count = 1},
                     NULL, &e),
                 &e, LMB_ERROR_ARGUMENT, "pinned_particles[0]");
    expect_error(lmb_body_set_material(r.world, r.body, &(lmb_soft_material){.poisson_ratio = 0.5f}, &e), &e,
                 LMB_ERROR_ARGUMENT, "poisson_ratio");
    expect_error(lmb_body_set_material(r.world, r.body, &(lmb_soft_material){.pressure = 5}, &e), &e,
                 LMB_ERROR_ARGUMENT, "no volume");
    expect_error(lmb_body_set_particles(r.world, r.body, &(lmb_vec3){0, 0, 0}, &(lmb_vec3){NAN, 0, 0}, &e), &e,
                 LMB_ERROR_ARGUMENT, "velocity");
    lmb_vertex_streams short_of_one = {.positions = &r.at->x};
    expect_error(lmb_body_vertices(r.world, r.body, 1, &short_of_one, r.count - 1, &e), &e, LMB_ERROR_LIMIT,
                 "capacity");
    expect_error(lmb_body_vertices(r.world, r.body, 1,
                                   &(lmb_vertex_streams){.positions = (float[3]){0}, .position_stride = 8}, r.count,
                                   &e),
                 &e, LMB_ERROR_ARGUMENT, "stride of out.positions");
    expect_error(lmb_world_add_collider(r.world, &(lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE}, NULL, &e), &e,
                 LMB_ERROR_ARGUMENT, "radius");
    expect_error(lmb_world_add_collider(r.world, &(lmb_collider_desc){.shape = LMB_COLLIDER_BOX}, NULL, &e), &e,
                 LMB_ERROR_ARGUMENT, "half_extents");
    expect_error(lmb_world_set_settings(r.world, &(lmb_world_desc){.substeps = 10001}, &e), &e, LMB_ERROR_LIMIT,
                 "substeps");
    expect(lmb_world_step(r.world, 0, NULL) && lmb_world_hash(r.world) == before);
    rig_finish(&r);
}

TEST(a_removed_body_frees_its_particles_and_its_id_goes_stale) {
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.limits.particles = 1});
    rig r = lone_particle(watched.context);
    lmb_body_desc another = {.shape = lmb_rest_shape_ref(lmb_body_data(r.world, r.body).shape)};
    lmb_error error;
    expect_error(lmb_world_add_body(r.world, &another, NULL, &error), &error, LMB_ERROR_LIMIT, "limit of 1");
    lmb_world_remove_body(r.world, r.body);
    expect_ok(lmb_world_add_body(r.world, &another, NULL, &error), &error);
    expect(!lmb_body_data(r.world, r.body).shape);
    expect_error(lmb_body_set_material(r.world, r.body, &another.material, &error), &error, LMB_ERROR_ARGUMENT,
                 "stale");
    lmb_rest_shape_unref(another.shape);
    rig_finish(&r);
    watch_finish(&watched);
}

TEST(the_walk_meets_each_body_once_even_as_they_are_removed) {
    rig r = lone_particle(NULL);
    lmb_body_desc desc = {.shape = lmb_body_data(r.world, r.body).shape};
    lmb_body_id ids[4] = {r.body}, id = {0};
    for (int i = 1; i < 4; i++) expect(lmb_world_add_body(r.world, &desc, &ids[i], NULL));
    lmb_world_remove_body(r.world, ids[1]);
    for (int i = 0; i < 4; i += i ? 1 : 2) {
        id = lmb_world_next_body(r.world, id);
        assert_memory_equal(&id, &ids[i], sizeof id);
        assert_int_equal(lmb_body_data(r.world, id).vertex_count, 1);
        lmb_world_remove_body(r.world, id);
    }
    expect(!lmb_world_next_body(r.world, id).generation);
    expect(!lmb_world_next_body(r.world, (lmb_body_id){0}).generation);
    rig_finish(&r);
}

TEST(writing_the_same_settings_every_step_changes_no_bit) {
    soup ball = sphere_soup(0.5f, 6);
    rig_desc desc = {
        .world.wind.x = 2, .surface = &ball, .kind = LMB_SOFT_BALLOON, .floor = true, .body.position.y = 1};
    rig left = rig_start(&desc), written = rig_start(&desc);
    for (int step = 0; step < 60; step++) {
        lmb_world_desc settings = lmb_world_settings(written.world);
        expect(lmb_world_set_settings(written.world, &settings, NULL));
        expect(lmb_body_set_material(written.world, written.body, &desc.body.material, NULL));
        expect(lmb_body_move_pins(written.world, written.body, desc.body.position, desc.body.rotation, NULL));
        rig_run(&left, STEP);
        rig_run(&written, STEP);
    }
    expect(lmb_world_hash(left.world) == lmb_world_hash(written.world) && rig_mean(&left).x > 0.1f);
    rig_finish(&left);
    rig_finish(&written);
    soup_free(&ball);
}

TEST(pinned_vertices_go_exactly_where_the_pins_are_moved) {
    soup ball = sphere_soup(0.5f, 10);
    lmb_bounds cap = {{-1, 0.37f, -1}, {1, 1, 1}};
    for (lmb_soft_kind kind = LMB_SOFT_JELLY; kind <= LMB_SOFT_BALLOON; kind++) {
        rig r = rig_start(&(rig_desc){.surface = &ball, .kind = kind, .body = {.pin_boxes = &cap, .pin_box_count = 1}});
        for (int step = 1; step <= 60; step++) {
            lmb_vec3 place = {0.001f * (float)(step * step), 0, 0};
            lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 1), 0.01f * (float)step);
            expect(lmb_body_move_pins(r.world, r.body, place, turn, NULL));
            rig_run(&r, STEP);
            for (uint32_t v = 0; v < r.count; v++)
                if (ball.positions[v].y >= cap.min.y)
                    expect_near_vec3(r.at[v], lmb_v3_add(place, lmb_quat_rotate(turn, ball.positions[v])), 1e-4);
        }
        expect_near(rig_mean(&r).x, 3.6, 0.6);
        rig_finish(&r);
    }
    soup_free(&ball);
}

TEST(a_thin_pin_through_jelly_holds_it_and_an_empty_one_is_a_warning) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    lmb_bounds pins[] = {{{-1, 0.3f, -1}, {1, 0.31f, 1}}, {{-1, 0.51f, -1}, {1, 0.52f, 1}}};
    watch watched;
    watch_start(&watched, NULL);
    rig r = rig_start(&(rig_desc){.world.context = watched.context,
                                  .surface = &cube,
                                  .kind = LMB_SOFT_JELLY,
                                  .cell_size = 0.25f,
                                  .body = {.name = "cube", .pin_boxes = pins, .pin_box_count = 2}});
    rig_run(&r, 1);
    expect_near(rig_mean(&r).y, 0, 0.03);
    expect(watched.warning_count == 1 && strstr(watched.warnings, "cube: pin 1") && strstr(watched.warnings, "empty"));
    rig_finish(&r);
    watch_finish(&watched);
    soup_free(&cube);
}

TEST(a_hub_with_hundreds_of_edges_holds_them_all) {
    enum { SPOKES = 300 };
    static lmb_vec3 positions[SPOKES + 1];
    static uint32_t edges[SPOKES][2];
    for (uint32_t i = 0; i < SPOKES; i++) {
        positions[i + 1] = lmb_v3(cosf((float)i), 0, sinf((float)i));
        edges[i][1] = i + 1;
    }
    rig r = rig_start(&(rig_desc){
        .particles = {.positions = positions, .particle_count = SPOKES + 1, .edges = *edges, .edge_count = SPOKES},
        .body = {.pinned_particles = &(uint32_t){0}, .pinned_particle_count = 1}});
    rig_run(&r, 0.5);
    for (uint32_t i = 1; i <= SPOKES; i++) expect(fabsf(lmb_v3_length(r.at[i]) - 1) < 1e-4f && r.at[i].y < -0.3f);
    rig_finish(&r);
}

TEST(a_net_hangs_the_same_however_its_particles_are_numbered) {
    enum { WIDE = 23, HIGH = 41, COUNT = WIDE * HIGH };
    for (uint32_t stride = 1; stride < 400; stride += 388) {
        static lmb_vec3 positions[COUNT];
        static uint32_t edges[2 * COUNT][2];
        uint32_t edge_count = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            uint32_t own = i * stride % COUNT, row = i / WIDE;
            positions[own] = lmb_v3(0.1f * (float)(i % WIDE), -0.1f * (float)row, 0);
            if (i % WIDE) edges[edge_count][0] = own, edges[edge_count++][1] = (i - 1) * stride % COUNT;
            if (row) edges[edge_count][0] = own, edges[edge_count++][1] = (i - WIDE) * stride % COUNT;
        }
        rig r = rig_start(&(rig_desc){
            .world.substeps = 50,
            .particles = {.positions = positions, .particle_count = COUNT, .edges = *edges, .edge_count = edge_count},
            .body = {.material = {.mass = COUNT, .edge_compliance = 2e-5f, .drag = 15},
                     .pin_boxes = &(lmb_bounds){{-9, 0, -9}, {9, 0, 9}},
                     .pin_box_count = 1}});
        rig_run(&r, 2);
        /* Each edge of a column stretches by the weight below it. */
        double theory = 2e-5 * GRAVITY * HIGH * (HIGH - 1) / 2;
        for (uint32_t i = COUNT - WIDE; i < COUNT; i++)
            expect_near(r.at[i * stride % COUNT].y, -0.1 * (HIGH - 1) - theory, 0.01 * theory);
        rig_finish(&r);
    }
}

TEST(a_collider_whose_shape_was_forgotten_is_refused) {
    lmb_error error;
    lmb_world *world = lmb_world_create(NULL, &error);
    const lmb_collider_desc descs[] = {
        {.radius = 1}, {.half_height = 1}, {.half_extents.x = 1}, {.vertices = &(lmb_vec3){0}}};
    const char *const fields[] = {"radius is set", "half_height is set", "half_extents is set", "vertices is set"};
    for (int i = 0; i < 4; i++)
        expect_error(lmb_world_add_collider(world, &descs[i], NULL, &error), &error, LMB_ERROR_ARGUMENT, fields[i]);
    lmb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_out_of_memory_anywhere_leaks_nothing),
        cmocka_unit_test(stepping_and_reading_allocate_nothing),
        cmocka_unit_test(bad_numbers_are_refused_by_name_and_change_nothing),
        cmocka_unit_test(a_removed_body_frees_its_particles_and_its_id_goes_stale),
        cmocka_unit_test(the_walk_meets_each_body_once_even_as_they_are_removed),
        cmocka_unit_test(writing_the_same_settings_every_step_changes_no_bit),
        cmocka_unit_test(pinned_vertices_go_exactly_where_the_pins_are_moved),
        cmocka_unit_test(a_thin_pin_through_jelly_holds_it_and_an_empty_one_is_a_warning),
        cmocka_unit_test(a_hub_with_hundreds_of_edges_holds_them_all),
        cmocka_unit_test(a_net_hangs_the_same_however_its_particles_are_numbered),
        cmocka_unit_test(a_collider_whose_shape_was_forgotten_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
