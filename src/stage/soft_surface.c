/* Bodies that carry their parts' own vertices, with pins that follow the actor's root. */
#include "base/placement.h"
#include "stage/stage.h"

static bool same_placement(lmb_placement a, lmb_placement b) {
    return lmb_same_vec3(a.position, b.position) && lmb_same_rotation(a.rotation, b.rotation);
}

static lmb_placement between(lmb_placement from, lmb_placement to, float fraction) {
    if (fraction == 1) return to;
    from.position = lmb_v3_add_scaled(from.position, lmb_v3_sub(to.position, from.position), fraction);
    if (!lmb_same_rotation(from.rotation, to.rotation))
        from.rotation = lmb_quat_slerp(from.rotation, to.rotation, fraction);
    return from;
}

/* Sends the pins an equal share of the way that is left. */
void lmb_binding_move_pins(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, uint32_t steps_left) {
    binding->pins_before = binding->pins_after;
    if (!binding->pinned || !binding->alive || same_placement(binding->pins_after, actor->placement)) return;
    lmb_placement next = between(binding->pins_after, actor->placement, 1.0f / (float)steps_left);
    binding->pins_after = next;
    lmb_error error;
    if (!lmb_body_move_pins(stage->world, binding->body, next.position, next.rotation, &error))
        lmb_warn(stage->context, "actor \"%s\": its pins stay behind: %s", actor->name, error.message);
}

lmb_placement lmb_binding_shown_at(const lmb_stage *stage, const lmb_soft_binding *binding) {
    return between(binding->pins_before, binding->pins_after, stage->clock.blend);
}

/* Between steps the interpolated pins trail the root. Moving the drawn body by that gap keeps them on it, so only the
 * body's offset from its root is interpolated. */
lmb_mat4 lmb_binding_to_world(const lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding) {
    lmb_vec3 origin = lmb_body_data(stage->world, binding->body).origin;
    lmb_transform transform = lmb_transform_identity();
    transform.position = origin;
    lmb_placement shown = lmb_binding_shown_at(stage, binding), root = actor->placement;
    if (binding->pinned && !same_placement(shown, root)) {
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
                          .material = desc->material,
                          .pin_boxes = desc->pins,
                          .pin_box_count = desc->pin_count,
                          .pin_space = &model_to_shape};
    if (!lmb_world_add_body(stage->world, &body, &binding->body, error)) return false;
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

bool lmb_binding_make_surface(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding,
                              const lmb_soft_desc *desc, lmb_error *error) {
    binding->shape = lmb_soft_shape_take(stage, actor, binding->parts, binding->part_count, desc, error);
    if (!binding->shape || !lmb_binding_add_body(stage, actor, binding, *binding->shape, desc, error)) return false;
    bool normals = false, tangents = false;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        normals |= binding->parts[p]->vertices.normals != NULL;
        tangents |= binding->parts[p]->vertices.tangents != NULL;
    }
    uint32_t count = lmb_rest_shape_data(*binding->shape)->vertex_count;
    if (!lmb_vertex_arrays_allocate(stage->context, count, normals, tangents, &binding->out, error)) return false;
    binding->large = count >= LMB_LARGE_BODY_VERTICES;
    for (uint32_t p = 0, first = 0; p < binding->part_count; p++) {
        binding->parts[p]->first_vertex = first;
        first += binding->parts[p]->vertices.count;
    }
    return true;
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
    lmb_vertex_streams out = lmb_vertex_arrays_streams(&binding->out);
    if (!lmb_body_vertices(stage->world, binding->body, stage->clock.blend, &out, NULL)) return false;
    binding->transform = lmb_binding_to_world(stage, actor, binding);
    return true;
}

const lmb_binding_kind lmb_surface_binding = {
    .bind = bind_surface, .before_step = lmb_binding_move_pins, .read = read_surface};
