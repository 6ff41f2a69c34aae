/* A dinosaur dances, and each time it stomps a jelly leaps off its plate. Films one loop of that, with no display. */
#include <limber/gl.h>
#include <limber/io.h>

#include "dino.h"
#include "pudding.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 528, HEIGHT = 344, FRAMES_PER_SECOND = 25 };

static const lmb_vec3 plate_place = {0.55f, 0, 0.05f};
static lmb_error error;

static void require(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "limber-demo: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static void print_warning(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "warning: %s\n", message);
}

static lmb_actor_id add_actor(lmb_stage *stage, lmb_model *model, lmb_actor_desc desc) {
    lmb_actor_id id = {0};
    desc.model = model;
    require(model && lmb_stage_add(stage, &desc, &id, &error));
    lmb_model_unref(model);
    return id;
}

/* Returns the jelly's body. */
static lmb_body_id set_stage(const lmb_context *context, lmb_stage *stage) {
    require(lmb_world_add_collider(lmb_stage_world(stage), &(lmb_collider_desc){.shape = LMB_COLLIDER_PLANE}, NULL,
                                   &error));
    lmb_quat towards_plate = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.75f);
    add_actor(stage, dino_model(context, &error),
              (lmb_actor_desc){.position = {-0.42f, 0, 0}, .rotation = towards_plate});
    add_actor(stage, plate_model(context, &error), (lmb_actor_desc){.position = plate_place});
    lmb_actor_desc jelly = {
        .position = lmb_v3_add(plate_place, lmb_v3(0, PLATE_HEIGHT, 0)),
        .soft = {.kind = LMB_SOFT_JELLY,
                 .material = {.young_modulus = 20e3f, .damping_ratio = 0.07f, .collision_margin = PLATE_HEIGHT}},
    };
    return lmb_actor_body(stage, add_actor(stage, pudding_model(context, &error), jelly), 0);
}

/* Throws the jelly up with a slight tilt. It is aimed past the middle of the plate, since the tilt bounces it back. */
static void toss(lmb_world *world, lmb_body_id id) {
    const float speed = 2.9f, flight_seconds = 2 * speed / 9.81f;
    lmb_body_view body = lmb_body_data(world, id);
    lmb_vec3 center = lmb_bounds_center(body.bounds), spin = {0, 0, -0.3f};
    lmb_vec3 aim = lmb_v3_add(plate_place, lmb_v3(0.07f, 0, 0));
    lmb_vec3 launch = lmb_v3_scale(lmb_v3_sub(aim, lmb_v3_add(body.origin, center)), 1 / flight_seconds);
    launch.y = speed;
    lmb_vec3 *velocities = calloc(body.particle_count, sizeof *velocities);
    if (!velocities) exit(EXIT_FAILURE);
    for (uint32_t i = 0; i < body.particle_count; i++) {
        lmb_vec3 arm = lmb_v3_sub(lmb_v3(body.positions[i].x, body.positions[i].y, body.positions[i].z), center);
        velocities[i] = lmb_v3_add(launch, lmb_v3_cross(spin, arm));
    }
    require(lmb_body_set_particles(world, id, NULL, velocities, &error));
    free(velocities);
}

static void play_frame(lmb_stage *stage, lmb_body_id jelly, long frame) {
    if (frame == lroundf(STOMP_SECONDS * FRAMES_PER_SECOND)) toss(lmb_stage_world(stage), jelly);
    require(lmb_stage_update(stage, 1.0 / FRAMES_PER_SECOND, &error));
}

static void film(const lmb_context *context, lmb_stage *stage, lmb_body_id jelly, const char *path) {
    static const lmb_view_desc view = {
        .width = WIDTH,
        .height = HEIGHT,
        .camera = {.position = {0.06f, 1.4f, 3.6f}, .target = {0.06f, 0.61f, 0}, .field_of_view = 0.45f},
        .subject = {{-1.1f, 0, -0.7f}, {1.1f, 1.45f, 0.6f}},
    };
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    const long frames = lroundf(DANCE_SECONDS * FRAMES_PER_SECOND);
    /* After two rehearsals the jelly starts each loop as it ends it. */
    for (long frame = 0; frame < 2 * frames; frame++) play_frame(stage, jelly, frame % frames);

    lmb_renderer *renderer = lmb_renderer_create(&(lmb_renderer_desc){.context = context}, &error);
    require(renderer);
    lmb_picture_writer *writer = lmb_picture_writer_create(
        &(lmb_picture_writer_desc){
            .context = context, .path = path, .width = WIDTH, .height = HEIGHT, .frames_per_second = FRAMES_PER_SECOND},
        &error);
    require(writer);
    bool ok = true;
    for (long frame = 0; ok && frame < frames; frame++) {
        ok = lmb_renderer_capture(renderer, stage, &view, pixels, &error) &&
             lmb_picture_writer_add(writer, pixels, &error);
        if (ok) play_frame(stage, jelly, frame);
    }
    if (!ok) lmb_picture_writer_destroy(writer);
    require(ok && lmb_picture_writer_finish(writer, &error));
    lmb_renderer_destroy(renderer);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: limber-demo OUT.gif|OUT.webp\n");
        return 2;
    }
    lmb_context *context = lmb_context_create(&(lmb_context_desc){.warn = print_warning}, &error);
    require(context);
    lmb_headless *headless = lmb_headless_create(context, &error);
    require(headless);
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context}, &error);
    require(stage);

    film(context, stage, set_stage(context, stage), argv[1]);
    printf("The picture is in %s\n", argv[1]);

    lmb_stage_destroy(stage);
    lmb_headless_destroy(headless);
    lmb_context_destroy(context);
    return 0;
}
