/* Surface nets: a vertex in each grid cell that the surface passes through, and a quad round each edge it crosses. */
#include "sculpt.h"

#include <stdlib.h>

float limb_distance(lmb_vec3 point, lmb_vec3 from, float from_radius, lmb_vec3 to, float to_radius) {
    lmb_vec3 along = lmb_v3_sub(to, from), offset = lmb_v3_sub(point, from);
    float length = lmb_max(lmb_v3_length(along), 1e-6f), ahead = lmb_v3_dot(offset, along) / length;
    float aside = sqrtf(lmb_max(lmb_v3_dot(offset, offset) - ahead * ahead, 0));
    /* The side of a cone leans, so the nearest of the balls along it is not the one abreast of the point. */
    float lean = (to_radius - from_radius) / length;
    float fraction = lmb_clamp((ahead + aside * lean / sqrtf(1 - lean * lean)) / length, 0, 1);
    return lmb_v3_length(lmb_v3_add_scaled(offset, along, -fraction)) - from_radius - lean * length * fraction;
}

float smooth_union(float a, float b, float width) {
    float overlap = lmb_max(1 - fabsf(a - b) / width, 0);
    return lmb_min(a, b) - overlap * overlap * width / 4;
}

float ramp(float from, float to, float value) {
    float t = lmb_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

lmb_vec3 mix(lmb_vec3 a, lmb_vec3 b, float fraction) { return lmb_v3_add_scaled(a, lmb_v3_sub(b, a), fraction); }

lmb_model_material plastic(const char *name, lmb_vec3 color, float roughness) {
    lmb_model_material result = {name, lmb_material_default()};
    result.material.color = (lmb_vec4){color.x, color.y, color.z, 1};
    result.material.roughness = roughness;
    return result;
}

typedef struct net {
    const sculpture *shape;
    size_t step[3], point_count; /* Grid point i's neighbour along an axis is i + step[axis]. */
    bool *inside;
    uint32_t *vertex_of_cell; /* One more than its index; 0 until it has one. */
    sculpted_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} net;

static lmb_vec3 grid_point(const net *n, size_t i) {
    size_t x = i % n->step[1], y = i % n->step[2] / n->step[1], z = i / n->step[2];
    return lmb_v3_add_scaled(n->shape->bounds.min, lmb_v3((float)x, (float)y, (float)z), n->shape->cell_size);
}

static float slope(const sculpture *shape, lmb_vec3 p, lmb_vec3 axis) {
    float h = shape->cell_size / 2;
    return (shape->distance(lmb_v3_add_scaled(p, axis, h)) - shape->distance(lmb_v3_add_scaled(p, axis, -h))) / (2 * h);
}

static sculpted_vertex settle_on_surface(const sculpture *shape, lmb_vec3 p) {
    sculpted_vertex vertex = {.color = {1, 1, 1}};
    for (int i = 0; i < 3; i++) {
        vertex.normal = lmb_v3_unit(lmb_v3(slope(shape, p, lmb_v3(1, 0, 0)), slope(shape, p, lmb_v3(0, 1, 0)),
                                           slope(shape, p, lmb_v3(0, 0, 1))));
        p = lmb_v3_add_scaled(p, vertex.normal, -shape->distance(p));
    }
    vertex.position = p;
    if (shape->finish) shape->finish(&vertex);
    return vertex;
}

static uint32_t vertex_in(net *n, size_t cell) {
    if (!n->vertex_of_cell[cell]) {
        lmb_vec3 middle = lmb_v3_add_scaled(grid_point(n, cell), lmb_v3(1, 1, 1), n->shape->cell_size / 2);
        n->vertices[n->vertex_count++] = settle_on_surface(n->shape, middle);
        n->vertex_of_cell[cell] = n->vertex_count;
    }
    return n->vertex_of_cell[cell] - 1;
}

static void add_quad(net *n, size_t point, int axis) {
    size_t u = n->step[(axis + (n->inside[point] ? 1 : 2)) % 3], v = n->step[(axis + (n->inside[point] ? 2 : 1)) % 3];
    size_t cells[6] = {point, point - u, point - u - v, point, point - u - v, point - v};
    for (int i = 0; i < 6; i++) n->indices[n->index_count++] = vertex_in(n, cells[i]);
}

/* Counts the edges that cross the surface, and calls `visit`, if set, on each. */
static size_t each_crossing(net *n, void (*visit)(net *n, size_t point, int axis)) {
    size_t count = 0;
    for (size_t i = n->step[2] + n->step[1]; i + n->step[2] < n->point_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            if (n->inside[i] == n->inside[i + n->step[axis]]) continue;
            if (visit) visit(n, i, axis);
            count++;
        }
    }
    return count;
}

static bool weave(net *n) {
    n->inside = calloc(n->point_count, sizeof *n->inside);
    n->vertex_of_cell = calloc(n->point_count, sizeof *n->vertex_of_cell);
    if (!n->inside || !n->vertex_of_cell) return false;
    for (size_t i = 0; i < n->point_count; i++) n->inside[i] = n->shape->distance(grid_point(n, i)) < 0;
    size_t quads = each_crossing(n, NULL);
    n->vertices = calloc(2 * quads + 1, sizeof *n->vertices); /* Every vertex is in three quads or more. */
    n->indices = calloc(6 * quads + 1, sizeof *n->indices);
    return n->vertices && n->indices && each_crossing(n, add_quad);
}

static lmb_mesh *mesh_of(const net *n, const lmb_context *context, lmb_error *error) {
    const sculpted_vertex *v = n->vertices;
    lmb_mesh_desc desc = {
        .context = context,
        .vertex_count = n->vertex_count,
        .attributes = {[LMB_POSITION] = {&v->position, sizeof *v, 3, LMB_F32},
                       [LMB_NORMAL] = {&v->normal, sizeof *v, 3, LMB_F32},
                       [LMB_COLOR] = {&v->color, sizeof *v, 3, LMB_F32}},
        .indices.data = n->indices,
        .index_count = n->index_count,
    };
    if (n->shape->skinned) {
        desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){v->weights, sizeof *v, MOST_BONES, LMB_F32};
        desc.attributes[LMB_BONE_INDICES] = (lmb_array){v->bones, sizeof *v, MOST_BONES, LMB_U8};
    }
    return lmb_mesh_create(&desc, error);
}

lmb_mesh *sculpt(const lmb_context *context, const sculpture *shape, lmb_error *error) {
    lmb_vec3 cells = lmb_v3_scale(lmb_v3_sub(shape->bounds.max, shape->bounds.min), 1 / shape->cell_size);
    size_t row = (size_t)cells.x + 1, layer = row * ((size_t)cells.y + 1);
    net n = {.shape = shape, .step = {1, row, layer}, .point_count = layer * ((size_t)cells.z + 1)};
    lmb_mesh *mesh = NULL;
    if (weave(&n))
        mesh = mesh_of(&n, context, error);
    else
        *error = (lmb_error){LMB_ERROR_MEMORY, "out of memory"};
    free(n.inside);
    free(n.vertex_of_cell);
    free(n.vertices);
    free(n.indices);
    return mesh;
}
