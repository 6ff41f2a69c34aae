/* Poking actors, by script and at a ray's hit, and teleporting their bodies. */
#include "cast.h"

#include <stdlib.h>

static lmb_model *new_ball(void) {
    soup ball = {0};
    soup_add_uv_sphere(&ball, lmb_v3(0, 0, 0), 0.5f, 10);
    return model_of_soup(&ball, false);
}

static lmb_stage *new_weightless_stage(void) {
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.world.disable_gravity = true}, &error);
    expect_ok(stage, &error);
    return stage;
}

static lmb_stage_hit cast(const lmb_stage *stage, lmb_vec3 origin, lmb_vec3 direction) {
    lmb_stage_hit hit;
    expect_ok(lmb_stage_ray_cast(stage, &(lmb_ray){.origin = origin, .direction = direction}, &hit, &error), &error);
    expect(hit.surface.found);
    return hit;
}

static uint64_t hash_after_pokes(const lmb_model *model, lmb_soft_kind kind, uint32_t poke_count, int frames) {
    lmb_poke_desc pokes[] = {{.time = 0.05, .period = 0.1, .point = {1, 2, 3}},
                             {.time = 0.123, .point = {9, 9, 9}, .strength = -1}};
    lmb_stage *stage = new_weightless_stage();
    add_actor(stage, (lmb_actor_desc){model, .soft = {.kind = kind,
                                                      .cell_size = 0.3f,
                                                      .droplet_count = 20,
                                                      .raymarch = true,
                                                      .pokes = pokes,
                                                      .poke_count = poke_count}});
    run(stage, frames, 1.0 / 3 / frames);
    uint64_t hash = lmb_world_hash(lmb_stage_world(stage));
    lmb_stage_destroy(stage);
    return hash;
}

TEST(scripted_pokes_move_every_kind_of_body_alike_at_any_frame_rate) {
    lmb_model *rig = new_rig(2);
    for (lmb_soft_kind kind = LMB_SOFT_JELLY; kind <= LMB_SOFT_RIG; kind++) {
        uint64_t hash = hash_after_pokes(rig, kind, 2, 20);
        expect_that(hash != hash_after_pokes(rig, kind, 1, 20), "%s ignores a poke", lmb_soft_kind_name(kind));
        expect(hash == hash_after_pokes(rig, kind, 2, 3) && hash == hash_after_pokes(rig, kind, 2, 48));
    }
    lmb_model_unref(rig);
}

/* A jelly without air to slow it keeps the speed that each poke gives it. */
TEST(a_poke_lands_at_the_step_it_falls_in_and_repeats_on_the_same_material) {
    lmb_model *ball = new_ball();
    lmb_stage *stage = new_weightless_stage();
    run(stage, 7, 1.0 / 60);
    lmb_poke_desc poke = {
        .time = 0.1, .period = 0.5, .point = {-2, 0, 0}, .direction = {1, 0, 0}, .strength = 1, .radius = 1e5f};
    lmb_soft_desc soft = {.kind = LMB_SOFT_JELLY,
                          .cell_size = 0.7f,
                          .material = {.drag = LMB_ZERO, .air_drag = LMB_ZERO},
                          .pokes = &poke,
                          .poke_count = 1};
    lmb_quat x_to_y = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), (float)LMB_PI / 2);
    lmb_actor_id id =
        add_actor(stage, (lmb_actor_desc){ball, .position = {5, 0, 0}, .rotation = x_to_y, .scale = 2, .soft = soft});
    for (int step = 0; step < 70; step++) {
        run(stage, 1, 1.0 / 60);
        lmb_vec4 velocity = lmb_body_data(lmb_stage_world(stage), lmb_actor_body(stage, id, 0)).velocities[0];
        int landed = (step + 24) / 30;
        expect_near_vec3(lmb_v3(velocity.x, velocity.y, velocity.z), lmb_v3(0, (float)landed, 0), 0.05);
    }
    lmb_stage_destroy(stage);
    lmb_model_unref(ball);
}

TEST(a_scripted_ray_dents_the_place_that_it_hits) {
    lmb_model *ball = new_ball();
    lmb_stage *stage = new_stage(NULL);
    lmb_poke_desc poke = {.point = {0, 0, 3}, .direction = {0, 0, -1}};
    add_actor(stage, (lmb_actor_desc){ball, .position.x = 3000, .scale = 2,
                                      .soft = {.kind = LMB_SOFT_POKE, .pokes = &poke, .poke_count = 1}});
    lmb_vec3 front = {3000, 0, 5}, back = {3000, 0, -5};
    float front_was = cast(stage, front, lmb_v3(0, 0, -1)).surface.distance,
          back_was = cast(stage, back, lmb_v3(0, 0, 1)).surface.distance;
    run(stage, 4, 1.0 / 60);
    expect_between(cast(stage, front, lmb_v3(0, 0, -1)).surface.distance - front_was, 0.03, 0.6);
    expect_between(cast(stage, back, lmb_v3(0, 0, 1)).surface.distance - back_was, -0.05, 0);
    lmb_stage_destroy(stage);
    lmb_model_unref(ball);
}

/* The vertex of one actor's part that is farthest from its twin in another's. */
static uint32_t farthest_apart(const lmb_vertices *a, const lmb_vertices *b, lmb_vec3 *gap) {
    uint32_t found = 0;
    *gap = lmb_v3(0, 0, 0);
    for (uint32_t v = 0; v < a->count; v++) {
        lmb_vec3 here = lmb_v3_sub(world_vertex(a, v), world_vertex(b, v));
        if (lmb_v3_length(here) <= lmb_v3_length(*gap)) continue;
        *gap = here;
        found = v;
    }
    return found;
}

TEST(a_poke_part_plays_its_clip_and_dents_where_the_moving_surface_is_touched) {
    lmb_model *rig = new_rig(10);
    for (int part = 0; part < RIG_PARTS; part++) {
        lmb_stage *stage = new_stage(NULL), *plain_stage = new_stage(NULL);
        lmb_actor_desc desc = {rig, .position = {1, 2, 3}, .rotation = {0.3f, 0.5f, 0, 0.8f}};
        const lmb_vertices *plain = lmb_actor_vertices(plain_stage, add_actor(plain_stage, desc), part);
        const char *name = (const char *[]){"body", "fin", "prop"}[part];
        desc.soft = (lmb_soft_desc){.kind = LMB_SOFT_POKE, .parts = &name, .part_count = 1};
        desc.deform_in_shader = part == RIG_FIN;
        const lmb_vertices *poked = lmb_actor_vertices(stage, add_actor(stage, desc), part);
        run(stage, 1, 1.8);
        run(plain_stage, 1, 1.8);
        lmb_vec3 dent;
        farthest_apart(poked, plain, &dent);
        expect_between(lmb_v3_length(dent), 0, 1e-5);
        for (uint32_t v = 0; v < plain->count; v++) expect_near_vec3(poked->normals[v], plain->normals[v], 1e-3);

        uint32_t target = 0; /* In the middle of the box's +z side, near the end that has moved most. */
        float rest[3] = {0};
        for (; !(fabsf(rest[0]) + fabsf(rest[1] - 80) + fabsf(rest[2] - 10) < 0.01f); target++)
            expect_ok(lmb_mesh_read(plain->mesh, LMB_POSITION, target, 1, rest, &error), &error);
        target--;
        lmb_vec3 point = world_vertex(plain, target),
                 inward = lmb_v3_scale(lmb_mat4_normal(&plain->transform, plain->normals[target]), -1);
        lmb_stage_hit hit = cast(stage, lmb_v3_add_scaled(point, inward, -0.001f), inward);
        expect(hit.part == part);
        expect_ok(lmb_stage_poke(stage, &hit, 0, inward, &error), &error);
        run(stage, 3, 1.0 / 60);
        run(plain_stage, 3, 1.0 / 60);
        expect(farthest_apart(poked, plain, &dent) == target);
        expect_between(lmb_v3_length(dent), 0.004, 0.1);
        expect_between(lmb_v3_dot(lmb_v3_unit(dent), inward), 0.99, 1.001);
        lmb_stage_destroy(stage);
        lmb_stage_destroy(plain_stage);
    }
    lmb_model_unref(rig);
}

/* The fin's two joints are 0.4 radians apart, so the far end of the shown fin is turned from the body's. */
TEST(a_scripted_poke_pushes_a_posed_part_the_way_that_it_was_aimed) {
    lmb_model *rig = new_rig(10);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_desc desc = {rig, .clip = "kneel", .rotation = {0, 0.6f, 0, 0.8f}};
    const lmb_vertices *plain = lmb_actor_vertices(stage, add_actor(stage, desc), RIG_FIN);
    for (int end = 0; end < 2; end++) {
        float height = end ? 90 : 10;
        lmb_vec3 point = rig_reference(RIG_FIN, lmb_v3(0, height, 10), 0), dent;
        lmb_vec3 inward = lmb_v3_unit(lmb_v3_sub(rig_reference(RIG_FIN, lmb_v3(0, height, 0), 0), point));
        lmb_poke_desc poke = {.point = lmb_v3_add_scaled(point, inward, -0.02f), .direction = inward, .strength = 1};
        desc.soft = (lmb_soft_desc){LMB_SOFT_POKE, .parts = (const char *[]){"fin"}, .part_count = 1, .pokes = &poke,
                                    .poke_count = 1};
        const lmb_vertices *poked = lmb_actor_vertices(stage, add_actor(stage, desc), RIG_FIN);
        run(stage, 2, 1.0 / 60);
        farthest_apart(poked, plain, &dent);
        expect_between(lmb_v3_dot(lmb_v3_unit(dent), lmb_quat_rotate(desc.rotation, inward)), 0.99, 1.001);
    }
    lmb_stage_destroy(stage);
    lmb_model_unref(rig);
}

static void expect_carried(const lmb_stage *stage, lmb_actor_id moved, lmb_actor_id stayed, lmb_soft_kind kind) {
    for (int p = 0; p < lmb_actor_part_count(stage, moved); p++) {
        const lmb_vertices *a = lmb_actor_vertices(stage, moved, p), *b = lmb_actor_vertices(stage, stayed, p);
        expect(a->count == b->count && a->droplet_count == b->droplet_count);
        for (uint32_t v = 0; v < a->count + a->droplet_count; v++) {
            lmb_vec3 here =
                a->count ? world_vertex(a, v)
                         : lmb_mat4_point(&a->transform, lmb_v3(a->droplets[v].x, a->droplets[v].y, a->droplets[v].z));
            lmb_vec3 there =
                b->count ? world_vertex(b, v)
                         : lmb_mat4_point(&b->transform, lmb_v3(b->droplets[v].x, b->droplets[v].y, b->droplets[v].z));
            float gap = lmb_v3_length(lmb_v3_sub(here, lmb_v3(100 - there.x, there.y, -there.z)));
            expect_that(gap < 0.001f, "%s is %g out", lmb_soft_kind_name(kind), gap);
        }
    }
}

TEST(a_teleported_body_carries_on_as_it_would_have_or_starts_afresh) {
    lmb_model *rig = new_rig(2);
    for (lmb_soft_kind kind = LMB_SOFT_JELLY; kind <= LMB_SOFT_RIG; kind++) {
        lmb_stage *stage = new_stage(NULL);
        lmb_poke_desc poke = {.strength = 0.5f};
        lmb_actor_desc desc = {rig, .clip = "kneel",
                               .soft = {.kind = kind,
                                        .cell_size = 0.3f,
                                        .droplet_count = 20,
                                        .raymarch = true,
                                        .filter.group = 1, /* The twins start in one place. */
                                        .pokes = &poke,
                                        .poke_count = 1}};
        lmb_actor_id stayed = add_actor(stage, desc), moved = add_actor(stage, desc);
        run(stage, 5, 0.015);
        expect_ok(lmb_actor_teleport(stage, moved, lmb_v3(100, 0, 0), (lmb_quat){0, 1, 0, 0}, false, &error), &error);
        for (int frame = 0; frame < 6; frame++) {
            run(stage, 1, frame ? 0.015 : 0);
            expect_carried(stage, moved, stayed, kind);
        }
        expect_ok(lmb_actor_teleport(stage, moved, lmb_v3(100, 0, 0), (lmb_quat){0, 1, 0, 0}, true, &error), &error);
        desc.soft.poke_count = 0;
        lmb_actor_id fresh = add_actor(stage, desc);
        run(stage, 5, 0.015);
        expect_carried(stage, moved, fresh, kind);
        expect_error(lmb_actor_teleport(stage, moved, lmb_v3(NAN, 0, 0), (lmb_quat){0}, true, &error), &error,
                     LMB_ERROR_ARGUMENT, "position");
        lmb_stage_destroy(stage);
    }
    lmb_model_unref(rig);
}

TEST(rays_bounds_and_reading_follow_a_fluid_whether_it_is_meshed_or_not) {
    lmb_model *cube = new_cube(1);
    for (int raymarch = 0; raymarch < 2; raymarch++) {
        lmb_stage *stage = new_weightless_stage();
        lmb_droplets_desc drop = {.balls = &(lmb_vec4){0, 0, 0, 0.3f}, .count = 1};
        lmb_actor_id id = add_actor(
            stage, (lmb_actor_desc){cube, .position.x = 7,
                                    .soft = {.kind = LMB_SOFT_FLUID, .droplets = &drop, .raymarch = raymarch}});
        run(stage, 2, 0.02);
        lmb_stage_hit hit = cast(stage, lmb_v3(7, 5, 0), lmb_v3(0, -1, 0));
        expect_near_vec3(hit.surface.point, lmb_v3(7, 0.3f, 0), 0.01);
        expect_between(hit.surface.normal.y, 0.95, 1.001);
        expect_between(lmb_actor_bounds(stage, id).max.x, 7.29, 7.61);
        const lmb_vertices *part = lmb_actor_vertices(stage, id, 0);
        expect(part->remeshed && (part->count == 0) == raymarch);
        expect_ok(lmb_actor_remesh(stage, id, 0, &error), &error);
        lmb_vec3 *positions = malloc(part->count * sizeof *positions);
        expect_ok(lmb_actor_read_vertices(stage, id, 0, &(lmb_vertex_streams){.positions = (float *)positions},
                                          part->count, &error),
                  &error);
        double volume = 0;
        for (uint32_t face = 0, v[3]; lmb_vertices_face(part, face, v); face++)
            volume += lmb_v3_dot(positions[v[0]], lmb_v3_cross(positions[v[1]], positions[v[2]])) / 6;
        expect_near(volume / (4 * LMB_PI / 3 * 0.027), 1, 0.1);
        free(positions);
        lmb_stage_destroy(stage);
    }
    lmb_model_unref(cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripted_pokes_move_every_kind_of_body_alike_at_any_frame_rate),
        cmocka_unit_test(a_poke_lands_at_the_step_it_falls_in_and_repeats_on_the_same_material),
        cmocka_unit_test(a_scripted_ray_dents_the_place_that_it_hits),
        cmocka_unit_test(a_poke_part_plays_its_clip_and_dents_where_the_moving_surface_is_touched),
        cmocka_unit_test(a_scripted_poke_pushes_a_posed_part_the_way_that_it_was_aimed),
        cmocka_unit_test(a_teleported_body_carries_on_as_it_would_have_or_starts_afresh),
        cmocka_unit_test(rays_bounds_and_reading_follow_a_fluid_whether_it_is_meshed_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
