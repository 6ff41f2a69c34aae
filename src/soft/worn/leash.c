/* What ties a free particle to the skin: a greatest distance from its skinned place, a backstop behind that place, and
 * a tether to the nearest pin (Kim et al. 2012, "Long Range Attachments"). */
#include "base/check.h"
#include "soft/worn/worn.h"

/* The stretch at which a tether takes over from the material. */
#define TETHER_SLACK 0.03f
/* By default a particle strays by this many times its distance from the pins: a swing of just over a right angle, which
 * cannot leave a cape over its wearer's head. */
#define SWING 1.5f
/* Metres a second that cloth of a metre may reach beyond twice the speed of its skin. */
#define WHIP_SPEED 25.0f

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

static lmb_vec3 pin_from(const lmb_body *body, const lmb_leash *leash, uint32_t particle) {
    return lmb_v3_sub(lmb_xyz(body->positions[leash->pin]), lmb_xyz(body->positions[particle]));
}

/* The backstop is a ball as wide as the cloth is long, so that cloth can still swing round the wearer. */
static lmb_vec3 backstop_center(const lmb_body *body, const lmb_leash *leash, lmb_vec3 anchor) {
    const lmb_worn_shape *shape = body->shape->own;
    return lmb_v3_add_scaled(anchor, leash->outward, -shape->backstop - body->shape->size);
}

static void start_leash(const lmb_body *body, uint32_t i) {
    const lmb_worn *worn = body->own;
    const lmb_worn_particle *particle = lmb_worn_particle_of(body, i);
    const lmb_vec3 *next = worn->skinned[LMB_POSE_NEXT];
    lmb_leash *leash = &worn->leashes[i];
    leash->tether = lmb_max((1 + TETHER_SLACK + 2 * body->material.tear_strain) * leash->length,
                            lmb_v3_length(lmb_v3_sub(next[i], next[leash->pin])));
    leash->reach = reach_of(body, leash, particle->freedom);
    leash->past_tether = lmb_v3_length(pin_from(body, leash, i)) - leash->tether;
    leash->past_reach = lmb_v3_length(leash->anchor) - leash->reach;
    if (((const lmb_worn_shape *)body->shape->own)->backstop == 0) return;
    lmb_mat4 matrix = lmb_worn_matrix(particle, worn->joints[LMB_POSE_NEXT]);
    leash->outward = lmb_quat_rotate(worn->places[LMB_POSE_NEXT].rotation,
                                     lmb_v3_unit(lmb_mat4_direction(&matrix, particle->outward)));
    leash->past_backstop = body->shape->size - lmb_v3_length(backstop_center(body, leash, leash->anchor));
}

void lmb_leashes_start(lmb_body *body) {
    lmb_worn *worn = body->own;
    float fastest = 0;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_leash *leash = &worn->leashes[i];
        if (leash->pin == LMB_NONE) continue;
        lmb_vec3 at = lmb_xyz(body->positions[i]);
        lmb_vec3 end = lmb_v3_sub(lmb_worn_placed(&worn->places[LMB_POSE_NEXT], worn->skinned[LMB_POSE_NEXT][i]), at);
        leash->anchor = lmb_v3_sub(lmb_worn_placed(&worn->places[LMB_POSE_NOW], worn->skinned[LMB_POSE_NOW][i]), at);
        leash->anchor_move = lmb_v3_sub(end, leash->anchor);
        fastest = lmb_max(fastest, lmb_v3_length(leash->anchor_move) / body->step_seconds);
        if (leash->pin == i)
            body->velocities[i] = lmb_with_w(lmb_v3_scale(end, 1 / body->step_seconds), 0);
        else
            start_leash(body, i);
    }
    body->top_speed = lmb_max(body->top_speed, fastest);
    worn->speed_limit = 2 * fastest + WHIP_SPEED * sqrtf(body->shape->size);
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

static lmb_vec3 kept_outside(lmb_vec3 shift, lmb_vec3 center, float radius) {
    lmb_vec3 arm = lmb_v3_sub(shift, center);
    float distance = lmb_v3_length(arm);
    return distance < radius ? lmb_v3_add_scaled(shift, lmb_v3_unit(arm), radius - distance) : shift;
}

static void solve_range(void *data, uint32_t first, uint32_t end) {
    const leash_job *job = data;
    const lmb_body *body = job->body;
    const lmb_worn *worn = body->own;
    bool has_backstop = ((const lmb_worn_shape *)body->shape->own)->backstop > 0;
    float eased = job->share * worn->easing, longest_move = worn->speed_limit * body->substep_seconds;
    for (uint32_t i = first; i < end; i++) {
        const lmb_leash *leash = &worn->leashes[i];
        if (leash->pin == LMB_NONE || leash->pin == i) continue;
        lmb_vec3 anchor = lmb_v3_add_scaled(leash->anchor, leash->anchor_move, job->share);
        lmb_vec3 pin = lmb_v3_add(pin_from(body, leash, i), lmb_xyz(body->shifts[leash->pin]));
        lmb_vec3 before =
            lmb_v3_add_scaled(lmb_xyz(body->predicted[i]), lmb_xyz(body->velocities[i]), -body->substep_seconds);
        lmb_vec3 shift = kept_within(lmb_xyz(body->shifts[i]), before, longest_move);
        shift = kept_within(shift, pin, leash->tether + lmb_max(leash->past_tether - eased, 0));
        if (has_backstop)
            shift = kept_outside(shift, backstop_center(body, leash, anchor),
                                 body->shape->size - lmb_max(leash->past_backstop - eased, 0));
        shift = kept_within(shift, anchor, leash->reach + lmb_max(leash->past_reach - eased, 0));
        body->shifts[i] = lmb_with_w(shift, body->shifts[i].w);
    }
}

void lmb_leashes_solve(lmb_body *body, float share, lmb_team *team) {
    lmb_team_for(team, body->shape->view.particles.particle_count, LEASH_GRAIN, solve_range, &(leash_job){body, share});
}

void lmb_leashes_finish(lmb_body *body) {
    const lmb_worn *worn = body->own;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        if (worn->leashes[i].pin != LMB_NONE)
            body->velocities[i] =
                lmb_with_w(kept_within(lmb_xyz(body->velocities[i]), lmb_v3(0, 0, 0), worn->speed_limit), 0);
}
