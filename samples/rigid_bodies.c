/* Couples limber to a rigid-body engine, here one of a few lines: balls of very different weights fall on a mattress of
 * jelly. Each step, the engine adds gravity, hands over its bodies, and takes back the impulses that the jelly gave. */
#include <limber/limber.h>

#include <stdio.h>
#include <stdlib.h>

#define STEP (1.0f / 60)
#define GRAVITY 9.81f
#define RADIUS 0.15f

enum { BALL_COUNT = 3, STEP_COUNT = 300, WEIGHING_STEPS = 60 };

typedef struct ball {
    float mass;
    lmb_vec3 position, velocity, spin;
    lmb_collider_id collider;
    float lift; /* The upward impulses of the last second. */
} ball;

static void require(bool ok, const lmb_error *error) {
    if (ok) return;
    fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

static lmb_collider_desc collider_of(const ball *b) {
    return (lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE,
                               .radius = RADIUS,
                               .mass = b->mass,
                               .position = b->position,
                               .velocity = b->velocity,
                               .angular_velocity = b->spin};
}

static void add_mattress(lmb_world *world) {
    lmb_error error;
    lmb_mesh *mesh =
        lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_BOX, .size = {2.4f, 0.3f, 1.2f}}, &error);
    require(mesh, &error);
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(
        &(lmb_soft_surface_desc){.kind = LMB_SOFT_JELLY, .mesh = mesh, .cell_size = 0.1f}, &error);
    require(shape, &error);
    lmb_body_desc body = {
        .shape = shape, .position = {0, 0.15f, 0}, .material = {.density = 100, .young_modulus = 2e4f}};
    require(lmb_world_add_body(world, &body, NULL, &error) &&
                lmb_world_add_collider(world, &(lmb_collider_desc){.shape = LMB_COLLIDER_PLANE}, NULL, &error),
            &error);
    lmb_rest_shape_unref(shape);
    lmb_mesh_unref(mesh);
}

static void step(lmb_world *world, ball balls[BALL_COUNT]) {
    lmb_error error;
    for (ball *b = balls; b < balls + BALL_COUNT; b++) {
        b->velocity.y -= GRAVITY * STEP;
        lmb_collider_desc desc = collider_of(b);
        require(lmb_collider_set_settings(world, b->collider, &desc, &error), &error);
    }
    require(lmb_world_step(world, STEP, &error), &error);
    for (ball *b = balls; b < balls + BALL_COUNT; b++) {
        lmb_impulse impulse = lmb_collider_take_impulse(world, b->collider);
        b->velocity = lmb_v3_add_scaled(b->velocity, impulse.linear, 1 / b->mass);
        b->spin = lmb_v3_add_scaled(b->spin, impulse.angular, 1 / (0.4f * b->mass * RADIUS * RADIUS));
        b->lift += impulse.linear.y;
        /* A real engine solves its own contacts and joints here. */
        b->position = lmb_v3_add_scaled(b->position, b->velocity, STEP);
    }
}

int main(void) {
    lmb_error error;
    lmb_world *world = lmb_world_create(NULL, &error);
    require(world, &error);
    add_mattress(world);
    ball balls[BALL_COUNT] = {{.mass = 0.1f, .position = {-0.7f, 0.6f, 0}},
                              {.mass = 15, .position = {0, 0.6f, 0}},
                              {.mass = 2, .position = {0.7f, 0.6f, 0}}};
    for (ball *b = balls; b < balls + BALL_COUNT; b++) {
        lmb_collider_desc desc = collider_of(b);
        require(lmb_world_add_collider(world, &desc, &b->collider, &error), &error);
    }
    for (int i = 0; i < STEP_COUNT; i++) {
        for (int b = 0; b < BALL_COUNT && i == STEP_COUNT - WEIGHING_STEPS; b++) balls[b].lift = 0;
        step(world, balls);
    }
    for (const ball *b = balls; b < balls + BALL_COUNT; b++)
        printf("%g kg is at a height of %.3f m, borne with %.3f N\n", b->mass, b->position.y, b->lift);
    lmb_world_destroy(world);
    return 0;
}
