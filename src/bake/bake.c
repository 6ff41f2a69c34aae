/* A bake from start to end. */
#include "bake/job.h"
#include "base/check.h"

#include <stdlib.h>

enum { DEFAULT_MOST_FRAMES = 200000, DEFAULT_MOST_BONES = 256 };

typedef struct owned_result {
    lmb_bake_result result;
    const lmb_context *context;
    lmb_baked_clip clips[];
} owned_result;

static void fill_defaults(lmb_job *job) {
    lmb_bake_desc *desc = &job->desc;
    job->step_seconds = desc->stage.step_seconds == 0 ? 1.0 / 60 : desc->stage.step_seconds;
    if (!desc->limits.baked_frames) desc->limits.baked_frames = DEFAULT_MOST_FRAMES;
    if (!desc->limits.bones) desc->limits.bones = DEFAULT_MOST_BONES;
    if (!desc->limits.baked_bytes) desc->limits.baked_bytes = UINT64_C(2) << 30;
    if (!desc->bone_count)
        desc->bone_count = LMB_BAKE_BONE_COUNT < desc->limits.bones ? LMB_BAKE_BONE_COUNT : desc->limits.bones;
    if (desc->fps == 0) desc->fps = 1 / job->step_seconds;
    if (desc->scale == 0) desc->scale = 1;
    desc->tolerance = lmb_or_default(desc->tolerance, LMB_BAKE_TOLERANCE);
}

static bool check_desc(const lmb_bake_desc *desc, lmb_error *error) {
    return lmb_check_list("lmb_bake_desc.colliders", desc->colliders, desc->collider_count, error) &&
           lmb_check_list("lmb_bake_desc.actors", desc->actors, desc->actor_count, error) &&
           lmb_check_list("lmb_bake_desc.clips", desc->clips, desc->clip_count, error) &&
           lmb_check_range("lmb_bake_desc.seconds", desc->seconds, 0, 1e9, error) &&
           (desc->fps == 0 || lmb_check_range("lmb_bake_desc.fps", desc->fps, 1, 1000, error)) &&
           lmb_check_range("lmb_bake_desc.pre_roll", desc->pre_roll, 0, 1e9, error) &&
           lmb_check_range("lmb_bake_desc.form", desc->form, 0, LMB_BAKE_MORPHS, error) &&
           lmb_check_range("lmb_bake_desc.tolerance", desc->tolerance, 0, 1, error) &&
           (desc->scale == 0 || lmb_check_range("lmb_bake_desc.scale", desc->scale, 1e-13, 1e13, error));
}

static void warn_once(void *user, const char *message) {
    lmb_job *job = user;
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (const char *c = message; *c; c++) hash = (hash ^ (uint8_t)*c) * UINT64_C(0x100000001B3);
    for (uint32_t w = 0; w < job->warning_count && w < LMB_REMEMBERED_WARNINGS; w++)
        if (job->warnings[w] == hash) return;
    job->warnings[job->warning_count++ % LMB_REMEMBERED_WARNINGS] = hash;
    lmb_warn(job->draft.context, "%s", message);
}

static void *allocate_and_note(void *user, size_t size) {
    lmb_job *job = user;
    const lmb_allocator *own = &job->draft.context->desc.allocator;
    void *block = own->allocate ? own->allocate(own->user, size) : malloc(size);
    job->refused |= !block;
    return block;
}

static void release(void *user, void *block, size_t size) {
    const lmb_allocator *own = &((const lmb_job *)user)->draft.context->desc.allocator;
    if (own->release)
        own->release(own->user, block, size);
    else
        free(block);
}

static bool start(lmb_job *job, const lmb_bake_desc *desc, lmb_error *error) {
    const lmb_context *context = desc->stage.context;
    *job = (lmb_job){.desc = *desc, .recording.context = context};
    job->draft = (lmb_draft){.context = context, .desc = &job->desc, .arena.context = context};
    fill_defaults(job);
    if (context) {
        job->stage_context = *context;
        job->stage_context.desc.allocator = (lmb_allocator){allocate_and_note, release, job};
        job->stage_context.desc.warn = warn_once;
        job->stage_context.desc.warn_user = job;
        job->desc.stage.context = &job->stage_context;
    }
    return job->desc.bone_count <= job->desc.limits.bones ||
           LMB_FAIL(error, LMB_ERROR_LIMIT, "%u bones are asked for; the limit (bones) is %u", job->desc.bone_count,
                    job->desc.limits.bones);
}

static bool fit(lmb_job *job, const lmb_run *survey, lmb_error *error) {
    for (uint32_t m = 0; m < job->member_count; m++)
        if (!lmb_key_joints(job, &job->members[m], error)) return false;
    job->joint_track_count = job->draft.track_count;
    for (uint32_t m = 0; m < job->member_count; m++)
        if (!lmb_fit_member(job, survey, m, error)) return false;
    return true;
}

/* With nothing to simulate, the only take left is a scene's own clip, if any of its actors plays one. */
static void drop_idle_takes(lmb_job *job) {
    bool plays = false;
    for (uint32_t m = 0; m < job->member_count; m++) plays |= job->plans->roles[m].clip != LMB_NONE;
    if (job->member_count > 1 && plays) return;
    job->draft.take_count = 0;
}

static bool simulate_and_fit(lmb_job *job, bool *simulated, lmb_error *error) {
    lmb_run survey;
    bool done = lmb_run_start(job, job->plans, &survey, error);
    *simulated = done && lmb_cast_survey(job, &survey);
    if (done && !*simulated) drop_idle_takes(job);
    if (*simulated)
        done =
            lmb_plan_frames(job, &survey, error) && lmb_record_takes(job, &survey, error) && fit(job, &survey, error);
    lmb_run_end(&survey);
    lmb_recording_free(job);
    return done;
}

static lmb_bake_result *report(lmb_job *job, const lmb_model *model, bool simulated, lmb_error *error) {
    const lmb_draft *draft = &job->draft;
    size_t clip_bytes = lmb_model_data(model)->clip_count * sizeof(lmb_baked_clip);
    owned_result *owned = lmb_allocate(draft->context, 1, sizeof *owned + clip_bytes, error);
    if (!owned) return NULL;
    owned->context = draft->context;
    lmb_bake_result *result = &owned->result;
    *result = (lmb_bake_result){.model = lmb_model_ref(model),
                                .clips = owned->clips,
                                .simulated_count = simulated ? draft->take_count : 0,
                                .keyed_joints = job->keyed_joints,
                                .added_bones = draft->added_bones,
                                .added_targets = draft->added_targets,
                                .flipbook_frames = draft->flipbook_frames};
    for (uint32_t m = 0; m < job->member_count; m++) result->size = lmb_max(result->size, job->members[m].size);
    if (!simulated || lmb_job_measure(job, result, owned->clips, error)) return result;
    lmb_bake_result_destroy(result);
    return NULL;
}

lmb_bake_result *lmb_bake(const lmb_bake_desc *desc, lmb_error *error) {
    if (!desc) lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_bake_desc is NULL");
    if (!desc || !check_desc(desc, error)) return NULL;
    lmb_job job;
    bool simulated = false;
    bool fitted = start(&job, desc, error) && lmb_cast_gather(&job, error) && lmb_plan_takes(&job, error) &&
                  simulate_and_fit(&job, &simulated, error);
    lmb_model *model = fitted ? lmb_job_make_model(&job, error) : NULL;
    lmb_bake_result *result = model ? report(&job, model, simulated, error) : NULL;
    lmb_model_unref(model);
    for (uint32_t m = 0; m < job.draft.held_count; m++) lmb_mesh_unref(job.draft.held[m]);
    lmb_arena_clear(&job.draft.arena);
    return result;
}

void lmb_bake_result_destroy(lmb_bake_result *result) {
    if (!result) return;
    lmb_model_unref(result->model);
    lmb_free(((owned_result *)result)->context, result);
}
