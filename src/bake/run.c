/* The live run of one take. */
#include "bake/job.h"

#include <stdio.h>

static bool add_actor(lmb_run *run, uint32_t m, lmb_error *error) {
    const lmb_member *member = &run->job->members[m];
    uint32_t clip = run->plan->roles[m].clip;
    lmb_actor_desc desc = *member->desc;
    /* Another clip may have this one's name, or be named like its index. */
    char index[16];
    snprintf(index, sizeof index, "%u", clip);
    desc.clip = clip == LMB_NONE ? "none" : index;
    uint32_t found = LMB_NONE;
    if (clip != LMB_NONE && !(lmb_model_find_clip(desc.model, index, &found, NULL) && found == clip))
        desc.clip = lmb_clip_data(member->model->clips[clip])->name;
    desc.deform_in_shader = false;
    desc.soft.raymarch = true; /* A fluid moves the same, and is meshed only for the frames that are kept. */
    return lmb_stage_add(run->stage, &desc, &run->ids[m], error);
}

static bool plays_through_lead(const lmb_run *run, uint32_t m) {
    const lmb_role *role = &run->plan->roles[m];
    double cycle = lmb_role_duration(&run->job->members[m], role);
    return role->ends_match && lmb_fills_whole_cycles(run->plan->lead, cycle) &&
           (role->traveller == LMB_NONE || lmb_fills_whole_cycles(cycle, run->plan->duration));
}

static void set_playback(const lmb_run *run, uint32_t m, bool paused, bool last_cycle) {
    const lmb_actor *actor = lmb_run_actor(run, m);
    lmb_action_view action = lmb_action_data(actor->mixer, actor->action);
    if (!action.clip) return;
    action.settings.paused = paused;
    action.settings.hold_last_frame = last_cycle;
    if (last_cycle) action.settings.loop = LMB_LOOP_ONCE;
    lmb_action_set_settings(actor->mixer, actor->action, &action.settings, NULL);
}

/* A clip that cannot lead into its own start holds its first pose. One that travels carries the root along, since
 * snapping back at each cycle would whip whatever hangs from it. */
static bool start_lead(lmb_run *run, uint32_t m, lmb_error *error) {
    uint32_t traveller = run->plan->roles[m].traveller;
    if (!plays_through_lead(run, m)) set_playback(run, m, true, false);
    if (!plays_through_lead(run, m) || traveller == LMB_NONE) return true;
    char name[24];
    snprintf(name, sizeof name, "node_%u", traveller);
    return lmb_actor_set_root_motion(run->stage, run->ids[m], name, LMB_ROOT_TRAVEL | LMB_ROOT_HEIGHT, error);
}

bool lmb_run_start(const lmb_job *job, const lmb_plan *plan, lmb_run *run, lmb_error *error) {
    const lmb_bake_desc *desc = &job->desc;
    *run = (lmb_run){.job = job, .plan = plan, .stage = lmb_stage_create(&desc->stage, error)};
    if (run->stage) run->ids = lmb_allocate(job->draft.context, job->member_count, sizeof *run->ids, error);
    if (run->ids) run->origins = lmb_allocate(job->draft.context, job->member_count, sizeof *run->origins, error);
    if (!run->ids || !run->origins) return false;
    for (uint32_t c = 0; c < desc->collider_count; c++)
        if (!lmb_world_add_collider(lmb_stage_world(run->stage), &desc->colliders[c], NULL, error)) return false;
    for (uint32_t m = 0; m < job->member_count; m++)
        if (!add_actor(run, m, error) || (plan->lead > 0 && !start_lead(run, m, error))) return false;
    return true;
}

void lmb_run_end(lmb_run *run) {
    lmb_stage_destroy(run->stage);
    lmb_free(run->job->draft.context, run->ids);
    lmb_free(run->job->draft.context, run->origins);
}

const lmb_actor *lmb_run_actor(const lmb_run *run, uint32_t member) {
    return lmb_stage_actor(run->stage, run->ids[member], NULL);
}

/* A take that ends with its clip must show the clip's last pose, and not wrap round to its first. */
static void hold_ends(const lmb_run *run, double now) {
    const lmb_plan *plan = run->plan;
    for (uint32_t m = 0; m < run->job->member_count; m++) {
        const lmb_actor *actor = lmb_run_actor(run, m);
        lmb_action_settings action = lmb_action_data(actor->mixer, actor->action).settings;
        double cycle = lmb_role_duration(&run->job->members[m], &plan->roles[m]);
        double left = plan->lead + plan->duration - now;
        bool seamless = plan->lead > 0 && plays_through_lead(run, m);
        if (cycle > 0 && !seamless && !action.hold_last_frame && fabs(cycle - action.time - left) < 1e-4 * cycle)
            set_playback(run, m, false, true);
    }
}

static bool step_to(lmb_run *run, double time, const char *activity, double fraction, lmb_error *error) {
    double step = run->job->step_seconds;
    for (double now = lmb_stage_time(run->stage); time - now > 1e-9;) {
        double stop = (floor(now / step + 1e-6) + 1) * step;
        if (stop > time - 1e-9) stop = time;
        if (run->begun) hold_ends(run, now);
        if (!lmb_draft_progress(&run->job->draft, activity, fraction, error) ||
            !lmb_stage_update(run->stage, stop - now, error))
            return false;
        if (run->job->refused) return LMB_FAIL(error, LMB_ERROR_MEMORY, "the simulation ran out of memory");
        now = stop;
    }
    return true;
}

bool lmb_run_advance(lmb_run *run, double time, const char *activity, double fraction, lmb_error *error) {
    if (!run->begun && !step_to(run, run->plan->lead, activity, fraction, error)) return false;
    for (uint32_t m = 0; !run->begun && run->plan->lead > 0 && m < run->job->member_count; m++) {
        set_playback(run, m, false, false);
        lmb_vec3 root = lmb_node_transform(lmb_stage_graph(run->stage), lmb_run_actor(run, m)->root).position;
        run->origins[m] = lmb_v3_sub(root, run->job->members[m].desc->position);
    }
    run->begun = true;
    return step_to(run, run->plan->lead + time, activity, fraction, error);
}

lmb_mat4 lmb_run_to_result(const lmb_run *run, uint32_t member, lmb_mat4 matrix) {
    lmb_vec3 origin = run->origins[member];
    matrix.m[12] -= origin.x;
    matrix.m[13] -= origin.y;
    matrix.m[14] -= origin.z;
    for (int i = 0; i < 16; i++)
        if (i % 4 != 3) matrix.m[i] = (float)(matrix.m[i] * run->job->desc.scale);
    return matrix;
}
