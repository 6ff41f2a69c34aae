/* One batch of tasks at a time, posted by one thread and taken by any. */
#ifndef LMB_BASE_WORK_H
#define LMB_BASE_WORK_H

#include <limber/base.h>

#include "base/atomic.h"

/* The counters only ever rise, across batches, so a thread that was asleep cannot claim a task of a batch long gone. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): `finished` has a cache line to itself on purpose. */
typedef struct lmb_work {
    lmb_task *task;
    void *data;
    int64_t first;
    lmb_atomic posted, claimed;
    _Alignas(64) lmb_atomic finished;
} lmb_work;

void lmb_work_post(lmb_work *work, lmb_task *task, void *data, uint32_t count);
bool lmb_work_is_waiting(lmb_work *work);
/* Runs tasks until none is left to claim. True if it ran any. */
bool lmb_work_help(lmb_work *work);
/* For the poster: helps, then waits for the tasks that others took. */
void lmb_work_finish(lmb_work *work);

#endif
