/* Which of a rig's bones are simulated, and which of those each other bone rides on. */
#include "soft/rig_shape.h"

typedef struct tree {
    const lmb_rig_desc *desc;
    uint32_t *order; /* Parents first. */
    uint32_t *carriers, *hops;
    bool *simulated;
} tree;

static uint32_t parent_of(const tree *t, uint32_t bone) { return t->desc->parents ? t->desc->parents[bone] : LMB_NONE; }

static bool order_bones(tree *t, lmb_error *error) {
    uint32_t *reached_from = t->carriers, *path = t->hops, listed = 0, count = t->desc->bone_count;
    for (uint32_t b = 0; b < count; b++) reached_from[b] = LMB_NONE;
    for (uint32_t b = 0; b < count; b++) {
        uint32_t length = 0, at = b;
        for (; at != LMB_NONE && reached_from[at] == LMB_NONE; at = parent_of(t, at)) {
            if (parent_of(t, at) != LMB_NONE && parent_of(t, at) >= count)
                return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "parents[%u] names bone %u of %u", at, parent_of(t, at),
                                count);
            reached_from[path[length++] = at] = b;
        }
        if (at != LMB_NONE && reached_from[at] == b)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "parents make bone %u its own ancestor", at);
        while (length) t->order[listed++] = path[--length];
    }
    return true;
}

static void hand_down(tree *t) {
    for (const uint32_t *b = t->order; b < t->order + t->desc->bone_count; b++)
        if (t->carriers[*b] == LMB_NONE && parent_of(t, *b) != LMB_NONE)
            t->carriers[*b] = t->carriers[parent_of(t, *b)];
}

/* A bone takes its nearest simulated ancestor, or else descendant, or else whatever its parent took. One that has no
 * simulated relative takes the first bone that is simulated. */
static void find_carriers(tree *t) {
    uint32_t count = t->desc->bone_count, first = LMB_NONE;
    for (uint32_t b = count; b-- > 0;) {
        t->carriers[b] = t->simulated[b] ? (first = b) : LMB_NONE;
        t->hops[b] = 0;
    }
    hand_down(t);
    for (uint32_t i = count; i-- > 0;) {
        uint32_t b = t->order[i], parent = parent_of(t, b);
        if (parent == LMB_NONE || t->carriers[b] == LMB_NONE) continue;
        if (t->carriers[parent] != LMB_NONE && t->hops[parent] <= t->hops[b]) continue;
        t->carriers[parent] = t->carriers[b];
        t->hops[parent] = t->hops[b] + 1;
    }
    hand_down(t);
    for (uint32_t b = 0; b < count; b++)
        if (t->carriers[b] == LMB_NONE) t->carriers[b] = first;
}

static bool choose(tree *t, lmb_error *error) {
    const lmb_rig_desc *desc = t->desc;
    for (uint32_t b = 0; b < desc->bone_count; b++) t->simulated[b] = !desc->chosen_count;
    for (uint32_t i = 0; i < desc->chosen_count; i++) {
        if (desc->chosen[i] >= desc->bone_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "chosen[%u] names bone %u of %u", i, desc->chosen[i],
                            desc->bone_count);
        t->simulated[desc->chosen[i]] = true;
    }
    return true;
}

bool lmb_rig_find_limbs(const lmb_rig_desc *desc, const uint32_t *leaders, lmb_rig_shape *rig, uint32_t *bone_of,
                        lmb_arena *scratch, lmb_error *error) {
    size_t count = desc->bone_count;
    uint32_t *lists = lmb_arena_allocate(scratch, count, 3 * sizeof *lists, error);
    bool *simulated = lists ? lmb_arena_allocate(scratch, count, sizeof *simulated, error) : NULL;
    if (!simulated) return false;
    tree t = {desc, lists, lists + count, lists + 2 * count, simulated};
    if (!order_bones(&t, error) || !choose(&t, error)) return false;

    /* A chosen bone has the vertices of its riders too. If that still leaves it none, it becomes a rider itself. */
    find_carriers(&t);
    for (size_t b = 0; b < count; b++) simulated[b] = false;
    for (uint32_t v = 0; v < desc->vertex_count; v++) simulated[t.carriers[leaders[v]]] = true;
    find_carriers(&t);
    for (uint32_t b = 0; b < count; b++)
        if (simulated[b]) bone_of[rig->limb_of[b] = rig->limb_count++] = b;
    for (size_t b = 0; b < count; b++) rig->limb_of[b] = rig->limb_of[t.carriers[b]];
    return true;
}
