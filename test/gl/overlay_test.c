#include "rigs.h"
#include "support/watch.h"

#include <stdlib.h>

typedef struct figure {
    lmb_vec3 ends[512][2];
    int count;
} figure;

static lmb_error error;
static shot plain, marked;

static void add_line(figure *lines, lmb_vec3 from, lmb_vec3 to) {
    expect(lines->count < 512);
    lines->ends[lines->count][0] = from;
    lines->ends[lines->count++][1] = to;
}

static void add_circle(figure *lines, lmb_vec3 center, lmb_vec3 u, lmb_vec3 v, int first, int end) {
    lmb_vec3 last = center;
    for (int step = first; step <= end; step++) {
        float angle = (float)(step * LMB_PI / 16);
        lmb_vec3 next = lmb_v3_add_scaled(lmb_v3_add_scaled(center, u, cosf(angle)), v, sinf(angle));
        if (step > first) add_line(lines, last, next);
        last = next;
    }
}

/* The edges of a box cut into cells. */
static void add_lattice(figure *lines, const lmb_mat4 *from_unit_box, int cells) {
    for (int axis = 0; axis < 3; axis++) {
        for (int line = 0; line < (cells + 1) * (cells + 1); line++) {
            int row = line / (cells + 1), column = line % (cells + 1);
            float p[3], q[3];
            p[axis] = -1, q[axis] = 1;
            p[(axis + 1) % 3] = q[(axis + 1) % 3] = 2 * (float)row / (float)cells - 1;
            p[(axis + 2) % 3] = q[(axis + 2) % 3] = 2 * (float)column / (float)cells - 1;
            add_line(lines, lmb_mat4_point(from_unit_box, lmb_v3(p[0], p[1], p[2])),
                     lmb_mat4_point(from_unit_box, lmb_v3(q[0], q[1], q[2])));
        }
    }
}

static lmb_vec3 in_pixels(lmb_vec3 point) {
    lmb_vec3 seen = project(marked.camera, 1, point);
    return lmb_v3((1 + seen.x) / 2 * SHOT_SIDE, (1 - seen.y) / 2 * SHOT_SIDE, 0);
}

static bool is_marked(int x, int y) {
    const uint8_t *a = plain.pixels[y][x], *b = marked.pixels[y][x];
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) > 3;
}

static float distance_to(const figure *lines, lmb_vec3 pixel) {
    float nearest = INFINITY;
    for (int line = 0; line < lines->count; line++) {
        lmb_vec3 from = in_pixels(lines->ends[line][0]), span = lmb_v3_sub(in_pixels(lines->ends[line][1]), from);
        lmb_vec3 offset = lmb_v3_sub(pixel, from);
        float along = lmb_clamp(lmb_v3_dot(offset, span) / lmb_max(lmb_v3_dot(span, span), 1e-9f), 0, 1);
        nearest = lmb_min(nearest, lmb_v3_length(lmb_v3_add_scaled(offset, span, -along)));
    }
    return nearest;
}

/* The two shots must differ all along each line, and nowhere further than `reach` pixels from one. */
static void expect_marks(const figure *lines, float reach) {
    for (int line = 0; line < lines->count; line++) {
        lmb_vec3 from = lines->ends[line][0], span = lmb_v3_sub(lines->ends[line][1], from);
        for (int step = 1; step < 8; step++) {
            lmb_vec3 at = in_pixels(lmb_v3_add_scaled(from, span, (float)step / 8));
            expect(lmb_min(at.x, at.y) > 0 && lmb_max(at.x, at.y) < SHOT_SIDE);
            expect_that(is_marked((int)at.x, (int)at.y), "line %d is missing at %g, %g", line, at.x, at.y);
        }
    }
    for (int y = 0; y < SHOT_SIDE; y++)
        for (int x = 0; x < SHOT_SIDE; x++)
            expect_that(!is_marked(x, y) || distance_to(lines, lmb_v3((float)x + 0.5f, (float)y + 0.5f, 0)) < reach,
                        "a stray mark at %d, %d", x, y);
}

static void take_both(const lmb_stage *stage, lmb_view_desc view, uint32_t overlays) {
    take(stage, view, &plain);
    view.overlays = overlays;
    take(stage, view, &marked);
}

static lmb_view_desc slanted_view(void) {
    lmb_view_desc view = framed_view(front_view().subject);
    view.ground = false;
    return view;
}

static void add_card(figure *lines) {
    const lmb_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    for (int corner = 0; corner < 4; corner++) add_line(lines, corners[corner], corners[(corner + 1) % 4]);
    add_line(lines, corners[0], corners[2]);
}

TEST(the_wireframe_marks_the_edges_that_are_seen) {
    lmb_stage *stage = new_stage();
    lmb_mesh_desc card = card_desc();
    put_desc(stage, &card, unlit(1, 1, 1));
    put_ball(stage, lmb_v3(0, 0, -0.4f), 0.3f, unlit(1, 1, 1));
    put_collider(stage, (lmb_collider_desc){LMB_COLLIDER_SPHERE, {-0.6f, 0.6f, 0.1f}, .radius = 0.1f});
    take_both(stage, slanted_view(), LMB_OVERLAY_WIREFRAME);
    figure lines = {0};
    add_card(&lines);
    expect_marks(&lines, 1.5f);
    lmb_stage_destroy(stage);
}

TEST(a_wireframe_material_draws_only_edges_lit_and_coloured) {
    lmb_stage *stage = new_stage();
    take(stage, slanted_view(), &plain);
    lmb_mesh_desc card = card_desc();
    lmb_material material = matte(1, 0, 0);
    material.wireframe = true;
    put_desc(stage, &card, material);
    take(stage, slanted_view(), &marked);
    figure lines = {0};
    add_card(&lines);
    expect_marks(&lines, 1.8f);
    lmb_vec3 lit = color_at(&marked, lmb_v3(0, 0, 0));
    expect(lit.x > 150 && lit.x > lit.z + 70);

    lmb_view_desc behind = slanted_view();
    behind.camera.position.z *= -1;
    take_last(stage, behind, &marked);
    expect_between(color_at(&marked, lmb_v3(0, 0, 0)).x, 90, lit.x - 20);
}

static float light_beneath_card(bool wireframe, int cells) {
    lmb_stage *stage = new_stage();
    soup card = {0};
    soup_add_sheet(&card, lmb_v3(0, -0.8f, 0), lmb_v3(2, 0, 0), lmb_v3(0, 0, -2), cells, cells);
    lmb_material material = unlit(1, 1, 1);
    material.wireframe = wireframe;
    put_soup(stage, &card, material);
    lmb_view_desc view = framed_view(front_view().subject);
    view.camera = (lmb_camera){{0, -0.85f, 1.5f}, {0, -1, 0.5f}, 1.5f};
    take_last(stage, view, &marked);
    return light_at(&marked, lmb_v3(0.5f, -1, 0.5f));
}

TEST(a_wireframe_material_casts_no_solid_shadow) {
    float solid = light_beneath_card(false, 1);
    expect(light_beneath_card(true, 1) > 2 * solid && light_beneath_card(true, 200) > 1.5f * solid);
}

static void take_wired_tube(bool on_cpu, bool as_material, shot *picture) {
    rig tube = new_rig((rig_desc){.rings = 6, .joints = 6, .on_cpu = on_cpu});
    lmb_material material = unlit(1, 1, 1);
    material.wireframe = as_material;
    expect_ok(lmb_node_set_material(tube.graph, tube.node, &material, &error), &error);
    pose_at_random(&tube, &(uint64_t){4}, 0);
    lmb_renderer *renderer = new_renderer(3, 3);
    if (!on_cpu) {
        expect_ok(lmb_renderer_create_buffers(renderer, tube.graph, (lmb_node_id){0}, &error), &error);
        expect_ok(lmb_renderer_release_redundant(renderer, tube.graph, (lmb_node_id){0}, &error), &error);
        expect(lmb_mesh_residence(tube.mesh).released & LMB_CONTENT_INDICES);
    }
    lmb_view_desc view = slanted_view();
    view.overlays = as_material ? 0 : LMB_OVERLAY_WIREFRAME;
    take_with(renderer, tube.stage, view, picture);
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(tube.stage);
}

TEST(wireframes_follow_a_released_mesh_that_a_shader_skins) {
    for (int as_material = 0; as_material < 2; as_material++) {
        take_wired_tube(true, as_material, &plain);
        if (as_material) expect(count_differences(&plain, &marked, 30) > 500);
        take_wired_tube(false, as_material, &marked);
        expect_between(count_differences(&plain, &marked, 50), 0, 10);
    }
}

TEST(the_skeleton_shows_through_its_skin_where_the_joints_are) {
    rig tube = new_rig((rig_desc){.rings = 8, .joints = 4, .on_cpu = true});
    lmb_skin skin = lmb_node_skin(tube.graph, tube.node);
    lmb_node_id between;
    expect_ok(
        lmb_graph_add(tube.graph, &(lmb_node_desc){.parent = skin.joints[1], .position.x = 0.2f}, &between, &error),
        &error);
    for (int joint = 1; joint < 4; joint++) {
        lmb_transform step = {{0, 0.5f, 0}, lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 0.2f), {1, 1, 1}};
        expect_ok(
            lmb_node_set_parent(tube.graph, skin.joints[joint], joint == 2 ? between : skin.joints[joint - 1], &error),
            &error);
        expect_ok(lmb_node_set_transform(tube.graph, skin.joints[joint], &step, &error), &error);
    }
    update_rig(&tube);
    figure lines = {0};
    for (int joint = 1; joint < 4; joint++) {
        lmb_mat4 from = lmb_node_world(tube.graph, skin.joints[joint - 1]),
                 to = lmb_node_world(tube.graph, skin.joints[joint]);
        add_line(&lines, lmb_v3(from.m[12], from.m[13], from.m[14]), lmb_v3(to.m[12], to.m[13], to.m[14]));
    }
    take_both(tube.stage, slanted_view(), LMB_OVERLAY_SKELETON);
    expect_marks(&lines, 4.1f);

    expect_ok(lmb_node_set_hidden(tube.graph, tube.node, true, &error), &error);
    update_rig(&tube);
    take_both(tube.stage, slanted_view(), LMB_OVERLAY_SKELETON);
    assert_int_equal(count_differences(&plain, &marked, 0), 0);
    lmb_stage_destroy(tube.stage);
}

/* The actor's model and material, made soft. */
static lmb_actor_id soften(lmb_stage *stage, lmb_actor_id actor, lmb_soft_desc soft) {
    lmb_actor_id made;
    expect_ok(
        lmb_stage_add(stage, &(lmb_actor_desc){.model = lmb_actor_model(stage, actor), .soft = soft}, &made, &error),
        &error);
    lmb_stage_remove(stage, actor);
    return made;
}

static lmb_actor_id put_jelly(lmb_stage *stage) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(1, 1, 1), 1);
    return soften(stage, put_soup(stage, &box, unlit(0, 0, 1)), (lmb_soft_desc){LMB_SOFT_JELLY, .cell_size = 0.5f});
}

TEST(a_jellys_cells_show_through_it_and_keep_up_with_it_between_steps) {
    lmb_stage *stage = new_stage();
    lmb_actor_id jelly = put_jelly(stage);
    lmb_body_view body = lmb_body_data(lmb_stage_world(stage), lmb_actor_body(stage, jelly, 0));
    assert_int_equal(body.particle_count, 27);
    lmb_vec3 velocities[27];
    for (int particle = 0; particle < 27; particle++) velocities[particle] = lmb_v3(20, 0, 0);
    expect_ok(lmb_body_set_particles(lmb_stage_world(stage), lmb_actor_body(stage, jelly, 0), NULL, velocities, &error),
              &error);
    expect_ok(lmb_stage_update(stage, 1.0 / 240, &error), &error);
    expect_near(lmb_stage_fraction(stage), 0.25, 1e-6);

    lmb_vec3 half = lmb_v3_scale(lmb_v3_sub(body.bounds.max, body.bounds.min), 0.5f);
    lmb_mat4 box = lmb_mat4_from_transform(&(lmb_transform){{20.0f / 240, 0, 0}, {0, 0, 0, 1}, half});
    figure lines = {0};
    add_lattice(&lines, &box, 2);
    take_both(stage, slanted_view(), LMB_OVERLAY_CAGE);
    expect_marks(&lines, 1.5f);
    lmb_stage_destroy(stage);
}

TEST(a_cloths_cage_is_its_edges_and_a_dot_on_each_pin) {
    lmb_stage *stage = new_stage();
    lmb_mesh_desc card = card_desc();
    lmb_bounds pin = {{0.9f, 0.9f, -1}, {2, 2, 1}};
    soften(stage, put_desc(stage, &card, unlit(0, 0, 1)),
           (lmb_soft_desc){LMB_SOFT_CLOTH, .pins = &pin, .pin_count = 1});
    take_both(stage, slanted_view(), LMB_OVERLAY_CAGE);
    figure lines = {0};
    add_card(&lines);
    expect_marks(&lines, 4.1f);
    expect(color_at(&marked, lmb_v3(1, 1, 0)).x == 255 && color_at(&marked, lmb_v3(1, 1, 0)).y < 50);
    expect(color_at(&marked, lmb_v3(-1, 1, 0)).y > 80);
    lmb_stage_destroy(stage);
}

static void expect_outline(lmb_collider_desc collider, const figure *lines) {
    lmb_stage *stage = new_stage();
    put_collider(stage, collider);
    take_both(stage, slanted_view(), LMB_OVERLAY_COLLIDERS);
    expect_marks(lines, 1.5f);
    lmb_stage_destroy(stage);
}

TEST(colliders_are_outlined_at_their_true_size) {
    const lmb_vec3 x = {0.5f, 0, 0}, y = {0, 0.5f, 0}, z = {0, 0, 0.5f}, center = {0.2f, -0.1f, 0.3f};
    figure lines = {0};
    add_circle(&lines, center, x, y, 0, 32);
    add_circle(&lines, center, y, z, 0, 32);
    add_circle(&lines, center, z, x, 0, 32);
    expect_outline((lmb_collider_desc){LMB_COLLIDER_SPHERE, center, .radius = 0.5f}, &lines);

    lines.count = 0;
    for (int side = -1; side <= 1; side += 2) {
        lmb_vec3 cap = lmb_v3(0, 0.4f * (float)side, 0), outwards = lmb_v3_scale(y, (float)side);
        add_circle(&lines, cap, z, x, 0, 32);
        for (int plane = 0; plane < 2; plane++) {
            lmb_vec3 rim = lmb_v3_scale(plane ? x : z, (float)side);
            add_circle(&lines, cap, rim, outwards, 0, 16);
            add_line(&lines, lmb_v3_add(rim, cap), lmb_v3_sub(rim, cap));
        }
    }
    expect_outline((lmb_collider_desc){LMB_COLLIDER_CAPSULE, .radius = 0.5f, .half_height = 0.4f}, &lines);

    lines.count = 0;
    lmb_transform box = {center, lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 0.4f), {0.6f, 0.3f, 0.45f}};
    lmb_mat4 placed = lmb_mat4_from_transform(&box);
    add_lattice(&lines, &placed, 1);
    expect_outline((lmb_collider_desc){LMB_COLLIDER_BOX, center, box.rotation, .half_extents = box.scale}, &lines);
}

/* The grid reaches as far as the subject's corners, and so passes under the camera here. */
TEST(a_planes_grid_is_cut_off_at_the_camera) {
    lmb_stage *stage = new_stage();
    put_collider(stage, (lmb_collider_desc){.position.y = -0.5f});
    lmb_view_desc view = slanted_view();
    view.camera = (lmb_camera){{0.1f, 0, 0.5f}, {0.1f, 0, -1}, 1.5f};
    take_both(stage, view, LMB_OVERLAY_COLLIDERS);
    lmb_vec3 on_grid = in_pixels(lmb_v3(sqrtf(3) / 2, -0.5f, -0.6f));
    expect(is_marked((int)on_grid.x, (int)on_grid.y));
    for (int pixel = 0; pixel < SHOT_SIDE * SHOT_SIDE / 2; pixel++)
        expect(!is_marked(pixel % SHOT_SIDE, pixel / SHOT_SIDE));
    view.overlays = 16;
    lmb_renderer *renderer = new_renderer(0, 0);
    expect_error(lmb_renderer_capture(renderer, stage, &view, (uint8_t *)marked.pixels, &error), &error,
                 LMB_ERROR_ARGUMENT, "overlays is 0x10");
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(stage);
}

TEST(overlays_allocate_only_at_first_and_fail_cleanly_until_they_can) {
    rig tube = new_rig((rig_desc){.rings = 4, .joints = 2, .on_cpu = true});
    put_jelly(tube.stage);
    lmb_view_desc view = slanted_view();
    watch watched;
    watch_start(&watched, NULL);
    lmb_renderer *renderer = lmb_renderer_create(&(lmb_renderer_desc){.context = watched.context}, &error);
    take_with(renderer, tube.stage, view, &plain);
    view.overlays = LMB_OVERLAY_WIREFRAME | LMB_OVERLAY_SKELETON | LMB_OVERLAY_CAGE | LMB_OVERLAY_COLLIDERS;
    size_t failures = 0;
    for (;; failures++) {
        watched.refuse_at = watched.allocations + 1 + failures % 4;
        if (lmb_renderer_capture(renderer, tube.stage, &view, (uint8_t *)marked.pixels, &error)) break;
        expect(error.code == LMB_ERROR_MEMORY && failures < 50);
    }
    expect(failures > 2);
    take(tube.stage, view, &plain);
    assert_int_equal(count_differences(&plain, &marked, 0), 0);
    size_t allocations = watched.allocations;
    take_with(renderer, tube.stage, view, &marked);
    assert_int_equal(watched.allocations, allocations);
    lmb_renderer_destroy(renderer);
    watch_finish(&watched);
    lmb_stage_destroy(tube.stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wireframe_marks_the_edges_that_are_seen),
        cmocka_unit_test(a_wireframe_material_draws_only_edges_lit_and_coloured),
        cmocka_unit_test(a_wireframe_material_casts_no_solid_shadow),
        cmocka_unit_test(wireframes_follow_a_released_mesh_that_a_shader_skins),
        cmocka_unit_test(the_skeleton_shows_through_its_skin_where_the_joints_are),
        cmocka_unit_test(a_jellys_cells_show_through_it_and_keep_up_with_it_between_steps),
        cmocka_unit_test(a_cloths_cage_is_its_edges_and_a_dot_on_each_pin),
        cmocka_unit_test(colliders_are_outlined_at_their_true_size),
        cmocka_unit_test(a_planes_grid_is_cut_off_at_the_camera),
        cmocka_unit_test(overlays_allocate_only_at_first_and_fail_cleanly_until_they_can),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
