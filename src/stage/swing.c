/* Spring bones through a frame: stepped on the pose at each step's own time, and shown on the pose at the frame's. */
#include "stage/swing.h"

#include "anim/mixer.h"
#include "base/placement.h"

void lmb_swing_read_pose(const lmb_graph *graph, const lmb_actor *actor, uint32_t count, lmb_transform *pose) {
    for (uint32_t n = 0; n < count; n++) pose[n] = lmb_node_transform(graph, actor->nodes[n]);
}

static bool same_transform(const lmb_transform *a, const lmb_transform *b) {
    return lmb_same_vec3(a->position, b->position) && lmb_same_rotation(a->rotation, b->rotation) &&
           lmb_same_vec3(a->scale, b->scale);
}

/* `to`, taken further by that share of the way from `from`. A negative share goes back along it. */
static lmb_transform beyond(const lmb_transform *from, lmb_transform to, double share) {
    to.position = lmb_v3_add_scaled(to.position, lmb_v3_sub(to.position, from->position), (float)share);
    if (!lmb_same_rotation(from->rotation, to.rotation))
        to.rotation = lmb_quat_slerp(from->rotation, to.rotation, (float)(1 + share));
    return to;
}

/* A velocity measured over less than a quarter step would throw the root far ahead on the least jitter. */
static void extend_trail(lmb_root_trail *trail, lmb_transform root, double seconds, double step_seconds) {
    trail->recent_age += seconds;
    trail->older_age += seconds;
    if (trail->recent_age < step_seconds / 4) return;
    trail->older = trail->recent;
    trail->older_age = trail->recent_age;
    trail->recent = root;
    trail->recent_age = 0;
}

typedef struct frame {
    const lmb_graph *graph;
    const lmb_actor *actor;
    lmb_transform root; /* At its end, but for root motion. */
    double seconds;
} frame;

/* Poses `swing->pose` and `swing->stepped` for a moment that long after the frame's end. The last step ends later than
 * the frame, where clips are known and the user's moves are not: the root is taken to carry on, and other nodes to
 * stop. */
static void pose_at(const frame *now, lmb_swing *swing, double ahead) {
    const lmb_actor *actor = now->actor;
    const lmb_root_trail *trail = &swing->trail;
    bool within = ahead < 0 && now->seconds > 0;
    lmb_mixer_preview(actor->mixer, now->seconds + ahead);
    lmb_swing_read_pose(now->graph, actor, swing->node_count, swing->pose);
    for (uint32_t n = 0; within && n < swing->node_count; n++)
        if (!same_transform(&swing->edited[n], &swing->animated[n]) &&
            same_transform(&swing->edited[n], &swing->pose[n]))
            swing->pose[n] = beyond(&swing->animated[n], swing->edited[n], ahead / now->seconds);
    swing->stepped = within ? beyond(&trail->last, now->root, ahead / now->seconds)
                            : beyond(&trail->older, now->root, ahead / trail->older_age);
    if (actor->carried) lmb_carry_root(actor->mixer, &swing->stepped);
}

/* The solver refuses only a pose too large for floats, which hides the parts and is warned of there. */
static void take_steps(const lmb_clock *clock, const frame *now, lmb_swing *swing) {
    double step = clock->step_seconds, last_end = (1 - (double)clock->blend) * step;
    if (clock->skipped > 0) {
        pose_at(now, swing, last_end - clock->steps * step);
        lmb_springs_teleport(swing->springs, &swing->stepped, NULL);
    }
    for (uint32_t left = clock->steps; left-- > 0;) {
        pose_at(now, swing, last_end - left * step);
        lmb_springs_step(swing->springs, (float)step, &swing->stepped, swing->pose, NULL);
    }
}

static void restart(const lmb_stage *stage, const lmb_actor *actor, lmb_swing *swing) {
    lmb_mixer_preview(actor->mixer, 0);
    lmb_swing_read_pose(stage->graph, actor, swing->node_count, swing->animated);
    swing->stepped = swing->trail.last;
    swing->trail = lmb_root_trail_at_rest(swing->stepped, stage->clock.step_seconds);
    swing->restarts = false;
    lmb_springs_reset(swing->springs, &swing->stepped, swing->animated, NULL);
}

void lmb_swing_step(lmb_stage *stage, const lmb_actor *actor, double seconds) {
    lmb_swing *swing = actor->swing;
    frame now = {stage->graph, actor, lmb_actor_root_in_world(stage->graph, actor), seconds};
    if (swing->restarts) restart(stage, actor, swing);
    extend_trail(&swing->trail, now.root, seconds, stage->clock.step_seconds);
    if (stage->clock.steps) {
        lmb_swing_read_pose(stage->graph, actor, swing->node_count, swing->edited);
        lmb_swing_feel_world(stage->world, swing, now.root.position);
        take_steps(&stage->clock, &now, swing);
    }
    swing->trail.last = now.root;
}

static void turn_joints(lmb_graph *graph, const lmb_actor *actor, const lmb_transform *pose) {
    for (uint32_t n = 0; n < actor->swing->node_count; n++) {
        lmb_transform *node =
            actor->swing->joint_of[n] == LMB_NONE ? NULL : lmb_node_edit_transform(graph, actor->nodes[n]);
        if (node) node->rotation = pose[n].rotation;
    }
}

void lmb_swing_show(lmb_stage *stage, const lmb_actor *actor) {
    lmb_swing *swing = actor->swing;
    if (actor->carried) {
        lmb_carry_root(actor->mixer, &swing->trail.last);
        lmb_carry_root(actor->mixer, &swing->trail.recent);
        lmb_carry_root(actor->mixer, &swing->trail.older);
    }
    lmb_swing_read_pose(stage->graph, actor, swing->node_count, swing->animated);
    memcpy(swing->pose, swing->animated, swing->node_count * sizeof *swing->pose);
    lmb_springs_apply(swing->springs, stage->clock.blend, swing->pose);
    turn_joints(stage->graph, actor, swing->pose);
}

void lmb_stage_take_back_swings(lmb_stage *stage) {
    for (uint32_t index = 0; stage->swing_count && index < stage->actors.count; index++) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor && actor->swing) turn_joints(stage->graph, actor, actor->swing->animated);
    }
}
