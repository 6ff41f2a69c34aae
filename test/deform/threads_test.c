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

TEST(skinning_gives_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_skinning); }
TEST(morphing_gives_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_morphing); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skinning_gives_the_same_bits_everywhere),
        cmocka_unit_test(morphing_gives_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
