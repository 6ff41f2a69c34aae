/* The skinning scenes: positions and normals, 4 influences of 64 joints, written interleaved in the input's order. */
#ifndef BENCHMARK_SKIN_H
#define BENCHMARK_SKIN_H

#include "bench.h"

enum { SKIN_INFLUENCES = 4, SKIN_JOINTS = 64 };

typedef struct skin_scene {
    uint32_t vertex_count;
    /* Runs of 1 to 32 vertices share one of this many sets of joints. With 0, each vertex draws its own. */
    uint32_t joint_sets;
} skin_scene;

extern const skin_scene skin_10k, skin_1m, skin_random;
extern const bench_engine skin_limber, skin_plain, skin_memcpy;

typedef struct skin_vertex {
    lmb_vec3 position, normal;
} skin_vertex;

typedef struct skin_binding {
    float weights[SKIN_INFLUENCES];
    uint16_t joints[SKIN_INFLUENCES];
} skin_binding;

typedef struct skin_matrix {
    float rows[3][4];
} skin_matrix;

/* The textbook loop, which is the yardstick. */
void skin_plainly(const skin_vertex *rest, const skin_binding *bindings, const skin_matrix *joints, uint32_t count,
                  skin_vertex *out);

#endif
