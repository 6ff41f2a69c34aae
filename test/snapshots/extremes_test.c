/* Random scenes with wild settings stay finite, and never hold more energy than was put in. */
#include "random_scene.h"

#include <stdio.h>

enum { STEPS = 600 };

/* The speed at which overlaps are eased apart, in m/s. */
#define EASING_SPEED 1.0

/* Speeds stand for energy per kilogram, as v² ÷ 2. */
typedef struct ledger {
    double fallen; /* What gravity can have given: it has acted along the way of the fastest body. */
    double reach;  /* How far anything can have gone. */
} ledger;

typedef struct reading {
    double speed, drift; /* The root mean square by mass, and that of the centre. */
    double extent;
} reading;

static reading read_body(lmb_body_view body) {
    double mass = 0, squares = 0, momentum[3] = {0};
    for (uint32_t i = 0; i < body.particle_count; i++) {
        lmb_vec4 at = body.positions[i], v = body.velocities[i];
        double own = at.w > 0 ? 1 / (double)at.w : 0 * (at.x + at.y + at.z);
        mass += own;
        squares += own * ((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z) + 0 * (at.x + at.y + at.z);
        momentum[0] += own * v.x, momentum[1] += own * v.y, momentum[2] += own * v.z;
    }
    if (mass == 0) mass = 1;
    return (reading){sqrt(squares / mass), hypot(hypot(momentum[0], momentum[1]), momentum[2]) / mass,
                     lmb_v3_length(lmb_v3_sub(body.bounds.max, body.bounds.min))};
}

/* Every kick may have gone to the same body. Whatever is driven, be it a collider, a root, the wind or a clip, gives
 * at most twice its speed in a bounce; and a light body that a heavy one strikes takes twice the speed of that. */
static double allowed_speed(const random_scene *scene, const ledger *put_in) {
    double driven = 3 * scene->speed + 4 * scene->size + EASING_SPEED;
    double energy = put_in->fallen + (scene->kicks + 4) * (double)scene->speed * scene->speed / 2;
    energy += (double)scene->tug * scene->tug / 2;
    return 2 * (sqrt(2 * energy) + 2 * driven);
}

static bool is_finite(const lmb_vertices *part) {
    float sum = 0;
    for (uint32_t v = 0; part->positions && v < part->count; v++)
        sum += 0 * (part->positions[v].x + part->positions[v].y + part->positions[v].z);
    for (uint32_t v = 0; part->normals && v < part->count; v++)
        sum += 0 * (part->normals[v].x + part->normals[v].y + part->normals[v].z);
    return sum == 0 && part->visible;
}

/* Of one that bodies can push. Its spin counts at its least inertia. */
static double fastest_collider(const lmb_world *world) {
    double fastest = 0;
    for (lmb_collider_id id = {0}; (id = lmb_world_next_collider(world, id)).generation;) {
        const lmb_collider_desc *desc = lmb_collider_data(world, id);
        if (desc->mass == 0) continue;
        double arm = sqrt((double)lmb_min(lmb_min(desc->inertia.x, desc->inertia.y), desc->inertia.z) / desc->mass);
        double speed = hypot(lmb_v3_length(desc->velocity), arm * lmb_v3_length(desc->angular_velocity));
        if (!(speed <= fastest)) fastest = speed;
    }
    return fastest;
}

/* The largest share of its bound that anything has reached; NaN if something is not finite. */
static double strain_on_bounds(const random_scene *scene, ledger *put_in, int step) {
    const lmb_stage *stage = scene->stage;
    const lmb_world *world = lmb_stage_world(stage);
    double allowed = allowed_speed(scene, put_in), worst = fastest_collider(world) / allowed, drift = 0;
    if (!(worst <= 1)) {
        printf("seed %d, step %d: a collider moves at %g m/s, of %g allowed\n", (int)scene->seed, step, worst * allowed,
               allowed);
        return worst;
    }
    put_in->reach += allowed * scene->step_seconds;
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;)
        for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
            lmb_body_view body = lmb_body_data(world, lmb_actor_body(stage, id, p));
            reading now = read_body(body);
            double share = fmax(now.speed / allowed, now.extent / (8 * scene->size + 2 * put_in->reach));
            if (!is_finite(lmb_actor_vertices(stage, id, p)) || isnan(now.speed + now.extent)) share = NAN;
            drift = fmax(drift, now.drift);
            worst = fmax(worst, share);
            if (share <= 1) continue;
            printf("seed %d, step %d: %s of \"%s\" moves at %g m/s, of %g allowed, and is %g m across, from about %g\n",
                   (int)scene->seed, step,
                   body.shape ? lmb_soft_kind_name(lmb_rest_shape_data(body.shape)->kind) : "a part",
                   lmb_actor_name(stage, id), now.speed, allowed, now.extent, scene->size);
            return share;
        }
    put_in->fallen += lmb_v3_length(lmb_world_settings(world).gravity) * drift * scene->step_seconds;
    return worst;
}

static double run_scene(const props *all, uint64_t seed) {
    random_scene scene = random_scene_make(all, seed, NULL);
    ledger put_in = {0};
    double worst = 0;
    for (int step = 0; step < STEPS && worst <= 1; step++) {
        random_scene_meddle(&scene, step);
        expect_ok(lmb_stage_update(scene.stage, scene.step_seconds, &error), &error);
        double share = strain_on_bounds(&scene, &put_in, step);
        if (!(share <= worst)) worst = share;
    }
    lmb_stage_destroy(scene.stage);
    return worst;
}

TEST(random_scenes_with_extreme_settings_stay_finite_and_bounded) {
    props all = props_make();
    int first = setting("LIMBER_FIRST_SEED", 0), count = setting("LIMBER_SCENES", 12), faults = 0;
    double worst = 0;
    for (int seed = first; seed < first + count; seed++) {
        double share = run_scene(&all, (uint64_t)seed);
        faults += !(share <= 1);
        worst = fmax(worst, share);
    }
    printf("%d scenes; the worst reached %.2f of its bound\n", count, worst);
    props_free(&all);
    assert_int_equal(faults, 0);
}

/* A fluid far stiffer than its substeps, a pinned balloon added inside a massive box, and flesh held in a collider. */
TEST(the_hardest_scenes_stay_bounded) {
    static const uint64_t SEEDS[] = {147, 163, 176};
    props all = props_make();
    for (size_t i = 0; i < sizeof SEEDS / sizeof *SEEDS; i++) expect_between(run_scene(&all, SEEDS[i]), 0, 1);
    props_free(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_scenes_with_extreme_settings_stay_finite_and_bounded),
                                       cmocka_unit_test(the_hardest_scenes_stay_bounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
