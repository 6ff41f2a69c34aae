/* Physical materials in scene files. */
#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_beam(unsigned long substeps) {
    char scene[512], setting[64] = "";
    if (substeps) snprintf(setting, sizeof setting, "\"substeps\": %lu, ", substeps);
    snprintf(scene, sizeof scene,
             "{\"version\": 1, %s\"objects\": [{\"model\": \"beam.obj\", \"soft\": {\"kind\": \"jelly\", "
             "\"density\": 1000, \"young_modulus\": 1e8, \"poisson_ratio\": 0.3, \"cell_size\": 0.025, "
             "\"pin\": [{\"min\": [-0.01, -1, -1], \"max\": [0.001, 1, 1]}]}}]}",
             setting);
    scratch_text("beam.json", scene);
    scratch_text("beam.obj", "v 0 0 0\nv 1 0 0\nv 1 .1 0\nv 0 .1 0\nv 0 0 .1\nv 1 0 .1\nv 1 .1 .1\nv 0 .1 .1\n"
                             "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
}

TEST(a_stiff_cantilever_warns_and_sags_as_theory_says_with_the_substeps_named) {
    write_beam(0);
    outcome ran = run_limber("pose beam.json --time 0.05 -o soft.obj");
    const char *advice = strstr(ran.err, "softer than asked; ");
    expect_that(ran.status == 0 && advice, "%s", ran.err);
    write_beam(strtoul(strchr(advice, ';') + 1, NULL, 10));
    expect_near(-take_pose("beam.json --time 1.2")->bounds.min.y, 0.0147, 0.2 * 0.0147);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stiff_cantilever_warns_and_sags_as_theory_says_with_the_substeps_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
