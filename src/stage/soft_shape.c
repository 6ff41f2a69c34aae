/* Gathers posed parts into one surface, and keeps the rest shape made from it for other actors. */
#include "stage/stage.h"

typedef struct surface {
    lmb_vertex_arrays arrays;
    uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
} surface;

static uint32_t triangles_in(const lmb_mesh *mesh) {
    uint32_t corners[3];
    return lmb_mesh_face_vertices(mesh, 0, corners) == 3 ? lmb_mesh_face_count(mesh) : 0;
}

static bool allocate_surface(const lmb_context *context, lmb_part *const *parts, uint32_t part_count, surface *into,
                             lmb_error *error) {
    double vertex_count = 0, triangle_count = 0, most = (double)lmb_context_limits(context).decoded_bytes;
    bool normals = false, tangents = false;
    for (uint32_t p = 0; p < part_count; p++) {
        const lmb_vertices *part = &parts[p]->vertices;
        vertex_count += part->count;
        triangle_count += triangles_in(part->mesh);
        normals = normals || part->normals;
        tangents = tangents || part->tangents;
    }
    double bytes = vertex_count * (2 * sizeof(lmb_vec3) + sizeof(lmb_vec4)) + triangle_count * 3 * sizeof(uint32_t);
    if (bytes > most || vertex_count >= UINT32_MAX || 3 * triangle_count >= UINT32_MAX)
        return LMB_FAIL(error, LMB_ERROR_LIMIT,
                        "a body of %.0f vertices and %.0f triangles is past the limit (decoded_bytes) of %.0f",
                        vertex_count, triangle_count, most);
    into->triangles = lmb_allocate(context, (size_t)triangle_count, 3 * sizeof *into->triangles, error);
    return into->triangles &&
           lmb_vertex_arrays_allocate(context, (uint32_t)vertex_count, normals, tangents, &into->arrays, error);
}

/* A mirrored part is rewound, so that the whole surface faces outwards. */
static void append_triangles(surface *into, const lmb_vertices *part) {
    for (uint32_t t = 0, count = triangles_in(part->mesh); t < count; t++) {
        uint32_t corners[3], *out = into->triangles + 3 * (size_t)into->triangle_count++;
        lmb_mesh_face_vertices(part->mesh, t, corners);
        out[0] = into->vertex_count + corners[0];
        out[1] = into->vertex_count + corners[part->mirrored ? 2 : 1];
        out[2] = into->vertex_count + corners[part->mirrored ? 1 : 2];
    }
}

static void append_vertices(surface *into, const lmb_vertices *part) {
    const lmb_mat4 *transform = &part->transform;
    float handedness = lmb_mat4_mirrors(transform) ? -1 : 1;
    for (uint32_t v = 0; v < part->count; v++) {
        uint32_t out = into->vertex_count++;
        into->arrays.positions[out] = lmb_mat4_point(transform, part->positions[v]);
        if (part->normals) into->arrays.normals[out] = lmb_mat4_normal(transform, part->normals[v]);
        if (part->tangents) into->arrays.tangents[out] = lmb_tangent_moved(transform, part->tangents[v], handedness);
    }
}

static lmb_rest_shape *make_shape(const lmb_context *context, lmb_part *const *parts, uint32_t part_count,
                                  const lmb_soft_desc *desc, lmb_error *error) {
    surface gathered = {0};
    lmb_rest_shape *shape = NULL;
    if (allocate_surface(context, parts, part_count, &gathered, error)) {
        for (uint32_t p = 0; p < part_count; p++) {
            append_triangles(&gathered, &parts[p]->vertices);
            append_vertices(&gathered, &parts[p]->vertices);
        }
        shape = lmb_rest_shape_from_surface(&(lmb_soft_surface_desc){.context = context,
                                                                     .kind = desc->kind,
                                                                     .vertex_count = gathered.vertex_count,
                                                                     .positions.data = gathered.arrays.positions,
                                                                     .normals.data = gathered.arrays.normals,
                                                                     .tangents.data = gathered.arrays.tangents,
                                                                     .triangles = gathered.triangles,
                                                                     .triangle_count = gathered.triangle_count,
                                                                     .cell_size = desc->cell_size,
                                                                     .structure = desc->structure,
                                                                     .planar = desc->planar,
                                                                     .droplet_count = desc->droplet_count},
                                            error);
    }
    lmb_vertex_arrays_free(context, &gathered.arrays);
    lmb_free(context, gathered.triangles);
    return shape;
}

/* All that a rest shape depends on. The model and the clip fix the pose. */
typedef struct shape_key {
    const lmb_model *model;
    const lmb_clip *clip;
    uint64_t revisions;
    float scale, cell_size;
    lmb_soft_kind kind;
    lmb_jelly_structure structure;
    uint32_t droplet_count;
    bool planar;
    uint32_t model_nodes[];
} shape_key;

lmb_rest_shape **lmb_soft_shape_take(lmb_stage *stage, const lmb_actor *actor, lmb_part *const *parts,
                                     uint32_t part_count, const lmb_soft_desc *desc, lmb_error *error) {
    size_t key_size = sizeof(shape_key) + part_count * sizeof(uint32_t);
    shape_key *key = lmb_allocate(stage->context, 1, key_size, error);
    if (!key) return NULL;
    /* Field by field, which leaves the padding zero. */
    key->model = actor->model;
    key->clip = lmb_action_data(actor->mixer, actor->action).clip;
    key->scale = lmb_node_transform(stage->graph, actor->root).scale.x;
    key->cell_size = desc->cell_size;
    key->kind = desc->kind;
    key->structure = desc->structure;
    key->droplet_count = desc->droplet_count;
    key->planar = desc->planar;
    for (uint32_t p = 0; p < part_count; p++) {
        key->model_nodes[p] = parts[p]->vertices.model_node;
        key->revisions += parts[p]->prepared->revision;
    }
    lmb_rest_shape **shape = lmb_cache_take(&stage->shapes, key, key_size, sizeof *shape, error);
    lmb_free(stage->context, key);
    if (!shape) return NULL;
    if (!*shape) *shape = make_shape(stage->context, parts, part_count, desc, error);
    if (*shape) return shape;
    lmb_soft_shape_drop(stage, shape);
    return NULL;
}

static void clear(void *shape) { lmb_rest_shape_unref(*(lmb_rest_shape **)shape); }

void lmb_soft_shape_drop(lmb_stage *stage, lmb_rest_shape **shape) { lmb_cache_drop(&stage->shapes, shape, clear); }
