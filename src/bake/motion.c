/* A recording, laid out beside what the draft already does with the same vertices. */
#include "anim/model.h"
#include "bake/job.h"
#include "mesh/influences.h"

typedef struct gathering {
    lmb_arena *arena;
    const lmb_draft *draft;
    lmb_member *member;
    lmb_motion *motion;
    lmb_error *error;
} gathering;

static const lmb_model_mesh *mesh_of(const gathering *g, const lmb_piece *piece) {
    return &g->draft->meshes[g->draft->nodes[piece->node].mesh];
}

static const lmb_model_skin *skin_of(const gathering *g, const lmb_piece *piece) {
    uint32_t skin = g->draft->nodes[piece->node].skin;
    bool skinned = skin != LMB_NONE && g->draft->skins[skin].joint_count &&
                   lmb_mesh_has_bones(mesh_of(g, piece)->primitives->mesh);
    return skinned ? &g->draft->skins[skin] : NULL;
}

static bool number_joints(gathering *g) {
    uint32_t *ends = lmb_arena_allocate(g->arena, g->draft->skin_count, sizeof *ends, g->error);
    for (lmb_piece *piece = g->member->pieces; ends && piece < g->member->pieces + g->member->piece_count; piece++) {
        const lmb_model_skin *skin = skin_of(g, piece);
        piece->joint_count = skin ? skin->joint_count : 1;
        uint32_t own_end = 0, *end = skin ? &ends[skin - g->draft->skins] : &own_end;
        if (!*end) *end = g->motion->joint_count += piece->joint_count;
        piece->first_joint = *end - piece->joint_count;
    }
    return ends != NULL;
}

static bool gather_joints(gathering *g, const lmb_mat4 *const *anchors) {
    const lmb_member *member = g->member;
    size_t count = g->motion->joint_count, frame_count = g->draft->frame_count, filled = 0;
    uint32_t *nodes = lmb_arena_allocate(g->arena, count, sizeof *nodes, g->error);
    lmb_mat4 *binds = lmb_arena_allocate(g->arena, count, sizeof *binds, g->error);
    lmb_mat4 *matrices = lmb_arena_allocate(g->arena, count, frame_count * sizeof *matrices, g->error);
    if (!nodes || !binds || !matrices) return false;
    for (uint32_t p = 0; p < member->piece_count; p++) {
        const lmb_piece *piece = &member->pieces[p];
        const lmb_model_skin *skin = skin_of(g, piece);
        if (piece->first_joint < filled) continue;
        for (uint32_t j = 0; j < piece->joint_count; j++, filled++) {
            nodes[filled] = skin ? skin->joints[j] : piece->node;
            binds[filled] = skin && skin->inverse_binds ? skin->inverse_binds[j] : lmb_mat4_identity();
            for (size_t f = 0; f < frame_count; f++) {
                size_t source = f * member->model->node_count + nodes[filled] - member->first_node;
                const lmb_mat4 *world = anchors[p] ? &anchors[p][f] : &member->worlds[source];
                matrices[f * count + filled] = lmb_mat4_mul(world, &binds[filled]);
            }
        }
    }
    g->motion->joint_nodes = nodes;
    g->motion->inverse_binds = binds;
    g->motion->matrices = matrices;
    return true;
}

static uint32_t most_influences(const gathering *g) {
    uint32_t most = 1;
    for (const lmb_piece *piece = g->member->pieces; piece < g->member->pieces + g->member->piece_count; piece++)
        for (uint32_t p = 0; skin_of(g, piece) && p < mesh_of(g, piece)->primitive_count; p++) {
            uint32_t count = lmb_mesh_array(mesh_of(g, piece)->primitives[p].mesh, LMB_BONE_WEIGHTS).components;
            if (count > most) most = count;
        }
    return most;
}

static bool read_influences(gathering *g, const lmb_piece *piece, const lmb_mesh *mesh, uint32_t *joints,
                            float *weights) {
    size_t width = g->motion->influence_count;
    uint32_t count = lmb_mesh_vertex_count(mesh);
    lmb_influence_table table = {0};
    if (skin_of(g, piece) && lmb_mesh_has_bones(mesh) &&
        !lmb_influence_table_build(g->arena, lmb_mesh_array(mesh, LMB_BONE_INDICES),
                                   lmb_mesh_array(mesh, LMB_BONE_WEIGHTS), count, &table, g->error))
        return false;
    for (uint32_t v = 0; v < count; v++, joints += width, weights += width) {
        for (size_t i = 0; i < width; i++) joints[i] = piece->first_joint;
        weights[0] = 1;
        for (uint32_t i = 0; table.starts && i < lmb_influence_count(&table, v); i++) {
            joints[i] += lmb_influences_of(&table, v)[i].joint;
            weights[i] = lmb_influences_of(&table, v)[i].weight;
        }
    }
    return true;
}

static void repeat_unmorphed(const gathering *g, const lmb_mesh *mesh, lmb_attribute attribute, lmb_vec3 *frames,
                             size_t at) {
    lmb_array array = lmb_mesh_array(mesh, attribute);
    for (size_t f = 0; frames && array.data && f < g->draft->frame_count; f++)
        lmb_array_read(&array, 0, lmb_mesh_vertex_count(mesh), 3, &frames[f * g->member->vertex_count + at].x);
}

static bool gather_vertices(gathering *g) {
    lmb_member *member = g->member;
    size_t count = member->vertex_count, width = g->motion->influence_count = most_influences(g), at = 0;
    lmb_vec3 *rest = lmb_arena_allocate(g->arena, count, sizeof *rest, g->error);
    uint32_t *joints = lmb_arena_allocate(g->arena, count, width * sizeof *joints, g->error);
    float *weights = lmb_arena_allocate(g->arena, count, width * sizeof *weights, g->error);
    if (!rest || !joints || !weights) return false;
    for (const lmb_piece *piece = member->pieces; piece < member->pieces + member->piece_count; piece++)
        for (uint32_t p = 0; p < mesh_of(g, piece)->primitive_count; p++) {
            const lmb_mesh *mesh = mesh_of(g, piece)->primitives[p].mesh;
            uint32_t own = lmb_mesh_vertex_count(mesh);
            lmb_array positions = lmb_mesh_array(mesh, LMB_POSITION);
            lmb_array_read(&positions, 0, own, 3, &rest[at].x);
            if (!read_influences(g, piece, mesh, joints + at * width, weights + at * width)) return false;
            if (!lmb_mesh_morphs(mesh)->target_count) {
                repeat_unmorphed(g, mesh, LMB_POSITION, member->morphed, at);
                repeat_unmorphed(g, mesh, LMB_NORMAL, member->morphed_normals, at);
            }
            at += own;
        }
    g->motion->rest = rest;
    g->motion->joints = joints;
    g->motion->weights = weights;
    return true;
}

bool lmb_motion_gather(lmb_job *job, lmb_member *member, const lmb_mat4 *const *anchors, lmb_motion *motion,
                       lmb_error *error) {
    *motion = (lmb_motion){.name = member->name,
                           .pieces = member->pieces,
                           .piece_count = member->piece_count,
                           .vertex_count = member->vertex_count,
                           .frame_count = job->draft.frame_count,
                           .morphed = member->morphed,
                           .positions = member->positions,
                           .normals = member->normals,
                           .morphed_normals = member->morphed_normals,
                           .size = member->size,
                           .tolerance = member->size * job->desc.tolerance};
    gathering g = {&job->recording, &job->draft, member, motion, error};
    return number_joints(&g) &&
           lmb_recording_spend(job, (double)motion->joint_count * motion->frame_count * sizeof(lmb_mat4), error) &&
           gather_joints(&g, anchors) && gather_vertices(&g);
}

static lmb_vec3 centre_of(const lmb_vec3 *points, const bool *included, uint32_t count) {
    double x = 0, y = 0, z = 0, total = 0;
    for (uint32_t v = 0; v < count; v++) {
        if (!included[v]) continue;
        x += points[v].x;
        y += points[v].y;
        z += points[v].z;
        total++;
    }
    return total > 0 ? lmb_v3((float)(x / total), (float)(y / total), (float)(z / total)) : lmb_v3(0, 0, 0);
}

/* The rotation nearest to the points' covariance. A flat sheet leaves one axis open, so a little of the last frame's
 * rotation is mixed in. */
static lmb_quat best_turn(const double covariance[9], lmb_quat last) {
    double size = 0;
    for (int i = 0; i < 9; i++) size += covariance[i] * covariance[i];
    if (size == 0) return last;
    lmb_mat4 mixed = lmb_mat4_from_transform(&(lmb_transform){.rotation = last, .scale = {1, 1, 1}});
    for (int i = 0; i < 9; i++) {
        float *entry = &mixed.m[i / 3 * 4 + i % 3];
        *entry = (float)(covariance[i] / sqrt(size)) + 0.01f * *entry;
    }
    return lmb_mat4_mirrors(&mixed) ? last : lmb_joint_rotation(&mixed);
}

void lmb_fit_rigid_motion(const lmb_vec3 *rest, const lmb_vec3 *positions, const bool *included, uint32_t vertex_count,
                          const lmb_draft *draft, lmb_mat4 *motion) {
    lmb_vec3 from = centre_of(rest, included, vertex_count);
    for (const lmb_take *take = draft->takes; take < draft->takes + draft->take_count; take++) {
        lmb_transform move = lmb_transform_identity();
        for (uint32_t f = 0; f < take->frame_count; f++, positions += vertex_count) {
            lmb_vec3 to = centre_of(positions, included, vertex_count);
            double covariance[9] = {0};
            for (uint32_t v = 0; v < vertex_count; v++) {
                if (!included[v]) continue;
                lmb_vec3 a = lmb_v3_sub(rest[v], from), b = lmb_v3_sub(positions[v], to);
                const double before[3] = {a.x, a.y, a.z}, after[3] = {b.x, b.y, b.z};
                for (int i = 0; i < 9; i++) covariance[i] += before[i / 3] * after[i % 3];
            }
            move.rotation = best_turn(covariance, move.rotation);
            move.position = lmb_v3_sub(to, lmb_quat_rotate(move.rotation, from));
            *motion++ = lmb_mat4_from_transform(&move);
        }
    }
}
