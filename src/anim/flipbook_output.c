/* Where a player or a blender writes its weights. */
#include "anim/flipbook.h"
#include "base/check.h"
#include "scene/graph.h"

#include <float.h>

bool lmb_check_number(const char *field, double value, lmb_error *error) {
    return lmb_check_range(field, value, -FLT_MAX, FLT_MAX, error);
}

lmb_weights lmb_output_weights(const lmb_flipbook_output *output) {
    lmb_weights weights = output->weights;
    if (output->graph) weights.values = lmb_node_edit_weights(output->graph, output->node, &weights.count);
    return weights;
}

bool lmb_output_count(const lmb_flipbook_output *output, uint32_t *count, lmb_error *error) {
    lmb_weights weights = lmb_output_weights(output);
    *count = weights.count;
    if (!output->graph)
        return (weights.values && weights.count) ||
               LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_flipbook_output has neither a graph nor weights");
    if (!lmb_node_exists(output->graph, output->node))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_flipbook_output.node was removed, or names no node");
    const lmb_mesh *mesh = lmb_node_mesh(output->graph, output->node);
    if (!*count && mesh) *count = lmb_mesh_morphs(mesh)->target_count;
    return *count || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node \"%s\" has neither weights nor morph targets",
                              lmb_node_name(output->graph, output->node));
}

bool lmb_output_prepare(const lmb_flipbook_output *output, uint32_t count, lmb_error *error) {
    if (lmb_output_weights(output).count) return true;
    const lmb_context *context = lmb_graph_context(output->graph);
    float *zeros = lmb_allocate(context, count, sizeof *zeros, error);
    bool given = zeros && lmb_node_set_weights(output->graph, output->node, zeros, count, error);
    lmb_free(context, zeros);
    return given;
}
