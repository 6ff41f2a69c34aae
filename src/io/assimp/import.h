/* Running assimp on bytes that are already in memory. It can open nothing else. */
#ifndef LIMBER_IO_ASSIMP_IMPORT_H
#define LIMBER_IO_ASSIMP_IMPORT_H

#include "io/loader.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

typedef struct lmb_import_desc {
    const char *name; /* Its extension picks the importer. */
    lmb_bytes bytes;
    lmb_bytes buffer;   /* What it may open as `LMB_IMPORT_BUFFER`. */
    bool collada_names; /* Call nodes by their names, which may repeat, and not by their ids. */
} lmb_import_desc;

#define LMB_IMPORT_BUFFER "buffer.bin"

/* A scene as the importer leaves it, to free with `aiReleaseImport`. The error gives only assimp's cause. */
const struct aiScene *lmb_import(const lmb_import_desc *desc, lmb_error *error);

#endif
