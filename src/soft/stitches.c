#include "soft/stitches.h"

#include "soft/lists.h"

enum {
    BINS_ACROSS = 20, /* A stitch is at most one bin long. */
    SIDE = BINS_ACROSS + 3,
    MOST_TRIED_PER_BIN = 64
};

typedef struct search {
    const lmb_vec3 *positions;
    uint32_t *parts;
    lmb_buckets bins;
    float reach;
} search;

static uint32_t nearest_in_another_part(const search *s, uint32_t particle, uint32_t own_bin) {
    uint32_t nearest = LMB_NONE;
    float least = s->reach;
    for (uint32_t n = 0; n < 27; n++) {
        uint32_t bin = own_bin + n % 3 + n / 3 % 3 * SIDE + n / 9 * SIDE * SIDE - (1 + SIDE + SIDE * SIDE);
        uint32_t end = s->bins.first[bin + 1], stride = (end - s->bins.first[bin]) / MOST_TRIED_PER_BIN + 1;
        for (uint32_t i = s->bins.first[bin]; i < end; i += stride) {
            uint32_t other = s->bins.items[i];
            if (s->parts[other] == s->parts[particle]) continue;
            float distance = lmb_v3_length(lmb_v3_sub(s->positions[other], s->positions[particle]));
            if (distance >= least) continue;
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

bool lmb_stitch_parts(const lmb_vec3 *positions, uint32_t particle_count, lmb_bounds bounds, uint32_t (*edges)[2],
                      uint32_t *edge_count, lmb_arena *scratch, lmb_error *error) {
    search s = {.positions = positions, .reach = lmb_bounds_size(bounds) / BINS_ACROSS};
    s.parts = lmb_sets_new(scratch, particle_count, error);
    if (!s.parts) return false;
    uint32_t part_count = particle_count;
    for (uint32_t e = 0; e < *edge_count; e++) part_count -= lmb_sets_join(s.parts, edges[e][0], edges[e][1]);
    if (part_count == 1) return true;
    uint32_t *bin_of = lmb_arena_allocate(scratch, particle_count, sizeof *bin_of, error);
    if (!bin_of) return false;
    for (uint32_t i = 0; i < particle_count; i++) {
        s.parts[i] = lmb_sets_root(s.parts, i);
        lmb_vec3 at = lmb_v3_scale(lmb_v3_sub(positions[i], bounds.min), 1 / s.reach);
        bin_of[i] = (uint32_t)at.x + 1 + ((uint32_t)at.y + 1 + ((uint32_t)at.z + 1) * SIDE) * SIDE;
    }
    if (!lmb_buckets_build(&s.bins, bin_of, particle_count, SIDE * SIDE * SIDE, scratch, error)) return false;
    for (uint32_t i = 0; i < particle_count; i++) {
        uint32_t other = nearest_in_another_part(&s, i, bin_of[i]);
        if (other == LMB_NONE) continue;
        edges[*edge_count][0] = i;
        edges[(*edge_count)++][1] = other;
    }
    return true;
}
