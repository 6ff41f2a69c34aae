/* Ready-made shapes, built from flat sheets and from rings round the y axis. Seen from outside, u runs to the right and
 * v down, so every tangent's sign is +1. */
#include <limber/mesh.h>

#include "base/check.h"
#include "base/exact.h"

/* Lengths whose squares a float holds. */
static const double shortest = 1e-18, longest = 1e18;

typedef struct shape_vertex {
    lmb_vec3 position, normal;
    lmb_vec4 tangent;
    float uv[2];
} shape_vertex;

typedef struct builder {
    lmb_shape_desc desc;
    shape_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} builder;

/* A run of vertices from left to right. A pole has one for each cell, all in one place, and any other has one more. */
typedef struct line {
    uint32_t first;
    bool pole;
} line;

static void add_triangle(builder *to, uint32_t a, uint32_t b, uint32_t c) {
    to->indices[to->index_count++] = a;
    to->indices[to->index_count++] = b;
    to->indices[to->index_count++] = c;
}

static void join(builder *to, line above, line below, uint32_t cells) {
    for (uint32_t c = 0; c < cells; c++) {
        uint32_t top = above.first + c, bottom = below.first + c;
        if (!above.pole) add_triangle(to, top, bottom, top + 1);
        if (!below.pole) add_triangle(to, top + !above.pole, bottom, bottom + 1);
    }
}

/* From -1/2 to 1/2, with the same bits counted from either end, so that a box's sides meet exactly. */
static float centered(uint32_t step, uint32_t steps) { return (float)((2.0 * step - steps) / (2.0 * steps)); }

/* `right` and `normal` lie along axes. The sheet is `lift` of the size out from the origin. */
static void add_sheet(builder *to, lmb_vec3 normal, lmb_vec3 right, float lift, uint32_t rows) {
    lmb_vec3 down = lmb_v3_cross(right, normal), size = to->desc.size;
    uint32_t columns = to->desc.columns;
    for (uint32_t r = 0; r <= rows; r++) {
        uint32_t first = to->vertex_count;
        lmb_vec3 middle = lmb_v3_add_scaled(lmb_v3_scale(normal, lift), down, centered(r, rows));
        for (uint32_t c = 0; c <= columns; c++) {
            lmb_vec3 p = lmb_v3_add_scaled(middle, right, centered(c, columns));
            to->vertices[to->vertex_count++] = (shape_vertex){{p.x * size.x, p.y * size.y, p.z * size.z},
                                                              normal,
                                                              {right.x, right.y, right.z, 1},
                                                              {(float)c / columns, (float)r / rows}};
        }
        if (r) join(to, (line){first - columns - 1, false}, (line){first, false}, columns);
    }
}

static void add_grid(builder *to) { add_sheet(to, lmb_v3(0, 1, 0), lmb_v3(1, 0, 0), 0, to->desc.rows); }

static void add_box(builder *to) {
    for (int side = 1; side >= -1; side -= 2) {
        add_sheet(to, lmb_v3(side, 0, 0), lmb_v3(0, 0, -side), 0.5f, to->desc.rows);
        add_sheet(to, lmb_v3(0, side, 0), lmb_v3(1, 0, 0), 0.5f, to->desc.columns);
        add_sheet(to, lmb_v3(0, 0, side), lmb_v3(side, 0, 0), 0.5f, to->desc.rows);
    }
}

typedef struct ring {
    double radius, y;
    double normal_out, normal_up;
    double v;
} ring;

/* Adds a ring and joins it to `*last`, unless that starts at `LMB_NONE`. The seam is at the back, -z. */
static void add_ring(builder *to, line *last, ring at) {
    line added = {to->vertex_count, at.radius == 0};
    uint32_t columns = to->desc.columns;
    for (uint32_t c = 0; c < columns + !added.pole; c++) {
        double u = (c + 0.5 * added.pole) / columns, angle = c == columns ? 0 : 2 * LMB_PI * u;
        double x = -lmb_sin(angle), z = -lmb_cos(angle);
        to->vertices[to->vertex_count++] =
            (shape_vertex){{(float)(at.radius * x), (float)at.y, (float)(at.radius * z)},
                           {(float)(at.normal_out * x), (float)at.normal_up, (float)(at.normal_out * z)},
                           {(float)z, 0, (float)-x, 1},
                           {(float)u, (float)at.v}};
    }
    if (last->first != LMB_NONE) join(to, *last, added, columns);
    *last = added;
}

/* On a ball centred at height `y`, `turn` of the way from its top to its bottom. */
static ring on_ball(double radius, double y, double turn, double v) {
    double out = turn == 0 || turn == 1 ? 0 : lmb_sin(LMB_PI * turn), up = lmb_cos(LMB_PI * turn);
    return (ring){radius * out, y + radius * up, out, up, v};
}

static void add_sphere(builder *to) {
    line last = {LMB_NONE, false};
    for (uint32_t r = 0; r <= to->desc.rows; r++) {
        double turn = (double)r / to->desc.rows;
        add_ring(to, &last, on_ball(to->desc.radius, 0, turn, turn));
    }
}

/* The straight part of a cylinder or capsule, leaving `margin` of v above and below it. */
static void add_wall(builder *to, line *last, double margin) {
    for (uint32_t r = 0; r <= to->desc.rows; r++) {
        double down = (double)r / to->desc.rows;
        add_ring(to, last,
                 (ring){to->desc.radius, to->desc.height * (0.5 - down), 1, 0, margin + down * (1 - 2 * margin)});
    }
}

/* Rows in each end of a capsule, which make its cells about square. */
static uint32_t dome_rows(const lmb_shape_desc *desc) { return desc->columns / 4 + (desc->columns % 4 != 0); }

static void add_capsule(builder *to) {
    double radius = to->desc.radius, top = to->desc.height / 2.0;
    double margin = LMB_PI * radius / 2 / (LMB_PI * radius + to->desc.height); /* v follows distance. */
    uint32_t rows = dome_rows(&to->desc);
    line last = {LMB_NONE, false};
    for (uint32_t r = 0; r < rows; r++) add_ring(to, &last, on_ball(radius, top, 0.5 * r / rows, margin * r / rows));
    add_wall(to, &last, margin);
    for (uint32_t r = rows; r-- > 0;)
        add_ring(to, &last, on_ball(radius, -top, 1 - 0.5 * r / rows, 1 - margin * r / rows));
}

/* A cylinder's top (`up` is 1) or bottom (-1), cut from the texture as a disc. */
static void add_lid(builder *to, float up) {
    uint32_t first = to->vertex_count;
    float radius = to->desc.radius;
    line last = {LMB_NONE, false};
    add_ring(to, &last, (ring){up > 0 ? 0 : radius, 0.5 * up * to->desc.height, 0, up, 0});
    add_ring(to, &last, (ring){up > 0 ? radius : 0, 0.5 * up * to->desc.height, 0, up, 0});
    for (shape_vertex *vertex = to->vertices + first; vertex < to->vertices + to->vertex_count; vertex++) {
        vertex->tangent = (lmb_vec4){1, 0, 0, 1};
        vertex->uv[0] = 0.5f + 0.5f * vertex->position.x / radius;
        vertex->uv[1] = 0.5f + 0.5f * up * vertex->position.z / radius;
    }
}

static void add_cylinder(builder *to) {
    add_wall(to, &(line){LMB_NONE, false}, 0);
    add_lid(to, 1);
    add_lid(to, -1);
}

/* The tube's own seam is on the inside. */
static void add_torus(builder *to) {
    double tube = to->desc.tube_radius;
    line last = {LMB_NONE, false};
    for (uint32_t r = 0; r <= to->desc.rows; r++) {
        double v = (double)r / to->desc.rows, angle = r == to->desc.rows ? 0 : 2 * LMB_PI * v;
        double out = -lmb_cos(angle), up = lmb_sin(angle);
        add_ring(to, &last, (ring){to->desc.radius + tube * out, tube * up, out, up, v});
    }
}

static const struct shape_rules {
    const char *name;
    void (*add)(builder *to);
    uint32_t usual_columns, fewest_columns, usual_rows, fewest_rows;
} shapes[] = {
    [LMB_SHAPE_GRID] = {"grid", add_grid, 1, 1, 1, 1},
    [LMB_SHAPE_BOX] = {"box", add_box, 1, 1, 1, 1},
    [LMB_SHAPE_SPHERE] = {"sphere", add_sphere, 32, 3, 16, 2},
    [LMB_SHAPE_CAPSULE] = {"capsule", add_capsule, 32, 3, 1, 1},
    [LMB_SHAPE_CYLINDER] = {"cylinder", add_cylinder, 32, 3, 1, 1},
    [LMB_SHAPE_TORUS] = {"torus", add_torus, 32, 3, 16, 3},
};

static bool resolve_length(const char *field, float *length, float fallback, lmb_error *error) {
    if (*length != 0) return lmb_check_range(field, *length, shortest, longest, error);
    *length = fallback;
    return true;
}

static bool resolve_cells(const char *field, uint32_t *cells, uint32_t usual, uint32_t fewest, lmb_error *error) {
    if (!*cells) *cells = usual;
    return *cells >= fewest ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is %u; expected at least %u", field, *cells, fewest);
}

static bool resolve(lmb_shape_desc *desc, lmb_error *error) {
    if (!lmb_check_range("lmb_shape_desc.kind", desc->kind, 0, LMB_SHAPE_TORUS, error)) return false;
    const struct shape_rules *rules = &shapes[desc->kind];
    return resolve_length("lmb_shape_desc.size.x", &desc->size.x, 1, error) &&
           resolve_length("lmb_shape_desc.size.y", &desc->size.y, 1, error) &&
           resolve_length("lmb_shape_desc.size.z", &desc->size.z, 1, error) &&
           resolve_length("lmb_shape_desc.radius", &desc->radius, 0.5f, error) &&
           resolve_length("lmb_shape_desc.height", &desc->height, 1, error) &&
           resolve_length("lmb_shape_desc.tube_radius", &desc->tube_radius, desc->radius / 3, error) &&
           resolve_cells("lmb_shape_desc.columns", &desc->columns, rules->usual_columns, rules->fewest_columns,
                         error) &&
           resolve_cells("lmb_shape_desc.rows", &desc->rows, rules->usual_rows, rules->fewest_rows, error) &&
           (desc->kind != LMB_SHAPE_TORUS || desc->tube_radius < desc->radius ||
            LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_shape_desc.tube_radius is %g; expected less than the radius, %g",
                     desc->tube_radius, desc->radius));
}

static double line_count(const lmb_shape_desc *desc) {
    double lines = desc->rows + 1.0;
    switch (desc->kind) {
    case LMB_SHAPE_BOX: return 4 * lines + 2 * (desc->columns + 1.0);
    case LMB_SHAPE_CAPSULE: return lines + 2.0 * dome_rows(desc);
    case LMB_SHAPE_CYLINDER: return lines + 4;
    default: return lines;
    }
}

/* No shape has more than two triangles a vertex. */
static bool make_room(builder *to, lmb_error *error) {
    double vertices = line_count(&to->desc) * (to->desc.columns + 1.0);
    double bytes = vertices * (sizeof(shape_vertex) + 6 * sizeof(uint32_t));
    double limit = (double)lmb_context_limits(to->desc.context).decoded_bytes;
    if (bytes > limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the shape takes %.0f bytes; lmb_limits.decoded_bytes is %.0f", bytes,
                        limit);
    if (6 * vertices > UINT32_MAX)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the shape has %.0f vertices, too many to count its indices", vertices);
    to->vertices = lmb_allocate(to->desc.context, (size_t)vertices, sizeof *to->vertices, error);
    to->indices = lmb_allocate(to->desc.context, (size_t)vertices, 6 * sizeof *to->indices, error);
    return to->vertices && to->indices;
}

static lmb_mesh *build(builder *to, lmb_error *error) {
    shapes[to->desc.kind].add(to);
    const shape_vertex *first = to->vertices;
    lmb_mesh_desc desc = {.context = to->desc.context,
                          .name = shapes[to->desc.kind].name,
                          .vertex_count = to->vertex_count,
                          .attributes = {[LMB_POSITION] = {.data = &first->position, .stride = sizeof *first},
                                         [LMB_NORMAL] = {.data = &first->normal, .stride = sizeof *first},
                                         [LMB_TANGENT] = {.data = &first->tangent, .stride = sizeof *first},
                                         [LMB_UV0] = {.data = first->uv, .stride = sizeof *first}},
                          .separate = to->desc.separate,
                          .indices.data = to->indices,
                          .index_count = to->index_count};
    return lmb_mesh_create(&desc, error);
}

lmb_mesh *lmb_mesh_create_shape(const lmb_shape_desc *desc, lmb_error *error) {
    builder to = {.desc = desc ? *desc : (lmb_shape_desc){0}};
    lmb_mesh *mesh = resolve(&to.desc, error) && make_room(&to, error) ? build(&to, error) : NULL;
    lmb_free(to.desc.context, to.vertices);
    lmb_free(to.desc.context, to.indices);
    return mesh;
}
