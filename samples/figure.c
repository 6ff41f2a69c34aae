#include "figure.h"

const lmb_vec3 bone_positions[BONES] = {{0, 0.2f, 0}, {0, 0.5f, 0}, {0, 0.75f, 0}};
const uint32_t bone_parents[BONES] = {LMB_NONE, HIPS, CHEST};

static void add_triangles(figure_mesh *mesh) {
    for (uint32_t t = 0; t < TRIANGLES; t++) {
        uint32_t corner = t / 2 + t / 2 / (GRID - 1);
        mesh->triangles[t][0] = corner;
        mesh->triangles[t][1] = corner + (t % 2 ? GRID + 1 : 1);
        mesh->triangles[t][2] = corner + (t % 2 ? GRID : GRID + 1);
    }
}

void figure_build(figure_mesh *body, figure_mesh *cape) {
    static const float radii[GRID] = {0,     0.15f, 0.2f,  0.22f, 0.23f, 0.22f, 0.21f, 0.19f, 0.17f,
                                      0.15f, 0.12f, 0.08f, 0.09f, 0.12f, 0.12f, 0.09f, 0};
    for (int row = 0, v = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++, v++) {
            float up = (float)row / (GRID - 1), across = (float)column / (GRID - 1);
            float round = (float)(2 * LMB_PI) * across, behind = 2.2f * (across - 0.5f);
            float flare = 0.09f + 0.23f * sqrtf(1 - up), along = lmb_clamp((up - 0.3f) / 0.25f, 0, 2);
            body->positions[v] = lmb_v3(radii[row] * sinf(round), up, radii[row] * cosf(round));
            cape->positions[v] = lmb_v3(-flare * sinf(behind), 0.1f + 0.6f * up, -flare * cosf(behind));
            uint8_t lower = along < 1 ? HIPS : CHEST;
            body->bones[v][0] = lower, body->bones[v][1] = (uint8_t)(lower + 1);
            body->weights[v][1] = along - (float)lower;
            body->weights[v][0] = 1 - body->weights[v][1];
        }
    add_triangles(body);
    add_triangles(cape);
}

void figure_rest(lmb_transform pose[BONES]) {
    for (int bone = 0; bone < BONES; bone++) {
        pose[bone] = lmb_transform_identity();
        pose[bone].position.y = bone_positions[bone].y - (bone == HIPS ? 0 : bone_positions[bone_parents[bone]].y);
    }
}

lmb_clip *figure_dance(lmb_error *error) {
    enum { KEYS = 61 };
    float times[KEYS];
    lmb_vec3 hops[KEYS];
    lmb_quat sways[KEYS];
    for (int key = 0; key < KEYS; key++) {
        times[key] = (float)key / (KEYS - 1);
        float beat = sinf((float)(2 * LMB_PI) * times[key]);
        hops[key] = lmb_v3(0, bone_positions[HIPS].y + 0.1f * beat * beat, 0);
        sways[key] = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0.5f), 0.25f * beat);
    }
    lmb_track tracks[BONES + 1];
    for (uint32_t bone = 0; bone < BONES; bone++)
        tracks[bone] = (lmb_track){
            .node = bone, .channel = LMB_CHANNEL_ROTATION, .key_count = KEYS, .times = times, .values = &sways->x};
    tracks[BONES] = (lmb_track){
        .node = HIPS, .channel = LMB_CHANNEL_POSITION, .key_count = KEYS, .times = times, .values = &hops->x};
    return lmb_clip_create(&(lmb_clip_desc){.tracks = tracks, .track_count = BONES + 1}, error);
}

void figure_joints(const lmb_transform pose[BONES], lmb_mat4 joints[BONES]) {
    lmb_mat4 posed = lmb_mat4_identity(), unbind = posed;
    for (int bone = 0; bone < BONES; bone++) {
        lmb_mat4 local = lmb_mat4_from_transform(&pose[bone]);
        posed = lmb_mat4_mul(&posed, &local); /* Each bone is the child of the one before. */
        unbind.m[13] = -bone_positions[bone].y;
        joints[bone] = lmb_mat4_mul(&posed, &unbind);
    }
}
