#include "soft/fluid_grid.h"

#include <string.h>

/* With these strides and at least this many slots, the 27 cells round a place never share one. The shares are powers
 * of the plastic number, which spread any block of cells evenly. */
#define FEWEST_SLOTS 256
static const double STRIDE_SHARES[2] = {0.7548776662, 0.5698402910};

bool lmb_grid_create(lmb_point_grid *grid, uint32_t capacity, lmb_arena *arena, lmb_error *error) {
    grid->slot_count = FEWEST_SLOTS;
    while (grid->slot_count / 2 < capacity && grid->slot_count <= UINT32_MAX / 2) grid->slot_count *= 2;
    for (int i = 0; i < 2; i++) grid->strides[i] = (uint32_t)(grid->slot_count * STRIDE_SHARES[i]) | 1;
    grid->heads = lmb_arena_allocate(arena, (size_t)grid->slot_count + capacity, sizeof *grid->heads, error);
    if (grid->heads) grid->next = grid->heads + grid->slot_count;
    return grid->heads != NULL;
}

void lmb_grid_reset(lmb_point_grid *grid, float reach) {
    grid->per_metre = 1 / reach;
    memset(grid->heads, 0xFF, grid->slot_count * sizeof *grid->heads);
}

static uint32_t cell_of(const lmb_point_grid *grid, float coordinate) {
    return (uint32_t)(int32_t)floorf(lmb_clamp(coordinate * grid->per_metre, -1e9f, 1e9f));
}

static uint32_t hash_of(const lmb_point_grid *grid, lmb_vec3 place) {
    return cell_of(grid, place.x) + cell_of(grid, place.y) * grid->strides[0] +
           cell_of(grid, place.z) * grid->strides[1];
}

void lmb_grid_add(lmb_point_grid *grid, uint32_t index, lmb_vec3 point) {
    uint32_t *head = &grid->heads[hash_of(grid, point) & (grid->slot_count - 1)];
    grid->next[index] = *head;
    *head = index;
}

void lmb_grid_fill(lmb_point_grid *grid, float reach, const lmb_vec3 *points, uint32_t count) {
    lmb_grid_reset(grid, reach);
    for (uint32_t i = 0; i < count; i++) lmb_grid_add(grid, i, points[i]);
}

uint32_t lmb_grid_near(const lmb_point_grid *grid, lmb_vec3 place, uint32_t found[LMB_MOST_NEAR_POINTS]) {
    uint32_t first = hash_of(grid, place) - 1 - grid->strides[0] - grid->strides[1], count = 0;
    for (uint32_t row = 0; row < 9; row++) {
        uint32_t hash = first + row % 3 * grid->strides[0] + row / 3 * grid->strides[1];
        for (uint32_t x = 0; x < 3; x++)
            for (uint32_t i = grid->heads[(hash + x) & (grid->slot_count - 1)];
                 i != LMB_NONE && count < LMB_MOST_NEAR_POINTS; i = grid->next[i])
                found[count++] = i;
    }
    return count;
}

uint32_t lmb_grid_nearest(const lmb_point_grid *grid, const lmb_vec3 *points, lmb_vec3 place, uint32_t skipped) {
    uint32_t found[LMB_MOST_NEAR_POINTS], count = lmb_grid_near(grid, place, found), nearest = LMB_NONE;
    float least = 1 / (grid->per_metre * grid->per_metre);
    for (uint32_t i = 0; i < count; i++) {
        lmb_vec3 gap = lmb_v3_sub(points[found[i]], place);
        if (lmb_v3_dot(gap, gap) >= least || found[i] == skipped) continue;
        least = lmb_v3_dot(gap, gap);
        nearest = found[i];
    }
    return nearest;
}
