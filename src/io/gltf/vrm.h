/* What the readers of VRM 0.x's and 1.0's spring bones share. */
#ifndef LIMBER_IO_GLTF_VRM_H
#define LIMBER_IO_GLTF_VRM_H

#include "io/gltf/gltf.h"

typedef struct lmb_vrm_node {
    lmb_mat4 world;       /* At rest. */
    uint32_t place, size; /* It and its descendants are `size` entries of `preorder`, from `place`. */
    uint32_t first_child; /* In the file's order. */
    bool swings;
} lmb_vrm_node;

typedef struct lmb_vrm {
    lmb_loader *loader;
    lmb_vrm_node *nodes;
    uint32_t *preorder;
    lmb_spring_rig *rig; /* The model's. Its lists are those below, which have room for all that the file has. */
    lmb_spring_joint *joints;
    lmb_spring_collider *colliders;
    uint32_t *picks;
} lmb_vrm;

/* vrm_tree.c: false, with no error, if the nodes have a cycle, which making the model reports. */
bool lmb_vrm_read_tree(lmb_vrm *vrm, const lmb_field *root);

static inline bool lmb_vrm_is_beneath(const lmb_vrm *vrm, uint32_t node, uint32_t ancestor) {
    uint32_t place = vrm->nodes[node].place, first = vrm->nodes[ancestor].place;
    return place > first && place - first < vrm->nodes[ancestor].size;
}

/* A length in metres, as one in the node's space. */
float lmb_vrm_local_length(const lmb_vrm *vrm, uint32_t node, float metres);
/* Where a descendant is, in the node's space. */
lmb_vec3 lmb_vrm_local_position(const lmb_vrm *vrm, uint32_t node, uint32_t descendant);

#endif
