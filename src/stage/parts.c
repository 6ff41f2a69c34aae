/* An actor's list of parts, and the memory that deforming them needs. */
#include "anim/model.h"
#include "stage/stage.h"

#include <string.h>

static bool can_deform(const lmb_model_node *node, const lmb_mesh *mesh) {
    return lmb_mesh_morphs(mesh)->target_count || (node->skin != LMB_NONE && lmb_mesh_has_bones(mesh));
}

const lmb_model_skin *lmb_part_skin(const lmb_actor *actor, const lmb_part *part) {
    const lmb_model_desc *model = lmb_model_data(actor->model);
    uint32_t skin = model->nodes[part->vertices.model_node].skin;
    bool skinned = skin != LMB_NONE && model->skins[skin].joint_count && lmb_mesh_has_bones(part->prepared->mesh);
    return skinned ? &model->skins[skin] : NULL;
}

static double deformed_bytes(const lmb_mesh *mesh) {
    return lmb_mesh_vertex_count(mesh) * (2.0 * sizeof(lmb_vec3) + sizeof(lmb_vec4));
}

/* A small file can put a large mesh on many nodes, and each that deforms needs vertices of its own. */
static bool check_bytes(const lmb_stage *stage, double bytes, lmb_error *error) {
    double most = (double)lmb_context_limits(stage->context).decoded_bytes;
    return bytes <= most ||
           LMB_FAIL(error, LMB_ERROR_LIMIT,
                    "its deformed vertices take up to %.0f bytes; the limit (decoded_bytes) is %.0f", bytes, most);
}

bool lmb_actor_check_all_may_deform(const lmb_stage *stage, const lmb_actor *actor, lmb_error *error) {
    double bytes = 0;
    for (uint32_t p = 0; !actor->in_shader && p < actor->part_count; p++)
        bytes += deformed_bytes(actor->parts[p].vertices.mesh);
    return check_bytes(stage, bytes, error);
}

static bool count_parts(const lmb_stage *stage, const lmb_actor *actor, const bool *left_out, size_t *count,
                        lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(actor->model);
    double bytes = 0;
    for (uint32_t n = 0; n < model->node_count; n++) {
        const lmb_model_mesh *mesh = left_out[n] ? NULL : lmb_model_node_mesh(model, n);
        for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++, ++*count)
            if (!actor->in_shader && can_deform(&model->nodes[n], mesh->primitives[p].mesh))
                bytes += deformed_bytes(mesh->primitives[p].mesh);
    }
    return check_bytes(stage, bytes, error);
}

static bool add_part(lmb_stage *stage, lmb_actor *actor, uint32_t model_node, lmb_node_id node, lmb_error *error) {
    const lmb_mesh *mesh = lmb_node_mesh(stage->graph, node);
    lmb_part *part = &actor->parts[actor->part_count++];
    part->vertices =
        (lmb_vertices){.mesh = mesh, .node = node, .model_node = model_node, .count = lmb_mesh_vertex_count(mesh)};
    part->in_shader = actor->in_shader;
    part->content = lmb_node_hold_content(stage->graph, node, &part->vertices.material);
    part->prepared = lmb_prepared_take(&stage->meshes, mesh, error);
    if (!part->prepared) return false;
    uint32_t target_count = lmb_mesh_morphs(mesh)->target_count;
    if (!target_count) return true;
    part->weights = lmb_arena_allocate(&actor->arena, target_count, sizeof *part->weights, error);
    return part->weights != NULL;
}

bool lmb_actor_make_parts(lmb_stage *stage, lmb_actor *actor, const bool *left_out, lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(actor->model);
    size_t count = 0;
    if (!count_parts(stage, actor, left_out, &count, error)) return false;
    actor->parts = lmb_allocate(stage->context, count, sizeof *actor->parts, error);
    if (!actor->parts) return false;
    for (uint32_t n = 0; n < model->node_count; n++) {
        const lmb_model_mesh *mesh = left_out[n] ? NULL : lmb_model_node_mesh(model, n);
        if (!mesh) continue;
        lmb_node_id node =
            mesh->primitive_count == 1 ? actor->nodes[n] : lmb_node_first_child(stage->graph, actor->nodes[n]);
        for (uint32_t p = 0; p < mesh->primitive_count; p++, node = lmb_node_next_sibling(stage->graph, node))
            if (!add_part(stage, actor, n, node, error)) return false;
    }
    return true;
}

/* A soft part's vertices are its body's, and stay. */
static void drop_vertices(const lmb_stage *stage, lmb_part *part) {
    if (part->holds_decoded) lmb_prepared_let_go(part->prepared);
    part->holds_decoded = false;
    lmb_vertex_arrays_free(stage->context, &part->out);
    if (!part->soft) lmb_part_show(part, &part->out);
}

void lmb_actor_free_parts(lmb_stage *stage, lmb_actor *actor) {
    for (uint32_t p = 0; p < actor->part_count; p++) {
        lmb_part *part = &actor->parts[p];
        drop_vertices(stage, part);
        lmb_node_content_release(stage->graph, part->content);
        lmb_prepared_drop(&stage->meshes, part->prepared);
    }
    lmb_free(stage->context, actor->parts);
    lmb_free(stage->context, actor->palette);
}

static bool check_skin(uint32_t joint_count, uint32_t joints_used, lmb_error *error) {
    return joints_used <= joint_count ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "its mesh uses joint %u, but its skin has %u joints", joints_used - 1,
                    joint_count);
}

static bool prepare_vertices(const lmb_stage *stage, const lmb_actor *actor, lmb_part *part, lmb_error *error) {
    const lmb_decoded_mesh *decoded = &part->prepared->decoded;
    bool skinned = part->skin.joint_count > 0;
    part->prepared->holders += !part->holds_decoded;
    part->holds_decoded = true;
    if (!lmb_prepared_refresh_decoded(part->prepared, skinned, error) ||
        (skinned && !check_skin(part->skin.joint_count, lmb_skinner_joint_count(decoded->skinner), error)))
        return false;
    if (part->out.positions || !(skinned || decoded->morpher || lmb_part_is_water(actor, part))) return true;
    return lmb_vertex_arrays_allocate(stage->context, part->vertices.count, decoded->rest.normals,
                                      decoded->rest.tangents, &part->out, error);
}

/* It holds its decoded mesh for good, and keeps the model's skin. */
static bool prepare_follower(const lmb_actor *actor, const lmb_part *part, lmb_error *error) {
    const lmb_model_skin *skin = lmb_part_skin(actor, part);
    return lmb_prepared_refresh_decoded(part->prepared, skin != NULL, error) &&
           (!skin || check_skin(skin->joint_count, lmb_skinner_joint_count(part->prepared->decoded.skinner), error));
}

static bool prepare_part(const lmb_stage *stage, const lmb_actor *actor, lmb_part *part, lmb_error *error) {
    const lmb_mesh *mesh = part->vertices.mesh;
    bool own_skin = !part->soft && lmb_mesh_has_bones(mesh);
    part->skin = own_skin ? lmb_node_skin(stage->graph, part->vertices.node) : (lmb_skin){0};
    if (lmb_binding_follows(part->soft)) return prepare_follower(actor, part, error);
    bool skinned = part->skin.joint_count > 0;
    bool on_cpu = part->dented.positions || (!part->in_shader && lmb_part_is_water(actor, part));
    if (on_cpu) return prepare_vertices(stage, actor, part, error);
    if (!skinned && (part->soft || !lmb_mesh_morphs(mesh)->target_count)) {
        if (!part->in_shader && lmb_mesh_check_readable(mesh, LMB_CONTENT_SHAPE, NULL))
            return part->soft || prepare_vertices(stage, actor, part, error);
        drop_vertices(stage, part);
        return true;
    }
    if (!part->in_shader) return prepare_vertices(stage, actor, part, error);
    drop_vertices(stage, part); /* Those that a rig was made from. */
    return lmb_prepared_refresh_envelope(part->prepared, skinned, error) &&
           (!skinned || check_skin(part->skin.joint_count, part->prepared->envelope->joint_count, error));
}

bool lmb_part_pose_on_cpu(lmb_stage *stage, const lmb_actor *actor, lmb_part *part, lmb_error *error) {
    lmb_contents needed = LMB_CONTENT_SHAPE | LMB_CONTENT_INDICES;
    if (!lmb_mesh_check_readable(part->vertices.mesh, needed, error)) return false;
    if (part->holds_decoded) return true;
    if (!prepare_vertices(stage, actor, part, error)) return false;
    lmb_part_deform(stage->graph, actor, part);
    return true;
}

static bool reserve_palette(const lmb_stage *stage, lmb_actor *actor, size_t count, lmb_error *error) {
    if (count <= actor->palette_capacity) return true;
    uint64_t most = lmb_context_limits(stage->context).decoded_bytes;
    if (count > most / sizeof(lmb_mat4))
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "its %zu joint matrices are past the limit (decoded_bytes) of %.0f",
                        count, (double)most);
    lmb_mat4 *palette = lmb_allocate(stage->context, count, sizeof *palette, error);
    if (!palette) return false;
    /* The last pose must stay readable if this update goes on to fail. */
    if (actor->palette) memcpy(palette, actor->palette, actor->palette_capacity * sizeof *palette);
    for (uint32_t p = 0; p < actor->part_count; p++) {
        lmb_vertices *vertices = &actor->parts[p].vertices;
        if (vertices->joints) vertices->joints = palette + (vertices->joints - actor->palette);
    }
    lmb_free(stage->context, actor->palette);
    actor->palette = palette;
    actor->palette_capacity = count;
    return true;
}

bool lmb_actor_prepare(lmb_stage *stage, lmb_actor *actor, lmb_error *error) {
    size_t matrix_count = 0;
    const lmb_node_id *last_joints = NULL;
    for (uint32_t p = 0; p < actor->part_count; p++) {
        lmb_part *part = &actor->parts[p];
        if (!prepare_part(stage, actor, part, error)) {
            lmb_error_prefix(error, "part \"%s\"", lmb_part_name(actor, part));
            return false;
        }
        if (!part->skin.joint_count) continue;
        /* A run of parts with one skin shares its matrices. */
        if (part->skin.joints != last_joints) matrix_count += part->skin.joint_count;
        last_joints = part->skin.joints;
        part->first_matrix = matrix_count - part->skin.joint_count;
    }
    return reserve_palette(stage, actor, matrix_count, error);
}
