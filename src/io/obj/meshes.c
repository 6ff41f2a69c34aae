/* Elements into meshes: one for each node, topology and material. A mesh's vertices are the positions that it uses, in
 * the file's order, and then a copy for each further UV or normal that one of them has. */
#include "io/obj/obj.h"

#include "io/triangulate.h"

#include <stdlib.h>
#include <string.h>

typedef struct vertex {
    uint32_t position;
    float uv[2];
    lmb_vec3 normal;
} vertex;

typedef struct stored_vertex {
    lmb_vec3 position, normal, color;
    float uv[2];
} stored_vertex;

/* One mesh in the making. */
typedef struct builder {
    lmb_obj *obj;
    lmb_triangulator *triangulator;
    uint32_t *ring;      /* One element's vertices. */
    uint32_t *last_user; /* For each position, the number of the last mesh that used it, from 1. */
    uint32_t mesh_number;
    lmb_arena scratch;
    vertex *vertices; /* In order of first use. */
    uint64_t *order;  /* Sorts into the mesh's order: the position, or all ones for a copy; then the vertex. */
    uint32_t *table, *indices;
    size_t table_mask;
    uint32_t vertex_count, index_count;
    bool has_uvs;
} builder;

static vertex vertex_at(builder *b, uint32_t index, lmb_topology topology) {
    const lmb_obj *obj = b->obj;
    lmb_obj_corner corner = obj->corners[index];
    vertex v = {.position = corner.position};
    if (corner.uv != LMB_NONE) memcpy(v.uv, obj->uvs[corner.uv], sizeof v.uv);
    b->has_uvs |= corner.uv != LMB_NONE;
    if (topology == LMB_TRIANGLES)
        v.normal = corner.normal != LMB_NONE ? obj->normals[corner.normal] : obj->made_normals[index];
    /* Adding zero turns -0 into 0, so that equal vertices have equal bits. */
    v.normal = lmb_v3_add(v.normal, lmb_v3(0, 0, 0));
    v.uv[0] += 0.0f;
    return v;
}

static uint32_t find_or_add(builder *b, vertex v) {
    uint32_t words[sizeof v / sizeof(uint32_t)], known[sizeof v / sizeof(uint32_t)];
    memcpy(words, &v, sizeof v);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = (hash ^ hash >> 32 ^ words[i]) * 0x9E3779B97F4A7C15u;
    size_t slot = (size_t)(hash >> 32) & b->table_mask;
    for (; b->table[slot]; slot = (slot + 1) & b->table_mask) {
        memcpy(known, &b->vertices[b->table[slot] - 1], sizeof known);
        if (memcmp(known, words, sizeof words) == 0) return b->table[slot] - 1;
    }
    uint32_t index = b->vertex_count++;
    bool is_copy = b->last_user[v.position] == b->mesh_number;
    b->last_user[v.position] = b->mesh_number;
    b->order[index] = (uint64_t)(is_copy ? UINT32_MAX : v.position) << 32 | index;
    b->vertices[index] = v;
    b->table[slot] = index + 1;
    return index;
}

static uint32_t index_count_of(const lmb_obj_element *element) {
    uint32_t count = element->corner_count;
    return element->topology == LMB_TRIANGLES ? 3 * (count - 2)
           : element->topology == LMB_LINES   ? 2 * (count - 1)
                                              : count;
}

static void add_element(builder *b, const lmb_obj_element *element) {
    for (uint32_t i = 0; i < element->corner_count; i++)
        b->ring[i] = find_or_add(b, vertex_at(b, element->first_corner + i, element->topology));
    uint32_t *indices = b->indices + b->index_count, count = index_count_of(element);
    if (element->topology == LMB_TRIANGLES)
        lmb_triangulate(b->triangulator, lmb_obj_outline(b->obj, element), element->corner_count, indices);
    else
        for (uint32_t i = 0; i < count; i++) indices[i] = element->topology == LMB_LINES ? (i + 1) / 2 : i;
    for (uint32_t i = 0; i < count; i++) indices[i] = b->ring[indices[i]];
    b->index_count += count;
}

static void *scratch(builder *b, size_t count, size_t size) {
    lmb_loader *loader = b->obj->loader;
    return lmb_loader_ok(loader) ? lmb_arena_allocate(&b->scratch, count, size, &loader->error) : NULL;
}

static bool begin_mesh(builder *b, const lmb_obj_element *elements, size_t count) {
    size_t corner_count = 0, index_count = 0, slots = 2;
    for (size_t i = 0; i < count; i++) {
        corner_count += elements[i].corner_count;
        index_count += index_count_of(&elements[i]);
    }
    if (!lmb_loader_spend(b->obj->loader, index_count * sizeof *b->indices + LMB_MESH_OVERHEAD, 1)) return false;
    while (slots < corner_count + corner_count / 2) slots *= 2;
    b->mesh_number++;
    b->vertex_count = b->index_count = 0;
    b->has_uvs = false;
    b->table_mask = slots - 1;
    b->table = scratch(b, slots, sizeof *b->table);
    b->vertices = scratch(b, corner_count, sizeof *b->vertices);
    b->order = scratch(b, corner_count, sizeof *b->order);
    b->indices = scratch(b, index_count, sizeof *b->indices);
    return b->indices != NULL;
}

static stored_vertex *put_in_file_order(builder *b) {
    const lmb_obj *obj = b->obj;
    if (!lmb_loader_spend(obj->loader, b->vertex_count, sizeof(stored_vertex))) return NULL;
    stored_vertex *stored = scratch(b, b->vertex_count, sizeof *stored);
    if (!stored) return NULL;
    qsort(b->order, b->vertex_count, sizeof *b->order, lmb_compare_keys);
    uint32_t *moved_to = b->table; /* Which has done its work. */
    for (uint32_t i = 0; i < b->vertex_count; i++) {
        const vertex *v = &b->vertices[(uint32_t)b->order[i]];
        lmb_vec3 color = obj->colors ? obj->colors[v->position] : lmb_v3(1, 1, 1);
        stored[i] = (stored_vertex){obj->positions[v->position], v->normal, color, {v->uv[0], v->uv[1]}};
        moved_to[(uint32_t)b->order[i]] = i;
    }
    for (uint32_t i = 0; i < b->index_count; i++) b->indices[i] = moved_to[b->indices[i]];
    return stored;
}

static const lmb_mesh *make_mesh(builder *b, const lmb_obj_element *elements, size_t count) {
    if (!begin_mesh(b, elements, count)) return NULL;
    for (size_t i = 0; i < count; i++) add_element(b, &elements[i]);
    const stored_vertex *stored = put_in_file_order(b);
    lmb_mesh_desc desc = {.context = b->obj->loader->context,
                          .name = b->obj->nodes[elements->node].name,
                          .vertex_count = b->vertex_count,
                          .topology = elements->topology,
                          .indices = {.data = b->indices, .type = LMB_U32},
                          .index_count = b->index_count};
    if (!stored || !lmb_loader_spend(b->obj->loader, strlen(desc.name), 1)) return NULL;
    lmb_array *arrays = desc.attributes;
    arrays[LMB_POSITION] = (lmb_array){&stored->position, sizeof *stored, 3, LMB_F32};
    if (desc.topology == LMB_TRIANGLES) arrays[LMB_NORMAL] = (lmb_array){&stored->normal, sizeof *stored, 3, LMB_F32};
    if (b->obj->colors) arrays[LMB_COLOR] = (lmb_array){&stored->color, sizeof *stored, 3, LMB_F32};
    if (b->has_uvs) arrays[LMB_UV0] = (lmb_array){stored->uv, sizeof *stored, 2, LMB_F32};
    return lmb_loader_mesh(b->obj->loader, &desc);
}

static int compare_meshes(const lmb_obj_element *a, const lmb_obj_element *b) {
    if (a->node != b->node) return a->node < b->node ? -1 : 1;
    if (a->topology != b->topology) return a->topology < b->topology ? -1 : 1;
    /* Elements without a material come first, as they do in a file. */
    return a->material == b->material ? 0 : a->material + 1 < b->material + 1 ? -1 : 1;
}

static int compare_elements(const void *left, const void *right) {
    const lmb_obj_element *a = left, *b = right;
    int order = compare_meshes(a, b);
    return order ? order : (a->first_corner > b->first_corner) - (a->first_corner < b->first_corner);
}

static const lmb_obj_element *end_of_mesh(const lmb_obj *obj, const lmb_obj_element *first) {
    const lmb_obj_element *end = first;
    while (end < obj->elements + obj->element_count && compare_meshes(first, end) == 0) end++;
    return end;
}

static bool start_builder(builder *b, lmb_obj *obj) {
    lmb_loader *loader = obj->loader;
    *b = (builder){.obj = obj, .scratch.context = loader->context};
    b->ring = lmb_loader_allocate(loader, obj->most_corners, sizeof *b->ring);
    b->last_user = lmb_loader_allocate(loader, obj->position_count, sizeof *b->last_user);
    b->triangulator = lmb_triangulator_create(loader, obj->most_corners);
    return b->triangulator != NULL;
}

bool lmb_obj_make_meshes(lmb_obj *obj) {
    lmb_loader *loader = obj->loader;
    const lmb_obj_element *last = obj->elements + obj->element_count;
    qsort(obj->elements, obj->element_count, sizeof *obj->elements, compare_elements);
    uint32_t primitive_count = 0;
    for (const lmb_obj_element *at = obj->elements; at < last; at = end_of_mesh(obj, at)) primitive_count++;
    lmb_model_primitive *primitive = lmb_loader_allocate(loader, primitive_count, sizeof *primitive);
    lmb_model_mesh *meshes = lmb_loader_allocate(loader, loader->model.node_count, sizeof *meshes);
    builder b;
    if (!start_builder(&b, obj)) return false;
    loader->model.meshes = meshes;
    for (const lmb_obj_element *at = obj->elements, *end; at < last && lmb_loader_ok(loader); at = end) {
        end = end_of_mesh(obj, at);
        lmb_model_node *node = &obj->nodes[at->node];
        if (node->mesh == LMB_NONE) {
            node->mesh = loader->model.mesh_count++;
            meshes[node->mesh] = (lmb_model_mesh){node->name, primitive, 0};
        }
        meshes[node->mesh].primitive_count++;
        *primitive++ = (lmb_model_primitive){make_mesh(&b, at, (size_t)(end - at)), at->material};
        lmb_arena_clear(&b.scratch);
    }
    return lmb_loader_ok(loader);
}
