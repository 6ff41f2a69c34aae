#include "commands.h"
#include "input.h"
#include "paths.h"

#include <stdio.h>

static bool check_request(const options *given, lmb_error *error) {
    const char *output = given->output;
    if (!has_extension(output, ".glb") && !has_extension(output, ".gltf") && !has_extension(output, ".vrm"))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s: the output must end in .glb, .gltf or .vrm", output);
    if (given->bone_count && given->form != LMB_BAKE_BONES)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "--bones does not apply to --as morphs");
    return check_limit(given->bone_count, "bones", "bones", given->limits.bake.bones, error);
}

/* The source is the only copy of what the bake started from. */
static bool check_spares_models(const input *in, lmb_error *error) {
    for (uint32_t i = 0; in->file && i < in->scene.object_count; i++)
        if (in->scene.model_paths[i] && is_same_file(in->scene.model_paths[i], in->given->output))
            return LMB_FAIL(error, LMB_ERROR_FILE, "%s: cannot write: it is a model of the scene", in->given->output);
    return true;
}

static uint32_t count_objects(const input *in) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < in->scene.object_count; i++) count += in->scene.objects[i].model != NULL;
    return count;
}

static bool check_fits_input(const input *in, lmb_error *error) {
    const options *given = in->given;
    if (given->baked_clips.count > 1 && count_objects(in) > 1)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "a scene of several objects is baked as one clip; give one --clip");
    return check_end_time(in, given->pre_roll + given->seconds, error);
}

static bool note_progress(void *user, const char *activity, double fraction) {
    (void)user;
    show_progress(activity, fraction);
    return true;
}

static lmb_bake_desc describe_bake(const input *in) {
    const options *given = in->given;
    return (lmb_bake_desc){.stage = in->scene.stage,
                           .colliders = in->scene.colliders,
                           .collider_count = in->scene.collider_count,
                           .actors = in->scene.objects,
                           .actor_count = in->scene.object_count,
                           .clips = given->baked_clips.names,
                           .clip_count = count_objects(in) == 1 ? given->baked_clips.count : 0,
                           .seconds = given->seconds,
                           .fps = given->fps,
                           .pre_roll = given->pre_roll,
                           .loop = given->loop,
                           .form = given->form,
                           .bone_count = given->bone_count,
                           .tolerance = given->tolerance,
                           .scale = in->units_per_metre,
                           .progress = note_progress,
                           .limits = given->limits.bake};
}

static void print_count(const char *before, uint32_t count, const char *one, const char *several) {
    if (count) printf("%s%u %s", before, count, count == 1 ? one : several);
}

static void print_error(const char *label, float distance, float size) {
    printf("%s error: %.3g (%.3g%% of the model's size)\n", label, distance, size > 0 ? 100.0 * distance / size : 0);
}

static void print_open_clips(const lmb_bake_result *baked) {
    const lmb_model_desc *model = lmb_model_data(baked->model);
    for (uint32_t c = 0; c < model->clip_count; c++) {
        if (!baked->clips[c].simulated || baked->clips[c].closed) continue;
        lmb_error line; /* For the way it cleans a name of control characters. */
        lmb_error_set(&line, LMB_OK, "%s", lmb_clip_data(model->clips[c])->name);
        const char *cause = !baked->clips[c].ends_match ? "its own ends differ"
                            : baked->flipbook_frames    ? "a flip-book cannot be closed"
                                                        : "--seconds does not fit its cycle";
        print_utf8(stdout, "not looped, as %s: %s\n", cause, line.message);
    }
}

/* The bake aims for the tolerance and does not promise it, so say what stood in its way. */
static void print_advice(const options *given, const lmb_bake_result *baked) {
    float tolerance = given->tolerance > 0 ? given->tolerance : LMB_BAKE_TOLERANCE;
    if (baked->worst_error <= 1.05f * tolerance * baked->size) return;
    bool closed = false;
    for (uint32_t c = 0; c < lmb_model_data(baked->model)->clip_count; c++) closed |= baked->clips[c].closed;
    printf("over the tolerance of %g%%", 100.0 * tolerance);
    if (baked->added_bones >= (given->bone_count ? given->bone_count : LMB_BAKE_BONE_COUNT))
        printf("; the bones ran out, so try more --bones, or --as morphs");
    if (given->fps > 0 && given->fps < 60) printf("; at --fps %g, motion falls between keys", given->fps);
    if (closed) printf("; closing a loop moves it off the live run");
    printf("\n");
}

static void warn_of_idle_options(const options *given) {
    bool is_lone = !has_extension(given->input, ".json"); /* A scene's own clip takes these two. */
    const struct {
        const char *name;
        bool is_given;
    } list[] = {{"--clip", given->baked_clips.count > 0 && is_lone},
                {"--seconds", given->seconds > 0 && is_lone},
                {"--fps", given->fps > 0},
                {"--pre-roll", given->pre_roll > 0},
                {"--loop", given->loop},
                {"--as", given->has_form},
                {"--bones", given->bone_count > 0},
                {"--tolerance", given->tolerance > 0}};
    char names[128] = "", message[256];
    for (size_t i = 0, length = 0; i < sizeof list / sizeof *list; i++)
        if (list[i].is_given) length += (size_t)snprintf(names + length, sizeof names - length, " %s", list[i].name);
    snprintf(message, sizeof message,
             "nothing is simulated without --soft or --spring, so it is converted as it is, ignoring%s", names);
    if (*names) print_warning(given->input, message);
}

static void print_report(const options *given, const lmb_bake_result *baked, uint64_t bytes) {
    clear_progress();
    printf("size: %llu bytes\n", (unsigned long long)bytes);
    printf("clips: %u simulated, %u kept", baked->simulated_count,
           lmb_model_data(baked->model)->clip_count - baked->simulated_count);
    print_count("; keyed ", baked->keyed_joints, "joint", "joints");
    print_count("; added ", baked->added_bones, "bone", "bones");
    print_count("; added ", baked->added_targets, "morph target", "morph targets");
    print_count("; added ", baked->flipbook_frames, "flip-book frame", "flip-book frames");
    printf("\n");
    print_error("mean", baked->mean_error, baked->size);
    print_error("worst", baked->worst_error, baked->size);
    print_advice(given, baked);
    if (given->loop) print_open_clips(baked);
    if (!baked->simulated_count) warn_of_idle_options(given);
}

/* Until the file is opened there is nothing to clean up, so an interrupt simply ends the program. */
static exit_status bake(input *in, lmb_error *error) {
    if (!check_fits_input(in, error)) return BAD_USAGE;
    if (!check_spares_models(in, error)) return FAILED;
    lmb_bake_desc desc = describe_bake(in);
    lmb_bake_result *baked = lmb_bake(&desc, error);
    if (!baked) {
        lmb_error_prefix(error, "%s", in->given->input);
        return FAILED;
    }
    uint64_t bytes;
    defer_interrupts();
    in->warning_file = NULL;
    bool saved =
        lmb_model_save(baked->model, in->given->output, &(lmb_save_desc){.join_vertices = true}, &bytes, error);
    if (saved) print_report(in->given, baked, bytes);
    lmb_bake_result_destroy(baked);
    return saved ? SUCCEEDED : FAILED;
}

exit_status run_bake(const options *given) {
    lmb_error error;
    if (!check_request(given, &error)) return report(&error, BAD_USAGE);
    if (!check_output_path(given, &error)) return report(&error, FAILED);
    input in;
    exit_status status = open_input(&in, given, true, &error) ? bake(&in, &error) : FAILED;
    close_input(&in);
    return status == SUCCEEDED ? status : report(&error, status);
}
