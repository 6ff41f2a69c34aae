/* Masks that limit an action to part of a model. */
#include <limber/mixer.h>

#include "anim/model.h"
#include "base/check.h"

bool lmb_model_fill_mask(const lmb_model *model, const char *node, float value, float *mask, lmb_error *error) {
    uint32_t top;
    if (!lmb_model_find_node(model, node, &top, error) || !lmb_check_range("the mask's value", value, 0, 1, error) ||
        !lmb_check_list("the mask", mask, model->desc.node_count, error))
        return false;
    bool *inside = lmb_allocate(model->desc.context, model->desc.node_count, sizeof *inside, error);
    if (!inside) return false;
    for (uint32_t i = 0; i < model->desc.node_count; i++) {
        uint32_t index = model->parents_first[i], parent = model->desc.nodes[index].parent;
        inside[index] = index == top || (parent != LMB_NONE && inside[parent]);
        if (inside[index]) mask[index] = value;
    }
    lmb_free(model->desc.context, inside);
    return true;
}
