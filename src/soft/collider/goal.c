/* A collider that is told where to be, and when.
 *
 * A stage steps ahead of its clock, by up to a step, and a host may call several times between steps. So the goal keeps
 * count of the time until it is due, and while goals keep coming the collider is carried past each at the speed between
 * the last two. Stopping at each would shake whatever rides on it. */
#include "base/exact.h"
#include "base/placement.h"
#include "soft/body.h"

/* Seconds that are only the rounding of a frame's length. */
#define NO_TIME 1e-6

/* The axis × the angle. */
static lmb_vec3 turn_between(lmb_quat from, lmb_quat to) {
    if (lmb_same_rotation(from, to)) return lmb_v3(0, 0, 0);
    lmb_quat q = lmb_quat_mul(to, lmb_quat_conjugate(from));
    lmb_vec3 axis = lmb_v3_scale(lmb_v3(q.x, q.y, q.z), q.w < 0 ? -1 : 1);
    return lmb_v3_scale(lmb_v3_unit(axis), (float)(2 * lmb_atan2(lmb_v3_length(axis), fabsf(q.w))));
}

static lmb_vec3 way_to(const lmb_solid *solid, lmb_vec3 point) {
    return lmb_v3((float)(point.x - solid->place[0]), (float)(point.y - solid->place[1]),
                  (float)(point.z - solid->place[2]));
}

static void stop_at(lmb_solid *solid, lmb_vec3 position, lmb_quat rotation) {
    lmb_solid_put(solid, (double[]){position.x, position.y, position.z}, rotation);
    solid->desc.velocity = solid->desc.angular_velocity = solid->last_move = solid->last_turn = lmb_v3(0, 0, 0);
    solid->goal = (lmb_solid_goal){.rotation = rotation};
}

void lmb_solid_head_for(lmb_solid *solid, lmb_vec3 position, lmb_quat rotation, float seconds) {
    if (seconds < NO_TIME) {
        solid->jumped |=
            !lmb_same_vec3(position, solid->desc.position) || !lmb_same_rotation(rotation, solid->desc.rotation);
        stop_at(solid, position, rotation);
        return;
    }
    lmb_solid_goal last = solid->goal;
    bool follows = last.is_set && last.due <= NO_TIME;
    lmb_vec3 way = follows ? lmb_v3_sub(position, last.position) : way_to(solid, position);
    lmb_vec3 turn = turn_between(follows ? last.rotation : solid->desc.rotation, rotation);
    solid->goal = (lmb_solid_goal){.position = position,
                                   .rotation = rotation,
                                   .velocity = lmb_v3_scale(way, 1 / seconds),
                                   .spin = lmb_v3_scale(turn, 1 / seconds),
                                   .due = (follows ? last.due : 0) + seconds,
                                   .is_set = true,
                                   .follows = follows};
}

void lmb_solid_steer(lmb_solid *solid, float seconds) {
    lmb_solid_goal *goal = &solid->goal;
    if (goal->arrived && goal->due <= NO_TIME) {
        stop_at(solid, goal->position, goal->rotation);
        return;
    }
    goal->due = goal->due > NO_TIME ? goal->due - seconds : 0;
    float early = goal->due > NO_TIME || (goal->follows && goal->due < -NO_TIME) ? (float)goal->due : 0;
    lmb_vec3 way = lmb_v3_add_scaled(way_to(solid, goal->position), goal->velocity, -early);
    lmb_quat rotation = lmb_rotation_turned(goal->rotation, lmb_v3_scale(goal->spin, -early));
    solid->desc.velocity = lmb_v3_scale(way, 1 / seconds);
    solid->desc.angular_velocity = lmb_v3_scale(turn_between(solid->desc.rotation, rotation), 1 / seconds);
    goal->arrived = early == 0;
}
