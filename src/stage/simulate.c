/* Steps the world with its bodies following their actors, and reads them back. */
#include "base/check.h"
#include "base/parallel.h"
#include "stage/stage.h"

/* If the root is gone, the pins stay where they are. */
static void locate_root(const lmb_graph *graph, lmb_actor *actor) {
    if (!actor->soft_count || !lmb_node_exists(graph, actor->root)) return;
    lmb_transform root = lmb_node_transform(graph, actor->root);
    if (lmb_node_parent(graph, actor->root).generation) {
        lmb_mat4 world = lmb_node_world(graph, actor->root);
        root = lmb_transform_from_mat4(&world);
    }
    actor->placement = (lmb_placement){root.position, root.rotation};
}

/* Reading a body touches only that body and its actor, so threads may read different actors at once. */
static void read_bodies(lmb_stage *stage, const lmb_actor *actor, bool large) {
    for (uint32_t s = 0; actor && s < actor->soft_count; s++) {
        lmb_soft_binding *soft = &actor->soft[s];
        if (soft->large == large) soft->alive = soft->kind->read(stage, actor, soft);
    }
}

/* On the calling thread, since one actor may hang from another's bone. */
static void finish_reading(lmb_stage *stage, const lmb_actor *actor) {
    read_bodies(stage, actor, true);
    bool posed = false;
    for (uint32_t s = 0; s < actor->soft_count; s++) posed |= actor->soft[s].kind->poses_nodes;
    if (posed) lmb_graph_update_subtree(stage->graph, actor->root);
}

void lmb_actor_read_bodies(lmb_stage *stage, lmb_actor *actor) {
    read_bodies(stage, actor, false);
    finish_reading(stage, actor);
}

static void read_small_bodies(void *data, uint32_t first, uint32_t end) {
    lmb_stage *stage = data;
    for (uint32_t index = first; index < end; index++) read_bodies(stage, lmb_slots_at(&stage->actors, index), false);
}

static void step(lmb_stage *stage, uint32_t steps_left) {
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (!actor) continue;
        actor->steps++;
        for (uint32_t s = 0; s < actor->soft_count; s++) {
            lmb_soft_binding *soft = &actor->soft[s];
            if (soft->kind->before_step) soft->kind->before_step(stage, actor, soft, steps_left);
            lmb_binding_land_pokes(stage, actor, soft);
        }
    }
    /* Only its length could be refused, and that was checked when the stage was made. */
    lmb_world_step(stage->world, (float)stage->clock.step_seconds, NULL);
}

void lmb_stage_simulate(lmb_stage *stage) {
    bool any_bodies = false;
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (!actor) continue;
        locate_root(stage->graph, actor);
        actor->steps += stage->clock.skipped;
        any_bodies |= actor->soft_count > 0;
    }
    for (uint32_t steps = stage->clock.steps; steps > 0; steps--) step(stage, steps);
    if (!any_bodies) return;
    lmb_parallel_for(stage->context, stage->actors.count, 1, read_small_bodies, stage);
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor) finish_reading(stage, actor);
    }
}

/* Carries a placement along as the root goes from one to another. */
static lmb_placement carried(lmb_placement placement, lmb_placement from, lmb_placement to) {
    lmb_quat q = from.rotation, turn = lmb_quat_mul(to.rotation, (lmb_quat){-q.x, -q.y, -q.z, q.w});
    return (lmb_placement){
        lmb_v3_add(to.position, lmb_quat_rotate(turn, lmb_v3_sub(placement.position, from.position))),
        lmb_quat_keep_unit(lmb_quat_mul(turn, placement.rotation))};
}

/* A free body does not follow the root, so its `pins_after` is still where it was put. */
static void teleport_body(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *soft, lmb_placement from,
                          bool reset) {
    lmb_placement to = actor->placement, after = reset ? to : carried(soft->pins_after, from, to);
    lmb_error error;
    if (lmb_body_teleport(stage->world, soft->body, after.position, after.rotation, reset, &error)) {
        soft->pins_before = reset ? to : carried(soft->pins_before, from, to);
        soft->pins_after = after;
    } else if (soft->alive) {
        lmb_warn(stage->context, "actor \"%s\": its body stays behind: %s", actor->name, error.message);
    }
}

bool lmb_actor_teleport(lmb_stage *stage, lmb_actor_id id, lmb_vec3 position, lmb_quat rotation, bool reset,
                        lmb_error *error) {
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    if (!actor) return false;
    lmb_transform *root = lmb_node_edit_transform(stage->graph, actor->root);
    if (!root) lmb_error_set(error, LMB_ERROR_ARGUMENT, "its root was removed");
    if (!root || !lmb_check_vec3("position", position, 1e9, error) || !lmb_check_quat("rotation", rotation, error))
        return lmb_blame_actor(error, actor->name);
    lmb_placement from = actor->placement;
    root->position = position;
    root->rotation = lmb_quat_keep_unit(rotation);
    lmb_graph_update_subtree(stage->graph, actor->root);
    locate_root(stage->graph, actor);
    for (uint32_t s = 0; s < actor->soft_count; s++) teleport_body(stage, actor, &actor->soft[s], from, reset);
    return true;
}
