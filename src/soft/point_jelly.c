/* What a jelly of springs does beyond the common step: its core is held by spokes and collides, and a planar one keeps
 * to its plane. */
#include "soft/point_jelly.h"

#include "base/exact.h"
#include "soft/collider/meeting.h"

/* At a size of a metre. Short springs buckle more easily, so a finer mesh starts stiffer. */
#define FREQUENCY_OF_A_CUBE 3.0f
#define HIGHEST_FREQUENCY 6.5f
#define DEPTH_OF_A_FLAT_SHAPE 0.1f /* Of its size, for its mass. */
/* A triangle is folded in when it keeps less than this of its cone to the core, or in a plane of its area. */
#define FOLDED_VOLUME 0.7f
#define FOLDED_AREA 0.5f
/* A cone that is flatter than this, as a sine, changes too much with any wobble to tell. */
#define FLATTEST_CONE 0.3f
#define SLIVER 0.05f /* Likewise, of the mean triangle's area. */

static lmb_soft_material defaults(const lmb_rest_shape *shape) {
    float fineness = sqrtf((float)lmb_cube_root((shape->view.particles.particle_count - 1) / 8.0));
    return (lmb_soft_material){
        .density = 1000,
        .thickness = shape->gas.first_step ? shape->gas.volume / shape->area : DEPTH_OF_A_FLAT_SHAPE * shape->size,
        .frequency = lmb_min(FREQUENCY_OF_A_CUBE * fineness, HIGHEST_FREQUENCY) / sqrtf(shape->size),
        .damping_ratio = 0.15f,
        .air_drag = LMB_ZERO};
}

static void move_by(lmb_vec4 *value, lmb_vec3 direction, float distance) {
    *value = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*value), direction, distance), value->w);
}

static float core_share(const lmb_body *body) {
    return body->shape->mass_share[body->shape->view.particles.particle_count - 1];
}

/* The squared frequency of a point and its own part of the core. */
static double spoke_rate(const lmb_body *body) {
    return ((const lmb_spokes *)body->shape->own)->rate * body->wobble_frequency * body->wobble_frequency /
           core_share(body);
}

static double substep_rate(const lmb_body *body) { return sqrt(spoke_rate(body) / 2); }

float lmb_spoke_share(const lmb_body *body) {
    double stiffness = spoke_rate(body) * body->substep_seconds * body->substep_seconds;
    return lmb_min((float)(stiffness / (1 + stiffness / 2)), 1);
}

/* The core is split among the spokes by their points' masses (Tonge et al. 2012), so that they are all solved at once
 * and each takes up the same share of its stretch. That share is an edge's, in tune.c. */
static void solve_spokes(lmb_body *body) {
    const float *lengths = ((const lmb_spokes *)body->shape->own)->lengths;
    uint32_t core = body->shape->view.particles.particle_count - 1;
    float share = lmb_spoke_share(body), by_point = share * core_share(body);
    lmb_vec3 center = lmb_xyz(body->positions[core]), shift = lmb_xyz(body->shifts[core]), pull = {0, 0, 0};
    for (uint32_t i = 0; i < core; i++) {
        lmb_vec3 span =
            lmb_v3_add(lmb_v3_sub(lmb_xyz(body->positions[i]), center), lmb_v3_sub(lmb_xyz(body->shifts[i]), shift));
        float length = lmb_v3_length(span), excess = length > 0 ? (length - lengths[i]) / length : 0;
        if (body->shifts[i].w > 0) move_by(&body->shifts[i], span, -by_point * excess);
        pull = lmb_v3_add_scaled(pull, span, excess * body->shape->mass_share[i]);
    }
    if (body->shifts[core].w > 0) move_by(&body->shifts[core], pull, share);
}

static void collide_core(lmb_body *body) {
    uint32_t core = body->shape->view.particles.particle_count - 1;
    lmb_vec4 *shift = &body->shifts[core];
    float seconds = body->substep_seconds, radius = body->shape->view.core_radius;
    for (uint32_t n = 0; n < body->near_count && shift->w > 0; n++) {
        lmb_near *near = &body->meeting->near[n];
        /* The collider has yet to take this substep. */
        lmb_vec3 at = lmb_v3_add(lmb_xyz(body->positions[core]), lmb_xyz(*shift));
        lmb_vec3 carried = lmb_v3_scale(lmb_near_velocity(near, at), seconds);
        float distance;
        lmb_vec3 normal = lmb_near_normal(near, lmb_v3_sub(at, carried), radius, &distance);
        lmb_vec3 moved = lmb_v3_add_scaled(lmb_v3_sub(lmb_xyz(*shift), lmb_xyz(body->predicted[core])),
                                           lmb_xyz(body->velocities[core]), seconds);
        float push =
            lmb_min(radius - distance, LMB_ESCAPE_SPEED * seconds - lmb_v3_dot(lmb_v3_sub(moved, carried), normal));
        if (push <= 0) continue;
        lmb_effect effect = {lmb_v3_scale(normal, push), normal, push};
        if (near->inverse_mass > 0) {
            lmb_vec3 from_center = lmb_v3_sub(lmb_v3_sub(at, near->center), near->shift);
            effect.moved = lmb_v3_scale(lmb_near_yield(near, from_center, effect.moved, shift->w, seconds), shift->w);
            effect.pushed = lmb_v3_length(effect.moved);
        }
        move_by(shift, effect.moved, 1);
        lmb_near_record(body, near, at, &effect, 1 / (shift->w * seconds));
    }
}

static void substep_in_space(const lmb_world *world, lmb_body *body, uint32_t substep, lmb_team *team) {
    (void)world, (void)substep, (void)team;
    solve_spokes(body);
    collide_core(body);
}

static lmb_vec3 plane_normal(const lmb_body *body) { return lmb_quat_rotate(body->pin_rotation, lmb_v3(0, 0, 1)); }

static void substep_in_plane(const lmb_world *world, lmb_body *body, uint32_t substep, lmb_team *team) {
    substep_in_space(world, body, substep, team);
    lmb_vec3 normal = plane_normal(body);
    for (lmb_vec4 *shift = body->shifts; shift < body->shifts + body->shape->view.particles.particle_count; shift++)
        if (shift->w > 0) move_by(shift, normal, -lmb_v3_dot(lmb_xyz(*shift), normal));
}

/* The last substep's contacts may have pushed it out, and the plane itself may have been moved. */
static void finish_in_plane(const lmb_world *world, lmb_body *body) {
    (void)world;
    lmb_vec3 normal = plane_normal(body), on_plane = lmb_body_place(body, 0, body->pin_position, body->pin_rotation);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        if (body->positions[i].w == 0) continue;
        move_by(&body->positions[i], normal, lmb_v3_dot(lmb_v3_sub(on_plane, lmb_xyz(body->positions[i])), normal));
        move_by(&body->velocities[i], normal, -lmb_v3_dot(lmb_xyz(body->velocities[i]), normal));
    }
}

static lmb_vec3 face_now(const lmb_body *body, const uint32_t *c) {
    return lmb_face_vector(lmb_xyz(body->positions[c[0]]), lmb_xyz(body->positions[c[1]]),
                           lmb_xyz(body->positions[c[2]]));
}

static uint32_t count_folded_in_space(const lmb_body *body, bool under_load) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    uint32_t count = 0, core = p->particle_count - 1;
    for (const uint32_t *c = p->triangles; c < p->triangles + 3 * (size_t)p->triangle_count; c += 3) {
        lmb_vec3 face = lmb_face_vector(p->positions[c[0]], p->positions[c[1]], p->positions[c[2]]);
        lmb_vec3 arm = lmb_v3_sub(p->positions[c[0]], p->positions[core]);
        float rest = lmb_v3_dot(face, arm);
        if (fabsf(rest) <= FLATTEST_CONE * lmb_v3_length(face) * lmb_v3_length(arm)) continue;
        arm = lmb_v3_sub(lmb_xyz(body->positions[c[0]]), lmb_xyz(body->positions[core]));
        count += lmb_v3_dot(face_now(body, c), arm) / rest < (under_load ? 0 : FOLDED_VOLUME);
    }
    return count;
}

/* A mirror image is the rest shape turned over, which easing would not change, so the better side counts. */
static uint32_t count_folded_in_plane(const lmb_body *body, bool under_load) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    lmb_vec3 normal = plane_normal(body);
    float least = under_load ? 0 : FOLDED_AREA;
    uint32_t front = 0, back = 0;
    for (const uint32_t *c = p->triangles; c < p->triangles + 3 * (size_t)p->triangle_count; c += 3) {
        float rest = lmb_face_vector(p->positions[c[0]], p->positions[c[1]], p->positions[c[2]]).z;
        if (fabsf(rest) / 2 <= SLIVER * body->shape->area / (float)p->triangle_count) continue;
        float kept = lmb_v3_dot(face_now(body, c), normal) / rest;
        front += kept < least;
        back += -kept < least;
    }
    return front < back ? front : back;
}

const lmb_soft_rules lmb_point_jelly_rules = {.build = lmb_build_point_jelly,
                                              .defaults = defaults,
                                              .on_springs = true,
                                              .substep_rate = substep_rate,
                                              .substep = substep_in_space,
                                              .count_folded = count_folded_in_space};

const lmb_soft_rules lmb_planar_jelly_rules = {.build = lmb_build_point_jelly,
                                               .defaults = defaults,
                                               .on_springs = true,
                                               .substep_rate = substep_rate,
                                               .substep = substep_in_plane,
                                               .finish = finish_in_plane,
                                               .count_folded = count_folded_in_plane};
