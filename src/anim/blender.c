/* The flip-book blender. */
#include "anim/find.h"
#include "anim/flipbook.h"
#include "anim/frame_groups.h"
#include "base/check.h"

#include <string.h>

typedef struct animation {
    lmb_flipbook_blender_view view; /* Its `backward` is the way that time runs. */
    bool fades_backward;            /* The same, unless a mirrored loop turns at the end that it was leaving. */
    uint32_t current, last; /* The targets that it cross-fades. As in three.js they begin at 0, not at its start. */
} animation;

struct lmb_flipbook_blender {
    lmb_arena names;
    lmb_flipbook_output output;
    animation *animations;
    size_t count, capacity;
};

static bool reserve(lmb_flipbook_blender *blender, uint32_t more, lmb_error *error) {
    size_t needed = blender->count + more;
    if (needed <= blender->capacity) return true;
    size_t capacity = needed > 2 * blender->capacity ? needed : 2 * blender->capacity;
    animation *grown = lmb_allocate(blender->names.context, capacity, sizeof *grown, error);
    if (!grown) return false;
    if (blender->count) memcpy(grown, blender->animations, blender->count * sizeof *grown);
    lmb_free(blender->names.context, blender->animations);
    blender->animations = grown;
    blender->capacity = capacity;
    return true;
}

static bool append(lmb_flipbook_blender *blender, const char *name, uint32_t start, uint32_t end, double fps,
                   lmb_error *error) {
    if (!reserve(blender, 1, error)) return false;
    name = lmb_arena_string(&blender->names, name, error);
    if (!name) return false;
    lmb_flipbook_blender_settings settings = {.fps = fps, .duration = (end - start) / fps, .weight = 1};
    blender->animations[blender->count++] =
        (animation){.view = {.name = name, .start = start, .end = end, .settings = settings}};
    return true;
}

lmb_flipbook_blender *lmb_flipbook_blender_create(const lmb_flipbook_blender_desc *desc, lmb_error *error) {
    if (!desc) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_flipbook_blender_desc is NULL");
        return NULL;
    }
    uint32_t count;
    if (!lmb_output_count(&desc->output, &count, error)) return NULL;
    lmb_flipbook_blender *blender = lmb_allocate(desc->context, 1, sizeof *blender, error);
    if (!blender) return NULL;
    *blender = (lmb_flipbook_blender){.names.context = desc->context, .output = desc->output};
    if (append(blender, "__default", 0, count - 1, count, error) && lmb_output_prepare(&desc->output, count, error))
        return blender;
    lmb_flipbook_blender_destroy(blender);
    return NULL;
}

void lmb_flipbook_blender_destroy(lmb_flipbook_blender *blender) {
    if (!blender) return;
    lmb_arena_clear(&blender->names);
    lmb_free(blender->names.context, blender->animations);
    lmb_free(blender->names.context, blender);
}

static bool check_target(const lmb_flipbook_blender *blender, const char *name, uint32_t index, lmb_error *error) {
    if (!name) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the name for target %u is NULL", index);
    uint32_t count = lmb_output_weights(&blender->output).count;
    return index < count ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "\"%s\" names target %u, but there are %u weights", name, index, count);
}

bool lmb_flipbook_blender_add(lmb_flipbook_blender *blender, const char *name, uint32_t start, uint32_t end, double fps,
                              lmb_error *error) {
    return check_target(blender, name, end, error) && lmb_check_range("start", start, 0, end, error) &&
           lmb_check_rate("fps", fps, error) && append(blender, name, start, end, fps, error);
}

static bool append_group(lmb_flipbook_blender *blender, const lmb_frame_group *group, double fps, lmb_error *error) {
    uint32_t start = UINT32_MAX, end = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        if (group->targets[i] < start) start = group->targets[i];
        if (group->targets[i] > end) end = group->targets[i];
    }
    return append(blender, group->name, start, end, fps, error);
}

static bool append_groups(lmb_flipbook_blender *blender, lmb_arena *scratch, const lmb_target_name *names,
                          uint32_t name_count, double fps, lmb_error *error) {
    if (!names) {
        const lmb_mesh *mesh =
            blender->output.graph ? lmb_node_mesh(blender->output.graph, blender->output.node) : NULL;
        if (!mesh) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "names is NULL, and there is no mesh to take them from");
        names = lmb_target_names(scratch, mesh, &name_count, error);
        if (!names) return false;
    }
    for (uint32_t n = 0; n < name_count; n++)
        if (!check_target(blender, names[n].name, names[n].index, error)) return false;
    uint32_t count;
    const lmb_frame_group *groups =
        lmb_group_frames(scratch, names, name_count, lmb_flipbook_blender_word, &count, error);
    if (!groups || !reserve(blender, count, error)) return false;
    for (uint32_t g = 0; g < count; g++)
        if (!append_group(blender, &groups[g], fps, error)) return false;
    return true;
}

bool lmb_flipbook_blender_add_by_names(lmb_flipbook_blender *blender, const lmb_target_name *names, uint32_t name_count,
                                       double fps, lmb_error *error) {
    lmb_arena scratch = {.context = blender->names.context};
    size_t count = blender->count;
    bool added = lmb_check_rate("fps", fps, error) && append_groups(blender, &scratch, names, name_count, fps, error);
    if (!added) blender->count = count;
    lmb_arena_clear(&scratch);
    return added;
}

static animation *find(const lmb_flipbook_blender *blender, const char *name) {
    for (size_t a = blender->count; name && a--;)
        if (strcmp(blender->animations[a].view.name, name) == 0) return &blender->animations[a];
    return NULL;
}

const char *lmb_flipbook_blender_name(const lmb_flipbook_blender *blender, uint32_t index) {
    return index < blender->count ? blender->animations[index].view.name : NULL;
}

static const char *name_at(const void *blender, uint32_t index) { return lmb_flipbook_blender_name(blender, index); }

const char *lmb_flipbook_blender_find(const lmb_flipbook_blender *blender, const char *name, lmb_error *error) {
    const animation *found = find(blender, name);
    if (found) return found->view.name;
    lmb_fail_not_found("animation", name, blender, (uint32_t)blender->count, name_at, error);
    return NULL;
}

lmb_flipbook_blender_view lmb_flipbook_blender_data(const lmb_flipbook_blender *blender, const char *name) {
    const animation *found = find(blender, name);
    return found ? found->view : (lmb_flipbook_blender_view){.settings.duration = -1};
}

bool lmb_flipbook_blender_set_settings(lmb_flipbook_blender *blender, const char *name,
                                       const lmb_flipbook_blender_settings *settings, lmb_error *error) {
    if (!settings) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_flipbook_blender_settings is NULL");
    animation *found = find(blender, name);
    if (!found) return true;
    if (!lmb_check_number("lmb_flipbook_blender_settings.time", settings->time, error) ||
        !lmb_check_number("lmb_flipbook_blender_settings.weight", settings->weight, error))
        return false;
    lmb_flipbook_blender_view *view = &found->view;
    lmb_flipbook_blender_settings wanted = *settings;
    if (wanted.duration != view->settings.duration) {
        if (!lmb_check_rate("lmb_flipbook_blender_settings.duration", wanted.duration, error)) return false;
        wanted.fps = (view->end - view->start) / wanted.duration;
    }
    if (settings->fps != view->settings.fps) {
        if (!lmb_check_rate("lmb_flipbook_blender_settings.fps", settings->fps, error)) return false;
        wanted.fps = settings->fps;
        wanted.duration = (view->end - view->start) / wanted.fps;
    }
    view->settings = wanted;
    return true;
}

void lmb_flipbook_blender_set_weight(lmb_flipbook_blender *blender, const char *name, double weight) {
    animation *found = find(blender, name);
    if (found) found->view.settings.weight = weight;
}

void lmb_flipbook_blender_set_time(lmb_flipbook_blender *blender, const char *name, double time) {
    animation *found = find(blender, name);
    if (found) found->view.settings.time = time;
}

void lmb_flipbook_blender_set_backward(lmb_flipbook_blender *blender, const char *name, bool backward) {
    animation *found = find(blender, name);
    if (found) found->view.backward = found->fades_backward = backward;
}

bool lmb_flipbook_blender_play(lmb_flipbook_blender *blender, const char *name) {
    animation *found = find(blender, name);
    if (!found) return false;
    found->view.settings.time = 0;
    found->view.playing = true;
    return true;
}

void lmb_flipbook_blender_stop(lmb_flipbook_blender *blender, const char *name) {
    animation *found = find(blender, name);
    if (found) found->view.playing = false;
}

static void advance(animation *playing, double seconds) {
    lmb_flipbook_blender_view *view = &playing->view;
    double time = view->settings.time + (view->backward ? -seconds : seconds), duration = view->settings.duration;
    if (duration == 0) {
        time = 0;
    } else if (!view->settings.mirrored) {
        time = fmod(time, duration);
        if (time < 0) time += duration;
    } else if (time > duration || time < 0) {
        view->backward = !view->backward;
        playing->fades_backward = time > duration;
        time = time > duration ? duration : 0;
    }
    view->settings.time = time;
}

static void put(lmb_weights weights, uint32_t target, double weight) {
    if (target < weights.count) weights.values[target] = (float)weight;
}

static void cross_fade(animation *playing, lmb_weights weights) {
    const lmb_flipbook_blender_view *view = &playing->view;
    double time = view->settings.time, weight = view->settings.weight, last_frame = view->end - view->start;
    if (view->settings.duration == 0) { /* A lone frame, which has nothing to fade from. */
        put(weights, view->start, weight);
        return;
    }
    double step = view->settings.duration / (last_frame + 1), frame = floor(time / step);
    uint32_t target = view->start + (uint32_t)(frame < last_frame ? frame : last_frame);
    if (target != playing->current) {
        put(weights, playing->last, 0);
        playing->last = playing->current;
        playing->current = target;
    }
    double mix = fmod(time, step) / step;
    if (playing->fades_backward) mix = 1 - mix;
    put(weights, playing->last, (1 - mix) * weight);
    put(weights, playing->current, playing->current == playing->last ? weight : mix * weight);
}

bool lmb_flipbook_blender_update(lmb_flipbook_blender *blender, double seconds, lmb_error *error) {
    if (!lmb_check_number("seconds", seconds, error)) return false;
    lmb_weights weights = lmb_output_weights(&blender->output);
    for (size_t a = 0; a < blender->count; a++) {
        if (!blender->animations[a].view.playing) continue;
        advance(&blender->animations[a], seconds);
        cross_fade(&blender->animations[a], weights);
    }
    return true;
}
