#include "commands.h"
#include "input.h"
#include "paths.h"

/* Any other name will do, as a pipe's must, but OBJ text under one of these would pass for something else. */
static bool check_format(const char *output, lmb_error *error) {
    static const char *const others[] = {".png", ".gif",  ".webp", ".jpg", ".jpeg", ".glb", ".gltf",
                                         ".vrm", ".json", ".fbx",  ".dae", ".stl",  ".ply"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (has_extension(output, others[i]))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s: pose writes OBJ, not %s; end the name in .obj", output,
                            others[i]);
    return true;
}

static exit_status write_pose(input *in, lmb_error *error) {
    const options *given = in->given;
    if (!check_end_time(in, given->time, error)) return BAD_USAGE;
    if (!advance_input(in, given->time, given->time, error)) return FAILED;
    lmb_obj_desc desc = {.context = in->context, .scale = in->units_per_metre, .group_by_actor = in->file != NULL};
    defer_interrupts();
    return lmb_stage_write_obj(in->stage, given->output, &desc, error) ? SUCCEEDED : FAILED;
}

exit_status run_pose(const options *given) {
    lmb_error error;
    if (!check_format(given->output, &error)) return report(&error, BAD_USAGE);
    if (!check_output_path(given, &error)) return report(&error, FAILED);
    input in;
    exit_status status = open_input(&in, given, false, &error) ? write_pose(&in, &error) : FAILED;
    close_input(&in);
    return status == SUCCEEDED ? status : report(&error, status);
}
