/* A caller's skeleton: checking it, ordering it, and finding the chain beneath a bone. */
#include "base/spring_rig.h"
#include "soft/spring_state.h"

bool lmb_spring_check_transform(const lmb_transform *transform, uint32_t node, lmb_error *error) {
    if (lmb_check_vec3("position", transform->position, FLT_MAX, error) &&
        lmb_check_quat("rotation", transform->rotation, error) &&
        lmb_check_vec3("scale", transform->scale, FLT_MAX, error))
        return true;
    if (node == LMB_NONE)
        lmb_error_prefix(error, "the root");
    else
        lmb_error_prefix(error, "node %u", node);
    return false;
}

static bool check_skeleton(const lmb_context *context, const lmb_spring_skeleton *skeleton, lmb_error *error) {
    if (!skeleton) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_spring_skeleton is NULL");
    uint32_t count = skeleton->node_count, most = lmb_context_limits(context).nodes;
    if (count > most)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the skeleton has %u nodes; the limit (nodes) is %u", count, most);
    if (!lmb_check_list("lmb_spring_skeleton.parents", skeleton->parents, count, error) ||
        !lmb_check_list("lmb_spring_skeleton.transforms", skeleton->transforms, count, error))
        return false;
    for (uint32_t n = 0; n < count; n++) {
        if (skeleton->parents[n] != LMB_NONE && skeleton->parents[n] >= count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node %u: its parent is %u, but there are %u nodes", n,
                            skeleton->parents[n], count);
        if (!lmb_spring_check_transform(&skeleton->transforms[n], n, error)) return false;
    }
    return true;
}

enum { UNSEEN, CLIMBED, PLACED };

bool lmb_spring_skeleton_sort(const lmb_spring_skeleton *skeleton, lmb_arena *arena, const uint32_t **order,
                              lmb_error *error) {
    if (!check_skeleton(arena->context, skeleton, error)) return false;
    const uint32_t *parents = skeleton->parents;
    uint32_t *sorted = lmb_arena_allocate(arena, skeleton->node_count, sizeof *sorted, error);
    uint8_t *marks = sorted ? lmb_arena_allocate(arena, skeleton->node_count, 1, error) : NULL;
    if (!marks) return false;
    for (uint32_t n = 0, placed = 0; n < skeleton->node_count; n++) {
        uint32_t above = n;
        for (; above != LMB_NONE && marks[above] == UNSEEN; above = parents[above], placed++) marks[above] = CLIMBED;
        if (above != LMB_NONE && marks[above] == CLIMBED)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node %u is its own ancestor; the parents form a cycle", above);
        for (uint32_t node = n, at = placed; node != above; node = parents[node]) {
            sorted[--at] = node;
            marks[node] = PLACED;
        }
    }
    *order = sorted;
    return true;
}

typedef struct branch {
    bool swings;
    float reach;   /* To its furthest tip. */
    lmb_vec3 tail; /* The child on the way there. */
} branch;

/* As long as the bone that leads to it, and in line with that. */
static lmb_vec3 leaf_tail(const lmb_transform *leaf) {
    lmb_spring_frame frame = lmb_frame_from(leaf->position, lmb_quat_unit(leaf->rotation), leaf->scale);
    return lmb_frame_undo(&frame, leaf->position);
}

static uint32_t write_chain(const lmb_spring_skeleton *skeleton, const uint32_t *order, uint32_t bone, branch *branches,
                            lmb_spring_settings settings, lmb_spring_joint *joints) {
    const uint32_t *parents = skeleton->parents;
    for (uint32_t i = 0; i < skeleton->node_count; i++) {
        uint32_t n = order[i];
        branches[n].swings = n == bone || (parents[n] != LMB_NONE && branches[parents[n]].swings);
    }
    for (uint32_t i = skeleton->node_count; i-- > 0;) {
        uint32_t n = order[i];
        if (!branches[n].swings || n == bone) continue;
        lmb_vec3 position = skeleton->transforms[n].position;
        float reach = branches[n].reach + lmb_v3_length(position);
        if (reach > 0 && reach >= branches[parents[n]].reach) branches[parents[n]] = (branch){true, reach, position};
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < skeleton->node_count; i++) {
        uint32_t n = order[i];
        if (!branches[n].swings) continue;
        lmb_vec3 tail = branches[n].reach > 0 ? branches[n].tail : leaf_tail(&skeleton->transforms[n]);
        joints[count++] = (lmb_spring_joint){.node = n, .tail = tail, .settings = settings};
    }
    return count;
}

bool lmb_spring_fill_chain(const lmb_context *context, const lmb_spring_skeleton *skeleton, uint32_t bone,
                           const lmb_spring_settings *settings, lmb_spring_joint *joints, uint32_t *count,
                           lmb_error *error) {
    lmb_spring_settings chosen = settings ? *settings : (lmb_spring_settings){0};
    if (!joints || !count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "joints or count is NULL");
    if (!lmb_spring_settings_check(&chosen, error)) return false;
    lmb_arena scratch = {.context = context};
    const uint32_t *order;
    bool ok = lmb_spring_skeleton_sort(skeleton, &scratch, &order, error) &&
              (bone < skeleton->node_count ||
               LMB_FAIL(error, LMB_ERROR_ARGUMENT, "bone is %u, but there are %u nodes", bone, skeleton->node_count));
    branch *branches = ok ? lmb_arena_allocate(&scratch, skeleton->node_count, sizeof *branches, error) : NULL;
    if (branches) *count = write_chain(skeleton, order, bone, branches, chosen, joints);
    lmb_arena_clear(&scratch);
    return branches != NULL;
}
