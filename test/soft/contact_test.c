#include "soft/rig.h"
#include "support/random.h"

static const lmb_soft_kind KINDS[] = {LMB_SOFT_JELLY, LMB_SOFT_CLOTH, LMB_SOFT_BALLOON};

/* Independent of the library's own distance, which treats every shape as a rounded box. */
static double distance_to(const lmb_collider_desc *c, lmb_vec3 point) {
    lmb_quat back = {-c->rotation.x, -c->rotation.y, -c->rotation.z, c->rotation.w};
    lmb_vec3 p = lmb_quat_rotate(back, lmb_v3_sub(point, c->position));
    switch (c->shape) {
    case LMB_COLLIDER_PLANE: return p.y;
    case LMB_COLLIDER_SPHERE: return lmb_v3_length(p) - c->radius;
    case LMB_COLLIDER_CAPSULE: return hypot(hypotf(p.x, p.z), fmax(fabsf(p.y) - c->half_height, 0)) - c->radius;
    default:
        return fmaxf(fmaxf(fabsf(p.x) - c->half_extents.x, fabsf(p.y) - c->half_extents.y),
                     fabsf(p.z) - c->half_extents.z);
    }
}

TEST(every_kind_of_body_is_stopped_at_the_surface_of_every_collider) {
    soup ball = sphere_soup(0.25f, 12);
    for (uint64_t n = 0; n < 12; n++) {
        uint64_t seed = n;
        lmb_collider_desc collider = {.shape = (lmb_collider_shape)(n % 4), .position = random_vec3(&seed, -5, 5)};
        collider.rotation =
            lmb_quat_from_axis_angle(random_vec3(&seed, -1, 1), n % 4 == LMB_COLLIDER_PLANE ? 0.3f : 1.5f);
        if (collider.shape == LMB_COLLIDER_BOX)
            collider.half_extents = lmb_v3(0.5f, 0.4f, 0.6f);
        else if (collider.shape != LMB_COLLIDER_PLANE)
            collider.radius = 0.4f, collider.half_height = 0.3f;
        rig r = rig_start(&(rig_desc){.surface = &ball,
                                      .kind = KINDS[n / 4],
                                      .body = {.position = lmb_v3_add(collider.position, lmb_v3(0, 1.3f, 0)),
                                               .material.collision_margin = LMB_ZERO}});
        rig_add_collider(&r, collider);
        double closest = INFINITY;
        for (int step = 0; step < 60; step++) {
            rig_run(&r, STEP);
            for (uint32_t v = 0; v < r.count; v++) closest = fmin(closest, distance_to(&collider, r.at[v]));
        }
        expect_that(fabs(closest) < 0.0025, "case %d came to %g m of the surface", (int)n, closest);
        rig_finish(&r);
    }
    soup_free(&ball);
}

static rig on_a_slope(const soup *shape, lmb_soft_kind kind, float height, float angle, float friction) {
    rig r = rig_start(
        &(rig_desc){.world.gravity = {(float)GRAVITY * sinf(angle), (float)-GRAVITY * cosf(angle), 0},
                    .surface = shape,
                    .kind = kind,
                    .cell_size = kind == LMB_SOFT_JELLY ? 0.125f : 0,
                    .body = {.position.y = height,
                             .material = {.friction = friction, .air_drag = LMB_ZERO, .collision_margin = LMB_ZERO}}});
    rig_add_collider(&r, (lmb_collider_desc){.friction = friction});
    return r;
}

TEST(friction_holds_or_slides_as_coulomb_says) {
    soup shapes[] = {box_soup(lmb_v3(1, 0.25f, 1), 1), sheet_soup(1, 8)};
    for (int s = 0; s < 2; s++) {
        rig r = on_a_slope(&shapes[s], KINDS[s], s ? 0 : 0.125f, 0.35f, 0.5f);
        rig_run(&r, 1);
        float settled = rig_mean(&r).x;
        rig_run(&r, 3);
        expect_near(rig_mean(&r).x, settled, 1e-4);
        rig_finish(&r);

        const float frictions[] = {0.3f, LMB_ZERO};
        for (int f = 0; f < 2; f++) {
            r = on_a_slope(&shapes[s], KINDS[s], s ? 0 : 0.125f, 0.5f, frictions[f]);
            rig_run(&r, 2);
            double theory = 2 * GRAVITY * (sin(0.5) - frictions[f] * cos(0.5));
            expect_near(rig_velocity(&r).x, theory, 0.03 * theory);
            rig_finish(&r);
        }
        soup_free(&shapes[s]);
    }
}

TEST(a_ball_rolls_down_a_slope) {
    soup ball = sphere_soup(0.5f, 24);
    rig r = on_a_slope(&ball, LMB_SOFT_JELLY, 0.5f, 0.3f, 1);
    rig_run(&r, 1);
    double theory = 5.0 / 7 * GRAVITY * sin(0.3); /* Less what it loses by flexing. */
    expect_between(rig_velocity(&r).x, 0.8 * theory, 1.02 * theory);
    rig_finish(&r);
    soup_free(&ball);
}

TEST(a_large_face_is_held_up_between_its_corners) {
    soup slab = box_soup(lmb_v3(1, 0.2f, 1), 1);
    rig r = rig_start(&(rig_desc){
        .surface = &slab, .kind = LMB_SOFT_JELLY, .body = {.position.y = 0.15f, .material.young_modulus = 2e6f}});
    rig_add_collider(&r,
                     (lmb_collider_desc){.shape = LMB_COLLIDER_BOX, .position.y = -1, .half_extents = {0.3f, 1, 0.3f}});
    rig_run(&r, 2);
    expect_near(rig_bounds(&r).min.y, 0, 0.03);
    rig_finish(&r);
    soup_free(&slab);
}

TEST(a_body_that_starts_inside_a_collider_is_eased_out) {
    soup ball = sphere_soup(0.5f, 10);
    for (int k = 0; k < 3; k++) {
        rig r = rig_start(&(rig_desc){.surface = &ball, .kind = KINDS[k], .floor = true});
        for (int step = 0; step < 90; step++) {
            rig_run(&r, STEP);
            expect_between(rig_bounds(&r).min.y, -0.5, 0.15);
        }
        expect_between(rig_bounds(&r).min.y, -0.005, 0.02);
        rig_finish(&r);
    }
    soup_free(&ball);
}

TEST(a_body_falls_when_its_collider_is_removed) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    rig r = rig_start(&(rig_desc){
        .surface = &cube, .kind = LMB_SOFT_JELLY, .cell_size = 0.5f, .floor = true, .body.position.y = 0.5f});
    rig_run(&r, 2);
    lmb_collider_id floor = lmb_world_next_collider(r.world, (lmb_collider_id){0});
    expect(lmb_collider_data(r.world, floor)->normal.y == 1 && lmb_world_next_collider(r.world, floor).generation == 0);
    lmb_world_remove_collider(r.world, floor);
    expect(!lmb_collider_data(r.world, floor));
    rig_run(&r, 1);
    expect_near(rig_velocity(&r).y, -GRAVITY, 0.01);
    rig_finish(&r);
    soup_free(&cube);
}

TEST(a_drop_kilometres_away_gives_the_same_shape) {
    soup ball = sphere_soup(0.4f, 8);
    for (int k = 0; k < 3; k++) {
        rig rigs[2];
        for (int far = 0; far < 2; far++) {
            lmb_vec3 place = lmb_v3_scale(lmb_v3(7000, 2000, -9000), (float)far);
            rigs[far] =
                rig_start(&(rig_desc){.surface = &ball,
                                      .kind = KINDS[k],
                                      .body = {.position = lmb_v3_add(place, lmb_v3(0, 2, 0)), .velocity.x = 1}});
            rig_add_collider(&rigs[far], (lmb_collider_desc){.position.y = place.y});
            rig_run(&rigs[far], 1.5);
        }
        expect(rig_bounds(&rigs[0]).min.y < 0.5f);
        for (uint32_t v = 0; v < ball.vertex_count; v++) expect_near_vec3(rigs[1].local[v], rigs[0].local[v], 0.001);
        rig_finish(&rigs[0]);
        rig_finish(&rigs[1]);
    }
    soup_free(&ball);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_body_is_stopped_at_the_surface_of_every_collider),
        cmocka_unit_test(friction_holds_or_slides_as_coulomb_says),
        cmocka_unit_test(a_ball_rolls_down_a_slope),
        cmocka_unit_test(a_large_face_is_held_up_between_its_corners),
        cmocka_unit_test(a_body_that_starts_inside_a_collider_is_eased_out),
        cmocka_unit_test(a_body_falls_when_its_collider_is_removed),
        cmocka_unit_test(a_drop_kilometres_away_gives_the_same_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
