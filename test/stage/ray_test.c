#include "cast.h"

#include "support/random.h"

#include <stdlib.h>

static const lmb_vec3 DOWN = {0, -1, 0};

static lmb_stage_hit cast(const lmb_stage *stage, lmb_vec3 origin, lmb_vec3 direction) {
    lmb_stage_hit hit;
    expect_ok(lmb_stage_ray_cast(stage, &(lmb_ray){origin, direction, 0}, &hit, &error), &error);
    return hit;
}

static void expect_part(lmb_stage_hit hit, lmb_actor_id actor, int part) {
    expect(hit.surface.found && hit.part == part);
    assert_memory_equal(&hit.actor, &actor, sizeof actor);
}

static void expect_bounded_ten_metres_out(const lmb_stage *stage, lmb_actor_id actor) {
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, 0);
    lmb_bounds bounds = lmb_actor_bounds(stage, actor), tight = lmb_bounds_empty();
    for (uint32_t v = 0; v < part->count; v++) tight = lmb_bounds_with_point(tight, world_vertex(part, v));
    expect_near_vec3(bounds.min, tight.min, 0);
    expect_near_vec3(bounds.max, tight.max, 0);
    expect_near(lmb_bounds_center(bounds).x, 10, 0.1);
    expect(!cast(stage, lmb_v3(0, 5, 0), DOWN).surface.found);
}

/* A metre cube on one bone. Over 1 s the bone goes 10 m along x and a morph pushes the top's centre in by 0.3. */
static lmb_model *new_dented_cube(bool skinned) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(1, 1, 1), 4);
    struct extra {
        lmb_vec3 dent;
        float joint, weight;
    } *extras = calloc(box.vertex_count, sizeof *extras);
    expect(extras);
    for (uint32_t v = 0; v < box.vertex_count; v++) {
        extras[v].weight = 1;
        if (lmb_v3_length(lmb_v3_add_scaled(box.positions[v], DOWN, 0.5f)) < 0.01f) extras[v].dent.y = -0.3f;
    }
    lmb_morph_target dent = {.positions = {&extras->dent, sizeof *extras, 3, LMB_F32}};
    lmb_mesh *mesh = lmb_mesh_create(
        &(lmb_mesh_desc){.vertex_count = box.vertex_count,
                         .attributes = {[LMB_POSITION].data = box.positions,
                                        [LMB_BONE_INDICES] = {&extras->joint, sizeof *extras, 1, LMB_F32},
                                        [LMB_BONE_WEIGHTS] = {&extras->weight, sizeof *extras, 1, LMB_F32}},
                         .indices.data = box.triangles,
                         .index_count = 3 * box.triangle_count,
                         .morphs = {.targets = &dent, .target_count = 1}},
        &error);
    expect_ok(mesh, &error);
    const float ramp[] = {0, 1}, path[] = {0, 0, 0, 10, 0, 0};
    lmb_track tracks[] = {{0, LMB_CHANNEL_POSITION, LMB_LINEAR, 2, ramp, path, 0, 0},
                          {1, LMB_CHANNEL_WEIGHTS, LMB_LINEAR, 2, ramp, ramp, 0, 1}};
    const lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.tracks = tracks, .track_count = 2, .duration = 2}, &error);
    lmb_model_node nodes[2] = {lmb_model_node_default(), lmb_model_node_default()};
    nodes[1].mesh = 0;
    nodes[1].skin = skinned ? 0 : LMB_NONE;
    nodes[1].parent = skinned ? LMB_NONE : 0;
    lmb_model_desc desc = {.nodes = nodes, .node_count = 2, .clips = &clip, .clip_count = 1};
    desc.meshes = &(lmb_model_mesh){NULL, &(lmb_model_primitive){mesh, LMB_NONE}, 1};
    desc.skins = &(lmb_model_skin){NULL, (uint32_t[]){0}, NULL, 1};
    desc.mesh_count = desc.skin_count = 1;
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    lmb_clip_unref(clip);
    lmb_mesh_unref(mesh);
    free(extras);
    soup_free(&box);
    return model;
}

TEST(a_ray_hits_a_morphed_dent_ten_metres_from_the_rest_place) {
    for (int skinned = 0; skinned < 2; skinned++) {
        lmb_model *model = new_dented_cube(skinned);
        lmb_stage *stage = new_stage(NULL);
        lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = model});
        expect_near(cast(stage, lmb_v3(0, 5, 0), DOWN).surface.distance, 4.5, 1e-6);
        run(stage, 4, 0.25);
        lmb_stage_hit hit = cast(stage, lmb_v3(10, 5, 0), DOWN);
        expect_part(hit, actor, 0);
        expect_near(hit.surface.distance, 4.8, 1e-6);
        expect_near_vec3(hit.surface.point, lmb_v3(10, 0.2f, 0), 1e-6);
        expect_near(cast(stage, lmb_v3(10.125f, 5, 0), DOWN).surface.distance, 4.65, 1e-6);
        expect_bounded_ten_metres_out(stage, actor);
        lmb_stage_destroy(stage);
        lmb_model_unref(model);
    }
}

static void set_speed(lmb_world *world, lmb_body_id body, float speed) {
    uint32_t count = lmb_body_data(world, body).particle_count;
    lmb_vec3 *velocities = calloc(count, sizeof *velocities);
    expect(velocities);
    for (uint32_t p = 0; p < count; p++) velocities[p].x = speed;
    expect_ok(lmb_body_set_particles(world, body, NULL, velocities, &error), &error);
    free(velocities);
}

TEST(a_ray_hits_the_dent_in_a_jelly_ten_metres_from_the_rest_place) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(1, 0.5f, 1), 8);
    lmb_model *model = model_of_soup(&box, false);
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.world.disable_gravity = true}, &error);
    expect_ok(stage, &error);
    lmb_soft_material material = {.drag = LMB_ZERO, .air_drag = LMB_ZERO, .collision_margin = LMB_ZERO};
    lmb_soft_desc jelly = {.kind = LMB_SOFT_JELLY, .material = material, .cell_size = 0.125f};
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = model, .soft = jelly});
    lmb_world *world = lmb_stage_world(stage);
    set_speed(world, lmb_actor_body(stage, actor, 0), 60);
    run(stage, 10, 1.0 / 60);
    set_speed(world, lmb_actor_body(stage, actor, 0), 0);
    /* A ball presses it 0.1 deep against a floor. */
    lmb_collider_desc ball = {.shape = LMB_COLLIDER_SPHERE, .position = {10, 0.4f, 0}, .radius = 0.25f};
    expect_ok(lmb_world_add_collider(world, &ball, NULL, &error), &error);
    expect_ok(lmb_world_add_collider(world, &(lmb_collider_desc){.position.y = -0.25f}, NULL, &error), &error);
    run(stage, 20, 1.0 / 60);
    lmb_stage_hit hit = cast(stage, lmb_v3(10, 5, 0), DOWN);
    expect_part(hit, actor, 0);
    expect_near_vec3(hit.surface.point, lmb_v3(10, 0.15f, 0), 0.02);
    expect_near(cast(stage, lmb_v3(10.4f, 5, 0.4f), DOWN).surface.point.y, 0.25, 0.04);
    expect_bounded_ten_metres_out(stage, actor);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

TEST(a_ray_takes_the_nearest_part_that_is_visible) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(1, 1, 1), 1);
    lmb_mesh *mesh = soup_mesh(&box, NULL);
    lmb_model_node nodes[2] = {lmb_model_node_default(), lmb_model_node_default()};
    nodes[1].transform.position.y = 2;
    lmb_model *model = model_of_meshes((lmb_mesh *[]){mesh, mesh}, nodes, 2);
    lmb_stage *stage = new_stage(NULL);
    static const int order[3] = {1, 0, 2};
    lmb_actor_id actors[3];
    for (int a = 0; a < 3; a++)
        actors[order[a]] = add_actor(stage, (lmb_actor_desc){.model = model, .position.y = -4 * (float)order[a]});
    for (int i = 0; i < 6; i++) {
        lmb_stage_hit hit = cast(stage, lmb_v3(0, 4, 0), DOWN);
        expect_part(hit, actors[i / 2], 1 - i % 2);
        expect_near(hit.surface.distance, 1.5 + 2 * i, 0);
        lmb_node_id node = lmb_actor_vertices(stage, hit.actor, hit.part)->node;
        expect_ok(lmb_node_set_hidden(lmb_stage_graph(stage), node, true, &error), &error);
        run(stage, 1, 0);
    }
    lmb_stage_hit miss = cast(stage, lmb_v3(0, 4, 0), DOWN);
    expect(!miss.surface.found && !miss.actor.generation);
    expect_error(lmb_stage_ray_cast(stage, &(lmb_ray){0}, &miss, &error), &error, LMB_ERROR_ARGUMENT, "direction");
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    lmb_mesh_unref(mesh);
    soup_free(&box);
}

TEST(a_hit_is_as_precise_a_hundred_kilometres_out) {
    lmb_model *model = new_cube(1);
    uint64_t seed = 1;
    for (int i = 0; i < 50; i++) {
        lmb_stage *stage = new_stage(NULL);
        lmb_actor_desc desc = {.model = model, .position = random_vec3(&seed, 7e4f, 1e5f), .scale = 0.01f};
        desc.rotation = random_rotation(&seed);
        add_actor(stage, desc);
        /* Floats there are 8 mm apart, and the cube is 10 mm wide. */
        lmb_vec3 up = lmb_quat_rotate((lmb_quat){-desc.rotation.x, -desc.rotation.y, -desc.rotation.z, desc.rotation.w},
                                      lmb_v3(0, 1, 0));
        double height = 0.005 / fmaxf(fabsf(up.x), fmaxf(fabsf(up.y), fabsf(up.z)));
        expect_near(cast(stage, lmb_v3_sub(desc.position, DOWN), DOWN).surface.distance, 1 - height, 2e-7);
        lmb_stage_destroy(stage);
    }
    lmb_model_unref(model);
}

TEST(normals_point_out_of_mirrored_parts_whether_skinned_or_not) {
    for (int i = 0; i < 4; i++) {
        lmb_model *model = new_dented_cube(i % 2);
        lmb_stage *stage = new_stage(NULL);
        lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = model});
        set_transform(stage, lmb_actor_root(stage, actor), lmb_v3(0, 0, 0), (lmb_quat){0, 0, 0, 1},
                      lmb_v3(i / 2 ? -1 : 1, 2, 1));
        run(stage, 1, 0);
        expect_near_vec3(cast(stage, lmb_v3(0.3f, 5, 0.1f), DOWN).surface.normal, lmb_v3(0, 1, 0), 1e-6);
        lmb_stage_destroy(stage);
        lmb_model_unref(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_hits_a_morphed_dent_ten_metres_from_the_rest_place),
        cmocka_unit_test(a_ray_hits_the_dent_in_a_jelly_ten_metres_from_the_rest_place),
        cmocka_unit_test(a_ray_takes_the_nearest_part_that_is_visible),
        cmocka_unit_test(a_hit_is_as_precise_a_hundred_kilometres_out),
        cmocka_unit_test(normals_point_out_of_mirrored_parts_whether_skinned_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
