/* Finds a model's skin. Its header names paths inside a game, or nothing, so the pictures near it are ranked. */
#include "io/md2/md2.h"

#include "io/asset.h"
#include "io/image_read.h"
#include "io/system/system.h"

#include <string.h>

enum { MOST_NAMES = 32 /* Quake II's limit. */, MOST_CANDIDATES = 8, NAME_SIZE = 256 };

/* Best first. Below `OWN_NAME`, a rank is twice the index of a name in the header, plus 1 for another extension. */
enum { OWN_NAME = 2 * MOST_NAMES, NUMBERED, FOLDER_NAME, ANY_BODY, TEAM_BODY, UNRELATED };

/* In the order of preference. What limber renders comes late, so that it does not take a skin's place. */
static const char *const extensions[] = {".pcx", ".tga", ".bmp", ".png", ".jpg", ".jpeg", ".webp", NULL};

typedef struct candidate {
    int rank, extension;
    char name[2 * NAME_SIZE]; /* From the model's folder. */
} candidate;

typedef struct search {
    const lmb_md2 *md2;
    const char *names[MOST_NAMES]; /* The header's, with forward slashes. */
    uint32_t name_count, count;
    char own[NAME_SIZE];
    candidate best[MOST_CANDIDATES + 1];
} search;

static void copy_stem(const char *path, char stem[NAME_SIZE]) {
    const char *name = lmb_path_name(path), *dot = strrchr(name, '.');
    snprintf(stem, NAME_SIZE, "%.*s", dot ? (int)(dot - name) : NAME_SIZE - 1, name);
}

static bool is_weapon(const char *stem) {
    return lmb_starts_ignoring_case(stem, "weapon") || lmb_starts_ignoring_case(stem, "w_") ||
           lmb_starts_ignoring_case(stem, "a_grenades");
}

/* Quake II calls a player's body tris.md2, and each picture beside it is a skin, a skin's icon or a weapon's skin. */
static int rank_guess(const search *state, const char *stem, bool in_skins) {
    if (lmb_starts_ignoring_case(stem, state->own)) {
        const char *rest = stem + strlen(state->own);
        if (!rest[strspn(rest, "0123456789")]) return *rest ? NUMBERED : OWN_NAME;
    }
    bool is_body = in_skins ? !is_weapon(state->own) : lmb_equal_ignoring_case(state->own, "tris");
    if (!is_body || is_weapon(stem) || lmb_path_has_extension(stem, "_i")) return UNRELATED;
    if (lmb_equal_ignoring_case(stem, lmb_path_name(state->md2->loader->folder))) return FOLDER_NAME;
    return lmb_starts_ignoring_case(stem, "ctf_") ? TEAM_BODY : ANY_BODY;
}

static int rank_file(const search *state, const char *name, bool in_skins) {
    char stem[NAME_SIZE], named[NAME_SIZE];
    copy_stem(name, stem);
    for (int i = 0; i < (int)state->name_count; i++) {
        copy_stem(state->names[i], named);
        if (lmb_equal_ignoring_case(stem, named))
            return 2 * i + !lmb_equal_ignoring_case(name, lmb_path_name(state->names[i]));
    }
    return rank_guess(state, stem, in_skins);
}

/* Names break ties, so the result does not depend on the order of a folder's entries. */
static bool is_better(const candidate *a, const candidate *b) {
    if (a->rank != b->rank) return a->rank < b->rank;
    return a->extension != b->extension ? a->extension < b->extension : strcmp(a->name, b->name) < 0;
}

static void offer(search *state, const candidate *found) {
    uint32_t place = state->count;
    for (; place && is_better(found, &state->best[place - 1]); place--) state->best[place] = state->best[place - 1];
    state->best[place] = *found;
    state->count += state->count < MOST_CANDIDATES;
}

typedef struct listing {
    search *state;
    const char *below; /* "" for the model's own folder, or the name of its skins folder. */
} listing;

static void offer_folder(search *state, const char *below);

static void offer_entry(void *user, const char *name) {
    const listing *in = user;
    if (!*in->below && lmb_equal_ignoring_case(name, "skins")) offer_folder(in->state, name);
    candidate found = {0};
    while (extensions[found.extension] && !lmb_path_has_extension(name, extensions[found.extension])) found.extension++;
    if (!extensions[found.extension] || *name == '.') return;
    found.rank = rank_file(in->state, name, *in->below);
    snprintf(found.name, sizeof found.name, "%s%s%s", in->below, *in->below ? "/" : "", name);
    if (found.rank != UNRELATED) offer(in->state, &found);
}

static void offer_folder(search *state, const char *below) {
    char path[LMB_PATH_SIZE];
    if (snprintf(path, sizeof path, "%s/%s", state->md2->loader->folder, below) < (int)sizeof path)
        lmb_system_list(path, offer_entry, &(listing){state, below});
}

/* Forgets a failure, unless memory ran out. */
static bool shrug(lmb_loader *loader) {
    if (loader->error.code != LMB_ERROR_MEMORY) loader->error.code = LMB_OK;
    return lmb_loader_ok(loader);
}

/* A name may also lead to its file as it stands: into another subfolder, or from a game's folder as the asset root. */
static bool offer_names(search *state) {
    lmb_loader *loader = state->md2->loader;
    const lmb_md2_list *skins = &state->md2->skins;
    for (uint32_t i = 0; i < skins->count && i < MOST_NAMES; i++) {
        const char *stored = (const char *)lmb_md2_record(skins, i);
        char *name = lmb_loader_text(loader, stored, strnlen(stored, LMB_MD2_SKIN_NAME_SIZE));
        if (!name) return false;
        for (char *slash = name; (slash = strchr(slash, '\\'));) *slash = '/';
        if (!*lmb_path_name(name)) continue;
        candidate found = {.rank = 2 * (int)state->name_count, .extension = -1};
        snprintf(found.name, sizeof found.name, "%s", name);
        state->names[state->name_count++] = name;
        if (lmb_asset_find(loader, loader->path, name, LMB_ASSET_NEARBY)) offer(state, &found);
        if (!shrug(loader)) return false;
    }
    return true;
}

static const lmb_image *read_candidate(lmb_loader *loader, const candidate *chosen) {
    const char *path = lmb_asset_find(loader, loader->path, chosen->name, LMB_ASSET_NEARBY);
    const char *name = path ? lmb_loader_text(loader, lmb_path_name(path), strlen(lmb_path_name(path))) : NULL;
    return name ? lmb_image_read(loader, name, path) : NULL;
}

static bool has_skin_shape(const lmb_md2 *md2, const candidate *guess) {
    lmb_loader *loader = md2->loader;
    bool skip_pixels = loader->skip_pixels;
    loader->skip_pixels = true;
    const lmb_image *image = read_candidate(loader, guess);
    loader->skip_pixels = skip_pixels;
    if (!image) return false;
    double shape = (double)lmb_image_data(image)->width / lmb_image_data(image)->height;
    return fabs(shape * md2->skin_height / md2->skin_width - 1) < 0.02;
}

/* Among guesses, one with the proportions in the header is more likely a skin than a screenshot. */
static const lmb_image *read_best(const search *state) {
    lmb_loader *loader = state->md2->loader;
    bool is_open = state->count > 1 && state->best->rank >= OWN_NAME;
    for (uint32_t i = 0; is_open && i < state->count; i++) {
        if (has_skin_shape(state->md2, &state->best[i])) return read_candidate(loader, &state->best[i]);
        if (!shrug(loader)) return NULL;
    }
    return read_candidate(loader, state->best);
}

static const lmb_image *find_skin(const lmb_md2 *md2) {
    lmb_error *error = &md2->loader->error;
    search state = {.md2 = md2};
    copy_stem(md2->loader->path, state.own);
    if (!offer_names(&state)) return NULL;
    offer_folder(&state, "");
    const lmb_image *image = state.count ? read_best(&state) : NULL;
    if (!state.count)
        lmb_error_set(error, LMB_ERROR_FILE,
                      "no picture named like \"%s\" is in the model's folder or in skins/; give one with --skin FILE "
                      "(lmb_md2_desc.skin)",
                      state.name_count ? lmb_path_name(state.names[0]) : md2->loader->model.name);
    if (!image) lmb_error_prefix(error, "it has no skin");
    return image;
}

/* It is decoded even for a caller that will not draw, so that a damaged one is refused by every command. */
static const lmb_image *read_given_skin(lmb_loader *loader, const char *path) {
    loader->skip_pixels = false;
    const lmb_image *image = lmb_image_read_any(loader, path);
    if (!image) lmb_error_prefix(&loader->error, "skin \"%s\"", path);
    return image;
}

bool lmb_md2_read_material(const lmb_md2 *md2) {
    lmb_loader *loader = md2->loader;
    const char *given = loader->md2.skin;
    lmb_model_material *made = lmb_loader_allocate(loader, 1, sizeof *made);
    if (!made) return false;
    const lmb_image *skin = given ? read_given_skin(loader, given) : find_skin(md2);
    if (!skin && (given || !lmb_loader_tolerate(loader))) return false;
    *made = (lmb_model_material){"skin", lmb_material_default()};
    made->material.roughness = 1; /* Highlights are painted into these skins. */
    made->material.textures[LMB_TEXTURE_COLOR].image = skin;
    if (skin) made->material.color = (lmb_vec4){1, 1, 1, 1};
    loader->model.materials = made;
    loader->model.material_count = 1;
    loader->model.images = &made->material.textures[LMB_TEXTURE_COLOR].image;
    loader->model.image_count = skin != NULL;
    return true;
}
