#include "colliders/props.h"
#include "support/watch.h"

#include <limber/snapshot.h>
#include <stdlib.h>

/* A plank with a mass lies on two bodies, which stand on a turning mesh, and a pellet and a pusher come at them. */
typedef struct yard {
    rig r;
    lmb_collider_id plank, pusher;
} yard;

static yard yard_start(prop kind, const lmb_context *context) {
    lmb_body_desc body = {.position = {-0.4f, prop_depth(kind) + 0.05f, 0}};
    yard y = {.r = prop_start(kind, (lmb_world_desc){.context = context}, body)};
    body.position.x = 0.4f;
    add_twin(&y.r, body);
    soup deck = sheet_soup(5, 6);
    lmb_collider_desc desc = mesh_collider(&deck);
    desc.angular_velocity.y = 0.5f;
    add_collider(&y.r, desc);
    soup_free(&deck);
    desc = box_collider(lmb_v3(0, 2 * prop_depth(kind) + 0.15f, 0), lmb_v3(0.7f, 0.05f, 0.1f));
    desc.mass = 2;
    y.plank = add_collider(&y.r, desc);
    add_collider(&y.r, (lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE,
                                           .radius = 0.01f,
                                           .mass = 0.01f,
                                           .position = {0.42f, 1.5f, 0.17f},
                                           .velocity.y = -5});
    y.pusher = add_collider(&y.r, box_collider(lmb_v3(-1.2f, 0, 0), lmb_v3(0.5f, 0.5f, 0.5f)));
    expect(lmb_collider_move(y.r.world, y.pusher, lmb_v3(-0.9f, 0, 0), (lmb_quat){0}, 0.4f, NULL));
    return y;
}

static void yard_run(yard *y, int steps) {
    for (int step = 0; step < steps; step++) {
        pull_down(y->r.world, y->plank);
        expect(lmb_world_step(y->r.world, STEP, NULL));
    }
}

/* Takes the impulses and events. */
static uint64_t yard_hash(yard *y) {
    uint64_t hash = lmb_world_hash(y->r.world);
    for (lmb_collider_id id = {0}; (id = lmb_world_next_collider(y->r.world, id)).generation;) {
        lmb_impulse impulse = lmb_collider_take_impulse(y->r.world, id);
        lmb_transform place = lmb_collider_place(y->r.world, id, 0.5f);
        hash = hash_bytes(hash_bytes(hash, &impulse, sizeof impulse), &place, sizeof place);
    }
    int count = 0;
    for (lmb_contact_event event; lmb_world_take_contact_event(y->r.world, &event); count++)
        hash = hash_bytes(hash, &event, sizeof event);
    expect(count >= 4);
    return hash;
}

static uint64_t run_yards(const lmb_context *context) {
    uint64_t hash = 0;
    for (prop kind = PROP_JELLY; kind <= PROP_CLOTH; kind++) {
        yard y = yard_start(kind, context);
        yard_run(&y, 25);
        hash ^= yard_hash(&y);
        rig_finish(&y.r);
    }
    return hash;
}

TEST(bodies_colliders_impulses_and_events_have_the_same_bits_everywhere) { expect_same_bits_everywhere(run_yards); }

TEST(a_restored_world_repeats_them_and_no_step_allocates) {
    lmb_error error;
    for (prop kind = 0; kind < PROP_COUNT; kind++) {
        watch watched;
        watch_start(&watched, NULL);
        yard y = yard_start(kind, watched.context), other = yard_start(kind, NULL);
        size_t allocations = watched.allocations, size = 1 << 20;
        void *bytes = malloc(size);
        yard_run(&y, 15);
        expect(watched.allocations == allocations);
        expect_ok(lmb_world_save(y.r.world, bytes, size, &size, &error), &error);
        yard_run(&y, 25);
        uint64_t first = yard_hash(&y);
        lmb_world_remove_collider(y.r.world, y.pusher);
        for (yard *again = &y; again; again = again == &y ? &other : NULL) {
            expect_ok(lmb_world_restore(again->r.world, bytes, size, &error), &error);
            yard_run(again, 25);
            expect_that(yard_hash(again) == first, "kind %d differs", kind);
            rig_finish(&again->r);
        }
        free(bytes);
        watch_finish(&watched);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_colliders_impulses_and_events_have_the_same_bits_everywhere),
        cmocka_unit_test(a_restored_world_repeats_them_and_no_step_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
