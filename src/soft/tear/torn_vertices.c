/* The drawn surface of a torn sheet. A vertex is copied for each lip that its faces are on. */
#include "soft/fans.h"
#include "soft/tear/torn_shape.h"

typedef struct copy {
    uint32_t source;
    uint32_t place; /* Its particle, or its triangle if it rides inside one; `LMB_NONE` until a face takes it. */
    uint32_t next;  /* Of the same source, or 0. */
} copy;

typedef struct splitting {
    const lmb_chart *chart;
    const uint32_t *triangles; /* The torn ones. */
    copy *copies;
    uint32_t count;
} splitting;

static bool still_joined(const splitting *s, uint32_t one, uint32_t other) {
    return lmb_shared_corners(s->triangles, one, other) ==
           lmb_shared_corners(s->chart->whole->view.particles.triangles, one, other);
}

/* The copy of the vertex for a face that goes with triangle `home`. */
static uint32_t copy_for(splitting *s, uint32_t vertex, uint32_t home) {
    bool inside = s->chart->vertex_homes[vertex] != LMB_NONE;
    uint32_t place = home;
    if (!inside) {
        uint32_t particle = s->chart->whole->view.embedding[vertex].particles[0];
        uint32_t corner = home == LMB_NONE ? LMB_NONE : lmb_chart_corner(s->chart, home, particle);
        if (corner == LMB_NONE) return vertex;
        place = s->triangles[corner];
    }
    if (s->copies[vertex].place == LMB_NONE) s->copies[vertex].place = place;
    for (uint32_t v = vertex;; v = s->copies[v].next) {
        if (inside ? still_joined(s, s->copies[v].place, home) : s->copies[v].place == place) return v;
        if (s->copies[v].next) continue;
        s->copies[v].next = s->count;
        s->copies[s->count++] = (copy){vertex, place, 0};
    }
}

/* A vertex that has crossed to a neighbouring triangle lies just outside it. */
static lmb_embedding embed_beside(const splitting *s, const lmb_embedding *was, size_t triangle) {
    const lmb_vec3 *x = s->chart->whole->view.particles.positions;
    const uint32_t *c = s->chart->whole->view.particles.triangles + 3 * triangle, *now = s->triangles + 3 * triangle;
    lmb_vec3 point = {0, 0, 0}, normal = lmb_face_vector(x[c[0]], x[c[1]], x[c[2]]);
    for (int i = 0; i < 4; i++)
        point = lmb_v3_add_scaled(point, lmb_v3_sub(x[was->particles[i]], x[c[0]]), was->weights[i]);
    float squared = lmb_v3_dot(normal, normal), scale = squared > 1e-30f ? 1 / squared : 0;
    float v = lmb_v3_dot(lmb_v3_cross(point, lmb_v3_sub(x[c[2]], x[c[0]])), normal) * scale;
    float w = lmb_v3_dot(lmb_v3_cross(lmb_v3_sub(x[c[1]], x[c[0]]), point), normal) * scale;
    return (lmb_embedding){{now[0], now[1], now[2], now[0]}, {1 - v - w, v, w, 0}};
}

static lmb_embedding embed_copy(const splitting *s, copy own) {
    lmb_embedding at = s->chart->whole->view.embedding[own.source];
    uint32_t home = s->chart->vertex_homes[own.source];
    if (own.place == LMB_NONE) return at;
    if (home != LMB_NONE && own.place != home) return embed_beside(s, &at, own.place);
    for (int i = 0; i < 4; i++) {
        uint32_t corner = home == LMB_NONE ? LMB_NONE : lmb_chart_corner(s->chart, home, at.particles[i]);
        at.particles[i] = corner == LMB_NONE ? (home == LMB_NONE ? own.place : at.particles[0]) : s->triangles[corner];
    }
    return at;
}

static bool split_vertices(splitting *s, lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    const lmb_rest_shape *whole = s->chart->whole;
    size_t corner_count = 3 * (size_t)whole->face_count;
    uint32_t *faces = lmb_arena_allocate(&shape->arena, corner_count, sizeof *faces, error);
    s->count = whole->view.vertex_count;
    s->copies = faces ? lmb_arena_allocate(scratch, s->count + corner_count, sizeof *s->copies, error) : NULL;
    if (!s->copies) return false;
    for (uint32_t v = 0; v < s->count; v++) s->copies[v] = (copy){v, s->chart->vertex_homes[v], 0};
    for (size_t c = 0; c < corner_count; c++) faces[c] = copy_for(s, whole->faces[c], s->chart->face_homes[c / 3]);
    shape->faces = faces;
    shape->face_count = whole->face_count;
    return true;
}

/* For a shape whose vertices are its particles. */
static bool list_particles(splitting *s, const lmb_torn_shape *torn, lmb_arena *scratch, lmb_error *error) {
    s->count = torn->shape->view.particles.particle_count;
    s->copies = lmb_arena_allocate(scratch, s->count, sizeof *s->copies, error);
    for (uint32_t i = 0; s->copies && i < s->count; i++) s->copies[i] = (copy){torn->whole_particle[i], i, 0};
    return s->copies != NULL;
}

/* Each lip has fans of its own, which turn the authored directions. */
static bool shade(const lmb_torn_shape *torn, const lmb_rest_shape *whole, lmb_arena *scratch, lmb_error *error) {
    lmb_rest_shape *shape = torn->shape;
    uint32_t count = shape->view.vertex_count;
    shape->normals = whole->normals ? lmb_arena_allocate(&shape->arena, count, sizeof(lmb_vec3), error) : NULL;
    shape->tangents = whole->tangents ? lmb_arena_allocate(&shape->arena, count, sizeof(lmb_vec4), error) : NULL;
    shape->rider_count = whole->rider_count;
    shape->riders = lmb_arena_copy(&shape->arena, whole->riders, whole->rider_count, sizeof(lmb_rider), error);
    if (!shape->riders || !shape->normals != !whole->normals || !shape->tangents != !whole->tangents) return false;
    for (uint32_t v = 0; v < count; v++) {
        if (whole->normals) shape->normals[v] = whole->normals[torn->whole_vertex[v]];
        if (whole->tangents) shape->tangents[v] = whole->tangents[torn->whole_vertex[v]];
    }
    lmb_soft_surface surface = {.triangles = shape->faces, .vertex_count = count, .triangle_count = shape->face_count};
    return !whole->fan_of || (lmb_leave_frames(shape, whole, torn->whole_vertex, scratch, error) &&
                              lmb_build_fans(shape, &surface, scratch, error));
}

bool lmb_torn_shape_embed(lmb_torn_shape *torn, const lmb_chart *chart, lmb_arena *scratch, lmb_error *error) {
    lmb_rest_shape *shape = torn->shape;
    splitting s = {.chart = chart, .triangles = shape->view.particles.triangles};
    if (!(chart->whole->faces ? split_vertices(&s, shape, scratch, error) : list_particles(&s, torn, scratch, error)))
        return false;
    lmb_embedding *embedding = lmb_arena_allocate(&shape->arena, s.count, sizeof *embedding, error);
    torn->whole_vertex = embedding ? lmb_arena_allocate(&shape->arena, s.count, sizeof(uint32_t), error) : NULL;
    if (!torn->whole_vertex) return false;
    for (uint32_t v = 0; v < s.count; v++) {
        torn->whole_vertex[v] = s.copies[v].source;
        embedding[v] = embed_copy(&s, s.copies[v]);
    }
    shape->view.embedding = embedding;
    shape->view.vertex_count = s.count;
    return shade(torn, chart->whole, scratch, error);
}
