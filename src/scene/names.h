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
/* Takes what `lmb_names_add` returned. */
void lmb_names_remove(lmb_names *names, const char *name);

#endif
