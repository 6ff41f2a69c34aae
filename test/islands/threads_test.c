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

/* Enough in one island for their contacts to be coloured. Two rows run into each other. */
static uint64_t crowd(const lmb_context *context) {
    heap h = heap_start((lmb_world_desc){.context = context, .substeps = 3, .disable_gravity = true});
    for (int i = 0; i < 66; i++) {
        int pair = i / 2;
        heap_add(&h, CUBE,
                 (lmb_body_desc){.position = {0.52f * (float)pair, 0.51f * (float)(i % 2), 0.01f * (float)(i % 5)},
                                 .velocity.y = i % 2 ? -1 : 1});
    }
    heap_run(&h, 2 * STEP);
    for (uint32_t i = 0; i < h.count; i += 2) {
        expect(heap_velocity(&h, i).y < 0.9f);
        expect_near(heap_velocity(&h, i).y + heap_velocity(&h, i + 1).y, 0, 0.1);
    }
    uint64_t hash = lmb_world_hash(h.world);
    heap_finish(&h);
    return hash;
}

TEST(a_crowd_that_shares_out_its_contacts_gives_the_same_bits_everywhere) { expect_same_bits_everywhere(crowd); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_that_meet_give_the_same_bits_everywhere),
        cmocka_unit_test(a_crowd_that_shares_out_its_contacts_gives_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
