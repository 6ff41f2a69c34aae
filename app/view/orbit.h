/* A camera that turns about a target. */
#ifndef LIMBER_APP_VIEW_ORBIT_H
#define LIMBER_APP_VIEW_ORBIT_H

#include <limber/gl.h>

typedef struct orbit {
    lmb_vec3 target;
    float heading, elevation, field_of_view; /* Radians. */
    float distance, framed_distance;
} orbit;

/* The direction that `limber render` looks from, turned by that many degrees. */
orbit starting_orbit(float degrees);
/* Makes the bounds fill that share of the picture, from the same direction as before. */
void frame_orbit(orbit *o, lmb_bounds bounds, float aspect, float filled);
/* These two take the pointer's motion, rightwards and downwards, in heights of the picture. */
void turn_orbit(orbit *o, float x, float y);
void pan_orbit(orbit *o, float x, float y);
void zoom_orbit(orbit *o, float notches);
lmb_camera orbit_camera(const orbit *o);

/* Unit vectors: towards the viewer, and along the picture's sides. */
lmb_vec3 orbit_back(const orbit *o);
lmb_vec3 orbit_right(const orbit *o);
lmb_vec3 orbit_up(const orbit *o);

#endif
