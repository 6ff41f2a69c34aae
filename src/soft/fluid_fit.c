/* Evenly spread droplets draw a lumpy surface, a little too fat. So points are scattered over the true one, and each
 * asks the droplets near it to come or go until the field there is 1. */
#include "soft/fluid_shape.h"
#include "soft/voxels.h"

enum { ROUNDS = 10, MOST_TARGETS_PER_DROPLET = 24 };

/* These are in spacings. */
#define TARGET_GAP 0.35f
#define PROBE_DEPTH 0.4f
#define THIN_DEPTH 2.5f
#define LONGEST_MOVE 0.15f
#define FURTHEST_STRAY 0.45f /* Or droplets would be squeezed out of a part that is thinner than they are. */
#define FLATTEST_SLOPE 1.0f
/* A move is a mean of many wishes, and so falls short. */
#define EAGERNESS 2.0f
/* Holds back the droplets that have little say in the surface, as a share of one target's weight. */
#define RELUCTANCE 0.3f

typedef struct target {
    lmb_vec3 point, normal;
    bool thin; /* The far side is near. */
} target;

typedef struct targets {
    target *items;
    uint32_t count, capacity;
} targets;

static bool is_inside(const lmb_voxels *voxels, lmb_vec3 place) {
    lmb_point point = lmb_lattice_point(&voxels->lattice, place);
    for (int a = 0; a < 3; a++)
        if (point.at[a] < 0 || point.at[a] > voxels->lattice.cells[a]) return false;
    return voxels->content[lmb_voxel_at(voxels, &point)] & LMB_VOXEL_INSIDE;
}

/* A sheet has no inside to move into, and a buried face is no part of the outline. */
static void add_if_on_outline(targets *list, const lmb_voxels *voxels, target at, float spacing) {
    float depth = PROBE_DEPTH * spacing;
    bool behind = is_inside(voxels, lmb_v3_add_scaled(at.point, at.normal, -depth));
    if (behind == is_inside(voxels, lmb_v3_add_scaled(at.point, at.normal, depth)) || list->count == list->capacity)
        return;
    at.normal = lmb_v3_scale(at.normal, behind ? 1 : -1);
    at.thin = !is_inside(voxels, lmb_v3_add_scaled(at.point, at.normal, -THIN_DEPTH * spacing));
    list->items[list->count++] = at;
}

static bool scatter_targets(targets *list, const lmb_filling *filling, const lmb_soft_surface *surface,
                            const lmb_voxels *voxels, lmb_arena *scratch, lmb_error *error) {
    double area = 0, each = (double)TARGET_GAP * TARGET_GAP * filling->spacing * filling->spacing;
    for (size_t t = 0; t < surface->triangle_count; t++)
        area += lmb_face_area(surface->positions, surface->triangles + 3 * t);
    *list = (targets){.capacity = MOST_TARGETS_PER_DROPLET * filling->count};
    if (area > each * list->capacity) each = area / list->capacity;
    list->items = lmb_arena_allocate(scratch, list->capacity, sizeof *list->items, error);
    lmb_scatter scatter = {0};
    for (size_t t = 0; list->items && t < surface->triangle_count; t++) {
        lmb_vec3 corners[3];
        for (size_t c = 0; c < 3; c++) corners[c] = surface->positions[surface->triangles[3 * t + c]];
        lmb_vec3 face = lmb_face_vector(corners[0], corners[1], corners[2]);
        scatter.owed += lmb_v3_length(face) / 2 / each;
        for (float weights[3]; lmb_scatter_next(&scatter, weights);)
            add_if_on_outline(list, voxels, (target){lmb_weighted_point(corners, weights), lmb_v3_unit(face), false},
                              filling->spacing);
    }
    return list->items != NULL;
}

/* Adds to each droplet's weighted sum of the moves that it is asked for. The field is that of <limber/surface.h>. */
static void ask_droplets(const lmb_filling *filling, target at, lmb_vec4 *asked) {
    uint32_t found[LMB_MOST_NEAR_POINTS], count = lmb_grid_near(&filling->grid, at.point, found);
    float reach = filling->radius + filling->blend, scale = 1 / (reach * reach - filling->radius * filling->radius);
    float own[LMB_MOST_NEAR_POINTS], field = 0, slope = 0;
    for (uint32_t n = 0; n < count; n++) {
        lmb_vec3 away = lmb_v3_sub(at.point, filling->points[found[n]]);
        float left = lmb_max(reach * reach - lmb_v3_dot(away, away), 0) * scale;
        field += own[n] = left * left * left;
        slope += 6 * scale * left * left * lmb_v3_dot(away, at.normal);
    }
    float longest = LONGEST_MOVE * filling->spacing;
    float move = lmb_clamp((1 - field) / lmb_max(slope, FLATTEST_SLOPE / filling->spacing), -longest, longest);
    for (uint32_t n = 0; n < count; n++) {
        if (own[n] == 0) continue;
        lmb_vec4 *sum = &asked[found[n]];
        /* Sliding along the surface smooths it, but would bunch a thin part into beads. */
        lmb_vec3 way = at.thin ? lmb_v3_scale(at.normal, 1 / EAGERNESS)
                               : lmb_v3_unit(lmb_v3_sub(at.point, filling->points[found[n]]));
        *sum = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*sum), way, EAGERNESS * move * own[n]), sum->w + own[n]);
    }
}

bool lmb_fit_droplets(lmb_filling *filling, const lmb_soft_surface *surface, const lmb_voxels *voxels,
                      lmb_arena *scratch, lmb_error *error) {
    targets list;
    lmb_vec4 *asked = lmb_arena_allocate(scratch, filling->count, sizeof *asked, error);
    const lmb_vec3 *starts = lmb_arena_copy(scratch, filling->points, filling->count, sizeof *starts, error);
    if (!asked || !starts || !scatter_targets(&list, filling, surface, voxels, scratch, error)) return false;
    for (int round = 0; round < ROUNDS; round++) {
        lmb_grid_fill(&filling->grid, filling->radius + filling->blend, filling->points, filling->count);
        for (uint32_t t = 0; t < list.count; t++) ask_droplets(filling, list.items[t], asked);
        for (uint32_t i = 0; i < filling->count; i++) {
            lmb_vec3 stray = lmb_v3_add_scaled(lmb_v3_sub(filling->points[i], starts[i]), lmb_xyz(asked[i]),
                                               1 / (asked[i].w + RELUCTANCE));
            float furthest = FURTHEST_STRAY * filling->spacing;
            lmb_vec3 moved = lmb_v3_add_scaled(starts[i], stray, furthest / lmb_max(lmb_v3_length(stray), furthest));
            filling->points[i] = lmb_v3_min(lmb_v3_max(moved, surface->bounds.min), surface->bounds.max);
            asked[i] = (lmb_vec4){0, 0, 0, 0};
        }
    }
    return true;
}
