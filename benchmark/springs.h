/* Long hair on a body that sways and turns: chains of eight joints under VRM's rule, which all meet eight spheres. */
#ifndef BENCHMARK_SPRINGS_H
#define BENCHMARK_SPRINGS_H

#include "bench.h"

enum { SPRINGS_JOINTS_PER_CHAIN = 8, SPRINGS_SPHERES = 8 };

typedef struct springs_scene {
    uint32_t chains;
    lmb_spring_rule rule;
} springs_scene;

/* Node 0 is the body, which carries the spheres. A chain's nodes follow each other: its joints, then its tip. So a
 * joint's tail is the next node, and parents come first. */
typedef struct springs_data {
    lmb_spring_skeleton skeleton;
    lmb_spring_rig rig;
} springs_data;

bool springs_make(const springs_scene *scene, lmb_arena *arena, springs_data *data, lmb_error *error);
/* What places the skeleton in the world after this many steps. The nodes' animated pose never changes. */
lmb_transform springs_root(int steps);
/* Writes each node's position in the skeleton's space, before the root. */
void springs_positions(const springs_data *data, const lmb_transform *posed, lmb_vec3 *positions);
/* The share of the joints' tails that are within a millimetre of a sphere or inside one, from those positions. */
double springs_share_touching(const springs_data *data, const lmb_vec3 *positions);

extern const bench_engine springs_limber;

#endif
