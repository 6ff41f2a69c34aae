/* A skinner's prepared form: the vertices in batches, each stored as records of as many as the kernels have lanes.
 *
 * Vertices that use the same few joints are brought together in shared batches, whose lanes all blend one list of
 * matrices. The others go in mixed batches, where each lane has a list of its own. The batches do not depend on the
 * instruction set, and both kinds add influences in ascending joint order.
 *
 * Weights sum to 1, so a shared batch blends as first + Σ weight × (other - first), which saves a row of weights and
 * its products. All its vertices have that first joint, so none takes on the rounding of a joint not its own. */
#ifndef LMB_DEFORM_SKINNER_H
#define LMB_DEFORM_SKINNER_H

#include "base/cpu.h"
#include "base/parallel.h"
#include "deform/streams.h"
#include "mesh/influences.h"

enum { LMB_MOST_SHARED_JOINTS = 16 };

/* Vertices are reordered only within a span, so that the output being written stays in the cache. */
enum { LMB_SKIN_SPAN = 16384 };

/* A record is rows of these, one for each lane, so that a single pointer walks it: the vertices' numbers, the bind pose
 * a component at a time, then the influences. A shared batch has a row of weights for each but the first. A mixed one
 * has a row of weights and a row of joints for each. Lanes past a batch's end repeat its last vertex,
 * or its last pair if it has only pairs. */
typedef union lmb_skin_word {
    uint32_t vertex;
    uint32_t joint; /* A byte offset among the matrices. */
    float number;
} lmb_skin_word;

typedef struct lmb_skin_batch {
    lmb_skin_word *records;
    uint32_t *joints; /* If it is shared: as in a record, one for each influence. */
    uint32_t vertex_count, influence_count;
    uint32_t first;  /* How many vertices the batches before it have. */
    uint16_t paired; /* It starts with this many in pairs, a vertex and the next, whose output can be stored as one. */
    bool shared;
} lmb_skin_batch;

typedef struct lmb_skin_layout {
    lmb_skin_batch *batches;
    uint32_t batch_count, vertex_count, lanes;
    bool has_mixed;
    /* The rows at which each channel starts, or `LMB_NONE`, and at which the influences do. */
    uint32_t rest_row[LMB_CHANNELS], influence_row;
} lmb_skin_layout;

static inline size_t lmb_skin_record_rows(const lmb_skin_layout *layout, const lmb_skin_batch *batch) {
    return layout->influence_row + (batch->shared ? batch->influence_count - 1 : 2 * (size_t)batch->influence_count);
}

static inline size_t lmb_skin_batch_words(const lmb_skin_batch *batch, size_t rows, size_t lanes) {
    return (batch->vertex_count + lanes - 1) / lanes * lanes * rows;
}

/* The layout goes in `arena`, and what was needed only to make it in `scratch`. */
bool lmb_skin_layout_build(lmb_arena *arena, lmb_arena *scratch, const lmb_rest_arrays *shape,
                           const lmb_influence_table *table, uint32_t lanes, lmb_skin_layout *layout, lmb_error *error);

typedef struct lmb_skin_pass {
    lmb_skin_layout layout;
    const lmb_mat4 *joints;
    const lmb_mat4 *transposed; /* The same, whose entries are three quads and not four. May be NULL. */
    lmb_stream source[LMB_CHANNELS], out[LMB_CHANNELS];
    bool unit_normals;
} lmb_skin_pass;

typedef struct lmb_dual_pass {
    const lmb_skin_pass *skin;
    lmb_range_task *linear; /* For batches with nothing to blend. */
    /* `lmb_joint_rotation` of the first joints. Any others' are worked out at each use. */
    const lmb_quat *rotations;
    uint32_t rotation_count;
} lmb_dual_pass;

typedef struct lmb_dual_kernels {
    /* Over the batches of an `lmb_dual_pass`. */
    lmb_range_task *skin;
} lmb_dual_kernels;

typedef struct lmb_skin_kernels {
    uint32_t lanes;
    /* Whether all but the last row of each matrix is finite. */
    bool (*are_finite)(const lmb_mat4 *joints, uint32_t count);
    /* The last row comes out as zeros. */
    void (*transpose)(const lmb_mat4 *joints, uint32_t count, lmb_mat4 *transposed);
    /* Over the batches of an `lmb_skin_pass`. */
    lmb_range_task *skin;
    const lmb_dual_kernels *dual;
} lmb_skin_kernels;

LMB_DECLARE_PER_SIMD(lmb_dual_kernels, lmb_dual_kernels);
LMB_DECLARE_PER_SIMD(lmb_skin_kernels, lmb_skin_kernels);
extern const lmb_dual_kernels lmb_dual_kernels_narrow_avx2;
extern const lmb_skin_kernels lmb_skin_kernels_narrow_avx2;

#endif
