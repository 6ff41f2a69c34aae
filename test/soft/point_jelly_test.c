#include "soft/rig.h"
#include "support/random.h"
#include "support/watch.h"

#include <string.h>

static rig jelly(const soup *surface, lmb_jelly_structure structure, lmb_body_desc body, bool floor) {
    return rig_start(
        &(rig_desc){.surface = surface, .kind = LMB_SOFT_JELLY, .structure = structure, .body = body, .floor = floor});
}

static const lmb_rest_shape_view *shape_of(const rig *r) {
    return lmb_rest_shape_data(lmb_body_data(r->world, r->body).shape);
}

static lmb_vec3 particle_at(const rig *r, uint32_t i) {
    lmb_body_view body = lmb_body_data(r->world, r->body);
    return lmb_v3_add(body.origin, lmb_v3(body.positions[i].x, body.positions[i].y, body.positions[i].z));
}

typedef struct ringing {
    double period, decay; /* Seconds, and per second. */
} ringing;

/* From the first and third swings of the distance between two particles, past its rest. */
static ringing listen(rig *r, uint32_t a, uint32_t b, double rest) {
    double crossings[3], areas[3] = {0, 0, 0}, last = 0;
    int count = 0;
    for (int i = 1; count < 3; i++) {
        expect(i < 1000);
        rig_run(r, STEP);
        double now = lmb_v3_length(lmb_v3_sub(particle_at(r, a), particle_at(r, b))) - rest;
        if (last < 0 && now >= 0) crossings[count++] = (i - now / (now - last)) * STEP;
        if (count && count < 3) areas[count] += now * now;
        last = now;
    }
    double period = (crossings[2] - crossings[0]) / 2;
    return (ringing){period, log(areas[1] / areas[2]) / 2 / period};
}

TEST(a_single_springs_period_and_decay_match_theory) {
    static const lmb_vec3 ends[] = {{0, 0, 0}, {1, 0, 0}};
    static const float cases[][2] = {{0.5f, 0.05f}, {1, 0.1f}, {2, 0.05f}, {3, 0.1f}, {5, 0.02f}, {1.5f, 0.15f}};
    for (uint32_t c = 0; c < 12; c++) {
        float frequency = cases[c / 2][0], ratio = cases[c / 2][1];
        rig r = rig_start(&(rig_desc){.world.disable_gravity = true,
                                      .particles = {.positions = ends,
                                                    .masses = (float[]){1, 3},
                                                    .particle_count = 2,
                                                    .edges = (uint32_t[]){0, 1},
                                                    .edge_count = 1},
                                      .body = {.material = {.frequency = frequency, .damping_ratio = ratio},
                                               .pinned_particles = &(uint32_t){0},
                                               .pinned_particle_count = c % 2}});
        expect(lmb_body_set_particles(r.world, r.body, (lmb_vec3[]){{0, 0, 0}, {0.4f, 0, 0}}, NULL, NULL));
        ringing heard = listen(&r, 0, 1, 1);
        expect_near(heard.period * frequency * sqrtf(1 - ratio * ratio), 1, 0.02);
        expect_near(heard.decay / (2 * LMB_PI * frequency * ratio), 1, 0.02);
        rig_finish(&r);
    }
}

TEST(a_cube_is_eight_equal_masses_and_a_core_and_its_duplicate_vertices_move_as_one) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    for (lmb_jelly_structure structure = LMB_JELLY_PAIRS; structure <= LMB_JELLY_EDGES; structure++) {
        rig r = jelly(&cube, structure, (lmb_body_desc){.position.y = 1, .angular_velocity = {1, 2, 3}}, true);
        const lmb_rest_shape_view *shape = shape_of(&r);
        uint32_t spokes = 0;
        for (uint32_t end = 0; end < 2 * shape->particles.edge_count; end++) spokes += shape->particles.edges[end] == 8;
        expect(r.count == 24 && shape->particles.particle_count == 9 && spokes == 8);
        expect(shape->particles.edge_count - spokes == (structure == LMB_JELLY_PAIRS ? 28 : 18));
        expect_near_vec3(shape->particles.positions[8], lmb_v3(0, 0, 0), 1e-6);
        rig_run(&r, 0.5);
        lmb_body_view body = lmb_body_data(r.world, r.body);
        expect_near(body.material.mass, 1000, 0.1);
        for (uint32_t v = 0; v < r.count; v++) {
            uint32_t i = shape->embedding[v].particles[0];
            expect_near_vec3(shape->particles.positions[i], cube.positions[v], 0);
            expect_near_vec3(r.at[v], particle_at(&r, i), 0);
            expect_near(body.positions[i].w / body.positions[0].w, 1, 1e-5);
        }
        rig_finish(&r);
    }
    soup_free(&cube);
}

/* Few substeps damp the faster wobbles away first. */
TEST(the_slowest_wobble_has_the_frequency_that_was_asked_for) {
    soup box = box_soup(lmb_v3(1, 0.7f, 0.4f), 1);
    for (lmb_jelly_structure structure = LMB_JELLY_PAIRS; structure <= LMB_JELLY_EDGES; structure++) {
        rig r = rig_start(&(rig_desc){.world = {.disable_gravity = true, .substeps = 6},
                                      .surface = &box,
                                      .kind = LMB_SOFT_JELLY,
                                      .structure = structure,
                                      .body.material = {.frequency = 2, .damping_ratio = LMB_ZERO}});
        expect(
            lmb_body_set_particles(r.world, r.body, NULL, (lmb_vec3[9]){{0.2f, 0.3f, 0.5f}, {0, -0.2f, -0.3f}}, NULL));
        rig_run(&r, 8);
        const lmb_vec3 *rest = shape_of(&r)->particles.positions;
        expect_near(listen(&r, 0, 3, lmb_v3_length(lmb_v3_sub(rest[0], rest[3]))).period, 0.5, 0.01);
        rig_finish(&r);
    }
    soup_free(&box);
}

TEST(either_structure_lands_wobbles_and_stands_at_any_size) {
    for (int c = 0; c < 12; c++) {
        float size = (float[]){0.05f, 1, 8}[c / 4];
        soup s = c & 1 ? sphere_soup(size / 2, 6) : box_soup(lmb_v3(size, size, size), 1);
        rig r = jelly(&s, c & 2 ? LMB_JELLY_EDGES : LMB_JELLY_PAIRS, (lmb_body_desc){.position.y = size}, true);
        float least = size;
        for (int i = 0; i < 120; i++) {
            rig_run(&r, STEP);
            lmb_bounds now = rig_bounds(&r);
            expect(now.min.y > -1e-4f * size);
            least = lmb_min(least, now.max.y - now.min.y);
        }
        rig_run(&r, 8 * sqrtf(size));
        float height = rig_bounds(&r).max.y;
        expect_between(height / size, 0.85, 1);
        expect_between(least / height, 0.6, 0.99);
        expect(r.last_move < 1e-4f * size);
        rig_finish(&r);
        soup_free(&s);
    }
}

TEST(springs_bring_back_the_original_distances) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 2);
    for (lmb_jelly_structure structure = LMB_JELLY_PAIRS; structure <= LMB_JELLY_EDGES; structure++) {
        rig r = rig_start(&(rig_desc){
            .world.disable_gravity = true, .surface = &cube, .kind = LMB_SOFT_JELLY, .structure = structure});
        expect(lmb_body_poke(r.world, r.body, lmb_v3(0.5f, 0.5f, 0.5f), 0, lmb_v3(-12, -12, 0), NULL));
        rig_run(&r, 2 * STEP);
        expect(rig_distortion(&r, &cube) > 0.03f);
        rig_run(&r, 4);
        expect(rig_distortion(&r, &cube) < 1e-3f);
        rig_finish(&r);
    }
    soup_free(&cube);
}

TEST(points_collide_with_their_margin_and_the_core_catches_what_slips_between_them) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    rig r = jelly(&cube, LMB_JELLY_PAIRS, (lmb_body_desc){.position.y = 1, .material.collision_margin = 0.1f}, true);
    rig_run(&r, 3);
    expect_near(rig_bounds(&r).min.y, 0.1, 1e-4);
    rig_finish(&r);

    r = jelly(&cube, LMB_JELLY_PAIRS, (lmb_body_desc){.position.y = 1}, false);
    rig_add_collider(&r, (lmb_collider_desc){.shape = LMB_COLLIDER_BOX, .half_extents = {0.2f, 0.2f, 0.2f}});
    rig_run(&r, 1.5);
    expect_near(shape_of(&r)->core_radius, 0.35, 1e-6);
    expect_near(particle_at(&r, 8).y, 0.2 + 0.35, 1e-3);
    rig_finish(&r);
    soup_free(&cube);
}

static soup upright_square(int divisions) {
    soup square = {0};
    soup_add_sheet(&square, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), divisions, divisions);
    return square;
}

static rig planar_jelly(const soup *surface, lmb_jelly_structure structure, lmb_body_desc body) {
    return rig_start(
        &(rig_desc){.surface = surface, .kind = LMB_SOFT_JELLY, .structure = structure, .planar = true, .body = body});
}

TEST(planar_jelly_stays_in_its_own_plane_whatever_pushes_it) {
    soup square = upright_square(3);
    lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.7f);
    lmb_vec3 place = {2, 1, 3}, normal = lmb_quat_rotate(turn, lmb_v3(0, 0, 1));
    rig r = planar_jelly(&square, LMB_JELLY_EDGES,
                         (lmb_body_desc){.position = place, .rotation = turn, .angular_velocity = {0, 3, 0}});
    rig_add_collider(&r, (lmb_collider_desc){.normal = {0.1f, 1, 0.1f}, .position = {2, 0, 3}});
    for (int i = 0; i < 180; i++) {
        if (i == 40) expect(lmb_body_poke(r.world, r.body, r.at[0], 0, lmb_v3_scale(normal, 5), NULL));
        rig_run(&r, STEP);
        for (uint32_t v = 0; v < r.count; v++) expect_near(lmb_v3_dot(lmb_v3_sub(r.at[v], place), normal), 0, 1e-5);
    }
    expect_near(rig_mean(&r).y, 0.5, 0.06);
    expect(rig_distortion(&r, &square) < 0.05f);
    rig_finish(&r);
    soup_free(&square);
}

TEST(a_planar_jelly_rests_by_its_outline_on_pegs_between_its_points) {
    soup square = upright_square(1);
    for (lmb_jelly_structure structure = LMB_JELLY_PAIRS; structure <= LMB_JELLY_EDGES; structure++) {
        rig r = planar_jelly(&square, structure, (lmb_body_desc){.position.y = 0.8f});
        for (int side = -1; side <= 1; side += 2)
            rig_add_collider(&r, (lmb_collider_desc){
                                     .shape = LMB_COLLIDER_SPHERE, .position.x = 0.4f * (float)side, .radius = 0.04f});
        rig_run(&r, 3);
        expect_near(rig_bounds(&r).min.y, 0.04, 0.005);
        rig_finish(&r);
    }
    soup_free(&square);
}

TEST(the_outline_runs_round_each_loop_with_the_material_on_its_left) {
    soup frame = {0};
    for (int cell = 0; cell < 9; cell++) /* Every other one is wound backwards. */
        if (cell != 4)
            soup_add_sheet(&frame, lmb_v3((float)(cell % 3), floorf((float)cell / 3), 0),
                           lmb_v3(cell % 2 ? 1 : -1, 0, 0), lmb_v3(0, 1, 0), 1, 1);
    rig r = planar_jelly(&frame, LMB_JELLY_EDGES, (lmb_body_desc){0});
    const lmb_rest_shape_view *shape = shape_of(&r);
    double area = 0;
    uint32_t loops = 0, start = shape->outline[0];
    for (size_t s = 0; s < shape->outline_count; s++) {
        const uint32_t *side = shape->outline + 2 * s;
        area += lmb_v3_cross(particle_at(&r, side[0]), particle_at(&r, side[1])).z / 2;
        loops += side[1] == start;
        if (s + 1 == shape->outline_count) break;
        if (side[1] == start)
            start = side[2];
        else
            expect(side[2] == side[1]);
    }
    expect(shape->outline_count == 16 && loops == 2 && shape->core_radius == 0);
    expect_near(area, 8, 1e-5);
    rig_finish(&r);
    soup_free(&frame);
}

TEST(what_springs_cannot_take_is_refused_with_the_reason) {
    soup largest = upright_square(15), larger = upright_square(16), cube = box_soup(lmb_v3(1, 1, 1), 1);
    lmb_error error;
    watch watched;
    watch_start(&watched, NULL);
    rig_desc desc = {
        .world.context = watched.context, .surface = &larger, .kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_PAIRS};
    expect_error(make_shape(&desc, &error), &error, LMB_ERROR_LIMIT, "at most 256; use the cage");
    expect(watched.peak_bytes < (size_t)289 * 288 / 2 * 8); /* What the springs' ends alone would take. */
    desc.surface = &largest;
    lmb_rest_shape *shape = make_shape(&desc, &error);
    expect_ok(shape, &error);
    lmb_rest_shape_unref(shape);
    desc.surface = &cube, desc.planar = true;
    expect_error(make_shape(&desc, &error), &error, LMB_ERROR_ARGUMENT, "must be flat in xy");
    desc.structure = LMB_JELLY_CAGE;
    expect_error(make_shape(&desc, &error), &error, LMB_ERROR_ARGUMENT, "pairs or edges");
    watch_finish(&watched);
    soup_free(&largest);
    soup_free(&larger);
    soup_free(&cube);
}

TEST(a_lid_stays_on_a_jelly_of_edges_with_a_warning) {
    soup pot = box_soup(lmb_v3(1, 0.5f, 1), 2);
    soup_add_box(&pot, lmb_v3(0, 0.36f, 0), lmb_v3(1, 0.2f, 1), 2);
    watch watched;
    watch_start(&watched, NULL);
    rig r = rig_start(&(rig_desc){.world.context = watched.context,
                                  .surface = &pot,
                                  .kind = LMB_SOFT_JELLY,
                                  .structure = LMB_JELLY_EDGES,
                                  .body.position.y = 0.5f,
                                  .floor = true});
    expect(strstr(watched.warnings, "in 2 pieces") && strstr(watched.warnings, "cage"));
    rig_run(&r, 3);
    expect_between(rig_distortion(&r, &pot), 0, 0.1);
    rig_finish(&r);
    watch_finish(&watched);
    soup_free(&pot);
}

TEST(a_tile_that_is_flat_only_to_rounding_lands_as_a_flat_one_does) {
    soup flat = upright_square(5), rounded = upright_square(5);
    for (uint32_t v = 0; v < rounded.vertex_count; v++) rounded.positions[v].z = 1e-7f * rounded.positions[v].y;
    lmb_body_desc drop = {.position.y = 1.2f, .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 0.157f)};
    for (lmb_jelly_structure structure = LMB_JELLY_PAIRS; structure <= LMB_JELLY_EDGES; structure++) {
        rig tiles[] = {planar_jelly(&flat, structure, drop), planar_jelly(&rounded, structure, drop)};
        for (int t = 0; t < 2; t++) {
            rig_add_collider(&tiles[t], (lmb_collider_desc){0});
            for (int step = 0; step < 120; step++) {
                rig_run(&tiles[t], STEP);
                lmb_vec3 base = lmb_v3_unit(lmb_v3_sub(tiles[t].at[5], tiles[t].at[0]));
                expect_between(base.x, cos(LMB_PI / 8), 1.001);
            }
        }
        expect_near(rig_bounds(&tiles[1]).max.y, rig_bounds(&tiles[0]).max.y, 0.002);
        for (int t = 0; t < 2; t++) rig_finish(&tiles[t]);
    }
    soup_free(&flat);
    soup_free(&rounded);
}

/* Either sags by 0.02 m as it stands, and a fold leaves several times that. */
TEST(a_soft_body_that_a_hand_has_folded_recovers_once_let_go) {
    soup cube = box_soup(lmb_v3(0.7f, 0.7f, 0.7f), 3);
    static const struct {
        lmb_jelly_structure structure;
        uint32_t vertex;
        float depth, radius, steps, poke; /* The hand goes `depth` times as far as the middle. */
    } drags[] = {{LMB_JELLY_PAIRS, 15, 1 + 3 / 24.0f, 0, 15, 0},
                 {LMB_JELLY_PAIRS, 11, 1 + 47 / 24.0f, 0.4f, 15, 5},
                 {LMB_JELLY_EDGES, 33, 1 + 45 / 24.0f, 0.4f, 2, 5},
                 {LMB_JELLY_EDGES, 87, 1 + 75 / 24.0f, 0.4f, 15, 0}};
    for (int c = 0; c < 4; c++) {
        rig r = jelly(&cube, drags[c].structure, (lmb_body_desc){.position.y = 0.36f, .material.softness = 2}, true);
        rig_run(&r, 2);
        lmb_vec3 hand = r.at[drags[c].vertex], way = lmb_v3_scale(lmb_v3_sub(lmb_v3(0, 0.3f, 0), hand), drags[c].depth);
        expect(
            lmb_body_poke(r.world, r.body, hand, 0.3f, lmb_v3_scale(r.normals[drags[c].vertex], -drags[c].poke), NULL));
        expect(lmb_body_grab(r.world, r.body, hand, drags[c].radius, NULL));
        for (int step = 1; step <= 90; step++) {
            expect(lmb_body_drag(r.world, r.body,
                                 lmb_v3_add_scaled(hand, way, lmb_min((float)step / drags[c].steps, 1)), NULL));
            rig_run(&r, STEP);
        }
        lmb_body_let_go(r.world, r.body);
        for (int step = 0; step < 240; step++) {
            rig_run(&r, STEP);
            expect(rig_bounds(&r).min.y > -1e-3f);
        }
        /* It may have come to stand on an edge, where it sags more. This is too short for a fold to be eased out. */
        expect(lmb_world_set_settings(r.world, &(lmb_world_desc){.disable_gravity = true}, NULL));
        rig_run(&r, 24 * STEP);
        expect_between(rig_distortion(&r, &cube), 0, 0.04);
        rig_finish(&r);
    }
    soup_free(&cube);
}

TEST(a_scrambled_tile_recovers_in_its_plane) {
    soup square = upright_square(3);
    for (uint64_t c = 0; c < 8; c++) {
        rig r = rig_start(&(rig_desc){.world.disable_gravity = true,
                                      .surface = &square,
                                      .kind = LMB_SOFT_JELLY,
                                      .structure = c & 1 ? LMB_JELLY_EDGES : LMB_JELLY_PAIRS,
                                      .planar = true});
        lmb_vec3 points[17];
        uint64_t seed = c;
        for (int i = 0; i < 17; i++) points[i] = random_vec3(&seed, -0.5f, 0.5f), points[i].z = 0;
        expect(lmb_body_set_particles(r.world, r.body, points, NULL, NULL));
        rig_run(&r, 4);
        expect_between(rig_distortion(&r, &square), 0, 0.01);
        rig_finish(&r);
    }
    soup_free(&square);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_single_springs_period_and_decay_match_theory),
        cmocka_unit_test(a_cube_is_eight_equal_masses_and_a_core_and_its_duplicate_vertices_move_as_one),
        cmocka_unit_test(the_slowest_wobble_has_the_frequency_that_was_asked_for),
        cmocka_unit_test(either_structure_lands_wobbles_and_stands_at_any_size),
        cmocka_unit_test(springs_bring_back_the_original_distances),
        cmocka_unit_test(points_collide_with_their_margin_and_the_core_catches_what_slips_between_them),
        cmocka_unit_test(planar_jelly_stays_in_its_own_plane_whatever_pushes_it),
        cmocka_unit_test(a_planar_jelly_rests_by_its_outline_on_pegs_between_its_points),
        cmocka_unit_test(the_outline_runs_round_each_loop_with_the_material_on_its_left),
        cmocka_unit_test(what_springs_cannot_take_is_refused_with_the_reason),
        cmocka_unit_test(a_lid_stays_on_a_jelly_of_edges_with_a_warning),
        cmocka_unit_test(a_tile_that_is_flat_only_to_rounding_lands_as_a_flat_one_does),
        cmocka_unit_test(a_soft_body_that_a_hand_has_folded_recovers_once_let_go),
        cmocka_unit_test(a_scrambled_tile_recovers_in_its_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
