/* An actor through a frame. Spring bones are stepped on the pose at each step's own time, which is then kept for its
 * followers, and they are shown on the pose at the frame's. */
#include "stage/swing.h"

#include "anim/mixer.h"
#include "base/check.h"
#include "base/placement.h"
#include "stage/follow.h"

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

/* Poses `swing->pose` and `swing->stepped` for a moment that long after the frame's end, for which the mixer has posed
 * the nodes. The last step ends later than the frame, where clips are known and the user's moves are not: the root is
 * taken to carry on, and other nodes to stop. */
static void pose_at(const lmb_swing_frame *now, lmb_swing *swing, double ahead) {
    const lmb_actor *actor = now->actor;
    const lmb_root_trail *trail = &swing->trail;
    bool within = ahead < 0 && now->seconds > 0;
    lmb_swing_read_pose(now->stage->graph, actor, swing->node_count, swing->pose);
    for (uint32_t n = 0; within && n < swing->node_count; n++)
        if (!same_transform(&swing->edited[n], &swing->animated[n]) &&
            same_transform(&swing->edited[n], &swing->pose[n]))
            swing->pose[n] = beyond(&swing->animated[n], swing->edited[n], ahead / now->seconds);
    swing->stepped = within ? beyond(&trail->last, now->root, ahead / now->seconds)
                            : beyond(&trail->older, now->root, ahead / trail->older_age);
    if (actor->carried) lmb_carry_root(actor->mixer, &swing->stepped);
}

/* Keeps `swing->pose`, swung, for the followers. */
static void record(const lmb_actor *actor, lmb_swing *swing, uint32_t number) {
    if (swing->springs) lmb_springs_apply(swing->springs, 1, swing->pose);
    lmb_follow_record(actor, number, &swing->stepped, swing->pose);
}

static void start_followers(const lmb_actor *actor, lmb_swing *swing, bool at_rest) {
    record(actor, swing, 0);
    if (actor->follow->start != LMB_FOLLOW_RESTARTS)
        actor->follow->start = at_rest ? LMB_FOLLOW_RESTARTS : LMB_FOLLOW_SKIPS;
}

/* The solver refuses only a pose too large for floats, which hides the parts and is warned of there. */
static void step_springs(const lmb_swing_frame *now, lmb_swing *swing, lmb_transform from) {
    const lmb_actor *actor = now->actor;
    if (!lmb_v3_is_zero(actor->travel)) {
        lmb_world_desc world = lmb_world_settings(now->stage->world);
        lmb_vec3 wind = lmb_v3_sub(world.wind, lmb_quat_rotate(swing->stepped.rotation, actor->travel));
        lmb_springs_set_forces(swing->springs, world.disable_gravity ? lmb_v3(0, 0, 0) : world.gravity, wind, NULL);
    }
    if (actor->inertia < 1) {
        lmb_transform unfelt = beyond(&from, swing->stepped, -actor->inertia);
        unfelt.scale = from.scale;
        lmb_springs_teleport(swing->springs, &unfelt, NULL);
    }
    lmb_springs_step(swing->springs, (float)now->stage->clock.step_seconds, &swing->stepped, swing->pose, NULL);
}

static void take_step(const lmb_swing_frame *now, lmb_swing *swing, uint32_t number, double ahead) {
    lmb_transform from = swing->stepped;
    pose_at(now, swing, ahead);
    if (swing->springs) step_springs(now, swing, from);
    if (now->actor->follow) record(now->actor, swing, number);
}

static void skip_to(const lmb_swing_frame *now, lmb_swing *swing, double ahead) {
    const lmb_actor *actor = now->actor;
    lmb_mixer_preview(actor->mixer, now->seconds + ahead);
    pose_at(now, swing, ahead);
    if (swing->springs) lmb_springs_teleport(swing->springs, &swing->stepped, NULL);
    if (actor->follow)
        start_followers(actor, swing, lmb_follow_jumps(actor, swing->stepped.scale, swing->animated, swing->pose));
}

static bool last_step_ends_with_frame(const lmb_clock *clock) { return clock->steps && clock->blend == 1; }

static void take_steps(const lmb_clock *clock, const lmb_swing_frame *now, lmb_swing *swing) {
    double step = clock->step_seconds, last_end = (1 - (double)clock->blend) * step;
    if (clock->skipped > 0) skip_to(now, swing, last_end - clock->steps * step);
    for (uint32_t done = 0; done < clock->steps - last_step_ends_with_frame(clock); done++) {
        double ahead = last_end - (clock->steps - 1 - done) * step;
        lmb_mixer_preview(now->actor->mixer, now->seconds + ahead);
        take_step(now, swing, done + 1, ahead);
    }
}

/* Poses `swing->pose` as the frame starts, after whatever the user has done to the clips. */
static void pose_start(const lmb_stage *stage, const lmb_actor *actor, lmb_swing *swing) {
    lmb_mixer_preview(actor->mixer, 0);
    lmb_swing_read_pose(stage->graph, actor, swing->node_count, swing->pose);
}

/* The bodies are at rest already. Unless the pose is new to them, they keep any touch that they have had since. */
static void restart(const lmb_stage *stage, const lmb_actor *actor, lmb_swing *swing) {
    pose_start(stage, actor, swing);
    bool new_pose = false;
    for (uint32_t n = 0; n < swing->node_count; n++) {
        new_pose |= !same_transform(&swing->animated[n], &swing->pose[n]);
        swing->animated[n] = swing->pose[n];
    }
    swing->stepped = swing->trail.last;
    swing->trail = lmb_root_trail_at_rest(swing->stepped, stage->clock.step_seconds);
    if (swing->springs) lmb_springs_reset(swing->springs, &swing->stepped, swing->animated, NULL);
    if (actor->follow) start_followers(actor, swing, new_pose);
}

/* Dragging flesh and cloth to a far pose in one step would whip them. */
static void follow_cut(const lmb_stage *stage, const lmb_actor *actor, lmb_swing *swing) {
    pose_start(stage, actor, swing);
    if (lmb_follow_jumps(actor, swing->stepped.scale, swing->animated, swing->pose))
        start_followers(actor, swing, true);
}

lmb_swing_frame lmb_swing_step(lmb_stage *stage, const lmb_actor *actor, double seconds) {
    lmb_swing *swing = actor->swing;
    lmb_swing_frame now = {stage, actor, lmb_actor_root_in_world(stage->graph, actor), seconds};
    if (swing->restarts)
        restart(stage, actor, swing);
    else if (actor->follow && actor->follow->cut)
        follow_cut(stage, actor, swing);
    swing->restarts = false;
    if (actor->follow) actor->follow->cut = false;
    extend_trail(&swing->trail, now.root, seconds, stage->clock.step_seconds);
    if (stage->clock.steps) {
        lmb_swing_read_pose(stage->graph, actor, swing->node_count, swing->edited);
        if (swing->springs) lmb_swing_feel_world(stage->world, swing, now.root.position);
        take_steps(&stage->clock, &now, swing);
    }
    return now;
}

static void turn_joints(lmb_graph *graph, const lmb_actor *actor, const lmb_transform *pose) {
    for (uint32_t n = 0; n < actor->swing->node_count; n++) {
        lmb_transform *node =
            actor->swing->joint_of[n] == LMB_NONE ? NULL : lmb_node_edit_transform(graph, actor->nodes[n]);
        if (node) node->rotation = pose[n].rotation;
    }
}

void lmb_swing_show(lmb_stage *stage, const lmb_swing_frame *now) {
    const lmb_actor *actor = now->actor;
    lmb_swing *swing = actor->swing;
    if (last_step_ends_with_frame(&stage->clock)) take_step(now, swing, stage->clock.steps, 0);
    swing->trail.last = now->root;
    if (actor->carried) {
        lmb_carry_root(actor->mixer, &swing->trail.last);
        lmb_carry_root(actor->mixer, &swing->trail.recent);
        lmb_carry_root(actor->mixer, &swing->trail.older);
    }
    lmb_swing_read_pose(stage->graph, actor, swing->node_count, swing->animated);
    if (!swing->springs) return;
    memcpy(swing->pose, swing->animated, swing->node_count * sizeof *swing->pose);
    lmb_springs_apply(swing->springs, stage->clock.blend, swing->pose);
    turn_joints(stage->graph, actor, swing->pose);
}

void lmb_stage_take_back_swings(lmb_stage *stage) {
    for (uint32_t index = 0; stage->swing_count && index < stage->actors.count; index++) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor && actor->swing && actor->swing->springs) turn_joints(stage->graph, actor, actor->swing->animated);
    }
}
