/* assimp lists the vertices of each bone; a mesh wants the bones of each vertex. */
#include "io/assimp/scene.h"

#include <string.h>

enum { SET_SIZE = 4 };

static uint32_t joint_for(const lmb_import_scene *scene, lmb_import_skin *skin, uint32_t node, lmb_mat4 inverse_bind) {
    uint32_t joint = skin->joint_of_node[node];
    if (joint < skin->joint_count && skin->joints[joint] == node) return joint;
    for (int i = 12; i < 15; i++) inverse_bind.m[i] *= scene->metres;
    joint = skin->joint_of_node[node] = skin->joint_count++;
    skin->joints[joint] = node;
    skin->inverse_binds[joint] = inverse_bind;
    return joint;
}

static bool pulls(const struct aiMesh *mesh, struct aiVertexWeight weight) {
    return weight.mVertexId < mesh->mNumVertices && weight.mWeight > 0;
}

static uint32_t most_influences(const struct aiMesh *mesh, uint32_t *counts) {
    uint32_t most = 1;
    for (uint32_t b = 0; b < mesh->mNumBones; b++) {
        for (uint32_t w = 0; w < mesh->mBones[b]->mNumWeights; w++) {
            struct aiVertexWeight weight = mesh->mBones[b]->mWeights[w];
            if (pulls(mesh, weight) && ++counts[weight.mVertexId] > most) most = counts[weight.mVertexId];
        }
    }
    memset(counts, 0, mesh->mNumVertices * sizeof *counts);
    return most;
}

static bool add_bone(lmb_import_scene *scene, const struct aiMesh *mesh, const struct aiBone *bone,
                     lmb_import_skin *skin, uint32_t *counts, const lmb_import_influences *out) {
    uint32_t node = lmb_import_find_node(scene, bone->mName.data, strlen(bone->mName.data));
    if (node == LMB_NONE) {
        lmb_error_set(&scene->loader->error, LMB_ERROR_FORMAT, "mesh \"%s\": its bone \"%s\" is not in the scene",
                      mesh->mName.data, bone->mName.data);
        return lmb_loader_tolerate(scene->loader);
    }
    struct aiMatrix4x4 offset = bone->mOffsetMatrix;
    uint32_t joint = joint_for(scene, skin, node, lmb_import_matrix(&offset));
    for (uint32_t w = 0; w < bone->mNumWeights; w++) {
        struct aiVertexWeight weight = bone->mWeights[w];
        if (!pulls(mesh, weight)) continue;
        size_t at = (size_t)weight.mVertexId * out->width + counts[weight.mVertexId]++;
        out->joints[at] = (uint16_t)joint;
        out->weights[at] = weight.mWeight;
    }
    return true;
}

bool lmb_import_influences_of(lmb_import_scene *scene, const struct aiMesh *mesh, lmb_import_skin *skin,
                              lmb_import_influences *out) {
    uint32_t *counts = lmb_import_scratch(scene, mesh->mNumVertices, sizeof *counts);
    if (!counts) return false;
    out->width = (most_influences(mesh, counts) + SET_SIZE - 1) / SET_SIZE * SET_SIZE;
    out->joints = lmb_import_scratch(scene, mesh->mNumVertices, out->width * sizeof *out->joints);
    out->weights = lmb_import_scratch(scene, mesh->mNumVertices, out->width * sizeof *out->weights);
    if (!out->joints || !out->weights) return false;
    for (uint32_t b = 0; b < mesh->mNumBones; b++)
        if (!add_bone(scene, mesh, mesh->mBones[b], skin, counts, out)) return false;
    for (size_t v = 0; v < mesh->mNumVertices; v++) {
        float *weights = out->weights + v * out->width, sum = 0;
        for (uint32_t i = 0; i < counts[v]; i++) sum += weights[i];
        for (uint32_t i = 0; i < counts[v]; i++) weights[i] /= sum;
        if (counts[v]) continue;
        /* A vertex that no bone moves stays with the mesh's own node. */
        out->joints[v * out->width] = (uint16_t)joint_for(scene, skin, skin->node, lmb_mat4_identity());
        weights[0] = 1;
    }
    if (skin->joint_count <= UINT16_MAX) return true;
    return LMB_FAIL(&scene->loader->error, LMB_ERROR_LIMIT, "it has more than %d bones", UINT16_MAX);
}
