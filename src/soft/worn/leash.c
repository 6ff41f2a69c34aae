/* What ties a free particle to the skin: a greatest distance from its skinned place, a backstop behind that place, and
 * a tether to the nearest pin (Kim et al. 2012, "Long Range Attachments"). */
#include "base/check.h"
#include "soft/worn/worn.h"

/* The stretch at which a tether takes over from the material. */
#define TETHER_SLACK 0.03f
/* By default a particle strays by this many times its distance from the pins: a swing of just over a right angle, which
 * cannot leave a cape over its wearer's head. */
#define SWING 1.5f

enum { LEASH_GRAIN = 512 };

static bool shorten(lmb_leash *leashes, uint32_t from, uint32_t to, float length) {
    if (!(leashes[from].length + length < leashes[to].length)) return false;
    leashes[to].length = leashes[from].length + length;
    leashes[to].pin = leashes[from].pin;
    return true;
}

/* Sweeps the edges forwards and backwards until no path gets shorter. They are in the particles' order, which follows
 * the surface, so that takes few sweeps. */
bool lmb_leashes_create(lmb_body *body, lmb_error *error) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    lmb_worn *worn = body->own;
    lmb_leash *leashes = worn->leashes = lmb_arena_allocate(&body->arena, p->particle_count, sizeof *leashes, error);
    if (!leashes) return false;
    for (uint32_t i = 0; i < p->particle_count; i++) leashes[i] = (lmb_leash){.pin = LMB_NONE, .length = INFINITY};
    for (uint32_t i = 0; i < body->pin_count; i++) leashes[body->pins[i]] = (lmb_leash){.pin = body->pins[i]};
    for (bool changed = true, backwards = false; changed; backwards = !backwards) {
        changed = false;
        for (size_t e = 0; e < p->edge_count; e++) {
            const uint32_t *ends = p->edges + 2 * (backwards ? p->edge_count - 1 - e : e);
            float length = lmb_v3_length(lmb_v3_sub(p->positions[ends[0]], p->positions[ends[1]]));
            changed |= shorten(leashes, ends[0], ends[1], length) || shorten(leashes, ends[1], ends[0], length);
        }
    }
    return true;
}

static float reach_of(const lmb_body *body, const lmb_leash *leash, float freedom) {
    const lmb_worn_shape *shape = body->shape->own;
    /* Cloth that may tear must be free to be pulled that far. */
    if (shape->max_distance == 0 && freedom == 1 && body->material.tear_strain > 0) return INFINITY;
    return freedom * lmb_or_default(shape->max_distance, SWING * leash->length);
}

void lmb_leashes_start(lmb_body *body) {
    const lmb_worn *worn = body->own;
    const lmb_worn_shape *shape = body->shape->own;
    const lmb_vec3 *now = worn->skinned[LMB_POSE_NOW], *next = worn->skinned[LMB_POSE_NEXT];
    float stretch = 1 + TETHER_SLACK + 2 * body->material.tear_strain;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_leash *leash = &worn->leashes[i];
        if (leash->pin == LMB_NONE) continue;
        lmb_vec3 at = lmb_xyz(body->positions[i]);
        lmb_vec3 end = lmb_v3_sub(lmb_worn_placed(&worn->places[LMB_POSE_NEXT], next[i]), at);
        if (leash->pin == i) {
            body->velocities[i] = lmb_with_w(lmb_v3_scale(end, 1 / body->step_seconds), 0);
            body->top_speed = lmb_max(body->top_speed, lmb_v3_length(end) / body->step_seconds);
            continue;
        }
        const lmb_worn_particle *particle = lmb_worn_particle_of(body, i);
        leash->anchor = lmb_v3_sub(lmb_worn_placed(&worn->places[LMB_POSE_NOW], now[i]), at);
        leash->anchor_move = lmb_v3_sub(end, leash->anchor);
        leash->tether = lmb_max(stretch * leash->length, lmb_v3_length(lmb_v3_sub(next[i], next[leash->pin])));
        leash->reach = reach_of(body, leash, particle->freedom);
        if (shape->backstop == 0) continue;
        lmb_mat4 matrix = lmb_worn_matrix(particle, worn->joints[LMB_POSE_NEXT]);
        leash->outward = lmb_quat_rotate(worn->places[LMB_POSE_NEXT].rotation,
                                         lmb_v3_unit(lmb_mat4_direction(&matrix, particle->outward)));
    }
}

typedef struct leash_job {
    lmb_body *body;
    float share;
} leash_job;

static lmb_vec3 kept_within(lmb_vec3 shift, lmb_vec3 center, float radius) {
    lmb_vec3 arm = lmb_v3_sub(shift, center);
    float squared = lmb_v3_dot(arm, arm);
    return squared > radius * radius ? lmb_v3_add_scaled(shift, arm, radius / sqrtf(squared) - 1) : shift;
}

/* The backstop is a ball as wide as the cloth is long, so that cloth can still swing round the wearer. */
static lmb_vec3 kept_in_front(lmb_vec3 shift, lmb_vec3 anchor, lmb_vec3 outward, float behind, float radius) {
    lmb_vec3 arm = lmb_v3_sub(shift, lmb_v3_add_scaled(anchor, outward, -behind - radius));
    float distance = lmb_v3_length(arm);
    return distance < radius ? lmb_v3_add_scaled(shift, lmb_v3_unit(arm), radius - distance) : shift;
}

static void solve_range(void *data, uint32_t first, uint32_t end) {
    const leash_job *job = data;
    const lmb_body *body = job->body;
    const lmb_leash *leashes = ((const lmb_worn *)body->own)->leashes;
    float backstop = ((const lmb_worn_shape *)body->shape->own)->backstop;
    for (uint32_t i = first; i < end; i++) {
        const lmb_leash *leash = &leashes[i];
        if (leash->pin == LMB_NONE || leash->pin == i) continue;
        lmb_vec3 anchor = lmb_v3_add_scaled(leash->anchor, leash->anchor_move, job->share);
        lmb_vec3 pin = lmb_v3_add(lmb_v3_sub(lmb_xyz(body->positions[leash->pin]), lmb_xyz(body->positions[i])),
                                  lmb_xyz(body->shifts[leash->pin]));
        lmb_vec3 shift = kept_within(lmb_xyz(body->shifts[i]), pin, leash->tether);
        if (backstop > 0) shift = kept_in_front(shift, anchor, leash->outward, backstop, body->shape->size);
        body->shifts[i] = lmb_with_w(kept_within(shift, anchor, leash->reach), body->shifts[i].w);
    }
}

void lmb_leashes_solve(lmb_body *body, float share, lmb_team *team) {
    lmb_team_for(team, body->shape->view.particles.particle_count, LEASH_GRAIN, solve_range, &(leash_job){body, share});
}
