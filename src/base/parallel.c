#include "base/parallel.h"

#include "base/context.h"
#include "base/thread.h"
#include "base/work.h"

/* More pieces than threads, so that uneven items or a late thread do not hold up the rest. */
enum { PIECES_PER_THREAD = 16 };

typedef struct split_loop {
    lmb_range_task *task;
    void *data;
    uint32_t count, piece_size, piece_count;
    lmb_atomic next_piece;
} split_loop;

static uint32_t divide_up(uint32_t value, uint32_t divisor) { return value / divisor + (value % divisor != 0); }

static split_loop split(uint32_t count, uint32_t grain, uint32_t most_pieces, lmb_range_task *task, void *data) {
    uint32_t piece_size = divide_up(divide_up(count, grain), most_pieces) * grain;
    return (split_loop){task, data, count, piece_size, divide_up(count, piece_size), {0}};
}

static void run_piece(void *data, uint32_t piece) {
    const split_loop *loop = data;
    uint32_t first = piece * loop->piece_size;
    loop->task(loop->data, first, loop->count - first > loop->piece_size ? first + loop->piece_size : loop->count);
}

static void run_pieces(void *data, uint32_t thread) {
    (void)thread;
    split_loop *loop = data;
    for (int64_t piece; (piece = lmb_atomic_add(&loop->next_piece, 1)) < loop->piece_count;)
        run_piece(loop, (uint32_t)piece);
}

void lmb_parallel_for(const lmb_context *context, uint32_t count, uint32_t grain, lmb_range_task *task, void *data) {
    uint32_t threads = lmb_context_thread_count(context);
    if (threads == 1 || count / 2 < grain) {
        if (count) task(data, 0, count);
        return;
    }
    split_loop loop = split(count, grain, threads * PIECES_PER_THREAD, task, data);
    if (threads > loop.piece_count) threads = loop.piece_count;
    context->desc.tasks.run(context->desc.tasks.user, run_pieces, &loop, threads);
}

struct lmb_team {
    lmb_work work;
    void (*lead)(lmb_team *team, void *data);
    void *data;
    uint32_t size;
    lmb_atomic arrived, dismissed;
};

/* The first to arrive leads, and never waits for a thread that has not taken work. So this finishes even if the host
 * runs the tasks one after another. */
static void join_team(void *data, uint32_t thread) {
    (void)thread;
    lmb_team *team = data;
    if (lmb_atomic_add(&team->arrived, 1) == 0) {
        team->lead(team, team->data);
        lmb_atomic_store(&team->dismissed, 1);
    }
    for (uint32_t turn = 0; !lmb_atomic_load(&team->dismissed); turn++) {
        if (lmb_work_help(&team->work)) turn = 0;
        lmb_thread_relax(turn);
    }
}

void lmb_team_run(const lmb_context *context, void (*lead)(lmb_team *team, void *data), void *data) {
    lmb_team team = {.lead = lead, .data = data, .size = lmb_context_thread_count(context)};
    if (team.size == 1)
        lead(NULL, data);
    else
        context->desc.tasks.run(context->desc.tasks.user, join_team, &team, team.size);
}

void lmb_team_for(lmb_team *team, uint32_t count, uint32_t grain, lmb_range_task *task, void *data) {
    if (!team || count / 2 < grain) {
        if (count) task(data, 0, count);
        return;
    }
    /* One piece a thread: the leader then tends to get the same items in every loop, and keeps them in its cache. */
    split_loop loop = split(count, grain, team->size, task, data);
    lmb_work_post(&team->work, run_piece, &loop, loop.piece_count);
    lmb_work_finish(&team->work);
}
