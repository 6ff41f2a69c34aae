/* Bodies of each kind, colliders for them, and their momentum. */
#ifndef TEST_COLLIDERS_PROPS_H
#define TEST_COLLIDERS_PROPS_H

#include "soft/rig.h"

#include <limber/colliders.h>

typedef enum prop { PROP_JELLY, PROP_CLOTH, PROP_BALLOON, PROP_SPRINGS, PROP_FLUID, PROP_RIG, PROP_COUNT } prop;

/* Half a metre across, round the body's position. */
rig prop_start(prop kind, lmb_world_desc world, lmb_body_desc body);
/* From its middle to its underside. */
float prop_depth(prop kind);
/* Another of the rig's own shape. */
lmb_body_id add_twin(const rig *r, lmb_body_desc body);

lmb_collider_id add_collider(const rig *r, lmb_collider_desc desc);
lmb_collider_desc mesh_collider(const soup *triangles);
lmb_collider_desc box_collider(lmb_vec3 position, lmb_vec3 half_extents);

/* Angular momentum is about the world's origin. */
lmb_impulse body_momentum(const lmb_world *world, lmb_body_id id);
/* The host's part for a collider with a mass: adds a step of gravity to it. */
void pull_down(lmb_world *world, lmb_collider_id id);

#endif
