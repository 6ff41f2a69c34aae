/* The error that a player will see: the result is played beside a second live run, at every step. */
#include "bake/job.h"

typedef struct tally {
    double sum, count;
    float worst;
} tally;

typedef struct player {
    lmb_stage *stage;
    lmb_actor_id id;
    lmb_action_id action;
} player;

static void compare_parts(const lmb_vertices *live, const lmb_mat4 *to_result, const lmb_vertices *played, bool counts,
                          tally *errors) {
    for (uint32_t v = 0; live->positions && played->positions && v < live->count; v++) {
        lmb_vec3 gap = lmb_v3_sub(lmb_mat4_point(to_result, live->positions[v]),
                                  lmb_mat4_point(&played->transform, played->positions[v]));
        float distance = lmb_v3_length(gap);
        errors->worst = lmb_max(errors->worst, distance);
        if (counts) errors->sum += distance;
    }
    if (counts) errors->count += live->count;
}

/* Both lists of parts follow the order of the nodes, and meshes stay on the nodes that they were on. */
static void compare(const lmb_run *run, const player *result, tally *errors) {
    const lmb_actor *whole = lmb_stage_actor(result->stage, result->id, NULL);
    const lmb_part *played = whole->parts;
    for (uint32_t m = 0; m < run->job->member_count; m++) {
        const lmb_member *member = &run->job->members[m];
        const lmb_actor *actor = lmb_run_actor(run, m);
        for (uint32_t p = 0; p < actor->part_count; p++) {
            const lmb_vertices *live = &actor->parts[p].vertices;
            lmb_treatment treatment = member->treatments[live->model_node];
            if (treatment == LMB_FILMED) continue;
            lmb_mat4 to_result = lmb_run_to_result(run, m, live->transform);
            bool counts = treatment != LMB_KEPT || (member->joint_count && !member->piece_count);
            if (live->visible) compare_parts(live, &to_result, &played->vertices, counts, errors);
            played++;
        }
    }
}

static bool show(const player *result, double time, lmb_error *error) {
    lmb_mixer *mixer = lmb_actor_mixer(result->stage, result->id);
    lmb_action_settings settings = lmb_action_data(mixer, result->action).settings;
    settings.time = time;
    settings.paused = true;
    return lmb_action_set_settings(mixer, result->action, &settings, error) &&
           lmb_stage_update(result->stage, 0, error);
}

static bool measure_take(lmb_job *job, uint32_t t, const player *result, tally *errors, lmb_error *error) {
    const lmb_take *take = &job->takes[t];
    double duration = job->plans[t].duration, steps = ceil(duration / job->step_seconds - 0.01);
    lmb_run run;
    bool done = lmb_run_start(job, &job->plans[t], &run, error);
    for (uint32_t s = 0; done && (s <= steps || s <= 1); s++) {
        double time = s && s >= steps ? duration : s * job->step_seconds;
        double progress = (take->first_frame + take->frame_count * (time / duration)) / job->draft.frame_count;
        done = lmb_run_advance(&run, time, "checking", progress, error) && show(result, time, error);
        if (done) compare(&run, result, errors);
    }
    lmb_run_end(&run);
    return done;
}

static bool play(player *result, const lmb_clip *clip, lmb_error *error) {
    lmb_mixer *mixer = lmb_actor_mixer(result->stage, result->id);
    lmb_mixer_remove(mixer, result->action);
    return lmb_mixer_add(mixer, &(lmb_action_desc){.clip = clip}, &result->action, error) &&
           lmb_action_play(mixer, result->action, error);
}

static float mean_of(tally errors) { return errors.count > 0 ? (float)(errors.sum / errors.count) : 0; }

static bool only_films_move(const lmb_job *job) {
    for (uint32_t m = 0; m < job->member_count; m++)
        if (job->members[m].joint_count || job->members[m].piece_count) return false;
    return true;
}

bool lmb_job_measure(lmb_job *job, lmb_bake_result *result, lmb_baked_clip *clips, lmb_error *error) {
    player playing = {.stage = lmb_stage_create(&(lmb_stage_desc){.context = job->desc.stage.context}, error)};
    lmb_actor_desc actor = {.model = result->model, .clip = "none", .springs.ignore_model = true};
    bool done = playing.stage && lmb_stage_add(playing.stage, &actor, &playing.id, error);
    tally all = {0};
    for (uint32_t t = 0; done && t < job->draft.take_count; t++) {
        const lmb_take *take = &job->takes[t];
        tally errors = {.worst = job->draft.flipbook_error};
        done = only_films_move(job) || (play(&playing, lmb_model_data(result->model)->clips[take->clip], error) &&
                                        measure_take(job, t, &playing, &errors, error));
        clips[take->clip] = (lmb_baked_clip){true, take->closed && !job->filmed, mean_of(errors), errors.worst, true};
        for (uint32_t m = 0; m < job->member_count; m++)
            clips[take->clip].ends_match &= job->plans[t].roles[m].ends_match;
        all = (tally){all.sum + errors.sum, all.count + errors.count, lmb_max(all.worst, errors.worst)};
    }
    result->mean_error = mean_of(all);
    result->worst_error = all.worst;
    lmb_stage_destroy(playing.stage);
    return done;
}
