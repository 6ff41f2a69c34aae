#include "support/watch.h"
#include "torn.h"

static uint64_t hash_tears(const lmb_context *context) {
    soup sheet = upright_sheet(56);
    rig r = start_rack(&sheet, context, 0.02f);
    cut(&r, stroke(0, 1, 0.1f, 0.3f));
    uint32_t nicked = r.count;
    for (int i = 0; i < 4; i++) pull_rack(&r, 0.008f);
    expect(r.count > nicked);
    uint64_t hash = hash_bytes(lmb_world_hash(r.world), r.normals, r.count * sizeof *r.normals);
    rig_finish(&r);
    soup_free(&sheet);
    return hash;
}

static uint64_t hash_dents(const lmb_context *context) {
    soup ball = sphere_soup(0.5f, 8);
    rig_desc desc = {.world.context = context,
                     .surface = &ball,
                     .kind = LMB_SOFT_JELLY,
                     .cell_size = 0.2f,
                     .floor = true,
                     .body = {.position.y = 0.7f, .velocity = {1, -8, 0}, .material.yield_strain = 0.03f}};
    lmb_rest_shape *cage = make_shape(&desc, &error);
    expect_ok(cage, &error);
    uint64_t hash = 0;
    for (int own = 0; own < 2; own++) {
        if (own) desc.surface = NULL, desc.particles = lmb_rest_shape_data(cage)->particles;
        rig r = rig_start(&desc);
        rig_run(&r, 0.15);
        hash = hash * 31 + lmb_world_hash(r.world);
        rig_finish(&r);
    }
    lmb_rest_shape_unref(cage);
    soup_free(&ball);
    return hash;
}

TEST(tears_are_the_same_on_any_threads_and_instruction_set) { expect_same_bits_everywhere(hash_tears); }
TEST(dents_are_the_same_on_any_threads_and_instruction_set) { expect_same_bits_everywhere(hash_dents); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tears_are_the_same_on_any_threads_and_instruction_set),
        cmocka_unit_test(dents_are_the_same_on_any_threads_and_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
