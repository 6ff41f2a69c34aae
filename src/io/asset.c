#include "io/asset.h"

#include "io/system/system.h"

#include <errno.h>
#include <string.h>

/* How many of a foreign path's last components may still describe where the file lies beside the model. */
enum { KEPT_COMPONENTS = 4 };

typedef struct lookup {
    const lmb_loader *loader;
    char found[LMB_PATH_SIZE];
    bool exists_outside;
} lookup;

static const char *real_folder(lmb_loader *loader, const char *path, const char *role) {
    char real[LMB_PATH_SIZE];
    bool exists = lmb_system_real_path(path, real);
    if (exists && lmb_system_kind(real) == LMB_ENTRY_FOLDER)
        return lmb_arena_string(&loader->arena, real, &loader->error);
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

static bool is_allowed(const lmb_loader *loader, const char *path) {
    return is_within(path, loader->folder) || is_within(path, loader->asset_root);
}

typedef struct respelling {
    char name[LMB_PATH_SIZE];
    size_t room;
    bool found;
} respelling;

/* Among several matches the first in byte order wins, so the result does not depend on the order of a folder's entries.
 * Bytes that are not UTF-8 match as ASCII does. */
static void offer_spelling(void *user, const char *name) {
    respelling *best = user;
    size_t size = strlen(name) + 1;
    if (size > best->room || (best->found && strcmp(name, best->name) > 0)) return;
    if (!lmb_equal_ignoring_case(name, best->name) && !lmb_system_is_same_name(name, best->name)) return;
    memcpy(best->name, name, size);
    best->found = true;
}

/* Corrects the letter case of the last component of `path`, which starts at `name`. */
static bool correct_case(char *path, char *name) {
    respelling best = {.room = LMB_PATH_SIZE - (size_t)(name - path)};
    memcpy(best.name, name, strlen(name) + 1);
    *name = '\0';
    lmb_system_list(path, offer_spelling, &best);
    memcpy(name, best.name, strlen(best.name) + 1);
    return best.found;
}

/* Adds the name to the folder in `path` a component at a time, each in the case that it has on the disk. */
static bool append_in_any_case(char *path, const char *name) {
    for (size_t length;; name += length + 1) {
        size_t end = strlen(path);
        length = strcspn(name, "/");
        if (end + length + 2 > LMB_PATH_SIZE) return false;
        if (!lmb_system_is_separator(path[end - 1])) path[end++] = '/';
        snprintf(path + end, LMB_PATH_SIZE - end, "%.*s", (int)length, name);
        if (lmb_system_kind(path) == LMB_ENTRY_UNKNOWN && !correct_case(path, path + end)) return false;
        if (!name[length]) return true;
    }
}

/* The folder is the first `length` bytes of its text, and is not empty. */
static bool try_below(lookup *state, const char *folder, size_t length, const char *name) {
    char path[LMB_PATH_SIZE];
    if (length >= sizeof path) return false;
    snprintf(path, sizeof path, "%.*s", (int)length, folder);
    if (!append_in_any_case(path, name) || !lmb_system_real_path(path, state->found)) return false;
    if (is_allowed(state->loader, state->found)) return true;
    state->exists_outside = true;
    return false;
}

static bool try_in(lookup *state, const char *folder, const char *name) {
    return folder && try_below(state, folder, strlen(folder), name);
}

/* Merely looking for a file on another machine would hand it the user's credentials. */
static bool try_as_named(lookup *state, const char *folder, const char *name) {
    size_t root = lmb_system_root_length(name);
    if (!root) return try_in(state, folder, name);
    if (!lmb_system_is_remote(name) || is_allowed(state->loader, name))
        return try_below(state, name, root, name + root);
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
    if (try_as_named(&state, folder, slashed) || (!state.exists_outside && try_everywhere(&state, NULL, slashed)) ||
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
