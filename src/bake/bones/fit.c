/* The course of a fit: add bones to the sample while it needs them, merge back to the budget, polish, weight every
 * point, key every frame. */
#include "bake/bones/fitter.h"

enum { GROWING_ROUNDS = 4, NEARING_ROUNDS = 2, POLISHING_ROUNDS = 12, SPREADING_ROUNDS = 4, SWEEPS = 4 };
static const float SMOOTHING = 0.02f;
/* The sample must do a little better than the tolerance, as it leaves out points and frames. */
static const float MARGIN = 0.8f;
/* Within this many times the goal, polishing may save adding more bones. */
static const float NEARLY = 2;
static const float MOST_EMPHASIS = 30;
/* More finds better places for the bones, and less lets them blend more exactly. */
static const double GROWING_LOCALITY = 0.05, FINAL_LOCALITY = 0.008;

static float worst_of(const lmb_fit_level *level) {
    float worst = 0;
    for (uint32_t p = 0; p < level->count; p++) worst = lmb_max(worst, level->worst[p]);
    return worst;
}

/* Least squares would give up a few points for the many. Counting a point for more while it misses by more than most
 * do turns the fit towards the worst error. */
static void emphasize_worst(lmb_fit_level *level) {
    double squares = 0, sum = 0;
    for (uint32_t p = 0; p < level->count; p++) {
        sum += level->emphasis[p] * level->worst[p];
        squares += (double)level->emphasis[p] * level->worst[p] * level->worst[p];
    }
    if (!(squares > 0)) return;
    float usual = (float)(squares / sum);
    for (uint32_t p = 0; p < level->count; p++)
        level->emphasis[p] = lmb_clamp(level->emphasis[p] * (0.5f + 0.5f * level->worst[p] / usual), 1, MOST_EMPHASIS);
}

/* How many rounds there will be is not known, so each counts for a share of what is left. */
static bool proceed(lmb_fitter *fitter, lmb_error *error) {
    fitter->done += (1 - fitter->done) / 32;
    return fitter->problem->proceed(fitter->problem->user, fitter->done, error);
}

static bool refine(lmb_fitter *fitter, lmb_fit_level *level, uint32_t rounds, float smoothing, lmb_error *error) {
    for (uint32_t round = 0; round < rounds; round++) {
        if (!proceed(fitter, error) || !lmb_fit_poses(fitter, level, SWEEPS, error)) return false;
        lmb_fit_weigh(fitter, level, smoothing);
        emphasize_worst(level);
    }
    return true;
}

static bool start(lmb_fitter *fitter, lmb_error *error) {
    const lmb_fit_problem *problem = fitter->problem;
    if (!lmb_fit_choose_sample(fitter, error)) return false;
    lmb_arena *arena = &fitter->arena;
    uint32_t frames = fitter->block_count * LMB_FIT_LANES;
    size_t room = (size_t)problem->bone_budget + problem->bone_budget / 8 + 3;
    fitter->bone_room = (uint32_t)room;
    if (!(fitter->bones = lmb_arena_allocate(arena, room, sizeof *fitter->bones, error)) ||
        !(fitter->alignments = lmb_arena_allocate(arena, room, frames * sizeof *fitter->alignments, error)) ||
        !(fitter->matrices = lmb_arena_allocate(arena, problem->joint_count + room,
                                                fitter->block_count * sizeof *fitter->matrices, error)))
        return false;
    for (uint32_t f = 0; f < frames; f++)
        for (uint32_t j = 0; j < problem->joint_count; j++) {
            lmb_affine joint =
                lmb_affine_from_mat4(&problem->joints[(size_t)fitter->frames[f] * problem->joint_count + j]);
            lmb_fit_set_matrix(fitter, j, f, &joint);
        }
    lmb_fit_measure(fitter, &fitter->sample);
    return true;
}

static bool fit_sample(lmb_fitter *fitter, lmb_error *error) {
    lmb_fit_level *sample = &fitter->sample;
    float goal = MARGIN * fitter->problem->tolerance;
    while (fitter->bone_count < fitter->bone_room && worst_of(sample) > goal) {
        uint32_t before = fitter->bone_count, batch = before / (worst_of(sample) < NEARLY * goal ? 8 : 4) + 1,
                 room = fitter->bone_room - before;
        if (!lmb_fit_grow(fitter, batch < room ? batch : room, error)) return false;
        if (fitter->bone_count == before) break;
        fitter->locality = GROWING_LOCALITY;
        if (!refine(fitter, sample, GROWING_ROUNDS, SMOOTHING, error)) return false;
        if (worst_of(sample) > NEARLY * goal) continue;
        fitter->locality = FINAL_LOCALITY;
        if (!refine(fitter, sample, NEARING_ROUNDS, SMOOTHING, error)) return false;
    }
    for (uint32_t budget = fitter->problem->bone_budget; fitter->bone_count > budget;) {
        for (uint32_t left = (fitter->bone_count - budget + 2) / 3; left; left--)
            if (!lmb_fit_merge(fitter, error)) return false;
        if (!refine(fitter, sample, 2, SMOOTHING, error)) return false;
    }
    fitter->locality = FINAL_LOCALITY;
    return !fitter->bone_count || refine(fitter, sample, POLISHING_ROUNDS, SMOOTHING, error);
}

/* Gives each joint's weight to the handle that has most of it in the point's cell. */
static lmb_fit_weights inherit(const lmb_fitter *fitter, const lmb_fit_point *point, const lmb_fit_weights *cell) {
    lmb_fit_weights weights = point->source;
    for (uint32_t i = lmb_fit_weight_count(cell); i--;) {
        uint32_t slot = lmb_fit_slot_of(fitter, point, cell->handles[i]);
        if (slot != LMB_NONE) weights.handles[slot] = cell->handles[i];
    }
    return weights;
}

static bool fit_whole(lmb_fitter *fitter, lmb_fit_level *whole, lmb_error *error) {
    const lmb_fit_problem *problem = fitter->problem;
    *whole = fitter->sample;
    if (whole->count == problem->point_count) return true;
    if (!lmb_fit_whole_level(fitter, whole, error)) return false;
    for (uint32_t p = 0; p < whole->count; p++) {
        whole->weights[p] = inherit(fitter, &problem->points[p], &fitter->sample.weights[fitter->cell_of[p]]);
        whole->emphasis[p] = fitter->sample.emphasis[fitter->cell_of[p]];
    }
    for (int round = 0; round < SPREADING_ROUNDS; round++) {
        if (!proceed(fitter, error)) return false;
        lmb_fit_weigh(fitter, whole, round ? 4 * SMOOTHING : SMOOTHING / 10);
    }
    return refine(fitter, whole, 2, 4 * SMOOTHING, error);
}

typedef struct tally {
    double sum[3], mass;
    uint32_t handle;
} tally;

/* Rests each bone in the middle of its points, so that they stray least between keys, and drops any that has none. */
static bool settle_bones(lmb_fitter *fitter, lmb_fit_level *whole, lmb_error *error) {
    uint32_t joint_count = fitter->problem->joint_count, kept = 0;
    tally *tallies = lmb_arena_allocate(&fitter->arena, joint_count + fitter->bone_count, sizeof *tallies, error);
    if (!tallies) return false;
    for (uint32_t p = 0; p < whole->count; p++) {
        const lmb_fit_weights *weights = &whole->weights[p];
        for (uint32_t i = 0, count = lmb_fit_weight_count(weights); i < count; i++) {
            lmb_vec3 place = lmb_fit_place(fitter, p, weights->handles[i]);
            tally *each = &tallies[weights->handles[i]];
            each->handle = weights->handles[i];
            each->mass += weights->weights[i];
            each->sum[0] += (double)weights->weights[i] * place.x;
            each->sum[1] += (double)weights->weights[i] * place.y;
            each->sum[2] += (double)weights->weights[i] * place.z;
        }
    }
    for (uint32_t b = 0; b < fitter->bone_count; b++) {
        tally *each = &tallies[joint_count + b];
        if (!(each->mass > 0)) continue;
        each->handle = joint_count + kept;
        lmb_vec3 pivot = {(float)(each->sum[0] / each->mass), (float)(each->sum[1] / each->mass),
                          (float)(each->sum[2] / each->mass)};
        fitter->bones[kept++] = (lmb_fit_bone){fitter->bones[b].joint, pivot};
    }
    fitter->bone_count = kept;
    for (lmb_fit_weights *weights = whole->weights; weights < whole->weights + whole->count; weights++)
        for (int i = 0; i < LMB_FIT_INFLUENCES; i++) weights->handles[i] = tallies[weights->handles[i]].handle;
    return true;
}

static bool finish(lmb_fitter *fitter, lmb_fit_level *whole, lmb_arena *arena, lmb_fit_result *result,
                   lmb_error *error) {
    if (!settle_bones(fitter, whole, error)) return false;
    size_t bones = result->bone_count = fitter->bone_count;
    return (result->bones = lmb_arena_copy(arena, fitter->bones, bones, sizeof *result->bones, error)) &&
           (result->weights = lmb_arena_copy(arena, whole->weights, whole->count, sizeof *result->weights, error)) &&
           (result->keys =
                lmb_arena_allocate(arena, bones * fitter->problem->frame_count, sizeof *result->keys, error)) &&
           lmb_fit_keys(fitter, whole, result->keys, error);
}

bool lmb_fit_bones(const lmb_fit_problem *problem, lmb_arena *arena, lmb_fit_result *result, lmb_error *error) {
    lmb_fitter fitter = {.problem = problem, .arena = {.context = problem->context}};
    lmb_fit_level whole;
    bool ok = start(&fitter, error) && fit_sample(&fitter, error) && fit_whole(&fitter, &whole, error) &&
              finish(&fitter, &whole, arena, result, error);
    lmb_arena_clear(&fitter.arena);
    return ok;
}
