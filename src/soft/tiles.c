#include "soft/tiles.h"

#include "soft/coloring.h"
#include "soft/lists.h"

static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

/* Breadth first (Cuthill and McKee 1969), so that no run joins rows that are far apart. */
static bool place_rows(lmb_runs *runs, const uint32_t *ends, lmb_arena *scratch, lmb_error *error) {
    lmb_buckets by_row;
    if (!lmb_buckets_build(&by_row, ends, 2 * (size_t)runs->count, runs->row_count, scratch, error)) return false;
    for (uint32_t row = 0; row < runs->row_count; row++) runs->places[row] = LMB_NONE;
    for (uint32_t place = 0, placed = 0, unplaced = 0; place < runs->row_count; place++) {
        if (place == placed) {
            while (runs->places[unplaced] != LMB_NONE) unplaced++;
            runs->rows[runs->places[unplaced] = placed++] = unplaced;
        }
        for (uint32_t i = by_row.first[runs->rows[place]]; i < by_row.first[runs->rows[place] + 1]; i++) {
            uint32_t other = ends[by_row.items[i] ^ 1];
            if (runs->places[other] == LMB_NONE) runs->rows[runs->places[other] = placed++] = other;
        }
    }
    return true;
}

/* Turns each run's colour into its tile × the number of colours + its colour. */
static bool find_batches(lmb_runs *runs, const uint32_t *ends, uint32_t *colors, lmb_arena *scratch, lmb_error *error) {
    lmb_buckets by_color;
    uint32_t *reached = lmb_arena_allocate(scratch, runs->row_count, sizeof *reached, error);
    if (!reached || !lmb_buckets_build(&by_color, colors, runs->count, runs->color_count, scratch, error)) return false;
    for (uint32_t row = 0; row < runs->row_count; row++) reached[row] = runs->places[row] / LMB_TILE_ROWS;
    for (uint32_t i = 0; i < runs->count; i++) {
        const uint32_t *own = ends + 2 * (size_t)by_color.items[i];
        uint32_t tile = larger(reached[own[0]], reached[own[1]]);
        reached[own[0]] = reached[own[1]] = tile;
        colors[by_color.items[i]] += tile * runs->color_count;
    }
    for (uint32_t row = 0; row < runs->row_count; row++)
        runs->lag = larger(runs->lag, reached[row] - runs->places[row] / LMB_TILE_ROWS);
    return true;
}

/* By batch, and within one by place, so that memory is read in order. */
static uint32_t *sort_runs(lmb_runs *runs, const uint32_t *ends, const uint32_t *batches, lmb_arena *arena,
                           lmb_arena *scratch, lmb_error *error) {
    uint32_t *keys = lmb_arena_allocate(scratch, runs->count, sizeof *keys, error);
    uint32_t batch_count = runs->tile_count * runs->color_count;
    lmb_buckets by_place, by_batch;
    for (size_t i = 0; keys && i < runs->count; i++) keys[i] = runs->places[ends[2 * i]];
    if (!keys || !lmb_buckets_build(&by_place, keys, runs->count, runs->row_count, scratch, error)) return NULL;
    for (size_t i = 0; i < runs->count; i++) keys[i] = batches[by_place.items[i]];
    if (!lmb_buckets_build(&by_batch, keys, runs->count, batch_count, scratch, error)) return NULL;
    for (size_t i = 0; i < runs->count; i++) keys[i] = by_place.items[by_batch.items[i]];
    runs->first_run = lmb_arena_copy(arena, by_batch.first, (size_t)batch_count + 1, sizeof(uint32_t), error);
    return runs->first_run ? keys : NULL;
}

uint32_t *lmb_tile_runs(lmb_runs *runs, const uint32_t *ends, lmb_arena *arena, lmb_arena *scratch, lmb_error *error) {
    runs->tile_count = (runs->row_count - 1) / LMB_TILE_ROWS + 1;
    runs->places = lmb_arena_allocate(arena, runs->row_count, 2 * sizeof(uint32_t), error);
    if (!runs->places) return NULL;
    runs->rows = runs->places + runs->row_count;
    uint32_t *colors = lmb_pick_colors(ends, runs->count, 2, runs->row_count, &runs->color_count, scratch, error);
    if (!colors || !place_rows(runs, ends, scratch, error) || !find_batches(runs, ends, colors, scratch, error))
        return NULL;
    return sort_runs(runs, ends, colors, arena, scratch, error);
}
