#include "soft/sweep.h"

#include "base/thread.h"

#include <string.h>

/* Within a longer one, a load can pull an edge far from where it began the step. Automatic ones are shorter. */
#define LONGEST_MILD_SUBSTEP (1.0f / 400)

enum {
    ROW_GRAIN = 512,
    TILE_GRAIN = 2,
    TILES_IN_CACHE = 6, /* About 2 MB. */
    MOST_THREADS = 16
};

static const lmb_run_kernels *kernels_of(const lmb_body *body) { return LMB_PICK_SIMD(lmb_run_kernels, body->simd); }

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static void over_rows(lmb_body *body, lmb_range_task *task, lmb_team *team) {
    lmb_team_for(team, body->shape->runs->row_count, ROW_GRAIN, task, body);
}

/* A stiff edge that is solved last ends each substep at its rest length, however far it was pulled. So the runs next to
 * a strained one count as strained too. */
static void spread_strain(lmb_body *body) {
    enum { ROW_FLOATS = sizeof(lmb_row) / sizeof(float) };
    const lmb_runs runs = *body->shape->runs;
    bool *strained = body->strained_runs, *at_row = (bool *)body->scratch;
    if (body->substep_seconds > LONGEST_MILD_SUBSTEP) memset(strained, true, runs.count);
    if (!memchr(strained, true, runs.count) || !memchr(strained, false, runs.count)) return;
    memset(at_row, false, runs.row_count);
    for (uint32_t g = 0; g < runs.count; g++)
        if (strained[g]) at_row[runs.ends[g][0] / ROW_FLOATS] = at_row[runs.ends[g][1] / ROW_FLOATS] = true;
    for (uint32_t g = 0; g < runs.count; g++)
        strained[g] = at_row[runs.ends[g][0] / ROW_FLOATS] | at_row[runs.ends[g][1] / ROW_FLOATS];
}

void lmb_runs_start(lmb_body *body, lmb_team *team) {
    over_rows(body, kernels_of(body)->deal_positions, team);
    lmb_team_for(team, body->shape->runs->count, 4 * ROW_GRAIN, kernels_of(body)->span, body);
    spread_strain(body);
}

static void solve_batch(lmb_body *body, uint32_t tile, uint32_t color) {
    const uint32_t *first = body->shape->runs->first_run + (size_t)tile * body->shape->runs->color_count + color;
    if (first[0] < first[1]) kernels_of(body)->solve(body, first[0], first[1]);
}

static void solve_tile(lmb_body *body, uint32_t tile) {
    for (uint32_t color = 0; color < body->shape->runs->color_count; color++) solve_batch(body, tile, color);
}

typedef struct color_job {
    lmb_body *body;
    uint32_t color;
} color_job;

static void solve_color(void *data, uint32_t first, uint32_t end) {
    const color_job *job = data;
    for (uint32_t tile = first; tile < end; tile++) solve_batch(job->body, tile, job->color);
}

static void solve_tiles(lmb_body *body, lmb_team *team) {
    const lmb_runs *runs = body->shape->runs;
    if (team)
        for (uint32_t color = 0; color < runs->color_count; color++)
            lmb_team_for(team, runs->tile_count, TILE_GRAIN, solve_color, &(color_job){body, color});
    else
        for (uint32_t tile = 0; tile < runs->tile_count; tile++) solve_tile(body, tile);
}

void lmb_runs_solve(lmb_body *body, lmb_team *team) {
    over_rows(body, kernels_of(body)->deal_shifts, team);
    solve_tiles(body, team);
    over_rows(body, kernels_of(body)->collect_shifts, team);
}

/* A tile can take its next substep once the tiles within its lag have taken this one. So a wave crosses the tiles with
 * several substeps under way, each just behind the last, and finds them still in the cache. Threads each take a wave,
 * and follow one another in the same way. */
typedef struct waves {
    lmb_body *body;
    uint32_t substeps, count;
    lmb_atomic next;
    struct {
        lmb_atomic tiles; /* Left behind by a wave, counting on from those of all the waves before. */
        char apart[120];
    } progress[MOST_THREADS];
} waves;

static void await_wave(waves *all, uint32_t wave, uint32_t tiles) {
    uint32_t tile_count = all->body->shape->runs->tile_count;
    int64_t wanted = (int64_t)wave * tile_count + least(tiles, tile_count);
    for (uint32_t turn = 0; lmb_atomic_load(&all->progress[wave % MOST_THREADS].tiles) < wanted; turn++)
        lmb_thread_relax(turn);
}

static void run_wave(waves *all, uint32_t wave) {
    lmb_body *body = all->body;
    const lmb_runs *runs = body->shape->runs;
    uint32_t depth = (wave + 1) * all->substeps / all->count - wave * all->substeps / all->count;
    for (uint32_t front = 0; front < runs->tile_count + (depth - 1) * runs->lag; front++) {
        if (wave && front < runs->tile_count) await_wave(all, wave - 1, front + runs->lag + 1);
        for (uint32_t behind = 0; behind < depth && behind * runs->lag <= front; behind++) {
            uint32_t tile = front - behind * runs->lag;
            if (tile >= runs->tile_count) continue;
            kernels_of(body)->advance(body, tile * LMB_TILE_ROWS, least((tile + 1) * LMB_TILE_ROWS, runs->row_count));
            solve_tile(body, tile);
            if (behind + 1 == depth)
                lmb_atomic_store(&all->progress[wave % MOST_THREADS].tiles,
                                 (int64_t)wave * runs->tile_count + tile + 1);
        }
    }
}

/* Waves are claimed in order, so the one that is waited for is always running, however the host runs its tasks. */
static void run_waves(void *data, uint32_t first, uint32_t end) {
    (void)first, (void)end;
    waves *all = data;
    for (int64_t wave; (wave = lmb_atomic_add(&all->next, 1)) < all->count;) run_wave(all, (uint32_t)wave);
}

static void substep_in_waves(lmb_body *body, uint32_t count, uint32_t threads, lmb_team *team) {
    const lmb_runs *runs = body->shape->runs;
    uint32_t depth = least(TILES_IN_CACHE, runs->tile_count / threads / 2) / (runs->lag ? runs->lag : 1);
    uint32_t rounds = (count - 1) / (threads * (depth ? depth : 1)) + 1;
    waves all = {.body = body, .substeps = count, .count = least(rounds * threads, count)};
    lmb_team_for(team, threads, 1, run_waves, &all);
}

/* Rows with many holes reach past the last particle. */
static void clear_padding(lmb_body *body) {
    size_t count = body->shape->view.particles.particle_count;
    for (size_t i = count; i < (size_t)body->shape->group_count * LMB_GROUP; i++)
        body->shifts[i] = body->predicted[i] = body->velocities[i] = (lmb_vec4){0, 0, 0, 0};
}

void lmb_runs_substep(lmb_body *body, uint32_t count, lmb_team *team) {
    const lmb_runs *runs = body->shape->runs;
    uint32_t threads = team ? lmb_context_thread_count(body->arena.context) : 1;
    /* The waves that can be under way at once, with room to spare. */
    uint32_t room = least(least(runs->tile_count / (runs->lag + 1) / 2, count), MOST_THREADS);
    for (int pass = 0; pass < LMB_DEALING_PASSES; pass++) over_rows(body, kernels_of(body)->deal_motion[pass], team);
    if (threads == 1 || room > threads / 2) {
        substep_in_waves(body, count, room ? least(threads, room) : 1, team);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            lmb_team_for(team, runs->row_count, TILE_GRAIN * LMB_TILE_ROWS, kernels_of(body)->advance, body);
            solve_tiles(body, team);
        }
    }
    for (int pass = 0; pass < LMB_COLLECTING_PASSES; pass++)
        over_rows(body, kernels_of(body)->collect_motion[pass], team);
    clear_padding(body);
}
