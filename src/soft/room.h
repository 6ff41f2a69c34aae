#ifndef LMB_SOFT_ROOM_H
#define LMB_SOFT_ROOM_H

#include <limber/soft.h>

/* Moves `point` to about the centre of the largest sphere near it that fits in the shape's triangles, or in its outline
 * if it has one, and returns the radius. A point outside, as the middle of a ring is, stays and gets 0. */
float lmb_find_roomiest(const lmb_rest_shape_view *shape, lmb_vec3 *point);

#endif
