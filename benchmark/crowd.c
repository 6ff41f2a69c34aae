#include "crowd.h"

#include <stdio.h>

#ifdef BENCH_IO
#include <limber/io.h>
#endif

#define FOX LIMBER_SOURCE_DIR "/../shared/models/gltf/Fox.glb"
#define SPACING 2.0f /* Metres. A fox is 1.55 long. */

const char *crowd_missing(void) {
#ifdef BENCH_IO
    FILE *file = fopen(FOX, "rb");
    if (file) fclose(file);
    return file ? NULL : "it needs ../shared/models/gltf/Fox.glb";
#else
    return "it needs limber-io";
#endif
}

static lmb_model *load_fox(const lmb_context *context, lmb_error *error) {
#ifdef BENCH_IO
    return lmb_model_load(FOX, &(lmb_load_desc){.context = context, .skip_pixels = true}, error);
#else
    (void)context;
    lmb_error_set(error, LMB_ERROR_FILE, "%s", crowd_missing());
    return NULL;
#endif
}

/* No two are in step. */
static bool add_fox(lmb_stage *stage, const lmb_model *fox, uint32_t number, uint32_t foxes, lmb_error *error) {
    uint32_t columns = (uint32_t)ceil(sqrt(foxes)), row = number / columns;
    lmb_actor_desc desc = {.model = fox,
                           .clip = "Run",
                           .position = {SPACING * (float)(number % columns), 0, SPACING * (float)row},
                           .scale = 0.01f,
                           .soft.kind = LMB_SOFT_FLESH,
                           .springs = {&(lmb_bone_chain){.bone = "b_Tail01_012"}, .chain_count = 1}};
    lmb_actor_id id;
    return lmb_stage_add(stage, &desc, &id, error) && lmb_actor_set_clip_time(stage, id, 0.137 * number, error);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    const crowd_scene *scene = settings;
    lmb_model *fox = load_fox(context, error);
    lmb_stage_desc desc = {.context = context, .world.disable_sleep = true};
    lmb_stage *stage = fox ? lmb_stage_create(&desc, error) : NULL;
    bool made = stage != NULL;
    for (uint32_t i = 0; made && i < scene->foxes; i++) made = add_fox(stage, fox, i, scene->foxes, error);
    lmb_model_unref(fox);
    if (made) return stage;
    lmb_stage_destroy(stage);
    return NULL;
}

static bool step(void *stage, lmb_error *error) { return lmb_stage_update(stage, BENCH_STEP_SECONDS, error); }

static void destroy(void *stage) { lmb_stage_destroy(stage); }

const bench_engine crowd_limber = {"limber", NULL, true, create, step, NULL, NULL, destroy};
