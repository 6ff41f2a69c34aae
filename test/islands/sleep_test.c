#include "islands/heap.h"

#include <limber/snapshot.h>

#include <stdlib.h>

/* Two cubes in a column, and a third far off. */
static heap sleeping_heap(lmb_collider_id *floor) {
    heap h = heap_start((lmb_world_desc){0});
    *floor = heap_add_floor(&h, 0);
    const lmb_vec3 places[] = {{0, 0.25f, 0}, {0.05f, 0.75f, 0}, {5, 0.25f, 0}};
    for (int i = 0; i < 3; i++)
        heap_add(&h, CUBE, (lmb_body_desc){.position = places[i], .material.damping_ratio = 0.5f});
    for (int second = 0; second < 10 && heap_sleepers(&h) < 3; second++) heap_run(&h, 1);
    assert_int_equal(heap_sleepers(&h), 3);
    return h;
}

static bool is_asleep(const heap *h, uint32_t body) { return lmb_body_data(h->world, h->bodies[body]).asleep; }

TEST(sleepers_keep_their_bits_when_the_same_settings_are_written) {
    lmb_collider_id floor;
    heap h = sleeping_heap(&floor);
    uint64_t hash = lmb_world_hash(h.world);
    for (int step = 0; step < 10; step++) {
        lmb_world_desc settings = lmb_world_settings(h.world);
        expect(lmb_world_set_settings(h.world, &settings, NULL));
        expect(lmb_body_set_material(h.world, h.bodies[0], &(lmb_soft_material){.damping_ratio = 0.5f}, NULL));
        expect(lmb_body_move_pins(h.world, h.bodies[0], lmb_v3(0, 0.25f, 0), (lmb_quat){0}, NULL));
        heap_run(&h, STEP);
        assert_int_equal(heap_sleepers(&h), 3);
    }
    assert_int_equal(lmb_world_hash(h.world), hash);
    heap_finish(&h);
}

enum { LOCAL_DISTURBANCES = 8, DISTURBANCES = 12 };

/* The first few are to the lower cube of the column, or next to it. */
static bool disturb(heap *h, lmb_collider_id floor, int how) {
    lmb_world *world = h->world;
    lmb_body_id body = h->bodies[0];
    lmb_vec3 side = {0.25f, 0.25f, 0};
    switch (how) {
    case 0: return lmb_body_poke(world, body, side, 0, lmb_v3(-1, 0, 0), NULL);
    case 1: return lmb_body_grab(world, body, side, 0, NULL);
    case 2: return lmb_body_move_pins(world, body, side, (lmb_quat){0}, NULL);
    case 3: return lmb_body_set_material(world, body, &(lmb_soft_material){.softness = 2}, NULL);
    case 4: return lmb_body_teleport(world, body, lmb_v3(-9, 0.25f, 0), (lmb_quat){0}, true, NULL);
    case 5: lmb_world_remove_body(world, body); return true;
    case 6: return heap_add(h, CUBE, (lmb_body_desc){.position = {-0.55f, 0.25f, 0}, .velocity.x = 3});
    case 7:
        return lmb_world_add_collider(
            world, &(lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE, .position = side, .radius = 0.1f}, NULL, NULL);
    case 8: return lmb_world_set_settings(world, &(lmb_world_desc){.wind.x = 1}, NULL);
    case 9: return lmb_world_set_settings(world, &(lmb_world_desc){.disable_sleep = true}, NULL);
    case 10: return lmb_collider_move(world, floor, lmb_v3(0, -1, 0), (lmb_quat){0}, 1, NULL);
    default: lmb_world_remove_collider(world, floor); return true;
    }
}

TEST(a_disturbance_wakes_its_island_and_no_other) {
    for (int how = 0; how < DISTURBANCES; how++) {
        lmb_collider_id floor;
        heap h = sleeping_heap(&floor);
        expect(disturb(&h, floor, how));
        heap_run(&h, STEP);
        expect_that(!is_asleep(&h, 1) && is_asleep(&h, 2) == (how < LOCAL_DISTURBANCES), "disturbance %d", how);
        heap_finish(&h);
    }
}

TEST(a_slow_drifter_stays_awake) {
    heap h = heap_start((lmb_world_desc){.disable_gravity = true});
    heap_add(&h, CUBE, (lmb_body_desc){.velocity.x = 2e-4f});
    heap_run(&h, 3);
    expect_near(heap_center(&h, 0).x, 6e-4, 1e-5);
    heap_finish(&h);
}

TEST(a_slow_pendulum_stays_awake_at_the_top_of_its_swing) {
    const lmb_vec3 ends[] = {{0, 0, 0}, {1, -10, 0}};
    lmb_rest_shape *shape = lmb_rest_shape_from_particles(
        &(lmb_particles_desc){.positions = ends, .particle_count = 2, .edges = (uint32_t[]){0, 1}, .edge_count = 1},
        NULL);
    heap h = heap_start((lmb_world_desc){0});
    heap_add(&h, CUBE,
             (lmb_body_desc){.shape = shape,
                             .material.damping_ratio = LMB_ZERO,
                             .pinned_particles = &(uint32_t){0},
                             .pinned_particle_count = 1});
    for (int step = 0; step < 600; step++) {
        heap_run(&h, STEP);
        expect(!is_asleep(&h, 0));
    }
    heap_finish(&h);
    lmb_rest_shape_unref(shape);
}

/* Saves the world, and expects the same to follow from there twice. The new body must go again with the restore. */
static void expect_same_rerun(heap *h, lmb_collider_id floor, int how) {
    size_t capacity = 1 << 20, size;
    void *bytes = malloc(capacity);
    lmb_error error;
    expect_ok(lmb_world_save(h->world, bytes, capacity, &size, &error), &error);
    uint64_t hashes[2];
    for (int run = 0; run < 2; run++) {
        if (run) expect_ok(lmb_world_restore(h->world, bytes, size, &error), &error);
        heap_run(h, 2 * STEP);
        expect(disturb(h, floor, how));
        heap_run(h, 0.3);
        hashes[run] = lmb_world_hash(h->world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    free(bytes);
}

TEST(a_restored_heap_reruns_the_same_asleep_or_in_contact) {
    lmb_collider_id floor;
    heap h = sleeping_heap(&floor);
    expect_same_rerun(&h, floor, 6);
    expect_same_rerun(&h, floor, 0);
    heap_finish(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sleepers_keep_their_bits_when_the_same_settings_are_written),
        cmocka_unit_test(a_disturbance_wakes_its_island_and_no_other),
        cmocka_unit_test(a_slow_drifter_stays_awake),
        cmocka_unit_test(a_slow_pendulum_stays_awake_at_the_top_of_its_swing),
        cmocka_unit_test(a_restored_heap_reruns_the_same_asleep_or_in_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
