/* Nodes' names, packed into pages, since an allocation each would cost more than the node. A name never moves, and a
 * page is freed with its last name. */
#ifndef LMB_SCENE_NAMES_H
#define LMB_SCENE_NAMES_H

#include <limber/base.h>

/* Start one as `{.context = context}`. It holds no memory once every name is removed. */
typedef struct lmb_names {
    const lmb_context *context;
    struct lmb_name_page *filling;
} lmb_names;

/* NULL copies as "". */
const char *lmb_names_add(lmb_names *names, const char *text, lmb_error *error);
/* Holds a name that `lmb_names_add` returned once more, for the same table or, if that adds no more names, for any
 * other. Threads may share one name at once. */
const char *lmb_name_share(const char *name);
/* Takes what either of those returned. */
void lmb_names_remove(lmb_names *names, const char *name);

#endif
