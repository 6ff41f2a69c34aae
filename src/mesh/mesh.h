#ifndef LMB_MESH_MESH_H
#define LMB_MESH_MESH_H

#include <limber/mesh.h>
#include <limber/support.h>

#include "base/atomic.h"

typedef struct lmb_mesh_attribute {
    lmb_array array;
    /* What to free. Each block is an allocation of its own so that it can go before the mesh does; an interleaved
     * one belongs to the positions. */
    void *block;
    uint64_t revision;
    uint32_t flags;
} lmb_mesh_attribute;

struct lmb_mesh {
    lmb_atomic references;
    lmb_arena arena; /* The name and the morph targets. */
    const char *name;
    lmb_topology topology;
    uint32_t vertex_count, index_count;
    bool interleaved;
    lmb_bounds bounds;
    lmb_mesh_attribute attributes[LMB_ATTRIBUTE_COUNT];
    lmb_array indices;
    lmb_morph_set morphs;
};

/* "positions", "uv0" and so on, for messages. */
const char *lmb_attribute_name(lmb_attribute attribute);
void lmb_mesh_measure_bounds(lmb_mesh *mesh);

#endif
