/* Removing a bone. Growing past the budget and merging back undoes splits that turned out to be in the wrong place. */
#include "bake/bones/fitter.h"

#include <float.h>
#include <string.h>

/* How far the points would move, squared and summed over the frames that differ most, if `to` took over from `from`. */
static double cost_of(const lmb_fitter *fitter, size_t from, size_t to, const lmb_moments *points) {
    const lmb_fit_matrices *a = &fitter->matrices[from * fitter->block_count];
    const lmb_fit_matrices *b = &fitter->matrices[to * fitter->block_count];
    double cost = 0;
    for (int lane = 0; lane < LMB_FIT_LANES; lane++)
        for (int r = 0; r < 3; r++) {
            double apart[4];
            for (int c = 0; c < 4; c++) apart[c] = (double)a->m[r][c][lane] - b->m[r][c][lane];
            for (int i = 0; i < 16; i++) cost += apart[i / 4] * points->m[i / 4][i % 4] * apart[i % 4];
        }
    return cost;
}

static void sum_points(const lmb_fitter *fitter, lmb_moments *moments) {
    const lmb_fit_level *level = &fitter->sample;
    for (uint32_t p = 0; p < level->count; p++) {
        const lmb_fit_weights *weights = &level->weights[p];
        for (uint32_t i = 0, count = lmb_fit_weight_count(weights); i < count; i++) {
            if (weights->handles[i] < fitter->problem->joint_count) continue;
            lmb_vec3 place = lmb_fit_place(fitter, level->points[p], weights->handles[i]);
            lmb_moments_add(&moments[weights->handles[i] - fitter->problem->joint_count], place, place,
                            (double)level->emphasis[p] * weights->weights[i] * weights->weights[i]);
        }
    }
}

static void hand_over(lmb_fit_level *level, uint32_t from, uint32_t to) {
    for (lmb_fit_weights *weights = level->weights; weights < level->weights + level->count; weights++) {
        uint32_t giver = lmb_fit_influence_of(weights, from), taker = lmb_fit_influence_of(weights, to);
        if (giver == LMB_NONE) continue;
        weights->handles[giver] = to;
        if (taker == LMB_NONE || taker == giver) continue;
        uint32_t last = lmb_fit_weight_count(weights) - 1;
        weights->weights[taker] += weights->weights[giver];
        weights->handles[giver] = weights->handles[last];
        weights->weights[giver] = weights->weights[last];
        weights->weights[last] = 0;
    }
}

/* The last bone takes its place. */
static void remove_bone(lmb_fitter *fitter, uint32_t bone) {
    uint32_t last = --fitter->bone_count, joint_count = fitter->problem->joint_count;
    size_t blocks = fitter->block_count;
    hand_over(&fitter->sample, joint_count + last, joint_count + bone);
    fitter->bones[bone] = fitter->bones[last];
    memmove(fitter->matrices + (joint_count + bone) * blocks, fitter->matrices + (joint_count + last) * blocks,
            blocks * sizeof *fitter->matrices);
    for (size_t f = 0; f < blocks * LMB_FIT_LANES; f++) {
        lmb_alignment *alignments = fitter->alignments + f * fitter->bone_room;
        alignments[bone] = alignments[last];
        alignments[last] = (lmb_alignment){0};
    }
}

bool lmb_fit_merge(lmb_fitter *fitter, lmb_error *error) {
    uint32_t joint_count = fitter->problem->joint_count, from = 0, to = fitter->bones[0].joint;
    lmb_moments *moments = lmb_allocate(fitter->problem->context, fitter->bone_count, sizeof *moments, error);
    if (!moments) return false;
    sum_points(fitter, moments);
    double least = DBL_MAX;
    for (uint32_t b = 0; b < fitter->bone_count; b++)
        for (uint32_t other = 0; other < fitter->bone_count; other++) {
            if (fitter->bones[other].joint != fitter->bones[b].joint) continue;
            uint32_t taker = other == b ? fitter->bones[b].joint : joint_count + other;
            double cost = cost_of(fitter, joint_count + b, taker, &moments[b]);
            if (!(cost < least)) continue;
            least = cost;
            from = b;
            to = taker;
        }
    lmb_free(fitter->problem->context, moments);
    hand_over(&fitter->sample, joint_count + from, to);
    remove_bone(fitter, from);
    return true;
}
