/* Posing the bones for given weights. The points enter only through sums, which are made once, so the many sweeps that
 * coupled bones need cost nothing per point. Each frame is solved alone. */
#include "bake/bones/fitter.h"

#include "base/parallel.h"

#include <string.h>

enum { KEY_SWEEPS = 40, BATCH_FRAMES = 64 };
/* A few points do not say how their bone should turn, and normals would show it. So the bone is also held to the edges
 * round them, each by this share. Among many points the edges are too short to matter. */
static const double EDGE_SHARE = 0.05;
enum { FEW_POINTS = 64, MOST_EDGES = 512 };

/* How a bone is tied to another handle through the points they share. */
typedef struct coupling {
    uint32_t handle;
    lmb_moments moments; /* The other's places times the bone's. */
} coupling;

/* A point that a bone moves. */
typedef struct member {
    uint32_t point;
    float weight;
    lmb_vec3 place;
} member;

typedef struct edge {
    uint32_t from, to; /* Among the problem's points. */
    lmb_vec3 along;    /* At rest, times its weight. */
} edge;

typedef struct bone_sums {
    edge *edges;
    member *members;
    coupling *couplings;
    uint32_t edge_count, member_count, coupling_count;
    lmb_moments alone, blended; /* Its own places: as the only bone, and as one in the blend. */
} bone_sums;

/* A bone in one frame. */
typedef struct bone_state {
    lmb_affine pull, world;
    lmb_affine joint, to_joint; /* The second only turns and scales. */
    bool flattened;             /* Its joint has no inverse, so nothing that the bone does would show. */
} bone_state;

typedef struct posing {
    lmb_fitter *fitter;
    const lmb_fit_level *level;
    lmb_arena arena;
    bone_sums *sums;
    bone_state *states; /* A set for each frame that is being solved. */
    uint32_t sweeps;
    /* For keys: */
    uint32_t first_frame;
    lmb_alignment *alignments;
    lmb_transform *keys;
} posing;

static lmb_vec3 place_for(const posing *job, uint32_t point, uint32_t handle) {
    return lmb_fit_place(job->fitter, job->level->points[point], handle);
}

/* Counts them, and lists those of the bones that have room. */
static void gather_members(posing *job) {
    uint32_t joint_count = job->fitter->problem->joint_count;
    for (uint32_t p = 0; p < job->level->count; p++) {
        const lmb_fit_weights *weights = &job->level->weights[p];
        for (uint32_t i = 0, count = lmb_fit_weight_count(weights); i < count; i++) {
            if (weights->handles[i] < joint_count) continue;
            bone_sums *sums = &job->sums[weights->handles[i] - joint_count];
            if (sums->members)
                sums->members[sums->member_count] =
                    (member){p, weights->weights[i], place_for(job, p, weights->handles[i])};
            sums->member_count++;
        }
    }
}

/* `found` has room for every handle, and `slots`, which has a number for each, is zeros before and after. */
static bool sum_bone(posing *job, uint32_t bone, coupling *found, uint32_t *slots, lmb_error *error) {
    bone_sums *sums = &job->sums[bone];
    uint32_t own = job->fitter->problem->joint_count + bone;
    for (const member *m = sums->members; m < sums->members + sums->member_count; m++) {
        const lmb_fit_weights *weights = &job->level->weights[m->point];
        double weight = (double)job->level->emphasis[m->point] * m->weight;
        lmb_moments_add(&sums->alone, m->place, m->place, weight * (1 + job->fitter->locality));
        lmb_moments_add(&sums->blended, m->place, m->place, weight * ((double)m->weight + job->fitter->locality));
        for (uint32_t i = 0, count = lmb_fit_weight_count(weights); i < count; i++) {
            uint32_t other = weights->handles[i];
            if (other == own) continue;
            if (!slots[other]) {
                found[sums->coupling_count] = (coupling){.handle = other};
                slots[other] = ++sums->coupling_count;
            }
            lmb_moments_add(&found[slots[other] - 1].moments, place_for(job, m->point, other), m->place,
                            weight * weights->weights[i]);
        }
    }
    for (uint32_t i = 0; i < sums->coupling_count; i++) slots[found[i].handle] = 0;
    return (sums->couplings = lmb_arena_copy(&job->arena, found, sums->coupling_count, sizeof *found, error)) != NULL;
}

static void add_edge(bone_sums *sums, edge *found, edge added, double weight) {
    const double along[3] = {added.along.x, added.along.y, added.along.z};
    for (int i = 0; i < 9; i++) {
        sums->alone.m[i / 3][i % 3] += weight * along[i / 3] * along[i % 3];
        sums->blended.m[i / 3][i % 3] += weight * along[i / 3] * along[i % 3];
    }
    found[sums->edge_count++] = (edge){added.from, added.to, lmb_v3_scale(added.along, (float)weight)};
}

static bool sum_edges(posing *job, uint32_t bone, lmb_error *error) {
    const lmb_fit_level *level = job->level;
    const lmb_fit_problem *problem = job->fitter->problem;
    bone_sums *sums = &job->sums[bone];
    if (sums->member_count > FEW_POINTS) return true;
    edge found[MOST_EDGES];
    for (const member *m = sums->members; m < sums->members + sums->member_count; m++)
        for (size_t i = level->links.starts[m->point]; i < level->links.starts[m->point + 1]; i++) {
            uint32_t to = level->points[level->links.items[i]];
            uint32_t slot = lmb_fit_slot_of(job->fitter, &problem->points[to], problem->joint_count + bone);
            if (slot == LMB_NONE || sums->edge_count == MOST_EDGES) continue;
            /* Unless the joint has both ends to itself, the edge also turns with other joints. */
            double share = problem->points[to].source.weights[slot];
            add_edge(sums, found,
                     (edge){level->points[m->point], to, lmb_v3_sub(problem->points[to].places[slot], m->place)},
                     EDGE_SHARE * m->weight * share * share);
        }
    return (sums->edges = lmb_arena_copy(&job->arena, found, sums->edge_count, sizeof *found, error)) != NULL;
}

static void pull_edges(const lmb_fit_problem *problem, const bone_sums *sums, uint32_t frame, lmb_affine *pull) {
    lmb_affine sum = {0};
    for (uint32_t i = 0; i < sums->edge_count; i++) {
        const edge *e = &sums->edges[i];
        lmb_pull_add(
            &sum,
            lmb_v3_sub(problem->target(problem->user, e->to, frame), problem->target(problem->user, e->from, frame)),
            e->along, 1);
    }
    for (int i = 0; i < 9; i++) pull->m[i / 3][i % 3] += sum.m[i / 3][i % 3];
}

static bool prepare(posing *job, uint32_t frame_count, lmb_error *error) {
    lmb_arena *arena = &job->arena;
    uint32_t bones = job->fitter->bone_count, handles = job->fitter->problem->joint_count + bones, *slots;
    coupling *found;
    arena->context = job->fitter->problem->context;
    if (!(job->sums = lmb_arena_allocate(arena, bones, sizeof *job->sums, error)) ||
        !(job->states = lmb_arena_allocate(arena, bones, frame_count * sizeof *job->states, error)) ||
        !(found = lmb_arena_allocate(arena, handles, sizeof *found, error)) ||
        !(slots = lmb_arena_allocate(arena, handles, sizeof *slots, error)))
        return false;
    gather_members(job);
    size_t total = 0;
    for (uint32_t b = 0; b < bones; b++) total += job->sums[b].member_count;
    member *members = lmb_arena_allocate(arena, total, sizeof *members, error);
    if (!members) return false;
    for (uint32_t b = 0; b < bones; b++) {
        job->sums[b].members = members;
        members += job->sums[b].member_count;
        job->sums[b].member_count = 0;
    }
    gather_members(job);
    for (uint32_t b = 0; b < bones; b++)
        if (!sum_bone(job, b, found, slots, error) || !sum_edges(job, b, error)) return false;
    return true;
}

static double pull_weight(const posing *job, const member *m) {
    return (double)job->level->emphasis[m->point] * m->weight * (1 + job->fitter->locality);
}

/* Takes from the pull what `matrix` already gives. */
static void subtract_product(lmb_affine *pull, const lmb_affine *matrix, const lmb_moments *moments) {
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 4; c++)
            pull->m[r][c] -= matrix->m[r][0] * moments->m[0][c] + matrix->m[r][1] * moments->m[1][c] +
                             matrix->m[r][2] * moments->m[2][c] + matrix->m[r][3] * moments->m[3][c];
}

static void align_bone(bone_state *state, lmb_alignment *alignment, const lmb_moments *moments, lmb_affine pull) {
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 4; c++) pull.m[r][c] -= state->joint.m[r][3] * moments->m[3][c];
    pull = lmb_affine_mul(&state->to_joint, &pull);
    lmb_align(alignment, state->flattened ? &(lmb_moments){0} : moments, &pull);
    state->world = lmb_affine_mul(&state->joint, &alignment->matrix);
}

/* A bone without a pose starts where it would be if it had its points to itself. */
static void start_bone(const posing *job, uint32_t bone, const lmb_mat4 *joints, bone_state *state,
                       lmb_alignment *alignment) {
    const lmb_mat4 *joint = &joints[job->fitter->bones[bone].joint];
    const bone_sums *sums = &job->sums[bone];
    lmb_mat4 inverse = lmb_mat4_identity();
    state->flattened = !lmb_mat4_inverse(joint, &inverse);
    inverse.m[12] = inverse.m[13] = inverse.m[14] = 0;
    state->joint = lmb_affine_from_mat4(joint);
    state->to_joint = lmb_affine_from_mat4(&inverse);
    if (alignment->scale[0] > 0)
        state->world = lmb_affine_mul(&state->joint, &alignment->matrix);
    else
        align_bone(state, alignment, &sums->alone, state->pull);
    for (const coupling *c = sums->couplings; c < sums->couplings + sums->coupling_count; c++) {
        if (c->handle >= job->fitter->problem->joint_count) continue;
        lmb_affine given = lmb_affine_from_mat4(&joints[c->handle]);
        subtract_product(&state->pull, &given, &c->moments);
    }
}

/* The states come with their pulls. */
static void solve_frame(const posing *job, uint32_t frame, bone_state *states, lmb_alignment *alignments) {
    const lmb_fit_problem *problem = job->fitter->problem;
    uint32_t bones = job->fitter->bone_count;
    for (uint32_t b = 0; b < bones; b++) {
        pull_edges(problem, &job->sums[b], frame, &states[b].pull);
        start_bone(job, b, problem->joints + (size_t)frame * problem->joint_count, &states[b], &alignments[b]);
    }
    for (uint32_t sweep = 0; sweep < job->sweeps; sweep++)
        for (uint32_t b = 0; b < bones; b++) {
            const bone_sums *sums = &job->sums[b];
            lmb_affine pull = states[b].pull;
            for (const coupling *c = sums->couplings; c < sums->couplings + sums->coupling_count; c++)
                if (c->handle >= problem->joint_count)
                    subtract_product(&pull, &states[c->handle - problem->joint_count].world, &c->moments);
            align_bone(&states[b], &alignments[b], &sums->blended, pull);
        }
}

void lmb_fit_set_matrix(lmb_fitter *fitter, uint32_t handle, uint32_t frame, const lmb_affine *matrix) {
    lmb_fit_matrices *block = &fitter->matrices[(size_t)handle * fitter->block_count + frame / LMB_FIT_LANES];
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 4; c++) block->m[r][c][frame % LMB_FIT_LANES] = (float)matrix->m[r][c];
}

static void pull_block(const posing *job, uint32_t block, uint32_t bone) {
    const bone_sums *sums = &job->sums[bone];
    double pulls[3][4][LMB_FIT_LANES] = {0};
    for (const member *m = sums->members; m < sums->members + sums->member_count; m++) {
        const lmb_fit_vectors *targets = &job->level->targets[(size_t)m->point * job->fitter->block_count + block];
        double weight = pull_weight(job, m), x = weight * m->place.x, y = weight * m->place.y, z = weight * m->place.z;
        for (int r = 0; r < 3; r++)
            for (int lane = 0; lane < LMB_FIT_LANES; lane++) {
                double target = targets->v[r][lane];
                pulls[r][0][lane] += target * x;
                pulls[r][1][lane] += target * y;
                pulls[r][2][lane] += target * z;
                pulls[r][3][lane] += target * weight;
            }
    }
    for (size_t lane = 0; lane < LMB_FIT_LANES; lane++) {
        bone_state *state = &job->states[((size_t)block * LMB_FIT_LANES + lane) * job->fitter->bone_count + bone];
        for (int i = 0; i < 12; i++) state->pull.m[i / 4][i % 4] = pulls[i / 4][i % 4][lane];
    }
}

static void pose_blocks(void *data, uint32_t first, uint32_t end) {
    const posing *job = data;
    lmb_fitter *fitter = job->fitter;
    for (uint32_t block = first; block < end; block++)
        for (uint32_t b = 0; b < fitter->bone_count; b++) pull_block(job, block, b);
    for (uint32_t f = first * LMB_FIT_LANES; f < end * LMB_FIT_LANES; f++) {
        bone_state *states = job->states + (size_t)f * fitter->bone_count;
        solve_frame(job, fitter->frames[f], states, fitter->alignments + (size_t)f * fitter->bone_room);
        for (uint32_t b = 0; b < fitter->bone_count; b++)
            lmb_fit_set_matrix(fitter, fitter->problem->joint_count + b, f, &states[b].world);
    }
}

bool lmb_fit_poses(lmb_fitter *fitter, const lmb_fit_level *level, uint32_t sweeps, lmb_error *error) {
    posing job = {.fitter = fitter, .level = level, .sweeps = sweeps};
    bool ok = prepare(&job, fitter->block_count * LMB_FIT_LANES, error);
    if (ok) lmb_parallel_for(fitter->problem->context, fitter->block_count, 1, pose_blocks, &job);
    lmb_arena_clear(&job.arena);
    return ok;
}

/* No frame starts from another's pose, so equal frames get equal keys, as the ends of a loop must. */
static void key_frames(void *data, uint32_t first, uint32_t end) {
    const posing *job = data;
    const lmb_fit_problem *problem = job->fitter->problem;
    size_t bones = job->fitter->bone_count;
    for (uint32_t f = first; f < end; f++) {
        uint32_t frame = job->first_frame + f;
        bone_state *states = job->states + f * bones;
        lmb_alignment *alignments = memset(job->alignments + f * bones, 0, bones * sizeof *alignments);
        for (size_t b = 0; b < bones; b++) {
            const bone_sums *sums = &job->sums[b];
            lmb_affine pull = {0};
            for (const member *m = sums->members; m < sums->members + sums->member_count; m++)
                lmb_pull_add(&pull, problem->target(problem->user, job->level->points[m->point], frame), m->place,
                             pull_weight(job, m));
            states[b].pull = pull;
        }
        solve_frame(job, frame, states, alignments);
        for (size_t b = 0; b < bones; b++)
            job->keys[frame * bones + b] = lmb_alignment_about(&alignments[b], job->fitter->bones[b].pivot);
    }
}

static bool prepare_keys(posing *job, uint32_t batch, lmb_error *error) {
    const lmb_fit_problem *problem = job->fitter->problem;
    lmb_arena_clear(&job->arena);
    if (problem->reshape) problem->reshape(problem->user, job->first_frame);
    return prepare(job, batch, error) && (job->alignments = lmb_arena_allocate(&job->arena, job->fitter->bone_count,
                                                                               batch * sizeof *job->alignments, error));
}

bool lmb_fit_keys(lmb_fitter *fitter, const lmb_fit_level *level, lmb_transform *keys, lmb_error *error) {
    const lmb_fit_problem *problem = fitter->problem;
    posing job = {.fitter = fitter, .level = level, .sweeps = KEY_SWEEPS, .keys = keys};
    uint32_t batch = problem->reshape ? 1 : BATCH_FRAMES;
    bool ok = true;
    for (; ok && job.first_frame < problem->frame_count; job.first_frame += batch) {
        uint32_t left = problem->frame_count - job.first_frame;
        double done = fitter->done + (1 - fitter->done) * job.first_frame / problem->frame_count;
        ok = problem->proceed(problem->user, done, error) &&
             ((job.first_frame && !problem->reshape) || prepare_keys(&job, batch, error));
        if (ok) lmb_parallel_for(problem->context, left < batch ? left : batch, 1, key_frames, &job);
    }
    lmb_arena_clear(&job.arena);
    return ok;
}
