/* The viewer's time. Clips can be posed at any time; a simulation only goes forwards, so going back replays it. */
#include "viewer.h"

enum { FRAMES_A_SECOND = 60 };

/* Past either of these a simulation falls behind the clock, rather than making the next frame longer still. */
static const double LONGEST_FRAME = 0.1, PLAY_BUDGET = 0.03;
static const double SEEK_BUDGET = 0.1;   /* The seconds of each frame that go to reaching a time. */
static const double SIMULATED_SPAN = 5;  /* The timeline doubles from this as it fills. */
static const float WIDEST_LIT_RATIO = 3; /* Shadows fitted to more than this many homes would be too coarse. */
static const float CLIP_FILLS = 0.95f, SIMULATION_FILLS = 0.85f; /* Of the picture. A body needs room to be pulled. */

const lmb_stage *shown_stage(const viewer *v) { return v->player.frozen ? v->player.frozen : v->open->in.stage; }

/* Reaches down to a floor that is near enough for things to be seen landing on it. */
static lmb_bounds with_floor(const lmb_scene_file *scene, lmb_bounds bounds) {
    float lowest = bounds.min.y - WIDEST_LIT_RATIO * lmb_bounds_size(bounds);
    for (uint32_t i = 0; i < scene->collider_count; i++) {
        const lmb_collider_desc *plane = &scene->colliders[i];
        bool level = plane->shape == LMB_COLLIDER_PLANE && plane->normal.x == 0 && plane->normal.z == 0;
        if (level && plane->position.y > lowest) bounds.min.y = lmb_min(bounds.min.y, plane->position.y);
    }
    return bounds;
}

static void thaw(player *p) {
    lmb_stage_destroy(p->frozen);
    p->frozen = NULL;
}

void reset_player(viewer *v) {
    const input *in = &v->open->in;
    player *p = &v->player;
    thaw(p);
    *p = (player){.playing = p->playing, .span = in->simulated ? SIMULATED_SPAN : longest_clip(in->stage)};
    p->home = in->simulated ? with_floor(&in->scene, measure_stage(in->stage)) : measure_clips(in->stage, p->span);
    p->home = with_surroundings(in, p->home);
    v->stale = true;
}

bool is_moving(const viewer *v) {
    bool scrubbing = v->ui.held == &v->player;
    return v->player.seeking || (v->player.playing && v->player.span > 0 && !scrubbing);
}

void seek(viewer *v, double time) {
    player *p = &v->player;
    p->goal = fmax(time, 0);
    p->seeking = true;
    if (v->open->in.simulated) {
        while (p->goal > p->span) p->span *= 2;
    } else if (p->span > 0) {
        p->goal = time - p->span * floor(time / p->span);
    } else {
        p->goal = 0;
    }
}

void step_frames(viewer *v, int count) {
    v->player.playing = false;
    seek(v, (round(v->player.goal * FRAMES_A_SECOND) + count) / FRAMES_A_SECOND);
}

/* A step at a time, until it arrives or has used the budget. */
static bool simulate_towards(input *in, double goal, double budget, lmb_error *error) {
    double deadline = glfwGetTime() + budget;
    do {
        double next = (round(lmb_stage_time(in->stage) * FRAMES_A_SECOND) + 1) / FRAMES_A_SECOND;
        if (!advance_input(in, fmin(goal, next), 0, error)) return false;
    } while (lmb_stage_time(in->stage) < goal && glfwGetTime() < deadline);
    return true;
}

/* The old stage stays in the picture until the new one has caught up. Its warnings were given already. */
static bool rewind_simulation(viewer *v, lmb_error *error) {
    input *in = &v->open->in;
    cancel_hand(v);
    in->muted = true;
    lmb_stage *fresh = lmb_stage_from_scene_file(&in->scene, error);
    in->muted = false;
    if (!fresh) return false;
    if (v->player.frozen)
        lmb_stage_destroy(in->stage);
    else
        v->player.frozen = in->stage;
    in->stage = fresh;
    return true;
}

static bool advance_simulation(viewer *v, double seconds, lmb_error *error) {
    player *p = &v->player;
    input *in = &v->open->in;
    if (!p->seeking) p->goal = p->time + fmin(seconds, LONGEST_FRAME);
    if (p->seeking && (p->goal < p->time || p->goal == 0) && !rewind_simulation(v, error)) return false;
    if (!simulate_towards(in, p->goal, p->seeking ? SEEK_BUDGET : PLAY_BUDGET, error)) return false;
    p->time = lmb_stage_time(in->stage);
    if (p->seeking && p->time < p->goal) return true;
    if (p->time == 0 && v->ui.held != p) p->span = SIMULATED_SPAN;
    while (p->time > p->span) p->span *= 2;
    p->goal = p->time;
    p->seeking = false;
    thaw(p);
    return true;
}

static bool advance_clips(viewer *v, double seconds, lmb_error *error) {
    player *p = &v->player;
    /* In a scene, a short clip goes on looping when the longest starts again. */
    bool posed = p->seeking ? pose_clips(v->open->in.stage, p->goal, error)
                            : lmb_stage_update(v->open->in.stage, seconds, error);
    if (!p->seeking) p->goal = fmod(p->goal + seconds, p->span);
    p->time = p->goal;
    p->seeking = false;
    return posed;
}

void advance_player(viewer *v, double seconds) {
    lmb_error error;
    if (v->open->in.simulated ? advance_simulation(v, seconds, &error) : advance_clips(v, seconds, &error)) return;
    v->player.playing = v->player.seeking = false;
    thaw(&v->player);
    notify_failure(v, &error);
}

/* Loosely for what is on the GPU, which would otherwise be read back for every frame. */
static lmb_bounds rough_bounds(const lmb_stage *stage, lmb_actor_id actor) {
    lmb_bounds bounds = lmb_bounds_empty();
    bool offloaded = false;
    for (int i = 0; i < lmb_actor_part_count(stage, actor); i++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actor, i);
        offloaded |= part->offloaded;
        if (part->visible) bounds = lmb_bounds_union(bounds, lmb_bounds_transform(part->bounds, &part->transform));
    }
    return offloaded ? bounds : lmb_actor_bounds(stage, actor);
}

lmb_bounds lit_bounds(const viewer *v) {
    if (!v->open->in.simulated) return v->player.home;
    lmb_bounds now = lmb_bounds_empty();
    for (lmb_actor_id actor = {0}; next_actor(shown_stage(v), &actor);)
        now = lmb_bounds_union(now, rough_bounds(shown_stage(v), actor));
    lmb_bounds both = lmb_bounds_union(now, v->player.home);
    return lmb_bounds_size(both) <= WIDEST_LIT_RATIO * lmb_bounds_size(v->player.home) ? both : now;
}

void frame_subject(viewer *v) {
    const input *in = &v->open->in;
    bool moved = in->simulated && v->player.time > 0;
    lmb_bounds bounds = moved ? with_surroundings(in, measure_stage(shown_stage(v))) : v->player.home;
    frame_orbit(&v->orbit, bounds, picture_aspect(v), in->simulated ? SIMULATION_FILLS : CLIP_FILLS);
}
