/* Putting fitted bones into the draft: nodes, keys, joints in the skins, and the meshes' new weights. */
#include "bake/bones/bones.h"

#include "bake/bones/problem.h"
#include "base/sort.h"

#include <string.h>

typedef struct rigging {
    lmb_draft *draft;
    const lmb_motion *motion;
    lmb_arena arena;
    lmb_bones_problem problem;
    lmb_fit_result fit;
    uint32_t first_node;
    uint32_t *indices; /* For each handle: its place in the skin that is being made, or `LMB_NONE`. */
} rigging;

static bool add_nodes(rigging *job, lmb_error *error) {
    job->first_node = job->draft->node_count;
    for (uint32_t b = 0; b < job->fit.bone_count; b++) {
        lmb_model_node node = lmb_model_node_default();
        node.parent = job->problem.node_of[job->fit.bones[b].joint];
        node.transform.position = job->fit.bones[b].pivot;
        node.name =
            lmb_draft_name(job->draft, job->draft->nodes[node.parent].name, "fit", job->draft->added_bones, error);
        if (!node.name || !lmb_draft_add_node(job->draft, &node, NULL, error)) return false;
        job->draft->added_bones++;
    }
    return true;
}

/* `values` has room for ten floats a frame. */
static bool add_keys(rigging *job, uint32_t bone, float *values, lmb_error *error) {
    size_t frames = job->motion->frame_count;
    float *positions = values, *scales = values + 3 * frames, *rotations = values + 6 * frames;
    lmb_quat last = {0, 0, 0, 1};
    for (size_t f = 0; f < frames; f++) {
        const lmb_transform *key = &job->fit.keys[f * job->fit.bone_count + bone];
        lmb_quat q = key->rotation;
        last = q.x * last.x + q.y * last.y + q.z * last.z + q.w * last.w < 0 ? (lmb_quat){-q.x, -q.y, -q.z, -q.w} : q;
        memcpy(positions + 3 * f, &key->position, sizeof key->position);
        memcpy(scales + 3 * f, &key->scale, sizeof key->scale);
        memcpy(rotations + 4 * f, &last, sizeof last);
    }
    const float *channels[] = {
        [LMB_CHANNEL_POSITION] = positions, [LMB_CHANNEL_ROTATION] = rotations, [LMB_CHANNEL_SCALE] = scales};
    for (int c = 0; c < 3; c++)
        if (!lmb_draft_add_keys(job->draft, job->first_node + bone, (lmb_channel)c, channels[c], error)) return false;
    return true;
}

static bool add_all_keys(rigging *job, lmb_error *error) {
    float *values = lmb_arena_allocate(&job->arena, job->motion->frame_count, 10 * sizeof *values, error);
    for (uint32_t b = 0; values && b < job->fit.bone_count; b++)
        if (!add_keys(job, b, values, error)) return false;
    return values != NULL;
}

/* Gives the piece's skin the bones that it lacks, and fills in `indices`. */
static bool extend_skin(rigging *job, const lmb_piece *piece, lmb_error *error) {
    lmb_draft *draft = job->draft;
    lmb_model_skin *skin = &draft->skins[draft->nodes[piece->node].skin];
    uint32_t joint_count = job->problem.fit.joint_count, count = skin->joint_count;
    size_t room = (size_t)count + job->fit.bone_count;
    uint32_t *joints = lmb_arena_allocate(&draft->arena, room, sizeof *joints, error);
    lmb_mat4 *binds = joints ? lmb_arena_allocate(&draft->arena, room, sizeof *binds, error) : NULL;
    if (!binds) return false;
    for (uint32_t j = 0; j < count; j++) {
        joints[j] = skin->joints[j];
        binds[j] = skin->inverse_binds ? skin->inverse_binds[j] : lmb_mat4_identity();
    }
    memset(job->indices, 0xFF, (joint_count + job->fit.bone_count) * sizeof *job->indices);
    for (uint32_t j = piece->joint_count; j--;) job->indices[job->problem.joint_of[piece->first_joint + j]] = j;
    for (uint32_t b = 0; b < job->fit.bone_count; b++) {
        uint32_t parent = job->indices[job->fit.bones[b].joint];
        if (parent == LMB_NONE) continue;
        lmb_vec3 pivot = job->fit.bones[b].pivot;
        binds[count] = binds[parent];
        binds[count].m[12] -= pivot.x;
        binds[count].m[13] -= pivot.y;
        binds[count].m[14] -= pivot.z;
        joints[count] = job->first_node + b;
        job->indices[joint_count + b] = count++;
    }
    *skin = (lmb_model_skin){skin->name, joints, binds, count};
    return true;
}

static bool reweigh_primitive(rigging *job, uint32_t node, uint32_t primitive, const uint32_t *point_of,
                              lmb_error *error) {
    lmb_draft *draft = job->draft;
    lmb_mesh_desc desc =
        lmb_draft_describe_mesh(draft, draft->meshes[draft->nodes[node].mesh].primitives[primitive].mesh);
    size_t count = (size_t)desc.vertex_count * LMB_FIT_INFLUENCES;
    float *weights = lmb_allocate(draft->context, count, 2 * sizeof(float) + sizeof(uint32_t), error);
    if (!weights) return false;
    float *indices = weights + count;
    for (size_t i = 0; i < count; i++) {
        const lmb_fit_weights *fitted = &job->fit.weights[point_of[i / LMB_FIT_INFLUENCES]];
        weights[i] = fitted->weights[i % LMB_FIT_INFLUENCES];
        indices[i] = weights[i] > 0 ? (float)job->indices[fitted->handles[i % LMB_FIT_INFLUENCES]] : 0;
    }
    uint32_t joint_count = draft->skins[draft->nodes[node].skin].joint_count;
    lmb_array packed = {indices + count, 0, LMB_FIT_INFLUENCES,
                        joint_count <= 256     ? LMB_U8
                        : joint_count <= 65536 ? LMB_U16
                                               : LMB_U32};
    desc.attributes[LMB_BONE_INDICES] = packed;
    desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){.data = weights, .components = LMB_FIT_INFLUENCES};
    bool ok = lmb_array_write(&packed, 0, desc.vertex_count, LMB_FIT_INFLUENCES, indices, error) &&
              lmb_draft_replace_mesh(draft, node, primitive, &desc, error);
    lmb_free(draft->context, weights);
    return ok;
}

static bool reweigh_piece(rigging *job, const lmb_piece *piece, lmb_error *error) {
    const uint32_t *point_of = job->problem.point_of + piece->first_vertex;
    uint32_t mesh = job->draft->nodes[piece->node].mesh;
    for (uint32_t p = 0; p < job->draft->meshes[mesh].primitive_count; p++) {
        if (!reweigh_primitive(job, piece->node, p, point_of, error)) return false;
        point_of += lmb_mesh_vertex_count(job->draft->meshes[mesh].primitives[p].mesh);
    }
    return true;
}

static bool has_earlier_skin(const void *data, uint32_t a, uint32_t b) {
    const lmb_piece *pieces = data;
    return pieces[a].first_joint < pieces[b].first_joint;
}

/* Skin by skin, as several pieces may have the same one. */
static bool bind_pieces(rigging *job, lmb_error *error) {
    const lmb_piece *pieces = job->motion->pieces;
    size_t count = job->motion->piece_count;
    uint32_t *order = lmb_arena_allocate(&job->arena, 2 * count + job->problem.fit.joint_count + job->fit.bone_count,
                                         sizeof *order, error);
    if (!order) return false;
    job->indices = order + 2 * count;
    for (uint32_t i = 0; i < count; i++) order[i] = i;
    lmb_sort_stable(order, order + count, count, has_earlier_skin, pieces);
    for (size_t i = 0; i < count; i++) {
        bool new_skin = i == 0 || has_earlier_skin(pieces, order[i - 1], order[i]);
        if (new_skin && !extend_skin(job, &pieces[order[i]], error)) return false;
        if (!reweigh_piece(job, &pieces[order[i]], error)) return false;
    }
    return true;
}

bool lmb_bake_bones(lmb_draft *draft, const lmb_motion *motion, lmb_error *error) {
    rigging job = {.draft = draft, .motion = motion, .arena = {.context = draft->context}};
    bool ok = lmb_bones_problem_make(draft, motion, &job.arena, &job.problem, error) &&
              lmb_fit_bones(&job.problem.fit, &job.arena, &job.fit, error) && add_nodes(&job, error) &&
              add_all_keys(&job, error) && bind_pieces(&job, error);
    lmb_arena_clear(&job.arena);
    return ok;
}
