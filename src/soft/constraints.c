#include "soft/constraints.h"

#include "soft/coloring.h"

#include <stdlib.h>

/* A sliver's hinge would otherwise be far stiffer than the sheet round it. */
#define STIFFEST_HINGE 10.0f

/* The share of constraints that the automatic substeps hold fully. The rest, at corners and in slivers, come out a
 * little soft, which costs far less than holding them too. */
#define HELD_SHARE 0.9

/* One kind of constraint while it is being packed. */
typedef struct packing {
    lmb_rest_shape *shape;
    const uint32_t *particles;
    uint32_t count;
    size_t arity;
    uint32_t *order;
    float *rates;
} packing;

static void *start_packing(packing *pack, lmb_colors *colors, size_t group_size, lmb_arena *scratch, lmb_error *error) {
    pack->order = lmb_color_constraints(pack->shape, pack->particles, pack->count, pack->arity, colors, scratch, error);
    pack->rates = pack->order ? lmb_arena_allocate(scratch, pack->count, sizeof(float), error) : NULL;
    return pack->rates ? lmb_arena_allocate(&pack->shape->arena, colors->group_count, group_size, error) : NULL;
}

/* Fills in a lane's particles, and returns them; NULL for a spare lane. */
static const uint32_t *place(const packing *pack, size_t slot, uint32_t offsets[][LMB_GROUP]) {
    const uint32_t *own = pack->order[slot] == LMB_NONE ? NULL : pack->particles + pack->order[slot] * pack->arity;
    for (size_t i = 0; i < pack->arity; i++)
        offsets[i][slot % LMB_GROUP] = lmb_particle_offset(own ? own[i] : pack->shape->view.particles.particle_count);
    return own;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float held_rate(const packing *pack) {
    if (!pack->count) return 0;
    qsort(pack->rates, pack->count, sizeof(float), compare_floats);
    return pack->rates[(uint32_t)(pack->count * HELD_SHARE)];
}

static bool group_edges(lmb_rest_shape *shape, const float *weights, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    packing pack = {.shape = shape, .particles = p->edges, .count = p->edge_count, .arity = 2};
    shape->edges = start_packing(&pack, &shape->edge_colors, sizeof *shape->edges, scratch, error);
    if (!shape->edges) return false;
    for (size_t slot = 0; slot / LMB_GROUP < shape->edge_colors.group_count; slot++) {
        lmb_edge_group *group = &shape->edges[slot / LMB_GROUP];
        const uint32_t *ends = place(&pack, slot, group->ends);
        if (!ends) continue;
        float weight = weights ? weights[pack.order[slot]] : 1;
        group->length[slot % LMB_GROUP] = lmb_v3_length(lmb_v3_sub(p->positions[ends[1]], p->positions[ends[0]]));
        group->weight[slot % LMB_GROUP] = weight;
        pack.rates[pack.order[slot]] = weight / shape->mass_share[ends[0]] + weight / shape->mass_share[ends[1]];
    }
    shape->edge_rate = held_rate(&pack);
    return true;
}

/* A hinge of length e between triangles of area A and B stands for a strip of sheet, and needs a stiffness of
 * e² / (A + B) times the sheet's rigidity to store the same energy when both are rolled up. */
static bool group_bends(lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    packing pack = {.shape = shape, .particles = p->bends, .count = p->bend_count, .arity = 4};
    shape->bends = start_packing(&pack, &shape->bend_colors, sizeof *shape->bends, scratch, error);
    if (!shape->bends) return false;
    for (size_t slot = 0; slot / LMB_GROUP < shape->bend_colors.group_count; slot++) {
        lmb_bend_group *group = &shape->bends[slot / LMB_GROUP];
        const uint32_t *c = place(&pack, slot, group->corners);
        if (!c) continue;
        const lmb_vec3 *x = p->positions;
        lmb_vec3 hinge = lmb_v3_sub(x[c[1]], x[c[0]]);
        lmb_vec3 near = lmb_face_vector(x[c[0]], x[c[1]], x[c[2]]), far = lmb_face_vector(x[c[0]], x[c[3]], x[c[1]]);
        float weight = 2 * lmb_v3_dot(hinge, hinge) / (lmb_v3_length(near) + lmb_v3_length(far));
        near = lmb_v3_unit(near);
        far = lmb_v3_unit(far);
        group->cosine[slot % LMB_GROUP] = lmb_v3_dot(near, far);
        group->sine[slot % LMB_GROUP] = lmb_v3_dot(lmb_v3_cross(far, near), lmb_v3_unit(hinge));
        group->weight[slot % LMB_GROUP] = lmb_min(weight, STIFFEST_HINGE);
    }
    return true;
}

lmb_cell_mobility lmb_measure_mobility(const lmb_cell_group *group, size_t lane, const double inverse_masses[4]) {
    double dots[4][4] = {{0}}; /* Between the four gradients, the first being minus the sum of the others. */
    for (int i = 1; i < 4; i++) {
        for (int j = 1; j < 4; j++) {
            dots[i][j] = group->metric[lmb_metric_row(i - 1, j - 1)][lane];
            dots[0][j] -= dots[i][j];
            dots[i][0] -= dots[i][j];
            dots[0][0] += dots[i][j];
        }
    }
    double trace = 0, squares = 0;
    for (int i = 0; i < 4; i++) {
        trace += inverse_masses[i] * dots[i][i];
        for (int j = 0; j < 4; j++) squares += inverse_masses[i] * inverse_masses[j] * dots[i][j] * dots[i][j];
    }
    /* No one of three numbers is further above their mean than √2 standard deviations. */
    double variance = squares / 3 - trace * trace / 9;
    return (lmb_cell_mobility){trace, trace / 3 + (variance > 0 ? sqrt(2 * variance) : 0)};
}

static void measure_cell(lmb_cell_group *group, size_t lane, const lmb_vec3 *x, const uint32_t c[4], float fill) {
    static const int pairs[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    float determinant = lmb_cell_determinant(x, c);
    lmb_vec3 gradients[3];
    for (int i = 0; i < 3; i++)
        gradients[i] =
            lmb_v3_scale(lmb_face_vector(x[c[0]], x[c[(i + 1) % 3 + 1]], x[c[(i + 2) % 3 + 1]]), 1 / determinant);
    for (int i = 0; i < 6; i++) group->metric[i][lane] = lmb_v3_dot(gradients[pairs[i][0]], gradients[pairs[i][1]]);
    group->inverse_determinant[lane] = 1 / determinant;
    group->volume[lane] = fabsf(determinant) / 6 * fill;
}

static bool group_cells(lmb_rest_shape *shape, const float *fill, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    packing pack = {.shape = shape, .particles = p->tetrahedra, .count = p->tetrahedron_count, .arity = 4};
    shape->cells = start_packing(&pack, &shape->cell_colors, sizeof *shape->cells, scratch, error);
    if (!shape->cells) return false;
    for (size_t slot = 0; slot / LMB_GROUP < shape->cell_colors.group_count; slot++) {
        lmb_cell_group *group = &shape->cells[slot / LMB_GROUP];
        const uint32_t *corners = place(&pack, slot, group->corners);
        if (!corners) continue;
        size_t lane = slot % LMB_GROUP;
        measure_cell(group, lane, p->positions, corners, fill ? fill[pack.order[slot]] : 1);
        double inverse_masses[4];
        for (int i = 0; i < 4; i++) inverse_masses[i] = 1.0 / shape->mass_share[corners[i]];
        pack.rates[pack.order[slot]] =
            (float)(group->volume[lane] * lmb_measure_mobility(group, lane, inverse_masses).total);
    }
    shape->cell_rate = held_rate(&pack);
    return true;
}

bool lmb_group_constraints(lmb_rest_shape *shape, const lmb_shape_details *details, lmb_arena *scratch,
                           lmb_error *error) {
    return group_edges(shape, details->edge_weights, scratch, error) && group_bends(shape, scratch, error) &&
           group_cells(shape, details->cell_fill, scratch, error);
}
