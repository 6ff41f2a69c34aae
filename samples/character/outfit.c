#include "outfit.h"

#include "penguin.h"
#include "still.h"

#include <limber/io.h>

#include <string.h>

enum { MOST_FILES = 64 };

typedef struct outfit {
    const lmb_model *body;
    const lmb_image *skins[MOST_FILES];
    lmb_md2_weapon_desc weapons[MOST_FILES];
    uint32_t skin_count, weapon_count;
} outfit;

static lmb_error error;

static void add_penguin(outfit *o) {
    o->body = penguin_model(PENGUIN_BODY);
    for (int skin = 0; skin < PENGUIN_SKINS; skin++) o->skins[o->skin_count++] = penguin_skin(skin);
    o->weapons[o->weapon_count++].model = penguin_model(PENGUIN_FISH);
    o->weapons[o->weapon_count++].model = penguin_model(PENGUIN_LOLLIPOP);
}

static bool is_md2(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strlen(dot) == 4 && strchr("mM", dot[1]) && strchr("dD", dot[2]) && dot[3] == '2';
}

/* A player whose frames' names give no "run" may still follow Quake II's table. */
static lmb_model *load_md2(const char *path) {
    lmb_model *model = lmb_model_load(path, NULL, &error);
    require(model, &error);
    uint32_t index;
    if (lmb_model_find_clip(model, "run", &index, NULL)) return model;
    lmb_model *split = lmb_model_load(path, &(lmb_load_desc){.md2.quake2_clips = true}, NULL);
    if (split) lmb_model_unref(model);
    return split ? split : model;
}

static void add_file(outfit *o, const char *path) {
    if (!o->body || is_md2(path)) {
        const lmb_model **model = o->body ? &o->weapons[o->weapon_count++].model : &o->body;
        *model = load_md2(path);
        return;
    }
    const lmb_image **skin = o->weapon_count ? &o->weapons[o->weapon_count - 1].skin : &o->skins[o->skin_count++];
    lmb_image_unref(*skin);
    *skin = lmb_image_load(path, NULL, &error);
    require(*skin, &error);
}

/* Authors spell the crouching animations in several ways. NULL leaves the walker's own spelling. */
static const char *spelling(const lmb_model *body, const char *one, const char *another) {
    uint32_t index;
    if (lmb_model_find_clip(body, one, &index, NULL)) return one;
    return lmb_model_find_clip(body, another, &index, NULL) ? another : NULL;
}

lmb_walker *create_walker(lmb_graph *graph, char **paths, int path_count) {
    require(path_count <= MOST_FILES, &(lmb_error){.message = "there are more than 64 files"});
    outfit o = {0};
    for (int i = 0; i < path_count; i++) add_file(&o, paths[i]);
    if (!o.body) add_penguin(&o);
    lmb_walker_desc desc = {
        .character = {.graph = graph,
                      .body = o.body,
                      .skins = o.skins,
                      .skin_count = o.skin_count,
                      .weapons = o.weapons,
                      .weapon_count = o.weapon_count},
        .animations = {.crouch_move = spelling(o.body, "cwalk", "crwlk"),
                       .crouch_idle = spelling(o.body, "cstand", "crstnd"),
                       .crouch_attack = spelling(o.body, "cattack", "crattak")},
        .fps = path_count ? 10 : 14,
    };
    lmb_walker *walker = lmb_walker_create(&desc, &error);
    require(walker, &error);

    /* The walker has its own references. */
    lmb_model_unref(o.body);
    for (uint32_t s = 0; s < o.skin_count; s++) lmb_image_unref(o.skins[s]);
    for (uint32_t w = 0; w < o.weapon_count; w++)
        lmb_model_unref(o.weapons[w].model), lmb_image_unref(o.weapons[w].skin);
    return walker;
}
