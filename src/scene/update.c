/* Bringing world matrices up to date. A subtree that fills consecutive slots in the order of a walk, as a model's
 * instance and a copy do, is swept from end to end without following a link. */
#include "base/parallel.h"
#include "base/prefetch.h"
#include "scene/node.h"

enum {
    NODES_PER_TASK = 512,
    SWEPT_NODES = 256, /* A sweep's last group is partly empty, and costs as much as a full one. */
    TREES_AHEAD = 4,
    STREAMED_NODES = 32768 /* Their transforms and matrices take 3.5 MB, and would push all else out of the cache. */
};

const lmb_world_matrix lmb_world_identity = {.axes = {1, 0, 0, 0, 1, 0, 0, 0, 1}};

/* The slots that wait to be worked out together. */
typedef struct sweep {
    const lmb_graph *graph;
    uint32_t first, end;
    bool stream;
} sweep;

static void flush(sweep *waiting) {
    const lmb_graph *graph = waiting->graph;
    if (waiting->first < waiting->end)
        graph->kernels->place(graph->locals, graph->worlds, waiting->first, waiting->end, waiting->stream);
    waiting->first = waiting->end;
}

static void add_slots(sweep *waiting, uint32_t first, uint32_t count) {
    if (first != waiting->end) {
        flush(waiting);
        waiting->first = first;
    }
    waiting->end = first + count;
}

/* For a node whose children have been measured. */
static void measure_span(const lmb_graph *graph, uint32_t index) {
    lmb_node *node = lmb_node_at(graph, index);
    uint32_t span = 1;
    for (uint32_t child = node->first_child; child != LMB_NONE; child = lmb_node_at(graph, child)->next) {
        if (child != index + span || !lmb_node_at(graph, child)->span) return;
        span += lmb_node_at(graph, child)->span;
    }
    if (!node->gyroscope && span < 1u << LMB_SPAN_BITS) node->span = span;
}

/* As `lmb_walk_past`, measuring each node that it leaves. */
static uint32_t leave(const lmb_graph *graph, uint32_t root, uint32_t index) {
    for (;; index = lmb_parent_at(graph, index)) {
        if (!lmb_node_at(graph, index)->span) measure_span(graph, index);
        if (index == root) return LMB_NONE;
        if (lmb_node_at(graph, index)->next != LMB_NONE) return lmb_node_at(graph, index)->next;
    }
}

static void add_subtree(sweep *waiting, uint32_t root) {
    const lmb_graph *graph = waiting->graph;
    for (uint32_t index = root; index != LMB_NONE;) {
        const lmb_node *node = lmb_node_at(graph, index);
        add_slots(waiting, index, node->span ? node->span : 1);
        if (node->gyroscope) {
            flush(waiting);
            lmb_gyroscope_steady(graph, index);
        }
        index = node->span || node->first_child == LMB_NONE ? leave(graph, root, index) : node->first_child;
    }
}

void lmb_graph_update_subtree(lmb_graph *graph, lmb_node_id root) {
    sweep waiting = {.graph = graph};
    if (lmb_node_get(graph, root)) add_subtree(&waiting, root.index);
    flush(&waiting);
}

static void update_trees_rooted_in(void *data, uint32_t first, uint32_t end) {
    const lmb_graph *graph = data;
    sweep waiting = {.graph = graph, .stream = graph->count >= STREAMED_NODES};
    for (uint32_t index = first; index < end; index++) {
        if (!lmb_slot_is_used(graph, index) || lmb_parent_at(graph, index) != LMB_NONE) continue;
        add_subtree(&waiting, index);
        uint32_t span = lmb_node_at(graph, index)->span;
        if (span) index += span - 1;
        size_t ahead = 1 + (size_t)TREES_AHEAD * span; /* A root is there if the next trees are like this one. */
        lmb_prefetch(lmb_node_at(graph, index), ahead * sizeof(lmb_node));
        lmb_prefetch(graph->locals + index, ahead * sizeof(lmb_local));
        if (waiting.end - waiting.first >= SWEPT_NODES) flush(&waiting);
    }
    flush(&waiting);
    if (waiting.stream) graph->kernels->finish();
}

void lmb_graph_update(lmb_graph *graph) {
    lmb_parallel_for(graph->context, graph->count, NODES_PER_TASK, update_trees_rooted_in, graph);
}
