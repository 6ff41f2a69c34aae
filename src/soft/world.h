#ifndef LMB_SOFT_WORLD_H
#define LMB_SOFT_WORLD_H

#include "base/slots.h"
#include "soft/body.h"
#include "soft/collider/colliders.h"

struct lmb_world {
    lmb_world_desc settings; /* With the defaults filled in. */
    lmb_slots bodies;        /* Of `lmb_body *`. */
    lmb_slots solids;
    struct lmb_islands *islands; /* NULL until there is a body. */
    struct lmb_ranks *ranks;     /* NULL until there are enough bodies of one shape. */
    lmb_colliders colliders;
    double time;
    uint32_t particle_count;
};

static inline lmb_vec3 lmb_acting_gravity(const lmb_world_desc *settings) {
    return settings->disable_gravity ? lmb_v3(0, 0, 0) : settings->gravity;
}

/* NULL for a free slot. */
static inline lmb_body *lmb_world_body_at(const lmb_world *world, uint32_t index) {
    lmb_body **slot = lmb_slots_at(&world->bodies, index);
    return slot ? *slot : NULL;
}

/* NULL, with an error, if the id is stale. */
lmb_body *lmb_world_find_body(const lmb_world *world, lmb_body_id id, lmb_error *error);

#endif
