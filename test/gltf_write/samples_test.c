/* Every sample model, converted, against the Khronos validator and three.js. */
#include "saved.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MODELS = 256, MOST_POSES = 3 * MOST_MODELS };

static const char *paths[MOST_MODELS];
static char sources[MOST_POSES][64];
static played_pose played[MOST_POSES], expected[MOST_POSES];
static size_t model_count, pose_count;

static void add_pose(const lmb_model *model, int clip, double fraction) {
    const lmb_model_desc *data = lmb_model_data(model);
    double time = clip < 0 ? 0 : fraction * lmb_clip_data(data->clips[clip])->duration;
    snprintf(sources[pose_count], sizeof *sources, "%s", data->name);
    played[pose_count] = (played_pose){.path = paths[model_count], .clip = clip, .time = time};
    expected[pose_count] = pose_in_limber(model, played[pose_count]);
    pose_count++;
}

static bool is_model(const char *path) {
    static const char *const extensions[] = {".gltf", ".glb", ".vrm", ".md2", ".pod", ".obj", ".fbx", ".dae"};
#ifndef LIMBER_WITH_ASSIMP
    if (strstr(path, ".fbx") || strstr(path, ".dae") || strstr(path, "-Draco")) return false;
#endif
#ifndef LIMBER_WITH_MESHOPT
    if (strstr(path, "-meshopt")) return false;
#endif
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (dot && strcmp(dot, extensions[i]) == 0) return true;
    return false;
}

static int convert(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)position;
    if (kind != FTW_F || !is_model(path)) return 0;
    lmb_model *model = load_model(path, NULL);
    char name[32];
    snprintf(name, sizeof name, "%zu.glb", model_count);
    expect(model_count < MOST_MODELS);
    paths[model_count] = save_model(model, name, NULL);
    int clip_count = (int)lmb_model_data(model)->clip_count;
    add_pose(model, -1, 0);
    if (clip_count) add_pose(model, 0, 0.2371);
    if (clip_count) add_pose(model, clip_count - 1, 0.6183);
    model_count++;
    lmb_model_unref(model);
    return 0;
}

TEST(every_sample_converts_to_a_valid_gltf_that_poses_as_it_does) {
    assert_int_equal(nftw(shared_model("."), convert, 16, 0), 0);
    expect(model_count >= 120);
    expect_valid_gltfs(paths, model_count);
    play_in_three_js(played, pose_count);
    float worst = 0;
    for (size_t p = 0; p < pose_count; p++) {
        expect_that(played[p].vertex_count == expected[p].vertex_count, "%s has other vertices", sources[p]);
        float size = size_of_pose(&expected[p]);
        for (uint32_t v = 0; v < played[p].vertex_count; v++) {
            float distance = lmb_v3_length(lmb_v3_sub(played[p].vertices[v], expected[p].vertices[v]));
            expect_that(distance <= 1e-4f * size, "%s, clip %d: vertex %u is off by %g of its size", sources[p],
                        played[p].clip, v, distance / size);
            if (distance > 0) worst = lmb_max(worst, distance / size);
        }
        free(played[p].vertices);
        free(expected[p].vertices);
    }
    printf("%zu poses of %zu models agree within %.1e of their sizes\n", pose_count, model_count, worst);
}

static void expect_same_image(const lmb_image *actual, const lmb_image *original) {
    const lmb_image_desc *a = lmb_image_data(actual), *b = lmb_image_data(original);
    expect(a->width == b->width && a->height == b->height);
    expect(memcmp(a->pixels, b->pixels, (size_t)4 * a->width * a->height) == 0);
    if (strcmp(b->mime_type, "image/png") == 0 || strcmp(b->mime_type, "image/jpeg") == 0)
        expect(a->encoded_size == b->encoded_size && memcmp(a->encoded, b->encoded, a->encoded_size) == 0);
    else
        assert_string_equal(a->mime_type, "image/png");
}

/* Saved from a model without pixels, which are decoded on the way if they must be. */
TEST(textures_keep_their_pixels_and_pngs_and_jpegs_their_bytes) {
    const char *const names[] = {"gltf/Fox.glb", "gltf/CesiumMan.glb", "md2/karrot/tris.md2"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        lmb_error error;
        lmb_model *bare = load_model(shared_model(names[i]), NULL),
                  *source = lmb_model_load(shared_model(names[i]), NULL, &error);
        lmb_model *again = lmb_model_load(save_model(bare, "textured.glb", NULL), NULL, &error);
        expect_ok(source && again, &error);
        const lmb_image *image = lmb_model_data(again)->materials[0].material.textures[LMB_TEXTURE_COLOR].image;
        expect(image);
        expect_same_image(image, lmb_model_data(source)->materials[0].material.textures[LMB_TEXTURE_COLOR].image);
        lmb_model_unref(again), lmb_model_unref(source), lmb_model_unref(bare);
    }
}

TEST(an_md2_with_its_vertices_joined_has_the_same_corners_in_under_half_as_many) {
    lmb_model *model = load_model(shared_model("md2/ogro/weapon.md2"), NULL);
    const char *path = save_model(model, "joined.glb", &(lmb_save_desc){.join_vertices = true});
    expect_valid_gltf(path);
    lmb_model *joined = load_model(path, NULL);
    const lmb_mesh *before = lmb_model_data(model)->meshes[0].primitives[0].mesh;
    const lmb_mesh *after = lmb_model_data(joined)->meshes[0].primitives[0].mesh;
    played_pose when = {.clip = 1, .time = 0.25}, own = pose_in_limber(model, when),
                actual = pose_in_limber(joined, when);
    assert_int_equal(lmb_mesh_face_count(after), lmb_mesh_face_count(before));
    expect(2 * actual.vertex_count < own.vertex_count);
    for (uint32_t c = 0, corners[3]; c < own.vertex_count; c++) {
        float uvs[2][2];
        lmb_mesh_face_vertices(after, c / 3, corners);
        expect(lmb_mesh_read(before, LMB_UV0, c, 1, uvs[0], NULL) &&
               lmb_mesh_read(after, LMB_UV0, corners[c % 3], 1, uvs[1], NULL));
        expect(uvs[0][0] == uvs[1][0] && uvs[0][1] == uvs[1][1]);
        expect_near_vec3(actual.vertices[corners[c % 3]], own.vertices[c], 1e-4);
    }
    free(own.vertices), free(actual.vertices);
    lmb_model_unref(joined), lmb_model_unref(model);
}

static const char *const avatars[][2] = {{"vrm/Godette_vrm_v4.vrm", "extensions.VRM.secondaryAnimation.boneGroups"},
                                         {"vrm/springbone-1.0/smoke_spring.vrm", "extensions.VRMC_springBone.springs"}};

TEST(an_avatar_keeps_all_its_data_but_springs_that_became_keys) {
    for (size_t i = 0; i < sizeof avatars / sizeof *avatars; i++) {
        lmb_model *model = load_model(shared_model(avatars[i][0]), NULL);
        json_t *source = read_json(shared_model(avatars[i][0])),
               *saved = read_json(save_model(model, "avatar.vrm", NULL));
        expect(json_array_size(json_at(saved, avatars[i][1])) > 0);
        expect(json_equal(json_at(saved, "extensions"), json_at(source, "extensions")));
        json_decref(saved);

        lmb_model_desc desc = *lmb_model_data(model);
        desc.springs = (lmb_spring_rig){0};
        lmb_model *baked = create_model(&desc);
        watch watched;
        watch_start(&watched, NULL);
        saved = read_json(save_model(baked, "avatar.vrm", &(lmb_save_desc){.context = watched.context}));
        expect(json_array_size(json_at(saved, avatars[i][1])) == 0 && strstr(watched.warnings, "spring bones"));
        expect(json_at(saved, "extensions.VRM.humanoid") || json_at(saved, "extensions.VRMC_vrm.humanoid"));
        watch_finish(&watched);
        json_decref(saved), json_decref(source);
        lmb_model_unref(baked), lmb_model_unref(model);
    }
}

int main(void) {
    require_shared_models();
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_converts_to_a_valid_gltf_that_poses_as_it_does),
        cmocka_unit_test(textures_keep_their_pixels_and_pngs_and_jpegs_their_bytes),
        cmocka_unit_test(an_md2_with_its_vertices_joined_has_the_same_corners_in_under_half_as_many),
        cmocka_unit_test(an_avatar_keeps_all_its_data_but_springs_that_became_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
