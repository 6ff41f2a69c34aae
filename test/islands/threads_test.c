#include "islands/heap.h"
#include "support/watch.h"

/* One island that is large enough to be shared, and small ones of every sort that go whole to threads. */
static uint64_t crashes(const lmb_context *context) {
    heap h = heap_start((lmb_world_desc){.context = context, .substeps = 4});
    heap_add_floor(&h, 0);
    for (int i = 0; i < 25; i++) {
        int row = i / 5, column = i % 5;
        lmb_vec3 at = {0.51f * (float)column, 0.26f, 0.51f * (float)row};
        heap_add(&h, CUBE, (lmb_body_desc){.position = at, .velocity = lmb_v3_scale(at, -3)});
    }
    for (int i = 0; i < SORT_COUNT; i++) {
        heap_add(&h, (sort)i, (lmb_body_desc){.position = {3.0f * (float)i, 0.26f, 9}});
        heap_add(&h, (sort)((i + 1) % SORT_COUNT),
                 (lmb_body_desc){.position = {3.0f * (float)i, 0.8f, 9.1f}, .velocity.y = -4, .self_collision = true});
    }
    heap_run(&h, 3 * STEP);
    expect(heap_velocity(&h, 0).x < 0);
    uint64_t hash = lmb_world_hash(h.world);
    heap_finish(&h);
    return hash;
}

TEST(bodies_that_meet_give_the_same_bits_everywhere) { expect_same_bits_everywhere(crashes); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_that_meet_give_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
