/* Whether a clip is a cycle, and how long the simulation takes to become one. */
#include "anim/track.h"
#include "bake/job.h"

/* Ends match within a degree, a hundredth of a scale or weight, and this share of the actor's size. */
static const float MATCHING_HALF_COSINE = 0.99996f, MATCHING_NUMBER = 0.01f, MATCHING_DISTANCE = 0.002f;
/* A loop is given this many cycles to settle, or this many seconds if that is more. */
static const double SETTLING_CYCLES = 3, SETTLING_SECONDS = 6;

static bool ends_match(const lmb_run *survey, uint32_t m, const lmb_track *track, double duration) {
    lmb_key_cursor start = {0}, end = {0};
    lmb_key_cursor_seek(&start, track, 0);
    lmb_key_cursor_seek(&end, track, duration);
    float a[4], b[4];
    if (track->channel == LMB_CHANNEL_WEIGHTS || track->channel == LMB_CHANNEL_SCALE) {
        for (uint32_t i = 0; i < lmb_track_width(track); i++) {
            lmb_track_read(track, &start, i, 1, a);
            lmb_track_read(track, &end, i, 1, b);
            if (fabsf(*a - *b) > MATCHING_NUMBER * lmb_max(fabsf(*a), 1)) return false;
        }
        return true;
    }
    lmb_track_sample(track, 0, a);
    lmb_track_sample(track, duration, b);
    if (track->channel == LMB_CHANNEL_ROTATION)
        return fabsf(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]) >= MATCHING_HALF_COSINE;
    const lmb_graph *graph = lmb_stage_graph(survey->stage);
    lmb_mat4 parent = lmb_node_world(graph, lmb_node_parent(graph, lmb_run_actor(survey, m)->nodes[track->node]));
    float gap = lmb_v3_length(lmb_mat4_direction(&parent, lmb_v3(a[0] - b[0], a[1] - b[1], a[2] - b[2])));
    return gap * survey->job->desc.scale <= MATCHING_DISTANCE * survey->job->members[m].size;
}

/* It is a root of the clip's motion: nothing above it moves. */
static bool may_travel(const lmb_member *member, const lmb_clip_desc *clip, uint32_t node) {
    for (uint32_t n = member->model->nodes[node].parent; n != LMB_NONE; n = member->model->nodes[n].parent)
        for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
            if (track->node != n || track->channel == LMB_CHANNEL_WEIGHTS) continue;
            float first[4], value[4];
            lmb_track_sample(track, 0, first);
            for (uint32_t k = 0; k < track->key_count; k++) {
                lmb_track_sample(track, track->times[k], value);
                for (uint32_t i = 0; i < lmb_track_width(track); i++)
                    if (fabsf(value[i] - first[i]) > 1e-4f * lmb_max(fabsf(first[i]), 1)) return false;
            }
        }
    return true;
}

void lmb_role_compare_ends(const lmb_run *survey, uint32_t m, lmb_role *role) {
    const lmb_member *member = &survey->job->members[m];
    role->ends_match = true;
    role->traveller = LMB_NONE;
    if (role->clip == LMB_NONE) return;
    const lmb_clip_desc *clip = lmb_clip_data(member->model->clips[role->clip]);
    for (const lmb_track *track = clip->tracks; role->ends_match && track < clip->tracks + clip->track_count; track++) {
        if (track->node >= member->model->node_count || ends_match(survey, m, track, clip->duration)) continue;
        role->ends_match = track->channel == LMB_CHANNEL_POSITION && role->traveller == LMB_NONE &&
                           may_travel(member, clip, track->node);
        role->traveller = role->ends_match ? track->node : LMB_NONE;
    }
}

static size_t count_points(const lmb_run *run) {
    size_t count = 0;
    for (uint32_t m = 0; m < run->job->member_count; m++) {
        const lmb_actor *actor = lmb_run_actor(run, m);
        count += actor->node_count;
        for (uint32_t p = 0; p < actor->part_count; p++)
            if (!actor->parts[p].vertices.remeshed) count += actor->parts[p].vertices.count;
    }
    return count;
}

static float swap_point(lmb_vec3 *kept, lmb_vec3 point, float farthest) {
    farthest = lmb_max(farthest, lmb_v3_length(lmb_v3_sub(point, *kept)));
    *kept = point;
    return farthest;
}

/* Replaces `points` with where each node and vertex is about its actor's root, and returns the farthest that one has
 * moved, in its actor's sizes. */
static float swap_points(const lmb_run *run, lmb_vec3 *points) {
    const lmb_graph *graph = lmb_stage_graph(run->stage);
    float gap = 0;
    for (uint32_t m = 0; m < run->job->member_count; m++) {
        const lmb_actor *actor = lmb_run_actor(run, m);
        lmb_vec3 root = lmb_node_transform(graph, actor->root).position;
        float farthest = 0;
        for (size_t n = 0; n < actor->node_count; n++) {
            lmb_mat4 world = lmb_node_world(graph, actor->nodes[n]);
            farthest = swap_point(points++, lmb_v3_sub(lmb_mat4_point(&world, lmb_v3(0, 0, 0)), root), farthest);
        }
        for (uint32_t p = 0; p < actor->part_count; p++) {
            const lmb_vertices *part = &actor->parts[p].vertices;
            for (uint32_t v = 0; !part->remeshed && v < part->count; v++, points++)
                if (part->positions)
                    farthest = swap_point(
                        points, lmb_v3_sub(lmb_mat4_point(&part->transform, part->positions[v]), root), farthest);
        }
        float size = run->job->members[m].size;
        gap = lmb_max(gap, (float)(farthest * run->job->desc.scale / (size > 0 ? size : 1)));
    }
    return gap;
}

/* What is scripted once would be over before the loop began. */
static bool has_script(const lmb_run *run) {
    for (uint32_t m = 0; m < run->job->member_count; m++) {
        const lmb_actor_desc *desc = run->job->members[m].desc;
        for (uint32_t s = 0; s <= desc->more_soft_count; s++) {
            const lmb_soft_desc *soft = s ? &desc->more_soft[s - 1] : &desc->soft;
            if (soft->cut_count) return true;
            for (uint32_t p = 0; p < soft->poke_count; p++)
                if (soft->pokes[p].period == 0) return true;
        }
    }
    return false;
}

static bool find_best_cycle(lmb_run *run, uint32_t cycles, double progress, lmb_vec3 *points, uint32_t *best,
                            lmb_error *error) {
    float least = INFINITY, small_enough = run->job->desc.tolerance / 8;
    for (uint32_t c = 0; c <= cycles && least > small_enough; c++) {
        if (!lmb_run_advance(run, c * run->plan->duration, "settling", progress, error)) return false;
        float gap = swap_points(run, points);
        if (c == 0 || gap >= least) continue;
        least = gap;
        *best = c - 1;
    }
    return true;
}

bool lmb_plan_settle(lmb_job *job, lmb_plan *plan, double progress, lmb_error *error) {
    double cycles = ceil(SETTLING_SECONDS / plan->duration), most = job->desc.limits.baked_frames;
    cycles = cycles < SETTLING_CYCLES ? SETTLING_CYCLES : cycles < most ? cycles : most;
    lmb_plan trial = *plan;
    trial.lead += plan->duration; /* The first cycle starts at rest, however near to that place it ends. */
    lmb_run run;
    lmb_vec3 *points = NULL;
    uint32_t best = 0;
    bool done = lmb_run_start(job, &trial, &run, error);
    if (done && !has_script(&run)) {
        points = lmb_allocate(job->draft.context, count_points(&run), sizeof *points, error);
        done = points && find_best_cycle(&run, (uint32_t)cycles, progress, points, &best, error);
        plan->lead = trial.lead + best * plan->duration;
    }
    lmb_free(job->draft.context, points);
    lmb_run_end(&run);
    return done;
}
