#include "soft/lines.h"

#include "base/check.h"
#include "soft/lists.h"

/* How far from whole steps along the grid's axes an edge may end, in steps. */
#define STEP_TOLERANCE 0.4f
/* Of the angle between the two edges that a piece's axes start from. */
#define LARGEST_SQUARED_COSINE 0.5f
/* Numbers ÷ particles. Holes cost as much as particles do. */
#define MOST_ROOM 1.6

/* A particle's place in its piece of grid, and one step along each axis there. */
typedef struct site {
    int32_t at[2];
    lmb_vec3 axes[2];
    bool reached;
} site;

/* Its particles follow each other in the queue. */
typedef struct piece {
    uint32_t first, end;
    int32_t low[2], high[2];
} piece;

typedef struct walk {
    const lmb_particles_desc *p;
    lmb_buckets ends; /* Per particle: its ends of edges. */
    site *sites;
    uint32_t *queue, queued;
    piece *pieces;
    uint32_t piece_count;
} walk;

static uint32_t neighbor(const walk *w, uint32_t end) { return w->p->edges[w->ends.items[end] ^ 1]; }

static lmb_vec3 way_to(const walk *w, uint32_t particle, uint32_t end) {
    return lmb_v3_sub(w->p->positions[neighbor(w, end)], w->p->positions[particle]);
}

/* The shortest edge that does not run along `across`, or zero. */
static lmb_vec3 shortest_edge(const walk *w, uint32_t particle, lmb_vec3 across) {
    lmb_vec3 best = {0, 0, 0};
    for (uint32_t end = w->ends.first[particle]; end < w->ends.first[particle + 1]; end++) {
        lmb_vec3 way = way_to(w, particle, end);
        float squared = lmb_v3_dot(way, way), along = lmb_v3_dot(way, across);
        if (!(squared > 0) || along * along > LARGEST_SQUARED_COSINE * squared) continue;
        if (lmb_v3_is_zero(best) || squared < lmb_v3_dot(best, best)) best = way;
    }
    return best;
}

/* Whether `way` is at most one whole step along each axis, by least squares. */
static bool count_steps(const lmb_vec3 axes[2], lmb_vec3 way, int32_t steps[2]) {
    double own[2] = {lmb_v3_dot(axes[0], axes[0]), lmb_v3_dot(axes[1], axes[1])}, both = lmb_v3_dot(axes[0], axes[1]);
    double along[2] = {lmb_v3_dot(way, axes[0]), lmb_v3_dot(way, axes[1])}, determinant = own[0] * own[1] - both * both;
    for (int a = 0; a < 2; a++) {
        double exact = (along[a] * own[1 - a] - along[1 - a] * both) / determinant;
        steps[a] = (exact > 0.5) - (exact < -0.5);
        if (!(fabs(exact - steps[a]) < STEP_TOLERANCE)) return false;
    }
    return steps[0] || steps[1];
}

/* The axes came from a neighbour. Taking them afresh from the edges here lets them follow a curved grid. */
static void align_axes(const walk *w, uint32_t particle) {
    site *own = &w->sites[particle];
    lmb_vec3 sums[2] = {{0, 0, 0}, {0, 0, 0}};
    float counts[2] = {0, 0};
    for (uint32_t end = w->ends.first[particle]; end < w->ends.first[particle + 1]; end++) {
        int32_t steps[2];
        lmb_vec3 way = way_to(w, particle, end);
        if (!count_steps(own->axes, way, steps) || (steps[0] && steps[1])) continue;
        int a = steps[1] != 0;
        sums[a] = lmb_v3_add_scaled(sums[a], way, (float)steps[a]);
        counts[a]++;
    }
    for (int a = 0; a < 2; a++)
        if (counts[a] > 0) own->axes[a] = lmb_v3_scale(sums[a], 1 / counts[a]);
}

static void reach_neighbors(walk *w, uint32_t particle) {
    const site *own = &w->sites[particle];
    for (uint32_t end = w->ends.first[particle]; end < w->ends.first[particle + 1]; end++) {
        int32_t steps[2];
        site *other = &w->sites[neighbor(w, end)];
        if (other->reached || !count_steps(own->axes, way_to(w, particle, end), steps)) continue;
        *other = (site){{own->at[0] + steps[0], own->at[1] + steps[1]}, {own->axes[0], own->axes[1]}, true};
        w->queue[w->queued++] = neighbor(w, end);
    }
}

static void grow_piece(walk *w, uint32_t seed) {
    lmb_vec3 first = shortest_edge(w, seed, lmb_v3(0, 0, 0)), second = shortest_edge(w, seed, lmb_v3_unit(first));
    if (lmb_v3_is_zero(second)) return;
    piece *grown = &w->pieces[w->piece_count++];
    grown->first = w->queued;
    w->sites[seed] = (site){{0, 0}, {first, second}, true};
    w->queue[w->queued++] = seed;
    for (grown->end = grown->first; grown->end < w->queued; grown->end++) {
        uint32_t particle = w->queue[grown->end];
        align_axes(w, particle);
        reach_neighbors(w, particle);
        for (int a = 0; a < 2; a++) {
            int32_t at = w->sites[particle].at[a];
            if (at < grown->low[a]) grown->low[a] = at;
            if (at > grown->high[a]) grown->high[a] = at;
        }
    }
}

static uint32_t extent(const piece *own, int axis) { return (uint32_t)(own->high[axis] - own->low[axis]) + 1; }

/* Smaller ones are scraps, which would each leave most of a line empty. */
static bool is_kept(const walk *w, const piece *own) { return own->end - own->first > w->p->particle_count / 64; }

/* Lines run across a piece's narrower way, since each lane must hold a whole one. */
static int line_axis(const piece *own) { return extent(own, 1) < extent(own, 0); }

/* The pieces follow each other. A particle that is in none, or whose place is taken, fills the first hole. */
static void number_particles(const walk *w, uint32_t width, bool *taken, lmb_lines *lines) {
    for (uint32_t i = 0; i < w->p->particle_count; i++) lines->numbers[i] = LMB_NONE;
    uint32_t first_line = 0;
    for (const piece *own = w->pieces; own < w->pieces + w->piece_count; own++) {
        if (!is_kept(w, own)) continue;
        int along = line_axis(own);
        for (uint32_t i = own->first; i < own->end; i++) {
            const int32_t *at = w->sites[w->queue[i]].at;
            uint32_t line = first_line + (uint32_t)(at[1 - along] - own->low[1 - along]);
            uint32_t number = line * width + (uint32_t)(at[along] - own->low[along]);
            if (!taken[number]) lines->numbers[w->queue[i]] = number;
            taken[number] = true;
        }
        first_line += extent(own, 1 - along);
    }
    for (uint32_t i = 0, hole = 0; i < w->p->particle_count; i++) {
        if (lines->numbers[i] != LMB_NONE) continue;
        while (taken[hole]) hole++;
        lines->numbers[i] = hole++;
    }
}

bool lmb_find_lines(lmb_lines *lines, const lmb_particles_desc *particles, lmb_arena *scratch, lmb_error *error) {
    uint32_t count = particles->particle_count, width = 0;
    walk w = {.p = particles};
    *lines = (lmb_lines){0};
    w.sites = lmb_arena_allocate(scratch, count, sizeof *w.sites, error);
    w.queue = w.sites ? lmb_arena_allocate(scratch, count, sizeof *w.queue, error) : NULL;
    w.pieces = w.queue ? lmb_arena_allocate(scratch, count, sizeof *w.pieces, error) : NULL;
    if (!w.pieces ||
        !lmb_buckets_build(&w.ends, particles->edges, 2 * (size_t)particles->edge_count, count, scratch, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!w.sites[i].reached) grow_piece(&w, i);

    uint64_t line_count = 0;
    for (const piece *own = w.pieces; own < w.pieces + w.piece_count; own++) {
        if (!is_kept(&w, own)) continue;
        if (extent(own, line_axis(own)) > width) width = extent(own, line_axis(own));
        line_count += extent(own, 1 - line_axis(own));
    }
    if (!width || (double)(line_count * width) > MOST_ROOM * count) return true;
    lines->count = line_count * width > count ? (uint32_t)(line_count * width) : count;
    bool *taken = lmb_arena_allocate(scratch, lines->count, sizeof *taken, error);
    lines->numbers = taken ? lmb_arena_allocate(scratch, count, sizeof *lines->numbers, error) : NULL;
    if (lines->numbers) number_particles(&w, width, taken, lines);
    return lines->numbers != NULL;
}
