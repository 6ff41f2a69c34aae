/* Files for tests: scratch ones they write, and outside ones they may have to do without. Returned paths last until the
 * program ends. */
#ifndef TEST_SUPPORT_FILES_H
#define TEST_SUPPORT_FILES_H

#include <stddef.h>

/* For `main`. Without what it names, the program exits as skipped, or as failed when CI=true. */
void require_shared_models(void);
void require_assimp_models(void);
void require_node_judges(void);

/* Beneath ../shared/models, which it requires. */
const char *shared_model(const char *name);
/* Of Debian's assimp-testmodels. */
const char *assimp_model(const char *name);
/* In a folder of this program's own, removed when it ends. */
const char *scratch_path(const char *name);
/* These write `scratch_path(name)`, making its folders, and return it. */
const char *scratch_bytes(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);
/* The whole file with a NUL after it, to `free`; NULL if it cannot be opened. `size` may be NULL. */
char *read_whole_file(const char *path, size_t *size);

#endif
