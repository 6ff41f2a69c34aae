/* The slots of a graph's nodes. */
#include <limber/support.h>

#include "scene/node.h"

#include <string.h>

/* Spare room counts towards every instance's memory, so it grows by only a sixteenth. */
static bool grow(lmb_graph *graph, lmb_error *error) {
    if (graph->capacity > UINT32_MAX / 2)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "more than %u nodes", graph->capacity);
    uint32_t capacity = graph->capacity + graph->capacity / 16 + 8;
    lmb_world_matrix *worlds =
        lmb_allocate(graph->context, capacity, sizeof *worlds + sizeof(lmb_local) + sizeof(lmb_node), error);
    if (!worlds) return false;
    lmb_local *locals = (lmb_local *)(worlds + capacity);
    lmb_node *nodes = (lmb_node *)(locals + capacity);
    if (graph->count) {
        memcpy(worlds, graph->worlds, graph->count * sizeof *worlds);
        memcpy(locals, graph->locals, graph->count * sizeof *locals);
        memcpy(nodes, graph->nodes, graph->count * sizeof *nodes);
    }
    lmb_free(graph->context, graph->worlds);
    graph->worlds = worlds;
    graph->locals = locals;
    graph->nodes = nodes;
    graph->capacity = capacity;
    return true;
}

bool lmb_graph_take_slot(lmb_graph *graph, lmb_node_id *id, lmb_error *error) {
    if (graph->first_free != LMB_NONE) {
        id->index = graph->first_free;
        graph->first_free = graph->nodes[id->index].next;
    } else {
        if (graph->count == graph->capacity && !grow(graph, error)) return false;
        id->index = graph->count++;
    }
    id->generation = ++graph->locals[id->index].generation;
    graph->nodes[id->index] = (lmb_node){.first_child = LMB_NONE};
    return true;
}

void lmb_graph_free_slot(lmb_graph *graph, uint32_t index) {
    graph->locals[index].generation++;
    graph->nodes[index].next = graph->first_free;
    graph->first_free = index;
}
