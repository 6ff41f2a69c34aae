#include "soft/cage.h"

#include "soft/island/drawn.h"
#include "soft/lists.h"

#define BRIDGE_FILL 0.5f

/* Four at alternate corners of the cell, and one between them. Every other cell is mirrored in x so that the diagonals
 * of shared faces match. */
static const uint8_t TETRAHEDRA[LMB_TETRAHEDRA_PER_BLOCK][4] = {
    {0, 1, 2, 4}, {3, 2, 1, 7}, {5, 4, 7, 1}, {6, 7, 4, 2}, {1, 2, 4, 7}};

static uint32_t mirror_of(const lmb_piece *piece) { return (piece->cell[0] + piece->cell[1] + piece->cell[2]) & 1; }

void lmb_piece_tetrahedra(const lmb_piece *piece, uint32_t *corners) {
    for (int t = 0; t < LMB_TETRAHEDRA_PER_BLOCK; t++)
        for (int c = 0; c < 4; c++) *corners++ = piece->corners[TETRAHEDRA[t][c] ^ mirror_of(piece)];
}

/* The neighbour up an axis, if both hold material, and whether it is in the next cell. */
static uint32_t material_above(const lmb_voxels *voxels, uint32_t voxel, int axis, bool *next_cell) {
    uint32_t above = voxels->content[voxel] ? lmb_voxel_neighbor(voxels, voxel, 2 * axis + 1) : LMB_NONE;
    if (above == LMB_NONE || !voxels->content[above]) return LMB_NONE;
    *next_cell = lmb_voxel_coordinate(voxels, above, axis) % voxels->per_cell == 0;
    return above;
}

static bool find_pieces(lmb_cage *cage, lmb_arena *scratch, lmb_error *error) {
    const lmb_voxels *voxels = &cage->voxels;
    uint32_t *lumps = lmb_sets_new(scratch, voxels->count, error);
    cage->piece_of = lmb_arena_allocate(scratch, voxels->count, sizeof *cage->piece_of, error);
    if (!lumps || !cage->piece_of) return false;
    for (uint32_t voxel = 0; voxel < voxels->count; voxel++) {
        for (int axis = 0; axis < 3; axis++) {
            bool next_cell;
            uint32_t above = material_above(voxels, voxel, axis, &next_cell);
            if (above != LMB_NONE && !next_cell) lmb_sets_join(lumps, voxel, above);
        }
    }
    for (uint32_t voxel = 0; voxel < voxels->count; voxel++) {
        uint32_t first = lmb_sets_root(lumps, voxel);
        if (voxels->content[voxel])
            cage->piece_of[voxel] = first == voxel ? cage->piece_count++ : cage->piece_of[first];
    }
    cage->pieces = lmb_arena_allocate(scratch, cage->piece_count, sizeof *cage->pieces, error);
    if (!cage->pieces) return false;
    float share = 1.0f / (float)(voxels->per_cell * voxels->per_cell * voxels->per_cell);
    for (uint32_t voxel = 0; voxel < voxels->count; voxel++) {
        uint8_t content = voxels->content[voxel];
        if (!content) continue;
        lmb_piece *piece = &cage->pieces[cage->piece_of[voxel]];
        for (int a = 0; a < 3; a++) piece->cell[a] = lmb_voxel_coordinate(voxels, voxel, a) / voxels->per_cell;
        piece->fill += content & LMB_VOXEL_INSIDE ? share : content & LMB_VOXEL_BRIDGE ? BRIDGE_FILL * share : 0;
    }
    return true;
}

/* Pieces share the corners of a face only where material crosses it. Returns the number of particles, or 0. */
static uint32_t share_corners(lmb_cage *cage, lmb_arena *scratch, lmb_error *error) {
    uint32_t *corners = lmb_sets_new(scratch, 8 * (size_t)cage->piece_count, error), count = 0;
    if (!corners) return 0;
    for (uint32_t voxel = 0; voxel < cage->voxels.count; voxel++) {
        for (int axis = 0; axis < 3; axis++) {
            bool next_cell;
            uint32_t above = material_above(&cage->voxels, voxel, axis, &next_cell), high = 1u << axis;
            for (uint32_t c = 0; c < 8 && above != LMB_NONE && next_cell; c++)
                if (c & high)
                    lmb_sets_join(corners, 8 * cage->piece_of[voxel] + c, 8 * cage->piece_of[above] + c - high);
        }
    }
    for (uint32_t c = 0; c < 8 * cage->piece_count; c++) {
        uint32_t first = lmb_sets_root(corners, c);
        cage->pieces[c / 8].corners[c % 8] = first == c ? count++ : cage->pieces[first / 8].corners[first % 8];
    }
    return count;
}

static bool make_cells(lmb_rest_shape *shape, const lmb_cage *cage, lmb_shape_details *details, lmb_arena *scratch,
                       lmb_error *error) {
    lmb_particles_desc *p = &shape->view.particles;
    p->tetrahedron_count = LMB_TETRAHEDRA_PER_BLOCK * cage->piece_count;
    lmb_vec3 *positions = lmb_arena_allocate(&shape->arena, p->particle_count, sizeof *positions, error);
    uint32_t *tetrahedra = lmb_arena_allocate(&shape->arena, p->tetrahedron_count, sizeof(uint32_t[4]), error);
    float *masses = lmb_arena_allocate(scratch, (size_t)p->particle_count + p->tetrahedron_count, sizeof(float), error);
    uint32_t *blocks = lmb_arena_allocate(scratch, cage->piece_count, sizeof(uint32_t[8]), error);
    if (!positions || !tetrahedra || !masses || !blocks) return false;
    float *fills = masses + p->particle_count;
    p->positions = positions;
    p->tetrahedra = tetrahedra;
    const lmb_lattice *lattice = &cage->voxels.lattice;
    *details =
        (lmb_shape_details){.relative_masses = masses,
                            .cell_fill = fills,
                            .blocks = blocks,
                            .block_sides = {(float)lattice->cell[0], (float)lattice->cell[1], (float)lattice->cell[2]}};
    for (const lmb_piece *piece = cage->pieces; piece < cage->pieces + cage->piece_count; piece++) {
        float fill = lmb_piece_fill(piece), at[3];
        for (uint32_t c = 0; c < 8; c++) {
            for (int a = 0; a < 3; a++)
                at[a] = (float)(lattice->origin[a] + (piece->cell[a] + (c >> a & 1)) * lattice->cell[a]);
            positions[piece->corners[c]] = lmb_v3(at[0], at[1], at[2]);
            masses[piece->corners[c]] += fill;
            *blocks++ = piece->corners[c];
        }
        lmb_piece_tetrahedra(piece, tetrahedra);
        for (int t = 0; t < LMB_TETRAHEDRA_PER_BLOCK; t++, tetrahedra += 4) {
            *fills++ = fill;
            if (lmb_cell_determinant(positions, tetrahedra) == 0)
                return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                                "the mesh is too far from its own origin for floats to hold cells of %g m",
                                lattice->cell[0]);
        }
    }
    return true;
}

uint32_t lmb_piece_embed(const lmb_piece *piece, const lmb_point *point, lmb_embedding *embedding) {
    double x = point->at[0] - piece->cell[0], y = point->at[1] - piece->cell[1], z = point->at[2] - piece->cell[2];
    if (mirror_of(piece)) x = 1 - x;
    /* Barycentric coordinates in each corner tetrahedron. The first is positive only within that one. */
    double weights[LMB_TETRAHEDRA_PER_BLOCK][4] = {{1 - x - y - z, x, y, z},
                                                   {x + y - z - 1, 1 - x, 1 - y, z},
                                                   {x - y + z - 1, 1 - x, y, 1 - z},
                                                   {y + z - x - 1, x, 1 - y, 1 - z}};
    uint32_t t = 4;
    double deepest = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        weights[4][3 - corner] = -weights[corner][0] / 2;
        if (weights[corner][0] <= deepest) continue;
        deepest = weights[corner][0];
        t = corner;
    }
    for (int c = 0; c < 4; c++) {
        embedding->particles[c] = piece->corners[TETRAHEDRA[t][c] ^ mirror_of(piece)];
        embedding->weights[c] = (float)weights[t][c];
    }
    return t;
}

uint32_t lmb_cage_embed(const lmb_cage *cage, lmb_point point, lmb_embedding *embedding) {
    uint32_t index = cage->piece_of[cage->voxels.nearest[lmb_voxel_at(&cage->voxels, &point)]];
    return LMB_TETRAHEDRA_PER_BLOCK * index + lmb_piece_embed(&cage->pieces[index], &point, embedding);
}

bool lmb_build_cage(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                    lmb_arena *scratch, lmb_error *error) {
    float cell_size = surface->desc->cell_size;
    lmb_cage cage = {0};
    if (!lmb_voxelize(&cage.voxels, surface, cell_size, scratch, error) ||
        !lmb_bridge_parts(&cage.voxels, scratch, error) || !find_pieces(&cage, scratch, error))
        return false;
    shape->view.particles.particle_count = share_corners(&cage, scratch, error);
    lmb_shape_details details;
    if (!shape->view.particles.particle_count || !make_cells(shape, &cage, &details, scratch, error)) return false;
    const lmb_lattice *lattice = &cage.voxels.lattice;
    shape->spacing = lmb_max(lmb_max((float)lattice->cell[0], (float)lattice->cell[1]), (float)lattice->cell[2]);
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        lmb_cage_embed(&cage, lmb_lattice_point(lattice, surface->positions[v]), &embedding[v]);
    return lmb_cage_burden(shape, &cage, lmb_bounds_size(surface->bounds), scratch, error) &&
           lmb_cage_probes(shape, &cage, surface, details.relative_masses, scratch, error) &&
           lmb_shape_finish(shape, &details, scratch, error) &&
           lmb_hull_fit_to_mesh(shape, surface, embedding, scratch, error);
}
