/* Closed surfaces round the shapes that have none of their own. */
#include "soft/island/hull.h"
#include "soft/lists.h"
#include "soft/rig_shape.h"

#include <string.h>

enum { BLOCK_CORNERS = 8, SPREADING_PASSES = 3, LIMB_POINTS = 27, LIMB_FACES = 48 };

/* Anticlockwise from outside. */
static const uint8_t BLOCK_SIDES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                          {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

/* Cells with the same number of corners each, and the cells round each particle. */
typedef struct cell_list {
    const uint32_t *corners;
    uint32_t count, width;
    lmb_buckets round; /* Places in `corners`. */
} cell_list;

static bool index_cells(cell_list *cells, const lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    return lmb_buckets_build(&cells->round, cells->corners, (size_t)cells->count * cells->width,
                             shape->view.particles.particle_count, scratch, error);
}

/* The corners of a cell other than `except` that has all these particles, or NULL. */
static const uint32_t *cell_with(const cell_list *cells, const uint32_t *particles, int count, const uint32_t *except) {
    for (uint32_t i = cells->round.first[particles[0]]; i < cells->round.first[particles[0] + 1]; i++) {
        const uint32_t *corners = cells->corners + (cells->round.items[i] - cells->round.items[i] % cells->width);
        int shared = 0;
        for (int p = 0; p < count; p++)
            for (uint32_t c = 0; c < cells->width; c++) shared += corners[c] == particles[p];
        if (shared == count && corners != except) return corners;
    }
    return NULL;
}

static void add_face(lmb_hull_draft *draft, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(draft->faces[draft->face_count++], (uint32_t[]){a, b, c}, sizeof *draft->faces);
}

static void add_quad(lmb_hull_draft *draft, const uint32_t quad[4]) {
    add_face(draft, quad[0], quad[1], quad[2]);
    add_face(draft, quad[0], quad[2], quad[3]);
}

static bool reserve(lmb_hull_draft *draft, uint32_t points, size_t faces, lmb_arena *scratch, lmb_error *error) {
    draft->point_count = points;
    draft->points = lmb_arena_allocate(scratch, points, sizeof *draft->points, error);
    draft->faces = lmb_arena_allocate(scratch, faces, sizeof *draft->faces, error);
    return draft->points && draft->faces;
}

bool lmb_wrap_tetrahedra(const lmb_rest_shape *shape, lmb_hull_draft *draft, lmb_arena *scratch, lmb_error *error) {
    static const uint8_t SIDES[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    const lmb_particles_desc *p = &shape->view.particles;
    cell_list cells = {.corners = p->tetrahedra, .count = p->tetrahedron_count, .width = 4};
    if (!index_cells(&cells, shape, scratch, error) ||
        !reserve(draft, p->particle_count, 4 * (size_t)cells.count, scratch, error))
        return false;
    for (uint32_t i = 0; i < p->particle_count; i++) draft->points[i] = lmb_at_particle(i);
    for (const uint32_t *c = cells.corners; c < cells.corners + 4 * (size_t)cells.count; c += 4) {
        bool mirrored = lmb_cell_determinant(p->positions, c) < 0;
        for (int s = 0; s < 4; s++) {
            uint32_t side[3] = {c[SIDES[s][0]], c[SIDES[s][1 + mirrored]], c[SIDES[s][2 - mirrored]]};
            if (!cell_with(&cells, side, 3, c)) add_face(draft, side[0], side[1], side[2]);
        }
    }
    return true;
}

bool lmb_wrap_particles(const lmb_rest_shape *shape, lmb_hull_form form, lmb_hull_draft *draft, lmb_arena *scratch,
                        lmb_error *error) {
    uint32_t count = shape->view.particles.particle_count;
    uint32_t faces = form == LMB_HULL_BALLS     ? count
                     : form == LMB_HULL_OUTLINE ? shape->view.outline_count
                                                : shape->gas.triangle_count;
    if (!reserve(draft, count, faces, scratch, error)) return false;
    for (uint32_t i = 0; i < count; i++) draft->points[i] = lmb_at_particle(i);
    for (size_t f = 0; f < faces; f++) {
        if (form == LMB_HULL_BALLS) {
            add_face(draft, (uint32_t)f, (uint32_t)f, (uint32_t)f);
        } else {
            const uint32_t *c = form == LMB_HULL_OUTLINE ? shape->view.outline + 2 * f : shape->gas.triangles + 3 * f;
            add_face(draft, c[0], c[1], c[form == LMB_HULL_OUTLINE ? 1 : 2]);
        }
    }
    return true;
}

static bool list_blocks(cell_list *blocks, const lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    const lmb_colors *colors = &shape->block_colors;
    uint32_t *corners = lmb_arena_allocate(scratch, colors->group_count, sizeof shape->blocks->corners, error);
    if (!corners) return false;
    *blocks = (cell_list){.corners = corners, .width = BLOCK_CORNERS};
    for (uint32_t g = 0; g < colors->group_count; g++)
        for (size_t lane = 0; lane < colors->lanes[g]; lane++, blocks->count++)
            for (int c = 0; c < BLOCK_CORNERS; c++) *corners++ = lmb_particle_index(shape->blocks[g].corners[c][lane]);
    return index_cells(blocks, shape, scratch, error);
}

/* The probe that a particle is drawn to. */
typedef struct landing {
    uint32_t probe; /* One more than its index; 0 for none. */
    float distance;
} landing;

static void offer(const lmb_rest_shape *shape, landing *landings, uint32_t particle, uint32_t probe) {
    lmb_vec3 at = lmb_embedded_at_rest(shape, &shape->probes[probe]);
    float distance = lmb_v3_length(lmb_v3_sub(at, shape->view.particles.positions[particle]));
    if (!landings[particle].probe || distance < landings[particle].distance)
        landings[particle] = (landing){probe + 1, distance};
}

/* Each particle takes the nearest probe in its own blocks, so that one leg's never lands on another. */
static void find_landings(const lmb_rest_shape *shape, const cell_list *blocks, const lmb_hull_draft *draft,
                          landing *landings) {
    for (uint32_t p = 0; p < shape->probe_count; p++) {
        const uint32_t *particles = shape->probes[p].particles;
        const uint32_t *block = particles[0] == particles[1] ? NULL : cell_with(blocks, particles, 4, NULL);
        for (int c = 0; block && c < BLOCK_CORNERS; c++) offer(shape, landings, block[c], p);
    }
    for (int pass = 0; pass < SPREADING_PASSES; pass++)
        for (uint32_t f = 0; f < draft->face_count; f++)
            for (int c = 0; c < 3; c++) {
                uint32_t to = draft->faces[f][c], from = draft->faces[f][(c + 1) % 3];
                if (!landings[to].probe && landings[from].probe) offer(shape, landings, to, landings[from].probe - 1);
            }
}

/* The outside of the cage is closed whatever holes the mesh has. It is shrunk onto the surface. */
bool lmb_wrap_cage(const lmb_rest_shape *shape, lmb_hull_draft *draft, lmb_arena *scratch, lmb_error *error) {
    uint32_t count = shape->view.particles.particle_count;
    const lmb_particles_desc *p = &shape->view.particles;
    cell_list blocks, cells = {.corners = p->tetrahedra, .count = p->tetrahedron_count, .width = 4};
    landing *landings = lmb_arena_allocate(scratch, count, sizeof *landings, error);
    if (!landings || !index_cells(&cells, shape, scratch, error) || !list_blocks(&blocks, shape, scratch, error) ||
        !reserve(draft, count, 12 * (size_t)blocks.count, scratch, error))
        return false;
    for (uint32_t b = 0; b < blocks.count; b++) {
        const uint32_t *c = blocks.corners + BLOCK_CORNERS * (size_t)b;
        for (int s = 0; s < 6; s++) {
            const uint8_t *side = BLOCK_SIDES[s];
            uint32_t quad[4] = {c[side[0]], c[side[1]], c[side[2]], c[side[3]]};
            if (cell_with(&blocks, quad, 4, c)) continue;
            /* It folds along the diagonal that the tetrahedra do. */
            bool as_listed = cell_with(&cells, quad, 3, NULL);
            add_quad(draft, as_listed ? quad : (uint32_t[]){quad[1], quad[2], quad[3], quad[0]});
        }
    }
    find_landings(shape, &blocks, draft, landings);
    for (uint32_t i = 0; i < count; i++)
        draft->points[i] = landings[i].probe ? shape->probes[landings[i].probe - 1] : lmb_at_particle(i);
    return true;
}

static const lmb_embedding *furthest_probe(const lmb_rest_shape *shape, uint32_t first, uint32_t end, lmb_vec3 way) {
    uint32_t best = first;
    for (uint32_t p = first + 1; p < end; p++)
        if (lmb_v3_dot(lmb_embedded_at_rest(shape, &shape->probes[p]), way) >
            lmb_v3_dot(lmb_embedded_at_rest(shape, &shape->probes[best]), way))
            best = p;
    return &shape->probes[best];
}

/* A cube of 3 × 3 × 3 points, each drawn to the limb's probe that is furthest that way. */
static void wrap_limb(const lmb_rest_shape *shape, uint32_t first, uint32_t end, lmb_hull_draft *draft, uint32_t base) {
    for (int i = 0; i < LIMB_POINTS; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        draft->points[base + (uint32_t)i] = *furthest_probe(shape, first, end, lmb_v3((float)x, (float)y, (float)z));
    }
    for (uint32_t octant = 0; octant < 8; octant++)
        for (uint32_t axis = 0; axis < 3; axis++) {
            uint32_t quad[4];
            for (int c = 0; c < 4; c++) {
                uint32_t corner = BLOCK_SIDES[2 * axis + (octant >> axis & 1)][c];
                quad[c] = base;
                for (uint32_t a = 0, stride = 1; a < 3; a++, stride *= 3)
                    quad[c] += stride * ((octant >> a & 1) + (corner >> a & 1));
            }
            add_quad(draft, quad);
        }
}

bool lmb_wrap_limbs(const lmb_rest_shape *shape, lmb_hull_draft *draft, lmb_arena *scratch, lmb_error *error) {
    uint32_t limbs = shape->view.particles.particle_count / LMB_BONE_PARTICLES;
    if (!reserve(draft, LIMB_POINTS * limbs, LIMB_FACES * (size_t)limbs, scratch, error)) return false;
    for (uint32_t first = 0, end = 0; first < shape->probe_count; first = end) {
        uint32_t limb = shape->probes[first].particles[0] / LMB_BONE_PARTICLES;
        while (end < shape->probe_count && shape->probes[end].particles[0] / LMB_BONE_PARTICLES == limb) end++;
        wrap_limb(shape, first, end, draft, LIMB_POINTS * limb);
    }
    return true;
}
