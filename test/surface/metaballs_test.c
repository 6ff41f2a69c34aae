#include "meshed.h"
#include "support/closed.h"
#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <string.h>

static double sphere_volume(double radius) { return 4 * LMB_PI / 3 * radius * radius * radius; }
static lmb_vec3 center_of(lmb_vec4 ball) { return lmb_v3(ball.x, ball.y, ball.z); }

static closed_surface judge(const lmb_surface_buffers *out) {
    return expect_closed(out->positions, out->vertex_count, out->triangles, out->triangle_count);
}

static closed_surface surface_of(const lmb_metaballs_desc *desc) {
    lmb_surface_buffers out = meshed(NULL, desc);
    closed_surface surface = judge(&out);
    free_meshed(&out);
    return surface;
}

/* The header's formula. */
static double field_at(const lmb_metaballs_desc *desc, lmb_vec3 point) {
    double sum = 0;
    for (uint32_t i = 0; i < desc->count; i++) {
        double r = desc->balls[i].w, reach = r + desc->blend;
        double d = lmb_v3_length(lmb_v3_sub(point, center_of(desc->balls[i])));
        if (d < reach) sum += pow((reach * reach - d * d) / (reach * reach - r * r), 3);
    }
    return sum;
}

TEST(a_lone_ball_is_a_closed_sphere_with_its_volume_within_1_percent) {
    static const lmb_vec4 balls[] = {{0, 0, 0, 1}, {0.3f, -7, 2, 0.4f}, {0, 0.01f, 0, 0.002f}, {3000, 0, -900, 2}};
    static const float blends[] = {0, 0.3f, 4};
    for (size_t i = 0; i < 12; i++) {
        lmb_vec4 ball = balls[i / 3];
        lmb_surface_buffers out = meshed(NULL, &(lmb_metaballs_desc){&ball, NULL, 1, blends[i % 3] * ball.w, 0});
        closed_surface surface = judge(&out);
        expect(surface.pieces == 1 && surface.euler == 2);
        expect_near(surface.volume / sphere_volume(ball.w), 1, 0.01);
        for (uint32_t v = 0; v < out.vertex_count; v++) {
            lmb_vec3 spoke = lmb_v3_sub(out.positions[v], center_of(ball));
            expect_near(lmb_v3_length(spoke) / ball.w, 1, 0.002);
            expect_near_vec3(out.normals[v], lmb_v3_unit(spoke), LMB_PI / 180);
            expect(out.colors[v].x == 1 && out.colors[v].w == 1);
        }
        free_meshed(&out);
    }
}

TEST(two_balls_merge_into_one_surface_before_they_touch) {
    lmb_vec4 balls[] = {{-1.1f, 0, 0, 1}, {1.1f, 0, 0, 1}}, colors[] = {{1, 0, 0, 1}, {0, 0, 1, 0.5f}};
    lmb_metaballs_desc desc = {.balls = balls, .colors = colors, .count = 2};
    lmb_surface_buffers out = meshed(NULL, &desc);
    closed_surface merged = judge(&out);
    expect(merged.pieces == 1 && merged.euler == 2 && merged.volume > 2 * sphere_volume(1));
    int on_waist = 0;
    for (uint32_t v = 0; v < out.vertex_count; v++) {
        float x = out.positions[v].x;
        on_waist += x == 0;
        if (x != 0 && fabsf(x) < 1) continue;
        double blue = x == 0 ? 0.5 : x > 0;
        expect_near_vec3(center_of(out.colors[v]), lmb_v3(1 - (float)blue, 0, (float)blue), 1e-4);
        expect_near(out.colors[v].w, 1 - blue / 2, 1e-4);
    }
    expect(on_waist > 10);
    free_meshed(&out);

    balls[1].x = 2;
    closed_surface apart = surface_of(&desc);
    expect(apart.pieces == 2);
    expect_near(apart.volume / sphere_volume(1), 2, 0.02);
}

/* Balls smaller than a cell, each on a point of the grid, make the points inside or outside at will. */
TEST(every_pattern_of_corners_is_closed) {
    uint64_t seed = 1;
    for (int round = 0; round < 256 + 20; round++) {
        lmb_vec4 balls[1000];
        uint32_t count = 0;
        for (int i = 0, side = round < 256 ? 2 : 10; i < side * side * side; i++) {
            int x = i % side, y = i / side % side, z = i / side / side;
            if (round < 256 ? round >> i & 1 : (int)random_below(&seed, 2))
                balls[count++] = (lmb_vec4){(float)x, (float)y, (float)z, 0.2f};
        }
        closed_surface surface = surface_of(&(lmb_metaballs_desc){balls, NULL, count, 1, 1});
        expect(count ? surface.volume > 0 : surface.pieces == 0);
    }
}

TEST(a_surface_through_the_grids_own_points_keeps_its_vertices_apart) {
    /* A radius of 3 and a reach of 5 make the field exactly 1 at (3, 0, 0) and (2, 2, 1). */
    lmb_surface_buffers out = meshed(NULL, &(lmb_metaballs_desc){&(lmb_vec4){0, 0, 0, 3}, NULL, 1, 2, 1});
    expect(judge(&out).euler == 2);
    uint32_t place_of[1000], places;
    expect(out.vertex_count < 1000 && lmb_weld(NULL, out.positions, out.vertex_count, 1e-4f, place_of, &places, NULL));
    expect(places == out.vertex_count);
    free_meshed(&out);
}

static void expect_on_the_field(const lmb_metaballs_desc *desc, const lmb_surface_buffers *out) {
    for (uint32_t v = 0; v < out->vertex_count; v += 7) {
        expect_near(field_at(desc, out->positions[v]), 1, 0.05);
        expect_near(lmb_v3_length(out->normals[v]), 1, 1e-5);
        lmb_vec3 outside = lmb_v3_add_scaled(out->positions[v], out->normals[v], 0.001f);
        expect(field_at(desc, outside) < field_at(desc, out->positions[v]));
    }
}

static uint32_t count_cut_edges(const lmb_metaballs_desc *desc) {
    enum { SIDE = 41 };
    static bool inside[SIDE * SIDE * SIDE];
    uint32_t count = 0;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        int at[3] = {i % SIDE - 20, i / SIDE % SIDE - 20, i / SIDE / SIDE - 20};
        inside[i] = field_at(desc, lmb_v3_scale(lmb_v3((float)at[0], (float)at[1], (float)at[2]), desc->cell_size)) > 1;
        for (int step = 1; step <= i && step <= SIDE * SIDE; step *= SIDE) count += inside[i] != inside[i - step];
    }
    return count;
}

TEST(random_balls_are_closed_and_lose_nothing_of_their_field) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        lmb_vec4 balls[40];
        uint32_t count = 3 * (uint32_t)seed + 4;
        scatter_balls(seed, count, seed % 2 ? 0.12f : 0.3f, balls, NULL);
        lmb_metaballs_desc desc = {balls, NULL, count, 0.35f, 0.1f};
        lmb_surface_buffers out = meshed(NULL, &desc);
        expect(judge(&out).volume > 0);
        expect_on_the_field(&desc, &out);
        assert_int_equal(out.vertex_count, count_cut_edges(&desc));
        free_meshed(&out);
    }
}

TEST(an_inner_bubble_and_a_distant_speck_are_found) {
    lmb_vec4 balls[27];
    for (int i = 0; i < 27; i++) {
        int x = i % 3, y = i / 3 % 3, z = i / 9;
        balls[i] = (lmb_vec4){(float)x, (float)y, (float)z, 0.7f};
    }
    balls[13] = (lmb_vec4){900, -2000, 40, 0.06f};
    watch watched;
    watch_start(&watched, NULL);
    lmb_surface_buffers out = meshed(watched.context, &(lmb_metaballs_desc){balls, NULL, 27, 0.3f, 0});
    closed_surface surface = judge(&out);
    expect(surface.pieces == 3 && surface.euler == 6);
    expect(watched.peak_bytes < 10000000); /* The box round them has 3e11 cells. */
    free_meshed(&out);
    watch_finish(&watched);
}

TEST(too_small_a_buffer_gives_the_size_needed_and_a_retry_is_closed) {
    lmb_error error;
    lmb_vec4 balls[8];
    scatter_balls(3, 8, 0.3f, balls, NULL);
    lmb_metaballs_desc desc = {.balls = balls, .count = 8};
    lmb_surface_buffers fitting = meshed(NULL, &desc);
    lmb_mesher *mesher = lmb_mesher_create(NULL, &error);
    for (int lacking = 0; lacking < 2; lacking++) {
        lmb_surface_buffers out = fitting;
        out.normals = NULL;
        out.colors = NULL;
        memset(out.triangles, 0, out.triangle_count * sizeof(uint32_t[3]));
        --*(lacking ? &out.vertex_capacity : &out.triangle_capacity);
        expect_error(lmb_mesher_build(mesher, &desc, &out, &error), &error, LMB_ERROR_LIMIT, "the surface needs");
        expect(out.vertex_count == fitting.vertex_count && out.triangle_count == fitting.triangle_count);
        for (uint32_t i = 0; i < 3 * out.triangle_count; i++) expect(out.triangles[i] == 0);
        out.vertex_capacity = out.vertex_count;
        out.triangle_capacity = out.triangle_count;
        expect_ok(lmb_mesher_build(mesher, &desc, &out, &error), &error);
        expect(judge(&out).volume > 0);
    }
    lmb_mesher_destroy(mesher);
    free_meshed(&fitting);
}

TEST(a_moving_surface_allocates_only_at_first) {
    lmb_vec4 balls[16];
    scatter_balls(9, 16, 0.2f, balls, NULL);
    lmb_metaballs_desc desc = {.balls = balls, .count = 16, .cell_size = 0.03f};
    lmb_surface_buffers out = meshed(NULL, &desc);
    desc.cell_size = 0.05f;
    watch watched;
    watch_start(&watched, NULL);
    lmb_mesher *mesher = lmb_mesher_create(watched.context, NULL);
    expect(lmb_mesher_build(mesher, &desc, &out, NULL));
    size_t allocations = watched.allocations;
    for (int frame = 0; frame < 32; frame++) {
        balls[frame % 16].y += 0.13f;
        expect(lmb_mesher_build(mesher, &desc, &out, NULL));
    }
    assert_int_equal(watched.allocations, allocations);
    lmb_mesher_destroy(mesher);
    watch_finish(&watched);
    free_meshed(&out);
}

static void expect_refused(lmb_vec4 second, float blend, float cell_size, lmb_error_code code, const char *text) {
    lmb_error error;
    lmb_surface_buffers out;
    lmb_metaballs_desc desc = {(lmb_vec4[]){{0, 0, 0, 1}, second}, NULL, 2, blend, cell_size};
    watch watched;
    watch_start(&watched, NULL);
    expect_error(try_meshing(watched.context, &desc, &out, &error), &error, code, text);
    expect(out.vertex_count == 0 && watched.peak_bytes < 100000);
    watch_finish(&watched);
}

TEST(bad_balls_and_grids_past_the_limits_are_refused) {
    lmb_vec4 good = {1, 0, 0, 1};
    expect_refused((lmb_vec4){NAN, 0, 0, 1}, 0, 0, LMB_ERROR_ARGUMENT, "ball 1: its centre");
    expect_refused((lmb_vec4){0, 0, 0, -1}, 0, 0, LMB_ERROR_ARGUMENT, "ball 1: its radius");
    expect_refused(good, -1, 0, LMB_ERROR_ARGUMENT, "blend");
    expect_refused(good, 0, INFINITY, LMB_ERROR_ARGUMENT, "cell_size");
    expect_refused((lmb_vec4){1e4f, 0, 0, 1}, 0, 0, LMB_ERROR_LIMIT, "the limit is 65536");
    expect_refused(good, 0, 1e-4f, LMB_ERROR_LIMIT, "decoded_bytes");
    expect_refused(good, 0, 1.5e-3f, LMB_ERROR_LIMIT, "decoded_bytes");
}

static bool mesh_one_ball(const lmb_context *context, void *ball, lmb_error *error) {
    lmb_surface_buffers out;
    bool done = try_meshing(context, &(lmb_metaballs_desc){.balls = ball, .count = 1}, &out, error);
    free_meshed(&out);
    return done;
}

TEST(meshing_survives_running_out_of_memory) { expect_survives_each_refusal(mesh_one_ball, &(lmb_vec4){0, 0, 0, 1}); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_ball_is_a_closed_sphere_with_its_volume_within_1_percent),
        cmocka_unit_test(two_balls_merge_into_one_surface_before_they_touch),
        cmocka_unit_test(every_pattern_of_corners_is_closed),
        cmocka_unit_test(a_surface_through_the_grids_own_points_keeps_its_vertices_apart),
        cmocka_unit_test(random_balls_are_closed_and_lose_nothing_of_their_field),
        cmocka_unit_test(an_inner_bubble_and_a_distant_speck_are_found),
        cmocka_unit_test(too_small_a_buffer_gives_the_size_needed_and_a_retry_is_closed),
        cmocka_unit_test(a_moving_surface_allocates_only_at_first),
        cmocka_unit_test(bad_balls_and_grids_past_the_limits_are_refused),
        cmocka_unit_test(meshing_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
