/* Files that a model names: where they are looked for, and what becomes of those that cannot be had. */
#include "gltf_file.h"
#include "loading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *model_with(const char *field, const char *uri) {
    gltf_file file = gltf_sample();
    gltf_set(&file, "buffers.0.uri", "'mesh.bin'");
    scratch_bytes("project/model/mesh.bin", file.bytes, file.size);
    if (strncmp(field, "images", 6) == 0) gltf_set(&file, "images.0", "{}");
    gltf_set(&file, field, "'%s'", uri);
    const char *path = gltf_save(&file, "project/model/model.gltf"); /* With data.bin two folders up. */
    gltf_free(&file);
    return path;
}

static const char *with_buffer(const char *uri) { return model_with("buffers.0.uri", uri); }
static const char *with_image(const char *uri) { return model_with("images.0.uri", uri); }

static void expect_red_texture(const char *uri) {
    loaded in;
    load(&in, with_image(uri));
    const lmb_image_desc *image = lmb_image_data(texture_of(&in, 0, LMB_TEXTURE_COLOR)->image);
    expect(image->width == 2 && image->height == 2 && image->encoded_size > 0);
    const uint8_t *top = image->pixels, *bottom = image->pixels + 8;
    expect(top[0] > 240 && top[2] < 15 && top[3] == 255 && bottom[2] > 240);
    unload(&in);
}

static void expect_no_texture(const char *uri, const char *warning) {
    loaded in;
    load_with_warning(&in, with_image(uri), warning);
    expect(strstr(in.watched.warnings, "images[0]"));
    expect(in.data->image_count == 1 && !in.data->images[0] && !texture_of(&in, 0, LMB_TEXTURE_COLOR)->image);
    unload(&in);
}

TEST(each_picture_format_decodes_top_row_first) {
    static const char *const names[] = {"a.png", "a.jpg", "a.webp", "a.bmp", "a.tga"};
    for (int i = 0; i < 5; i++) {
        char name[64];
        snprintf(name, sizeof name, "project/model/%s", names[i]);
        scratch_picture(name);
        expect_red_texture(names[i]);
    }
}

TEST(pixels_can_be_skipped) {
    scratch_picture("project/model/a.png");
    loaded in;
    load_with(&in, with_image("a.png"), (lmb_load_desc){.skip_pixels = true}, (lmb_limits){0});
    const lmb_image_desc *image = lmb_image_data(in.data->images[0]);
    expect(!image->pixels && image->encoded && image->width == 2);
    assert_string_equal(image->mime_type, "image/png");
    unload(&in);
}

TEST(a_texture_is_found_however_its_name_was_written) {
    scratch_picture("project/model/Maps/Böse Haut 100%.png");
    scratch_picture("project/model/beside.png");
    expect_red_texture("Maps/B%C3%B6se%20Haut%20100%25.png");
    expect_red_texture("./Maps/Böse Haut 100%.png");
    expect_red_texture("maps\\\\böse haut 100%.PNG");
    expect_red_texture("C:\\\\Users\\\\me\\\\Maps\\\\Böse Haut 100%.png");
    expect_red_texture("/no/such/folder/on/this/machine/BESIDE.png");
    expect_red_texture("MAPS/BÖSE HAUT 100%.PNG");
    scratch_picture("project/model/ⱥ/кожа.png"); /* The capital of the first letter is a byte shorter. */
    expect_red_texture("Ⱥ/КОЖА.png");
    expect_red_texture("file:///D:/work/beside.png");
    expect_red_texture("../model/beside.png");
    expect_red_texture(scratch_path("project/model/beside.png"));
}

TEST(a_texture_that_cannot_be_had_is_a_warning) {
    size_t size;
    char *png = read_whole_file(scratch_picture("whole.png"), &size);
    scratch_bytes("project/model/cut.png", png, size / 2);
    memcpy(png + 16, (uint8_t[]){0, 1, 0, 0}, 4);
    scratch_bytes("project/model/wide.png", png, size);
    free(png);
    scratch_text("project/model/text.png", "not a picture");
    scratch_picture("project/model/folder.png/inner.png");
    expect(mkfifo(scratch_path("project/model/pipe.png"), 0600) == 0);
    expect_no_texture("absent.png", "\"absent.png\" is missing");
    expect_no_texture("cut.png", "damaged");
    expect_no_texture("wide.png", "65536 x 2 pixels, past the limit of 16384");
    expect_no_texture("text.png", "not a PNG");
    expect_no_texture("folder.png", "directory");
    expect_no_texture("pipe.png", "pipe");
    expect_no_texture("data:image/png;base64,*", "not base64");
    expect_no_texture("https://example.invalid/beside.png", "network");
}

TEST(a_buffer_that_cannot_be_had_is_an_error) {
    scratch_text("project/model/short.bin", "1234");
    expect_refused(with_buffer("absent.bin"), LMB_ERROR_FILE, "buffers[0].uri: \"absent.bin\" is missing");
    expect_refused(with_buffer("elsewhere/mesh.bin"), LMB_ERROR_FILE, "is missing");
    expect_refused(with_buffer("short.bin"), LMB_ERROR_FORMAT, "short.bin is truncated");
    expect_refused(with_buffer("http://example.invalid/mesh.bin"), LMB_ERROR_FILE, "network");
    expect_refused(with_buffer("data:application/octet-stream,abc"), LMB_ERROR_FORMAT, "not base64");
}

TEST(files_outside_the_folder_need_an_asset_root) {
    scratch_picture("project/model-2/secret.png"); /* Its folder's name starts as the model's does. */
    expect_no_texture("../model-2/secret.png", "--asset-root");
    expect(symlink("../..", scratch_path("project/model/up")) == 0);
    expect(symlink("../../data.bin", scratch_path("project/model/link.bin")) == 0);
    const char *const uris[] = {"../../data.bin", "%2E%2E%2F%2e%2e/data.bin", "..\\\\..\\\\DATA.bin", "up/data.bin",
                                "link.bin",       scratch_path("data.bin")};
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        const char *path = with_buffer(uris[i]);
        expect_refused(path, LMB_ERROR_FILE, "--asset-root");
        lmb_error error;
        lmb_load_desc too_narrow = {.asset_root = scratch_path("project")};
        expect_error(lmb_model_load(path, &too_narrow, &error), &error, LMB_ERROR_FILE, "outside");
        loaded in;
        load_with(&in, path, (lmb_load_desc){.asset_root = scratch_path(".")}, (lmb_limits){0});
        unload(&in);
    }
}

TEST(an_asset_root_is_searched_and_must_exist) {
    scratch_picture("library/wood.png");
    const char *path = with_image("wood.png");
    loaded in;
    load_with(&in, path, (lmb_load_desc){.asset_root = scratch_path("library")}, (lmb_limits){0});
    expect(in.data->images[0]);
    unload(&in);
    lmb_error error;
    lmb_load_desc desc = {.asset_root = scratch_path("nowhere")};
    expect_error(lmb_model_load(path, &desc, &error), &error, LMB_ERROR_FILE, "the asset root");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_picture_format_decodes_top_row_first),
        cmocka_unit_test(pixels_can_be_skipped),
        cmocka_unit_test(a_texture_is_found_however_its_name_was_written),
        cmocka_unit_test(a_texture_that_cannot_be_had_is_a_warning),
        cmocka_unit_test(a_buffer_that_cannot_be_had_is_an_error),
        cmocka_unit_test(files_outside_the_folder_need_an_asset_root),
        cmocka_unit_test(an_asset_root_is_searched_and_must_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
