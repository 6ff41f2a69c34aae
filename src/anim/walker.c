/* The character that controls move: a figure with a blender for each part. */
#include "anim/figure.h"
#include "anim/flipbook.h"
#include "anim/steering.h"
#include "base/exact.h"
#include "scene/graph.h"

enum { DEFAULT_FPS = 6 };

/* Its names are the body's blender's own, so they compare as pointers. NULL is none. */
struct lmb_walker {
    lmb_figure figure;
    lmb_flipbook_blender **blenders;
    lmb_walker_animations animations;
    lmb_walk_settings settings;
    double x, z; /* The root's, with the digits that its floats drop. */
    const char *active, *previous;
    uint32_t blend_updates_left;
};

/* For a model whose frames' names say nothing, and that was split into clips by a table. */
static bool add_clips_without_words(lmb_flipbook_blender *blender, const lmb_figure_part *part, double fps,
                                    lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(part->model);
    uint32_t last_target = lmb_flipbook_blender_data(blender, lmb_flipbook_blender_name(blender, 0)).end;
    for (uint32_t c = 0; c < model->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(model->clips[c]);
        uint32_t start = LMB_NONE, end = 0;
        for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
            bool is_frame = track->channel == LMB_CHANNEL_WEIGHTS && track->weight_count == 1;
            if (!is_frame || track->node != part->model_node || track->first_weight > last_target) continue;
            if (track->first_weight < start) start = track->first_weight;
            if (track->first_weight > end) end = track->first_weight;
        }
        if (start != LMB_NONE && !lmb_flipbook_blender_find(blender, clip->name, NULL) &&
            !lmb_flipbook_blender_add(blender, clip->name, start, end, fps, error))
            return false;
    }
    return true;
}

static bool create_blenders(lmb_walker *walker, double fps, lmb_error *error) {
    lmb_figure *figure = &walker->figure;
    walker->blenders = lmb_arena_allocate(&figure->arena, figure->part_count, sizeof(lmb_flipbook_blender *), error);
    if (!walker->blenders) return false;
    for (uint32_t p = 0; p < figure->part_count; p++) {
        lmb_flipbook_blender_desc desc = {.context = figure->arena.context, .output = lmb_figure_output(figure, p)};
        walker->blenders[p] = lmb_flipbook_blender_create(&desc, error);
        if (!walker->blenders[p] || !lmb_flipbook_blender_add_by_names(walker->blenders[p], NULL, 0, fps, error) ||
            !add_clips_without_words(walker->blenders[p], &figure->parts[p], fps, error))
            return false;
    }
    return true;
}

static bool resolve_name(const lmb_flipbook_blender *body, const char *field, const char **name, const char *usual,
                         lmb_error *error) {
    bool required = *name && **name;
    *name = lmb_flipbook_blender_find(body, *name ? *name : usual, required ? error : NULL);
    if (*name || !required) return true;
    lmb_error_prefix(error, "lmb_walker_animations.%s", field);
    return false;
}

static bool resolve_names(const lmb_flipbook_blender *body, lmb_walker_animations *names, lmb_error *error) {
    return resolve_name(body, "move", &names->move, "run", error) &&
           resolve_name(body, "idle", &names->idle, "stand", error) &&
           resolve_name(body, "jump", &names->jump, "jump", error) &&
           resolve_name(body, "attack", &names->attack, "attack", error) &&
           resolve_name(body, "crouch_move", &names->crouch_move, "crwalk", error) &&
           resolve_name(body, "crouch_idle", &names->crouch_idle, "crstand", error) &&
           resolve_name(body, "crouch_attack", &names->crouch_attack, "crattack", error);
}

lmb_walker *lmb_walker_create(const lmb_walker_desc *desc, lmb_error *error) {
    if (!desc) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_walker_desc is NULL");
        return NULL;
    }
    lmb_walker *walker = lmb_allocate(desc->character.context, 1, sizeof *walker, error);
    if (!walker) return NULL;
    *walker = (lmb_walker){.animations = desc->animations, .settings = lmb_steering_default()};
    if (lmb_figure_build(&walker->figure, &desc->character, error) &&
        create_blenders(walker, desc->fps == 0 ? DEFAULT_FPS : desc->fps, error) &&
        resolve_names(walker->blenders[LMB_BODY], &walker->animations, error))
        return walker;
    lmb_walker_destroy(walker);
    return NULL;
}

void lmb_walker_destroy(lmb_walker *walker) {
    if (!walker) return;
    for (uint32_t p = 0; walker->blenders && p < walker->figure.part_count; p++)
        lmb_flipbook_blender_destroy(walker->blenders[p]);
    lmb_figure_release(&walker->figure);
    lmb_free(walker->figure.arena.context, walker);
}

lmb_md2_character_view lmb_walker_data(const lmb_walker *walker) {
    lmb_md2_character_view view = lmb_figure_view(&walker->figure);
    view.animation = walker->active;
    view.time = lmb_flipbook_blender_data(walker->blenders[LMB_BODY], walker->active).settings.time;
    return view;
}

/* NULL if there are no weapons. */
static lmb_flipbook_blender *weapon_blender(const lmb_walker *walker) {
    return walker->figure.weapon == LMB_NONE ? NULL : walker->blenders[LMB_FIRST_WEAPON + walker->figure.weapon];
}

bool lmb_walker_set_weapon(lmb_walker *walker, uint32_t weapon, lmb_error *error) {
    if (!lmb_figure_set_weapon(&walker->figure, weapon, error)) return false;
    if (weapon != LMB_NONE && lmb_flipbook_blender_play(weapon_blender(walker), walker->active))
        lmb_flipbook_blender_set_time(weapon_blender(walker), walker->active, lmb_walker_data(walker).time);
    return true;
}

bool lmb_walker_set_skin(lmb_walker *walker, uint32_t skin, lmb_error *error) {
    return lmb_figure_set_skin(&walker->figure, skin, error);
}

void lmb_walker_set_wireframe(lmb_walker *walker, bool wireframe) {
    lmb_figure_set_wireframe(&walker->figure, wireframe);
}

lmb_walk_settings lmb_walker_settings(const lmb_walker *walker) { return walker->settings; }

bool lmb_walker_set_settings(lmb_walker *walker, const lmb_walk_settings *settings, lmb_error *error) {
    if (!lmb_steering_check(settings, error)) return false;
    walker->settings = *settings;
    return true;
}

static void start_silently(lmb_flipbook_blender *blender, const char *name) {
    lmb_flipbook_blender_set_weight(blender, name, 0);
    lmb_flipbook_blender_play(blender, name);
}

/* The one before the previous is not stopped, and keeps whatever weight it had, as in three.js. */
static void start_blend(lmb_walker *walker, const char *name) {
    if (!name || name == walker->active) return;
    start_silently(walker->blenders[LMB_BODY], name);
    if (weapon_blender(walker)) start_silently(weapon_blender(walker), name);
    walker->previous = walker->active;
    walker->active = name;
    walker->blend_updates_left = walker->settings.transition_frames;
}

bool lmb_walker_set_animation(lmb_walker *walker, const char *name, lmb_error *error) {
    name = lmb_flipbook_blender_find(walker->blenders[LMB_BODY], name, error);
    start_blend(walker, name);
    return name != NULL;
}

static bool move(lmb_walker *walker, const lmb_walker_controls *controls, double seconds, lmb_error *error) {
    lmb_walk_settings next = walker->settings;
    lmb_steer(&next, controls, seconds);
    lmb_transform spare = lmb_transform_identity();
    lmb_transform *root = lmb_node_edit_transform(walker->figure.graph, walker->figure.root);
    if (!root) root = &spare;
    /* A float that is not the one we wrote means that the caller has moved the root. */
    double x = root->position.x == (float)walker->x ? walker->x : root->position.x;
    double z = root->position.z == (float)walker->z ? walker->z : root->position.z;
    double distance = next.speed * seconds, half_turn = next.orientation / 2;
    x += lmb_sin(next.orientation) * distance;
    z += lmb_cos(next.orientation) * distance;
    if (!lmb_check_number("the orientation after that many seconds", next.orientation, error) ||
        !lmb_check_number("the position after that many seconds", fabs(x) + fabs(z), error))
        return false;
    walker->settings = next;
    walker->x = x;
    walker->z = z;
    root->position = lmb_v3((float)x, root->position.y, (float)z);
    root->rotation = (lmb_quat){0, (float)lmb_sin(half_turn), 0, (float)lmb_cos(half_turn)};
    return true;
}

/* NULL if the active animation should go on. */
static const char *choose_animation(const lmb_walker *walker, const lmb_walker_controls *controls) {
    const lmb_walker_animations *names = &walker->animations;
    bool moving = controls->forward || controls->backward || controls->left || controls->right;
    if (!moving && fabs(walker->settings.speed) >= 0.2 * lmb_top_speed(&walker->settings, controls) &&
        walker->settings.speed != 0)
        return NULL;
    if (controls->attack) return controls->crouch ? names->crouch_attack : names->attack;
    if (controls->jump) return names->jump;
    if (controls->crouch) return moving ? names->crouch_move : names->crouch_idle;
    return moving ? names->move : names->idle;
}

static double next_mix(lmb_walker *walker) {
    if (!walker->blend_updates_left) return 1;
    double total = walker->settings.transition_frames, left = walker->blend_updates_left--;
    return total > 0 ? (total - left) / total : 1;
}

/* The weights are set after the update, so they show in the next one, as in three.js. */
static void blend(const lmb_walker *walker, lmb_flipbook_blender *blender, const lmb_walker_controls *controls,
                  double seconds, double mix) {
    if (controls->forward || controls->backward) {
        lmb_flipbook_blender_set_backward(blender, walker->active, controls->backward);
        lmb_flipbook_blender_set_backward(blender, walker->previous, controls->backward);
    }
    lmb_flipbook_blender_update(blender, seconds, NULL);
    lmb_flipbook_blender_set_weight(blender, walker->active, mix);
    lmb_flipbook_blender_set_weight(blender, walker->previous, 1 - mix);
}

bool lmb_walker_update(lmb_walker *walker, const lmb_walker_controls *controls, double seconds, lmb_error *error) {
    static const lmb_walker_controls nothing_pressed = {0};
    if (!controls) controls = &nothing_pressed;
    if (!lmb_check_number("seconds", seconds, error) || !move(walker, controls, seconds, error)) return false;
    start_blend(walker, choose_animation(walker, controls));
    double mix = next_mix(walker);
    blend(walker, walker->blenders[LMB_BODY], controls, seconds, mix);
    if (weapon_blender(walker)) blend(walker, weapon_blender(walker), controls, seconds, mix);
    return true;
}
