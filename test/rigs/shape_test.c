/* What is made of a skeleton, and what it costs. */
#include "support/watch.h"
#include "worm.h"

typedef struct cost {
    uint32_t particles, probes, substeps;
    size_t bytes;
} cost;

/* A step reads nothing but what the shape and the world keep, and takes each particle and probe once a substep. */
static cost cost_of(uint32_t segments, int divisions) {
    watch watched;
    watch_start(&watched, NULL);
    worm w = worm_start((worm_desc){.context = watched.context,
                                    .segments = segments,
                                    .divisions = divisions,
                                    .floor = true,
                                    .body.position.y = 0.2f});
    size_t allocations = watched.allocations;
    worm_run(&w, 0.5);
    expect(watched.allocations == allocations && !watched.warning_count);
    expect_between(worm_bounds(&w).min.y, -0.002, 0.1);
    lmb_body_view view = lmb_body_data(w.world, w.body);
    cost found = {view.particle_count, lmb_rest_shape_data(view.shape)->vertex_count, view.substeps,
                  watched.live_bytes};
    worm_finish(&w);
    watch_finish(&watched);
    return found;
}

TEST(cost_follows_bones_and_not_vertices) {
    cost coarse = cost_of(4, 1), fine = cost_of(4, 32);
    expect(coarse.particles == 4 * 4 && coarse.probes == 4 * 8);
    expect(fine.particles == coarse.particles && fine.probes == coarse.probes);
    expect(fine.substeps == coarse.substeps && fine.bytes == coarse.bytes);
}

TEST(cost_is_linear_in_the_bones) {
    cost some = cost_of(50, 1), many = cost_of(200, 1);
    expect(many.particles == 4 * some.particles && many.probes == 4 * some.probes);
    expect(many.substeps == some.substeps && many.bytes <= 4 * some.bytes);
}

TEST(it_starts_in_its_own_pose_and_blends_between_steps) {
    lmb_body_desc body = {.velocity = {0, 6, 0}, .angular_velocity = {12, 0, 0}};
    worm w = worm_start((worm_desc){.segments = 3, .weightless = true, .body = body});
    worm_run(&w, STEP);
    for (int quarter = 0; quarter <= 4; quarter++) {
        float blend = (float)quarter / 4, seconds = blend * STEP;
        expect_ok(lmb_body_bones(w.world, w.body, blend, w.bones, w.skin.bone_count, &error), &error);
        lmb_transform motion = {lmb_v3_sub(lmb_v3(0, 6 * seconds, 0), w.origin),
                                lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), 12 * seconds),
                                {1, 1, 1}};
        for (uint32_t b = 0; b < w.skin.bone_count; b++) {
            lmb_mat4 moved = lmb_mat4_from_transform(&motion), wanted = lmb_mat4_mul(&moved, &w.skin.bones[b]);
            expect_same_matrix(&w.bones[b], &wanted, quarter ? 1e-3f : 2e-6f);
        }
    }
    worm_finish(&w);
}

static void expect_riding(lmb_rig_desc choice, const uint32_t carriers[7], uint32_t simulated) {
    worm w = worm_start((worm_desc){.segments = 5, .weightless = true, .rig = choice});
    expect(lmb_body_data(w.world, w.body).particle_count == 4 * simulated);
    worm_poke(&w, lmb_v3(1, 0.1f, 0), lmb_v3(0, -10, 0));
    worm_run(&w, 2 * STEP);
    for (uint32_t b = 0; b < 7; b++) expect_same_matrix(&w.joints[b], &w.joints[carriers[b]], 2e-6f);
    expect(simulated == 1 || fabsf(w.joints[0].m[1] - w.joints[6].m[1]) > 0.01f);
    worm_finish(&w);
}

TEST(bones_that_move_nothing_or_are_not_chosen_ride_on_a_relative) {
    expect_riding((lmb_rig_desc){0}, (uint32_t[]){1, 1, 2, 3, 4, 5, 5}, 5);
    expect_riding((lmb_rig_desc){.chosen = (uint32_t[]){4, 2, 6}, .chosen_count = 3}, (uint32_t[]){2, 2, 2, 2, 4, 4, 4},
                  2);
    expect_riding((lmb_rig_desc){.chosen = (uint32_t[]){0}, .chosen_count = 1}, (uint32_t[]){0, 0, 0, 0, 0, 0, 0}, 1);
}

/* Drops the shape on a floor, and expects its probes to end there. */
static void expect_settles(lmb_rig_desc desc, float size) {
    lmb_rest_shape *shape = lmb_rest_shape_from_rig(&desc, &error);
    expect_ok(shape, &error);
    lmb_world *world = lmb_world_create(NULL, &error);
    lmb_body_id id;
    expect_ok(lmb_world_add_collider(world, &(lmb_collider_desc){0}, NULL, &error), &error);
    expect_ok(lmb_world_add_body(world, &(lmb_body_desc){.shape = shape, .position.y = size / 2}, &id, &error), &error);
    for (int step = 0; step < 300 * sqrtf(fmaxf(size, 1)); step++)
        expect_ok(lmb_world_step(world, STEP, &error), &error);
    lmb_vec3 probes[64];
    expect_ok(lmb_body_vertices(world, id, 1, &(lmb_vertex_streams){.positions = &probes->x}, 64, &error), &error);
    lmb_bounds bounds = lmb_positions_bounds(&probes->x, 0, lmb_rest_shape_data(shape)->vertex_count);
    expect_near(bounds.min.y + lmb_body_data(world, id).origin.y, 0, 0.002 * size);
    expect_near(lmb_bounds_size(bounds), size, 0.02 * size);
    lmb_world_destroy(world);
    lmb_rest_shape_unref(shape);
}

TEST(coincident_bones_lone_points_and_any_size_work) {
    const lmb_mat4 bones[4] = {lmb_mat4_identity(), lmb_mat4_identity(), lmb_mat4_identity(), {.m[15] = 1}};
    for (int power = -2; power <= 1; power++) {
        float size = powf(10, (float)power);
        lmb_vec3 points[] = {{0, 0, 0}, {0, 0, 0}, {size, 0, 0}, {size / 2, 0, size / 2}};
        lmb_rig_desc desc = {.bones = bones,
                             .parents = (uint32_t[]){3, 0, 0, LMB_NONE},
                             .bone_count = 4,
                             .vertex_count = 4,
                             .positions.data = points,
                             .bone_indices = {(float[]){0, 1, 2, 3}, 0, 1, LMB_F32},
                             .bone_weights = {(float[]){1, 1, 1, 1}, 0, 1, LMB_F32}};
        expect_settles(desc, size);
        desc.bone_indices.data = (float[]){0, 0, 0, 0};
        desc.bone_count = 1, desc.parents = NULL;
        expect_settles(desc, size);
    }
}

TEST(its_mass_is_the_given_one_or_goes_by_density) {
    const lmb_soft_material materials[] = {{.mass = 7}, {.density = 500}, {.density = 1000}, {.mass = 0}};
    double masses[4] = {0};
    for (int m = 0; m < 4; m++) {
        worm w = worm_start((worm_desc){.segments = 4, .body.material = materials[m]});
        lmb_body_view view = lmb_body_data(w.world, w.body);
        for (uint32_t i = 0; i < view.particle_count; i++) masses[m] += 1 / view.positions[i].w;
        worm_finish(&w);
    }
    expect_near(masses[0], 7, 1e-4);
    expect_between(masses[1] / (500 * GIRTH * GIRTH), 0.5, 2);
    expect_near(masses[2], 2 * masses[1], 1e-3);
    expect_near(masses[3], masses[2], 1e-3);
}

#define expect_refused(good, field, value, text)                                                                       \
    do {                                                                                                               \
        lmb_rig_desc bad = good;                                                                                       \
        bad.field = value;                                                                                             \
        expect_error(lmb_rest_shape_from_rig(&bad, &error), &error, LMB_ERROR_ARGUMENT, text);                         \
    } while (0)

TEST(a_bad_skeleton_is_refused_with_the_cause) {
    worm_skin skin = worm_skin_make(2, 1);
    lmb_rig_desc good = worm_rig_desc(&skin);
    good.chosen = (uint32_t[]){1, 9}, good.chosen_count = 1;
    expect_error(lmb_rest_shape_from_rig(NULL, &error), &error, LMB_ERROR_ARGUMENT, "desc");
    expect_refused(good, bones, NULL, "bones");
    expect_refused(good, bone_count, 0, "0 bones");
    expect_refused(good, bone_count, 2, "names bone 2 of 2");
    expect_refused(good, mesh, NULL, "0 vertices");
    expect_refused(good, chosen_count, 2, "chosen[1] names bone 9 of 4");
    expect_refused(good, parents, ((uint32_t[]){LMB_NONE, 4, 1, 2}), "parents[1] names bone 4 of 4");
    expect_refused(good, parents, ((uint32_t[]){LMB_NONE, 3, 1, 2}), "its own ancestor");
    expect_refused(good, softness, ((float[]){0, 0, -1, 0}), "bone 2: its softness");
    lmb_mesh *bare = soup_mesh(&skin.rest, NULL);
    expect_refused(good, mesh, bare, "bone_weights");
    lmb_mesh_unref(bare);
    skin.bones[3].m[5] = NAN;
    expect_refused(good, context, NULL, "bone 3: its transform");
    worm_skin_free(&skin);
}

TEST(only_a_rig_has_bones_and_all_are_read_at_once) {
    worm w = worm_start((worm_desc){.segments = 2});
    expect_error(lmb_body_bones(w.world, w.body, 1, w.bones, 3, &error), &error, LMB_ERROR_ARGUMENT, "the rig has 4");
    expect_error(lmb_body_bones(w.world, w.body, 2, w.bones, 4, &error), &error, LMB_ERROR_ARGUMENT, "fraction");
    lmb_particles_desc point = {.positions = w.vertices, .particle_count = 1};
    lmb_body_desc other = {.shape = lmb_rest_shape_from_particles(&point, &error)};
    expect_ok(lmb_world_add_body(w.world, &other, &w.body, &error), &error);
    expect_error(lmb_body_bones(w.world, w.body, 1, w.bones, 4, &error), &error, LMB_ERROR_ARGUMENT, "not a rig");
    lmb_rest_shape_unref(other.shape);
    worm_finish(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cost_follows_bones_and_not_vertices),
        cmocka_unit_test(cost_is_linear_in_the_bones),
        cmocka_unit_test(it_starts_in_its_own_pose_and_blends_between_steps),
        cmocka_unit_test(bones_that_move_nothing_or_are_not_chosen_ride_on_a_relative),
        cmocka_unit_test(coincident_bones_lone_points_and_any_size_work),
        cmocka_unit_test(its_mass_is_the_given_one_or_goes_by_density),
        cmocka_unit_test(a_bad_skeleton_is_refused_with_the_cause),
        cmocka_unit_test(only_a_rig_has_bones_and_all_are_read_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
