/* What a world keeps about its colliders as a whole, and the calls by which it runs them. */
#ifndef LMB_SOFT_COLLIDER_COLLIDERS_H
#define LMB_SOFT_COLLIDER_COLLIDERS_H

#include "soft/body.h"
#include "soft/collider/tree.h"

#include <limber/touching.h>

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
    bool has_convex, has_meshes; /* Ever. Bodies have room to meet those. */
    lmb_pair_list touching;
} lmb_colliders;

/* Gives a body its room to meet the world's colliders: before it is added, and whenever its shape grows. */
bool lmb_colliders_admit(lmb_world *world, lmb_body *body, lmb_error *error);
void lmb_colliders_destroy(lmb_world *world);

/* First and last in a step, on one thread. The first wakes the bodies that colliders disturb. */
void lmb_colliders_begin_step(lmb_world *world, float seconds);
void lmb_colliders_end_step(lmb_world *world, float seconds);

#endif
