/* The meshes of one node, which assimp splits by material, as one mesh with one skin. */
#include "io/assimp/scene.h"

#include <string.h>

static const lmb_topology topologies[] = {LMB_TRIANGLES, LMB_LINES, LMB_POINTS};
enum { TOPOLOGY_COUNT = sizeof topologies / sizeof *topologies };

typedef struct mesh_lists {
    lmb_import_scene *scene;
    lmb_model_mesh *meshes;
    lmb_model_skin *skins;
    uint32_t *joint_of_node;
    uint32_t *first_users; /* For each of assimp's meshes, the last node made that starts with it. 0 is none. */
} mesh_lists;

static const struct aiMesh *mesh_of(const lmb_import_scene *scene, uint32_t node, uint32_t index) {
    return scene->source->mMeshes[scene->origins[node].source->mMeshes[index]];
}

static bool draw_the_same(const lmb_import_node *a, const lmb_import_node *b) {
    for (int i = 0; i < 16; i++)
        if (a->geometric.m[i] != b->geometric.m[i]) return false;
    return a->source->mNumMeshes == b->source->mNumMeshes &&
           memcmp(a->source->mMeshes, b->source->mMeshes, a->source->mNumMeshes * sizeof *a->source->mMeshes) == 0;
}

/* Leaves the skin without joints to fill if none of the node's meshes has a bone. */
static bool start_skin(const mesh_lists *lists, uint32_t node, lmb_import_skin *skin) {
    lmb_import_scene *scene = lists->scene;
    uint64_t bones = 0;
    for (uint32_t i = 0; i < scene->origins[node].source->mNumMeshes; i++) bones += mesh_of(scene, node, i)->mNumBones;
    *skin = (lmb_import_skin){.node = node, .joint_of_node = lists->joint_of_node};
    if (!bones) return true;
    skin->joints = lmb_loader_allocate(scene->loader, bones + 1, sizeof *skin->joints);
    skin->inverse_binds = lmb_loader_allocate(scene->loader, bones + 1, sizeof *skin->inverse_binds);
    return lmb_loader_ok(scene->loader);
}

static bool add_primitives(lmb_import_scene *scene, const struct aiMesh *source, lmb_import_skin *skin,
                           lmb_model_primitive *primitives, uint32_t *count) {
    lmb_transform units = lmb_transform_identity();
    units.scale = lmb_v3(scene->metres, scene->metres, scene->metres);
    lmb_mat4 scaling = lmb_mat4_from_transform(&units);
    lmb_mat4 placement = lmb_mat4_mul(&scaling, &scene->origins[skin->node].geometric);
    lmb_import_influences influences = {0};
    uint32_t material = source->mMaterialIndex < scene->source->mNumMaterials ? source->mMaterialIndex : LMB_NONE;
    bool ok = !skin->joints || lmb_import_influences_of(scene, source, skin, &influences);
    for (int i = 0; ok && i < TOPOLOGY_COUNT; i++) {
        const lmb_mesh *mesh = lmb_import_primitive(scene, source, topologies[i], &placement, &influences);
        if (mesh) primitives[(*count)++] = (lmb_model_primitive){mesh, material};
        ok = lmb_loader_ok(scene->loader);
    }
    lmb_arena_clear(&scene->scratch);
    if (!ok) lmb_error_prefix(&scene->loader->error, "mesh \"%s\"", source->mName.data);
    return ok;
}

static bool make_mesh(const mesh_lists *lists, uint32_t node) {
    lmb_import_scene *scene = lists->scene;
    lmb_model_desc *model = &scene->loader->model;
    uint32_t source_count = scene->origins[node].source->mNumMeshes, count = 0;
    lmb_model_primitive *primitives =
        lmb_loader_allocate(scene->loader, source_count, TOPOLOGY_COUNT * sizeof *primitives);
    const char *name = lmb_import_text(scene->loader, &mesh_of(scene, node, 0)->mName);
    lmb_import_skin skin;
    if (!primitives || !name || !start_skin(lists, node, &skin)) return false;
    for (uint32_t i = 0; i < source_count; i++)
        if (!add_primitives(scene, mesh_of(scene, node, i), &skin, primitives, &count)) return false;
    if (!count) return true;
    lists->meshes[model->mesh_count] = (lmb_model_mesh){name, primitives, count};
    scene->nodes[node].mesh = model->mesh_count++;
    if (skin.joint_count) {
        lists->skins[model->skin_count] = (lmb_model_skin){name, skin.joints, skin.inverse_binds, skin.joint_count};
        scene->nodes[node].skin = model->skin_count++;
    }
    return true;
}

bool lmb_import_meshes(lmb_import_scene *scene) {
    lmb_loader *loader = scene->loader;
    uint32_t node_count = loader->model.node_count;
    mesh_lists lists = {.scene = scene};
    loader->model.meshes = lists.meshes = lmb_loader_allocate(loader, node_count, sizeof *lists.meshes);
    loader->model.skins = lists.skins = lmb_loader_allocate(loader, node_count, sizeof *lists.skins);
    lists.joint_of_node = lmb_loader_allocate(loader, node_count, sizeof *lists.joint_of_node);
    lists.first_users = lmb_loader_allocate(loader, scene->source->mNumMeshes, sizeof *lists.first_users);
    if (!lmb_loader_ok(loader)) return false;
    for (uint32_t i = 0; i < node_count; i++) {
        const lmb_import_node *origin = &scene->origins[i];
        if (!origin->source->mNumMeshes) continue;
        uint32_t *earlier = &lists.first_users[origin->source->mMeshes[0]];
        if (*earlier && scene->nodes[*earlier].skin == LMB_NONE && draw_the_same(origin, &scene->origins[*earlier]))
            scene->nodes[i].mesh = scene->nodes[*earlier].mesh;
        else if (!make_mesh(&lists, i))
            return false;
        *earlier = i;
    }
    return true;
}
