#include "soft/voxels.h"

#include "base/exact.h"

/* Without a cell size: about this many cells in the bounds, of which a typical model fills half. */
#define DEFAULT_CELLS_IN_BOUNDS 1200
#define DEFAULT_MOST_CELLS_ALONG 40
/* A thinner cell would need more substeps than the rest of the body is worth. */
#define THINNEST_CELL 0.4
#define MOST_VOXELS 16e6
/* In voxels. Faces often lie exactly on the lattice, and rounding must not decide which side they are on. */
#define BOUNDARY_SLACK 0.0013

/* Per voxel, about the step to it from the one below on each axis. */
#define CROSSED(axis) (1 << (axis))
#define CROSSED_ODDLY(axis) (8 << (axis))
enum { REACHED = 64 };

static bool fit_lattice(lmb_voxels *voxels, lmb_bounds bounds, double cell_size, uint32_t limit, lmb_error *error) {
    double low[3] = {bounds.min.x, bounds.min.y, bounds.min.z}, size = lmb_bounds_size(bounds);
    double sides[3] = {bounds.max.x - low[0], bounds.max.y - low[1], bounds.max.z - low[2]};
    if (cell_size == 0) {
        cell_size = lmb_cube_root(sides[0] * sides[1] * sides[2] / DEFAULT_CELLS_IN_BOUNDS);
        if (cell_size < size / DEFAULT_MOST_CELLS_ALONG) cell_size = size / DEFAULT_MOST_CELLS_ALONG;
    }
    if (cell_size > size) cell_size = size;
    double counts[3], nodes = 1, cells = 1;
    for (int a = 0; a < 3; a++) {
        counts[a] = sides[a] > cell_size ? floor(sides[a] / cell_size + 0.5 + BOUNDARY_SLACK) : 1;
        nodes *= counts[a] + 1;
        cells *= counts[a];
    }
    if (nodes > limit || nodes > INT32_MAX / 16)
        return LMB_FAIL(error, LMB_ERROR_LIMIT,
                        "cell_size %g needs a lattice of %.4g particles for a body %g m across; the limit is %u",
                        cell_size, nodes, size, limit);
    voxels->per_cell = cells * 64 <= MOST_VOXELS ? 4 : cells * 8 <= MOST_VOXELS ? 2 : 1;
    voxels->count = 1;
    for (int a = 0; a < 3; a++) {
        double span = sides[a] > THINNEST_CELL * cell_size ? sides[a] : THINNEST_CELL * cell_size;
        voxels->lattice.origin[a] = low[a] - (span - sides[a]) / 2;
        voxels->lattice.cell[a] = span / counts[a];
        voxels->lattice.cells[a] = (uint32_t)counts[a];
        voxels->size[a] = voxels->lattice.cells[a] * voxels->per_cell;
        voxels->stride[a] = voxels->count;
        voxels->count *= voxels->size[a];
    }
    return true;
}

static double least_of(const lmb_point corners[3], int axis, double sign) {
    double least = sign * corners[0].at[axis];
    for (int c = 1; c < 3; c++) least = sign * corners[c].at[axis] < least ? sign * corners[c].at[axis] : least;
    return least;
}

void lmb_pierce_triangle(const lmb_point corners[3], int axis, double slack, lmb_line_hit *hit, void *data) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    int first_u = (int)ceil(least_of(corners, u, 1) - slack), last_u = (int)floor(slack - least_of(corners, u, -1));
    int first_v = (int)ceil(least_of(corners, v, 1) - slack), last_v = (int)floor(slack - least_of(corners, v, -1));
    for (int j = first_v; j <= last_v; j++) {
        for (int i = first_u; i <= last_u; i++) {
            /* A neighbour across a side computes exactly minus the same number, so no line slips between them. */
            double weights[3], area = 0, depth = 0;
            for (int c = 0; c < 3; c++) {
                const double *a = corners[(c + 1) % 3].at, *b = corners[(c + 2) % 3].at;
                weights[c] = (a[u] - i) * (b[v] - j) - (a[v] - j) * (b[u] - i);
                area += weights[c];
                depth += weights[c] * corners[c].at[axis];
            }
            if (fabs(area) < 1e-12 || weights[0] / area < -slack || weights[1] / area < -slack ||
                weights[2] / area < -slack)
                continue;
            lmb_point point;
            point.at[axis] = depth / area;
            point.at[u] = i;
            point.at[v] = j;
            hit(data, axis, point);
        }
    }
}

typedef struct crossings {
    const lmb_voxels *voxels;
    uint8_t *steps;
    uint8_t *exits; /* The same bits on a line's last voxel, about the step out of the lattice. */
} crossings;

static void record_crossing(void *data, int axis, lmb_point point) {
    const crossings *found = data;
    const lmb_voxels *voxels = found->voxels;
    point.at[axis] = point.at[axis] > 0 ? ceil(point.at[axis]) : 0;
    bool exits = point.at[axis] >= voxels->size[axis];
    if (exits) point.at[axis] = voxels->size[axis] - 1;
    uint32_t voxel = 0;
    for (int a = 0; a < 3; a++) {
        if (point.at[a] < 0 || point.at[a] >= voxels->size[a]) return;
        voxel += (uint32_t)point.at[a] * voxels->stride[a];
    }
    uint8_t *bits = (exits ? found->exits : found->steps) + voxel;
    *bits = (uint8_t)((*bits | CROSSED(axis)) ^ CROSSED_ODDLY(axis));
}

static void find_crossings(crossings *found, const lmb_soft_surface *surface) {
    /* Samples sit just off the voxels' centres, to miss the edges and corners of regular meshes. */
    static const double sample[3] = {0.5 + 0.0031415, 0.5 - 0.0027183, 0.5 + 0.0014142};
    for (size_t t = 0; t < surface->triangle_count; t++) {
        lmb_point corners[3];
        for (size_t c = 0; c < 3; c++) {
            corners[c] = lmb_lattice_point(&found->voxels->lattice, surface->positions[surface->triangles[3 * t + c]]);
            for (int a = 0; a < 3; a++) corners[c].at[a] = corners[c].at[a] * found->voxels->per_cell - sample[a];
        }
        for (int axis = 0; axis < 3; axis++) lmb_pierce_triangle(corners, axis, 0, record_crossing, found);
    }
}

static bool face_is_open(const crossings *found, uint32_t voxel, uint32_t neighbor, int face) {
    uint8_t bits = face % 2 == 0          ? found->steps[voxel]
                   : neighbor == LMB_NONE ? found->exits[voxel]
                                          : found->steps[neighbor];
    return !(bits & CROSSED(face / 2));
}

static void flood_from_outside(const crossings *found, uint32_t *queue) {
    const lmb_voxels *voxels = found->voxels;
    uint32_t end = 0;
    for (uint32_t voxel = 0; voxel < voxels->count; voxel++) {
        for (int face = 0; face < 6 && !(found->steps[voxel] & REACHED); face++) {
            if (lmb_voxel_neighbor(voxels, voxel, face) != LMB_NONE || !face_is_open(found, voxel, LMB_NONE, face))
                continue;
            found->steps[voxel] |= REACHED;
            queue[end++] = voxel;
        }
    }
    for (uint32_t next = 0; next < end; next++) {
        for (int face = 0; face < 6; face++) {
            uint32_t to = lmb_voxel_neighbor(voxels, queue[next], face);
            if (to == LMB_NONE || found->steps[to] & REACHED || !face_is_open(found, queue[next], to, face)) continue;
            found->steps[to] |= REACHED;
            queue[end++] = to;
        }
    }
}

/* Adds a vote for each direction in which a ray from the voxel crosses the surface an odd number of times. */
static void vote_along(const crossings *found, int axis, uint8_t *votes) {
    const lmb_voxels *voxels = found->voxels;
    uint32_t stride = voxels->stride[axis];
    for (uint32_t first = 0; first < voxels->count; first++) {
        if (lmb_voxel_coordinate(voxels, first, axis)) continue;
        uint32_t last = first + (voxels->size[axis] - 1) * stride;
        int all = found->exits[last], behind = 0, odd = CROSSED_ODDLY(axis);
        for (uint32_t voxel = first; voxel <= last; voxel += stride) all ^= found->steps[voxel];
        for (uint32_t voxel = first; voxel <= last; voxel += stride) {
            behind ^= found->steps[voxel];
            votes[voxel] = (uint8_t)(votes[voxel] + !!(behind & odd) + !!((all ^ behind) & odd));
        }
    }
}

/* Inside is whatever cannot be reached from outside, which copes with overlapping parts, or whatever most rays agree
 * on, which copes with holes. Neither looks at how the faces are wound. */
static void mark_inside(lmb_voxels *voxels, const crossings *found) {
    flood_from_outside(found, voxels->nearest);
    for (int axis = 0; axis < 3; axis++) vote_along(found, axis, voxels->content);
    for (uint32_t voxel = 0; voxel < voxels->count; voxel++)
        voxels->content[voxel] = voxels->content[voxel] >= 4 || !(found->steps[voxel] & REACHED) ? LMB_VOXEL_INSIDE : 0;
}

static uint32_t clamped_coordinate(double at, uint32_t size) {
    return at < 0 ? 0 : at >= size ? size - 1 : (uint32_t)at;
}

uint32_t lmb_voxel_at(const lmb_voxels *voxels, const lmb_point *point) {
    uint32_t voxel = 0, back[3];
    for (int a = 0; a < 3; a++) {
        double at = point->at[a] * voxels->per_cell;
        uint32_t above = clamped_coordinate(at + BOUNDARY_SLACK, voxels->size[a]);
        voxel += above * voxels->stride[a];
        back[a] = (above - clamped_coordinate(at - BOUNDARY_SLACK, voxels->size[a])) * voxels->stride[a];
    }
    for (uint32_t choice = 0; choice < 8 && (back[0] | back[1] | back[2]); choice++) {
        uint32_t other = voxel - (choice & 1) * back[0] - (choice >> 1 & 1) * back[1] - (choice >> 2) * back[2];
        if (voxels->content[other] & LMB_VOXEL_INSIDE) return other;
    }
    return voxel;
}

/* Marks a path of face-to-face steps, through voxels that are marked already where it can. */
static void mark_path(lmb_voxels *voxels, uint32_t from, uint32_t to) {
    for (voxels->content[from] |= LMB_VOXEL_SURFACE; from != to; voxels->content[from] |= LMB_VOXEL_SURFACE) {
        uint32_t step = LMB_NONE;
        for (int a = 0; a < 3; a++) {
            uint32_t here = lmb_voxel_coordinate(voxels, from, a), there = lmb_voxel_coordinate(voxels, to, a);
            if (here != there && (step == LMB_NONE || !voxels->content[step]))
                step = here < there ? from + voxels->stride[a] : from - voxels->stride[a];
        }
        from = step;
    }
}

/* How many steps of at most a voxel lead from one point to the other. */
static uint32_t steps_between(const lmb_voxels *voxels, const lmb_point *a, const lmb_point *b) {
    double longest = 0;
    for (int i = 0; i < 3; i++) longest = fabs(a->at[i] - b->at[i]) > longest ? fabs(a->at[i] - b->at[i]) : longest;
    return (uint32_t)(longest * voxels->per_cell + BOUNDARY_SLACK) + 1;
}

/* Points go by pointer: passed and returned by value here, clang 14 at -O2 reads one from an unwritten stack slot. */
static void interpolate(const lmb_point *a, const lmb_point *b, uint32_t step, uint32_t steps, lmb_point *result) {
    for (int i = 0; i < 3; i++)
        result->at[i] = step == steps ? b->at[i] : a->at[i] + (b->at[i] - a->at[i]) * step / steps;
}

static void mark_line(lmb_voxels *voxels, const lmb_point *from, const lmb_point *to) {
    uint32_t steps = steps_between(voxels, from, to), at = lmb_voxel_at(voxels, from);
    for (uint32_t step = 1; step <= steps; step++) {
        lmb_point point;
        interpolate(from, to, step, steps, &point);
        uint32_t next = lmb_voxel_at(voxels, &point);
        mark_path(voxels, at, next);
        at = next;
    }
}

/* Lines fan out from the corner opposite the shortest side, so each triangle's voxels are connected to its corners'. */
static void mark_surface(lmb_voxels *voxels, const lmb_soft_surface *surface) {
    for (size_t t = 0; t < surface->triangle_count; t++) {
        lmb_point c[3];
        for (size_t i = 0; i < 3; i++)
            c[i] = lmb_lattice_point(&voxels->lattice, surface->positions[surface->triangles[3 * t + i]]);
        uint32_t lines = UINT32_MAX, apex = 0;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t steps = steps_between(voxels, &c[(i + 1) % 3], &c[(i + 2) % 3]);
            if (steps >= lines) continue;
            lines = steps;
            apex = i;
        }
        for (uint32_t line = 0; line <= lines; line++) {
            lmb_point end;
            interpolate(&c[(apex + 1) % 3], &c[(apex + 2) % 3], line, lines, &end);
            mark_line(voxels, &c[apex], &end);
        }
    }
}

bool lmb_voxelize(lmb_voxels *voxels, const lmb_soft_surface *surface, float cell_size, lmb_arena *scratch,
                  lmb_error *error) {
    if (!fit_lattice(voxels, surface->bounds, cell_size, lmb_context_limits(scratch->context).particles, error))
        return false;
    voxels->content = lmb_arena_allocate(scratch, voxels->count, 3, error);
    voxels->nearest = lmb_arena_allocate(scratch, voxels->count, sizeof *voxels->nearest, error);
    if (!voxels->content || !voxels->nearest) return false;
    crossings found = {voxels, voxels->content + voxels->count, voxels->content + 2 * (size_t)voxels->count};
    find_crossings(&found, surface);
    mark_inside(voxels, &found);
    mark_surface(voxels, surface);
    return true;
}
