#include "commands.h"
#include "input.h"
#include "measure.h"
#include "paths.h"

static const double SIMULATED_SECONDS = 3;

typedef struct shoot {
    input in;
    uint32_t frame_count;
    lmb_view_desc view;
    lmb_renderer *renderer;
    lmb_picture_writer *writer;
} shoot;

static bool is_still(const options *given) { return has_extension(given->output, ".png"); }

static bool check_request(const options *given, lmb_error *error) {
    if (!is_still(given) && !has_extension(given->output, ".gif") && !has_extension(given->output, ".webp"))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s: the output must end in .png, .gif or .webp", given->output);
    if (is_still(given) && given->seconds > 0)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s: a .png is a still; --seconds needs a .gif or .webp",
                        given->output);
    return check_limit(fmax(given->width, given->height), "pixels a side", "size", given->limits.size, error);
}

static double default_seconds(const input *in) { return in->simulated ? SIMULATED_SECONDS : longest_clip(in->stage); }

static double frame_time(const shoot *job, uint32_t frame) { return job->in.given->time + frame / job->in.given->fps; }

static bool count_frames(shoot *job, lmb_error *error) {
    const options *given = job->in.given;
    double seconds = is_still(given) ? 0 : given->seconds > 0 ? given->seconds : default_seconds(&job->in);
    double frames = fmax(1, round(seconds * given->fps));
    if (!check_end_time(&job->in, given->time + seconds, error)) return false;
    if (!check_limit(frames, "frames", "frames", given->limits.frames, error)) return false;
    job->frame_count = (uint32_t)frames;
    return true;
}

/* Frames the subject as if it were turned the other way, then turns the camera instead. */
static lmb_camera orbiting_camera(const options *given, lmb_bounds subject) {
    lmb_transform turn = lmb_transform_identity();
    turn.rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), given->orbit * (float)(-LMB_PI / 180));
    lmb_mat4 matrix = lmb_mat4_from_transform(&turn);
    float aspect = (float)given->width / (float)given->height;
    lmb_camera camera = lmb_camera_framing(lmb_bounds_transform(subject, &matrix), aspect);
    turn.rotation.y = -turn.rotation.y;
    camera.position = lmb_quat_rotate(turn.rotation, camera.position);
    camera.target = lmb_quat_rotate(turn.rotation, camera.target);
    return camera;
}

/* Plays the whole motion once, so that one camera can hold it all. */
static bool frame_motion(shoot *job, lmb_error *error) {
    const options *given = job->in.given;
    lmb_bounds motion = lmb_bounds_empty();
    for (uint32_t frame = 0; frame < job->frame_count; frame++) {
        if (!advance_input(&job->in, frame_time(job, frame), frame_time(job, job->frame_count - 1), error))
            return false;
        motion = lmb_bounds_union(motion, measure_stage(job->in.stage));
    }
    lmb_bounds subject = with_surroundings(&job->in, motion);
    if (lmb_bounds_is_empty(subject)) {
        lmb_warn(job->in.context, "there is nothing to draw");
        subject = (lmb_bounds){{-0.5f, 0, -0.5f}, {0.5f, 1, 0.5f}};
    }
    job->view = (lmb_view_desc){given->width, given->height,  orbiting_camera(given, subject),
                                subject,      .ground = true, .overlays = given->overlays};
    return true;
}

/* The stage gave its warnings on the first pass. */
static bool seek_frame(shoot *job, uint32_t frame, lmb_error *error) {
    job->in.muted = true;
    bool rewound = frame > 0 || job->frame_count == 1 || restart_input(&job->in, error);
    bool reached = rewound && advance_input(&job->in, frame_time(job, frame), 0, error);
    job->in.muted = false;
    return reached;
}

static bool begin_picture(shoot *job, lmb_error *error) {
    const options *given = job->in.given;
    lmb_picture_writer_desc desc = {job->in.context, given->output, given->width, given->height, given->fps};
    defer_interrupts();
    job->in.warning_file = NULL;
    job->writer = lmb_picture_writer_create(&desc, error);
    job->in.warning_file = given->input;
    return job->writer != NULL;
}

static bool draw_frames(shoot *job, lmb_error *error) {
    uint8_t *pixels = lmb_arena_allocate(&job->in.arena, (size_t)job->view.width * job->view.height, 4, error);
    if (!pixels || !begin_picture(job, error)) return false;
    for (uint32_t frame = 0; frame < job->frame_count; frame++) {
        show_progress("drawing", (double)frame / job->frame_count);
        if (!seek_frame(job, frame, error) ||
            !lmb_renderer_capture(job->renderer, job->in.stage, &job->view, pixels, error) ||
            !lmb_picture_writer_add(job->writer, pixels, error) || !check_not_interrupted(error))
            return false;
    }
    lmb_picture_writer *writer = job->writer;
    job->writer = NULL;
    return lmb_picture_writer_finish(writer, error);
}

static exit_status render(shoot *job, lmb_error *error) {
    if (!count_frames(job, error)) return BAD_USAGE;
    if (need_gl_context(&job->in, error))
        job->renderer = lmb_renderer_create(&(lmb_renderer_desc){.context = job->in.context}, error);
    return job->renderer && frame_motion(job, error) && draw_frames(job, error) ? SUCCEEDED : FAILED;
}

exit_status run_render(const options *given) {
    lmb_error error;
    if (!check_request(given, &error)) return report(&error, BAD_USAGE);
    if (!check_output_path(given, &error)) return report(&error, FAILED);
    shoot job = {0};
    exit_status status = open_input(&job.in, given, true, &error) ? render(&job, &error) : FAILED;
    lmb_picture_writer_destroy(job.writer);
    lmb_renderer_destroy(job.renderer);
    close_input(&job.in);
    return status == SUCCEEDED ? status : report(&error, status);
}
