/* A skinner's prepared form: the vertices in groups of up to `LMB_GROUP`, each stored in rows.
 *
 * Vertices that use the same few joints are brought together in shared groups, whose lanes all blend one list of
 * matrices. The others go in mixed groups, where each lane has a list of its own. The grouping does not depend on the
 * instruction set, and both kinds add influences in ascending joint order. */
#ifndef LMB_DEFORM_SKINNER_H
#define LMB_DEFORM_SKINNER_H

#include "base/cpu.h"
#include "deform/influences.h"
#include "deform/streams.h"

typedef struct lmb_skin_group {
    uint32_t vertices[LMB_GROUP]; /* Lanes past `count` repeat the last vertex. */
    /* A row of weights per influence, and joints as byte offsets among the matrices: in a shared group one per
     * influence, in a mixed one a row per influence. */
    float *weights;
    uint32_t *joints;
    uint32_t influence_count;
    uint16_t count;
    bool shared;
} lmb_skin_group;

typedef struct lmb_skin_layout {
    lmb_skin_group *groups;
    uint32_t group_count;
    float *rest[LMB_CHANNELS]; /* For each group, a row per component. */
} lmb_skin_layout;

/* The layout goes in `arena`, and what was needed only to make it in `scratch`. */
bool lmb_skin_layout_build(lmb_arena *arena, lmb_arena *scratch, const lmb_rest_shape *shape,
                           const lmb_influence_table *table, lmb_skin_layout *layout, lmb_error *error);

typedef struct lmb_skin_pass {
    lmb_skin_layout layout;
    const lmb_mat4 *joints;
    lmb_stream source[LMB_CHANNELS], out[LMB_CHANNELS];
    bool unit_normals;
} lmb_skin_pass;

typedef struct lmb_skin_kernels {
    /* Whether all but the last row of each matrix is finite. */
    bool (*are_finite)(const lmb_mat4 *joints, uint32_t count);
    /* An `lmb_range_task` over the groups of an `lmb_skin_pass`. */
    void (*skin)(void *pass, uint32_t first, uint32_t end);
} lmb_skin_kernels;

LMB_DECLARE_PER_SIMD(lmb_skin_kernels, lmb_skin_kernels);

#endif
