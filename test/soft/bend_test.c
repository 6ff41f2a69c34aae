/* Hinges are solved in every substep where those are long, and their forces are held over several where they are short.
 */
#include "soft/rig.h"
#include "support/watch.h"

/* At the first count these hinges are solved in each substep. The others hold them for 2 to 10, evenly and not. */
static const uint32_t SUBSTEPS[] = {24, 61, 100, 200};
enum { SUBSTEP_CHOICES = sizeof SUBSTEPS / sizeof *SUBSTEPS };

static soup strip(void) {
    soup sheet = {0};
    soup_add_sheet(&sheet, lmb_v3(0, 0, 0), lmb_v3(0.4f, 0, 0), lmb_v3(0, 0, -0.4f), 8, 8);
    return sheet;
}

static rig stiff_sheet(const soup *sheet, lmb_world_desc world, lmb_body_desc body) {
    body.material =
        (lmb_soft_material){.density = 1000, .bend_stiffness = 1, .damping_ratio = LMB_ZERO, .air_drag = LMB_ZERO};
    return rig_start(&(rig_desc){.world = world, .surface = sheet, .kind = LMB_SOFT_CLOTH, .body = body});
}

/* Let go level, it swings to twice q L⁴ / 8 D in half a period of 3.516 √(D / m L⁴), and never further. */
TEST(a_clamped_sheet_swings_as_a_beam_does_at_any_number_of_substeps) {
    soup sheet = strip();
    lmb_bounds clamp = {{-1, -1, -1}, {-0.15f, 1, 1}}, tip = {{0.2f, -9, -9}, {0.2f, 9, 9}};
    double sag = GRAVITY * pow(0.375, 4) / 8, half_period = LMB_PI / 3.516 * 0.375 * 0.375;
    for (int i = 0; i < SUBSTEP_CHOICES; i++) {
        rig r = stiff_sheet(&sheet, (lmb_world_desc){.substeps = SUBSTEPS[i]},
                            (lmb_body_desc){.pin_boxes = &clamp, .pin_box_count = 1});
        double deepest = 0, when = 0;
        for (int step = 1; step <= 120; step++) {
            rig_run(&r, STEP);
            double depth = -rig_mean_shift(&r, &sheet, tip).y;
            if (step * STEP < 2 * half_period && depth > deepest) deepest = depth, when = step * STEP;
            expect_between(depth, -0.1 * sag, 1.05 * deepest);
        }
        expect_near(deepest, 2 * sag, 0.4 * sag);
        expect_near(when, half_period, STEP + 0.1 * half_period);
        rig_finish(&r);
    }
    soup_free(&sheet);
}

static uint64_t spin_freely(const lmb_context *context, uint32_t substeps, double seconds) {
    soup sheet = strip();
    lmb_body_desc thrown = {.velocity = {1, 2, 3}, .angular_velocity = {9, 3, -6}};
    rig r = stiff_sheet(&sheet, (lmb_world_desc){.context = context, .substeps = substeps, .disable_gravity = true},
                        thrown);
    rig_run(&r, seconds);
    expect_near_vec3(rig_velocity(&r), thrown.velocity, 1e-3);
    expect_between(rig_distortion(&r, &sheet), 0, 0.02);
    uint64_t hash = lmb_world_hash(r.world);
    rig_finish(&r);
    soup_free(&sheet);
    return hash;
}

TEST(a_tumbling_sheet_keeps_its_momentum_and_its_shape) {
    for (int i = 0; i < SUBSTEP_CHOICES; i++) spin_freely(NULL, SUBSTEPS[i], 2);
}

static uint64_t spin_both_ways(const lmb_context *context) {
    return spin_freely(context, SUBSTEPS[0], 2 * STEP) ^ spin_freely(context, SUBSTEPS[1], 2 * STEP);
}

TEST(hinges_give_the_same_bits_everywhere_held_or_not) { expect_same_bits_everywhere(spin_both_ways); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clamped_sheet_swings_as_a_beam_does_at_any_number_of_substeps),
        cmocka_unit_test(a_tumbling_sheet_keeps_its_momentum_and_its_shape),
        cmocka_unit_test(hinges_give_the_same_bits_everywhere_held_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
