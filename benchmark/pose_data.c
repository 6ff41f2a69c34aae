/* A skeleton shaped as Mixamo's are, 12 joints deep, and clips that swing every joint of it. */
#include "pose.h"

#include "../test/support/random.h"

typedef struct builder {
    pose_data *data;
    uint32_t count;
    uint64_t seed;
} builder;

/* Returns its last joint. */
static uint32_t add_chain(builder *to, uint32_t parent, int length, lmb_vec3 start, lmb_vec3 bone) {
    for (int i = 0; i < length; i++) {
        lmb_quat bend = lmb_quat_from_axis_angle(random_vec3(&to->seed, -1, 1), 0.2f);
        to->data->parents[to->count] = parent;
        to->data->rest[to->count] = (lmb_transform){i ? bone : start, bend, {1, 1, 1}};
        parent = to->count++;
    }
    return parent;
}

static void add_humanoid(builder *to) {
    lmb_vec3 up = {0, 0.12f, 0};
    uint32_t hips = add_chain(to, LMB_NONE, 1, lmb_v3(0, 1, 0), up), chest = add_chain(to, hips, 3, up, up);
    add_chain(to, chest, 2, up, up);
    for (int side = -1; side <= 1; side += 2) {
        float out = (float)side;
        uint32_t hand = add_chain(to, chest, 4, lmb_v3(0.06f * out, 0.1f, 0), lmb_v3(0.22f * out, 0, 0));
        for (int finger = -2; finger <= 2; finger++)
            add_chain(to, hand, 4, lmb_v3(0.09f * out, 0, 0.02f * (float)finger), lmb_v3(0.03f * out, 0, 0));
    }
    for (int side = -1; side <= 1; side += 2)
        add_chain(to, hips, 5, lmb_v3(0.09f * (float)side, -0.06f, 0), lmb_v3(0, -0.23f, 0));
}

/* One to three swings of up to 0.8 radians each way in a loop, which is up to 14° from key to key. */
static void swing_joint(builder *to, uint32_t clip, uint32_t joint) {
    pose_data *data = to->data;
    lmb_vec3 axis = random_vec3(&to->seed, -1, 1), sway = random_vec3(&to->seed, -0.02f, 0.02f);
    float reach = random_between(&to->seed, 0.1f, 0.8f), phase = random_between(&to->seed, 0, 1);
    uint32_t swings = 1 + random_below(&to->seed, 3);
    for (uint32_t k = 0; k < POSE_KEYS; k++) {
        float wave = (float)sin(2 * LMB_PI * (phase + (double)(swings * k) / (POSE_KEYS - 1)));
        data->positions[clip][joint][k] = lmb_v3_add_scaled(data->rest[joint].position, sway, wave);
        data->rotations[clip][joint][k] =
            lmb_quat_unit(lmb_quat_mul(data->rest[joint].rotation, lmb_quat_from_axis_angle(axis, reach * wave)));
    }
}

void pose_make_data(pose_data *data) {
    builder to = {data, 0, 1};
    add_humanoid(&to);
    for (uint32_t k = 0; k < POSE_KEYS; k++) data->times[k] = (float)(POSE_CLIP_SECONDS * k / (POSE_KEYS - 1));
    for (uint32_t clip = 0; clip < POSE_MOST_CLIPS; clip++)
        for (uint32_t joint = 0; joint < POSE_JOINTS; joint++) swing_joint(&to, clip, joint);
}

double pose_start_time(uint32_t skeleton) {
    uint64_t seed = skeleton;
    return POSE_CLIP_SECONDS * random_between(&seed, 0, 1);
}
