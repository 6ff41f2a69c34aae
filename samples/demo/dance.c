/* The dinosaur's dance, worked out as a function of time and stored as an ordinary clip. */
#include "dino.h"
#include "sculpt.h"

enum { KEYS = 127, STEPS = 4 };

#define PI ((float)LMB_PI)
#define TAKE_OFF_SECONDS 0.26f
#define MARCH_START_SECONDS 1.04f

/* What the whole body is doing. Each part reads it a little later than the hips, which makes it follow through. */
typedef struct beat {
    float height; /* Of the leap, 0 to 1. */
    float crouch; /* 0 to 1. */
    float step;   /* Swings to 1 with the left foot up, and to -1 with the right. */
    float stride; /* The same swing, a quarter of a turn ahead. */
} beat;

static float hump(float from, float to, float time) { return sinf(PI * lmb_clamp((time - from) / (to - from), 0, 1)); }

static beat beat_at(float time) {
    time = fmodf(time + DANCE_SECONDS, DANCE_SECONDS);
    float phase = PI * STEPS * (time - MARCH_START_SECONDS) / (DANCE_SECONDS - MARCH_START_SECONDS);
    float marching = ramp(0, 0.12f, lmb_min(time - MARCH_START_SECONDS, DANCE_SECONDS - time));
    return (beat){
        .height = hump(TAKE_OFF_SECONDS, STOMP_SECONDS, time),
        .crouch = hump(0, TAKE_OFF_SECONDS, time) + hump(STOMP_SECONDS, STOMP_SECONDS + 0.3f, time),
        .step = marching * sinf(phase),
        .stride = marching * cosf(phase),
    };
}

static lmb_quat turn(float pitch, float yaw, float roll) {
    lmb_quat tilt =
        lmb_quat_mul(lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), pitch), lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), roll));
    return lmb_quat_mul(lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), yaw), tilt);
}

/* A pose's positions are offsets from the rest pose. */
static void pose_spine(float time, lmb_transform *pose) {
    beat now = beat_at(time), late = beat_at(time - 0.07f);
    float stretch = 1 + 0.06f * now.height - 0.15f * now.crouch, bulge = 1 / sqrtf(stretch);
    pose[HIPS].position =
        lmb_v3(-0.035f * now.step, 0.2f * now.height - 0.07f * now.crouch + 0.04f * now.step * now.step, 0);
    pose[HIPS].rotation = turn(0.12f * now.crouch - 0.08f * now.height, -0.14f * now.stride, 0.13f * now.step);
    pose[HIPS].scale = lmb_v3(bulge, stretch, bulge);
    pose[CHEST].rotation = turn(0.1f * late.crouch, 0.12f * now.stride, -0.04f * late.step);
    pose[HEAD].rotation =
        turn(0.1f * late.crouch - 0.2f * late.height - 0.08f * late.step * late.step, -0.15f, -0.2f * late.step);
    pose[EYES].scale.y = 1 - 0.85f * lmb_max(hump(STOMP_SECONDS, STOMP_SECONDS + 0.22f, time), hump(2.1f, 2.26f, time));
    for (int i = 0; i < 3; i++) {
        beat tail = beat_at(time - 0.07f * (float)(i + 1));
        pose[TAIL_BASE + i].rotation = turn(0.05f + 0.3f * tail.height - 0.12f * tail.crouch, 0.35f * tail.step, 0);
    }
}

/* `side` is 1 for the left and -1 for the right. */
static void pose_limbs(float time, float side, lmb_transform *arm, lmb_transform *foot) {
    beat now = beat_at(time), late = beat_at(time - 0.04f);
    float lift = lmb_max(side * now.step, 0);
    foot->position = lmb_v3(side * 0.02f * (lift + now.height), 0.115f * lift + 0.22f * now.height, 0.08f * lift);
    foot->rotation = turn(0.55f * now.height - 0.45f * lift, side * 0.2f, 0);
    arm->rotation = turn(0, 0.35f * late.step, side * (0.9f * late.height - 0.5f * late.crouch) - 0.55f * late.step);
}

static void pose_at(float time, lmb_transform pose[BONE_COUNT]) {
    for (int b = 0; b < BONE_COUNT; b++) pose[b] = lmb_transform_identity();
    pose_spine(time, pose);
    pose_limbs(time, 1, &pose[LEFT_ARM], &pose[LEFT_FOOT]);
    pose_limbs(time, -1, &pose[RIGHT_ARM], &pose[RIGHT_FOOT]);
}

lmb_clip *dance_clip(const lmb_context *context, const lmb_model_node *nodes, lmb_error *error) {
    float times[KEYS];
    lmb_vec3 positions[BONE_COUNT][KEYS], scales[BONE_COUNT][KEYS];
    lmb_quat rotations[BONE_COUNT][KEYS];
    for (int key = 0; key < KEYS; key++) {
        times[key] = DANCE_SECONDS * (float)key / (KEYS - 1);
        lmb_transform pose[BONE_COUNT];
        pose_at(times[key], pose);
        for (int b = 0; b < BONE_COUNT; b++) {
            positions[b][key] = lmb_v3_add(nodes[b].transform.position, pose[b].position);
            rotations[b][key] = pose[b].rotation;
            scales[b][key] = pose[b].scale;
        }
    }
    lmb_track tracks[3 * BONE_COUNT];
    for (uint32_t b = 0; b < BONE_COUNT; b++) {
        const float *values[] = {&positions[b]->x, &rotations[b]->x, &scales[b]->x};
        for (lmb_channel c = LMB_CHANNEL_POSITION; c <= LMB_CHANNEL_SCALE; c++)
            tracks[3 * b + c] =
                (lmb_track){.node = b, .channel = c, .key_count = KEYS, .times = times, .values = values[c]};
    }
    return lmb_clip_create(
        &(lmb_clip_desc){.context = context, .name = "dance", .tracks = tracks, .track_count = 3 * BONE_COUNT}, error);
}
