/* `limber pose` against three.js, which test/judges runs. */
#include "gltf_file.h"
#include "loading.h"
#include "support/child.h"
#include "support/random.h"

#include <ftw.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MODELS = 256, FIXED_ARGUMENTS = 4 };

static char *found[MOST_MODELS];
static int found_count, compressed_count;

static void expect_poses_agree(const char *const *paths, int count) {
    const char *arguments[FIXED_ARGUMENTS + MOST_MODELS + 1] = {
        "node", LIMBER_SOURCE_DIR "/test/judges/compare-poses.js", LIMBER_TOOL, scratch_path(".")};
    memcpy(arguments + FIXED_ARGUMENTS, paths, (size_t)count * sizeof *paths);
    assert_int_equal(run_to_end(arguments), 0);
}

static int collect(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)position;
    const char *extension = strrchr(path, '.');
    if (kind != FTW_F ||
        (strcmp(extension, ".gltf") != 0 && strcmp(extension, ".glb") != 0 && strcmp(extension, ".vrm") != 0))
        return 0;
    if (strstr(path, "-Draco") || strstr(path, "-meshopt")) {
        compressed_count++; /* test/imports holds these to their uncompressed twins. */
    } else {
        expect(found_count < MOST_MODELS);
        found[found_count++] = strdup(path);
    }
    return 0;
}

TEST(every_sample_model_poses_as_in_three_js) {
    assert_int_equal(nftw(shared_model("."), collect, 16, 0), 0);
    expect(found_count >= 80 && compressed_count >= 3);
    expect_poses_agree((const char *const *)found, found_count);
    while (found_count) free(found[--found_count]);
}

TEST(every_sample_md2_poses_as_in_three_js) {
    glob_t models;
    assert_int_equal(glob(shared_model("md2/*/*.md2"), 0, NULL, &models), 0);
    expect(models.gl_pathc >= 10);
    expect_poses_agree((const char *const *)models.gl_pathv, (int)models.gl_pathc);
    globfree(&models);
}

enum { VERTICES = 60, BONES = 3, KEYS = 5 };

static int add_random_vec3s(gltf_file *file, uint64_t *seed, int count, float low, float high) {
    lmb_vec3 values[VERTICES];
    for (int i = 0; i < count; i++) values[i] = random_vec3(seed, low, high);
    return gltf_accessor(file, values, count, "VEC3", FLOAT);
}

/* A chain of unevenly scaled bones beneath node 0, with a cloud of triangles skinned to it. Returns its tip. */
static int add_rig(gltf_file *file, uint64_t *seed, int times) {
    int first = (int)json_array_size(json_object_get(file->root, "nodes"));
    lmb_mat4 binds[BONES];
    for (int bone = 0; bone < BONES; bone++) {
        lmb_quat rotations[KEYS];
        for (int key = 0; key < KEYS; key++) rotations[key] = random_rotation(seed);
        lmb_transform bind = {random_vec3(seed, -30, 30), rotations[1], lmb_v3(1, 1, 1)};
        binds[bone] = lmb_mat4_from_transform(&bind);
        gltf_add(file, "nodes", "{'translation': [5, 40, 0], 'scale': [1.5, 0.7, 1.1], 'children': [%.0d]}",
                 bone + 1 < BONES ? first + bone + 1 : 0);
        gltf_animate(file, first + bone, "rotation", "LINEAR", times,
                     gltf_accessor(file, rotations, KEYS, "VEC4", FLOAT));
    }
    gltf_animate(file, first + 1, "scale", "LINEAR", times, add_random_vec3s(file, seed, KEYS, 0.5f, 2));
    uint8_t joints[VERTICES][4] = {{0}};
    float weights[VERTICES][4] = {{0}};
    for (int v = 0; v < VERTICES; v++) {
        joints[v][0] = (uint8_t)(v % BONES), joints[v][1] = (uint8_t)((v + 1) % BONES);
        weights[v][0] = random_between(seed, 0, 1), weights[v][1] = 1 - weights[v][0];
    }
    int positions = add_random_vec3s(file, seed, VERTICES, -50, 50);
    int joint_set = gltf_accessor(file, joints, VERTICES, "VEC4", UNSIGNED_BYTE);
    int mesh =
        gltf_add(file, "meshes", "{'primitives': [{'attributes': {'POSITION': %d, 'JOINTS_0': %d, 'WEIGHTS_0': %d}}]}",
                 positions, joint_set, gltf_accessor(file, weights, VERTICES, "VEC4", FLOAT));
    int skin = gltf_add(file, "skins", "{'joints': [%d, %d, %d], 'inverseBindMatrices': %d}", first + 2, first,
                        first + 1, gltf_accessor(file, binds, BONES, "MAT4", FLOAT));
    /* The skinned node's own transform must count for nothing. */
    gltf_add(file, "nodes", "{'mesh': %d, 'skin': %d, 'translation': [7, 8, 9]}", mesh, skin);
    return first + BONES - 1;
}

TEST(two_skins_and_a_prop_under_a_turned_and_shrunk_parent_pose_as_in_three_js) {
    uint64_t seed = 1;
    gltf_file file = gltf_start();
    gltf_add(&file, "nodes", "{'rotation': [-0.6, 0, 0, 0.8], 'scale': [0.01, 0.01, 0.01], 'children': [1, 4, 5]}");
    int times = gltf_accessor(&file, (float[KEYS]){0, 0.3f, 0.5f, 1.2f, 2}, KEYS, "SCALAR", FLOAT);
    assert_int_equal(add_rig(&file, &seed, times), 3);
    assert_int_equal(add_rig(&file, &seed, times), 7);
    int prop = gltf_add(&file, "meshes", "{'primitives': [{'attributes': {'POSITION': %d}}]}",
                        add_random_vec3s(&file, &seed, 9, -10, 10));
    gltf_set(&file, "nodes.3.children", "[%d]",
             gltf_add(&file, "nodes", "{'mesh': %d, 'translation': [0, 9, 0]}", prop));
    gltf_add(&file, "scenes", "{'nodes': [0, 8]}");
    const char *path = gltf_save(&file, "rigs.glb");
    gltf_free(&file);
    expect_poses_agree(&path, 1);
}

int main(void) {
    require_shared_models();
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_skins_and_a_prop_under_a_turned_and_shrunk_parent_pose_as_in_three_js),
        cmocka_unit_test(every_sample_md2_poses_as_in_three_js),
        cmocka_unit_test(every_sample_model_poses_as_in_three_js),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
