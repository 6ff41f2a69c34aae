#ifndef LMB_ANIM_FIND_H
#define LMB_ANIM_FIND_H

#include <limber/base.h>

/* NULL for an item that cannot be chosen. */
typedef const char *lmb_name_at(const void *items, uint32_t index);

/* Says that no item has that name, lists those that there are, and returns false. */
bool lmb_fail_not_found(const char *kind, const char *name, const void *items, uint32_t count, lmb_name_at *name_at,
                        lmb_error *error);

#endif
