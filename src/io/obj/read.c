#include "io/obj/obj.h"

static bool check_has_geometry(const lmb_obj *obj) {
    if (obj->element_count) return true;
    lmb_error *error = &obj->loader->error;
    if (!obj->position_count)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "it has no geometry: no vertices (v) and no faces (f)");
    return LMB_FAIL(error, LMB_ERROR_FORMAT,
                    "it has no geometry: %u vertices, but no faces (f), lines (l) or points (p)", obj->position_count);
}

bool lmb_obj_read(lmb_loader *loader, lmb_bytes file) {
    lmb_obj obj = {.loader = loader};
    if (!lmb_obj_parse(&obj, file) || !check_has_geometry(&obj)) return false;
    loader->model.nodes = obj.nodes;
    loader->model.materials = obj.materials;
    return lmb_obj_make_normals(&obj) && lmb_obj_make_meshes(&obj) && lmb_obj_read_materials(&obj);
}
