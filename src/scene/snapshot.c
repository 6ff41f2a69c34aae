/* A graph in a snapshot. Nodes are stored as a walk meets them, each with the levels to climb from the one before to
 * its parent, so no bytes can make a cycle. */
#include "scene/node.h"

enum { LEAST_WORDS = 20 };

typedef struct saved_node {
    uint64_t name; /* These two are for one with no owner. */
    lmb_node_id id;
    uint32_t index; /* In the graph now, or `LMB_NONE`. */
    uint32_t weight_count;
} saved_node;

typedef struct visit {
    lmb_graph *graph;
    lmb_node_finder *find;
    const void *data;
    lmb_archive *archive;
    bool *taken; /* By the index now. */
} visit;

static uint32_t weight_count(const lmb_node *node) { return node->has_content ? node->own_content->weight_count : 0; }

static bool can_stand_for(const visit *v, uint32_t index, const saved_node *saved) {
    const lmb_node *node = lmb_node_at(v->graph, index);
    return lmb_slot_is_used(v->graph, index) && !node->owner && !v->taken[index] &&
           lmb_fingerprint_text(0, lmb_name_of(node)) == saved->name;
}

static void take(const visit *v, uint32_t index, saved_node *saved) {
    v->taken[index] = true;
    saved->index = index;
}

static void archive_identity(const visit *v, const lmb_node *node, saved_node *saved) {
    lmb_archive *archive = v->archive;
    uint32_t owner = lmb_archive_value(archive, node->owner, UINT32_MAX);
    if (owner) {
        uint32_t number = lmb_archive_value(archive, node->number, UINT32_MAX);
        if (!lmb_archive_checks(archive)) return;
        lmb_node_id id = v->find(v->data, owner, number);
        if (!lmb_node_get(v->graph, id))
            lmb_archive_done(archive,
                             LMB_FAIL(archive->error, LMB_ERROR_NOT_FOUND,
                                      "one of the snapshot's nodes was removed from actor %u; remove the actor, "
                                      "add it as before and restore again",
                                      owner - 1));
        else if (lmb_archive_require(archive, !v->taken[id.index], "a node"))
            take(v, id.index, saved);
        return;
    }
    if (lmb_archive_saves(archive)) saved->name = lmb_fingerprint_text(0, lmb_name_of(node));
    saved->name = lmb_archive_u64(archive, &saved->name);
    saved->id.index = lmb_archive_value(archive, saved->id.index, UINT32_MAX);
    saved->id.generation = lmb_archive_value(archive, saved->id.generation, UINT32_MAX);
    if (lmb_archive_checks(archive) && lmb_node_get(v->graph, saved->id) && can_stand_for(v, saved->id.index, saved))
        take(v, saved->id.index, saved);
}

/* A world matrix is kept as it is, since it may hold a swing that the transform does not, or have overflowed. */
static void archive_pose(lmb_graph *graph, uint32_t index, saved_node *saved, lmb_archive *archive) {
    lmb_node *node = lmb_node_at(graph, index);
    lmb_archive_transform(archive, lmb_transform_at(graph, index));
    lmb_archive_words(archive, graph->worlds[index].position, 6);
    lmb_archive_words(archive, graph->worlds[index].axes, 9);
    uint32_t flags = lmb_archive_value(archive, (uint32_t)node->hidden | (uint32_t)node->fixed_scale << 1, 3);
    if (lmb_archive_loads(archive)) {
        node->hidden = flags & 1;
        node->fixed_scale = flags >> 1;
        graph->has_fixed_scales |= flags >> 1;
    }
    saved->weight_count = lmb_archive_count(archive, weight_count(node), 1);
    lmb_archive_floats(archive, node->has_content ? node->own_content->weights : NULL, saved->weight_count);
}

/* The levels from `from` up to `ancestor`. */
static uint32_t levels_between(const lmb_graph *graph, uint32_t from, uint32_t ancestor) {
    uint32_t levels = 0;
    for (; from != ancestor; levels++) from = lmb_parent_at(graph, from);
    return levels;
}

static void save_nodes(const visit *v) {
    lmb_graph *graph = v->graph;
    uint32_t count = 0, last = LMB_NONE;
    for (uint32_t index = 0; index < graph->count; index++) count += lmb_slot_is_used(graph, index);
    lmb_archive_count(v->archive, count, LEAST_WORDS);
    for (uint32_t index = graph->first_root; index != LMB_NONE; index = lmb_walk_on(graph, LMB_NONE, index)) {
        lmb_node *node = lmb_node_at(graph, index);
        saved_node saved = {.id = lmb_node_id_at(graph, index)};
        lmb_archive_value(v->archive, levels_between(graph, last, lmb_parent_at(graph, index)), UINT32_MAX);
        archive_identity(v, node, &saved);
        archive_pose(graph, index, &saved, v->archive);
        last = index;
    }
}

/* The search goes on from the last find, since nodes are mostly made again in their old order. */
static bool find_by_name(const visit *v, saved_node *saved, uint32_t *cursor) {
    uint32_t count = v->graph->count;
    for (uint32_t tried = 0; tried < count && saved->index == LMB_NONE; tried++, *cursor = (*cursor + 1) % count)
        if (can_stand_for(v, *cursor, saved)) take(v, *cursor, saved);
    return saved->index != LMB_NONE ||
           LMB_FAIL(v->archive->error, LMB_ERROR_NOT_FOUND,
                    "the snapshot has a node of yours, id %u, that is not in the graph; add one of that name and "
                    "restore again",
                    saved->id.index);
}

static void check_nodes(const visit *v, saved_node *nodes, uint32_t count) {
    lmb_archive *archive = v->archive;
    lmb_graph unused = {.worlds = &(lmb_world_matrix){0}, .locals = &(lmb_local){0}, .nodes = &(lmb_node){0}};
    for (uint32_t n = 0, depth = 0; n < count && !archive->failed; n++) {
        depth = depth - lmb_archive_value(archive, 0, depth) + 1;
        nodes[n].index = LMB_NONE;
        archive_identity(v, unused.nodes, &nodes[n]);
        archive_pose(&unused, 0, &nodes[n], archive);
    }
    for (uint32_t n = 0, cursor = 0; n < count && !archive->failed; n++) {
        if (!lmb_archive_done(archive, find_by_name(v, &nodes[n], &cursor))) return;
        const lmb_node *node = lmb_node_at(v->graph, nodes[n].index);
        if (nodes[n].weight_count != weight_count(node))
            lmb_archive_done(archive, LMB_FAIL(archive->error, LMB_ERROR_ARGUMENT,
                                               "node \"%s\" has %u morph weights, and %u in the snapshot",
                                               lmb_name_of(node), weight_count(node), nodes[n].weight_count));
    }
}

static void load_nodes(const visit *v, saved_node *nodes, uint32_t count) {
    lmb_graph *graph = v->graph;
    for (uint32_t n = 0, parent = LMB_NONE; n < count; n++) {
        for (uint32_t up = lmb_archive_value(v->archive, 0, UINT32_MAX); up; up--)
            parent = lmb_parent_at(graph, parent);
        lmb_node *node = lmb_node_at(graph, nodes[n].index);
        archive_identity(v, node, &nodes[n]);
        archive_pose(graph, nodes[n].index, &nodes[n], v->archive);
        lmb_node_relink(graph, nodes[n].index, parent);
        parent = nodes[n].index;
    }
    for (uint32_t index = graph->first_root; index != LMB_NONE; index = lmb_walk_on(graph, LMB_NONE, index))
        lmb_node_at(graph, index)->visible = lmb_node_shows(graph, index);
}

void lmb_graph_archive(lmb_graph *graph, lmb_node_finder *find, const void *data, lmb_archive *archive) {
    visit v = {graph, find, data, archive, lmb_archive_scratch(archive, graph->count, sizeof(bool))};
    if (lmb_archive_saves(archive)) {
        save_nodes(&v);
        return;
    }
    uint32_t count = lmb_archive_count(archive, 0, LEAST_WORDS);
    saved_node *nodes = lmb_archive_scratch(archive, count, sizeof *nodes);
    if (!archive->failed) (lmb_archive_loads(archive) ? load_nodes : check_nodes)(&v, nodes, count);
}
