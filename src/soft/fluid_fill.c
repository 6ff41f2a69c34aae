/* Fills a surface with droplets: seeds that keep their distance are picked among its voxels, and Lloyd's relaxation
 * evens them out. Going by distance, and not by volume, serves sheets and rods as well as solids. */
#include "base/exact.h"
#include "soft/fluid_shape.h"
#include "soft/voxels.h"

enum { DEFAULT_DROPLETS = 1500, MOST_DROPLETS = 50000 };
/* The lattice's cells along the longest side, of four voxels each. */
enum { COARSE_CELLS = 10, MOST_CELLS = 48 };
enum { MOST_SEEDINGS = 8, RELAXATIONS = 6, SAMPLES_PER_DROPLET = 40 };

#define COUNT_TOLERANCE 0.03
/* Seeds are this far apart at least, in spacings. */
#define SEED_GAP 0.88f
/* These are in spacings too. */
#define RADIUS 0.5f
#define BLEND 1.1f
#define MARGIN 0.08f

typedef struct samples {
    lmb_voxels voxels;
    lmb_vec3 *points; /* Shuffled. */
    uint32_t count;
    float cell_size;
} samples;

/* The voxels that a solid's skin only grazes would swell it. */
static bool holds_material(const lmb_voxels *voxels, uint32_t voxel) {
    if (voxels->content[voxel] != LMB_VOXEL_SURFACE) return voxels->content[voxel] != 0;
    for (int face = 0; face < 6; face++) {
        uint32_t neighbor = lmb_voxel_neighbor(voxels, voxel, face);
        if (neighbor != LMB_NONE && voxels->content[neighbor] & LMB_VOXEL_INSIDE) return false;
    }
    return true;
}

/* Within the surface's bounds, so that a flat shape's samples are in its plane. */
static lmb_vec3 voxel_center(const lmb_voxels *voxels, uint32_t voxel, lmb_bounds bounds) {
    float at[3];
    for (int a = 0; a < 3; a++)
        at[a] = (float)(voxels->lattice.origin[a] +
                        voxels->lattice.cell[a] * (lmb_voxel_coordinate(voxels, voxel, a) + 0.5) / voxels->per_cell);
    return lmb_v3_min(lmb_v3_max(lmb_v3(at[0], at[1], at[2]), bounds.min), bounds.max);
}

static bool take_samples(samples *taken, const lmb_soft_surface *surface, float cell_size, lmb_arena *scratch,
                         lmb_error *error) {
    const lmb_voxels *voxels = &taken->voxels;
    *taken = (samples){.cell_size = cell_size};
    if (!lmb_voxelize(&taken->voxels, surface, cell_size, scratch, error)) return false;
    size_t most = 0;
    for (uint32_t voxel = 0; voxel < voxels->count; voxel++) most += voxels->content[voxel] != 0;
    taken->points = lmb_arena_allocate(scratch, most, sizeof *taken->points, error);
    uint64_t random = 1;
    for (uint32_t voxel = 0; taken->points && voxel < voxels->count; voxel++) {
        if (!holds_material(voxels, voxel)) continue;
        random = random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        uint32_t other = (uint32_t)(random >> 32) % (taken->count + 1);
        taken->points[taken->count++] = taken->points[other];
        taken->points[other] = voxel_center(voxels, voxel, surface->bounds);
    }
    return taken->points != NULL;
}

static void seed(lmb_filling *filling, const samples *taken, uint32_t capacity) {
    lmb_grid_reset(&filling->grid, SEED_GAP * filling->spacing);
    filling->count = 0;
    uint32_t enough = SAMPLES_PER_DROPLET * capacity / 2;
    for (uint32_t s = 0; s < taken->count && s < enough && filling->count < capacity; s++) {
        if (lmb_grid_nearest(&filling->grid, filling->points, taken->points[s], LMB_NONE) != LMB_NONE) continue;
        lmb_grid_add(&filling->grid, filling->count, taken->points[s]);
        filling->points[filling->count++] = taken->points[s];
    }
}

/* Tries spacings until about the wanted number fit, with finer voxels whenever the spacing calls for them. */
static bool find_seeds(lmb_filling *filling, samples *taken, const lmb_soft_surface *surface, uint32_t wanted,
                       lmb_arena *scratch, lmb_error *error) {
    uint32_t capacity = 2 * wanted + 8;
    float size = lmb_bounds_size(surface->bounds), finest = size / MOST_CELLS;
    filling->points = lmb_arena_allocate(scratch, capacity, sizeof *filling->points, error);
    if (!filling->points || !lmb_grid_create(&filling->grid, capacity, scratch, error) ||
        !take_samples(taken, surface, size / COARSE_CELLS, scratch, error))
        return false;
    filling->spacing = size / (float)lmb_cube_root(wanted);
    for (int round = 1;; round++) {
        seed(filling, taken, capacity);
        double ratio = (double)filling->count / wanted;
        /* A flat or thin shape, whose count answers less to the spacing, is still far off after the first rounds. */
        double change = round > 2 && ratio < 0.8 ? sqrt(ratio) : lmb_cube_root(ratio);
        float spacing = lmb_max(filling->spacing * (float)change, finest / 2), cell_size = lmb_max(spacing, finest);
        if (fabs(ratio - 1) < COUNT_TOLERANCE || round == MOST_SEEDINGS || spacing == filling->spacing) return true;
        filling->spacing = spacing;
        if (cell_size < 0.75f * taken->cell_size && !take_samples(taken, surface, cell_size, scratch, error))
            return false;
    }
}

static bool relax(lmb_filling *filling, const samples *taken, lmb_arena *scratch, lmb_error *error) {
    lmb_vec4 *pulls = lmb_arena_allocate(scratch, filling->count, sizeof *pulls, error);
    if (!pulls) return false;
    uint32_t enough = SAMPLES_PER_DROPLET * filling->count, used = taken->count < enough ? taken->count : enough;
    for (uint32_t round = 0, s = 0; round < RELAXATIONS; round++) {
        lmb_grid_fill(&filling->grid, filling->spacing, filling->points, filling->count);
        for (uint32_t n = 0; n < used; n++, s = (s + 1) % taken->count) {
            uint32_t i = lmb_grid_nearest(&filling->grid, filling->points, taken->points[s], LMB_NONE);
            if (i == LMB_NONE) continue;
            lmb_vec3 gap = lmb_v3_sub(taken->points[s], filling->points[i]);
            pulls[i] = lmb_with_w(lmb_v3_add(lmb_xyz(pulls[i]), gap), pulls[i].w + 1);
        }
        for (uint32_t i = 0; i < filling->count; i++) {
            filling->points[i] = lmb_v3_add_scaled(filling->points[i], lmb_xyz(pulls[i]), 1 / lmb_max(pulls[i].w, 1));
            pulls[i] = (lmb_vec4){0, 0, 0, 0};
        }
    }
    return true;
}

static bool adopt(lmb_rest_shape *shape, const lmb_filling *filling, lmb_arena *scratch, lmb_error *error) {
    lmb_vec4 *balls = lmb_arena_allocate(scratch, filling->count, sizeof *balls, error);
    if (!balls) return false;
    for (uint32_t i = 0; i < filling->count; i++) balls[i] = lmb_with_w(filling->points[i], filling->radius);
    lmb_droplets_desc desc = {.balls = balls, .count = filling->count, .blend = filling->blend};
    if (!lmb_shape_take_droplets(shape, &desc, scratch, error)) return false;
    lmb_fluid_shape *fluid = shape->own;
    fluid->filled = true;
    fluid->margin = MARGIN * filling->spacing;
    shape->volume = (float)filling->count * filling->spacing * filling->spacing * filling->spacing;
    return true;
}

bool lmb_build_fluid(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                     lmb_arena *scratch, lmb_error *error) {
    (void)embedding; /* The droplets take the vertices' place. */
    uint32_t wanted = surface->desc->droplet_count ? surface->desc->droplet_count : DEFAULT_DROPLETS;
    if (wanted > MOST_DROPLETS)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "droplet_count is %u; the limit is %d", wanted, MOST_DROPLETS);
    lmb_filling filling = {0};
    samples taken;
    if (!find_seeds(&filling, &taken, surface, wanted, scratch, error) || !relax(&filling, &taken, scratch, error))
        return false;
    filling.radius = RADIUS * filling.spacing;
    filling.blend = BLEND * filling.spacing;
    return lmb_fit_droplets(&filling, surface, &taken.voxels, scratch, error) && adopt(shape, &filling, scratch, error);
}
