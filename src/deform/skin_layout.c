/* Sorts vertices into the groups that skinner.h describes. */
#include "deform/skinner.h"
#include "deform/sort.h"
#include "mesh/array.h"

/* Vertices are regrouped only within a span, so that the output being written stays in the cache. */
enum { SPAN = 16384, MOST_SHARED_JOINTS = 32 };

/* A group's cost, in units of blending one shared joint. */
enum { TRANSFORM_COST = 4, MIXED_JOINT_COST = 2, MIXED_TRANSPOSE_COST = 3 };

typedef struct joint_list {
    uint32_t joints[MOST_SHARED_JOINTS];
    uint32_t count;
} joint_list;

/* A group before it is filled: a run of the planner's `order`. */
typedef struct planned_group {
    uint32_t first, influence_count;
    uint16_t count;
    bool shared;
} planned_group;

typedef struct planner {
    const lmb_influence_table *table;
    uint32_t *order, *sorted, *spare;
    planned_group *groups;
    uint32_t placed, group_count;
} planner;

static bool has_earlier_joints(const void *table, uint32_t a, uint32_t b) {
    const lmb_influence *first = lmb_influences_of(table, a), *second = lmb_influences_of(table, b);
    uint32_t first_count = lmb_influence_count(table, a), second_count = lmb_influence_count(table, b);
    for (uint32_t i = 0; i < first_count && i < second_count; i++)
        if (first[i].joint != second[i].joint) return first[i].joint < second[i].joint;
    return first_count < second_count;
}

static bool has_lower_number(const void *unused, uint32_t a, uint32_t b) {
    (void)unused;
    return a < b;
}

/* False if the vertex's joints do not all fit. */
static bool include_joints(joint_list *list, const lmb_influence_table *table, uint32_t vertex) {
    const lmb_influence *influences = lmb_influences_of(table, vertex);
    for (uint32_t i = 0, at = 0; i < lmb_influence_count(table, vertex); i++) {
        while (at < list->count && list->joints[at] < influences[i].joint) at++;
        if (at < list->count && list->joints[at] == influences[i].joint) continue;
        if (list->count == MOST_SHARED_JOINTS) return false;
        memmove(list->joints + at + 1, list->joints + at, (list->count++ - at) * sizeof(uint32_t));
        list->joints[at] = influences[i].joint;
    }
    return true;
}

/* The shared group of leading vertices that costs least per vertex; an empty one if a mixed group would cost less. */
static planned_group best_shared_group(const lmb_influence_table *table, const uint32_t *vertices, uint32_t count) {
    planned_group best = {.shared = true};
    uint32_t mixed_cost =
        TRANSFORM_COST + MIXED_TRANSPOSE_COST + MIXED_JOINT_COST * lmb_influence_count(table, vertices[0]);
    float lowest = (float)mixed_cost / LMB_GROUP;
    joint_list list = {.count = 0};
    for (uint32_t taken = 1; taken <= count && taken <= LMB_GROUP; taken++) {
        if (!include_joints(&list, table, vertices[taken - 1])) break;
        /* Most CPUs skip the empty half of a group. */
        float cost = (float)(TRANSFORM_COST + list.count) * (taken <= LMB_GROUP / 2 ? 0.6f : 1) / (float)taken;
        bool ends_run =
            taken == count || taken == LMB_GROUP || has_earlier_joints(table, vertices[taken - 1], vertices[taken]);
        if (!ends_run || cost > lowest) continue;
        lowest = cost;
        best.count = (uint16_t)taken;
        best.influence_count = list.count;
    }
    return best;
}

static planned_group mixed_group(const lmb_influence_table *table, const uint32_t *vertices, uint32_t count) {
    planned_group group = {.count = (uint16_t)(count < LMB_GROUP ? count : LMB_GROUP)};
    for (uint32_t i = 0; i < group.count; i++)
        if (lmb_influence_count(table, vertices[i]) > group.influence_count)
            group.influence_count = lmb_influence_count(table, vertices[i]);
    return group;
}

static void place(planner *plan, planned_group group, const uint32_t *vertices) {
    group.first = plan->placed;
    memcpy(plan->order + plan->placed, vertices, group.count * sizeof *vertices);
    plan->placed += group.count;
    plan->groups[plan->group_count++] = group;
}

static void plan_span(planner *plan, uint32_t first, uint32_t count) {
    uint32_t *sorted = plan->sorted, left_over = 0;
    for (uint32_t i = 0; i < count; i++) sorted[i] = first + i;
    lmb_sort_stable(sorted, plan->spare, count, has_earlier_joints, plan->table);
    for (uint32_t i = 0; i < count;) {
        planned_group group = best_shared_group(plan->table, sorted + i, count - i);
        if (group.count)
            place(plan, group, sorted + i);
        else
            sorted[left_over++] = sorted[i++];
        i += group.count;
    }
    /* Mixed groups gain nothing from being out of order, and write faster in it. */
    lmb_sort_stable(sorted, plan->spare, left_over, has_lower_number, NULL);
    for (uint32_t i = 0; i < left_over; i += LMB_GROUP)
        place(plan, mixed_group(plan->table, sorted + i, left_over - i), sorted + i);
}

static uint32_t joint_offset(uint32_t joint) { return joint * (uint32_t)sizeof(lmb_mat4); }

static void fill_shared(lmb_skin_group *group, const lmb_influence_table *table) {
    joint_list list = {.count = 0};
    for (uint32_t lane = 0; lane < group->count; lane++) include_joints(&list, table, group->vertices[lane]);
    for (uint32_t row = 0; row < list.count; row++) group->joints[row] = joint_offset(list.joints[row]);
    for (uint32_t lane = 0; lane < LMB_GROUP; lane++) {
        const lmb_influence *next = lmb_influences_of(table, group->vertices[lane]);
        const lmb_influence *end = next + lmb_influence_count(table, group->vertices[lane]);
        for (uint32_t row = 0; row < list.count && next < end; row++)
            if (list.joints[row] == next->joint) group->weights[row * LMB_GROUP + lane] = next++->weight;
    }
}

/* Rows past a vertex's own influences keep joint 0 and weight 0. */
static void fill_mixed(lmb_skin_group *group, const lmb_influence_table *table) {
    for (uint32_t lane = 0; lane < LMB_GROUP; lane++) {
        const lmb_influence *influences = lmb_influences_of(table, group->vertices[lane]);
        for (uint32_t row = 0; row < lmb_influence_count(table, group->vertices[lane]); row++) {
            group->joints[row * LMB_GROUP + lane] = joint_offset(influences[row].joint);
            group->weights[row * LMB_GROUP + lane] = influences[row].weight;
        }
    }
}

static size_t joint_slots(const planned_group *group) {
    return (size_t)group->influence_count * (group->shared ? 1 : LMB_GROUP);
}

static bool fill_groups(lmb_arena *arena, const planner *plan, lmb_skin_layout *layout, lmb_error *error) {
    size_t weight_rows = 0, joint_count = 0;
    for (uint32_t g = 0; g < plan->group_count; g++) {
        weight_rows += plan->groups[g].influence_count;
        joint_count += joint_slots(&plan->groups[g]);
    }
    layout->group_count = plan->group_count;
    layout->groups = lmb_arena_allocate(arena, plan->group_count, sizeof *layout->groups, error);
    float *weights = lmb_arena_allocate(arena, weight_rows, LMB_GROUP * sizeof *weights, error);
    uint32_t *joints = lmb_arena_allocate(arena, joint_count, sizeof *joints, error);
    if (!layout->groups || !weights || !joints) return false;
    for (uint32_t g = 0; g < plan->group_count; g++) {
        const planned_group *planned = &plan->groups[g];
        lmb_skin_group *group = &layout->groups[g];
        *group = (lmb_skin_group){{0}, weights, joints, planned->influence_count, planned->count, planned->shared};
        for (uint32_t lane = 0; lane < LMB_GROUP; lane++)
            group->vertices[lane] = plan->order[planned->first + (lane < planned->count ? lane : planned->count - 1u)];
        (group->shared ? fill_shared : fill_mixed)(group, plan->table);
        weights += (size_t)planned->influence_count * LMB_GROUP;
        joints += joint_slots(planned);
    }
    return true;
}

static bool fill_rest(lmb_arena *arena, const lmb_array *array, int channel, lmb_skin_layout *layout,
                      lmb_error *error) {
    uint32_t width = lmb_channel_width(channel);
    float *rows = lmb_arena_allocate(arena, layout->group_count, width * LMB_GROUP * sizeof *rows, error);
    if (!rows) return false;
    layout->rest[channel] = rows;
    for (uint32_t g = 0; g < layout->group_count; g++) {
        float values[4 * LMB_GROUP];
        lmb_array_gather(array, layout->groups[g].vertices, LMB_GROUP, width, values);
        for (uint32_t component = 0; component < width; component++)
            for (uint32_t lane = 0; lane < LMB_GROUP; lane++) *rows++ = values[lane * width + component];
    }
    return true;
}

bool lmb_skin_layout_build(lmb_arena *arena, lmb_arena *scratch, const lmb_rest_shape *shape,
                           const lmb_influence_table *table, lmb_skin_layout *layout, lmb_error *error) {
    uint32_t count = shape->vertex_count, span = count < SPAN ? count : SPAN;
    planner plan = {
        .table = table,
        .order = lmb_arena_allocate(scratch, count, sizeof(uint32_t), error),
        .sorted = lmb_arena_allocate(scratch, span, sizeof(uint32_t), error),
        .spare = lmb_arena_allocate(scratch, span, sizeof(uint32_t), error),
        .groups = lmb_arena_allocate(scratch, count, sizeof(planned_group), error),
    };
    if (!plan.order || !plan.sorted || !plan.spare || !plan.groups) return false;
    while (plan.placed < count) plan_span(&plan, plan.placed, count - plan.placed < span ? count - plan.placed : span);
    if (!fill_groups(arena, &plan, layout, error)) return false;
    for (int c = 0; c < LMB_CHANNELS; c++)
        if (shape->channels[c].data && !fill_rest(arena, &shape->channels[c], c, layout, error)) return false;
    return true;
}
