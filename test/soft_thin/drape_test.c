#include "drape.h"
#include "support/expect.h"

TEST(the_benchmarks_drape_ends_with_no_edge_through_a_face) {
    lmb_error error = {0};
    void *drape = drape_limber.create(NULL, NULL, &error);
    expect_ok(drape, &error);
    for (int i = 0; i < BENCH_STEPS; i++) expect_ok(drape_limber.step(drape, &error), &error);
    expect_near(drape_limber.error(drape), 0, 0);
    drape_limber.destroy(drape);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_benchmarks_drape_ends_with_no_edge_through_a_face)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
