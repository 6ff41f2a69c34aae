#include "mesh/influences.h"

#include "base/check.h"
#include "base/sort.h"
#include "mesh/array.h"

/* Floats hold every whole number below this, and that many matrices span less than 32 bits of offset. */
enum { JOINT_LIMIT = 1 << 24 };
/* Exporters that set one weight to 1 minus the others leave residues on either side of zero. */
static const double lowest_weight = -1e-3;

typedef struct bone_arrays {
    lmb_array indices, weights;
} bone_arrays;

static bool check_joint(const bone_arrays *bones, uint32_t vertex, uint32_t slot, lmb_error *error) {
    double joint = lmb_array_number(&bones->indices, vertex, slot);
    return (joint >= 0 && joint < JOINT_LIMIT && joint == floor(joint)) ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "bone_indices holds %g at vertex %u; expected a whole number below %d",
                    joint, vertex, JOINT_LIMIT);
}

/* An index without weight may hold anything, as padding often does. */
static bool check_vertex(const bone_arrays *bones, uint32_t vertex, size_t *influence_count, lmb_error *error) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < bones->weights.components; slot++) {
        double weight = lmb_array_number(&bones->weights, vertex, slot);
        if (!isfinite(weight) || weight < lowest_weight)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                            "bone_weights holds %g at vertex %u; expected a finite number >= 0", weight, vertex);
        if (weight > 0 && !check_joint(bones, vertex, slot, error)) return false;
        count += weight > 0;
    }
    *influence_count += count ? count : 1;
    return count || check_joint(bones, vertex, 0, error);
}

static bool check_bones(bone_arrays *bones, uint32_t vertex_count, size_t *influence_count, lmb_error *error) {
    if (!lmb_array_resolve("bone_indices", &bones->indices, lmb_attribute_shape(LMB_BONE_INDICES), error) ||
        !lmb_array_resolve("bone_weights", &bones->weights, lmb_attribute_shape(LMB_BONE_WEIGHTS), error))
        return false;
    if (!bones->indices.data || !bones->weights.data)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "skinning needs both bone_indices and bone_weights");
    if (bones->indices.components != bones->weights.components)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "bone_indices has %u components but bone_weights has %u",
                        bones->indices.components, bones->weights.components);
    for (uint32_t v = 0; v < vertex_count; v++)
        if (!check_vertex(bones, v, influence_count, error)) return false;
    return true;
}

static double weight_at(const bone_arrays *bones, uint32_t vertex, uint32_t slot) {
    double weight = lmb_array_number(&bones->weights, vertex, slot);
    return weight > 0 ? weight : 0;
}

static uint32_t joint_at(const bone_arrays *bones, uint32_t vertex, uint32_t slot) {
    return (uint32_t)lmb_array_number(&bones->indices, vertex, slot);
}

static bool has_lower_joint(const void *data, uint32_t a, uint32_t b) {
    const lmb_influence *found = data;
    return found[a].joint < found[b].joint;
}

/* `found` has room for the components, and `order` for twice that. Returns how many influences went to `out`. */
static uint32_t read_vertex(const bone_arrays *bones, uint32_t vertex, lmb_influence *found, uint32_t *order,
                            lmb_influence *out) {
    uint32_t count = 0, distinct = 0;
    double total = 0;
    for (uint32_t slot = 0; slot < bones->weights.components; slot++) {
        float weight = (float)weight_at(bones, vertex, slot);
        if (weight == 0) continue;
        found[count] = (lmb_influence){joint_at(bones, vertex, slot), weight};
        order[count] = count;
        count++;
    }
    if (!count) {
        *out = (lmb_influence){joint_at(bones, vertex, 0), 1};
        return 1;
    }
    lmb_sort_stable(order, order + count, count, has_lower_joint, found);
    for (uint32_t i = 0; i < count; i++) total += found[order[i]].weight;
    for (uint32_t i = 0; i < count;) {
        uint32_t joint = found[order[i]].joint;
        double weight = 0;
        while (i < count && found[order[i]].joint == joint) weight += found[order[i++]].weight;
        out[distinct++] = (lmb_influence){joint, (float)(weight / total)};
    }
    return distinct;
}

bool lmb_influence_table_build(lmb_arena *arena, lmb_array indices, lmb_array weights, uint32_t vertex_count,
                               lmb_influence_table *table, lmb_error *error) {
    bone_arrays bones = {indices, weights};
    size_t influence_count = 0;
    if (!check_bones(&bones, vertex_count, &influence_count, error)) return false;
    *table = (lmb_influence_table){
        .influences = lmb_arena_allocate(arena, influence_count, sizeof(lmb_influence), error),
        .starts = lmb_arena_allocate(arena, (size_t)vertex_count + 1, sizeof(size_t), error),
    };
    lmb_influence *found = lmb_arena_allocate(arena, bones.weights.components, sizeof *found, error);
    uint32_t *order = lmb_arena_allocate(arena, bones.weights.components, 2 * sizeof *order, error);
    if (!table->influences || !table->starts || !found || !order) return false;
    for (uint32_t v = 0; v < vertex_count; v++) {
        lmb_influence *out = table->influences + table->starts[v];
        uint32_t count = read_vertex(&bones, v, found, order, out);
        table->starts[v + 1] = table->starts[v] + count;
        if (out[count - 1].joint >= table->joint_count) table->joint_count = out[count - 1].joint + 1;
    }
    return true;
}

/* Leaves the largest first, and returns the share of weight that did not fit. */
static double reduce_vertex(const bone_arrays *bones, uint32_t vertex, uint32_t keep, uint32_t *joints,
                            float *weights) {
    memset(joints, 0, keep * sizeof *joints);
    memset(weights, 0, keep * sizeof *weights);
    double kept = 0, dropped = 0;
    for (uint32_t slot = 0; slot < bones->weights.components; slot++) {
        float weight = (float)weight_at(bones, vertex, slot);
        uint32_t at = keep - 1;
        dropped += lmb_min(weight, weights[at]);
        if (weight <= weights[at]) continue;
        for (; at && weights[at - 1] < weight; at--) {
            joints[at] = joints[at - 1];
            weights[at] = weights[at - 1];
        }
        joints[at] = joint_at(bones, vertex, slot);
        weights[at] = weight;
    }
    if (weights[0] == 0) {
        joints[0] = joint_at(bones, vertex, 0);
        weights[0] = 1;
    }
    for (uint32_t i = 0; i < keep; i++) kept += weights[i];
    for (uint32_t i = 0; i < keep; i++) weights[i] = (float)(weights[i] / kept);
    return dropped / (kept + dropped);
}

bool lmb_reduce_influences(const lmb_array *bone_indices, const lmb_array *bone_weights, uint32_t vertex_count,
                           uint32_t keep, uint32_t *out_indices, float *out_weights, float *worst_dropped,
                           lmb_error *error) {
    bone_arrays bones = {bone_indices ? *bone_indices : (lmb_array){0}, bone_weights ? *bone_weights : (lmb_array){0}};
    size_t influence_count = 0;
    if (!lmb_check_range("keep", keep, 1, LMB_MOST_COMPONENTS, error) ||
        !lmb_check_list("out_indices", out_indices, vertex_count, error) ||
        !lmb_check_list("out_weights", out_weights, vertex_count, error) ||
        !check_bones(&bones, vertex_count, &influence_count, error))
        return false;
    float worst = 0;
    for (uint32_t v = 0; v < vertex_count; v++) {
        size_t at = (size_t)v * keep;
        worst = lmb_max(worst, (float)reduce_vertex(&bones, v, keep, out_indices + at, out_weights + at));
    }
    if (worst_dropped) *worst_dropped = worst;
    return true;
}
