#include "soft/damping.h"

#include "base/exact.h"
#include "soft/kernels.h"
#include "soft/material.h"
#include "soft/play.h"
#include "soft/rules.h"
#include "soft/tear/tear.h"

/* In the fit of the rigid motion, as multiples of the body's mass. */
#define CONTACT_WEIGHT 20.0
#define FIRM_FRICTION 0.3f /* Below it, contacts weigh less. */
#define PIN_WEIGHT 1000.0
/* The variance of the contacts along one direction ÷ the mean squared radius of the body. A cube on its face has 1/3.
 */
#define BROAD_STANCE 0.2
/* Wobbles smaller than this share of the size are damped harder, by up to this factor, so that bodies come to rest. */
#define UNSEEN_WOBBLE 0.001
#define SETTLING_FACTOR 4.0
#define MOST_SETTLING_RATIO 0.6
/* Rounding leaves a body at rest with tiny forces, which would add up to a drift. The second is in sizes a second. */
#define ROUNDING_STRAIN 1e-6f
#define FASTEST_NOISE 1e-4f
/* The coefficient of rolling resistance ÷ the damping ratio and the friction. */
#define ROLLING_RESISTANCE 0.25f
/* A body that is merely stopped each step still gains ground during it. Turning it nearly as fast the other way holds
 * it. */
#define HOLDING_BRAKE 1.9f

static void add_moments(lmb_moments *sums, const lmb_moments *more, double weight) {
    double scale = more->weight > 0 ? weight / more->weight : 0;
    sums->weight += scale * more->weight;
    for (int a = 0; a < 3; a++) {
        sums->position[a] += scale * more->position[a];
        sums->velocity[a] += scale * more->velocity[a];
        sums->turning[a] += scale * more->turning[a];
    }
    for (int a = 0; a < 6; a++) sums->spread[a] += scale * more->spread[a];
}

static double cross(const double a[3], const double b[3], int axis) {
    return a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

static double central_spread(const lmb_moments *sums, int a, int b) {
    return (sums->spread[lmb_metric_row(a, b)] - sums->position[a] * sums->position[b] / sums->weight) / sums->weight;
}

/* The rigid motion nearest the particles' own, by weighted least squares. */
static void fit_rigid_motion(const lmb_moments *sums, lmb_rigid_motion *motion) {
    double center[3], mean[3], momentum[3], inertia[3][3], trace = 0, spin[3] = {0, 0, 0}, determinant = 0;
    for (int a = 0; a < 3; a++) {
        center[a] = sums->position[a] / sums->weight;
        mean[a] = sums->velocity[a] / sums->weight;
    }
    for (int a = 0; a < 3; a++) {
        momentum[a] = sums->turning[a] / sums->weight - cross(center, mean, a);
        for (int b = 0; b < 3; b++) inertia[a][b] = -central_spread(sums, a, b);
        trace -= inertia[a][a];
    }
    /* A little more on the diagonal, since particles in a row have no inertia about it. */
    for (int a = 0; a < 3; a++) inertia[a][a] += trace * (1 + 1e-6);
    for (int a = 0; a < 3; a++) determinant += inertia[0][a] * cross(inertia[1], inertia[2], a);
    for (int a = 0; a < 3 && determinant > 0; a++)
        for (int b = 0; b < 3; b++)
            spin[a] += cross(inertia[(a + 1) % 3], inertia[(a + 2) % 3], b) * momentum[b] / determinant;
    motion->spin = lmb_v3((float)spin[0], (float)spin[1], (float)spin[2]);
    motion->velocity = lmb_v3((float)(mean[0] - cross(spin, center, 0)), (float)(mean[1] - cross(spin, center, 1)),
                              (float)(mean[2] - cross(spin, center, 2)));
}

static lmb_vec3 center_of(const lmb_moments *sums) {
    return lmb_v3((float)(sums->position[0] / sums->weight), (float)(sums->position[1] / sums->weight),
                  (float)(sums->position[2] / sums->weight));
}

/* A broad stance holds a body against turning, but the flat patch under a ball or a log must not, or they could not
 * roll. So the patch's spread S is replaced by S (S / broad)⁴, which all but vanishes along any narrow direction. */
static void discount_narrow_stance(lmb_moments *patch, const lmb_moments *body) {
    lmb_rigid_motion motion;
    fit_rigid_motion(patch, &motion);
    double spin[3] = {motion.spin.x, motion.spin.y, motion.spin.z}, spread[3][3], power[3][3], broad = 0, center[3];
    for (int a = 0; a < 3; a++) {
        center[a] = patch->position[a] / patch->weight;
        broad += BROAD_STANCE * central_spread(body, a, a);
    }
    if (!(broad > 0)) return;
    for (int i = 0; i < 9; i++) power[i / 3][i % 3] = spread[i / 3][i % 3] = central_spread(patch, i / 3, i % 3);
    double widest = spread[0][0] + spread[1][1] + spread[2][2];
    if (broad < widest / 2) broad = widest / 2;
    for (int times = 0; times < 4; times++) {
        for (int a = 0; a < 3; a++) {
            double row[3] = {power[a][0], power[a][1], power[a][2]};
            for (int b = 0; b < 3; b++)
                power[a][b] = (row[0] * spread[0][b] + row[1] * spread[1][b] + row[2] * spread[2][b]) / broad;
        }
    }
    for (int a = 0; a < 3; a++) {
        double momentum = (power[0][0] + power[1][1] + power[2][2]) * spin[a];
        for (int b = 0; b < 3; b++) {
            momentum -= power[a][b] * spin[b];
            patch->spread[lmb_metric_row(a, b)] = patch->weight * (power[a][b] + center[a] * center[b]);
        }
        patch->turning[a] = patch->weight * momentum + cross(center, patch->velocity, a);
    }
}

/* Feet that slip can outrun the body, and damping towards them would drive it like a motor. Scaled back to the part of
 * it that the body has, the fitted motion can only take energy away. */
static void forbid_gain(lmb_rigid_motion *motion, const lmb_moments *own) {
    double velocity[3] = {motion->velocity.x, motion->velocity.y, motion->velocity.z};
    double spin[3] = {motion->spin.x, motion->spin.y, motion->spin.z}, shared = 0, squared = 0;
    for (int a = 0; a < 3; a++) {
        shared += velocity[a] * own->velocity[a] + spin[a] * own->turning[a];
        squared += velocity[a] * (own->weight * velocity[a] + 2 * cross(spin, own->position, a));
        for (int b = 0; b < 3; b++)
            squared += spin[a] * (spin[a] * own->spread[b] - spin[b] * own->spread[lmb_metric_row(a, b)]);
    }
    if (shared >= squared) return;
    float scale = shared > 0 ? (float)(shared / squared) : 0;
    *motion = (lmb_rigid_motion){lmb_v3_scale(motion->velocity, scale), lmb_v3_scale(motion->spin, scale)};
}

/* No mesh is quite balanced, and without this a round one would creep about the floor for ever. */
static void resist_rolling(const lmb_body *body, lmb_vec3 center, lmb_vec3 foot, float standing, lmb_damping *damping) {
    float coefficient = ROLLING_RESISTANCE * lmb_min(body->material.damping_ratio, 0.3f) * lmb_min(body->roughest, 1);
    float radius = lmb_max(lmb_v3_length(lmb_v3_sub(center, foot)), body->shape->size / 4);
    float most = coefficient * standing * LMB_EARTH_GRAVITY * body->step_seconds / radius,
          spin = lmb_v3_length(damping->rigid.spin);
    damping->brake.spin = lmb_v3_scale(damping->rigid.spin, HOLDING_BRAKE * spin > most ? most / spin : HOLDING_BRAKE);
    damping->brake.velocity = lmb_v3_cross(foot, damping->brake.spin);
}

/* Damping acts on what is left when the rigid motion is taken away, so it never slows a flight or a spin. For a
 * body that is held or standing, most of a wobble looks like rigid motion, so the fit leans on what holds it. */
static void find_rigid_motion(const lmb_body *body, lmb_moments own, lmb_moments touching, const lmb_moments *pins,
                              lmb_damping *damping) {
    double whole_weight = body->material.mass * LMB_EARTH_GRAVITY * body->step_seconds * body->substep_seconds;
    double standing = touching.weight < whole_weight ? touching.weight / whole_weight : 1;
    if (standing > 0) discount_narrow_stance(&touching, &own);
    lmb_moments sums = own;
    add_moments(&sums, &touching, CONTACT_WEIGHT * standing * lmb_min(body->roughest / FIRM_FRICTION, 1));
    if (body->pin_count) add_moments(&sums, pins, PIN_WEIGHT);
    fit_rigid_motion(&sums, &damping->rigid);
    if (standing == 0 || body->pin_count) return;
    forbid_gain(&damping->rigid, &own);
    resist_rolling(body, center_of(&own), center_of(&touching), (float)standing, damping);
}

lmb_damping lmb_body_plan_damping(const lmb_body *body, const lmb_moments *own, const lmb_moments *touching,
                                  const lmb_moments *pins) {
    double ratio = body->material.damping_ratio;
    lmb_damping damping = {.all_kept = (float)lmb_decay(body->material.drag * body->step_seconds)};
    if (ratio > 0) find_rigid_motion(body, *own, *touching, pins, &damping);
    double unseen = UNSEEN_WOBBLE * body->shape->size * body->wobble_frequency;
    double settling = SETTLING_FACTOR * ratio < MOST_SETTLING_RATIO ? SETTLING_FACTOR * ratio : MOST_SETTLING_RATIO;
    ratio += settling * unseen * unseen / (unseen * unseen + body->wobble_energy);
    /* The solver takes this much from a spring by itself. */
    double lost = lmb_is_on_springs(body) ? body->wobble_frequency * body->substep_seconds / 2 : 0;
    ratio = ratio > lost ? ratio - lost : 0;
    damping.wobble_kept = (float)lmb_decay(2 * ratio * body->wobble_frequency * body->step_seconds);
    float noise = lmb_min(ROUNDING_STRAIN * body->wobble_frequency, FASTEST_NOISE) * body->shape->size;
    if (body->material.damping_ratio > 0 && body->top_speed < noise) damping.all_kept = 0;
    return damping;
}

void lmb_body_damp(lmb_body *body) {
    bool fits = body->material.damping_ratio > 0;
    if (!fits && body->material.drag == 0) return;
    lmb_scraps_take_flight(body);
    lmb_moments own = {0}, touching = {0}, pins = {0};
    if (fits) body->motion->sum_moments(body, body->shape->mass_share, &own);
    if (fits && body->near_count) body->motion->sum_moments(body, body->grip, &touching);
    if (fits && body->pin_count) {
        for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
            body->grip[i] = body->positions[i].w > 0 ? 0 : 1;
        body->motion->sum_moments(body, body->grip, &pins);
    }
    lmb_damping damping = lmb_body_plan_damping(body, &own, &touching, &pins);
    body->motion->damp(body, &damping);
    lmb_scraps_add_flight(body, damping.all_kept);
}

/* A sheet is too light to damp what bounces on it, and would be a perfect trampoline. So its ratio goes to the load, as
 * a drag in proportion to the push (Hunt and Crossley 1975), which its pins bear. */
void lmb_body_damp_on(lmb_body *body, const lmb_body *support, lmb_vec3 normal, float impulse) {
    if (!support->pin_count || support->shape->view.kind != LMB_SOFT_CLOTH) return;
    if (body->pin_count || body->shape->joint_count || body->shape->rules->step || body->asleep) return;
    uint32_t count = body->shape->view.particles.particle_count;
    lmb_vec3 slip = lmb_mean_by_mass(body, body->velocities);
    for (uint32_t p = 0; p < support->pin_count; p++)
        slip = lmb_v3_add_scaled(slip, lmb_xyz(support->velocities[support->pins[p]]), -1 / (float)support->pin_count);
    slip = lmb_v3_scale(normal, lmb_v3_dot(slip, normal)); /* Sliding is left to friction. */
    float rate = 2 * support->material.damping_ratio * support->wobble_frequency;
    float lost = 1 - (float)lmb_decay(rate * impulse / (body->material.mass * LMB_EARTH_GRAVITY));
    for (uint32_t i = 0; i < count; i++)
        body->velocities[i] = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(body->velocities[i]), slip, -lost), 0);
    lmb_body_measure(body);
}
