/* What a Windows program can ask of limber-io and the tool cannot. run.sh makes the files, on drive D. */
#include <limber/io.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "D:\\mod\xC3\xA8le \xF0\x9F\xA6\x8A\\"

static lmb_error error;

#define expect(condition) check(condition, #condition, __LINE__)
static void check(bool holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "library.c:%d: expected %s. The last error: %s\n", line, condition, error.message);
    exit(EXIT_FAILURE);
}

static bool file_has(const char *path, const char *wanted) {
    char text[4096] = "";
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    size_t size = fread(text, 1, sizeof text - 1, file);
    fclose(file);
    return size && strstr(text, wanted);
}

static void numbers_ignore_a_decimal_comma(void) {
    expect(setlocale(LC_ALL, "German") && *localeconv()->decimal_point == ',');
    lmb_model *model = lmb_model_load(FOLDER "painted.obj", NULL, &error);
    expect(model && lmb_model_data(model)->materials[0].material.color.w == 0.25f);
    expect(lmb_model_save(model, "D:\\comma.gltf", NULL, NULL, &error) && file_has("D:\\comma.gltf", "[1.5,"));
    lmb_model_unref(model);
    expect(lmb_scene_file_save(&(lmb_scene_file){.stage.world.wind = {0.1f, 1.5f, 0}}, "D:\\comma.json", &error));
    expect(file_has("D:\\comma.json", "[0.1, 1.5, 0]"));
    lmb_scene_file *scene = lmb_scene_file_load("D:\\comma.json", NULL, &error);
    expect(scene && scene->stage.world.wind.y == 1.5f);
    lmb_scene_file_destroy(scene);
    expect(*localeconv()->decimal_point == ',');
    setlocale(LC_ALL, "C");
}

static void expect_saved_name(const lmb_scene_file *scene, const char *path, const char *name) {
    expect(lmb_scene_file_save(scene, path, &error) && file_has(path, name));
    lmb_scene_file *again = lmb_scene_file_load(path, NULL, &error);
    expect(again);
    lmb_scene_file_destroy(again);
}

static void a_saved_scene_finds_its_models_from_any_folder_or_drive(void) {
    lmb_scene_file *scene = lmb_scene_file_load(FOLDER "scene.json", NULL, &error);
    expect(scene);
    expect_saved_name(scene, "D:\\above.json", "\"mod\xC3\xA8le \xF0\x9F\xA6\x8A/painted.obj\"");
    expect_saved_name(scene, "D:\\outside\\beside.json", "\"../mod\xC3\xA8le \xF0\x9F\xA6\x8A/painted.obj\"");
    expect_saved_name(scene, "E:\\far.json", "\"D:/mod\xC3\xA8le \xF0\x9F\xA6\x8A/painted.obj\"");
    lmb_scene_file_destroy(scene);
}

static void a_file_that_is_open_elsewhere_is_kept(void) {
    FILE *held = fopen("D:\\held\\scene.json", "wb");
    expect(held && fputs("old", held) >= 0);
    expect(!lmb_scene_file_save(&(lmb_scene_file){0}, "D:\\held\\scene.json", &error) && error.code == LMB_ERROR_FILE);
    fclose(held);
    expect(file_has("D:\\held\\scene.json", "old"));
}

static void a_png_is_written_and_other_formats_say_what_they_need(void) {
    const uint8_t pixel[] = {'\r', '\n', 0x1A, 255};
    lmb_picture_writer_desc desc = {.path = FOLDER "written.png", .width = 1, .height = 1};
    lmb_picture_writer *writer = lmb_picture_writer_create(&desc, &error);
    expect(writer && lmb_picture_writer_add(writer, pixel, &error) && lmb_picture_writer_finish(writer, &error));
    lmb_image *image = lmb_image_load(desc.path, NULL, &error);
    expect(image && memcmp(lmb_image_data(image)->pixels, pixel, sizeof pixel) == 0);
    lmb_image_unref(image);
    desc.path = "D:\\a.gif";
    expect(!lmb_picture_writer_create(&desc, &error) && strstr(error.message, "needs giflib"));
    desc.path = "D:\\a.webp";
    expect(!lmb_picture_writer_create(&desc, &error) && strstr(error.message, "needs libwebp"));
}

int main(void) {
    numbers_ignore_a_decimal_comma();
    a_saved_scene_finds_its_models_from_any_folder_or_drive();
    a_file_that_is_open_elsewhere_is_kept();
    a_png_is_written_and_other_formats_say_what_they_need();
    return 0;
}
