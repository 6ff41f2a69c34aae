/* Adding bones. The handle whose points miss by most gives the part round its worst point to a new bone, so bones go
 * to whichever body and joint needs them. */
#include "bake/bones/fitter.h"

#include "base/sort.h"

/* The share of a handle's weight that a new bone takes. */
static const double PATCH_SHARE = 0.4;

typedef struct need {
    double sum, mass;
    float most;
    uint32_t seed;
} need;

typedef struct growing {
    lmb_fitter *fitter;
    need *needs;
    uint32_t *order, *spare;
    float *distances;
} growing;

static void find_needs(const growing *job) {
    const lmb_fit_level *level = &job->fitter->sample;
    for (uint32_t p = 0; p < level->count; p++) {
        const lmb_fit_weights *weights = &level->weights[p];
        for (uint32_t i = 0, count = lmb_fit_weight_count(weights); i < count && !level->still[p]; i++) {
            need *each = &job->needs[weights->handles[i]];
            float miss = weights->weights[i] * level->worst[p];
            /* Cubed, so that a few bad points count for more than many fair ones. */
            each->sum += (double)miss * level->worst[p] * level->worst[p];
            each->mass += weights->weights[i];
            if (!(miss > each->most)) continue;
            each->most = miss;
            each->seed = p;
        }
    }
}

/* Squared, over the frames that differ most, so that points which only start side by side are far apart. */
static float distance_between(const lmb_fitter *fitter, size_t a, size_t b) {
    const lmb_fit_vectors *from = &fitter->sample.targets[a * fitter->block_count];
    const lmb_fit_vectors *to = &fitter->sample.targets[b * fitter->block_count];
    float sum = 0;
    for (int r = 0; r < 3; r++)
        for (int i = 0; i < LMB_FIT_LANES; i++) sum += (to->v[r][i] - from->v[r][i]) * (to->v[r][i] - from->v[r][i]);
    return sum;
}

static bool is_nearer(const void *data, uint32_t a, uint32_t b) {
    const float *distances = data;
    return distances[a] < distances[b];
}

/* Its first bone takes all its points, as a joint cannot move to suit those that it is left with. */
static bool is_bare_joint(const lmb_fitter *fitter, uint32_t handle) {
    for (uint32_t b = 0; b < fitter->bone_count; b++)
        if (fitter->bones[b].joint == handle) return false;
    return handle < fitter->problem->joint_count;
}

static void split(const growing *job, uint32_t handle) {
    lmb_fitter *fitter = job->fitter;
    lmb_fit_level *level = &fitter->sample;
    uint32_t count = 0, added = fitter->problem->joint_count + fitter->bone_count;
    for (uint32_t p = 0; p < level->count; p++) {
        if (level->still[p] || lmb_fit_influence_of(&level->weights[p], handle) == LMB_NONE) continue;
        job->distances[p] = distance_between(fitter, p, job->needs[handle].seed);
        job->order[count++] = p;
    }
    lmb_sort_stable(job->order, job->spare, count, is_nearer, job->distances);
    double wanted = job->needs[handle].mass * (is_bare_joint(fitter, handle) ? 2 : PATCH_SHARE);
    fitter->bones[fitter->bone_count] = (lmb_fit_bone){.joint = lmb_fit_joint_of(fitter, handle)};
    fitter->bone_count++;
    double taken = 0;
    for (uint32_t i = 0; i < count && taken < wanted; i++) {
        lmb_fit_weights *weights = &level->weights[job->order[i]];
        uint32_t influence = lmb_fit_influence_of(weights, handle);
        weights->handles[influence] = added;
        taken += weights->weights[influence];
    }
}

static void split_neediest(const growing *job, uint32_t handle_count, uint32_t count) {
    double first = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t neediest = 0;
        for (uint32_t h = 1; h < handle_count; h++)
            if (job->needs[h].sum > job->needs[neediest].sum) neediest = h;
        if (i == 0) first = job->needs[neediest].sum;
        /* One that needs far less waits, as the first may well need another. */
        if (!(job->needs[neediest].sum > first / 8)) return;
        split(job, neediest);
        job->needs[neediest].sum = 0;
    }
}

bool lmb_fit_grow(lmb_fitter *fitter, uint32_t count, lmb_error *error) {
    lmb_arena arena = {.context = fitter->problem->context};
    uint32_t points = fitter->sample.count, handle_count = fitter->problem->joint_count + fitter->bone_count;
    growing job = {.fitter = fitter};
    bool ok = (job.needs = lmb_arena_allocate(&arena, handle_count, sizeof *job.needs, error)) &&
              (job.order = lmb_arena_allocate(&arena, points, 2 * sizeof *job.order, error)) &&
              (job.distances = lmb_arena_allocate(&arena, points, sizeof *job.distances, error));
    if (ok) {
        job.spare = job.order + points;
        find_needs(&job);
        split_neediest(&job, handle_count, count);
    }
    lmb_arena_clear(&arena);
    return ok;
}
