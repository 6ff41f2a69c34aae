/* The palette that an actor's followers share, and its poses through a frame. */
#include "anim/mixer.h"
#include "anim/model.h"
#include "base/placement.h"
#include "stage/follow.h"

enum { STEPS_AT_FIRST = 8 };

/* Of the actor's size. A running foot covers about a third of this in a step. */
#define LONGEST_STRIDE 0.2f
/* Of the size: how far from its joint the skin is taken to be, so that a turn counts as a move. */
#define TYPICAL_ARM 0.25f

const bool *lmb_find_moving_nodes(const lmb_model *model, lmb_arena *scratch, lmb_error *error) {
    const lmb_model_desc *desc = lmb_model_data(model);
    bool *moving = lmb_arena_allocate(scratch, desc->node_count, sizeof *moving, error);
    if (!moving) return NULL;
    for (uint32_t s = 0; s < desc->skin_count; s++)
        for (uint32_t j = 0; j < desc->skins[s].joint_count; j++) moving[desc->skins[s].joints[j]] = true;
    for (uint32_t c = 0; c < desc->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(desc->clips[c]);
        for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++)
            if (track->channel != LMB_CHANNEL_WEIGHTS && track->node < desc->node_count) moving[track->node] = true;
    }
    for (uint32_t i = 0; i < desc->node_count; i++) {
        uint32_t node = model->parents_first[i], parent = desc->nodes[node].parent;
        moving[node] |= desc->nodes[node].kind == LMB_MODEL_BONE || (parent != LMB_NONE && moving[parent]);
    }
    return moving;
}

/* Parts with one skin share its joints. */
static bool number_joints(const lmb_actor *actor, lmb_follow *follow, const bool *moving, lmb_arena *scratch,
                          lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(actor->model);
    uint32_t *after_skin = lmb_arena_allocate(scratch, model->skin_count, sizeof *after_skin, error);
    if (!after_skin) return false;
    for (uint32_t p = 0; p < actor->part_count; p++) {
        const lmb_part *part = &actor->parts[p];
        const lmb_model_skin *skin = lmb_part_skin(actor, part);
        if (skin) {
            uint32_t *after = &after_skin[skin - model->skins];
            if (!*after) *after = follow->joint_count += skin->joint_count;
            follow->first_joints[p] = *after - skin->joint_count;
        } else {
            bool posed = moving[part->vertices.model_node] || lmb_binding_follows(part->binding);
            follow->first_joints[p] = posed ? follow->joint_count++ : LMB_NONE;
        }
    }
    return true;
}

static bool list_joints(lmb_actor *actor, lmb_follow *follow, lmb_error *error) {
    uint32_t count = follow->joint_count;
    lmb_node_id *ids = lmb_arena_allocate(&actor->arena, count, sizeof *ids, error);
    lmb_mat4 *binds = lmb_arena_allocate(&actor->arena, count, sizeof *binds, error);
    follow->joint_nodes = lmb_arena_allocate(&actor->arena, count, sizeof *follow->joint_nodes, error);
    follow->last_joints = lmb_arena_allocate(&actor->arena, count, sizeof *follow->last_joints, error);
    if (!ids || !binds || !follow->last_joints || !follow->joint_nodes) return false;
    for (uint32_t p = 0, listed = 0; p < actor->part_count; p++) {
        if (follow->first_joints[p] != listed) continue;
        const lmb_model_skin *skin = lmb_part_skin(actor, &actor->parts[p]);
        for (uint32_t j = 0; j < (skin ? skin->joint_count : 1); j++, listed++) {
            follow->joint_nodes[listed] = skin ? skin->joints[j] : actor->parts[p].vertices.model_node;
            ids[listed] = actor->nodes[follow->joint_nodes[listed]];
            binds[listed] = skin && skin->inverse_binds ? skin->inverse_binds[j] : lmb_mat4_identity();
        }
    }
    follow->skin = (lmb_skin){ids, binds, count};
    return true;
}

static bool list_nodes(lmb_actor *actor, lmb_follow *follow, lmb_arena *scratch, lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(actor->model);
    bool *needed = lmb_arena_allocate(scratch, model->node_count, sizeof *needed, error);
    follow->nodes = lmb_arena_allocate(&actor->arena, model->node_count, sizeof *follow->nodes, error);
    follow->matrices = lmb_arena_allocate(&actor->arena, model->node_count, sizeof *follow->matrices, error);
    if (!needed || !follow->nodes || !follow->matrices) return false;
    for (uint32_t j = 0; j < follow->joint_count; j++)
        for (uint32_t n = follow->joint_nodes[j]; n != LMB_NONE && !needed[n]; n = model->nodes[n].parent)
            needed[n] = true;
    for (const uint32_t *n = actor->model->parents_first; n < actor->model->parents_first + model->node_count; n++)
        if (needed[*n]) follow->nodes[follow->node_count++] = *n;
    return true;
}

static float size_of(const lmb_actor *actor, const lmb_follow *follow) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t p = 0; p < actor->part_count; p++) {
        const lmb_vertices *part = &actor->parts[p].vertices;
        if (follow->first_joints[p] != LMB_NONE)
            bounds = lmb_bounds_union(bounds, lmb_bounds_transform(part->bounds, &part->transform));
    }
    return lmb_bounds_size(bounds);
}

bool lmb_actor_make_follow(const lmb_stage *stage, lmb_actor *actor, const bool *moving, lmb_arena *scratch,
                           lmb_error *error) {
    lmb_follow *follow = actor->follow = lmb_arena_allocate(&actor->arena, 1, sizeof *follow, error);
    if (!follow) return false;
    follow->first_joints = lmb_arena_allocate(&actor->arena, actor->part_count, sizeof *follow->first_joints, error);
    if (!follow->first_joints || !number_joints(actor, follow, moving, scratch, error) ||
        !list_joints(actor, follow, error) || !list_nodes(actor, follow, scratch, error))
        return false;
    follow->size = size_of(actor, follow);
    return lmb_follow_reserve(stage, follow, STEPS_AT_FIRST, error);
}

void lmb_actor_free_follow(const lmb_stage *stage, lmb_actor *actor) {
    if (actor->follow) lmb_free(stage->context, actor->follow->palettes);
}

bool lmb_follow_reserve(const lmb_stage *stage, lmb_follow *follow, uint32_t steps, lmb_error *error) {
    if (steps < follow->capacity) return true;
    size_t poses = (size_t)steps + 1, each = follow->joint_count * sizeof(lmb_mat4) + sizeof(lmb_follow_stop);
    double most = (double)lmb_context_limits(stage->context).decoded_bytes;
    if (((double)steps + 1) * (double)each > most || steps == UINT32_MAX)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "%u joints through %u steps are past the limit (decoded_bytes) of %.0f",
                        follow->joint_count, steps, most);
    lmb_mat4 *palettes = lmb_allocate(stage->context, poses, each, error);
    if (!palettes) return false;
    lmb_free(stage->context, follow->palettes);
    follow->palettes = palettes;
    follow->capacity = steps + 1;
    follow->stops = (lmb_follow_stop *)lmb_follow_palette(follow, follow->capacity);
    return true;
}

static void pose_nodes(const lmb_actor *actor, lmb_vec3 scale, const lmb_transform *pose) {
    const lmb_follow *follow = actor->follow;
    const lmb_model_node *nodes = lmb_model_data(actor->model)->nodes;
    lmb_mat4 root = lmb_mat4_from_transform(&(lmb_transform){.rotation.w = 1, .scale = scale});
    for (const uint32_t *n = follow->nodes; n < follow->nodes + follow->node_count; n++) {
        uint32_t parent = nodes[*n].parent;
        lmb_mat4 local = lmb_mat4_from_transform(pose ? &pose[*n] : &nodes[*n].transform);
        follow->matrices[*n] = lmb_mat4_mul(parent == LMB_NONE ? &root : &follow->matrices[parent], &local);
    }
}

void lmb_follow_pose(const lmb_actor *actor, lmb_vec3 scale, const lmb_transform *pose, lmb_mat4 *palette) {
    const lmb_follow *follow = actor->follow;
    pose_nodes(actor, scale, pose);
    for (uint32_t j = 0; j < follow->joint_count; j++)
        palette[j] = lmb_mat4_mul(&follow->matrices[follow->joint_nodes[j]], &follow->skin.inverse_binds[j]);
}

static void keep_joints(const lmb_follow *follow, lmb_mat4 *joints) {
    for (uint32_t j = 0; j < follow->joint_count; j++) joints[j] = follow->matrices[follow->joint_nodes[j]];
}

static bool is_far_from(const lmb_follow *follow, const lmb_mat4 *before) {
    for (uint32_t j = 0; j < follow->joint_count; j++) {
        const lmb_mat4 *after = &follow->matrices[follow->joint_nodes[j]];
        float turn = 0, move = lmb_v3_length(lmb_v3_sub(lmb_mat4_column(after, 3), lmb_mat4_column(&before[j], 3)));
        for (size_t c = 0; c < 3; c++)
            turn = lmb_max(turn, lmb_v3_length(lmb_v3_sub(lmb_v3_unit(lmb_mat4_column(after, c)),
                                                          lmb_v3_unit(lmb_mat4_column(&before[j], c)))));
        if (move + turn * TYPICAL_ARM * follow->size > LONGEST_STRIDE * follow->size) return true;
    }
    return false;
}

bool lmb_follow_jumps(const lmb_actor *actor, lmb_vec3 scale, const lmb_transform *from, const lmb_transform *to) {
    lmb_mat4 *before = lmb_follow_palette(actor->follow, 1);
    pose_nodes(actor, scale, from);
    keep_joints(actor->follow, before);
    pose_nodes(actor, scale, to);
    return is_far_from(actor->follow, before);
}

void lmb_follow_record(const lmb_actor *actor, uint32_t number, const lmb_transform *root, const lmb_transform *pose) {
    lmb_follow *follow = actor->follow;
    lmb_follow_pose(actor, root->scale, pose, lmb_follow_palette(follow, number));
    const lmb_action *action = lmb_mixer_action(actor->mixer, actor->action, NULL);
    double time = action ? action->playback.pose_time : 0;
    bool looped = action && fabs(time - follow->last_time) > lmb_clip_data(action->clip)->duration / 2;
    follow->stops[number] =
        (lmb_follow_stop){{root->position, root->rotation}, looped && is_far_from(follow, follow->last_joints)};
    keep_joints(follow, follow->last_joints);
    follow->last_time = time;
}

void lmb_follow_archive(lmb_follow *follow, lmb_archive *archive) {
    lmb_archive_bool(archive, &follow->cut);
    lmb_archive_doubles(archive, &follow->last_time, 1);
    lmb_archive_floats(archive, follow->last_joints->m, 16 * (size_t)follow->joint_count);
}
