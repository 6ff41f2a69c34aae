/* Where an actor's root is, moving it, and making it jump. */
#include "base/check.h"
#include "base/placement.h"
#include "stage/swing.h"

lmb_transform lmb_actor_root_in_world(const lmb_graph *graph, const lmb_actor *actor) {
    lmb_transform root = lmb_node_transform(graph, actor->root);
    lmb_node_id parent = lmb_node_parent(graph, actor->root);
    if (!parent.generation) return root;
    lmb_mat4 above = lmb_node_world(graph, parent), local = lmb_mat4_from_transform(&root);
    lmb_mat4 world = lmb_mat4_mul(&above, &local);
    return lmb_transform_from_mat4(&world);
}

/* If the root is gone, the pins stay where they are. */
void lmb_actor_locate(const lmb_graph *graph, lmb_actor *actor) {
    if (!lmb_node_exists(graph, actor->root)) return;
    lmb_transform root = lmb_actor_root_in_world(graph, actor);
    actor->placement = (lmb_placement){root.position, root.rotation};
}

lmb_placement lmb_placement_carried(lmb_placement placement, lmb_placement from, lmb_placement to) {
    lmb_quat turn = lmb_quat_mul(to.rotation, lmb_quat_conjugate(from.rotation));
    return (lmb_placement){
        lmb_v3_add(to.position, lmb_quat_rotate(turn, lmb_v3_sub(placement.position, from.position))),
        lmb_quat_keep_unit(lmb_quat_mul(turn, placement.rotation))};
}

/* A free body does not follow the root, so its `pins_after` is still where it was put. */
static void teleport_body(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *soft, lmb_placement from,
                          bool reset) {
    lmb_placement to = actor->placement, after = reset ? to : lmb_placement_carried(soft->pins_after, from, to);
    lmb_error error;
    if (lmb_body_teleport(stage->world, soft->body, after.position, after.rotation, reset, &error)) {
        soft->pins_before = reset ? to : lmb_placement_carried(soft->pins_before, from, to);
        soft->pins_after = after;
        soft->asleep = false;
    } else if (soft->alive) {
        lmb_warn(stage->context, "actor \"%s\": its body stays behind: %s", actor->name, error.message);
    }
}

static void carry_transform(lmb_transform *transform, lmb_placement from, lmb_placement to) {
    lmb_placement placement =
        lmb_placement_carried((lmb_placement){transform->position, transform->rotation}, from, to);
    transform->position = placement.position;
    transform->rotation = placement.rotation;
}

/* The root's past goes with it, so that the steps see it carry on at the same speed. */
static void teleport_swing(lmb_swing *swing, lmb_placement to, bool reset) {
    lmb_root_trail *trail = &swing->trail;
    lmb_placement from = {trail->last.position, trail->last.rotation};
    carry_transform(&trail->recent, from, to);
    carry_transform(&trail->older, from, to);
    carry_transform(&swing->stepped, from, to);
    trail->last.position = to.position;
    trail->last.rotation = to.rotation;
    swing->restarts |= reset;
    if (swing->springs) lmb_springs_teleport(swing->springs, &swing->stepped, NULL);
}

static bool hangs_from(const lmb_graph *graph, lmb_node_id node, lmb_node_id above) {
    do node = lmb_node_parent(graph, node);
    while (node.generation && node.index != above.index);
    return node.generation != 0;
}

static void teleport_riders(lmb_stage *stage, const lmb_actor *mount, lmb_placement from, bool reset) {
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *rider = lmb_slots_at(&stage->actors, index);
        if (!rider || !(rider->swing || rider->soft_count) || !hangs_from(stage->graph, rider->root, mount->root))
            continue;
        if (rider->swing) {
            const lmb_transform *last = &rider->swing->trail.last;
            teleport_swing(
                rider->swing,
                lmb_placement_carried((lmb_placement){last->position, last->rotation}, from, mount->placement), reset);
        }
        lmb_placement before = rider->placement;
        rider->placement = lmb_placement_carried(before, from, mount->placement);
        for (uint32_t s = 0; s < rider->soft_count; s++) teleport_body(stage, rider, &rider->soft[s], before, reset);
    }
}

static bool move_root(lmb_stage *stage, const lmb_actor *actor, lmb_vec3 position, lmb_quat rotation,
                      lmb_error *error) {
    lmb_transform *root = lmb_node_edit_transform(stage->graph, actor->root);
    if (!root) lmb_error_set(error, LMB_ERROR_ARGUMENT, "its root was removed");
    if (!root || !lmb_check_vec3("position", position, 1e9, error) || !lmb_check_quat("rotation", rotation, error))
        return lmb_blame_actor(error, actor->name);
    root->position = position;
    root->rotation = lmb_quat_keep_unit(rotation);
    return true;
}

bool lmb_actor_move(lmb_stage *stage, lmb_actor_id id, lmb_vec3 position, lmb_quat rotation, lmb_error *error) {
    const lmb_actor *actor = lmb_stage_actor(stage, id, error);
    return actor && move_root(stage, actor, position, rotation, error);
}

bool lmb_actor_teleport(lmb_stage *stage, lmb_actor_id id, lmb_vec3 position, lmb_quat rotation, bool reset,
                        lmb_error *error) {
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    if (!actor) return false;
    lmb_placement from = actor->placement;
    lmb_transform was = lmb_actor_root_in_world(stage->graph, actor);
    if (!move_root(stage, actor, position, rotation, error)) return false;
    lmb_actor_locate(stage->graph, actor);
    if (actor->swing) teleport_swing(actor->swing, actor->placement, reset);
    for (uint32_t s = 0; s < actor->soft_count; s++) teleport_body(stage, actor, &actor->soft[s], from, reset);
    teleport_riders(stage, actor, (lmb_placement){was.position, was.rotation}, reset);
    return true;
}

bool lmb_check_felt_motion(float inertia, lmb_vec3 travel, lmb_error *error) {
    return lmb_check_range("inertia", inertia, 0, 1, error) && lmb_check_vec3("travel", travel, 1e4, error);
}

void lmb_actor_pass_on_felt_motion(lmb_stage *stage, const lmb_actor *actor) {
    for (const lmb_soft_binding *soft = actor->soft; soft && soft < actor->soft + actor->soft_count; soft++)
        if (soft->pinned)
            lmb_body_set_felt_motion(stage->world, soft->body, actor->inertia,
                                     lmb_quat_rotate(soft->pins_after.rotation, actor->travel), NULL);
}

bool lmb_actor_set_felt_motion(lmb_stage *stage, lmb_actor_id id, float inertia, lmb_vec3 travel, lmb_error *error) {
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    if (!actor) return false;
    if (inertia == LMB_ZERO) inertia = 0;
    if (!lmb_check_felt_motion(inertia, travel, error)) return lmb_blame_actor(error, actor->name);
    actor->inertia = inertia;
    actor->travel = travel;
    lmb_actor_pass_on_felt_motion(stage, actor);
    return true;
}
