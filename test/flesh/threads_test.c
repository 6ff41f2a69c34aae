/* Flesh gives the same bits everywhere, and again after a restore. */
#include "limbs.h"
#include "support/watch.h"

#include <stdlib.h>

static limbs *on_a_floor(const lmb_context *context, float cell_size) {
    limbs *all = limbs_new(2, 1, 0.3f);
    all->desc.context = context;
    all->desc.cell_size = cell_size;
    limbs_start(all, (lmb_body_desc){.rotation = lmb_quat_from_axis_angle(lmb_v3(1, 0, 1), 0.3f)});
    expect(lmb_world_add_collider(all->world, &(lmb_collider_desc){0}, NULL, NULL));
    return all;
}

static uint64_t hash_after_shaking(limbs *all, int steps) {
    expect(limbs_shake(all, 0.05f, steps, 0) > 0.005f);
    limbs_read(all, 0, 0.3f);
    return hash_bytes(lmb_world_hash(all->world), all->limbs, sizeof all->limbs);
}

/* Fine enough for threads to share its particles. Without the floor it takes its substeps alone. */
static uint64_t shake(const lmb_context *context) {
    limbs *all = on_a_floor(context, 0.025f);
    expect(lmb_body_data(all->world, all->id).particle_count > 3000);
    uint64_t hash = hash_after_shaking(all, 6);
    lmb_world_remove_collider(all->world, lmb_world_next_collider(all->world, (lmb_collider_id){0}));
    hash ^= hash_after_shaking(all, 6);
    limbs_free(all);
    return hash;
}

TEST(threads_and_instruction_sets_do_not_change_the_result) { expect_same_bits_everywhere(shake); }

TEST(a_restored_world_runs_on_as_it_did) {
    limbs *all = on_a_floor(NULL, 0), *fresh = on_a_floor(NULL, 0);
    hash_after_shaking(all, 15);
    size_t size;
    lmb_error error;
    expect_ok(lmb_world_save(all->world, NULL, 0, &size, &error), &error);
    void *bytes = malloc(size);
    expect_ok(lmb_world_save(all->world, bytes, size, &size, &error), &error);
    uint64_t first = hash_after_shaking(all, 15);
    expect_ok(lmb_world_restore(all->world, bytes, size, &error), &error);
    expect_ok(lmb_world_restore(fresh->world, bytes, size, &error), &error);
    assert_int_equal(hash_after_shaking(all, 15), first);
    assert_int_equal(hash_after_shaking(fresh, 15), first);
    free(bytes);
    limbs_free(all);
    limbs_free(fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_instruction_sets_do_not_change_the_result),
        cmocka_unit_test(a_restored_world_runs_on_as_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
