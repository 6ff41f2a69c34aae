/* How a graph is stored. Private to this folder; the layers above use scene/graph.h. */
#ifndef LMB_SCENE_NODE_H
#define LMB_SCENE_NODE_H

#include "base/slots.h"
#include "scene/graph.h"
#include "scene/names.h"

/* Several nodes may hold one. */
typedef struct lmb_shared_skin {
    lmb_skin skin;
    size_t holders;
    struct lmb_shared_skin *twin; /* What its holders' copies take, during `lmb_graph_copy`; NULL otherwise. */
} lmb_shared_skin;

/* What a plain bone does without. */
struct lmb_node_content {
    lmb_material material;
    lmb_mesh *mesh;
    lmb_shared_skin *skin;
    float *weights;
    uint32_t weight_count, holders;
    uint32_t section_count; /* As in `lmb_node_label`. */
};

typedef struct lmb_node {
    /* The world matrix. With its translation in doubles, a skeleton kilometres out still has its shape. */
    double world_position[3];
    lmb_vec3 world_axes[3];
    bool hidden : 1, visible : 1; /* `visible` takes in the nodes above. */
    bool fixed_scale : 1;         /* Clips leave its scale alone. */
    bool gyroscope : 1, in_pod : 1;
    uint8_t kind; /* An `lmb_node_kind`. */
    uint8_t mark; /* Scratch for one call, which leaves it 0. */
    lmb_transform transform;
    /* Slot indices or `LMB_NONE`. The first child's `previous` is the last child. */
    uint32_t parent, first_child, next, previous;
    uint32_t owner, number; /* A POD's nodes are numbered alike by their file and by their owner. */
    const char *name;
    lmb_node_content *content;
} lmb_node;

struct lmb_graph {
    const lmb_context *context;
    lmb_slots nodes;
    lmb_names names;
    uint32_t first_root;
};

static inline lmb_node *lmb_node_at(const lmb_graph *graph, uint32_t index) {
    return (lmb_node *)graph->nodes.items + index;
}

static inline lmb_node *lmb_node_get(const lmb_graph *graph, lmb_node_id id) {
    return lmb_slots_find(&graph->nodes, id.index, id.generation);
}

static inline bool lmb_is_no_node(lmb_node_id id) { return !id.index && !id.generation; }

static inline lmb_node_id lmb_node_id_at(const lmb_graph *graph, uint32_t index) {
    return index == LMB_NONE ? (lmb_node_id){0} : (lmb_node_id){index, graph->nodes.slots[index].generation};
}

/* As `lmb_node_get`, where a stale id is an error. */
lmb_node *lmb_node_require(const lmb_graph *graph, lmb_node_id id, lmb_error *error);

/* The node after `index` and all beneath it, in a parents-first walk of `root`'s subtree, or of the whole graph if
 * `root` is `LMB_NONE`. */
static inline uint32_t lmb_walk_past(const lmb_graph *graph, uint32_t root, uint32_t index) {
    for (; index != root && index != LMB_NONE; index = lmb_node_at(graph, index)->parent)
        if (lmb_node_at(graph, index)->next != LMB_NONE) return lmb_node_at(graph, index)->next;
    return LMB_NONE;
}

static inline uint32_t lmb_walk_on(const lmb_graph *graph, uint32_t root, uint32_t index) {
    uint32_t child = lmb_node_at(graph, index)->first_child;
    return child != LMB_NONE ? child : lmb_walk_past(graph, root, index);
}

/* Makes it the last child of `parent`, which may be `LMB_NONE` and is not beneath it, and changes nothing else. */
void lmb_node_relink(lmb_graph *graph, uint32_t index, uint32_t parent);
/* Sets a gyroscope's world axes. */
void lmb_gyroscope_steady(lmb_node *node, const lmb_node *parent);
/* Gives the node the local transform that would leave it where it is beneath `parent`, which may be `LMB_NONE`. */
bool lmb_node_rebase(lmb_graph *graph, uint32_t index, uint32_t parent, lmb_error *error);

lmb_node_label lmb_node_label_of(const lmb_node *node);

/* Gives a new node its mesh and material. */
bool lmb_node_give_mesh(lmb_graph *graph, lmb_node *node, const lmb_node_desc *desc, lmb_error *error);

/* The skin behind `lmb_node_skin`, or NULL. */
lmb_shared_skin *lmb_node_shared_skin(const lmb_graph *graph, lmb_node_id node);
/* An unchecked copy that nothing holds yet. */
lmb_shared_skin *lmb_shared_skin_create(const lmb_context *context, const lmb_skin *skin, lmb_error *error);
bool lmb_node_hold_skin(lmb_graph *graph, lmb_node_id node, lmb_shared_skin *skin, lmb_error *error);

#endif
