/* FBX and Collada files that are damaged or past a limit. */
#include "fbx_writer.h"
#include "points.h"
#include "rig_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `line` is a format that takes its number and the next. */
static const char *save_repeated(const char *name, const char *head, const char *line, int count, const char *tail) {
    const char *path = scratch_path(name);
    FILE *out = fopen(path, "w");
    expect(out);
    fputs(head, out);
    for (int i = 0; i < count; i++) fprintf(out, line, i, i + 1, i + 1);
    fputs(tail, out);
    expect(fclose(out) == 0);
    return path;
}

TEST(assimps_error_names_the_file_and_the_cause) {
    expect_refused(scratch_text("words.fbx", "Not a model"), LMB_ERROR_FORMAT, "it cannot be read as FBX: FBX-");
    expect_refused(scratch_text("cut.dae", "<COLLADA><asset"), LMB_ERROR_FORMAT, "it cannot be read as Collada: ");
    expect_refused(scratch_bytes("wide.dae", "\xFF\xFE<\0C\0", 6), LMB_ERROR_FORMAT, "UTF-16");
}

TEST(huge_counts_are_refused_before_assimp_reserves_them) {
    expect_refused(scratch_text("huge.fbx", "Objects: {\nVertices: *4000000000 {\na: 1\n}\n}"), LMB_ERROR_LIMIT,
                   "byte 21: ");
    expect_refused(scratch_text("big.fbx", "Vertices: *400000000 {\na: 1\n}"), LMB_ERROR_FORMAT,
                   "claims 400000000 values");
    expect_refused(scratch_text("big.dae", "<COLLADA><float_array\tcount = '400000000'/></COLLADA>"), LMB_ERROR_FORMAT,
                   "claims 400000000 values");
    /* One record, "V", of a deflated array. */
    static const char binary[] = "Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0"
                                 "\x36\0\0\0\1\0\0\0\x0D\0\0\0\1V"
                                 "d\0\0\0\x10\1\0\0\0\0\0\0\0";
    expect_refused(scratch_bytes("binary.fbx", binary, sizeof binary), LMB_ERROR_FORMAT, "claims 268435456 values");
}

TEST(a_shape_whose_vertices_are_no_array_is_given_no_normals) {
    fbx_writer out = start_fbx(7400, true);
    record(&out, "Geometry", "{");
    record(&out, "Indexes", "i", 1, (int32_t[]){0});
    record(&out, "Vertices", "LL", INT64_C(100000000), INT64_C(0));
    close_record(&out);
    expect_refused_under((lmb_limits){.decoded_bytes = 1 << 20}, scratch_bytes("shape.fbx", out.bytes, fbx_size(&out)),
                         LMB_ERROR_FORMAT, "it cannot be read as FBX");
}

TEST(huge_counts_of_collada_corners_and_influences_are_refused_too) {
    const char *lists[] = {"<vertex_weights count='2'><vcount>1 400000000</vcount></vertex_weights>",
                           "<polylist count='1'><vcount>\n400000001</vcount><p>0</p></polylist>",
                           "<triangles count='1'><input offset='400000000'/><p>0</p></triangles>"};
    for (int i = 0; i < 3; i++)
        expect_refused(save_repeated("list.dae", "<COLLADA>", lists[i], 1, "</COLLADA>"), LMB_ERROR_FORMAT,
                       "claims 400000001 values");
    expect_refused(scratch_text("list.dae", "<COLLADA><vcount>4000000000 4000000000</vcount></COLLADA>"),
                   LMB_ERROR_LIMIT, "decoded_bytes");
}

TEST(an_accessor_that_points_past_its_array_is_refused) {
    const char *array = "<COLLADA><float_array id='a' count='9'/><accessor source='#a' count='3' ";
    expect_refused(save_repeated("stride.dae", array, "", 0, "stride='400000000'/></COLLADA>"), LMB_ERROR_FORMAT,
                   "starts at number 800000000, but its array has 9");
    expect_refused(save_repeated("offset.dae", array, "", 0, "stride='3' offset='3'/></COLLADA>"), LMB_ERROR_FORMAT,
                   "starts at number 9, but its array has 9");
}

TEST(deep_nesting_is_refused_before_assimp_recurses) {
    expect_refused(save_repeated("deep.fbx", "", "A: {\n", 100000, ""), LMB_ERROR_LIMIT, "nested more than");
    expect_refused(save_repeated("deep.dae", "<COLLADA>", "<node>", 100000, ""), LMB_ERROR_LIMIT, "node_depth");
    const char *link =
        "Objects: {\nModel: %2$d, \"Model::a\", \"Null\" {\n}\n}\nConnections: {\nC: \"OO\",%3$d,%1$d\n}\n";
    expect_refused(save_repeated("chain.fbx", "", link, 5000, ""), LMB_ERROR_LIMIT, "node_depth");
}

TEST(nodes_that_contain_themselves_or_multiply_are_refused) {
    expect_refused(scratch_text("loop.dae", "<COLLADA><node id='a'><instance_node url='#a'/></node></COLLADA>"),
                   LMB_ERROR_FORMAT, "beneath itself");
    const char *twice = "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>";
    expect_refused(save_repeated("doubling.dae", "<COLLADA>", twice, 60, "</COLLADA>"), LMB_ERROR_LIMIT,
                   "lmb_limits.nodes");
}

TEST(a_callers_limits_hold) {
    const char *paths[] = {save_fbx_rig("rig.fbx", (fbx_options){0}), save_collada_rig("rig.dae", 1)};
    for (int i = 0; i < 2; i++) {
        expect_refused_under((lmb_limits){.file_bytes = 1000}, paths[i], LMB_ERROR_LIMIT, "file_bytes");
        expect_refused_under((lmb_limits){.decoded_bytes = 4000}, paths[i], LMB_ERROR_LIMIT, "decoded_bytes");
        expect_refused_under((lmb_limits){.nodes = 4}, paths[i], LMB_ERROR_LIMIT, "lmb_limits.nodes");
        expect_refused_under((lmb_limits){.node_depth = 2}, paths[i], LMB_ERROR_LIMIT, "node_depth");
    }
}

TEST(a_byte_order_mark_crlf_and_indented_numbers_change_nothing) {
    const char *paths[] = {save_fbx_rig("rig.fbx", (fbx_options){0}), save_collada_rig("rig.dae", 1)};
    for (int i = 0; i < 2; i++) {
        size_t size, length = 3;
        char *text = read_whole_file(paths[i], &size), *saved = calloc(2 * size + 4, 1);
        expect(text && saved);
        memcpy(saved, "\xEF\xBB\xBF", 4);
        for (size_t at = 0; at < size; saved[length++] = text[at++])
            if (text[at] == '\n')
                saved[length++] = '\r';
            else if (i && at && text[at - 1] == '>' && strchr("-0123456789", text[at]))
                saved[length++] = '\t';
        loaded plain, windows;
        load(&plain, paths[i]);
        load(&windows, scratch_text(i ? "Wïndows rig.DAE" : "Wïndows rig.FBX", saved));
        expect_between(points_apart(points_posed(windows.model, "0", 0.3), points_posed(plain.model, "0", 0.3)), 0, 0);
        unload(&plain);
        unload(&windows);
        free(text);
        free(saved);
    }
}

int main(void) {
    require_assimp_for(scratch_text("any.fbx", "FBX"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assimps_error_names_the_file_and_the_cause),
        cmocka_unit_test(huge_counts_are_refused_before_assimp_reserves_them),
        cmocka_unit_test(a_shape_whose_vertices_are_no_array_is_given_no_normals),
        cmocka_unit_test(huge_counts_of_collada_corners_and_influences_are_refused_too),
        cmocka_unit_test(an_accessor_that_points_past_its_array_is_refused),
        cmocka_unit_test(deep_nesting_is_refused_before_assimp_recurses),
        cmocka_unit_test(nodes_that_contain_themselves_or_multiply_are_refused),
        cmocka_unit_test(a_callers_limits_hold),
        cmocka_unit_test(a_byte_order_mark_crlf_and_indented_numbers_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
