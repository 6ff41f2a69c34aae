/* Picks the points of a caged surface that meet colliders. A tetrahedron deforms all that it holds alike, so only the
 * corners of that part's convex hull can touch anything flat, and a dense mesh needs few of its vertices. */
#include "soft/cage.h"
#include "soft/lists.h"

/* How far, as a share of the body's size, a vertex may stand out beyond the probes. */
#define HULL_TOLERANCE 0.0005
/* In cells. */
#define MERGE_DISTANCE 0.002f
#define LINE_SLACK 1e-4
#define BURIED_FILL 7.0f /* Of the eight cells round a particle. */

/* Whole-numbered directions with components up to 2, shortest first. Those that are twice another are left out. */
enum { DIRECTION_COUNT = 98 };

/* Lattice points. It only counts while `points` is NULL. */
typedef struct candidates {
    lmb_vec3 *points;
    size_t count;
} candidates;

static void add_candidate(void *data, int axis, lmb_point point) {
    (void)axis;
    candidates *list = data;
    if (list->points) list->points[list->count] = lmb_v3((float)point.at[0], (float)point.at[1], (float)point.at[2]);
    list->count++;
}

/* Where an edge longer than a cell crosses the lattice's planes. False if it is not that long. */
static bool add_along_edge(candidates *list, lmb_point from, lmb_point to) {
    int axis = 0;
    for (int a = 1; a < 3; a++)
        if (fabs(to.at[a] - from.at[a]) > fabs(to.at[axis] - from.at[axis]) + LINE_SLACK) axis = a;
    double start = from.at[axis], run = to.at[axis] - start;
    if (fabs(run) < 1 + MERGE_DISTANCE) return false;
    for (int plane = (int)ceil(run > 0 ? start : start + run); plane <= (run > 0 ? start + run : start); plane++) {
        lmb_point point;
        for (int a = 0; a < 3; a++) point.at[a] = from.at[a] + (to.at[a] - from.at[a]) * (plane - start) / run;
        add_candidate(list, axis, point);
    }
    return true;
}

/* The vertices, and points on faces that span several cells, which would otherwise hang from their corners. */
static void list_candidates(candidates *list, const lmb_lattice *lattice, const lmb_soft_surface *surface) {
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (surface->used[v]) add_candidate(list, 0, lmb_lattice_point(lattice, surface->positions[v]));
    for (size_t t = 0; t < surface->triangle_count; t++) {
        lmb_point corners[3];
        for (size_t c = 0; c < 3; c++)
            corners[c] = lmb_lattice_point(lattice, surface->positions[surface->triangles[3 * t + c]]);
        bool large = false;
        for (int c = 0; c < 3; c++) large |= add_along_edge(list, corners[c], corners[(c + 1) % 3]);
        for (int axis = 0; axis < 3 && large; axis++)
            lmb_pierce_triangle(corners, axis, LINE_SLACK, add_candidate, list);
    }
}

static void list_directions(lmb_vec3 directions[DIRECTION_COUNT]) {
    static const int squared_lengths[] = {1, 3, 2, 6, 5, 9};
    for (size_t i = 0; i < sizeof squared_lengths / sizeof(int); i++) {
        for (int n = 0; n < 125; n++) {
            int x = n % 5 - 2, y = n / 5 % 5 - 2, z = n / 25 - 2;
            if (x * x + y * y + z * z == squared_lengths[i])
                *directions++ = lmb_v3_unit(lmb_v3((float)x, (float)y, (float)z));
        }
    }
}

/* Moves the points worth keeping to the front of `members`, and returns how many they are. */
static uint32_t keep_extremes(const lmb_vec3 *points, uint32_t *members, uint32_t count,
                              const lmb_vec3 directions[DIRECTION_COUNT], float tolerance) {
    uint32_t kept = 0;
    for (int d = 0; d < DIRECTION_COUNT && kept < count; d++) {
        float to_beat = -INFINITY;
        for (uint32_t i = 0; i < kept; i++)
            to_beat = lmb_max(to_beat, lmb_v3_dot(points[members[i]], directions[d]) + tolerance);
        uint32_t best = LMB_NONE;
        for (uint32_t i = kept; i < count; i++) {
            float reach = lmb_v3_dot(points[members[i]], directions[d]);
            if (reach <= to_beat) continue;
            to_beat = reach + tolerance / 64; /* So that rounding does not choose among points in a row. */
            best = i;
        }
        if (best == LMB_NONE) continue;
        uint32_t chosen = members[best];
        members[best] = members[kept];
        members[kept++] = chosen;
    }
    return kept;
}

static lmb_point as_point(lmb_vec3 v) { return (lmb_point){{v.x, v.y, v.z}}; }

/* Sorts the distinct candidates by tetrahedron. */
static bool sort_candidates(const candidates *list, const lmb_cage *cage, lmb_buckets *by_cell, lmb_arena *scratch,
                            lmb_error *error) {
    uint32_t *keys = lmb_arena_allocate(scratch, list->count, sizeof *keys, error), place_count, seen = 0;
    if (!keys ||
        !lmb_weld(scratch->context, list->points, (uint32_t)list->count, MERGE_DISTANCE, keys, &place_count, error))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        lmb_embedding unused;
        bool is_new = keys[i] == seen;
        keys[i] = is_new ? lmb_cage_embed(cage, as_point(list->points[i]), &unused) : LMB_NONE;
        seen += is_new;
    }
    return lmb_buckets_build(by_cell, keys, list->count, LMB_TETRAHEDRA_PER_BLOCK * cage->piece_count, scratch, error);
}

/* The inside of a very soft body would otherwise pour out through its skin and the floor, and drag the skin after it.
 */
static void add_buried_particles(lmb_rest_shape *shape, const float *fills) {
    for (uint32_t i = 0; i < shape->view.particles.particle_count; i++)
        if (fills[i] > BURIED_FILL) shape->probes[shape->probe_count++] = (lmb_embedding){{i, i, i, i}, {1}};
}

bool lmb_cage_probes(lmb_rest_shape *shape, const lmb_cage *cage, const lmb_soft_surface *surface, const float *fills,
                     lmb_arena *scratch, lmb_error *error) {
    candidates list = {0};
    list_candidates(&list, &cage->voxels.lattice, surface);
    if (list.count > UINT32_MAX / 16)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "cell_size is too small for so many large faces");
    list = (candidates){lmb_arena_allocate(scratch, list.count, sizeof(lmb_vec3), error), 0};
    if (!list.points) return false;
    list_candidates(&list, &cage->voxels.lattice, surface);
    lmb_buckets by_cell;
    if (!sort_candidates(&list, cage, &by_cell, scratch, error)) return false;

    lmb_vec3 directions[DIRECTION_COUNT];
    list_directions(directions);
    float tolerance = (float)HULL_TOLERANCE * lmb_bounds_size(surface->bounds) / shape->spacing;
    for (uint32_t t = 0; t < LMB_TETRAHEDRA_PER_BLOCK * cage->piece_count; t++) {
        uint32_t *members = by_cell.items + by_cell.first[t];
        uint32_t kept =
            keep_extremes(list.points, members, by_cell.first[t + 1] - by_cell.first[t], directions, tolerance);
        for (uint32_t i = 0; i < kept; i++) by_cell.items[shape->probe_count++] = members[i];
    }
    size_t most = (size_t)shape->probe_count + shape->view.particles.particle_count;
    shape->probes = lmb_arena_allocate(&shape->arena, most, sizeof *shape->probes, error);
    if (!shape->probes) return false;
    for (uint32_t i = 0; i < shape->probe_count; i++)
        lmb_cage_embed(cage, as_point(list.points[by_cell.items[i]]), &shape->probes[i]);
    add_buried_particles(shape, fills);
    return true;
}
