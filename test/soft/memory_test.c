/* What a cloth made from a mesh holds: its shape, its body and their world. */
#include "soft/rig.h"
#include "support/random.h"
#include "support/watch.h"

/* It frees the soup. */
static double bytes_a_particle(soup sheet) {
    soup drawn = sheet;
    drawn.tangents = NULL;
    watch watched;
    watch_start(&watched, NULL);
    lmb_error error = {0};
    lmb_world_desc settings = {.context = watched.context};
    lmb_rest_shape *shape = make_shape(&(rig_desc){settings, &drawn, .kind = LMB_SOFT_CLOTH}, &error);
    lmb_world *world = lmb_world_create(&settings, &error);
    expect_ok(shape && world && lmb_world_add_body(world, &(lmb_body_desc){.shape = shape}, NULL, &error), &error);
    size_t allocations = watched.allocations;
    for (int step = 0; step < 3; step++) expect_ok(lmb_world_step(world, STEP, &error), &error);
    expect(watched.allocations == allocations);
    double bytes = (double)watched.live_bytes / sheet.vertex_count;
    lmb_world_destroy(world);
    lmb_rest_shape_unref(shape);
    watch_finish(&watched);
    soup_free(&sheet);
    return bytes;
}

TEST(a_grid_with_normals_holds_at_most_400_bytes_a_particle) {
    expect_between(bytes_a_particle(sheet_soup(2, 63)), 1, 400);
    expect_between(bytes_a_particle(sheet_soup(1.3f, 70)), 1, 400);
    expect_between(bytes_a_particle(sheet_soup(5, 100)), 1, 400);
}

/* No two of its edges or hinges are alike, so each keeps its own rest measures. */
TEST(a_rumpled_sheet_holds_at_most_500) {
    soup sheet = sheet_soup(2, 63);
    uint64_t seed = 3;
    for (uint32_t v = 0; v < sheet.vertex_count; v++)
        sheet.positions[v] = lmb_v3_add(sheet.positions[v], random_vec3(&seed, -0.008f, 0.008f));
    expect_between(bytes_a_particle(sheet), 1, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_with_normals_holds_at_most_400_bytes_a_particle),
        cmocka_unit_test(a_rumpled_sheet_holds_at_most_500),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
