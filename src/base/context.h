#ifndef LMB_BASE_CONTEXT_H
#define LMB_BASE_CONTEXT_H

#include <limber/base.h>

struct lmb_context {
    lmb_context_desc desc; /* With the defaults filled in, and `tasks` pointing at the pool if there is one. */
    struct lmb_pool *pool;
};

#endif
