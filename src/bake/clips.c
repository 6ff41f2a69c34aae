/* From the draft to a model: its clips are the source's tracks and the new ones, closed and reduced. */
#include "anim/track.h"
#include "bake/job.h"
#include "bake/keys/keys.h"

/* The shares of the tolerance that dropping keys may use. Keys on the source's own joints are all that stands between
 * them and the live run, and are few, so they are kept nearly exact. */
static const double JOINTS_SHARE = 0.025, BONES_SHARE = 0.5, MORPHS_SHARE = 0.1;

typedef struct assembly {
    lmb_job *job;
    lmb_model_desc model;
    const lmb_clip **clips;
    float *reaches;
    lmb_arena scratch; /* For one clip. */
    lmb_track *tracks;
    uint32_t track_count;
    uint8_t *taken; /* [node]: a bit for each channel that has new keys. */
    lmb_error *error;
} assembly;

static bool still_applies(const assembly *a, const lmb_member *member, const lmb_track *track) {
    if (track->node >= member->model->node_count) return false;
    uint32_t node = member->first_node + track->node;
    if (track->channel != LMB_CHANNEL_WEIGHTS) return !(a->taken && a->taken[node] >> track->channel & 1);
    bool stripped = a->model.nodes[node].mesh == LMB_NONE && member->model->nodes[track->node].mesh != LMB_NONE;
    return !stripped && member->treatments[track->node] != LMB_FROZEN;
}

static void add_source_tracks(assembly *a, const lmb_member *member, const lmb_clip_desc *clip) {
    for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (!still_applies(a, member, track)) continue;
        a->tracks[a->track_count] = *track;
        a->tracks[a->track_count++].node += member->first_node;
    }
}

static bool start_clip(assembly *a, size_t most_tracks) {
    lmb_arena_clear(&a->scratch);
    a->taken = NULL;
    a->track_count = 0;
    a->tracks = lmb_arena_allocate(&a->scratch, most_tracks, sizeof *a->tracks, a->error);
    return a->tracks != NULL;
}

static bool add_clip(assembly *a, const lmb_clip *clip) {
    if (clip) a->clips[a->model.clip_count++] = clip;
    return clip != NULL;
}

static bool end_clip(assembly *a, const char *name, double duration) {
    lmb_clip_desc desc = {a->model.context, name, a->tracks, a->track_count, duration};
    return name && add_clip(a, lmb_clip_create(&desc, a->error));
}

static bool keep_clip(assembly *a, const lmb_member *member, uint32_t index) {
    const lmb_clip_desc *clip = lmb_clip_data(member->model->clips[index]);
    if (!start_clip(a, clip->track_count)) return false;
    add_source_tracks(a, member, clip);
    if (a->job->member_count > 1)
        return end_clip(a, lmb_draft_name(&a->job->draft, member->name, clip->name, LMB_NONE, a->error),
                        clip->duration);
    if (a->track_count < clip->track_count) return end_clip(a, clip->name, clip->duration);
    return add_clip(a, lmb_clip_ref(member->model->clips[index]));
}

/* The values are the draft's own copy, and no other take's. */
static void close_loop(const lmb_track *track) {
    float *values = (float *)track->values;
    if (track->channel == LMB_CHANNEL_ROTATION)
        lmb_loop_close_rotations((lmb_quat *)values, track->key_count);
    else
        lmb_loop_close(values, track->key_count, lmb_track_width(track));
}

enum { KEPT_AS_IT_IS, JOINT_KEYS, FITTED_KEYS };

static void add_new_tracks(assembly *a, uint32_t take, uint8_t *kinds) {
    const lmb_draft *draft = &a->job->draft;
    for (uint32_t i = 0; i < draft->track_count; i++) {
        const lmb_draft_track *added = &draft->tracks[i];
        if (added->take != take) continue;
        lmb_track *track = &a->tracks[a->track_count];
        *track = added->track;
        kinds[a->track_count++] = added->finished                 ? KEPT_AS_IT_IS
                                  : i < a->job->joint_track_count ? JOINT_KEYS
                                                                  : FITTED_KEYS;
        a->taken[track->node] |= (uint8_t)(1 << track->channel);
        if (!added->finished && draft->takes[take].closed) close_loop(track);
    }
}

static float smallest_size(const lmb_job *job) {
    float size = INFINITY;
    for (const lmb_member *member = job->members; member < job->members + job->member_count; member++)
        if (member->joint_count || member->piece_count) size = lmb_min(size, member->size);
    return isfinite(size) ? size : 0;
}

static bool reduce(assembly *a, const uint8_t *kinds, int kind, double share) {
    bool *sampled = lmb_arena_allocate(&a->scratch, a->track_count, sizeof *sampled, a->error), any = false;
    if (!sampled) return false;
    for (uint32_t t = 0; t < a->track_count; t++) any |= sampled[t] = kinds[t] == kind;
    lmb_keys_clip clip = {a->model.nodes, a->model.node_count, a->reaches, a->tracks, a->track_count, sampled};
    double distance = share * a->job->desc.tolerance * smallest_size(a->job);
    return !any || lmb_keys_reduce_clip(&a->scratch, &clip, distance, a->error);
}

static const lmb_clip_desc *clip_of(const lmb_job *job, const lmb_plan *plan, uint32_t member) {
    uint32_t clip = plan->roles[member].clip;
    return clip == LMB_NONE ? NULL : lmb_clip_data(job->members[member].model->clips[clip]);
}

/* Ends that match may still be a little apart. */
static bool end_as_it_starts(assembly *a, lmb_track *track) {
    size_t width = lmb_track_width(track), cubic = track->interpolation == LMB_CUBIC, stride = width * (1 + 2 * cubic);
    size_t first = cubic * width, last = first + (track->key_count - 1) * stride;
    float *values = lmb_arena_copy(&a->scratch, track->values, track->key_count, stride * sizeof *values, a->error);
    if (!values) return false;
    float agreement = 0;
    for (size_t i = 0; track->channel == LMB_CHANNEL_ROTATION && i < width; i++)
        agreement += values[first + i] * values[last + i];
    for (size_t i = 0; i < width; i++) values[last + i] = agreement < 0 ? -values[first + i] : values[first + i];
    track->values = values;
    return true;
}

static bool add_played_tracks(assembly *a, uint32_t take, uint32_t m) {
    const lmb_plan *plan = &a->job->plans[take];
    const lmb_member *member = &a->job->members[m];
    const lmb_clip_desc *clip = clip_of(a->job, plan, m);
    if (!clip) return true;
    lmb_track *track = a->tracks + a->track_count;
    add_source_tracks(a, member, clip);
    for (; track < a->tracks + a->track_count; track++) {
        bool travels =
            track->channel == LMB_CHANNEL_POSITION && track->node - member->first_node == plan->roles[m].traveller;
        bool whole = track->times[0] >= 0 && track->times[track->key_count - 1] <= (float)clip->duration;
        if (a->job->takes[take].closed && whole && !travels && !end_as_it_starts(a, track)) return false;
        if ((float)clip->duration != (float)plan->duration &&
            !lmb_track_retime(&a->scratch, track, clip->duration, plan->duration, a->job->step_seconds, a->error))
            return false;
    }
    return true;
}

static bool make_take(assembly *a, uint32_t take) {
    const lmb_job *job = a->job;
    const lmb_plan *plan = &job->plans[take];
    size_t most = 0;
    for (uint32_t i = 0; i < job->draft.track_count; i++) most += job->draft.tracks[i].take == take;
    for (uint32_t m = 0; m < job->member_count; m++)
        if (clip_of(job, plan, m)) most += clip_of(job, plan, m)->track_count;
    if (!lmb_draft_progress(&job->draft, "reducing keys", (double)take / job->draft.take_count, a->error) ||
        !start_clip(a, most))
        return false;
    uint8_t *kinds = lmb_arena_allocate(&a->scratch, most, sizeof *kinds, a->error);
    a->taken = lmb_arena_allocate(&a->scratch, a->model.node_count, sizeof *a->taken, a->error);
    const lmb_clip_desc *own = clip_of(job, plan, 0);
    const char *name = job->member_count > 1 ? "scene" : own ? own->name : "simulation";
    if (!kinds || !a->taken) return false;
    add_new_tracks(a, take, kinds);
    for (uint32_t m = 0; m < job->member_count; m++)
        if (!add_played_tracks(a, take, m)) return false;
    return reduce(a, kinds, JOINT_KEYS, JOINTS_SHARE) &&
           reduce(a, kinds, FITTED_KEYS, job->desc.form == LMB_BAKE_BONES ? BONES_SHARE : MORPHS_SHARE) &&
           end_clip(a, name, plan->duration);
}

static bool make_clips(assembly *a) {
    const lmb_job *job = a->job;
    uint32_t take = 0;
    for (const lmb_member *member = job->members; member < job->members + job->member_count; member++)
        for (uint32_t c = 0; c < member->model->clip_count; c++) {
            bool due = take < job->draft.take_count && job->takes[take].clip == a->model.clip_count;
            if (due && !make_take(a, take++)) return false;
            if ((!due || job->member_count > 1) && !keep_clip(a, member, c)) return false;
        }
    return take == job->draft.take_count || make_take(a, take);
}

lmb_model *lmb_job_make_model(lmb_job *job, lmb_error *error) {
    lmb_draft *draft = &job->draft;
    assembly a = {.job = job, .model = job->rest, .scratch.context = draft->context, .error = error};
    a.model.nodes = draft->nodes;
    a.model.node_count = draft->node_count;
    a.model.meshes = draft->meshes;
    a.model.mesh_count = draft->mesh_count;
    a.model.skins = draft->skins;
    a.model.skin_count = draft->skin_count;
    size_t most_clips = 1;
    for (uint32_t m = 0; m < job->member_count; m++) most_clips += job->members[m].model->clip_count;
    a.model.clips = a.clips = lmb_arena_allocate(&draft->arena, most_clips, sizeof *a.clips, error);
    a.reaches = lmb_arena_allocate(&draft->arena, draft->node_count, sizeof *a.reaches, error);
    if (!a.clips || !a.reaches) return NULL;
    bool ready = (!draft->track_count || lmb_keys_measure_reaches(&a.model, a.reaches, error)) && make_clips(&a);
    lmb_model *model = ready ? lmb_model_create(&a.model, error) : NULL;
    for (uint32_t c = 0; c < a.model.clip_count; c++) lmb_clip_unref(a.clips[c]);
    lmb_arena_clear(&a.scratch);
    return model;
}
