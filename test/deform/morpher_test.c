#include "samples.h"

#include "support/random.h"
#include "support/watch.h"

static void expect_direct_sum(const face *sample) {
    for (uint32_t v = 0; v < sample->desc.vertex_count; v++)
        expect_near_vertex(sample->out[v], face_morph_directly(sample, v), 2e-5);
}

TEST(each_stored_form_gives_the_direct_sum) {
    for (uint32_t round = 0; round < 48; round++) {
        face sample;
        face_start(&sample, round, 1 + 17 * round, 24, round % 2);
        sample.weights[round / 2] = round % 3 ? 0.7f : -0.4f;
        face_morph(&sample);
        expect_direct_sum(&sample);
        lmb_arena_clear(&sample.arena);
    }
}

TEST(a_face_with_245_targets_and_52_active_gives_the_direct_sum) {
    face sample;
    face_start(&sample, 1, 1001, 245, false);
    uint64_t seed = 2;
    for (int i = 0; i < 52; i++) sample.weights[i * 33 % 245] = random_between(&seed, -0.1f, 0.1f);
    face_morph(&sample);
    expect_direct_sum(&sample);
    lmb_arena_clear(&sample.arena);
}

TEST(what_no_target_moves_keeps_its_bits) {
    face sample;
    face_start(&sample, 3, 300, 2, false);
    for (uint32_t v = 0; v < 300; v++) {
        sample.rest[v].position.x = -0.0f;
        sample.rest[v].normal = lmb_v3_scale(sample.rest[v].normal, 0.99f);
    }
    sample.weights[1] = 1;
    face_morph(&sample);
    const lmb_morph_target *sparse = &sample.targets[1];
    expect(sparse->sparse_count && sparse->normals.data);
    for (uint32_t v = 0, entry = 0; v < 300; v++) {
        if (entry < sparse->sparse_count && sparse->sparse_indices[entry] == v) {
            expect_near(lmb_v3_length(sample.out[v].normal), 1, 1e-6);
            entry++;
        } else {
            assert_memory_equal(&sample.out[v], &sample.rest[v], sizeof(vertex));
        }
    }
    lmb_arena_clear(&sample.arena);
}

static lmb_mesh *mesh_of(const face *sample, const lmb_context *context, lmb_error *error) {
    const lmb_morpher_desc *desc = &sample->desc;
    return lmb_mesh_create(&(lmb_mesh_desc){.context = context,
                                            .vertex_count = desc->vertex_count,
                                            .attributes = {desc->positions, desc->normals, desc->tangents},
                                            .morphs = desc->morphs},
                           error);
}

static bool morph_a_mesh(const lmb_context *context, void *data, lmb_error *error) {
    face *sample = data;
    lmb_mesh *mesh = mesh_of(sample, context, error);
    lmb_morpher *morpher =
        mesh ? lmb_morpher_create(&(lmb_morpher_desc){.context = context, .mesh = mesh}, error) : NULL;
    lmb_mesh_unref(mesh);
    if (!morpher) return false;
    lmb_vertex_streams out = streams_of(sample->out, 3);
    expect_ok(lmb_morpher_apply(morpher, sample->weights, sample->desc.morphs.target_count, &out, error), error);
    expect_direct_sum(sample);
    lmb_morpher_destroy(morpher);
    return true;
}

static bool prepare_arrays(const lmb_context *context, void *data, lmb_error *error) {
    lmb_morpher_desc desc = ((face *)data)->desc;
    desc.context = context;
    lmb_morpher *morpher = lmb_morpher_create(&desc, error);
    bool made = morpher != NULL;
    lmb_morpher_destroy(morpher);
    return made;
}

TEST(a_morpher_outlives_its_mesh_and_survives_each_refused_allocation) {
    face sample;
    face_start(&sample, 4, 100, 8, true);
    for (int t = 0; t < 8; t++) sample.weights[t] = 0.1f;
    expect_survives_each_refusal(morph_a_mesh, &sample);
    expect_survives_each_refusal(prepare_arrays, &sample);
    lmb_arena_clear(&sample.arena);
}

/* The counts are those of a Quake II character, whose file takes 40 bytes a frame and 4 for each vertex in it. */
TEST(mapped_byte_frames_stay_compact) {
    enum { CORNERS = 2037, FRAMES = 198, STORED = CORNERS / 6 + 1 };
    face sample;
    face_start(&sample, 5, CORNERS, FRAMES, true);
    static const uint8_t bytes[3 * STORED];
    for (int t = 0; t < FRAMES; t++)
        sample.targets[t] = (lmb_morph_target){.name = "stand01",
                                               .positions = {.data = bytes, .type = LMB_U8},
                                               .normals = {.data = bytes, .type = LMB_I8_NORM},
                                               .absolute = true};
    sample.desc.tangents.data = NULL;
    watch watched;
    watch_start(&watched, NULL);
    lmb_error error;
    lmb_mesh *mesh = mesh_of(&sample, watched.context, &error);
    lmb_morpher *morpher = lmb_morpher_create(&(lmb_morpher_desc){.context = watched.context, .mesh = mesh}, &error);
    expect_ok(morpher, &error);
    expect_between(watched.peak_bytes / (FRAMES * (40.0 + 4 * STORED)), 1, 2.3);
    size_t allocations = watched.allocations;
    lmb_vertex_streams out = streams_of(sample.out, 2);
    sample.weights[3] = 1;
    expect_ok(lmb_morpher_apply(morpher, sample.weights, FRAMES, &out, &error), &error);
    assert_int_equal(watched.allocations, allocations);
    lmb_morpher_destroy(morpher);
    lmb_mesh_unref(mesh);
    watch_finish(&watched);
    lmb_arena_clear(&sample.arena);
}

TEST(bad_weights_and_streams_are_refused_and_write_nothing) {
    face sample;
    face_start(&sample, 6, 5, 2, false);
    sample.desc.tangents.data = NULL;
    lmb_error error;
    lmb_morpher *morpher = lmb_morpher_create(&sample.desc, &error);
    expect_ok(morpher, &error);
    lmb_vertex_streams out = streams_of(sample.out, 3);
    expect_error(lmb_morpher_apply(morpher, sample.weights, 1, &out, &error), &error, LMB_ERROR_ARGUMENT, "2 morph");
    expect_error(lmb_morpher_apply(morpher, (float[]){0, NAN}, 2, &out, &error), &error, LMB_ERROR_ARGUMENT, "weights");
    expect_error(lmb_morpher_apply(morpher, sample.weights, 2, &out, &error), &error, LMB_ERROR_ARGUMENT, "tangents");
    expect(sample.out->position.x == 0);
    lmb_morpher_destroy(morpher);
    sample.rest[3].normal.y = NAN;
    expect_error(lmb_morpher_create(&sample.desc, &error), &error, LMB_ERROR_ARGUMENT, "normals holds");
    lmb_arena_clear(&sample.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stored_form_gives_the_direct_sum),
        cmocka_unit_test(a_face_with_245_targets_and_52_active_gives_the_direct_sum),
        cmocka_unit_test(what_no_target_moves_keeps_its_bits),
        cmocka_unit_test(a_morpher_outlives_its_mesh_and_survives_each_refused_allocation),
        cmocka_unit_test(mapped_byte_frames_stay_compact),
        cmocka_unit_test(bad_weights_and_streams_are_refused_and_write_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
