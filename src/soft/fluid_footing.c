/* Springs soft enough to splash would let a blob sag into a puddle. So once colliders press some droplet out of its
 * place, they take the weight of every droplet alike, with friction to match. They wait until its fall is spent, which
 * leaves an impact to the droplets themselves. */
#include "soft/collider/meeting.h"
#include "soft/fluid_body.h"
#include "soft/world.h"

/* In spacings: how far the blob sinks before all its weight is taken. */
#define SINKING 0.15f
/* In sizes per radian of the springs' swing: it keeps its weight while it falls at twice this speed. */
#define FALLING 0.1f
/* In radians a step. The lift is worked out once a step, so a stiffer one would overshoot and throw the blob. */
#define STIFFEST_TURN 0.5f

typedef struct footing {
    lmb_vec3 normal; /* A weighted sum. */
    float depth;
    lmb_near *bearer; /* The collider that it is deepest in. */
} footing;

/* `lead` is how far ahead to look, in seconds, which damps the sinking. */
static void press_on(const lmb_body *body, lmb_near *near, lmb_mean_droplet center, lmb_vec3 up, float lead,
                     footing *found) {
    const lmb_fluid *fluid = body->own;
    /* A lighter one would be thrown aside by the weight. */
    if (near->inverse_mass * body->material.mass > 1) return;
    center.velocity = lmb_v3_sub(center.velocity, lmb_near_velocity(near, lmb_bounds_center(body->bounds)));
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        float gap, radius = body->shape->radii[i] + body->material.collision_margin;
        lmb_vec3 normal = lmb_near_normal(near, lmb_xyz(body->positions[i]), 2 * radius, &gap);
        gap = lmb_max(gap - radius, 0);
        float weight = (1 - gap / radius) * lmb_v3_dot(normal, up);
        if (gap >= radius || weight <= 0) continue;
        lmb_vec3 displaced = lmb_v3_add_scaled(lmb_v3_sub(fluid->stretches[i], center.stretch), center.velocity, -lead);
        float depth = weight * lmb_max(lmb_v3_dot(displaced, normal) - gap, 0);
        found->normal = lmb_v3_add_scaled(found->normal, normal, depth);
        if (depth > found->depth) found->depth = depth, found->bearer = near;
    }
}

lmb_vec3 lmb_fluid_lift(const lmb_world *world, const lmb_body *body) {
    lmb_vec3 gravity = lmb_acting_gravity(&world->settings);
    float strength = lmb_v3_length(gravity), step = body->step_seconds;
    if (!body->near_count || strength == 0) return lmb_v3(0, 0, 0);
    lmb_mean_droplet center = lmb_fluid_mean(body);
    /* The first substep has added its gravity already. */
    center.velocity = lmb_v3_add_scaled(center.velocity, gravity, -body->substep_seconds);
    /* It is worked out once a step, so a firmer footing would shake. */
    float sinking = lmb_max(SINKING * body->shape->spacing, 2 * strength * step * step);
    footing found = {{0, 0, 0}, 0, NULL};
    for (uint32_t n = 0; n < body->near_count; n++)
        press_on(body, &body->meeting->near[n], center, lmb_v3_scale(gravity, -1 / strength), sqrtf(sinking / strength),
                 &found);
    if (!found.bearer) return lmb_v3(0, 0, 0);
    lmb_vec3 normal = lmb_v3_unit(found.normal), middle = lmb_bounds_center(body->bounds);
    center.velocity = lmb_v3_sub(center.velocity, lmb_near_velocity(found.bearer, middle));
    float weight = lmb_max(-lmb_v3_dot(gravity, normal), 0),
          rate = lmb_min(body->wobble_frequency, STIFFEST_TURN / step);
    /* Once the fall is spent, a critically damped spring raises the blob out of the collider without a hop. */
    float rise = lmb_v3_dot(center.velocity, normal), raising = rate * (rate * found.depth - 2 * fabsf(rise));
    float load = lmb_min(found.depth / sinking, 1) * lmb_max(weight + (rise > 0 ? raising : lmb_max(raising, 0)), 0);
    load *= lmb_clamp(2 + rise / (FALLING * rate * body->shape->size), 0, 1);
    lmb_vec3 slip = lmb_v3_add_scaled(gravity, center.velocity, 1 / step);
    slip = lmb_v3_add_scaled(slip, normal, -lmb_v3_dot(slip, normal));
    float grip = body->roughest * load, length = lmb_v3_length(slip);
    lmb_vec3 lift = lmb_v3_add_scaled(lmb_v3_scale(normal, load), slip, length > grip ? -grip / length : -1);
    float scale = body->material.mass * step;
    lmb_near_recoil(found.bearer, middle, lmb_v3_scale(lift, scale));
    lmb_vec3 foot = lmb_v3_add_scaled(middle, normal, -lmb_bounds_size(body->bounds) / 2);
    lmb_tally_add(&found.bearer->tally, body->meeting->up, foot, normal, load * scale);
    return lift;
}
