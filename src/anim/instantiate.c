/* Builds a model's nodes in a graph. */
#include "anim/model.h"
#include "base/check.h"
#include "scene/graph.h"

#include <string.h>

typedef struct instance {
    const lmb_model_desc *model;
    lmb_look ***looks;
    lmb_graph *graph;
    lmb_node_id root, *nodes;
    lmb_arena scratch;
    lmb_node_id *skin_owners; /* For each skin, the first node that was given it. */
    lmb_error *error;
} instance;

/* The node gets a weight for every target, so that a clip has somewhere to write. */
static bool give_weights(instance *to, const lmb_model_node *node, const lmb_model_mesh *mesh, lmb_node_id id) {
    uint32_t count = node->weight_count;
    for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++) {
        uint32_t targets = lmb_mesh_morphs(mesh->primitives[p].mesh)->target_count;
        if (targets > count) count = targets;
    }
    if (!count) return true;
    float *weights = lmb_allocate(to->scratch.context, count, sizeof *weights, to->error);
    if (!weights) return false;
    if (node->weight_count) memcpy(weights, node->weights, node->weight_count * sizeof *weights);
    bool given = lmb_node_set_weights(to->graph, id, weights, count, to->error);
    lmb_free(to->scratch.context, weights);
    return given;
}

static lmb_node_label label_of(const lmb_model_desc *model, uint32_t index) {
    static const lmb_node_kind kinds[] = {
        [LMB_MODEL_GROUP] = LMB_NODE_PLAIN, [LMB_MODEL_SOFT_BODY] = LMB_NODE_SOFT_BODY,
        [LMB_MODEL_BONE] = LMB_NODE_BONE,   [LMB_MODEL_CAMERA] = LMB_NODE_CAMERA,
        [LMB_MODEL_LIGHT] = LMB_NODE_LIGHT, [LMB_MODEL_MESH] = LMB_NODE_MESH,
        [LMB_MODEL_SKIN] = LMB_NODE_SKIN};
    const lmb_model_node *node = &model->nodes[index];
    return (lmb_node_label){kinds[node->kind], index < model->pod_node_count ? index + 1 : 0, node->section_count};
}

/* `look` may be NULL. */
static bool add_named(instance *to, lmb_node_id parent, const char *name, lmb_look *look, lmb_node_id *id) {
    if (!lmb_graph_add(to->graph, &(lmb_node_desc){.parent = parent}, id, to->error)) return false;
    lmb_node_share_name(to->graph, *id, name);
    return !look || lmb_node_share_look(to->graph, *id, look, to->error);
}

static bool add_node(instance *to, uint32_t index) {
    const lmb_model_node *node = &to->model->nodes[index];
    const lmb_model_mesh *mesh = lmb_model_node_mesh(to->model, index);
    uint32_t primitive_count = mesh ? mesh->primitive_count : 0;
    lmb_node_id parent = node->parent == LMB_NONE ? to->root : to->nodes[node->parent], *id = &to->nodes[index];
    if (!add_named(to, parent, node->name, primitive_count == 1 ? to->looks[node->mesh][0] : NULL, id) ||
        !lmb_node_set_transform(to->graph, *id, &node->transform, to->error) ||
        !lmb_node_set_hidden(to->graph, *id, node->hidden, to->error))
        return false;
    lmb_node_set_label(to->graph, *id, label_of(to->model, index));
    for (uint32_t p = 0; primitive_count > 1 && p < primitive_count; p++)
        if (!add_named(to, *id, node->name, to->looks[node->mesh][p], &(lmb_node_id){0})) return false;
    return give_weights(to, node, mesh, *id);
}

static bool give_skin(instance *to, uint32_t index) {
    if (!lmb_model_node_mesh(to->model, index)) return true;
    uint32_t skin_index = to->model->nodes[index].skin;
    lmb_node_id id = to->nodes[index];
    if (skin_index == LMB_NONE) /* It must not take up the skin that its parent holds for its own primitives. */
        return !lmb_node_skin(to->graph, id).joint_count || lmb_node_set_skin(to->graph, id, &(lmb_skin){0}, to->error);
    lmb_node_id *owner = &to->skin_owners[skin_index];
    if (owner->generation) return lmb_node_share_skin(to->graph, id, *owner, to->error);
    *owner = id;
    const lmb_model_skin *skin = &to->model->skins[skin_index];
    lmb_node_id *joints = lmb_arena_allocate(&to->scratch, skin->joint_count, sizeof *joints, to->error);
    if (!joints) return false;
    for (uint32_t j = 0; j < skin->joint_count; j++) joints[j] = to->nodes[skin->joints[j]];
    return lmb_node_share_binds(to->graph, id, &(lmb_skin){joints, skin->inverse_binds, skin->joint_count}, to->error);
}

static bool build(instance *to, const uint32_t *parents_first) {
    const lmb_model_desc *model = to->model;
    to->nodes = lmb_arena_allocate(&to->scratch, model->node_count, sizeof *to->nodes, to->error);
    to->skin_owners = lmb_arena_allocate(&to->scratch, model->skin_count, sizeof *to->skin_owners, to->error);
    if (!to->nodes || !to->skin_owners) return false;
    lmb_node_set_label(to->graph, to->root, (lmb_node_label){.kind = LMB_NODE_RESOURCE});
    for (uint32_t i = 0; i < model->node_count; i++)
        if (!add_node(to, parents_first[i])) return false;
    for (uint32_t i = 0; i < model->node_count; i++)
        if (!give_skin(to, parents_first[i])) return false;
    lmb_graph_update_subtree(to->graph, to->root);
    return true;
}

bool lmb_model_instantiate(const lmb_model *model, lmb_graph *graph, lmb_node_id parent, lmb_node_id *root,
                           lmb_node_id *nodes, lmb_error *error) {
    if (root) *root = (lmb_node_id){0};
    if (!model) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the model is NULL");
    instance to = {.model = &model->desc,
                   .looks = model->looks,
                   .graph = graph,
                   .scratch.context = lmb_graph_context(graph),
                   .error = error};
    bool built = lmb_graph_add(graph, &(lmb_node_desc){.name = model->desc.name, .parent = parent}, &to.root, error) &&
                 build(&to, model->parents_first);
    if (!built) lmb_graph_remove(graph, to.root);
    if (built && root) *root = to.root;
    if (built && nodes) memcpy(nodes, to.nodes, model->desc.node_count * sizeof *nodes);
    lmb_arena_clear(&to.scratch);
    return built;
}
