#include "puppet.h"

#include <string.h>

lmb_error error;
lmb_mixer *mixer;
lmb_transform pose[NODES];
float weights[3];

void start(void) {
    static const lmb_weights lists[NODES] = {{weights, 3}};
    for (int n = 0; n < NODES; n++) pose[n] = lmb_transform_identity();
    memset(weights, 0, sizeof weights);
    mixer = lmb_mixer_create(&(lmb_mixer_desc){.node_count = NODES, .transforms = pose, .weights = lists}, &error);
    expect_ok(mixer, &error);
}

void finish(void) { lmb_mixer_destroy(mixer); }

lmb_clip *new_clip(const lmb_track *tracks, uint32_t count) {
    lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.tracks = tracks, .track_count = count}, &error);
    expect_ok(clip, &error);
    return clip;
}

lmb_clip *new_slide(float from, float to, float seconds) {
    const float times[] = {0, seconds}, values[] = {from, 0, 0, to, 0, 0};
    lmb_track tracks[NODES];
    for (uint32_t n = 0; n < NODES; n++)
        tracks[n] = (lmb_track){.node = n, .key_count = 2, .times = times, .values = values};
    return new_clip(tracks, NODES);
}

lmb_action_id add(lmb_action_desc desc) {
    lmb_action_id id;
    expect_ok(lmb_mixer_add(mixer, &desc, &id, &error), &error);
    lmb_clip_unref(desc.clip);
    return id;
}

lmb_action_id play(lmb_clip *clip) {
    lmb_action_id id = add((lmb_action_desc){.clip = clip});
    expect_ok(lmb_action_play(mixer, id, &error), &error);
    return id;
}

void set_loop(lmb_action_id action, lmb_loop loop, uint32_t repetitions, bool hold) {
    lmb_action_settings settings = lmb_action_data(mixer, action).settings;
    settings.loop = loop;
    settings.repetitions = repetitions;
    settings.hold_last_frame = hold;
    expect_ok(lmb_action_set_settings(mixer, action, &settings, &error), &error);
}

void set_weight(lmb_action_id action, double weight) {
    lmb_action_settings settings = lmb_action_data(mixer, action).settings;
    settings.weight = weight;
    expect_ok(lmb_action_set_settings(mixer, action, &settings, &error), &error);
}

void update(double seconds) { expect_ok(lmb_mixer_update(mixer, seconds, &error), &error); }
