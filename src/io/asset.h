/* Files that a model names. A model may come from anyone, so they must lie in its folder or the asset root. */
#ifndef LIMBER_IO_ASSET_H
#define LIMBER_IO_ASSET_H

#include "io/loader.h"

typedef enum lmb_asset_search {
    LMB_ASSET_AS_NAMED, /* Forgives only backslashes and letter case, for data that must be the right file. */
    LMB_ASSET_NEARBY    /* Also tries the name without its leading folders, which may be another machine's. */
} lmb_asset_search;

/* Fills in the loader's `folder` and `asset_root`. `asset_root` may be NULL. */
bool lmb_asset_set_folders(lmb_loader *loader, const char *asset_root);

/* The path of the file that the file at `named_in` calls `name`. It lasts as long as the loader. A failure quotes the
 * name. */
const char *lmb_asset_find(lmb_loader *loader, const char *named_in, const char *name, lmb_asset_search search);
/* Reads what `lmb_asset_find` gave, counting it against the decoded limit. Free `bytes->data` with `lmb_free`. */
bool lmb_asset_read(lmb_loader *loader, const char *path, lmb_bytes *bytes);

#endif
