/* What lives on the GPU and what stays in CPU memory. */
#include "rigs.h"

#include "support/watch.h"

enum {
    RINGS = 41,
    VERTICES = RINGS * TUBE_COLUMNS,
    CORNERS = 6 * (VERTICES - TUBE_COLUMNS),
    POSITION_BYTES = 12 * VERTICES,
    VERTEX_BYTES = (12 + 12 + 16 + 8 + 8) * VERTICES,
    TUBE_BYTES = VERTEX_BYTES + 4 * CORNERS
};

static lmb_error error;
static lmb_renderer *renderer;
static shot before, after;
static const lmb_node_id everything = {0};

static lmb_renderer_stats stats(void) { return lmb_renderer_statistics(renderer); }
static void draw(const rig *tube, shot *picture) { take_with(renderer, tube->stage, front_view(), picture); }

static void create(const rig *tube, lmb_node_id root) {
    expect_ok(lmb_renderer_create_buffers(renderer, tube->graph, root, &error), &error);
}

static void release(const rig *tube, lmb_node_id root) {
    expect_ok(lmb_renderer_release_redundant(renderer, tube->graph, root, &error), &error);
}

static void discard(const rig *tube) {
    lmb_renderer_delete_buffers(renderer, tube->graph, everything);
    assert_int_equal(stats().buffer_bytes, 0);
    lmb_stage_destroy(tube->stage);
}

static bool shows_tube_at(const shot *picture, float x) { return color_at(picture, lmb_v3(x, 0, 0)).x == 255; }

static void expect_release_changes_no_pixel(const rig *tube) {
    draw(tube, &before);
    create(tube, everything);
    release(tube, everything);
    update_rig(tube);
    draw(tube, &after);
    expect(shows_tube_at(&after, 0));
    assert_int_equal(count_differences(&before, &after, 0), 0);
}

static lmb_node_id add_node(const rig *tube, lmb_node_id parent, const lmb_mesh *mesh) {
    lmb_node_id node;
    expect_ok(lmb_graph_add(tube->graph, &(lmb_node_desc){.parent = parent, .mesh = mesh}, &node, &error), &error);
    return node;
}

/* Returns a group of three nodes that share a second tube. */
static lmb_node_id add_group(const rig *tube) {
    lmb_mesh *mesh = tube_mesh(&(rig_desc){.rings = RINGS});
    lmb_node_id group = add_node(tube, everything, NULL);
    add_node(tube, add_node(tube, add_node(tube, group, mesh), mesh), mesh);
    lmb_mesh_unref(mesh);
    return group;
}

static lmb_mesh *mesh_of_group(const rig *tube, lmb_node_id group) {
    return lmb_node_mesh(tube->graph, lmb_node_first_child(tube->graph, group));
}

TEST(creating_buffers_uploads_each_mesh_beneath_a_node_once) {
    rig tube = new_rig((rig_desc){.rings = RINGS});
    uint64_t start = stats().uploaded_bytes;
    create(&tube, add_group(&tube));
    assert_int_equal(stats().uploaded_bytes - start, TUBE_BYTES);
    create(&tube, everything);
    create(&tube, everything);
    assert_int_equal(stats().uploaded_bytes - start, 2 * TUBE_BYTES);
    assert_int_equal(stats().buffer_bytes, 2 * TUBE_BYTES);
    discard(&tube);
}

TEST(uploaded_content_is_drawn_from_the_gpu_and_the_cpu_copy_stays) {
    rig tube = new_rig((rig_desc){.rings = RINGS});
    create(&tube, everything);
    uint64_t uploaded = stats().uploaded_bytes;
    lmb_array array = lmb_mesh_array(tube.mesh, LMB_POSITION);
    static const float collapsed[3 * VERTICES];
    expect_ok(lmb_array_write(&array, 0, VERTICES, 3, collapsed, &error), &error); /* Not marked as edited. */
    draw(&tube, &after);
    expect(shows_tube_at(&after, 0.25f));
    expect(stats().uploaded_bytes == uploaded && stats().streamed_bytes == 0);
    assert_int_equal(lmb_mesh_residence(tube.mesh).released, 0);
    discard(&tube);
}

TEST(created_buffers_outlast_frames_without_them_and_others_do_not) {
    rig tube = new_rig((rig_desc){.rings = RINGS}), empty = {.stage = new_stage()};
    draw(&tube, &before);
    assert_int_equal(stats().buffer_bytes, POSITION_BYTES + 4 * CORNERS);
    draw(&empty, &before);
    assert_int_equal(stats().buffer_bytes, 0);
    create(&tube, everything);
    for (int frame = 0; frame < 2; frame++) draw(&empty, &before);
    assert_int_equal(stats().buffer_bytes, TUBE_BYTES);
    discard(&tube);
    lmb_stage_destroy(empty.stage);
}

TEST(a_release_frees_the_cpu_copy_and_keeps_the_picture_counts_and_bounds) {
    watch watched;
    watch_start(&watched, NULL);
    rig tube = new_rig((rig_desc){.context = watched.context, .rings = RINGS});
    size_t held = watched.live_bytes, content = VERTEX_BYTES + 2 * CORNERS;
    release(&tube, everything);
    assert_int_equal(watched.live_bytes, held); /* Nothing is redundant before it is uploaded. */
    expect_release_changes_no_pixel(&tube);
    expect_between(held - watched.live_bytes, content, content + 256); /* Two blocks' alignment. */
    expect(lmb_mesh_vertex_count(tube.mesh) == VERTICES && lmb_mesh_index_count(tube.mesh) == CORNERS);
    expect_near(lmb_bounds_size(lmb_mesh_bounds(tube.mesh)), 2, 0);
    discard(&tube);
    watch_finish(&watched);
}

TEST(a_release_keeps_to_its_subtree) {
    rig tube = new_rig((rig_desc){.rings = RINGS});
    lmb_node_id group = add_group(&tube);
    create(&tube, everything);
    release(&tube, group);
    lmb_residence residence = lmb_mesh_residence(mesh_of_group(&tube, group));
    expect(residence.released == residence.present && !lmb_mesh_residence(tube.mesh).released);
    discard(&tube);
}

/* Each step asks for something that no frame before it drew. */
static void change_look(const rig *tube, int step) {
    uint64_t seed = 5;
    lmb_material material = unlit(1, 1, 1);
    material.textures[LMB_TEXTURE_COLOR] = texture_of(2, 1, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255});
    material.textures[LMB_TEXTURE_COLOR].uv_set = step > 0;
    material.wireframe = step == 4;
    expect_ok(lmb_node_set_material(tube->graph, tube->node, &material, &error), &error);
    set_weight(tube, step >= 2);
    pose_at_random(tube, &seed, step >= 3 ? 0.4f : 0);
}

TEST(a_released_mesh_takes_any_material_and_pose) {
    rig_desc desc = {.rings = RINGS, .joints = 40, .morphs = swelling()};
    rig whole = new_rig(desc), released = new_rig(desc);
    create(&released, everything);
    release(&released, everything);
    for (int step = 0; step < 5; step++) {
        change_look(&whole, step);
        change_look(&released, step);
        draw(&whole, &before);
        expect(count_differences(&before, &after, 0) > 100);
        draw(&released, &after);
        assert_int_equal(count_differences(&before, &after, 0), 0);
        expect((step < 3 ? stats().rigid_sections : stats().matrix_sections) > 1);
    }
    lmb_stage_destroy(whole.stage);
    discard(&released);
}

TEST(an_actor_that_the_cpu_skinned_goes_on_moving_after_a_release) {
    rig tube = new_rig((rig_desc){.rings = RINGS, .joints = 2, .on_cpu = true});
    expect_release_changes_no_pixel(&tube);
    scale_root(&tube, lmb_v3(3, 1, 1));
    draw(&tube, &after);
    expect(shows_tube_at(&after, 0.8f) && !shows_tube_at(&before, 0.8f));
    discard(&tube);
}

TEST(retaining_a_subtree_spares_its_meshes) {
    rig tube = new_rig((rig_desc){.rings = RINGS});
    lmb_node_id group = add_group(&tube);
    expect_ok(lmb_node_set_retained(tube.graph, group, LMB_CONTENT_ALL, &error), &error);
    create(&tube, everything);
    release(&tube, everything);
    expect(!lmb_mesh_residence(mesh_of_group(&tube, group)).released && lmb_mesh_residence(tube.mesh).released);
    discard(&tube);
}

TEST(one_separate_array_can_be_retained_while_the_rest_go) {
    rig tube = new_rig((rig_desc){.rings = RINGS, .separate = true});
    expect_ok(lmb_mesh_set_retained(tube.mesh, LMB_CONTENT(LMB_POSITION), &error), &error);
    expect_release_changes_no_pixel(&tube);
    lmb_residence residence = lmb_mesh_residence(tube.mesh);
    assert_int_equal(residence.present & ~residence.released, LMB_CONTENT(LMB_POSITION));
    discard(&tube);
}

TEST(retaining_one_interleaved_array_keeps_the_block) {
    rig tube = new_rig((rig_desc){.rings = RINGS});
    expect_ok(lmb_mesh_set_retained(tube.mesh, LMB_CONTENT(LMB_NORMAL), &error), &error);
    expect_release_changes_no_pixel(&tube);
    assert_int_equal(lmb_mesh_residence(tube.mesh).released, LMB_CONTENT_INDICES);
    discard(&tube);
}

static void slide(const rig *tube, float distance) {
    static float positions[3 * VERTICES];
    expect_ok(lmb_mesh_read(tube->mesh, LMB_POSITION, 0, VERTICES, positions, &error), &error);
    for (int vertex = 0; vertex < VERTICES; vertex++) positions[3 * vertex] += distance;
    expect_ok(lmb_mesh_write(tube->mesh, LMB_POSITION, 0, VERTICES, positions, &error), &error);
}

TEST(an_update_uploads_only_what_was_edited) {
    rig tube = new_rig((rig_desc){.rings = RINGS});
    create(&tube, everything);
    uint64_t start = stats().uploaded_bytes;
    slide(&tube, 0.4f);
    expect_ok(lmb_renderer_update_mesh(renderer, tube.mesh, &error), &error);
    assert_int_equal(stats().uploaded_bytes - start, POSITION_BYTES);
    slide(&tube, 0.4f);
    expect_ok(lmb_renderer_update_buffers(renderer, tube.graph, tube.node, &error), &error);
    assert_int_equal(stats().uploaded_bytes - start, 2 * POSITION_BYTES);
    draw(&tube, &after);
    expect(shows_tube_at(&after, 0.8f) && !shows_tube_at(&after, 0.4f));
    expect(stats().uploaded_bytes - start == 2 * POSITION_BYTES && stats().buffer_bytes == TUBE_BYTES);

    slide(&tube, -1.6f);
    release(&tube, everything); /* Which must not lose the edit. */
    draw(&tube, &after);
    expect(shows_tube_at(&after, -0.8f));
    discard(&tube);
}

TEST(unbuffered_content_is_streamed_and_stays_in_cpu_memory) {
    for (int separate = 0; separate < 2; separate++) {
        rig tube = new_rig((rig_desc){.rings = RINGS, .separate = separate});
        expect_ok(lmb_node_set_unbuffered(tube.graph, tube.node, LMB_CONTENT(LMB_POSITION), &error), &error);
        expect_release_changes_no_pixel(&tube);
        assert_int_equal(stats().buffer_bytes, TUBE_BYTES - (separate ? POSITION_BYTES : VERTEX_BYTES));
        assert_int_equal(stats().streamed_bytes, POSITION_BYTES);
        expect(lmb_mesh_array(tube.mesh, LMB_POSITION).data);
        expect((lmb_mesh_array(tube.mesh, LMB_NORMAL).data == NULL) == separate);
        discard(&tube);
    }
}

TEST(bones_targets_and_indices_can_be_unbuffered_too_even_after_an_upload) {
    rig tube = new_rig((rig_desc){.rings = RINGS, .joints = 40, .morphs = swelling()});
    change_look(&tube, 2);
    create(&tube, everything);
    draw(&tube, &before);
    expect_ok(lmb_mesh_set_unbuffered(tube.mesh, LMB_CONTENT_ALL, &error), &error);
    release(&tube, everything);
    for (int frame = 0; frame < 2; frame++) {
        draw(&tube, &after);
        expect(stats().buffer_bytes == 0 && stats().streamed_bytes > POSITION_BYTES);
        assert_int_equal(count_differences(&before, &after, 0), 0);
    }
    discard(&tube);
}

TEST(a_mesh_that_was_released_and_is_not_on_this_gpu_is_an_error) {
    rig tube = new_rig((rig_desc){.rings = RINGS});
    lmb_view_desc view = front_view();
    expect_release_changes_no_pixel(&tube);
    lmb_renderer_delete_buffers(renderer, tube.graph, tube.node);
    expect_error(lmb_renderer_capture(renderer, tube.stage, &view, (uint8_t *)after.pixels, &error), &error,
                 LMB_ERROR_RELEASED, "\"tube\"");
    expect_error(lmb_renderer_create_buffers(renderer, tube.graph, everything, &error), &error, LMB_ERROR_RELEASED,
                 "positions");
    discard(&tube);
}

TEST(new_weights_cannot_be_cut_into_sections_without_the_indices) {
    rig tube = new_rig((rig_desc){.rings = RINGS, .joints = 40});
    expect_ok(lmb_mesh_set_retained(tube.mesh, LMB_CONTENT(LMB_BONE_WEIGHTS), &error), &error);
    create(&tube, everything);
    release(&tube, everything);
    lmb_mesh_mark_edited(tube.mesh, LMB_BONE_WEIGHTS);
    expect_error(lmb_renderer_update_mesh(renderer, tube.mesh, &error), &error, LMB_ERROR_RELEASED, "indices");
    discard(&tube);
}

TEST(a_removed_node_is_refused) {
    rig tube = new_rig((rig_desc){.rings = RINGS});
    lmb_node_id gone = add_node(&tube, everything, NULL);
    lmb_graph_remove(tube.graph, gone);
    expect_error(lmb_renderer_create_buffers(renderer, tube.graph, gone, &error), &error, LMB_ERROR_ARGUMENT,
                 "not in the graph");
    discard(&tube);
}

static bool upload_once(const lmb_context *context, void *graph, lmb_error *failure) {
    lmb_renderer *own = lmb_renderer_create(&(lmb_renderer_desc){context, 12, 0}, failure);
    bool uploaded = own && lmb_renderer_create_buffers(own, graph, everything, failure);
    lmb_renderer_destroy(own);
    return uploaded;
}

TEST(running_out_of_memory_in_an_upload_is_an_error_and_leaks_nothing) {
    rig tube = new_rig((rig_desc){.rings = RINGS, .joints = 20, .loose_rings = 2, .morphs = swelling()});
    expect_survives_each_refusal(upload_once, tube.graph);
    discard(&tube);
}

static int start(void **state) {
    open_renderer(state);
    renderer = new_renderer(12, 0);
    return 0;
}

static int finish(void **state) {
    lmb_renderer_destroy(renderer);
    return close_renderer(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_buffers_uploads_each_mesh_beneath_a_node_once),
        cmocka_unit_test(uploaded_content_is_drawn_from_the_gpu_and_the_cpu_copy_stays),
        cmocka_unit_test(created_buffers_outlast_frames_without_them_and_others_do_not),
        cmocka_unit_test(a_release_frees_the_cpu_copy_and_keeps_the_picture_counts_and_bounds),
        cmocka_unit_test(a_release_keeps_to_its_subtree),
        cmocka_unit_test(a_released_mesh_takes_any_material_and_pose),
        cmocka_unit_test(an_actor_that_the_cpu_skinned_goes_on_moving_after_a_release),
        cmocka_unit_test(retaining_a_subtree_spares_its_meshes),
        cmocka_unit_test(one_separate_array_can_be_retained_while_the_rest_go),
        cmocka_unit_test(retaining_one_interleaved_array_keeps_the_block),
        cmocka_unit_test(an_update_uploads_only_what_was_edited),
        cmocka_unit_test(unbuffered_content_is_streamed_and_stays_in_cpu_memory),
        cmocka_unit_test(bones_targets_and_indices_can_be_unbuffered_too_even_after_an_upload),
        cmocka_unit_test(a_mesh_that_was_released_and_is_not_on_this_gpu_is_an_error),
        cmocka_unit_test(new_weights_cannot_be_cut_into_sections_without_the_indices),
        cmocka_unit_test(a_removed_node_is_refused),
        cmocka_unit_test(running_out_of_memory_in_an_upload_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
