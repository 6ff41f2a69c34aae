#ifndef LMB_SOFT_OUTLINE_H
#define LMB_SOFT_OUTLINE_H

#include "soft/shape.h"

/* For a shape that is flat in xy: fills `view.outline`, and lays probes along it and at each particle. */
bool lmb_build_outline(lmb_rest_shape *shape, float size, lmb_arena *scratch, lmb_error *error);

#endif
