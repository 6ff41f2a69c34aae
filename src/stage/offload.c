/* Parts whose vertices stay with the world's solver, and are read back only when someone asks for them. */
#include "soft/collider/meeting.h"
#include "soft/world.h"
#include "stage/stage.h"

/* The stage morphs and skins a poke body's dent on the CPU. */
static bool is_posed_after(const lmb_soft_binding *binding) {
    for (uint32_t p = 0; binding->kind == &lmb_poke_binding && p < binding->part_count; p++)
        if (binding->parts[p]->skin.joint_count || lmb_mesh_morphs(binding->parts[p]->prepared->mesh)->target_count)
            return true;
    return false;
}

static void show_on_cpu(lmb_part *part) {
    const lmb_vertex_arrays *all = &part->binding->out;
    lmb_contents present = lmb_mesh_residence(part->prepared->mesh).present;
    part->vertices.offloaded = false;
    lmb_part_show(part,
                  &(lmb_vertex_arrays){
                      all->positions + part->first_vertex,
                      all->normals && present & LMB_CONTENT(LMB_NORMAL) ? all->normals + part->first_vertex : NULL,
                      all->tangents && present & LMB_CONTENT(LMB_TANGENT) ? all->tangents + part->first_vertex : NULL});
}

/* From a poke body's vertices to its shape's own space. */
static lmb_mat4 into_shape(const lmb_stage *stage, const lmb_soft_binding *binding) {
    lmb_placement shown = lmb_binding_shown_at(stage, binding);
    lmb_quat back = lmb_quat_conjugate(shown.rotation);
    lmb_vec3 origin = lmb_v3_sub(lmb_body_data(stage->world, binding->body).origin, shown.position);
    return lmb_mat4_from_transform(&(lmb_transform){lmb_quat_rotate(back, origin), back, {1, 1, 1}});
}

static void leave_to_solver(const lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding,
                            const lmb_body *body) {
    float reach = lmb_body_reach(body, body->top_speed, body->step_seconds);
    lmb_vec3 room = lmb_v3(reach, reach, reach);
    binding->asleep = binding->resting = false;
    binding->transform =
        binding->kind == &lmb_poke_binding ? into_shape(stage, binding) : lmb_binding_to_world(stage, actor, binding);
    for (uint32_t p = 0; p < binding->part_count; p++) {
        lmb_vertices *vertices = &binding->parts[p]->vertices;
        lmb_part_show(binding->parts[p], &(lmb_vertex_arrays){0});
        vertices->offloaded = vertices->deformed = true;
        vertices->first_body_vertex = binding->parts[p]->first_vertex;
        vertices->bounds = (lmb_bounds){lmb_v3_sub(body->bounds.min, room), lmb_v3_add(body->bounds.max, room)};
    }
}

void lmb_actor_note_offloads(lmb_stage *stage, const lmb_actor *actor) {
    for (uint32_t s = 0; stage->world->settings.offload && s < actor->soft_count; s++) {
        lmb_soft_binding *binding = &actor->soft[s];
        if (is_posed_after(binding)) lmb_body_read_back(stage->world, binding->body);
        for (uint32_t p = 0; binding->offloaded && p < binding->part_count; p++) show_on_cpu(binding->parts[p]);
        binding->offloaded = lmb_body_data(stage->world, binding->body).offloaded;
        if (binding->offloaded)
            leave_to_solver(stage, actor, binding, lmb_world_find_body(stage->world, binding->body, NULL));
    }
}

void lmb_part_show_offloaded(const lmb_graph *graph, lmb_part *part) {
    lmb_vertices *vertices = &part->vertices;
    vertices->transform = part->binding->transform;
    vertices->visible = lmb_node_is_visible(graph, vertices->node);
    if (part->soft) return;
    /* A dent goes wherever the part's node does. */
    lmb_mat4 to_world = lmb_node_world(graph, vertices->node), to_mesh = lmb_mat4_identity();
    vertices->visible &= lmb_mat4_inverse(part->mesh_to_shape, &to_mesh);
    vertices->mirrored = lmb_mat4_mirrors(&to_world);
    to_world = lmb_mat4_mul(&to_world, &to_mesh);
    vertices->transform = lmb_mat4_mul(&to_world, &vertices->transform);
}

bool lmb_reading_from_body(const lmb_stage *stage, const lmb_vertices *part, lmb_reading *reading, lmb_error *error) {
    const lmb_part *own = (const lmb_part *)(const void *)((const char *)part - offsetof(lmb_part, vertices));
    const lmb_vertex_arrays *all = &own->binding->out;
    lmb_vertex_streams out = lmb_vertex_arrays_streams(all);
    *reading = (lmb_reading){.positions = all->positions + own->first_vertex,
                             .normals = all->normals ? all->normals + own->first_vertex : NULL,
                             .tangents = all->tangents ? all->tangents + own->first_vertex : NULL};
    return lmb_body_vertices(stage->world, own->binding->body, stage->clock.blend, &out, LMB_ROOM_IS_KEPT, error);
}
