/* Binds a rigged body to an actor. It poses the joints' nodes, so whatever follows those follows it. */
#include "stage/rig.h"

#include "anim/model.h"

/* While bones are being found, `bone_of` holds these. */
enum { UNUSED, BENEATH, POSED };

static bool mark_joints(const lmb_actor *actor, const lmb_soft_binding *binding, uint32_t *marks, lmb_error *error) {
    const lmb_model_skin *last = NULL;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        const lmb_model_skin *skin = lmb_part_skin(actor, binding->parts[p]);
        if (!skin || skin == last) continue;
        for (uint32_t j = 0; j < skin->joint_count; j++) marks[skin->joints[j]] = POSED;
        last = skin;
    }
    return last || LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                            "it has no skin, and a rig needs one for its bones; jelly works on any mesh");
}

static void mark_beneath(const lmb_model *model, uint32_t *marks) {
    for (const uint32_t *n = model->parents_first; n < model->parents_first + model->desc.node_count; n++) {
        uint32_t parent = model->desc.nodes[*n].parent;
        if (marks[*n] == UNUSED && parent != LMB_NONE && marks[parent] != UNUSED) marks[*n] = BENEATH;
    }
}

/* A part with no skin and no joint above it is a bone of its own, or it would be left behind. So is any node between
 * two bones, which a clip could otherwise move. */
static void mark_others(const lmb_model *model, const lmb_soft_binding *binding, uint32_t *marks) {
    mark_beneath(model, marks);
    for (uint32_t p = 0; p < binding->part_count; p++) {
        uint32_t node = binding->parts[p]->vertices.model_node;
        if (!binding->parts[p]->skin.joint_count && marks[node] == UNUSED) marks[node] = POSED;
    }
    mark_beneath(model, marks);
    for (uint32_t i = model->desc.node_count; i-- > 0;) {
        uint32_t node = model->parents_first[i], parent = model->desc.nodes[node].parent;
        if (marks[node] == POSED && parent != LMB_NONE && marks[parent] == BENEATH) marks[parent] = POSED;
    }
}

static bool list_bones(lmb_actor *actor, lmb_rig_bones *bones, lmb_error *error) {
    const lmb_model *model = actor->model;
    size_t count = 0;
    for (uint32_t n = 0; n < model->desc.node_count; n++) count += bones->bone_of[n] == POSED;
    bones->nodes = lmb_arena_allocate(&actor->arena, count, 2 * sizeof *bones->nodes, error);
    bones->poses = lmb_arena_allocate(&actor->arena, count, sizeof *bones->poses, error);
    if (!bones->nodes || !bones->poses) return false;
    bones->parents = bones->nodes + count;
    for (const uint32_t *n = model->parents_first; n < model->parents_first + model->desc.node_count; n++) {
        uint32_t parent = model->desc.nodes[*n].parent, bone = parent == LMB_NONE ? LMB_NONE : bones->bone_of[parent];
        if (bones->bone_of[*n] == POSED) {
            bones->nodes[bones->count] = *n;
            bones->parents[bones->count] = bone;
            bone = bones->count++;
        }
        bones->bone_of[*n] = bone;
    }
    return true;
}

static bool check_unshared(const lmb_actor *actor, const lmb_soft_binding *binding, lmb_error *error) {
    const lmb_rig_bones *own = binding->state;
    for (const lmb_soft_binding *other = actor->soft; other < binding; other++) {
        const lmb_rig_bones *bones = other->state;
        for (uint32_t b = 0; other->kind == binding->kind && b < bones->count; b++) {
            uint32_t node = bones->nodes[b];
            if (own->bone_of[node] != LMB_NONE && own->nodes[own->bone_of[node]] == node)
                return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                                "two rigs would move bone \"%s\"; make one rig of their parts",
                                lmb_model_data(actor->model)->nodes[node].name);
        }
    }
    return true;
}

static bool bind_rig(lmb_stage *stage, lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                     lmb_error *error) {
    lmb_rig_bones *bones = binding->state = lmb_arena_allocate(&actor->arena, 1, sizeof *bones, error);
    if (!bones) return false;
    bones->bone_of = lmb_arena_allocate(&actor->arena, actor->model->desc.node_count, sizeof *bones->bone_of, error);
    if (!bones->bone_of || !mark_joints(actor, binding, bones->bone_of, error)) return false;
    mark_others(actor->model, binding, bones->bone_of);
    if (!list_bones(actor, bones, error) || !check_unshared(actor, binding, error)) return false;
    lmb_rest_shape *shape = lmb_rig_shape_of(stage, actor, binding, desc, error);
    bool added = shape && lmb_binding_add_body(stage, actor, binding, shape, desc, error);
    lmb_rest_shape_unref(shape);
    return added;
}

/* Relative to `origin`. The graph's own matrix for a bone is out of date, unless the user has moved the node. */
static lmb_mat4 parent_pose(const lmb_graph *graph, const lmb_actor *actor, const lmb_rig_bones *bones, uint32_t bone,
                            lmb_vec3 origin) {
    lmb_node_id parent = lmb_node_parent(graph, actor->nodes[bones->nodes[bone]]);
    uint32_t above = bones->parents[bone];
    if (above != LMB_NONE && actor->nodes[bones->nodes[above]].index == parent.index) return bones->poses[above];
    lmb_mat4 pose;
    lmb_skin_matrices(graph, &(lmb_skin){.joints = &parent, .joint_count = 1}, origin, &pose);
    return pose;
}

/* A node cannot shear, so beneath an uneven scale it misses `wanted` a little. Returns what it does reach, which keeps
 * that from moving the bones beneath it. */
static lmb_mat4 pose_node(lmb_transform *node, const lmb_mat4 *parent, const lmb_mat4 *wanted) {
    lmb_mat4 local;
    if (!node || !lmb_mat4_inverse(parent, &local)) return *wanted;
    local = lmb_mat4_mul(&local, wanted);
    *node = lmb_transform_from_mat4(&local);
    local = lmb_mat4_from_transform(node);
    return lmb_mat4_mul(parent, &local);
}

static bool read_rig(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    const lmb_rig_bones *bones = binding->state;
    if (!lmb_body_bones(stage->world, binding->body, stage->clock.blend, bones->poses, bones->count, NULL))
        return false;
    lmb_mat4 turn = binding->transform = lmb_binding_to_world(stage, actor, binding);
    lmb_vec3 origin = {turn.m[12], turn.m[13], turn.m[14]};
    turn.m[12] = turn.m[13] = turn.m[14] = 0;
    for (uint32_t b = 0; b < bones->count; b++) {
        lmb_mat4 parent = parent_pose(stage->graph, actor, bones, b, origin);
        lmb_mat4 wanted = lmb_mat4_mul(&turn, &bones->poses[b]);
        bones->poses[b] =
            pose_node(lmb_node_edit_transform(stage->graph, actor->nodes[bones->nodes[b]]), &parent, &wanted);
    }
    return true;
}

const lmb_binding_kind lmb_rig_binding = {
    .bind = bind_rig, .before_step = lmb_binding_move_pins, .read = read_rig, .poses_nodes = true};
