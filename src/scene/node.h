/* How a graph is stored. Private to this folder; the layers above use scene/graph.h. */
#ifndef LMB_SCENE_NODE_H
#define LMB_SCENE_NODE_H

#include "scene/names.h"
#include "scene/place_kernels.h"

/* Several nodes may hold one. Its inverse binds are those of scene/binds.h. */
typedef struct lmb_shared_skin {
    lmb_skin skin;
    size_t holders;
    struct lmb_shared_skin *twin; /* What its holders' copies take, during `lmb_graph_copy`; NULL otherwise. */
} lmb_shared_skin;

/* What a plain bone does without. */
struct lmb_node_content {
    const char *name; /* Its node's. */
    lmb_look *look;   /* NULL without a mesh. */
    lmb_shared_skin *skin;
    float *weights;
    union {
        const lmb_material **watcher; /* See `lmb_node_hold_content`; NULL unless it is held. */
        lmb_node_content *next_free;
    };
    uint32_t weight_count;
    unsigned section_count : 31; /* As in `lmb_node_label`. */
    unsigned orphaned : 1;       /* Its node has gone, and only the hold keeps it. */
};

enum { LMB_PAGE_CONTENTS = 32 };

/* An allocation each would treble their size. A graph keeps its pages, as it does its slots. */
typedef struct lmb_content_page {
    struct lmb_content_page *next;
    lmb_node_content contents[LMB_PAGE_CONTENTS];
} lmb_content_page;

enum { LMB_SPAN_BITS = 20 };

/* What a frame has no need of. */
typedef struct lmb_node {
    /* The size of its subtree, if that is known to fill the slots from its own on, in the order of a walk and with no
     * gyroscope. Otherwise 0, and then so is its parent's. */
    unsigned span : LMB_SPAN_BITS;
    unsigned hidden : 1, visible : 1; /* `visible` takes in the nodes above. */
    unsigned fixed_scale : 1;         /* Clips leave its scale alone. */
    unsigned gyroscope : 1, in_pod : 1, has_content : 1;
    unsigned kind : 4; /* An `lmb_node_kind`. */
    unsigned mark : 2; /* Scratch for one call, which leaves it 0. */
    /* Slot indices or `LMB_NONE`. The first child's `previous` is the last child. A free slot's `next` is free too. */
    uint32_t first_child, next, previous;
    uint32_t owner, number; /* A POD's nodes are numbered alike by their file and by their owner. */
    union {
        const char *bare_name;
        lmb_node_content *own_content; /* If it `has_content`, which then holds the name. */
    };
} lmb_node;

static inline lmb_node_content *lmb_content_of(const lmb_node *node) {
    return node->has_content ? node->own_content : NULL;
}

static inline const char *lmb_name_of(const lmb_node *node) {
    return node->has_content ? node->own_content->name : node->bare_name;
}

struct lmb_graph {
    const lmb_context *context;
    const lmb_place_kernels *kernels;
    /* A node is split among these three, so that a frame reads and writes as few bytes as it can. They are one block.
     */
    lmb_world_matrix *worlds;
    lmb_local *locals;
    lmb_node *nodes;
    uint32_t count; /* Slots ever used. */
    uint32_t capacity, first_free, first_root;
    bool has_fixed_scales; /* Or ever had. */
    lmb_names names;
    lmb_content_page *content_pages;
    lmb_node_content *free_content;
};

/* The slot's node is blank, and its transform and parent are yet to be set. Nodes may move. */
bool lmb_graph_take_slot(lmb_graph *graph, lmb_node_id *id, lmb_error *error);
void lmb_graph_free_slot(lmb_graph *graph, uint32_t index);

static inline bool lmb_slot_is_used(const lmb_graph *graph, uint32_t index) {
    return graph->locals[index].generation & 1;
}

static inline lmb_node *lmb_node_at(const lmb_graph *graph, uint32_t index) { return graph->nodes + index; }

static inline uint32_t lmb_parent_at(const lmb_graph *graph, uint32_t index) { return graph->locals[index].parent; }

static inline lmb_transform *lmb_transform_at(const lmb_graph *graph, uint32_t index) {
    return &graph->locals[index].transform;
}

static inline lmb_node *lmb_node_get(const lmb_graph *graph, lmb_node_id id) {
    return lmb_is_live(graph->locals, graph->count, id) ? lmb_node_at(graph, id.index) : NULL;
}

static inline bool lmb_is_no_node(lmb_node_id id) { return !id.index && !id.generation; }

static inline lmb_node_id lmb_node_id_at(const lmb_graph *graph, uint32_t index) {
    return index == LMB_NONE ? (lmb_node_id){0} : (lmb_node_id){index, graph->locals[index].generation};
}

/* What its `visible` should be. */
static inline bool lmb_node_shows(const lmb_graph *graph, uint32_t index) {
    uint32_t parent = lmb_parent_at(graph, index);
    return !lmb_node_at(graph, index)->hidden && (parent == LMB_NONE || lmb_node_at(graph, parent)->visible);
}

/* As `lmb_node_get`, where a stale id is an error. */
lmb_node *lmb_node_require(const lmb_graph *graph, lmb_node_id id, lmb_error *error);

/* The node after `index` and all beneath it, in a parents-first walk of `root`'s subtree, or of the whole graph if
 * `root` is `LMB_NONE`. */
static inline uint32_t lmb_walk_past(const lmb_graph *graph, uint32_t root, uint32_t index) {
    for (; index != root && index != LMB_NONE; index = lmb_parent_at(graph, index))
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
void lmb_gyroscope_steady(const lmb_graph *graph, uint32_t index);
/* Gives the node the local transform that would leave it where it is beneath `parent`, which may be `LMB_NONE`. */
bool lmb_node_rebase(lmb_graph *graph, uint32_t index, uint32_t parent, lmb_error *error);

lmb_node_label lmb_node_label_of(const lmb_node *node);

/* Gives a new node its mesh and material. */
bool lmb_node_give_mesh(lmb_graph *graph, lmb_node *node, const lmb_node_desc *desc, lmb_error *error);

/* When its node is removed. It may be NULL. */
void lmb_node_content_orphan(lmb_graph *graph, lmb_node_content *content);

/* The skin behind `lmb_node_skin`, or NULL. */
lmb_shared_skin *lmb_node_shared_skin(const lmb_graph *graph, lmb_node_id node);
/* An unchecked copy that nothing holds yet. It takes a reference to the inverse binds. */
lmb_shared_skin *lmb_shared_skin_create(const lmb_context *context, const lmb_skin *skin, lmb_error *error);
/* Unless something holds it. */
void lmb_shared_skin_discard(const lmb_context *context, lmb_shared_skin *skin);
bool lmb_node_hold_skin(lmb_graph *graph, lmb_node_id node, lmb_shared_skin *skin, lmb_error *error);

#endif
