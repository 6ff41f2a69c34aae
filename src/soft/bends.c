#include "soft/bends.h"

#include "soft/solve.h"
#include "soft/word_pool.h"

#include <string.h>

/* Any longer, and a force would lag behind a sheet that is turning. */
#define LONGEST_HOLD (1.0f / 230)
/* Of `LMB_MOST_HELD_CORRECTION`, at rest. A squeezed hinge is quicker. */
#define HEADROOM 0.8f

/* One hinge in this many may be too quick for the hold, and come out soft. Those are the slivers. */
enum { HINGES_PER_SOFTENED = 50 };
/* Positive floats are ordered as their bits are, so the top ones sort them into eighths of an octave. */
enum { BIN_SHIFT = 20, BIN_COUNT = 1 << (32 - BIN_SHIFT) };
enum { HINGE_GRAIN = 16 };

/* Σ |the angle's gradient|² ÷ mass share. */
static float mobility_at_rest(const lmb_rest_shape *shape, const uint32_t c[4]) {
    const lmb_vec3 *x = shape->view.particles.positions;
    lmb_vec3 hinge = lmb_v3_sub(x[c[1]], x[c[0]]), ends[2] = {{0, 0, 0}, {0, 0, 0}};
    float squared = lmb_v3_dot(hinge, hinge), sum = 0;
    for (int w = 0; w < 2; w++) {
        lmb_vec3 wing = lmb_v3_sub(x[c[2 + w]], x[c[0]]), normal = lmb_v3_cross(hinge, wing);
        lmb_vec3 gradient = lmb_v3_scale(normal, (w ? -1 : 1) * sqrtf(squared) / lmb_v3_dot(normal, normal));
        float along = lmb_v3_dot(wing, hinge) / squared;
        ends[0] = lmb_v3_add_scaled(ends[0], gradient, 1 - along);
        ends[1] = lmb_v3_add_scaled(ends[1], gradient, along);
        sum += lmb_v3_dot(gradient, gradient) / shape->mass_share[c[2 + w]];
    }
    for (int e = 0; e < 2; e++) sum += lmb_v3_dot(ends[e], ends[e]) / shape->mass_share[c[e]];
    return sum;
}

static float rate_hinge(const lmb_rest_shape *shape, lmb_bend_group *group, size_t lane, const uint32_t *hinge_counts) {
    uint32_t corners[4];
    for (int c = 0; c < 4; c++) {
        corners[c] = lmb_particle_index(group->corners[c][lane]);
        group->crowd[lane] = lmb_max(group->crowd[lane], (float)hinge_counts[corners[c]]);
    }
    float rate = group->crowd[lane] * group->weight[lane] * mobility_at_rest(shape, corners);
    return rate < 1e38f ? rate : 1e38f;
}

static bool rate_hinges(lmb_rest_shape *shape, lmb_bend_group *groups, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    uint32_t *bins = lmb_arena_allocate(scratch, BIN_COUNT + (size_t)p->particle_count, sizeof *bins, error), bits;
    if (!bins) return false;
    uint32_t *hinge_counts = bins + BIN_COUNT;
    for (size_t i = 0; i < 4 * (size_t)p->bend_count; i++) hinge_counts[p->bends[i]]++;
    for (uint32_t g = 0; g < shape->bend_colors.group_count; g++)
        for (size_t lane = 0; lane < shape->bend_colors.lanes[g]; lane++) {
            float rate = rate_hinge(shape, &groups[g], lane, hinge_counts);
            memcpy(&bits, &rate, sizeof bits);
            bins[bits >> BIN_SHIFT]++;
        }
    uint32_t bin = BIN_COUNT;
    for (uint32_t quicker = 0; quicker <= p->bend_count / HINGES_PER_SOFTENED;) quicker += bins[--bin];
    bits = (bin + 1) << BIN_SHIFT;
    memcpy(&shape->bend_rate, &bits, sizeof bits);
    return true;
}

static lmb_packed_bends pack_group(lmb_bend_group *group, lmb_word_pool *pool) {
    lmb_packed_bends packed;
    for (int c = 0; c < 4; c++) {
        uint32_t *row = group->corners[c], base = row[0];
        for (int lane = 1; lane < LMB_GROUP; lane++) base = row[lane] < base ? row[lane] : base;
        for (int lane = 0; lane < LMB_GROUP; lane++) row[lane] -= base;
        packed.bases[c] = base;
        packed.corners[c] = lmb_word_pool_add(pool, row, LMB_GROUP);
    }
    packed.cosine = lmb_word_pool_add(pool, group->cosine, LMB_GROUP);
    packed.sine = lmb_word_pool_add(pool, group->sine, LMB_GROUP);
    packed.weight = lmb_word_pool_add(pool, group->weight, LMB_GROUP);
    packed.crowd = lmb_word_pool_add(pool, group->crowd, LMB_GROUP);
    return packed;
}

bool lmb_bends_adopt(lmb_rest_shape *shape, lmb_bend_group *groups, lmb_arena *scratch, lmb_error *error) {
    size_t count = shape->bend_colors.group_count, rows = count * (sizeof *groups / sizeof(float[LMB_GROUP]));
    if (!count) return true;
    lmb_word_pool pool;
    shape->bends = lmb_arena_allocate(&shape->arena, count, sizeof *shape->bends, error);
    if (!shape->bends || !rate_hinges(shape, groups, scratch, error) ||
        !lmb_word_pool_start(&pool, rows, rows * LMB_GROUP, scratch, error))
        return false;
    for (size_t g = 0; g < count; g++) shape->bends[g] = pack_group(&groups[g], &pool);
    shape->bend_rows = lmb_arena_copy(&shape->arena, pool.words, pool.count, sizeof *pool.words, error);
    return shape->bend_rows != NULL;
}

static bool has_bends(const lmb_body *body) {
    return body->material.bend_stiffness > 0 && body->shape->bend_colors.count;
}

/* In substeps, which it divides as evenly as it can. */
uint32_t lmb_bends_hold_length(const lmb_body *body) {
    double rate = (double)body->shape->bend_rate * body->material.bend_stiffness / body->material.mass;
    float seconds = lmb_min((float)sqrt(HEADROOM * LMB_MOST_HELD_CORRECTION / rate), LONGEST_HOLD);
    uint32_t longest = (uint32_t)lmb_clamp(seconds / body->substep_seconds, 1, (float)body->substeps);
    uint32_t holds = (body->substeps + longest - 1) / longest;
    return (body->substeps + holds - 1) / holds;
}

bool lmb_bends_are_stiff(const lmb_body *body) { return has_bends(body) && lmb_bends_hold_length(body) == 1; }

static void run_colors(lmb_bend_job job, lmb_range_task *task, lmb_team *team) {
    const lmb_colors *colors = &job.body->shape->bend_colors;
    for (uint32_t c = 0; c < colors->count; c++) {
        job.first_group = colors->first_group[c];
        lmb_team_for(team, colors->first_group[c + 1] - job.first_group, HINGE_GRAIN, task, &job);
    }
}

void lmb_bends_solve(lmb_body *body, lmb_team *team) {
    if (lmb_bends_are_stiff(body))
        run_colors((lmb_bend_job){body, 0, 1}, LMB_PICK_SIMD(lmb_bend_kernels, body->simd)->solve, team);
}

uint32_t lmb_bends_hold(lmb_body *body, uint32_t substep, lmb_team *team) {
    uint32_t length = has_bends(body) ? lmb_bends_hold_length(body) : 1;
    if (length == 1) return body->substeps;
    uint32_t end = substep - substep % length + length;
    if (end > body->substeps) end = body->substeps;
    if (substep % length) return end;

    const lmb_bend_kernels *kernels = LMB_PICK_SIMD(lmb_bend_kernels, body->simd);
    lmb_bend_job job = {body, 0, end - substep};
    uint32_t groups = body->shape->group_count;
    if (substep == 0) memcpy(body->last_positions, body->accelerations, (size_t)groups * sizeof(lmb_vec4[LMB_GROUP]));
    lmb_team_for(team, groups, LMB_PARTICLE_GRAIN, kernels->foresee, &job);
    run_colors(job, kernels->accelerate, team);
    return end;
}
