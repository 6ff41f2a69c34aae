/* Waves on the CPU or in the vertex shader, and a ring that rides them by asking their height. */
#include "playground.h"

static const float SIZE = 4, LEVEL = 0.15f;

static lmb_actor_id add_water(playground *p, lmb_waves waves, bool in_shader) {
    lmb_shape_model_desc sheet = {.shape = {.kind = LMB_SHAPE_GRID, .size = {SIZE, 0, SIZE}, .columns = 96, .rows = 96},
                                  .color = {0.015f, 0.17f, 0.36f},
                                  .roughness = 0.18f,
                                  .metallic = 0.5f};
    set_title(&p->window, in_shader ? "Water [shader]: click for ripples; G moves it to the CPU"
                                    : "Water [CPU]: click for ripples; G moves it to the shader");
    return add_shape(p, sheet,
                     (lmb_actor_desc){.position = {0, LEVEL, 0}, .waves = &waves, .deform_in_shader = in_shader});
}

/* The ring spans the small waves, so it takes the mean of the surface under its rim. */
static void float_ring(playground *p, lmb_actor_id ring, lmb_actor_id water) {
    static const lmb_vec3 rim[] = {{0.22f, 0, 0}, {-0.22f, 0, 0}, {0, 0, 0.22f}, {0, 0, -0.22f}};
    lmb_vec3 position = {0.6f, 0, 0.3f}, up = {0, 4, 0}; /* Half way to the mean normal, as a quaternion needs. */
    for (int i = 0; i < 4; i++) {
        float height;
        lmb_vec3 normal;
        if (!lmb_actor_water_height(p->stage, water, lmb_v3_add(position, rim[i]), &height, &normal)) return;
        position.y += height / 4;
        up = lmb_v3_add(up, normal);
    }
    place_actor(p, ring, position, (lmb_quat){up.z, 0, -up.x, up.y});
}

int main(void) {
    playground p;
    open_playground(&p, "Water", (lmb_bounds){{-SIZE / 2, -0.4f, -SIZE / 2}, {SIZE / 2, 0.4f, SIZE / 2}});
    p.view.camera.position = lmb_v3(4.1f, 2.8f, 4.8f);
    p.poke_radius = 0.4f;
    bool in_shader = false;
    lmb_waves calm = lmb_waves_sea(SIZE);
    for (uint32_t i = 0; i < calm.wave_count; i++) calm.waves[i].amplitude *= 0.6f; /* So that ripples stand out. */
    lmb_actor_id water = add_water(&p, calm, in_shader);
    lmb_shape_model_desc buoy = {.shape = {.kind = LMB_SHAPE_TORUS, .radius = 0.22f}, .color = {0.95f, 0.2f, 0.03f}};
    lmb_actor_id ring = add_shape(&p, buoy, (lmb_actor_desc){0});
    do {
        if (p.window.pressed[GLFW_KEY_G]) {
            lmb_waves waves = *lmb_actor_waves(p.stage, water);
            in_shader = !in_shader;
            lmb_stage_remove(p.stage, water);
            water = add_water(&p, waves, in_shader);
        }
        float_ring(&p, ring, water);
    } while (play_frame(&p));
    close_playground(&p);
    return 0;
}
