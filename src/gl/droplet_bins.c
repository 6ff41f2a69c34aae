#include "gl/droplet_bins.h"

#include "gl/stores.h"

#include <stdlib.h>
#include <string.h>

/* A tile's side is a multiple of TILE_STEP pixels, so that shaders which run side by side share a list. */
enum { TILE_STEP = 8, MOST_TILES = 64 };

/* Of the smallest radius: the least blend, which is a divisor, and the most that a step may overshoot. A sliver that
 * such a step could miss is under 1% of the radius deep. */
#define LEAST_BLEND 1e-2f
#define STRIDE 0.25f

typedef struct placed {
    lmb_vec4 ball;
    float front; /* How far along any ray it begins, at the least. */
    float edge;  /* The half pixel past the surface that an outline fades over. */
    uint32_t index;
} placed;

typedef struct tile {
    uint32_t count, next;
    bool shows; /* Some of the surface may be in it. Other droplets only bend that. */
} tile;

/* The planes between columns, or between rows, each facing the higher one. */
typedef struct fences {
    lmb_vec4 planes[MOST_TILES + 1];
    uint32_t tiles;
} fences;

typedef struct binning {
    lmb_gl_bins *bins;
    const lmb_gl_droplets *droplets;
    lmb_vec3 eye; /* Or the origin, if rays are parallel. */
    fences columns, rows;
    placed *placed;
    uint32_t placed_count;
    tile *tiles;
    lmb_vec4 *texels; /* NULL while lists are only counted. */
} binning;

void lmb_gl_bins_clear(lmb_gl_bins *bins) {
    lmb_free(bins->context, bins->placed.items);
    lmb_free(bins->context, bins->tiles.items);
    lmb_free(bins->context, bins->texels.items);
    glDeleteTextures(1, &bins->table);
}

static lmb_vec4 row_of(const lmb_mat4 *matrix, int row) {
    const float *m = matrix->m + row;
    return (lmb_vec4){m[0], m[4], m[8], m[12]};
}

static float height_above(lmb_vec4 plane, lmb_vec3 point) { return lmb_v3_dot(lmb_gl_xyz(plane), point) + plane.w; }

static bool aim_rays(binning *work, const lmb_mat4 *to_clip, lmb_gl_target target) {
    lmb_gl_fluid_block *block = &work->bins->block;
    lmb_vec4 x = row_of(to_clip, 0), y = row_of(to_clip, 1), z = row_of(to_clip, 2), along = row_of(to_clip, 3);
    bool parallel = work->bins->parallel = lmb_v3_length(lmb_gl_xyz(along)) == 0;
    if (parallel) {
        lmb_vec3 direction = lmb_v3_unit(lmb_v3_cross(lmb_gl_xyz(x), lmb_gl_xyz(y)));
        along = lmb_gl_v4(lmb_v3_scale(direction, lmb_v3_dot(direction, lmb_gl_xyz(z)) < 0 ? -1 : 1), 0);
    }
    lmb_mat4 seen = {{x.x, y.x, along.x, 0, x.y, y.y, along.y, 0, x.z, y.z, along.z, 0, x.w, y.w, along.w, 1}};
    if (!lmb_mat4_inverse(&seen, &block->to_ray)) return false;
    work->eye = parallel ? lmb_v3(0, 0, 0) : lmb_mat4_point(&block->to_ray, lmb_v3(0, 0, 0));
    block->pixel = 2 / (lmb_v3_length(lmb_gl_xyz(y)) * (float)target.height);
    /* The near plane is where z = -w. */
    block->nearest = -height_above(z, work->eye) / 2;
    return true;
}

static float set_fences(fences *set, lmb_vec4 row, lmb_vec4 w, lmb_vec3 eye, GLsizei pixels, GLsizei side) {
    float size = 2 * (float)side / (float)pixels;
    set->tiles = (uint32_t)((pixels + side - 1) / side);
    for (uint32_t fence = 0; fence <= set->tiles; fence++) {
        float at = size * (float)fence - 1;
        lmb_vec3 normal = lmb_v3_add_scaled(lmb_gl_xyz(row), lmb_gl_xyz(w), -at);
        float scale = 1 / lmb_v3_length(normal);
        set->planes[fence] =
            lmb_gl_v4(lmb_v3_scale(normal, scale), (height_above(row, eye) - at * height_above(w, eye)) * scale);
    }
    return size;
}

static int compare_fronts(const void *first, const void *second) {
    const placed *a = first, *b = second;
    if (a->front != b->front) return a->front < b->front ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static void place_droplets(binning *work) {
    const lmb_gl_droplets *droplets = work->droplets;
    lmb_gl_fluid_block *block = &work->bins->block;
    float scale = lmb_v3_length(lmb_mat4_direction(&droplets->to_studio, lmb_v3(1, 0, 0))), smallest = INFINITY;
    lmb_vec3 direction = lmb_mat4_direction(&block->to_ray, lmb_v3(0, 0, 1));
    for (uint32_t index = 0; index < droplets->count; index++) {
        lmb_vec3 center = lmb_v3_sub(lmb_gl_xyz(droplets->balls[index]), droplets->pivot);
        center = lmb_v3_sub(lmb_mat4_point(&droplets->to_studio, center), work->eye);
        float radius = droplets->balls[index].w * scale;
        float depth = work->bins->parallel ? lmb_v3_dot(center, direction) : lmb_v3_length(center);
        if (!(radius > 0 && isfinite(depth + radius))) continue;
        float edge = 0.5f * block->pixel * (work->bins->parallel ? 1 : depth + radius);
        work->placed[work->placed_count++] = (placed){lmb_gl_v4(center, radius), depth - radius, edge, index};
        smallest = lmb_min(smallest, radius);
    }
    qsort(work->placed, work->placed_count, sizeof *work->placed, compare_fronts);
    block->blend = lmb_max(droplets->blend * scale, LEAST_BLEND * smallest);
    block->stride = STRIDE * smallest;
}

/* How far the point is outside each column or row. */
static void measure_gaps(const fences *set, lmb_vec3 point, float *gaps) {
    float low = height_above(set->planes[0], point);
    for (uint32_t index = 0; index < set->tiles; index++) {
        float high = height_above(set->planes[index + 1], point);
        gaps[index] = lmb_max(lmb_max(-low, high), 0);
        low = high;
    }
}

static void add_to_tile(const binning *work, tile *to, const placed *droplet, bool shows) {
    const lmb_vec4 *colors = work->droplets->colors;
    if (!work->texels) {
        to->count++;
        to->shows |= shows;
    } else if (to->shows) {
        work->texels[to->next++] = droplet->ball;
        work->texels[to->next++] = colors ? colors[droplet->index] : (lmb_vec4){1, 1, 1, 1};
    }
}

/* A droplet bends the surface up to the blend past its radius, and swells it by half that at most. */
static void visit_tiles(const binning *work, const placed *droplet) {
    float across[MOST_TILES], up[MOST_TILES], blend = work->bins->block.blend;
    float reach = droplet->ball.w + blend + droplet->edge, swollen = reach - blend / 2;
    measure_gaps(&work->columns, lmb_gl_xyz(droplet->ball), across);
    measure_gaps(&work->rows, lmb_gl_xyz(droplet->ball), up);
    for (uint32_t row = 0; row < work->rows.tiles; row++) {
        if (up[row] > reach) continue;
        lmb_vec3 facing = lmb_gl_xyz(work->rows.planes[row]), next = lmb_gl_xyz(work->rows.planes[row + 1]);
        for (uint32_t column = 0; column < work->columns.tiles; column++) {
            if (across[column] > reach) continue;
            /* Past a corner, less what the fences' not being square to each other could take off. */
            lmb_vec3 left = lmb_gl_xyz(work->columns.planes[column]),
                     right = lmb_gl_xyz(work->columns.planes[column + 1]);
            float skew = lmb_max(lmb_max(fabsf(lmb_v3_dot(facing, left)), fabsf(lmb_v3_dot(facing, right))),
                                 lmb_max(fabsf(lmb_v3_dot(next, left)), fabsf(lmb_v3_dot(next, right))));
            float squared = (across[column] * across[column] + up[row] * up[row]) / (1 + skew);
            if (squared <= reach * reach)
                add_to_tile(work, &work->tiles[row * work->columns.tiles + column], droplet,
                            squared <= swollen * swollen);
        }
    }
}

static bool list_tiles(binning *work, size_t *texel_count, lmb_error *error) {
    lmb_gl_bins *bins = work->bins;
    uint32_t columns = work->columns.tiles, all = columns * work->rows.tiles, shown = 0;
    uint64_t texels = 0;
    for (const tile *each = work->tiles; each < work->tiles + all; each++) {
        shown += each->shows;
        texels += each->shows ? 1 + 2 * (uint64_t)each->count : 0;
    }
    if (texels > INT32_MAX / sizeof(lmb_vec4))
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "%u droplets overlap too much to raymarch", work->placed_count);
    work->texels = lmb_gl_scratch_reserve(&bins->texels, bins->context, (size_t)texels, sizeof(lmb_vec4), error);
    if (!work->texels) return false;
    for (uint32_t index = 0, next = shown; index < all; index++) {
        if (!work->tiles[index].shows) continue;
        uint32_t head[4] = {index % columns, index / columns, next, next + 2 * work->tiles[index].count};
        memcpy(&work->texels[bins->tile_count++], head, sizeof head);
        work->tiles[index].next = next;
        next = head[3];
    }
    *texel_count = (size_t)texels;
    return true;
}

bool lmb_gl_bins_fill(lmb_gl_bins *bins, const lmb_gl_droplets *droplets, const lmb_mat4 *to_clip, lmb_gl_target target,
                      lmb_error *error) {
    binning work = {.bins = bins, .droplets = droplets};
    bins->tile_count = 0;
    if (!aim_rays(&work, to_clip, target)) return true;
    GLsizei longest = target.width > target.height ? target.width : target.height;
    GLsizei side = TILE_STEP * ((longest - 1) / (TILE_STEP * MOST_TILES) + 1);
    lmb_vec4 w = row_of(to_clip, 3);
    bins->block.tile_size[0] = set_fences(&work.columns, row_of(to_clip, 0), w, work.eye, target.width, side);
    bins->block.tile_size[1] = set_fences(&work.rows, row_of(to_clip, 1), w, work.eye, target.height, side);
    size_t tiles = (size_t)work.columns.tiles * work.rows.tiles, texels = 0;
    work.placed = lmb_gl_scratch_reserve(&bins->placed, bins->context, droplets->count, sizeof *work.placed, error);
    work.tiles = work.placed ? lmb_gl_scratch_reserve(&bins->tiles, bins->context, tiles, sizeof(tile), error) : NULL;
    if (!work.tiles) return false;
    memset(work.tiles, 0, tiles * sizeof(tile));
    place_droplets(&work);
    for (uint32_t index = 0; index < work.placed_count; index++) visit_tiles(&work, &work.placed[index]);
    if (!list_tiles(&work, &texels, error)) return false;
    for (uint32_t index = 0; index < work.placed_count; index++) visit_tiles(&work, &work.placed[index]);
    return lmb_gl_table_upload(&bins->table, LMB_GL_TABLE_OF_QUADS, work.texels, texels * sizeof(lmb_vec4), error);
}
