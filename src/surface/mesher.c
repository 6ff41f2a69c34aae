#include "surface/mesher.h"

#include "base/check.h"

#define CELLS_PER_RADIUS 10
/* In cells. This far out, a float still places a ball to a hundredth of one. */
#define FURTHEST 65536
#define SHORTEST_LENGTH 1e-12
#define LONGEST_LENGTH 1e12

lmb_mesher *lmb_mesher_create(const lmb_context *context, lmb_error *error) {
    lmb_mesher *mesher = lmb_allocate(context, 1, sizeof *mesher, error);
    if (!mesher) return NULL;
    mesher->context = context;
    mesher->kernels = LMB_PICK_SIMD(lmb_field_kernels, lmb_context_simd(context));
    lmb_derive_cases(mesher->cases);
    return mesher;
}

void lmb_mesher_destroy(lmb_mesher *mesher) {
    if (!mesher) return;
    const lmb_scratch all[] = {mesher->balls,   mesher->bricks, mesher->table,
                               mesher->touches, mesher->lists,  mesher->patches};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) lmb_free(mesher->context, all[i].items);
    lmb_free(mesher->context, mesher);
}

bool lmb_grid_check_size(const lmb_mesher *mesher, double count, size_t size, lmb_error *error) {
    double bytes = count * (double)size, most = (double)lmb_context_limits(mesher->context).decoded_bytes;
    return (bytes <= most && count <= INT32_MAX) ||
           LMB_FAIL(error, LMB_ERROR_LIMIT,
                    "cell_size %g needs a grid of up to %.3g bytes; the limit (decoded_bytes) is %.0f",
                    mesher->cell_size, bytes, most);
}

bool lmb_scratch_reserve(const lmb_mesher *mesher, lmb_scratch *scratch, double count, size_t size, lmb_error *error) {
    if (scratch->items && count * (double)size <= (double)scratch->bytes) return true;
    if (!lmb_grid_check_size(mesher, count, size, error)) return false;
    /* With room to spare, so that a surface in motion seldom needs more. */
    size_t room = (size_t)(lmb_grid_check_size(mesher, 2 * count, size, NULL) ? 2 * count : count);
    void *items = lmb_allocate(mesher->context, room, size, error);
    if (!items) return false;
    lmb_free(mesher->context, scratch->items);
    *scratch = (lmb_scratch){items, room * size};
    return true;
}

static lmb_vec3 center_of(lmb_vec4 ball) { return lmb_v3(ball.x, ball.y, ball.z); }

static bool check_desc(const lmb_metaballs_desc *desc, lmb_error *error) {
    if (!lmb_check_list("desc", desc, 1, error) || !lmb_check_list("balls", desc->balls, desc->count, error) ||
        !lmb_check_range("blend", desc->blend, 0, LONGEST_LENGTH, error) ||
        (desc->cell_size != 0 &&
         !lmb_check_range("cell_size", desc->cell_size, SHORTEST_LENGTH, LONGEST_LENGTH, error)))
        return false;
    for (uint32_t i = 0; i < desc->count; i++) {
        if (lmb_check_vec3("its centre", center_of(desc->balls[i]), LONGEST_LENGTH, error) &&
            lmb_check_range("its radius", desc->balls[i].w, SHORTEST_LENGTH, LONGEST_LENGTH, error) &&
            (!desc->colors || lmb_check_finite("its colour", &desc->colors[i].x, 4, error)))
            continue;
        lmb_error_prefix(error, "ball %u", i);
        return false;
    }
    return true;
}

/* Returns the blend, in cells. */
static double choose_grid(lmb_mesher *mesher, const lmb_metaballs_desc *desc) {
    double sum = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < desc->count; i++) {
        sum += desc->balls[i].w;
        least = lmb_min(least, desc->balls[i].w);
    }
    float mean = (float)(sum / desc->count), first[3] = {desc->balls->x, desc->balls->y, desc->balls->z};
    mesher->cell_size = desc->cell_size ? desc->cell_size : lmb_min(mean / CELLS_PER_RADIUS, least);
    for (int a = 0; a < 3; a++) mesher->origin[a] = floor(first[a] / mesher->cell_size);
    double blend = (desc->blend ? desc->blend : mean) / mesher->cell_size;
    return blend > 1 ? blend : 1;
}

static bool place_balls(lmb_mesher *mesher, const lmb_metaballs_desc *desc, lmb_error *error) {
    double blend = choose_grid(mesher, desc);
    if (!lmb_scratch_reserve(mesher, &mesher->balls, desc->count, sizeof(lmb_grid_ball), error)) return false;
    mesher->ball_count = desc->count;
    for (uint32_t i = 0; i < desc->count; i++) {
        lmb_grid_ball *ball = (lmb_grid_ball *)mesher->balls.items + i;
        double given[3] = {desc->balls[i].x, desc->balls[i].y, desc->balls[i].z};
        double radius = desc->balls[i].w / mesher->cell_size, reach = radius + blend;
        for (int a = 0; a < 3; a++) {
            double center = given[a] / mesher->cell_size - mesher->origin[a];
            if (fabs(center) + reach > FURTHEST)
                return LMB_FAIL(error, LMB_ERROR_LIMIT,
                                "ball %u reaches %.0f cells of size %g from the first ball's centre; the limit is %d",
                                i, fabs(center) + reach, mesher->cell_size, FURTHEST);
            ball->center[a] = (float)center;
        }
        ball->reach_squared = (float)(reach * reach);
        ball->scale = (float)(1 / (reach * reach - radius * radius));
        ball->color = desc->colors ? desc->colors[i] : (lmb_vec4){1, 1, 1, 1};
    }
    return true;
}

static bool share_buffers(const lmb_mesher *mesher, lmb_surface_buffers *out, lmb_error *error) {
    uint64_t vertices = 0, triangles = 0;
    lmb_patch *patches = mesher->patches.items;
    for (lmb_patch *patch = patches; patch < patches + mesher->patch_count; patch++) {
        patch->first_vertex = (uint32_t)vertices;
        patch->first_triangle = (uint32_t)triangles;
        vertices += patch->vertex_count;
        triangles += patch->triangle_count;
    }
    if (triangles > UINT32_MAX / 3)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "cell_size %g gives too many triangles to index", mesher->cell_size);
    out->vertex_count = (uint32_t)vertices;
    out->triangle_count = (uint32_t)triangles;
    return (vertices <= out->vertex_capacity && triangles <= out->triangle_capacity) ||
           LMB_FAIL(error, LMB_ERROR_LIMIT,
                    "the surface needs %u vertices and %u triangles; the buffers hold %u and %u", out->vertex_count,
                    out->triangle_count, out->vertex_capacity, out->triangle_capacity);
}

bool lmb_mesher_build(lmb_mesher *mesher, const lmb_metaballs_desc *desc, lmb_surface_buffers *out, lmb_error *error) {
    if (!lmb_check_list("out", out, 1, error)) return false;
    out->vertex_count = out->triangle_count = 0;
    if (!lmb_check_list("mesher", mesher, 1, error) || !check_desc(desc, error) ||
        !lmb_check_list("out.positions", out->positions, out->vertex_capacity, error) ||
        !lmb_check_list("out.triangles", out->triangles, out->triangle_capacity, error))
        return false;
    if (!desc->count) return true;
    if (!place_balls(mesher, desc, error) || !lmb_find_patches(mesher, error)) return false;
    lmb_survey_patches(mesher);
    if (!share_buffers(mesher, out, error)) return false;
    if (out->vertex_count) lmb_write_patches(mesher, out);
    return true;
}
