/* A body keeps room for meeting others only once there are any. */
#include "soft_thin/laundry.h"
#include "support/watch.h"

static lmb_rest_shape *shape_of(soup surface, lmb_soft_kind kind) {
    lmb_error error = {0};
    lmb_mesh *mesh = soup_mesh(&surface, NULL);
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(&(lmb_soft_surface_desc){.kind = kind, .mesh = mesh}, &error);
    expect_ok(shape, &error);
    lmb_mesh_unref(mesh);
    soup_free(&surface);
    return shape;
}

/* Per particle, for each of that many sheets in a world. */
static double bytes_of_sheets(int count, bool self_collision) {
    lmb_body_desc desc = {.shape = shape_of(level_square(2, 63), LMB_SOFT_CLOTH), .self_collision = self_collision};
    watch watched;
    watch_start(&watched, NULL);
    lmb_error error = {0};
    laundry l = laundry_start((lmb_world_desc){.context = watched.context}, false);
    for (int i = 0; i < count; i++) expect_ok(lmb_world_add_body(l.world, &desc, NULL, &error), &error);
    double bytes = (double)watched.live_bytes / count / (64 * 64);
    laundry_finish(&l);
    watch_finish(&watched);
    lmb_rest_shape_unref(desc.shape);
    return bytes;
}

TEST(a_lone_sheet_keeps_no_room_for_contact) {
    double alone = bytes_of_sheets(1, false);
    expect_between(alone, 1, 400);
    expect_between(bytes_of_sheets(2, false) - alone, 1, 900);
    expect_between(bytes_of_sheets(1, true) - alone, 1, 1800);
}

/* Each of the second body's allocations is refused in turn, among them those that give the first its room. */
static void land_after_refusals(bool sheet_first) {
    lmb_bounds rim[2] = {{{-1, -1, -1}, {-0.49f, 1, 1}}, {{0.49f, -1, -1}, {1, 1, 1}}};
    lmb_body_desc descs[2] = {
        {.shape = shape_of(ball(0.1f, 4), LMB_SOFT_BALLOON), .position.y = 0.2f},
        {.shape = shape_of(level_square(1, 4), LMB_SOFT_CLOTH), .pin_boxes = rim, .pin_box_count = 2}};
    watch watched;
    watch_start(&watched, NULL);
    lmb_error error = {0};
    laundry l = laundry_start((lmb_world_desc){.context = watched.context}, false);
    expect_ok(lmb_world_add_body(l.world, &descs[sheet_first], &l.items[sheet_first], &error), &error);
    laundry_run(&l, 1);
    for (size_t n = 1;; n++) {
        watched.refuse_at = watched.allocations + n;
        if (lmb_world_add_body(l.world, &descs[!sheet_first], &l.items[!sheet_first], &error)) break;
        expect(error.code == LMB_ERROR_MEMORY);
    }
    size_t allocations = watched.allocations;
    laundry_run(&l, 40);
    expect(watched.allocations == allocations);
    expect_between(laundry_center(&l, 0).y, -0.1, 0.2);
    laundry_finish(&l);
    watch_finish(&watched);
    for (int i = 0; i < 2; i++) lmb_rest_shape_unref(descs[i].shape);
}

TEST(a_sheet_holds_a_ball_whichever_came_first_and_however_often_memory_ran_out) {
    land_after_refusals(true);
    land_after_refusals(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_sheet_keeps_no_room_for_contact),
        cmocka_unit_test(a_sheet_holds_a_ball_whichever_came_first_and_however_often_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
