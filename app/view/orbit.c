#include "orbit.h"

static const float TURN_PER_HEIGHT = 4, STEEPEST = 1.55f, ZOOM_PER_NOTCH = 0.87f;
static const float NEAREST = 0.02f, FURTHEST = 50; /* Times the distance that frames the subject. */

orbit starting_orbit(float degrees) {
    lmb_camera camera = lmb_camera_framing(lmb_bounds_empty(), 1);
    lmb_vec3 back = lmb_v3_unit(lmb_v3_sub(camera.position, camera.target));
    return (orbit){.heading = atan2f(back.x, back.z) + degrees * (float)(LMB_PI / 180), .elevation = asinf(back.y)};
}

lmb_vec3 orbit_back(const orbit *o) {
    return lmb_v3(sinf(o->heading) * cosf(o->elevation), sinf(o->elevation), cosf(o->heading) * cosf(o->elevation));
}

lmb_vec3 orbit_right(const orbit *o) { return lmb_v3(cosf(o->heading), 0, -sinf(o->heading)); }

lmb_vec3 orbit_up(const orbit *o) { return lmb_v3_cross(orbit_back(o), orbit_right(o)); }

void frame_orbit(orbit *o, lmb_bounds bounds, float aspect, float filled) {
    lmb_camera framing = lmb_camera_framing(bounds, aspect);
    o->field_of_view = framing.field_of_view;
    o->target = lmb_bounds_is_empty(bounds) ? framing.target : lmb_bounds_center(bounds);
    o->distance = lmb_bounds_size(bounds) > 0 ? 0 : lmb_v3_length(lmb_v3_sub(framing.position, framing.target));
    lmb_vec3 half = lmb_v3_sub(bounds.max, o->target);
    for (int i = 0; i < 8 && !lmb_bounds_is_empty(bounds); i++) {
        lmb_vec3 corner = lmb_v3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
        float out = lmb_max(fabsf(lmb_v3_dot(corner, orbit_right(o))) / aspect, fabsf(lmb_v3_dot(corner, orbit_up(o))));
        float needed = lmb_v3_dot(corner, orbit_back(o)) + out / filled / tanf(o->field_of_view / 2);
        o->distance = lmb_max(o->distance, needed);
    }
    o->framed_distance = o->distance;
}

void turn_orbit(orbit *o, float x, float y) {
    o->heading -= TURN_PER_HEIGHT * x;
    o->elevation = lmb_clamp(o->elevation + TURN_PER_HEIGHT * y, -STEEPEST, STEEPEST);
}

void pan_orbit(orbit *o, float x, float y) {
    float height = 2 * o->distance * tanf(o->field_of_view / 2);
    o->target = lmb_v3_add_scaled(lmb_v3_add_scaled(o->target, orbit_right(o), -x * height), orbit_up(o), y * height);
}

void zoom_orbit(orbit *o, float notches) {
    o->distance = lmb_clamp(o->distance * powf(ZOOM_PER_NOTCH, notches), NEAREST * o->framed_distance,
                            FURTHEST * o->framed_distance);
}

lmb_camera orbit_camera(const orbit *o) {
    /* Far from the origin, a shorter distance would be lost in rounding. */
    float distance = lmb_max(o->distance, 1e-5f * lmb_v3_length(o->target));
    return (lmb_camera){lmb_v3_add_scaled(o->target, orbit_back(o), distance), o->target, o->field_of_view};
}
