#include "colliders/props.h"

static bool same_body(lmb_body_id a, lmb_body_id b) { return a.index == b.index && a.generation == b.generation; }

static lmb_contact_event next_event(const rig *r, lmb_contact_event_kind kind) {
    lmb_contact_event event;
    expect(lmb_world_take_contact_event(r->world, &event));
    expect(event.kind == kind);
    return event;
}

static void expect_no_event(const rig *r) {
    lmb_contact_event event;
    expect_that(!lmb_world_take_contact_event(r->world, &event), "there is an event of kind %d", event.kind);
}

TEST(a_landing_is_one_event_with_its_point_normal_and_impulse) {
    rig r = prop_start(
        PROP_CLOTH, (lmb_world_desc){.disable_gravity = true},
        (lmb_body_desc){.position = {3, 0.52f, -2}, .velocity.y = -2, .material = {.mass = 3, .air_drag = LMB_ZERO}});
    lmb_collider_id floor = add_collider(&r, (lmb_collider_desc){0});
    rig_run(&r, 0.2);
    expect_no_event(&r);
    rig_run(&r, 0.1);
    lmb_contact_event event = next_event(&r, LMB_CONTACT_BEGAN);
    expect(same_body(event.body, r.body) && event.collider.generation == floor.generation &&
           !event.other_body.generation);
    expect_near_vec3(event.point, lmb_v3(3, 0, -2), 0.005);
    expect_near_vec3(event.normal, lmb_v3(0, 1, 0), 1e-5);
    expect_near(event.impulse, 3 * 2, 0.01);
    rig_finish(&r);
}

TEST(every_kind_touches_once_through_its_rest_and_lets_go_when_the_floor_is_removed) {
    for (prop kind = 0; kind < PROP_COUNT; kind++) {
        rig r = prop_start(kind, (lmb_world_desc){0}, (lmb_body_desc){.position.y = prop_depth(kind) + 0.001f});
        lmb_collider_id floor = add_collider(&r, (lmb_collider_desc){0});
        rig_run(&r, 6);
        next_event(&r, LMB_CONTACT_BEGAN);
        expect_no_event(&r);
        lmb_world_remove_collider(r.world, floor);
        rig_run(&r, STEP);
        expect(next_event(&r, LMB_CONTACT_ENDED).collider.generation == floor.generation);
        expect_no_event(&r);
        rig_finish(&r);
    }
}

TEST(events_wait_in_order_of_time_and_then_of_id) {
    lmb_body_desc desc = {.position.y = 2, .velocity.y = -3};
    rig r = prop_start(PROP_JELLY, (lmb_world_desc){.disable_gravity = true}, desc);
    desc.position = lmb_v3(4, 0.5f, 0);
    lmb_body_id second = add_twin(&r, desc);
    desc.position.x = -4;
    lmb_body_id third = add_twin(&r, desc), order[] = {second, third, second, third, r.body, r.body};
    add_collider(&r, (lmb_collider_desc){0});
    rig_run(&r, 0.15);
    /* Growing the lists must keep what waits. */
    for (int i = 0; i < 100; i++) add_collider(&r, box_collider(lmb_v3(0, -9, 0), lmb_v3(1, 1, 1)));
    rig_run(&r, 1.5);
    for (int i = 0; i < 6; i++)
        expect(same_body(next_event(&r, i < 2 || i == 4 ? LMB_CONTACT_BEGAN : LMB_CONTACT_ENDED).body, order[i]));
    expect_no_event(&r);
    rig_finish(&r);
}

TEST(a_full_queue_keeps_the_newest_events) {
    rig r = prop_start(PROP_CLOTH, (lmb_world_desc){0}, (lmb_body_desc){0});
    lmb_collider_id floor = {0};
    for (int i = 0; i < 200; i++) {
        lmb_world_remove_collider(r.world, floor);
        floor = add_collider(&r, (lmb_collider_desc){.position.y = 0.02f * (float)i, .velocity.y = 1.2f});
        rig_run(&r, STEP);
    }
    lmb_contact_event event = {0};
    int count = 0;
    while (lmb_world_take_contact_event(r.world, &event)) count++;
    expect(count == 256 && event.kind == LMB_CONTACT_BEGAN && event.collider.generation == floor.generation);
    rig_finish(&r);
}

TEST(two_bodies_that_meet_make_one_event) {
    rig r = prop_start(PROP_JELLY, (lmb_world_desc){.disable_gravity = true}, (lmb_body_desc){0});
    lmb_body_id other = add_twin(&r, (lmb_body_desc){.position.x = 0.7f, .velocity.x = -2});
    rig_run(&r, 0.15);
    lmb_contact_event event = next_event(&r, LMB_CONTACT_BEGAN);
    expect(same_body(event.body, r.body) && same_body(event.other_body, other) && !event.collider.generation);
    expect_near_vec3(event.point, lmb_v3(0.25f, 0, 0), 0.05);
    expect_near_vec3(event.normal, lmb_v3(-1, 0, 0), 0.1);
    expect_no_event(&r);
    lmb_world_remove_body(r.world, other);
    rig_run(&r, STEP);
    expect(same_body(next_event(&r, LMB_CONTACT_ENDED).other_body, other));
    rig_finish(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_landing_is_one_event_with_its_point_normal_and_impulse),
        cmocka_unit_test(every_kind_touches_once_through_its_rest_and_lets_go_when_the_floor_is_removed),
        cmocka_unit_test(events_wait_in_order_of_time_and_then_of_id),
        cmocka_unit_test(a_full_queue_keeps_the_newest_events),
        cmocka_unit_test(two_bodies_that_meet_make_one_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
