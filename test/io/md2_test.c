/* An MD2's geometry and clips. */
#include "loading.h"
#include "md2_file.h"

#include <stdio.h>
#include <string.h>

static lmb_error error;

/* With a skin to find, so that any warning is about something else. */
static const char *save(file_bytes file) {
    scratch_picture("model.png");
    return save_bytes(&file, "model.MD2");
}

static void load_split(loaded *in, file_bytes file, lmb_md2_desc md2) {
    load_with(in, save(file), (lmb_load_desc){.md2 = md2}, (lmb_limits){0});
}

static void expect_clips(const loaded *in, const char *expected) {
    char text[1024] = "";
    for (uint32_t i = 0; i < in->data->clip_count; i++) {
        const lmb_clip_desc *clip = lmb_clip_data(in->data->clips[i]);
        expect_near(clip->duration, clip->track_count > 1 ? clip->track_count / 10.0 : 0, 1e-6);
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s %u-%u", i ? ", " : "", clip->name,
                 clip->tracks[0].first_weight, clip->tracks[clip->track_count - 1].first_weight);
    }
    assert_string_equal(text, expected);
}

typedef struct corner {
    lmb_vec3 position, normal;
} corner;

static corner posed(const loaded *in, const char *clip, double time, uint32_t index) {
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    lmb_actor_id actor;
    expect_ok(lmb_stage_add(stage, &(lmb_actor_desc){.model = in->model, .clip = clip}, &actor, &error), &error);
    expect_ok(lmb_stage_update(stage, time, &error), &error);
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, 0);
    corner result = {part->positions[index], part->normals[index]};
    lmb_stage_destroy(stage);
    return result;
}

TEST(the_base_is_frame_0_with_y_up_and_three_vertices_a_triangle) {
    loaded in;
    load(&in, save(md2_tetrahedron("run1 run2", "")));
    const lmb_mesh *mesh = primitive_of(&in, 0);
    assert_string_equal(in.data->nodes[0].name, "model");
    expect(lmb_mesh_vertex_count(mesh) == 12 && lmb_mesh_index_count(mesh) == 0);
    const lmb_vec3 positions[] = {{0, 20, 10}, {1, 20, 10}, {0, 20, 12}, {0, 20, 10}, {0, 23, 10}, {1, 20, 10}};
    const lmb_vec3 uvs[] = {{0, 0, 0}, {1, 0.25f, 0}, {-0.5f, 0.75f, 0}, {-0.5f, 0.75f, 0}, {1, 0.25f, 0}, {0, 0, 0}};
    for (uint32_t v = 0; v < 6; v++) {
        expect_near_vec3(value_at(mesh, LMB_POSITION, v), positions[v], 0);
        expect_near_vec3(value_at(mesh, LMB_UV0, v), uvs[v], 0);
    }
    lmb_face floor;
    expect_ok(lmb_mesh_face(mesh, 0, &floor, &error), &error);
    expect_near_vec3(floor.normal, lmb_v3(0, -1, 0), 0);
    unload(&in);
}

/* A closed surface's areas cancel, so each corner's normal is opposite to that of the face across from it. */
TEST(normals_are_smooth_across_seams_and_follow_each_frame) {
    file_bytes file = md2_tetrahedron("run1 run2", "");
    put_number(&file, md2_get(&file, MD2_FRAMES_AT) + 56, 0x3F800000, 4); /* An x scale of 1, so that edge is 4. */
    loaded in;
    load(&in, save(file));
    for (uint32_t v = 0; v < 9; v += 3) {
        expect_near_vec3(posed(&in, "none", 0, v).normal, lmb_v3_unit(lmb_v3(-6, -2, -3)), 0.007);
        expect_near_vec3(posed(&in, "run", 0.1, v).normal, lmb_v3_unit(lmb_v3(-6, -8, -12)), 0.007);
    }
    expect_near_vec3(posed(&in, "run", 0.05, 4).normal, lmb_v3(0, 1, 0), 1e-6);
    unload(&in);
}

TEST(faces_back_to_back_still_have_a_normal) {
    file_bytes file = md2_tetrahedron("run1 run2", "");
    memcpy(file.data + md2_get(&file, MD2_TRIANGLES_AT) + 12, (uint16_t[]){2, 1, 0}, 6);
    put_number(&file, MD2_TRIANGLE_COUNT, 2, 4);
    loaded in;
    load(&in, save(file));
    expect_near_vec3(posed(&in, "run", 0.05, 0).normal, lmb_v3(0, -1, 0), 1e-6);
    unload(&in);
}

TEST(a_sheet_that_is_a_small_part_of_its_model_is_lit_on_both_sides) {
    file_bytes file = md2_tetrahedron("run1 a b", "");
    memcpy(file.data + md2_get(&file, MD2_TRIANGLES_AT) + 12, (uint16_t[]){2, 1, 0}, 6);
    put_number(&file, MD2_TRIANGLE_COUNT, 2, 4);
    /* One frame, with zeros for its further vertices. */
    memset(file.data + md2_get(&file, MD2_FRAMES_AT) + 56, 0, 20);
    put_number(&file, MD2_VERTEX_COUNT, 9, 4);
    put_number(&file, MD2_FRAME_SIZE, 76, 4);
    put_number(&file, MD2_FRAME_COUNT, 1, 4);
    loaded in;
    load_split(&in, file, (lmb_md2_desc){.ranges = &(lmb_md2_range){"still", 0, 0}, .range_count = 1});
    for (uint32_t v = 0; v < 3; v++) {
        corner front = posed(&in, "still", 0, v), back = posed(&in, "still", 0, 5 - v);
        expect_near_vec3(front.position, back.position, 0);
        expect_near_vec3(front.normal, lmb_v3(0, -1, 0), 1e-6);
        expect_near_vec3(back.normal, lmb_v3(0, 1, 0), 1e-6);
    }
    unload(&in);
}

TEST(frames_are_absolute_bytes_behind_a_map_and_blend_at_10_a_second) {
    loaded in;
    load(&in, save(md2_tetrahedron("idle run1 run2 run3", "")));
    const lmb_morph_set *morphs = lmb_mesh_morphs(primitive_of(&in, 0));
    expect(morphs->target_count == 4 && morphs->vertex_map && morphs->mapped_count == 4);
    const lmb_morph_target *last = &morphs->targets[3];
    assert_string_equal(last->name, "run3");
    expect(last->absolute && last->positions.type == LMB_U8 && last->normals.type == LMB_I8_NORM);
    expect_near_vec3(posed(&in, "run", 0, 4).position, lmb_v3(1, 23, 10), 1e-5);
    expect_near_vec3(posed(&in, "run", 0.125, 4).position, lmb_v3(2.25f, 23, 10), 1e-5);
    expect_near_vec3(posed(&in, "run", 0.275, 4).position, lmb_v3(1.5f, 23, 10), 1e-5);
    unload(&in);
}

TEST(a_frame_with_no_scale_is_a_point) {
    file_bytes file = md2_tetrahedron("hide1 hide2", "");
    memset(file.data + md2_get(&file, MD2_FRAMES_AT) + 56, 0, 12);
    loaded in;
    load(&in, save(file));
    corner top = posed(&in, "hide", 0.1, 4);
    expect_near_vec3(top.position, lmb_v3(1, 20, 10), 1e-5);
    expect_near(lmb_v3_length(top.normal), 1, 1e-5);
    unload(&in);
}

TEST(frames_that_share_a_stem_are_one_clip_until_the_caller_splits_them) {
    file_bytes file = md2_tetrahedron("pain101 pain102 pain103 pain104 pain201 pain202 pain203 pain204 idle", "");
    loaded in;
    load(&in, save(file));
    expect_clips(&in, "pain 0-7");
    unload(&in);
    const lmb_md2_range ranges[] = {{"second", 4, 7}, {"first", 0, 3}, {"idle", 8, 8}};
    load_split(&in, file, (lmb_md2_desc){.ranges = ranges, .range_count = 3});
    expect_clips(&in, "second 4-7, first 0-3, idle 8-8");
    expect_near(posed(&in, "second", 0.15, 0).position.x, 5.5, 1e-5);
    expect_near(posed(&in, "idle", 0.15, 0).position.x, 8, 1e-5);
    unload(&in);
}

#define LIVING_CLIPS                                                                                                   \
    "stand 0-39, run 40-45, attack 46-53, pain1 54-57, pain2 58-61, pain3 62-65, jump 66-71, flip 72-83, "             \
    "salute 84-94, taunt 95-111, wave 112-122, point 123-134, crstnd 135-153, crwalk 154-159, crattak 160-168, "       \
    "crpain 169-172"

TEST(the_quake_2_table_splits_frames_whatever_their_names) {
    loaded in;
    lmb_md2_desc md2 = {.quake2_clips = true, .ranges = &(lmb_md2_range){"all", 0, 197}, .range_count = 1};
    load_split(&in, md2_unnamed_frames(198), md2);
    expect_clips(&in, LIVING_CLIPS ", crdeath 173-177, death1 178-183, death2 184-189, death3 190-197, all 0-197");
    assert_int_equal(in.watched.warning_count, 0);
    unload(&in);
    load_split(&in, md2_unnamed_frames(173), (lmb_md2_desc){.quake2_clips = true});
    expect_clips(&in, LIVING_CLIPS);
    expect(strstr(in.watched.warnings, "from \"crdeath\" on are left out"));
    unload(&in);
}

static void expect_split_refused(const char *path, lmb_md2_desc md2, lmb_error_code code, const char *text) {
    expect_error(lmb_model_load(path, &(lmb_load_desc){.md2 = md2}, &error), &error, code, text);
    expect(strstr(error.message, path));
}

TEST(a_split_that_does_not_fit_is_refused) {
    const char *path = save(md2_unnamed_frames(5));
    const lmb_md2_range ranges[] = {{"a", 0, 4}, {"a", 1, 2}, {"b", 0, 5}, {"c", 3, 2}, {NULL, 0, 1}};
    expect_split_refused(path, (lmb_md2_desc){.ranges = ranges, 2}, LMB_ERROR_FORMAT, "two clips are named \"a\"");
    expect_split_refused(path, (lmb_md2_desc){.ranges = ranges + 2, 1}, LMB_ERROR_NOT_FOUND, "frames are 0 to 4");
    expect_split_refused(path, (lmb_md2_desc){.ranges = ranges + 3, 1}, LMB_ERROR_ARGUMENT, "before its first");
    expect_split_refused(path, (lmb_md2_desc){.ranges = ranges + 4, 1}, LMB_ERROR_ARGUMENT, "has no name");
    expect_split_refused(path, (lmb_md2_desc){.range_count = 1}, LMB_ERROR_ARGUMENT, "ranges is NULL");
    expect_split_refused(path, (lmb_md2_desc){.quake2_clips = true}, LMB_ERROR_NOT_FOUND, "\"stand\" ends at frame 39");
    expect_split_refused("cow.obj", (lmb_md2_desc){.quake2_clips = true}, LMB_ERROR_ARGUMENT, "only an MD2");
}

TEST(frame_names_stay_text) {
    loaded in;
    load(&in, save(md2_tetrahedron("sixteen_letters1 sixteen_letters2 caf\xE9\x31 %s%n\x1B[2J\n1 a].b[1", "")));
    const lmb_morph_target *targets = lmb_mesh_morphs(primitive_of(&in, 0))->targets;
    assert_string_equal(targets[1].name, "sixteen_letters2");
    assert_string_equal(targets[2].name, "caf\xC3\xA9\x31");
    assert_string_equal(targets[3].name, "%s%n\x1B[2J\n1");
    expect_clips(&in, "sixteen_letters 0-1");
    unload(&in);
}

static bool attempt_split(const lmb_context *context, void *path, lmb_error *failure) {
    lmb_load_desc desc = {.context = context, .md2 = {.ranges = (lmb_md2_range[]){{"a", 0, 1}, {"b", 2, 2}}, 2}};
    lmb_model *model = lmb_model_load(path, &desc, failure);
    bool made = model != NULL;
    lmb_model_unref(model);
    return made;
}

TEST(running_out_of_memory_leaks_nothing) {
    scratch_picture("model2.png");
    void *path = (void *)save(md2_tetrahedron("run1 run2 jump1 jump2", "players/x/absent.pcx"));
    expect_survives_each_refusal(attempt_load, path);
    expect_survives_each_refusal(attempt_split, path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_base_is_frame_0_with_y_up_and_three_vertices_a_triangle),
        cmocka_unit_test(normals_are_smooth_across_seams_and_follow_each_frame),
        cmocka_unit_test(faces_back_to_back_still_have_a_normal),
        cmocka_unit_test(a_sheet_that_is_a_small_part_of_its_model_is_lit_on_both_sides),
        cmocka_unit_test(frames_are_absolute_bytes_behind_a_map_and_blend_at_10_a_second),
        cmocka_unit_test(a_frame_with_no_scale_is_a_point),
        cmocka_unit_test(frames_that_share_a_stem_are_one_clip_until_the_caller_splits_them),
        cmocka_unit_test(the_quake_2_table_splits_frames_whatever_their_names),
        cmocka_unit_test(a_split_that_does_not_fit_is_refused),
        cmocka_unit_test(frame_names_stay_text),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
