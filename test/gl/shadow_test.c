/* In the top view the camera's left is -x and its near side +z, so shadows fall towards +x and -z. */
#include "shots.h"

static shot picture, bare;

static lmb_material grey(void) { return matte(0.6f, 0.6f, 0.6f); }

/* Where the documented key light, 48° to the left and 50° up, throws a point's shadow on the level y = -1. */
static lmb_vec3 shadow_of(lmb_vec3 point) {
    float run = (point.y + 1) / tanf(50 * (float)LMB_PI / 180), turn = 48 * (float)LMB_PI / 180;
    return lmb_v3(point.x + run * sinf(turn), -1, point.z - run * cosf(turn));
}

static float share_at(lmb_vec3 point) { return light_at(&picture, point) / light_at(&bare, point); }

static void put_tile(lmb_stage *stage, lmb_vec3 center, float side, lmb_material material) {
    soup tile = {0};
    soup_add_sheet(&tile, center, lmb_v3(side, 0, 0), lmb_v3(0, 0, -side), 1, 1);
    put_soup(stage, &tile, material);
}

/* On the ground, or on a mesh that lies on it. */
static lmb_stage *stage_with_bare_shot(bool on_mesh) {
    lmb_stage *stage = new_stage();
    if (on_mesh) put_tile(stage, lmb_v3(0, -1, 0), 4, grey());
    take(stage, top_view(), &bare);
    return stage;
}

/* The width over which the light goes from a fifth to four fifths of the way back, going towards -z. It must not waver.
 */
static float penumbra_from(lmb_vec3 umbra) {
    float darkest = share_at(umbra), last = darkest, width = 0, step = 0.01f;
    for (int index = 0; index < 90; index++) {
        float share = share_at(lmb_v3(umbra.x, umbra.y, umbra.z - step * index));
        float regained = (share - darkest) / (1 - darkest);
        expect_that(share > last - 0.025f, "the light falls from %g to %g", last, share);
        if (regained > 0.2f && regained < 0.8f) width += step;
        last = share;
    }
    expect(last > 0.93f);
    return width;
}

TEST(a_shadow_falls_away_from_the_light_and_has_a_soft_edge) {
    for (int on_mesh = 0; on_mesh < 2; on_mesh++) {
        lmb_stage *stage = stage_with_bare_shot(on_mesh);
        lmb_vec3 center = {-0.5f, 0.4f, 0.5f}, umbra = shadow_of(center);
        put_tile(stage, center, 0.8f, grey());
        take_last(stage, top_view(), &picture);
        expect_between(share_at(umbra), 0.25, 0.6);
        expect(share_at(lmb_v3(2 * center.x - umbra.x, -1, 2 * center.z - umbra.z)) > 0.93f);
        expect_between(penumbra_from(umbra), 0.02, 0.4);
    }
}

TEST(a_shadow_on_the_ground_is_softer_the_higher_its_caster) {
    float widths[2];
    for (int high = 0; high < 2; high++) {
        lmb_stage *stage = stage_with_bare_shot(false);
        lmb_vec3 center = {-0.5f, high ? 0.8f : -0.7f, 0.5f};
        put_tile(stage, center, 0.9f, grey());
        take_last(stage, top_view(), &picture);
        widths[high] = penumbra_from(lmb_v3_add(shadow_of(center), lmb_v3(high ? 0 : 0.33f, 0, 0)));
    }
    expect_that(widths[1] > 1.5f * widths[0], "%g against %g", widths[1], widths[0]);
}

TEST(a_shadow_starts_at_the_foot_of_its_caster) {
    for (int on_mesh = 0; on_mesh < 2; on_mesh++) {
        lmb_stage *stage = stage_with_bare_shot(on_mesh);
        soup wall = {0};
        soup_add_sheet(&wall, lmb_v3(0, -0.5f, 0), lmb_v3(2, 0, 0), lmb_v3(0, 1, 0), 1, 1);
        put_soup(stage, &wall, grey());
        take_last(stage, top_view(), &picture);
        expect_between(share_at(lmb_v3(0, -1, -0.05f)), 0.1, 0.6);
    }
}

TEST(the_ground_darkens_where_a_body_meets_it_even_on_the_lit_side) {
    lmb_stage *stage = stage_with_bare_shot(false);
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, -0.5f, 0), lmb_v3(1, 1, 1), 1);
    put_soup(stage, &box, grey());
    take_last(stage, top_view(), &picture);
    expect_between(share_at(lmb_v3(-0.56f, -1, 0)), 0.3, 0.8);
    expect_between(share_at(lmb_v3(-2, -1, 0)), 0.95, 1);
}

TEST(a_flat_face_does_not_shadow_itself_at_any_slope) {
    for (int degrees = 0; degrees < 80; degrees += 6) {
        float turn = (float)degrees * (float)LMB_PI / 180;
        lmb_vec3 across = {2 * cosf(turn), -2 * sinf(turn), 0};
        soup slope = {0};
        soup_add_sheet(&slope, lmb_v3(0, 0, 0), across, lmb_v3(0, 0, -2), 7, 7);
        lmb_stage *stage = new_stage();
        put_soup(stage, &slope, grey());
        lmb_view_desc view = top_view();
        view.ground = false;
        take(stage, view, &picture);
        view.subject = (lmb_bounds){{9, 0, 9}, {11, 2, 11}}; /* Which leaves the face outside the shadow map. */
        take_last(stage, view, &bare);
        for (int step = -8; step <= 8; step++)
            expect_near(share_at(lmb_v3_add_scaled(lmb_v3(0, 0, 0.1f * step), across, 0.03f * step)), 1, 0.025);
    }
}

TEST(what_a_mask_cuts_away_casts_no_shadow) {
    lmb_stage *stage = stage_with_bare_shot(false);
    lmb_material material = grey();
    material.alpha_mode = LMB_ALPHA_MASK;
    material.textures[LMB_TEXTURE_COLOR] = texture_of(1, 1, (uint8_t[]){255, 255, 255, 20});
    put_ball(stage, lmb_v3(0, 0, 0), 1, material);
    take_last(stage, top_view(), &picture);
    expect(count_differences(&picture, &bare, 0) == 0);
}

TEST(a_floor_collider_takes_the_place_of_the_ground) {
    for (int ground = 0; ground < 2; ground++) {
        lmb_stage *stage = new_stage();
        lmb_view_desc view = top_view();
        view.ground = ground;
        view.subject.min.y = -0.3f;
        put_collider(stage, (lmb_collider_desc){.position = {5, -1, 0}});
        take(stage, view, &bare);
        put_ball(stage, lmb_v3(0, 0.5f, 0), 0.4f, grey());
        take_last(stage, view, &picture);
        expect_between(share_at(shadow_of(lmb_v3(0, 0.5f, 0))), 0.25, 0.6);
    }
}

TEST(a_wall_takes_a_shadow_and_is_left_out_when_it_would_block_the_view) {
    lmb_stage *stage = new_stage();
    put_collider(stage, (lmb_collider_desc){.position = {0, 0, -1}, .normal = {0, 0, 1}});
    put_collider(stage, (lmb_collider_desc){.position = {0, 0, 2}, .normal = {0, 0, -1}});
    take(stage, front_view(), &bare);
    lmb_vec3 center = {-0.5f, 0.7f, -0.4f}, ray = lmb_v3_sub(shadow_of(center), center);
    put_ball(stage, center, 0.3f, unlit(1, 0, 0));
    take_last(stage, front_view(), &picture);
    expect_near_vec3(color_at(&picture, center), encoded(1, 0, 0), 1);
    expect_between(share_at(lmb_v3_add_scaled(center, ray, -0.6f / ray.z)), 0.25, 0.75);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shadow_falls_away_from_the_light_and_has_a_soft_edge),
        cmocka_unit_test(a_shadow_on_the_ground_is_softer_the_higher_its_caster),
        cmocka_unit_test(a_shadow_starts_at_the_foot_of_its_caster),
        cmocka_unit_test(the_ground_darkens_where_a_body_meets_it_even_on_the_lit_side),
        cmocka_unit_test(a_flat_face_does_not_shadow_itself_at_any_slope),
        cmocka_unit_test(what_a_mask_cuts_away_casts_no_shadow),
        cmocka_unit_test(a_floor_collider_takes_the_place_of_the_ground),
        cmocka_unit_test(a_wall_takes_a_shadow_and_is_left_out_when_it_would_block_the_view),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
