/* Moving a mesh's origin. */
#include "base/check.h"
#include "mesh/array.h"
#include "mesh/mesh.h"

#include <float.h>

static bool check_origin(const lmb_mesh *mesh, lmb_vec3 origin, lmb_error *error) {
    lmb_contents moved = LMB_CONTENT(LMB_POSITION);
    for (uint32_t t = 0; t < mesh->morphs.target_count; t++)
        if (mesh->morphs.targets[t].absolute) moved |= LMB_CONTENT_MORPHS;
    if (!lmb_mesh_check_readable(mesh, moved, error) || !lmb_check_vec3("origin", origin, FLT_MAX, error)) return false;
    bool fits = lmb_check_vec3("", lmb_v3_sub(mesh->bounds.min, origin), FLT_MAX, NULL) &&
                lmb_check_vec3("", lmb_v3_sub(mesh->bounds.max, origin), FLT_MAX, NULL);
    for (uint32_t t = 0; fits && t < mesh->morphs.target_count; t++) {
        const lmb_morph_target *target = &mesh->morphs.targets[t];
        fits = !target->absolute || lmb_check_vec3("", lmb_v3_sub(target->position_offset, origin), FLT_MAX, NULL);
    }
    return fits || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "from the origin (%g, %g, %g), positions overflow a float",
                            origin.x, origin.y, origin.z);
}

/* Integers could not hold the moved positions. The mesh trades their block for that of one laid out with floats. */
static bool widen_positions(lmb_mesh *mesh, lmb_error *error) {
    lmb_mesh_desc desc = {
        .context = mesh->arena.context, .vertex_count = mesh->vertex_count, .separate = !mesh->interleaved};
    float *positions = lmb_allocate(desc.context, desc.vertex_count, 3 * sizeof(float), error);
    if (!positions) return false;
    int count = mesh->interleaved ? LMB_ATTRIBUTE_COUNT : LMB_POSITION + 1;
    for (int a = 0; a < count; a++) desc.attributes[a] = mesh->attributes[a].array;
    lmb_array_read(&desc.attributes[LMB_POSITION], 0, desc.vertex_count, 3, positions);
    desc.attributes[LMB_POSITION] = (lmb_array){.data = positions};
    lmb_mesh *wide = lmb_mesh_create(&desc, error);
    lmb_free(desc.context, positions);
    if (!wide) return false;
    for (int a = 0; a < count; a++) {
        lmb_mesh_attribute old = mesh->attributes[a], *fresh = &wide->attributes[a];
        mesh->attributes[a] = (lmb_mesh_attribute){fresh->array, fresh->block, old.revision + 1};
        *fresh = old;
    }
    lmb_mesh_unref(wide);
    return true;
}

bool lmb_mesh_move_origin(lmb_mesh *mesh, lmb_vec3 origin, lmb_error *error) {
    const lmb_array *positions = &mesh->attributes[LMB_POSITION].array;
    if (!check_origin(mesh, origin, error) || (positions->type != LMB_F32 && !widen_positions(mesh, error)))
        return false;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        float p[3];
        lmb_array_read(positions, v, 1, 3, p);
        lmb_array_encode(positions, v, 1, 3, (const float[]){p[0] - origin.x, p[1] - origin.y, p[2] - origin.z});
    }
    /* Through the offset, so that quantized targets lose nothing. */
    lmb_morph_target *targets = (lmb_morph_target *)mesh->morphs.targets;
    for (uint32_t t = 0; t < mesh->morphs.target_count; t++)
        if (targets[t].absolute) targets[t].position_offset = lmb_v3_sub(targets[t].position_offset, origin);
    lmb_mesh_mark_edited(mesh, LMB_POSITION);
    return true;
}

bool lmb_mesh_center_origin(lmb_mesh *mesh, lmb_error *error) {
    return lmb_mesh_move_origin(mesh, lmb_bounds_center(mesh->bounds), error);
}
