/* The tree itself: adding, removing, moving, finding and hiding nodes. Nothing recurses, so any depth is safe. */
#include "base/check.h"
#include "scene/node.h"

#include <string.h>

lmb_node *lmb_node_require(const lmb_graph *graph, lmb_node_id id, lmb_error *error) {
    lmb_node *node = lmb_node_get(graph, id);
    if (!node) lmb_error_set(error, LMB_ERROR_ARGUMENT, "the node was removed, or its id names none");
    return node;
}

static bool find_parent(const lmb_graph *graph, lmb_node_id parent, uint32_t *index, lmb_error *error) {
    *index = lmb_is_no_node(parent) ? LMB_NONE : parent.index;
    return lmb_is_no_node(parent) || lmb_node_get(graph, parent) ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the parent node was removed, or is not of this graph");
}

static uint32_t *first_child_link(lmb_graph *graph, uint32_t parent) {
    return parent == LMB_NONE ? &graph->first_root : &lmb_node_at(graph, parent)->first_child;
}

static void forget_spans(lmb_graph *graph, uint32_t index) {
    for (; index != LMB_NONE && lmb_node_at(graph, index)->span; index = lmb_parent_at(graph, index))
        lmb_node_at(graph, index)->span = 0;
}

static void attach(lmb_graph *graph, uint32_t index, uint32_t parent) {
    lmb_node *node = lmb_node_at(graph, index);
    uint32_t *first = first_child_link(graph, parent);
    forget_spans(graph, parent);
    graph->locals[index].parent = parent;
    node->next = LMB_NONE;
    if (*first == LMB_NONE) {
        *first = node->previous = index;
        return;
    }
    node->previous = lmb_node_at(graph, *first)->previous;
    lmb_node_at(graph, node->previous)->next = index;
    lmb_node_at(graph, *first)->previous = index;
}

static void detach(lmb_graph *graph, uint32_t index) {
    const lmb_node *node = lmb_node_at(graph, index);
    uint32_t *first = first_child_link(graph, lmb_parent_at(graph, index));
    forget_spans(graph, lmb_parent_at(graph, index));
    lmb_node_at(graph, node->next == LMB_NONE ? *first : node->next)->previous = node->previous;
    *(*first == index ? first : &lmb_node_at(graph, node->previous)->next) = node->next;
}

void lmb_node_relink(lmb_graph *graph, uint32_t index, uint32_t parent) {
    detach(graph, index);
    attach(graph, index, parent);
}

/* Goes down only as far as something changes. */
static void spread_visibility(lmb_graph *graph, uint32_t root) {
    for (uint32_t index = root; index != LMB_NONE;) {
        lmb_node *node = lmb_node_at(graph, index);
        bool visible = lmb_node_shows(graph, index);
        index = visible == node->visible ? lmb_walk_past(graph, root, index) : lmb_walk_on(graph, root, index);
        node->visible = visible;
    }
}

static void free_node(lmb_graph *graph, uint32_t index) {
    const lmb_node *node = lmb_node_at(graph, index);
    if (lmb_name_of(node)) lmb_names_remove(&graph->names, lmb_name_of(node));
    lmb_node_content_orphan(graph, lmb_content_of(node));
    lmb_graph_free_slot(graph, index);
}

lmb_graph *lmb_graph_create(const lmb_context *context, lmb_error *error) {
    lmb_graph *graph = lmb_allocate(context, 1, sizeof *graph, error);
    if (graph)
        *graph = (lmb_graph){.context = context,
                             .kernels = LMB_PICK_SIMD(lmb_place_kernels, lmb_context_simd(context)),
                             .first_free = LMB_NONE,
                             .first_root = LMB_NONE,
                             .names.context = context};
    return graph;
}

void lmb_graph_destroy(lmb_graph *graph) {
    if (!graph) return;
    for (uint32_t index = 0; index < graph->count; index++)
        if (lmb_slot_is_used(graph, index)) free_node(graph, index);
    while (graph->content_pages) {
        lmb_content_page *page = graph->content_pages;
        graph->content_pages = page->next;
        lmb_free(graph->context, page);
    }
    lmb_free(graph->context, graph->worlds);
    lmb_free(graph->context, graph);
}

const lmb_context *lmb_graph_context(const lmb_graph *graph) { return graph->context; }

bool lmb_graph_add(lmb_graph *graph, const lmb_node_desc *desc, lmb_node_id *id, lmb_error *error) {
    if (id) *id = (lmb_node_id){0};
    if (!desc) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_node_desc is NULL");
    lmb_transform transform = {desc->position, desc->rotation,
                               lmb_v3_is_zero(desc->scale) ? lmb_v3(1, 1, 1) : desc->scale};
    uint32_t parent;
    if (!lmb_check_transform(&transform, error) || !find_parent(graph, desc->parent, &parent, error)) return false;
    transform.rotation = lmb_quat_keep_unit(transform.rotation);

    lmb_node_id added;
    if (!lmb_graph_take_slot(graph, &added, error)) return false;
    lmb_node *node = lmb_node_at(graph, added.index);
    *lmb_transform_at(graph, added.index) = transform;
    node->gyroscope = desc->gyroscope;
    node->bare_name = lmb_names_add(&graph->names, desc->name, error);
    if (!node->bare_name || (desc->mesh && !lmb_node_give_mesh(graph, node, desc, error))) {
        free_node(graph, added.index);
        return false;
    }
    attach(graph, added.index, parent);
    spread_visibility(graph, added.index);
    lmb_graph_update_subtree(graph, added);
    if (id) *id = added;
    return true;
}

void lmb_node_share_name(lmb_graph *graph, lmb_node_id node, const char *name) {
    lmb_node *named = lmb_node_at(graph, node.index);
    *(named->has_content ? &named->own_content->name : &named->bare_name) = lmb_name_share(name);
}

/* Slots are freed against the order of a walk, so that the next subtree takes them in that order. */
void lmb_graph_remove(lmb_graph *graph, lmb_node_id node) {
    if (!lmb_node_get(graph, node)) return;
    for (uint32_t index = node.index;;) {
        while (lmb_node_at(graph, index)->first_child != LMB_NONE)
            index = lmb_node_at(graph, lmb_node_at(graph, index)->first_child)->previous;
        uint32_t parent = lmb_parent_at(graph, index);
        detach(graph, index);
        free_node(graph, index);
        if (index == node.index) return;
        index = parent;
    }
}

bool lmb_node_exists(const lmb_graph *graph, lmb_node_id node) { return lmb_node_get(graph, node) != NULL; }

const char *lmb_node_name(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node *found = lmb_node_get(graph, node);
    return found ? lmb_name_of(found) : "";
}

lmb_node_id lmb_node_parent(const lmb_graph *graph, lmb_node_id node) {
    return lmb_node_id_at(graph, lmb_node_get(graph, node) ? lmb_parent_at(graph, node.index) : LMB_NONE);
}

lmb_node_id lmb_node_first_child(const lmb_graph *graph, lmb_node_id node) {
    if (lmb_is_no_node(node)) return lmb_node_id_at(graph, graph->first_root);
    const lmb_node *found = lmb_node_get(graph, node);
    return lmb_node_id_at(graph, found ? found->first_child : LMB_NONE);
}

lmb_node_id lmb_node_next_sibling(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node *found = lmb_node_get(graph, node);
    return lmb_node_id_at(graph, found ? found->next : LMB_NONE);
}

lmb_node_id lmb_node_walk(const lmb_graph *graph, lmb_node_id root, lmb_node_id node) {
    uint32_t top;
    if (!find_parent(graph, root, &top, NULL)) return (lmb_node_id){0};
    if (lmb_is_no_node(node)) return lmb_node_id_at(graph, top == LMB_NONE ? graph->first_root : top);
    return lmb_node_id_at(graph, lmb_node_get(graph, node) ? lmb_walk_on(graph, top, node.index) : LMB_NONE);
}

uint32_t lmb_node_owner(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node *found = lmb_node_get(graph, node);
    return found ? found->owner : 0;
}

void lmb_node_set_owner(lmb_graph *graph, lmb_node_id node, uint32_t owner, uint32_t number) {
    lmb_node *found = lmb_node_get(graph, node);
    if (!found) return;
    found->owner = owner;
    found->number = number;
}

lmb_node_id lmb_node_find(const lmb_graph *graph, lmb_node_id root, const char *name) {
    uint32_t top;
    if (!name || !find_parent(graph, root, &top, NULL)) return (lmb_node_id){0};
    uint32_t index = top == LMB_NONE ? graph->first_root : top;
    while (index != LMB_NONE && strcmp(lmb_name_of(lmb_node_at(graph, index)), name) != 0)
        index = lmb_walk_on(graph, top, index);
    return lmb_node_id_at(graph, index);
}

static bool is_within(const lmb_graph *graph, uint32_t index, uint32_t root) {
    if (lmb_node_at(graph, root)->first_child == LMB_NONE) return index == root;
    while (index != LMB_NONE && index != root) index = lmb_parent_at(graph, index);
    return index == root;
}

static bool move_node(lmb_graph *graph, lmb_node_id node, lmb_node_id parent, bool keep_world, lmb_error *error) {
    const lmb_node *moved = lmb_node_require(graph, node, error);
    uint32_t above;
    if (!moved || !find_parent(graph, parent, &above, error)) return false;
    if (is_within(graph, above, node.index))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node \"%s\" cannot go beneath itself", lmb_name_of(moved));
    if (keep_world && !lmb_node_rebase(graph, node.index, above, error)) return false;
    lmb_node_relink(graph, node.index, above);
    spread_visibility(graph, node.index);
    return true;
}

bool lmb_node_set_parent(lmb_graph *graph, lmb_node_id node, lmb_node_id parent, lmb_error *error) {
    return move_node(graph, node, parent, false, error);
}

bool lmb_node_attach(lmb_graph *graph, lmb_node_id node, lmb_node_id parent, lmb_error *error) {
    return move_node(graph, node, parent, true, error);
}

bool lmb_node_is_hidden(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node *found = lmb_node_get(graph, node);
    return found && found->hidden;
}

bool lmb_node_is_visible(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node *found = lmb_node_get(graph, node);
    return found && found->visible;
}

bool lmb_node_set_hidden(lmb_graph *graph, lmb_node_id node, bool hidden, lmb_error *error) {
    lmb_node *found = lmb_node_require(graph, node, error);
    if (!found) return false;
    found->hidden = hidden;
    spread_visibility(graph, node.index);
    return true;
}
