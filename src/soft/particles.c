/* Rest shapes from the caller's own particles and constraints. */
#include "base/check.h"
#include "soft/shape.h"

/* Volume ÷ the longest edge cubed; a regular tetrahedron has 0.118. */
#define FLATTEST_CELL 1e-6f

static bool check_particles(const lmb_particles_desc *desc, lmb_error *error) {
    uint32_t limit = lmb_context_limits(desc->context).particles;
    if (!desc->particle_count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "particle_count is 0; a shape needs one");
    if (desc->particle_count > limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "particle_count is %u; the limit is %u", desc->particle_count, limit);
    if (!lmb_check_list("positions", desc->positions, desc->particle_count, error)) return false;
    for (uint32_t i = 0; i < desc->particle_count; i++) {
        if (lmb_check_vec3("its position", desc->positions[i], LMB_LARGEST_COORDINATE, error) &&
            (!desc->masses || lmb_check_range("its mass", desc->masses[i], 1e-15f, 1e15f, error)))
            continue;
        lmb_error_prefix(error, "particle %u", i);
        return false;
    }
    return true;
}

/* Checks a list of constraints and replaces the caller's pointer with the shape's own copy. */
static bool adopt_list(lmb_rest_shape *shape, const char *field, const uint32_t **list, uint32_t count, size_t arity,
                       lmb_error *error) {
    if (!lmb_check_list(field, *list, count, error)) return false;
    for (size_t i = 0; i < count * arity; i++) {
        if ((*list)[i] >= shape->view.particles.particle_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s[%zu] names particle %u of %u", field, i / arity, (*list)[i],
                            shape->view.particles.particle_count);
        for (size_t before = i - i % arity; before < i; before++)
            if ((*list)[before] == (*list)[i])
                return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s[%zu] names particle %u twice", field, i / arity,
                                (*list)[i]);
    }
    *list = lmb_arena_copy(&shape->arena, *list, count, arity * sizeof **list, error);
    return *list != NULL;
}

static bool check_rest_geometry(const lmb_particles_desc *p, lmb_error *error) {
    for (uint32_t t = 0; t < p->tetrahedron_count; t++) {
        const uint32_t *c = p->tetrahedra + 4 * (size_t)t;
        float longest = 0;
        for (int i = 0; i < 16; i++)
            longest = lmb_max(longest, lmb_v3_length(lmb_v3_sub(p->positions[c[i / 4]], p->positions[c[i % 4]])));
        if (!(fabsf(lmb_cell_determinant(p->positions, c)) / 6 > FLATTEST_CELL * longest * longest * longest))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                            "tetrahedra[%u] is flat: particles %u, %u, %u and %u lie in a plane", t, c[0], c[1], c[2],
                            c[3]);
    }
    for (uint32_t b = 0; b < p->bend_count; b++) {
        const uint32_t *c = p->bends + 4 * (size_t)b;
        if (!(lmb_face_area(p->positions, c) > 0 && lmb_face_area(p->positions, (uint32_t[]){c[0], c[1], c[3]}) > 0))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "bends[%u] has a triangle with no area", b);
    }
    return true;
}

static bool adopt_particles(lmb_rest_shape *shape, lmb_error *error) {
    lmb_particles_desc *p = &shape->view.particles;
    lmb_embedding *embedding = lmb_arena_allocate(&shape->arena, p->particle_count, sizeof *embedding, error);
    if (!embedding) return false;
    shape->view.embedding = embedding;
    shape->view.vertex_count = p->particle_count;
    shape->view.bounds = lmb_bounds_empty();
    for (uint32_t i = 0; i < p->particle_count; i++) {
        embedding[i] = (lmb_embedding){{i, i, i, i}, {1}};
        shape->view.bounds = lmb_bounds_with_point(shape->view.bounds, p->positions[i]);
    }
    if (p->masses) {
        p->masses = lmb_arena_copy(&shape->arena, p->masses, p->particle_count, sizeof(float), error);
        if (!p->masses) return false;
    }
    p->positions = lmb_arena_copy(&shape->arena, p->positions, p->particle_count, sizeof(lmb_vec3), error);
    return p->positions != NULL;
}

lmb_rest_shape *lmb_rest_shape_from_particles(const lmb_particles_desc *desc, lmb_error *error) {
    if (!lmb_check_list("desc", desc, 1, error) || !check_particles(desc, error)) return NULL;
    lmb_rest_shape *shape = lmb_shape_new(desc->context, error);
    if (!shape) return NULL;
    lmb_particles_desc *p = &shape->view.particles;
    *p = *desc;
    lmb_arena scratch = {.context = desc->context};
    bool built = adopt_list(shape, "edges", &p->edges, p->edge_count, 2, error) &&
                 adopt_list(shape, "bends", &p->bends, p->bend_count, 4, error) &&
                 adopt_list(shape, "tetrahedra", &p->tetrahedra, p->tetrahedron_count, 4, error) &&
                 adopt_list(shape, "triangles", &p->triangles, p->triangle_count, 3, error) &&
                 check_rest_geometry(p, error) && adopt_particles(shape, error) &&
                 lmb_shape_finish(shape, &(lmb_shape_details){0}, &scratch, error);
    lmb_arena_clear(&scratch);
    if (built) return shape;
    lmb_rest_shape_unref(shape);
    return NULL;
}
