#include "io/c_locale.h"
#include "io/system/system.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum { NAME_SIZE = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

bool lmb_system_is_separator(char c) { return c == '/'; }
size_t lmb_system_root_length(const char *path) { return *path == '/'; }
bool lmb_system_is_remote(const char *path) { return (void)path, false; }

bool lmb_system_is_same_name(const char *a, const char *b) {
    wchar_t wide_a[NAME_SIZE], wide_b[NAME_SIZE];
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), previous = uselocale(utf8);
    bool same = mbstowcs(wide_a, a, NAME_SIZE) < NAME_SIZE && mbstowcs(wide_b, b, NAME_SIZE) < NAME_SIZE &&
                wcscasecmp(wide_a, wide_b) == 0;
    uselocale(previous);
    if (utf8) freelocale(utf8);
    return same;
}

static lmb_entry_kind kind_of(const struct stat *status) {
    return S_ISREG(status->st_mode) ? LMB_ENTRY_FILE : S_ISDIR(status->st_mode) ? LMB_ENTRY_FOLDER : LMB_ENTRY_DEVICE;
}

lmb_entry_kind lmb_system_kind(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? kind_of(&status) : LMB_ENTRY_UNKNOWN;
}

bool lmb_system_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool lmb_system_real_path(const char *path, char real[LMB_PATH_SIZE]) {
    char *whole = realpath(path, NULL);
    if (!whole) return false;
    bool fits = snprintf(real, LMB_PATH_SIZE, "%s", whole) < LMB_PATH_SIZE;
    free(whole);
    if (!fits) errno = ENAMETOOLONG;
    return fits;
}

void lmb_system_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    DIR *entries = opendir(folder);
    if (!entries) return;
    for (const struct dirent *entry; (entry = readdir(entries));) visit(user, entry->d_name);
    closedir(entries);
}

lmb_entry_kind lmb_system_open_to_read(const char *path, FILE **file, uint64_t *size) {
    /* Without O_NONBLOCK, opening a named pipe waits for a writer. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) return LMB_ENTRY_UNKNOWN;
    struct stat status;
    lmb_entry_kind kind = fstat(descriptor, &status) == 0 ? kind_of(&status) : LMB_ENTRY_UNKNOWN;
    if (kind == LMB_ENTRY_FILE) {
        *size = (uint64_t)status.st_size;
        *file = fdopen(descriptor, "rb");
        if (*file) return kind;
        kind = LMB_ENTRY_UNKNOWN;
    }
    int cause = errno;
    close(descriptor);
    errno = cause;
    return kind;
}

FILE *lmb_system_open_device(const char *path) { return fopen(path, "wb"); }
bool lmb_system_may_write(const char *path) { return access(path, W_OK) == 0; }

FILE *lmb_system_create_temporary(const char *path, const char *target) {
    struct stat old;
    FILE *file = fopen(path, "wbx");
    /* Some file systems have no permissions. */
    if (file && stat(target, &old) == 0) (void)fchmod(fileno(file), old.st_mode & 0777);
    return file;
}

bool lmb_system_replace(const char *temporary, const char *target) { return rename(temporary, target) == 0; }
void lmb_system_remove(const char *path) { remove(path); }
unsigned long lmb_system_process_id(void) { return (unsigned long)getpid(); }
void lmb_system_lock(void) { pthread_mutex_lock(&lock); }
void lmb_system_unlock(void) { pthread_mutex_unlock(&lock); }

bool lmb_c_locale_enter(lmb_c_locale *guard, lmb_error *error) {
    guard->own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!guard->own) return LMB_FAIL(error, LMB_ERROR_SYSTEM, "cannot switch to the \"C\" locale");
    guard->previous = uselocale(guard->own);
    return true;
}

void lmb_c_locale_leave(lmb_c_locale *guard) {
    uselocale(guard->previous);
    freelocale(guard->own);
}
#endif
