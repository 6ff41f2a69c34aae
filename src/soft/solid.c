#include "soft/solid.h"

#include "base/check.h"
#include "soft/body.h"
#include "soft/collider/triangles.h"

#define DEFAULT_FRICTION 0.6f
#define FASTEST_SPIN 60.0f
#define LEAST_MASS 1e-9f
#define MOST_MASS 1e15f
#define LEAST_INERTIA 1e-20f
#define MOST_INERTIA 1e32

static const char *field_of_another_shape(const lmb_collider_desc *desc) {
    if (desc->radius != 0) return "radius";
    if (desc->half_height != 0) return "half_height";
    if (!lmb_v3_is_zero(desc->half_extents)) return "half_extents";
    return desc->mesh ? "mesh" : desc->vertices ? "vertices" : NULL;
}

static bool check_collider(const lmb_collider_desc *desc, lmb_error *error) {
    if ((unsigned)desc->shape > LMB_COLLIDER_MESH)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "shape is %d; expected an lmb_collider_shape", (int)desc->shape);
    if (desc->shape == LMB_COLLIDER_PLANE && field_of_another_shape(desc))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is set, but shape is a plane, which is its default",
                        field_of_another_shape(desc));
    bool is_round = desc->shape == LMB_COLLIDER_SPHERE || desc->shape == LMB_COLLIDER_CAPSULE;
    double most = LMB_LARGEST_COORDINATE, least_side = desc->shape == LMB_COLLIDER_BOX ? 1e-9f : 0;
    return lmb_check_vec3("position", desc->position, most, error) &&
           lmb_check_quat("rotation", desc->rotation, error) && lmb_check_vec3("normal", desc->normal, most, error) &&
           lmb_check_range("radius", desc->radius, is_round ? 1e-9f : 0, most, error) &&
           lmb_check_range("half_height", desc->half_height, 0, most, error) &&
           lmb_check_range("half_extents.x", desc->half_extents.x, least_side, most, error) &&
           lmb_check_range("half_extents.y", desc->half_extents.y, least_side, most, error) &&
           lmb_check_range("half_extents.z", desc->half_extents.z, least_side, most, error) &&
           lmb_check_range("friction", desc->friction, 0, 100, error) &&
           lmb_check_vec3("scale", desc->scale, most, error) &&
           lmb_check_vec3("velocity", desc->velocity, LMB_FASTEST_SPEED, error) &&
           lmb_check_vec3("angular_velocity", desc->angular_velocity, LMB_FASTEST_SPEED, error);
}

static bool check_mass(const lmb_collider_desc *desc, lmb_error *error) {
    if (desc->mass != 0 && desc->shape == LMB_COLLIDER_PLANE)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "mass is %g, but a plane cannot have one", desc->mass);
    return lmb_check_range("mass", desc->mass, desc->mass == 0 ? 0 : LEAST_MASS, MOST_MASS, error) &&
           lmb_check_range("inertia.x", desc->inertia.x, 0, MOST_INERTIA, error) &&
           lmb_check_range("inertia.y", desc->inertia.y, 0, MOST_INERTIA, error) &&
           lmb_check_range("inertia.z", desc->inertia.z, 0, MOST_INERTIA, error);
}

/* The mean of x², y² and z² through it. A rounded box counts as a sharp one, and a mesh as the box round it. */
static lmb_vec3 spread_of(const lmb_solid *solid) {
    float r = solid->rounding, h = solid->half_extents.y;
    if (solid->facets || solid->desc.shape == LMB_COLLIDER_BOX) {
        lmb_vec3 half = lmb_v3_add(solid->half_extents, lmb_v3(r, r, r));
        return lmb_v3(half.x * half.x / 3, half.y * half.y / 3, half.z * half.z / 3);
    }
    float caps = 2 * r / (2 * r + 3 * h), across = r * r * (caps / 5 + (1 - caps) / 4);
    return lmb_v3(across, caps * (h * h + 0.75f * h * r + r * r / 5) + (1 - caps) * h * h / 3, across);
}

static void fill_inertia(lmb_solid *solid) {
    lmb_vec3 *inertia = &solid->desc.inertia, spread = lmb_v3_scale(spread_of(solid), solid->desc.mass);
    if (solid->desc.mass == 0) return;
    *inertia =
        lmb_v3(inertia->x > 0 ? inertia->x : spread.y + spread.z, inertia->y > 0 ? inertia->y : spread.x + spread.z,
               inertia->z > 0 ? inertia->z : spread.x + spread.y);
    *inertia = lmb_v3_max(*inertia, lmb_v3(LEAST_INERTIA, LEAST_INERTIA, LEAST_INERTIA));
}

bool lmb_solid_init(lmb_solid *solid, const lmb_collider_desc *desc, lmb_error *error) {
    if (!lmb_check_list("desc", desc, 1, error) || !check_collider(desc, error) || !check_mass(desc, error))
        return false;
    *solid = (lmb_solid){.desc = *desc, .is_plane = desc->shape == LMB_COLLIDER_PLANE, .rounding = desc->radius};
    lmb_vec3 normal = lmb_v3_unit(desc->normal);
    solid->desc.normal = lmb_v3_is_zero(normal) ? lmb_v3(0, 1, 0) : normal;
    solid->desc.filter = lmb_filter_resolve(desc->filter);
    if (desc->friction == 0) solid->desc.friction = DEFAULT_FRICTION;
    if (lmb_v3_is_zero(desc->scale)) solid->desc.scale = lmb_v3(1, 1, 1);
    lmb_solid_put(solid, (double[]){desc->position.x, desc->position.y, desc->position.z},
                  lmb_quat_unit(desc->rotation));
    if (desc->shape == LMB_COLLIDER_BOX) solid->half_extents = desc->half_extents;
    if (desc->shape == LMB_COLLIDER_CAPSULE) solid->half_extents.y = desc->half_height;
    if (desc->shape != LMB_COLLIDER_MESH) fill_inertia(solid);
    return true;
}

void lmb_solid_use_facets(lmb_solid *solid, lmb_facets *facets, lmb_vec3 scale) {
    lmb_collider_desc *desc = &solid->desc;
    lmb_bounds bounds = facets->tree.nodes[0].bounds;
    solid->facets = facets;
    solid->half_extents = lmb_v3_max(bounds.max, lmb_v3_scale(bounds.min, -1));
    solid->rounding = 0;
    desc->mesh = facets->mesh;
    desc->scale = scale;
    desc->vertices = NULL, desc->triangles = NULL;
    desc->vertex_count = desc->triangle_count = 0;
    fill_inertia(solid);
}

void lmb_solid_put(lmb_solid *solid, const double place[3], lmb_quat rotation) {
    for (int a = 0; a < 3; a++)
        solid->place[a] = fabs(place[a]) <= LMB_LARGEST_COORDINATE ? place[a]
                          : place[a] < 0                           ? -LMB_LARGEST_COORDINATE
                                                                   : LMB_LARGEST_COORDINATE;
    solid->desc.position = lmb_v3((float)solid->place[0], (float)solid->place[1], (float)solid->place[2]);
    solid->desc.rotation = rotation;
    lmb_vec3 axes[3] = {{1, 0, 0}, solid->is_plane ? solid->desc.normal : lmb_v3(0, 1, 0), {0, 0, 1}};
    for (int a = 0; a < 3; a++) solid->axes[a] = lmb_quat_rotate(rotation, axes[a]);
}

lmb_quat lmb_rotation_turned(lmb_quat rotation, lmb_vec3 turn) {
    float angle = lmb_v3_length(turn);
    return angle > 0 && isfinite(angle) ? lmb_quat_unit(lmb_quat_mul(lmb_quat_from_axis_angle(turn, angle), rotation))
                                        : rotation;
}

lmb_vec3 lmb_solid_limit_spin(const lmb_solid *solid, lmb_vec3 spin) {
    float rate = lmb_v3_length(spin), most = lmb_max(lmb_v3_length(solid->desc.angular_velocity), FASTEST_SPIN);
    return rate > most && solid->desc.shape != LMB_COLLIDER_SPHERE ? lmb_v3_scale(spin, most / rate) : spin;
}

bool lmb_solid_moves(const lmb_solid *solid) {
    return !lmb_v3_is_zero(solid->desc.velocity) || !lmb_v3_is_zero(solid->desc.angular_velocity);
}

static lmb_vec3 magnitudes(lmb_vec3 v) { return lmb_v3(fabsf(v.x), fabsf(v.y), fabsf(v.z)); }

lmb_bounds lmb_solid_swept_bounds(const lmb_solid *solid, float seconds) {
    lmb_vec3 half = solid->half_extents, move = lmb_v3_scale(solid->desc.velocity, seconds);
    half = lmb_v3_add_scaled(
        lmb_v3_add_scaled(lmb_v3_scale(magnitudes(solid->axes[0]), half.x), magnitudes(solid->axes[1]), half.y),
        magnitudes(solid->axes[2]), half.z);
    lmb_bounds box = {lmb_v3_sub(lmb_v3_min(move, lmb_v3(0, 0, 0)), half),
                      lmb_v3_add(lmb_v3_max(move, lmb_v3(0, 0, 0)), half)};
    float swing =
        lmb_min(lmb_v3_length(solid->desc.angular_velocity) * seconds, 1) * lmb_v3_length(solid->half_extents);
    return lmb_bvh_move(lmb_bvh_grow(box, solid->rounding + swing), solid->place);
}

static lmb_vec3 position_from(const lmb_solid *solid, const double origin[3]) {
    return lmb_v3((float)(solid->place[0] - origin[0]), (float)(solid->place[1] - origin[1]),
                  (float)(solid->place[2] - origin[2]));
}

float lmb_solid_speed(const lmb_solid *solid, const double origin[3], lmb_bounds box) {
    float speed = lmb_v3_length(solid->desc.velocity), spin = lmb_v3_length(solid->desc.angular_velocity);
    if (spin == 0) return speed;
    lmb_vec3 middle = lmb_bounds_center(box);
    float arm =
        lmb_v3_length(lmb_v3_sub(middle, position_from(solid, origin))) + lmb_v3_length(lmb_v3_sub(box.max, middle));
    return speed + spin * (solid->is_plane ? arm : lmb_min(arm, lmb_v3_length(solid->half_extents)));
}

/* Nothing of a convex solid is in front of its tangent plane. */
float lmb_solid_clearance(const lmb_solid *solid, const double origin[3], lmb_bounds box) {
    lmb_vec3 middle = lmb_bounds_center(box);
    float distance;
    lmb_vec3 normal = lmb_solid_normal(solid, lmb_v3_sub(middle, lmb_solid_center(solid, origin)), &distance);
    return distance - lmb_v3_dot(lmb_v3_sub(box.max, middle), magnitudes(normal));
}

lmb_vec3 lmb_solid_center(const lmb_solid *solid, const double origin[3]) {
    if (!solid->is_plane) return position_from(solid, origin);
    const double *at = solid->place;
    lmb_vec3 normal = solid->axes[1];
    return lmb_v3_scale(normal, (float)((at[0] - origin[0]) * normal.x + (at[1] - origin[1]) * normal.y +
                                        (at[2] - origin[2]) * normal.z));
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
