/* Droplets, raymarched and meshed. */
#include "shots.h"

#include "support/random.h"

static lmb_error error;
static shot first, second;
static const lmb_vec4 red = {1, 0, 0, 1}, blue = {0, 0, 1, 1};

static lmb_stage *raymarched(const lmb_vec4 *balls, const lmb_vec4 *colors, uint32_t count, float blend) {
    lmb_stage *stage = new_stage();
    put_droplets(stage, (lmb_droplets_desc){NULL, balls, colors, count, blend, false}, unlit(1, 1, 1), true);
    return stage;
}

static lmb_ray ray_through(const shot *picture, int pixel) {
    int column = pixel % SHOT_SIDE, row = pixel / SHOT_SIDE;
    return lmb_camera_ray(&picture->camera, 1, ((float)column + 0.5f) / SHOT_SIDE, ((float)row + 0.5f) / SHOT_SIDE);
}

static lmb_vec3 stored(const shot *picture, int pixel) {
    const uint8_t *color = picture->pixels[pixel / SHOT_SIDE][pixel % SHOT_SIDE];
    return lmb_v3(color[0], color[1], color[2]);
}

static lmb_vec3 center_of(lmb_vec4 ball) { return lmb_v3(ball.x, ball.y, ball.z); }
static float gap_to(lmb_vec4 ball, lmb_vec3 point) {
    return lmb_v3_length(lmb_v3_sub(point, center_of(ball))) - ball.w;
}

static void expect_round_outline(lmb_camera camera, float blend) {
    lmb_vec4 ball = {0.3f, -0.2f, 0.1f, 0.6f};
    lmb_view_desc view = front_view();
    view.camera = camera;
    take_last(raymarched(&ball, &red, 1, blend), view, &first);
    lmb_vec3 to_ball = lmb_v3_sub(center_of(ball), camera.position);
    float pixel_width = lmb_v3_length(to_ball) * 2 * tanf(camera.field_of_view / 2) / SHOT_SIDE;
    int inside = 0, partial = 0;
    for (int pixel = 0; pixel < SHOT_SIDE * SHOT_SIDE; pixel++) {
        float outside =
            (lmb_v3_length(lmb_v3_cross(to_ball, ray_through(&first, pixel).direction)) - ball.w) / pixel_width;
        float green = stored(&first, pixel).y, backdrop = stored(&first, 0).y;
        if (outside < -0.6f) expect_near_vec3(stored(&first, pixel), lmb_v3(255, 0, 0), 0);
        if (outside > 0.6f) expect(green == backdrop);
        if (fabsf(outside) < 0.15f) expect(green > 0 && green < backdrop);
        inside += outside < -0.6f;
        partial += fabsf(outside) < 0.15f;
    }
    expect(inside > 2000 && partial > 30);
}

TEST(a_lone_droplet_has_its_spheres_outline_with_a_smooth_edge) {
    expect_round_outline(front_view().camera, 1.5f);
    expect_round_outline((lmb_camera){{1.5f, 1, 1.5f}, {0, 0, 0}, 1.2f}, 1e-6f);
}

/* A field and its colour. */
typedef float field(const lmb_droplets *droplets, lmb_vec3 point, lmb_vec3 *color);

static float smooth_minimum_of_two(const lmb_droplets *pair, lmb_vec3 point, lmb_vec3 *color) {
    float a = gap_to(pair->balls[0], point), b = gap_to(pair->balls[1], point), k = pair->blend;
    float h = lmb_clamp(0.5f + 0.5f * (b - a) / k, 0, 1);
    *color = lmb_v3_add_scaled(lmb_v3_scale(center_of(pair->colors[0]), h), center_of(pair->colors[1]), 1 - h);
    return b + (a - b) * h - k * h * (1 - h);
}

/* Over every droplet, with no bins: the farthest are dropped until all that are left have some weight. */
static float smooth_minimum_of_all(const lmb_droplets *all, lmb_vec3 point, lmb_vec3 *color) {
    float gaps[256], k = all->blend, level = INFINITY, value = -k / 2;
    for (uint32_t d = 0; d < all->count; d++) level = lmb_min(level, (gaps[d] = gap_to(all->balls[d], point)) + k);
    for (uint32_t kept = 0, last = 1; kept != last;) {
        float sum = k;
        last = kept, kept = 0;
        for (uint32_t d = 0; d < all->count; d++)
            if (gaps[d] < level) sum += gaps[d], kept++;
        level = lmb_min(level, sum / (float)kept);
    }
    *color = lmb_v3(0, 0, 0);
    for (uint32_t d = 0; d < all->count; d++) {
        float h = lmb_max(level - gaps[d], 0) / k;
        value += h * gaps[d] + k / 2 * h * h;
        *color = lmb_v3_add_scaled(*color, center_of(all->colors[d]), h);
    }
    return value;
}

/* Plain sphere tracing to the surface `offset` out, for a ray that starts outside it. Returns 0 for a miss. */
static float trace(field *distance, const lmb_droplets *droplets, lmb_ray ray, float offset, lmb_vec3 *color) {
    for (float t = 0; t < 30;) {
        float gap = distance(droplets, lmb_v3_add_scaled(ray.origin, ray.direction, t), color) - offset;
        if (gap < 1e-4f) return t;
        t += gap;
    }
    return 0;
}

/* Rays that graze a surface within a pixel are left out, since edges are smoothed. */
static void expect_traced(field *distance, lmb_droplets droplets, lmb_view_desc view, int step) {
    take_last(raymarched(droplets.balls, droplets.colors, droplets.count, droplets.blend), view, &first);
    float near = (lmb_v3_length(view.camera.position) + 1.5f) * 1.4f * tanf(view.camera.field_of_view / 2) / SHOT_SIDE;
    lmb_vec3 backdrop = encoded(0.075f, 0.098f, 0.142f), outer, inner;
    int hits = 0, misses = 0;
    for (int pixel = 0; pixel < SHOT_SIDE * SHOT_SIDE; pixel += step) {
        lmb_ray ray = ray_through(&first, pixel);
        float reached = trace(distance, &droplets, ray, near, &outer);
        if (reached == 0) {
            expect_near_vec3(stored(&first, pixel), backdrop, 1.5);
            misses++;
        } else if (fabsf(trace(distance, &droplets, ray, -near, &inner) - reached) < 5 * near) {
            lmb_vec3 low = lmb_v3_min(inner, outer), high = lmb_v3_max(inner, outer), seen = stored(&first, pixel);
            expect_near_vec3(
                lmb_v3_min(lmb_v3_max(seen, encoded(low.x, low.y, low.z)), encoded(high.x, high.y, high.z)), seen, 3);
            hits++;
        }
    }
    expect_that(hits * step > 2500 && misses * step > 2500, "%d hits and %d misses", hits, misses);
}

TEST(two_droplets_blend_in_shape_and_colour_by_the_smooth_minimum) {
    lmb_vec4 balls[] = {{-0.6f, 0.1f, 0.2f, 0.4f}, {0.7f, -0.1f, -0.1f, 0.3f}}, colors[] = {red, blue};
    expect_traced(smooth_minimum_of_two, (lmb_droplets){balls, colors, 2, 1.5f}, front_view(), 1);
    lmb_vec3 neck = color_at(&first, lmb_v3(0.1f, 0, 0));
    expect(neck.x > 150 && neck.y == 0 && neck.z > 150);
}

static lmb_droplets scattered(uint32_t count, float clearing) {
    static lmb_vec4 balls[256], colors[256];
    uint64_t seed = count;
    for (uint32_t d = 0; d < count;) {
        lmb_vec3 at = random_vec3(&seed, -0.9f, 0.9f), color = random_vec3(&seed, 0.1f, 1);
        balls[d] = (lmb_vec4){at.x, at.y, at.z, random_between(&seed, 0.04f, 0.16f)};
        colors[d] = (lmb_vec4){color.x, color.y, color.z, 1};
        d += lmb_v3_length(at) > clearing;
    }
    return (lmb_droplets){balls, colors, count, 0.25f};
}

TEST(binning_gives_the_picture_that_every_droplet_together_would) {
    expect_traced(smooth_minimum_of_all, scattered(150, 0), front_view(), 7);
}

TEST(the_camera_may_be_among_the_droplets_or_inside_one) {
    lmb_view_desc view = front_view();
    view.camera = (lmb_camera){{0, 0, 0}, {1, 0.3f, 0.5f}, 1.5f};
    expect_traced(smooth_minimum_of_all, scattered(60, 0.6f), view, 7);
    take_last(raymarched(&(lmb_vec4){0.1f, 0, 0, 1}, &blue, 1, 0.5f), view, &first);
    for (int pixel = 0; pixel < SHOT_SIDE * SHOT_SIDE; pixel++)
        expect_near_vec3(stored(&first, pixel), lmb_v3(0, 0, 255), 0);
}

TEST(a_mesh_cuts_a_droplet_where_they_meet_whichever_is_drawn_first) {
    lmb_droplets_desc drop = {.balls = &(lmb_vec4){0, 0, 0, 0.5f}, .colors = &red, .count = 1};
    for (int card_first = 0; card_first < 2; card_first++) {
        lmb_stage *stage = new_stage();
        if (card_first) put_card(stage, 0.4f, unlit(0, 1, 0));
        put_droplets(stage, drop, unlit(1, 1, 1), true);
        if (!card_first) put_card(stage, 0.4f, unlit(0, 1, 0));
        take_last(stage, front_view(), &first);
        for (int turn = 0; turn < 8; turn++) { /* They meet in a circle of radius 0.3. */
            float x = cosf((float)turn), y = sinf((float)turn);
            expect_near_vec3(color_at(&first, lmb_v3(0.27f * x, 0.27f * y, 0.4f)), lmb_v3(255, 0, 0), 0);
            expect_near_vec3(color_at(&first, lmb_v3(0.32f * x, 0.32f * y, 0.4f)), lmb_v3(0, 255, 0), 0);
        }
    }
}

/* A slab beneath catches part of the shadow, and the ground the rest. */
static void take_over_slab(lmb_stage *stage, shot *picture) {
    put_collider(stage, (lmb_collider_desc){
                            .shape = LMB_COLLIDER_BOX, .position = {0.6f, -0.9f, 0}, .half_extents = {0.3f, 0.1f, 1}});
    take_last(stage, framed_view(front_view().subject), picture);
}

TEST(a_droplet_is_lit_and_casts_shadows_as_a_ball_does) {
    lmb_material material = matte(0.8f, 0.8f, 0.8f);
    lmb_stage *stage = new_stage();
    lmb_actor_id drop =
        put_droplets(stage, (lmb_droplets_desc){.balls = &(lmb_vec4){0, 0, 0, 0.6f}, .count = 1}, material, true);
    material = *lmb_actor_vertices(stage, drop, 0)->material;
    take_over_slab(stage, &first);
    stage = new_stage();
    put_shape(stage, (lmb_shape_desc){.kind = LMB_SHAPE_SPHERE, .radius = 0.6f, .columns = 96, .rows = 48}, material,
              (lmb_actor_desc){0});
    take_over_slab(stage, &second);
    expect_between(count_differences(&first, &second, 12), 0, 100); /* The outline is 170 pixels round. */
    take_over_slab(new_stage(), &second);
    expect(count_differences(&first, &second, 12) > 3000); /* The ball itself covers 2,300. */
}

TEST(a_meshed_fluid_is_drawn_in_its_colours_as_its_faces_change) {
    lmb_vec4 balls[] = {{-0.7f, 0, 0, 0.25f}, {0.7f, 0, 0, 0.25f}}, colors[] = {red, blue};
    lmb_stage *stage = new_stage();
    lmb_actor_id fluid =
        put_droplets(stage, (lmb_droplets_desc){NULL, balls, colors, 2, 0.2f, false}, unlit(1, 1, 1), false);
    lmb_view_desc view = front_view();
    take(stage, view, &first);
    expect_near_vec3(color_at(&first, lmb_v3(-0.7f, 0.2f, 0)), lmb_v3(255, 0, 0), 1);
    expect_near_vec3(color_at(&first, lmb_v3(0.7f, -0.2f, 0)), lmb_v3(0, 0, 255), 1);
    expect_near_vec3(color_at(&first, lmb_v3(0, 0, 0)), stored(&first, 0), 0);
    for (view.overlays = LMB_OVERLAY_WIREFRAME; view.overlays <= LMB_OVERLAY_CAGE; view.overlays *= 4) {
        take(stage, view, &second);
        expect_between(count_differences(&first, &second, 8), 2, 1800); /* The two cover 1,600. */
    }

    uint32_t apart = lmb_actor_vertices(stage, fluid, 0)->index_count;
    lmb_vec3 together[] = {{-0.2f, 0, 0}, {0.2f, 0, 0}};
    expect_ok(lmb_body_set_particles(lmb_stage_world(stage), lmb_actor_body(stage, fluid, 0), together, NULL, &error) &&
                  lmb_stage_update(stage, 0, &error),
              &error);
    assert_int_not_equal(lmb_actor_vertices(stage, fluid, 0)->index_count, apart);
    take_last(stage, front_view(), &first);
    expect_near_vec3(color_at(&first, lmb_v3(0, 0, 0)), encoded(0.5f, 0, 0.5f), 20);
    expect_near_vec3(color_at(&first, lmb_v3(0.7f, 0, 0)), stored(&first, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_droplet_has_its_spheres_outline_with_a_smooth_edge),
        cmocka_unit_test(two_droplets_blend_in_shape_and_colour_by_the_smooth_minimum),
        cmocka_unit_test(binning_gives_the_picture_that_every_droplet_together_would),
        cmocka_unit_test(the_camera_may_be_among_the_droplets_or_inside_one),
        cmocka_unit_test(a_mesh_cuts_a_droplet_where_they_meet_whichever_is_drawn_first),
        cmocka_unit_test(a_droplet_is_lit_and_casts_shadows_as_a_ball_does),
        cmocka_unit_test(a_meshed_fluid_is_drawn_in_its_colours_as_its_faces_change),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
