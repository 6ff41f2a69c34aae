/* The tracks that drive one channel of one node, as the keys of a single glTF sampler. */
#ifndef LIMBER_IO_GLTF_WRITE_KEYS_H
#define LIMBER_IO_GLTF_WRITE_KEYS_H

#include "io/gltf_write/writer.h"

typedef struct lmb_glb_channel {
    const lmb_track **tracks; /* Later ones win. Only weights have more than one. */
    uint32_t track_count;
    uint32_t width;   /* Floats in a value. */
    float duration;   /* The clip's. */
    bool reaches_end; /* It must have a key at the duration, which glTF knows only by its last key. */
} lmb_glb_channel;

/* One track of all the weights or the whole value, in scratch memory, with times that rise strictly within the clip and
 * rotations of unit length. It has no values after a failure. */
lmb_track lmb_glb_make_keys(lmb_glb *glb, const lmb_glb_channel *channel);

#endif
