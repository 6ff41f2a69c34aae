#include "scene/look.h"

#include <limber/support.h>

#include "scene/material.h"

lmb_look *lmb_look_create(const lmb_context *context, const lmb_mesh *mesh, const lmb_material *material,
                          lmb_error *error) {
    lmb_look *look = lmb_allocate(context, 1, sizeof *look, error);
    if (!look) return NULL;
    look->material = material ? *material : lmb_material_default();
    look->mesh = lmb_mesh_ref(mesh);
    look->context = context;
    lmb_material_ref_images(&look->material);
    return look;
}

lmb_look *lmb_look_ref(lmb_look *look) {
    lmb_count_reference(&look->references);
    return look;
}

void lmb_look_unref(lmb_look *look) {
    if (!look || !lmb_drop_reference(&look->references)) return;
    lmb_mesh_unref(look->mesh);
    lmb_material_unref_images(&look->material);
    lmb_free(look->context, look);
}
