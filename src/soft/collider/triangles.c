/* Makes a mesh collider's triangles. */
#include "soft/collider/triangles.h"

#include "base/check.h"
#include "soft/shape.h"

#include <float.h>

enum { MOST_FACETS = 50000000 };

static bool check_arrays(const lmb_collider_desc *desc, lmb_error *error) {
    if (!lmb_check_list("vertices", desc->vertices, desc->vertex_count, error) ||
        !lmb_check_list("triangles", desc->triangles, desc->triangle_count, error))
        return false;
    for (size_t i = 0; i < 3 * (size_t)desc->triangle_count; i++)
        if (desc->triangles[i] >= desc->vertex_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "triangles[%zu] names vertex %u of %u", i / 3,
                            desc->triangles[i], desc->vertex_count);
    return true;
}

/* Unscaled. A face that is no triangle has no area. */
static void read_corners(const lmb_collider_desc *desc, uint32_t index, lmb_vec3 corners[3]) {
    lmb_face face = {0};
    if (desc->mesh) lmb_mesh_face(desc->mesh, index, &face, NULL);
    for (size_t c = 0; c < 3; c++)
        corners[c] = desc->mesh ? face.corners[face.corner_count == 3 ? c : 0]
                                : desc->vertices[desc->triangles[3 * (size_t)index + c]];
}

/* In doubles, since a long sliver's normal is lost in floats. Zero if it has no area. */
static lmb_vec3 normal_of(const lmb_vec3 c[3]) {
    double u[3] = {(double)c[1].x - c[0].x, (double)c[1].y - c[0].y, (double)c[1].z - c[0].z};
    double v[3] = {(double)c[2].x - c[0].x, (double)c[2].y - c[0].y, (double)c[2].z - c[0].z};
    double x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2], z = u[0] * v[1] - u[1] * v[0];
    double area = sqrt(x * x + y * y + z * z);
    double squares = u[0] * u[0] + u[1] * u[1] + u[2] * u[2] + v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
    if (area <= FLT_EPSILON * squares || area < FLT_MIN) return lmb_v3(0, 0, 0);
    return lmb_v3((float)(x / area), (float)(y / area), (float)(z / area));
}

/* Returns its bounds. A mirror would turn it over, so then its corners are taken the other way round. */
static lmb_bounds shape_facet(lmb_facet *facet, const lmb_vec3 corners[3], lmb_vec3 scale) {
    bool mirrored = ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0);
    lmb_bounds bounds = lmb_bounds_empty();
    for (int c = 0; c < 3; c++) {
        lmb_vec3 corner = corners[mirrored ? 2 - c : c];
        facet->corners[c] = lmb_v3(corner.x * scale.x, corner.y * scale.y, corner.z * scale.z);
        bounds = lmb_bounds_with_point(bounds, facet->corners[c]);
    }
    facet->normal = normal_of(facet->corners);
    for (int c = 0; c < 3; c++)
        facet->inwards[c] =
            lmb_v3_unit(lmb_v3_cross(facet->normal, lmb_v3_sub(facet->corners[(c + 1) % 3], facet->corners[c])));
    facet->slack = 4 * FLT_EPSILON * lmb_bounds_size(bounds);
    return bounds;
}

static bool fill(lmb_facets *made, const lmb_collider_desc *desc, uint32_t count, lmb_arena *scratch,
                 lmb_error *error) {
    made->facets = lmb_arena_allocate(&made->arena, count, sizeof *made->facets, error);
    made->tree.nodes = lmb_arena_allocate(&made->arena, count, 2 * sizeof *made->tree.nodes, error);
    lmb_bvh_node *leaves = lmb_arena_allocate(scratch, count, sizeof *leaves, error);
    lmb_vec3(*corners)[3] = lmb_arena_allocate(scratch, count, sizeof *corners, error);
    lmb_vec3(*normals)[3] = lmb_arena_allocate(scratch, count, sizeof *normals, error);
    if (!made->facets || !made->tree.nodes || !leaves || !corners || !normals) return false;
    for (uint32_t t = 0; t < count; t++) {
        uint32_t at = made->count;
        read_corners(desc, t, corners[at]);
        leaves[at] = (lmb_bvh_node){shape_facet(&made->facets[at], corners[at], desc->scale), at, 0};
        for (int c = 0; c < 3; c++) {
            if (!lmb_check_vec3("a scaled vertex", made->facets[at].corners[c], LMB_LARGEST_COORDINATE, error))
                return false;
            normals[at][c] = normal_of(corners[at]);
        }
        made->count += !lmb_v3_is_zero(made->facets[at].normal);
    }
    if (!made->count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "a mesh collider needs a triangle with some area");
    lmb_bvh_build(&made->tree, leaves, made->count);
    made->mesh = lmb_mesh_create(
        &(lmb_mesh_desc){.context = made->arena.context,
                         .name = "collider",
                         .vertex_count = 3 * made->count,
                         .attributes = {[LMB_POSITION] = {.data = corners}, [LMB_NORMAL] = {.data = normals}}},
        error);
    return made->mesh != NULL;
}

lmb_facets *lmb_facets_create(const lmb_context *context, const lmb_collider_desc *desc, lmb_error *error) {
    uint32_t count = desc->mesh ? lmb_mesh_face_count(desc->mesh) : desc->triangle_count;
    if (count > MOST_FACETS) {
        lmb_error_set(error, LMB_ERROR_LIMIT, "a mesh collider has %u triangles; the limit is %d", count, MOST_FACETS);
        return NULL;
    }
    if (desc->mesh ? !lmb_mesh_check_readable(desc->mesh, LMB_CONTENT(LMB_POSITION) | LMB_CONTENT_INDICES, error)
                   : !check_arrays(desc, error))
        return NULL;
    lmb_facets *made = lmb_allocate(context, 1, sizeof *made, error);
    if (!made) return NULL;
    lmb_arena scratch = made->arena = (lmb_arena){.context = context};
    bool ok = fill(made, desc, count, &scratch, error);
    lmb_arena_clear(&scratch);
    if (!ok) lmb_facets_destroy(made);
    return ok ? made : NULL;
}

void lmb_facets_destroy(lmb_facets *facets) {
    if (!facets) return;
    lmb_mesh_unref(facets->mesh);
    lmb_arena_clear(&facets->arena);
    lmb_free(facets->arena.context, facets);
}
