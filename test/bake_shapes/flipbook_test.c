#include "booth.h"
#include "support/watch.h"

static const lmb_bounds hems[] = {{{-1, -1, -1}, {-0.49f, 1, 1}}, {{0.49f, -1, -1}, {1, 1, 1}}};
static const lmb_cut_desc cuts[] = {{0.04, {{{0.1f, 1, -1}, {0.1f, -1, -1}, {0.1f, -1, 0}, {0.1f, 1, 0}}}},
                                    {0.5, {{{0.1f, 1, -1}, {0.1f, -1, -1}, {0.1f, -1, 1}, {0.1f, 1, 1}}}}};

static lmb_actor_desc hammock(const lmb_model *sheet) {
    return (lmb_actor_desc){sheet,
                            .soft = {LMB_SOFT_CLOTH, .pins = hems, .pin_count = 2, .cuts = cuts, .cut_count = 2}};
}

static lmb_model *new_ball(void) {
    lmb_mesh *mesh = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_SPHERE}, &error);
    expect_ok(mesh, &error);
    return model_of(mesh);
}

static lmb_actor_desc puddle(const lmb_model *ball) {
    return (lmb_actor_desc){ball, .soft = {LMB_SOFT_FLUID, .droplet_count = 6}};
}

/* Fails unless just one page has its full size and the rest have none. */
static const lmb_vertices *open_page(const booth *b) {
    const lmb_vertices *open = NULL;
    for (int p = 0; p < lmb_actor_part_count(b->stage, b->baked); p++) {
        const lmb_vertices *part = lmb_actor_vertices(b->stage, b->baked, p);
        if (!part->visible || part->transform.m[0] == 0) continue;
        expect(!open && part->transform.m[0] == 1);
        open = part;
    }
    expect(open);
    return open;
}

TEST(cut_cloth_has_a_page_for_each_set_of_faces_and_keeps_its_texture_coordinates) {
    lmb_model *sheet = new_sheet(8);
    lmb_actor_desc actor = hammock(sheet);
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 1});
    assert_int_equal(baked->flipbook_frames, 3);
    booth b = open_booth(NULL, &actor, baked->model);
    for (int step = 0; step < 60; step++, step_booth(&b)) {
        const lmb_vertices *page = open_page(&b), *live = lmb_actor_vertices(b.stage, b.live, 0);
        expect_between(gaps_to(&b, page).position, 0, lmb_min(0.002f, baked->worst_error));
        for (uint32_t v = 0; v < live->count; v++) {
            float uv[2][2];
            expect_ok(lmb_mesh_read(page->mesh, LMB_UV0, v, 1, uv[0], &error), &error);
            expect_ok(lmb_mesh_read(live->mesh, LMB_UV0, v, 1, uv[1], &error), &error);
            assert_memory_equal(uv[0], uv[1], sizeof uv[0]);
        }
    }
    lmb_stage_destroy(b.stage);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(sheet);
}

static float distance_to_face(const lmb_vertices *part, uint32_t face, lmb_vec3 point) {
    uint32_t corners[3];
    lmb_vertices_face(part, face, corners);
    lmb_vec3 a = part->positions[corners[0]], b = part->positions[corners[1]], c = part->positions[corners[2]];
    lmb_vec3 normal = lmb_v3_unit(lmb_v3_cross(lmb_v3_sub(b, a), lmb_v3_sub(c, a)));
    float nearest = INFINITY;
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        lmb_vec3 from = part->positions[corners[i]], edge = lmb_v3_sub(part->positions[corners[(i + 1) % 3]], from);
        lmb_vec3 way = lmb_v3_sub(point, from);
        float along = lmb_clamp(lmb_v3_dot(way, edge) / lmb_v3_dot(edge, edge), 0, 1);
        nearest = lmb_min(nearest, lmb_v3_length(lmb_v3_add_scaled(way, edge, -along)));
        inside &= lmb_v3_dot(lmb_v3_cross(edge, way), normal) > 0;
    }
    return inside ? fabsf(lmb_v3_dot(lmb_v3_sub(point, a), normal)) : nearest;
}

static void expect_page_on_live_surface(const booth *b, float reach) {
    const lmb_vertices *page = open_page(b), *live = lmb_actor_vertices(b->stage, b->live, 0);
    uint32_t faces = lmb_vertices_face_count(page);
    for (uint32_t v = 0; v < live->count; v += 37) {
        uint32_t face = 0;
        while (face < faces && !(distance_to_face(page, face, world_position(live, v)) <= reach * 1.001f)) face++;
        expect(face < faces);
    }
    /* Euler's number counts the drops and their holes. */
    assert_int_equal(2 * page->count - faces, 2 * live->count - lmb_vertices_face_count(live));
}

TEST(a_fluid_shows_the_live_surface_at_each_frame) {
    lmb_model *ball = new_ball();
    lmb_actor_desc actor = puddle(ball);
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 0.5});
    expect(baked->flipbook_frames > 10);
    booth b = open_booth(NULL, &actor, baked->model);
    for (int step = 0; step < 30; step++, step_booth(&b)) expect_page_on_live_surface(&b, baked->worst_error);
    expect_between(baked->worst_error, 0, 0.0025);
    expect(open_page(&b)->count < lmb_actor_vertices(b.stage, b.live, 0)->count * 0.7);
    lmb_stage_destroy(b.stage);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(ball);
}

TEST(one_page_shows_at_rest_at_each_key_and_on_either_side_of_it) {
    lmb_model *ball = new_ball();
    lmb_actor_desc actor = puddle(ball);
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 0.4, .fps = 24});
    booth b = open_booth(NULL, &actor, baked->model);
    const lmb_clip_desc *clip = lmb_clip_data(lmb_model_data(baked->model)->clips[0]);
    expect_near(clip->duration, 0.4, 1e-6);
    for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++)
        for (uint32_t k = 0; k < 3 * track->key_count; k++) {
            double time = track->times[k / 3] + 1e-9 * ((double)(k % 3) - 1);
            expect_ok(lmb_actor_set_clip_time(b.stage, b.baked, time, &error), &error);
            expect_ok(lmb_stage_update(b.stage, 0, &error), &error);
            open_page(&b);
        }
    expect_ok(lmb_actor_set_clip(b.stage, b.baked, "none", &error), &error);
    expect_ok(lmb_stage_update(b.stage, 0, &error), &error);
    expect_page_on_live_surface(&b, baked->worst_error);
    lmb_stage_destroy(b.stage);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(ball);
}

TEST(a_fluid_keeps_its_colours) {
    lmb_mesh *box = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_BOX}, &error);
    expect_ok(box, &error);
    lmb_vec3 colors[24];
    expect_ok(lmb_mesh_read(box, LMB_POSITION, 0, 24, (float *)colors, &error), &error);
    for (int v = 0; v < 24; v++) colors[v] = lmb_v3_add(colors[v], lmb_v3(0.5f, 0.5f, 0.5f));
    lmb_mesh_desc desc = {.vertex_count = 24, .indices = lmb_mesh_indices(box), .index_count = 36};
    desc.attributes[LMB_POSITION] = lmb_mesh_array(box, LMB_POSITION);
    desc.attributes[LMB_COLOR] = (lmb_array){.data = colors, .components = 3};
    lmb_model *model = model_of(lmb_mesh_create(&desc, &error));
    lmb_actor_desc actor = puddle(model);
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 0.05});
    booth b = open_booth(NULL, &actor, baked->model);
    const lmb_vertices *page = open_page(&b), *live = lmb_actor_vertices(b.stage, b.live, 0);
    for (uint32_t v = 0, same = 0; v < page->count; v++) {
        while (same < live->count && lmb_v3_length(lmb_v3_sub(world_position(live, same), page->positions[v])) > 1e-6f)
            same++;
        expect(same < live->count);
        float color[4];
        expect_ok(lmb_mesh_read(page->mesh, LMB_COLOR, v, 1, color, &error), &error);
        lmb_vec4 wanted = live->colors[same];
        expect_near_vec3(lmb_v3(color[0], color[1], color[2]), lmb_v3(wanted.x, wanted.y, wanted.z), 1e-4);
    }
    lmb_stage_destroy(b.stage);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(model);
    lmb_mesh_unref(box);
}

/* A fluid takes no notice of the clip. */
TEST(frames_that_are_the_same_are_stored_once) {
    lmb_model *ribbon = new_ribbon(1);
    lmb_actor_desc actor = puddle(ribbon);
    lmb_bake_result *both = bake_actor(&actor, (lmb_bake_desc){.seconds = 0.2});
    actor.clip = "nod";
    lmb_bake_result *one = bake_actor(&actor, (lmb_bake_desc){.seconds = 0.2});
    assert_int_equal(both->simulated_count, 2);
    expect(one->flipbook_frames > 3);
    assert_int_equal(both->flipbook_frames, one->flipbook_frames);
    booth b = open_booth(NULL, &actor, both->model);
    for (int step = 0; step < 12; step++, step_booth(&b)) expect_page_on_live_surface(&b, both->worst_error);
    lmb_stage_destroy(b.stage);
    lmb_bake_result_destroy(both);
    lmb_bake_result_destroy(one);
    lmb_model_unref(ribbon);
}

static bool bake_puddle(const lmb_context *context, void *ball, lmb_error *failure) {
    lmb_actor_desc actor = puddle(ball);
    actor.soft.droplet_count = 1;
    lmb_bake_desc desc = {.stage.context = context, .actors = &actor, .actor_count = 1, .seconds = 1.0 / 60};
    lmb_bake_result *baked = lmb_bake(&desc, failure);
    lmb_bake_result_destroy(baked);
    return baked;
}

TEST(any_allocation_may_fail) {
    lmb_model *ball = new_ball();
    expect_survives_each_refusal(bake_puddle, ball);
    lmb_model_unref(ball);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cut_cloth_has_a_page_for_each_set_of_faces_and_keeps_its_texture_coordinates),
        cmocka_unit_test(a_fluid_shows_the_live_surface_at_each_frame),
        cmocka_unit_test(one_page_shows_at_rest_at_each_key_and_on_either_side_of_it),
        cmocka_unit_test(a_fluid_keeps_its_colours),
        cmocka_unit_test(frames_that_are_the_same_are_stored_once),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
