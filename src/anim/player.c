/* The clip player: a mixer with an action for each clip, of which one plays. */
#include "anim/find.h"
#include "anim/flipbook.h"
#include "base/check.h"

#include <string.h>

struct lmb_flipbook_player {
    lmb_arena arena;
    lmb_mixer *mixer;
    lmb_action_id *actions, playing;
    uint32_t clip_count;
};

/* The mixer's nodes go by the tracks' numbers, and all but one of them are nothing. */
static bool create_mixer(lmb_flipbook_player *player, const lmb_flipbook_player_desc *desc, lmb_error *error) {
    uint32_t last = desc->clip_node;
    for (uint32_t c = 0; c < desc->clip_count; c++) {
        if (!desc->clips[c])
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_flipbook_player_desc.clips[%u] is NULL", c);
        const lmb_clip_desc *clip = lmb_clip_data(desc->clips[c]);
        for (uint32_t t = 0; t < clip->track_count; t++)
            if (clip->tracks[t].node > last) last = clip->tracks[t].node;
    }
    uint32_t limit = lmb_context_limits(desc->context).nodes;
    if (last >= limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "a track or clip_node names node %u; lmb_limits.nodes is %u", last,
                        limit);
    lmb_mixer_desc mixer = {.context = desc->context, .node_count = last + 1, .graph = desc->output.graph};
    if (mixer.graph) {
        lmb_node_id *nodes = lmb_arena_allocate(&player->arena, mixer.node_count, sizeof *nodes, error);
        if (!nodes) return false;
        nodes[desc->clip_node] = desc->output.node;
        mixer.nodes = nodes;
    } else {
        lmb_weights *weights = lmb_arena_allocate(&player->arena, mixer.node_count, sizeof *weights, error);
        if (!weights) return false;
        weights[desc->clip_node] = desc->output.weights;
        mixer.weights = weights;
    }
    player->mixer = lmb_mixer_create(&mixer, error);
    return player->mixer != NULL;
}

static bool add_actions(lmb_flipbook_player *player, const lmb_flipbook_player_desc *desc, lmb_error *error) {
    player->actions = lmb_arena_allocate(&player->arena, desc->clip_count, sizeof *player->actions, error);
    if (!player->actions) return false;
    for (uint32_t c = 0; c < desc->clip_count; c++)
        if (!lmb_mixer_add(player->mixer, &(lmb_action_desc){.clip = desc->clips[c]}, &player->actions[c], error))
            return false;
    return true;
}

lmb_flipbook_player *lmb_flipbook_player_create(const lmb_flipbook_player_desc *desc, lmb_error *error) {
    if (!desc) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_flipbook_player_desc is NULL");
        return NULL;
    }
    uint32_t weight_count;
    if (!lmb_output_count(&desc->output, &weight_count, error) ||
        !lmb_check_list("lmb_flipbook_player_desc.clips", desc->clips, desc->clip_count, error))
        return NULL;
    lmb_flipbook_player *player = lmb_allocate(desc->context, 1, sizeof *player, error);
    if (!player) return NULL;
    *player = (lmb_flipbook_player){.arena.context = desc->context, .clip_count = desc->clip_count};
    bool had_weights = lmb_output_weights(&desc->output).count > 0;
    if (lmb_output_prepare(&desc->output, weight_count, error) && create_mixer(player, desc, error) &&
        add_actions(player, desc, error))
        return player;
    if (!had_weights) lmb_node_set_weights(desc->output.graph, desc->output.node, NULL, 0, NULL);
    lmb_flipbook_player_destroy(player);
    return NULL;
}

void lmb_flipbook_player_destroy(lmb_flipbook_player *player) {
    if (!player) return;
    lmb_mixer_destroy(player->mixer);
    lmb_arena_clear(&player->arena);
    lmb_free(player->arena.context, player);
}

static const lmb_clip_desc *clip_at(const lmb_flipbook_player *player, uint32_t index) {
    return lmb_clip_data(lmb_action_data(player->mixer, player->actions[index]).clip);
}

static const char *clip_name(const void *player, uint32_t index) { return clip_at(player, index)->name; }

static uint32_t find_clip(const lmb_flipbook_player *player, const char *name) {
    for (uint32_t c = 0; name && c < player->clip_count; c++)
        if (strcmp(clip_name(player, c), name) == 0) return c;
    return LMB_NONE;
}

static bool start(lmb_flipbook_player *player, uint32_t clip, double time, double time_scale) {
    lmb_action_stop(player->mixer, player->playing);
    player->playing = (lmb_action_id){0};
    if (clip == LMB_NONE) return false;
    player->playing = player->actions[clip];
    lmb_action_settings settings = lmb_flipbook_player_data(player).settings;
    settings.time = time;
    settings.time_scale = time_scale;
    return lmb_action_set_settings(player->mixer, player->playing, &settings, NULL) &&
           lmb_action_play(player->mixer, player->playing, NULL);
}

/* Rounded, because key times are floats. */
static double frame_count(const lmb_clip_desc *clip) {
    double shortest = clip->duration;
    for (uint32_t t = 0; t < clip->track_count; t++)
        for (uint32_t k = 1; k < clip->tracks[t].key_count; k++) {
            double gap = (double)clip->tracks[t].times[k] - clip->tracks[t].times[k - 1];
            if (gap > 0 && gap < shortest) shortest = gap;
        }
    return floor(clip->duration / shortest + 0.5);
}

static bool play(lmb_flipbook_player *player, const char *name, double fps, bool as_three, lmb_error *error) {
    uint32_t index = find_clip(player, name);
    if (index == LMB_NONE) return lmb_fail_not_found("clip", name, player, player->clip_count, clip_name, error);
    if (!lmb_check_range("fps", fps, -1e9, 1e9, error)) return false;
    const lmb_clip_desc *clip = clip_at(player, index);
    double scale = 0; /* A clip of no length holds its pose. */
    if (clip->duration > 0)
        scale = as_three ? clip->track_count * fps / clip->duration : fps * clip->duration / frame_count(clip);
    return lmb_check_range("the time scale for that fps", scale, -1e9, 1e9, error) && start(player, index, 0, scale);
}

bool lmb_flipbook_player_play(lmb_flipbook_player *player, const char *name, double fps, lmb_error *error) {
    return play(player, name, fps, false, error);
}

bool lmb_flipbook_player_play_as_three(lmb_flipbook_player *player, const char *name, double fps, lmb_error *error) {
    return play(player, name, fps, true, error);
}

bool lmb_flipbook_player_switch(lmb_flipbook_player *player, const char *name, double time) {
    return start(player, find_clip(player, name), time, 1);
}

void lmb_flipbook_player_set_backward(lmb_flipbook_player *player, bool backward) {
    lmb_mixer_set_time_scale(player->mixer, backward ? -1 : 1, NULL);
}

bool lmb_flipbook_player_update(lmb_flipbook_player *player, double seconds, lmb_error *error) {
    return lmb_mixer_update(player->mixer, seconds, error);
}

lmb_action_view lmb_flipbook_player_data(const lmb_flipbook_player *player) {
    return lmb_action_data(player->mixer, player->playing);
}

lmb_mixer *lmb_flipbook_player_mixer(const lmb_flipbook_player *player) { return player->mixer; }
