/* The character that plays the clip it is told to: a figure with a clip player for each part. */
#include "anim/figure.h"
#include "anim/flipbook.h"
#include "base/check.h"

struct lmb_md2_character {
    lmb_figure figure;
    lmb_flipbook_player **players;
};

static bool create_players(lmb_md2_character *character, lmb_error *error) {
    lmb_figure *figure = &character->figure;
    character->players = lmb_arena_allocate(&figure->arena, figure->part_count, sizeof(lmb_flipbook_player *), error);
    if (!character->players) return false;
    for (uint32_t p = 0; p < figure->part_count; p++) {
        const lmb_model_desc *model = lmb_model_data(figure->parts[p].model);
        lmb_flipbook_player_desc desc = {.context = figure->arena.context,
                                         .output = lmb_figure_output(figure, p),
                                         .clips = model->clips,
                                         .clip_count = model->clip_count,
                                         .clip_node = figure->parts[p].model_node};
        character->players[p] = lmb_flipbook_player_create(&desc, error);
        if (!character->players[p]) return false;
    }
    return true;
}

lmb_md2_character *lmb_md2_character_create(const lmb_md2_character_desc *desc, lmb_error *error) {
    if (!desc) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_md2_character_desc is NULL");
        return NULL;
    }
    lmb_md2_character *character = lmb_allocate(desc->context, 1, sizeof *character, error);
    if (!character) return NULL;
    if (lmb_figure_build(&character->figure, desc, error) && create_players(character, error)) return character;
    lmb_md2_character_destroy(character);
    return NULL;
}

void lmb_md2_character_destroy(lmb_md2_character *character) {
    if (!character) return;
    for (uint32_t p = 0; character->players && p < character->figure.part_count; p++)
        lmb_flipbook_player_destroy(character->players[p]);
    lmb_figure_release(&character->figure);
    lmb_free(character->figure.arena.context, character);
}

lmb_md2_character_view lmb_md2_character_data(const lmb_md2_character *character) {
    lmb_md2_character_view view = lmb_figure_view(&character->figure);
    lmb_action_view body = lmb_flipbook_player_data(character->players[LMB_BODY]);
    view.animation = body.clip ? lmb_clip_data(body.clip)->name : NULL;
    view.time = body.settings.time;
    return view;
}

static void bring_weapon_into_step(lmb_md2_character *character) {
    lmb_md2_character_view view = lmb_md2_character_data(character);
    if (view.weapon != LMB_NONE)
        lmb_flipbook_player_switch(character->players[LMB_FIRST_WEAPON + view.weapon], view.animation, view.time);
}

bool lmb_md2_character_set_weapon(lmb_md2_character *character, uint32_t weapon, lmb_error *error) {
    if (!lmb_figure_set_weapon(&character->figure, weapon, error)) return false;
    if (weapon != LMB_NONE) bring_weapon_into_step(character);
    return true;
}

bool lmb_md2_character_set_skin(lmb_md2_character *character, uint32_t skin, lmb_error *error) {
    return lmb_figure_set_skin(&character->figure, skin, error);
}

void lmb_md2_character_set_wireframe(lmb_md2_character *character, bool wireframe) {
    lmb_figure_set_wireframe(&character->figure, wireframe);
}

bool lmb_md2_character_set_animation(lmb_md2_character *character, const char *name) {
    bool found = lmb_flipbook_player_switch(character->players[LMB_BODY], name, 0);
    bring_weapon_into_step(character);
    return found;
}

bool lmb_md2_character_set_playback_rate(lmb_md2_character *character, double rate, lmb_error *error) {
    double time_scale = rate == 0 ? 0 : 1 / rate;
    if (!lmb_check_number("rate", rate, error) || !lmb_check_range("1 / rate", time_scale, -1e9, 1e9, error))
        return false;
    for (uint32_t p = 0; p < character->figure.part_count; p++)
        lmb_mixer_set_time_scale(lmb_flipbook_player_mixer(character->players[p]), time_scale, NULL);
    return true;
}

/* Weapons that were put away play on, as in three.js. */
bool lmb_md2_character_update(lmb_md2_character *character, double seconds, lmb_error *error) {
    for (uint32_t p = 0; p < character->figure.part_count; p++)
        if (!lmb_flipbook_player_update(character->players[p], seconds, error)) return false;
    return true;
}
