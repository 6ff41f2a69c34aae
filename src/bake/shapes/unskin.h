/* What a piece's morph targets must add, in the space that they act in: before skinning. */
#ifndef LMB_BAKE_SHAPES_UNSKIN_H
#define LMB_BAKE_SHAPES_UNSKIN_H

#include "bake/shapes/principal.h"

/* `gains` takes, for each vertex, the most that skinning magnifies its offset. The paths are scaled by it, so that an
 * error in them is at least the error in the world. */
void lmb_unskin_positions(const lmb_context *context, const lmb_motion *motion, const lmb_piece *piece,
                          const lmb_paths *paths, float *gains);
/* `rest` has the meshes' own normals, for the piece's vertices. */
void lmb_unskin_normals(const lmb_draft *draft, const lmb_motion *motion, const lmb_piece *piece,
                        const lmb_paths *paths, const lmb_vec3 *rest);

#endif
