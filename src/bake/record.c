/* Running the takes, and keeping what the simulation moves at each frame. */
#include "bake/job.h"
#include "stage/rig.h"
#include "stage/swing.h"

#include <string.h>

/* With its share of the faces. */
enum { LIVE_MESH_BYTES_A_VERTEX = 72 };

bool lmb_recording_spend(lmb_job *job, double bytes, lmb_error *error) {
    job->recorded_bytes += bytes;
    double most = (double)job->desc.limits.baked_bytes;
    return job->recorded_bytes <= most ||
           LMB_FAIL(error, LMB_ERROR_LIMIT,
                    "the recorded motion takes at least %.0f bytes; the limit (baked_bytes) is %.0f. Bake fewer clips, "
                    "seconds or frames a second",
                    job->recorded_bytes, most);
}

void lmb_recording_free(lmb_job *job) {
    for (lmb_member *member = job->members; member < job->members + job->member_count; member++) {
        for (uint32_t p = 0; member->morphers && p < member->part_count; p++) lmb_morpher_destroy(member->morphers[p]);
        member->morphers = NULL;
    }
    lmb_arena_clear(&job->recording);
    job->recorded_bytes = 0;
}

static bool is_piece(const lmb_member *member, const lmb_part *part) {
    lmb_treatment treatment = member->treatments[part->vertices.model_node];
    return treatment == LMB_ADDED_TO || treatment == LMB_FROZEN;
}

static bool is_filmed(const lmb_member *member, const lmb_part *part) {
    return member->treatments[part->vertices.model_node] == LMB_FILMED;
}

static bool keeps_targets(const lmb_member *member, const lmb_part *part) {
    return member->treatments[part->vertices.model_node] == LMB_ADDED_TO &&
           lmb_mesh_morphs(part->vertices.mesh)->target_count;
}

static bool is_rigged(const lmb_actor *actor, uint32_t node) {
    for (uint32_t s = 0; s < actor->soft_count; s++) {
        const lmb_soft_binding *binding = &actor->soft[s];
        const lmb_rig_bones *bones = binding->kind == &lmb_rig_binding ? binding->state : NULL;
        if (bones && bones->bone_of[node] != LMB_NONE && bones->nodes[bones->bone_of[node]] == node) return true;
    }
    return false;
}

static bool list_joints(lmb_arena *arena, lmb_member *member, const lmb_actor *actor, lmb_error *error) {
    member->joints = lmb_arena_allocate(arena, member->model->node_count, sizeof *member->joints, error);
    member->joint_count = 0;
    for (uint32_t n = 0; member->joints && n < member->model->node_count; n++) {
        bool whole = is_rigged(actor, n);
        if (whole || (actor->swing && actor->swing->springs && actor->swing->joint_of[n] != LMB_NONE))
            member->joints[member->joint_count++] = (lmb_keyed_joint){.node = n, .whole = whole};
    }
    return member->joints != NULL;
}

static bool list_pieces(lmb_arena *arena, lmb_member *member, const lmb_actor *actor, lmb_error *error) {
    member->pieces = lmb_arena_allocate(arena, actor->part_count, sizeof *member->pieces, error);
    member->first_parts = lmb_arena_allocate(arena, actor->part_count, sizeof *member->first_parts, error);
    if (!member->pieces || !member->first_parts) return false;
    member->piece_count = member->vertex_count = 0;
    for (uint32_t p = 0; p < actor->part_count; p++) {
        const lmb_vertices *part = &actor->parts[p].vertices;
        if (!is_piece(member, &actor->parts[p])) continue;
        if (part->count > UINT32_MAX - member->vertex_count)
            return LMB_FAIL(error, LMB_ERROR_LIMIT, "actor \"%s\" has over 2^32 moving vertices", member->name);
        if (!p || actor->parts[p - 1].vertices.model_node != part->model_node) {
            member->first_parts[member->piece_count] = p;
            member->pieces[member->piece_count++] =
                (lmb_piece){.node = member->first_node + part->model_node, .first_vertex = member->vertex_count};
        }
        member->pieces[member->piece_count - 1].vertex_count += part->count;
        member->vertex_count += part->count;
    }
    return true;
}

static bool any_keeps_targets(const lmb_member *member, const lmb_actor *actor) {
    for (uint32_t p = 0; p < actor->part_count; p++)
        if (keeps_targets(member, &actor->parts[p])) return true;
    return false;
}

static double bytes_a_frame(const lmb_job *job, const lmb_member *member, const lmb_actor *actor) {
    int arrays = (1 + (job->desc.form == LMB_BAKE_MORPHS)) * (1 + any_keeps_targets(member, actor));
    double matrices = member->piece_count ? member->model->node_count : 0;
    return (double)member->vertex_count * arrays * sizeof(lmb_vec3) + matrices * sizeof(lmb_mat4) +
           (double)member->joint_count * sizeof(lmb_transform);
}

/* Does nothing after a failure, so that a list of them needs one check. */
static void *for_each_frame(lmb_job *job, size_t count, size_t size, bool *failed, lmb_error *error) {
    if (*failed || !count) return NULL;
    void *items = lmb_arena_allocate(&job->recording, count, job->draft.frame_count * size, error);
    *failed = !items;
    return items;
}

static bool make_room(lmb_job *job, lmb_member *member, const lmb_actor *actor, lmb_error *error) {
    member->morphers = lmb_arena_allocate(&job->recording, actor->part_count, sizeof *member->morphers, error);
    member->films = lmb_arena_allocate(&job->recording, actor->part_count, sizeof *member->films, error);
    bool failed = !member->morphers || !member->films;
    size_t count = member->vertex_count, size = sizeof(lmb_vec3);
    member->positions = for_each_frame(job, count, size, &failed, error);
    member->normals = for_each_frame(job, job->desc.form == LMB_BAKE_MORPHS ? count : 0, size, &failed, error);
    member->morphed = for_each_frame(job, any_keeps_targets(member, actor) ? count : 0, size, &failed, error);
    member->morphed_normals = for_each_frame(job, member->morphed && member->normals ? count : 0, size, &failed, error);
    member->worlds =
        for_each_frame(job, member->piece_count ? member->model->node_count : 0, sizeof(lmb_mat4), &failed, error);
    for (uint32_t j = 0; j < member->joint_count; j++)
        member->joints[j].frames = for_each_frame(job, 1, sizeof(lmb_transform), &failed, error);
    for (uint32_t p = 0; !failed && p < actor->part_count; p++) {
        const lmb_part *part = &actor->parts[p];
        member->films[p] = for_each_frame(job, is_filmed(member, part), sizeof(lmb_mesh *), &failed, error);
        if (!keeps_targets(member, part)) continue;
        lmb_morpher_desc desc = {.context = job->draft.context, .mesh = part->vertices.mesh};
        member->morphers[p] = lmb_morpher_create(&desc, error);
        failed = !member->morphers[p];
    }
    return !failed;
}

static bool prepare(lmb_job *job, const lmb_run *survey, lmb_error *error) {
    double bytes = 0;
    for (uint32_t m = 0; m < job->member_count; m++) {
        lmb_member *member = &job->members[m];
        const lmb_actor *actor = lmb_run_actor(survey, m);
        if (!list_joints(&job->recording, member, actor, error) || !list_pieces(&job->recording, member, actor, error))
            return false;
        bytes += bytes_a_frame(job, member, actor) * job->draft.frame_count;
    }
    if (!lmb_recording_spend(job, bytes, error)) return false;
    for (uint32_t m = 0; m < job->member_count; m++)
        if (!make_room(job, &job->members[m], lmb_run_actor(survey, m), error)) return false;
    return true;
}

static void record_nodes(const lmb_run *run, uint32_t m, size_t frame) {
    const lmb_member *member = &run->job->members[m];
    const lmb_actor *actor = lmb_run_actor(run, m);
    const lmb_graph *graph = lmb_stage_graph(run->stage);
    lmb_swing *swing = actor->swing && actor->swing->springs ? actor->swing : NULL;
    if (swing) {
        memcpy(swing->pose, swing->animated, swing->node_count * sizeof *swing->pose);
        lmb_springs_apply(swing->springs, lmb_stage_fraction(run->stage), swing->pose);
    }
    for (const lmb_keyed_joint *joint = member->joints; joint < member->joints + member->joint_count; joint++)
        joint->frames[frame] =
            joint->whole || !swing ? lmb_node_transform(graph, actor->nodes[joint->node]) : swing->pose[joint->node];
    for (uint32_t n = 0; member->worlds && n < member->model->node_count; n++)
        member->worlds[frame * member->model->node_count + n] =
            lmb_run_to_result(run, m, lmb_node_world(graph, actor->nodes[n]));
}

static bool record_vertices(const lmb_run *run, uint32_t m, uint32_t p, size_t at, lmb_error *error) {
    const lmb_member *member = &run->job->members[m];
    const lmb_vertices *part = &lmb_run_actor(run, m)->parts[p].vertices;
    if (!part->visible || !part->positions)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "actor \"%s\": part \"%s\" has no vertices to record at %g s",
                        member->name, member->model->nodes[part->model_node].name, lmb_stage_time(run->stage));
    lmb_mat4 to_result = lmb_run_to_result(run, m, part->transform);
    for (uint32_t v = 0; v < part->count; v++)
        member->positions[at + v] = lmb_mat4_point(&to_result, part->positions[v]);
    for (uint32_t v = 0; member->normals && part->normals && v < part->count; v++)
        member->normals[at + v] = lmb_mat4_normal(&to_result, part->normals[v]);
    if (!member->morphers[p]) return true;
    uint32_t count;
    const float *weights = lmb_node_weights(lmb_stage_graph(run->stage), part->node, &count);
    lmb_vertex_streams out = {.positions = &member->morphed[at].x};
    if (member->morphed_normals && part->normals) out.normals = &member->morphed_normals[at].x;
    return lmb_morpher_apply(member->morphers[p], weights, lmb_mesh_morphs(part->mesh)->target_count, &out, error);
}

static bool film(lmb_job *job, const lmb_run *run, uint32_t m, uint32_t p, size_t frame, lmb_error *error) {
    if (!lmb_actor_remesh(run->stage, run->ids[m], (int)p, error)) return false;
    const lmb_vertices *part = lmb_actor_vertices(run->stage, run->ids[m], (int)p);
    if (!part->visible || !part->positions || !lmb_vertices_face_count(part)) return true;
    lmb_arena scratch = {.context = job->draft.context};
    lmb_mat4 to_result = lmb_run_to_result(run, m, part->transform);
    lmb_mesh_desc desc;
    const lmb_mesh *mesh = NULL;
    if (lmb_recording_spend(job, (double)part->count * LIVE_MESH_BYTES_A_VERTEX, error) &&
        lmb_describe_live_part(job, part, &to_result, &scratch, &desc, error))
        mesh = lmb_draft_create_mesh(&job->draft, &desc, error);
    lmb_arena_clear(&scratch);
    job->members[m].films[p][frame] = mesh;
    return mesh != NULL;
}

static bool record_frame(lmb_job *job, const lmb_run *run, size_t frame, lmb_error *error) {
    for (uint32_t m = 0; m < job->member_count; m++) {
        const lmb_member *member = &job->members[m];
        const lmb_actor *actor = lmb_run_actor(run, m);
        record_nodes(run, m, frame);
        size_t at = frame * member->vertex_count;
        for (uint32_t p = 0; p < actor->part_count; p++) {
            if (member->films[p] && !film(job, run, m, p, frame, error)) return false;
            if (!is_piece(member, &actor->parts[p])) continue;
            if (!record_vertices(run, m, p, at, error)) return false;
            at += actor->parts[p].vertices.count;
        }
    }
    return true;
}

/* Nobody knows that cloth will tear until it has. */
static bool film_what_tore(lmb_job *job, const lmb_run *run) {
    bool tore = false;
    for (uint32_t m = 0; m < job->member_count; m++) {
        const lmb_actor *actor = lmb_run_actor(run, m);
        for (const lmb_part *part = actor->parts; part < actor->parts + actor->part_count; part++) {
            if (!part->torn || !is_piece(&job->members[m], part)) continue;
            job->members[m].treatments[part->vertices.model_node] = LMB_FILMED;
            tore = true;
        }
    }
    return tore;
}

static bool record_take(lmb_job *job, uint32_t t, bool *tore, lmb_error *error) {
    const lmb_take *take = &job->takes[t];
    lmb_run run;
    bool done = lmb_run_start(job, &job->plans[t], &run, error);
    for (uint32_t f = 0; done && f < take->frame_count; f++) {
        double progress = (double)(take->first_frame + f) / job->draft.frame_count;
        done = lmb_run_advance(&run, lmb_plan_frame_time(job, t, f), "simulating", progress, error);
        *tore |= done && film_what_tore(job, &run);
        done = done && (*tore || record_frame(job, &run, take->first_frame + f, error));
    }
    lmb_run_end(&run);
    return done;
}

static bool record_all(lmb_job *job, bool *tore, lmb_error *error) {
    for (uint32_t t = 0; t < job->draft.take_count; t++)
        if (!record_take(job, t, tore, error)) return false;
    return true;
}

static void note_films(lmb_job *job) {
    for (const lmb_member *member = job->members; member < job->members + job->member_count; member++)
        for (uint32_t n = 0; n < member->model->node_count; n++) job->filmed |= member->treatments[n] == LMB_FILMED;
}

bool lmb_record_takes(lmb_job *job, const lmb_run *survey, lmb_error *error) {
    if (!prepare(job, survey, error)) return false;
    note_films(job);
    for (uint32_t t = 0; t < job->draft.take_count; t++)
        if (job->takes[t].closed && !job->filmed &&
            !lmb_plan_settle(job, &job->plans[t], (double)t / job->draft.take_count, error))
            return false;
    bool tore = false;
    if (!record_all(job, &tore, error)) return false;
    if (!tore) return true;
    lmb_recording_free(job);
    job->filmed = true;
    tore = false;
    return prepare(job, survey, error) && record_all(job, &tore, error);
}
