/* What dents a poke body: pokes, a hand and colliders. */
#include "base/placement.h"
#include "soft/collider/meeting.h"
#include "soft/poke.h"

/* Of the size. A body that merely stands on a floor is not pressed by it. */
#define CONTACT_SLACK 1e-4f

static lmb_poke_motion *motion_of(const lmb_body *body, uint32_t particle) {
    return &((lmb_poke_state *)body->state)->groups[particle / LMB_GROUP];
}

static lmb_vec3 into_shape(const lmb_body *body, lmb_vec3 direction) {
    const lmb_poke_state *state = body->state;
    return lmb_quat_rotate(lmb_quat_conjugate(state->rotation), direction);
}

/* From a point relative to the origin. */
static lmb_vec3 from_middle(const lmb_body *body, lmb_vec3 point) {
    return into_shape(body, lmb_v3_sub(point, ((const lmb_poke_state *)body->state)->middle));
}

static lmb_vec3 no_longer_than(lmb_vec3 v, float most) {
    float length = lmb_v3_length(v);
    return length > most ? lmb_v3_scale(v, most / length) : v;
}

/* Wendland's function: a round tip in a wide funnel, whose curvature fades out too, so that no ring shows in the
 * shading. */
static float dent_shape(const lmb_body *body, uint32_t particle, lmb_touch at) {
    float out = lmb_v3_length(lmb_v3_sub(lmb_xyz(body->positions[particle]), at.center)) / at.radius, left = 1 - out;
    return left > 0 && body->positions[particle].w > 0 ? left * left * left * left * (1 + 4 * out) : 0;
}

/* The largest share, up to all, of `more` that a particle's rate can gain without its swinging past the deepest dent.
 */
static float share_that_fits(const lmb_body *body, uint32_t particle, lmb_vec3 more) {
    const lmb_poke_motion *motion = motion_of(body, particle);
    lmb_vec3 offset = lmb_rows_get(motion->offset, particle), rate = lmb_rows_get(motion->rate, particle);
    double deepest = ((const lmb_poke *)body->own)->deepest, frequency = body->wobble_frequency;
    double room = (deepest * deepest - lmb_v3_dot(offset, offset)) * frequency * frequency - lmb_v3_dot(rate, rate);
    double along = lmb_v3_dot(rate, more), squared = lmb_v3_dot(more, more);
    if (room < 0) room = 0;
    if (squared == 0 || squared + 2 * along <= room) return 1;
    return (float)((sqrt(along * along + squared * room) - along) / squared);
}

/* Too hard a poke is weakened as a whole, which keeps its shape. */
static void add_rate(lmb_body *body, lmb_touch at, lmb_vec3 rate) {
    uint32_t count = body->shape->view.particles.particle_count;
    float share = 1;
    for (uint32_t i = 0; i < count; i++) {
        float weight = body->grip[i] = dent_shape(body, i, at);
        if (weight > 0) share = lmb_min(share, share_that_fits(body, i, lmb_v3_scale(rate, weight)));
    }
    for (uint32_t i = 0; i < count; i++)
        if (body->grip[i] > 0) lmb_rows_add(motion_of(body, i)->rate, i, rate, share * body->grip[i]);
}

void lmb_poke_push(lmb_body *body, lmb_touch at, lmb_vec3 velocity) {
    add_rate(body, at, into_shape(body, velocity));
    lmb_frame frame = lmb_frame_of(((const lmb_poke_state *)body->state)->rotation);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        body->velocities[i] = lmb_with_w(lmb_frame_apply(&frame, lmb_rows_get(motion_of(body, i)->rate, i)), 0);
    lmb_poke_wake(body);
}

void lmb_poke_adopt_particles(lmb_body *body) {
    const lmb_poke *own = body->own;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 rest = lmb_rows_get(own->rest[i / LMB_GROUP].place, i);
        lmb_rows_set(motion_of(body, i)->offset, i, lmb_v3_sub(from_middle(body, lmb_xyz(body->positions[i])), rest));
        lmb_rows_set(motion_of(body, i)->rate, i, into_shape(body, lmb_xyz(body->velocities[i])));
    }
    ((lmb_poke_state *)body->state)->swell = 0;
    lmb_poke_wake(body);
}

/* The particle nearest the hand goes all the way with it. */
void lmb_poke_grab(lmb_body *body, lmb_touch at) {
    lmb_held *held = body->hold->held;
    float most = 0;
    for (uint32_t h = 0; h < body->hold->count; h++) {
        held[h].weight = dent_shape(body, held[h].particle, at);
        most = lmb_max(most, held[h].weight);
    }
    for (uint32_t h = 0; h < body->hold->count && most > 0; h++) held[h].weight /= most;
    ((lmb_poke_state *)body->state)->grabbed = from_middle(body, at.center);
    lmb_poke_wake(body);
}

/* The hand moves the place that each particle swings about. This adds what that would have changed in the step. */
void lmb_poke_follow_hand(lmb_body *body) {
    const lmb_poke *own = body->own;
    const lmb_hold *hold = body->hold;
    lmb_vec3 hand = from_middle(body, lmb_body_from_origin(body, hold->target));
    lmb_vec3 pull = no_longer_than(lmb_v3_sub(hand, ((const lmb_poke_state *)body->state)->grabbed), own->deepest);
    for (const lmb_held *held = hold->held; held < hold->held + hold->count; held++) {
        lmb_poke_motion *motion = motion_of(body, held->particle);
        lmb_rows_add(motion->offset, held->particle, pull, held->weight * (1 - own->advance[0][0]));
        lmb_rows_add(motion->rate, held->particle, pull, -held->weight * own->advance[1][0]);
    }
}

/* The particle that is deepest in a collider. */
typedef struct press {
    float depth;
    uint32_t particle;
    lmb_vec3 normal; /* In the space of the shape. */
} press;

/* The way out from a point relative to the body's middle. A mesh has no inside, so it presses what it hides from there.
 */
static lmb_vec3 way_out(const lmb_near *near, lmb_vec3 middle, lmb_vec3 arm, float margin, float *distance) {
    const lmb_solid *solid = near->solid;
    lmb_vec3 point = lmb_v3_add(middle, arm);
    if (!solid->facets) return lmb_near_normal(near, point, 0, distance);
    lmb_vec3 ends[2] = {middle, point};
    for (int i = 0; i < 2; i++)
        ends[i] = lmb_solid_inwards(solid, lmb_v3_add(ends[i], lmb_near_sees(near, ends[i], lmb_v3(0, 0, 0))));
    lmb_facet_hit hit = lmb_facets_cast(&near->view, NULL, ends[0], ends[1], lmb_max(margin, 0));
    *distance = hit.facet ? hit.to_height : INFINITY;
    return lmb_near_turned(near, lmb_solid_outwards(solid, hit.normal));
}

/* Tallies the impulse that moves a particle that far in a step. */
static void press_back(const lmb_body *body, lmb_near *near, uint32_t particle, lmb_vec3 normal, float depth) {
    float impulse = depth / (body->positions[particle].w * body->step_seconds);
    lmb_vec3 at = lmb_xyz(body->positions[particle]);
    lmb_tally_add(&near->tally, body->meeting->up, at, normal, impulse);
    if (near->inverse_mass == 0) lmb_near_recoil(near, at, lmb_v3_scale(normal, impulse));
}

static press push_out_of(lmb_body *body, lmb_near *near) {
    const lmb_poke *own = body->own;
    const lmb_poke_state *state = body->state;
    lmb_frame frame = lmb_frame_of(state->rotation);
    float margin = body->material.collision_margin - CONTACT_SLACK * body->shape->size;
    press deepest = {0};
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        const lmb_poke_rest *rest = &own->rest[i / LMB_GROUP];
        lmb_poke_motion *motion = motion_of(body, i);
        lmb_vec3 offset = lmb_rows_get(motion->offset, i);
        lmb_vec3 at = lmb_v3_add_scaled(lmb_v3_add(lmb_rows_get(rest->place, i), offset), lmb_rows_get(rest->normal, i),
                                        state->swell);
        float distance;
        lmb_vec3 normal = way_out(near, state->middle, lmb_frame_apply(&frame, at), margin, &distance);
        if (distance >= margin || body->positions[i].w == 0) continue;
        press here = {margin - distance, i, into_shape(body, normal)};
        if (near->inverse_mass > 0) {
            lmb_vec3 point = lmb_v3_add(state->middle, lmb_frame_apply(&frame, at));
            lmb_vec3 from_center = lmb_v3_sub(lmb_v3_sub(point, near->center), near->shift);
            float mobility = body->positions[i].w;
            here.depth = mobility * lmb_v3_length(lmb_near_yield(near, from_center, lmb_v3_scale(normal, here.depth),
                                                                 mobility, body->step_seconds));
        }
        press_back(body, near, i, normal, here.depth);
        lmb_rows_set(motion->offset, i,
                     no_longer_than(lmb_v3_add_scaled(offset, here.normal, here.depth), own->deepest));
        lmb_rows_add(motion->rate, i, here.normal, lmb_max(-lmb_v3_dot(lmb_rows_get(motion->rate, i), here.normal), 0));
        if (here.depth > deepest.depth) deepest = here;
    }
    return deepest;
}

/* Brings the surface round the contact up to its share of the speed at which the body came in. */
static void strike(lmb_body *body, const lmb_near *near, press contact, lmb_vec3 last_middle, lmb_quat last_rotation) {
    uint32_t i = contact.particle;
    lmb_vec3 rest = lmb_rows_get(((const lmb_poke *)body->own)->rest[i / LMB_GROUP].place, i);
    lmb_vec3 back = lmb_v3_sub(from_middle(body, lmb_v3_add(last_middle, lmb_quat_rotate(last_rotation, rest))), rest);
    lmb_vec3 coming = into_shape(body, lmb_near_velocity(near, lmb_xyz(body->positions[i])));
    float approach = lmb_v3_dot(lmb_v3_add_scaled(back, coming, body->step_seconds), contact.normal);
    float lacking = body->material.impact * approach / body->step_seconds -
                    lmb_v3_dot(lmb_rows_get(motion_of(body, i)->rate, i), contact.normal);
    if (approach < CONTACT_SLACK * body->shape->size || lacking <= 0) return;
    add_rate(body, (lmb_touch){lmb_xyz(body->positions[i]), LMB_POKE_RADIUS * body->shape->size},
             lmb_v3_scale(contact.normal, lacking));
}

bool lmb_poke_meet_solids(lmb_body *body, lmb_vec3 last_middle, lmb_quat last_rotation) {
    if (body->material.impact == 0) return false;
    const lmb_poke_state *state = body->state;
    lmb_bounds rest = body->shape->view.bounds;
    float reach = lmb_v3_length(lmb_v3_sub(rest.max, rest.min)) / 2 + ((const lmb_poke *)body->own)->deepest +
                  body->material.collision_margin;
    bool pressed = false;
    lmb_find_near(body, (lmb_bounds){state->middle, state->middle}, reach);
    for (lmb_near *near = body->meeting->near; near < body->meeting->near + body->near_count; near++) {
        if (near->moves) lmb_near_advance(near, body->step_seconds);
        press contact = push_out_of(body, near);
        if (contact.depth == 0) continue;
        strike(body, near, contact, last_middle, last_rotation);
        pressed = true;
    }
    return pressed;
}
