/* Estimates how far a caged body sinks under its own weight, by taking it as an upright beam: each layer of cells is
 * squeezed by the weight above it, and bent as far as that weight is off its centre. */
#include "soft/cage.h"

/* Bending counts for more: it leans the body, which adds to the load and can tip it over. */
#define BENDING_WEIGHT 3.0

/* Sums over cells of their fill × these, for x and for z. */
typedef struct layer {
    double fill, offset[2], squared[2];
} layer;

bool lmb_cage_burden(lmb_rest_shape *shape, const lmb_cage *cage, float size, lmb_arena *scratch, lmb_error *error) {
    const lmb_lattice *lattice = &cage->voxels.lattice;
    layer *layers = lmb_arena_allocate(scratch, lattice->cells[1], sizeof *layers, error), above = {0};
    if (!layers) return false;
    for (const lmb_piece *piece = cage->pieces; piece < cage->pieces + cage->piece_count; piece++) {
        layer *own = &layers[piece->cell[1]];
        own->fill += lmb_piece_fill(piece);
        for (size_t a = 0; a < 2; a++) {
            double at = piece->cell[2 * a];
            own->offset[a] += lmb_piece_fill(piece) * at;
            own->squared[a] += lmb_piece_fill(piece) * (at * at + 1.0 / 12);
        }
    }
    double work = 0;
    for (uint32_t y = lattice->cells[1]; y--;) {
        const layer *own = &layers[y];
        if (own->fill == 0) continue;
        double weight = above.fill + own->fill / 2;
        work += weight * weight / own->fill;
        for (size_t a = 0; a < 2; a++) {
            double center = own->offset[a] / own->fill, moment = above.offset[a] - above.fill * center;
            work += BENDING_WEIGHT * moment * moment / (own->squared[a] - own->offset[a] * center);
            above.offset[a] += own->offset[a];
        }
        above.fill += own->fill;
    }
    shape->burden = (float)(3 * work / above.fill * lattice->cell[1] * lattice->cell[1] / size / size);
    return true;
}
