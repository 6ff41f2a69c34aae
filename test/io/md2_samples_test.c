/* Real MD2 and PCX files. */
#include "loading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *skin;
} samples[] = {
    {"md2/ratamahatta/ratamahatta.md2", "ratamahatta.png"},
    {"md2/ratamahatta/weapon.md2", "weapon.png"},
    {"md2/ratamahatta/w_bfg.md2", "w_bfg.png"},
    {"md2/ratamahatta/w_blaster.md2", "w_blaster.png"},
    {"md2/ratamahatta/w_chaingun.md2", "w_chaingun.png"},
    {"md2/ratamahatta/w_shotgun.md2", "w_shotgun.png"},
    {"md2/ogro/ogro.md2", "igdosh.pcx"},
    {"md2/ogro/weapon.md2", "weapon.jpg"},
    {"md2/karrot/tris.md2", "carrot.pcx"},
    {"md2/karrot/weapon.md2", "weapon.pcx"},
};

enum { SAMPLE_COUNT = sizeof samples / sizeof *samples };

static lmb_error error;

static void expect_clip(const loaded *in, const char *name, uint32_t first, uint32_t last) {
    uint32_t index;
    expect_ok(lmb_model_find_clip(in->model, name, &index, &error), &error);
    const lmb_clip_desc *clip = lmb_clip_data(in->data->clips[index]);
    assert_int_equal(clip->tracks[0].first_weight, first);
    assert_int_equal(clip->tracks[clip->track_count - 1].first_weight, last);
    expect_near(clip->duration, (last - first + 1) / 10.0, 1e-6);
}

static const char *skin_name(const loaded *in) {
    const lmb_image *image = texture_of(in, 0, LMB_TEXTURE_COLOR)->image;
    expect(image && lmb_image_data(image)->pixels);
    return lmb_image_data(image)->name;
}

TEST(sydney_gives_the_known_answers) {
    loaded in;
    load(&in, assimp_model("MD2/sydney.md2"));
    const lmb_mesh *mesh = primitive_of(&in, 0);
    assert_int_equal(lmb_mesh_morphs(mesh)->mapped_count, 342);
    assert_int_equal(lmb_mesh_face_count(mesh), 679);
    assert_int_equal(lmb_mesh_morphs(mesh)->target_count, 198);
    assert_int_equal(in.data->clip_count, 16);
    expect_clip(&in, "stand", 0, 39);
    expect_clip(&in, "run", 40, 45);
    expect_clip(&in, "crstnd", 135, 153);
    expect_clip(&in, "crattak", 160, 168);
    expect_near_vec3(lmb_mesh_bounds(mesh).min, lmb_v3(-7.735f, -24.014f, -11.989f), 1e-3);
    expect_near_vec3(lmb_mesh_bounds(mesh).max, lmb_v3(5.501f, 30.943f, 10.103f), 1e-3);
    assert_string_equal(skin_name(&in), "sydney.bmp");
    unload(&in);
}

/* Faerie's frames have Quake II's own names, in which the last two digits count and any before them name the clip. */
TEST(the_quake_2_table_agrees_with_a_model_that_has_the_games_names) {
    loaded in;
    load_with(&in, assimp_model("MD2/faerie.md2"), (lmb_load_desc){.md2.quake2_clips = true}, (lmb_limits){0});
    const lmb_morph_target *frames = lmb_mesh_morphs(primitive_of(&in, 0))->targets;
    uint32_t next = 0;
    for (uint32_t c = 0; c < in.data->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(in.data->clips[c]);
        for (uint32_t t = 0; t < clip->track_count; t++, next++) {
            assert_int_equal(clip->tracks[t].first_weight, next);
            assert_memory_equal(frames[next].name, clip->name, strlen(clip->name));
            assert_int_equal(strtoul(frames[next].name + strlen(clip->name), NULL, 10), t + 1);
        }
    }
    assert_int_equal(next, 198);
    assert_string_equal(skin_name(&in), "faerie2.bmp");
    unload(&in);
}

TEST(karrot_has_one_clip_by_its_names_and_twenty_by_the_table) {
    loaded in;
    load(&in, shared_model("md2/karrot/tris.md2"));
    assert_int_equal(in.data->clip_count, 1);
    expect_clip(&in, "stand", 0, 13);
    unload(&in);
    load_with(&in, shared_model("md2/karrot/tris.md2"), (lmb_load_desc){.md2.quake2_clips = true}, (lmb_limits){0});
    assert_int_equal(in.data->clip_count, 20);
    expect_clip(&in, "run", 40, 45);
    unload(&in);
}

TEST(every_sample_finds_its_skin_and_has_normals_on_the_side_of_its_faces) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        loaded in;
        load(&in, shared_model(samples[i].name));
        assert_string_equal(skin_name(&in), samples[i].skin);
        const lmb_mesh *mesh = primitive_of(&in, 0);
        double agreement = 0;
        lmb_face face;
        for (uint32_t v = 0; lmb_mesh_face(mesh, v / 3, &face, NULL); v++)
            agreement += lmb_v3_dot(face.normal, value_at(mesh, LMB_NORMAL, v));
        if (lmb_mesh_face_count(mesh) > 2) /* Karrot's weapon is two faces back to back. */
            expect_between(agreement / lmb_mesh_vertex_count(mesh), 0.5, 1.01);
        unload(&in);
    }
}

/* The model is copied to where it has no skin. A stage holds the frames once more, for all its actors. */
TEST(every_sample_takes_under_two_and_a_half_times_its_files_size_and_so_does_a_stage_of_it) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        size_t size;
        char *bytes = read_whole_file(shared_model(samples[i].name), &size);
        watch watched;
        watch_start(&watched, NULL);
        size_t empty = watched.live_bytes;
        lmb_load_desc desc = {.context = watched.context};
        lmb_model *model = lmb_model_load(scratch_bytes("bare.md2", bytes, size), &desc, &error);
        expect_ok(model, &error);
        double ratio = (double)(watched.live_bytes - empty) / (double)size;
        lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = watched.context}, &error);
        size_t before = watched.live_bytes;
        expect_ok(lmb_stage_add(stage, &(lmb_actor_desc){.model = model}, NULL, &error), &error);
        expect_ok(lmb_stage_update(stage, 0.25, &error), &error);
        double staged = (double)(watched.live_bytes - before) / (double)size;
        printf("%s: the model takes %.2f times the file, and an actor %.2f\n", samples[i].name, ratio, staged);
        expect_between(ratio, 1, 2.5);
        expect_between(staged, 0, 2.5 + 8192.0 / (double)size); /* Any actor takes a few kilobytes. */
        lmb_stage_destroy(stage);
        lmb_model_unref(model);
        watch_finish(&watched);
        free(bytes);
    }
}

TEST(the_ogro_pcx_skins_equal_their_png_twins) {
    const char *twins[][2] = {{"md2/ogro/skins/ogrobase.pcx", "md2/ogro/skins/ogrobase.png"},
                              {"md2/ogro/skins/igdosh.pcx", "md2/ogro/skins/igdosh.png"}};
    for (int i = 0; i < 2; i++) {
        lmb_image *pcx = lmb_image_load(shared_model(twins[i][0]), NULL, &error);
        lmb_image *png = lmb_image_load(shared_model(twins[i][1]), NULL, &error);
        expect_ok(pcx && png, &error);
        const lmb_image_desc *a = lmb_image_data(pcx), *b = lmb_image_data(png);
        expect(a->width == 256 && a->height == 256 && b->width == 256 && b->height == 256);
        assert_memory_equal(a->pixels, b->pixels, (size_t)4 * 256 * 256);
        lmb_image_unref(pcx);
        lmb_image_unref(png);
    }
}

int main(void) {
    require_shared_models();
    require_assimp_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sydney_gives_the_known_answers),
        cmocka_unit_test(the_quake_2_table_agrees_with_a_model_that_has_the_games_names),
        cmocka_unit_test(karrot_has_one_clip_by_its_names_and_twenty_by_the_table),
        cmocka_unit_test(every_sample_finds_its_skin_and_has_normals_on_the_side_of_its_faces),
        cmocka_unit_test(every_sample_takes_under_two_and_a_half_times_its_files_size_and_so_does_a_stage_of_it),
        cmocka_unit_test(the_ogro_pcx_skins_equal_their_png_twins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
