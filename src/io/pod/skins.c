/* Skins, bound in the pose of frame 0, and the one root that holds them and their bones. */
#include "io/pod/pod.h"

#include <stdio.h>
#include <string.h>

typedef struct placement {
    lmb_mat4 world;
    uint32_t root, came_from;
    bool entered, placed;
} placement;

/* Climbs to the nearest node that is placed, and places the nodes on the way back. */
static bool place(const lmb_pod *pod, placement *places, uint32_t node) {
    const lmb_model_node *nodes = pod->model_nodes;
    uint32_t below = LMB_NONE;
    for (; node != LMB_NONE && !places[node].placed; below = node, node = nodes[node].parent) {
        if (places[node].entered)
            return lmb_pod_fail(&pod->file, "node %u \"%s\": it is its own ancestor; the parents form a cycle", node,
                                nodes[node].name ? nodes[node].name : "");
        places[node].entered = true;
        places[node].came_from = below;
    }
    for (; below != LMB_NONE; node = below, below = places[below].came_from) {
        lmb_mat4 local = lmb_mat4_from_transform(&nodes[below].transform);
        places[below].world = node == LMB_NONE ? local : lmb_mat4_mul(&places[node].world, &local);
        places[below].root = node == LMB_NONE ? below : places[node].root;
        places[below].placed = true;
    }
    return true;
}

/* Marks the joint and its ancestors. The model gives a node that places something its own kind instead. */
static void mark_bones(lmb_model_node *nodes, uint32_t node) {
    for (; node != LMB_NONE && nodes[node].kind != LMB_MODEL_BONE; node = nodes[node].parent)
        nodes[node].kind = LMB_MODEL_BONE;
}

/* Each node has a skin of its own, since its place at frame 0 is part of the inverse bind matrices. */
static void bind_skin(const lmb_pod *pod, const placement *places, uint32_t node, lmb_model_skin *skins) {
    lmb_loader *loader = pod->file.loader;
    const lmb_pod_joints *joints = &pod->joints[pod->model_nodes[node].skin];
    lmb_mat4 *inverse_binds = lmb_loader_allocate(loader, joints->count, sizeof *inverse_binds);
    for (uint32_t j = 0; inverse_binds && j < joints->count; j++) {
        lmb_mat4 to_bone = lmb_mat4_identity();
        if (!lmb_mat4_inverse(&places[joints->nodes[j]].world, &to_bone))
            lmb_pod_fail(&pod->file, "its bone, node %u, is scaled to nothing at frame 0, which is the bind pose",
                         joints->nodes[j]);
        inverse_binds[j] = lmb_mat4_mul(&to_bone, &places[node].world);
        mark_bones(pod->model_nodes, joints->nodes[j]);
    }
    pod->model_nodes[node].skin = loader->model.skin_count;
    skins[loader->model.skin_count++] =
        (lmb_model_skin){.joints = joints->nodes, .inverse_binds = inverse_binds, .joint_count = joints->count};
}

static bool add_soft_body(const lmb_pod *pod, const placement *places) {
    static const char suffix[] = "-SoftBody";
    lmb_loader *loader = pod->file.loader;
    const char *file_name = lmb_path_name(loader->path);
    const char *text = lmb_loader_text(loader, file_name, strlen(file_name));
    size_t size = text ? strlen(text) + sizeof suffix : 0;
    char *name = lmb_loader_allocate(loader, size, 1);
    if (!name) return false;
    snprintf(name, size, "%s%s", text, suffix);
    lmb_model_node *nodes = pod->model_nodes;
    uint32_t added = loader->model.node_count++;
    nodes[added] = lmb_model_node_default();
    nodes[added].name = name;
    nodes[added].kind = LMB_MODEL_SOFT_BODY;
    for (uint32_t n = 0; n < added; n++)
        if (nodes[n].kind == LMB_MODEL_BONE || nodes[n].skin != LMB_NONE) nodes[places[n].root].parent = added;
    return true;
}

bool lmb_pod_bind_skins(lmb_pod *pod) {
    lmb_loader *loader = pod->file.loader;
    placement *places = lmb_loader_allocate(loader, pod->nodes.count, sizeof *places);
    lmb_model_skin *skins = lmb_loader_allocate(loader, pod->mesh_node_count, sizeof *skins);
    if (!places || !skins) return false;
    loader->model.skins = skins;
    for (uint32_t n = 0; n < pod->nodes.count; n++)
        if (!place(pod, places, n)) return false;
    for (uint32_t n = 0; n < pod->mesh_node_count; n++) {
        if (pod->model_nodes[n].skin != LMB_NONE) bind_skin(pod, places, n, skins);
        if (!lmb_pod_within(&pod->file, "node", n)) return false;
    }
    return !loader->model.skin_count || add_soft_body(pod, places);
}
