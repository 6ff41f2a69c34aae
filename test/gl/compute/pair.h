/* The same body in two worlds, one on the CPU and one on the GPU. */
#ifndef TEST_GL_COMPUTE_PAIR_H
#define TEST_GL_COMPUTE_PAIR_H

#include "gl/rigs.h"
#include "support/watch.h"

#include <epoxy/gl.h>

enum { CPU, GPU };

/* Of the current cmocka group. */
extern lmb_compute *compute;

/* A group's setup for OpenGL 4.3 or OpenGL ES 3.1, and its teardown. */
int open_desktop_compute(void **state);
int open_embedded_compute(void **state);
int close_compute(void **state);

typedef struct pair {
    watch watched; /* The GPU world's context. */
    lmb_world *worlds[2];
    lmb_body_id id; /* The same in both. */
    uint32_t vertex_count;
    float size;
} pair;

/* Frees the soup. */
lmb_rest_shape *shape_of(soup *surface, lmb_soft_surface_desc desc);
/* A level square of side 1 with that many cells along it, a ball of diameter 1, and a unit cube. */
lmb_rest_shape *sheet_shape(int cells);
lmb_rest_shape *ball_shape(int rings, lmb_soft_surface_desc desc);
lmb_rest_shape *cube_shape(int cells, lmb_soft_surface_desc desc);

/* Takes over the reference to the body's shape. */
void pair_start(pair *both, lmb_world_desc world, lmb_body_desc body);
void pair_add_collider(const pair *both, lmb_collider_desc collider);
void pair_step(const pair *both, int steps);
/* The same, and every step must be the GPU's. */
void pair_step_on_gpu(const pair *both, int steps);
void pair_finish(pair *both);

typedef struct gap {
    float position;  /* The furthest that any vertex is from the CPU's, as a share of the size. */
    float direction; /* The same for unit normals and tangents. */
    float moved;     /* The furthest that any has gone from its place in the rest shape, likewise. */
} gap;

/* With the GPU's vertices as `lmb_compute_vertices` writes them. */
gap pair_gap(const pair *both, float blend);

/* Runs a statement on each `world`, which may use `error`. */
#define EACH_WORLD(both)                                                                                               \
    for (lmb_world *world = (both).worlds[CPU]; world; world = world == (both).worlds[CPU] ? (both).worlds[GPU] : NULL)

GLuint new_buffer(size_t size, const void *content);
void read_buffer(GLuint buffer, void *bytes, size_t size);

#endif
