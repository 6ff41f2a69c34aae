#ifndef LMB_SOFT_CONSTRAINTS_H
#define LMB_SOFT_CONSTRAINTS_H

#include "soft/shape.h"

/* Measures the shape's edges, bends and cells at rest and packs them into coloured groups. Masses must be shared out.
 */
bool lmb_group_constraints(lmb_rest_shape *shape, const lmb_shape_details *details, lmb_arena *scratch,
                           lmb_error *error);

/* How readily a cell's corners move when it is stressed, from the matrix Σ inverse mass × g gᵀ over their gradients. */
typedef struct lmb_cell_mobility {
    double total;   /* Its trace. */
    double largest; /* A bound on its largest eigenvalue. */
} lmb_cell_mobility;

lmb_cell_mobility lmb_tetrahedron_mobility(const lmb_cell_group *group, size_t lane, const double inverse_masses[4]);
lmb_cell_mobility lmb_block_mobility(const lmb_block_scales *scales, const double inverse_masses[8]);

#endif
