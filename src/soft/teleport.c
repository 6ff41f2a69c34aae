/* Moving a body without its feeling the move. */
#include "base/check.h"
#include "base/placement.h"
#include "soft/offload/offload.h"
#include "soft/plastic/dents.h"
#include "soft/play.h"
#include "soft/rules.h"
#include "soft/world.h"

static void turn_all(lmb_vec4 *values, uint32_t count, lmb_quat turn) {
    for (uint32_t i = 0; i < count; i++) values[i] = lmb_with_w(lmb_quat_rotate(turn, lmb_xyz(values[i])), values[i].w);
}

/* Takes a point of the world from the body's old place to its new one. */
static void carry_point(double point[3], lmb_vec3 from, lmb_vec3 to, lmb_quat turn) {
    lmb_vec3 arm = lmb_v3((float)(point[0] - from.x), (float)(point[1] - from.y), (float)(point[2] - from.z));
    arm = lmb_quat_rotate(turn, arm);
    point[0] = (double)to.x + arm.x, point[1] = (double)to.y + arm.y, point[2] = (double)to.z + arm.z;
}

static void carry(lmb_body *body, lmb_vec3 position, lmb_quat turn) {
    uint32_t count = body->shape->view.particles.particle_count;
    carry_point(body->origin, body->pin_position, position, turn);
    turn_all(body->positions, count, turn);
    turn_all(body->last_positions, count, turn);
    turn_all(body->velocities, count, turn);
    for (uint32_t p = 0; p < body->shape->probe_count; p++) body->strays[p] = lmb_quat_rotate(turn, body->strays[p]);
    body->tangle.rotation = lmb_quat_mul(turn, body->tangle.rotation);
    if (!body->hold) return;
    carry_point(body->hold->hand, body->pin_position, position, turn);
    carry_point(body->hold->target, body->pin_position, position, turn);
    body->hold->offset = lmb_quat_rotate(turn, body->hold->offset);
}

static void forget_motion(lmb_body *body) {
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) body->grip[i] = 0;
    for (uint32_t p = 0; p < body->shape->probe_count; p++) body->strays[p] = lmb_v3(0, 0, 0);
    body->tangle = (lmb_tangle){0};
    body->pins_moving = body->pins_placed = false;
    body->near_count = 0;
    body->wobble_energy = 0;
}

static void jump(lmb_body *body, lmb_vec3 position, lmb_quat rotation, bool reset) {
    lmb_quat turn = {0, 0, 0, 1};
    lmb_body_reclaim(body);
    if (!lmb_same_rotation(rotation, body->pin_rotation))
        turn = lmb_quat_unit(lmb_quat_mul(rotation, lmb_quat_conjugate(body->pin_rotation)));
    if (reset) {
        forget_motion(body);
        lmb_dents_clear(body);
        lmb_body_place_at_rest(body, position, rotation);
    } else {
        carry(body, position, turn);
        body->pin_position = position;
        body->pin_rotation = rotation;
    }
    if (body->shape->rules->teleport) body->shape->rules->teleport(body, turn, reset);
    lmb_body_wake(body);
    lmb_body_measure(body);
    lmb_body_recenter(body);
}

bool lmb_body_teleport(lmb_world *world, lmb_body_id id, lmb_vec3 position, lmb_quat rotation, bool reset,
                       lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_vec3("position", position, LMB_LARGEST_COORDINATE, error) ||
        !lmb_check_quat("rotation", rotation, error))
        return false;
    if (reset) lmb_body_let_go(world, id);
    jump(body, position, lmb_quat_unit(rotation), reset);
    return true;
}

void lmb_body_skip_unfelt(lmb_body *body, lmb_vec3 position, lmb_quat rotation) {
    lmb_placement from = {body->pin_position, body->pin_rotation}, to = {position, rotation};
    if (body->inertia == 1 || lmb_same_placement(from, to)) return;
    to = lmb_placement_between(from, to, 1 - body->inertia);
    jump(body, to.position, to.rotation, false);
}
