#include "io/asset.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

/* How many of a foreign path's last components may still describe where the file lies beside the model. */
enum { KEPT_COMPONENTS = 4 };

typedef struct lookup {
    const lmb_loader *loader;
    char found[PATH_MAX];
    bool exists_outside;
} lookup;

static const char *real_folder(lmb_loader *loader, const char *path, const char *role) {
    char real[PATH_MAX];
    struct stat status;
    bool exists = realpath(path, real) && stat(real, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) return lmb_arena_string(&loader->arena, real, &loader->error);
    lmb_error_set(&loader->error, LMB_ERROR_FILE, "%s \"%s\": %s", role, path, strerror(exists ? ENOTDIR : errno));
    return NULL;
}

bool lmb_asset_set_folders(lmb_loader *loader, const char *asset_root) {
    const char *folder = lmb_path_beside(&loader->arena, loader->path, ".", &loader->error);
    if (folder) loader->folder = real_folder(loader, folder, "its folder");
    if (loader->folder && asset_root) loader->asset_root = real_folder(loader, asset_root, "the asset root");
    return lmb_loader_ok(loader);
}

static bool is_within(const char *path, const char *folder) {
    if (!folder) return false;
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length] || folder[length - 1] == '/');
}

/* By the thread's locale. Bytes that are not text in it match as ASCII does. */
static bool is_same_name(const char *a, const char *b) {
    wchar_t wide_a[NAME_MAX + 1], wide_b[NAME_MAX + 1];
    return lmb_equal_ignoring_case(a, b) ||
           (mbstowcs(wide_a, a, NAME_MAX + 1) <= NAME_MAX && mbstowcs(wide_b, b, NAME_MAX + 1) <= NAME_MAX &&
            wcscasecmp(wide_a, wide_b) == 0);
}

/* Corrects the letter case of the last component of `path`, which starts at `name`. Among several matches the first in
 * byte order wins, so the result does not depend on the order of the folder's entries. */
static bool correct_case(char *path, char *name) {
    char first = *name;
    *name = '\0';
    DIR *folder = opendir(path);
    *name = first;
    if (!folder) return false;
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), previous = uselocale(utf8);
    size_t room = PATH_MAX - (size_t)(name - path);
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        size_t size = strlen(entry->d_name) + 1;
        if (size > room || !is_same_name(entry->d_name, name) || (found && strcmp(entry->d_name, name) > 0)) continue;
        memcpy(name, entry->d_name, size);
        found = true;
    }
    uselocale(previous);
    if (utf8) freelocale(utf8);
    closedir(folder);
    return found;
}

/* Adds the name to the folder in `path` a component at a time, each in the case that it has on the disk. */
static bool append_in_any_case(char *path, const char *name) {
    for (size_t length;; name += length + 1) {
        size_t end = strlen(path);
        struct stat status;
        length = strcspn(name, "/");
        if (end + length + 2 > PATH_MAX) return false;
        snprintf(path + end, PATH_MAX - end, "/%.*s", (int)length, name);
        if (stat(path, &status) != 0 && !correct_case(path, path + end + 1)) return false;
        if (!name[length]) return true;
    }
}

static bool try_in(lookup *state, const char *folder, const char *name) {
    char path[PATH_MAX];
    if (!folder || snprintf(path, sizeof path, "%s", folder) >= (int)sizeof path) return false;
    if (!append_in_any_case(path, name) || !realpath(path, state->found)) return false;
    if (is_within(state->found, state->loader->folder) || is_within(state->found, state->loader->asset_root))
        return true;
    state->exists_outside = true;
    return false;
}

static bool try_everywhere(lookup *state, const char *folder, const char *name) {
    const lmb_loader *loader = state->loader;
    return try_in(state, folder, name) || try_in(state, loader->folder, name) ||
           try_in(state, loader->asset_root, name);
}

static bool try_tails(lookup *state, const char *folder, const char *name) {
    int components = 0;
    for (const char *c = name; *c; c++) components += *c == '/';
    for (const char *slash = name; (slash = strchr(slash, '/')); components--)
        if (*++slash && components <= KEPT_COMPONENTS && try_everywhere(state, folder, slash)) return true;
    return false;
}

static bool is_url(const char *name) {
    size_t scheme = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return scheme > 1 && strncmp(name + scheme, "://", 3) == 0; /* One letter is a drive. */
}

const char *lmb_asset_find(lmb_loader *loader, const char *named_in, const char *name, lmb_asset_search search) {
    lmb_error *error = &loader->error;
    const char *local = strncmp(name, "file://", 7) == 0 ? name + 7 : name;
    if (is_url(local)) {
        lmb_error_set(error, LMB_ERROR_FILE, "\"%s\" is a URL, and limber reads nothing over a network", name);
        return NULL;
    }
    char *slashed = lmb_arena_string(&loader->arena, local, error);
    const char *folder = slashed ? lmb_path_beside(&loader->arena, named_in, ".", error) : NULL;
    if (!folder) return NULL;
    for (char *c = slashed; (c = strchr(c, '\\'));) *c = '/';

    lookup state = {.loader = loader};
    if (try_in(&state, slashed[0] == '/' ? "" : folder, slashed) ||
        (!state.exists_outside && try_everywhere(&state, NULL, slashed)) ||
        (search == LMB_ASSET_NEARBY && try_tails(&state, folder, slashed)))
        return lmb_arena_string(&loader->arena, state.found, error);
    if (state.exists_outside)
        lmb_error_set(error, LMB_ERROR_FILE,
                      "\"%s\" is outside the model's folder%s; allow a folder that holds it with --asset-root DIR "
                      "(lmb_load_desc.asset_root)",
                      name, loader->asset_root ? " and the asset root" : "");
    else
        lmb_error_set(error, LMB_ERROR_FILE, "\"%s\" is missing: no such file in the model's folder%s", name,
                      loader->asset_root ? " or the asset root" : "");
    return NULL;
}

bool lmb_asset_read(lmb_loader *loader, const char *path, lmb_bytes *bytes) {
    if (lmb_file_read(loader->context, path, bytes, &loader->error) && lmb_loader_spend(loader, bytes->size, 1))
        return true;
    lmb_free(loader->context, bytes->data);
    *bytes = (lmb_bytes){0};
    lmb_error_prefix(&loader->error, "\"%s\"", lmb_path_name(path));
    return false;
}
