#ifndef LMB_SOFT_GAS_H
#define LMB_SOFT_GAS_H

#include "soft/shape.h"

/* Fills `shape->gas` from its triangles, however they are wound and with any holes sealed. It stays empty if they
 * enclose next to nothing. */
bool lmb_gas_shape_build(lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error);

#endif
