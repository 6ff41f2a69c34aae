/* Corners that are the same in every way, as one vertex. A mesh's vertex map tells which morph alike. */
#include "io/gltf_write/writer.h"

#include <string.h>

/* A corner is compared with this many of those that share its value, so that no mesh takes quadratic time. */
enum { MOST_COMPARISONS = 32 };

static size_t width_of(lmb_array array) { return (size_t)array.components * lmb_scalar_size(array.type); }
static const char *value_at(lmb_array array, size_t vertex) { return (const char *)array.data + vertex * array.stride; }

static bool are_alike(const lmb_mesh_desc *desc, uint32_t a, uint32_t b) {
    for (const lmb_array *array = desc->attributes; array < desc->attributes + LMB_ATTRIBUTE_COUNT; array++)
        if (array->data && memcmp(value_at(*array, a), value_at(*array, b), width_of(*array)) != 0) return false;
    return true;
}

/* Gives the desc indices and a map, and returns the corner that each of its vertices is. */
static const uint32_t *index_corners(lmb_glb *glb, lmb_mesh_desc *desc) {
    size_t count = desc->index_count;
    /* The lists of each value's vertices count from 1. */
    uint32_t *latest = lmb_glb_allocate(glb, &glb->scratch, desc->morphs.mapped_count, sizeof *latest);
    uint32_t *indices = lmb_glb_allocate(glb, &glb->scratch, count, 4 * sizeof *indices);
    if (!indices) return NULL;
    uint32_t *earlier = indices + count, *corners = earlier + count, *map = corners + count;
    for (uint32_t c = 0; c < count; c++) {
        uint32_t value = desc->morphs.vertex_map[c], found = latest[value];
        for (int tried = 1; found && !are_alike(desc, c, corners[found - 1]); tried++)
            found = tried < MOST_COMPARISONS ? earlier[found - 1] : 0;
        if (!found) {
            earlier[desc->vertex_count] = latest[value];
            corners[desc->vertex_count] = c;
            map[desc->vertex_count] = value;
            found = latest[value] = ++desc->vertex_count;
        }
        indices[c] = found - 1;
    }
    desc->indices = (lmb_array){.data = indices};
    desc->morphs.vertex_map = map;
    return corners;
}

lmb_mesh *lmb_glb_join_vertices(lmb_glb *glb, const lmb_mesh *mesh) {
    if (!lmb_mesh_morphs(mesh)->vertex_map || lmb_mesh_index_count(mesh)) return NULL;
    lmb_mesh_desc desc = {.context = glb->context,
                          .name = lmb_mesh_name(mesh),
                          .topology = lmb_mesh_topology(mesh),
                          .index_count = lmb_mesh_vertex_count(mesh),
                          .morphs = *lmb_mesh_morphs(mesh)};
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++) desc.attributes[a] = lmb_mesh_array(mesh, (lmb_attribute)a);
    const uint32_t *corners = index_corners(glb, &desc);
    for (lmb_array *array = desc.attributes; corners && array < desc.attributes + LMB_ATTRIBUTE_COUNT; array++) {
        size_t width = array->data ? width_of(*array) : 0;
        char *values = width ? lmb_glb_allocate(glb, &glb->scratch, desc.vertex_count, width) : NULL;
        for (size_t v = 0; values && v < desc.vertex_count; v++)
            memcpy(values + v * width, value_at(*array, corners[v]), width);
        array->data = values;
        array->stride = 0;
    }
    return lmb_glb_ok(glb) ? lmb_mesh_create(&desc, &glb->error) : NULL;
}
