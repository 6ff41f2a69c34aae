/* Steps the world with its bodies following their actors, and reads them back. */
#include "base/check.h"
#include "base/parallel.h"
#include "stage/follow.h"
#include "stage/torn.h"

/* Reading a body touches only that body and its actor, so threads may read different actors at once. */
static void read_bodies(lmb_stage *stage, const lmb_actor *actor, bool large) {
    for (uint32_t s = 0; actor && s < actor->soft_count; s++) {
        lmb_soft_binding *soft = &actor->soft[s];
        if (soft->large == large && !soft->offloaded) soft->alive = soft->kind->read(stage, actor, soft);
    }
}

/* On the calling thread, since one actor may hang from another's bone. */
static void finish_reading(lmb_stage *stage, const lmb_actor *actor) {
    read_bodies(stage, actor, true);
    bool posed = false;
    for (uint32_t s = 0; s < actor->soft_count; s++) posed |= actor->soft[s].kind->poses_nodes;
    if (!posed) return;
    lmb_graph_update_subtree(stage->graph, actor->root);
    /* Followers hang from those nodes. */
    for (uint32_t s = 0; s < actor->soft_count; s++) {
        lmb_soft_binding *soft = &actor->soft[s];
        if (!lmb_binding_follows(soft)) continue;
        soft->asleep = false;
        soft->kind->read(stage, actor, soft);
    }
}

void lmb_actor_read_bodies(lmb_stage *stage, lmb_actor *actor) {
    lmb_actor_follow_tears(stage, actor);
    lmb_actor_note_offloads(stage, actor);
    read_bodies(stage, actor, false);
    finish_reading(stage, actor);
}

static void read_small_bodies(void *data, uint32_t first, uint32_t end) {
    lmb_stage *stage = data;
    for (uint32_t index = first; index < end; index++) read_bodies(stage, lmb_slots_at(&stage->actors, index), false);
}

/* Returns whether any of its bodies has a pose to be given. */
static bool place_bodies(lmb_stage *stage, lmb_actor *actor, uint32_t steps_left) {
    double steps_before = actor->steps++ - (steps_left == stage->clock.steps ? stage->clock.skipped : 0);
    bool posed = false;
    for (uint32_t s = 0; s < actor->soft_count; s++) {
        lmb_soft_binding *soft = &actor->soft[s];
        soft->asleep = soft->asleep && lmb_body_data(stage->world, soft->body).asleep;
        lmb_binding_land_cuts(stage, actor, soft, steps_before);
        if (soft->kind->before_step) soft->kind->before_step(stage, actor, soft, steps_left);
        posed |= soft->kind->pose_step != NULL;
    }
    return posed;
}

typedef struct step_job {
    lmb_stage *stage;
    uint32_t steps_left;
} step_job;

static void pose_bodies(void *data, uint32_t first, uint32_t end) {
    const step_job *job = data;
    for (uint32_t index = first; index < end; index++) {
        const lmb_actor *actor = lmb_slots_at(&job->stage->actors, index);
        for (uint32_t s = 0; actor && s < actor->soft_count; s++)
            if (actor->soft[s].kind->pose_step)
                actor->soft[s].kind->pose_step(job->stage, actor, &actor->soft[s], job->steps_left);
    }
}

static void step(lmb_stage *stage, uint32_t steps_left) {
    bool posed = false;
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor) posed |= place_bodies(stage, actor, steps_left);
    }
    if (posed) lmb_parallel_for(stage->context, stage->actors.count, 1, pose_bodies, &(step_job){stage, steps_left});
    /* Pokes come last, since a body's first pose stills it. */
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (!actor) continue;
        for (uint32_t s = 0; s < actor->soft_count; s++) lmb_binding_land_pokes(stage, actor, &actor->soft[s]);
        if (!lmb_v3_is_zero(actor->travel)) lmb_actor_pass_on_felt_motion(stage, actor);
    }
    /* Only its length could be refused, and that was checked when the stage was made. */
    lmb_world_step(stage->world, (float)stage->clock.step_seconds, NULL);
}

void lmb_stage_simulate(lmb_stage *stage) {
    bool any_bodies = false;
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (!actor) continue;
        if (actor->soft_count) lmb_actor_locate(stage->graph, actor);
        if (actor->follow) lmb_follow_start_frame(stage, actor);
        actor->steps += stage->clock.skipped;
        any_bodies |= actor->soft_count > 0;
    }
    for (uint32_t steps = stage->clock.steps; steps > 0; steps--) step(stage, steps);
    if (!any_bodies) return;
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor) lmb_actor_follow_tears(stage, actor);
        if (actor) lmb_actor_note_offloads(stage, actor);
    }
    lmb_parallel_for(stage->context, stage->actors.count, 1, read_small_bodies, stage);
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor) finish_reading(stage, actor);
    }
}
