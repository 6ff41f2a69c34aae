#ifndef LMB_STAGE_FLUID_COLORS_H
#define LMB_STAGE_FLUID_COLORS_H

#include "stage/stage.h"

/* Gives each droplet that fills the binding's parts the colour of their surface nearest to it: the material's, times
 * the vertices' and the texture's. `colors` starts zeroed. */
bool lmb_color_droplets(const lmb_context *context, const lmb_soft_binding *binding, lmb_vec4 *colors,
                        lmb_error *error);

#endif
