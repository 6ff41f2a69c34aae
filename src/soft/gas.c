/* Turns any triangles into a closed, outward-facing surface, and that into the walks of `lmb_gas_shape`. */
#include "soft/gas.h"

#include "soft/lists.h"
#include "soft/sides.h"

#include <string.h>

/* Volume ÷ area^1.5, of which a sphere has 0.094. */
#define LEAST_ROUNDNESS 1e-4

typedef struct hull {
    const lmb_particles_desc *source;
    const lmb_side *sides;
    size_t side_count;
    bool *flipped;       /* Per source triangle. */
    uint32_t *triangles; /* The source's, rewound, and then the caps over its holes. */
    size_t triangle_count;
} hull;

static void flip(uint32_t corners[3]) {
    uint32_t second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}

/* Each triangle is two members of the sets, itself and itself flipped; neighbours join those that agree. */
static bool wind_alike(hull *h, lmb_arena *scratch, lmb_error *error) {
    uint32_t *sets = lmb_sets_new(scratch, 2 * h->triangle_count, error);
    if (!sets) return false;
    for (size_t first = 0, end; first < h->side_count; first = end) {
        end = lmb_edge_end(h->sides, first, h->side_count);
        if (end - first != 2) continue;
        const lmb_side *a = &h->sides[first], *b = a + 1;
        uint32_t agreeing = 2 * b->triangle + (a->rising == b->rising);
        if (lmb_sets_root(sets, 2 * a->triangle) == lmb_sets_root(sets, agreeing ^ 1)) continue; /* A Möbius twist. */
        lmb_sets_join(sets, 2 * a->triangle, agreeing);
        lmb_sets_join(sets, 2 * a->triangle + 1, agreeing ^ 1);
    }
    for (uint32_t t = 0; t < h->triangle_count; t++) {
        h->flipped[t] = lmb_sets_root(sets, 2 * t) & 1;
        if (h->flipped[t]) flip(h->triangles + 3 * (size_t)t);
    }
    return true;
}

/* How many more triangles run along the edge from low to high than back. */
static int imbalance(const hull *h, size_t first, size_t end) {
    int sum = 0;
    for (size_t i = first; i < end; i++) sum += h->sides[i].rising != h->flipped[h->sides[i].triangle] ? 1 : -1;
    return sum;
}

/* Seals each hole with a fan from one of the particles on its rim. */
static bool cap_holes(hull *h, lmb_arena *scratch, lmb_error *error) {
    uint32_t *rims = lmb_sets_new(scratch, h->source->particle_count, error);
    if (!rims) return false;
    for (size_t first = 0, end; first < h->side_count; first = end) {
        end = lmb_edge_end(h->sides, first, h->side_count);
        if (imbalance(h, first, end)) lmb_sets_join(rims, h->sides[first].low, h->sides[first].high);
    }
    for (size_t first = 0, end; first < h->side_count; first = end) {
        end = lmb_edge_end(h->sides, first, h->side_count);
        const lmb_side *side = &h->sides[first];
        uint32_t hub = lmb_sets_root(rims, side->low);
        for (int open = imbalance(h, first, end); open && hub != side->low; open += open > 0 ? -1 : 1) {
            uint32_t *cap = h->triangles + 3 * h->triangle_count++;
            memcpy(cap, (uint32_t[]){hub, side->low, side->high}, 3 * sizeof *cap);
            if (open > 0) flip(cap);
        }
    }
    return true;
}

/* Flips each connected part that is inside out, and adds up their volumes. */
static bool face_outwards(hull *h, double *volume, lmb_arena *scratch, lmb_error *error) {
    uint32_t *parts = lmb_sets_new(scratch, h->source->particle_count, error);
    double *volumes = parts ? lmb_arena_allocate(scratch, h->source->particle_count, sizeof *volumes, error) : NULL;
    if (!volumes) return false;
    for (size_t i = 0; i < 3 * h->triangle_count; i++) lmb_sets_join(parts, h->triangles[i], h->triangles[i - i % 3]);
    for (size_t t = 0; t < h->triangle_count; t++) {
        const uint32_t *c = h->triangles + 3 * t;
        uint32_t part = lmb_sets_root(parts, c[0]);
        volumes[part] += lmb_cell_determinant(h->source->positions, (uint32_t[]){part, c[0], c[1], c[2]}) / 6.0;
    }
    for (size_t t = 0; t < h->triangle_count; t++)
        if (volumes[lmb_sets_root(parts, h->triangles[3 * t])] < 0) flip(h->triangles + 3 * t);
    for (uint32_t i = 0; i < h->source->particle_count; i++) *volume += fabs(volumes[i]);
    return true;
}

static uint32_t corner_after(const hull *h, uint32_t corner, uint32_t turns) {
    return h->triangles[corner - corner % 3 + (corner + turns) % 3];
}

/* Walks the far sides of the triangles round a particle, and returns the walk's length. On a closed surface they form
 * loops. Each loop after the first is reached from the start and left the same way, which encloses nothing.
 * `leaving` is per particle and `next` per corner: lists of the sides not yet walked, as one more than their corner. */
static uint32_t walk_round(const hull *h, const uint32_t *corners, uint32_t count, uint32_t *leaving, uint32_t *next,
                           uint32_t *walk) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = corner_after(h, corners[i], 1);
        next[corners[i]] = leaving[from];
        leaving[from] = corners[i] + 1;
    }
    uint32_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = corner_after(h, corners[i], 1);
        if (!leaving[at]) continue;
        walk[length++] = at;
        while (leaving[at]) {
            uint32_t corner = leaving[at] - 1;
            leaving[at] = next[corner];
            at = walk[length++] = corner_after(h, corner, 2);
        }
        if (at != walk[0]) walk[length++] = walk[0];
    }
    return length;
}

static bool build_walks(lmb_rest_shape *shape, const hull *h, lmb_arena *scratch, lmb_error *error) {
    uint32_t particle_count = h->source->particle_count;
    size_t corner_count = 3 * h->triangle_count;
    lmb_buckets round;
    if (!lmb_buckets_build(&round, h->triangles, corner_count, particle_count, scratch, error)) return false;
    uint32_t *leaving =
        lmb_arena_allocate(scratch, 2 * (size_t)particle_count + 4 * corner_count, sizeof *leaving, error);
    uint32_t *first_step = lmb_arena_allocate(&shape->arena, (size_t)shape->group_count + 1, sizeof *first_step, error);
    if (!leaving || !first_step) return false;
    uint32_t *lengths = leaving + particle_count, *next = lengths + particle_count, *walks = next + corner_count;
    for (uint32_t i = 0; i < particle_count; i++) {
        lengths[i] = walk_round(h, round.items + round.first[i], round.first[i + 1] - round.first[i], leaving, next,
                                walks + 3 * (size_t)round.first[i]);
        if (lengths[i] > first_step[i / LMB_GROUP + 1]) first_step[i / LMB_GROUP + 1] = lengths[i];
    }
    /* Four steps are taken and then twos, and the last one, back to the start, goes without saying. */
    for (uint32_t g = 0; g < shape->group_count; g++)
        first_step[g + 1] = first_step[g] + (first_step[g + 1] > 4 ? first_step[g + 1] / 2 * 2 : 4);
    shape->gas.steps =
        lmb_arena_allocate(&shape->arena, first_step[shape->group_count], sizeof *shape->gas.steps, error);
    if (!shape->gas.steps) return false;
    for (uint32_t i = 0; i < particle_count; i++) {
        const uint32_t *walk = walks + 3 * (size_t)round.first[i], *span = first_step + i / LMB_GROUP;
        for (uint32_t step = 0; lengths[i] && step < span[1] - span[0]; step++)
            shape->gas.steps[span[0] + step][i % LMB_GROUP] = lmb_particle_offset(walk[step < lengths[i] ? step : 0]);
    }
    shape->gas.first_step = first_step;
    return true;
}

bool lmb_gas_shape_build(lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    hull h = {.source = p, .side_count = 3 * (size_t)p->triangle_count, .triangle_count = p->triangle_count};
    h.sides = lmb_sort_sides(p->triangles, p->triangle_count, scratch, error);
    h.flipped = lmb_arena_allocate(scratch, h.triangle_count, sizeof *h.flipped, error);
    h.triangles = lmb_arena_allocate(scratch, h.triangle_count + h.side_count, sizeof(uint32_t[3]), error);
    if (!h.sides || !h.flipped || !h.triangles) return false;
    memcpy(h.triangles, p->triangles, h.side_count * sizeof(uint32_t));
    double volume = 0;
    if (!wind_alike(&h, scratch, error) || !cap_holes(&h, scratch, error) ||
        !face_outwards(&h, &volume, scratch, error))
        return false;
    if (!(volume > LEAST_ROUNDNESS * shape->area * sqrtf(shape->area))) return true;
    shape->gas.volume = (float)volume;
    shape->gas.triangles = lmb_arena_copy(&shape->arena, h.triangles, h.triangle_count, sizeof(uint32_t[3]), error);
    shape->gas.triangle_count = (uint32_t)h.triangle_count;
    return shape->gas.triangles && build_walks(shape, &h, scratch, error);
}
