#include "shots.h"

#include "support/watch.h"

#include <string.h>

static shot picture, other;
static lmb_error error;
static const lmb_vec3 middle = {0, 0, 0};

/* A ball on a box, scaled and moved either in its vertices or by its node. */
static void take_still_life(float scale, lmb_vec3 place, bool by_node, shot *result) {
    lmb_vec3 offset = by_node ? middle : place;
    float size = by_node ? 1 : scale;
    soup shape = {0};
    soup_add_box(&shape, offset, lmb_v3(2 * size, size, size), 1);
    soup_add_uv_sphere(&shape, lmb_v3_add(offset, lmb_v3(0, size, 0)), size / 2, 12);
    lmb_mesh *mesh = soup_mesh(&shape, NULL);
    lmb_stage *stage = new_stage();
    lmb_transform moved = {place, {0, 0, 0, 1}, {scale, scale, scale}};
    lmb_actor_id actor = put_mesh(stage, mesh, lmb_material_default(), by_node ? moved : lmb_transform_identity());
    take_last(stage, framed_view(lmb_actor_bounds(stage, actor)), result);
    lmb_mesh_unref(mesh);
    soup_free(&shape);
}

TEST(size_and_place_do_not_change_the_picture) {
    take_still_life(1, middle, true, &other);
    expect(light_at(&other, lmb_v3(0, 0, 0.5f)) > 1.5f * light_at(&other, lmb_v3(0, -0.5f, 1))); /* Grey stands out. */
    for (int by_node = 0; by_node < 2; by_node++) {
        const struct {
            float scale;
            lmb_vec3 place;
        } cases[] = {{1e-3f, {0, 0, 0}}, {1e5f, {0, 0, 0}}, {1e-3f, {1, 2, 1}}, {1, {3000, -500, 2000}}};
        for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
            take_still_life(cases[index].scale, cases[index].place, by_node, &picture);
            /* The camera's place is rounded to floats, which can flip a sample on an edge. */
            expect_between(count_differences(&picture, &other, 3), 0, 30);
        }
    }
}

TEST(a_mirrored_part_looks_as_its_mirror_image_would) {
    lmb_material material = matte(0.7f, 0.7f, 0.7f);
    material.textures[LMB_TEXTURE_NORMAL] = texture_of(1, 1, (uint8_t[]){128, 200, 230, 255});
    soup box = {0};
    soup_add_sheet(&box, middle, lmb_v3(2, 0, 0), lmb_v3(0, 2, -1), 1, 1);
    lmb_mesh *mesh = soup_mesh(&box, NULL);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        lmb_stage *stage = new_stage();
        put_mesh(stage, mesh, material, (lmb_transform){middle, {0, 0, 0, 1}, {mirrored ? -1 : 1, 1, 1}});
        take_last(stage, front_view(), mirrored ? &picture : &other);
    }
    expect(light_at(&picture, middle) > 0.4f && count_differences(&picture, &other, 1) == 0);
    lmb_mesh_unref(mesh);
    soup_free(&box);
}

TEST(an_edit_to_a_mesh_shows_in_the_next_picture) {
    lmb_mesh_desc card = card_desc();
    lmb_mesh *mesh = lmb_mesh_create(&card, &error);
    lmb_stage *stage = new_stage();
    put_mesh(stage, mesh, unlit(1, 1, 1), lmb_transform_identity());
    take(stage, front_view(), &other);
    expect_ok(lmb_mesh_write(mesh, LMB_POSITION, 1, 2, (float[]){0, -1, 0, 0, 1, 0}, &error), &error);
    expect_ok(lmb_stage_update(stage, 0, &error), &error);
    take_last(stage, front_view(), &picture);
    expect(light_at(&other, lmb_v3(0.5f, 0, 0)) > 0.99f && light_at(&picture, lmb_v3(0.5f, 0, 0)) < 0.4f);
    expect(light_at(&picture, lmb_v3(-0.5f, 0, 0)) > 0.99f);
    lmb_mesh_unref(mesh);
}

TEST(actors_that_share_a_mesh_are_each_drawn_as_they_are_deformed_or_hidden) {
    lmb_mesh_desc card = card_desc();
    lmb_vec3 rise = {0, 2, 0};
    card.morphs.targets = &(lmb_morph_target){.positions.data = (lmb_vec3[]){rise, rise, rise, rise}};
    card.morphs.target_count = 1;
    lmb_mesh *mesh = lmb_mesh_create(&card, &error);
    lmb_stage *stage = new_stage();
    for (int index = 0; index < 4; index++) {
        lmb_transform place = {{0.6f * index - 0.9f, 0, 0}, {0, 0, 0, 1}, {0.2f, 0.2f, 0.2f}};
        lmb_node_id node = lmb_actor_vertices(stage, put_mesh(stage, mesh, unlit(1, 1, 1), place), 0)->node;
        expect_ok(lmb_node_set_weights(lmb_stage_graph(stage), node, &(float){index - 1}, 1, &error), &error);
        expect_ok(lmb_node_set_hidden(lmb_stage_graph(stage), node, index == 3, &error), &error);
    }
    expect_ok(lmb_stage_update(stage, 0, &error), &error);
    take_last(stage, front_view(), &picture);
    for (int index = 0; index < 4; index++)
        for (int level = 0; level < 4; level++)
            expect((light_at(&picture, lmb_v3(0.6f * index - 0.9f, 0.4f * (level - 1), 0)) > 0.99f) ==
                   (level == index && index != 3));
    lmb_mesh_unref(mesh);
}

TEST(cloth_shows_its_back_whatever_its_material) {
    lmb_mesh_desc card = card_desc();
    lmb_stage *source = new_stage(), *stage = new_stage();
    lmb_actor_desc cloth = {.model = lmb_actor_model(source, put_desc(source, &card, unlit(1, 1, 1))),
                            .rotation = {0, 1, 0, 0},
                            .soft.kind = LMB_SOFT_CLOTH};
    lmb_actor_id id;
    expect_ok(lmb_stage_add(stage, &cloth, &id, &error), &error);
    take_last(stage, front_view(), &picture);
    expect(light_at(&picture, middle) > 0.99f);
    lmb_stage_destroy(source);
}

TEST(solid_colliders_are_drawn_to_their_outlines) {
    lmb_quat lying = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), (float)LMB_PI / 2);
    const struct {
        lmb_collider_desc collider;
        lmb_vec3 inside, outside;
    } cases[] = {
        {{LMB_COLLIDER_SPHERE, {0.5f, 0, 0}, .radius = 0.5f}, {0.82f, 0.32f, 0}, {0.89f, 0.39f, 0}},
        {{LMB_COLLIDER_CAPSULE, .rotation = lying, .radius = 0.3f, .half_height = 0.6f}, {0.86f, 0, 0}, {0, 0.34f, 0}},
        {{LMB_COLLIDER_BOX, .half_extents = {0.8f, 0.4f, 0.1f}}, {-0.76f, 0.36f, 0}, {-0.76f, 0.44f, 0}},
        {{LMB_COLLIDER_BOX, .half_extents = {0.3f, 0.3f, 0.1f}, .radius = 0.4f}, {0.66f, 0.3f, 0}, {0.62f, 0.62f, 0}},
    };
    take_last(new_stage(), front_view(), &other);
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        lmb_stage *stage = new_stage();
        put_collider(stage, cases[index].collider);
        take_last(stage, front_view(), &picture);
        lmb_vec3 backdrop = color_at(&other, middle);
        expect(lmb_v3_length(lmb_v3_sub(color_at(&picture, cases[index].inside), backdrop)) > 10);
        expect_near_vec3(color_at(&picture, cases[index].outside), backdrop, 0);
    }
}

TEST(the_ground_fades_into_the_backdrop_without_a_seam) {
    lmb_view_desc view = top_view();
    view.camera.position.y = 80;
    take_last(new_stage(), view, &picture);
    take_last(new_stage(), front_view(), &other);
    expect(memcmp(picture.pixels[0][0], other.pixels[0][0], 4) == 0);
    expect(light_at(&picture, middle) > 1.3f * light_at(&other, middle));
    for (int column = 1, row = SHOT_SIDE / 2; column < SHOT_SIDE; column++)
        expect_near(picture.pixels[row][column][1], picture.pixels[row][column - 1][1], 3);
}

TEST(empty_flat_and_single_point_scenes_give_a_plain_picture) {
    lmb_mesh_desc point = card_desc();
    point.topology = LMB_POINTS, point.vertex_count = 1;
    for (int kind = 0; kind < 3; kind++) {
        lmb_stage *stage = new_stage();
        lmb_actor_id actor = {0};
        if (kind > 0) actor = kind == 1 ? put_desc(stage, &point, unlit(1, 1, 1)) : put_card(stage, 0, unlit(1, 1, 1));
        lmb_bounds bounds = kind ? lmb_actor_bounds(stage, actor) : lmb_bounds_empty();
        take_last(stage, framed_view(bounds), &picture);
        for (int row = 0; row < SHOT_SIDE; row++)
            for (int column = 0; column < SHOT_SIDE; column++) expect(picture.pixels[row][column][2] > 60);
        if (kind) expect(light_at(&picture, lmb_bounds_center(bounds)) > 0.9f);
    }
}

TEST(a_view_that_cannot_be_drawn_is_an_error_and_the_next_one_is_drawn) {
    lmb_stage *stage = new_stage();
    lmb_renderer *renderer = lmb_renderer_create(NULL, &error);
    lmb_view_desc views[] = {front_view(), front_view(), front_view(), front_view(), front_view()};
    const char *causes[] = {"1000000x160; this OpenGL driver's limit is", "height", "field_of_view", "apart",
                            "subject"};
    views[0].width = 1000000;
    views[1].height = 0;
    views[2].camera.field_of_view = NAN;
    views[3].camera.position = views[3].camera.target;
    views[4].subject.max.y = INFINITY;
    for (int index = 0; index < 5; index++)
        expect_error(lmb_renderer_capture(renderer, stage, &views[index], (uint8_t *)picture.pixels, &error), &error,
                     index ? LMB_ERROR_ARGUMENT : LMB_ERROR_LIMIT, causes[index]);
    put_card(stage, 0, unlit(1, 1, 1));
    take_with(renderer, stage, front_view(), &picture);
    expect(light_at(&picture, middle) > 0.99f);
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(stage);
}

TEST(a_mesh_is_held_until_a_frame_goes_without_it_and_a_steady_frame_allocates_nothing) {
    watch drawing, meshes;
    watch_start(&drawing, NULL);
    watch_start(&meshes, NULL);
    size_t without_meshes = meshes.live_bytes;
    lmb_renderer *renderer = lmb_renderer_create(&(lmb_renderer_desc){.context = drawing.context}, &error);
    lmb_stage *stage = new_stage(), *empty = new_stage();
    lmb_mesh_desc card = card_desc();
    card.context = meshes.context;
    for (int index = 0; index < 40; index++) put_desc(stage, &card, unlit(1, 1, 1));
    take_with(renderer, stage, top_view(), &picture);
    size_t allocations = drawing.allocations;
    take_with(renderer, stage, top_view(), &other);
    expect(drawing.allocations == allocations && count_differences(&picture, &other, 0) == 0);
    lmb_stage_destroy(stage);
    expect(meshes.live_bytes > without_meshes);
    take_with(renderer, empty, top_view(), &picture);
    watch_finish(&meshes);
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(empty);
    watch_finish(&drawing);
}

static bool draw_once(const lmb_context *context, void *stage, lmb_error *failure) {
    lmb_view_desc view = front_view();
    lmb_renderer *renderer = lmb_renderer_create(&(lmb_renderer_desc){.context = context}, failure);
    bool drawn = renderer && lmb_renderer_capture(renderer, stage, &view, (uint8_t *)picture.pixels, failure);
    lmb_renderer_destroy(renderer);
    return drawn;
}

TEST(running_out_of_memory_is_an_error_and_leaks_nothing) {
    lmb_stage *stage = new_stage();
    lmb_material material = unlit(1, 1, 1);
    material.textures[LMB_TEXTURE_COLOR] = texture_of(1, 1, (uint8_t[]){1, 2, 3, 255});
    put_card(stage, 0, material);
    expect_survives_each_refusal(draw_once, stage);
    lmb_stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_and_place_do_not_change_the_picture),
        cmocka_unit_test(a_mirrored_part_looks_as_its_mirror_image_would),
        cmocka_unit_test(an_edit_to_a_mesh_shows_in_the_next_picture),
        cmocka_unit_test(actors_that_share_a_mesh_are_each_drawn_as_they_are_deformed_or_hidden),
        cmocka_unit_test(cloth_shows_its_back_whatever_its_material),
        cmocka_unit_test(solid_colliders_are_drawn_to_their_outlines),
        cmocka_unit_test(the_ground_fades_into_the_backdrop_without_a_seam),
        cmocka_unit_test(empty_flat_and_single_point_scenes_give_a_plain_picture),
        cmocka_unit_test(a_view_that_cannot_be_drawn_is_an_error_and_the_next_one_is_drawn),
        cmocka_unit_test(a_mesh_is_held_until_a_frame_goes_without_it_and_a_steady_frame_allocates_nothing),
        cmocka_unit_test(running_out_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
