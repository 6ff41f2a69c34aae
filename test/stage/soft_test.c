/* Actors whose parts are simulated. */
#include "cast.h"
#include "support/watch.h"

#include <string.h>

static const lmb_vec3 ORIGIN = {0, 0, 0}, ONE = {1, 1, 1};
static const lmb_soft_kind KINDS[] = {LMB_SOFT_JELLY, LMB_SOFT_CLOTH, LMB_SOFT_BALLOON};
/* The chord of a tenth of a degree. */
static const double TENTH_DEGREE = 0.00174;

static lmb_vec3 along(lmb_vec4 tangent) { return lmb_v3(tangent.x, tangent.y, tangent.z); }

static lmb_vec3 world_bitangent(const lmb_vertices *part, uint32_t v) {
    lmb_vec3 own = lmb_v3_scale(lmb_v3_cross(part->normals[v], along(part->tangents[v])), part->tangents[v].w);
    return lmb_v3_unit(lmb_mat4_direction(&part->transform, own));
}

static void expect_same_surface(const lmb_vertices *soft, const lmb_vertices *rigid) {
    expect(soft->deformed && soft->mirrored == rigid->mirrored && soft->count == rigid->count);
    expect(!soft->normals == !rigid->normals && !soft->tangents == !rigid->tangents);
    for (uint32_t v = 0; v < soft->count; v++) {
        expect_near_vec3(world_vertex(soft, v), world_vertex(rigid, v), 1e-4);
        if (!soft->normals || !soft->tangents) continue;
        expect_near_vec3(lmb_mat4_normal(&soft->transform, soft->normals[v]),
                         lmb_mat4_normal(&rigid->transform, rigid->normals[v]), TENTH_DEGREE);
        expect_near_vec3(lmb_mat4_direction(&soft->transform, along(soft->tangents[v])),
                         lmb_v3_unit(lmb_mat4_direction(&rigid->transform, along(rigid->tangents[v]))), TENTH_DEGREE);
        expect(lmb_v3_dot(world_bitangent(soft, v), world_bitangent(rigid, v)) > 0.9);
    }
    expect_sound(soft);
}

/* A hard-edged box, its mirror image, a ball, and a line without normals inside the box. */
static lmb_model *new_still_life(void) {
    soup box = {0}, ball = {0};
    soup_add_box(&box, lmb_v3(0.25f, 0, 0), lmb_v3(0.4f, 0.4f, 0.4f), 1);
    soup_add_uv_sphere(&ball, lmb_v3(0, 0.4f, 0), 0.18f, 6);
    lmb_mesh_desc line = {
        .vertex_count = 2, .topology = LMB_LINES, .attributes[0].data = (float[]){0.2f, 0, 0, 0.3f, 0.2f, 0}};
    lmb_mesh *meshes[] = {soup_mesh(&box, NULL), soup_mesh(&box, NULL), soup_mesh(&ball, NULL),
                          lmb_mesh_create(&line, &error)};
    lmb_model_node nodes[4];
    for (int n = 0; n < 4; n++) nodes[n] = lmb_model_node_default();
    nodes[1].transform.scale.x = -1;
    lmb_model *model = model_of_meshes(meshes, nodes, 4);
    for (int n = 0; n < 4; n++) lmb_mesh_unref(meshes[n]);
    soup_free(&box);
    soup_free(&ball);
    return model;
}

TEST(at_rest_and_turned_a_soft_actor_has_its_authored_surface) {
    lmb_model *model = new_still_life();
    for (int k = 0; k < 3; k++) {
        lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.world.disable_gravity = true}, &error);
        lmb_actor_desc desc = {model, .position = {1, 2, 3}, .rotation = {0.3f, -0.5f, 0.7f, 0.2f}, .scale = 2};
        lmb_actor_id rigid = add_actor(stage, desc);
        desc.soft = (lmb_soft_desc){.kind = KINDS[k], .material.pressure = LMB_ZERO};
        lmb_actor_id soft = add_actor(stage, desc);
        for (int round = 0; round < 2; round++) {
            for (int p = 0; p < 4; p++)
                expect_same_surface(lmb_actor_vertices(stage, soft, p), lmb_actor_vertices(stage, rigid, p));
            run(stage, 5, 1.0 / 60);
        }
        lmb_stage_destroy(stage);
    }
    lmb_model_unref(model);
}

static void expect_seams_shut(const soup *shape, const lmb_vertices *part) {
    int seams = 0;
    for (uint32_t a = 0; a < part->count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (lmb_v3_length(lmb_v3_sub(shape->positions[a], shape->positions[b])) > 1e-6f) continue;
            expect_near_vec3(part->positions[a], part->positions[b], 1e-5);
            seams++;
        }
    }
    expect(seams >= 24 && part->count == shape->vertex_count);
}

TEST(a_cube_and_a_ball_dropped_two_metres_keep_their_seams_shut) {
    soup shapes[2] = {{0}};
    soup_add_box(&shapes[0], ORIGIN, lmb_v3(0.5f, 0.5f, 0.5f), 1);
    soup_add_uv_sphere(&shapes[1], ORIGIN, 0.25f, 6);
    for (int i = 0; i < 6; i++) {
        lmb_model *model = model_of_soup(&shapes[i % 2], true);
        lmb_stage *stage = new_stage_with_floor(NULL, 0);
        lmb_actor_id id = add_actor(
            stage, (lmb_actor_desc){model, .position.y = 2.25f, .soft = {.kind = KINDS[i / 2], .cell_size = 0.17f}});
        const lmb_vertices *part = lmb_actor_vertices(stage, id, 0);
        for (int tenth = 0; tenth < 20; tenth++) {
            run(stage, 1, 0.1);
            expect_seams_shut(&shapes[i % 2], part);
        }
        expect_between(lmb_actor_bounds(stage, id).min.y, -0.01, 0.8);
        expect(part->mesh == lmb_model_data(model)->meshes[0].primitives[0].mesh);
        if (KINDS[i / 2] != LMB_SOFT_CLOTH) /* Vertices out of order would enclose nothing like it. */
            expect_near(enclosed_volume(&shapes[i % 2], part->positions) /
                            enclosed_volume(&shapes[i % 2], shapes[i % 2].positions),
                        1, 0.3);
        lmb_stage_destroy(stage);
        lmb_model_unref(model);
    }
    for (int i = 0; i < 2; i++) soup_free(&shapes[i]);
}

TEST(a_drop_kilometres_away_ends_in_the_same_shape) {
    const lmb_vec3 places[] = {{0, 0, 0}, {5000, 2000, -8000}};
    lmb_model *cube = new_cube(0.5f);
    lmb_stage *stages[2];
    const lmb_vertices *parts[2];
    for (int i = 0; i < 2; i++) {
        stages[i] = new_stage_with_floor(NULL, places[i].y);
        lmb_actor_desc desc = {cube, .position = lmb_v3_add(places[i], lmb_v3(0, 1, 0)),
                               .rotation = {0.1f, 0, 0.05f, 1}, .soft = {.kind = LMB_SOFT_JELLY, .cell_size = 0.17f}};
        parts[i] = lmb_actor_vertices(stages[i], add_actor(stages[i], desc), 0);
    }
    for (int frame = 0; frame < 90; frame++) {
        for (int i = 0; i < 2; i++) run(stages[i], 1, 1.0 / 60);
        for (uint32_t v = 1; v < 24; v++)
            expect_near_vec3(lmb_v3_sub(parts[1]->positions[v], parts[1]->positions[0]),
                             lmb_v3_sub(parts[0]->positions[v], parts[0]->positions[0]), 1e-3);
    }
    expect_near_vec3(lmb_v3_sub(world_vertex(parts[1], 0), places[1]), world_vertex(parts[0], 0), 3e-3);
    expect_between(world_vertex(parts[0], 0).y, -0.01, 0.8);
    for (int i = 0; i < 2; i++) lmb_stage_destroy(stages[i]);
    lmb_model_unref(cube);
}

TEST(soft_and_animated_parts_combine_on_one_actor) {
    lmb_model *rig = new_rig(2);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id plain = add_actor(stage, (lmb_actor_desc){.model = rig});
    lmb_actor_id mixed =
        add_actor(stage, (lmb_actor_desc){rig,
                                          .soft = {.kind = LMB_SOFT_JELLY,
                                                   .parts = (const char *[]){"fin"},
                                                   .part_count = 1,
                                                   .cell_size = 0.2f,
                                                   .filter.ignores = 1},
                                          .more_soft = &(lmb_soft_desc){.kind = LMB_SOFT_CLOTH,
                                                                        .parts = (const char *[]){"prop"},
                                                                        .part_count = 1},
                                          .more_soft_count = 1});
    lmb_vec3 start = world_vertex(lmb_actor_vertices(stage, plain, RIG_FIN), 0);
    expect_near_vec3(world_vertex(lmb_actor_vertices(stage, mixed, RIG_FIN), 0), start, 1e-5);
    run(stage, 30, 1.0 / 60);
    const lmb_vertices *body = lmb_actor_vertices(stage, mixed, RIG_BODY),
                       *fin = lmb_actor_vertices(stage, mixed, RIG_FIN);
    assert_memory_equal(body->positions, lmb_actor_vertices(stage, plain, RIG_BODY)->positions,
                        body->count * sizeof(lmb_vec3));
    expect_near(start.y - world_vertex(fin, 0).y, 9.81 / 2 * 0.25, 0.05);
    lmb_body_id jelly = lmb_actor_body(stage, mixed, RIG_FIN), cloth = lmb_actor_body(stage, mixed, RIG_PROP);
    expect(!lmb_actor_body(stage, mixed, RIG_BODY).generation && jelly.generation && jelly.index != cloth.index);

    lmb_world_remove_body(lmb_stage_world(stage), jelly);
    run(stage, 1, 1.0 / 60);
    expect(!fin->visible && body->visible);
    lmb_stage_remove(stage, mixed);
    expect(!lmb_body_data(lmb_stage_world(stage), cloth).shape);
    lmb_stage_destroy(stage);
    lmb_model_unref(rig);
}

TEST(a_sleeping_actor_shows_whatever_next_moves_its_body) {
    lmb_model *cube = new_cube(0.5f);
    lmb_stage *stage = new_stage_with_floor(NULL, -0.26f);
    lmb_world *world = lmb_stage_world(stage);
    lmb_actor_id id = add_actor(stage, (lmb_actor_desc){cube, .soft = {LMB_SOFT_JELLY, .cell_size = 0.17f}});
    lmb_body_id body = lmb_actor_body(stage, id, 0);
    for (int way = 0; way < 2; way++) {
        run(stage, 400, 0.013);
        uint64_t hash = hash_actors(stage);
        run(stage, 3, 0.013);
        expect(lmb_body_data(world, body).asleep && hash_actors(stage) == hash);
        if (way)
            expect_ok(lmb_actor_teleport(stage, id, lmb_v3(0, 0.5f, 0), (lmb_quat){0}, true, &error), &error);
        else
            expect_ok(
                lmb_body_add_impulse(world, body, lmb_v3(0, 2 * lmb_body_motion(world, body).mass, 0), NULL, &error),
                &error);
        run(stage, way ? 1 : 10, way ? 0 : 0.013);
        expect(lmb_actor_bounds(stage, id).min.y > -0.2f);
        expect_sound(lmb_actor_vertices(stage, id, 0));
    }
    lmb_stage_destroy(stage);
    lmb_model_unref(cube);
}

static const lmb_rest_shape *shape_of(lmb_stage *stage, lmb_actor_desc desc) {
    return lmb_body_data(lmb_stage_world(stage), lmb_actor_body(stage, add_actor(stage, desc), RIG_BODY)).shape;
}

TEST(actors_share_a_rest_shape_exactly_when_it_would_be_the_same) {
    lmb_model *rig = new_rig(1);
    lmb_stage *stage = new_stage(NULL);
    const lmb_actor_desc usual = {
        rig,
        .soft = {.kind = LMB_SOFT_JELLY, .parts = (const char *[]){"body", "fin"}, .part_count = 1, .cell_size = 0.3f}};
    const lmb_rest_shape *shape = shape_of(stage, usual);
    lmb_actor_desc placed = usual, scaled = usual, posed = usual, inflated = usual, coarse = usual, joined = usual;
    placed.position.x = 100;
    placed.rotation.x = 1;
    placed.soft.material.density = 5;
    expect(shape_of(stage, placed) == shape);
    scaled.scale = 2;
    posed.clip = "kneel";
    inflated.soft.kind = LMB_SOFT_BALLOON;
    coarse.soft.cell_size = 0.4f;
    joined.soft.part_count = 2;
    const lmb_actor_desc *others[] = {&scaled, &posed, &inflated, &coarse, &joined};
    for (int i = 0; i < 5; i++) expect_that(shape_of(stage, *others[i]) != shape, "actor %d", i);
    lmb_mesh *mesh = (lmb_mesh *)lmb_model_data(rig)->meshes[0].primitives[0].mesh;
    expect_ok(lmb_mesh_write(mesh, LMB_POSITION, 0, 1, (float[]){11, 0, -10}, &error), &error);
    expect(shape_of(stage, usual) != shape);
    lmb_stage_destroy(stage);
    lmb_model_unref(rig);
}

/* 100 units square, hanging from its top row, which is vertices 20 to 24. */
static lmb_actor_id add_flag(lmb_stage *stage, lmb_bounds pin) {
    soup sheet = {0};
    soup_add_sheet(&sheet, lmb_v3(0, -50, 0), lmb_v3(100, 0, 0), lmb_v3(0, 100, 0), 4, 4);
    lmb_model *model = model_of_soup(&sheet, false);
    lmb_actor_id id =
        add_actor(stage, (lmb_actor_desc){model, "flag", .position.y = 2, .scale = 0.01f,
                                          .soft = {.kind = LMB_SOFT_CLOTH, .pins = &pin, .pin_count = 1}});
    lmb_model_unref(model);
    return id;
}

TEST(pins_are_on_the_moving_root_in_every_frame_at_any_frame_rate) {
    const int rates[] = {20, 60, 144};
    for (int r = 0; r < 3; r++) {
        lmb_stage *stage = new_stage(NULL);
        lmb_actor_id flag = add_flag(stage, (lmb_bounds){{-51, -1, -1}, {51, 1, 1}});
        const lmb_vertices *part = lmb_actor_vertices(stage, flag, 0);
        for (int frame = 1; frame <= rates[r] / 4; frame++) {
            float time = (float)frame / (float)rates[r];
            lmb_vec3 position = {0, 2, 5 * time};
            lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), time);
            set_transform(stage, lmb_actor_root(stage, flag), position, turn, lmb_v3_scale(ONE, 0.01f));
            run(stage, 1, 1.0 / rates[r]);
            expect_near_vec3(world_vertex(part, 24), lmb_v3_add(position, lmb_quat_rotate(turn, lmb_v3(0.5f, 0, 0))),
                             1e-4);
        }
        expect_between(world_vertex(part, 22).z - world_vertex(part, 2).z, 0.3, 1.1); /* The hem trails. */
        lmb_stage_destroy(stage);
    }
}

TEST(a_long_frame_carries_the_pins_as_short_ones_do) {
    lmb_vec3 hems[2];
    for (int frames = 1, i = 0; i < 2; frames = 6, i++) {
        lmb_stage *stage = new_stage(NULL);
        lmb_actor_id flag = add_flag(stage, (lmb_bounds){{-51, -1, -1}, {51, 1, 1}});
        lmb_node_id cart;
        expect_ok(lmb_graph_add(lmb_stage_graph(stage), &(lmb_node_desc){0}, &cart, &error), &error);
        expect_ok(lmb_node_set_parent(lmb_stage_graph(stage), lmb_actor_root(stage, flag), cart, &error), &error);
        for (int frame = 1; frame <= frames; frame++) {
            set_transform(stage, cart, lmb_v3(0, 0, 0.5f * (float)frame / (float)frames), (lmb_quat){0}, ONE);
            run(stage, 1, 0.1 / frames);
        }
        expect_near_vec3(world_vertex(lmb_actor_vertices(stage, flag, 0), 22), lmb_v3(0, 2, 0.5f), 1e-5);
        hems[i] = world_vertex(lmb_actor_vertices(stage, flag, 0), 2);
        lmb_stage_destroy(stage);
    }
    expect_near_vec3(hems[0], hems[1], 1e-3);
}

TEST(an_empty_pin_is_a_warning_that_names_the_actor_and_holds_nothing) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_stage *stage = new_stage(watched.context);
    lmb_actor_id flag = add_flag(stage, (lmb_bounds){{500, 500, 500}, {600, 600, 600}});
    expect_that(strstr(watched.warnings, "flag") && strstr(watched.warnings, "pin"), "%s", watched.warnings);
    set_transform(stage, lmb_actor_root(stage, flag), lmb_v3(9, 0, 0), (lmb_quat){0}, ONE);
    run(stage, 1, 0.025);
    expect_near(lmb_bounds_center(lmb_actor_bounds(stage, flag)).x, 0, 1e-3);
    lmb_stage_destroy(stage);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_rest_and_turned_a_soft_actor_has_its_authored_surface),
        cmocka_unit_test(a_cube_and_a_ball_dropped_two_metres_keep_their_seams_shut),
        cmocka_unit_test(a_drop_kilometres_away_ends_in_the_same_shape),
        cmocka_unit_test(soft_and_animated_parts_combine_on_one_actor),
        cmocka_unit_test(a_sleeping_actor_shows_whatever_next_moves_its_body),
        cmocka_unit_test(actors_share_a_rest_shape_exactly_when_it_would_be_the_same),
        cmocka_unit_test(pins_are_on_the_moving_root_in_every_frame_at_any_frame_rate),
        cmocka_unit_test(a_long_frame_carries_the_pins_as_short_ones_do),
        cmocka_unit_test(an_empty_pin_is_a_warning_that_names_the_actor_and_holds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
