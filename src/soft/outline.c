#include "soft/outline.h"

#include "soft/lists.h"
#include "soft/sides.h"

/* The sharpest corner can then get about half a percent of the size in between two probes. */
enum { PROBES_ACROSS = 100 };

typedef struct border {
    uint32_t *from, *to;
    uint32_t count;
} border;

/* The sides that only one triangle has, each with that triangle on its left, however it was wound. */
static bool find_border(const lmb_particles_desc *p, border *found, lmb_arena *scratch, lmb_error *error) {
    size_t side_count = 3 * (size_t)p->triangle_count;
    const lmb_side *sides = lmb_sort_sides(p->triangles, p->triangle_count, scratch, error);
    found->from = lmb_arena_allocate(scratch, side_count, 2 * sizeof(uint32_t), error);
    if (!sides || !found->from) return false;
    found->to = found->from + side_count;
    for (size_t first = 0, end; first < side_count; first = end) {
        end = lmb_edge_end(sides, first, side_count);
        if (end - first > 1) continue;
        lmb_side side = sides[first];
        bool rising = lmb_face_vector(p->positions[side.low], p->positions[side.high], p->positions[side.apex]).z > 0;
        found->from[found->count] = rising ? side.low : side.high;
        found->to[found->count++] = rising ? side.high : side.low;
    }
    return true;
}

/* `next` is, per particle, the first of the sides leaving it that has not been walked. */
static void walk_loops(const border *sides, const lmb_buckets *leaving, uint32_t *next, uint32_t *outline) {
    for (uint32_t s = 0; s < sides->count; s++) {
        for (uint32_t at = sides->from[s]; next[at] < leaving->first[at + 1];) {
            *outline++ = at;
            *outline++ = at = sides->to[leaving->items[next[at]++]];
        }
    }
}

static uint32_t probes_along(const lmb_rest_shape *shape, float size, const uint32_t ends[2]) {
    const lmb_vec3 *x = shape->view.particles.positions;
    return (uint32_t)(lmb_v3_length(lmb_v3_sub(x[ends[1]], x[ends[0]])) / size * PROBES_ACROSS) + 1;
}

static bool lay_probes(lmb_rest_shape *shape, float size, lmb_error *error) {
    const uint32_t *first = shape->view.outline, *end = first + 2 * (size_t)shape->view.outline_count;
    size_t count = shape->view.particles.particle_count;
    for (const uint32_t *side = first; side < end; side += 2) count += probes_along(shape, size, side);
    shape->probes = lmb_arena_allocate(&shape->arena, count, sizeof *shape->probes, error);
    if (!shape->probes) return false;
    for (uint32_t i = 0; i < shape->view.particles.particle_count; i++)
        shape->probes[shape->probe_count++] = (lmb_embedding){{i, i, i, i}, {1}};
    for (const uint32_t *side = first; side < end; side += 2) {
        for (uint32_t i = 1, steps = probes_along(shape, size, side); i < steps; i++) {
            float along = (float)i / (float)steps;
            shape->probes[shape->probe_count++] =
                (lmb_embedding){{side[0], side[1], side[0], side[0]}, {1 - along, along}};
        }
    }
    return true;
}

bool lmb_build_outline(lmb_rest_shape *shape, float size, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    border sides = {0};
    lmb_buckets leaving;
    if (!find_border(p, &sides, scratch, error) ||
        !lmb_buckets_build(&leaving, sides.from, sides.count, p->particle_count, scratch, error))
        return false;
    uint32_t *next = lmb_arena_copy(scratch, leaving.first, p->particle_count, sizeof *next, error);
    uint32_t *outline = lmb_arena_allocate(&shape->arena, sides.count, 2 * sizeof *outline, error);
    if (!next || !outline) return false;
    walk_loops(&sides, &leaving, next, outline);
    shape->view.outline = outline;
    shape->view.outline_count = sides.count;
    return lay_probes(shape, size, error);
}
