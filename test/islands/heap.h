/* A world of several bodies, and measures of them. */
#ifndef TEST_ISLANDS_HEAP_H
#define TEST_ISLANDS_HEAP_H

#include "support/expect.h"
#include "support/shapes.h"

#define STEP (1.0f / 60)
#define WIDTH 0.5f

enum { MOST_BODIES = 80 };

/* Each is `WIDTH` across, round its origin. */
typedef enum sort { CUBE, HOLED_BALL, TETRAHEDRA, BALLOON, SPRINGS, FLUID, RIG, POKE, SORT_COUNT } sort;

typedef struct heap {
    lmb_world *world;
    soup surfaces[SORT_COUNT];
    lmb_rest_shape *shapes[SORT_COUNT];
    lmb_body_id bodies[MOST_BODIES];
    sort sorts[MOST_BODIES];
    uint32_t count;
} heap;

heap heap_start(lmb_world_desc desc);
lmb_collider_id heap_add_floor(heap *h, float height);
/* Returns its number. A shape in the desc is used in place of the sort's. */
uint32_t heap_add(heap *h, sort which, lmb_body_desc desc);
/* That many cubes in layers of nine, each turned its own way, over a box. */
void heap_add_pile(heap *h, uint32_t count);
void heap_run(heap *h, double seconds);
void heap_finish(heap *h);

/* Of the centre of mass. */
lmb_vec3 heap_center(const heap *h, uint32_t body);
lmb_vec3 heap_velocity(const heap *h, uint32_t body);
float heap_mass(const heap *h, uint32_t body);
uint32_t heap_sleepers(const heap *h);
/* The vertices in the world, to be freed. */
lmb_vec3 *heap_vertices(const heap *h, uint32_t body);
/* The deepest, between the drawn surfaces of cubes or balloons. */
float heap_overlap(const heap *h);

#endif
