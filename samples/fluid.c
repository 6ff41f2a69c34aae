/* Coloured droplets on springs from a centre that you steer, raymarched or meshed. */
#include "playground.h"

enum { COUNT = 12 };

static const float STEERING_SPEED = 2.5f;

/* The droplets take the place of the shape, which gives them only its material. */
static lmb_actor_id add_fluid(playground *p, lmb_vec3 centre, bool raymarch) {
    static const lmb_vec4 palette[] = {
        {0.9f, 0.05f, 0.2f, 1}, {1, 0.55f, 0.02f, 1}, {0.05f, 0.7f, 0.25f, 1}, {0.05f, 0.3f, 0.95f, 1}};
    lmb_vec4 balls[COUNT], colors[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float y = 1 - (2 * (float)i + 1) / COUNT, out = 0.45f * sqrtf(1 - y * y), turn = 2.4f * (float)i;
        balls[i] = (lmb_vec4){out * cosf(turn), 0.45f * y, out * sinf(turn), 0.12f + 0.02f * (float)(i % 3)};
        colors[i] = palette[i % 4];
    }
    lmb_droplets_desc droplets = {.balls = balls, .colors = colors, .count = COUNT, .blend = 0.25f, .gather = true};
    lmb_soft_desc fluid = {.kind = LMB_SOFT_FLUID,
                           .droplets = &droplets,
                           .raymarch = raymarch,
                           .material = {.frequency = 1, .collision_margin = 0.045f}};
    set_title(&p->window, raymarch ? "Fluid [raymarched]: arrows steer, M meshes it; click or drag"
                                   : "Fluid [meshed]: arrows steer, M raymarches it; click or drag");
    return add_shape(p, (lmb_shape_model_desc){.color = {1, 1, 1}},
                     (lmb_actor_desc){.position = centre, .soft = fluid});
}

static lmb_vec3 steer(const window *w, lmb_vec3 centre) {
    float step = STEERING_SPEED * (float)w->seconds;
    centre.x += step * (float)(is_held(w, GLFW_KEY_RIGHT) - is_held(w, GLFW_KEY_LEFT));
    centre.y += step * (float)(is_held(w, GLFW_KEY_UP) - is_held(w, GLFW_KEY_DOWN));
    return lmb_v3(lmb_clamp(centre.x, -1.2f, 1.2f), lmb_clamp(centre.y, 0, 1.3f), 0);
}

int main(void) {
    lmb_error error;
    playground p;
    open_playground(&p, "Fluid", (lmb_bounds){{-1.2f, 0, -1}, {1.2f, 1.4f, 1}});
    lmb_vec3 centre = {0, 0.75f, 0};
    bool raymarch = true;
    lmb_actor_id fluid = add_fluid(&p, centre, raymarch);
    while (play_frame(&p)) {
        centre = steer(&p.window, centre);
        lmb_body_id body = lmb_actor_body(p.stage, fluid, 0);
        require(lmb_body_move_pins(lmb_stage_world(p.stage), body, centre, (lmb_quat){0}, &error), &error);
        if (!p.window.pressed[GLFW_KEY_M]) continue;
        raymarch = !raymarch;
        lmb_stage_remove(p.stage, fluid);
        fluid = add_fluid(&p, centre, raymarch);
    }
    close_playground(&p);
    return 0;
}
