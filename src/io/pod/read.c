/* The scene block: its settings and its lists. */
#include "io/pod/pod.h"

enum { MESH_NODE_COUNT = 2006, FRAME_COUNT = 2009, FLAGS = 2016, FRAMES_PER_SECOND = 2017, METRES_PER_UNIT = 2019 };
enum { FIXED_POINT_FLAG = 1, DEFAULT_FRAMES_PER_SECOND = 30 };

static lmb_pod_list read_list(const lmb_pod_file *file, const lmb_pod_block *scene, uint32_t count_tag, uint32_t tag,
                              const char *what) {
    uint32_t stated = lmb_pod_number(file, scene, count_tag, 0), count = 0;
    const lmb_pod_block *block = lmb_pod_child(scene, tag);
    for (const lmb_pod_block *b = block; b; b = lmb_pod_seek(b->next, tag)) count++;
    if (count != stated) lmb_pod_fail(file, "the scene's count of %s is %u, but it holds %u", what, stated, count);
    lmb_pod_list list = {lmb_loader_allocate(file->loader, count, sizeof *list.items), 0};
    for (; list.items && block; block = lmb_pod_seek(block->next, tag)) list.items[list.count++] = block;
    return list;
}

static bool read_scene(lmb_pod *pod, const lmb_pod_block *scene) {
    lmb_pod_file *file = &pod->file;
    file->fixed_point = lmb_pod_number(file, scene, FLAGS, 0) & FIXED_POINT_FLAG;
    pod->cameras = read_list(file, scene, 2002, 2010, "cameras");
    pod->lights = read_list(file, scene, 2003, 2011, "lights");
    pod->meshes = read_list(file, scene, 2004, 2012, "meshes");
    pod->nodes = read_list(file, scene, 2005, 2013, "nodes");
    pod->textures = read_list(file, scene, 2007, 2014, "textures");
    pod->materials = read_list(file, scene, 2008, 2015, "materials");
    pod->mesh_node_count = lmb_pod_number(file, scene, MESH_NODE_COUNT, 0);
    pod->frame_count = lmb_pod_number(file, scene, FRAME_COUNT, 0);
    pod->frames_per_second = lmb_pod_number(file, scene, FRAMES_PER_SECOND, 0);
    if (!pod->frames_per_second) pod->frames_per_second = DEFAULT_FRAMES_PER_SECOND;
    /* Files that do not say are in whatever unit the artist chose: a mallet may be 1,700 long. */
    file->loader->model.metres_per_unit = lmb_max(lmb_pod_real(file, scene, METRES_PER_UNIT, 0), 0);
    if ((uint64_t)pod->mesh_node_count + pod->lights.count + pod->cameras.count > pod->nodes.count)
        lmb_pod_fail(file, "the scene counts %u mesh nodes, %u lights and %u cameras, but only %u nodes",
                     pod->mesh_node_count, pod->lights.count, pod->cameras.count, pod->nodes.count);
    return lmb_loader_ok(file->loader) && lmb_loader_check_nodes(file->loader, pod->nodes.count);
}

bool lmb_pod_read(lmb_loader *loader, lmb_bytes file) {
    lmb_pod pod = {.file.loader = loader};
    const lmb_pod_block *scene = lmb_pod_parse(loader, file);
    return scene && read_scene(&pod, scene) && lmb_pod_read_materials(&pod) && lmb_pod_read_meshes(&pod) &&
           lmb_pod_read_nodes(&pod) && lmb_pod_read_animation(&pod) && lmb_pod_bind_skins(&pod);
}
