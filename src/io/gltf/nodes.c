/* Nodes, the skins over them, and the default scene. */
#include "io/gltf/gltf.h"

static const lmb_mat4 *read_inverse_binds(lmb_gltf *gltf, const lmb_field *skin, uint32_t joint_count) {
    const lmb_gltf_accessor *accessor = lmb_gltf_accessor_at(gltf, skin, "inverseBindMatrices", 16, 16);
    if (!accessor) return NULL;
    if (accessor->count < joint_count) {
        lmb_field_fail_at(skin, "inverseBindMatrices",
                          "needs a matrix for each of %u joints, but accessors[%u].count is %u", joint_count,
                          accessor->index, accessor->count);
        return NULL;
    }
    const float *values = lmb_gltf_floats(gltf, accessor);
    if (!values) return NULL;
    return lmb_arena_copy(&gltf->loader->arena, values, joint_count, sizeof(lmb_mat4), &gltf->loader->error);
}

static void read_skin(lmb_gltf *gltf, const lmb_field *skin, lmb_model_skin *out) {
    lmb_field list = lmb_field_member(skin, "joints");
    out->name = lmb_field_string(skin, "name");
    out->joint_count = lmb_field_length(&list);
    if (!out->joint_count) lmb_field_fail(&list, "is missing or empty");
    uint32_t *joints = lmb_loader_allocate(gltf->loader, out->joint_count, sizeof *joints);
    out->joints = joints;
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field joint = lmb_field_item(&list, i);
        joints[i] = lmb_field_required_index(&joint, NULL, "nodes", gltf->loader->model.node_count);
    }
    out->inverse_binds = read_inverse_binds(gltf, skin, out->joint_count);
    lmb_arena_clear(&gltf->scratch);
}

static void read_skins(lmb_gltf *gltf) {
    lmb_model_desc *model = &gltf->loader->model;
    lmb_field list = lmb_field_member(&gltf->root, "skins");
    model->skin_count = lmb_field_length(&list);
    lmb_model_skin *skins = lmb_loader_allocate(gltf->loader, model->skin_count, sizeof *skins);
    model->skins = skins;
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field skin = lmb_field_item(&list, i);
        read_skin(gltf, &skin, &skins[i]);
    }
}

static lmb_transform read_transform(const lmb_field *node) {
    lmb_mat4 matrix;
    if (lmb_field_numbers(node, "matrix", matrix.m, 16)) return lmb_transform_from_mat4(&matrix);
    float position[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    lmb_field_numbers(node, "translation", position, 3);
    lmb_field_numbers(node, "rotation", rotation, 4);
    lmb_field_numbers(node, "scale", scale, 3);
    return (lmb_transform){lmb_v3(position[0], position[1], position[2]),
                           lmb_quat_unit((lmb_quat){rotation[0], rotation[1], rotation[2], rotation[3]}),
                           lmb_v3(scale[0], scale[1], scale[2])};
}

/* The node's own weights, or else its mesh's. */
static void read_weights(const lmb_gltf *gltf, const lmb_field *node, lmb_model_node *out) {
    lmb_field meshes = lmb_field_member(&gltf->root, "meshes");
    lmb_field mesh = lmb_field_item(&meshes, out->mesh);
    lmb_field list = lmb_field_member(node, "weights");
    if (!list.json) list = lmb_field_member(&mesh, "weights");
    out->weight_count = gltf->target_counts[out->mesh];
    if (!out->weight_count) return;
    float *weights = lmb_arena_allocate(&gltf->loader->arena, out->weight_count, sizeof *weights, &gltf->loader->error);
    out->weights = weights;
    for (uint32_t i = 0; i < lmb_field_length(&list) && i < out->weight_count; i++) {
        lmb_field weight = lmb_field_item(&list, i);
        weights[i] = lmb_field_number(&weight, NULL, 0);
    }
}

static void adopt_children(const lmb_field *node, lmb_model_node *nodes) {
    lmb_field list = lmb_field_member(node, "children");
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field item = lmb_field_item(&list, i);
        uint32_t child = lmb_field_required_index(&item, NULL, "nodes", node->loader->model.node_count);
        if (child == LMB_NONE) return;
        if (nodes[child].parent != LMB_NONE && nodes[child].parent != node->index)
            lmb_field_fail(&item, "is %u, which is already a child of nodes[%u]; nodes must form a tree, with no cycle",
                           child, nodes[child].parent);
        nodes[child].parent = node->index;
    }
}

static void read_node(const lmb_gltf *gltf, const lmb_field *node, lmb_model_node *out) {
    const lmb_model_desc *model = &gltf->loader->model;
    out->name = lmb_field_string(node, "name");
    out->transform = read_transform(node);
    const json_t *extensions = json_object_get(node->json, "extensions");
    if (json_object_get(node->json, "camera")) out->kind = LMB_MODEL_CAMERA;
    if (json_object_get(extensions, "KHR_lights_punctual")) out->kind = LMB_MODEL_LIGHT;
    out->mesh = lmb_field_index(node, "mesh", "meshes", model->mesh_count);
    uint32_t skin = lmb_field_index(node, "skin", "skins", model->skin_count);
    if (out->mesh == LMB_NONE) return;
    out->skin = skin;
    read_weights(gltf, node, out);
}

/* Each node has its own weights, and an instance of it has more for each primitive. */
static bool spend_on_weights(const lmb_gltf *gltf, const lmb_field *nodes) {
    lmb_loader *loader = gltf->loader;
    for (uint32_t i = 0; i < lmb_field_length(nodes); i++) {
        lmb_field node = lmb_field_item(nodes, i);
        uint32_t mesh = lmb_field_index(&node, "mesh", "meshes", loader->model.mesh_count);
        if (mesh == LMB_NONE) continue;
        uint64_t copies = 1 + (uint64_t)loader->model.meshes[mesh].primitive_count;
        if (!lmb_loader_spend(loader, gltf->target_counts[mesh], copies * sizeof(float))) return lmb_field_blame(&node);
    }
    return lmb_loader_ok(loader);
}

/* An instance gives each node its own copy of its skin, and a node for each of several primitives. */
static bool check_instance_size(lmb_loader *loader) {
    const lmb_model_desc *model = &loader->model;
    uint64_t node_count = model->node_count, joint_count = 0;
    for (const lmb_model_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        uint32_t primitive_count = node->mesh == LMB_NONE ? 0 : model->meshes[node->mesh].primitive_count;
        if (primitive_count > 1) node_count += primitive_count;
        if (node->skin != LMB_NONE) joint_count += model->skins[node->skin].joint_count;
    }
    return lmb_loader_check_nodes(loader, node_count) && lmb_loader_spend(loader, joint_count, sizeof(lmb_mat4));
}

/* Hides each tree that the default scene has no node in. A file without scenes shows everything. */
static void hide_other_scenes(const lmb_gltf *gltf, lmb_model_node *nodes, uint32_t count) {
    lmb_field scenes = lmb_field_member(&gltf->root, "scenes");
    if (!lmb_field_length(&scenes)) return;
    uint32_t index = lmb_field_index(&gltf->root, "scene", "scenes", lmb_field_length(&scenes));
    lmb_field scene = lmb_field_item(&scenes, index == LMB_NONE ? 0 : index);
    lmb_field roots = lmb_field_member(&scene, "nodes");
    for (uint32_t i = 0; i < count; i++) nodes[i].hidden = true;
    for (uint32_t i = 0; i < lmb_field_length(&roots); i++) {
        lmb_field root = lmb_field_item(&roots, i);
        uint32_t node = lmb_field_required_index(&root, NULL, "nodes", count);
        for (; node != LMB_NONE && nodes[node].hidden; node = nodes[node].parent) nodes[node].hidden = false;
    }
    for (uint32_t i = 0; i < count; i++) nodes[i].hidden &= nodes[i].parent == LMB_NONE;
}

bool lmb_gltf_read_nodes(lmb_gltf *gltf) {
    lmb_loader *loader = gltf->loader;
    lmb_field list = lmb_field_member(&gltf->root, "nodes");
    uint32_t count = loader->model.node_count = lmb_field_length(&list);
    if (!lmb_loader_check_nodes(loader, count) || !spend_on_weights(gltf, &list)) return false;
    read_skins(gltf);
    lmb_model_node *nodes = lmb_loader_allocate(loader, count, sizeof *nodes);
    if (!nodes) return false;
    loader->model.nodes = nodes;
    for (uint32_t i = 0; i < count; i++) nodes[i] = lmb_model_node_default();
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field node = lmb_field_item(&list, i);
        read_node(gltf, &node, &nodes[i]);
        adopt_children(&node, nodes);
    }
    hide_other_scenes(gltf, nodes, count);
    return lmb_loader_ok(loader) && check_instance_size(loader);
}
