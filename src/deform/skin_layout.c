/* Sorts vertices into the batches that skinner.h describes. */
#include "base/sort.h"
#include "deform/skinner.h"
#include "mesh/array.h"

/* Batches are the unit that threads take, so they are kept short. */
enum { LARGEST_BATCH = 512, SMALLEST_SHARED = 4 };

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
    return 80 + 60 * joints + (vertices + 7) / 8 * (85 + 50 * joints);
}
static uint32_t mixed_cost(uint32_t vertices, uint32_t joints) { return vertices * (24 + 12 * joints); }

static bool has_earlier_joints(const void *table, uint32_t a, uint32_t b) {
    const lmb_influence *first = lmb_influences_of(table, a), *second = lmb_influences_of(table, b);
    uint32_t first_count = lmb_influence_count(table, a), second_count = lmb_influence_count(table, b);
    for (uint32_t i = 0; i < first_count && i < second_count; i++)
        if (first[i].joint != second[i].joint) return first[i].joint < second[i].joint;
    return first_count < second_count;
}

static bool has_fewer_joints_or_lower_number(const void *table, uint32_t a, uint32_t b) {
    uint32_t first_count = lmb_influence_count(table, a), second_count = lmb_influence_count(table, b);
    return first_count != second_count ? first_count < second_count : a < b;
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

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* The vertices' counts of influences ascend. It takes whole groups, for as long as their most stays the same. */
static lmb_skin_batch mixed_batch(const lmb_influence_table *table, const uint32_t *vertices, uint32_t most) {
    lmb_skin_batch batch = {0};
    while (batch.vertex_count < most) {
        uint32_t end = smaller(batch.vertex_count + LMB_GROUP, most);
        uint32_t influences = lmb_influence_count(table, vertices[end - 1]);
        if (batch.vertex_count && influences > batch.influence_count) break;
        batch = (lmb_skin_batch){.vertex_count = end, .influence_count = influences};
    }
    return batch;
}

static void place(planner *plan, lmb_skin_batch batch, const uint32_t *vertices) {
    uint32_t *order = plan->order + plan->placed, *singles = plan->spare, single_count = 0;
    for (uint32_t i = 0; i < batch.vertex_count; i++) {
        if (i + 1 < batch.vertex_count && vertices[i + 1] == vertices[i] + 1) {
            order[batch.paired++] = vertices[i++];
            order[batch.paired++] = vertices[i];
        } else {
            singles[single_count++] = vertices[i];
        }
    }
    memcpy(order + batch.paired, singles, single_count * sizeof *singles);
    batch.first = plan->placed;
    plan->placed += batch.vertex_count;
    plan->batches[plan->batch_count++] = batch;
}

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
    /* Mixed batches write faster in order. */
    lmb_sort_stable(sorted, plan->spare, left_over, has_fewer_joints_or_lower_number, plan->table);
    for (uint32_t i = 0; i < left_over;) {
        lmb_skin_batch batch = mixed_batch(plan->table, sorted + i, smaller(left_over - i, LARGEST_BATCH));
        place(plan, batch, sorted + i);
        i += batch.vertex_count;
    }
}

static uint32_t joint_offset(uint32_t joint) { return joint * (uint32_t)sizeof(lmb_mat4); }

static joint_list list_joints(const lmb_skin_batch *batch, const uint32_t *vertices, const lmb_influence_table *table) {
    joint_list list = {.count = 0};
    for (uint32_t i = 0; batch->shared && i < batch->vertex_count; i++) include_joints(&list, table, vertices[i]);
    return list;
}

/* These fill one lane, from its word in the first row of influences. Rows that are not the vertex's own stay 0. */
static void fill_shared(lmb_skin_word *word, size_t lanes, const joint_list *list, const lmb_influence *own,
                        uint32_t count) {
    for (uint32_t j = 1, next = 1; j < list->count && next < count; j++, word += lanes)
        if (list->joints[j] == own[next].joint) word->number = own[next++].weight;
}

static void fill_mixed(lmb_skin_word *word, size_t lanes, const lmb_influence *own, uint32_t count) {
    for (uint32_t j = 0; j < count; j++, word += 2 * lanes) {
        word->number = own[j].weight;
        word[lanes].joint = joint_offset(own[j].joint);
    }
}

static void fill_rest(lmb_skin_word *word, const uint32_t *vertices, uint32_t lanes, const lmb_rest_arrays *shape) {
    for (int c = 0; c < LMB_CHANNELS; c++) {
        if (!shape->channels[c].data) continue;
        float values[4 * LMB_GROUP];
        uint32_t width = lmb_channel_width(c);
        lmb_array_gather(&shape->channels[c], vertices, lanes, width, values);
        for (uint32_t component = 0; component < width; component++)
            for (uint32_t lane = 0; lane < lanes; lane++) word++->number = values[lane * width + component];
    }
}

/* Which of the batch's vertices a lane holds, counting lanes through all its records. */
static uint32_t held_by(const lmb_skin_batch *batch, uint32_t lane) {
    if (lane < batch->vertex_count) return lane;
    return batch->paired == batch->vertex_count ? batch->vertex_count - 2 + lane % 2 : batch->vertex_count - 1;
}

static void fill_batch(const lmb_skin_layout *layout, const lmb_skin_batch *batch, const uint32_t *order,
                       const lmb_rest_arrays *shape, const lmb_influence_table *table) {
    joint_list list = list_joints(batch, order, table);
    for (uint32_t j = 0; j < list.count; j++) batch->joints[j] = joint_offset(list.joints[j]);
    lmb_skin_word *record = batch->records;
    uint32_t lanes = layout->lanes, vertices[LMB_GROUP];
    for (uint32_t done = 0; done < batch->vertex_count; done += lanes) {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            uint32_t v = vertices[lane] = record[lane].vertex = order[held_by(batch, done + lane)];
            lmb_skin_word *word = record + (size_t)layout->influence_row * lanes + lane;
            if (batch->shared)
                fill_shared(word, lanes, &list, lmb_influences_of(table, v), lmb_influence_count(table, v));
            else
                fill_mixed(word, lanes, lmb_influences_of(table, v), lmb_influence_count(table, v));
        }
        fill_rest(record + lanes, vertices, lanes, shape);
        record += lmb_skin_record_rows(layout, batch) * lanes;
    }
}

static size_t joint_slots(const lmb_skin_batch *batch) { return batch->shared ? batch->influence_count : 0; }

static size_t word_count(const lmb_skin_batch *batch, const lmb_skin_layout *layout) {
    return lmb_skin_batch_words(batch, lmb_skin_record_rows(layout, batch), layout->lanes);
}

static bool allocate_batches(lmb_arena *arena, const planner *plan, lmb_skin_layout *layout, lmb_error *error) {
    size_t word_total = 0, joint_total = 0;
    for (uint32_t b = 0; b < plan->batch_count; b++) {
        word_total += word_count(&plan->batches[b], layout);
        joint_total += joint_slots(&plan->batches[b]);
    }
    layout->batch_count = plan->batch_count;
    layout->batches = lmb_arena_copy(arena, plan->batches, plan->batch_count, sizeof *layout->batches, error);
    lmb_skin_word *words = lmb_arena_allocate(arena, word_total, sizeof *words, error);
    uint32_t *joints = lmb_arena_allocate(arena, joint_total, sizeof *joints, error);
    if (!layout->batches || !words || !joints) return false;
    for (lmb_skin_batch *batch = layout->batches; batch < layout->batches + layout->batch_count; batch++) {
        batch->records = words;
        layout->has_mixed |= !batch->shared;
        batch->joints = joints;
        words += word_count(batch, layout);
        joints += joint_slots(batch);
    }
    return true;
}

bool lmb_skin_layout_build(lmb_arena *arena, lmb_arena *scratch, const lmb_rest_arrays *shape,
                           const lmb_influence_table *table, uint32_t lanes, lmb_skin_layout *layout,
                           lmb_error *error) {
    uint32_t count = shape->vertex_count, span = smaller(count, LMB_SKIN_SPAN);
    planner plan = {
        .table = table,
        .order = lmb_arena_allocate(scratch, count, sizeof(uint32_t), error),
        .sorted = lmb_arena_allocate(scratch, span, sizeof(uint32_t), error),
        .spare = lmb_arena_allocate(scratch, span, sizeof(uint32_t), error),
        .batches = lmb_arena_allocate(scratch, count / SMALLEST_SHARED + 1 + count / LMB_SKIN_SPAN,
                                      sizeof(lmb_skin_batch), error),
    };
    if (!plan.order || !plan.sorted || !plan.spare || !plan.batches) return false;
    while (plan.placed < count) plan_span(&plan, plan.placed, smaller(count - plan.placed, span));
    *layout = (lmb_skin_layout){.vertex_count = count, .lanes = lanes, .influence_row = 1};
    for (int c = 0; c < LMB_CHANNELS; c++) {
        layout->rest_row[c] = shape->channels[c].data ? layout->influence_row : LMB_NONE;
        if (shape->channels[c].data) layout->influence_row += lmb_channel_width(c);
    }
    if (!allocate_batches(arena, &plan, layout, error)) return false;
    for (const lmb_skin_batch *batch = layout->batches; batch < layout->batches + layout->batch_count; batch++)
        fill_batch(layout, batch, plan.order + batch->first, shape, table);
    return true;
}
