/* Gathers an actor's posed bones and skin into a rig's rest shape. */
#include "anim/find.h"
#include "stage/rig.h"

#include <string.h>

typedef struct gatherer {
    const lmb_stage *stage;
    const lmb_actor *actor;
    const lmb_rig_bones *bones;
    lmb_rig_desc desc;
    lmb_arena scratch;
    lmb_error *error;
} gatherer;

static const char *bone_name(const void *data, uint32_t bone) {
    const gatherer *g = data;
    return lmb_model_data(g->actor->model)->nodes[g->bones->nodes[bone]].name;
}

static bool find_bone(const gatherer *g, const char *name, uint32_t *bone) {
    uint32_t node;
    if (lmb_model_find_node(g->actor->model, name, &node, g->error)) {
        *bone = g->bones->bone_of[node];
        if (*bone != LMB_NONE && g->bones->nodes[*bone] == node) return true;
    } else {
        /* If a bone has the name, it is ambiguous, and the error already says among what. */
        for (uint32_t b = 0; name && b < g->bones->count; b++)
            if (strcmp(bone_name(g, b), name) == 0) return false;
    }
    return lmb_fail_not_found("bone", name, g, g->bones->count, bone_name, g->error);
}

static bool gather_bones(gatherer *g, const lmb_soft_desc *soft) {
    const lmb_rig_bones *bones = g->bones;
    uint32_t *chosen = lmb_arena_allocate(&g->scratch, soft->bone_count, sizeof *chosen, g->error);
    float *softness = lmb_arena_allocate(&g->scratch, bones->count, sizeof *softness, g->error);
    if (!chosen || !softness) return false;
    for (uint32_t i = 0; i < soft->bone_count; i++) {
        if (!find_bone(g, soft->bones[i].name, &chosen[i])) return false;
        softness[chosen[i]] = soft->bones[i].softness;
    }
    for (uint32_t b = 0; b < bones->count; b++)
        bones->poses[b] = lmb_node_world(g->stage->graph, g->actor->nodes[bones->nodes[b]]);
    g->desc = (lmb_rig_desc){.context = g->stage->context,
                             .bones = bones->poses,
                             .parents = bones->parents,
                             .bone_count = bones->count,
                             .chosen = chosen,
                             .chosen_count = soft->bone_count,
                             .softness = softness};
    return true;
}

/* Only each vertex's largest influence matters to a rig. A part with no skin belongs to the bone that it hangs from. */
static bool gather_part(const gatherer *g, const lmb_part *part, lmb_vec3 *positions, uint32_t *leaders,
                        float *weights) {
    const lmb_vertices *vertices = &part->vertices;
    const lmb_model_skin *skin = lmb_part_skin(g->actor, part);
    lmb_array indices = lmb_mesh_array(vertices->mesh, LMB_BONE_INDICES);
    lmb_array shares = lmb_mesh_array(vertices->mesh, LMB_BONE_WEIGHTS);
    lmb_contents skinning = LMB_CONTENT(LMB_BONE_INDICES) | LMB_CONTENT(LMB_BONE_WEIGHTS);
    if (skin && (!lmb_mesh_check_readable(vertices->mesh, skinning, g->error) ||
                 !lmb_reduce_influences(&indices, &shares, vertices->count, 1, leaders, weights, NULL, g->error)))
        return false;
    for (uint32_t v = 0; v < vertices->count; v++) {
        positions[v] = lmb_mat4_point(&vertices->transform, vertices->positions[v]);
        leaders[v] = g->bones->bone_of[skin ? skin->joints[leaders[v]] : vertices->model_node];
        weights[v] = 1;
    }
    return true;
}

static bool gather_skin(gatherer *g, const lmb_soft_binding *binding) {
    double count = 0, most = (double)lmb_context_limits(g->stage->context).decoded_bytes;
    for (uint32_t p = 0; p < binding->part_count; p++) count += binding->parts[p]->vertices.count;
    if (count * (sizeof(lmb_vec3) + sizeof(uint32_t) + sizeof(float)) > most || count >= UINT32_MAX)
        return LMB_FAIL(g->error, LMB_ERROR_LIMIT, "a rig of %.0f vertices is past the limit (decoded_bytes) of %.0f",
                        count, most);
    lmb_vec3 *positions = lmb_arena_allocate(&g->scratch, (size_t)count, sizeof *positions, g->error);
    uint32_t *leaders = lmb_arena_allocate(&g->scratch, (size_t)count, sizeof *leaders, g->error);
    float *weights = lmb_arena_allocate(&g->scratch, (size_t)count, sizeof *weights, g->error);
    if (!positions || !leaders || !weights) return false;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        uint32_t first = g->desc.vertex_count;
        if (!gather_part(g, binding->parts[p], positions + first, leaders + first, weights + first)) return false;
        g->desc.vertex_count += binding->parts[p]->vertices.count;
    }
    g->desc.positions.data = positions;
    g->desc.bone_indices = (lmb_array){.data = leaders, .components = 1, .type = LMB_U32};
    g->desc.bone_weights = (lmb_array){.data = weights, .components = 1};
    return true;
}

lmb_rest_shape *lmb_rig_shape_of(const lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding,
                                 const lmb_soft_desc *desc, lmb_error *error) {
    gatherer g = {stage, actor, binding->state, .scratch.context = stage->context, .error = error};
    lmb_rest_shape *shape =
        gather_bones(&g, desc) && gather_skin(&g, binding) ? lmb_rest_shape_from_rig(&g.desc, error) : NULL;
    lmb_arena_clear(&g.scratch);
    return shape;
}
