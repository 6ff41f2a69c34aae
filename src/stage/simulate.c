/* Steps the world with pins following their actors, and reads the bodies back. */
#include "base/parallel.h"
#include "stage/stage.h"

static bool same_rotation(lmb_quat a, lmb_quat b) { return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w; }

static bool same_placement(lmb_placement a, lmb_placement b) {
    return a.position.x == b.position.x && a.position.y == b.position.y && a.position.z == b.position.z &&
           same_rotation(a.rotation, b.rotation);
}

static lmb_placement between(lmb_placement from, lmb_placement to, float fraction) {
    if (fraction == 1) return to;
    from.position = lmb_v3_add_scaled(from.position, lmb_v3_sub(to.position, from.position), fraction);
    if (!same_rotation(from.rotation, to.rotation))
        from.rotation = lmb_quat_slerp(from.rotation, to.rotation, fraction);
    return from;
}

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

/* Sends the pins an equal share of the way that is left. */
static void move_pins(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *soft, uint32_t steps_left) {
    soft->pins_before = soft->pins_after;
    if (!soft->pinned || !soft->alive || same_placement(soft->pins_after, actor->placement)) return;
    lmb_placement next = between(soft->pins_after, actor->placement, 1.0f / (float)steps_left);
    soft->pins_after = next;
    lmb_error error;
    if (!lmb_body_move_pins(stage->world, soft->body, next.position, next.rotation, &error))
        lmb_warn(stage->context, "actor \"%s\": its pins stay behind: %s", actor->name, error.message);
}

/* Between steps the interpolated pins trail the root. Moving the drawn body by that gap keeps them on it, so only the
 * body's offset from its root is interpolated. */
static lmb_mat4 body_to_world(const lmb_actor *actor, const lmb_soft_binding *soft, lmb_vec3 origin, float blend) {
    lmb_transform transform = lmb_transform_identity();
    transform.position = origin;
    lmb_placement shown = between(soft->pins_before, soft->pins_after, blend), root = actor->placement;
    if (soft->pinned && !same_placement(shown, root)) {
        lmb_quat q = shown.rotation;
        if (!same_rotation(q, root.rotation))
            transform.rotation = lmb_quat_mul(root.rotation, (lmb_quat){-q.x, -q.y, -q.z, q.w});
        transform.position =
            lmb_v3_add(root.position, lmb_quat_rotate(transform.rotation, lmb_v3_sub(origin, shown.position)));
    }
    return lmb_mat4_from_transform(&transform);
}

/* Reading a body touches only that body, so threads may read different ones at once. */
static void read_bodies(lmb_stage *stage, const lmb_actor *actor, bool large) {
    float blend = stage->clock.blend;
    for (uint32_t s = 0; actor && s < actor->soft_count; s++) {
        lmb_soft_binding *soft = &actor->soft[s];
        if ((lmb_rest_shape_data(*soft->shape)->vertex_count >= LMB_LARGE_BODY_VERTICES) != large) continue;
        lmb_vertex_streams out = lmb_vertex_arrays_streams(&soft->out);
        soft->alive = lmb_body_vertices(stage->world, soft->body, blend, &out, NULL);
        if (soft->alive)
            soft->transform = body_to_world(actor, soft, lmb_body_data(stage->world, soft->body).origin, blend);
    }
}

void lmb_actor_read_bodies(lmb_stage *stage, lmb_actor *actor) {
    read_bodies(stage, actor, false);
    read_bodies(stage, actor, true);
}

static void read_small_bodies(void *data, uint32_t first, uint32_t end) {
    lmb_stage *stage = data;
    for (uint32_t index = first; index < end; index++) read_bodies(stage, lmb_slots_at(&stage->actors, index), false);
}

static void step(lmb_stage *stage, uint32_t steps_left) {
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        for (uint32_t s = 0; actor && s < actor->soft_count; s++) move_pins(stage, actor, &actor->soft[s], steps_left);
    }
    /* Only its length could be refused, and that was checked when the stage was made. */
    lmb_world_step(stage->world, (float)stage->clock.step_seconds, NULL);
}

void lmb_stage_simulate(lmb_stage *stage, uint32_t steps) {
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor) locate_root(stage->graph, actor);
    }
    for (; steps > 0; steps--) step(stage, steps);
    if (!stage->shapes.entry_count) return; /* No actor has a body. */
    lmb_parallel_for(stage->context, stage->actors.count, 1, read_small_bodies, stage);
    for (uint32_t index = 0; index < stage->actors.count; index++)
        read_bodies(stage, lmb_slots_at(&stage->actors, index), true);
}
