/* Generated FBX and Collada files, against answers worked out from the formats' own rules. */
#include "points.h"
#include "rig_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t node_named(const loaded *in, const char *name) {
    uint32_t node;
    lmb_error error;
    expect_ok(lmb_model_find_node(in->model, name, &node, &error), &error);
    return node;
}

TEST(a_mixamo_file_has_its_bones_and_picture_and_a_clip_named_after_it) {
    loaded in;
    load(&in, save_fbx_rig("Samba Dancing.FBX", (fbx_options){.seed = 1}));
    assert_int_equal(in.data->node_count, 6); /* With the root. */
    assert_int_equal(in.data->nodes[node_named(&in, "mixamorig:Head")].parent, node_named(&in, "mixamorig:Spine"));
    assert_string_equal(lmb_clip_data(in.data->clips[0])->name, "Samba Dancing");
    expect_near(lmb_clip_data(in.data->clips[0])->duration, 1, 1e-6);
    const lmb_mesh *strip = primitive_of(&in, 0);
    assert_int_equal(lmb_mesh_vertex_count(strip), 6);
    expect_near_vec3(lmb_mesh_bounds(strip).max, lmb_v3(0.1f, 1, 0), 1e-6);
    const lmb_image *image = texture_of(&in, in.data->meshes[0].primitives[0].material, LMB_TEXTURE_COLOR)->image;
    expect(image);
    assert_memory_equal(lmb_image_data(image)->pixels, ((uint8_t[]){255, 0, 0, 255}), 4);
    unload(&in);
}

TEST(other_units_and_z_up_become_metres_and_y_up) {
    loaded plain, other;
    load(&plain, save_fbx_rig("plain.fbx", (fbx_options){.seed = 2}));
    const char *inches = "\t\tP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n";
    load(&other, save_fbx_rig("other.fbx", (fbx_options){.seed = 2, .z_up = true, .settings = inches}));
    points expected = points_posed(plain.model, "0", 0.4);
    for (lmb_vec3 *p = expected.items; p < expected.items + expected.count; p++)
        *p = lmb_v3_scale(lmb_v3(p->x, p->z, -p->y), 2.54f);
    expect_between(points_apart(points_posed(other.model, "0", 0.4), expected), 0, 1e-5);
    unload(&plain);
    unload(&other);
}

/* Reads the numbers that follow the first `label` and the `mark` after that, and returns where they end. */
static const char *read_numbers(const char *text, const char *label, const char *mark, float *values, int count) {
    char *at = strstr(text, label);
    expect(at && (at = strstr(at, mark)));
    at += strlen(mark);
    for (int i = 0; i < count; i++) values[i] = strtof(at + (*at == ','), &at);
    return at;
}

static lmb_vec3 property(const char *text, const char *name) {
    float v[3];
    read_numbers(text, name, "\"A\",", v, 3);
    return lmb_v3(v[0], v[1], v[2]);
}

/* By degrees about x, then y, then z; or, with a sign of -1, back. */
static lmb_vec3 turn(lmb_vec3 point, lmb_vec3 degrees, float sign) {
    const lmb_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++) {
        lmb_vec3 axis = axes[sign > 0 ? i : 2 - i];
        point = lmb_quat_rotate(lmb_quat_from_axis_angle(axis, sign * lmb_v3_dot(degrees, axis) * (float)M_PI / 180),
                                point);
    }
    return point;
}

static lmb_vec3 place_by_clip(const loaded *in, double time, lmb_vec3 centimetres) {
    lmb_transform poses[8];
    lmb_clip_sample(in->data->clips[0], time, poses, 8);
    lmb_mat4 matrix = lmb_mat4_from_transform(&poses[node_named(in, "mixamorig:Hips")]);
    return lmb_v3_scale(lmb_mat4_point(&matrix, lmb_v3_scale(centimetres, 0.01f)), 100);
}

/* The FBX SDK's manual: T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹. The first of each in the file is the hips'. */
TEST(a_bone_turns_about_its_pivot_at_its_keys_and_between_them) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        const char *path =
            save_fbx_rig("pivots.fbx", (fbx_options){.seed = seed, .pivots = true, .post_rotations = true});
        char *text = read_whole_file(path, NULL);
        const char *at = text;
        float keys[6][RIG_KEYS];
        for (int i = 0; i < 6; i++) at = read_numbers(at, "KeyValueFloat", "a: ", keys[i], RIG_KEYS);
        lmb_vec3 pivot = property(text, "RotationPivot"), centre = lmb_v3_add(pivot, property(text, "RotationOffset"));
        lmb_vec3 still = lmb_v3_sub(pivot, property(text, "ScalingOffset")), arm = lmb_v3(3, 20, -7), last = {0};
        loaded in;
        load(&in, path);
        assert_int_equal(in.data->node_count, 6);
        for (int k = 0; k < RIG_KEYS; k++) {
            lmb_vec3 middle = lmb_v3_add(centre, lmb_v3(keys[3][k], keys[4][k], keys[5][k]));
            lmb_vec3 turned =
                turn(turn(arm, property(text, "PostRotation"), -1), lmb_v3(keys[0][k], keys[1][k], keys[2][k]), 1);
            expect_near_vec3(place_by_clip(&in, k * 0.25, lmb_v3_add(still, arm)), lmb_v3_add(middle, turned), 1e-3);
            if (k)
                expect_near_vec3(place_by_clip(&in, (k - 0.37) * 0.25, still),
                                 lmb_v3_add_scaled(middle, lmb_v3_sub(last, middle), 0.37f), 1e-2);
            last = middle;
        }
        unload(&in);
        free(text);
    }
}

static void expect_shapes_follow_their_keys(fbx_options options) {
    loaded in;
    excuse_assimps_leak(true);
    load(&in, save_fbx_rig("morphs.fbx", options));
    excuse_assimps_leak(false);
    const lmb_mesh *hat = in.data->meshes[in.data->nodes[node_named(&in, "Hat")].mesh].primitives[0].mesh;
    assert_int_equal(lmb_mesh_morphs(hat)->target_count, 2);
    assert_string_equal(lmb_mesh_morphs(hat)->targets[1].name, "Tall");
    for (int i = 0; i < 10; i++) {
        double time = i / 10.0;
        points posed = points_posed(in.model, "0", time);
        const lmb_vec3 *corners = posed.items + posed.count - 3;
        expect_near(lmb_v3_length(lmb_v3_sub(corners[1], corners[0])), 0.2 + 0.3 * time, 1e-5);
        expect_near(lmb_v3_length(lmb_v3_sub(corners[2], corners[0])), 0.3 + 0.4 * fmin(time, 1 - time), 1e-5);
        free(posed.items);
    }
    unload(&in);
}

TEST(each_blend_shape_follows_its_own_keys_with_or_without_normals) {
    expect_shapes_follow_their_keys((fbx_options){.seed = 3, .morphs = true});
    expect_shapes_follow_their_keys((fbx_options){.seed = 3, .morphs = true, .bare_shapes = true});
}

/* The hat hangs from the last bone, and is a right triangle with legs of 20 and 30 cm. */
static void expect_hat_keeps_its_shape(const lmb_model *model, const char *clip) {
    points posed = points_posed(model, clip, 0.75);
    const lmb_vec3 *corners = posed.items + posed.count - 3;
    lmb_vec3 legs[2] = {lmb_v3_sub(corners[1], corners[0]), lmb_v3_sub(corners[2], corners[0])};
    expect_near_vec3(lmb_v3(lmb_v3_length(legs[0]), lmb_v3_length(legs[1]), lmb_v3_dot(legs[0], legs[1])),
                     lmb_v3(0.2f, 0.3f, 0), 1e-5);
    free(posed.items);
}

TEST(a_bone_that_compensates_does_not_take_on_its_parents_scale) {
    loaded scaled, plain;
    const char *path = save_fbx_rig("Plain.fbx", (fbx_options){.seed = 6});
    load(&plain, path);
    load(&scaled, save_fbx_rig("Scaled.fbx", (fbx_options){.seed = 6, .scaled_hips = true}));
    assert_int_equal(scaled.data->node_count, plain.data->node_count + 1); /* Only the spine needs one. */
    expect_hat_keeps_its_shape(scaled.model, "0");
    lmb_error error;
    lmb_model *both = lmb_model_with_clips_from(scaled.model, path, NULL, &error);
    expect_ok(both, &error);
    expect_between(points_apart(points_posed(both, "Plain", 0.6), points_posed(plain.model, "0", 0.6)), 0, 1e-5);
    lmb_model_unref(both);
    unload(&scaled);
    unload(&plain);
}

TEST(layers_and_endless_curves_are_named_in_a_warning) {
    const char *objects[][2] = {
        {"AnimationLayer: 900, \"AnimLayer::More\", \"\" {\n}\n", "several layers"},
        {"AnimationCurve: 900, \"AnimCurve::\", \"\" {\nPost-Extrapolation: {\n}\n}\n", "past their keys"}};
    for (int i = 0; i < 2; i++) {
        loaded in;
        load_with_warning(&in, save_fbx_rig("more.fbx", (fbx_options){.objects = objects[i][0]}), objects[i][1]);
        unload(&in);
    }
}

TEST(a_texture_is_looked_for_only_in_the_models_folder) {
    scratch_picture("outside.png");
    scratch_picture("model/maps/Skin.png");
    loaded in;
    load(&in, save_fbx_rig("model/near.fbx", (fbx_options){.texture = "C:\\art\\maps\\skin.PNG"}));
    assert_non_null(in.data->images[0]);
    unload(&in);
    load_with_warning(&in, save_fbx_rig("model/far.fbx", (fbx_options){.texture = "../outside.png"}), "--asset-root");
    assert_null(in.data->images[0]);
    unload(&in);
}

static lmb_mat4 collada_matrix(const char *text, const char *label, int index) {
    float rows[48];
    lmb_mat4 matrix;
    read_numbers(text, label, ">", rows, 16 * (index + 1));
    for (int i = 0; i < 16; i++) matrix.m[i % 4 * 4 + i / 4] = rows[index * 16 + i];
    return matrix;
}

/* The specification: the sum of weight × joint × inverse bind × bind shape × vertex. */
TEST(a_collada_skin_poses_by_the_specification_with_its_animations_in_one_clip) {
    const char *path = save_collada_rig("Wave.dae", 4);
    char *text = read_whole_file(path, NULL);
    const float weights[4][3] = {{1, 0, 0}, {0.25f, 0.75f, 0}, {0, 0.25f, 0.75f}, {0, 0, 1}};
    const lmb_vec3 corners[4] = {{-4, 0, 0}, {4, 0, 0}, {-4, 0, 20}, {4, 0, 20}};
    points expected = {calloc(4, sizeof(lmb_vec3)), 4};
    expect(expected.items);
    lmb_mat4 world = lmb_mat4_identity(), shape = collada_matrix(text, "<bind_shape_matrix", 0);
    for (int bone = 0; bone < 3; bone++) {
        char label[32];
        snprintf(label, sizeof label, "id='poses%d-a'", bone);
        lmb_mat4 local = collada_matrix(text, label, bone == 1 ? 1 : 2),
                 bind = collada_matrix(text, "id='binds0-a'", bone);
        /* At 0.5 s the last bone is halfway between two keys. */
        if (bone == 2) {
            lmb_mat4 before = collada_matrix(text, label, 1);
            lmb_transform a = lmb_transform_from_mat4(&before), b = lmb_transform_from_mat4(&local);
            a.position = lmb_v3_scale(lmb_v3_add(a.position, b.position), 0.5f);
            a.rotation = lmb_quat_slerp(a.rotation, b.rotation, 0.5f);
            local = lmb_mat4_from_transform(&a);
        }
        world = lmb_mat4_mul(&world, &local);
        for (int v = 0; v < 4; v++) {
            lmb_vec3 p = lmb_mat4_point(&world, lmb_mat4_point(&bind, lmb_mat4_point(&shape, corners[v])));
            expected.items[v] =
                lmb_v3_add_scaled(expected.items[v], lmb_v3(p.x, p.z, -p.y), weights[v][bone] * 0.0254f);
        }
    }
    loaded in;
    load(&in, path);
    assert_int_equal(in.data->clip_count, 1);
    assert_int_equal(in.data->nodes[node_named(&in, "Spine")].kind, LMB_MODEL_BONE);
    expect_between(points_apart(points_posed(in.model, "Wave", 0.5), expected), 0, 1e-4);
    unload(&in);
    free(text);
}

TEST(a_collada_file_with_a_morph_controller_loads_with_a_warning) {
    char *text = read_whole_file(save_collada_rig("plain.dae", 1), NULL), whole[16384];
    const char *end = strstr(text, "</library_controllers>");
    snprintf(whole, sizeof whole,
             "%.*s<controller id='shapes'><morph source='#strip'><source id='to'><IDREF_array id='to-a' count='1'>strip"
             "</IDREF_array><technique_common><accessor source='#to-a' count='1'/></technique_common></source>"
             "<source id='by'><float_array id='by-a' count='1'>0</float_array><technique_common>"
             "<accessor source='#by-a' count='1'/></technique_common></source><targets>"
             "<input semantic='MORPH_TARGET' source='#to'/><input semantic='MORPH_WEIGHT' source='#by'/></targets>"
             "</morph></controller>%s",
             (int)(end - text), text, end);
    loaded in;
    load_with_warning(&in, scratch_text("morph.dae", whole), "morph targets");
    assert_int_equal(in.data->skins[0].joint_count, 3);
    unload(&in);
    free(text);
}

TEST(a_mixamo_take_without_a_mesh_plays_on_its_character) {
    loaded in;
    load(&in, save_fbx_rig("Hero.fbx", (fbx_options){.seed = 5, .prefix = "mixamorig9:"}));
    lmb_error error;
    const char *path = save_fbx_rig("Run.fbx", (fbx_options){.seed = 5, .no_mesh = true});
    lmb_model *both = lmb_model_with_clips_from(in.model, path, NULL, &error);
    expect_ok(both, &error);
    expect_between(points_apart(points_posed(both, "Run", 0.6), points_posed(in.model, "Hero", 0.6)), 0, 1e-5);
    lmb_model_unref(both);
    unload(&in);
}

TEST(both_formats_survive_each_refused_allocation) {
    excuse_assimps_leak(true);
    expect_survives_each_refusal(
        attempt_load,
        (void *)save_fbx_rig("all.fbx",
                             (fbx_options){.pivots = true, .morphs = true, .bare_shapes = true, .scaled_hips = true}));
    excuse_assimps_leak(false);
    expect_survives_each_refusal(attempt_load, (void *)save_collada_rig("all.dae", 1));
}

int main(void) {
    require_assimp_for(scratch_text("any.dae", "<COLLADA/>"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mixamo_file_has_its_bones_and_picture_and_a_clip_named_after_it),
        cmocka_unit_test(other_units_and_z_up_become_metres_and_y_up),
        cmocka_unit_test(a_bone_turns_about_its_pivot_at_its_keys_and_between_them),
        cmocka_unit_test(each_blend_shape_follows_its_own_keys_with_or_without_normals),
        cmocka_unit_test(a_bone_that_compensates_does_not_take_on_its_parents_scale),
        cmocka_unit_test(layers_and_endless_curves_are_named_in_a_warning),
        cmocka_unit_test(a_texture_is_looked_for_only_in_the_models_folder),
        cmocka_unit_test(a_collada_skin_poses_by_the_specification_with_its_animations_in_one_clip),
        cmocka_unit_test(a_collada_file_with_a_morph_controller_loads_with_a_warning),
        cmocka_unit_test(a_mixamo_take_without_a_mesh_plays_on_its_character),
        cmocka_unit_test(both_formats_survive_each_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
