/* Fitting guards. Each joint's share of the wearer's surface is sampled, and wrapped in the smallest of a few capsules
 * and rounded boxes. Where two halves would wrap it much more closely, it is split. */
#include "soft/lists.h"
#include "soft/worn/worn.h"

/* Samples are no further apart than this share of the wearer's size, unless a triangle would need too many. */
#define SAMPLE_SPACING 0.025f
/* A point between corners that follow different joints belongs to each that has this much of it. */
#define LEAST_SHARE 0.33f
#define WORTH_SPLITTING 0.8f
/* A capsule is smoother to slide over than a box, and is taken if it is no more than this much larger. */
#define CAPSULE_FAVOR 1.1f

enum { MOST_DIVISIONS = 12, MOST_SPLITS = 3, POWER_ROUNDS = 32 };

typedef struct samples {
    lmb_vec3 *points; /* NULL while they are only counted. */
    uint32_t *keys;   /* The joint, after all the joints of props if it is not on one. */
    size_t count;
} samples;

typedef struct fit {
    lmb_vec3 center, axes[3], core;
    float radius, volume;
} fit;

static uint32_t key_of(const lmb_joined_parts *wearer, uint32_t vertex) {
    const lmb_influence *all = lmb_influences_of(&wearer->influences, vertex), *most = all;
    for (uint32_t i = 1; i < lmb_influence_count(&wearer->influences, vertex); i++)
        if (all[i].weight > most->weight) most = &all[i];
    return most->joint + (wearer->is_prop[vertex] ? 0 : wearer->influences.joint_count);
}

static void add_sample(samples *all, lmb_vec3 point, uint32_t key) {
    if (all->points) all->points[all->count] = point, all->keys[all->count] = key;
    all->count++;
}

static void sample_triangle(samples *all, const lmb_joined_parts *wearer, const uint32_t *corners, float spacing) {
    lmb_vec3 at[3];
    uint32_t keys[3];
    float longest = 0;
    for (int c = 0; c < 3; c++) at[c] = wearer->surface.positions[corners[c]], keys[c] = key_of(wearer, corners[c]);
    for (int c = 0; c < 3; c++) longest = lmb_max(longest, lmb_v3_length(lmb_v3_sub(at[c], at[(c + 1) % 3])));
    int parts = (int)lmb_min(ceilf(longest / spacing), MOST_DIVISIONS);
    if (parts < 2 && keys[0] == keys[1] && keys[1] == keys[2]) return;
    if (parts < 2) parts = 2;
    for (int i = 0; i < parts; i++)
        for (int j = i ? 0 : 1; j < parts && i + j <= parts; j++) {
            float shares[3] = {(float)i / (float)parts, (float)j / (float)parts, (float)(parts - i - j) / (float)parts};
            lmb_vec3 point = {0, 0, 0};
            for (int c = 0; c < 3; c++) point = lmb_v3_add_scaled(point, at[c], shares[c]);
            uint32_t last = LMB_NONE;
            for (int c = 0; c < 3; c++)
                if (shares[c] >= LEAST_SHARE && keys[c] != last) add_sample(all, point, last = keys[c]);
        }
}

static void sample_surface(samples *all, const lmb_joined_parts *wearer) {
    const lmb_soft_surface *surface = &wearer->surface;
    float spacing = SAMPLE_SPACING * lmb_max(lmb_bounds_size(surface->bounds), (float)LMB_SMALLEST_SIZE);
    all->count = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (surface->used[v]) add_sample(all, surface->positions[v], key_of(wearer, v));
    for (size_t t = 0; t < surface->triangle_count; t++)
        sample_triangle(all, wearer, surface->triangles + 3 * t, spacing);
}

/* The direction of the greatest spread at right angles to `apart`, which is of unit length or zero. */
static lmb_vec3 widest_direction(const lmb_vec3 spread[3], lmb_vec3 apart) {
    lmb_vec3 way = fabsf(apart.y) < 0.6f ? lmb_v3(0.36f, 0.8f, 0.48f) : lmb_v3(0.8f, 0, 0.6f), found = {0, 0, 0};
    for (int round = 0; round < POWER_ROUNDS; round++) {
        for (int twice = 0; twice < 2; twice++)
            way = lmb_v3_unit(lmb_v3_add_scaled(way, apart, -lmb_v3_dot(way, apart)));
        if (!(lmb_v3_dot(way, way) > 0.5f && fabsf(lmb_v3_dot(way, apart)) < 1e-4f)) break;
        found = way;
        way = lmb_v3(lmb_v3_dot(spread[0], way), lmb_v3_dot(spread[1], way), lmb_v3_dot(spread[2], way));
    }
    return found;
}

static void find_principal_axes(const lmb_vec3 *points, size_t count, lmb_vec3 axes[3]) {
    lmb_vec3 mean = {0, 0, 0}, spread[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (size_t i = 0; i < count; i++) mean = lmb_worn_between(mean, points[i], 1 / (float)(i + 1));
    for (size_t i = 0; i < count; i++) {
        lmb_vec3 arm = lmb_v3_sub(points[i], mean);
        spread[0] = lmb_v3_add_scaled(spread[0], arm, arm.x);
        spread[1] = lmb_v3_add_scaled(spread[1], arm, arm.y);
        spread[2] = lmb_v3_add_scaled(spread[2], arm, arm.z);
    }
    axes[0] = widest_direction(spread, lmb_v3(0, 0, 0));
    axes[1] = widest_direction(spread, axes[0]);
    axes[2] = lmb_v3_cross(axes[0], axes[1]);
}

static lmb_vec3 along_axes(const lmb_vec3 axes[3], lmb_vec3 v) {
    return lmb_v3(lmb_v3_dot(axes[0], v), lmb_v3_dot(axes[1], v), lmb_v3_dot(axes[2], v));
}

/* Takes the radius that holds every point, and keeps the result if it is the smallest yet. */
static void try_core(const lmb_vec3 *points, size_t count, fit trial, fit *best) {
    lmb_vec3 core = trial.core, least = lmb_v3_scale(core, -1);
    float squared = 0;
    for (size_t i = 0; i < count; i++) {
        lmb_vec3 at = along_axes(trial.axes, lmb_v3_sub(points[i], trial.center));
        lmb_vec3 outside = lmb_v3_sub(at, lmb_v3_min(lmb_v3_max(at, least), core));
        squared = lmb_max(squared, lmb_v3_dot(outside, outside));
    }
    float r = trial.radius = sqrtf(squared), sides = core.x * core.y + core.y * core.z + core.z * core.x;
    trial.volume = 8 * (core.x * core.y * core.z + r * sides) +
                   (float)LMB_PI * r * r * (2 * (core.x + core.y + core.z) + 4 * r / 3);
    if (sides == 0) trial.volume /= CAPSULE_FAVOR;
    if (trial.volume < best->volume) *best = trial;
}

static void try_axes(const lmb_vec3 *points, size_t count, fit trial, fit *best) {
    lmb_bounds box = lmb_bounds_empty();
    for (size_t i = 0; i < count; i++) box = lmb_bounds_with_point(box, along_axes(trial.axes, points[i]));
    lmb_vec3 middle = lmb_bounds_center(box), half = lmb_v3_sub(box.max, middle);
    trial.center = lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(trial.axes[0], middle.x), trial.axes[1], middle.y),
                                     trial.axes[2], middle.z);
    float thinnest = lmb_min(lmb_min(half.x, half.y), half.z);
    float second = lmb_max(lmb_min(half.x, half.y), lmb_min(lmb_max(half.x, half.y), half.z));
    const float roundings[] = {second, thinnest, 0.75f * thinnest, 0.5f * thinnest, 0.25f * thinnest, 0.1f * thinnest};
    for (size_t i = 0; i < sizeof roundings / sizeof *roundings; i++) {
        trial.core = lmb_v3_max(lmb_v3_sub(half, lmb_v3(roundings[i], roundings[i], roundings[i])), lmb_v3(0, 0, 0));
        try_core(points, count, trial, best);
    }
}

static fit wrap(const lmb_vec3 *points, size_t count) {
    fit trial = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .volume = INFINITY}, best = trial;
    try_axes(points, count, trial, &best);
    find_principal_axes(points, count, trial.axes);
    if (lmb_v3_length(trial.axes[2]) > 0.5f) try_axes(points, count, trial, &best);
    return best;
}

/* Moves the points on the low side of the middle to the front, and returns how many they are. */
static size_t divide(lmb_vec3 *points, size_t count, const fit *whole, int axis) {
    size_t low = 0;
    for (size_t i = 0; i < count; i++) {
        lmb_vec3 point = points[i];
        if (lmb_v3_dot(lmb_v3_sub(point, whole->center), whole->axes[axis]) >= 0) continue;
        points[i] = points[low];
        points[low++] = point;
    }
    return low;
}

static lmb_guard guard_of(const fit *f, uint32_t joint) {
    const lmb_vec3 *a = f->axes;
    lmb_mat4 turn = {{a[0].x, a[0].y, a[0].z, 0, a[1].x, a[1].y, a[1].z, 0, a[2].x, a[2].y, a[2].z, 0, 0, 0, 0, 1}};
    return (lmb_guard){joint, f->center, lmb_transform_from_mat4(&turn).rotation, f->core, f->radius};
}

static void add_guards(lmb_worn_shape *worn, lmb_vec3 *points, size_t count, uint32_t joint, int splits) {
    fit whole = wrap(points, count);
    float least = WORTH_SPLITTING * whole.volume;
    int best_axis = -1;
    for (int axis = 0; axis < 3 && splits < MOST_SPLITS; axis++) {
        size_t low = divide(points, count, &whole, axis);
        if (!low || low == count) continue;
        float volume = wrap(points, low).volume + wrap(points + low, count - low).volume;
        if (volume < least) least = volume, best_axis = axis;
    }
    if (best_axis < 0) {
        worn->guards[worn->guard_count++] = guard_of(&whole, joint);
        return;
    }
    size_t low = divide(points, count, &whole, best_axis);
    add_guards(worn, points, low, joint, splits + 1);
    add_guards(worn, points + low, count - low, joint, splits + 1);
}

bool lmb_fit_guards(lmb_rest_shape *shape, const lmb_joined_parts *wearer, lmb_arena *scratch, lmb_error *error) {
    lmb_worn_shape *worn = shape->own;
    uint32_t key_count = 2 * shape->joint_count;
    samples all = {0};
    sample_surface(&all, wearer);
    if (all.count >= UINT32_MAX) return LMB_FAIL(error, LMB_ERROR_LIMIT, "the wearer has too many triangles");
    all.points = lmb_arena_allocate(scratch, all.count, 2 * sizeof *all.points, error);
    all.keys = lmb_arena_allocate(scratch, all.count, sizeof *all.keys, error);
    worn->guards = lmb_arena_allocate(scratch, key_count, sizeof(lmb_guard) << MOST_SPLITS, error);
    if (!all.points || !all.keys || !worn->guards) return false;
    sample_surface(&all, wearer);
    lmb_buckets by_key;
    if (!lmb_buckets_build(&by_key, all.keys, all.count, key_count, scratch, error)) return false;
    lmb_vec3 *sorted = all.points + all.count;
    for (size_t i = 0; i < all.count; i++) sorted[i] = all.points[by_key.items[i]];
    for (uint32_t key = 0; key < key_count; key++) {
        uint32_t first = by_key.first[key], count = by_key.first[key + 1] - first;
        if (count) add_guards(worn, sorted + first, count, key % shape->joint_count, 0);
    }
    worn->guards = lmb_arena_copy(&shape->arena, worn->guards, worn->guard_count, sizeof(lmb_guard), error);
    return worn->guards != NULL;
}
