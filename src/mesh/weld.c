/* Welding on a hashed grid. Only each place's first vertex enters the grid. Those are further apart than the tolerance,
 * so a cell holds a bounded number of them however the vertices crowd. */
#include <limber/mesh.h>

#include "base/check.h"

#include <float.h>
#include <string.h>

/* Wider cells mean fewer to visit but more places in each. */
enum { CELL_TOLERANCES = 4 };

typedef struct weld_grid {
    const lmb_vec3 *positions;
    double tolerance;
    uint64_t seed;
    size_t bucket_mask;
    uint32_t *heads, *next; /* Lists of vertices, each stored plus one so that zero ends a list. */
} weld_grid;

static uint64_t mix(uint64_t hash, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 29) * UINT64_C(0xD6E8FEB86659FD93);
    return hash ^ hash >> 32;
}

/* A double, because a coordinate over a tiny tolerance overflows any integer. Adding zero turns -0 into 0. */
static double cell_of(const weld_grid *grid, double coordinate) {
    return (grid->tolerance > 0 ? floor(coordinate / (CELL_TOLERANCES * grid->tolerance) + 0.5) : coordinate) + 0.0;
}

static uint32_t *bucket_of(const weld_grid *grid, double x, double y, double z) {
    return &grid->heads[mix(mix(mix(grid->seed, x), y), z) & grid->bucket_mask];
}

/* The one or two cells along an axis that lie within the tolerance. */
static int cells_near(const weld_grid *grid, double coordinate, double cells[2]) {
    cells[0] = cell_of(grid, coordinate - grid->tolerance);
    cells[1] = cell_of(grid, coordinate + grid->tolerance);
    return cells[0] == cells[1] ? 1 : 2;
}

static uint32_t earliest_in_bucket(const weld_grid *grid, uint32_t link, lmb_vec3 point, uint32_t earliest) {
    for (; link; link = grid->next[link - 1]) {
        lmb_vec3 other = grid->positions[link - 1];
        double x = (double)other.x - point.x, y = (double)other.y - point.y, z = (double)other.z - point.z;
        if (link - 1 < earliest && x * x + y * y + z * z <= grid->tolerance * grid->tolerance) earliest = link - 1;
    }
    return earliest;
}

/* The earliest and not the nearest, which could part two vertices that coincide. */
static uint32_t earliest_near(const weld_grid *grid, lmb_vec3 point) {
    double xs[2], ys[2], zs[2];
    int x_count = cells_near(grid, point.x, xs), y_count = cells_near(grid, point.y, ys);
    int z_count = cells_near(grid, point.z, zs);
    uint32_t earliest = LMB_NONE;
    for (int x = 0; x < x_count; x++)
        for (int y = 0; y < y_count; y++)
            for (int z = 0; z < z_count; z++)
                earliest = earliest_in_bucket(grid, *bucket_of(grid, xs[x], ys[y], zs[z]), point, earliest);
    return earliest;
}

/* Seeded by all the input, so that no input can be arranged to fill one bucket. The result does not depend on it. */
static bool seed_grid(weld_grid *grid, uint32_t count, lmb_error *error) {
    for (uint32_t v = 0; v < count; v++) {
        lmb_vec3 p = grid->positions[v];
        if (!isfinite(p.x) || !isfinite(p.y) || !isfinite(p.z))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "positions[%u] is (%g, %g, %g); expected finite numbers", v, p.x,
                            p.y, p.z);
        grid->seed = mix(mix(mix(grid->seed, p.x), p.y), p.z);
    }
    return true;
}

bool lmb_weld(const lmb_context *context, const lmb_vec3 *positions, uint32_t count, float tolerance,
              uint32_t *place_of, uint32_t *place_count, lmb_error *error) {
    weld_grid grid = {.positions = positions, .tolerance = tolerance};
    if (!lmb_check_list("positions", positions, count, error) || !lmb_check_list("place_of", place_of, count, error) ||
        !lmb_check_list("place_count", place_count, 1, error) ||
        !lmb_check_range("tolerance", tolerance, 0, FLT_MAX, error) || !seed_grid(&grid, count, error))
        return false;
    while (grid.bucket_mask < count) grid.bucket_mask = 2 * grid.bucket_mask + 1;
    grid.next = lmb_allocate(context, count + grid.bucket_mask + 1, sizeof(uint32_t), error);
    if (!grid.next) return false;
    grid.heads = grid.next + count;
    *place_count = 0;
    for (uint32_t v = 0; v < count; v++) {
        lmb_vec3 p = positions[v];
        uint32_t earliest = earliest_near(&grid, p);
        if (earliest != LMB_NONE) {
            place_of[v] = place_of[earliest];
            continue;
        }
        uint32_t *head = bucket_of(&grid, cell_of(&grid, p.x), cell_of(&grid, p.y), cell_of(&grid, p.z));
        grid.next[v] = *head;
        *head = v + 1;
        place_of[v] = (*place_count)++;
    }
    lmb_free(context, grid.next);
    return true;
}
