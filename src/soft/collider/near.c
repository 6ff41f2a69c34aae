/* The colliders near a body, and its own copies of their motion. */
#include "base/check.h"
#include "soft/collider/meeting.h"
#include "soft/collider/pairs.h"
#include "soft/world.h"

#include <float.h>
#include <string.h>

/* Constraints can whip a particle along faster than anything moved in the last step. */
#define SPEED_ALLOWANCE 1.5f
#define SPACING_ALLOWANCE 0.25f
/* Of the body's size. */
#define THINNEST_GAP 2e-4f
/* Of an overlap with a collider that has a mass, per step. The host's engine leaves small ones all the time, and
 * undoing them at once would make it hop. */
#define EASING 0.3f
/* A body that is only near a collider claims this much of its mass, against 1 for each that touches it. */
#define BYSTANDER_CLAIM 0.05f

float lmb_body_reach(const lmb_body *body, float speed, float seconds) {
    speed = SPEED_ALLOWANCE * speed + lmb_v3_length(lmb_acting_gravity(&body->meeting->world->settings)) * seconds;
    return speed * seconds + SPACING_ALLOWANCE * body->shape->spacing + body->material.collision_margin +
           body->shape->largest_radius;
}

static void view_mesh(lmb_near *near, const lmb_body *body, lmb_vec3 home) {
    const lmb_solid *solid = near->solid;
    near->view = (lmb_facet_view){solid->facets, {0}, lmb_solid_inwards(solid, home), THINNEST_GAP * body->shape->size};
    for (int a = 0; a < 3; a++)
        near->view.origin[a] = (body->origin[0] - solid->place[0]) * solid->axes[a].x +
                               (body->origin[1] - solid->place[1]) * solid->axes[a].y +
                               (body->origin[2] - solid->place[2]) * solid->axes[a].z;
}

/* Shares that sum to 1 keep it stable however many bodies push it (Tonge et al. 2012, mass splitting). */
static void share_mass(lmb_near *near, const lmb_body *body) {
    const lmb_solid *solid = near->solid;
    const lmb_touching *touching =
        lmb_pairs_find(&body->meeting->world->colliders.touching, body->meeting->id, near->index);
    float claim = touching ? 1 : BYSTANDER_CLAIM;
    float claims = (float)solid->touchers * (1 - BYSTANDER_CLAIM) + (float)solid->neighbours * BYSTANDER_CLAIM;
    near->share = claim / lmb_max(claims, claim);
    near->inverse_mass = 1 / (near->share * solid->desc.mass);
    lmb_vec3 inertia = lmb_v3_scale(solid->desc.inertia, near->share);
    near->inverse_inertia = lmb_v3(1 / inertia.x, 1 / inertia.y, 1 / inertia.z);
    if (!touching || solid->touchers < 2) return;
    /* A share that this body alone pushed would tip, and slip when the shares are joined again. So it is given its part
     * of what all did in the last step, less what this body did. Over all the shares, that adds up to nothing. */
    lmb_impulse own = touching->idle_steps ? (lmb_impulse){{0, 0, 0}, {0, 0, 0}} : touching->given;
    float part = 1 / (float)solid->touchers, rate = 1 / body->step_seconds;
    lmb_vec3 linear = lmb_v3_sub(lmb_v3_scale(solid->last_kick.linear, part), own.linear);
    lmb_vec3 angular = lmb_v3_sub(lmb_v3_scale(solid->last_kick.angular, part), own.angular);
    near->acceleration = lmb_v3_scale(linear, rate * near->inverse_mass);
    near->spin_rate = lmb_solid_turning(solid, near->inverse_inertia, lmb_v3_scale(angular, rate));
}

/* When there is no more room, the farthest gives way. */
static void keep(lmb_body *body, const lmb_near *found) {
    lmb_near *list = body->meeting->near;
    if (body->near_count == body->meeting->room.near) {
        uint32_t farthest = 0;
        for (uint32_t n = 1; n < body->near_count; n++)
            if (list[n].distance >= list[farthest].distance) farthest = n;
        if (found->distance > list[farthest].distance ||
            (found->distance == list[farthest].distance && found->index > list[farthest].index))
            return;
        memmove(list + farthest, list + farthest + 1, (--body->near_count - farthest) * sizeof *list);
    }
    uint32_t at = body->near_count++;
    for (; at > 0 && list[at - 1].index > found->index; at--) list[at] = list[at - 1];
    list[at] = *found;
}

static void consider(lmb_body *body, uint32_t index, lmb_bounds box, float reach) {
    const lmb_solid *solid = lmb_slots_at(&body->meeting->world->solids, index);
    if (!lmb_filters_meet(body->filter, solid->desc.filter)) return;
    lmb_vec3 middle = lmb_bounds_center(box), half = lmb_v3_sub(box.max, middle);
    lmb_near near = {.solid = solid, .index = index, .turn = {0, 0, 0, 1}};
    if (!solid->facets) near.center = lmb_solid_center(solid, body->origin);
    near.speed = lmb_solid_speed(solid, body->origin, box);
    reach += near.speed * body->step_seconds;
    if (solid->facets) {
        view_mesh(&near, body, middle);
        if (!lmb_facets_may_be_near(&near.view, near.view.home, lmb_v3_length(half) + reach)) return;
    } else {
        near.distance = lmb_solid_clearance(solid, body->origin, box);
        if (near.distance >= reach) return;
    }
    near.pivot = lmb_v3_sub(lmb_body_from_origin(body, solid->place), near.center);
    near.friction = sqrtf(body->material.friction * lmb_or_default(solid->desc.friction, 0));
    near.escape = LMB_ESCAPE_SPEED * body->substep_seconds;
    near.easing = solid->desc.mass > 0 ? EASING / (float)body->substeps : FLT_MAX;
    if (solid->desc.shape == LMB_COLLIDER_SPHERE) near.rim_lever = solid->rounding * body->substep_seconds;
    near.velocity = solid->desc.velocity;
    near.spin = solid->desc.angular_velocity;
    near.moves = solid->desc.mass > 0 || lmb_solid_moves(solid);
    if (solid->desc.mass > 0) share_mass(&near, body);
    keep(body, &near);
}

void lmb_find_near(lmb_body *body, lmb_bounds box, float reach) {
    body->near_count = 0;
    body->roughest = 0;
    body->meeting->stepped = true;
    lmb_solid_walk walk = lmb_solids_within(body->meeting->world, body, lmb_bvh_grow(box, reach));
    for (uint32_t index; (index = lmb_solid_walk_next(&walk)) != LMB_NONE;) consider(body, index, box, reach);
    for (uint32_t n = 0; n < body->near_count; n++)
        body->roughest = lmb_max(body->roughest, body->meeting->near[n].friction);
}

static void turn_by(lmb_near *near, lmb_vec3 angle) {
    near->swept = lmb_v3_add(near->swept, angle);
    if (near->solid->desc.shape == LMB_COLLIDER_SPHERE) return;
    near->turn = lmb_quat_unit(lmb_quat_mul((lmb_quat){angle.x / 2, angle.y / 2, angle.z / 2, 1}, near->turn));
}

void lmb_near_advance(lmb_near *near, float seconds) {
    near->velocity = lmb_v3_add_scaled(near->velocity, near->acceleration, seconds);
    near->spin = lmb_v3_add_scaled(near->spin, near->spin_rate, seconds);
    near->shift = lmb_v3_add_scaled(near->shift, near->velocity, seconds);
    if (!lmb_v3_is_zero(near->spin)) turn_by(near, lmb_v3_scale(near->spin, seconds));
}

lmb_vec3 lmb_near_normal(const lmb_near *near, lmb_vec3 point, float reach, float *distance) {
    const lmb_solid *solid = near->solid;
    point = lmb_v3_sub(point, near->center);
    point = lmb_v3_add(point, lmb_near_sees(near, point, lmb_v3(0, 0, 0)));
    if (!solid->facets) return lmb_near_turned(near, lmb_solid_normal(solid, point, distance));
    lmb_vec3 normal = lmb_facets_normal(&near->view, lmb_solid_inwards(solid, point), reach, distance);
    return lmb_near_turned(near, lmb_solid_outwards(solid, normal));
}

static lmb_vec3 arm_to(const lmb_near *near, lmb_vec3 point) {
    return lmb_v3_sub(point, lmb_v3_add(lmb_v3_add(near->center, near->pivot), near->shift));
}

lmb_vec3 lmb_near_velocity(const lmb_near *near, lmb_vec3 point) {
    return lmb_v3_add(near->velocity, lmb_v3_cross(near->spin, arm_to(near, point)));
}

static void give(lmb_near *near, lmb_vec3 arm, lmb_vec3 impulse) {
    lmb_impulse *given = &near->tally.given;
    given->linear = lmb_v3_sub(given->linear, impulse);
    given->angular = lmb_v3_sub(given->angular, lmb_v3_cross(arm, impulse));
}

void lmb_near_recoil(lmb_near *near, lmb_vec3 point, lmb_vec3 impulse) { give(near, arm_to(near, point), impulse); }

/* The impulse lies along the gap, so it stays within friction's cone, and is the one that way that loses most energy.
 */
lmb_vec3 lmb_near_yield(lmb_near *near, lmb_vec3 at, lmb_vec3 gap, float mobility, float seconds) {
    lmb_vec3 way = lmb_v3_unit(gap), arm = lmb_v3_sub(at, near->pivot), moment = lmb_v3_cross(arm, way);
    lmb_vec3 turning = lmb_solid_turning(near->solid, near->inverse_inertia, moment);
    float amount = lmb_v3_length(gap) / (mobility + near->inverse_mass + lmb_v3_dot(moment, turning));
    lmb_vec3 shove = lmb_v3_scale(lmb_near_turned(near, way), amount);
    turning = lmb_v3_scale(lmb_near_turned(near, turning), -amount);
    give(near, lmb_near_turned(near, arm), lmb_v3_scale(shove, 1 / seconds));
    near->shift = lmb_v3_add_scaled(near->shift, shove, -near->inverse_mass);
    near->velocity = lmb_v3_add_scaled(near->velocity, shove, -near->inverse_mass / seconds);
    lmb_vec3 spin = lmb_solid_limit_spin(near->solid, lmb_v3_add_scaled(near->spin, turning, 1 / seconds));
    turn_by(near, lmb_v3_scale(lmb_v3_sub(spin, near->spin), seconds));
    near->spin = spin;
    return shove;
}

void lmb_near_record(const lmb_body *body, lmb_near *near, lmb_vec3 point, const lmb_effect *effect, float scale) {
    lmb_tally_add(&near->tally, body->meeting->up, point, lmb_near_turned(near, effect->normal),
                  effect->pushed * scale);
    /* One with a mass has had its impulses as they came. */
    if (near->inverse_mass == 0) lmb_near_recoil(near, point, lmb_v3_scale(effect->moved, scale));
}
