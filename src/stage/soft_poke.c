/* Poke bodies. The body is the meshes at rest, and its dent is taken back into each mesh's own space, so that morphing
 * and skinning carry the dent wherever a clip takes the surface. */
#include "stage/stage.h"

/* Shows the part's rest shape, where its node or main joint has put it. */
static void show_at_rest(lmb_part *part, lmb_mat4 *mesh_to_shape) {
    lmb_vertices *vertices = &part->vertices;
    const lmb_decoded_mesh *decoded = &part->prepared->decoded;
    if (vertices->joint_count)
        vertices->transform = lmb_mat4_mul(&vertices->transform, &vertices->joints[decoded->main_joint]);
    *mesh_to_shape = vertices->transform;
    part->mesh_to_shape = mesh_to_shape;
    part->in_shader = false;
    lmb_part_show(part, &decoded->rest);
}

static bool bind_poke(lmb_stage *stage, lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                      lmb_error *error) {
    lmb_mat4 *to_shape = lmb_arena_allocate(&actor->arena, binding->part_count, sizeof *to_shape, error);
    if (!to_shape) return false;
    for (uint32_t p = 0; p < binding->part_count; p++) show_at_rest(binding->parts[p], &to_shape[p]);
    if (!lmb_binding_make_surface(stage, actor, binding, desc, error)) return false;
    for (uint32_t p = 0; p < binding->part_count; p++) binding->parts[p]->dented = lmb_part_slice(binding->parts[p]);
    binding->pinned = true;
    return true;
}

/* `root` is where the shape's origin is among the body's vertices, and how it is turned. */
static void take_to_mesh(const lmb_part *part, const lmb_mat4 *root) {
    lmb_mat4 to_body = lmb_mat4_mul(root, part->mesh_to_shape), to_mesh;
    if (!lmb_mat4_inverse(&to_body, &to_mesh)) return; /* It is scaled to nothing, so nothing shows. */
    const float *m = to_body.m;
    lmb_mat4 for_normals = {{m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10], 0, 0, 0, 0, 1}};
    const lmb_vertex_arrays *dented = &part->dented, *rest = &part->prepared->decoded.rest;
    for (uint32_t v = 0; v < part->vertices.count; v++) {
        dented->positions[v] = lmb_mat4_point(&to_mesh, dented->positions[v]);
        if (dented->normals) dented->normals[v] = lmb_v3_unit(lmb_mat4_direction(&for_normals, dented->normals[v]));
        if (!dented->tangents) continue;
        lmb_vec4 t = dented->tangents[v];
        lmb_vec3 along = lmb_v3_unit(lmb_mat4_direction(&to_mesh, lmb_v3(t.x, t.y, t.z)));
        dented->tangents[v] = (lmb_vec4){along.x, along.y, along.z, rest->tangents[v].w};
    }
}

static bool read_poke(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    (void)actor;
    lmb_vertex_streams out = lmb_vertex_arrays_streams(&binding->out);
    if (!lmb_body_vertices(stage->world, binding->body, stage->clock.blend, &out, LMB_ROOM_IS_KEPT, NULL)) return false;
    lmb_placement shown = lmb_binding_shown_at(stage, binding);
    lmb_vec3 origin = lmb_body_data(stage->world, binding->body).origin;
    lmb_mat4 root =
        lmb_mat4_from_transform(&(lmb_transform){lmb_v3_sub(shown.position, origin), shown.rotation, {1, 1, 1}});
    for (uint32_t p = 0; p < binding->part_count; p++) take_to_mesh(binding->parts[p], &root);
    return true;
}

const lmb_binding_kind lmb_poke_binding = {.bind = bind_poke, .before_step = lmb_binding_move_pins, .read = read_poke};
