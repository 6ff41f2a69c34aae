/* A sheet that collides with itself, dropped over a sphere onto the floor. */
#ifndef BENCHMARK_DRAPE_H
#define BENCHMARK_DRAPE_H

#include "bench.h"

enum {
    DRAPE_SIDE = 64,
    DRAPE_VERTICES = DRAPE_SIDE * DRAPE_SIDE,
    DRAPE_TRIANGLES = 2 * (DRAPE_SIDE - 1) * (DRAPE_SIDE - 1)
};
#define DRAPE_WIDTH 2.0f
#define DRAPE_RADIUS 0.35f /* The sphere stands on the floor, which is at y = 0, under the sheet's middle. */
#define DRAPE_HEIGHT 1.2f

typedef struct drape_sheet {
    lmb_vec3 positions[DRAPE_VERTICES];
    uint32_t triangles[3 * DRAPE_TRIANGLES];
} drape_sheet;

/* Level and centred on the origin. It is dropped from `DRAPE_HEIGHT` above that. */
void drape_lay_sheet(drape_sheet *sheet);
/* The share of its edges that pass through a face. */
double drape_error(const drape_sheet *sheet);

extern const bench_engine drape_limber;

#endif
