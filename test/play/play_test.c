/* Pushing and steering bodies. The expected values are Newton's. */
#include "support/expect.h"
#include "support/shapes.h"
#include "support/watch.h"

#include <limber/snapshot.h>
#include <stdlib.h>

static const float STEP = 1.0f / 60;
static const lmb_quat UPRIGHT = {0, 0, 0, 1};
static const lmb_soft_kind KINDS[] = {LMB_SOFT_JELLY, LMB_SOFT_CLOTH, LMB_SOFT_BALLOON, LMB_SOFT_FLUID};

static lmb_error error;

static lmb_world *new_world(const lmb_context *context, bool gravity) {
    lmb_world *world = lmb_world_create(&(lmb_world_desc){.context = context, .disable_gravity = !gravity}, &error);
    expect_ok(world, &error);
    if (gravity) expect_ok(lmb_world_add_collider(world, &(lmb_collider_desc){0}, NULL, &error), &error);
    return world;
}

/* Half a metre across and 10 kg, with no drag. */
static lmb_body_id add_cube(lmb_world *world, lmb_soft_kind kind, lmb_body_desc desc) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(0.5f, 0.5f, 0.5f), 3);
    lmb_mesh *mesh = soup_mesh(&box, NULL);
    lmb_soft_surface_desc surface = {.kind = kind, .mesh = mesh, .cell_size = 0.125f, .droplet_count = 30};
    desc.shape = lmb_rest_shape_from_surface(&surface, &error);
    desc.material.mass = 10, desc.material.drag = desc.material.air_drag = LMB_ZERO;
    lmb_body_id id;
    expect_ok(desc.shape && lmb_world_add_body(world, &desc, &id, &error), &error);
    lmb_rest_shape_unref(desc.shape);
    lmb_mesh_unref(mesh);
    soup_free(&box);
    return id;
}

static lmb_body_id add_jelly(lmb_world *world, float x, float y) {
    return add_cube(world, LMB_SOFT_JELLY, (lmb_body_desc){.position = {x, y, 0}});
}

static void step(lmb_world *world, int steps) {
    for (int i = 0; i < steps; i++) expect_ok(lmb_world_step(world, STEP, &error), &error);
}

static void steer(lmb_world *world, lmb_body_id id, lmb_target_velocity target) {
    expect_ok(lmb_body_set_target_velocity(world, id, &target, &error), &error);
}

TEST(a_force_and_an_impulse_move_any_kind_of_body_by_its_mass_even_kilometres_away) {
    for (size_t k = 0; k < sizeof KINDS / sizeof *KINDS; k++) {
        lmb_world *world = new_world(NULL, false);
        lmb_body_id id = add_cube(world, KINDS[k], (lmb_body_desc){.position.x = 3000});
        step(world, 90);
        lmb_bulk_motion before = lmb_body_motion(world, id);
        expect_near(before.mass, 10, 1e-5);
        expect_near_vec3(before.center, lmb_v3(3000, 0, 0), 0.05);
        expect_ok(lmb_body_set_force(world, id, lmb_v3(20, 0, 0), &error), &error);
        expect_ok(lmb_body_add_impulse(world, id, lmb_v3(0, 0, 5), NULL, &error), &error);
        step(world, 60);
        lmb_bulk_motion after = lmb_body_motion(world, id);
        expect_near_vec3(after.velocity, lmb_v3(2, 0, 0.5f), 0.005);
        expect_near_vec3(lmb_v3_sub(after.center, before.center), lmb_v3(1, 0, 0.5f), 0.02);
        expect(!after.grounded);
        lmb_world_destroy(world);
    }
}

TEST(an_impulse_at_a_point_gives_the_angular_momentum_of_its_arm) {
    lmb_world *world = new_world(NULL, false);
    lmb_body_id id = add_jelly(world, 7, 0);
    expect_ok(lmb_body_add_impulse(world, id, lmb_v3(0, 4, 0), &(lmb_vec3){7.25f, 0, 0.1f}, &error), &error);
    lmb_body_view body = lmb_body_data(world, id);
    lmb_vec3 momentum = {0};
    for (uint32_t i = 0; i < body.particle_count; i++) {
        lmb_vec4 p = body.positions[i], v = body.velocities[i];
        momentum = lmb_v3_add_scaled(momentum, lmb_v3_cross(lmb_v3(p.x, p.y, p.z), lmb_v3(v.x, v.y, v.z)), 1 / p.w);
    }
    expect_near_vec3(momentum, lmb_v3(-0.4f, 0, 1), 1e-3);
    expect_near_vec3(lmb_body_motion(world, id).velocity, lmb_v3(0, 0.4f, 0), 1e-5);
    lmb_world_destroy(world);
}

TEST(a_target_velocity_is_reached_no_faster_than_its_cap_and_may_leave_the_fall_alone) {
    lmb_world *world = new_world(NULL, true);
    lmb_body_id falling = add_jelly(world, 0, 50), hovering = add_jelly(world, -5, 50);
    steer(world, falling, (lmb_target_velocity){{3, 9, 0}, 4, true});
    steer(world, hovering, (lmb_target_velocity){.velocity.z = 1});
    step(world, 30);
    expect_near_vec3(lmb_body_motion(world, falling).velocity, lmb_v3(2, -9.81f / 2, 0), 0.01);
    step(world, 30);
    expect_near(lmb_body_motion(world, falling).velocity.x, 3, 0.001);
    expect_near_vec3(lmb_body_motion(world, hovering).center, lmb_v3(-5, 50, 1), 0.01);
    expect_ok(lmb_body_set_target_velocity(world, hovering, NULL, &error), &error);
    step(world, 30);
    expect_near_vec3(lmb_body_motion(world, hovering).velocity, lmb_v3(0, -9.81f / 2, 1), 0.01);
    lmb_world_destroy(world);
}

TEST(a_body_is_grounded_from_its_landing_through_its_sleep_until_it_jumps) {
    lmb_world *world = new_world(NULL, true);
    lmb_body_id id = add_jelly(world, 0, 0.4f);
    step(world, 5);
    expect(!lmb_body_motion(world, id).grounded);
    step(world, 300);
    expect(lmb_body_motion(world, id).grounded);
    expect_ok(lmb_body_add_impulse(world, id, lmb_v3(0, 40, 0), NULL, &error), &error);
    step(world, 15);
    expect(!lmb_body_motion(world, id).grounded && lmb_body_motion(world, id).center.y > 0.8f);
    lmb_world_destroy(world);
}

TEST(a_pinned_body_is_teleported_by_the_share_of_a_move_that_it_does_not_feel) {
    lmb_world *world = new_world(NULL, false);
    lmb_body_id id = add_cube(world, LMB_SOFT_JELLY, (lmb_body_desc){.pinned_particles = (uint32_t[]){0}, 1});
    expect_ok(lmb_body_set_felt_motion(world, id, 0.25f, lmb_v3(0, 0, 0), &error), &error);
    expect_ok(lmb_body_move_pins(world, id, lmb_v3(0.04f, 0, 0), UPRIGHT, &error), &error);
    expect_near_vec3(lmb_body_motion(world, id).center, lmb_v3(0.03f, 0, 0), 1e-5);
    step(world, 1);
    expect_near(lmb_body_data(world, id).velocities[0].x, 0.01 / STEP, 1e-3);
    lmb_world_destroy(world);
}

static uint64_t hash_of(const lmb_world *world, lmb_body_id id) {
    lmb_body_view body = lmb_body_data(world, id);
    return hash_bytes(0, body.positions, body.particle_count * sizeof *body.positions);
}

TEST(bodies_that_come_and_go_leave_the_bits_of_others_alone) {
    uint64_t hashes[2];
    for (int busy = 0; busy < 2; busy++) {
        lmb_world *world = new_world(NULL, true);
        lmb_body_id visitor = busy ? add_jelly(world, -4, 1) : (lmb_body_id){0}, id = add_jelly(world, 0, 0.5f);
        steer(world, id, (lmb_target_velocity){{1, 0, 0}, 20, true});
        for (int round = 0; round < 4; round++) {
            step(world, 12);
            lmb_world_remove_body(world, visitor);
            if (busy) visitor = add_cube(world, KINDS[round], (lmb_body_desc){.position = {-4, 0.3f, 0}});
        }
        expect(lmb_body_motion(world, id).center.x > 0.5f);
        hashes[busy] = hash_of(world, id);
        lmb_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_snapshot_brings_back_the_force_and_the_target) {
    lmb_world *world = new_world(NULL, true);
    lmb_body_id id = add_jelly(world, 0, 0.3f);
    steer(world, id, (lmb_target_velocity){{1, 0, 0}, 9, true});
    expect_ok(lmb_body_set_force(world, id, lmb_v3(0, 20, 0), &error), &error);
    step(world, 10);
    size_t size = 1 << 20;
    void *bytes = malloc(size);
    expect_ok(lmb_world_save(world, bytes, size, &size, &error), &error);
    step(world, 20);
    uint64_t hash = lmb_world_hash(world);
    steer(world, id, (lmb_target_velocity){0});
    expect_ok(lmb_body_set_force(world, id, lmb_v3(0, 0, 0), &error), &error);
    expect_ok(lmb_world_restore(world, bytes, size, &error), &error);
    step(world, 20);
    assert_int_equal(lmb_world_hash(world), hash);
    free(bytes);
    lmb_world_destroy(world);
}

static uint64_t play(const lmb_context *context) {
    lmb_world *world = new_world(context, true);
    for (int i = 0; i < 3; i++) {
        lmb_body_id id = add_jelly(world, (float)i, 0.3f);
        steer(world, id, (lmb_target_velocity){{0, 0, (float)i}, 20, i % 2});
        expect_ok(lmb_body_add_impulse(world, id, lmb_v3(1, 2, 3), &(lmb_vec3){(float)i, 0.5f, 0}, &error), &error);
    }
    step(world, 15);
    uint64_t hash = lmb_world_hash(world);
    lmb_world_destroy(world);
    return hash;
}

TEST(play_has_the_same_bits_everywhere) { expect_same_bits_everywhere(play); }

TEST(bad_numbers_and_stale_bodies_are_refused) {
    lmb_world *world = new_world(NULL, false);
    lmb_body_id id = add_jelly(world, 0, 0);
    lmb_vec3 up = {0, 1, 0}, bad = {0, NAN, 0};
    uint64_t hash = lmb_world_hash(world);
    expect_error(lmb_body_set_force(world, id, bad, &error), &error, LMB_ERROR_ARGUMENT, "force");
    expect_error(lmb_body_add_impulse(world, id, up, &bad, &error), &error, LMB_ERROR_ARGUMENT, "point");
    expect_error(lmb_body_add_impulse(world, id, up, &(lmb_vec3){1e6f, 0, 0}, &error), &error, LMB_ERROR_ARGUMENT,
                 "spin");
    expect_error(lmb_body_set_target_velocity(world, id, &(lmb_target_velocity){up, -1, false}, &error), &error,
                 LMB_ERROR_ARGUMENT, "max_acceleration");
    expect_error(lmb_body_set_felt_motion(world, id, 1.5f, up, &error), &error, LMB_ERROR_ARGUMENT, "inertia");
    assert_int_equal(lmb_world_hash(world), hash);
    lmb_world_remove_body(world, id);
    expect(!lmb_body_set_force(world, id, up, NULL) && lmb_body_motion(world, id).mass == 0);
    lmb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_force_and_an_impulse_move_any_kind_of_body_by_its_mass_even_kilometres_away),
        cmocka_unit_test(an_impulse_at_a_point_gives_the_angular_momentum_of_its_arm),
        cmocka_unit_test(a_target_velocity_is_reached_no_faster_than_its_cap_and_may_leave_the_fall_alone),
        cmocka_unit_test(a_body_is_grounded_from_its_landing_through_its_sleep_until_it_jumps),
        cmocka_unit_test(a_pinned_body_is_teleported_by_the_share_of_a_move_that_it_does_not_feel),
        cmocka_unit_test(bodies_that_come_and_go_leave_the_bits_of_others_alone),
        cmocka_unit_test(a_snapshot_brings_back_the_force_and_the_target),
        cmocka_unit_test(play_has_the_same_bits_everywhere),
        cmocka_unit_test(bad_numbers_and_stale_bodies_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
