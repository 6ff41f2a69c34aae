#include "io/gltf_file.h"
#include "points.h"
#include "support/random.h"

#include <string.h>

enum { BONES = 4, KEYS = 3 };

/* One skeleton and its motion, as different tools would write them. */
typedef struct rig {
    uint64_t seed;
    const char *prefix, *clip;
    float size, unit; /* In the world; and the bones' lengths for each of the world's. */
    bool lies_down;   /* Its armature is turned, and its hips turned back. */
    bool has_mesh;
} rig;

static void add_bone(gltf_file *file, rig *in, int bone, int times, lmb_quat back) {
    static const char *const names[BONES] = {"Hips", "Spine", "Neck", "Head"};
    lmb_quat frame = bone ? (lmb_quat){0, 0, 0, 1} : back, rotations[KEYS];
    lmb_vec3 positions[KEYS], rest = lmb_v3_scale(random_vec3(&in->seed, 0.2f, 1), in->size * in->unit);
    for (int k = 0; k < KEYS; k++) {
        lmb_vec3 moved = lmb_v3_scale(random_vec3(&in->seed, -2, 2), in->size * in->unit);
        positions[k] = lmb_quat_rotate(frame, bone ? rest : moved);
        rotations[k] = lmb_quat_mul(frame, random_rotation(&in->seed));
    }
    rest = lmb_quat_rotate(frame, rest);
    gltf_add(file, "nodes",
             "{'name': '%s%s', 'translation': [%.9g, %.9g, %.9g], 'rotation': [%.9g, 0, 0, %.9g], 'children': [%d]}",
             in->prefix, names[bone], rest.x, rest.y, rest.z, frame.x, frame.w, bone + 2);
    gltf_animate(file, bone + 1, "translation", "LINEAR", times, gltf_accessor(file, positions, KEYS, "VEC3", FLOAT));
    gltf_animate(file, bone + 1, "rotation", "LINEAR", times, gltf_accessor(file, rotations, KEYS, "VEC4", FLOAT));
}

static gltf_file make_rig(rig in) {
    gltf_file file = gltf_start();
    lmb_quat back = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), in.lies_down ? -(float)M_PI / 2 : 0);
    float scale = 1 / in.unit, length = in.size * in.unit;
    int times = gltf_accessor(&file, (float[KEYS]){0, 0.5f, 1}, KEYS, "SCALAR", FLOAT);
    gltf_add(&file, "nodes",
             "{'name': 'Armature', 'rotation': [%.9g, 0, 0, %.9g], 'scale': [%g, %g, %g], 'children': [1]}", -back.x,
             back.w, scale, scale, scale);
    for (int bone = 0; bone < BONES; bone++) add_bone(&file, &in, bone, times, back);
    const lmb_vec3 corners[3] = {{length, 0, 0}, {0, length, 0}, {0, 0, length}};
    gltf_add(&file, "meshes", "{'primitives': [{'attributes': {'POSITION': %d}}]}",
             gltf_accessor(&file, corners, 3, "VEC3", FLOAT));
    gltf_add(&file, "nodes", in.has_mesh ? "{'name': 'Hat', 'mesh': 0}" : "{'name': 'End'}");
    gltf_set(&file, "animations.0.name", "'%s'", in.clip);
    return file;
}

static const char *save(gltf_file file, const char *name) {
    const char *path = gltf_save(&file, name);
    gltf_free(&file);
    return path;
}

static lmb_model *add_clips(const loaded *to, const lmb_model *model, const char *path) {
    lmb_error error;
    lmb_model *result =
        lmb_model_with_clips_from(model, path, &(lmb_load_desc){.context = to->watched.context}, &error);
    expect_ok(result, &error);
    return result;
}

static const rig hero = {1, "", "Idle", 1, 1, false, true};

TEST(the_same_motion_arrives_whatever_the_units_prefixes_and_armature) {
    static const char *const prefixes[] = {"", "mixamorig:", "mixamorig_", "mixamorig1", "Rig|ns:"};
    for (uint64_t seed = 0; seed < 20; seed++) {
        rig own = {seed, prefixes[seed % 5], "Own", seed & 1 ? 1 : 100, seed & 2 ? 1 : 100, seed & 4, true};
        rig other = {seed, prefixes[seed / 4], "Other", seed & 8 ? 1 : 39.37f, seed % 3 ? 1 : 0.01f, seed & 16, false};
        loaded in;
        load(&in, save(make_rig(own), "own.glb"));
        lmb_model *both = add_clips(&in, in.model, save(make_rig(other), "other.glb"));
        assert_int_equal(in.watched.warning_count, 0);
        expect_between(points_apart(points_posed(both, "Other", 0.3), points_posed(in.model, "Own", 0.3)), 0, 1e-4);
        lmb_model_unref(both);
        unload(&in);
    }
}

TEST(the_model_keeps_its_own_proportions) {
    loaded in;
    load(&in, save(make_rig(hero), "hero.glb"));
    lmb_model *both = add_clips(&in, in.model, save(make_rig((rig){2, "", "Run", 1, 1, false, false}), "other.glb"));
    lmb_transform poses[BONES + 1];
    for (int i = 0; i <= BONES; i++) poses[i] = in.data->nodes[i].transform;
    lmb_clip_sample(lmb_model_data(both)->clips[1], 0.3, poses, BONES + 1);
    for (int i = 2; i <= BONES; i++) {
        expect_near_vec3(poses[i].position, in.data->nodes[i].transform.position, 0);
        expect(fabsf(poses[i].rotation.w) < 1);
    }
    lmb_model_unref(both);
    unload(&in);
}

TEST(a_clip_whose_name_is_taken_is_named_after_its_file) {
    loaded in;
    const char *path = save(make_rig(hero), "hero.glb");
    load(&in, path);
    lmb_model *two = add_clips(&in, in.model, path), *three = add_clips(&in, two, path);
    for (int i = 0; i < 3; i++)
        assert_string_equal(lmb_clip_data(lmb_model_data(three)->clips[i])->name,
                            ((const char *[]){"Idle", "hero", "hero_2"})[i]);
    assert_int_equal(in.data->clip_count, 1);
    lmb_model_unref(two);
    lmb_model_unref(three);
    unload(&in);
}

TEST(a_stray_bone_is_a_warning_and_no_match_is_an_error) {
    loaded in;
    load(&in, save(make_rig(hero), "hero.glb"));
    gltf_file file = make_rig(hero);
    gltf_set(&file, "nodes.4.name", "'Antenna'");
    lmb_model_unref(add_clips(&in, in.model, save(file, "stray.glb")));
    assert_non_null(strstr(in.watched.warnings, "stray.glb: the model lacks 1 of the bones that it moves: Antenna"));
    lmb_error error;
    const char *path = save(make_rig((rig){1, "Dog", "Run", 1, 1, false, false}), "dog.glb");
    expect_error(lmb_model_with_clips_from(in.model, path, NULL, &error), &error, LMB_ERROR_FORMAT,
                 "dog.glb: none of the bones that it moves is in the model: DogHips, ");
    expect_error(lmb_model_with_clips_from(in.model, save(gltf_triangle(), "still.glb"), NULL, &error), &error,
                 LMB_ERROR_FORMAT, "still.glb: it has no clips");
    expect_error(lmb_model_with_clips_from(in.model, scratch_path("gone.glb"), NULL, &error), &error, LMB_ERROR_FILE,
                 "gone.glb");
    unload(&in);
}

static bool attempt_adding(const lmb_context *context, void *path, lmb_error *error) {
    lmb_model *model = lmb_model_load(path, NULL, error);
    lmb_model *both = lmb_model_with_clips_from(model, path, &(lmb_load_desc){.context = context}, error);
    bool added = both != NULL;
    lmb_model_unref(both);
    lmb_model_unref(model);
    return added;
}

TEST(adding_clips_survives_each_refused_allocation) {
    expect_survives_each_refusal(attempt_adding, (void *)save(make_rig(hero), "hero.glb"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_motion_arrives_whatever_the_units_prefixes_and_armature),
        cmocka_unit_test(the_model_keeps_its_own_proportions),
        cmocka_unit_test(a_clip_whose_name_is_taken_is_named_after_its_file),
        cmocka_unit_test(a_stray_bone_is_a_warning_and_no_match_is_an_error),
        cmocka_unit_test(adding_clips_survives_each_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
