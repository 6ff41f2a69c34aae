/* A snapshot that another process saved, in the first version of the format. Every release must open it.
 * LIMBER_RECORD=1 writes it anew, which is right only until that version is released. */
#include "props.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>

#define STORED LIMBER_SOURCE_DIR "/test/snapshots/version-1.snapshot"

enum { STEPS = 30 };

/* Its body is made of particles, whose rest shape does not depend on how a release builds cages. */
static lmb_stage *new_scene(const props *all, lmb_body_id *bar) {
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(stage, &error);
    lmb_bone_chain tail = {.bone = "tail"};
    add_actor(stage, (lmb_actor_desc){all->models[PROP_PUPPET], .springs = {&tail, .chain_count = 1}});
    lmb_particles_desc ends = {.positions = (lmb_vec3[]){{0, 0, 0}, {1, 0, 0}},
                               .particle_count = 2,
                               .edges = (uint32_t[]){0, 1},
                               .edge_count = 1};
    lmb_body_desc desc = {lmb_rest_shape_from_particles(&ends, &error), .position.y = 10};
    expect_ok(lmb_world_add_body(lmb_stage_world(stage), &desc, bar, &error), &error);
    lmb_rest_shape_unref(desc.shape);
    return stage;
}

static void record(const props *all) {
    lmb_stage *stage = new_scene(all, NULL);
    lmb_actor_id puppet = find_actor(stage, "puppet");
    lmb_collider_desc ball = {LMB_COLLIDER_SPHERE, .radius = 0.25f, .position.y = -5, .velocity.x = 4};
    lmb_waves waves = {.waves = {{.amplitude = 0.05f, .wavelength = 0.7f}}, .wave_count = 1};
    expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &ball, NULL, &error) &&
                  lmb_actor_set_waves(stage, puppet, &waves, &error) &&
                  lmb_actor_fade_to(stage, puppet, "bow", 2, &error),
              &error);
    run(stage, STEPS);
    snapshot saved = save(stage);
    FILE *file = fopen(STORED, "wb");
    expect(file && fwrite(saved.bytes, 1, saved.size, file) == saved.size && fclose(file) == 0);
    free(saved.bytes);
    lmb_stage_destroy(stage);
}

TEST(a_snapshot_of_the_first_version_opens_and_carries_on) {
    props all = props_make();
    if (setting("LIMBER_RECORD", 0)) record(&all);
    snapshot stored;
    stored.bytes = (uint8_t *)read_whole_file(STORED, &stored.size);
    expect(stored.bytes);
    lmb_body_id bar;
    lmb_stage *stage = new_scene(&all, &bar);
    restore(stage, stored);
    free(stored.bytes);
    run(stage, STEPS);

    lmb_world *world = lmb_stage_world(stage);
    lmb_actor_id puppet = find_actor(stage, "puppet");
    lmb_action_id bow;
    expect_ok(lmb_actor_ensure_action(stage, puppet, "bow", &bow, &error), &error);
    expect_near(lmb_stage_time(stage), 1, 1e-9);
    expect_near(lmb_action_data(lmb_actor_mixer(stage, puppet), bow).effective_weight, 0.5, 1e-6);
    expect_near(lmb_actor_waves(stage, puppet)->waves[0].wavelength, 0.7f, 0);
    expect_near(lmb_body_motion(world, bar).velocity.y, -9.81, 0.01);
    expect_near(lmb_body_motion(world, bar).center.y, 10 - 9.81 / 2, 0.02);
    expect_near(lmb_collider_data(world, lmb_world_next_collider(world, (lmb_collider_id){0}))->position.x, 4, 1e-4);
    lmb_stage_destroy(stage);
    props_free(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_snapshot_of_the_first_version_opens_and_carries_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
