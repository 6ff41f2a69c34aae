/* Jelly of springs: a point mass at each distinct position, and a core, which is the last particle. */
#ifndef LMB_SOFT_POINT_JELLY_H
#define LMB_SOFT_POINT_JELLY_H

#include "soft/rules.h"

/* The springs from the points to the core. Each is as stiff as its point is heavy. */
typedef struct lmb_spokes {
    double rate; /* The squared frequency of a point on a fixed core ÷ the body's. */
    float lengths[];
} lmb_spokes;

extern const lmb_soft_rules lmb_point_jelly_rules, lmb_planar_jelly_rules;

/* Of its stretch, that each spoke takes up in a substep. */
float lmb_spoke_share(const lmb_body *body);

bool lmb_build_point_jelly(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                           lmb_arena *scratch, lmb_error *error);

#endif
