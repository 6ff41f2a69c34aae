#include "waddle.h"

#define PI ((float)LMB_PI)

/* Each animation is a mix of these, from 0 to 1. */
static const struct motion {
    const char *name;
    float waddle, crouch, leap, swing;
} motions[ANIMATION_COUNT] = {
    {.name = "stand"},
    {"run", .waddle = 1},
    {"jump", .leap = 1},
    {"attack", .swing = 1},
    {"crstand", .crouch = 1},
    {"crwalk", .waddle = 0.6f, .crouch = 1},
    {"crattack", .crouch = 1, .swing = 1},
};

const char *animation_name(int animation) { return motions[animation].name; }

static lmb_quat angles(float pitch, float yaw, float roll) {
    lmb_quat heading = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), yaw);
    heading = lmb_quat_mul(heading, lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), pitch));
    return lmb_quat_mul(heading, lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), roll));
}

/* Squashes and turns about the pivot, then moves, and then goes where the parent goes. */
static lmb_mat4 joint(const lmb_mat4 *parent, lmb_vec3 pivot, lmb_vec3 move, lmb_quat turn, float height, float width) {
    lmb_mat4 local = lmb_mat4_from_transform(&(lmb_transform){.rotation = turn, .scale = {width, height, width}});
    lmb_vec3 place = lmb_v3_sub(lmb_v3_add(pivot, move), lmb_mat4_direction(&local, pivot));
    local.m[12] = place.x, local.m[13] = place.y, local.m[14] = place.z;
    return lmb_mat4_mul(parent, &local);
}

void pose_limbs(int animation, float phase, lmb_mat4 limbs[LIMB_COUNT]) {
    const struct motion *m = &motions[animation];
    const lmb_vec3 still = {0, 0, 0};
    const lmb_mat4 ground = lmb_mat4_identity();
    float wave = sinf(2 * PI * phase), flight = lmb_clamp((phase - 0.1f) / 0.8f, 0, 1);
    float step = m->waddle * sinf(4 * PI * phase), stride = m->waddle * cosf(4 * PI * phase);
    float height = m->leap * 4 * flight * (1 - flight), blow = m->swing * sinf(2 * PI * phase * phase);
    float squash = 1 + 0.02f * wave - 0.3f * m->crouch - (flight == 0 || flight == 1 ? 0.22f * m->leap : 0);
    float somersault = m->leap * 2 * PI * flight * flight * (3 - 2 * flight);
    bool blinks = animation == 0 && fabsf(phase - 0.75f) < 0.01f;

    lmb_mat4 whole = joint(&ground, lmb_v3(0, 24, 0), lmb_v3(0, 34 * height, 0), angles(somersault, 0, 0), 1, 1);
    limbs[TRUNK] = joint(&whole, lmb_v3(0, 2, 0), lmb_v3(0, 2.5f * step * step, 0),
                         angles(0.14f * m->waddle - 0.2f * blow, -0.2f * stride - 0.35f * blow, 0.17f * step), squash,
                         1 / sqrtf(squash));
    limbs[HEAD] = joint(&limbs[TRUNK], lmb_v3(0, 30, 0), still,
                        angles(-0.08f * m->waddle, 0.15f * stride + 0.2f * blow, 0.04f * wave - 0.1f * step), 1, 1);
    limbs[EYES] = joint(&limbs[HEAD], lmb_v3(0, 39, 0), still, angles(0, 0, 0), blinks ? 0.2f : 1, 1);
    for (int right = 0; right < 2; right++) {
        float side = right ? -1 : 1, lift = lmb_max(side * step, 0);
        float spread = 0.45f + 0.05f * wave + 0.45f * m->waddle + 0.9f * height;
        float raise = right ? -0.5f - m->swing * 0.6f - 1.0f * blow : 0.4f * blow;
        limbs[LEFT_FLIPPER + right] = joint(&limbs[TRUNK], lmb_v3(11.5f * side, 27, 0), still,
                                            angles(raise - 0.45f * side * stride, 0, side * spread), 1, 1);
        limbs[LEFT_FOOT + right] = joint(&whole, lmb_v3(6 * side, 2, 0), lmb_v3(0, 4.5f * lift, -6 * side * stride),
                                         angles(0.7f * height - 0.4f * lift, 0.3f * side, 0), 1, 1);
    }
    limbs[HAND] = joint(&limbs[RIGHT_FLIPPER], still, lmb_v3(-12.5f, 13, 0), angles(0.5f, 0.3f, 0.8f), 1, 1);
}
