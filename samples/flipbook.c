/* A flip-book laid out as one picture: a row of penguins that share a mesh, each further into a somersault. Every frame
 * is a morph target, and a player blends between neighbouring ones.
 * Usage: limber-flipbook [OUT.png] */
#include "character/penguin.h"
#include "still.h"

#include <stdlib.h>

enum { PAGES = 7, FPS = 10 };

static lmb_error error;

static void add_page(lmb_stage *stage, const lmb_model *penguin, lmb_flipbook_player_desc playing, int page) {
    lmb_actor_desc desc = {.model = penguin,
                           .position = {46.0f * ((float)page - 0.5f * (PAGES - 1)), 0, 0},
                           .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), -0.5f)};
    lmb_actor_id id;
    require(lmb_stage_add(stage, &desc, &id, &error), &error);
    playing.output = (lmb_flipbook_output){lmb_stage_graph(stage), .node = lmb_actor_vertices(stage, id, 0)->node};
    lmb_flipbook_player *player = lmb_flipbook_player_create(&playing, &error);
    require(player && lmb_flipbook_player_play(player, "jump", FPS, &error), &error);
    require(lmb_flipbook_player_update(player, (1 + 1.6 * page) / FPS, &error), &error);
    lmb_flipbook_player_destroy(player); /* The pose stays. */
}

int main(int argc, char **argv) {
    lmb_model *penguin = penguin_model(PENGUIN_BODY);
    const lmb_mesh *mesh = lmb_model_data(penguin)->meshes->primitives->mesh;

    /* The targets "jump1" to "jump12" become the clip "jump", and so on. */
    lmb_clip **clips = calloc(lmb_mesh_morphs(mesh)->target_count, sizeof(lmb_clip *));
    require(clips, &(lmb_error){.message = "out of memory"});
    lmb_flipbook_player_desc playing = {.clips = (const lmb_clip *const *)clips};
    require(lmb_flipbook_create_clips(NULL, mesh, clips, &playing.clip_count, &error), &error);

    lmb_stage *stage = lmb_stage_create(NULL, &error);
    require(stage, &error);
    for (int page = 0; page < PAGES; page++) add_page(stage, penguin, playing, page);
    require(lmb_stage_update(stage, 0, &error), &error);
    save_still(stage, (lmb_camera){{235, 135, 385}, {22, 30, 0}, 0.5f}, argc > 1 ? argv[1] : "flipbook.png");

    lmb_stage_destroy(stage);
    for (uint32_t c = 0; c < playing.clip_count; c++) lmb_clip_unref(clips[c]);
    free(clips);
    lmb_model_unref(penguin);
    return 0;
}
