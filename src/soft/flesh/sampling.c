/* Covers a skin with points that are closer together than the cage's cells. */
#include "soft/flesh/build.h"

/* Without a cell size: the skin's area in cells' faces, which gives a few hundred particles, and the bounds on that. */
#define DEFAULT_FACES 110
#define DEFAULT_FEWEST_CELLS_ALONG 8
#define DEFAULT_MOST_CELLS_ALONG 32
#define MOST_CELLS_ALONG 1e4f
#define SAMPLE_SPACING 0.5f  /* In cells. */
#define SEAM_TOLERANCE 1e-5f /* Of the size. */
#define SEAM_OVERLAP 0.9f
/* In cells' faces. It gives a vertex in no face, or in faces without area, a say where there is nothing else. */
#define LEAST_AREA 1e-6f

enum { MOST_SAMPLES_TRIED = 8 };

static bool refuse_cell(const lmb_flesh_cage *cage, lmb_error *error) {
    return LMB_FAIL(error, LMB_ERROR_LIMIT, "cell_size %g needs more particles than the limit for a skin %g m across",
                    cage->cell, cage->size);
}

/* Centred, so that a body's two sides get the same cells. It reaches past the vertices that are in no face too. */
static bool fit_lattice(lmb_flesh_cage *cage, const lmb_soft_surface *surface, lmb_error *error) {
    lmb_bounds bounds = lmb_positions_bounds(&surface->positions->x, 0, surface->vertex_count);
    double area = 0;
    for (size_t t = 0; t < surface->triangle_count; t++)
        area += lmb_face_area(surface->positions, surface->triangles + 3 * t);
    cage->size = lmb_bounds_size(surface->bounds);
    cage->cell = lmb_clamp((float)sqrt(area / DEFAULT_FACES), cage->size / DEFAULT_MOST_CELLS_ALONG,
                           cage->size / DEFAULT_FEWEST_CELLS_ALONG);
    if (surface->desc->cell_size) cage->cell = lmb_min(surface->desc->cell_size, cage->size);
    if (lmb_bounds_size(bounds) > MOST_CELLS_ALONG * cage->cell) return refuse_cell(cage, error);
    lmb_vec3 sides = lmb_v3_scale(lmb_v3_sub(bounds.max, bounds.min), 1 / cage->cell);
    lmb_vec3 cells = {floorf(sides.x + 1.01f), floorf(sides.y + 1.01f), floorf(sides.z + 1.01f)};
    cage->origin = lmb_v3_add_scaled(lmb_bounds_center(bounds), cells, -cage->cell / 2);
    return true;
}

static uint32_t count_divisions(const lmb_flesh_cage *cage, const lmb_soft_surface *surface, size_t triangle) {
    const uint32_t *corners = surface->triangles + 3 * triangle;
    float longest = 0;
    for (int c = 0; c < 3; c++)
        longest = lmb_max(longest, lmb_v3_length(lmb_v3_sub(surface->positions[corners[c]],
                                                            surface->positions[corners[(c + 1) % 3]])));
    return (uint32_t)(longest / (SAMPLE_SPACING * cage->cell)) + 1;
}

static bool allocate_samples(lmb_flesh_cage *cage, const lmb_soft_surface *surface, lmb_arena *scratch,
                             lmb_error *error) {
    uint64_t inner = 0, links = 0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        uint64_t n = count_divisions(cage, surface, t);
        inner += (n + 1) * (n + 2) / 2 - 3;
        links += n * (n + 1) / 2;
    }
    bool too_many = surface->desc->cell_size && inner > lmb_context_limits(scratch->context).particles;
    if (too_many || inner + surface->vertex_count > INT32_MAX / 8) return refuse_cell(cage, error);
    cage->samples = lmb_arena_allocate(scratch, (size_t)inner + surface->vertex_count, sizeof *cage->samples, error);
    cage->links = lmb_arena_allocate(scratch, (size_t)links, sizeof *cage->links, error);
    cage->sample_of = lmb_arena_allocate(scratch, surface->vertex_count, sizeof *cage->sample_of, error);
    return cage->samples && cage->links && cage->sample_of;
}

/* Per joint. A prop's joint that hangs straight from a bone with skin counts as that bone. NULL on failure. */
static uint32_t *find_bones(const lmb_soft_skin *skin, lmb_arena *scratch, lmb_error *error) {
    const lmb_joined_parts *parts = &skin->parts;
    const uint32_t *parents = skin->desc->joint_parents, count = skin->desc->joint_count;
    uint32_t *bones = lmb_arena_copy(scratch, skin->bones, count, sizeof *bones, error);
    bool *has_skin = lmb_arena_allocate(scratch, count, sizeof *has_skin, error);
    if (!bones || !has_skin) return NULL;
    for (uint32_t v = 0; v < parts->surface.vertex_count; v++)
        for (uint32_t i = 0; i < lmb_influence_count(&parts->influences, v) && !parts->is_prop[v]; i++)
            has_skin[bones[lmb_influences_of(&parts->influences, v)[i].joint]] = true;
    for (uint32_t j = 0; parents && j < count; j++)
        if (!has_skin[bones[j]] && parents[j] != LMB_NONE && has_skin[skin->bones[parents[j]]])
            bones[j] = skin->bones[parents[j]];
    return bones;
}

static lmb_skin_sample sample_at_vertex(const lmb_flesh_cage *cage, const lmb_joined_parts *parts,
                                        const uint32_t *bones, uint32_t v) {
    lmb_skin_sample sample = {.position = parts->surface.positions[v],
                              .area = LEAST_AREA * cage->cell * cage->cell,
                              .softness = parts->is_prop[v] ? 0 : parts->softness[v],
                              .is_prop = parts->is_prop[v]};
    const lmb_influence *influences = lmb_influences_of(&parts->influences, v);
    for (uint32_t i = 0; i < lmb_influence_count(&parts->influences, v); i++)
        lmb_blend_add_bone(&sample.blend, bones[influences[i].joint], influences[i].weight);
    return sample;
}

/* Vertices at one place make a seam only if the same bones move them. Otherwise they are two limbs that touch. */
static bool sample_vertices(lmb_flesh_cage *cage, const lmb_soft_skin *skin, lmb_arena *scratch, lmb_error *error) {
    uint32_t count = skin->parts.surface.vertex_count, place_count;
    uint32_t *place_of = lmb_arena_allocate(scratch, count, sizeof(uint32_t[3]), error);
    const uint32_t *bones = find_bones(skin, scratch, error);
    if (!place_of || !bones ||
        !lmb_weld(scratch->context, skin->parts.surface.positions, count, SEAM_TOLERANCE * cage->size, place_of,
                  &place_count, error))
        return false;
    uint32_t *latest = place_of + count, *earlier = latest + count; /* A list of samples for each place. */
    for (uint32_t p = 0; p < place_count; p++) latest[p] = LMB_NONE;
    for (uint32_t v = 0; v < count; v++) {
        lmb_skin_sample own = sample_at_vertex(cage, &skin->parts, bones, v);
        uint32_t s = latest[place_of[v]];
        for (int tries = 1; s != LMB_NONE && lmb_blend_overlap(&own.blend, &cage->samples[s].blend) < SEAM_OVERLAP;)
            s = tries++ < MOST_SAMPLES_TRIED ? earlier[s] : LMB_NONE;
        if (s == LMB_NONE) {
            s = cage->sample_count++;
            cage->samples[s] = own;
            earlier[s] = latest[place_of[v]];
            latest[place_of[v]] = s;
        }
        cage->samples[s].softness = lmb_min(cage->samples[s].softness, own.softness);
        cage->sample_of[v] = s;
    }
    return true;
}

/* A triangle cut into `n` rows. Its points are named by their steps towards the second and third corners. */
typedef struct face_grid {
    uint32_t corners[3], n, first_inner;
} face_grid;

static uint32_t grid_sample(const face_grid *grid, uint32_t i, uint32_t j) {
    if (j == grid->n) return grid->corners[2];
    if (j == 0) return i == 0 ? grid->corners[0] : i == grid->n ? grid->corners[1] : grid->first_inner + i - 1;
    return grid->first_inner + j * (2 * grid->n + 3 - j) / 2 + i - 2;
}

static lmb_skin_sample sample_within(const lmb_flesh_cage *cage, const face_grid *grid, uint32_t i, uint32_t j) {
    const uint32_t steps[3] = {grid->n - i - j, i, j};
    lmb_vec3 first = cage->samples[grid->corners[0]].position;
    lmb_skin_sample sample = {.position = first, .area = LEAST_AREA * cage->cell * cage->cell, .is_prop = true};
    for (int c = 0; c < 3; c++) {
        const lmb_skin_sample *corner = &cage->samples[grid->corners[c]];
        float share = (float)steps[c] / (float)grid->n;
        sample.position = lmb_v3_add_scaled(sample.position, lmb_v3_sub(corner->position, first), share);
        sample.softness += share * corner->softness;
        sample.is_prop &= corner->is_prop;
        lmb_blend_add(&sample.blend, &corner->blend, share);
    }
    return sample;
}

static void sample_face(lmb_flesh_cage *cage, const lmb_soft_surface *surface, size_t triangle) {
    const uint32_t *vertices = surface->triangles + 3 * triangle;
    face_grid grid = {{cage->sample_of[vertices[0]], cage->sample_of[vertices[1]], cage->sample_of[vertices[2]]},
                      count_divisions(cage, surface, triangle),
                      cage->sample_count};
    float area = 2 * lmb_face_area(surface->positions, vertices) / (float)((grid.n + 1) * (grid.n + 2));
    for (uint32_t j = 0; j <= grid.n; j++) {
        for (uint32_t i = 0; i + j <= grid.n; i++) {
            uint32_t s = grid_sample(&grid, i, j);
            if (s >= grid.first_inner) cage->samples[cage->sample_count++] = sample_within(cage, &grid, i, j);
            cage->samples[s].area += area;
            if (i + j == grid.n) continue;
            uint32_t *link = cage->links[cage->link_count++];
            link[0] = s, link[1] = grid_sample(&grid, i + 1, j), link[2] = grid_sample(&grid, i, j + 1);
        }
    }
}

bool lmb_flesh_sample(lmb_flesh_cage *cage, const lmb_soft_skin *skin, lmb_arena *scratch, lmb_error *error) {
    const lmb_soft_surface *surface = &skin->parts.surface;
    if (!fit_lattice(cage, surface, error) || !allocate_samples(cage, surface, scratch, error) ||
        !sample_vertices(cage, skin, scratch, error))
        return false;
    for (size_t t = 0; t < surface->triangle_count; t++) sample_face(cage, surface, t);
    return true;
}
