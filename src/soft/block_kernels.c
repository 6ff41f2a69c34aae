/* A cage's elasticity, a lattice cell at a time.
 *
 * Sums and differences of a cell's eight corners give seven modes of deformation. Three are its mean deformation
 * gradient, which takes the same energy as a tetrahedron does. The other four bend and twist it, and get
 * the stiffness that beam theory gives a block of that size (after Flanagan and Belytschko 1981). That costs a quarter
 * of solving its five tetrahedra in turn, and unlike them it is not too stiff in bending when the cage is coarse. */
#include "soft/elastic.h"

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

/* Replaces the three modes of the mean gradient with the impulses that resist them. */
LMB_INLINE void resist_stretch(octet *modes, const lmb_block_scales *scales, const lmb_block_state *state,
                               size_t lane) {
    lmb_wide3 axes[3], of_stretch[3], of_volume[3];
    LMB_UNROLL
    for (int a = 0; a < 3; a++)
        axes[a] = lmb_w3_add(lmb_w3_load_rows(state->modes[(1 << a) - 1], lane), octet_get(modes, 1 << a));
    lmb_wide faces = lmb_w_zero();
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        of_stretch[a] = lmb_w3_scale(axes[a], lmb_w_set(scales->of_mode[1 << a]));
        of_volume[a] = lmb_w3_cross(axes[(a + 1) % 3], axes[(a + 2) % 3]);
        faces = a ? lmb_w_add(faces, lmb_w3_dot(of_volume[a], of_volume[a])) : lmb_w3_dot(of_volume[a], of_volume[a]);
    }
    lmb_resist(axes, of_stretch, of_volume, lmb_w_set(scales->inverse_determinant),
               lmb_w_mul(faces, lmb_w_load(state->mobility + lane)), &state->gains, lane);
    LMB_UNROLL
    for (int a = 0; a < 3; a++) octet_set(modes, 1 << a, of_stretch[a]);
}

static void solve_blocks(void *data, uint32_t first, uint32_t end) {
    const lmb_color_job *job = data;
    const lmb_rest_shape *shape = job->body->shape;
    lmb_vec4 *shifts = job->body->shifts;
    for (uint32_t g = job->first_group + first; g < job->first_group + end; g++) {
        const lmb_block_group *group = &shape->blocks[g];
        const lmb_block_state *state = &job->body->blocks[g];
        for (size_t lane = 0, lanes = shape->block_colors.lanes[g]; lane < lanes; lane += LMB_LANES) {
            octet modes;
            lmb_wide4 corners[8];
            gather_modes(&modes, corners, shifts, group, lane);
            resist_stretch(&modes, &shape->block_scales, state, lane);
            LMB_UNROLL
            for (int m = 3; m < 8; m++) {
                lmb_wide gain =
                    lmb_w_mul(lmb_w_load(state->bend_gain + lane), lmb_w_set(shape->block_scales.of_mode[m]));
                if (m != 4)
                    octet_set(&modes, m,
                              lmb_w3_scale(
                                  lmb_w3_add(lmb_w3_load_rows(state->modes[m - 1], lane), octet_get(&modes, m)), gain));
            }
            octet_set(&modes, 0, lmb_w3_set(lmb_v3(0, 0, 0)));
            modes_to_corners(modes.x);
            modes_to_corners(modes.y);
            modes_to_corners(modes.z);
            LMB_UNROLL
            for (int c = 0; c < 8; c++) lmb_pull(shifts, group->corners[c] + lane, corners[c], octet_get(&modes, c));
        }
    }
}

const lmb_constraint_kernels LMB_PER_SIMD(lmb_block_kernels) = {span_blocks, solve_blocks};
