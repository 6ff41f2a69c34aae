/* What a node may carry: a mesh with its material, morph weights and a skin. */
#include "base/check.h"
#include "scene/binds.h"
#include "scene/material.h"
#include "scene/node.h"

#include <string.h>

static lmb_node_content *content_of(const lmb_graph *graph, lmb_node_id id) {
    const lmb_node *node = lmb_node_get(graph, id);
    return node ? node->content : NULL;
}

static lmb_node_content *make_content(lmb_graph *graph, lmb_node *node, lmb_error *error) {
    if (node->content) return node->content;
    node->content = lmb_allocate(graph->context, 1, sizeof *node->content, error);
    if (node->content) node->content->holders = 1;
    return node->content;
}

static void replace_skin(lmb_graph *graph, lmb_node_content *content, lmb_shared_skin *skin) {
    if (skin) skin->holders++;
    if (content->skin && !--content->skin->holders) lmb_shared_skin_discard(graph->context, content->skin);
    content->skin = skin;
}

lmb_node_content *lmb_node_hold_content(lmb_graph *graph, lmb_node_id node) {
    lmb_node_content *content = content_of(graph, node);
    if (content) content->holders++;
    return content;
}

void lmb_node_content_release(lmb_graph *graph, lmb_node_content *content) {
    if (!content || --content->holders) return;
    lmb_mesh_unref(content->mesh);
    lmb_material_unref_images(&content->material);
    replace_skin(graph, content, NULL);
    lmb_free(graph->context, content->weights);
    lmb_free(graph->context, content);
}

static bool replace_material(lmb_node_content *content, const lmb_material *material, lmb_error *error) {
    lmb_material copy = material ? *material : lmb_material_default();
    if (!lmb_material_check(&copy, error)) return false;
    lmb_material_ref_images(&copy);
    lmb_material_unref_images(&content->material);
    content->material = copy;
    return true;
}

bool lmb_node_give_mesh(lmb_graph *graph, lmb_node *node, const lmb_node_desc *desc, lmb_error *error) {
    lmb_node_content *content = make_content(graph, node, error);
    if (!content) return false;
    content->mesh = lmb_mesh_ref(desc->mesh);
    return replace_material(content, desc->material, error);
}

lmb_mesh *lmb_node_mesh(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node_content *content = content_of(graph, node);
    return content ? content->mesh : NULL;
}

const lmb_material *lmb_node_material(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node_content *content = content_of(graph, node);
    return content && content->mesh ? &content->material : NULL;
}

bool lmb_node_set_material(lmb_graph *graph, lmb_node_id node, const lmb_material *material, lmb_error *error) {
    const lmb_node *found = lmb_node_require(graph, node, error);
    if (!found) return false;
    if (!found->content || !found->content->mesh)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node \"%s\" has no mesh to give a material", found->name);
    return replace_material(found->content, material, error);
}

const float *lmb_node_weights(const lmb_graph *graph, lmb_node_id node, uint32_t *count) {
    const lmb_node_content *content = content_of(graph, node);
    if (!content || !content->weights) content = content_of(graph, lmb_node_parent(graph, node));
    if (count) *count = content ? content->weight_count : 0;
    return content ? content->weights : NULL;
}

float *lmb_node_edit_weights(lmb_graph *graph, lmb_node_id node, uint32_t *count) {
    const lmb_node_content *content = content_of(graph, node);
    *count = content ? content->weight_count : 0;
    return content ? content->weights : NULL;
}

bool lmb_node_set_weights(lmb_graph *graph, lmb_node_id node, const float *weights, uint32_t count, lmb_error *error) {
    lmb_node *found = lmb_node_require(graph, node, error);
    if (!found || !lmb_check_list("weights", weights, count, error) ||
        !lmb_check_finite("weights", weights, count, error))
        return false;
    if (!count && !found->content) return true;
    lmb_node_content *content = make_content(graph, found, error);
    if (!content) return false;
    float *stored = count ? content->weights : NULL;
    if (count) {
        if (count != content->weight_count) stored = lmb_allocate(graph->context, count, sizeof *stored, error);
        if (!stored) return false;
        memmove(stored, weights, count * sizeof *stored); /* They may be the node's own. */
    }
    if (stored != content->weights) lmb_free(graph->context, content->weights);
    content->weights = stored;
    content->weight_count = count;
    return true;
}

lmb_shared_skin *lmb_node_shared_skin(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node_content *content = content_of(graph, node);
    if (content && content->skin) return content->skin;
    content = content_of(graph, lmb_node_parent(graph, node));
    return content && !content->mesh ? content->skin : NULL;
}

lmb_skin lmb_node_skin(const lmb_graph *graph, lmb_node_id node) {
    const lmb_shared_skin *shared = lmb_node_shared_skin(graph, node);
    return shared ? shared->skin : (lmb_skin){0};
}

static bool check_skin(const lmb_graph *graph, const lmb_skin *skin, lmb_error *error) {
    if (!lmb_check_list("lmb_skin.joints", skin->joints, skin->joint_count, error)) return false;
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        if (!lmb_node_get(graph, skin->joints[j]))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_skin.joints[%u] was removed, or names no node", j);
        if (skin->inverse_binds && !lmb_check_finite("lmb_skin.inverse_binds", skin->inverse_binds[j].m, 16, error))
            return false;
    }
    return true;
}

lmb_shared_skin *lmb_shared_skin_create(const lmb_context *context, const lmb_skin *skin, lmb_error *error) {
    size_t size = skin->joint_count * sizeof *skin->joints;
    lmb_shared_skin *copy = lmb_allocate(context, 1, sizeof *copy + size, error);
    if (copy && size)
        copy->skin =
            (lmb_skin){memcpy(copy + 1, skin->joints, size), lmb_binds_ref(skin->inverse_binds), skin->joint_count};
    return copy;
}

void lmb_shared_skin_discard(const lmb_context *context, lmb_shared_skin *skin) {
    if (skin->holders) return;
    lmb_binds_unref(skin->skin.inverse_binds);
    lmb_free(context, skin);
}

bool lmb_node_share_binds(lmb_graph *graph, lmb_node_id node, const lmb_skin *skin, lmb_error *error) {
    lmb_node_content *content = make_content(graph, lmb_node_at(graph, node.index), error);
    lmb_shared_skin *copy = content ? lmb_shared_skin_create(graph->context, skin, error) : NULL;
    if (copy) replace_skin(graph, content, copy);
    return copy != NULL;
}

bool lmb_node_set_skin(lmb_graph *graph, lmb_node_id node, const lmb_skin *skin, lmb_error *error) {
    lmb_node *found = lmb_node_require(graph, node, error);
    if (!found || (skin && !check_skin(graph, skin, error))) return false;
    if (!skin) {
        if (found->content) replace_skin(graph, found->content, NULL);
        return true;
    }
    lmb_skin own = *skin;
    if (skin->inverse_binds) {
        own.inverse_binds = lmb_binds_create(graph->context, skin->inverse_binds, skin->joint_count, error);
        if (!own.inverse_binds) return false;
    }
    bool set = lmb_node_share_binds(graph, node, &own, error);
    lmb_binds_unref(own.inverse_binds);
    return set;
}

bool lmb_node_hold_skin(lmb_graph *graph, lmb_node_id node, lmb_shared_skin *skin, lmb_error *error) {
    lmb_node_content *content = make_content(graph, lmb_node_at(graph, node.index), error);
    if (content) replace_skin(graph, content, skin);
    return content != NULL;
}

bool lmb_node_share_skin(lmb_graph *graph, lmb_node_id node, lmb_node_id owner, lmb_error *error) {
    return lmb_node_hold_skin(graph, node, lmb_node_at(graph, owner.index)->content->skin, error);
}
