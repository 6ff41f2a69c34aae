#include "samples.h"

#include "support/watch.h"

/* Enough to split among threads; odd, to leave partial groups. */
enum { VERTICES = 17003 };

static uint64_t hash_skinning(const lmb_context *context) {
    uint64_t hash = 0;
    for (uint32_t influences = 2; influences <= 6; influences += 2) {
        rig sample;
        rig_start(&sample, influences, VERTICES, influences, 96 / influences / influences);
        sample.desc.context = context;
        /* Sums of zeros show any difference in their signs. */
        for (int j = 0; j < SAMPLE_JOINTS; j += 2) sample.joints[j] = (lmb_mat4){{-0.0f, 1, -0.0f, [12] = -0.0f}};
        lmb_vertex_streams all = streams_of(sample.out, 3);
        const lmb_skin_job jobs[] = {
            {.out = all}, {.source = all, .out = all, .unit_normals = true}, {.out = streams_of(sample.out, 2)}};
        for (int i = 0; i < 6; i++) {
            lmb_skin_job job = jobs[i % 3];
            job.dual_quaternions = i < 3;
            rig_skin(&sample, job);
            hash = hash_bytes(hash, sample.out, VERTICES * sizeof(vertex));
        }
        uint32_t last = VERTICES - 1;
        expect_near_vec3(sample.out[last].position, rig_skin_directly(&sample, last, sample.rest[last], false).position,
                         3e-6);
        lmb_arena_clear(&sample.arena);
    }
    return hash;
}

/* One thread fetches ahead through such a mesh, a group at a time. More threads each take too little of it to. */
static uint64_t hash_large_skin(const lmb_context *context) {
    enum { COUNT = 40009 };
    rig sample;
    rig_start(&sample, 3, COUNT, 3, 24);
    sample.desc.context = context;
    rig_skin(&sample, (lmb_skin_job){.out = streams_of(sample.out, 2), .unit_normals = true});
    for (uint32_t v = 0; v < COUNT; v += 13)
        expect_near_vec3(sample.out[v].position, rig_skin_directly(&sample, v, sample.rest[v], true).position, 3e-6);
    uint64_t hash = hash_bytes(0, sample.out, COUNT * sizeof(vertex));
    lmb_arena_clear(&sample.arena);
    return hash;
}

/* Holds the output, as one array or two, to that of the general loop. Zeros round each array show any stray store. */
static uint64_t hash_packed(uint64_t hash, rig *sample, bool apart, bool unit_normals) {
    size_t count = sample->desc.vertex_count, total = 2 * count + 3, step = apart ? 1 : 2;
    size_t first_normal = apart ? count + 2 : 2;
    lmb_vec3 *actual = lmb_arena_allocate(&sample->arena, 2 * total, sizeof *actual, NULL);
    expect(actual);
    lmb_vec3 *expected = actual + total;
    rig_skin(sample, (lmb_skin_job){.out = streams_of(sample->out, 3), .unit_normals = unit_normals});
    for (size_t v = 0; v < count; v++) {
        expected[1 + v * step] = sample->out[v].position;
        expected[first_normal + v * step] = sample->out[v].normal;
    }
    uint32_t stride = (uint32_t)(step * sizeof *actual);
    lmb_vertex_streams out = {&actual[1].x, &actual[first_normal].x, NULL, stride, stride, 0};
    rig_skin(sample, (lmb_skin_job){.out = out, .unit_normals = unit_normals});
    assert_memory_equal(actual, expected, total * sizeof *actual);
    return hash_bytes(hash, actual, total * sizeof *actual);
}

/* With no room between vertices, neighbours are stored in pairs. Short and long runs of like vertices give batches with
 * none, some and only pairs. The last mesh is large enough to be fetched ahead. */
static uint64_t hash_packed_skins(const lmb_context *context) {
    enum { MESHES = 37 };
    static const uint32_t runs[] = {1, 3, 32, 900};
    uint64_t hash = 0;
    for (uint32_t i = 0; i < MESHES; i++) {
        uint32_t count = i + 1 < MESHES ? 1 + i * i / 2 : 40009;
        rig sample;
        rig_start(&sample, i, count, 1 + i % 5, runs[(i + 2) % 4]);
        sample.desc.context = context;
        hash = hash_packed(hash, &sample, false, false);
        hash = hash_packed(hash, &sample, true, false);
        hash = hash_packed(hash, &sample, true, true);
        lmb_arena_clear(&sample.arena);
    }
    return hash;
}

static uint64_t hash_morphing(const lmb_context *context) {
    uint64_t hash = 0;
    for (int mapped = 0; mapped < 2; mapped++) {
        face sample;
        face_start(&sample, 1, VERTICES, 8, mapped);
        sample.desc.context = context;
        for (int t = 0; t < 8; t++) sample.weights[t] = 0.03f * (float)(t + 1);
        face_morph(&sample);
        expect_near_vertex(sample.out[VERTICES - 1], face_morph_directly(&sample, VERTICES - 1), 2e-5);
        hash = hash_bytes(hash, sample.out, VERTICES * sizeof(vertex));
        lmb_arena_clear(&sample.arena);
    }
    return hash;
}

static uint64_t hash_waves(const lmb_context *context) {
    static vertex water[VERTICES];
    for (uint32_t v = 0; v < VERTICES; v++)
        water[v] = (vertex){.position = {(float)(v % 131) / 13, 0, (float)v / 1700}, .normal.y = 1, .tangent.x = 1};
    lmb_error error;
    lmb_wave_pose pose;
    lmb_waves sea = lmb_waves_sea(10);
    lmb_wave_job job = {context, VERTICES, streams_of(water, 3), streams_of(water, 3)};
    expect_ok(lmb_waves_add_ripple(&sea, &(lmb_ripple){0, 5, 5, 0.1f, 1, 0}, &error) &&
                  lmb_waves_pose(&sea, 3, &pose, &error) && lmb_wave_pose_apply(&pose, &job, &error),
              &error);
    lmb_vec3 last = water[VERTICES - 1].position;
    expect(last.y != 0);
    expect_near(lmb_wave_pose_height(&pose, last.x, last.z, NULL), last.y, 1e-5);
    return hash_bytes(0, water, sizeof water);
}

TEST(waves_give_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_waves); }
TEST(skinning_gives_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_skinning); }
TEST(a_large_skin_gives_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_large_skin); }
TEST(packed_output_gets_the_same_bits_as_any_other) { expect_same_bits_everywhere(hash_packed_skins); }
TEST(morphing_gives_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_morphing); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waves_give_the_same_bits_everywhere),
        cmocka_unit_test(skinning_gives_the_same_bits_everywhere),
        cmocka_unit_test(a_large_skin_gives_the_same_bits_everywhere),
        cmocka_unit_test(packed_output_gets_the_same_bits_as_any_other),
        cmocka_unit_test(morphing_gives_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
