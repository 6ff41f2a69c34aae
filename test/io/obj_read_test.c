#include "loading.h"

#include <stb_image_write.h>
#include <string.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define CUBE_CORNERS "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
#define CUBE_FACES "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
/* Two faces that meet along the y axis, each 11 degrees from level. */
#define ROOF "v 0 0 1\nv 0 1 1\nv 5 0 0\nv -5 0 0\n"

static const lmb_mesh *load_text(loaded *in, const char *text) {
    load(in, scratch_text("model.obj", text));
    return primitive_of(in, 0);
}

static void expect_indices(const lmb_mesh *mesh, const char *digits) {
    lmb_array indices = lmb_mesh_indices(mesh);
    assert_int_equal(lmb_mesh_index_count(mesh), strlen(digits));
    for (uint32_t i = 0; digits[i]; i++) {
        float index;
        lmb_array_read(&indices, i, 1, 1, &index);
        expect_near(index, digits[i] - '0', 0);
    }
}

TEST(however_it_was_saved_a_square_is_the_same) {
    static const char *const texts[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "f -4 -3 -2 -1\n",
        ("f 1 2 3 4\n" SQUARE),
        "\xEF\xBB\xBFv 0 0 0\r\nv\t1\t0\t0\r\n\r\n  v  1 1 0  \r\nv 0 1 0\r\nf 1 2 \\\r\n 3\\ \r\n4\r\n\x1A",
        "v 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 0\rf 1/ 2// 3 4\r",
        "# in C:\\models\\\nv -0 +0 0. 1\nv 1e0 .0 0 # two\nvp 1 2\nV 10E-1 1 0\nv 0 1 0\nF 1 2 3 4 # done\n",
        "v 0 0 0\nv 1 0 0\nv 9 9 9\nv 1 1 0\nv 0 1 0\nf 1 2 4 5\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        loaded in;
        const lmb_mesh *mesh = load_text(&in, texts[i]);
        assert_int_equal(lmb_mesh_vertex_count(mesh), 4);
        expect_indices(mesh, "012023");
        for (int v = 0; v < 4; v++) {
            expect_near_vec3(value_at(mesh, LMB_POSITION, v), lmb_v3(v == 1 || v == 2, v >= 2, 0), 0);
            expect_near_vec3(value_at(mesh, LMB_NORMAL, v), lmb_v3(0, 0, 1), 0);
        }
        assert_string_equal(in.data->nodes[0].name, "model");
        unload(&in);
    }
}

TEST(vertices_keep_the_files_order_with_seam_copies_after_them) {
    loaded in;
    const lmb_mesh *mesh = load_text(&in, SQUARE "vt 0.5 0.25\nvt 1 1\nvt 0.5 0.25\nvn 0 3 4\n"
                                                 "f 4/1/1 3/1/1 1/1/1\nf 3/3/1 2/1/1 1/2/1\n");
    expect_indices(mesh, "320214");
    expect_near_vec3(value_at(mesh, LMB_POSITION, 4), lmb_v3(0, 0, 0), 0);
    expect_near_vec3(value_at(mesh, LMB_UV0, 0), lmb_v3(0.5f, 0.75f, 0), 0);
    expect_near_vec3(value_at(mesh, LMB_UV0, 4), lmb_v3(1, 0, 0), 0);
    expect_near_vec3(value_at(mesh, LMB_NORMAL, 1), lmb_v3(0, 0.6f, 0.8f), 1e-6);
    unload(&in);
}

TEST(lines_and_points_are_primitives_of_their_own) {
    loaded in;
    load_text(&in, SQUARE "p 4 2\nl 1 2 3\nf 1 2 3\nl 3 4\n");
    assert_int_equal(lmb_mesh_topology(primitive_of(&in, 1)), LMB_LINES);
    expect_indices(primitive_of(&in, 1), "011223");
    assert_int_equal(lmb_mesh_topology(primitive_of(&in, 2)), LMB_POINTS);
    expect_indices(primitive_of(&in, 2), "10");
    unload(&in);
}

TEST(vertex_colours_become_linear) {
    static const char *const texts[] = {"v 0 0 0 1 0.2 0\nv 1 0 0\np 1 2", "v 0 0 0 255 51 0\nv 1 0 0\np 1 2"};
    for (int i = 0; i < 2; i++) {
        loaded in;
        const lmb_mesh *mesh = load_text(&in, texts[i]);
        expect_near_vec3(value_at(mesh, LMB_COLOR, 0), lmb_v3(1, 0.0331048f, 0), 1e-6);
        expect_near_vec3(value_at(mesh, LMB_COLOR, 1), lmb_v3(1, 1, 1), 1e-6);
        unload(&in);
    }
}

TEST(objects_are_nodes_and_groups_stand_in_for_them) {
    loaded in;
    load_text(&in, SQUARE "o left arm \ng a\nf 1 2 3\ng b\nf 1 3 4\no empty\no caf\xE9 #2 # note\nf 1 2 3\n");
    assert_int_equal(in.data->node_count, 3);
    assert_string_equal(in.data->nodes[0].name, "left arm");
    assert_int_equal(in.data->nodes[1].mesh, LMB_NONE);
    assert_string_equal(in.data->nodes[2].name, "café #2");
    unload(&in);
    expect_indices(load_text(&in, "g default\n" SQUARE "g a\nf 1 2 3\ng b\nf 1 2 4\ng a\nf 1 3 4\n"), "012023");
    assert_int_equal(in.data->node_count, 2);
    assert_string_equal(in.data->nodes[1].name, "b");
    unload(&in);
}

TEST(a_cube_has_hard_edges_and_its_own_corners_first) {
    loaded in;
    const lmb_mesh *mesh = load_text(&in, CUBE_CORNERS CUBE_FACES);
    assert_int_equal(lmb_mesh_vertex_count(mesh), 24);
    for (int v = 0; v < 8; v++)
        expect_near_vec3(value_at(mesh, LMB_POSITION, v), lmb_v3((v + 1) & 2 ? 1 : -1, v & 2 ? 1 : -1, v & 4 ? 1 : -1),
                         0);
    for (int v = 0; v < 24; v++)
        expect_near(lmb_v3_dot(value_at(mesh, LMB_NORMAL, v), value_at(mesh, LMB_POSITION, v)), 1, 1e-6);
    unload(&in);
}

TEST(a_smoothing_group_rounds_even_a_cube) {
    loaded in;
    const lmb_mesh *mesh = load_text(&in, CUBE_CORNERS "s 1\n" CUBE_FACES);
    assert_int_equal(lmb_mesh_vertex_count(mesh), 8);
    for (int v = 0; v < 8; v++)
        expect_near_vec3(value_at(mesh, LMB_NORMAL, v), lmb_v3_unit(value_at(mesh, LMB_POSITION, v)), 1e-6);
    unload(&in);
}

static void expect_ridge(const char *text, bool smooth) {
    loaded in;
    const lmb_mesh *mesh = load_text(&in, text);
    for (uint32_t v = 0; v < lmb_mesh_vertex_count(mesh); v++) {
        lmb_vec3 normal = value_at(mesh, LMB_NORMAL, v);
        expect_near(lmb_v3_length(normal), 1, 1e-6);
        if (value_at(mesh, LMB_POSITION, v).x == 0) expect_near(fabsf(normal.x), smooth ? 0 : 1 / sqrt(26), 1e-6);
    }
    unload(&in);
}

TEST(a_gentle_edge_is_smooth_across_seams_unless_the_file_says_otherwise) {
    expect_ridge(ROOF "f 1 3 2\nf 1 2 4\n", true);
    expect_ridge(ROOF "vt 0 0\nvt 1 1\nf 1/1 3/1 2/1\nf 1/2 2/2 4/2\n", true);
    expect_ridge(ROOF "v 0 0 1\nv 0 1 1\nf 1 3 2\nf 5 6 4\n", true);
    expect_ridge(ROOF "vn 0 0 0\nf 1//1 3//1 2//1\nf 1 1 2\nf 1 2 4\n", true);
    expect_ridge(ROOF "s off\nf 1 3 2\nf 1 2 4\n", false);
    expect_ridge(ROOF "s 1\nf 1 3 2\ns 2\nf 1 2 4\n", false);
    expect_ridge(ROOF "s 1\nf 1 3 2\nf 4 2 1\n", false); /* One is flipped. */
}

TEST(the_first_unknown_statement_is_a_warning) {
    loaded in;
    load_with_warning(&in, scratch_text("odd.obj", SQUARE "v1 1 1\ncurv 0 1 1 2\nf 1 2 3\n"), "line 5: \"v1\"");
    unload(&in);
}

TEST(a_fault_is_named_by_its_line) {
    static const char *const cases[][2] = {
        {SQUARE "f 1 2 5\n", "line 5: vertex index 5 is out of range: the file has 4"},
        {SQUARE "f 0 1 2\n", "line 5: vertex index 0"},
        {SQUARE "\r\nf 1 \\\n2 -5\n", "line 7: vertex index -5"},
        {SQUARE "f 1 2 99999999999999999999999\n", "vertex index 99999999999999999999999"},
        {SQUARE "f 1/1 2/1 3/1\n", "line 5: texture coordinate index 1"},
        {SQUARE "f 1//2 2 3\n", "line 5: normal index 2"},
        {SQUARE "f 1 2 3x\n", "line 5: \"3x\" is not a vertex index"},
        {SQUARE "f 1 2 //\n", "line 5: \"//\" is not v, v/vt"},
        {SQUARE "f 1 2\n", "line 5: a face needs 3"},
        {"v 1 2\n", "line 1: expected 3 numbers, but found 2"},
        {"v 1,5 2 3\n", "line 1: \"1,5\" is not a finite number; write a decimal point"},
        {"v 1 nan 3\n", "line 1: \"nan\" is not a finite number"},
        {"v 1 2 1e39\n", "line 1: \"1e39\""},
        {"v 1 2 -1.#IND00\n", "line 1: \"-1.#IND00\""},
        {SQUARE, "4 vertices, but no faces"},
        {"# nothing\n<html>\n", "no geometry"},
        {"\xFF\xFEv", "UTF-16"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refused(scratch_text("bad.obj", cases[i][0]), LMB_ERROR_FORMAT, cases[i][1]);
    expect_refused(scratch_bytes("compiled.obj", "\x64\x86\x02\0\x11", 5), LMB_ERROR_FORMAT, "binary data");
}

static const char *with_library(const char *text) {
    scratch_text("my looks/my library.mtl", text);
    return scratch_text("looks.obj", "mtllib my looks\\my library.mtl\n" SQUARE "usemtl Material #25\nf 1 2 3\n"
                                     "usemtl b\nf 1 3 4\nusemtl Material #25\nf 2 3 4\n");
}

TEST(each_material_is_a_primitive_with_its_values) {
    loaded in;
    load(&in, with_library("\xEF\xBB\xBFnewmtl unused\r\nmap_Kd absent.png\r\nnewmtl b\r\n\tKd 0.5\r\n\tTr 0.25\r\n"
                           "newmtl Material #25\r\nKd 1 0.5 0\r\nKe 0 2 0\r\nNs 250\r\nd 1\r\nTr 0.5\r\nPm 1\r\n"));
    assert_int_equal(lmb_mesh_face_count(primitive_of(&in, 0)), 2);
    assert_int_equal(in.data->meshes[0].primitives[1].material, 1);
    assert_string_equal(in.data->materials[0].name, "Material #25");
    const lmb_material *a = &in.data->materials[0].material, *b = &in.data->materials[1].material;
    expect(a->color.y == 0.5f && a->color.w == 1 && a->alpha_mode == LMB_ALPHA_OPAQUE);
    expect(a->emissive.y == 2 && a->roughness == 0.5f && a->metallic == 1);
    expect(b->color.z == 0.5f && b->color.w == 0.75f && b->alpha_mode == LMB_ALPHA_BLEND);
    unload(&in);
}

TEST(a_map_takes_options_and_a_name_with_spaces_beside_its_library) {
    scratch_picture("my looks/2 old bricks.png");
    loaded in;
    load(&in, with_library("newmtl Material #25\nmap_Kd -blendu off -s 2 4 1 -o 0.5 0.25 -clamp on 2 old bricks.png\n"
                           "Kd 0 0 0\nmap_d x.png\nnewmtl b\nnorm -bm 0.5 \"2 old bricks.png\"\n"));
    const lmb_texture *map = texture_of(&in, 0, LMB_TEXTURE_COLOR);
    expect(map->image && map->wrap_v == LMB_WRAP_CLAMP && map->uv_scale[0] == 2 && map->uv_offset[0] == 0.5f);
    /* The file's v = 0.1 maps to 0.65. Ours are 1 minus those. */
    expect_near(0.9f * map->uv_scale[1] + map->uv_offset[1], 0.35, 1e-6);
    expect(in.data->materials[0].material.color.x == 1 && in.data->materials[0].material.alpha_mode == LMB_ALPHA_MASK);
    expect(texture_of(&in, 1, LMB_TEXTURE_NORMAL)->image == map->image && in.data->image_count == 1);
    expect_near(in.data->materials[1].material.normal_scale, 0.5, 0);
    unload(&in);
}

TEST(a_grey_bump_map_becomes_normals_and_a_coloured_one_already_is) {
    enum { SIDE = 128 };
    static uint8_t heights[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) heights[y][x] = x >= 64 || y < 32 ? 255 : 0;
    scratch_picture("my looks/normals.png");
    expect(stbi_write_png(scratch_path("my looks/heights.png"), SIDE, SIDE, 1, heights, SIDE));
    loaded in;
    load(&in, with_library("newmtl Material #25\nbump heights.png\nnewmtl b\nmap_Bump normals.png\n"));
    static uint8_t normals[SIDE][SIDE][4];
    memcpy(normals, lmb_image_data(texture_of(&in, 0, LMB_TEXTURE_NORMAL)->image)->pixels, sizeof normals);
    expect_near(normals[90][30][0], 127.5, 1);
    expect_near(normals[90][30][2], 255, 0);
    expect(normals[90][63][0] < 100 &&
           normals[32][30][1] < 100); /* Ground that rises right or up faces left or down. */
    assert_int_equal(lmb_image_data(texture_of(&in, 1, LMB_TEXTURE_NORMAL)->image)->pixels[0], 255);
    unload(&in);
}

TEST(one_statement_may_name_several_libraries) {
    scratch_text("a.mtl", "newmtl a\n");
    scratch_text("b c.MTL", "newmtl b\nKd 0 1 0\n");
    loaded in;
    load_text(&in, "mtllib a.mtl  b c.MTL\n" SQUARE "usemtl b\nf 1 2 3\n");
    expect_near(in.data->materials[0].material.color.x, 0, 0);
    unload(&in);
}

TEST(a_fault_in_the_materials_is_a_warning) {
    loaded in;
    load_with_warning(&in, scratch_text("lost.obj", "mtllib gone.mtl\n" SQUARE "usemtl a\nf 1 2 3\n"), "gone.mtl");
    unload(&in);
    load_with_warning(&in, with_library("newmtl b\n"), "no mtllib defines \"Material #25\"");
    unload(&in);
    load_with_warning(&in, with_library("newmtl Material #25\nnewmtl b\nNs x\nKd 0 0 1"),
                      "my library.mtl: line 3: \"x\"");
    expect_near(in.data->materials[1].material.color.z, 1, 0);
    unload(&in);
    load_with_warning(&in, with_library("newmtl Material #25\nnewmtl b\nKd 0 0 1\nmap_Kd gone.png"),
                      "line 4: \"gone.png\"");
    expect_near(in.data->materials[1].material.color.x, 0, 0);
    unload(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(however_it_was_saved_a_square_is_the_same),
        cmocka_unit_test(vertices_keep_the_files_order_with_seam_copies_after_them),
        cmocka_unit_test(lines_and_points_are_primitives_of_their_own),
        cmocka_unit_test(vertex_colours_become_linear),
        cmocka_unit_test(objects_are_nodes_and_groups_stand_in_for_them),
        cmocka_unit_test(a_cube_has_hard_edges_and_its_own_corners_first),
        cmocka_unit_test(a_smoothing_group_rounds_even_a_cube),
        cmocka_unit_test(a_gentle_edge_is_smooth_across_seams_unless_the_file_says_otherwise),
        cmocka_unit_test(the_first_unknown_statement_is_a_warning),
        cmocka_unit_test(a_fault_is_named_by_its_line),
        cmocka_unit_test(each_material_is_a_primitive_with_its_values),
        cmocka_unit_test(a_map_takes_options_and_a_name_with_spaces_beside_its_library),
        cmocka_unit_test(a_grey_bump_map_becomes_normals_and_a_coloured_one_already_is),
        cmocka_unit_test(one_statement_may_name_several_libraries),
        cmocka_unit_test(a_fault_in_the_materials_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
