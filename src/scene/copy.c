/* Copying a subtree. The cost follows the subtree and not the graph, so an army is raised in linear time. */
#include <limber/support.h>

#include "scene/node.h"

#include <stdlib.h>

typedef struct node_pair {
    lmb_node_id source, copy;
} node_pair;

typedef struct copier {
    lmb_graph *graph;
    lmb_node_id root, parent;
    /* Listed before any is copied, since the copy may go inside the subtree. */
    lmb_node_id *parents_first;
    node_pair *pairs; /* By the source's index. */
    uint32_t count;
    lmb_arena scratch;
    lmb_error *error;
} copier;

static int compare_sources(const void *a, const void *b) {
    uint32_t left = ((const node_pair *)a)->source.index, right = ((const node_pair *)b)->source.index;
    return (left > right) - (left < right);
}

/* NULL for a node outside the subtree. */
static lmb_node_id *copy_of(const copier *job, lmb_node_id source) {
    node_pair *pair = bsearch(&(node_pair){.source = source}, job->pairs, job->count, sizeof *pair, compare_sources);
    return pair && pair->source.generation == source.generation ? &pair->copy : NULL;
}

static bool list_nodes(copier *job) {
    uint32_t root = job->root.index, count = 0;
    for (uint32_t index = root; index != LMB_NONE; index = lmb_walk_on(job->graph, root, index)) count++;
    job->parents_first = lmb_arena_allocate(&job->scratch, count, sizeof *job->parents_first, job->error);
    job->pairs = lmb_arena_allocate(&job->scratch, count, sizeof *job->pairs, job->error);
    if (!job->parents_first || !job->pairs) return false;
    for (uint32_t index = root; index != LMB_NONE; index = lmb_walk_on(job->graph, root, index), job->count++)
        job->parents_first[job->count] = job->pairs[job->count].source = lmb_node_id_at(job->graph, index);
    qsort(job->pairs, count, sizeof *job->pairs, compare_sources);
    return true;
}

/* A mesh that is copied away from its parent must keep the weights and skin that it had from there. */
static bool leaves_parent(const copier *job, lmb_node_id source) {
    return source.index == job->root.index && lmb_node_mesh(job->graph, source) &&
           lmb_node_get(job->graph, job->parent) != lmb_node_get(job->graph, lmb_node_parent(job->graph, source));
}

static bool copy_node(const copier *job, lmb_node_id source, lmb_node_id parent, lmb_node_id *copy) {
    lmb_graph *graph = job->graph;
    const lmb_node from = *lmb_node_at(graph, source.index); /* Adding a node may move the others. */
    lmb_look *look = from.has_content ? from.own_content->look : NULL;
    bool shares = look && look->shared;
    lmb_node_desc desc = {.parent = parent,
                          .mesh = shares ? NULL : lmb_node_mesh(graph, source),
                          .material = lmb_node_material(graph, source),
                          .gyroscope = from.gyroscope};
    if (!lmb_graph_add(graph, &desc, copy, job->error)) return false;
    if (shares && !lmb_node_share_look(graph, *copy, look, job->error)) return false;
    lmb_node_share_name(graph, *copy, lmb_name_of(&from));
    *lmb_transform_at(graph, copy->index) = *lmb_transform_at(graph, source.index);
    lmb_node_at(graph, copy->index)->fixed_scale = from.fixed_scale;
    lmb_node_set_label(graph, *copy, lmb_node_label_of(&from));
    uint32_t count;
    const float *weights = leaves_parent(job, source) ? lmb_node_weights(graph, source, &count)
                                                      : lmb_node_edit_weights(graph, source, &count);
    return lmb_node_set_hidden(graph, *copy, from.hidden, job->error) &&
           lmb_node_set_weights(graph, *copy, weights, count, job->error);
}

static lmb_shared_skin *skin_to_copy(const copier *job, lmb_node_id source) {
    if (leaves_parent(job, source)) return lmb_node_shared_skin(job->graph, source);
    const lmb_node_content *content = lmb_content_of(lmb_node_at(job->graph, source.index));
    return content ? content->skin : NULL;
}

/* The skin on the copied bones; the skin itself if none of its bones was copied. */
static lmb_shared_skin *make_twin(const copier *job, lmb_shared_skin *shared) {
    lmb_shared_skin *twin = shared;
    for (uint32_t j = 0; j < shared->skin.joint_count; j++) {
        const lmb_node_id *bone = copy_of(job, shared->skin.joints[j]);
        if (!bone) continue;
        if (twin == shared) twin = lmb_shared_skin_create(job->graph->context, &shared->skin, job->error);
        if (!twin) return NULL;
        ((lmb_node_id *)twin->skin.joints)[j] = *bone;
    }
    return twin;
}

static bool copy_skin(const copier *job, node_pair pair) {
    lmb_shared_skin *skin = skin_to_copy(job, pair.source);
    if (!skin) return true;
    if (!skin->twin) skin->twin = make_twin(job, skin);
    if (!skin->twin) return false;
    if (lmb_node_hold_skin(job->graph, pair.copy, skin->twin, job->error)) return true;
    lmb_shared_skin_discard(job->graph->context, skin->twin);
    return false;
}

static bool copy_skins(const copier *job) {
    bool copied = true;
    for (uint32_t i = 0; copied && i < job->count; i++) copied = copy_skin(job, job->pairs[i]);
    for (uint32_t i = 0; i < job->count; i++) {
        lmb_shared_skin *skin = skin_to_copy(job, job->pairs[i].source);
        if (skin) skin->twin = NULL;
    }
    return copied;
}

static bool copy_nodes(const copier *job) {
    for (uint32_t i = 0; i < job->count; i++) {
        lmb_node_id source = job->parents_first[i];
        lmb_node_id parent = i ? *copy_of(job, lmb_node_parent(job->graph, source)) : job->parent;
        if (!copy_node(job, source, parent, copy_of(job, source))) return false;
    }
    return true;
}

bool lmb_graph_copy(lmb_graph *graph, lmb_node_id node, lmb_node_id parent, lmb_node_id *copy, lmb_error *error) {
    if (copy) *copy = (lmb_node_id){0};
    copier job = {.graph = graph, .root = node, .parent = parent, .scratch.context = graph->context, .error = error};
    bool copied = lmb_node_require(graph, node, error) && list_nodes(&job) && copy_nodes(&job) && copy_skins(&job);
    lmb_node_id top = job.count ? *copy_of(&job, node) : (lmb_node_id){0};
    lmb_arena_clear(&job.scratch);
    if (!copied) {
        lmb_graph_remove(graph, top);
        return false;
    }
    lmb_graph_update_subtree(graph, top);
    if (copy) *copy = top;
    return true;
}
