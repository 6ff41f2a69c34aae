/* The file itself: its names and materials, its size, and what a failure leaves. */
#include "saved.h"
#include "support/folder.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

TEST(names_stay_text) {
    const char *const names[][2] = {
        {"a\"},\\\n\x1b[2J", "a\"},\\\n\x1b[2J"}, {"\xE2\x9D\xA4", "\xE2\x9D\xA4"}, {"caf\xE9", "caf\xC3\xA9"}};
    lmb_model_node nodes[3];
    for (int i = 0; i < 3; i++) nodes[i] = lmb_model_node_default(), nodes[i].name = names[i][0];
    lmb_model *model = create_model(&(lmb_model_desc){.nodes = nodes, .node_count = 3});
    lmb_model *again = load_model(save_model(model, "na\xC3\xAFve name.GLTF", NULL), NULL);
    for (int i = 0; i < 3; i++) assert_string_equal(lmb_model_data(again)->nodes[i].name, names[i][1]);
    lmb_model_unref(again), lmb_model_unref(model);
}

TEST(a_material_comes_back_as_it_was) {
    lmb_error error;
    const uint8_t pixels[] = {1, 2, 3, 4, 250, 251, 252, 253};
    lmb_image *image = lmb_image_create(&(lmb_image_desc){.width = 2, .height = 1, .pixels = pixels}, &error);
    lmb_material was = {{0.1f, 0.2f, 0.3f, 0.4f}, {4, 1, 0},    0.25f, 0.6f, 2, 0.7f, 0.3f, LMB_ALPHA_MASK,
                        .double_sided = true,     .unlit = true};
    for (uint32_t role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++)
        was.textures[role] = (lmb_texture){image,    role,   (lmb_wrap)(role % 3), (lmb_wrap)(role / 3),
                                           role % 2, {2, 3}, (float)role,          {0.5f, 0}};
    lmb_model *model =
        create_model(&(lmb_model_desc){.materials = &(lmb_model_material){"m", was}, .material_count = 1});
    lmb_model *again = lmb_model_load(save_model(model, "material.glb", NULL), NULL, &error);
    expect_ok(again, &error);
    assert_int_equal(lmb_model_data(again)->image_count, 1);
    const lmb_material *is = &lmb_model_data(again)->materials[0].material;
    assert_memory_equal(is, &was, offsetof(lmb_material, wireframe));
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++) {
        const lmb_texture *a = &is->textures[role], *b = &was.textures[role];
        expect(a->uv_set == b->uv_set && a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v && a->nearest == b->nearest);
        expect(a->uv_scale[1] == 3 && a->uv_rotation == b->uv_rotation && a->uv_offset[0] == 0.5f);
        assert_memory_equal(lmb_image_data(a->image)->pixels, pixels, sizeof pixels);
    }
    lmb_model_unref(again), lmb_model_unref(model);
    lmb_image_unref(image);
}

enum { VERTICES = 3000, TARGETS = 20, KEYS = 1000, TURNED = 4 };

/* Targets that each move one vertex, given densely; and nodes that turn by their own copies of the same keys. */
static lmb_model *create_repetitive_model(void) {
    static lmb_vec3 positions[VERTICES], differences[VERTICES + TARGETS] = {[TARGETS] = {1, 2, 3}};
    static float times[TURNED][KEYS];
    static lmb_quat turns[TURNED][KEYS];
    lmb_morph_target targets[TARGETS];
    lmb_model_node nodes[TURNED];
    lmb_track tracks[TURNED];
    for (int t = 0; t < TARGETS; t++) targets[t] = (lmb_morph_target){.positions.data = differences + t};
    for (uint32_t n = 0; n < TURNED; n++) {
        for (int k = 0; k < KEYS; k++)
            times[n][k] = (float)k, turns[n][k] = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), (float)k);
        nodes[n] = lmb_model_node_default(), nodes[n].mesh = n % 2;
        tracks[n] =
            (lmb_track){n, LMB_CHANNEL_ROTATION, .key_count = KEYS, .times = times[n], .values = &turns[n][0].x};
    }
    lmb_error error;
    lmb_mesh_desc desc = {.vertex_count = VERTICES,
                          .attributes[LMB_POSITION].data = positions,
                          .morphs = {.targets = targets, .target_count = TARGETS}};
    lmb_model_primitive primitive = {lmb_mesh_create(&desc, &error), LMB_NONE};
    const lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.tracks = tracks, .track_count = TURNED}, &error);
    lmb_model_mesh meshes[] = {{"a", &primitive, 1}, {"b", &primitive, 1}};
    lmb_model *model = create_model(&(lmb_model_desc){
        .nodes = nodes, .node_count = TURNED, .meshes = meshes, .mesh_count = 2, .clips = &clip, .clip_count = 1});
    lmb_mesh_unref(primitive.mesh);
    lmb_clip_unref(clip);
    return model;
}

TEST(equal_arrays_are_stored_once_and_zeros_not_at_all) {
    lmb_model *model = create_repetitive_model();
    for (int is_short = 0; is_short < 2; is_short++) {
        const char *path = save_model(model, "small.glb", &(lmb_save_desc){.short_rotations = is_short});
        json_t *saved = read_json(path);
        assert_int_equal(json_integer_value(json_at(saved, "buffers.0.byteLength")),
                         12 * VERTICES + 4 * TARGETS + 12 + KEYS * (4 + (is_short ? 8 : 16)));
        assert_int_equal(json_array_size(json_at(saved, "accessors")), 1 + TARGETS + 2);
        json_decref(saved);
        lmb_model *again = load_model(path, NULL);
        float q[4];
        lmb_track_sample(lmb_clip_data(lmb_model_data(again)->clips[0])->tracks, 1, q);
        expect_near(2 * atan2f(q[1], q[3]), 1, is_short ? 0.004 * LMB_PI / 180 : 1e-6);
        lmb_model_unref(again);
    }
    lmb_model_unref(model);
}

static uint64_t hash_of_file(const char *path) {
    size_t size;
    char *bytes = read_whole_file(path, &size);
    uint64_t hash = hash_bytes(0, bytes, size);
    free(bytes);
    return hash;
}

TEST(equal_models_give_equal_bytes) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        lmb_model *one = create_awkward_model(seed, 6), *other = create_awkward_model(seed, 6);
        expect(hash_of_file(save_model(one, "one.glb", NULL)) == hash_of_file(save_model(other, "other.glb", NULL)));
        lmb_model_unref(one), lmb_model_unref(other);
    }
}

TEST(a_full_disk_leaves_the_old_file) {
    lmb_model *model = create_repetitive_model();
    const char *const paths[] = {scratch_text("binary/old.glb", "old"), scratch_text("text/old.gltf", "old")};
    struct rlimit usual;
    expect(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    for (int i = 0; i < 2; i++) {
        lmb_error error;
        expect(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, usual.rlim_max}) == 0);
        bool saved = lmb_model_save(model, paths[i], NULL, NULL, &error);
        expect(setrlimit(RLIMIT_FSIZE, &usual) == 0);
        expect_error(saved, &error, LMB_ERROR_FILE, paths[i]);
        expect_untouched(paths[i], "old");
    }
    lmb_model_unref(model);
}

static bool save_over_old_file(const lmb_context *context, void *model, lmb_error *error) {
    const char *path = scratch_text("refused/old.glb", "old");
    bool saved = lmb_model_save(model, path, &(lmb_save_desc){.context = context}, NULL, error);
    if (!saved) expect_untouched(path, "old");
    return saved;
}

TEST(running_out_of_memory_leaves_the_old_file) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        lmb_model *model = create_awkward_model(seed, 6);
        expect_survives_each_refusal(save_over_old_file, model);
        lmb_model_unref(model);
    }
}

TEST(another_format_or_a_released_mesh_is_refused_by_name) {
    lmb_model *model = create_repetitive_model();
    lmb_error error;
    expect_error(lmb_model_save(model, scratch_path("a.fbx"), NULL, NULL, &error), &error, LMB_ERROR_UNSUPPORTED,
                 ".glb");
    expect(lmb_mesh_release((lmb_mesh *)lmb_model_data(model)->meshes[0].primitives[0].mesh, LMB_CONTENT_MORPHS, NULL));
    expect(!lmb_model_save(model, scratch_path("a.glb"), NULL, NULL, &error) && strstr(error.message, "released"));
    lmb_model_unref(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_material_comes_back_as_it_was),
        cmocka_unit_test(equal_arrays_are_stored_once_and_zeros_not_at_all),
        cmocka_unit_test(equal_models_give_equal_bytes),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
        cmocka_unit_test(running_out_of_memory_leaves_the_old_file),
        cmocka_unit_test(another_format_or_a_released_mesh_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
