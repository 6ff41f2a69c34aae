/* Where a surface's material is, on a lattice of cells that are each divided into voxels. */
#ifndef LMB_SOFT_VOXELS_H
#define LMB_SOFT_VOXELS_H

#include "soft/surface.h"

typedef struct lmb_point {
    double at[3];
} lmb_point;

typedef struct lmb_lattice {
    double origin[3], cell[3]; /* Metres. */
    uint32_t cells[3];
} lmb_lattice;

/* In cells from the lattice's origin. */
static inline lmb_point lmb_lattice_point(const lmb_lattice *lattice, lmb_vec3 position) {
    return (lmb_point){{(position.x - lattice->origin[0]) / lattice->cell[0],
                        (position.y - lattice->origin[1]) / lattice->cell[1],
                        (position.z - lattice->origin[2]) / lattice->cell[2]}};
}

enum {
    LMB_VOXEL_INSIDE = 1,  /* Its centre is inside the surface. */
    LMB_VOXEL_SURFACE = 2, /* A triangle passes through it. */
    LMB_VOXEL_BRIDGE = 4   /* It ties a loose part on. */
};

typedef struct lmb_voxels {
    lmb_lattice lattice;
    uint32_t per_cell; /* Along each axis. */
    uint32_t size[3], stride[3], count;
    uint8_t *content;  /* 0 for an empty voxel. Those that are not empty are all connected, face to face. */
    uint32_t *nearest; /* Per voxel: the nearest that holds some of the surface or its inside. */
} lmb_voxels;

static inline uint32_t lmb_voxel_coordinate(const lmb_voxels *voxels, uint32_t voxel, int axis) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a lattice has at least one cell along each axis. */
    return voxel / voxels->stride[axis] % voxels->size[axis];
}

/* Across face 0 to 5: down then up each axis. `LMB_NONE` past the lattice. */
static inline uint32_t lmb_voxel_neighbor(const lmb_voxels *voxels, uint32_t voxel, int face) {
    uint32_t at = lmb_voxel_coordinate(voxels, voxel, face / 2);
    if (face % 2) return at + 1 < voxels->size[face / 2] ? voxel + voxels->stride[face / 2] : LMB_NONE;
    return at ? voxel - voxels->stride[face / 2] : LMB_NONE;
}

/* Fits a lattice to the surface and fills `content`, but for the bridges. A `cell_size` of 0 picks one. */
bool lmb_voxelize(lmb_voxels *voxels, const lmb_soft_surface *surface, float cell_size, lmb_arena *scratch,
                  lmb_error *error);
/* Adds the bridges and fills `nearest`. */
bool lmb_bridge_parts(lmb_voxels *voxels, lmb_arena *scratch, lmb_error *error);
/* The voxel at a lattice point, or the closest one. On a boundary, one that is inside wins. */
uint32_t lmb_voxel_at(const lmb_voxels *voxels, const lmb_point *point);

/* Calls `hit` where lines along `axis`, through the whole-numbered points of the other two axes, meet the triangle.
 * `slack` widens it by that share of itself. */
typedef void lmb_line_hit(void *data, int axis, lmb_point point);
void lmb_pierce_triangle(const lmb_point corners[3], int axis, double slack, lmb_line_hit *hit, void *data);

#endif
