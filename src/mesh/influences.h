/* A caller's bone indices and weights, read into one form. */
#ifndef LMB_MESH_INFLUENCES_H
#define LMB_MESH_INFLUENCES_H

#include <limber/mesh.h>
#include <limber/support.h>

typedef struct lmb_influence {
    uint32_t joint;
    float weight;
} lmb_influence;

/* Each vertex has at least one influence. Its joints ascend, and its weights are positive and sum to 1. */
typedef struct lmb_influence_table {
    lmb_influence *influences;
    size_t *starts; /* One more than there are vertices. */
    uint32_t joint_count;
} lmb_influence_table;

bool lmb_influence_table_build(lmb_arena *arena, lmb_array indices, lmb_array weights, uint32_t vertex_count,
                               lmb_influence_table *table, lmb_error *error);

static inline const lmb_influence *lmb_influences_of(const lmb_influence_table *table, uint32_t vertex) {
    return table->influences + table->starts[vertex];
}
static inline uint32_t lmb_influence_count(const lmb_influence_table *table, uint32_t vertex) {
    return (uint32_t)(table->starts[vertex + 1] - table->starts[vertex]);
}

#endif
