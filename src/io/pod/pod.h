/* The steps of reading a PowerVR POD scene, and what they share. */
#ifndef LIMBER_IO_POD_H
#define LIMBER_IO_POD_H

#include "io/pod/blocks.h"

/* The scene's containers of one kind, in order. */
typedef struct lmb_pod_list {
    const lmb_pod_block **items;
    uint32_t count;
} lmb_pod_list;

/* A mesh's bone batches, merged. */
typedef struct lmb_pod_joints {
    uint32_t *nodes;
    uint32_t count, batch_count;
} lmb_pod_joints;

typedef struct lmb_pod {
    lmb_pod_file file;
    lmb_pod_list cameras, lights, meshes, nodes, textures, materials;
    uint32_t mesh_node_count, frame_count, frames_per_second;
    lmb_model_node *model_nodes;  /* With room for one more than the file has. */
    lmb_model_mesh *model_meshes; /* With room for one more for each mesh node. */
    lmb_pod_joints *joints;       /* For each of the file's meshes. */
    uint32_t *joint_of_node;      /* Scratch: counted from 1, and all zeros between meshes. */
} lmb_pod;

/* A POD's meshes have no names, so each takes its first node's. NULL on failure. */
const char **lmb_pod_name_meshes(const lmb_pod *pod);

/* In this order. */
bool lmb_pod_read_materials(lmb_pod *pod);
bool lmb_pod_read_meshes(lmb_pod *pod);
bool lmb_pod_read_nodes(lmb_pod *pod);
bool lmb_pod_read_animation(lmb_pod *pod);
bool lmb_pod_bind_skins(lmb_pod *pod);

/* A data container as `count` values, in the file's own memory and type where `lmb_array` has that type. Its data is
 * NULL if `container` is NULL or empty, or on failure. `interleaved` may be NULL. */
lmb_array lmb_pod_array(const lmb_pod_file *file, const lmb_pod_block *container, const lmb_pod_block *interleaved,
                        uint32_t count);
/* Replaces the array with a copy as packed floats, and returns them. */
float *lmb_pod_to_floats(lmb_loader *loader, lmb_array *array, uint32_t count, uint32_t components);
/* Replaces the array with a packed copy of the listed values, or of the first `count` if `listed` is NULL. */
uint8_t *lmb_pod_gather(lmb_loader *loader, lmb_array *array, const uint32_t *listed, uint32_t count);

/* Makes the mesh's bone indices refer to one list of joints. A vertex that two batches give different bones is split,
 * which changes `corners`: the vertices of each triangle. */
bool lmb_pod_merge_batches(lmb_pod *pod, const lmb_pod_block *mesh, lmb_mesh_desc *desc, uint32_t *corners,
                           uint32_t triangle_count, lmb_pod_joints *joints);

#endif
