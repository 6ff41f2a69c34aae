#include "soft/constraints.h"

#include "soft/bends.h"
#include "soft/coloring.h"
#include "soft/runs.h"

#include <string.h>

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
    pack->order = lmb_color_constraints(pack->shape, pack->particles, pack->count, pack->arity, LMB_GROUP, colors,
                                        scratch, error);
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

/* Positive floats are ordered as their bits are, so the one of a given rank is found a byte at a time. */
static float held_rate(const packing *pack) {
    uint32_t rank = (uint32_t)(pack->count * HELD_SHARE), found = 0, known = 0;
    for (int shift = 24; pack->count && shift >= 0; shift -= 8) {
        uint32_t counts[256] = {0}, byte = 0;
        for (uint32_t i = 0, bits; i < pack->count; i++) {
            memcpy(&bits, &pack->rates[i], sizeof bits);
            if ((bits & known) == found) counts[bits >> shift & 255]++;
        }
        while (rank >= counts[byte]) rank -= counts[byte++];
        found |= byte << shift;
        known |= 255u << shift;
    }
    float rate;
    memcpy(&rate, &found, sizeof rate);
    return rate;
}

static void fill_edges(const packing *pack, const float *weights) {
    const lmb_rest_shape *shape = pack->shape;
    for (size_t slot = 0; slot / LMB_GROUP < shape->edge_colors.group_count; slot++) {
        lmb_edge_group *group = &shape->edges[slot / LMB_GROUP];
        const uint32_t *ends = place(pack, slot, group->ends);
        if (!ends) continue;
        const lmb_vec3 *x = shape->view.particles.positions;
        group->length[slot % LMB_GROUP] = lmb_v3_length(lmb_v3_sub(x[ends[1]], x[ends[0]]));
        group->weight[slot % LMB_GROUP] = weights ? weights[pack->order[slot]] : 1;
    }
}

static bool group_edges(lmb_rest_shape *shape, const float *weights, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    packing pack = {.shape = shape, .particles = p->edges, .count = p->edge_count, .arity = 2};
    bool *in_run = lmb_arena_allocate(scratch, p->edge_count, sizeof *in_run, error);
    uint32_t *others = lmb_arena_allocate(scratch, p->edge_count, sizeof(uint32_t[3]), error), other_count = 0;
    pack.rates = lmb_arena_allocate(scratch, p->edge_count, sizeof *pack.rates, error);
    if (!in_run || !others || !pack.rates || !lmb_find_runs(shape, weights, in_run, scratch, error)) return false;

    uint32_t(*other_ends)[2] = (uint32_t(*)[2])(others + p->edge_count);
    for (uint32_t e = 0; e < p->edge_count; e++) {
        const uint32_t *ends = p->edges + 2 * (size_t)e;
        float weight = weights ? weights[e] : 1;
        pack.rates[e] = weight / shape->mass_share[ends[0]] + weight / shape->mass_share[ends[1]];
        if (in_run[e]) continue;
        for (size_t end = 0; end < 2; end++) other_ends[other_count][end] = ends[end];
        others[other_count++] = e;
    }
    pack.order = lmb_color_constraints(shape, (uint32_t *)other_ends, other_count, 2, LMB_GROUP, &shape->edge_colors,
                                       scratch, error);
    shape->edges = pack.order
                       ? lmb_arena_allocate(&shape->arena, shape->edge_colors.group_count, sizeof *shape->edges, error)
                       : NULL;
    if (!shape->edges) return false;
    for (size_t slot = 0; slot / LMB_GROUP < shape->edge_colors.group_count; slot++)
        if (pack.order[slot] != LMB_NONE) pack.order[slot] = others[pack.order[slot]];
    fill_edges(&pack, weights);
    shape->edge_rate = held_rate(&pack);
    return true;
}

/* A hinge of length e between triangles of area A and B stands for a strip of sheet, and needs a stiffness of
 * e² / (A + B) times the sheet's rigidity to store the same energy when both are rolled up. */
static bool group_bends(lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    packing pack = {.shape = shape, .particles = p->bends, .count = p->bend_count, .arity = 4};
    pack.order =
        lmb_color_constraints(shape, p->bends, p->bend_count, 4, LMB_GROUP, &shape->bend_colors, scratch, error);
    lmb_bend_group *groups =
        pack.order ? lmb_arena_allocate(scratch, shape->bend_colors.group_count, sizeof *groups, error) : NULL;
    if (!groups) return false;
    for (size_t slot = 0; slot / LMB_GROUP < shape->bend_colors.group_count; slot++) {
        lmb_bend_group *group = &groups[slot / LMB_GROUP];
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
    return lmb_bends_adopt(shape, groups, scratch, error);
}

/* From the sum of the three eigenvalues and of their squares. None is further above the mean than √2 deviations. */
static lmb_cell_mobility mobility_from(double trace, double squares) {
    double variance = squares / 3 - trace * trace / 9;
    return (lmb_cell_mobility){trace, trace / 3 + (variance > 0 ? sqrt(2 * variance) : 0)};
}

lmb_cell_mobility lmb_tetrahedron_mobility(const lmb_cell_group *group, size_t lane, const double inverse_masses[4]) {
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
    return mobility_from(trace, squares);
}

lmb_cell_mobility lmb_block_mobility(const lmb_block_scales *scales, const double inverse_masses[8]) {
    double trace = 0, squares = 0;
    for (int entry = 0; entry < 9; entry++) {
        int a = entry / 3, b = entry % 3;
        double sum = 0;
        for (int c = 0; c < 8; c++) sum += (c >> a ^ c >> b) & 1 ? -inverse_masses[c] : inverse_masses[c];
        squares += sum * sum * scales->of_mode[1 << a] * scales->of_mode[1 << b];
        if (a == b) trace += sum * scales->of_mode[1 << a];
    }
    return mobility_from(trace, squares);
}

static void measure_cell(lmb_cell_group *group, size_t lane, const lmb_vec3 *x, const uint32_t c[4]) {
    static const int pairs[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    float determinant = lmb_cell_determinant(x, c);
    lmb_vec3 gradients[3];
    for (int i = 0; i < 3; i++)
        gradients[i] =
            lmb_v3_scale(lmb_face_vector(x[c[0]], x[c[(i + 1) % 3 + 1]], x[c[(i + 2) % 3 + 1]]), 1 / determinant);
    for (int i = 0; i < 6; i++) group->metric[i][lane] = lmb_v3_dot(gradients[pairs[i][0]], gradients[pairs[i][1]]);
    group->inverse_determinant[lane] = 1 / determinant;
    group->volume[lane] = fabsf(determinant) / 6;
}

static bool note_slots(const packing *pack, const lmb_colors *colors, lmb_error *error) {
    uint32_t *slots = pack->shape->cell_slots =
        lmb_arena_allocate(&pack->shape->arena, pack->count, sizeof *slots, error);
    for (uint32_t slot = 0; slots && slot / LMB_GROUP < colors->group_count; slot++)
        if (pack->order[slot] != LMB_NONE) slots[pack->order[slot]] = slot;
    return slots != NULL;
}

static bool group_cells(lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    packing pack = {.shape = shape, .particles = p->tetrahedra, .count = p->tetrahedron_count, .arity = 4};
    shape->cells = start_packing(&pack, &shape->cell_colors, sizeof *shape->cells, scratch, error);
    if (!shape->cells || !note_slots(&pack, &shape->cell_colors, error)) return false;
    for (size_t slot = 0; slot / LMB_GROUP < shape->cell_colors.group_count; slot++) {
        lmb_cell_group *group = &shape->cells[slot / LMB_GROUP];
        const uint32_t *corners = place(&pack, slot, group->corners);
        if (!corners) continue;
        size_t lane = slot % LMB_GROUP;
        measure_cell(group, lane, p->positions, corners);
        double inverse_masses[4];
        for (int i = 0; i < 4; i++) inverse_masses[i] = 1.0 / shape->mass_share[corners[i]];
        pack.rates[pack.order[slot]] =
            (float)(group->volume[lane] * lmb_tetrahedron_mobility(group, lane, inverse_masses).total);
    }
    shape->cell_rate = held_rate(&pack);
    return true;
}

/* A mode along one axis is four sides long. A bending mode of amplitude m strains a block by up to m / 4 of a side,
 * linearly across it, which averages a third of that squared. */
static lmb_block_scales block_scales(lmb_vec3 sides) {
    float x = 4 * sides.x, y = 4 * sides.y, z = 4 * sides.z;
    return (lmb_block_scales){{0, 1 / (x * x), 1 / (y * y), 1 / (3 * x * y), 1 / (z * z), 1 / (3 * x * z),
                               1 / (3 * y * z), 1 / (x * x + y * y + z * z)},
                              1 / (x * y * z)};
}

static bool group_blocks(lmb_rest_shape *shape, const lmb_shape_details *details, lmb_arena *scratch,
                         lmb_error *error) {
    packing pack = {.shape = shape,
                    .particles = details->blocks,
                    .count = shape->view.particles.tetrahedron_count / LMB_TETRAHEDRA_PER_BLOCK,
                    .arity = 8};
    shape->blocks = start_packing(&pack, &shape->block_colors, sizeof *shape->blocks, scratch, error);
    if (!shape->blocks || !note_slots(&pack, &shape->block_colors, error)) return false;
    lmb_vec3 sides = details->block_sides;
    shape->block_scales = block_scales(sides);
    for (size_t slot = 0; slot / LMB_GROUP < shape->block_colors.group_count; slot++) {
        lmb_block_group *group = &shape->blocks[slot / LMB_GROUP];
        const uint32_t *corners = place(&pack, slot, group->corners);
        if (!corners) continue;
        float volume =
            sides.x * sides.y * sides.z * details->cell_fill[LMB_TETRAHEDRA_PER_BLOCK * (size_t)pack.order[slot]];
        double inverse_masses[8];
        for (int c = 0; c < 8; c++) inverse_masses[c] = 1.0 / shape->mass_share[corners[c]];
        group->volume[slot % LMB_GROUP] = volume;
        pack.rates[pack.order[slot]] = (float)(volume * lmb_block_mobility(&shape->block_scales, inverse_masses).total);
    }
    shape->cell_rate = held_rate(&pack);
    return true;
}

bool lmb_group_constraints(lmb_rest_shape *shape, const lmb_shape_details *details, lmb_arena *scratch,
                           lmb_error *error) {
    return group_edges(shape, details->edge_weights, scratch, error) && group_bends(shape, scratch, error) &&
           (details->blocks ? group_blocks(shape, details, scratch, error) : group_cells(shape, scratch, error));
}
