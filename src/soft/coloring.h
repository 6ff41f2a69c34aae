#ifndef LMB_SOFT_COLORING_H
#define LMB_SOFT_COLORING_H

#include "soft/shape.h"

/* Returns, from `scratch`, the colour of each of `count` constraints of `arity` particles. */
uint32_t *lmb_pick_colors(const uint32_t *particles, uint32_t count, size_t arity, uint32_t particle_count,
                          uint32_t *color_count, lmb_arena *scratch, lmb_error *error);

/* Colours `count` constraints of `arity` particles each, in groups of `width`, and fills `colors` from the shape's
 * arena. Returns, from `scratch`, the constraint in each lane of each group, or `LMB_NONE`. */
uint32_t *lmb_color_constraints(lmb_rest_shape *shape, const uint32_t *particles, uint32_t count, size_t arity,
                                uint32_t width, lmb_colors *colors, lmb_arena *scratch, lmb_error *error);

#endif
