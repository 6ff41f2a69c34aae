#ifndef LMB_MESH_MESH_H
#define LMB_MESH_MESH_H

#include <limber/mesh.h>
#include <limber/support.h>

#include "base/atomic.h"

#define LMB_CONTENT_SHAPE (LMB_CONTENT(LMB_POSITION) | LMB_CONTENT(LMB_NORMAL) | LMB_CONTENT(LMB_TANGENT))
#define LMB_CONTENT_BONES (LMB_CONTENT(LMB_BONE_WEIGHTS) | LMB_CONTENT(LMB_BONE_INDICES))

typedef struct lmb_mesh_attribute {
    lmb_array array;
    /* What to free. Each block is an allocation of its own so that it can go before the mesh does; an interleaved
     * one belongs to the positions. */
    void *block;
    uint64_t revision;
} lmb_mesh_attribute;

struct lmb_mesh {
    lmb_atomic references;
    lmb_arena arena;        /* The name and the list of morph targets. */
    lmb_arena morph_values; /* The rest of `morphs`. */
    const char *name;
    lmb_topology topology;
    uint32_t vertex_count, index_count;
    bool interleaved;
    lmb_bounds bounds;
    lmb_mesh_attribute attributes[LMB_ATTRIBUTE_COUNT];
    lmb_array indices;
    lmb_morph_set morphs;
    lmb_residence residence;
    struct lmb_envelope *envelope; /* Set once anything that one is measured from is released. */
};

/* "positions", "uv0" and so on, for messages. */
const char *lmb_attribute_name(lmb_attribute attribute);
void lmb_mesh_measure_bounds(lmb_mesh *mesh);
lmb_vec3 lmb_mesh_position(const lmb_mesh *mesh, uint32_t vertex);
void lmb_mesh_free_contents(lmb_mesh *mesh, lmb_contents contents);

#endif
