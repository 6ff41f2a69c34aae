/* Sorts vertices into the batches that skinner.h describes. */
#include "base/sort.h"
#include "deform/skinner.h"
#include "mesh/array.h"

/* Vertices are reordered only within a span, so that the output being written stays in the cache. Batches are the
 * unit that threads take, so they are kept short. */
enum { SPAN = 16384, LARGEST_BATCH = 512, SMALLEST_SHARED = 4 };

typedef struct joint_list {
    uint32_t joints[LMB_MOST_SHARED_JOINTS];
    uint32_t count;
} joint_list;

typedef struct planner {
    const lmb_influence_table *table;
    uint32_t *order, *sorted, *spare;
    lmb_skin_batch *batches;
    uint32_t placed, batch_count;
} planner;

/* Rough counts of the kernels' operations. They only steer the choice of batches, and most CPUs have 8 lanes. */
static uint32_t shared_cost(uint32_t vertices, uint32_t joints) {
    return 40 + 40 * joints + (vertices + 7) / 8 * (85 + 50 * joints);
}
static uint32_t mixed_cost(uint32_t vertices, uint32_t joints) { return vertices * (45 + 14 * joints); }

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
        if (list->count == LMB_MOST_SHARED_JOINTS) return false;
        memmove(list->joints + at + 1, list->joints + at, (list->count++ - at) * sizeof(uint32_t));
        list->joints[at] = influences[i].joint;
    }
    return true;
}

static uint32_t count_alike(const lmb_influence_table *table, const uint32_t *vertices, uint32_t most) {
    uint32_t alike = 1;
    while (alike < most && !has_earlier_joints(table, vertices[0], vertices[alike])) alike++;
    return alike;
}

/* Takes leading sets of sorted vertices while one batch of them costs less than two, and says whether to share it. */
static lmb_skin_batch gather_sets(const lmb_influence_table *table, const uint32_t *vertices, uint32_t most) {
    joint_list list = {.count = 0};
    lmb_skin_batch batch = {0};
    uint32_t cost_if_mixed = 0;
    while (batch.vertex_count < most) {
        const uint32_t *next = vertices + batch.vertex_count;
        uint32_t alike = count_alike(table, next, most - batch.vertex_count), own = lmb_influence_count(table, *next);
        if (lmb_influences_of(table, *next)->joint != lmb_influences_of(table, *vertices)->joint ||
            !include_joints(&list, table, *next))
            break;
        uint32_t cost_apart = shared_cost(batch.vertex_count, batch.influence_count) + shared_cost(alike, own);
        if (shared_cost(batch.vertex_count + alike, list.count) > cost_apart) break;
        batch = (lmb_skin_batch){.vertex_count = batch.vertex_count + alike, .influence_count = list.count};
        cost_if_mixed += mixed_cost(alike, own);
    }
    if (!batch.vertex_count) return (lmb_skin_batch){.vertex_count = count_alike(table, vertices, most)};
    batch.shared =
        batch.vertex_count >= SMALLEST_SHARED && shared_cost(batch.vertex_count, batch.influence_count) < cost_if_mixed;
    return batch;
}

static lmb_skin_batch mixed_batch(const lmb_influence_table *table, const uint32_t *vertices, uint32_t most) {
    lmb_skin_batch batch = {.vertex_count = most};
    for (uint32_t i = 0; i < most; i++)
        if (lmb_influence_count(table, vertices[i]) > batch.influence_count)
            batch.influence_count = lmb_influence_count(table, vertices[i]);
    return batch;
}

static void place(planner *plan, lmb_skin_batch batch, const uint32_t *vertices) {
    memcpy(plan->order + plan->placed, vertices, batch.vertex_count * sizeof *vertices);
    plan->placed += batch.vertex_count;
    plan->batches[plan->batch_count++] = batch;
}

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

static void plan_span(planner *plan, uint32_t first, uint32_t count) {
    uint32_t *sorted = plan->sorted, left_over = 0;
    for (uint32_t i = 0; i < count; i++) sorted[i] = first + i;
    lmb_sort_stable(sorted, plan->spare, count, has_earlier_joints, plan->table);
    for (uint32_t i = 0; i < count;) {
        lmb_skin_batch batch = gather_sets(plan->table, sorted + i, smaller(count - i, LARGEST_BATCH));
        if (batch.shared) {
            place(plan, batch, sorted + i);
        } else {
            memmove(sorted + left_over, sorted + i, batch.vertex_count * sizeof *sorted);
            left_over += batch.vertex_count;
        }
        i += batch.vertex_count;
    }
    /* Mixed batches gain nothing from being out of order, and write faster in it. Each is one group. */
    lmb_sort_stable(sorted, plan->spare, left_over, has_lower_number, NULL);
    for (uint32_t i = 0; i < left_over; i += LMB_GROUP)
        place(plan, mixed_batch(plan->table, sorted + i, smaller(left_over - i, LMB_GROUP)), sorted + i);
}

static uint32_t joint_offset(uint32_t joint) { return joint * (uint32_t)sizeof(lmb_mat4); }

static joint_list list_joints(const lmb_skin_batch *batch, const uint32_t *vertices, const lmb_influence_table *table) {
    joint_list list = {.count = 0};
    for (uint32_t i = 0; batch->shared && i < batch->vertex_count; i++) include_joints(&list, table, vertices[i]);
    return list;
}

static void fill_shared(lmb_skin_row *record, const joint_list *list, const lmb_influence_table *table) {
    for (uint32_t lane = 0; lane < LMB_GROUP; lane++) {
        const lmb_influence *own = lmb_influences_of(table, record->vertices[lane]);
        uint32_t next = 1, count = lmb_influence_count(table, record->vertices[lane]);
        for (uint32_t j = 1; j < list->count && next < count; j++)
            if (list->joints[j] == own[next].joint) record[j].numbers[lane] = own[next++].weight;
    }
}

/* Rows past a vertex's own influences keep joint 0 and weight 0. */
static void fill_mixed(lmb_skin_row *record, uint32_t *joints, const lmb_influence_table *table) {
    for (uint32_t lane = 0; lane < LMB_GROUP; lane++) {
        const lmb_influence *own = lmb_influences_of(table, record->vertices[lane]);
        for (uint32_t j = 0; j < lmb_influence_count(table, record->vertices[lane]); j++) {
            joints[j * LMB_GROUP + lane] = joint_offset(own[j].joint);
            record[1 + j].numbers[lane] = own[j].weight;
        }
    }
}

/* Returns the row after the last that it filled. */
static lmb_skin_row *fill_rest(lmb_skin_row *row, const uint32_t *vertices, const lmb_rest_arrays *shape) {
    for (int c = 0; c < LMB_CHANNELS; c++) {
        if (!shape->channels[c].data) continue;
        float values[4 * LMB_GROUP];
        uint32_t width = lmb_channel_width(c);
        lmb_array_gather(&shape->channels[c], vertices, LMB_GROUP, width, values);
        for (uint32_t component = 0; component < width; component++, row++)
            for (uint32_t lane = 0; lane < LMB_GROUP; lane++) row->numbers[lane] = values[lane * width + component];
    }
    return row;
}

static uint32_t weight_rows(const lmb_skin_batch *batch) { return batch->influence_count - batch->shared; }

static void fill_batch(const lmb_skin_batch *batch, const uint32_t *vertices, const lmb_rest_arrays *shape,
                       const lmb_influence_table *table) {
    joint_list list = list_joints(batch, vertices, table);
    for (uint32_t j = 0; j < list.count; j++) batch->joints[j] = joint_offset(list.joints[j]);
    lmb_skin_row *record = batch->rows;
    for (uint32_t first = 0; first < batch->vertex_count; first += LMB_GROUP) {
        for (uint32_t lane = 0; lane < LMB_GROUP; lane++)
            record->vertices[lane] = vertices[smaller(first + lane, batch->vertex_count - 1)];
        if (batch->shared)
            fill_shared(record, &list, table);
        else
            fill_mixed(record, batch->joints, table);
        record = fill_rest(record + 1 + weight_rows(batch), record->vertices, shape);
    }
}

static size_t joint_slots(const lmb_skin_batch *batch) {
    return (size_t)batch->influence_count * (batch->shared ? 1 : LMB_GROUP);
}

static size_t row_count(const lmb_skin_batch *batch, const lmb_skin_layout *layout) {
    return (size_t)(batch->vertex_count + LMB_GROUP - 1) / LMB_GROUP *
           (1 + weight_rows(batch) + layout->rest_row_count);
}

static bool allocate_batches(lmb_arena *arena, const planner *plan, lmb_skin_layout *layout, lmb_error *error) {
    size_t row_total = 0, joint_total = 0;
    for (uint32_t b = 0; b < plan->batch_count; b++) {
        row_total += row_count(&plan->batches[b], layout);
        joint_total += joint_slots(&plan->batches[b]);
    }
    layout->batch_count = plan->batch_count;
    layout->batches = lmb_arena_copy(arena, plan->batches, plan->batch_count, sizeof *layout->batches, error);
    lmb_skin_row *rows = lmb_arena_allocate(arena, row_total, sizeof *rows, error);
    uint32_t *joints = lmb_arena_allocate(arena, joint_total, sizeof *joints, error);
    if (!layout->batches || !rows || !joints) return false;
    for (lmb_skin_batch *batch = layout->batches; batch < layout->batches + layout->batch_count; batch++) {
        batch->rows = rows;
        batch->joints = joints;
        rows += row_count(batch, layout);
        joints += joint_slots(batch);
    }
    return true;
}

bool lmb_skin_layout_build(lmb_arena *arena, lmb_arena *scratch, const lmb_rest_arrays *shape,
                           const lmb_influence_table *table, lmb_skin_layout *layout, lmb_error *error) {
    uint32_t count = shape->vertex_count, span = smaller(count, SPAN);
    planner plan = {
        .table = table,
        .order = lmb_arena_allocate(scratch, count, sizeof(uint32_t), error),
        .sorted = lmb_arena_allocate(scratch, span, sizeof(uint32_t), error),
        .spare = lmb_arena_allocate(scratch, span, sizeof(uint32_t), error),
        .batches =
            lmb_arena_allocate(scratch, count / SMALLEST_SHARED + 1 + count / SPAN, sizeof(lmb_skin_batch), error),
    };
    if (!plan.order || !plan.sorted || !plan.spare || !plan.batches) return false;
    while (plan.placed < count) plan_span(&plan, plan.placed, smaller(count - plan.placed, span));
    *layout = (lmb_skin_layout){.vertex_count = count};
    for (int c = 0; c < LMB_CHANNELS; c++) {
        layout->rest_row[c] = shape->channels[c].data ? layout->rest_row_count : LMB_NONE;
        if (shape->channels[c].data) layout->rest_row_count += lmb_channel_width(c);
    }
    if (!allocate_batches(arena, &plan, layout, error)) return false;
    const uint32_t *vertices = plan.order;
    for (uint32_t b = 0; b < layout->batch_count; b++) {
        fill_batch(&layout->batches[b], vertices, shape, table);
        vertices += layout->batches[b].vertex_count;
    }
    return true;
}
