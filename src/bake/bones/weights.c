/* Weighting the points for given bones. Each point reads only its neighbours' old weights, so order does not matter. */
#include "bake/bones/fitter.h"
#include "bake/bones/shares.h"

#include "base/parallel.h"

#include <float.h>
#include <string.h>

enum { POINT_GRAIN = 64, MOST_NEARBY = 24, USUAL_CANDIDATES = 7 };

static const double ERROR_STIFFNESS = 1000;

typedef struct weighing {
    const lmb_fitter *fitter;
    lmb_fit_level *level;
    float smoothing;
} weighing;

/* A handle that a point might follow. */
typedef struct candidate {
    uint32_t handle, slot;
    float weight, nearby; /* The point's own, and the mean of its neighbours'. */
} candidate;

typedef struct choice {
    const lmb_fitter *fitter;
    const lmb_fit_point *point;
    const lmb_fit_vectors *targets;
    candidate candidates[MOST_NEARBY];
    uint32_t count;
    float square;                                                 /* Its mean squared error so far. */
    lmb_fit_vectors misses[LMB_SHARES_MOST][LMB_FIT_MOST_BLOCKS]; /* Of each candidate alone. */
} choice;

static void find_misses(const choice *c, uint32_t handle, uint32_t slot, uint32_t blocks,
                        lmb_fit_vectors *restrict misses) {
    const lmb_fit_matrices *restrict matrices = c->fitter->matrices + (size_t)handle * c->fitter->block_count;
    const lmb_fit_vectors *restrict targets = c->targets;
    lmb_vec3 place = c->point->places[slot];
    for (uint32_t b = 0; b < blocks; b++)
        for (int r = 0; r < 3; r++) {
            const float(*row)[LMB_FIT_LANES] = matrices[b].m[r];
            for (int lane = 0; lane < LMB_FIT_LANES; lane++)
                misses[b].v[r][lane] = row[0][lane] * place.x + row[1][lane] * place.y + row[2][lane] * place.z +
                                       (row[3][lane] - targets[b].v[r][lane]);
        }
}

static float mean_dot(const lmb_fit_vectors *a, const lmb_fit_vectors *b, uint32_t blocks) {
    enum { HALF = LMB_FIT_LANES / 2 };
    float low[HALF] = {0}, high[HALF] = {0};
    for (const lmb_fit_vectors *end = a + blocks; a < end; a++, b++) {
        for (int i = 0; i < HALF; i++)
            low[i] += a->v[0][i] * b->v[0][i] + a->v[1][i] * b->v[1][i] + a->v[2][i] * b->v[2][i];
        for (int i = HALF; i < LMB_FIT_LANES; i++)
            high[i - HALF] += a->v[0][i] * b->v[0][i] + a->v[1][i] * b->v[1][i] + a->v[2][i] * b->v[2][i];
    }
    float sum = 0;
    for (int i = 0; i < HALF; i++) sum += low[i] + high[i];
    return sum / (float)(blocks * LMB_FIT_LANES);
}

/* NULL if the point cannot follow it, or the list is full. */
static candidate *candidate_for(choice *c, uint32_t handle) {
    for (uint32_t i = 0; i < c->count; i++)
        if (c->candidates[i].handle == handle) return &c->candidates[i];
    uint32_t slot = lmb_fit_slot_of(c->fitter, c->point, handle);
    if (slot == LMB_NONE || c->count == MOST_NEARBY) return NULL;
    c->candidates[c->count] = (candidate){.handle = handle, .slot = slot};
    return &c->candidates[c->count++];
}

static void start_choice(choice *c, const weighing *job, uint32_t p) {
    c->fitter = job->fitter;
    c->point = &job->fitter->problem->points[job->level->points[p]];
    c->targets = job->level->targets + (size_t)p * job->fitter->block_count;
    c->square = job->level->square[p];
    const lmb_fit_weights *own = &job->level->weights[p];
    c->count = lmb_fit_weight_count(own);
    for (uint32_t i = 0; i < c->count; i++)
        c->candidates[i] =
            (candidate){own->handles[i], lmb_fit_slot_of(c->fitter, c->point, own->handles[i]), own->weights[i], 0};
}

/* Scales what the neighbours give each joint's handles to what this point gives the joint. */
static void share_out_nearby(choice *c) {
    float sums[LMB_FIT_INFLUENCES] = {0};
    for (uint32_t i = 0; i < c->count; i++) sums[c->candidates[i].slot] += c->candidates[i].nearby;
    for (candidate *each = c->candidates; each < c->candidates + c->count; each++) {
        float sum = sums[each->slot];
        each->nearby = sum > 0 ? each->nearby / sum * c->point->source.weights[each->slot] : each->weight;
    }
}

/* Adds the handles that weigh most among the neighbours. */
static void add_nearby(choice *c, const lmb_fit_level *level, uint32_t p) {
    uint32_t own = c->count;
    for (size_t n = level->links.starts[p]; n < level->links.starts[p + 1]; n++) {
        const lmb_fit_weights *weights = &level->weights[level->links.items[n]];
        for (uint32_t i = 0, count = lmb_fit_weight_count(weights); i < count; i++) {
            candidate *found = candidate_for(c, weights->handles[i]);
            if (found) found->nearby += weights->weights[i];
        }
    }
    share_out_nearby(c);
    while (c->count > USUAL_CANDIDATES) {
        uint32_t least = own;
        for (uint32_t i = own; i < c->count; i++)
            if (c->candidates[i].nearby < c->candidates[least].nearby) least = i;
        c->candidates[least] = c->candidates[--c->count];
    }
}

/* Adds the other handle that comes closest alone, which lets a bone reach pieces that no link leads to. */
static void add_closest(choice *c) {
    uint32_t best = LMB_NONE, joint_count = c->fitter->problem->joint_count;
    uint32_t sources = lmb_fit_weight_count(&c->point->source);
    float least = FLT_MAX;
    for (uint32_t i = 0; i < sources + c->fitter->bone_count; i++) {
        uint32_t handle = i < sources ? c->point->source.handles[i] : joint_count + i - sources;
        uint32_t slot = lmb_fit_slot_of(c->fitter, c->point, handle), known = 0;
        while (known < c->count && c->candidates[known].handle != handle) known++;
        if (slot == LMB_NONE || known < c->count) continue;
        lmb_fit_vectors miss;
        find_misses(c, handle, slot, 1, &miss);
        float square = mean_dot(&miss, &miss, 1);
        if (!(square < least)) continue;
        least = square;
        best = handle;
    }
    if (best != LMB_NONE) candidate_for(c, best);
}

static void find_all_misses(choice *c) {
    for (uint32_t i = 0; i < c->count; i++)
        find_misses(c, c->candidates[i].handle, c->candidates[i].slot, c->fitter->block_count, c->misses[i]);
}

static void add_scaled(lmb_fit_vectors *restrict sum, const lmb_fit_vectors *restrict more, float scale) {
    for (int r = 0; r < 3; r++)
        for (int lane = 0; lane < LMB_FIT_LANES; lane++) sum->v[r][lane] += more->v[r][lane] * scale;
}

static lmb_fit_vectors blended_miss(const choice *c, uint32_t block) {
    lmb_fit_vectors sum = {0};
    for (uint32_t i = 0; i < c->count; i++)
        if (c->candidates[i].weight > 0) add_scaled(&sum, &c->misses[i][block], c->candidates[i].weight);
    return sum;
}

static void measure_point(const choice *c, lmb_fit_level *level, uint32_t p) {
    float worst = 0, sum = 0;
    for (uint32_t b = 0; b < c->fitter->block_count; b++) {
        lmb_fit_vectors miss = blended_miss(c, b);
        for (int i = 0; i < LMB_FIT_LANES; i++) {
            float square = miss.v[0][i] * miss.v[0][i] + miss.v[1][i] * miss.v[1][i] + miss.v[2][i] * miss.v[2][i];
            worst = lmb_max(worst, square);
            sum += square;
        }
    }
    level->worst[p] = sqrtf(worst);
    level->square[p] = sum / (float)(c->fitter->block_count * LMB_FIT_LANES);
}

/* Straying from the neighbours costs in proportion to how far apart the point's handles move, so `smoothing` means the
 * same for a shiver as for a swing. */
static void add_smoothing(const choice *c, lmb_shares *shares, float smoothing) {
    double apart = 0, pairs = 0, largest = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        if (shares->quadratic[i][i] > largest) largest = shares->quadratic[i][i];
        for (uint32_t j = 0; j < i; j++) {
            if (shares->slots[i] != shares->slots[j]) continue;
            double weight = (c->candidates[i].nearby + 0.01) * (c->candidates[j].nearby + 0.01);
            apart += weight * (shares->quadratic[i][i] + shares->quadratic[j][j] - 2 * shares->quadratic[i][j]);
            pairs += weight;
        }
    }
    /* A point that is played exactly has no crease to hide, even where the motion itself has one. */
    double stiffness = apart > 0 ? smoothing * apart / pairs : 0, most = ERROR_STIFFNESS * smoothing * c->square;
    if (stiffness > most) stiffness = most;
    stiffness += 1e-6 * largest; /* Outweighs the rounding in the sums. */
    for (uint32_t i = 0; i < c->count; i++) {
        shares->quadratic[i][i] += stiffness;
        /* Some of its own old weight, or neighbours could swap theirs for ever. */
        shares->linear[i] -= 2 * stiffness * (0.8 * c->candidates[i].nearby + 0.2 * c->candidates[i].weight);
    }
}

static void choose_weights(choice *c, float smoothing) {
    lmb_shares shares = {.count = c->count};
    double weights[LMB_SHARES_MOST];
    for (int i = 0; i < LMB_FIT_INFLUENCES; i++) shares.totals[i] = c->point->source.weights[i];
    for (uint32_t i = 0; i < c->count; i++) {
        shares.slots[i] = c->candidates[i].slot;
        weights[i] = c->candidates[i].weight;
        for (uint32_t j = 0; j <= i; j++)
            shares.quadratic[i][j] = shares.quadratic[j][i] =
                mean_dot(c->misses[i], c->misses[j], c->fitter->block_count);
        shares.linear[i] = c->fitter->locality * shares.quadratic[i][i];
    }
    add_smoothing(c, &shares, smoothing);
    lmb_shares_improve(&shares, weights);
    for (uint32_t i = 0; i < c->count; i++) c->candidates[i].weight = (float)weights[i];
}

static lmb_fit_weights sorted_weights(const choice *c) {
    lmb_fit_weights out = {0};
    uint32_t count = 0;
    for (const candidate *each = c->candidates; each < c->candidates + c->count; each++) {
        if (!(each->weight > 0)) continue;
        uint32_t to = count++;
        for (; to && out.weights[to - 1] < each->weight; to--) {
            out.weights[to] = out.weights[to - 1];
            out.handles[to] = out.handles[to - 1];
        }
        out.weights[to] = each->weight;
        out.handles[to] = each->handle;
    }
    return out;
}

static void weigh_points(void *data, uint32_t first, uint32_t end) {
    const weighing *job = data;
    lmb_fit_level *level = job->level;
    choice c;
    for (uint32_t p = first; p < end; p++) {
        level->next_weights[p] = level->weights[p];
        if (level->still[p]) continue;
        start_choice(&c, job, p);
        if (job->smoothing > 0) {
            add_nearby(&c, level, p);
            add_closest(&c);
        }
        find_all_misses(&c);
        if (job->smoothing > 0) choose_weights(&c, job->smoothing);
        level->next_weights[p] = sorted_weights(&c);
        measure_point(&c, level, p);
    }
}

void lmb_fit_weigh(const lmb_fitter *fitter, lmb_fit_level *level, float smoothing) {
    lmb_parallel_for(fitter->problem->context, level->count, POINT_GRAIN, weigh_points,
                     &(weighing){fitter, level, smoothing});
    lmb_fit_weights *old = level->weights;
    level->weights = level->next_weights;
    level->next_weights = old;
}

void lmb_fit_measure(const lmb_fitter *fitter, lmb_fit_level *level) { lmb_fit_weigh(fitter, level, 0); }
