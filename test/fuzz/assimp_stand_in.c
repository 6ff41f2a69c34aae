/* assimp's own faults are not ours to find. The linker prefers a program's own functions to a shared library's, so
 * limber calls these, whether it is static or shared. */
#include "targets.h"

size_t bytes_for_assimp;

#ifdef LIMBER_WITH_ASSIMP

#include <assimp/cfileio.h>
#include <assimp/cimport.h>

/* Every byte is read, for the sanitizers to check. */
static void read_through(struct aiFileIO *files, const char *name) {
    struct aiFile *file = files->OpenProc(files, name, "rb");
    if (!file) return;
    char block[4096];
    for (size_t size; (size = file->ReadProc(file, block, 1, sizeof block));) bytes_for_assimp += size;
    files->CloseProc(files, file);
}

/* NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name) */
const struct aiScene *aiImportFileExWithProperties(const char *name, unsigned steps, struct aiFileIO *files,
                                                   const struct aiPropertyStore *options) {
    (void)steps, (void)options;
    read_through(files, name);
    read_through(files, "buffer.bin");
    return NULL;
}

const char *aiGetErrorString(void) { return "assimp is left out of fuzzing"; }
/* NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name) */

#endif
