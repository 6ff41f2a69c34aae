#include "soft/runs.h"

#include "soft/lines.h"
#include "soft/lists.h"
#include "soft/tiles.h"
#include "soft/word_pool.h"

/* Emptier runs are slower than gathering their edges. */
enum { FEWEST_EDGES_IN_A_RUN = 6 };
/* Rounding up to whole lines may add one row to this many. */
enum { ROWS_PER_SPARE = 16 };
/* With this share of the edges in runs, no better numbering is looked for. */
#define GOOD_SHARE 0.97
#define LEAST_SQUARE 1e-24f

typedef struct run {
    uint32_t edges[LMB_GROUP];
    bool spills;
} run;

typedef struct search {
    const uint32_t *ends;
    lmb_lines lines;
    uint32_t row_count;
    run *runs;
    uint32_t (*rows)[2];
    uint32_t run_count, edge_count;
    uint32_t *run_of_row; /* Scratch. */
} search;

static uint32_t number_of(const search *s, uint32_t particle) {
    return s->lines.numbers ? s->lines.numbers[particle] : particle;
}

static uint32_t low_end(const search *s, size_t edge) {
    uint32_t a = number_of(s, s->ends[2 * edge]), b = number_of(s, s->ends[2 * edge + 1]);
    return a < b ? a : b;
}

/* Even, so that two colours can take turns all the way round. */
static uint32_t rows_for(uint32_t number_count) { return (number_count + 2 * LMB_GROUP - 1) / (2 * LMB_GROUP) * 2; }

/* Each run starts where the last ended, which lets the colouring alternate. */
static void start_runs(search *s, uint32_t gap, uint32_t wanted) {
    for (uint32_t turn = 0; turn < 2 * s->row_count; turn++) {
        /* Chains from their heads first, and then whole loops from anywhere. */
        if (turn < s->row_count && s->run_of_row[(turn + s->row_count - gap) % s->row_count] == wanted) continue;
        for (uint32_t row = turn % s->row_count; s->run_of_row[row] == wanted; row = (row + gap) % s->row_count) {
            s->run_of_row[row] = s->run_count;
            s->rows[s->run_count][0] = row;
            s->rows[s->run_count][1] = (row + gap) % s->row_count;
            run *added = &s->runs[s->run_count++];
            added->spills = row + gap >= s->row_count;
            for (int lane = 0; lane < LMB_GROUP; lane++) added->edges[lane] = LMB_NONE;
        }
    }
}

/* Makes runs of edges whose ends are all `gap` apart. A repeated edge finds its lane full and is left out. */
static void add_runs(search *s, const uint32_t *edges, uint32_t count, uint32_t gap) {
    const uint32_t wanted = LMB_NONE - 1;
    uint32_t wanted_count = 0;
    for (uint32_t row = 0; row < s->row_count; row++) s->run_of_row[row] = LMB_NONE;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *own = &s->run_of_row[low_end(s, edges[i]) % s->row_count];
        wanted_count += *own != wanted;
        *own = wanted;
    }
    if (count / FEWEST_EDGES_IN_A_RUN < wanted_count) return;
    start_runs(s, gap, wanted);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = low_end(s, edges[i]);
        uint32_t *lane = &s->runs[s->run_of_row[low % s->row_count]].edges[low / s->row_count];
        s->edge_count += *lane == LMB_NONE;
        *lane = edges[i];
    }
}

/* If each lane holds whole lines, rows are joined only to those of the next column, and tiles are soon done with. */
static uint32_t rows_in_whole_lines(const lmb_buckets *by_gap, uint32_t row_count) {
    uint32_t line = 1, most = 0;
    for (uint32_t gap = 2; gap < row_count; gap++) {
        if (by_gap->first[gap + 1] - by_gap->first[gap] <= most) continue;
        most = by_gap->first[gap + 1] - by_gap->first[gap];
        line = gap;
    }
    uint32_t spare = (line - row_count % line) % line;
    return row_count > 4 * LMB_TILE_ROWS && spare <= row_count / ROWS_PER_SPARE ? row_count + spare : row_count;
}

static bool search_runs(search *s, uint32_t edge_count, lmb_arena *scratch, lmb_error *error) {
    s->row_count = rows_for(s->lines.count);
    uint32_t *gaps = lmb_arena_allocate(scratch, edge_count + 2 * (size_t)s->row_count, sizeof *gaps, error);
    s->runs = lmb_arena_allocate(scratch, edge_count / FEWEST_EDGES_IN_A_RUN, sizeof *s->runs, error);
    s->rows = lmb_arena_allocate(scratch, edge_count / FEWEST_EDGES_IN_A_RUN, sizeof *s->rows, error);
    if (!gaps || !s->runs || !s->rows) return false;
    s->run_of_row = gaps + edge_count;
    for (size_t e = 0; e < edge_count; e++) {
        uint32_t gap = number_of(s, s->ends[2 * e]) + number_of(s, s->ends[2 * e + 1]) - 2 * low_end(s, e);
        gaps[e] = gap < s->row_count ? gap : LMB_NONE;
    }
    lmb_buckets by_gap;
    if (!lmb_buckets_build(&by_gap, gaps, edge_count, s->row_count, scratch, error)) return false;
    uint32_t gap_count = s->row_count;
    s->row_count = rows_in_whole_lines(&by_gap, s->row_count);
    for (uint32_t gap = 1; gap < gap_count; gap++) {
        uint32_t count = by_gap.first[gap + 1] - by_gap.first[gap];
        if (count >= s->row_count) add_runs(s, by_gap.items + by_gap.first[gap], count, gap);
    }
    return true;
}

/* In the particles' own order, or else along the lines of the grid that they are found to make. */
static bool search_best(search *best, const lmb_particles_desc *p, lmb_arena *scratch, lmb_error *error) {
    *best = (search){.ends = p->edges, .lines.count = p->particle_count};
    if (!search_runs(best, p->edge_count, scratch, error)) return false;
    if (best->edge_count >= GOOD_SHARE * p->edge_count) return true;
    search found = {.ends = p->edges};
    if (!lmb_find_lines(&found.lines, p, scratch, error)) return false;
    if (found.lines.numbers && !search_runs(&found, p->edge_count, scratch, error)) return false;
    if (found.edge_count > best->edge_count) *best = found;
    return true;
}

static void deal_particles(lmb_runs *runs, const search *s, uint32_t particle_count) {
    if (!runs->row_count) return;
    for (uint32_t row = 0; row < runs->row_count; row++)
        for (int lane = 0; lane < LMB_GROUP; lane++) runs->particles[row][lane] = lmb_particle_offset(particle_count);
    for (uint32_t i = 0; i < particle_count; i++)
        runs->particles[number_of(s, i) % runs->row_count][number_of(s, i) / runs->row_count] = lmb_particle_offset(i);
}

static uint32_t keep_squares(lmb_word_pool *pool, const run *own, const lmb_particles_desc *p) {
    float squares[LMB_GROUP];
    for (size_t lane = 0; lane < LMB_GROUP; lane++) {
        size_t e = own->edges[lane];
        squares[lane] = 1;
        if (e == LMB_NONE) continue;
        lmb_vec3 span = lmb_v3_sub(p->positions[p->edges[2 * e + 1]], p->positions[p->edges[2 * e]]);
        squares[lane] = lmb_max(lmb_v3_dot(span, span), LEAST_SQUARE);
    }
    return lmb_word_pool_add(pool, squares, LMB_GROUP);
}

static uint32_t keep_weights(lmb_word_pool *pool, const run *own, const float *weights, bool *taken) {
    float row[LMB_GROUP] = {0};
    for (size_t lane = 0; lane < LMB_GROUP; lane++) {
        size_t e = own->edges[lane];
        if (e == LMB_NONE) continue;
        row[lane] = weights ? weights[e] : 1;
        taken[e] = true;
    }
    return lmb_word_pool_add(pool, row, LMB_GROUP);
}

bool lmb_find_runs(lmb_rest_shape *shape, const float *weights, bool *taken, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    search s;
    if (p->edge_count < p->particle_count) return true;
    if (!search_best(&s, p, scratch, error)) return false;
    /* Dealing out the particles would cost more than a few runs save. */
    if (s.edge_count < p->particle_count || s.edge_count < p->edge_count / 2) return true;

    lmb_runs runs = {.row_count = s.row_count, .count = s.run_count};
    const uint32_t *order = lmb_tile_runs(&runs, *s.rows, &shape->arena, scratch, error);
    runs.particles = order ? lmb_arena_allocate(&shape->arena, runs.row_count, sizeof *runs.particles, error) : NULL;
    runs.ends = runs.particles ? lmb_arena_allocate(&shape->arena, runs.count, sizeof *runs.ends, error) : NULL;
    runs.squares = runs.ends ? lmb_arena_allocate(&shape->arena, runs.count, 2 * sizeof *runs.squares, error) : NULL;
    lmb_word_pool pool;
    size_t rows = 2 * (size_t)runs.count;
    if (!runs.squares || !lmb_word_pool_start(&pool, rows, rows * LMB_GROUP, scratch, error)) return false;
    runs.weights = runs.squares + runs.count;
    deal_particles(&runs, &s, p->particle_count);
    for (size_t g = 0; g < runs.count; g++) {
        for (int end = 0; end < 2; end++)
            runs.ends[g][end] = runs.places[s.rows[order[g]][end]] * (uint32_t)(sizeof(lmb_row) / sizeof(float));
        runs.ends[g][1] += s.runs[order[g]].spills;
        runs.squares[g] = keep_squares(&pool, &s.runs[order[g]], p);
    }
    /* Apart from the squares, which each substep reads in order. */
    for (size_t g = 0; g < runs.count; g++) runs.weights[g] = keep_weights(&pool, &s.runs[order[g]], weights, taken);
    runs.values = lmb_arena_copy(&shape->arena, pool.words, pool.count, sizeof *runs.values, error);
    shape->runs = runs.values ? lmb_arena_copy(&shape->arena, &runs, 1, sizeof runs, error) : NULL;
    return shape->runs != NULL;
}
