#ifndef LMB_SOFT_WOBBLE_H
#define LMB_SOFT_WOBBLE_H

#include "soft/shape.h"

/* Point masses on springs, free in space or in their xy plane. */
typedef struct lmb_spring_net {
    const lmb_particles_desc *particles; /* Its positions and edges. */
    const float *masses, *stiffnesses;
    bool planar;
} lmb_spring_net;

/* The squared frequency of its slowest wobble, from above. It is close unless the net is all but a mechanism. */
bool lmb_slowest_wobble(const lmb_spring_net *net, double *squared_frequency, lmb_arena *scratch, lmb_error *error);

#endif
