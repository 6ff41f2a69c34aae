/* Ray casts after Woop et al. 2013, "Watertight Ray/Triangle Intersection". Vertices are sheared into a space where the
 * ray is the z axis. A vertex lands on the same bits whichever triangle asks, and the triangles on either side of an
 * edge get exactly opposite numbers for it, so one of them always takes the ray.
 *
 * The target's transform is folded into the shear in doubles. So nothing is inverted, and nothing is rounded to a float
 * in the world, where floats may be coarse. */
#include "deform/ray.h"

#include "base/check.h"
#include "deform/streams.h"

#include <float.h>

/* From a target's positions to x and y across the ray and z along it. */
typedef struct ray_space {
    double rows[3][4];
} ray_space;

bool lmb_ray_search_start(lmb_ray_search *search, const lmb_ray *ray, lmb_error *error) {
    if (!ray) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_ray is NULL");
    if (!lmb_check_vec3("lmb_ray.origin", ray->origin, FLT_MAX, error) ||
        !lmb_check_vec3("lmb_ray.direction", ray->direction, FLT_MAX, error) ||
        !lmb_check_range("lmb_ray.max_distance", ray->max_distance, 0, INFINITY, error))
        return false;
    if (lmb_v3_is_zero(ray->direction)) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_ray.direction is zero");
    double x = ray->direction.x, y = ray->direction.y, z = ray->direction.z, length = sqrt(x * x + y * y + z * z);
    *search = (lmb_ray_search){.origin = {ray->origin.x, ray->origin.y, ray->origin.z},
                               .direction = {x / length, y / length, z / length},
                               .reach = ray->max_distance > 0 ? lmb_min(ray->max_distance, FLT_MAX) : FLT_MAX};
    for (int i = 1; i < 3; i++)
        if (fabs(search->direction[i]) > fabs(search->direction[search->axis])) search->axis = i;
    return true;
}

static ray_space space_of(const lmb_ray_search *search, const lmb_mat4 *transform) {
    ray_space space;
    int z = search->axis, x = (z + 1) % 3, y = (z + 2) % 3;
    for (int c = 0; c < 4; c++) {
        double column[3];
        for (int i = 0; i < 3; i++) column[i] = transform->m[4 * c + i] - (c == 3 ? search->origin[i] : 0);
        double along = space.rows[2][c] = column[z] / search->direction[z];
        space.rows[0][c] = column[x] - along * search->direction[x];
        space.rows[1][c] = column[y] - along * search->direction[y];
    }
    return space;
}

static double coordinate(const double row[4], const float *p) {
    return row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3];
}

/* Rounding never reverses an order, so no vertex in the box gets past these corners and no margin is needed. */
static bool may_reach(const ray_space *space, const lmb_bounds *bounds, double reach) {
    const float low[3] = {bounds->min.x, bounds->min.y, bounds->min.z};
    const float high[3] = {bounds->max.x, bounds->max.y, bounds->max.z};
    for (int r = 0; r < 3; r++) {
        const double *row = space->rows[r];
        float least[3], most[3];
        for (int i = 0; i < 3; i++) {
            least[i] = row[i] < 0 ? high[i] : low[i];
            most[i] = row[i] < 0 ? low[i] : high[i];
        }
        if (coordinate(row, most) < 0 || coordinate(row, least) > (r == 2 ? reach : 0)) return false;
    }
    return true;
}

/* Whether the corners' coordinates lie either side of 0. It also keeps rounding from giving the ray to a triangle that
 * is edge on to it and off to one side. */
static bool straddles(const double row[4], const float *const corners[3], double values[3]) {
    for (int c = 0; c < 3; c++) values[c] = coordinate(row, corners[c]);
    int above = (values[0] > 0) + (values[1] > 0) + (values[2] > 0);
    int below = (values[0] < 0) + (values[1] < 0) + (values[2] < 0);
    return above < 3 && below < 3;
}

/* Negative or NaN for a miss. */
static double distance_to(const ray_space *space, const float *const corners[3], double weights[3]) {
    double x[3], y[3], distance = 0;
    if (!straddles(space->rows[0], corners, x) || !straddles(space->rows[1], corners, y)) return -1;
    for (int c = 0; c < 3; c++) weights[c] = x[(c + 1) % 3] * y[(c + 2) % 3] - y[(c + 1) % 3] * x[(c + 2) % 3];
    double area = weights[0] + weights[1] + weights[2];
    if (area == 0) return -1;
    for (int c = 0; c < 3; c++) {
        weights[c] /= area;
        if (weights[c] < 0) return -1;
        distance += weights[c] * coordinate(space->rows[2], corners[c]);
    }
    return distance;
}

/* Counter-clockwise; zero if the triangle has no area. */
static lmb_vec3 normal_of(const lmb_mat4 *transform, const float *const corners[3]) {
    double edges[2][3] = {{0}}, n[3];
    for (int e = 0; e < 2; e++)
        for (int i = 0; i < 9; i++)
            edges[e][i % 3] += transform->m[i / 3 * 4 + i % 3] * ((double)corners[e + 1][i / 3] - corners[0][i / 3]);
    for (int i = 0; i < 3; i++)
        n[i] = edges[0][(i + 1) % 3] * edges[1][(i + 2) % 3] - edges[0][(i + 2) % 3] * edges[1][(i + 1) % 3];
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    if (length == 0) return lmb_v3(0, 0, 0);
    return lmb_v3((float)(n[0] / length), (float)(n[1] / length), (float)(n[2] / length));
}

static lmb_vec3 point_at(const lmb_ray_search *search, double distance) {
    const double *o = search->origin, *d = search->direction;
    return lmb_v3((float)(o[0] + d[0] * distance), (float)(o[1] + d[1] * distance), (float)(o[2] + d[2] * distance));
}

bool lmb_ray_search_may_reach(const lmb_ray_search *search, const lmb_mat4 *transform, const lmb_bounds *bounds) {
    ray_space space = space_of(search, transform);
    return may_reach(&space, bounds, search->reach);
}

bool lmb_ray_search_try_triangles(lmb_ray_search *search, const lmb_ray_target *target, const uint32_t *triangles,
                                  uint32_t count, bool mirrored) {
    lmb_mat4 transform = target->transform ? *target->transform : lmb_mat4_identity();
    ray_space space = space_of(search, &transform);
    if (target->bounds && !may_reach(&space, target->bounds, search->reach)) return false;
    size_t stride = target->position_stride ? target->position_stride / sizeof(float) : 3;
    const float *positions = target->positions;
    bool nearer = false;
    for (uint32_t face = 0, read[3]; face < count; face++) {
        if (!triangles && lmb_mesh_face_vertices(target->mesh, face, read) != 3) break;
        const uint32_t *v = triangles ? triangles + 3 * (size_t)face : read;
        const float *corners[3] = {positions + v[0] * stride, positions + v[1] * stride, positions + v[2] * stride};
        double weights[3] = {0}, distance = distance_to(&space, corners, weights);
        if (!(distance >= 0 && distance <= search->reach) || (search->hit.found && distance == search->reach)) continue;
        lmb_vec3 normal = normal_of(&transform, corners);
        if (lmb_v3_is_zero(normal)) continue;
        nearer = true;
        search->reach = distance;
        search->hit = (lmb_ray_hit){.found = true,
                                    .distance = (float)distance,
                                    .point = point_at(search, distance),
                                    .normal = lmb_v3_scale(normal, mirrored ? -1.0f : 1.0f),
                                    .face = face,
                                    .vertices = {v[0], v[1], v[2]},
                                    .weights = {(float)weights[0], (float)weights[1], (float)weights[2]}};
    }
    return nearer;
}

bool lmb_ray_search_try(lmb_ray_search *search, const lmb_ray_target *target, bool mirrored) {
    if (!target->mesh)
        return lmb_ray_search_try_triangles(search, target, target->triangles, target->triangle_count, mirrored);
    return lmb_ray_search_try_triangles(search, target, NULL, lmb_mesh_face_count(target->mesh), mirrored);
}

static bool check_faces(const lmb_ray_target *target, lmb_error *error) {
    if (target->mesh) return lmb_mesh_check_readable(target->mesh, LMB_CONTENT_INDICES, error);
    if (!target->triangles)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_ray_target.mesh is NULL, and so is triangles");
    for (size_t corner = 0; corner < 3 * (size_t)target->triangle_count; corner++)
        if (target->triangles[corner] >= target->vertex_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_ray_target.triangles has vertex %u, but vertex_count is %u",
                            target->triangles[corner], target->vertex_count);
    return true;
}

static bool check_target(const lmb_ray_target *target, lmb_error *error) {
    if (!target) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_ray_target is NULL");
    if (!check_faces(target, error)) return false;
    if (!target->positions) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_ray_target.positions is NULL");
    lmb_vertex_streams given = {.positions = (float *)target->positions, .position_stride = target->position_stride};
    lmb_stream streams[LMB_CHANNELS];
    if (!lmb_streams_resolve("lmb_ray_target", &given, streams, error)) return false;
    for (size_t c = 0; target->transform && c < 4; c++)
        if (!lmb_check_finite("lmb_ray_target.transform", target->transform->m + 4 * c, 3, error)) return false;
    return true;
}

bool lmb_ray_cast(const lmb_ray_target *target, const lmb_ray *ray, lmb_ray_hit *hit, lmb_error *error) {
    if (!hit) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "hit is NULL");
    *hit = (lmb_ray_hit){0};
    lmb_ray_search search;
    if (!check_target(target, error) || !lmb_ray_search_start(&search, ray, error)) return false;
    lmb_ray_search_try(&search, target, target->transform && lmb_mat4_mirrors(target->transform));
    *hit = search.hit;
    return true;
}
