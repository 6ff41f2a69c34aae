/* Choosing the points and frames that stand for the rest. */
#include "bake/bones/fitter.h"

#include "base/parallel.h"

#include <float.h>
#include <string.h>

enum { SAMPLE_POINTS = 4000, PROBES = 96, POINT_GRAIN = 256 };
/* As a share of the size, a distance that is only rounding. */
static const float STILL = 1e-5f;

bool lmb_fit_link(lmb_arena *arena, const uint32_t *pairs, size_t pair_count, uint32_t point_count,
                  lmb_fit_links *links, lmb_error *error) {
    size_t *starts = lmb_arena_allocate(arena, (size_t)point_count + 2, sizeof *starts, error);
    uint32_t *items = starts ? lmb_arena_allocate(arena, 2 * pair_count, sizeof *items, error) : NULL;
    uint32_t *seen_by = items ? lmb_allocate(arena->context, point_count, sizeof *seen_by, error) : NULL;
    if (!seen_by) return false;
    for (size_t i = 0; i < 2 * pair_count; i++) starts[pairs[i] + 2]++;
    for (uint32_t p = 0; p < point_count; p++) starts[p + 2] += starts[p + 1];
    for (size_t i = 0; i < 2 * pair_count; i++) items[starts[pairs[i] + 1]++] = pairs[i ^ 1];
    size_t kept = 0, from = 0;
    for (uint32_t p = 0; p < point_count; p++) {
        for (seen_by[p] = p + 1; from < starts[p + 1]; from++) {
            if (seen_by[items[from]] == p + 1) continue;
            seen_by[items[from]] = p + 1;
            items[kept++] = items[from];
        }
        starts[p + 1] = kept;
    }
    lmb_free(arena->context, seen_by);
    *links = (lmb_fit_links){starts, items};
    return true;
}

/* From where its joints put it to where it should be. */
static lmb_vec3 shortfall(const lmb_fit_problem *problem, uint32_t index, uint32_t frame) {
    const lmb_fit_point *point = &problem->points[index];
    const lmb_mat4 *joints = problem->joints + (size_t)frame * problem->joint_count;
    lmb_vec3 gap = problem->target(problem->user, index, frame);
    for (uint32_t i = 0, count = lmb_fit_weight_count(&point->source); i < count; i++) {
        lmb_vec3 place = lmb_mat4_point(&joints[point->source.handles[i]], point->places[i]);
        gap = lmb_v3_add_scaled(gap, place, -point->source.weights[i]);
    }
    return gap;
}

static void find_still(void *data, uint32_t first, uint32_t end) {
    const lmb_fitter *fitter = data;
    const lmb_fit_problem *problem = fitter->problem;
    float limit = lmb_min(STILL * problem->size, problem->tolerance);
    for (uint32_t p = first; p < end; p++) {
        uint32_t frame = 0;
        while (frame < problem->frame_count && lmb_v3_length(shortfall(problem, p, frame)) <= limit) frame++;
        fitter->still[p] = frame == problem->frame_count;
    }
}

/* Gathers up to `size` points round `seed` along the links, all still or all not. */
static void grow_cell(lmb_fitter *fitter, uint32_t seed, uint32_t size, uint32_t *members) {
    const lmb_fit_links *links = &fitter->problem->links;
    uint32_t cell = fitter->sample.count++, count = 1;
    fitter->sample.points[cell] = members[0] = seed;
    fitter->cell_of[seed] = cell;
    for (uint32_t m = 0; m < count; m++)
        for (size_t i = links->starts[members[m]]; i < links->starts[members[m] + 1] && count < size; i++) {
            uint32_t other = links->items[i];
            if (fitter->cell_of[other] != LMB_NONE || fitter->still[other] != fitter->still[seed]) continue;
            fitter->cell_of[other] = cell;
            members[count++] = other;
        }
}

static bool link_cells(lmb_fitter *fitter, lmb_error *error) {
    const lmb_fit_problem *problem = fitter->problem;
    const lmb_fit_links *links = &problem->links;
    uint32_t *pairs = lmb_allocate(problem->context, links->starts[problem->point_count], sizeof *pairs, error);
    if (!pairs) return false;
    size_t count = 0;
    for (uint32_t p = 0; p < problem->point_count; p++)
        for (size_t i = links->starts[p]; i < links->starts[p + 1]; i++) {
            if (fitter->cell_of[p] >= fitter->cell_of[links->items[i]]) continue;
            pairs[count++] = fitter->cell_of[p];
            pairs[count++] = fitter->cell_of[links->items[i]];
        }
    bool ok = lmb_fit_link(&fitter->arena, pairs, count / 2, fitter->sample.count, &fitter->sample.links, error);
    lmb_free(problem->context, pairs);
    return ok;
}

static bool choose_points(lmb_fitter *fitter, lmb_error *error) {
    uint32_t count = fitter->problem->point_count, moving = 0;
    for (uint32_t p = 0; p < count; p++) moving += !fitter->still[p];
    uint32_t size = moving / SAMPLE_POINTS + 1;
    uint32_t *lists = lmb_arena_allocate(&fitter->arena, 2 * (size_t)count + size, sizeof *lists, error);
    if (!lists) return false;
    fitter->cell_of = memset(lists, 0xFF, count * sizeof *lists);
    fitter->sample.points = lists + count;
    for (uint32_t p = 0; p < count; p++)
        if (fitter->cell_of[p] == LMB_NONE) grow_cell(fitter, p, size, lists + 2 * (size_t)count);
    return link_cells(fitter, error);
}

/* What tells one frame from another. */
typedef struct signature {
    lmb_vec3 gaps[PROBES];
    float distance; /* Squared, from rest and from the nearest frame chosen. */
} signature;

static void sign_frames(const lmb_fitter *fitter, signature *signatures) {
    const lmb_fit_problem *problem = fitter->problem;
    uint64_t moving = 0, passed = 0;
    for (uint32_t p = 0; p < problem->point_count; p++) moving += !fitter->still[p];
    for (uint32_t p = 0, probe = 0; p < problem->point_count && probe < PROBES; p++) {
        if (fitter->still[p] || passed++ * PROBES < probe * moving) continue;
        const lmb_fit_point *point = &problem->points[p];
        for (uint32_t f = 0; f < problem->frame_count; f++) {
            /* As its joint sees it, so that one shape counts once however it is turned. */
            const float *m = problem->joints[(size_t)f * problem->joint_count + point->source.handles[0]].m;
            lmb_vec3 gap = shortfall(problem, p, f);
            signatures[f].gaps[probe] = lmb_v3(lmb_v3_dot(gap, lmb_v3_unit(lmb_v3(m[0], m[1], m[2]))),
                                               lmb_v3_dot(gap, lmb_v3_unit(lmb_v3(m[4], m[5], m[6]))),
                                               lmb_v3_dot(gap, lmb_v3_unit(lmb_v3(m[8], m[9], m[10]))));
        }
        probe++;
    }
}

/* Brings the distances up to date, and returns the frame that is now furthest. */
static uint32_t furthest_after(signature *signatures, uint32_t count, const signature *chosen) {
    uint32_t furthest = 0;
    for (uint32_t f = 0; f < count; f++) {
        float distance = 0;
        for (int i = 0; i < PROBES; i++) {
            lmb_vec3 apart = lmb_v3_sub(signatures[f].gaps[i], chosen->gaps[i]);
            distance += lmb_v3_dot(apart, apart);
        }
        signatures[f].distance = lmb_min(signatures[f].distance, distance);
        if (signatures[f].distance > signatures[furthest].distance) furthest = f;
    }
    return furthest;
}

/* Each is the frame least like those before it, so a short impact counts for as much as a long rest. */
static bool choose_frames(lmb_fitter *fitter, lmb_error *error) {
    uint32_t count = fitter->problem->frame_count, blocks = (count + LMB_FIT_LANES - 1) / LMB_FIT_LANES;
    signature *signatures = lmb_allocate(fitter->problem->context, (size_t)count + 1, sizeof *signatures, error);
    if (!signatures) return false;
    sign_frames(fitter, signatures);
    for (uint32_t f = 0; f < count; f++) signatures[f].distance = FLT_MAX;
    fitter->block_count = blocks < LMB_FIT_MOST_BLOCKS ? blocks : LMB_FIT_MOST_BLOCKS;
    for (uint32_t i = 0, last = count; i < fitter->block_count * LMB_FIT_LANES; i++) {
        last = i < count ? furthest_after(signatures, count, &signatures[last]) : fitter->frames[i - count];
        signatures[last].distance = -1;
        fitter->frames[i] = last;
    }
    lmb_free(fitter->problem->context, signatures);
    return true;
}

typedef struct filling {
    const lmb_fitter *fitter;
    lmb_fit_level *level;
} filling;

static void fill_points(void *data, uint32_t first, uint32_t end) {
    const lmb_fitter *fitter = ((const filling *)data)->fitter;
    const lmb_fit_problem *problem = fitter->problem;
    lmb_fit_level *level = ((const filling *)data)->level;
    for (uint32_t p = first; p < end; p++) {
        level->still[p] = fitter->still[level->points[p]];
        level->weights[p] = problem->points[level->points[p]].source;
        level->emphasis[p] = 1;
        for (uint32_t f = 0; f < fitter->block_count * LMB_FIT_LANES; f++) {
            lmb_vec3 target = problem->target(problem->user, level->points[p], fitter->frames[f]);
            lmb_fit_vectors *block = &level->targets[(size_t)p * fitter->block_count + f / LMB_FIT_LANES];
            block->v[0][f % LMB_FIT_LANES] = target.x;
            block->v[1][f % LMB_FIT_LANES] = target.y;
            block->v[2][f % LMB_FIT_LANES] = target.z;
        }
    }
}

static bool fill_level(lmb_fitter *fitter, lmb_fit_level *level, lmb_error *error) {
    lmb_arena *arena = &fitter->arena;
    size_t count = level->count;
    if (!(level->still = lmb_arena_allocate(arena, count, sizeof *level->still, error)) ||
        !(level->targets = lmb_arena_allocate(arena, count, fitter->block_count * sizeof *level->targets, error)) ||
        !(level->weights = lmb_arena_allocate(arena, count, 2 * sizeof *level->weights, error)) ||
        !(level->emphasis = lmb_arena_allocate(arena, count, 3 * sizeof *level->emphasis, error)))
        return false;
    level->next_weights = level->weights + count;
    level->worst = level->emphasis + count;
    level->square = level->worst + count;
    lmb_parallel_for(arena->context, level->count, POINT_GRAIN, fill_points, &(filling){fitter, level});
    return true;
}

bool lmb_fit_choose_sample(lmb_fitter *fitter, lmb_error *error) {
    const lmb_fit_problem *problem = fitter->problem;
    fitter->still = lmb_arena_allocate(&fitter->arena, problem->point_count, sizeof *fitter->still, error);
    if (!fitter->still) return false;
    lmb_parallel_for(problem->context, problem->point_count, POINT_GRAIN, find_still, fitter);
    return choose_points(fitter, error) && choose_frames(fitter, error) && fill_level(fitter, &fitter->sample, error);
}

bool lmb_fit_whole_level(lmb_fitter *fitter, lmb_fit_level *level, lmb_error *error) {
    *level = (lmb_fit_level){.count = fitter->problem->point_count, .links = fitter->problem->links};
    level->points = lmb_arena_allocate(&fitter->arena, level->count, sizeof *level->points, error);
    if (!level->points) return false;
    for (uint32_t p = 0; p < level->count; p++) level->points[p] = p;
    return fill_level(fitter, level, error);
}
