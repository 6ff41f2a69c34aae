/* What a node may carry: a mesh with its material, morph weights and a skin. */
#include "base/check.h"
#include "scene/binds.h"
#include "scene/material.h"
#include "scene/node.h"

#include <string.h>

static lmb_node_content *content_of(const lmb_graph *graph, lmb_node_id id) {
    const lmb_node *node = lmb_node_get(graph, id);
    return node ? lmb_content_of(node) : NULL;
}

static void recycle(lmb_graph *graph, lmb_node_content *content) {
    content->next_free = graph->free_content;
    graph->free_content = content;
}

static bool add_page(lmb_graph *graph, lmb_error *error) {
    lmb_content_page *page = lmb_allocate(graph->context, 1, sizeof *page, error);
    if (!page) return false;
    page->next = graph->content_pages;
    graph->content_pages = page;
    for (int i = LMB_PAGE_CONTENTS; i-- > 0;) recycle(graph, &page->contents[i]);
    return true;
}

static lmb_node_content *make_content(lmb_graph *graph, lmb_node *node, lmb_error *error) {
    if (node->has_content) return node->own_content;
    if (!graph->free_content && !add_page(graph, error)) return NULL;
    lmb_node_content *content = graph->free_content;
    graph->free_content = content->next_free;
    *content = (lmb_node_content){.name = node->bare_name};
    node->has_content = true;
    return node->own_content = content;
}

static void replace_skin(lmb_graph *graph, lmb_node_content *content, lmb_shared_skin *skin) {
    if (skin) skin->holders++;
    if (content->skin && !--content->skin->holders) lmb_shared_skin_discard(graph->context, content->skin);
    content->skin = skin;
}

static void free_if_unused(lmb_graph *graph, lmb_node_content *content) {
    if (!content->orphaned || content->watcher) return;
    lmb_look_unref(content->look);
    replace_skin(graph, content, NULL);
    lmb_free(graph->context, content->weights);
    recycle(graph, content);
}

void lmb_node_content_orphan(lmb_graph *graph, lmb_node_content *content) {
    if (!content) return;
    content->orphaned = true;
    free_if_unused(graph, content);
}

lmb_node_content *lmb_node_hold_content(lmb_graph *graph, lmb_node_id node, const lmb_material **watcher) {
    lmb_node_content *content = lmb_content_of(lmb_node_at(graph, node.index));
    content->watcher = watcher;
    *watcher = &content->look->material;
    return content;
}

void lmb_node_content_release(lmb_graph *graph, lmb_node_content *content) {
    content->watcher = NULL;
    free_if_unused(graph, content);
}

bool lmb_node_content_own_material(lmb_graph *graph, lmb_node_content *content, lmb_error *error) {
    if (!content->look->shared) return true;
    lmb_look *own = lmb_look_create(graph->context, content->look->mesh, &content->look->material, error);
    if (!own) return false;
    lmb_look_unref(content->look);
    content->look = own;
    if (content->watcher) *content->watcher = &own->material;
    return true;
}

bool lmb_node_give_mesh(lmb_graph *graph, lmb_node *node, const lmb_node_desc *desc, lmb_error *error) {
    if (desc->material && !lmb_material_check(desc->material, error)) return false;
    lmb_node_content *content = make_content(graph, node, error);
    if (content) content->look = lmb_look_create(graph->context, desc->mesh, desc->material, error);
    return content && content->look;
}

bool lmb_node_share_look(lmb_graph *graph, lmb_node_id node, lmb_look *look, lmb_error *error) {
    lmb_node_content *content = make_content(graph, lmb_node_at(graph, node.index), error);
    if (content) content->look = lmb_look_ref(look);
    return content != NULL;
}

lmb_mesh *lmb_node_mesh(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node_content *content = content_of(graph, node);
    return content && content->look ? content->look->mesh : NULL;
}

const lmb_material *lmb_node_material(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node_content *content = content_of(graph, node);
    return content && content->look ? &content->look->material : NULL;
}

bool lmb_node_set_material(lmb_graph *graph, lmb_node_id node, const lmb_material *material, lmb_error *error) {
    const lmb_node *found = lmb_node_require(graph, node, error);
    if (!found) return false;
    if (!found->has_content || !found->own_content->look)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node \"%s\" has no mesh to give a material", lmb_name_of(found));
    lmb_node_content *content = found->own_content;
    lmb_material copy = material ? *material : lmb_material_default(); /* It may be the node's own. */
    if (!lmb_material_check(&copy, error) || !lmb_node_content_own_material(graph, content, error)) return false;
    lmb_material_ref_images(&copy);
    lmb_material_unref_images(&content->look->material);
    content->look->material = copy;
    return true;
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
    if (!count && !found->has_content) return true;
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
    return content && !content->look ? content->skin : NULL;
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
        if (found->has_content) replace_skin(graph, lmb_content_of(found), NULL);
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
    return lmb_node_hold_skin(graph, node, lmb_node_at(graph, owner.index)->own_content->skin, error);
}
