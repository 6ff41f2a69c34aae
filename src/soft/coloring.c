#include "soft/coloring.h"

#include "soft/lists.h"

/* The 64 colours from `first` on that a particle has used. All those before count as used. */
typedef struct palette {
    uint64_t used;
    uint32_t first;
} palette;

/* Each constraint takes the first colour that its particles have free. A hub with more than 64 constraints moves its
 * neighbours on to the next 64 colours, so nothing is ever left to solve serially and the cost stays linear. */
static uint32_t take_color(palette *palettes, const uint32_t *particles, size_t arity) {
    uint32_t first = 0, bit = 0;
    uint64_t used = 0;
    for (size_t i = 0; i < arity; i++)
        if (palettes[particles[i]].first > first) first = palettes[particles[i]].first;
    for (size_t i = 0; i < arity; i++)
        if (palettes[particles[i]].first == first) used |= palettes[particles[i]].used;
    if (used == UINT64_MAX) {
        first += 64;
        used = 0;
    }
    while (used >> bit & 1) bit++;
    for (size_t i = 0; i < arity; i++) {
        palette *own = &palettes[particles[i]];
        *own = (palette){(own->first == first ? own->used : 0) | UINT64_C(1) << bit, first};
    }
    return first + bit;
}

uint32_t *lmb_pick_colors(const uint32_t *particles, uint32_t count, size_t arity, uint32_t particle_count,
                          uint32_t *color_count, lmb_arena *scratch, lmb_error *error) {
    palette *palettes = lmb_arena_allocate(scratch, particle_count, sizeof *palettes, error);
    uint32_t *color_of = palettes ? lmb_arena_allocate(scratch, count, sizeof *color_of, error) : NULL;
    *color_count = 0;
    for (uint32_t i = 0; color_of && i < count; i++) {
        color_of[i] = take_color(palettes, particles + i * arity, arity);
        if (color_of[i] >= *color_count) *color_count = color_of[i] + 1;
    }
    return color_of;
}

uint32_t *lmb_color_constraints(lmb_rest_shape *shape, const uint32_t *particles, uint32_t count, size_t arity,
                                uint32_t width, lmb_colors *colors, lmb_arena *scratch, lmb_error *error) {
    const uint32_t *color_of =
        lmb_pick_colors(particles, count, arity, shape->view.particles.particle_count, &colors->count, scratch, error);
    if (!color_of) return NULL;
    lmb_buckets by_color;
    if (!lmb_buckets_build(&by_color, color_of, count, colors->count, scratch, error)) return NULL;
    colors->first_group = lmb_arena_allocate(&shape->arena, (size_t)colors->count + 1, sizeof(uint32_t), error);
    if (!colors->first_group) return NULL;
    for (uint32_t c = 0; c < colors->count; c++) {
        colors->group_count += (by_color.first[c + 1] - by_color.first[c] + width - 1) / width;
        colors->first_group[c + 1] = colors->group_count;
    }
    colors->lanes = lmb_arena_allocate(&shape->arena, colors->group_count, 1, error);
    if (!colors->lanes) return NULL;
    uint32_t *order = lmb_arena_allocate(scratch, colors->group_count, width * sizeof *order, error);
    for (uint32_t c = 0; order && c < colors->count; c++) {
        uint32_t next = by_color.first[c];
        for (size_t slot = colors->first_group[c] * (size_t)width; slot / width < colors->first_group[c + 1]; slot++) {
            order[slot] = next < by_color.first[c + 1] ? by_color.items[next++] : LMB_NONE;
            colors->lanes[slot / width] += order[slot] != LMB_NONE;
        }
    }
    return order;
}
