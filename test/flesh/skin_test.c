/* What flesh makes of the parts that it is given. */
#include "limbs.h"
#include "support/watch.h"

TEST(limbs_that_touch_or_overlap_at_rest_do_not_stick_together) {
    for (int gap = -1; gap <= 1; gap++) {
        limbs *all = limbs_new(2, 1, 2 * RADIUS + 0.01f * (float)gap);
        limbs_start(all, (lmb_body_desc){0});
        expect_between(limbs_shake(all, 0.05f, 30, 1), 0, 1e-6);
        expect_between(limbs_read(all, 0, 1), 0.005, 0.1);
        limbs_free(all);
    }
}

TEST(a_seam_between_two_skins_on_the_same_bones_stays_shut) {
    limbs *all = limbs_new(2, 1, 0);
    float firmer[LIMB_VERTICES];
    for (uint32_t v = 0; v < LIMB_VERTICES; v++) {
        firmer[v] = 0.5f;
        all->limbs[1].bind[v].y += 1;
        all->limbs[1].weights[v][0] = 0, all->limbs[1].weights[v][1] = 1;
    }
    all->parts[1].softness.data = firmer;
    all->desc.joint_bones = (uint32_t[]){0, 1, 0, 1};
    limbs_start(all, (lmb_body_desc){0});
    for (int i = 0; i < 12; i++) {
        for (uint32_t l = 0; l < 2; l++) limbs_shift(all, l, lmb_v3(0.002f * (float)(i * i), 0, 0));
        limbs_step(all, 1);
    }
    expect_between(limbs_read(all, 1, 1), 0.002, 0.1);
    assert_memory_equal(all->limbs[0].positions + LIMB_VERTICES - SIDES, all->limbs[1].positions,
                        sizeof(lmb_vec3[SIDES]));
    limbs_free(all);
}

TEST(a_softness_of_zero_keeps_the_bits_of_plain_skinning) {
    float painted[LIMB_VERTICES];
    for (uint32_t v = 0; v < LIMB_VERTICES; v++) painted[v] = v >= WAIST;
    for (int by_joint = 0; by_joint < 2; by_joint++) {
        limbs *all = limbs_new(1, 1, 0);
        const float of_joints[] = {0, 1};
        all->desc.joint_softness = by_joint ? of_joints : NULL;
        all->parts[0].softness.data = by_joint ? NULL : painted;
        limbs_start(all, (lmb_body_desc){0});
        expect_between(limbs_shake(all, 0.02f, 30, 0), 0.005, 0.1);
        size_t rigid = by_joint ? SIDES : WAIST;
        assert_memory_equal(all->limbs->positions, all->limbs->plain, rigid * sizeof(lmb_vec3));
        for (size_t v = 0; v < rigid; v++) expect_near_vec3(all->limbs->normals[v], all->limbs->bind_normals[v], 0);
        limbs_free(all);
    }
}

TEST(a_prop_stays_rigid_and_the_skin_under_it_stays_inside) {
    limbs *all = limbs_new(2, 1, 0);
    for (uint32_t v = 0; v < LIMB_VERTICES; v++) {
        lmb_vec3 *at = &all->limbs[1].bind[v];
        *at = lmb_v3(1.05f * at->x, 0.25f * at->y, 1.05f * at->z);
    }
    all->parts[1].bone_indices = all->parts[1].bone_weights = (lmb_array){0};
    all->joint_parents[2] = 0;
    limbs_start(all, (lmb_body_desc){0});
    expect(limbs_shake(all, 0.02f, 13, 1) == 0);
    expect_between(limbs_read(all, 0, 1), 0.005, 0.1);
    for (uint32_t v = 0; v < 4 * SIDES; v++) expect_between(lmb_v3_length(offset_of(all->limbs, v)), 0, 0.05 * RADIUS);
    limbs_free(all);
}

/* Shaken to and fro about its foot, the limb's offset grows along it, and so tilts the skin. */
TEST(normals_and_tangents_turn_with_the_surface) {
    limbs *all = limbs_new(1, 1, 0);
    limbs_start(all, (lmb_body_desc){0});
    for (int i = 0; i < 32; i++) {
        lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 0.02f * sinf((float)(2 * LMB_PI) * (float)i / 16));
        all->joints[0] = all->joints[1] = lmb_mat4_from_transform(&(lmb_transform){{0, 0, 0}, turn, {1, 1, 1}});
        limbs_step(all, 1);
        limbs_read(all, 0, 1);
        const limb *own = all->limbs;
        lmb_vec3 along = lmb_v3_unit(lmb_v3_sub(own->positions[WAIST + 2 * SIDES], own->positions[WAIST - 2 * SIDES]));
        lmb_vec4 tangent = own->tangents[WAIST];
        expect_near_vec3(lmb_v3(tangent.x, tangent.y, tangent.z), along, 0.005);
        expect(tangent.w == -1);
        expect_near(lmb_v3_dot(own->normals[WAIST], along), 0, 0.005);
        expect_near(lmb_v3_length(own->normals[WAIST]), 1, 1e-5);
        if (i == 22) expect(fabsf(along.x - all->joints[0].m[4]) > 0.015f);
    }
    limbs_free(all);
}

TEST(a_mesh_gives_what_its_arrays_do) {
    limbs *arrays = limbs_new(1, 1, 0), *meshed = limbs_new(1, 1, 0);
    const lmb_skinned_part *part = arrays->parts;
    lmb_mesh *mesh = lmb_mesh_create(&(lmb_mesh_desc){.vertex_count = LIMB_VERTICES,
                                                      .attributes = {[LMB_POSITION] = part->positions,
                                                                     [LMB_BONE_INDICES] = part->bone_indices,
                                                                     [LMB_BONE_WEIGHTS] = part->bone_weights},
                                                      .indices = {.data = part->triangles},
                                                      .index_count = 3 * LIMB_TRIANGLES},
                                     NULL);
    meshed->parts[0] = (lmb_skinned_part){.mesh = mesh};
    limbs_start(arrays, (lmb_body_desc){0});
    limbs_start(meshed, (lmb_body_desc){0});
    lmb_mesh_unref(mesh);
    expect(limbs_shake(arrays, 0.02f, 20, 0) == limbs_shake(meshed, 0.02f, 20, 0));
    limbs_free(arrays);
    limbs_free(meshed);
}

static void expect_refused(limbs *all, lmb_error_code code, const char *text) {
    lmb_error error;
    expect_error(lmb_rest_shape_from_skin(&all->desc, &error), &error, code, text);
    limbs_free(all);
}

#define EXPECT_REFUSED(change, code, text)                                                                             \
    do {                                                                                                               \
        limbs *all = limbs_new(2, 1, 1);                                                                               \
        change;                                                                                                        \
        expect_refused(all, code, text);                                                                               \
    } while (0)

TEST(a_bad_desc_is_refused_by_its_field) {
    const float negative[LIMB_VERTICES] = {-1};
    const uint32_t later[] = {1, 1, 2, 3};
    EXPECT_REFUSED(all->desc.kind = LMB_SOFT_JELLY, LMB_ERROR_ARGUMENT, "expected flesh or cloth");
    EXPECT_REFUSED(all->desc.part_count = 0, LMB_ERROR_ARGUMENT, "no triangles");
    EXPECT_REFUSED(all->desc.rest_joints = NULL, LMB_ERROR_ARGUMENT, "rest_joints");
    EXPECT_REFUSED(all->desc.joint_count = 3, LMB_ERROR_ARGUMENT, "parts[1]: it follows joint 3");
    EXPECT_REFUSED(all->desc.joint_parents = NULL, LMB_ERROR_ARGUMENT, "together");
    EXPECT_REFUSED(all->desc.joint_bones = later, LMB_ERROR_ARGUMENT, "joint_bones[0]");
    EXPECT_REFUSED(all->desc.joint_softness = negative, LMB_ERROR_ARGUMENT, "joint_softness");
    EXPECT_REFUSED(all->parts[1].softness.data = negative, LMB_ERROR_ARGUMENT, "parts[1]: a vertex's softness");
    EXPECT_REFUSED(all->limbs[0].triangles[5][1] = 999, LMB_ERROR_ARGUMENT, "parts[0]: triangles[5]");
    EXPECT_REFUSED(all->limbs[1].bind[7].y = NAN, LMB_ERROR_ARGUMENT, "parts[1]: a position");
    EXPECT_REFUSED(all->desc.cell_size = 2e-4f, LMB_ERROR_LIMIT, "cell_size");
    EXPECT_REFUSED(all->desc.cell_size = 1e-30f, LMB_ERROR_LIMIT, "cell_size");
}

TEST(a_bad_pose_is_refused_and_changes_nothing) {
    lmb_error error;
    limbs *all = limbs_new(1, 1, 0);
    limbs_start(all, (lmb_body_desc){0});
    limbs_step(all, 3);
    expect_error(lmb_body_set_joints(all->world, all->id, all->joints, 1, &error), &error, LMB_ERROR_ARGUMENT,
                 "joint_count is 1");
    lmb_mat4 bad[2] = {all->joints[0], all->joints[1]};
    bad[0].m[12] = 1, bad[1].m[5] = NAN;
    expect_error(lmb_body_set_joints(all->world, all->id, bad, 2, &error), &error, LMB_ERROR_ARGUMENT, "joints[1]");
    expect_error(lmb_body_add_offsets(all->world, all->id, 1, (lmb_vertex_streams[2]){0}, 2, &error), &error,
                 LMB_ERROR_ARGUMENT, "part_count is 2");
    expect_ok(lmb_world_step(all->world, STEP, &error), &error);
    expect_between(limbs_read(all, 0, 1), 0, 1e-6);
    limbs_free(all);
}

static bool make_flesh(const lmb_context *context, void *data, lmb_error *error) {
    lmb_soft_skin_desc desc = ((limbs *)data)->desc;
    desc.context = context;
    lmb_rest_shape *shape = lmb_rest_shape_from_skin(&desc, error);
    lmb_world *world = shape ? lmb_world_create(&(lmb_world_desc){.context = context}, error) : NULL;
    bool made = world && lmb_world_add_body(world, &(lmb_body_desc){.shape = shape}, NULL, error);
    lmb_world_destroy(world);
    lmb_rest_shape_unref(shape);
    return made;
}

TEST(running_out_of_memory_leaks_nothing) {
    limbs *all = limbs_new(1, 1, 0);
    expect_survives_each_refusal(make_flesh, all);
    limbs_free(all);
}

TEST(a_steady_frame_allocates_nothing) {
    watch watched;
    watch_start(&watched, NULL);
    limbs *all = limbs_new(1, 1, 0);
    all->desc.context = watched.context;
    limbs_start(all, (lmb_body_desc){0});
    limbs_step(all, 1);
    size_t before = watched.allocations;
    limbs_shake(all, 0.02f, 20, 0);
    assert_int_equal(watched.allocations, before);
    assert_int_equal(watched.warning_count, 0);
    limbs_free(all);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limbs_that_touch_or_overlap_at_rest_do_not_stick_together),
        cmocka_unit_test(a_seam_between_two_skins_on_the_same_bones_stays_shut),
        cmocka_unit_test(a_softness_of_zero_keeps_the_bits_of_plain_skinning),
        cmocka_unit_test(a_prop_stays_rigid_and_the_skin_under_it_stays_inside),
        cmocka_unit_test(normals_and_tangents_turn_with_the_surface),
        cmocka_unit_test(a_mesh_gives_what_its_arrays_do),
        cmocka_unit_test(a_bad_desc_is_refused_by_its_field),
        cmocka_unit_test(a_bad_pose_is_refused_and_changes_nothing),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
