/* A rigged body: a skinned model's bones as rigid bodies on springs. It yields, topples and keeps its shape. */
#include "playground.h"

int main(void) {
    lmb_error error;
    lmb_model *pup = lmb_model_load(PUP_PATH, NULL, &error);
    require(pup, &error);

    playground p;
    open_playground(&p, "Rig: click or drag the pup; R drops it again",
                    (lmb_bounds){{-0.9f, 0, -0.9f}, {0.9f, 0.9f, 0.9f}});
    lmb_actor_desc desc = {.model = pup,
                           .clip = "none",
                           .position = {0, 0.4f, 0},
                           .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), -0.7f),
                           .soft.kind = LMB_SOFT_RIG};
    lmb_actor_id id;
    require(lmb_stage_add(p.stage, &desc, &id, &error), &error);
    while (play_frame(&p))
        if (p.window.pressed[GLFW_KEY_R]) put_back(&p, id, desc.position, desc.rotation);
    close_playground(&p);
    lmb_model_unref(pup);
    return 0;
}
