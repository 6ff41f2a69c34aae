/* A poke body: it stays in its place, dents where it is touched, swells elsewhere and settles. */
#include "playground.h"

int main(void) {
    playground p;
    open_playground(&p, "Poke: click the ball, or drag it", (lmb_bounds){{-0.8f, 0, -0.8f}, {0.8f, 1, 0.8f}});
    lmb_shape_model_desc ball = {.shape = {.kind = LMB_SHAPE_SPHERE, .columns = 64, .rows = 32},
                                 .color = {0.9f, 0.12f, 0.08f},
                                 .roughness = 0.3f};
    add_shape(&p, ball, (lmb_actor_desc){.position = {0, 0.5f, 0}, .soft.kind = LMB_SOFT_POKE});
    while (play_frame(&p)) {
    }
    close_playground(&p);
    return 0;
}
