/* One body's blocks (soft/block.h), a group at a time. */
#include "base/prefetch.h"
#include "soft/block.h"
#include "soft/plastic/yield.h"

LMB_INLINE void gather_modes(lmb_wide modes[3][8], lmb_wide4 corners[8], const lmb_vec4 *values,
                             const lmb_block_group *group, size_t lane) {
    LMB_UNROLL
    for (int c = 0; c < 8; c++) {
        corners[c] = lmb_w4_gather(values, group->corners[c] + lane);
        lmb_set_mode(modes, c, corners[c].xyz);
    }
    LMB_UNROLL
    for (int axis = 0; axis < 3; axis++) lmb_corners_to_modes(modes[axis]);
}

static void span_blocks(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    for (uint32_t g = first; g < end; g++) {
        for (size_t lane = 0; lane < body->shape->block_colors.lanes[g]; lane += LMB_LANES) {
            lmb_wide modes[3][8];
            lmb_wide4 corners[8];
            gather_modes(modes, corners, body->positions, &body->shape->blocks[g], lane);
            LMB_UNROLL
            for (int m = 1; m < 8; m++) lmb_w3_store_rows(body->blocks[g].modes[m - 1], lane, lmb_mode(modes, m));
        }
    }
}

/* Some blocks of one group. */
typedef struct batch {
    const lmb_block_scales *scales;
    const lmb_block_group *group;
    const lmb_block_state *state;
    size_t lane;
    lmb_dents *dents; /* Or NULL. */
    lmb_yield yield;
} batch;

LMB_INLINE lmb_wide times_volume(const batch *b, float stress) {
    return lmb_w_mul(lmb_w_load(b->group->volume + b->lane), lmb_w_set(stress));
}

/* A bend that has been kept turns with the axes, so they feel it too. */
LMB_INLINE void resist_dented_bend(const batch *b, lmb_wide modes[3][8], const lmb_wide3 axes[3], int m,
                                   const lmb_block_gains *gains) {
    lmb_wide kept[3];
    lmb_wide3 bend = lmb_mode(modes, m);
    int index = m == 3 ? 0 : m - 4;
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        kept[a] = lmb_w_load(b->dents->bends[index][a] + b->lane);
        bend = lmb_w3_sub_scaled(bend, axes[a], kept[a]);
    }
    lmb_wide3 impulse = lmb_resist_bend(bend, m, b->scales, gains);
    lmb_set_mode(modes, m, impulse);
    LMB_UNROLL
    for (int a = 0; a < 3; a++)
        lmb_set_mode(modes, 1 << a, lmb_w3_sub_scaled(lmb_mode(modes, 1 << a), impulse, kept[a]));
    if (!b->yield.flows) return;
    lmb_wide strain = lmb_w_sqrt(lmb_w_mul(lmb_w3_dot(bend, bend), lmb_w_set(b->scales->of_mode[m])));
    lmb_yield_in_bending(b->dents->bends[index], b->lane, axes, lmb_w_set(b->scales->inverse_determinant), bend,
                         lmb_share_past(lmb_w_mul(strain, gains->bend), times_volume(b, b->yield.bend)));
}

/* As `lmb_resist_block`. */
LMB_INLINE void resist_dented(const batch *b, lmb_wide modes[3][8], const lmb_block_gains *gains) {
    lmb_wide3 axes[3] = {lmb_mode(modes, 1), lmb_mode(modes, 2), lmb_mode(modes, 4)}, of_stretch[3], of_volume[3];
    const lmb_dents *dents = b->dents;
    LMB_UNROLL
    for (int a = 0; a < 3; a++) of_stretch[a] = lmb_apply_metric(dents->metric, axes, a, b->lane);
    if (b->yield.flows)
        lmb_yield_in_shear(b->dents, b->lane, axes, of_stretch, lmb_w_set(b->scales->inverse_determinant),
                           gains->elastic.shear, times_volume(b, b->yield.shear));
    lmb_apply_stress(lmb_block_stress(axes, of_volume, b->scales, gains), axes, of_stretch, of_volume);
    LMB_UNROLL
    for (int a = 0; a < 3; a++) lmb_set_mode(modes, 1 << a, of_stretch[a]);
    LMB_UNROLL
    for (int m = 3; m < 8; m++)
        if (m != 4) resist_dented_bend(b, modes, axes, m, gains);
}

LMB_INLINE void solve_batch(const batch *b, lmb_vec4 *shifts, bool dented) {
    lmb_wide modes[3][8];
    lmb_wide4 corners[8];
    gather_modes(modes, corners, shifts, b->group, b->lane);
    LMB_UNROLL
    for (int m = 1; m < 8; m++)
        lmb_set_mode(modes, m, lmb_w3_add(lmb_w3_load_rows(b->state->modes[m - 1], b->lane), lmb_mode(modes, m)));
    lmb_block_gains gains = {lmb_load_gains(&b->state->gains, b->lane), lmb_w_load(b->state->bend_gain + b->lane),
                             lmb_w_load(b->state->mobility + b->lane)};
    if (dented)
        resist_dented(b, modes, &gains);
    else
        lmb_resist_block(modes, b->scales, &gains);
    LMB_UNROLL
    for (int axis = 0; axis < 3; axis++) lmb_modes_to_corners(modes[axis]);
    LMB_UNROLL
    for (int c = 0; c < 8; c++) lmb_pull(shifts, b->group->corners[c] + b->lane, corners[c], lmb_mode(modes, c));
}

enum { CACHE_LINE = 64 };

LMB_INLINE void solve_block_groups(const lmb_body *body, uint32_t first, uint32_t end, bool dented) {
    const lmb_rest_shape *shape = body->shape;
    lmb_vec4 *shifts = body->shifts;
    lmb_yield yield = lmb_yield_of(body);
    for (uint32_t g = first; g < end; g++) {
        /* In a large heap, the next group's state has left the cache since the last substep. */
        for (size_t at = 0; at < sizeof *body->blocks; at += CACHE_LINE) lmb_prefetch(&body->blocks[g + 1], at);
        batch b = {
            &shape->block_scales, &shape->blocks[g], &body->blocks[g], 0, dented ? &body->dents[g] : NULL, yield};
        for (size_t lanes = shape->block_colors.lanes[g]; b.lane < lanes; b.lane += LMB_LANES)
            solve_batch(&b, shifts, dented);
    }
}

/* Compiled twice, so that a body without dents pays nothing for them. */
static void solve_blocks(void *data, uint32_t first, uint32_t end) {
    const lmb_color_job *job = data;
    if (job->body->dents)
        solve_block_groups(job->body, job->first_group + first, job->first_group + end, true);
    else
        solve_block_groups(job->body, job->first_group + first, job->first_group + end, false);
}

const lmb_constraint_kernels LMB_PER_SIMD(lmb_block_kernels) = {span_blocks, solve_blocks};
