/* The loops that turn local transforms into world matrices, and those into joint matrices. */
#ifndef LMB_SCENE_PLACE_KERNELS_H
#define LMB_SCENE_PLACE_KERNELS_H

#include "base/cpu.h"
#include "scene/graph.h"

/* One cache line. With its translation in doubles, a skeleton kilometres out still has its shape. */
typedef struct lmb_world_matrix {
    double position[3];
    float axes[10]; /* Three columns, and room to move the last as four floats. */
} lmb_world_matrix;

/* Stands for the parent of a root, and for a node that is gone. */
extern const lmb_world_matrix lmb_world_identity;

typedef struct lmb_place_kernels {
    /* Works out the slots from `first` up to `end`. Each one's parent is earlier among them, or up to date. `stream`
     * writes past the cache, which saves reading every line in before it is overwritten. */
    void (*place)(const lmb_local *locals, lmb_world_matrix *worlds, uint32_t first, uint32_t end, bool stream);
    /* Ends a run of calls that stream. */
    void (*finish)(void);
    /* `world` × `local`, relative to `origin`. */
    void (*times)(const lmb_world_matrix *world, const lmb_mat4 *local, const double origin[3], lmb_mat4 *product);
} lmb_place_kernels;

LMB_DECLARE_PER_SIMD(lmb_place_kernels, lmb_place_kernels);

#endif
