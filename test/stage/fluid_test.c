#include "cast.h"
#include "support/closed.h"
#include "support/watch.h"

static closed_surface judge(const lmb_vertices *part) {
    expect(part->remeshed && part->visible && part->count);
    return expect_closed(part->positions, part->count, part->indices, part->index_count / 3);
}

static lmb_actor_desc fluid_of(const lmb_model *model, uint32_t droplets) {
    return (lmb_actor_desc){.model = model, .soft = {.kind = LMB_SOFT_FLUID, .droplet_count = droplets}};
}

static float distance_down(const lmb_stage *stage, float x) {
    lmb_stage_hit hit;
    expect_ok(lmb_stage_ray_cast(stage, &(lmb_ray){{x, 5, 0}, {0, -1, 0}, 0}, &hit, &error), &error);
    expect(hit.surface.found);
    return hit.surface.distance;
}

TEST(a_fluid_takes_the_shape_of_its_model) {
    soup ball = {0};
    soup_add_uv_sphere(&ball, lmb_v3(0, 0, 0), 0.5f, 32);
    lmb_model *model = model_of_soup(&ball, false);
    lmb_stage *stage = new_stage(NULL);
    const lmb_vertices *part = lmb_actor_vertices(stage, add_actor(stage, fluid_of(model, 400)), 0);
    closed_surface surface = judge(part);
    expect(surface.pieces == 1 && surface.euler == 2);
    expect_near(surface.volume / (LMB_PI / 6), 1, 0.03);
    for (uint32_t v = 0; v < part->count; v++) expect_near(lmb_v3_length(world_vertex(part, v)), 0.5, 0.015);
    expect_near(distance_down(stage, 0), 4.5, 0.015);
    expect(part->material->roughness < 0.3f);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

TEST(a_splash_is_closed_in_every_frame_and_seldom_allocates) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_model *model = new_cube(1);
    lmb_stage *stage = new_stage_with_floor(watched.context, -1);
    const lmb_vertices *part = lmb_actor_vertices(stage, add_actor(stage, fluid_of(model, 200)), 0);
    int allocating_frames = 0;
    for (int frame = 0; frame < 100; frame++) {
        size_t allocations = watched.allocations;
        uint64_t revision = part->faces_revision;
        run(stage, 1, 0.04);
        allocating_frames += watched.allocations != allocations;
        expect(judge(part).volume > 0.5 && part->faces_revision > revision);
    }
    expect_between(allocating_frames, 0, 2);
    expect_near(judge(part).volume, 1, 0.08);
    expect_near(distance_down(stage, 0), 5, 0.08);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    watch_finish(&watched);
}

/* A cube whose texture is red on the left and mid grey on the right, and beside it one with blue vertices. */
static lmb_model *new_painted_pair(void) {
    lmb_model_primitive primitives[2];
    for (uint32_t i = 0; i < 2; i++) {
        soup cube = {0};
        soup_add_box(&cube, lmb_v3(2.0f * (float)i, 0, 0), lmb_v3(1, 1, 1), 1);
        float uvs[24][2], colors[24][4];
        for (int v = 0; v < 24; v++) {
            uvs[v][0] = uvs[v][1] = 1.5f + 0.9f * cube.positions[v].x;
            for (int c = 0; c < 4; c++) colors[v][c] = !i || c >= 2 ? 1 : 0;
        }
        lmb_mesh_desc mesh = {.vertex_count = 24, .indices.data = cube.triangles, .index_count = 36};
        mesh.attributes[LMB_POSITION].data = cube.positions;
        mesh.attributes[LMB_UV0].data = uvs;
        mesh.attributes[LMB_COLOR].data = colors;
        primitives[i] = (lmb_model_primitive){lmb_mesh_create(&mesh, &error), i};
        soup_free(&cube);
    }
    static const uint8_t pixels[] = {255, 0, 0, 255, 128, 128, 128, 255};
    lmb_image *image = lmb_image_create(&(lmb_image_desc){.width = 2, .height = 1, .pixels = pixels}, &error);
    lmb_model_material materials[2] = {{.material = lmb_material_default()}, {.material = lmb_material_default()}};
    materials[0].material.color = (lmb_vec4){1, 1, 1, 1};
    materials[0].material.textures[LMB_TEXTURE_COLOR].image = image;
    materials[1].material.color = (lmb_vec4){1, 1, 0.5f, 1};
    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    lmb_model *model = lmb_model_create(&(lmb_model_desc){.nodes = &node,
                                                          .node_count = 1,
                                                          .meshes = &(lmb_model_mesh){NULL, primitives, 2},
                                                          .mesh_count = 1,
                                                          .materials = materials,
                                                          .material_count = 2},
                                        &error);
    expect_ok(model, &error);
    lmb_image_unref(image);
    for (int i = 0; i < 2; i++) lmb_mesh_unref(primitives[i].mesh);
    return model;
}

TEST(several_parts_become_one_fluid_with_their_colours) {
    lmb_model *model = new_painted_pair();
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id actor = add_actor(stage, fluid_of(model, 800));
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, 0), *other = lmb_actor_vertices(stage, actor, 1);
    expect(judge(part).pieces == 2 && other->remeshed && !other->count && !lmb_vertices_face_count(other));
    float grey = powf((128 / 255.0f + 0.055f) / 1.055f, 2.4f);
    for (uint32_t v = 0; v < part->count; v++) {
        float x = world_vertex(part, v).x;
        lmb_vec3 wanted = x < 0 ? lmb_v3(1, 0, 0) : x < 1 ? lmb_v3(grey, grey, grey) : lmb_v3(0, 0, 0.5f);
        lmb_vec4 color = part->colors[v];
        if (fabsf(x) > 0.4f) expect_near_vec3(lmb_v3(color.x, color.y, color.z), wanted, 1e-3);
    }
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

TEST(a_raymarched_fluid_gives_droplets_and_is_meshed_only_when_asked) {
    lmb_model *model = new_cube(1);
    lmb_stage *stage = new_stage(NULL);
    lmb_droplets_desc droplets = {NULL, &(lmb_vec4){1, 0, 0, 0.25f}, &(lmb_vec4){0, 1, 0, 1}, 1, .blend = 0.5f};
    lmb_actor_id actor = add_actor(
        stage, (lmb_actor_desc){.model = model, .soft = {LMB_SOFT_FLUID, .droplets = &droplets, .raymarch = true}});
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, 0);
    expect(!part->count && part->droplet_count == 1 && part->droplet_blend == 0.5f && part->droplet_colors->y == 1);
    expect_near(distance_down(stage, 1), 4.75, 0.005);
    expect_ok(lmb_actor_remesh(stage, actor, 0, &error), &error);
    expect_near(judge(part).volume / (LMB_PI / 48), 1, 0.01);
    run(stage, 1, 0.1);
    expect(!part->count && part->droplet_count == 1);
    expect_near(distance_down(stage, 1), 4.75 + 9.81 * 0.01 / 2, 0.005);
    lmb_world_remove_body(lmb_stage_world(stage), lmb_actor_body(stage, actor, 0));
    expect(lmb_actor_remesh(stage, actor, 0, NULL) && part->count && part->droplets->w == 0.25f);
    run(stage, 1, 0.1);
    expect(!part->visible && !part->droplet_count);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

TEST(the_centre_is_free_until_the_root_moves_and_then_follows_it) {
    lmb_model *model = new_cube(1);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_desc desc = fluid_of(model, 100);
    desc.rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.7f);
    lmb_actor_id actor = add_actor(stage, desc);
    run(stage, 5, 0.1);
    expect_near_vec3(lmb_bounds_center(lmb_actor_bounds(stage, actor)), lmb_v3(0, -9.81f / 8, 0), 0.06);
    set_transform(stage, lmb_actor_root(stage, actor), lmb_v3(2, 1, 0), (lmb_quat){0, 0, 0, 1}, lmb_v3(1, 1, 1));
    run(stage, 50, 0.1);
    lmb_bounds bounds = lmb_actor_bounds(stage, actor);
    double radius = cbrt(1.0 / 100) / 2; /* Of a droplet. */
    expect_near_vec3(bounds.min, lmb_v3(1.5f, 0.5f, -0.5f), radius);
    expect_near_vec3(bounds.max, lmb_v3(2.5f, 1.5f, 0.5f), radius);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

static bool add_fluid(const lmb_context *context, void *model, lmb_error *why) {
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context}, why);
    lmb_actor_desc desc = fluid_of(model, 8);
    bool added = stage && lmb_stage_add(stage, &desc, NULL, why);
    lmb_stage_destroy(stage);
    return added;
}

TEST(adding_a_fluid_fails_cleanly) {
    lmb_model *model = new_cube(1);
    expect_survives_each_refusal(add_fluid, model);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_desc desc = fluid_of(model, 8);
    desc.soft.cell_size = 1e-4f;
    expect_error(lmb_stage_add(stage, &desc, NULL, &error), &error, LMB_ERROR_LIMIT, "cell_size");
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fluid_takes_the_shape_of_its_model),
        cmocka_unit_test(a_splash_is_closed_in_every_frame_and_seldom_allocates),
        cmocka_unit_test(several_parts_become_one_fluid_with_their_colours),
        cmocka_unit_test(a_raymarched_fluid_gives_droplets_and_is_meshed_only_when_asked),
        cmocka_unit_test(the_centre_is_free_until_the_root_moves_and_then_follows_it),
        cmocka_unit_test(adding_a_fluid_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
