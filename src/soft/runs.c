#include "soft/runs.h"

#include "soft/coloring.h"
#include "soft/lists.h"

/* An emptier run is slower than gathering its edges, and so is dealing out the particles for a few runs. */
enum { FEWEST_EDGES_IN_A_RUN = 10 };

typedef struct run {
    uint32_t edges[LMB_GROUP];
    bool spills;
} run;

typedef struct search {
    const uint32_t *ends;
    uint32_t row_count;
    run *runs;
    uint32_t (*rows)[2];
    uint32_t run_count, edge_count;
    uint32_t *lanes_of_row; /* Scratch: a bit per lane; zero between uses. */
    uint32_t *run_of_row;
} search;

static uint32_t low_end(const uint32_t *ends, size_t edge) {
    return ends[2 * edge] < ends[2 * edge + 1] ? ends[2 * edge] : ends[2 * edge + 1];
}

static uint32_t bit_count(uint32_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

/* Makes runs of edges whose ends are all `gap` apart. A repeated edge finds its lane full and is left out. */
static void add_runs(search *s, const uint32_t *edges, uint32_t count, uint32_t gap) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = low_end(s->ends, edges[i]);
        s->lanes_of_row[low % s->row_count] |= 1u << low / s->row_count;
        s->run_of_row[low % s->row_count] = LMB_NONE;
    }
    for (uint32_t row = 0; row < s->row_count; row++) {
        if (bit_count(s->lanes_of_row[row]) >= FEWEST_EDGES_IN_A_RUN) {
            s->run_of_row[row] = s->run_count;
            s->rows[s->run_count][0] = row;
            s->rows[s->run_count][1] = (row + gap) % s->row_count;
            run *added = &s->runs[s->run_count++];
            added->spills = row + gap >= s->row_count;
            for (int lane = 0; lane < LMB_GROUP; lane++) added->edges[lane] = LMB_NONE;
            s->edge_count += bit_count(s->lanes_of_row[row]);
        }
        s->lanes_of_row[row] = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = low_end(s->ends, edges[i]), index = s->run_of_row[low % s->row_count];
        if (index != LMB_NONE) s->runs[index].edges[low / s->row_count] = edges[i];
    }
}

static bool search_runs(search *s, uint32_t edge_count, lmb_arena *scratch, lmb_error *error) {
    uint32_t *gaps = lmb_arena_allocate(scratch, (size_t)edge_count + 2 * (size_t)s->row_count, sizeof *gaps, error);
    s->runs = lmb_arena_allocate(scratch, edge_count / FEWEST_EDGES_IN_A_RUN, sizeof *s->runs, error);
    s->rows = lmb_arena_allocate(scratch, edge_count / FEWEST_EDGES_IN_A_RUN, sizeof *s->rows, error);
    if (!gaps || !s->runs || !s->rows) return false;
    s->lanes_of_row = gaps + edge_count;
    s->run_of_row = s->lanes_of_row + s->row_count;
    for (size_t e = 0; e < edge_count; e++) {
        uint32_t gap = s->ends[2 * e] + s->ends[2 * e + 1] - 2 * low_end(s->ends, e);
        gaps[e] = gap < s->row_count ? gap : LMB_NONE;
    }
    lmb_buckets by_gap;
    if (!lmb_buckets_build(&by_gap, gaps, edge_count, s->row_count, scratch, error)) return false;
    for (uint32_t gap = 1; gap < s->row_count; gap++) {
        uint32_t count = by_gap.first[gap + 1] - by_gap.first[gap];
        if (count >= s->row_count) add_runs(s, by_gap.items + by_gap.first[gap], count, gap);
    }
    return true;
}

uint32_t *lmb_find_runs(lmb_rest_shape *shape, bool *taken, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    search s = {.ends = p->edges, .row_count = shape->group_count};
    if (!search_runs(&s, p->edge_count, scratch, error)) return NULL;
    if (s.edge_count < p->particle_count) s.run_count = 0;

    /* Colouring rows as if they were particles sorts the runs; each then becomes a group of its own. */
    lmb_colors *colors = &shape->run_colors;
    uint32_t *sorted = lmb_color_constraints(shape, (uint32_t *)s.rows, s.run_count, 2, 1, colors, scratch, error);
    uint32_t *order = sorted ? lmb_arena_allocate(scratch, s.run_count, sizeof s.runs->edges, error) : NULL;
    shape->run_rows = order ? lmb_arena_allocate(&shape->arena, s.run_count, sizeof *shape->run_rows, error) : NULL;
    if (!shape->run_rows) return NULL;
    for (size_t g = 0; g < s.run_count; g++) {
        const run *own = &s.runs[sorted[g]];
        colors->lanes[g] = LMB_GROUP;
        shape->run_rows[g][0] = s.rows[sorted[g]][0] * 4 * LMB_GROUP;
        shape->run_rows[g][1] = s.rows[sorted[g]][1] * 4 * LMB_GROUP + own->spills;
        for (size_t lane = 0; lane < LMB_GROUP; lane++) {
            order[g * LMB_GROUP + lane] = own->edges[lane];
            if (own->edges[lane] != LMB_NONE) taken[own->edges[lane]] = true;
        }
    }
    return order;
}
