/* Pushing and steering a body as a whole. */
#include <limber/play.h>

#include "base/check.h"
#include "base/placement.h"
#include "soft/world.h"

bool lmb_body_set_felt_motion(lmb_world *world, lmb_body_id id, float inertia, lmb_vec3 travel, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_range("inertia", inertia, 0, 1, error) ||
        !lmb_check_vec3("travel", travel, LMB_FASTEST_SPEED, error))
        return false;
    if (!lmb_same_vec3(travel, body->travel)) lmb_body_wake(body);
    body->inertia = inertia;
    body->travel = travel;
    return true;
}
