#include "soft/tear/torn_shape.h"

/* So that a sliver on a lip has some mass. */
#define LEAST_AREA_SHARE 0.05f

/* Each set of corners is a particle. The first at each of the whole's keeps its number. */
static uint32_t *number_corners(const lmb_chart *chart, const uint8_t *cuts, uint32_t *count, lmb_arena *scratch,
                                lmb_error *error) {
    const lmb_particles_desc *p = &chart->whole->view.particles;
    uint32_t corner_count = 3 * p->triangle_count;
    uint32_t *sets = lmb_arena_copy(scratch, chart->glued, corner_count, sizeof *sets, error);
    uint32_t *numbers = sets ? lmb_arena_allocate(scratch, corner_count, sizeof *numbers, error) : NULL;
    if (!numbers) return NULL;
    lmb_chart_join_corners(chart, cuts, sets);
    *count = p->particle_count;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t root = lmb_sets_root(sets, corner), particle = p->triangles[corner];
        bool first = corner == chart->corners.items[chart->corners.first[particle]];
        numbers[corner] = first ? particle : root == corner ? (*count)++ : numbers[root];
    }
    return numbers;
}

static bool copy_particles(lmb_torn_shape *torn, const lmb_particles_desc *whole, lmb_error *error) {
    lmb_particles_desc *p = &torn->shape->view.particles;
    lmb_vec3 *positions = lmb_arena_allocate(&torn->shape->arena, p->particle_count, sizeof *positions, error);
    torn->whole_particle =
        positions ? lmb_arena_allocate(&torn->shape->arena, p->particle_count, sizeof(uint32_t), error) : NULL;
    if (!torn->whole_particle) return false;
    for (uint32_t i = 0; i < whole->particle_count; i++) torn->whole_particle[i] = i;
    for (size_t c = 0; c < 3 * (size_t)p->triangle_count; c++)
        torn->whole_particle[p->triangles[c]] = whole->triangles[c];
    for (uint32_t i = 0; i < p->particle_count; i++) positions[i] = whole->positions[torn->whole_particle[i]];
    p->positions = positions;
    return true;
}

/* Copies share their particle's mass by the area that each takes with it. */
static float *share_masses(const lmb_torn_shape *torn, const lmb_rest_shape *whole, lmb_arena *scratch,
                           lmb_error *error) {
    const lmb_particles_desc *p = &torn->shape->view.particles, *was = &whole->view.particles;
    float *masses = lmb_arena_allocate(&torn->shape->arena, p->particle_count, sizeof *masses, error);
    float *totals = masses ? lmb_arena_allocate(scratch, was->particle_count, sizeof *totals, error) : NULL;
    if (!totals) return NULL;
    float least = lmb_max(LEAST_AREA_SHARE * whole->area / (float)p->triangle_count, 1e-30f);
    for (size_t first = 0; first < 3 * (size_t)p->triangle_count; first += 3) {
        float area = lmb_max(lmb_face_area(p->positions, p->triangles + first), least);
        for (size_t c = first; c < first + 3; c++) {
            masses[p->triangles[c]] += area;
            totals[was->triangles[c]] += area;
        }
    }
    for (uint32_t i = 0; i < p->particle_count; i++) {
        uint32_t source = torn->whole_particle[i];
        masses[i] = (was->masses ? was->masses : whole->mass_share)[source] *
                    (totals[source] > 0 ? masses[i] / totals[source] : 1);
    }
    return masses;
}

static bool fill(lmb_torn_shape *torn, const lmb_chart *chart, lmb_arena *scratch, lmb_error *error) {
    const lmb_rest_shape *whole = chart->whole;
    lmb_rest_shape *shape = torn->shape;
    shape->view.bounds = whole->view.bounds;
    shape->joint_count = whole->joint_count;
    shape->part_count = whole->part_count;
    shape->first_vertex = whole->first_vertex;
    shape->rules = whole->rules;
    shape->own = whole->own;
    shape->spacing = whole->spacing;
    if (!copy_particles(torn, &whole->view.particles, error)) return false;
    lmb_shape_details details = {.relative_masses = share_masses(torn, whole, scratch, error)};
    if (whole->view.particles.masses) shape->view.particles.masses = details.relative_masses;
    /* It is finished as cloth, which holds no gas. */
    shape->view.kind = LMB_SOFT_CLOTH;
    if (!details.relative_masses || !lmb_torn_shape_constrain(shape, chart, &details, scratch, error) ||
        !lmb_torn_shape_embed(torn, chart, scratch, error) || !lmb_shape_finish(shape, &details, scratch, error))
        return false;
    shape->view.kind = whole->view.kind;
    /* The light particles on the lips must not raise the substeps of the whole body. */
    shape->edge_rate = whole->edge_rate;
    return true;
}

static bool build(lmb_torn_shape *torn, const lmb_chart *chart, const uint8_t *cuts, uint32_t unless_count,
                  lmb_arena *scratch, lmb_error *error) {
    uint32_t count, *triangles = number_corners(chart, cuts, &count, scratch, error);
    if (!triangles || count == unless_count) return triangles != NULL;
    if (count == chart->whole->view.particles.particle_count) {
        torn->shape = lmb_rest_shape_ref(chart->whole);
        return true;
    }
    torn->shape = lmb_shape_new(scratch->context, error);
    if (!torn->shape) return false;
    lmb_particles_desc *p = &torn->shape->view.particles;
    p->particle_count = count;
    p->triangle_count = chart->whole->view.particles.triangle_count;
    p->triangles = lmb_arena_copy(&torn->shape->arena, triangles, p->triangle_count, sizeof(uint32_t[3]), error);
    return p->triangles && fill(torn, chart, scratch, error);
}

bool lmb_torn_shape_build(lmb_torn_shape *torn, const lmb_chart *chart, const uint8_t *cuts, uint32_t unless_count,
                          lmb_error *error) {
    lmb_arena scratch = {.context = chart->context};
    *torn = (lmb_torn_shape){0};
    bool built = build(torn, chart, cuts, unless_count, &scratch, error);
    lmb_arena_clear(&scratch);
    if (built) return true;
    lmb_rest_shape_unref(torn->shape);
    torn->shape = NULL;
    return false;
}
