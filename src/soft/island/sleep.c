/* An island sleeps once every particle in it has stayed slow for a while. */
#include "soft/island/islands.h"

#define SECONDS_TO_DOZE 0.5f
/* In sizes a second. Nothing would stop a body that floats free, so it must be all but motionless. */
#define RESTING_SPEED 1e-3f
#define FLOATING_SPEED 1e-5f
/* Contacts leave a jitter in velocities that positions do not show, up to this many times the resting speed. */
#define JITTER 30

enum { MOST_STILL_STEPS = 1000000 };

static float still_speed(const lmb_body *body) {
    if (body->shape->rules->step) return 0; /* It stops by itself. */
    float size = lmb_min(body->shape->size, sqrtf(body->shape->size));
    return size * (body->near_count || body->pin_count || body->member->touched ? RESTING_SPEED : FLOATING_SPEED);
}

static bool is_still(const lmb_body *body) {
    float speed = still_speed(body), furthest = speed * body->step_seconds;
    /* Worn cloth that is pinched against the floor ends each step with speed that takes it nowhere. */
    bool worn = body->shape->joint_count && body->shape->view.kind == LMB_SOFT_CLOTH;
    if ((!worn && body->top_speed > JITTER * speed) || body->hold || body->tangle.easing_steps) return false;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 move = lmb_v3_sub(lmb_xyz(body->positions[i]), lmb_xyz(body->last_positions[i]));
        if (lmb_v3_dot(move, move) > furthest * furthest) return false;
    }
    return true;
}

static void put_to_sleep(lmb_body *body, const lmb_body *next) {
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        body->last_positions[i] = body->positions[i];
        body->velocities[i] = (lmb_vec4){0, 0, 0, 0};
    }
    body->top_speed = 0;
    body->asleep = true;
    body->member->next_sleeper = next->member->slot;
}

void lmb_island_doze(const lmb_world *world, const lmb_island *island) {
    if (world->settings.disable_sleep) return;
    bool ready = true;
    for (uint32_t b = 0; b < island->count; b++) {
        lmb_body *body = island->bodies[b];
        body->still_steps = is_still(body) ? body->still_steps + (body->still_steps < MOST_STILL_STEPS) : 0;
        ready &= (float)body->still_steps * body->step_seconds >= SECONDS_TO_DOZE;
    }
    for (uint32_t b = 0; b < island->count && ready; b++)
        put_to_sleep(island->bodies[b], island->bodies[(b + 1) % island->count]);
}

void lmb_wake_together(const lmb_world *world, lmb_body *body, uint32_t *queue, uint32_t *queue_count) {
    while (body) {
        uint32_t next = body->member->next_sleeper;
        if (queue && body->asleep) queue[(*queue_count)++] = body->member->slot;
        body->member->next_sleeper = LMB_NONE;
        lmb_body_wake(body);
        body = next < world->bodies.count ? lmb_world_body_at(world, next) : NULL;
    }
}
