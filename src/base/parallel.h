/* Splitting loops among the context's threads. Which thread gets which items is not fixed, so an item's result must not
 * depend on it. Loops may nest. */
#ifndef LMB_BASE_PARALLEL_H
#define LMB_BASE_PARALLEL_H

#include <limber/base.h>

typedef void lmb_range_task(void *data, uint32_t first, uint32_t end);

/* Covers [0, count) with ranges that start at multiples of `grain`, the least work worth handing to a thread. */
void lmb_parallel_for(const lmb_context *context, uint32_t count, uint32_t grain, lmb_range_task *task, void *data);

/* The context's threads, held together for a run of many short loops, each of which would cost less than a trip through
 * the host's task system. One thread leads and the others help with its loops.
 *
 * Within a team, use only `lmb_team_for`. A host that runs other tasks while it waits could start a helper on top of
 * the leader, and that helper would wait for ever. */
typedef struct lmb_team lmb_team;

void lmb_team_run(const lmb_context *context, void (*lead)(lmb_team *team, void *data), void *data);
/* As `lmb_parallel_for`, for the leader. A NULL team is the calling thread alone. */
void lmb_team_for(lmb_team *team, uint32_t count, uint32_t grain, lmb_range_task *task, void *data);

#endif
