/* Buffer views that EXT_meshopt_compression has packed. */
#ifndef LIMBER_IO_MESHOPT_MESHOPT_H
#define LIMBER_IO_MESHOPT_MESHOPT_H

#include "io/gltf/field.h"

#define LMB_MESHOPT "EXT_meshopt_compression"

#ifdef LIMBER_WITH_MESHOPT
enum { LMB_CAN_DECODE_MESHOPT = true };
#else
enum { LMB_CAN_DECODE_MESHOPT = false };
#endif

/* Decodes `packed` as the view's `extension` says, to `size` bytes that last as long as the loader. In a build without
 * meshoptimizer it fails, saying what to install. */
bool lmb_meshopt_decode(const lmb_field *extension, lmb_bytes packed, uint64_t size, lmb_bytes *bytes);

#endif
