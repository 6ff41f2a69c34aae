/* Makes one spring rig of a model's own and an actor's named chains, colliders and links. */
#include "anim/model.h"
#include "base/check.h"
#include "stage/swing.h"

#include <string.h>

typedef struct builder {
    const lmb_model *model;
    const lmb_actor_springs_desc *desc;
    lmb_arena scratch;
    lmb_spring_skeleton skeleton;
    lmb_spring_rig rig; /* The model's at first. */
    uint32_t *joint_of;
    lmb_error *error;
} builder;

/* A list that starts with the model's items and has room for more. */
static void *extended(builder *build, const void *items, uint32_t count, uint64_t more, size_t size) {
    if (count + more > INT32_MAX) {
        lmb_error_set(build->error, LMB_ERROR_LIMIT, "its springs have a list of more than %d items", INT32_MAX);
        return NULL;
    }
    void *list = lmb_arena_allocate(&build->scratch, (size_t)(count + more), size, build->error);
    if (list && count) memcpy(list, items, count * size);
    return list;
}

static bool find_bone(const builder *build, const char *what, const char *name, uint32_t *node) {
    if (lmb_model_find_node(build->model, name, node, build->error)) return true;
    lmb_error_prefix(build->error, "%s", what);
    return false;
}

static bool add_chains(builder *build) {
    lmb_spring_rig *rig = &build->rig;
    uint32_t node_count = build->skeleton.node_count;
    lmb_spring_joint *joints = extended(build, rig->joints, rig->joint_count, node_count, sizeof *joints);
    lmb_spring_joint *chain = joints ? extended(build, NULL, 0, node_count, sizeof *chain) : NULL;
    if (!chain) return false;
    rig->joints = joints;
    for (uint32_t j = 0; j < rig->joint_count; j++) build->joint_of[joints[j].node] = j;
    for (uint32_t c = 0, bone, count; c < build->desc->chain_count; c++) {
        const lmb_bone_chain *given = &build->desc->chains[c];
        if (!find_bone(build, "spring", given->bone, &bone)) return false;
        if (!lmb_spring_fill_chain(build->scratch.context, &build->skeleton, bone, &given->settings, chain, &count,
                                   build->error)) {
            lmb_error_prefix(build->error, "spring \"%s\"", given->bone);
            return false;
        }
        for (uint32_t j = 0; j < count; j++) {
            uint32_t *index = &build->joint_of[chain[j].node];
            if (*index == LMB_NONE) *index = rig->joint_count++;
            joints[*index] = chain[j];
        }
    }
    return true;
}

static bool add_colliders(builder *build) {
    lmb_spring_rig *rig = &build->rig;
    uint64_t more = (uint64_t)build->desc->collider_count + LMB_WORLD_COLLIDER_SLOTS;
    lmb_spring_collider *colliders = extended(build, rig->colliders, rig->collider_count, more, sizeof *colliders);
    if (!colliders) return false;
    rig->colliders = colliders;
    for (uint32_t c = 0; c < build->desc->collider_count; c++) {
        lmb_spring_collider *collider = &colliders[rig->collider_count++];
        *collider = build->desc->colliders[c].collider;
        if (!find_bone(build, "spring collider", build->desc->colliders[c].bone, &collider->node)) return false;
    }
    for (int s = 0; s < LMB_WORLD_COLLIDER_SLOTS; s++) colliders[rig->collider_count++] = lmb_vacant_collider();
    return true;
}

static bool find_link(const builder *build, const lmb_bone_link *given, lmb_spring_link *link) {
    link->stretch = given->stretch;
    for (int end = 0; end < 2; end++) {
        if (!find_bone(build, "spring link", given->bones[end], &link->nodes[end])) return false;
        if (build->joint_of[link->nodes[end]] == LMB_NONE)
            return LMB_FAIL(build->error, LMB_ERROR_ARGUMENT, "spring link: \"%s\" is in no chain", given->bones[end]);
    }
    return true;
}

/* Counts the desc's threads, and writes them if there is a list. */
static bool walk_links(const builder *build, const uint32_t *next, lmb_spring_link *list, uint64_t *count) {
    *count = 0;
    for (uint32_t i = 0; i < build->desc->link_count; i++) {
        lmb_spring_link link;
        if (!find_link(build, &build->desc->links[i], &link)) return false;
        for (; link.nodes[0] != LMB_NONE && link.nodes[1] != LMB_NONE; ++*count) {
            if (list) list[*count] = link;
            for (int end = 0; end < 2; end++) link.nodes[end] = next[link.nodes[end]];
        }
    }
    return true;
}

static bool add_links(builder *build) {
    lmb_spring_rig *rig = &build->rig;
    const lmb_spring_skeleton *skeleton = &build->skeleton;
    uint32_t *next = extended(build, NULL, 0, skeleton->node_count, sizeof *next);
    if (!next) return false;
    for (uint32_t n = 0; n < skeleton->node_count; n++) next[n] = LMB_NONE;
    for (uint32_t n = skeleton->node_count; n-- > 0;)
        if (skeleton->parents[n] != LMB_NONE && build->joint_of[n] != LMB_NONE) next[skeleton->parents[n]] = n;
    uint64_t more;
    if (!walk_links(build, next, NULL, &more)) return false;
    lmb_spring_link *links = extended(build, rig->links, rig->link_count, more, sizeof *links);
    if (!links || !walk_links(build, next, links + rig->link_count, &more)) return false;
    rig->links = links;
    rig->link_count += (uint32_t)more;
    return true;
}

static lmb_swing *new_swing(const lmb_stage *stage, lmb_actor *actor, lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(actor->model);
    size_t count = model->node_count;
    lmb_swing *swing = lmb_arena_allocate(&actor->arena, 1, sizeof *swing, error);
    lmb_transform *poses = lmb_arena_allocate(&actor->arena, count, 3 * sizeof *poses, error);
    uint32_t *indices = lmb_arena_allocate(&actor->arena, count, 2 * sizeof *indices, error);
    bool *marks = lmb_arena_allocate(&actor->arena, count, sizeof *marks, error);
    if (!swing || !poses || !indices || !marks) return NULL;
    lmb_transform root = lmb_actor_root_in_world(stage->graph, actor);
    *swing = (lmb_swing){.joint_of = indices,
                         .parents = indices + count,
                         .animated = poses,
                         .edited = poses + count,
                         .pose = poses + 2 * count,
                         .marks = marks,
                         .node_count = model->node_count,
                         .trail = lmb_root_trail_at_rest(root, stage->clock.step_seconds),
                         .stepped = root,
                         .restarts = true /* The user may yet choose another pose to start from. */};
    for (size_t n = 0; n < count; n++) {
        swing->joint_of[n] = LMB_NONE;
        swing->parents[n] = model->nodes[n].parent;
    }
    lmb_swing_read_pose(stage->graph, actor, swing->node_count, swing->animated);
    return swing;
}

static bool make_springs(const lmb_stage *stage, builder *build, lmb_swing *swing) {
    build->skeleton = (lmb_spring_skeleton){swing->parents, swing->animated, swing->node_count};
    build->joint_of = swing->joint_of;
    if (add_chains(build) && add_colliders(build) && add_links(build))
        swing->springs = lmb_springs_create(
            &(lmb_springs_desc){
                .context = stage->context, .skeleton = build->skeleton, .rig = build->rig, .root = &swing->stepped},
            build->error);
    lmb_arena_clear(&build->scratch);
    swing->first_slot = build->rig.collider_count - LMB_WORLD_COLLIDER_SLOTS;
    return swing->springs != NULL;
}

bool lmb_actor_make_swing(lmb_stage *stage, lmb_actor *actor, const lmb_actor_springs_desc *desc, lmb_error *error) {
    if (!lmb_check_list("lmb_actor_springs_desc.chains", desc->chains, desc->chain_count, error) ||
        !lmb_check_list("lmb_actor_springs_desc.colliders", desc->colliders, desc->collider_count, error) ||
        !lmb_check_list("lmb_actor_springs_desc.links", desc->links, desc->link_count, error))
        return false;
    builder build = {.model = actor->model, .desc = desc, .scratch.context = stage->context, .error = error};
    if (!desc->ignore_model) build.rig = lmb_model_data(actor->model)->springs;
    bool swings = build.rig.joint_count || desc->chain_count || desc->collider_count || desc->link_count;
    if (!swings && !actor->follow) return true;
    lmb_swing *swing = new_swing(stage, actor, error);
    if (!swing || (swings && !make_springs(stage, &build, swing))) return false;
    actor->swing = swing;
    stage->swing_count++;
    return true;
}

void lmb_actor_free_swing(lmb_stage *stage, lmb_actor *actor) {
    if (!actor->swing) return;
    lmb_springs_destroy(actor->swing->springs);
    stage->swing_count--;
}

/* The solver checks settings alike for every joint, so a refusal comes before any change. */
static bool retune(const lmb_actor *actor, const char *name, const lmb_spring_settings *settings, lmb_error *error) {
    const lmb_swing *swing = actor->swing;
    uint32_t bone, retuned = 0;
    if (!lmb_model_find_node(actor->model, name, &bone, error)) return false;
    for (uint32_t i = 0; swing && i < swing->node_count; i++) {
        uint32_t node = actor->model->parents_first[i], parent = swing->parents[node];
        swing->marks[node] = node == bone || (parent != LMB_NONE && swing->marks[parent]);
        if (!swing->marks[node] || swing->joint_of[node] == LMB_NONE) continue;
        if (!lmb_springs_set_joint_settings(swing->springs, swing->joint_of[node], settings, error)) return false;
        retuned++;
    }
    return retuned || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "nothing swings at or beneath \"%s\"", name);
}

bool lmb_actor_set_spring(lmb_stage *stage, lmb_actor_id id, const char *bone, const lmb_spring_settings *settings,
                          lmb_error *error) {
    const lmb_actor *actor = lmb_stage_actor(stage, id, error);
    return actor && (retune(actor, bone, settings, error) || lmb_blame_actor(error, actor->name));
}
