/* Nodes, and the mesh, light or camera that each places. */
#include "io/pod/pod.h"

enum { OBJECT = 5000, NAME = 5001, MATERIAL = 5002, PARENT = 5003 };
enum { LIGHT_TARGET = 7000, COLOR, LIGHT_KIND, CONSTANT, LINEAR, QUADRATIC, FALLOFF_ANGLE, FALLOFF_EXPONENT };
enum { CAMERA_TARGET = 8000, FIELD_OF_VIEW, FAR_PLANE, NEAR_PLANE, FIELD_OF_VIEW_KEYS };

/* The file gives materials to nodes and a model gives them to meshes. The first node to use a mesh sets its material,
 * and one that wants another gets an entry of its own over the same vertices. */
static void place_mesh(lmb_pod *pod, const lmb_pod_block *block, lmb_model_node *node, bool *used) {
    lmb_loader *loader = pod->file.loader;
    uint32_t material = lmb_pod_index(&pod->file, block, MATERIAL, pod->materials.count, "material");
    uint32_t index = node->mesh = lmb_pod_index(&pod->file, block, OBJECT, pod->meshes.count, "mesh");
    if (index == LMB_NONE || !pod->model_meshes[index].primitive_count) return;
    node->section_count = pod->joints[index].batch_count;
    if (node->section_count) node->skin = index; /* For `lmb_pod_bind_skins` to replace. */
    const lmb_model_primitive *shared = pod->model_meshes[index].primitives;
    if (shared->material != material) {
        lmb_model_primitive *own = lmb_loader_allocate(loader, 1, sizeof *own);
        if (!own) return;
        *own = (lmb_model_primitive){shared->mesh, material};
        if (used[index]) node->mesh = loader->model.mesh_count++;
        pod->model_meshes[node->mesh] = (lmb_model_mesh){.primitives = own, .primitive_count = 1};
    }
    used[index] = true;
}

static const lmb_pod_block *object_of(const lmb_pod *pod, uint32_t node, lmb_pod_list list, const char *what) {
    uint32_t index = lmb_pod_index(&pod->file, pod->nodes.items[node], OBJECT, list.count, what);
    return index == LMB_NONE ? NULL : list.items[index];
}

static void place_light(const lmb_pod *pod, uint32_t node, lmb_model_light *lights) {
    const lmb_pod_block *block = object_of(pod, node, pod->lights, "light");
    if (!block) return;
    const lmb_pod_file *file = &pod->file, floats = {file->loader, false};
    lmb_model_light *light = &lights[file->loader->model.light_count++];
    float color[3] = {1, 1, 1};
    lmb_pod_reals(file, block, COLOR, 3, color);
    uint32_t kind = lmb_pod_number(file, block, LIGHT_KIND, LMB_LIGHT_POINT);
    if (kind > LMB_LIGHT_SPOT) lmb_pod_fail(file, "its light's kind is %u; expected 0, 1 or 2", kind);
    light->node = node;
    light->target = lmb_pod_index(file, block, LIGHT_TARGET, pod->nodes.count, "target");
    light->kind = (lmb_light_kind)kind;
    light->color = lmb_v3(color[0], color[1], color[2]);
    for (uint32_t i = 0; i < 3; i++) light->attenuation[i] = lmb_pod_real(&floats, block, CONSTANT + i, i == 0);
    light->falloff_angle = lmb_pod_real(&floats, block, FALLOFF_ANGLE, (float)LMB_PI);
    light->falloff_exponent = lmb_pod_real(&floats, block, FALLOFF_EXPONENT, 0);
}

static void place_camera(const lmb_pod *pod, uint32_t node, lmb_model_camera *cameras) {
    const lmb_pod_block *block = object_of(pod, node, pod->cameras, "camera");
    if (!block) return;
    const lmb_pod_file *file = &pod->file;
    lmb_model_camera *camera = &cameras[file->loader->model.camera_count++];
    camera->node = node;
    camera->target = lmb_pod_index(file, block, CAMERA_TARGET, pod->nodes.count, "target");
    camera->field_of_view = lmb_pod_real(file, block, FIELD_OF_VIEW_KEYS, lmb_pod_real(file, block, FIELD_OF_VIEW, 0));
    camera->near_plane = lmb_pod_real(file, block, NEAR_PLANE, 0);
    camera->far_plane = lmb_pod_real(file, block, FAR_PLANE, 0);
}

const char **lmb_pod_name_meshes(const lmb_pod *pod) {
    const char **names = lmb_loader_allocate(pod->file.loader, pod->meshes.count, sizeof *names);
    for (uint32_t i = 0; names && i < pod->mesh_node_count; i++) {
        uint32_t mesh = lmb_pod_number(&pod->file, pod->nodes.items[i], OBJECT, LMB_NONE);
        if (mesh < pod->meshes.count && !names[mesh]) names[mesh] = lmb_pod_text(&pod->file, pod->nodes.items[i], NAME);
        if (!lmb_pod_within(&pod->file, "node", i)) return NULL;
    }
    return names;
}

bool lmb_pod_read_nodes(lmb_pod *pod) {
    lmb_loader *loader = pod->file.loader;
    lmb_model_node *nodes = lmb_loader_allocate(loader, (uint64_t)pod->nodes.count + 1, sizeof *nodes);
    lmb_model_light *lights = lmb_loader_allocate(loader, pod->lights.count, sizeof *lights);
    lmb_model_camera *cameras = lmb_loader_allocate(loader, pod->cameras.count, sizeof *cameras);
    bool *used = lmb_loader_allocate(loader, pod->meshes.count, sizeof *used);
    if (!nodes || !lights || !cameras || !used) return false;
    loader->model.nodes = pod->model_nodes = nodes;
    loader->model.node_count = loader->model.pod_node_count = pod->nodes.count;
    loader->model.lights = lights;
    loader->model.cameras = cameras;
    uint32_t first_camera = pod->mesh_node_count + pod->lights.count;
    for (uint32_t i = 0; i < pod->nodes.count; i++) {
        const lmb_pod_block *block = pod->nodes.items[i];
        nodes[i] = lmb_model_node_default();
        nodes[i].name = lmb_pod_text(&pod->file, block, NAME);
        nodes[i].parent = lmb_pod_index(&pod->file, block, PARENT, pod->nodes.count, "parent");
        if (i < pod->mesh_node_count)
            place_mesh(pod, block, &nodes[i], used);
        else if (i < first_camera)
            place_light(pod, i, lights);
        else if (i < first_camera + pod->cameras.count)
            place_camera(pod, i, cameras);
        if (!lmb_pod_within(&pod->file, "node", i)) return false;
    }
    return true;
}
