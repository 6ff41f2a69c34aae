/* The node tree as a VRM's springs need it: who is beneath whom, and where at rest. */
#include "io/gltf/vrm.h"

static void place(lmb_vrm *vrm, uint32_t index) {
    const lmb_model_node *node = &vrm->loader->model.nodes[index];
    lmb_mat4 local = lmb_mat4_from_transform(&node->transform);
    vrm->nodes[index] = (lmb_vrm_node){
        .world = node->parent == LMB_NONE ? local : lmb_mat4_mul(&vrm->nodes[node->parent].world, &local),
        .size = 1,
        .first_child = LMB_NONE};
}

/* Returns how many nodes the roots reach. */
static uint32_t walk(lmb_vrm *vrm, const lmb_field *list, uint32_t *stack) {
    const lmb_model_desc *model = &vrm->loader->model;
    uint32_t height = 0, reached = 0;
    for (uint32_t n = 0; n < model->node_count; n++)
        if (model->nodes[n].parent == LMB_NONE) place(vrm, stack[height++] = n);
    while (height) {
        uint32_t n = stack[--height];
        vrm->nodes[n].place = reached;
        vrm->preorder[reached++] = n;
        lmb_field node = lmb_field_item(list, n), children = lmb_field_member(&node, "children");
        for (uint32_t i = lmb_field_length(&children); i-- > 0;) {
            lmb_field item = lmb_field_item(&children, i);
            uint32_t child = lmb_field_required_index(&item, NULL, "nodes", model->node_count);
            if (!vrm->nodes[child].size) place(vrm, stack[height++] = child);
            vrm->nodes[n].first_child = child;
        }
    }
    return reached;
}

bool lmb_vrm_read_tree(lmb_vrm *vrm, const lmb_field *root) {
    const lmb_model_desc *model = &vrm->loader->model;
    lmb_field list = lmb_field_member(root, "nodes");
    vrm->nodes = lmb_loader_allocate(vrm->loader, model->node_count, sizeof *vrm->nodes);
    vrm->preorder = vrm->nodes ? lmb_loader_allocate(vrm->loader, model->node_count, 2 * sizeof *vrm->preorder) : NULL;
    if (!vrm->preorder || walk(vrm, &list, vrm->preorder + model->node_count) < model->node_count) return false;
    for (uint32_t i = model->node_count; i-- > 0;) {
        uint32_t n = vrm->preorder[i], parent = model->nodes[n].parent;
        if (parent != LMB_NONE) vrm->nodes[parent].size += vrm->nodes[n].size;
    }
    return true;
}

float lmb_vrm_local_length(const lmb_vrm *vrm, uint32_t node, float metres) {
    const float *m = vrm->nodes[node].world.m;
    double sum = 0;
    for (int i = 0; i < 12; i++) sum += (double)m[i] * m[i];
    return sum > 1e-18 ? (float)(metres / sqrt(sum / 3)) : metres;
}

lmb_vec3 lmb_vrm_local_position(const lmb_vrm *vrm, uint32_t node, uint32_t descendant) {
    const lmb_model_node *below = &vrm->loader->model.nodes[descendant];
    if (below->parent == node) return below->transform.position;
    lmb_mat4 back;
    if (!lmb_mat4_inverse(&vrm->nodes[node].world, &back)) return lmb_v3(0, 0, 0);
    return lmb_mat4_point(&back, lmb_mat4_point(&vrm->nodes[descendant].world, lmb_v3(0, 0, 0)));
}
