/* A rest shape's lifetime, and the measures taken of it as a whole. */
#include "soft/shape.h"

#include "base/exact.h"
#include "soft/constraints.h"
#include "soft/gas.h"
#include "soft/island/hull.h"
#include "soft/rules.h"

/* A particle far lighter than its neighbours would set the substeps for the whole body. */
#define LIGHTEST_SHARE_OF_MEAN 0.2f

lmb_rest_shape *lmb_shape_new(const lmb_context *context, lmb_error *error) {
    static const lmb_soft_rules plain = {0};
    lmb_rest_shape *shape = lmb_allocate(context, 1, sizeof *shape, error);
    if (!shape) return NULL;
    shape->arena.context = shape->view.particles.context = context;
    shape->rules = &plain;
    return shape;
}

lmb_rest_shape *lmb_rest_shape_ref(const lmb_rest_shape *shape) {
    if (shape) lmb_count_reference(&shape->references);
    return (lmb_rest_shape *)shape;
}

void lmb_rest_shape_unref(const lmb_rest_shape *shape) {
    if (!shape || !lmb_drop_reference(&shape->references)) return;
    lmb_arena arena = shape->arena;
    lmb_arena_clear(&arena);
    lmb_free(arena.context, (void *)shape);
}

const lmb_rest_shape_view *lmb_rest_shape_data(const lmb_rest_shape *shape) { return &shape->view; }

const char *lmb_soft_kind_name(lmb_soft_kind kind) {
    static const char *const names[] = {"none", "jelly", "cloth", "balloon", "poke", "fluid", "rig", "flesh"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

/* Measures the cells and triangles, and gives each particle its part of whichever the shape is made of. */
static void measure_material(lmb_rest_shape *shape, const float *cell_fill) {
    const lmb_particles_desc *p = &shape->view.particles;
    double volume = 0, area = 0;
    for (uint32_t t = 0; t < p->tetrahedron_count; t++) {
        const uint32_t *corners = p->tetrahedra + 4 * (size_t)t;
        float own = fabsf(lmb_cell_determinant(p->positions, corners)) / 6 * (cell_fill ? cell_fill[t] : 1);
        for (int c = 0; c < 4; c++) shape->mass_share[corners[c]] += own;
        volume += own;
    }
    for (uint32_t t = 0; t < p->triangle_count; t++) {
        const uint32_t *corners = p->triangles + 3 * (size_t)t;
        float own = lmb_face_area(p->positions, corners);
        for (int c = 0; c < 3 && !p->tetrahedron_count; c++) shape->mass_share[corners[c]] += own;
        area += own;
    }
    shape->volume = (float)volume;
    shape->area = (float)area;
}

static double sum_of(const float *values, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += values[i];
    return sum;
}

static void share_mass(lmb_rest_shape *shape, const float *relative_masses) {
    const lmb_particles_desc *p = &shape->view.particles;
    float *share = shape->mass_share;
    if (p->masses) relative_masses = p->masses;
    float mean = (float)(sum_of(share, p->particle_count) / p->particle_count);
    float lightest = mean > 0 ? LIGHTEST_SHARE_OF_MEAN * mean : 1;
    for (uint32_t i = 0; i < p->particle_count; i++)
        share[i] = relative_masses ? relative_masses[i] : lmb_max(share[i], lightest);
    double total = sum_of(share, p->particle_count);
    for (uint32_t i = 0; i < p->particle_count; i++) share[i] = (float)(share[i] / total);
    if (p->masses) shape->given_mass = (float)total;
}

/* The eigenvalues of the mass's covariance, by the closed form for a symmetric 3×3 (Smith 1961). */
static lmb_vec3 principal_extents(const lmb_rest_shape *shape) {
    const lmb_particles_desc *p = &shape->view.particles;
    double mean[3] = {0}, c[3][3] = {{0}};
    for (uint32_t i = 0; i < p->particle_count; i++) {
        lmb_vec3 v = lmb_v3_sub(p->positions[i], p->positions[0]);
        double at[3] = {v.x, v.y, v.z};
        for (int j = 0; j < 3; j++) mean[j] += shape->mass_share[i] * at[j];
        for (int j = 0; j < 9; j++) c[j / 3][j % 3] += shape->mass_share[i] * at[j / 3] * at[j % 3];
    }
    for (int j = 0; j < 9; j++) c[j / 3][j % 3] -= mean[j / 3] * mean[j % 3];
    double middle = (c[0][0] + c[1][1] + c[2][2]) / 3, squares = 0, determinant = 0;
    for (int j = 0; j < 3; j++) c[j][j] -= middle;
    for (int j = 0; j < 9; j++) squares += c[j / 3][j % 3] * c[j / 3][j % 3];
    for (int j = 0; j < 3; j++)
        determinant += c[0][j] * (c[1][(j + 1) % 3] * c[2][(j + 2) % 3] - c[1][(j + 2) % 3] * c[2][(j + 1) % 3]);
    double spread = sqrt(squares / 6), cosine = spread > 0 ? determinant / (2 * spread * spread * spread) : 0;
    double angle = lmb_atan2(cosine * cosine < 1 ? sqrt(1 - cosine * cosine) : 0, cosine) / 3;
    float extents[3];
    for (int j = 0; j < 3; j++)
        extents[j] = sqrtf(12 * lmb_max((float)(middle + 2 * spread * lmb_cos(angle - j * 2 * LMB_PI / 3)), 0));
    return lmb_v3(extents[0], extents[1], extents[2]);
}

bool lmb_shape_finish(lmb_rest_shape *shape, const lmb_shape_details *details, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    shape->group_count = p->particle_count / LMB_GROUP + 1;
    shape->mass_share = lmb_arena_allocate(&shape->arena, shape->group_count, sizeof(float[LMB_GROUP]), error);
    if (!shape->mass_share) return false;
    measure_material(shape, details->cell_fill);
    share_mass(shape, details->relative_masses);

    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t i = 0; i < p->particle_count; i++) bounds = lmb_bounds_with_point(bounds, p->positions[i]);
    shape->size = lmb_bounds_size(bounds) > 0 ? lmb_bounds_size(bounds) : 1;
    shape->extents = principal_extents(shape);
    if (!shape->spacing) shape->spacing = shape->size / (float)lmb_cube_root(p->particle_count);

    bool may_hold_gas = p->triangle_count && shape->view.kind != LMB_SOFT_CLOTH;
    return lmb_group_constraints(shape, details, scratch, error) &&
           (!may_hold_gas || lmb_gas_shape_build(shape, scratch, error)) && lmb_hull_build(shape, scratch, error);
}
