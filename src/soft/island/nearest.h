/* A body's hull where it now is, and the nearest place on it. */
#ifndef LMB_SOFT_ISLAND_NEAREST_H
#define LMB_SOFT_ISLAND_NEAREST_H

#include "soft/island/member.h"

/* Brings the member's places, extent and velocities up to the shifts. */
void lmb_hull_follow(lmb_body *body);
/* Brings the rest of its poses up to those. */
void lmb_hull_fit(lmb_member *member);

typedef struct lmb_search {
    lmb_vec3 point; /* Relative to the body's origin. */
    float radius;
    /* The normal of the surface that the point is on, or zero. Of two faces about as near, the one that opposes it
     * wins, by up to twice `bias`. */
    lmb_vec3 facing;
    float bias;
    float most_alike;   /* Faces whose normal · `facing` is more are passed over. */
    uint32_t own_point; /* For a hull against itself, or `LMB_NONE`. Faces that it is behind at rest are passed over. */
} lmb_search;

typedef struct lmb_nearest {
    uint32_t face;
    float weights[3];
    lmb_vec3 normal; /* Outwards. */
    float distance;  /* Negative inside. */
} lmb_nearest;

/* False if no face is within the radius. */
bool lmb_hull_nearest(const lmb_hull_pose *pose, const lmb_search *search, lmb_nearest *nearest);

#endif
