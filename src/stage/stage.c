/* The stage's life, and the order of an update. */
#include "stage/stage.h"

#include "base/check.h"
#include "stage/follow.h"
#include "stage/swing.h"

#include <float.h>

lmb_stage *lmb_stage_create(const lmb_stage_desc *desc, lmb_error *error) {
    lmb_stage_desc settings = desc ? *desc : (lmb_stage_desc){0};
    if (settings.step_seconds == 0) settings.step_seconds = 1.0 / 60;
    if (!lmb_check_range("lmb_stage_desc.step_seconds", settings.step_seconds, 1e-6, 0.1f, error)) return NULL;
    const lmb_context *context = settings.world.context = settings.context;
    lmb_stage *stage = lmb_allocate(context, 1, sizeof *stage, error);
    if (!stage) return NULL;
    *stage = (lmb_stage){.context = context,
                         .actors = {.context = context, .item_size = sizeof(lmb_actor)},
                         .meshes.context = context,
                         .shapes.context = context,
                         .clock = {.step_seconds = settings.step_seconds,
                                   .max_steps = settings.max_steps ? settings.max_steps : 8,
                                   .blend = 1}};
    stage->graph = lmb_graph_create(context, error);
    if (stage->graph) stage->world = lmb_world_create(&settings.world, error);
    if (stage->world) return stage;
    lmb_stage_destroy(stage);
    return NULL;
}

void lmb_stage_destroy(lmb_stage *stage) {
    if (!stage) return;
    for (uint32_t index = 0; index < stage->actors.count; index++)
        lmb_stage_remove(stage, (lmb_actor_id){index, stage->actors.slots[index].generation});
    lmb_slots_destroy(&stage->actors);
    lmb_cache_destroy(&stage->meshes);
    lmb_cache_destroy(&stage->shapes);
    lmb_world_destroy(stage->world);
    lmb_graph_destroy(stage->graph);
    lmb_free(stage->context, stage);
}

lmb_graph *lmb_stage_graph(const lmb_stage *stage) { return stage->graph; }

lmb_world *lmb_stage_world(const lmb_stage *stage) { return stage->world; }

double lmb_stage_time(const lmb_stage *stage) { return stage->clock.time; }

float lmb_stage_fraction(const lmb_stage *stage) { return stage->clock.blend; }

bool lmb_stage_update(lmb_stage *stage, double seconds, lmb_error *error) {
    if (!(seconds >= 0 && stage->clock.time + seconds <= DBL_MAX))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the frame is %g seconds; expected a finite number from 0 up",
                        seconds);
    lmb_clock clock = stage->clock;
    lmb_clock_advance(&clock, seconds);
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor && !(lmb_actor_prepare(stage, actor, error) &&
                       (!actor->follow || lmb_follow_reserve(stage, actor->follow, clock.steps, error))))
            return lmb_blame_actor(error, actor->name);
    }
    stage->clock = clock;
    lmb_stage_play(stage, seconds);
    lmb_graph_update(stage->graph);
    lmb_stage_simulate(stage);
    lmb_stage_deform(stage);
    lmb_stage_take_back_swings(stage);
    return true;
}
