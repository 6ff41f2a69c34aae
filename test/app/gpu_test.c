/* `--gpu` with soft bodies, in each command that writes a file. */
#include "app/models.h"
#include "app/program.h"
#include "io/movie.h"
#include "support/expect.h"
#include "support/files.h"

#include <stdlib.h>

TEST(a_pose_agrees_with_the_cpus_but_not_to_the_bit) {
    static const char *const kinds[] = {"cloth --wind 3,0,0", "poke"};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const pose *start = take_pose("lump.obj --soft %s", kinds[k]),
                   *cpu = take_pose("lump.obj --soft %s --time 0.24", kinds[k]);
        double size = lmb_bounds_size(start->bounds);
        expect(pose_distance(cpu, 1, start) / size > 0.02);
        expect_between(pose_distance(take_pose("lump.obj --soft %s --time 0.24 --gpu", kinds[k]), 1, cpu) / size, 1e-9,
                       1e-4);
    }
}

TEST(a_bake_plays_as_the_cpus_does) {
    limber("bake lump.obj --soft cloth --seconds 0.2 --as morphs -o cpu.glb");
    limber("bake lump.obj --soft cloth --seconds 0.2 --as morphs -o gpu.glb --gpu");
    const pose *cpu = take_pose("cpu.glb --time 0.19");
    expect(pose_distance(cpu, 1, take_pose("cpu.glb")) > 0.1);
    expect_between(pose_distance(take_pose("gpu.glb --time 0.19"), 1, cpu), 0, 0.01);
}

TEST(a_picture_is_the_cpus) {
    movie pictures[2];
    for (int gpu = 0; gpu < 2; gpu++) {
        limber("render lump.obj --soft poke --time 0.3 --size 64x64 -o a.png %s", gpu ? "--gpu" : "");
        pictures[gpu] = read_movie(scratch_path("a.png"));
    }
    expect_between(mean_difference(pictures[0].pixels, pictures[1].pixels, 64 * 64), 0, 0.05);
    free(pictures[0].pixels), free(pictures[1].pixels);
}

static void pretend_to_be_old(void) { setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1); }

TEST(what_stays_on_the_cpu_is_named) {
    expect_failure(run_limber("pose lump.obj --soft balloon --time 0.1 --gpu -o a.obj"), 0,
                   "the GPU path lacks pressure");
    expect_failure(run_limber("pose slider.gltf --spring mast --gpu -o a.obj"), 0, "the GPU path lacks spring bones");
    expect_failure(run_limber("pose lump.obj --gpu -o a.obj"), 0, "--gpu has no effect");
    expect_failure(finish_limber(start_limber("pose lump.obj --soft jelly --gpu -o a.obj", pretend_to_be_old)), 0,
                   "soft bodies stay on the CPU: the current context is version 3.3");
}

int main(void) {
    if (!LIMBER_WITH_GL) return 77;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_agrees_with_the_cpus_but_not_to_the_bit),
        cmocka_unit_test(a_bake_plays_as_the_cpus_does),
        cmocka_unit_test(a_picture_is_the_cpus),
        cmocka_unit_test(what_stays_on_the_cpu_is_named),
    };
    return cmocka_run_group_tests(tests, write_models, NULL);
}
