/* Sorts a model's nodes so that parents come first, in linear time whatever order the file has them in. */
#include "anim/model.h"

typedef struct node_links {
    uint32_t first_child, next_sibling;
    bool reached;
} node_links;

/* Returns the first root. */
static uint32_t link_nodes(const lmb_model_desc *desc, node_links *links) {
    uint32_t first_root = LMB_NONE;
    for (uint32_t n = 0; n < desc->node_count; n++) links[n].first_child = LMB_NONE;
    for (uint32_t n = desc->node_count; n-- > 0;) {
        uint32_t parent = desc->nodes[n].parent;
        uint32_t *first = parent == LMB_NONE ? &first_root : &links[parent].first_child;
        links[n].next_sibling = *first;
        *first = n;
    }
    return first_root;
}

/* A node that no root reaches is in a cycle or hangs from one; enough steps upward end in it. */
static bool refuse_cycle(const lmb_model_desc *desc, const node_links *links, lmb_error *error) {
    uint32_t n = 0;
    while (links[n].reached) n++;
    for (uint32_t step = 0; step < desc->node_count; step++) n = desc->nodes[n].parent;
    lmb_error_set(error, LMB_ERROR_ARGUMENT, "it is its own ancestor; the parents form a cycle");
    return lmb_blame(error, "node", n, desc->nodes[n].name);
}

static bool walk(const lmb_model_desc *desc, node_links *links, uint32_t *order, lmb_error *error) {
    uint32_t count = 0, depth = 1, most = lmb_context_limits(desc->context).node_depth;
    for (uint32_t n = link_nodes(desc, links); n != LMB_NONE;) {
        if (depth > most) {
            lmb_error_set(error, LMB_ERROR_LIMIT, "it is nested %u deep; the limit (node_depth) is %u", depth, most);
            return lmb_blame(error, "node", n, desc->nodes[n].name);
        }
        links[n].reached = true;
        order[count++] = n;
        if (links[n].first_child != LMB_NONE) {
            n = links[n].first_child;
            depth++;
            continue;
        }
        for (; depth > 1 && links[n].next_sibling == LMB_NONE; depth--) n = desc->nodes[n].parent;
        n = links[n].next_sibling;
    }
    return count == desc->node_count || refuse_cycle(desc, links, error);
}

bool lmb_model_order_nodes(const lmb_model_desc *desc, uint32_t *parents_first, lmb_error *error) {
    node_links *links = lmb_allocate(desc->context, desc->node_count, sizeof *links, error);
    bool ordered = links && walk(desc, links, parents_first, error);
    lmb_free(desc->context, links);
    return ordered;
}
