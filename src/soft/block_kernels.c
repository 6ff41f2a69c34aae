/* A cage's elasticity, a lattice cell at a time.
 *
 * Sums and differences of a cell's eight corners give seven modes of deformation. Three are its mean deformation
 * gradient, which takes the same energy as a tetrahedron does. The other four bend and twist it, and get
 * the stiffness that beam theory gives a block of that size (after Flanagan and Belytschko 1981). That costs a quarter
 * of solving its five tetrahedra in turn, and unlike them it is not too stiff in bending when the cage is coarse. */
#include "soft/plastic/yield.h"

/* Mode m is Σ ± corner c, with a minus for each axis that is in m and on whose low side c lies. */
LMB_INLINE void corners_to_modes(lmb_wide v[8]) {
    LMB_UNROLL
    for (int i = 0; i < 12; i++) {
        int axis = 1 << i / 4, low = i % 4 + (i % 4 & ~(axis - 1));
        lmb_wide difference = lmb_w_sub(v[low + axis], v[low]);
        v[low] = lmb_w_add(v[low + axis], v[low]);
        v[low + axis] = difference;
    }
}

/* The transpose of that. */
LMB_INLINE void modes_to_corners(lmb_wide v[8]) {
    LMB_UNROLL
    for (int i = 0; i < 12; i++) {
        int axis = 1 << i / 4, low = i % 4 + (i % 4 & ~(axis - 1));
        lmb_wide sum = lmb_w_add(v[low], v[low + axis]);
        v[low] = lmb_w_sub(v[low], v[low + axis]);
        v[low + axis] = sum;
    }
}

/* By component, so that each transform works within eight registers. */
typedef struct octet {
    lmb_wide x[8], y[8], z[8];
} octet;

LMB_INLINE lmb_wide3 octet_get(const octet *o, int i) { return (lmb_wide3){o->x[i], o->y[i], o->z[i]}; }
LMB_INLINE void octet_set(octet *o, int i, lmb_wide3 v) { o->x[i] = v.x, o->y[i] = v.y, o->z[i] = v.z; }

LMB_INLINE void gather_modes(octet *modes, lmb_wide4 corners[8], const lmb_vec4 *values, const lmb_block_group *group,
                             size_t lane) {
    LMB_UNROLL
    for (int c = 0; c < 8; c++) {
        corners[c] = lmb_w4_gather(values, group->corners[c] + lane);
        octet_set(modes, c, corners[c].xyz);
    }
    corners_to_modes(modes->x);
    corners_to_modes(modes->y);
    corners_to_modes(modes->z);
}

static void span_blocks(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    for (uint32_t g = first; g < end; g++) {
        for (size_t lane = 0; lane < body->shape->block_colors.lanes[g]; lane += LMB_LANES) {
            octet modes;
            lmb_wide4 corners[8];
            gather_modes(&modes, corners, body->positions, &body->shape->blocks[g], lane);
            LMB_UNROLL
            for (int m = 1; m < 8; m++) lmb_w3_store_rows(body->blocks[g].modes[m - 1], lane, octet_get(&modes, m));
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

LMB_INLINE lmb_wide3 mode_now(const batch *b, const octet *modes, int m) {
    return lmb_w3_add(lmb_w3_load_rows(b->state->modes[m - 1], b->lane), octet_get(modes, m));
}

LMB_INLINE lmb_wide times_volume(const batch *b, float stress) {
    return lmb_w_mul(lmb_w_load(b->group->volume + b->lane), lmb_w_set(stress));
}

/* Replaces the three modes of the mean gradient with the impulses that resist them. */
LMB_INLINE void resist_stretch(const batch *b, octet *modes, const lmb_wide3 axes[3]) {
    lmb_wide3 of_stretch[3], of_volume[3];
    lmb_wide faces = lmb_w_zero(), per_rest = lmb_w_set(b->scales->inverse_determinant);
    const lmb_dents *dents = b->dents;
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        of_stretch[a] = dents ? lmb_apply_metric(dents->metric, axes, a, b->lane)
                              : lmb_w3_scale(axes[a], lmb_w_set(b->scales->of_mode[1 << a]));
        of_volume[a] = lmb_w3_cross(axes[(a + 1) % 3], axes[(a + 2) % 3]);
        faces = a ? lmb_w_add(faces, lmb_w3_dot(of_volume[a], of_volume[a])) : lmb_w3_dot(of_volume[a], of_volume[a]);
    }
    if (dents && b->yield.flows)
        lmb_yield_in_shear(b->dents, b->lane, axes, of_stretch, per_rest, lmb_w_load(b->state->gains.shear + b->lane),
                           times_volume(b, b->yield.shear));
    lmb_resist(axes, of_stretch, of_volume, per_rest, lmb_w_mul(faces, lmb_w_load(b->state->mobility + b->lane)),
               &b->state->gains, b->lane);
    LMB_UNROLL
    for (int a = 0; a < 3; a++) octet_set(modes, 1 << a, of_stretch[a]);
}

/* Likewise for one of the other four. A bend that has been kept turns with the axes, so they feel it too. */
LMB_INLINE void resist_bending(const batch *b, octet *modes, const lmb_wide3 axes[3], int m) {
    lmb_wide gain = lmb_w_load(b->state->bend_gain + b->lane), kept[3];
    lmb_wide3 bend = mode_now(b, modes, m);
    int index = m == 3 ? 0 : m - 4;
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        kept[a] = b->dents ? lmb_w_load(b->dents->bends[index][a] + b->lane) : lmb_w_zero();
        if (b->dents) bend = lmb_w3_sub_scaled(bend, axes[a], kept[a]);
    }
    lmb_wide3 impulse = lmb_w3_scale(bend, lmb_w_mul(gain, lmb_w_set(b->scales->of_mode[m])));
    octet_set(modes, m, impulse);
    if (!b->dents) return;
    LMB_UNROLL
    for (int a = 0; a < 3; a++) octet_set(modes, 1 << a, lmb_w3_sub_scaled(octet_get(modes, 1 << a), impulse, kept[a]));
    if (!b->yield.flows) return;
    lmb_wide strain = lmb_w_sqrt(lmb_w_mul(lmb_w3_dot(bend, bend), lmb_w_set(b->scales->of_mode[m])));
    lmb_yield_in_bending(b->dents->bends[index], b->lane, axes, lmb_w_set(b->scales->inverse_determinant), bend,
                         lmb_share_past(lmb_w_mul(strain, gain), times_volume(b, b->yield.bend)));
}

LMB_INLINE void solve_batch(const batch *b, lmb_vec4 *shifts) {
    octet modes;
    lmb_wide4 corners[8];
    gather_modes(&modes, corners, shifts, b->group, b->lane);
    lmb_wide3 axes[3] = {mode_now(b, &modes, 1), mode_now(b, &modes, 2), mode_now(b, &modes, 4)};
    resist_stretch(b, &modes, axes);
    LMB_UNROLL
    for (int m = 3; m < 8; m++)
        if (m != 4) resist_bending(b, &modes, axes, m);
    octet_set(&modes, 0, lmb_w3_set(lmb_v3(0, 0, 0)));
    modes_to_corners(modes.x);
    modes_to_corners(modes.y);
    modes_to_corners(modes.z);
    LMB_UNROLL
    for (int c = 0; c < 8; c++) lmb_pull(shifts, b->group->corners[c] + b->lane, corners[c], octet_get(&modes, c));
}

LMB_INLINE void solve_block_groups(const lmb_body *body, uint32_t first, uint32_t end, bool dented) {
    const lmb_rest_shape *shape = body->shape;
    lmb_vec4 *shifts = body->shifts;
    lmb_yield yield = lmb_yield_of(body);
    for (uint32_t g = first; g < end; g++) {
        batch b = {
            &shape->block_scales, &shape->blocks[g], &body->blocks[g], 0, dented ? &body->dents[g] : NULL, yield};
        for (size_t lanes = shape->block_colors.lanes[g]; b.lane < lanes; b.lane += LMB_LANES) solve_batch(&b, shifts);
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
