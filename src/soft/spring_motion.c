/* How a bone moves when nothing is in its way.
 *
 * Under the physical rule its direction is a pendulum as long as its whole chain, hung from the chain's root and sprung
 * to its animated direction in the world. No bone is driven by the swing of the one above: springs in series that do
 * not push back each multiply a shake by their resonance, and a long chain thrashes. Bones stiffen towards the root, so
 * the chain bends in an arc and a flick runs out to the tip. */
#include "soft/spring_state.h"

#define DEFAULT_FREQUENCY 1.4f
#define DEFAULT_DAMPING_RATIO 0.25f
#define DEFAULT_AIR_DRAG 1.5f
#define DEFAULT_MOST_DROOP 0.1f /* Radians. */

/* A step of x'' = -k x - c x' + f, in units of the step, changes (x, x') by (p + q Z)(x', x''), where Z is the
 * equation's matrix. This is the (3, 4) Padé approximant of the exponential: seventh order, so that period and decay do
 * not depend on the step, and a spring too stiff for the step simply arrives. */
typedef struct response {
    float p, q;
} response;

/* Z² = -c Z - k reduces any polynomial in Z to two terms. Coefficients start from the highest power. */
static inline void reduce(const double *coefficients, int count, double k, double c, double terms[2]) {
    terms[0] = coefficients[1];
    terms[1] = coefficients[0];
    for (int i = 2; i < count; i++) {
        double constant = coefficients[i] - k * terms[1];
        terms[1] = terms[0] - c * terms[1];
        terms[0] = constant;
    }
}

static response respond(double k, double c) {
    double top[2], bottom[2];
    reduce((const double[]){-1, 20, -60, 840}, 4, k, c, top);
    reduce((const double[]){1, -16, 120, -480, 840}, 5, k, c, bottom);
    double conjugate = bottom[0] - c * bottom[1], inverse = 1 / (bottom[0] * conjugate + k * bottom[1] * bottom[1]);
    return (response){(float)((top[0] * conjugate + k * top[1] * bottom[1]) * inverse),
                      (float)((top[1] * bottom[0] - top[0] * bottom[1]) * inverse)};
}

static float frequency_of(const lmb_spring_settings *settings) {
    if (settings->frequency != 0) return lmb_or_default(settings->frequency, 0);
    return settings->softness == 0 ? DEFAULT_FREQUENCY : DEFAULT_FREQUENCY / sqrtf(settings->softness);
}

/* `firmness` is the acceleration that bends the chain's tip by a radian. */
static float gravity_share(const lmb_springs *springs, const lmb_spring_settings *settings, float firmness) {
    if (settings->gravity_scale != 0 || settings->frequency != 0) return lmb_or_default(settings->gravity_scale, 1);
    float weight = lmb_v3_length(springs->gravity), most = DEFAULT_MOST_DROOP * firmness;
    return weight > most ? most / weight : 1;
}

void lmb_spring_move(lmb_springs *springs, uint32_t index, lmb_vec3 target, const lmb_spring_stride *stride) {
    lmb_spring_bone *bone = &springs->bones[index];
    lmb_swing *swing = &springs->swings[index];
    const lmb_spring_settings *settings = &lmb_spring_joint_of(springs, bone)->settings;
    float h = stride->seconds, rate = 1 / h, reach = bone->reach * bone->length, per_reach = 1 / reach;
    float omega = 2 * (float)LMB_PI * frequency_of(settings);
    float phase = omega * bone->stiffening * h;
    float k = phase * phase, c = 2 * phase * lmb_or_default(settings->damping_ratio, DEFAULT_DAMPING_RATIO);

    lmb_vec3 air = lmb_v3_add_scaled(springs->wind, bone->anchor_shift, -rate);
    lmb_vec3 pull = lmb_v3_scale(springs->gravity, gravity_share(springs, settings, omega * omega * reach));
    pull = lmb_v3_add_scaled(pull, air, lmb_or_default(settings->air_drag, DEFAULT_AIR_DRAG));
    pull = lmb_v3_scale(pull, h * h * per_reach);
    /* A push along the bone must not drive its tail through its head. */
    pull = lmb_v3_add_scaled(pull, swing->direction, lmb_max(-0.5f - lmb_v3_dot(pull, swing->direction), 0));

    /* The anchor and the target move steadily through a step, so they change speed in a jolt at its start. */
    lmb_vec3 jolt = lmb_v3_scale(lmb_v3_add_scaled(bone->anchor_shift, swing->anchor_velocity, -h), -per_reach);
    lmb_vec3 turn = lmb_v3_sub(target, swing->target), x = lmb_v3_sub(swing->direction, swing->target);
    lmb_vec3 spin = lmb_v3_add_scaled(lmb_spring_across(jolt, swing->direction), swing->velocity, h);
    lmb_vec3 v = lmb_v3_sub(spin, turn);
    /* Damping its turning in the world, and not against the target, is what makes it trail a slow wag. */
    lmb_vec3 a = lmb_v3_add_scaled(lmb_v3_add_scaled(pull, x, -k), spin, -c);
    response r = respond(k, c);
    x = lmb_v3_add_scaled(lmb_v3_add_scaled(x, v, r.p), a, r.q);
    v = lmb_v3_add_scaled(lmb_v3_scale(v, 1 - r.q * k), a, r.p - r.q * c);

    swing->direction = bone->unhindered = lmb_spring_unit_or(lmb_v3_add(target, x), target);
    swing->velocity = lmb_v3_scale(lmb_v3_add(v, turn), rate);
    swing->target = target;
    bone->target_velocity = lmb_v3_scale(turn, rate);
}

/* What stops a bone takes the speed that it came in with and gives it none, so that a short one is not flung. */
void lmb_spring_land(lmb_springs *springs, uint32_t index) {
    const lmb_spring_bone *bone = &springs->bones[index];
    lmb_swing *swing = &springs->swings[index];
    lmb_vec3 push = lmb_v3_sub(swing->direction, bone->unhindered), velocity = swing->velocity;
    float approach = lmb_v3_dot(lmb_v3_sub(velocity, bone->target_velocity), push), squared = lmb_v3_dot(push, push);
    if (approach < 0 && squared > 1e-12f) velocity = lmb_v3_add_scaled(velocity, push, -approach / squared);
    velocity = lmb_spring_across(velocity, swing->direction);
    swing->velocity = lmb_v3_dot(velocity, velocity) <= FLT_MAX ? velocity : lmb_v3(0, 0, 0);
}

/* The rule of the VRMC_springBone specification. Its drag is taken to be against the air, which gives it wind. */
void lmb_spring_move_vrm(lmb_springs *springs, uint32_t index, const lmb_spring_stride *stride) {
    const lmb_spring_bone *bone = &springs->bones[index];
    lmb_swing *swing = &springs->swings[index];
    const lmb_vrm_spring *vrm = &lmb_spring_joint_of(springs, bone)->vrm;
    if (bone->center == LMB_NONE) swing->target = lmb_v3_sub(swing->target, stride->shift);
    lmb_vec3 next = lmb_v3_add_scaled(swing->target, swing->velocity, (1 - vrm->drag_force) * stride->portion);
    if (bone->center != LMB_NONE) next = lmb_frame_point(&springs->frames[bone->center], next);
    lmb_vec3 pull = lmb_v3_add_scaled(vrm->gravity, bone->rest, vrm->stiffness);
    next = lmb_v3_add_scaled(next, pull, stride->seconds * lmb_frame_scale(&stride->root));
    next = lmb_v3_add_scaled(next, springs->wind, stride->seconds * vrm->drag_force);
    swing->direction = lmb_spring_unit_or(lmb_v3_sub(next, bone->head), bone->rest);
}

void lmb_spring_land_vrm(lmb_springs *springs, uint32_t index, bool at_rest) {
    uint32_t center = springs->bones[index].center;
    lmb_swing *swing = &springs->swings[index];
    lmb_vec3 tail = lmb_spring_tip(springs, index);
    if (center != LMB_NONE)
        tail = lmb_frame_undo(&springs->frames[center], lmb_v3_sub(tail, springs->frames[center].origin));
    swing->velocity = at_rest ? lmb_v3(0, 0, 0) : lmb_v3_sub(tail, swing->target);
    swing->target = tail;
}
