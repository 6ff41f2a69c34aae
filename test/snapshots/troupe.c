#include "props.h"

static void add_soft(lmb_stage *stage, const lmb_model *model, const char *name, lmb_vec3 at, lmb_soft_desc soft) {
    add_actor(stage, (lmb_actor_desc){.model = model, .name = name, .position = at, .soft = soft});
}

lmb_stage *new_troupe(const props *all, const lmb_context *context) {
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context, .world.substep_budget = 12}, &error);
    expect_ok(stage, &error);
    expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &(lmb_collider_desc){0}, NULL, &error), &error);
    lmb_model *const *models = all->models;
    lmb_bounds top = {{-1, 0.45f, -1}, {1, 1, 1}};
    lmb_poke_desc poke = {.time = 0.2, .period = 0.7, .point = {0.5f, 0.2f, 0}};
    add_soft(stage, models[PROP_CUBE], "jelly", lmb_v3(0, 2, 0),
             (lmb_soft_desc){LMB_SOFT_JELLY, .material.yield_strain = 0.03f, .cell_size = 0.34f});
    add_soft(stage, models[PROP_BALL], "balloon", lmb_v3(0.1f, 3.5f, 0), (lmb_soft_desc){.kind = LMB_SOFT_BALLOON});
    add_soft(stage, models[PROP_FLAG], "flag", lmb_v3(10, 2, 0),
             (lmb_soft_desc){LMB_SOFT_CLOTH, .material.tear_strain = 0.05f, .pins = &top, .pin_count = 1,
                             .self_collision = true});
    add_soft(stage, models[PROP_BALL], "poke", lmb_v3(20, 0.5f, 0),
             (lmb_soft_desc){LMB_SOFT_POKE, .pokes = &poke, .poke_count = 1});
    add_soft(stage, models[PROP_BALL], "fluid", lmb_v3(30, 1, 0),
             (lmb_soft_desc){LMB_SOFT_FLUID, .droplet_count = 16, .cell_size = 0.25f});
    add_soft(stage, models[PROP_PUPPET], "rig", lmb_v3(40, 1, 0), (lmb_soft_desc){.kind = LMB_SOFT_RIG});
    lmb_soft_desc cape = {LMB_SOFT_CLOTH, .parts = (const char *[]){"cape"}, .part_count = 1};
    add_actor(stage, (lmb_actor_desc){.model = models[PROP_PUPPET],
                                      .name = "dancer",
                                      .position = {50, 1, 0},
                                      .soft = {LMB_SOFT_FLESH, .parts = (const char *[]){"body"}, .part_count = 1,
                                               .cell_size = 0.25f},
                                      .more_soft = &cape,
                                      .more_soft_count = 1});
    lmb_actor_id walker =
        add_actor(stage, (lmb_actor_desc){.model = models[PROP_PUPPET],
                                          .name = "walker",
                                          .clip = "stride",
                                          .position = {60, 1, 0},
                                          .springs = {&(lmb_bone_chain){.bone = "tail"}, .chain_count = 1}});
    expect_ok(lmb_actor_set_root_motion(stage, walker, "hip", LMB_ROOT_TRAVEL, &error), &error);
    lmb_waves waves = {.waves = {{.amplitude = 0.05f, .wavelength = 0.7f}}, .wave_count = 1};
    add_actor(stage, (lmb_actor_desc){.model = models[PROP_POND], .name = "pond", .position.x = 70, .waves = &waves});
    return stage;
}

static void poke_from(lmb_stage *stage, lmb_vec3 origin, lmb_vec3 direction, float speed) {
    lmb_stage_hit hit;
    expect_ok(lmb_stage_ray_cast(stage, &(lmb_ray){.origin = origin, .direction = direction}, &hit, &error), &error);
    if (hit.actor.generation) expect_ok(lmb_stage_poke(stage, &hit, 0, lmb_v3_scale(direction, speed), &error), &error);
}

/* The same things happen before step 100 and after it, in other places. */
static void give_input(lmb_stage *stage, int step) {
    lmb_world *world = lmb_stage_world(stage);
    lmb_body_id balloon = lmb_actor_body(stage, find_actor(stage, "balloon"), 0);
    bool later = step >= 100;
    if (step % 100 == 20) {
        poke_from(stage, lmb_v3(later ? 10.3f : 9.7f, 2.2f, 5), lmb_v3(0, 0, -1), later ? 200 : 100);
        poke_from(stage, lmb_v3(70.1f, 5, 0.1f), lmb_v3(0, -1, 0), 2);
    }
    if (step % 100 == 60)
        poke_from(stage, lmb_v3(0.1f, 0.4f, later ? 5.0f : -5.0f), lmb_v3(0, 0, later ? -1.0f : 1.0f), 30);
    if (step % 100 == 90) {
        expect_ok(lmb_actor_fade_to(stage, find_actor(stage, "walker"), later ? "bow" : "sway", 0.5, &error), &error);
        lmb_body_view body = lmb_body_data(world, balloon);
        lmb_vec3 point = lmb_v3_add(body.origin, lmb_v3(body.positions->x, body.positions->y, body.positions->z));
        expect_ok(lmb_body_grab(world, balloon, point, 0, &error), &error);
        expect_ok(lmb_body_drag(world, balloon, lmb_v3(1, 3, 0), &error), &error);
    }
    if (step == 130) lmb_body_let_go(world, balloon);
}

void play_troupe(lmb_stage *stage, int from, int to) {
    for (int step = from; step < to; step++) {
        give_input(stage, step);
        run(stage, 1);
    }
}
