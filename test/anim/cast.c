#include "cast.h"

#include "support/flipbooks.h"

void cast_start(cast *made, const char *body_frames) {
    watch_start(&made->watched, NULL);
    for (int i = 0; i < 2; i++) {
        made->skins[i] = one_pixel_image();
        made->weapons[i] =
            (lmb_md2_weapon_desc){i ? "axe" : "sword", flipbook_model(STAND_AND_RUN, -9, NULL), one_pixel_image()};
    }
    made->desc = (lmb_md2_character_desc){.context = made->watched.context,
                                          .graph = lmb_graph_create(made->watched.context, NULL),
                                          .body = flipbook_model(body_frames, -2, NULL),
                                          .skins = made->skins,
                                          .weapons = made->weapons,
                                          .skin_count = 2,
                                          .weapon_count = 2};
}

void cast_finish(cast *made) {
    for (int i = 0; i < 2; i++) {
        lmb_image_unref(made->skins[i]);
        lmb_image_unref(made->weapons[i].skin);
        lmb_model_unref(made->weapons[i].model);
    }
    lmb_model_unref(made->desc.body);
    lmb_graph_destroy(made->desc.graph);
    watch_finish(&made->watched);
}

const lmb_image *skin_of(const lmb_graph *graph, lmb_node_id node) {
    return lmb_node_material(graph, node)->textures[LMB_TEXTURE_COLOR].image;
}
