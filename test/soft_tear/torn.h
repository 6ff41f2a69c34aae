/* Cloth to tear, and measures of what is left of it. */
#ifndef TEST_SOFT_TEAR_TORN_H
#define TEST_SOFT_TEAR_TORN_H

#include "soft/rig.h"

extern lmb_error error;

/* A metre square, standing in the xy plane. */
soup upright_sheet(int divisions);
/* Square on to the xy plane, along that line of it. */
lmb_blade stroke(float from_x, float from_y, float to_x, float to_y);
void cut(rig *r, lmb_blade blade);
/* As `rig_run`, for a body whose vertices may have grown in number. */
void run_torn(rig *r, int steps);
/* Sets of drawn triangles that share particles, of at least that many triangles. */
uint32_t count_pieces(const rig *r, uint32_t least_triangles);
/* Of the particles that are free. */
double free_mass(const rig *r);
/* Every face is there, over copies of its own vertices. */
void expect_faces_kept(const rig *r, const soup *whole);

/* A weightless sheet that is pinned along its left and right. */
rig start_rack(const soup *sheet, const lmb_context *context, float tear_strain);
/* Moves the right-hand pins out by that much, and steps. */
void pull_rack(rig *r, float distance);

/* The caller frees it. */
void *save_world(const lmb_world *world, size_t *size);

#endif
