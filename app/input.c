#include "input.h"

#include "console.h"
#include "paths.h"

enum { STEPS_A_SECOND = 60 };

static void warn(void *user, const char *message) {
    const input *in = user;
    if (!in->muted) print_warning(in->warning_file, message);
}

static bool load(input *in, bool for_drawing, lmb_error *error) {
    const char *path = in->given->input;
    lmb_load_desc desc = {.context = in->context,
                          .asset_root = in->given->asset_root,
                          .skip_pixels = !for_drawing,
                          .md2 = in->given->md2,
                          .clip_files = {in->given->clip_files.names, in->given->clip_files.count}};
    if (has_extension(path, ".json")) {
        in->file = lmb_scene_file_load(path, &desc, error);
        if (in->file) in->scene = *in->file;
        return in->file != NULL;
    }
    in->model = lmb_model_load(path, &desc, error);
    lmb_actor_desc object = {.model = in->model};
    in->scene = (lmb_scene_file){.stage.context = in->context, .object_count = 1};
    if (in->model) in->scene.objects = lmb_arena_copy(&in->arena, &object, 1, sizeof object, error);
    return in->scene.objects != NULL;
}

static bool name_file(const input *in, lmb_error *error) {
    lmb_error_prefix(error, "%s", in->given->input);
    return false;
}

/* A fluid moves the same either way, and this way it is meshed only when its faces are asked for. */
static void put_off_meshing(lmb_scene_file *scene) {
    for (uint32_t i = 0; i < scene->object_count; i++)
        for (uint32_t s = 0; s <= scene->objects[i].more_soft_count; s++)
            soft_of(&scene->objects[i], s)->raymarch = true;
}

bool open_input(input *in, const options *given, bool for_drawing, lmb_error *error) {
    *in = (input){.given = given, .units_per_metre = 1};
    lmb_context_desc desc = {.thread_count = given->threads,
                             .simd = given->simd,
                             .warn = warn,
                             .warn_user = in,
                             .limits = given->limits.library};
    in->arena.context = in->context = lmb_context_create(&desc, error);
    if (!in->context || !load(in, for_drawing, error)) return false;
    in->warning_file = given->input;
    if (!apply_overrides(in, error)) return name_file(in, error);
    if (!open_gpu(in, error)) return false;
    if (!for_drawing) put_off_meshing(&in->scene);
    return restage_input(in, error);
}

bool restage_input(input *in, lmb_error *error) {
    in->simulated = false;
    for (uint32_t i = 0; i < in->scene.object_count; i++) {
        const lmb_actor_desc *object = &in->scene.objects[i];
        in->simulated |= object->model && (object->soft.kind != LMB_SOFT_NONE || object->waves || has_springs(object));
    }
    for (uint32_t i = 0; i < in->scene.collider_count; i++)
        in->simulated |= lmb_v3_length(in->scene.colliders[i].velocity) > 0 ||
                         lmb_v3_length(in->scene.colliders[i].angular_velocity) > 0;
    if (in->model && !place_lone_model(in, error)) return false;
    return restart_input(in, error);
}

void close_input(input *in) {
    lmb_stage_destroy(in->stage);
    close_gpu(in);
    lmb_scene_file_destroy(in->file);
    lmb_model_unref(in->model);
    lmb_arena_clear(&in->arena);
    lmb_context_destroy(in->context);
}

bool restart_input(input *in, lmb_error *error) {
    lmb_stage_destroy(in->stage);
    in->stage = lmb_stage_from_scene_file(&in->scene, error);
    return in->stage || (!in->scene.path && name_file(in, error));
}

bool check_end_time(const input *in, double time, lmb_error *error) {
    return !in->simulated || check_limit(time, "simulated seconds", "seconds", in->given->limits.seconds, error);
}

/* The stage's clock is a sum of updates. The difference of two doubles is exact if one is at most twice the other, so
 * with stops like these it lands on every time exactly, whichever way it came. */
static double next_stop(const input *in, double now, double time) {
    if (now > 0) time = fmin(time, 2 * now);
    if (!in->simulated) return time;
    double step = floor(now * STEPS_A_SECOND);
    while (step / STEPS_A_SECOND <= now) step++;
    return fmin(time, step / STEPS_A_SECOND);
}

bool advance_input(input *in, double time, double progress_end, lmb_error *error) {
    for (double now = lmb_stage_time(in->stage); now < time;) {
        double stop = next_stop(in, now, time);
        if (!check_not_interrupted(error)) return false;
        if (!lmb_stage_update(in->stage, stop - now, error)) return name_file(in, error);
        now = stop;
        if (progress_end > 0) show_progress(in->simulated ? "simulating" : "playing", now / progress_end);
    }
    return true;
}
