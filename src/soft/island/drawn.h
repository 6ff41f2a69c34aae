/* Makes a cage's hull answer for the mesh that is drawn. */
#ifndef LMB_SOFT_ISLAND_DRAWN_H
#define LMB_SOFT_ISLAND_DRAWN_H

#include "soft/surface.h"

/* Once the shape is finished. `embedding` is per vertex. */
bool lmb_hull_fit_to_mesh(lmb_rest_shape *shape, const lmb_soft_surface *surface, const lmb_embedding *embedding,
                          lmb_arena *scratch, lmb_error *error);

#endif
