/* Meshes as people have them, made soft. */
#include "soft/rig.h"
#include "support/random.h"

static const lmb_soft_kind KINDS[] = {LMB_SOFT_JELLY, LMB_SOFT_CLOTH, LMB_SOFT_BALLOON};

static double degrees_between(lmb_vec3 a, lmb_vec3 b) {
    return atan2f(lmb_v3_length(lmb_v3_cross(a, b)), lmb_v3_dot(a, b)) * 180 / LMB_PI;
}

TEST(seams_stay_shut_through_a_drop) {
    soup shapes[] = {box_soup(lmb_v3(1, 1, 1), 1), sphere_soup(0.5f, 8)};
    for (int n = 0; n < 6; n++) {
        const soup *shape = &shapes[n % 2];
        rig r = rig_start(&(rig_desc){.surface = shape,
                                      .kind = KINDS[n / 2],
                                      .floor = true,
                                      .body = {.position.y = 2.5f, .rotation = {0.1f, 0.2f, 0.3f, 1}}});
        int seams = 0;
        for (int look = 0; look < 8; look++) {
            rig_run(&r, 0.2);
            for (uint32_t a = 0; a < r.count; a++) {
                for (uint32_t b = 0; b < a; b++) {
                    if (lmb_v3_length(lmb_v3_sub(shape->positions[a], shape->positions[b])) > 1e-6f) continue;
                    expect_near_vec3(r.local[a], r.local[b], 2e-6);
                    if (n % 2) expect_between(degrees_between(r.normals[a], r.normals[b]), 0, 0.1);
                    seams++;
                }
            }
        }
        expect(seams > 0 && rig_bounds(&r).min.y < 1);
        rig_finish(&r);
    }
    soup_free(&shapes[0]);
    soup_free(&shapes[1]);
}

TEST(normals_and_tangents_are_the_authored_ones_at_rest_and_turned) {
    soup shapes[] = {box_soup(lmb_v3(1, 0.6f, 0.8f), 2), sphere_soup(0.5f, 8)};
    for (uint64_t n = 0; n < 12; n++) {
        uint64_t seed = n;
        const soup *shape = &shapes[n % 2];
        lmb_quat turn = n < 6 ? (lmb_quat){0, 0, 0, 1} : random_rotation(&seed);
        rig r = rig_start(&(rig_desc){.world.disable_gravity = true,
                                      .surface = shape,
                                      .kind = KINDS[n / 2 % 3],
                                      .body = {.rotation = turn, .material.pressure = LMB_ZERO}});
        rig_run(&r, 0.5);
        for (uint32_t v = 0; v < r.count; v++) {
            lmb_vec4 was = shape->tangents[v], now = r.tangents[v];
            expect_near_vec3(r.at[v], lmb_quat_rotate(turn, shape->positions[v]), 2e-5);
            expect_near(lmb_v3_length(r.normals[v]), 1, 1e-5);
            expect_between(degrees_between(r.normals[v], lmb_quat_rotate(turn, shape->normals[v])), 0, 0.1);
            expect_between(
                degrees_between(lmb_v3(now.x, now.y, now.z), lmb_quat_rotate(turn, lmb_v3(was.x, was.y, was.z))), 0,
                0.1);
            expect(now.w == was.w);
        }
        rig_finish(&r);
    }
    soup_free(&shapes[0]);
    soup_free(&shapes[1]);
}

TEST(a_squashed_ball_has_an_ellipsoids_normals) {
    soup ball = sphere_soup(0.5f, 24);
    for (int k = 0; k < 2; k++) {
        rig r = rig_start(&(rig_desc){.surface = &ball, .kind = KINDS[k]});
        lmb_body_view body = lmb_body_data(r.world, r.body);
        static lmb_vec3 squashed[4096];
        expect(body.particle_count <= 4096);
        for (uint32_t i = 0; i < body.particle_count; i++)
            squashed[i] = lmb_v3(body.positions[i].x, body.positions[i].y / 2, body.positions[i].z);
        expect(lmb_body_set_particles(r.world, r.body, squashed, NULL, NULL));
        rig_run(&r, 0);
        for (uint32_t v = 0; v < r.count; v++) {
            lmb_vec3 n = ball.normals[v];
            expect_between(degrees_between(r.normals[v], lmb_v3(n.x, 2 * n.y, n.z)), 0, k ? 1.5 : 0.01);
        }
        rig_finish(&r);
    }
    soup_free(&ball);
}

/* Drops the mesh, and checks its mass against its volume and its shape once it has settled. */
static void expect_sound_jelly(soup *shape, double volume) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t i = 0; i < 3 * shape->triangle_count; i++)
        bounds = lmb_bounds_with_point(bounds, shape->positions[shape->triangles[i]]);
    float size = lmb_bounds_size(bounds);
    rig r = rig_start(&(rig_desc){
        .surface = shape, .kind = LMB_SOFT_JELLY, .floor = true, .body.position.y = size / 4 - bounds.min.y});
    if (volume > 0) expect_near(lmb_body_data(r.world, r.body).material.mass, 1000 * volume, 100 * volume);
    rig_run(&r, 2);
    float lowest = INFINITY;
    for (uint32_t i = 0; i < 3 * shape->triangle_count; i++) lowest = lmb_min(lowest, r.at[shape->triangles[i]].y);
    expect_near(lowest, 0, 0.005 * size);
    expect_between(rig_distortion(&r, shape), 0, 0.1 * size);
    rig_finish(&r);
    soup_free(shape);
}

static void damage(soup *shape, uint64_t seed, uint32_t holes_in_100, uint32_t flips_in_100) {
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        uint32_t *c = shape->triangles + 3 * t, second = c[1];
        if (random_below(&seed, 100) < flips_in_100) c[1] = c[2], c[2] = second;
        if (random_below(&seed, 100) < holes_in_100) c[2] = c[0]; /* Which also leaves a face with no area. */
    }
}

TEST(jelly_is_solid_despite_holes_and_flipped_or_empty_faces) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        soup shape = seed % 2 ? box_soup(lmb_v3(1, 0.5f, 0.8f), 6) : sphere_soup(0.5f, 16);
        double volume = enclosed_volume(&shape, shape.positions);
        damage(&shape, seed, seed < 2 ? 5 : 0, seed < 2 ? 50 : 100);
        expect_sound_jelly(&shape, volume);
    }
    soup open = box_soup(lmb_v3(1, 1, 1), 1);
    open.triangle_count -= 2;
    expect_sound_jelly(&open, 1);
}

TEST(jelly_keeps_overlapping_and_loose_parts_together) {
    soup shape = box_soup(lmb_v3(1, 1, 1), 1);
    soup_add_box(&shape, lmb_v3(0.5f, 0, 0), lmb_v3(1, 1, 1), 2);
    expect_sound_jelly(&shape, 1.5);

    shape = box_soup(lmb_v3(1, 0.4f, 1), 1);
    soup_add_box(&shape, lmb_v3(0, 0.7f, 0), lmb_v3(0.6f, 0.4f, 0.6f), 1);
    soup_add_uv_sphere(&shape, lmb_v3(0.9f, 0.3f, 0), 0.08f, 6);
    expect_sound_jelly(&shape, 0);
}

TEST(unused_vertices_do_not_change_the_cage) {
    soup shape = box_soup(lmb_v3(1, 1, 1), 1);
    soup_add_vertex(&shape, lmb_v3(500, -300, 0), lmb_v3(0, 0, 0), lmb_v3(0, 0, 0), 0, 0);
    expect_sound_jelly(&shape, 1);
}

TEST(a_flat_mesh_makes_a_slab_of_jelly) {
    soup shape = sheet_soup(1, 4);
    expect_sound_jelly(&shape, 0);
}

/* A tuning fork, whose prongs are closer than a cell is wide. */
TEST(limbs_that_share_a_cell_move_apart) {
    soup fork = {0};
    soup_add_box(&fork, lmb_v3(-0.45f, 0, 0), lmb_v3(0.1f, 0.3f, 0.1f), 1);
    soup_add_box(&fork, lmb_v3(0, 0.095f, 0), lmb_v3(1, 0.11f, 0.1f), 1);
    soup_add_box(&fork, lmb_v3(0, -0.095f, 0), lmb_v3(1, 0.11f, 0.1f), 1);
    lmb_bounds upper = {{-1, 0.14f, -1}, {1, 1, 1}};
    rig r = rig_start(&(rig_desc){.surface = &fork,
                                  .kind = LMB_SOFT_JELLY,
                                  .cell_size = 0.1f,
                                  .body = {.material.young_modulus = 2e6f, .pin_boxes = &upper, .pin_box_count = 1}});
    rig_run(&r, 2);
    expect_between(rig_mean_shift(&r, &fork, (lmb_bounds){{0.5f, 0, -1}, {0.5f, 1, 1}}).y, -0.002, 0);
    expect_between(rig_mean_shift(&r, &fork, (lmb_bounds){{0.5f, -1, -1}, {0.5f, 0, 1}}).y, -1, -0.2);
    rig_finish(&r);
    soup_free(&fork);
}

TEST(a_balloon_holds_its_volume_despite_holes_flips_and_loose_parts) {
    soup whole = sphere_soup(0.5f, 12), shape = sphere_soup(0.5f, 12);
    damage(&shape, 1, 3, 50);
    soup_add_uv_sphere(&shape, lmb_v3(0, 0.55f, 0), 0.06f, 4);
    rig r = rig_start(&(rig_desc){.surface = &shape, .kind = LMB_SOFT_BALLOON, .floor = true, .body.position.y = 1});
    rig_run(&r, 2);
    expect_near(enclosed_volume(&whole, r.local) / enclosed_volume(&whole, whole.positions), 1, 0.05);
    expect_between(rig_distortion(&r, &whole), 0, 0.03);
    /* The small ball may swing, but it stays on: its lowest vertex touched the large one's highest. */
    expect_near_vec3(r.at[whole.vertex_count], r.at[whole.vertex_count - 1], 0.02);
    rig_finish(&r);
    soup_free(&whole);
    soup_free(&shape);
}

static void expect_refusal(const soup *shape, lmb_soft_kind kind, float cell_size, lmb_error_code code,
                           const char *text) {
    lmb_error error;
    expect_error(make_shape(&(rig_desc){.surface = shape, .kind = kind, .cell_size = cell_size}, &error), &error, code,
                 text);
}

TEST(a_mesh_that_cannot_be_soft_is_refused_with_the_cause) {
    soup shape = {0};
    expect_refusal(&shape, LMB_SOFT_JELLY, 0, LMB_ERROR_ARGUMENT, "no vertices");
    for (int i = 0; i < 3; i++) soup_add_vertex(&shape, lmb_v3((float)i, 0, 0), lmb_v3(0, 1, 0), lmb_v3(1, 0, 0), 0, 0);
    expect_refusal(&shape, LMB_SOFT_JELLY, 0, LMB_ERROR_ARGUMENT, "only points");
    soup_add_triangle(&shape, 0, 0, 0);
    expect_refusal(&shape, LMB_SOFT_JELLY, 0, LMB_ERROR_ARGUMENT, "0 m across");
    soup_add_triangle(&shape, 0, 1, 2);
    expect_refusal(&shape, LMB_SOFT_CLOTH, 0, LMB_ERROR_ARGUMENT, "any area");
    shape.positions[2].y = 1;
    expect_refusal(&shape, LMB_SOFT_BALLOON, 0, LMB_ERROR_ARGUMENT, "encloses no volume");
    expect_refusal(&shape, LMB_SOFT_JELLY, 1e-5f, LMB_ERROR_LIMIT, "cell_size 1e-05");
    expect_refusal(&shape, LMB_SOFT_JELLY, NAN, LMB_ERROR_ARGUMENT, "cell_size");
    expect_refusal(&shape, LMB_SOFT_NONE, 0, LMB_ERROR_ARGUMENT, "kind");
    soup_add_triangle(&shape, 0, 1, 3);
    expect_refusal(&shape, LMB_SOFT_CLOTH, 0, LMB_ERROR_ARGUMENT, "triangles[2] names vertex 3");
    shape.positions[0].x = INFINITY;
    expect_refusal(&shape, LMB_SOFT_CLOTH, 0, LMB_ERROR_ARGUMENT, "positions");
    soup_free(&shape);
}

TEST(any_triangle_soup_starts_exactly_where_it_is_and_stays_finite) {
    for (uint64_t n = 0; n < 45; n++) {
        uint64_t seed = n;
        soup shape = {0};
        uint32_t count = 4 + random_below(&seed, 30);
        for (uint32_t v = 0; v < count; v++) {
            lmb_vec3 at = random_vec3(&seed, -2, 2);
            /* Whole numbers put vertices on each other and faces on the lattice. */
            if (n % 2) at = lmb_v3(roundf(at.x), roundf(at.y), roundf(at.z));
            soup_add_vertex(&shape, at, lmb_v3_unit(random_vec3(&seed, -1, 1)), lmb_v3(1, 0, 0), 0, 0);
        }
        soup_add_box(&shape, lmb_v3(0, 0, 0), lmb_v3(1, 1, 1), 1); /* So that a balloon has something to hold. */
        for (uint32_t t = 0; t < 6 + count; t++) {
            uint32_t a = random_below(&seed, count), b = random_below(&seed, count);
            soup_add_triangle(&shape, a, b, random_below(&seed, count));
        }
        rig r = rig_start(&(rig_desc){
            .surface = &shape, .kind = KINDS[n % 3], .cell_size = 0.5f, .floor = true, .body.position.y = 2.5f});
        for (uint32_t v = 0; v < count; v++)
            expect_near_vec3(r.at[v], lmb_v3_add(shape.positions[v], lmb_v3(0, 2.5f, 0)), 2e-5);
        rig_run(&r, 1);
        expect_between(lmb_bounds_size(rig_bounds(&r)), 0, 20);
        rig_finish(&r);
        soup_free(&shape);
    }
}

/* Far enough apart that their numbers differ by more than 16 bits hold. */
TEST(a_wavy_sheet_has_the_waves_normals_however_far_apart_its_vertices_are_numbered) {
    soup sheet = sheet_soup(2, 184);
    uint32_t swapped[2] = {2 * 185 + 40, sheet.vertex_count - 2 * 185 - 60};
    for (uint32_t *c = sheet.triangles; c < sheet.triangles + 3 * (size_t)sheet.triangle_count; c++)
        if (*c == swapped[0] || *c == swapped[1]) *c ^= swapped[0] ^ swapped[1];
    lmb_vec3 *x = sheet.positions, first = x[swapped[0]];
    x[swapped[0]] = x[swapped[1]], x[swapped[1]] = first;
    rig r = rig_start(&(rig_desc){.surface = &sheet, .kind = LMB_SOFT_CLOTH});
    for (uint32_t v = 0; v < r.count; v++) x[v].y = 0.2f * sinf(3 * x[v].x + 2 * x[v].z);
    expect(lmb_body_set_particles(r.world, r.body, x, NULL, NULL));
    rig_run(&r, 0);
    for (uint32_t v = 0; v < r.count; v++) {
        float slope = 0.2f * cosf(3 * x[v].x + 2 * x[v].z);
        expect_near_vec3(r.normals[v], lmb_v3_unit(lmb_v3(-3 * slope, 1, -2 * slope)), 0.025);
    }
    rig_finish(&r);
    soup_free(&sheet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seams_stay_shut_through_a_drop),
        cmocka_unit_test(normals_and_tangents_are_the_authored_ones_at_rest_and_turned),
        cmocka_unit_test(a_squashed_ball_has_an_ellipsoids_normals),
        cmocka_unit_test(a_wavy_sheet_has_the_waves_normals_however_far_apart_its_vertices_are_numbered),
        cmocka_unit_test(jelly_is_solid_despite_holes_and_flipped_or_empty_faces),
        cmocka_unit_test(jelly_keeps_overlapping_and_loose_parts_together),
        cmocka_unit_test(unused_vertices_do_not_change_the_cage),
        cmocka_unit_test(a_flat_mesh_makes_a_slab_of_jelly),
        cmocka_unit_test(limbs_that_share_a_cell_move_apart),
        cmocka_unit_test(a_balloon_holds_its_volume_despite_holes_flips_and_loose_parts),
        cmocka_unit_test(a_mesh_that_cannot_be_soft_is_refused_with_the_cause),
        cmocka_unit_test(any_triangle_soup_starts_exactly_where_it_is_and_stays_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
