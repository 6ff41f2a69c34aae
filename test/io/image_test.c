/* Loading a picture on its own, and the PCX decoder. */
#include "loading.h"
#include "md2_file.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

static const pcx_layout paletted = {7, 5, 8, 1, 1}, planar = {7, 5, 8, 3, 1};
static uint8_t expected[4 * 40 * 20];
static lmb_error error;

static void expect_unreadable(const char *path, bool skip_pixels, lmb_error_code code, const char *text) {
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.limits.image_side = 64});
    lmb_load_desc desc = {.context = watched.context, .skip_pixels = skip_pixels};
    expect_error(lmb_image_load(path, &desc, &error), &error, code, text);
    expect(strncmp(error.message, path, strlen(path)) == 0 && watched.peak_bytes < 16384);
    watch_finish(&watched);
}

TEST(every_kind_of_picture_loads_with_its_top_row_first) {
    const char *names[] = {"a.png", "a.bmp", "a.tga", "a.webp", "a.jpg"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        lmb_image *image = lmb_image_load(scratch_picture(names[i]), NULL, &error);
        expect_ok(image, &error);
        const lmb_image_desc *data = lmb_image_data(image);
        expect(data->width == 2 && data->height == 2 && data->pixels[0] > 200 && data->pixels[10] > 200);
        assert_string_equal(data->name, names[i]);
        lmb_image_unref(image);
    }
    expect_unreadable(scratch_path("absent.png"), false, LMB_ERROR_FILE, "No such file");
    expect_unreadable(scratch_text("text.png", "words"), false, LMB_ERROR_UNSUPPORTED, "TGA or PCX");
    expect_error(lmb_image_load(NULL, NULL, &error), &error, LMB_ERROR_ARGUMENT, "path is empty");
}

TEST(a_bmp_or_tga_cut_short_at_any_byte_is_refused) {
    pcx_random((pcx_layout){12, 9, 8, 4, 0}, 1, expected);
    for (int kind = 0; kind < 3; kind++) {
        const char *name = kind ? "cut.tga" : "cut.bmp", *path = scratch_path(name);
        stbi_write_tga_with_rle = kind == 1;
        expect((kind ? stbi_write_tga : stbi_write_bmp)(path, 12, 9, 3, expected));
        lmb_image *whole = lmb_image_load(path, NULL, &error);
        expect_ok(whole, &error);
        lmb_image_unref(whole);
        size_t size;
        char *bytes = read_whole_file(path, &size);
        while (size--) expect_that(!lmb_image_load(scratch_bytes(name, bytes, size), NULL, &error), "%zu bytes", size);
        free(bytes);
    }
}

TEST(a_pcx_of_any_depth_and_padding_decodes_to_the_pixels_it_was_made_from) {
    const int depths[][2] = {{8, 1}, {8, 3}, {8, 4}, {1, 1}, {2, 1}, {4, 1}, {1, 2}, {1, 3}, {1, 4}};
    for (int seed = 0; seed < 9 * 20; seed++) {
        pcx_layout layout = {1 + seed * 7 % 40, 1 + seed % 19, depths[seed % 9][0], depths[seed % 9][1], seed % 4};
        file_bytes file = pcx_random(layout, (uint64_t)seed + 1, expected);
        lmb_image *image = lmb_image_load(save_bytes(&file, seed % 2 ? "SKIN.PCX" : "misnamed.png"), NULL, &error);
        expect_ok(image, &error);
        const lmb_image_desc *data = lmb_image_data(image);
        expect((int)data->width == layout.width && (int)data->height == layout.height);
        assert_memory_equal(data->pixels, expected, (size_t)4 * data->width * data->height);
        lmb_image_unref(image);
    }
}

TEST(a_run_may_cross_rows_and_outlast_the_last) {
    file_bytes file = pcx_random((pcx_layout){2, 2, 8, 3, 0}, 1, expected);
    memcpy(file.data + 128, (uint8_t[]){0xC0, 9, 1, 0xC7, 0xC8, 0xFF, 3}, 7);
    file.size = 128 + 7;
    lmb_image *image = lmb_image_load(save_bytes(&file, "runs.pcx"), NULL, &error);
    expect_ok(image, &error);
    const uint8_t pixels[] = {1, 200, 200, 255, 200, 200, 200, 255, 200, 3, 3, 255, 200, 3, 3, 255};
    assert_memory_equal(lmb_image_data(image)->pixels, pixels, sizeof pixels);
    lmb_image_unref(image);
}

TEST(a_pcx_cut_short_at_any_byte_is_refused_even_when_pixels_are_skipped) {
    for (int kind = 0; kind < 2; kind++) {
        file_bytes file = pcx_random(kind ? planar : paletted, 5, expected);
        while (file.size--) {
            const char *path = save_bytes(&file, "cut.pcx");
            expect_unreadable(path, false, LMB_ERROR_FORMAT, "cut short");
            expect_unreadable(path, true, LMB_ERROR_FORMAT, "cut short");
        }
    }
}

TEST(an_impossible_pcx_header_is_refused_by_name_before_any_pixels_are_allocated) {
    const struct {
        size_t at;
        uint32_t value;
        lmb_error_code code;
        const char *text;
    } faults[] = {
        {0, 11, LMB_ERROR_FORMAT, "not a PCX"},
        {2, 0x0802, LMB_ERROR_UNSUPPORTED, "encoding is 2"},
        {2, 0x0301, LMB_ERROR_UNSUPPORTED, "1 planes of 3 bits"},
        {2, 0x0001, LMB_ERROR_UNSUPPORTED, "of 0 bits"},
        {64, 0, LMB_ERROR_UNSUPPORTED, "0 planes"},
        {64, 0xFF00, LMB_ERROR_UNSUPPORTED, "255 planes"},
        {8, 2, LMB_ERROR_FORMAT, "size of 0 x 5"},
        {6, 65535, LMB_ERROR_FORMAT, "size of 7 x -65523"},
        {8, 65535, LMB_ERROR_FORMAT, "too few for 65533 pixels"},
        {66, 6, LMB_ERROR_FORMAT, "lines have 6 bytes"},
        {10, 65535, LMB_ERROR_FORMAT, "of 65529"},
        {66, 65535, LMB_ERROR_FORMAT, "end in row 1 of 5"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        file_bytes file = pcx_random(paletted, 2, expected);
        put_number(&file, faults[i].at, faults[i].value, 2);
        expect_unreadable(save_bytes(&file, "bad.pcx"), false, faults[i].code, faults[i].text);
    }
    file_bytes file = pcx_random(paletted, 2, expected);
    file.data[file.size - 769] = 0;
    expect_unreadable(save_bytes(&file, "bad.pcx"), false, LMB_ERROR_FORMAT, "palette");
    file = pcx_random((pcx_layout){65, 1, 8, 1, 0}, 2, expected);
    expect_unreadable(save_bytes(&file, "bad.pcx"), false, LMB_ERROR_LIMIT, "65 x 1 pixels, past the limit of 64");
}

static bool attempt_image(const lmb_context *context, void *path, lmb_error *failure) {
    lmb_image *image = lmb_image_load(path, &(lmb_load_desc){.context = context}, failure);
    bool made = image != NULL;
    lmb_image_unref(image);
    return made;
}

TEST(running_out_of_memory_leaks_nothing) {
    file_bytes file = pcx_random(planar, 3, expected);
    expect_survives_each_refusal(attempt_image, (void *)save_bytes(&file, "whole.pcx"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_picture_loads_with_its_top_row_first),
        cmocka_unit_test(a_bmp_or_tga_cut_short_at_any_byte_is_refused),
        cmocka_unit_test(a_pcx_of_any_depth_and_padding_decodes_to_the_pixels_it_was_made_from),
        cmocka_unit_test(a_run_may_cross_rows_and_outlast_the_last),
        cmocka_unit_test(a_pcx_cut_short_at_any_byte_is_refused_even_when_pixels_are_skipped),
        cmocka_unit_test(an_impossible_pcx_header_is_refused_by_name_before_any_pixels_are_allocated),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
