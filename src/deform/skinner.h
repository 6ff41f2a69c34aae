/* A skinner's prepared form: the vertices in batches, each stored as whole groups of `LMB_GROUP`.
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

/* A group is one record of rows, so that a single pointer walks it: the vertices' numbers, the weights, then the bind
 * pose a component at a time. Lanes past a batch's end repeat its last vertex. */
typedef union lmb_skin_row {
    uint32_t vertices[LMB_GROUP];
    float numbers[LMB_GROUP];
} lmb_skin_row;

typedef struct lmb_skin_batch {
    lmb_skin_row *rows;
    /* Byte offsets among the matrices: one per influence if shared, and otherwise a row per influence. */
    uint32_t *joints;
    uint32_t vertex_count, influence_count;
    bool shared; /* If so, its first influence has no row of weights. If not, it is a single group. */
} lmb_skin_batch;

typedef struct lmb_skin_layout {
    lmb_skin_batch *batches;
    uint32_t batch_count, vertex_count;
    /* Where each channel starts among the bind pose's rows, or `LMB_NONE`; and how many of those a group has. */
    uint32_t rest_row[LMB_CHANNELS], rest_row_count;
} lmb_skin_layout;

/* The layout goes in `arena`, and what was needed only to make it in `scratch`. */
bool lmb_skin_layout_build(lmb_arena *arena, lmb_arena *scratch, const lmb_rest_arrays *shape,
                           const lmb_influence_table *table, lmb_skin_layout *layout, lmb_error *error);

typedef struct lmb_skin_pass {
    lmb_skin_layout layout;
    const lmb_mat4 *joints;
    lmb_stream source[LMB_CHANNELS], out[LMB_CHANNELS];
    bool unit_normals;
    bool simple; /* Positions and normals alone, from the bind pose, written side by side as they come. */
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

LMB_DECLARE_PER_SIMD(lmb_dual_kernels, lmb_dual_kernels);

typedef struct lmb_skin_kernels {
    /* Whether all but the last row of each matrix is finite. */
    bool (*are_finite)(const lmb_mat4 *joints, uint32_t count);
    /* Over the batches of an `lmb_skin_pass`. */
    lmb_range_task *skin;
} lmb_skin_kernels;

LMB_DECLARE_PER_SIMD(lmb_skin_kernels, lmb_skin_kernels);
extern const lmb_skin_kernels lmb_skin_kernels_narrow_avx2;

#endif
