/* Worlds of sheets, for the tests of thin contact. */
#ifndef TEST_SOFT_THIN_LAUNDRY_H
#define TEST_SOFT_THIN_LAUNDRY_H

#include "support/expect.h"
#include "support/shapes.h"

enum { MOST_ITEMS = 8 };

typedef struct laundry {
    lmb_world *world;
    const lmb_context *context;
    lmb_body_id items[MOST_ITEMS];
    uint32_t count;
} laundry;

laundry laundry_start(lmb_world_desc desc, bool floor);
void laundry_finish(laundry *l);
/* These return the body's place among the items. The first frees the soup. */
uint32_t laundry_add(laundry *l, soup surface, lmb_soft_kind kind, lmb_body_desc body);
/* A level square that is pinned all round. */
uint32_t laundry_add_net(laundry *l, float width, int quads, lmb_body_desc body);
void laundry_run(laundry *l, int steps);
/* The most edges that were through a face after any step. */
uint32_t laundry_run_watched(laundry *l, int steps);
uint32_t laundry_crossings(const laundry *l);

/* In the world. */
lmb_vec3 laundry_particle(const laundry *l, uint32_t item, uint32_t particle);
lmb_vec3 laundry_center(const laundry *l, uint32_t item);
float laundry_top_speed(const laundry *l, uint32_t item);
/* How high the item's triangles are under or over that point; NAN if none is. */
float laundry_height_at(const laundry *l, uint32_t item, lmb_vec3 point);

soup level_square(float width, int quads);
/* Its inner vertices are scattered, and crowd towards the middle, so that triangles differ in size many times over. */
soup uneven_square(float width, int quads, uint64_t seed);
soup ball(float radius, int rings);

#endif
