/* Bodies that carry their parts' own vertices, with pins that follow the actor's root. */
#include "base/placement.h"
#include "stage/torn.h"

void lmb_binding_move_to(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, lmb_placement next) {
    binding->pins_before = binding->pins_after;
    if (!binding->alive || lmb_same_placement(binding->pins_after, next)) return;
    /* The body is teleported by what it does not feel, and the step starts from there. */
    if (actor->inertia < 1) binding->pins_before = lmb_placement_between(binding->pins_after, next, 1 - actor->inertia);
    binding->pins_after = next;
    lmb_error error;
    if (!lmb_body_move_pins(stage->world, binding->body, next.position, next.rotation, &error))
        lmb_warn(stage->context, "actor \"%s\": its pins stay behind: %s", actor->name, error.message);
}

/* Sends the pins an equal share of the way that is left. */
void lmb_binding_move_pins(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, uint32_t steps_left) {
    lmb_placement next = binding->pins_after;
    if (binding->pinned) next = lmb_placement_between(next, actor->placement, 1.0f / (float)steps_left);
    lmb_binding_move_to(stage, actor, binding, next);
}

lmb_placement lmb_binding_shown_at(const lmb_stage *stage, const lmb_soft_binding *binding) {
    return lmb_placement_between(binding->pins_before, binding->pins_after, stage->clock.blend);
}

/* Between steps the interpolated pins trail the root. Moving the drawn body by that gap keeps them on it, so only the
 * body's offset from its root is interpolated. */
lmb_mat4 lmb_binding_to_world(const lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding) {
    lmb_vec3 origin = lmb_body_data(stage->world, binding->body).origin;
    lmb_transform transform = lmb_transform_identity();
    transform.position = origin;
    lmb_placement shown = lmb_binding_shown_at(stage, binding), root = actor->placement;
    if (binding->pinned && !lmb_same_placement(shown, root)) {
        if (!lmb_same_rotation(shown.rotation, root.rotation))
            transform.rotation = lmb_quat_mul(root.rotation, lmb_quat_conjugate(shown.rotation));
        transform.position =
            lmb_v3_add(root.position, lmb_quat_rotate(transform.rotation, lmb_v3_sub(origin, shown.position)));
    }
    return lmb_mat4_from_transform(&transform);
}

bool lmb_binding_add_body(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding,
                          const lmb_rest_shape *shape, const lmb_soft_desc *desc, lmb_error *error) {
    lmb_mat4 model_to_shape = lmb_node_world(stage->graph, actor->root);
    lmb_body_desc body = {.shape = shape,
                          .name = actor->name,
                          .position = actor->placement.position,
                          .rotation = actor->placement.rotation,
                          .velocity = desc->velocity,
                          .material = desc->material,
                          .pin_boxes = desc->pins,
                          .pin_box_count = desc->pin_count,
                          .pin_space = &model_to_shape,
                          .filter = desc->filter,
                          .self_collision = desc->self_collision};
    if (!lmb_world_add_body(stage->world, &body, &binding->body, error) ||
        !lmb_body_set_force(stage->world, binding->body, desc->force, error) ||
        !lmb_body_set_target_velocity(stage->world, binding->body, desc->target_velocity, error))
        return false;
    lmb_body_view view = lmb_body_data(stage->world, binding->body);
    for (uint32_t i = 0; desc->pin_count && i < view.particle_count; i++) binding->pinned |= view.positions[i].w == 0;
    binding->pins_before = binding->pins_after = actor->placement;
    return true;
}

void lmb_part_hand_over(const lmb_stage *stage, lmb_part *part) {
    lmb_vertices *vertices = &part->vertices;
    vertices->deformed = true;
    vertices->weights = NULL;
    vertices->joints = NULL;
    vertices->weight_count = vertices->joint_count = 0;
    vertices->dual_quaternions = false;
    part->soft = part->binding;
    lmb_vertex_arrays_free(stage->context, &part->out);
}

size_t lmb_binding_vertex_count(const lmb_soft_binding *binding) {
    const lmb_part *last = binding->parts[binding->part_count - 1];
    return (size_t)last->first_vertex + lmb_mesh_vertex_count(last->prepared->mesh);
}

bool lmb_binding_make_vertices(const lmb_stage *stage, lmb_soft_binding *binding, lmb_error *error) {
    bool normals = false, tangents = false;
    uint32_t count = 0;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        lmb_part *part = binding->parts[p];
        normals |= part->vertices.normals != NULL;
        tangents |= part->vertices.tangents != NULL;
        if (part->vertices.count >= UINT32_MAX - count)
            return LMB_FAIL(error, LMB_ERROR_LIMIT, "a body cannot have over %u vertices", UINT32_MAX - 1);
        part->first_vertex = count;
        count += part->vertices.count;
    }
    binding->large = count >= LMB_LARGE_BODY_VERTICES;
    return lmb_vertex_arrays_allocate(stage->context, count, normals, tangents, &binding->out, error);
}

bool lmb_binding_make_surface(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding,
                              const lmb_soft_desc *desc, lmb_error *error) {
    binding->shape = lmb_soft_shape_take(stage, actor, binding->parts, binding->part_count, desc, error);
    return binding->shape && lmb_binding_add_body(stage, actor, binding, *binding->shape, desc, error) &&
           lmb_binding_make_vertices(stage, binding, error);
}

lmb_vertex_arrays lmb_part_slice(const lmb_part *part) {
    const lmb_vertex_arrays *all = &part->binding->out;
    return (lmb_vertex_arrays){all->positions + part->first_vertex,
                               part->vertices.normals ? all->normals + part->first_vertex : NULL,
                               part->vertices.tangents ? all->tangents + part->first_vertex : NULL};
}

/* Each part keeps the `mirrored` of its pose, which the body's vertices now hold. */
static bool bind_surface(lmb_stage *stage, lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                         lmb_error *error) {
    if (!lmb_binding_make_surface(stage, actor, binding, desc, error)) return false;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        lmb_vertex_arrays slice = lmb_part_slice(binding->parts[p]);
        lmb_part_show(binding->parts[p], &slice);
        lmb_part_hand_over(stage, binding->parts[p]);
    }
    return true;
}

static bool read_surface(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    if (lmb_binding_lags_tears(stage, binding)) return true;
    lmb_vertex_streams out = lmb_vertex_arrays_streams(binding->torn ? &binding->torn->all : &binding->out);
    bool asleep = lmb_body_data(stage->world, binding->body).asleep;
    if (!lmb_binding_stays(binding, asleep, false) &&
        !lmb_body_vertices(stage->world, binding->body, asleep ? 1 : stage->clock.blend, &out, LMB_ROOM_IS_KEPT, NULL))
        return false;
    if (binding->torn && !binding->resting) lmb_binding_deal_torn(binding);
    binding->transform = lmb_binding_to_world(stage, actor, binding);
    return true;
}

const lmb_binding_kind lmb_surface_binding = {
    .bind = bind_surface, .before_step = lmb_binding_move_pins, .read = read_surface};
