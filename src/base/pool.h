/* The built-in task system. */
#ifndef LMB_BASE_POOL_H
#define LMB_BASE_POOL_H

#include <limber/base.h>

typedef struct lmb_pool lmb_pool;

lmb_pool *lmb_pool_create(const lmb_context *context, uint32_t worker_count, lmb_error *error);
void lmb_pool_destroy(lmb_pool *pool);
/* An `lmb_tasks.run`. The pool serves one call at a time; a second caller runs its own tasks. */
void lmb_pool_run(void *user, lmb_task *task, void *data, uint32_t count);

#endif
