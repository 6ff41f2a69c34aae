#include "base/work.h"

#include "base/thread.h"

void lmb_work_post(lmb_work *work, lmb_task *task, void *data, uint32_t count) {
    work->task = task;
    work->data = data;
    work->first = lmb_atomic_load(&work->posted);
    lmb_atomic_add(&work->posted, count);
}

bool lmb_work_is_waiting(lmb_work *work) { return lmb_atomic_load(&work->claimed) < lmb_atomic_load(&work->posted); }

bool lmb_work_help(lmb_work *work) {
    for (bool ran = false;;) {
        int64_t next = lmb_atomic_load(&work->claimed);
        if (next >= lmb_atomic_load(&work->posted)) return ran;
        if (!lmb_atomic_replace(&work->claimed, next, next + 1)) continue;
        /* The batch cannot be replaced while this task is unfinished, so its fields are safe to read. */
        work->task(work->data, (uint32_t)(next - work->first));
        lmb_atomic_add(&work->finished, 1);
        ran = true;
    }
}

void lmb_work_finish(lmb_work *work) {
    lmb_work_help(work);
    int64_t posted = lmb_atomic_load(&work->posted);
    for (uint32_t turn = 0; lmb_atomic_load(&work->finished) < posted; turn++) lmb_thread_relax(turn);
}
