/* Flesh against colliders, other bodies and hands. */
#include "limbs.h"
#include "support/shapes.h"

static const lmb_quat UPRIGHT = {0, 0, 0, 1};

static limbs *settled_limb(void) {
    limbs *all = limbs_new(1, 1, 0);
    limbs_start(all, (lmb_body_desc){0});
    limbs_step(all, 3);
    return all;
}

TEST(a_collider_dents_it_and_it_springs_back) {
    limbs *all = settled_limb();
    lmb_collider_id ball;
    lmb_collider_desc pressing = {.shape = LMB_COLLIDER_SPHERE, .position = {RADIUS + 0.27f, 0.5f, 0}, .radius = 0.3f};
    expect(lmb_world_add_collider(all->world, &pressing, &ball, NULL));
    limbs_step(all, 60);
    limbs_read(all, 0, 1);
    expect_near(offset_of(all->limbs, WAIST).x, -0.03, 0.012);
    expect_near(offset_of(all->limbs, WAIST + SIDES / 2).x, 0, 0.006);
    lmb_world_remove_collider(all->world, ball);
    limbs_step(all, 120);
    expect_between(limbs_read(all, 0, 1), 0, 1e-3);
    limbs_free(all);
}

TEST(a_foot_that_slides_sunk_in_the_floor_keeps_up_with_its_bone) {
    for (int deep = 0; deep < 2; deep++) {
        limbs *all = settled_limb();
        lmb_collider_desc floor = {.position = {0, deep ? 0.3f : 0.01f, 0}};
        expect(lmb_world_add_collider(all->world, &floor, NULL, NULL));
        for (int i = 0; i < 120; i++) {
            expect(lmb_body_move_pins(all->world, all->id, lmb_v3(0.5f * STEP * (float)i, 0, 0), UPRIGHT, NULL));
            limbs_step(all, 1);
            expect_between(limbs_read(all, 0, 1), 0, REACH);
        }
        for (uint32_t v = 0; v < SIDES && !deep; v++) expect_near(offset_of(all->limbs, v).x, 0, 0.01);
        expect_between(lmb_v3_length(offset_of(all->limbs, LIMB_VERTICES - 1)), 0, 1e-3);
        limbs_free(all);
    }
}

TEST(a_poke_and_a_drag_move_the_skin_but_not_the_bone) {
    limbs *all = settled_limb();
    lmb_vec3 waist = all->limbs->bind[WAIST];
    expect(lmb_body_poke(all->world, all->id, waist, 0, lmb_v3(-1, 0, 0), NULL));
    limbs_step(all, 2);
    limbs_read(all, 0, 1);
    expect_between(offset_of(all->limbs, WAIST).x, -REACH, -0.005);
    expect(lmb_body_grab(all->world, all->id, waist, 0, NULL));
    expect(lmb_body_drag(all->world, all->id, lmb_v3(5, 0.5f, 0), NULL));
    limbs_step(all, 60);
    limbs_read(all, 0, 1);
    expect_between(offset_of(all->limbs, WAIST).x, 0.02, REACH);
    lmb_body_let_go(all->world, all->id);
    limbs_step(all, 120);
    expect_between(limbs_read(all, 0, 1), 0, 1e-3);
    limbs_free(all);
}

TEST(a_thrown_jelly_dents_it_and_is_stopped) {
    limbs *all = settled_limb();
    expect(lmb_world_set_settings(all->world, &(lmb_world_desc){.disable_gravity = true}, NULL));
    soup cube = {0};
    soup_add_box(&cube, lmb_v3(0, 0, 0), lmb_v3(0.15f, 0.15f, 0.15f), 3);
    lmb_mesh *mesh = soup_mesh(&cube, NULL);
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(
        &(lmb_soft_surface_desc){.kind = LMB_SOFT_JELLY, .mesh = mesh, .cell_size = 0.05f}, NULL);
    lmb_body_id jelly;
    lmb_body_desc thrown = {.shape = shape, .position = {0.3f, 0.5f, 0}, .velocity = {-1, 0, 0}};
    expect(lmb_world_add_body(all->world, &thrown, &jelly, NULL));
    float deepest = 0, nearest = 1;
    for (int i = 0; i < 45; i++) {
        limbs_step(all, 1);
        limbs_read(all, 0, 1);
        deepest = lmb_max(deepest, -offset_of(all->limbs, WAIST).x);
        lmb_body_view view = lmb_body_data(all->world, jelly);
        nearest = lmb_min(nearest, view.origin.x + view.bounds.min.x);
    }
    expect_between(deepest, 0.003, REACH);
    expect_between(nearest, RADIUS - REACH, RADIUS);
    lmb_rest_shape_unref(shape);
    lmb_mesh_unref(mesh);
    soup_free(&cube);
    limbs_free(all);
}

TEST(two_bodies_of_flesh_press_each_other_flat) {
    limbs *all = settled_limb();
    lmb_body_id other;
    lmb_body_desc beside = {.shape = lmb_body_data(all->world, all->id).shape, .position = {0.4f, 0, 0}};
    expect(lmb_world_add_body(all->world, &beside, &other, NULL));
    for (int i = 0; i < 100; i++) {
        float x = lmb_max(0.4f - 0.005f * (float)i, 2 * RADIUS - 0.04f);
        expect(lmb_body_move_pins(all->world, other, lmb_v3(x, 0, 0), UPRIGHT, NULL));
        limbs_step(all, 1);
        if (x > 2 * RADIUS + 0.01f) expect_between(limbs_read(all, 0, 1), 0, 1e-4);
    }
    limbs_read(all, 0, 1);
    expect_near(offset_of(all->limbs, WAIST).x, -0.02, 0.01);
    limbs_free(all);
}

TEST(a_limb_that_is_swung_at_another_meets_it_within_that_step) {
    limbs *all = settled_limb();
    lmb_body_desc beside = {.shape = lmb_body_data(all->world, all->id).shape, .position = {0.8f, 0, 0}};
    lmb_body_id other;
    expect(lmb_world_add_body(all->world, &beside, &other, NULL));
    lmb_mat4 joints[2] = {all->joints[0], all->joints[1]};
    for (int i = 0; i <= 4; i++) {
        expect_near(limbs_read(all, 0, 1), 0, 1e-6);
        joints[0].m[12] = joints[1].m[12] = -0.16f * (float)i;
        expect(lmb_body_set_joints(all->world, other, joints, 2, NULL));
        limbs_step(all, 1);
    }
    limbs_read(all, 0, 1);
    expect_between(offset_of(all->limbs, WAIST).x, -REACH, -0.003);
    limbs_free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collider_dents_it_and_it_springs_back),
        cmocka_unit_test(a_foot_that_slides_sunk_in_the_floor_keeps_up_with_its_bone),
        cmocka_unit_test(a_poke_and_a_drag_move_the_skin_but_not_the_bone),
        cmocka_unit_test(a_thrown_jelly_dents_it_and_is_stopped),
        cmocka_unit_test(two_bodies_of_flesh_press_each_other_flat),
        cmocka_unit_test(a_limb_that_is_swung_at_another_meets_it_within_that_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
