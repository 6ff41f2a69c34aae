/* Posed models as clouds of points, to compare files that order and split their vertices differently. */
#ifndef TEST_IMPORTS_POINTS_H
#define TEST_IMPORTS_POINTS_H

#include "io/loading.h"

typedef struct points {
    lmb_vec3 *items;
    size_t count;
} points;

/* In the world. A NULL clip is the rest pose. */
points points_posed(const lmb_model *model, const char *clip, double time);
/* The vertices of an OBJ file, scaled. */
points points_of_obj(const char *path, float scale);
/* The furthest that a point of either is from the other's nearest, over the size of `expected`. Frees both. */
double points_apart(points actual, points expected);

/* assimp never frees its copy of a blend shape's keys. While this is on, the leak checker ignores what is allocated;
 * a watch still sees all of limber's own. */
void excuse_assimps_leak(bool on);

/* For `main`. In a build without assimp, checks that the file's error says what to install and exits as skipped. */
void require_assimp_for(const char *path);

#endif
