/* Which skin an MD2 gets, alone and in a scene file. */
#include "loading.h"
#include "md2_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lmb_error error;

static void add_pcx(const char *name, int width, int height) {
    uint8_t unused[4 * 8 * 8];
    file_bytes file = pcx_random((pcx_layout){width, height, 8, 1, 0}, 1, unused);
    save_bytes(&file, name);
}

static const char *add_model(const char *name, const char *skin_names) {
    file_bytes file = md2_tetrahedron("pain101 pain102 pain201 pain202", skin_names);
    return save_bytes(&file, name);
}

static const char *skin_of(const lmb_model *model) {
    const lmb_model_desc *data = lmb_model_data(model);
    const lmb_image *image = data->materials[0].material.textures[LMB_TEXTURE_COLOR].image;
    expect(image && data->image_count == 1 && data->images[0] == image);
    return lmb_image_data(image)->name;
}

/* Adds the pictures from the last to the first, and expects each to displace the one before. */
static void expect_preference(const char *model, const char *folder, const char *const *pictures, int count) {
    while (count--) {
        char name[128];
        snprintf(name, sizeof name, "%s/%s", folder, pictures[count]);
        add_pcx(name, 4, 4);
        loaded in;
        load(&in, model);
        assert_string_equal(skin_of(in.model), strrchr(name, '/') + 1);
        unload(&in);
    }
}

static void expect_bare(const char *model, const char *text) {
    loaded in;
    load_with_warning(&in, model, text);
    expect(!in.data->image_count && !texture_of(&in, 0, LMB_TEXTURE_COLOR)->image);
    unload(&in);
}

TEST(the_headers_names_come_first_in_any_case_and_extension_and_then_the_models_own) {
    const char *model = add_model("named/hero.md2", "models\\Hero\\red.pcx players/hero/blue.pcx");
    const char *pictures[] = {"hero/red.pcx",   "Skins/RED.PCX", "red.bmp",  "red.png",
                              "Skins/blue.jpg", "HERO.pcx",      "hero.png", "hero2.bmp"};
    expect_preference(model, "named", pictures, 8);
}

TEST(a_players_folder_gives_a_body_skin_and_never_an_icon_or_a_weapons) {
    const char *model = add_model("male/tris.md2", "");
    const char *others[] = {"male/a_i.pcx", "male/weapon.pcx", "male/W_BFG.pcx", "male/a_grenades.pcx", "male/._a.pcx"};
    for (int i = 0; i < 5; i++) add_pcx(others[i], 4, 4);
    expect_bare(model, "give one with --skin");
    expect_preference(model, "male", (const char *[]){"male.pcx", "grunt.pcx", "major.pcx", "ctf_b.pcx"}, 4);
    expect_bare(add_model("male/w_railgun.md2", "players/male/w_railgun.pcx"), "like \"w_railgun.pcx\"");
}

TEST(a_screenshot_does_not_displace_a_skin_and_a_strangers_picture_is_not_taken) {
    const char *model = add_model("shots/tris.md2", "");
    add_pcx("shots/tris.png", 8, 6);
    expect_preference(model, "shots", (const char *[]){"grunt.pcx"}, 1);
    model = add_model("shots/tree.md2", "");
    expect_bare(model, "like \"tree\"");
    expect_preference(model, "shots", (const char *[]){"skins/bark.pcx"}, 1);
}

TEST(a_game_path_is_followed_from_the_asset_root_and_nothing_else_outside_is_read) {
    const char *model = add_model("game/models/tank/body.md2", "textures/metal.pcx ../../textures/metal.pcx");
    add_pcx("game/textures/metal.pcx", 4, 4);
    expect_bare(model, "it has no skin");
    expect(symlink("../../textures", scratch_path("game/models/tank/skins")) == 0);
    expect_bare(model, "outside the model's folder");
    loaded in;
    load_with(&in, model, (lmb_load_desc){.asset_root = scratch_path("game")}, (lmb_limits){0});
    assert_string_equal(skin_of(in.model), "metal.pcx");
    unload(&in);
}

TEST(a_damaged_skin_is_a_warning_if_it_was_found_and_an_error_if_it_was_given) {
    const char *model = add_model("damaged/a.md2", "a.pcx");
    lmb_load_desc desc = {.skip_pixels = true, .md2.skin = scratch_text("damaged/a.pcx", "\x0A\x05\x01")};
    expect_bare(model, "\"a.pcx\": it is cut short");
    expect_error(lmb_model_load(model, &desc, &error), &error, LMB_ERROR_FORMAT, "a.pcx\": it is cut short");
    desc.md2.skin = scratch_picture("damaged/cut.png");
    expect(truncate(desc.md2.skin, 45) == 0);
    expect_error(lmb_model_load(model, &desc, &error), &error, LMB_ERROR_FORMAT, "damaged");
    desc.md2.skin = scratch_path("absent.png");
    expect_error(lmb_model_load(model, &desc, &error), &error, LMB_ERROR_FILE, "absent.png\": cannot read it");
    desc.md2.skin = scratch_picture("elsewhere/good.tga");
    loaded in;
    load_with(&in, model, desc, (lmb_limits){0});
    assert_string_equal(skin_of(in.model), "good.tga");
    assert_int_equal(in.watched.warning_count, 0);
    unload(&in);
}

TEST(other_formats_take_pcx_textures_too) {
    add_pcx("obj/wall.pcx", 4, 2);
    scratch_text("obj/a.mtl", "newmtl wall\nmap_Kd wall.pcx\n");
    loaded in;
    load(&in, scratch_text("obj/a.obj", "mtllib a.mtl\nusemtl wall\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    assert_int_equal(lmb_image_data(texture_of(&in, 0, LMB_TEXTURE_COLOR)->image)->width, 4);
    unload(&in);
}

static const char *write_scene(const char *objects) {
    add_model("scene/a.md2", "");
    add_pcx("scene/a.pcx", 4, 4);
    add_pcx("scene/teams/red.pcx", 4, 4);
    scratch_text("scene/b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    char text[1024];
    snprintf(text, sizeof text, "{'version': 1, 'objects': [%s]}", objects);
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    return scratch_text("scene/scene.json", text);
}

TEST(a_scene_gives_each_object_its_skin_and_split_and_saves_them) {
    const char *path = write_scene("{'model': 'a.md2'}, {'model': 'a.md2', 'skin': 'teams/red.pcx'},"
                                   "{'skin': 'teams/red.pcx', 'model': 'a.md2'}, {'model': 'a.md2', 'clip': 'ow',"
                                   "'ranges': [{'name': 'ow', 'first': 0, 'last': 1}]}");
    for (int round = 0; round < 2; round++) {
        lmb_scene_file *file = lmb_scene_file_load(path, NULL, &error);
        expect_ok(file, &error);
        assert_string_equal(skin_of(file->objects[0].model), "a.pcx");
        assert_string_equal(skin_of(file->objects[1].model), "red.pcx");
        expect(file->objects[1].model == file->objects[2].model);
        assert_int_equal(lmb_clip_data(lmb_model_data(file->objects[3].model)->clips[0])->track_count, 2);
        path = scratch_text("saved/scene.json", "");
        expect_ok(lmb_scene_file_save(file, path, &error), &error);
        lmb_scene_file_destroy(file);
    }
    char *text = read_whole_file(path, NULL);
    expect_that(strstr(text, "\"skin\": \"../scene/teams/red.pcx\""), "%s", text);
    free(text);
}

TEST(the_callers_skin_and_split_replace_those_of_a_scenes_md2s) {
    const char *path = write_scene("{'model': 'b.obj'}, {'model': 'a.md2', 'skin': 'a.pcx', 'quake2_clips': true}");
    lmb_load_desc desc = {.md2 = {scratch_path("scene/teams/red.pcx"), false, &(lmb_md2_range){"all", 0, 3}, 1}};
    lmb_scene_file *file = lmb_scene_file_load(path, &desc, &error);
    expect_ok(file, &error);
    assert_string_equal(skin_of(file->objects[1].model), "red.pcx");
    assert_string_equal(file->md2[1].ranges->name, "all");
    expect(!file->md2[0].skin && !file->md2[1].quake2_clips);
    lmb_scene_file_destroy(file);
    expect_error(lmb_scene_file_load(write_scene("{'model': 'b.obj'}"), &desc, &error), &error, LMB_ERROR_ARGUMENT,
                 "only an MD2");
}

TEST(a_scenes_wrong_skin_or_split_is_refused_by_its_place) {
    const char *const cases[][2] = {
        {"{'model': 'a.md2', 'skin': 3}", "objects[0].skin is 3"},
        {"{'model': 'a.md2', 'skin': 'absent.pcx'}", "absent.pcx\": cannot read it"},
        {"{'model': 'b.obj', 'skin': 'a.pcx'}", "only an MD2 model takes a skin"},
        {"{'model': 'a.md2', 'quake2_clips': true}", "\"stand\" ends at frame 39"},
        {"{'model': 'a.md2', 'ranges': [{'name': 'a', 'first': 1}]}", "objects[0].ranges[0].last"},
        {"{'model': 'a.md2', 'ranges': [{'name': 'a', 'first': 1, 'last': 0}]}", "objects[0].ranges[0] ends before"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect(!lmb_scene_file_load(write_scene(cases[i][0]), NULL, &error));
        expect_that(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_headers_names_come_first_in_any_case_and_extension_and_then_the_models_own),
        cmocka_unit_test(a_players_folder_gives_a_body_skin_and_never_an_icon_or_a_weapons),
        cmocka_unit_test(a_screenshot_does_not_displace_a_skin_and_a_strangers_picture_is_not_taken),
        cmocka_unit_test(a_game_path_is_followed_from_the_asset_root_and_nothing_else_outside_is_read),
        cmocka_unit_test(a_damaged_skin_is_a_warning_if_it_was_found_and_an_error_if_it_was_given),
        cmocka_unit_test(other_formats_take_pcx_textures_too),
        cmocka_unit_test(a_scene_gives_each_object_its_skin_and_split_and_saves_them),
        cmocka_unit_test(the_callers_skin_and_split_replace_those_of_a_scenes_md2s),
        cmocka_unit_test(a_scenes_wrong_skin_or_split_is_refused_by_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
