#include "support/expect.h"
#include "support/watch.h"

enum { VERTICES = 3000, ARRAY_BYTES = VERTICES * sizeof(lmb_vec3), INDEX_BYTES = VERTICES * sizeof(uint16_t) };
/* An allocation's header and alignment, or an arena's too. */
enum { OVERHEAD = 160 };

static const lmb_contents POSITIONS = LMB_CONTENT(LMB_POSITION), NORMALS = LMB_CONTENT(LMB_NORMAL);
static const lmb_contents BONES = LMB_CONTENT(LMB_BONE_WEIGHTS) | LMB_CONTENT(LMB_BONE_INDICES);

static lmb_error error;
static lmb_vec3 points[VERTICES];

/* Positions, normals and indices. */
static lmb_mesh_desc plain_desc(const lmb_context *context, bool separate) {
    static uint32_t indices[VERTICES];
    for (uint32_t v = 0; v < VERTICES; v++) {
        points[v] = lmb_v3((float)(v % 2), (float)(v % 3), (float)(v % 5));
        indices[v] = VERTICES - 1 - v;
    }
    return (lmb_mesh_desc){.context = context,
                           .name = "kite",
                           .vertex_count = VERTICES,
                           .attributes = {{.data = points}, {.data = points}},
                           .separate = separate,
                           .indices.data = indices,
                           .index_count = VERTICES};
}

static lmb_mesh_desc rigged_desc(const lmb_context *context) {
    static const float zeros[VERTICES];
    static const lmb_morph_target target = {.name = "smile", .positions.data = points, .absolute = true};
    lmb_mesh_desc desc = plain_desc(context, true);
    desc.attributes[LMB_BONE_WEIGHTS] = desc.attributes[LMB_BONE_INDICES] = (lmb_array){.data = zeros, .components = 1};
    desc.morphs = (lmb_morph_set){.targets = &target, .target_count = 1};
    return desc;
}

static lmb_mesh *create(lmb_mesh_desc desc) {
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

static lmb_mesh *rigged_without(lmb_contents contents) {
    lmb_mesh *mesh = create(rigged_desc(NULL));
    expect_ok(lmb_mesh_release(mesh, contents, &error), &error);
    return mesh;
}

static void expect_release_frees(const watch *watched, lmb_mesh *mesh, lmb_contents contents, size_t bytes,
                                 int blocks) {
    size_t before = watched->live_bytes;
    expect_ok(lmb_mesh_release(mesh, contents, &error), &error);
    expect_between(before - watched->live_bytes, bytes, bytes + blocks * OVERHEAD);
}

TEST(a_release_frees_the_bytes_and_keeps_counts_bounds_types_and_names) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_mesh *mesh = create(rigged_desc(watched.context));
    expect_release_frees(&watched, mesh, NORMALS, ARRAY_BYTES, 1);
    expect_release_frees(&watched, mesh, LMB_CONTENT_INDICES, INDEX_BYTES, 1);
    expect_ok(lmb_mesh_release(mesh, POSITIONS, &error), &error);
    expect_release_frees(&watched, mesh, LMB_CONTENT_MORPHS, ARRAY_BYTES, 1);
    expect_release_frees(&watched, mesh, LMB_CONTENT_ALL, 2 * sizeof(float) * VERTICES, 2);
    expect_release_frees(&watched, mesh, LMB_CONTENT_ALL, 0, 0);

    lmb_residence residence = lmb_mesh_residence(mesh);
    assert_int_equal(residence.present, POSITIONS | NORMALS | BONES | LMB_CONTENT_INDICES | LMB_CONTENT_MORPHS);
    assert_int_equal(residence.released, residence.present);
    expect(lmb_mesh_vertex_count(mesh) == VERTICES && lmb_mesh_index_count(mesh) == VERTICES);
    assert_int_equal(lmb_mesh_face_count(mesh), VERTICES / 3);
    lmb_mesh_mark_edited(mesh, LMB_POSITION);
    assert_int_equal(lmb_mesh_revision(mesh, LMB_POSITION), 1);
    expect_near_vec3(lmb_mesh_bounds(mesh).max, lmb_v3(1, 2, 4), 0);
    lmb_array normals = lmb_mesh_array(mesh, LMB_NORMAL), indices = lmb_mesh_indices(mesh);
    expect(!normals.data && normals.components == 3 && !indices.data && indices.type == LMB_U16);
    const lmb_morph_target *target = lmb_mesh_morphs(mesh)->targets;
    assert_string_equal(target->name, "smile");
    expect(!target->positions.data && target->positions.components == 3 && !target->normals.components);
    lmb_mesh_unref(mesh);
    watch_finish(&watched);
}

TEST(retained_or_unbuffered_content_is_spared_alone_if_separate_and_with_its_block_if_not) {
    for (int i = 0; i < 4; i++) {
        bool separate = i % 2, retain = i / 2;
        watch watched;
        watch_start(&watched, NULL);
        lmb_mesh *mesh = create(plain_desc(watched.context, separate));
        bool (*spare)(lmb_mesh *, lmb_contents, lmb_error *) = retain ? lmb_mesh_set_retained : lmb_mesh_set_unbuffered;
        expect_ok(spare(mesh, LMB_CONTENT_ALL, &error), &error);
        expect_release_frees(&watched, mesh, LMB_CONTENT_ALL, 0, 0);
        expect_ok(spare(mesh, NORMALS | LMB_CONTENT(LMB_COLOR), &error), &error);
        lmb_residence residence = lmb_mesh_residence(mesh);
        assert_int_equal(retain ? residence.retained : residence.unbuffered, separate ? NORMALS : NORMALS | POSITIONS);
        expect_release_frees(&watched, mesh, LMB_CONTENT_ALL, INDEX_BYTES + separate * ARRAY_BYTES, 2);
        lmb_vec3 read;
        expect_ok(lmb_mesh_read(mesh, LMB_NORMAL, 7, 1, &read.x, &error), &error);
        expect_near_vec3(read, points[7], 0);
        expect(lmb_mesh_read(mesh, LMB_POSITION, 7, 1, &read.x, &error) == !separate);
        expect_error(spare(mesh, LMB_CONTENT_INDICES, &error), &error, LMB_ERROR_RELEASED, "indices");
        expect_release_frees(&watched, mesh, LMB_CONTENT_ALL, 0, 0);
        expect_ok(spare(mesh, 0, &error), &error);
        expect_release_frees(&watched, mesh, NORMALS, (separate ? 1 : 2) * (size_t)ARRAY_BYTES, 1);
        lmb_mesh_unref(mesh);
        watch_finish(&watched);
    }
}

typedef enum reader { READ, WRITE, FACE, MOVE, SPLIT, MORPH, SKIN, RAY, SOFTEN, COPY, REDUCE, READERS } reader;

static bool try_reader(reader which, lmb_mesh *mesh) {
    lmb_mesh_desc copy = {.vertex_count = VERTICES, .index_count = VERTICES, .indices = lmb_mesh_indices(mesh)};
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++) copy.attributes[a] = lmb_mesh_array(mesh, a);
    copy.morphs = *lmb_mesh_morphs(mesh);
    const lmb_array *arrays = copy.attributes;
    void *made = NULL;
    switch (which) {
    case READ: return lmb_mesh_read(mesh, LMB_NORMAL, 0, 1, (float[3]){0}, &error);
    case WRITE: return lmb_mesh_write(mesh, LMB_POSITION, 0, 1, (float[3]){0}, &error);
    case FACE: return lmb_mesh_face(mesh, 0, &(lmb_face){0}, &error);
    case MOVE: return lmb_mesh_center_origin(mesh, &error);
    case SPLIT: lmb_sections_destroy(made = lmb_mesh_split(mesh, 4, &error)); break;
    case MORPH: lmb_morpher_destroy(made = lmb_morpher_create(&(lmb_morpher_desc){.mesh = mesh}, &error)); break;
    case SKIN: lmb_skinner_destroy(made = lmb_skinner_create(&(lmb_skinner_desc){.mesh = mesh}, &error)); break;
    case RAY:
        return lmb_ray_cast(&(lmb_ray_target){.mesh = mesh, .positions = &points->x}, &(lmb_ray){.direction.x = 1},
                            &(lmb_ray_hit){0}, &error);
    case SOFTEN:
        made = lmb_rest_shape_from_surface(&(lmb_soft_surface_desc){.mesh = mesh, .kind = LMB_SOFT_CLOTH}, &error);
        lmb_rest_shape_unref(made);
        break;
    case COPY: lmb_mesh_unref(made = lmb_mesh_create(&copy, &error)); break;
    default:
        return lmb_reduce_influences(&arrays[LMB_BONE_INDICES], &arrays[LMB_BONE_WEIGHTS], 1, 1, &(uint32_t){0},
                                     &(float){0}, NULL, &error);
    }
    return made != NULL;
}

TEST(each_reader_fails_for_just_the_released_content_that_it_needs) {
    const lmb_contents needs[READERS] = {[READ] = NORMALS,
                                         [WRITE] = POSITIONS,
                                         [FACE] = POSITIONS | LMB_CONTENT_INDICES,
                                         [MOVE] = POSITIONS | LMB_CONTENT_MORPHS,
                                         [SPLIT] = BONES | LMB_CONTENT_INDICES,
                                         [MORPH] = POSITIONS | NORMALS | LMB_CONTENT_MORPHS,
                                         [SKIN] = POSITIONS | NORMALS | BONES,
                                         [RAY] = LMB_CONTENT_INDICES,
                                         [SOFTEN] = POSITIONS | NORMALS | LMB_CONTENT_INDICES,
                                         [COPY] = LMB_CONTENT_ALL,
                                         [REDUCE] = BONES};
    const lmb_contents each[] = {
        POSITIONS,           NORMALS,           LMB_CONTENT(LMB_BONE_WEIGHTS), LMB_CONTENT(LMB_BONE_INDICES),
        LMB_CONTENT_INDICES, LMB_CONTENT_MORPHS};
    for (size_t c = 0; c < sizeof each / sizeof *each; c++) {
        lmb_mesh *mesh = rigged_without(each[c]);
        for (reader which = 0; which < READERS; which++) {
            if (needs[which] & each[c])
                expect_error(try_reader(which, mesh), &error, LMB_ERROR_RELEASED, "released");
            else
                expect_ok(try_reader(which, mesh), &error);
        }
        assert_int_equal(lmb_mesh_face_vertices(mesh, 0, (uint32_t[3]){0}), each[c] == LMB_CONTENT_INDICES ? 0 : 3);
        lmb_mesh_unref(mesh);
    }
}

TEST(a_released_array_is_not_taken_for_an_absent_one) {
    lmb_mesh *mesh = rigged_without(NORMALS);
    lmb_array normals = lmb_mesh_array(mesh, LMB_NORMAL);
    expect_error(lmb_mesh_check_readable(mesh, LMB_CONTENT_ALL, &error), &error, LMB_ERROR_RELEASED,
                 "normals of mesh \"kite\" were released");
    expect_error(lmb_array_write(&normals, 0, 1, 3, &points->x, &error), &error, LMB_ERROR_RELEASED, "released");
    lmb_morpher_desc morpher = {.vertex_count = VERTICES, .positions.data = points, .normals = normals};
    expect_error(lmb_morpher_create(&morpher, &error), &error, LMB_ERROR_RELEASED, "normals");
    lmb_soft_surface_desc surface = {.kind = LMB_SOFT_CLOTH,
                                     .vertex_count = 3,
                                     .positions.data = points,
                                     .normals = normals,
                                     .triangles = (uint32_t[]){0, 1, 2},
                                     .triangle_count = 1};
    expect_error(lmb_rest_shape_from_surface(&surface, &error), &error, LMB_ERROR_RELEASED, "normals");
    lmb_mesh_unref(mesh);
}

TEST(a_morpher_says_when_the_targets_that_it_shares_are_released) {
    lmb_mesh *mesh = rigged_without(0);
    lmb_morpher *morpher = lmb_morpher_create(&(lmb_morpher_desc){.mesh = mesh}, &error);
    expect_ok(morpher && lmb_mesh_release(mesh, LMB_CONTENT_ALL, &error), &error);
    lmb_vertex_streams out = {.positions = &points->x};
    expect_error(lmb_morpher_apply(morpher, &(float){1}, 1, &out, &error), &error, LMB_ERROR_RELEASED, "morph targets");
    lmb_morpher_destroy(morpher);
    lmb_mesh_unref(mesh);
}

TEST(integer_positions_move_while_other_arrays_are_released) {
    lmb_mesh_desc desc = rigged_desc(NULL);
    desc.attributes[LMB_POSITION].type = LMB_U8;
    lmb_mesh *mesh = create(desc);
    expect_ok(lmb_mesh_release(mesh, NORMALS | LMB_CONTENT(LMB_BONE_WEIGHTS), &error), &error);
    expect_ok(lmb_mesh_move_origin(mesh, lmb_v3(0.5f, 0, 0), &error), &error);
    expect_near(lmb_mesh_bounds(mesh).min.x, -0.5, 0);
    assert_int_equal(lmb_mesh_array(mesh, LMB_NORMAL).components, 3);
    lmb_mesh_unref(mesh);
}

static bool release_rigged(const lmb_context *context, void *data, lmb_error *failure) {
    (void)data;
    lmb_mesh_desc desc = rigged_desc(context);
    lmb_mesh *mesh = lmb_mesh_create(&desc, failure);
    bool released = mesh && lmb_mesh_release(mesh, LMB_CONTENT_ALL, failure);
    expect(!mesh || lmb_mesh_check_readable(mesh, LMB_CONTENT_ALL, NULL) == !released);
    lmb_mesh_unref(mesh);
    return released;
}

TEST(a_release_that_runs_out_of_memory_frees_nothing) { expect_survives_each_refusal(release_rigged, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_release_frees_the_bytes_and_keeps_counts_bounds_types_and_names),
        cmocka_unit_test(retained_or_unbuffered_content_is_spared_alone_if_separate_and_with_its_block_if_not),
        cmocka_unit_test(each_reader_fails_for_just_the_released_content_that_it_needs),
        cmocka_unit_test(a_released_array_is_not_taken_for_an_absent_one),
        cmocka_unit_test(a_morpher_says_when_the_targets_that_it_shares_are_released),
        cmocka_unit_test(integer_positions_move_while_other_arrays_are_released),
        cmocka_unit_test(a_release_that_runs_out_of_memory_frees_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
