/* Real models, dropped with no option but `--soft jelly`. */
#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"

#include <unistd.h>

static double height_of(const pose *taken) { return taken->bounds.max.y - taken->bounds.min.y; }

static const pose *jelly_at(double time) { return take_pose("model.obj --soft jelly --time %.17g", time); }

static void expect_falls_squashes_and_settles(const char *name) {
    unlink(scratch_path("model.obj"));
    expect(symlink(shared_model(name), scratch_path("model.obj")) == 0);
    const pose *start = jelly_at(0), *end = jelly_at(3);
    double size = lmb_bounds_size(start->bounds);
    expect_near(start->bounds.min.y / size, 1.0 / 3, 1e-4);
    expect_near(jelly_at(0.25)->bounds.min.y / size, 1.0 / 3 - 9.81 * 0.25 * 0.25 / 2, 0.01);

    double flattest = INFINITY; /* It lands at 0.26 s. */
    for (int step = 18; step <= 24; step += 2) flattest = fmin(flattest, height_of(jelly_at(step / 60.0)));
    expect_between(flattest / height_of(start), 0.3, 0.92);

    expect_between(end->bounds.min.y / size, -0.005, 0.005);
    expect_between(height_of(end) / height_of(start), 0.9, 1); /* On its feet. */
    /* Still: under a pixel's motion in a tenth of a second, in a picture where it is 500 across. */
    expect_between(pose_distance(jelly_at(2.9), 1, end) / size, 0, 0.002);
}

TEST(the_cow_falls_squashes_and_settles) { expect_falls_squashes_and_settles("obj/spot/spot_triangulated.obj"); }
TEST(the_teapot_falls_squashes_and_settles) { expect_falls_squashes_and_settles("obj/teapot.obj"); }
TEST(the_bunny_falls_squashes_and_settles) { expect_falls_squashes_and_settles("obj/stanford-bunny.obj"); }

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cow_falls_squashes_and_settles),
        cmocka_unit_test(the_teapot_falls_squashes_and_settles),
        cmocka_unit_test(the_bunny_falls_squashes_and_settles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
