/* Metaballs meshed into buffers of exactly the size that the mesher asks for. */
#ifndef TEST_SURFACE_MESHED_H
#define TEST_SURFACE_MESHED_H

#include <limber/surface.h>

/* Asks for the size with empty buffers, and tries again. Free the result even after a failure. */
bool try_meshing(const lmb_context *context, const lmb_metaballs_desc *desc, lmb_surface_buffers *out,
                 lmb_error *error);
lmb_surface_buffers meshed(const lmb_context *context, const lmb_metaballs_desc *desc);
void free_meshed(lmb_surface_buffers *out);

/* Within 1 of the origin, with radii between `least` and twice that. */
void scatter_balls(uint64_t seed, uint32_t count, float least, lmb_vec4 *balls, lmb_vec4 *colors);

#endif
