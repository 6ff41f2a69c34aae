#include "gl/camera.h"

#define HEADING 40.0f
#define ELEVATION 17.0f
#define LENS 0.24f   /* The tangent of half the field of view: long, as for a product shot. */
#define FILLED 0.94f /* Of the picture's width or height. A box's corners are mostly empty, so little is spared. */

lmb_gl_axes lmb_gl_axes_facing(lmb_vec3 back) {
    lmb_vec3 right = lmb_v3_unit(lmb_v3(back.z, 0, -back.x));
    if (right.x == 0 && right.z == 0) right.x = 1;
    return (lmb_gl_axes){right, lmb_v3_cross(back, right), back};
}

lmb_vec3 lmb_gl_direction(float heading, float elevation) {
    float turn = heading * (float)(LMB_PI / 180), rise = elevation * (float)(LMB_PI / 180);
    return lmb_v3(sinf(turn) * cosf(rise), sinf(rise), cosf(turn) * cosf(rise));
}

lmb_vec3 lmb_gl_corner(lmb_bounds bounds, int corner) {
    return lmb_v3(corner & 1 ? bounds.max.x : bounds.min.x, corner & 2 ? bounds.max.y : bounds.min.y,
                  corner & 4 ? bounds.max.z : bounds.min.z);
}

lmb_bounds lmb_gl_bounds_with_size(lmb_bounds bounds) {
    if (lmb_bounds_is_empty(bounds)) return (lmb_bounds){{-0.5f, 0, -0.5f}, {0.5f, 1, 0.5f}};
    if (lmb_bounds_size(bounds) > 1e-30f) return bounds;
    /* Far from the origin, half a unit would be lost in rounding. */
    float half = lmb_max(0.5f, 1e-4f * (fabsf(bounds.min.x) + fabsf(bounds.min.y) + fabsf(bounds.min.z)));
    return (lmb_bounds){lmb_v3_sub(bounds.min, lmb_v3(half, half, half)),
                        lmb_v3_add(bounds.max, lmb_v3(half, half, half))};
}

/* Two opposite sides of the view, slid in until each touches the box, meet at the nearest place for the eye. */
typedef struct fit {
    float shift, distance;
} fit;

static fit fit_along(lmb_vec3 half, lmb_vec3 axis, lmb_vec3 back, float slope) {
    float high = 0, low = 0;
    for (int index = 0; index < 8; index++) {
        lmb_vec3 corner = lmb_gl_corner((lmb_bounds){lmb_v3_scale(half, -1), half}, index);
        float across = lmb_v3_dot(corner, axis), nearer = lmb_v3_dot(corner, back);
        high = lmb_max(high, slope * nearer + across);
        low = lmb_max(low, slope * nearer - across);
    }
    return (fit){(high - low) / 2, (high + low) / (2 * slope)};
}

lmb_camera lmb_camera_framing(lmb_bounds bounds, float aspect) {
    bounds = lmb_gl_bounds_with_size(bounds);
    if (!(aspect > 0 && isfinite(aspect))) aspect = 1;
    float slope = LENS * lmb_min(1, 1.6f / aspect); /* A wide picture must not become a wide-angle one. */
    lmb_gl_axes axes = lmb_gl_axes_facing(lmb_gl_direction(HEADING, ELEVATION));
    lmb_vec3 half = lmb_v3_scale(lmb_v3_sub(bounds.max, bounds.min), 0.5f);
    fit across = fit_along(half, axes.right, axes.back, slope * aspect * FILLED);
    fit up = fit_along(half, axes.up, axes.back, slope * FILLED);
    lmb_vec3 shift = lmb_v3_add_scaled(lmb_v3_scale(axes.right, across.shift), axes.up, up.shift);
    lmb_vec3 target = lmb_v3_add(lmb_bounds_center(bounds), shift);
    return (lmb_camera){lmb_v3_add_scaled(target, axes.back, lmb_max(across.distance, up.distance)), target,
                        2 * atanf(slope)};
}

lmb_ray lmb_camera_ray(const lmb_camera *camera, float aspect, float x, float y) {
    lmb_gl_axes axes = lmb_gl_axes_facing(lmb_v3_unit(lmb_v3_sub(camera->position, camera->target)));
    float slope = tanf(camera->field_of_view / 2);
    lmb_vec3 aside = lmb_v3_add_scaled(lmb_v3_scale(axes.right, (2 * x - 1) * aspect), axes.up, 1 - 2 * y);
    return (lmb_ray){camera->position, lmb_v3_unit(lmb_v3_sub(lmb_v3_scale(aside, slope), axes.back)), 0};
}
