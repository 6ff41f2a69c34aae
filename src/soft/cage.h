/* A cage of tetrahedra round a surface, while it is being built. */
#ifndef LMB_SOFT_CAGE_H
#define LMB_SOFT_CAGE_H

#include "soft/voxels.h"

/* A connected lump of material within one lattice cell. A cell with two lumps, such as two legs, is there twice. */
typedef struct lmb_piece {
    uint32_t cell[3];
    uint32_t corners[8]; /* Particles; bit a of the index is set on the high side of axis a. */
    float fill;
} lmb_piece;

typedef struct lmb_cage {
    lmb_voxels voxels;
    uint32_t *piece_of; /* Per voxel that is not empty. */
    lmb_piece *pieces;
    uint32_t piece_count;
} lmb_cage;

/* A nearly empty cell still carries an ear or a fin, and would crumple on contact if it were as weak as that. */
static inline float lmb_piece_fill(const lmb_piece *piece) { return lmb_max(piece->fill, 0.15f); }

/* Writes the four particles of each of its tetrahedra. */
void lmb_piece_tetrahedra(const lmb_piece *piece, uint32_t *corners);
/* Embeds a lattice point in one of those, and returns which. */
uint32_t lmb_piece_embed(const lmb_piece *piece, const lmb_point *point, lmb_embedding *embedding);
/* Embeds a lattice point in the cage's material nearest to it, and returns its tetrahedron. */
uint32_t lmb_cage_embed(const lmb_cage *cage, lmb_point point, lmb_embedding *embedding);
/* Sets the shape's burden. */
bool lmb_cage_burden(lmb_rest_shape *shape, const lmb_cage *cage, float size, lmb_arena *scratch, lmb_error *error);
/* Picks the shape's probes. `fills` is, per particle, the sum of its cells'. */
bool lmb_cage_probes(lmb_rest_shape *shape, const lmb_cage *cage, const lmb_soft_surface *surface, const float *fills,
                     lmb_arena *scratch, lmb_error *error);

#endif
