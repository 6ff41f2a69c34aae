#include "soft/solid.h"

#include "base/check.h"
#include "soft/shape.h"

#define DEFAULT_FRICTION 0.6f

static bool check_collider(const lmb_collider_desc *desc, lmb_error *error) {
    if ((unsigned)desc->shape > LMB_COLLIDER_BOX)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "shape is %d; expected an lmb_collider_shape", (int)desc->shape);
    bool is_round = desc->shape == LMB_COLLIDER_SPHERE || desc->shape == LMB_COLLIDER_CAPSULE;
    double most = LMB_LARGEST_COORDINATE, least_side = desc->shape == LMB_COLLIDER_BOX ? 1e-9f : 0;
    return lmb_check_vec3("position", desc->position, most, error) &&
           lmb_check_quat("rotation", desc->rotation, error) && lmb_check_vec3("normal", desc->normal, most, error) &&
           lmb_check_range("radius", desc->radius, is_round ? 1e-9f : 0, most, error) &&
           lmb_check_range("half_height", desc->half_height, 0, most, error) &&
           lmb_check_range("half_extents.x", desc->half_extents.x, least_side, most, error) &&
           lmb_check_range("half_extents.y", desc->half_extents.y, least_side, most, error) &&
           lmb_check_range("half_extents.z", desc->half_extents.z, least_side, most, error) &&
           lmb_check_range("friction", desc->friction, 0, 100, error);
}

bool lmb_solid_init(lmb_solid *solid, const lmb_collider_desc *desc, lmb_error *error) {
    if (!lmb_check_list("desc", desc, 1, error) || !check_collider(desc, error)) return false;
    *solid = (lmb_solid){.desc = *desc, .is_plane = desc->shape == LMB_COLLIDER_PLANE, .rounding = desc->radius};
    lmb_vec3 normal = lmb_v3_unit(desc->normal);
    solid->desc.normal = lmb_v3_is_zero(normal) ? lmb_v3(0, 1, 0) : normal;
    solid->desc.rotation = lmb_quat_unit(desc->rotation);
    if (desc->friction == 0) solid->desc.friction = DEFAULT_FRICTION;
    lmb_vec3 axes[3] = {{1, 0, 0}, solid->is_plane ? solid->desc.normal : lmb_v3(0, 1, 0), {0, 0, 1}};
    for (int a = 0; a < 3; a++) solid->axes[a] = lmb_quat_rotate(solid->desc.rotation, axes[a]);
    if (desc->shape == LMB_COLLIDER_BOX) solid->half_extents = desc->half_extents;
    if (desc->shape == LMB_COLLIDER_CAPSULE) solid->half_extents.y = desc->half_height;
    return true;
}

lmb_vec3 lmb_solid_center(const lmb_solid *solid, const double origin[3]) {
    lmb_vec3 at = solid->desc.position, normal = solid->axes[1];
    double x = at.x - origin[0], y = at.y - origin[1], z = at.z - origin[2];
    if (solid->is_plane) return lmb_v3_scale(normal, (float)(x * normal.x + y * normal.y + z * normal.z));
    return lmb_v3((float)x, (float)y, (float)z);
}

lmb_vec3 lmb_rounded_box_normal(const lmb_solid *solid, lmb_vec3 point, float *distance) {
    const float half[3] = {solid->half_extents.x, solid->half_extents.y, solid->half_extents.z};
    lmb_vec3 outside = {0, 0, 0}, nearest_face = {0, 0, 0};
    float least_depth = INFINITY;
    for (int a = 0; a < 3; a++) {
        float along = lmb_v3_dot(point, solid->axes[a]), depth = half[a] - fabsf(along);
        outside = lmb_v3_add_scaled(outside, solid->axes[a], along - lmb_clamp(along, -half[a], half[a]));
        if (depth >= least_depth) continue;
        least_depth = depth;
        nearest_face = lmb_v3_scale(solid->axes[a], along < 0 ? -1 : 1);
    }
    float gap = lmb_v3_length(outside);
    *distance = (gap > 0 ? gap : -least_depth) - solid->rounding;
    return gap > 0 ? lmb_v3_scale(outside, 1 / gap) : nearest_face;
}
