/* MD2 files that are damaged, and some that only look it. */
#include "loading.h"
#include "md2_file.h"
#include "support/random.h"

#include <string.h>

static file_bytes sound_file(void) { return md2_tetrahedron("run1 run2", "skin.pcx"); }

static void expect_fault(size_t at, uint32_t value, int size, const char *text) {
    file_bytes file = sound_file();
    put_number(&file, at, value, size);
    size_t peak = expect_refused_under((lmb_limits){0}, save_bytes(&file, "bad.md2"), LMB_ERROR_FORMAT, text);
    expect_between((double)peak, 1, 16384);
}

TEST(a_file_cut_short_at_any_byte_is_refused) {
    file_bytes file = sound_file();
    while (file.size--)
        expect_refused(save_bytes(&file, "cut.md2"), LMB_ERROR_FORMAT, file.size ? "cut short" : "empty");
}

TEST(a_wrong_end_offset_is_accepted_when_the_data_are_all_there) {
    file_bytes file = sound_file();
    scratch_picture("end/skin.png");
    const uint32_t ends[] = {0, 68, (uint32_t)file.size - 1, (uint32_t)file.size + 1, INT32_MAX, UINT32_MAX};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++, file.size++) {
        put_number(&file, MD2_END_AT, ends[i], 4);
        loaded in;
        load(&in, save_bytes(&file, "end/model.md2"));
        assert_int_equal(lmb_mesh_morphs(primitive_of(&in, 0))->target_count, 2);
        unload(&in);
    }
}

TEST(the_offset_of_an_empty_list_is_ignored) {
    file_bytes file = md2_tetrahedron("run1", "");
    put_number(&file, MD2_SKINS_AT, UINT32_MAX, 4);
    put_number(&file, MD2_COMMAND_COUNT, 0, 4);
    put_number(&file, MD2_COMMANDS_AT, INT32_MAX, 4);
    expect(loads_or_explains(save_bytes(&file, "empty.md2")));
}

TEST(another_format_or_version_is_named) {
    expect_fault(3, '3', 1, "not an MD2");
    file_bytes file = sound_file();
    put_number(&file, MD2_VERSION, 15, 4);
    expect_refused(save_bytes(&file, "bad.md2"), LMB_ERROR_UNSUPPORTED, "version is 15");
}

TEST(an_impossible_count_or_offset_is_named_before_anything_large_is_allocated) {
    const struct {
        md2_field count, offset;
        const char *name;
    } lists[] = {{MD2_SKIN_COUNT, MD2_SKINS_AT, "skins"},
                 {MD2_UV_COUNT, MD2_UVS_AT, "UVs"},
                 {MD2_TRIANGLE_COUNT, MD2_TRIANGLES_AT, "triangles"},
                 {MD2_FRAME_COUNT, MD2_FRAMES_AT, "frames"},
                 {MD2_COMMAND_COUNT, MD2_COMMANDS_AT, "GL commands"}};
    const uint32_t absurd[] = {UINT32_MAX, 0x80000000, INT32_MAX, 0x40000000, 100000};
    for (size_t a = 0; a < sizeof absurd / sizeof *absurd; a++) {
        for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
            expect_fault(lists[i].count, absurd[a], 4, lists[i].name);
            expect_fault(lists[i].offset, absurd[a], 4, lists[i].name);
            expect_fault(lists[i].offset, 67, 4, lists[i].name);
        }
        expect_fault(MD2_VERTEX_COUNT, absurd[a], 4, "vertices");
        expect_fault(MD2_FRAME_SIZE, absurd[a], 4, "frame");
    }
    expect_fault(MD2_FRAME_SIZE, 55, 4, "frame size is 55, but a frame of 4 vertices takes 56");
    expect_fault(MD2_VERTEX_COUNT, 0, 4, "count of vertices is 0");
    expect_fault(MD2_UV_COUNT, 0, 4, "count of UVs is 0");
    expect_fault(MD2_TRIANGLE_COUNT, 0, 4, "count of triangles is 0");
    expect_fault(MD2_FRAME_COUNT, 0, 4, "count of frames is 0");
    expect_fault(MD2_SKIN_WIDTH, 0, 4, "skin width is 0");
    expect_fault(MD2_SKIN_HEIGHT, UINT32_MAX, 4, "skin height is -1");
}

TEST(each_index_out_of_range_is_named) {
    file_bytes file = sound_file();
    size_t triangles = md2_get(&file, MD2_TRIANGLES_AT), frames = md2_get(&file, MD2_FRAMES_AT);
    for (size_t corner = 0; corner < 12; corner++) {
        size_t at = triangles + 12 * (corner / 3) + 2 * (corner % 3);
        expect_fault(at, 4, 2, "vertex index 4 is out of range");
        expect_fault(at + 6, 3, 2, "UV index 3 is out of range");
    }
    expect_fault(triangles + 36, 65535, 2, "triangle 3: vertex index 65535");
    for (size_t vertex = 0; vertex < 8; vertex++)
        expect_fault(frames + 56 * (vertex / 4) + 43 + 4 * (vertex % 4), 162, 1, "normal index 162 is out of range");
    expect_fault(frames + 111, 255, 1, "frame 1: vertex 3: normal index 255");
}

TEST(a_scale_or_offset_that_is_not_finite_is_named) {
    const uint32_t nan = 0x7FC00000, minus_infinity = 0xFF800000, largest = 0x7F7FFFFF;
    file_bytes file = sound_file();
    size_t second = md2_get(&file, MD2_FRAMES_AT) + 56;
    for (size_t number = 0; number < 6; number++) {
        expect_fault(second + 4 * number, nan, 4, "frame 1: a scale of");
        expect_fault(second + 4 * number, minus_infinity, 4, "-inf");
    }
    expect_fault(second, largest, 4, "not finite");
}

TEST(the_work_on_normals_counts_against_the_decoded_limit) {
    file_bytes file = md2_unnamed_frames(200);
    uint32_t triangles = 1500; /* All of them zeros. */
    put_number(&file, MD2_TRIANGLES_AT, (uint32_t)file.size, 4);
    put_number(&file, MD2_TRIANGLE_COUNT, triangles, 4);
    file.size += (size_t)12 * triangles;
    const char *path = save_bytes(&file, "busy.md2");
    size_t peak = expect_refused_under((lmb_limits){.decoded_bytes = 1 << 20}, path, LMB_ERROR_LIMIT, "decoded_bytes");
    expect(peak < 2 * file.size);
}

TEST(a_file_with_random_bytes_changed_loads_or_explains) {
    uint64_t seed = 1;
    int loaded_count = 0;
    for (int round = 0; round < 600; round++) {
        file_bytes file = sound_file();
        for (int change = 0; change <= round % 3; change++)
            file.data[(size_t)random_between(&seed, 0, (float)file.size)] = (uint8_t)random_between(&seed, 0, 255.9f);
        loaded_count += loads_or_explains(save_bytes(&file, "changed.md2"));
    }
    expect_between(loaded_count, 100, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_short_at_any_byte_is_refused),
        cmocka_unit_test(a_wrong_end_offset_is_accepted_when_the_data_are_all_there),
        cmocka_unit_test(the_offset_of_an_empty_list_is_ignored),
        cmocka_unit_test(another_format_or_version_is_named),
        cmocka_unit_test(an_impossible_count_or_offset_is_named_before_anything_large_is_allocated),
        cmocka_unit_test(each_index_out_of_range_is_named),
        cmocka_unit_test(a_scale_or_offset_that_is_not_finite_is_named),
        cmocka_unit_test(the_work_on_normals_counts_against_the_decoded_limit),
        cmocka_unit_test(a_file_with_random_bytes_changed_loads_or_explains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
