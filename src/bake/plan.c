/* Which clips are simulated, for how long, and at which times they are recorded. */
#include "bake/job.h"

#include <string.h>

static const double SECONDS_WITHOUT_A_CLIP = 3;

double lmb_role_duration(const lmb_member *member, const lmb_role *role) {
    return role->clip == LMB_NONE ? 0 : lmb_clip_data(member->model->clips[role->clip])->duration;
}

bool lmb_fills_whole_cycles(double seconds, double cycle) {
    if (cycle == 0) return true;
    double cycles = floor(seconds / cycle + 0.5);
    return cycles >= 1 && fabs(seconds / cycle - cycles) < 1e-4;
}

static bool find_clip(const lmb_member *member, const char *name, uint32_t *clip, lmb_error *error) {
    *clip = member->model->clip_count ? 0 : LMB_NONE;
    if (!name) return true;
    *clip = LMB_NONE;
    return strcmp(name, "none") == 0 || lmb_model_find_clip(member->desc->model, name, clip, error) ||
           lmb_blame_actor(error, member->name);
}

static void add_take(lmb_job *job, lmb_role *roles, uint32_t clip) {
    double longest = 0;
    for (uint32_t m = 0; m < job->member_count; m++) {
        double duration = lmb_role_duration(&job->members[m], &roles[m]);
        if (duration > longest) longest = duration;
    }
    double seconds = job->desc.seconds > 0 ? job->desc.seconds : longest > 0 ? longest : SECONDS_WITHOUT_A_CLIP;
    job->plans[job->draft.take_count] = (lmb_plan){.roles = roles, .duration = seconds};
    job->takes[job->draft.take_count++].clip = clip;
}

static bool plan_scene(lmb_job *job, lmb_role *roles, lmb_error *error) {
    if (job->desc.clip_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                        "lmb_bake_desc.clips is for a single actor; each of several plays its own clip");
    for (uint32_t m = 0; m < job->member_count; m++)
        if (!find_clip(&job->members[m], job->members[m].desc->clip, &roles[m].clip, error)) return false;
    add_take(job, roles, 0);
    return true;
}

/* The last of `wanted` stands for the rest pose. */
static bool mark_clips(const lmb_job *job, bool *wanted, lmb_error *error) {
    const lmb_member *member = job->members;
    const char *const *names = job->desc.clip_count ? job->desc.clips : &member->desc->clip;
    uint32_t clip_count = member->model->clip_count, clip;
    bool any = false;
    /* A clip of no length is a pose, and has no time for anything to move in. */
    for (uint32_t c = 0; !job->desc.clip_count && !*names && c < clip_count; c++)
        any |= wanted[c] = job->desc.seconds > 0 || lmb_clip_data(member->model->clips[c])->duration > 0;
    for (uint32_t i = 0; !any && (i == 0 || i < job->desc.clip_count); i++) {
        if (!find_clip(member, names[i], &clip, error)) return false;
        wanted[clip == LMB_NONE ? clip_count : clip] = true;
    }
    return true;
}

bool lmb_plan_takes(lmb_job *job, lmb_error *error) {
    lmb_arena *arena = &job->draft.arena;
    uint32_t most = job->member_count == 1 ? job->members->model->clip_count + 1 : 1;
    job->draft.takes = job->takes = lmb_arena_allocate(arena, most, sizeof *job->takes, error);
    job->plans = lmb_arena_allocate(arena, most, sizeof *job->plans, error);
    lmb_role *roles = lmb_arena_allocate(arena, most, job->member_count * sizeof *roles, error);
    bool *wanted = lmb_arena_allocate(arena, most, sizeof *wanted, error);
    if (!job->takes || !job->plans || !roles || !wanted) return false;
    if (job->member_count > 1) return plan_scene(job, roles, error);
    if (!mark_clips(job, wanted, error)) return false;
    for (uint32_t c = 0; c < most; c++) {
        roles[c].clip = c + 1 == most ? LMB_NONE : c;
        if (wanted[c]) add_take(job, &roles[c], c);
    }
    return true;
}

/* Keys fall on the steps where they can, since that is where the motion has its corners. A loop needs even gaps. */
double lmb_plan_frame_time(const lmb_job *job, uint32_t take, uint32_t frame) {
    uint32_t last = job->takes[take].frame_count - 1;
    double duration = job->plans[take].duration;
    return frame == last ? duration : job->takes[take].closed ? duration * frame / last : frame / job->desc.fps;
}

static void plan_lead(lmb_job *job, const lmb_run *survey, uint32_t t) {
    lmb_plan *plan = &job->plans[t];
    bool closed = job->desc.loop;
    for (uint32_t m = 0; m < job->member_count; m++) {
        lmb_role *role = &plan->roles[m];
        lmb_role_compare_ends(survey, m, role);
        double cycle = lmb_role_duration(&job->members[m], role);
        closed &= role->ends_match && lmb_fills_whole_cycles(plan->duration, cycle) &&
                  (role->traveller == LMB_NONE || lmb_fills_whole_cycles(cycle, plan->duration));
    }
    job->takes[t].closed = closed;
    /* A cycle leads into its own start only after whole turns. */
    double turn = job->member_count > 1 ? (closed ? plan->duration : 0)
                                        : (plan->roles->ends_match ? lmb_role_duration(job->members, plan->roles) : 0);
    plan->lead = turn > 0 ? ceil(job->desc.pre_roll / turn - 1e-4) * turn : job->desc.pre_roll;
    if (plan->lead < 0) plan->lead = 0;
}

static bool list_times(lmb_job *job, uint32_t t, lmb_error *error) {
    lmb_take *take = &job->takes[t];
    take->first_frame = job->draft.frame_count;
    job->draft.frame_count += take->frame_count;
    float *times = lmb_arena_allocate(&job->draft.arena, take->frame_count, sizeof *times, error);
    for (uint32_t f = 0; times && f < take->frame_count; f++) times[f] = (float)lmb_plan_frame_time(job, t, f);
    take->times = times;
    return times != NULL;
}

bool lmb_plan_frames(lmb_job *job, const lmb_run *survey, lmb_error *error) {
    double total = 0, rate = job->desc.fps > 1 / job->step_seconds ? job->desc.fps : 1 / job->step_seconds;
    for (uint32_t t = 0; t < job->draft.take_count; t++) {
        plan_lead(job, survey, t);
        total += ceil((job->plans[t].lead + job->plans[t].duration) * rate - 0.01) + 1;
    }
    if (total > job->desc.limits.baked_frames)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the bake takes %.0f frames; the limit (baked_frames) is %u", total,
                        job->desc.limits.baked_frames);
    for (uint32_t t = 0; t < job->draft.take_count; t++) {
        double gaps = ceil(job->plans[t].duration * job->desc.fps - 0.01);
        job->takes[t].frame_count = gaps < 1 ? 2 : (uint32_t)gaps + 1;
        if (!list_times(job, t, error)) return false;
    }
    return true;
}
