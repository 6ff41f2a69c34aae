/* Jelly of springs, with one between every two points: a cube in space, and a tile that stays in its plane. */
#include "playground.h"

int main(void) {
    playground p;
    open_playground(&p, "Spring jelly in 3D and 2D: click or drag; R drops them again",
                    (lmb_bounds){{-1.3f, 0, -0.8f}, {1.3f, 1.2f, 0.8f}});
    lmb_actor_desc jelly = {.position = {-0.65f, 0.7f, 0},
                            .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 0.1f),
                            .soft = {.kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_PAIRS, .material.softness = 2}};
    lmb_shape_model_desc cube = {.shape = {.kind = LMB_SHAPE_BOX, .size = {0.7f, 0.7f, 0.7f}, .columns = 3, .rows = 3},
                                 .color = {0.1f, 0.7f, 0.15f},
                                 .roughness = 0.25f};
    lmb_actor_id left = add_shape(&p, cube, jelly);

    lmb_shape_model_desc tile = {.shape = {.kind = LMB_SHAPE_GRID, .size = {0.7f, 0, 0.7f}, .columns = 5, .rows = 5},
                                 .rotation = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), (float)LMB_PI / 2),
                                 .color = {0.95f, 0.4f, 0.03f}};
    jelly.position.x = 0.65f;
    jelly.soft.planar = true;
    lmb_actor_id right = add_shape(&p, tile, jelly);

    while (play_frame(&p)) {
        if (!p.window.pressed[GLFW_KEY_R]) continue;
        put_back(&p, left, lmb_v3(-0.65f, 0.7f, 0), jelly.rotation);
        put_back(&p, right, jelly.position, jelly.rotation);
    }
    close_playground(&p);
    return 0;
}
