#include "base/pool.h"

#include <limber/support.h>

#include "base/thread.h"
#include "base/work.h"

#if LMB_HAS_THREADS
/* A frame posts several batches in quick succession, and waking a thread costs more than most gaps between them. */
enum { TURNS_BEFORE_SLEEPING = 400 };

struct lmb_pool {
    lmb_work work;
    const lmb_context *context;
    lmb_atomic in_use, sleepers, stopping;
    lmb_monitor monitor;
    uint32_t worker_count;
    lmb_thread workers[];
};

static void sleep_until_needed(lmb_pool *pool) {
    lmb_monitor_lock(&pool->monitor);
    lmb_atomic_add(&pool->sleepers, 1);
    while (!lmb_work_is_waiting(&pool->work) && !lmb_atomic_load(&pool->stopping)) lmb_monitor_wait(&pool->monitor);
    lmb_atomic_add(&pool->sleepers, -1);
    lmb_monitor_unlock(&pool->monitor);
}

static void serve(void *data) {
    lmb_pool *pool = data;
    for (uint32_t turn = 0; !lmb_atomic_load(&pool->stopping); turn++) {
        if (lmb_work_help(&pool->work)) turn = 0;
        lmb_thread_relax(turn);
        if (turn == TURNS_BEFORE_SLEEPING) {
            sleep_until_needed(pool);
            turn = 0;
        }
    }
}

static void wake_workers(lmb_pool *pool) {
    if (!lmb_atomic_load(&pool->sleepers)) return;
    lmb_monitor_lock(&pool->monitor);
    lmb_monitor_wake_all(&pool->monitor);
    lmb_monitor_unlock(&pool->monitor);
}

lmb_pool *lmb_pool_create(const lmb_context *context, uint32_t worker_count, lmb_error *error) {
    lmb_pool *pool = lmb_allocate(context, 1, sizeof *pool + worker_count * sizeof(lmb_thread), error);
    if (!pool) return NULL;
    pool->context = context;
    lmb_monitor_init(&pool->monitor);
    for (; pool->worker_count < worker_count; pool->worker_count++) {
        lmb_thread *worker = &pool->workers[pool->worker_count];
        *worker = (lmb_thread){.run = serve, .data = pool};
        if (!lmb_thread_start(worker)) {
            lmb_error_set(error, LMB_ERROR_SYSTEM, "the system would start only %u of %u threads",
                          pool->worker_count + 1, worker_count + 1);
            lmb_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void lmb_pool_destroy(lmb_pool *pool) {
    if (!pool) return;
    lmb_atomic_store(&pool->stopping, 1);
    wake_workers(pool);
    for (uint32_t i = 0; i < pool->worker_count; i++) lmb_thread_join(&pool->workers[i]);
    lmb_monitor_destroy(&pool->monitor);
    lmb_free(pool->context, pool);
}

void lmb_pool_run(void *user, lmb_task *task, void *data, uint32_t count) {
    lmb_pool *pool = user;
    if (!lmb_atomic_replace(&pool->in_use, 0, 1)) {
        for (uint32_t i = 0; i < count; i++) task(data, i);
        return;
    }
    lmb_work_post(&pool->work, task, data, count);
    wake_workers(pool);
    lmb_work_finish(&pool->work);
    lmb_atomic_store(&pool->in_use, 0);
}
#endif
