/* A slime that is steered by its velocity, up stairs that are one triangle mesh. The arrow keys drive it and Space
 * jumps. Given a file name, it climbs by itself with no display, and takes a picture at the top. */
#include "playground.h"

#include <stdio.h>

enum { STEPS = 5, QUADS = 4 * STEPS + 1, MOST_FRAMES = 900 };

static const float RISE = 0.14f, TREAD = 0.55f, LANDING = 1.2f, HALF_WIDTH = 0.8f;
static const float RADIUS = 0.28f, SPEED = 1.5f, JUMP_SPEED = 3;
/* m/s². On the ground it is enough to squeeze over a step. */
static const float GRIP = 30, AIR_CONTROL = 4;
static const lmb_vec3 START = {-1, 0.4f, 0};

static lmb_error error;

typedef struct stairs {
    lmb_vec3 vertices[4 * QUADS];
    uint32_t triangles[6 * QUADS], quad_count;
} stairs;

static void add_quad(stairs *s, lmb_vec3 corner, lmb_vec3 across, lmb_vec3 up) {
    static const uint32_t ORDER[] = {0, 1, 2, 2, 1, 3};
    uint32_t quad = s->quad_count++;
    for (uint32_t c = 0; c < 4; c++)
        s->vertices[4 * quad + c] =
            lmb_v3_add_scaled(lmb_v3_add_scaled(corner, across, (float)(c & 1)), up, (float)(c >> 1));
    for (uint32_t i = 0; i < 6; i++) s->triangles[6 * quad + i] = 4 * quad + ORDER[i];
}

/* They rise along +x from the origin. */
static void add_stairs(lmb_world *world) {
    stairs s = {0};
    lmb_vec3 width = {0, 0, 2 * HALF_WIDTH};
    for (int step = 0; step < STEPS; step++) {
        float x = TREAD * (float)step, top = RISE * (float)(step + 1);
        lmb_vec3 depth = {step == STEPS - 1 ? LANDING : TREAD, 0, 0}, height = {0, top, 0};
        add_quad(&s, lmb_v3(x, top - RISE, -HALF_WIDTH), width, lmb_v3(0, RISE, 0));
        add_quad(&s, lmb_v3(x, top, -HALF_WIDTH), width, depth);
        add_quad(&s, lmb_v3(x, 0, HALF_WIDTH), depth, height);
        add_quad(&s, lmb_v3(x, 0, -HALF_WIDTH), height, depth);
        if (step == STEPS - 1) add_quad(&s, lmb_v3(x + LANDING, 0, -HALF_WIDTH), height, width);
    }
    lmb_collider_desc desc = {.shape = LMB_COLLIDER_MESH,
                              .vertices = s.vertices,
                              .vertex_count = 4 * QUADS,
                              .triangles = s.triangles,
                              .triangle_count = 2 * QUADS};
    require(lmb_world_add_collider(world, &desc, NULL, &error), &error);
}

static lmb_actor_id set_scene(playground *p) {
    add_stairs(lmb_stage_world(p->stage));
    lmb_shape_model_desc ball = {
        .shape = {.kind = LMB_SHAPE_SPHERE, .radius = RADIUS}, .color = {0.9f, 0.12f, 0.25f}, .roughness = 0.2f};
    lmb_soft_material goo = {.softness = 3, .friction = 0.2f, .damping_ratio = 0.15f};
    return add_shape(p, ball, (lmb_actor_desc){.position = START, .soft = {.kind = LMB_SOFT_JELLY, .material = goo}});
}

/* The target holds until it is changed, so this is right however many steps the next frame takes. */
static void steer(lmb_world *world, lmb_body_id slime, lmb_vec3 way, bool jump) {
    lmb_bulk_motion now = lmb_body_motion(world, slime);
    lmb_target_velocity target = {.velocity = lmb_v3_scale(lmb_v3_unit(way), SPEED),
                                  .max_acceleration = now.grounded ? GRIP : AIR_CONTROL,
                                  .free_vertical = true};
    require(lmb_body_set_target_velocity(world, slime, &target, &error), &error);
    if (!jump || !now.grounded) return;
    lmb_vec3 impulse = {0, now.mass * lmb_max(JUMP_SPEED - now.velocity.y, 0), 0};
    require(lmb_body_add_impulse(world, slime, impulse, NULL, &error), &error);
}

static lmb_camera camera_on(lmb_vec3 center) {
    return (lmb_camera){lmb_v3_add(center, lmb_v3(-1.6f, 1.2f, 3.2f)), center, 0.6f};
}

static int climb_alone(const char *path) {
    playground p = {.stage = lmb_stage_create(NULL, &error)};
    require(p.stage, &error);
    lmb_world *world = lmb_stage_world(p.stage);
    require(lmb_world_add_collider(world, &(lmb_collider_desc){0}, NULL, &error), &error);
    lmb_body_id slime = lmb_actor_body(p.stage, set_scene(&p), 0);
    float goal = TREAD * (STEPS - 1) + LANDING / 2;
    lmb_bulk_motion now = {0};
    bool arrived = false;
    for (int frame = 0; frame < MOST_FRAMES && !(arrived && now.grounded && lmb_v3_length(now.velocity) < 0.05f);
         frame++) {
        steer(world, slime, arrived ? lmb_v3(0, 0, 0) : lmb_v3(1, 0, -now.center.z), false);
        require(lmb_stage_update(p.stage, 1.0 / 60, &error), &error);
        now = lmb_body_motion(world, slime);
        arrived |= now.center.x > goal;
    }
    printf("After %.1f s the slime's centre is %.2f m along and %.2f m up\n", lmb_stage_time(p.stage), now.center.x,
           now.center.y);
    save_still(p.stage, camera_on(lmb_v3_add(now.center, lmb_v3(-0.6f, -0.25f, 0))), path);
    lmb_stage_destroy(p.stage);
    return arrived && now.grounded && now.center.y > RISE * STEPS ? 0 : 1;
}

int main(int argc, char **argv) {
    if (argc > 1) return climb_alone(argv[1]);
    playground p;
    open_playground(&p, "Slime", (lmb_bounds){{-2, 0, -1.5f}, {4, 1.5f, 1.5f}});
    lmb_world *world = lmb_stage_world(p.stage);
    lmb_actor_id actor = set_scene(&p);
    lmb_body_id slime = lmb_actor_body(p.stage, actor, 0);
    lmb_vec3 watched = START;
    do {
        const window *w = &p.window;
        lmb_vec3 way = {(float)(is_held(w, GLFW_KEY_RIGHT) - is_held(w, GLFW_KEY_LEFT)), 0,
                        (float)(is_held(w, GLFW_KEY_DOWN) - is_held(w, GLFW_KEY_UP))};
        if (w->pressed[GLFW_KEY_R]) put_back(&p, actor, START, (lmb_quat){0});
        steer(world, slime, way, w->pressed[GLFW_KEY_SPACE]);
        lmb_bulk_motion now = lmb_body_motion(world, slime);
        watched = lmb_v3_add_scaled(watched, lmb_v3_sub(now.center, watched), lmb_min(4 * (float)w->seconds, 1));
        p.view.camera = camera_on(watched);
        char title[96];
        snprintf(title, sizeof title, "Slime [%s]: arrows steer, Space jumps, R starts again",
                 !now.grounded                                          ? "in the air"
                 : now.center.x > 0 && now.center.y > RISE + RADIUS / 2 ? "on the stairs"
                                                                        : "on the floor");
        set_title(&p.window, title);
    } while (play_frame(&p));
    close_playground(&p);
    return 0;
}
