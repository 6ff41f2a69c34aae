/* What a world keeps about its colliders as a whole, and the calls by which it runs them. */
#ifndef LMB_SOFT_COLLIDER_COLLIDERS_H
#define LMB_SOFT_COLLIDER_COLLIDERS_H

#include "soft/body.h"
#include "soft/collider/tree.h"

#include <limber/colliders.h>

/* Pairs in contact, and the events that wait to be taken. */
typedef struct lmb_pair_list {
    lmb_arena arena;
    struct lmb_touching *pairs, *fresh, *merged;
    uint32_t *order;
    uint32_t count, capacity;
    lmb_contact_event *events; /* A ring. */
    uint32_t first_event, event_count, event_capacity;
} lmb_pair_list;

typedef struct lmb_colliders {
    lmb_bvh tree;         /* Of all but the planes, over the whole of their motion in this step. */
    lmb_bvh_node *leaves; /* The planes come first. */
    uint32_t plane_count, capacity;
    uint32_t refits_left;        /* Until the tree is built anew. */
    bool listed;                 /* None has been added or removed since it was. */
    bool has_convex, has_meshes; /* Ever. */
    bool admitted;               /* Every body has room for those. */
    lmb_pair_list touching;
} lmb_colliders;

/* Gives a body its room to meet the world's colliders: before it is added, and whenever its shape grows. */
bool lmb_colliders_admit(lmb_world *world, lmb_body *body, lmb_error *error);
void lmb_colliders_destroy(lmb_world *world);

/* The planes, and then the colliders that may come into a box in this step. */
typedef struct lmb_solid_walk {
    const lmb_colliders *colliders;
    lmb_bounds box;
    uint32_t plane, cursor;
} lmb_solid_walk;

/* The box is relative to the body's origin. */
lmb_solid_walk lmb_solids_within(const lmb_world *world, const lmb_body *body, lmb_bounds box);

/* A slot of the world's `solids`, or `LMB_NONE` after the last. */
static inline uint32_t lmb_solid_walk_next(lmb_solid_walk *walk) {
    if (walk->plane < walk->colliders->plane_count) return walk->colliders->leaves[walk->plane++].item;
    return lmb_bvh_next(&walk->colliders->tree, walk->box, &walk->cursor);
}

/* Before a collider of that shape is put in that slot. */
bool lmb_colliders_reserve(lmb_world *world, uint32_t slot, lmb_collider_shape shape, lmb_error *error);

/* The pairs follow the bodies, which they name. */
void lmb_colliders_archive(lmb_world *world, double time, lmb_archive *archive);
void lmb_pairs_archive(lmb_world *world, lmb_archive *archive);

/* First and last in a step, on one thread. The first wakes the bodies that colliders disturb. */
void lmb_colliders_begin_step(lmb_world *world, float seconds);
void lmb_colliders_end_step(lmb_world *world, float seconds);

#endif
