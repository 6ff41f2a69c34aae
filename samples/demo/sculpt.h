/* Turns a distance field into a smooth, coloured and optionally skinned mesh. */
#ifndef DEMO_SCULPT_H
#define DEMO_SCULPT_H

#include <limber/limber.h>

enum { MOST_BONES = 12 };

typedef struct sculpted_vertex {
    lmb_vec3 position, normal, color;
    float weights[MOST_BONES];
    uint8_t bones[MOST_BONES];
} sculpted_vertex;

typedef struct sculpture {
    float (*distance)(lmb_vec3 point);       /* Negative inside. */
    void (*finish)(sculpted_vertex *vertex); /* Adds colour, and weights if skinned. May be NULL. */
    lmb_bounds bounds;                       /* With room to spare. */
    float cell_size;
    bool skinned;
} sculpture;

lmb_mesh *sculpt(const lmb_context *context, const sculpture *shape, lmb_error *error);

/* To a capsule whose radius changes from end to end. */
float limb_distance(lmb_vec3 point, lmb_vec3 from, float from_radius, lmb_vec3 to, float to_radius);
/* The union of two solids, with the crease between them filled in to about `width`. */
float smooth_union(float a, float b, float width);
/* Eases from 0 at `from` to 1 at `to`. */
float ramp(float from, float to, float value);
lmb_vec3 mix(lmb_vec3 a, lmb_vec3 b, float fraction);
lmb_model_material plastic(const char *name, lmb_vec3 color, float roughness);

#endif
