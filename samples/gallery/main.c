/* The part of scripts/gallery.sh that takes code. Into the current folder it writes the models that the gallery's
 * scenes name, and the pictures of what a scene file cannot say. */
#include "demo/dino.h"
#include "demo/pudding.h"
#include "props.h"
#include "still.h"

#include <limber/io.h>

#include <stdio.h>
#include <stdlib.h>

static lmb_error error;

/* Passes the reference on. */
static lmb_model *saved(lmb_model *model, const char *path) {
    require(model && lmb_model_save(model, path, NULL, NULL, &error), &error);
    return model;
}

/* A row of dancers at the top of their leap, whose clip has a weight of 0 to 1. */
static void picture_weights(const lmb_model *dino) {
    enum { DANCERS = 5 };
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    require(stage, &error);
    for (int i = 0; i < DANCERS; i++) {
        float share = (float)i / (DANCERS - 1);
        lmb_actor_desc desc = {.model = dino,
                               .position.x = 3.6f * (share - 0.5f),
                               .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.9f - 0.5f * share)};
        lmb_actor_id id;
        lmb_action_id dance = {0};
        require(lmb_stage_add(stage, &desc, &id, &error) && lmb_actor_ensure_action(stage, id, "dance", &dance, &error),
                &error);
        lmb_action_settings settings = lmb_action_data(lmb_actor_mixer(stage, id), dance).settings;
        settings.weight = share;
        require(lmb_action_set_settings(lmb_actor_mixer(stage, id), dance, &settings, &error), &error);
    }
    require(lmb_stage_update(stage, 0.5, &error), &error);
    save_still(stage, (lmb_camera){{0, 2.4f, 9}, {0, 0.6f, 0}, 0.4f}, "weights.png");
    lmb_stage_destroy(stage);
}

static void picture_after(lmb_stage *stage, int steps, const char *path) {
    for (int step = 0; step < steps; step++) require(lmb_stage_update(stage, 1.0 / 60, &error), &error);
    save_still(stage, (lmb_camera){{1.8f, 2, 3.2f}, {0.05f, 0.6f, 0}, 0.5f}, path);
}

static void picture_rollback(void) {
    lmb_scene_file *file = lmb_scene_file_load("pile.json", NULL, &error);
    lmb_stage *stage = file ? lmb_stage_from_scene_file(file, &error) : NULL;
    require(stage, &error);
    picture_after(stage, 20, "rollback-1.png");
    size_t size;
    lmb_stage_save(stage, NULL, 0, &size, NULL);
    void *snapshot = malloc(size);
    require(snapshot, &(lmb_error){.message = "out of memory"});
    require(lmb_stage_save(stage, snapshot, size, &size, &error), &error);
    picture_after(stage, 60, "rollback-2.png");
    require(lmb_stage_restore(stage, snapshot, size, &error), &error);
    picture_after(stage, 0, "rollback-3.png");
    picture_after(stage, 60, "rollback-4.png");
    free(snapshot);
    lmb_stage_destroy(stage);
    lmb_scene_file_destroy(file);
}

int main(void) {
    lmb_model *dino = saved(dino_model(NULL, &error), "dino.glb");
    lmb_model_unref(saved(caped_model(dino), "caped.glb"));
    lmb_model_unref(saved(pudding_model(NULL, &error), "pudding.glb"));
    lmb_model_unref(saved(twisted_model(), "twisted.glb"));
    picture_weights(dino);
    picture_rollback();
    lmb_model_unref(dino);
    return 0;
}
