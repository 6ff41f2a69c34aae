/* A world with one body in it, and measures of that body. */
#ifndef TEST_SOFT_RIG_H
#define TEST_SOFT_RIG_H

#include "support/expect.h"
#include "support/shapes.h"

#define GRAVITY 9.81
#define STEP (1.0f / 60)

typedef struct rig_desc {
    lmb_world_desc world;
    const soup *surface; /* With `kind`; or else `particles`. */
    lmb_soft_kind kind;
    float cell_size;
    lmb_jelly_structure structure;
    uint32_t droplet_count;
    lmb_particles_desc particles;
    lmb_body_desc body;
    bool planar;
    bool floor; /* At y = 0. */
} rig_desc;

typedef struct rig {
    lmb_world *world;
    lmb_body_id body;
    uint32_t count;
    lmb_vec3 *local; /* The vertices after the last step, relative to the body's origin... */
    lmb_vec3 *at;    /* ...and in the world. */
    lmb_vec3 *normals;
    lmb_vec4 *tangents;
    float last_move; /* The furthest that a vertex went in that step. */
} rig;

lmb_rest_shape *make_shape(const rig_desc *desc, lmb_error *error);
rig rig_start(const rig_desc *desc);
void rig_add_collider(rig *r, lmb_collider_desc collider);
/* Steps for that long, which may be 0, and reads the vertices. */
void rig_run(rig *r, double seconds);
void rig_finish(rig *r);

lmb_bounds rig_bounds(const rig *r);
lmb_vec3 rig_mean(const rig *r);
/* Of the centre of mass. */
lmb_vec3 rig_velocity(const rig *r);
/* The mean displacement of the vertices whose rest position is in the box. */
lmb_vec3 rig_mean_shift(const rig *r, const soup *rest, lmb_bounds box);
/* The largest change in the distance between two vertices, over a sample of pairs. */
float rig_distortion(const rig *r, const soup *rest);

soup box_soup(lmb_vec3 size, int divisions);
soup sphere_soup(float radius, int rings);
/* Level, and `size` square. */
soup sheet_soup(float size, int divisions);

#endif
