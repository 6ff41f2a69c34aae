/* An MD2 is a model of one node, one mesh and one material. */
#include "io/md2/md2.h"

bool lmb_md2_check_desc(const char *path, const lmb_md2_desc *desc, lmb_error *error) {
    if ((desc->skin || lmb_md2_is_split(desc)) && !lmb_path_has_extension(path, ".md2"))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "only an MD2 model takes %s",
                        desc->skin ? "a skin" : "a split into clips");
    if (desc->range_count && !desc->ranges)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_md2_desc.ranges is NULL, but has a count");
    for (uint32_t i = 0; i < desc->range_count; i++) {
        const lmb_md2_range *range = &desc->ranges[i];
        if (!range->name || !*range->name) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "frame range %u has no name", i);
        if (range->first > range->last)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "clip \"%s\" ends at frame %u, before its first, %u",
                            range->name, range->last, range->first);
    }
    return true;
}

typedef struct lone_lists {
    lmb_model_node node;
    lmb_model_mesh mesh;
    lmb_model_primitive primitive;
} lone_lists;

bool lmb_md2_read(lmb_loader *loader, lmb_bytes file) {
    lmb_md2 md2 = {.loader = loader};
    const lmb_mesh *mesh = lmb_md2_parse(&md2, file) ? lmb_md2_read_mesh(&md2) : NULL;
    lone_lists *lists = mesh ? lmb_loader_allocate(loader, 1, sizeof *lists) : NULL;
    if (!lists) return false;
    *lists = (lone_lists){lmb_model_node_default(), {loader->model.name, &lists->primitive, 1}, {mesh, 0}};
    lists->node.mesh = 0;
    loader->model.nodes = &lists->node;
    loader->model.meshes = &lists->mesh;
    loader->model.node_count = loader->model.mesh_count = 1;
    return lmb_md2_read_clips(loader, mesh) && lmb_md2_read_material(&md2);
}
