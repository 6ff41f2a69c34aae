#include "soft/surface.h"

#include "base/check.h"
#include "mesh/array.h"
#include "mesh/mesh.h"
#include "soft/rules.h"

/* NULL with `*ok` left alone if there is no such array. */
static void *decode(const char *field, const lmb_array *array, uint32_t count, uint32_t components, lmb_arena *arena,
                    bool *ok, lmb_error *error) {
    if (!*ok || !array->data) return NULL;
    if (!lmb_scalar_size(array->type)) {
        *ok = LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s.type is %d; expected an lmb_scalar", field, (int)array->type);
        return NULL;
    }
    float *values = lmb_arena_allocate(arena, count, components * sizeof(float), error);
    if (values) lmb_array_read(array, 0, count, components, values);
    *ok = values && lmb_check_finite(field, values, (size_t)count * components, error);
    return values;
}

static bool take_from_mesh(lmb_soft_surface_desc *desc, lmb_arena *scratch, lmb_error *error) {
    const lmb_mesh *mesh = desc->mesh;
    if (!lmb_mesh_check_readable(mesh, LMB_CONTENT_SHAPE | LMB_CONTENT_INDICES, error)) return false;
    desc->vertex_count = lmb_mesh_vertex_count(mesh);
    desc->positions = lmb_mesh_array(mesh, LMB_POSITION);
    desc->normals = lmb_mesh_array(mesh, LMB_NORMAL);
    desc->tangents = lmb_mesh_array(mesh, LMB_TANGENT);
    uint32_t *triangles = lmb_arena_allocate(scratch, lmb_mesh_face_count(mesh), sizeof(uint32_t[3]), error);
    if (!triangles) return false;
    desc->triangles = triangles;
    desc->triangle_count = 0;
    for (uint32_t face = 0; face < lmb_mesh_face_count(mesh); face++)
        desc->triangle_count += lmb_mesh_face_vertices(mesh, face, triangles + 3 * (size_t)desc->triangle_count) == 3;
    return true;
}

static bool check_desc(const lmb_soft_surface_desc *desc, lmb_error *error) {
    if (desc->kind == LMB_SOFT_NONE || !lmb_soft_kind_name(desc->kind))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "kind is %d; expected jelly, cloth, balloon, poke or fluid",
                        (int)desc->kind);
    if ((unsigned)desc->structure > LMB_JELLY_EDGES)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "structure is %d; expected an lmb_jelly_structure",
                        (int)desc->structure);
    if (desc->planar && (desc->kind != LMB_SOFT_JELLY || desc->structure == LMB_JELLY_CAGE))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "planar is only for jelly whose structure is pairs or edges");
    if (!lmb_soft_rules_for(desc))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "a %s cannot be made from a surface alone",
                        lmb_soft_kind_name(desc->kind));
    if (!desc->triangle_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the mesh has %s; %s needs a surface",
                        desc->vertex_count ? "only points or lines and no triangles" : "no vertices or triangles",
                        lmb_soft_kind_name(desc->kind));
    return lmb_array_check_readable("positions", &desc->positions, error) &&
           lmb_array_check_readable("normals", &desc->normals, error) &&
           lmb_array_check_readable("tangents", &desc->tangents, error) &&
           lmb_check_list("positions", desc->positions.data, desc->vertex_count, error) &&
           lmb_check_list("triangles", desc->triangles, desc->triangle_count, error) &&
           lmb_check_range("cell_size", desc->cell_size, 0, LMB_LARGEST_COORDINATE, error);
}

static bool measure_surface(lmb_soft_surface *surface, lmb_bounds *all_vertices, lmb_error *error) {
    surface->bounds = *all_vertices = lmb_bounds_empty();
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++) {
        uint32_t vertex = surface->triangles[i];
        if (vertex >= surface->vertex_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "triangles[%zu] names vertex %u of %u", i / 3, vertex,
                            surface->vertex_count);
        surface->used[vertex] = true;
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        if (!lmb_check_vec3("a position", surface->positions[v], LMB_LARGEST_COORDINATE, error)) return false;
        *all_vertices = lmb_bounds_with_point(*all_vertices, surface->positions[v]);
        if (surface->used[v]) surface->bounds = lmb_bounds_with_point(surface->bounds, surface->positions[v]);
    }
    if (lmb_bounds_size(surface->bounds) >= LMB_SMALLEST_SIZE) return true;
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the surface is %g m across; a soft body must be at least %g m",
                    lmb_bounds_size(surface->bounds), LMB_SMALLEST_SIZE);
}

static bool build(lmb_rest_shape *shape, lmb_soft_surface_desc desc, lmb_arena *scratch, lmb_error *error) {
    if ((desc.mesh && !take_from_mesh(&desc, scratch, error)) || !check_desc(&desc, error)) return false;
    uint32_t count = desc.vertex_count;
    lmb_soft_surface surface = {
        .desc = &desc, .triangles = desc.triangles, .vertex_count = count, .triangle_count = desc.triangle_count};
    lmb_embedding *embedding = lmb_arena_allocate(&shape->arena, count, sizeof *embedding, error);
    surface.used = lmb_arena_allocate(scratch, count, sizeof *surface.used, error);
    bool ok = embedding && surface.used;
    surface.positions = decode("positions", &desc.positions, count, 3, scratch, &ok, error);
    shape->normals = decode("normals", &desc.normals, count, 3, &shape->arena, &ok, error);
    shape->tangents = decode("tangents", &desc.tangents, count, 4, &shape->arena, &ok, error);
    if (!ok || !measure_surface(&surface, &shape->view.bounds, error)) return false;
    shape->view.kind = desc.kind;
    shape->view.embedding = embedding;
    shape->view.vertex_count = count;
    shape->rules = lmb_soft_rules_for(&desc);
    return shape->rules->build(shape, &surface, embedding, scratch, error);
}

lmb_rest_shape *lmb_rest_shape_from_surface(const lmb_soft_surface_desc *desc, lmb_error *error) {
    if (!lmb_check_list("desc", desc, 1, error)) return NULL;
    lmb_rest_shape *shape = lmb_shape_new(desc->context, error);
    if (!shape) return NULL;
    lmb_arena scratch = {.context = desc->context};
    bool built = build(shape, *desc, &scratch, error);
    lmb_arena_clear(&scratch);
    if (built) return shape;
    lmb_rest_shape_unref(shape);
    return NULL;
}
