/* Actors that leave their deformation to a shader, and meshes that are released under actors of either kind. */
#include "cast.h"
#include "support/watch.h"

enum { MOST_VERTICES = 1024 };

static lmb_mesh *mesh_of(const lmb_model *model) {
    return (lmb_mesh *)lmb_model_data(model)->meshes[0].primitives[0].mesh;
}

static void release(const lmb_model *model) {
    expect_ok(lmb_mesh_release(mesh_of(model), LMB_CONTENT_ALL, &error), &error);
}

static void expect_reads_as(const lmb_stage *stage, lmb_actor_id actor, int part, const lmb_vertices *expected) {
    static struct {
        lmb_vec3 position, normal;
        lmb_vec4 tangent;
    } read[MOST_VERTICES];
    lmb_vertex_streams out = {&read->position.x, &read->normal.x, &read->tangent.x,
                              sizeof *read,      sizeof *read,    sizeof *read};
    expect_ok(lmb_actor_read_vertices(stage, actor, part, &out, MOST_VERTICES, &error), &error);
    for (uint32_t v = 0; v < expected->count; v++) {
        expect_near_vec3(read[v].position, expected->positions[v], 0);
        expect_near_vec3(read[v].normal, expected->normals[v], 0);
        assert_memory_equal(&read[v].tangent, &expected->tangents[v], sizeof(lmb_vec4));
    }
}

TEST(the_pose_is_all_that_a_shader_needs) {
    lmb_model *rig = new_rig(2);
    lmb_stage *stage = new_stage(NULL);
    for (int in_shader = 0; in_shader < 2; in_shader++) {
        lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig, .deform_in_shader = in_shader});
        run(stage, 1, 1.25);
        for (int p = 0; p < RIG_PARTS; p++) {
            const lmb_vertices *part = lmb_actor_vertices(stage, actor, p);
            expect(part->weight_count == 1 && part->joint_count == (p == RIG_PROP ? 0 : 2) && part->visible);
            expect(in_shader ? !part->positions && !part->normals && !part->tangents : part->positions != NULL);
            for (uint32_t v = 0; v < part->count; v++) {
                lmb_vec3 rest, move, sum = {0};
                float shares[2];
                expect(lmb_mesh_read(part->mesh, LMB_POSITION, v, 1, &rest.x, NULL));
                expect(lmb_mesh_read(part->mesh, LMB_BONE_WEIGHTS, v, 1, shares, NULL));
                lmb_array_read(&lmb_mesh_morphs(part->mesh)->targets->positions, v, 1, 3, &move.x);
                lmb_vec3 morphed = lmb_v3_add_scaled(rest, move, part->weights[0]);
                for (int j = 0; j < 2 && part->joint_count; j++)
                    sum = lmb_v3_add_scaled(sum, lmb_mat4_point(&part->joints[j], morphed), shares[j]);
                expect_near_vec3(lmb_mat4_point(&part->transform, part->joint_count ? sum : morphed),
                                 rig_reference(p, rest, 1.25), 1e-5);
            }
        }
    }
    lmb_stage_destroy(stage);
    lmb_model_unref(rig);
}

static lmb_stage_hit cast_at(const lmb_stage *stage, lmb_bounds target) {
    lmb_stage_hit hit;
    lmb_ray ray = {.origin = lmb_bounds_center(target), .direction = {0.1f, 1, 0.2f}};
    ray.origin = lmb_v3_add_scaled(ray.origin, ray.direction, -10);
    expect_ok(lmb_stage_ray_cast(stage, &ray, &hit, &error), &error);
    return hit;
}

TEST(vertices_bounds_and_hits_worked_out_on_demand_are_an_ordinary_actors) {
    lmb_model *rig = new_rig(3);
    for (int variant = 0; variant < 4; variant++) {
        lmb_stage *stages[2];
        lmb_actor_id actor;
        for (int s = 0; s < 2; s++) {
            stages[s] = new_stage(NULL);
            actor = add_actor(stages[s],
                              (lmb_actor_desc){.model = rig, .dual_quaternions = variant % 2, .deform_in_shader = s});
            set_transform(stages[s], lmb_actor_root(stages[s], actor), lmb_v3(5, 0, 0), (lmb_quat){0, 0.6f, 0, 0.8f},
                          lmb_v3(variant / 2 ? -1 : 1, 1, 1));
            run(stages[s], 1, 1.5);
        }
        for (int p = 0; p < RIG_PARTS; p++) {
            const lmb_vertices *ordinary = lmb_actor_vertices(stages[0], actor, p);
            const lmb_vertices *left = lmb_actor_vertices(stages[1], actor, p);
            expect(left->mirrored == variant / 2 && left->dual_quaternions == variant % 2);
            expect(left->deformed == ordinary->deformed);
            for (int s = 0; s < 2; s++) expect_reads_as(stages[s], actor, p, ordinary);
        }
        lmb_bounds expected = lmb_actor_bounds(stages[0], actor), found = lmb_actor_bounds(stages[1], actor);
        expect_near_vec3(found.min, expected.min, 0);
        expect_near_vec3(found.max, expected.max, 0);
        lmb_stage_hit hits[2] = {cast_at(stages[0], expected), cast_at(stages[1], expected)};
        expect(hits[1].surface.found && hits[1].part == hits[0].part && hits[1].surface.face == hits[0].surface.face);
        expect_near_vec3(hits[1].surface.point, hits[0].surface.point, 0);
        for (int s = 0; s < 2; s++) lmb_stage_destroy(stages[s]);
    }
    lmb_model_unref(rig);
}

TEST(a_shader_actor_costs_the_same_for_any_number_of_vertices_and_nothing_a_frame) {
    size_t bytes[2];
    for (int i = 0; i < 2; i++) {
        lmb_model *rig = new_rig(i ? 32 : 4);
        watch watched;
        watch_start(&watched, NULL);
        lmb_stage *stage = new_stage(watched.context);
        add_actor(stage, (lmb_actor_desc){.model = rig, .dual_quaternions = true, .deform_in_shader = true});
        size_t allocations = watched.allocations;
        run(stage, 5, 0.1);
        assert_int_equal(watched.allocations, allocations);
        bytes[i] = watched.live_bytes;
        lmb_stage_destroy(stage);
        lmb_model_unref(rig);
        watch_finish(&watched);
    }
    assert_int_equal(bytes[1], bytes[0]);
}

TEST(a_released_mesh_still_takes_shader_actors_and_refuses_what_would_read_it) {
    lmb_model *rig = new_rig(2);
    release(rig);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_desc desc = {.model = rig};
    expect_error(lmb_stage_add(stage, &desc, NULL, &error), &error, LMB_ERROR_RELEASED, "part \"body\"");
    desc.deform_in_shader = true;
    lmb_actor_id actor = add_actor(stage, desc);
    desc.soft.kind = LMB_SOFT_JELLY;
    expect_error(lmb_stage_add(stage, &desc, NULL, &error), &error, LMB_ERROR_RELEASED, "released");
    expect_error(lmb_model_create(lmb_model_data(rig), &error), &error, LMB_ERROR_RELEASED, "bone_weights");

    lmb_graph *graph = lmb_stage_graph(stage);
    set_transform(stage, lmb_actor_root(stage, actor), lmb_v3(0, 0, 0), (lmb_quat){0, 0, 0, 1}, lmb_v3(1, 1, -1));
    run(stage, 1, 1);
    expect(lmb_actor_vertices(stage, actor, RIG_BODY)->mirrored);
    lmb_bounds bounds = lmb_actor_bounds(stage, actor);
    lmb_vec3 corner = rig_reference(RIG_BODY, lmb_v3(10, 100, 10), 1);
    expect_between(-corner.z, bounds.min.z, bounds.max.z);
    expect_error(lmb_actor_read_vertices(stage, actor, 0, &(lmb_vertex_streams){0}, MOST_VERTICES, &error), &error,
                 LMB_ERROR_RELEASED, "actor \"rig\"");
    lmb_stage_hit hit;
    lmb_ray ray = {.origin = {corner.x, 50, -corner.z}, .direction.y = -1};
    expect_error(lmb_stage_ray_cast(stage, &ray, &hit, &error), &error, LMB_ERROR_RELEASED, "released");
    ray.direction.y = 1;
    expect(lmb_stage_ray_cast(stage, &ray, &hit, &error) && !hit.surface.found);

    lmb_skin too_few = {.joints = (lmb_node_id[]){actor_node(stage, actor, "hip")}, .joint_count = 1};
    expect_ok(lmb_node_set_skin(graph, actor_node(stage, actor, "body"), &too_few, &error), &error);
    expect_error(lmb_stage_update(stage, 0, &error), &error, LMB_ERROR_ARGUMENT, "uses joint 1");
    lmb_stage_destroy(stage);
    lmb_model_unref(rig);
}

TEST(deformed_and_soft_parts_carry_on_through_a_release) {
    uint64_t hashes[2];
    for (int released = 0; released < 2; released++) {
        lmb_model *rig = new_rig(2), *cube = new_cube(1);
        lmb_stage *stage = new_stage_with_floor(NULL, -0.6f);
        add_actor(stage, (lmb_actor_desc){.model = rig});
        lmb_actor_desc jelly = {.model = cube, .soft = {.kind = LMB_SOFT_JELLY, .cell_size = 0.5f}};
        add_actor(stage, jelly);
        run(stage, 3, 0.05);
        if (released) release(rig), release(cube);
        run(stage, 3, 0.05);
        hashes[released] = hash_actors(stage);
        if (released) expect_error(lmb_stage_add(stage, &jelly, NULL, &error), &error, LMB_ERROR_RELEASED, "released");
        lmb_stage_destroy(stage);
        lmb_model_unref(rig);
        lmb_model_unref(cube);
    }
    assert_int_equal(hashes[1], hashes[0]);
}

TEST(a_release_takes_the_stages_copy_of_a_part_that_nothing_deforms) {
    lmb_shape_desc shape = {.kind = LMB_SHAPE_SPHERE, .separate = true};
    lmb_mesh *ball = lmb_mesh_create_shape(&shape, &error);
    lmb_model *model = model_of_meshes(&ball, NULL, 1);
    watch watched;
    watch_start(&watched, NULL);
    lmb_stage *stage = new_stage(watched.context);
    lmb_actor_id actors[] = {add_actor(stage, (lmb_actor_desc){.model = model}),
                             add_actor(stage, (lmb_actor_desc){.model = model, .position.x = 3})};
    size_t before = watched.live_bytes, copy = lmb_mesh_vertex_count(ball) * (2 * sizeof(lmb_vec3) + sizeof(lmb_vec4));
    expect_ok(lmb_mesh_set_retained(ball, LMB_CONTENT(LMB_POSITION) | LMB_CONTENT_INDICES, &error), &error);
    release(model);
    run(stage, 1, 0);
    expect_between(before - watched.live_bytes, copy, 1.05 * copy);
    for (int a = 0; a < 2; a++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actors[a], 0);
        expect(part->visible && !part->deformed && !part->positions && !part->normals && !part->tangents);
        expect_near(part->bounds.max.y, 0.5, 1e-6);
    }
    expect_near(cast_at(stage, lmb_actor_bounds(stage, actors[1])).surface.point.x, 3 - 0.05, 0.01);
    lmb_vertex_streams normals = {.normals = (float[3]){0}};
    expect_error(lmb_actor_read_vertices(stage, actors[0], 0, &normals, MOST_VERTICES, &error), &error,
                 LMB_ERROR_RELEASED, "normals");
    expect_error(lmb_actor_read_vertices(stage, actors[0], 0, &normals, 1, &error), &error, LMB_ERROR_LIMIT,
                 "capacity is 1");
    expect_error(lmb_actor_read_vertices(stage, actors[0], 1, &normals, MOST_VERTICES, &error), &error,
                 LMB_ERROR_ARGUMENT, "part 1");
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    lmb_mesh_unref(ball);
    watch_finish(&watched);
}

static lmb_actor_desc soft_finned(const lmb_model *rig, bool in_shader) {
    static const char *const fin[] = {"fin"};
    return (lmb_actor_desc){.model = rig,
                            .soft = {.kind = LMB_SOFT_JELLY, .parts = fin, .part_count = 1, .cell_size = 0.5f},
                            .deform_in_shader = in_shader};
}

TEST(a_shader_actors_soft_parts_are_simulated_all_the_same) {
    lmb_model *rig = new_rig(1);
    lmb_stage *stages[2];
    lmb_actor_id actor;
    for (int s = 0; s < 2; s++) {
        actor = add_actor(stages[s] = new_stage(NULL), soft_finned(rig, s));
        run(stages[s], 3, 0.05);
    }
    const lmb_vertices *fin = lmb_actor_vertices(stages[1], actor, RIG_FIN);
    expect(fin->positions && !fin->joint_count && !fin->weight_count);
    expect(!lmb_actor_vertices(stages[1], actor, RIG_BODY)->positions);
    expect_reads_as(stages[1], actor, RIG_FIN, lmb_actor_vertices(stages[0], actor, RIG_FIN));
    for (int s = 0; s < 2; s++) lmb_stage_destroy(stages[s]);
    lmb_model_unref(rig);
}

static bool add_and_read(const lmb_context *context, void *rig, lmb_error *failure) {
    static lmb_vec3 positions[MOST_VERTICES];
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context}, failure);
    lmb_actor_desc desc = soft_finned(rig, true);
    lmb_actor_id actor;
    bool read = stage && lmb_stage_add(stage, &desc, &actor, failure) && lmb_stage_update(stage, 0.02, failure) &&
                lmb_actor_read_vertices(stage, actor, 0, &(lmb_vertex_streams){.positions = &positions->x},
                                        MOST_VERTICES, failure);
    lmb_stage_destroy(stage);
    return read;
}

TEST(a_shader_actor_survives_running_out_of_memory) {
    lmb_model *rig = new_rig(1);
    expect_survives_each_refusal(add_and_read, rig);
    lmb_model_unref(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pose_is_all_that_a_shader_needs),
        cmocka_unit_test(vertices_bounds_and_hits_worked_out_on_demand_are_an_ordinary_actors),
        cmocka_unit_test(a_shader_actor_costs_the_same_for_any_number_of_vertices_and_nothing_a_frame),
        cmocka_unit_test(a_released_mesh_still_takes_shader_actors_and_refuses_what_would_read_it),
        cmocka_unit_test(deformed_and_soft_parts_carry_on_through_a_release),
        cmocka_unit_test(a_release_takes_the_stages_copy_of_a_part_that_nothing_deforms),
        cmocka_unit_test(a_shader_actors_soft_parts_are_simulated_all_the_same),
        cmocka_unit_test(a_shader_actor_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
