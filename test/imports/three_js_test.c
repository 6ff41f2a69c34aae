/* Generated FBX files against three.js's reading of them. */
#include "points.h"
#include "rig_files.h"
#include "support/child.h"

#include <stdio.h>

enum { FILES = 12, FIXED_ARGUMENTS = 3 };

TEST(folding_the_helper_nodes_keeps_the_motion) {
    const char *arguments[FIXED_ARGUMENTS + FILES + 1] = {"node", LIMBER_SOURCE_DIR "/test/judges/pose-fbx.js",
                                                          "0,0.25,0.5,0.75"};
    const char **paths = arguments + FIXED_ARGUMENTS;
    char name[512];
    for (int i = 0; i < FILES; i++) {
        snprintf(name, sizeof name, "rig%d.fbx", i);
        /* three.js adds a geometric translation to the offsets of a morph target, so no file has both. */
        paths[i] = save_fbx_rig(name, (fbx_options){.seed = (uint64_t)i + 1,
                                                    .post_rotations = i & 1,
                                                    .geometric_offset = i & 2,
                                                    .morphs = (i & 6) == 4});
    }
    assert_int_equal(run_to_end(arguments), 0);
    for (int i = 0; i < FILES; i++) {
        loaded in;
        excuse_assimps_leak(true);
        load(&in, paths[i]);
        excuse_assimps_leak(false);
        for (int key = 0; key < RIG_KEYS - 1; key++) {
            snprintf(name, sizeof name, "%s.%d.obj", paths[i], key);
            double apart = points_apart(points_posed(in.model, "0", key * 0.25), points_of_obj(name, 0.01f));
            expect_that(apart < 1e-4, "%s is off by %g of its size", name, apart);
        }
        unload(&in);
    }
}

int main(void) {
    require_node_judges();
    require_assimp_for(scratch_text("any.fbx", "FBX"));
    const struct CMUnitTest tests[] = {cmocka_unit_test(folding_the_helper_nodes_keeps_the_motion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
