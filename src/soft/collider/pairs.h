/* The world's list of pairs that touch. Contact events are the changes in it. */
#ifndef LMB_SOFT_COLLIDER_PAIRS_H
#define LMB_SOFT_COLLIDER_PAIRS_H

#include "soft/collider/colliders.h"

/* They are kept in order of their ids. Of two bodies, `body` has the lower index. */
typedef struct lmb_touching {
    lmb_contact_event event;
    lmb_impulse given;   /* To the collider, which goes on getting it while the body sleeps. */
    uint32_t idle_steps; /* Since it last pushed. */
    bool bears[2];       /* Whether `body`, and `other_body`, is held up by it. */
} lmb_touching;

/* For the world's bodies and colliders, and one more of each, or for `fewest` if that is more. */
bool lmb_pairs_reserve(lmb_world *world, uint32_t fewest, lmb_error *error);
/* NULL unless that body touches the collider in that slot. */
const lmb_touching *lmb_pairs_find(const lmb_pair_list *list, lmb_body_id body, uint32_t collider);
/* Takes in the bodies' tallies at the end of a step. */
void lmb_pairs_update(lmb_world *world);
/* Tells each body whether it is held up. */
void lmb_pairs_mark_support(lmb_world *world);

#endif
