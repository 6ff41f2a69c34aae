#ifndef LMB_SOFT_STITCHES_H
#define LMB_SOFT_STITCHES_H

#include <limber/math.h>
#include <limber/support.h>

/* Adds edges between parts that touch but share no particle, such as a lid, a handle or an eye, so that they stay on.
 * `edges` must have room for one more per particle. */
bool lmb_stitch_parts(const lmb_vec3 *positions, uint32_t particle_count, lmb_bounds bounds, uint32_t (*edges)[2],
                      uint32_t *edge_count, lmb_arena *scratch, lmb_error *error);

#endif
