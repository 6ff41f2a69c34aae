/* How deep the flesh is under each point of the skin: the distance to the bones that move it. */
#include "soft/flesh/build.h"
#include "soft/lists.h"

#define LEAST_DEPTH 0.005f /* Of the size. */
/* A bone with less of a point's weight is not what lies under it. */
#define LEAST_WEIGHT 0.15f

enum { POWER_ITERATIONS = 24, MOST_CHILDREN = 16 };

/* Sums over a bone's skin of weight × these. */
typedef struct moments {
    double weight, position[3], spread[3][3];
} moments;

/* The line through the middle of a bone's skin. */
typedef struct axis {
    lmb_vec3 center, reach;
} axis;

typedef struct skeleton {
    const lmb_vec3 *joints; /* May be NULL. */
    lmb_buckets children;
    axis *axes;
} skeleton;

/* Returns the largest eigenvalue, and takes it out of the matrix. */
static double take_longest_axis(double spread[3][3], double way[3]) {
    int start = spread[1][1] > spread[0][0];
    if (spread[2][2] > spread[start][start]) start = 2;
    double length = 0;
    for (int a = 0; a < 3; a++) way[a] = a == start;
    for (int i = 0; i < POWER_ITERATIONS; i++) {
        double next[3];
        for (int a = 0; a < 3; a++) next[a] = spread[a][0] * way[0] + spread[a][1] * way[1] + spread[a][2] * way[2];
        length = sqrt(next[0] * next[0] + next[1] * next[1] + next[2] * next[2]);
        for (int a = 0; a < 3 && length > 0; a++) way[a] = next[a] / length;
    }
    for (int i = 0; i < 9; i++) spread[i / 3][i % 3] -= length * way[i / 3] * way[i % 3];
    return length;
}

/* It is as long as a slender skin, and shrinks to a point in a round one. */
static axis fit_axis(const lmb_flesh_cage *cage, const moments *sums) {
    double mean[3], spread[3][3], way[3], across[3];
    for (int a = 0; a < 3; a++) mean[a] = sums->position[a] / sums->weight;
    for (int i = 0; i < 9; i++)
        spread[i / 3][i % 3] = sums->spread[i / 3][i % 3] / sums->weight - mean[i / 3] * mean[i % 3];
    double excess = take_longest_axis(spread, way);
    excess -= take_longest_axis(spread, across);
    float half = excess > 0 ? (float)sqrt(3 * excess) : 0;
    return (axis){lmb_v3_add_scaled(cage->origin, lmb_v3((float)mean[0], (float)mean[1], (float)mean[2]), cage->cell),
                  lmb_v3_scale(lmb_v3((float)way[0], (float)way[1], (float)way[2]), half * cage->cell)};
}

static void sum_moments(const lmb_flesh_cage *cage, moments *of_bones) {
    for (const lmb_skin_sample *s = cage->samples; s < cage->samples + cage->sample_count; s++) {
        lmb_vec3 point = lmb_flesh_lattice_point(cage, s->position);
        double at[3] = {point.x, point.y, point.z};
        for (int b = 0; b < LMB_BLENDED_BONES && s->blend.weights[b] > 0 && !s->is_prop; b++) {
            moments *sums = &of_bones[s->blend.bones[b]];
            double weight = (double)s->area * s->blend.weights[b];
            sums->weight += weight;
            for (int a = 0; a < 3; a++) sums->position[a] += weight * at[a];
            for (int i = 0; i < 9; i++) sums->spread[i / 3][i % 3] += weight * at[i / 3] * at[i % 3];
        }
    }
}

static float distance_to_segment(lmb_vec3 point, lmb_vec3 from, lmb_vec3 to) {
    lmb_vec3 run = lmb_v3_sub(to, from), arm = lmb_v3_sub(point, from);
    float squared = lmb_v3_dot(run, run), along = squared > 0 ? lmb_clamp(lmb_v3_dot(arm, run) / squared, 0, 1) : 0;
    return lmb_v3_length(lmb_v3_add_scaled(arm, run, -along));
}

/* A bone runs from its joint to each child's. One without children is taken to fill the middle of its skin. */
static float distance_to_bone(const skeleton *bones, uint32_t bone, lmb_vec3 point) {
    uint32_t first = bones->children.first[bone], end = bones->children.first[bone + 1];
    axis own = bones->axes[bone];
    if (first == end)
        return distance_to_segment(point, lmb_v3_sub(own.center, own.reach), lmb_v3_add(own.center, own.reach));
    float least = INFINITY;
    for (uint32_t c = first; c < end && c < first + MOST_CHILDREN; c++)
        least =
            lmb_min(least, distance_to_segment(point, bones->joints[bone], bones->joints[bones->children.items[c]]));
    return least;
}

/* A prop's joint is no part of the skeleton: it may sit anywhere. */
static bool list_children(skeleton *bones, const lmb_soft_skin *skin, const moments *sums, lmb_arena *scratch,
                          lmb_error *error) {
    const lmb_soft_skin_desc *desc = skin->desc;
    uint32_t *parents = lmb_arena_allocate(scratch, desc->joint_count, sizeof *parents, error);
    if (!parents) return false;
    for (uint32_t j = 0; j < desc->joint_count; j++) {
        uint32_t parent = desc->joint_parents && sums[j].weight > 0 ? desc->joint_parents[j] : LMB_NONE;
        parents[j] = parent == LMB_NONE ? LMB_NONE : skin->bones[parent];
    }
    return lmb_buckets_build(&bones->children, parents, desc->joint_count, desc->joint_count, scratch, error);
}

bool lmb_flesh_find_depths(lmb_flesh_cage *cage, const lmb_soft_skin *skin, lmb_arena *scratch, lmb_error *error) {
    uint32_t count = skin->desc->joint_count;
    skeleton bones = {.joints = skin->desc->joint_positions,
                      .axes = lmb_arena_allocate(scratch, count, sizeof(axis), error)};
    moments *sums = lmb_arena_allocate(scratch, count, sizeof *sums, error);
    if (!bones.axes || !sums) return false;
    sum_moments(cage, sums);
    if (!list_children(&bones, skin, sums, scratch, error)) return false;
    for (uint32_t j = 0; j < count; j++)
        if (sums[j].weight > 0) bones.axes[j] = fit_axis(cage, &sums[j]);
    for (lmb_skin_sample *s = cage->samples; s < cage->samples + cage->sample_count; s++) {
        float depth = s->is_prop ? cage->cell / 2 : cage->size / 2;
        for (int b = 0; b < LMB_BLENDED_BONES && !s->is_prop && (!b || s->blend.weights[b] >= LEAST_WEIGHT); b++)
            depth = lmb_min(depth, distance_to_bone(&bones, s->blend.bones[b], s->position));
        s->depth = lmb_max(depth, LEAST_DEPTH * cage->size);
    }
    return true;
}
