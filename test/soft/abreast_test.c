/* Bodies of one shape and material are stepped side by side in the lanes. Each must move as if its shape were its own,
 * which keeps it out of them. */
#include "soft/rig.h"
#include "support/random.h"
#include "support/watch.h"

#include <stdlib.h>
#include <string.h>

/* Enough to fill the widest lanes and leave a short rank. */
enum { BODIES = 21, STEPS = 14 };

typedef struct field_desc {
    lmb_soft_kind kind;
    lmb_soft_material material;
    bool slope, obstacles, pinned;
} field_desc;

typedef struct field {
    lmb_world *world;
    lmb_body_id bodies[BODIES];
    lmb_collider_id floor;
} field;

static lmb_vec3 place_of(int body) { return lmb_v3(4 * (float)body, 0.3f, 0); }

/* Its vertices are scattered, as a modelled mesh's are. */
static lmb_rest_shape *lump(lmb_soft_kind kind, const lmb_context *context, lmb_error *error) {
    soup ball = sphere_soup(0.25f, 6), mixed = {0};
    for (uint32_t i = 0; i < ball.triangle_count; i++) {
        const uint32_t *corners = ball.triangles + 3 * (size_t)(i * 37 % ball.triangle_count);
        for (int c = 0; c < 3; c++)
            soup_add_vertex(&mixed, ball.positions[corners[c]], ball.normals[corners[c]], lmb_v3(1, 0, 0), 0, 0);
        soup_add_triangle(&mixed, 3 * i, 3 * i + 1, 3 * i + 2);
    }
    lmb_rest_shape *shape =
        make_shape(&(rig_desc){.world.context = context, .surface = &mixed, .kind = kind, .cell_size = 0.17f}, error);
    soup_free(&ball);
    soup_free(&mixed);
    return shape;
}

static void add_colliders(field *f, const field_desc *desc) {
    expect(lmb_world_add_collider(f->world, &(lmb_collider_desc){0}, &f->floor, NULL));
    lmb_collider_desc slope = {.position.z = 0.2f, .normal = {0, 1, -2}, .friction = 0.05f};
    expect(!desc->slope || lmb_world_add_collider(f->world, &slope, NULL, NULL));
    for (int b = 0; b < BODIES && desc->obstacles; b += 3) {
        lmb_collider_desc obstacle = {.shape = b % 2 ? LMB_COLLIDER_SPHERE : LMB_COLLIDER_BOX,
                                      .position = {place_of(b).x + 0.1f, 0, 0},
                                      .half_extents = {0.08f, 0.08f, 0.08f},
                                      .radius = b % 2 ? 0.1f : 0,
                                      .mass = b % 9 ? 0 : 5};
        expect(lmb_world_add_collider(f->world, &obstacle, NULL, NULL));
    }
}

/* Some bodies are still in the air when others land, and two are of another material. */
static field field_start(const field_desc *desc, const lmb_context *context, bool shared) {
    field f = {.world = lmb_world_create(&(lmb_world_desc){.context = context, .substeps = 6, .wind.x = 2}, NULL)};
    add_colliders(&f, desc);
    uint64_t seed = 8;
    lmb_rest_shape *common = lump(desc->kind, context, NULL);
    for (int b = 0; b < BODIES; b++) {
        lmb_rest_shape *own = shared ? lmb_rest_shape_ref(common) : lump(desc->kind, context, NULL);
        lmb_body_desc body = {.shape = own,
                              .position = lmb_v3_add(place_of(b), lmb_v3(0, b % 4 ? 0 : 0.8f, 0)),
                              .material = desc->material,
                              .pinned_particles = &(uint32_t){b == 4 ? 1 : 20},
                              .pinned_particle_count = desc->pinned};
        body.rotation = random_rotation(&seed);
        body.velocity = lmb_v3_add(random_vec3(&seed, -1, 1), lmb_v3(0, -2, 0));
        body.angular_velocity = random_vec3(&seed, -4, 4);
        if (b % 10 == 7) body.material.softness = 3;
        expect(lmb_world_add_body(f.world, &body, &f.bodies[b], NULL));
        lmb_rest_shape_unref(own);
    }
    lmb_rest_shape_unref(common);
    expect(lmb_body_set_force(f.world, f.bodies[2], lmb_v3(3, 0, 1), NULL));
    return f;
}

/* Of the bodies, and of what they did to the floor. */
static uint64_t field_run(const field *f, int steps) {
    for (int i = 0; i < steps; i++) expect(lmb_world_step(f->world, STEP, NULL));
    lmb_impulse load = lmb_collider_take_impulse(f->world, f->floor);
    expect(load.linear.y < 0 || steps < STEPS);
    return hash_bytes(lmb_world_hash(f->world), &load, sizeof load);
}

static uint64_t hash_of(const field_desc *desc, const lmb_context *context, bool shared) {
    field f = field_start(desc, context, shared);
    uint64_t hash = field_run(&f, STEPS);
    lmb_world_remove_body(f.world, f.bodies[0]);
    lmb_world_remove_body(f.world, f.bodies[9]);
    hash ^= field_run(&f, 2);
    lmb_world_destroy(f.world);
    return hash;
}

static void expect_as_alone(field_desc desc) { expect(hash_of(&desc, NULL, true) == hash_of(&desc, NULL, false)); }

static void expect_as_alone_anywhere(lmb_soft_kind kind, lmb_soft_material material) {
    expect_as_alone((field_desc){kind, material, .slope = false});
    expect_as_alone((field_desc){kind, material, .slope = true});
    expect_as_alone((field_desc){kind, material, .obstacles = true});
    expect_as_alone((field_desc){kind, material, .pinned = true});
}

TEST(jellies_abreast_move_as_they_would_alone) { expect_as_alone_anywhere(LMB_SOFT_JELLY, (lmb_soft_material){0}); }

TEST(balloons_abreast_move_as_they_would_alone) {
    expect_as_alone_anywhere(LMB_SOFT_BALLOON, (lmb_soft_material){.bend_stiffness = LMB_ZERO, .air_drag = LMB_ZERO});
    expect_as_alone_anywhere(LMB_SOFT_BALLOON, (lmb_soft_material){0});
}

TEST(so_do_skins_with_soft_or_stiff_hinges_and_no_gas) {
    expect_as_alone((field_desc){LMB_SOFT_CLOTH, {.bend_stiffness = 1e-5f}, .slope = true});
    expect_as_alone((field_desc){LMB_SOFT_CLOTH, {.bend_stiffness = 10}, .slope = true});
}

static uint64_t jellies_and_balloons(const lmb_context *context) {
    return hash_of(&(field_desc){LMB_SOFT_JELLY, .slope = true}, context, true) +
           hash_of(&(field_desc){LMB_SOFT_BALLOON, .material.bend_stiffness = LMB_ZERO}, context, true);
}

TEST(bodies_abreast_give_the_same_bits_everywhere) { expect_same_bits_everywhere(jellies_and_balloons); }

TEST(a_snapshot_of_bodies_abreast_replays) {
    field f = field_start(&(field_desc){LMB_SOFT_JELLY, .slope = true}, NULL, true);
    field_run(&f, STEPS);
    size_t size = 1 << 22;
    void *bytes = malloc(size);
    expect(lmb_world_save(f.world, bytes, size, &size, NULL));
    uint64_t first = field_run(&f, 3);
    expect(lmb_world_restore(f.world, bytes, size, NULL));
    expect(field_run(&f, 3) == first);
    free(bytes);
    lmb_world_destroy(f.world);
}

static uint64_t snapshot_hash(bool shared) {
    field f = field_start(&(field_desc){LMB_SOFT_JELLY, .slope = false}, NULL, shared);
    field_run(&f, STEPS);
    size_t size = 1 << 22;
    void *bytes = malloc(size);
    expect(lmb_world_save(f.world, bytes, size, &size, NULL));
    uint64_t hash = hash_bytes(0, bytes, size);
    free(bytes);
    lmb_world_destroy(f.world);
    return hash;
}

TEST(bodies_abreast_save_what_they_would_alone) { expect(snapshot_hash(true) == snapshot_hash(false)); }

/* With a watch, it notes the bytes that each of four bodies takes. */
static bool add_alike(const lmb_context *context, lmb_world *world, lmb_soft_kind kind, const watch *watched,
                      size_t bytes[4], lmb_error *error) {
    lmb_rest_shape *shape = lump(kind, context, error);
    bool added = shape != NULL;
    for (int b = 0; added && b < 4; b++) {
        size_t before = watched ? watched->live_bytes : 0;
        added = lmb_world_add_body(world, &(lmb_body_desc){.shape = shape, .position = place_of(b)}, NULL, error);
        if (watched) bytes[b] = watched->live_bytes - before;
    }
    lmb_rest_shape_unref(shape);
    return added;
}

TEST(the_fourth_body_of_a_shape_makes_room_for_lanes_and_steps_allocate_nothing) {
    static const lmb_soft_kind kinds[] = {LMB_SOFT_JELLY, LMB_SOFT_BALLOON, LMB_SOFT_CLOTH};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        watch watched;
        watch_start(&watched, NULL);
        lmb_world *world = lmb_world_create(&(lmb_world_desc){.context = watched.context}, NULL);
        size_t bytes[4] = {0};
        expect(add_alike(watched.context, world, kinds[k], &watched, bytes, NULL));
        expect(bytes[2] <= bytes[1] && bytes[3] > bytes[2] + 10000);
        size_t allocations = watched.allocations;
        expect(lmb_world_step(world, STEP, NULL) && watched.allocations == allocations);
        lmb_world_destroy(world);
        watch_finish(&watched);
    }
}

static bool add_jellies(const lmb_context *context, void *data, lmb_error *error) {
    (void)data;
    lmb_world *world = lmb_world_create(&(lmb_world_desc){.context = context}, error);
    bool added = world && add_alike(context, world, LMB_SOFT_JELLY, NULL, NULL, error);
    expect(!world || lmb_world_step(world, STEP, NULL));
    lmb_world_destroy(world);
    return added;
}

TEST(a_world_that_has_no_memory_for_lanes_refuses_the_body) { expect_survives_each_refusal(add_jellies, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jellies_abreast_move_as_they_would_alone),
        cmocka_unit_test(balloons_abreast_move_as_they_would_alone),
        cmocka_unit_test(so_do_skins_with_soft_or_stiff_hinges_and_no_gas),
        cmocka_unit_test(bodies_abreast_give_the_same_bits_everywhere),
        cmocka_unit_test(a_snapshot_of_bodies_abreast_replays),
        cmocka_unit_test(bodies_abreast_save_what_they_would_alone),
        cmocka_unit_test(the_fourth_body_of_a_shape_makes_room_for_lanes_and_steps_allocate_nothing),
        cmocka_unit_test(a_world_that_has_no_memory_for_lanes_refuses_the_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
