#include "vrm_file.h"

static gltf_file figure(const char *extension) {
    gltf_file file = gltf_start();
    gltf_add(&file, "nodes", "{'translation': [0, 1, 0], 'children': [1, 6]}");
    gltf_add(&file, "nodes", "{'translation': [0, 0.5, 0], 'scale': [2, 2, 2], 'children': [2]}");
    gltf_add(&file, "nodes", "{'translation': [0, 0.05, -0.06], 'rotation': [0.28, 0, 0, 0.96], 'children': [4, 3]}");
    gltf_add(&file, "nodes", "{'translation': [0.04, -0.03, 0]}");
    gltf_add(&file, "nodes", "{'translation': [0, -0.08, 0], 'children': [5]}");
    gltf_add(&file, "nodes", "{'translation': [0, -0.07, 0.01]}");
    gltf_add(&file, "nodes", "{'translation': [0, 0, -0.1], 'children': [7]}");
    gltf_add(&file, "nodes", "{'translation': [0, -0.1, -0.15], 'children': [8]}");
    gltf_add(&file, "nodes", "{'translation': [0, -0.15, -0.1]}");
    gltf_add(&file, "scenes", "{'nodes': [0]}");
    gltf_set(&file, "extensionsUsed", "['%s']", extension);
    return file;
}

gltf_file vrm_0x(void) {
    gltf_file file = figure("VRM");
    gltf_set(&file, "extensions.VRM.secondaryAnimation.colliderGroups",
             "[{'node': 0, 'colliders': [{'offset': {'x': 0.1, 'y': -0.2, 'z': 0.3}, 'radius': 0.06}]},"
             " {'node': 1, 'colliders': [{'offset': {'y': -0.05, 'z': 0.02}, 'radius': 0.1}]}]");
    gltf_set(&file, "extensions.VRM.secondaryAnimation.boneGroups",
             "[{'bones': [2], 'center': -1, 'colliderGroups': [1], 'stiffiness': 0.8, 'hitRadius': 0.02},"
             " {'bones': [6], 'center': 1, 'colliderGroups': [0], 'dragForce': 0.2, 'gravityPower': 0.5,"
             "  'gravityDir': {'x': 0.6, 'y': -0.8, 'z': 0.1}}]");
    return file;
}

gltf_file vrm_1(void) {
    gltf_file file = figure("VRMC_springBone");
    gltf_set(&file, "extensions.VRMC_vrm", "{}");
    gltf_set(
        &file, "extensions.VRMC_springBone",
        "{'specVersion': '1.0', 'colliders': ["
        "  {'node': 1, 'shape': {'capsule': {'offset': [0, -0.05, -0.02], 'tail': [0, -0.2, -0.02], 'radius': 0.1}}},"
        "  {'node': 0, 'shape': {'sphere': {}}, 'extensions': {'VRMC_springBone_extended_collider':"
        "   {'specVersion': '1.0', 'shape': {'capsule': {'tail': [0, -0.2, -0.3], 'radius': 0.15, 'inside': true}}}}}],"
        " 'colliderGroups': [{'colliders': [0]}, {'colliders': [1]}],"
        " 'springs': ["
        "  {'colliderGroups': [0], 'joints': [{'node': 2, 'dragForce': 0.3, 'hitRadius': 0.02},"
        "   {'node': 4, 'dragForce': 0.6, 'stiffness': 0.5}, {'node': 5}]},"
        "  {'colliderGroups': [1], 'center': 1, 'joints': ["
        "   {'node': 6, 'dragForce': 0.2, 'gravityPower': 0.7, 'gravityDir': [1, 0, 0], 'hitRadius': 0.05},"
        "   {'node': 7, 'dragForce': 0.2, 'gravityPower': 0.3}, {'node': 8}]}]}");
    return file;
}
