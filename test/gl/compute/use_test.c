/* Living with bodies on the GPU: what is moved and when, what stays on the CPU, and what the host sees. */
#include "gl/host.h"
#include "gl/shots.h"
#include "pair.h"

#include <string.h>

static lmb_error error;
static const lmb_soft_surface_desc CAGE = {.kind = LMB_SOFT_JELLY, .cell_size = 0.5f};
static const lmb_bounds FAR_SIDE = {{-1, -1, -1}, {1, 1, -0.499f}};

static void start_flag(pair *both) {
    pair_start(both, (lmb_world_desc){0},
               (lmb_body_desc){sheet_shape(6), "flag", .pin_boxes = &FAR_SIDE, .pin_box_count = 1});
}

static void start_cube_on_floor(pair *both) {
    pair_start(both, (lmb_world_desc){0},
               (lmb_body_desc){cube_shape(1, CAGE), .position = {0, 0.5f, 0}, .material.damping_ratio = 1});
    pair_add_collider(both, (lmb_collider_desc){0});
}

static bool is_offloaded(const pair *both) { return lmb_body_data(both->worlds[GPU], both->id).offloaded; }

TEST(a_steady_step_moves_only_a_summary_and_allocates_nothing) {
    pair both;
    start_flag(&both);
    pair_step_on_gpu(&both, 2);
    lmb_compute_stats before = lmb_compute_statistics(compute);
    size_t allocations = both.watched.allocations;
    pair_step_on_gpu(&both, 10);
    expect(pair_gap(&both, 1).position < 1e-4f);
    lmb_compute_stats after = lmb_compute_statistics(compute);
    assert_int_equal(after.uploaded_bytes, before.uploaded_bytes);
    assert_int_equal(after.read_bytes - before.read_bytes, 10 * 256);
    assert_int_equal(both.watched.allocations, allocations);
    /* One for each substep; a few to start, finish and sum up; and now and then one that moves the origin. */
    expect(after.dispatches - before.dispatches < 10 * (lmb_body_data(both.worlds[GPU], both.id).substeps + 5));
    expect(is_offloaded(&both));
    pair_finish(&both);
}

TEST(reading_back_changes_nothing) {
    uint64_t hashes[2];
    for (int reads = 0; reads < 2; reads++) {
        pair both;
        start_flag(&both);
        for (int step = 0; step < 6; step++) {
            pair_step_on_gpu(&both, 1);
            if (reads) lmb_body_read_back(both.worlds[GPU], both.id);
            expect(is_offloaded(&both) == !reads);
        }
        hashes[reads] = lmb_world_hash(both.worlds[GPU]);
        expect(pair_gap(&both, 1).moved > 0.01f);
        pair_finish(&both);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(edits_between_steps_reach_the_gpu) {
    pair both;
    start_flag(&both);
    for (int edit = 0; edit < 5; edit++) {
        pair_step_on_gpu(&both, 3);
        EACH_WORLD(both) {
            lmb_body_id id = both.id;
            expect_ok(edit == 0 ? lmb_body_add_impulse(world, id, lmb_v3(0.3f, 0, 0), NULL, &error)
                      : edit == 1
                          ? lmb_body_teleport(world, id, lmb_v3(50, 0, 0), (lmb_quat){0, 1, 0, 1}, false, &error)
                      : edit == 2 ? lmb_body_set_material(world, id, &(lmb_soft_material){.mass = 2, .drag = 3}, &error)
                      : edit == 3 ? lmb_body_set_force(world, id, lmb_v3(0, 40, 0), &error)
                                  : lmb_world_set_settings(world, &(lmb_world_desc){.substeps = 9}, &error),
                      &error);
        }
        expect(pair_gap(&both, 1).position < 1e-4f);
        pair_step_on_gpu(&both, 2);
        expect(pair_gap(&both, 1).position < 1e-4f);
    }
    pair_finish(&both);
}

TEST(a_snapshot_goes_back_to_where_the_gpu_was) {
    static char bytes[1 << 14];
    size_t size;
    pair both;
    start_flag(&both);
    pair_step_on_gpu(&both, 8);
    expect_ok(lmb_world_save(both.worlds[GPU], bytes, sizeof bytes, &size, &error), &error);
    for (int step = 0; step < 5; step++) expect_ok(lmb_world_step(both.worlds[GPU], 1.0f / 60, &error), &error);
    expect(pair_gap(&both, 1).position > 0.05f);
    expect_ok(lmb_world_restore(both.worlds[GPU], bytes, size, &error), &error);
    pair_step_on_gpu(&both, 3);
    expect(pair_gap(&both, 1).position < 1e-4f);
    pair_finish(&both);
}

TEST(a_floor_feels_the_weight_of_a_body_which_then_sleeps_until_poked) {
    pair both;
    start_cube_on_floor(&both);
    lmb_world *world = both.worlds[GPU];
    lmb_collider_id floor = lmb_world_next_collider(world, (lmb_collider_id){0});
    pair_step_on_gpu(&both, 30);
    lmb_contact_event event;
    expect(lmb_world_take_contact_event(world, &event) && event.kind == LMB_CONTACT_BEGAN);
    expect_near_vec3(event.normal, lmb_v3(0, 1, 0), 1e-5);
    expect_near_vec3(event.point, lmb_v3(0, 0, 0), 0.01);
    lmb_collider_take_impulse(world, floor);
    pair_step_on_gpu(&both, 6);
    expect_near_vec3(lmb_collider_take_impulse(world, floor).linear, lmb_v3(0, -1000 * 9.81f / 10, 0), 10);
    expect(lmb_body_motion(world, both.id).grounded);
    for (int step = 0; step < 200 && !lmb_body_data(world, both.id).asleep; step++) pair_step(&both, 1);
    expect(lmb_body_data(world, both.id).asleep && !lmb_world_take_contact_event(world, &event));
    expect(pair_gap(&both, 1).position < 1e-3f);
    expect_ok(lmb_body_poke(world, both.id, lmb_v3(0, 1, 0), 0, lmb_v3(0, -1, 0), &error), &error);
    pair_step_on_gpu(&both, 1);
    pair_finish(&both);
}

TEST(a_poke_body_comes_to_rest_exactly_and_then_costs_nothing) {
    pair both;
    pair_start(&both, (lmb_world_desc){.disable_sleep = true},
               (lmb_body_desc){ball_shape(5, (lmb_soft_surface_desc){.kind = LMB_SOFT_POKE}),
                               .material = {.frequency = 5, .damping_ratio = 0.7f}});
    EACH_WORLD(both) expect_ok(lmb_body_poke(world, both.id, lmb_v3(0.5f, 0, 0), 0, lmb_v3(-2, 0, 0), &error), &error);
    pair_step_on_gpu(&both, 10);
    pair_step(&both, 70);
    uint64_t steps = lmb_compute_statistics(compute).steps;
    pair_step(&both, 5);
    assert_int_equal(lmb_compute_statistics(compute).steps, steps);
    expect(pair_gap(&both, 1).position == 0);
    pair_finish(&both);
}

TEST(a_body_turned_inside_out_recovers) {
    pair both;
    pair_start(&both, (lmb_world_desc){.disable_gravity = true, .disable_sleep = true},
               (lmb_body_desc){.shape = cube_shape(1, CAGE)});
    const lmb_particles_desc *rest = &lmb_rest_shape_data(lmb_body_data(both.worlds[GPU], both.id).shape)->particles;
    lmb_vec3 mangled[27];
    assert_int_equal(rest->particle_count, 27);
    for (int i = 0; i < 27; i++) mangled[i] = rest->positions[(i * 11 + 5) % 27];
    EACH_WORLD(both) expect_ok(lmb_body_set_particles(world, both.id, mangled, NULL, &error), &error);
    pair_step_on_gpu(&both, 100);
    expect(pair_gap(&both, 1).position < 1e-3f);
    lmb_body_read_back(both.worlds[GPU], both.id);
    const lmb_vec4 *now = lmb_body_data(both.worlds[GPU], both.id).positions;
    for (int i = 1; i < 27; i++)
        expect_near(lmb_v3_length(lmb_v3(now[i].x - now[0].x, now[i].y - now[0].y, now[i].z - now[0].z)),
                    lmb_v3_length(lmb_v3_sub(rest->positions[i], rest->positions[0])), 0.05);
    pair_finish(&both);
}

TEST(a_held_body_goes_to_the_cpu_with_one_warning_and_comes_back) {
    pair both;
    start_flag(&both);
    pair_step_on_gpu(&both, 3);
    EACH_WORLD(both) expect_ok(lmb_body_grab(world, both.id, lmb_v3(0, 0, 0.5f), 0, &error), &error);
    pair_step(&both, 5);
    expect(!is_offloaded(&both) && pair_gap(&both, 1).position < 1e-4f);
    expect(both.watched.warning_count == 1 &&
           strstr(both.watched.warnings, "flag: the GPU path lacks holding by hand"));
    EACH_WORLD(both) lmb_body_let_go(world, both.id);
    pair_step(&both, 3);
    expect(is_offloaded(&both) && pair_gap(&both, 1).position < 1e-4f);
    pair_finish(&both);
}

TEST(vertices_go_only_where_they_are_told) {
    enum { FLOATS = 120 };
    for (int steps = 0; steps < 2; steps++) { /* On the CPU, and then on the GPU. */
        pair both;
        start_flag(&both);
        pair_step_on_gpu(&both, steps);
        float floats[FLOATS];
        lmb_vec3 expected[50];
        for (int i = 0; i < FLOATS; i++) floats[i] = 7;
        lmb_vertex_buffer_desc out = {
            new_buffer(sizeof floats, floats), {404, 20}, .first_vertex = 30, .vertex_count = 4};
        lmb_world *world = both.worlds[GPU];
        expect_ok(lmb_compute_vertices(compute, world, both.id, 1, &out, &error), &error);
        out.vertex_count = 5;
        expect_error(lmb_compute_vertices(compute, world, both.id, 1, &out, &error), &error, LMB_ERROR_ARGUMENT,
                     "positions run past");
        out.normals = (lmb_buffer_stream){2, 12}, out.vertex_count = 1;
        expect_error(lmb_compute_vertices(compute, world, both.id, 1, &out, &error), &error, LMB_ERROR_ARGUMENT,
                     "multiples of 4");
        out.first_vertex = 50;
        expect_error(lmb_compute_vertices(compute, world, both.id, 1, &out, &error), &error, LMB_ERROR_ARGUMENT,
                     "of 50");
        read_buffer(out.buffer, floats, sizeof floats);
        expect_error(lmb_compute_vertices(compute, world, both.id, 1, &out, &error), &error, LMB_ERROR_ARGUMENT,
                     "names no buffer");
        expect_ok(lmb_body_vertices(world, both.id, 1, &(lmb_vertex_streams){.positions = &expected->x},
                                    both.vertex_count, &error),
                  &error);
        for (int i = 0; i < FLOATS; i++)
            expect(floats[i] == (i < 101 || (i - 101) % 5 > 2
                                     ? 7
                                     : ((const float *)expected)[3 * (30 + (i - 101) / 5) + (i - 101) % 5]));
        pair_finish(&both);
    }
}

/* A software driver finishes each command before the next, so only the calls can show a missing barrier. */
static struct {
    PFNGLMEMORYBARRIERPROC barrier;
    PFNGLDISPATCHCOMPUTEPROC dispatch;
    GLbitfield since_dispatch;
    int dispatches, unguarded;
} spy;

static void GLAPIENTRY spy_on_barrier(GLbitfield bits) {
    spy.since_dispatch |= bits;
    spy.barrier(bits);
}

static void GLAPIENTRY spy_on_dispatch(GLuint across, GLuint down, GLuint deep) {
    spy.dispatches++;
    spy.unguarded += !(spy.since_dispatch & GL_SHADER_STORAGE_BARRIER_BIT);
    spy.since_dispatch = 0;
    spy.dispatch(across, down, deep);
}

TEST(vertices_wait_for_earlier_draws_and_later_draws_for_them) {
    pair both;
    start_cube_on_floor(&both);
    pair_step_on_gpu(&both, 1); /* Also has epoxy look both functions up. */
    lmb_vertex_buffer_desc out = {new_buffer(both.vertex_count * sizeof(lmb_vec3), NULL), .positions = {0, 12}};
    spy.barrier = glMemoryBarrier, spy.dispatch = glDispatchCompute;
    spy.since_dispatch = 0, spy.dispatches = spy.unguarded = 0;
    glMemoryBarrier = spy_on_barrier, glDispatchCompute = spy_on_dispatch;
    bool written = lmb_compute_vertices(compute, both.worlds[GPU], both.id, 1, &out, &error);
    glMemoryBarrier = spy.barrier, glDispatchCompute = spy.dispatch;
    expect_ok(written, &error);
    expect(spy.dispatches > 0);
    assert_int_equal(spy.unguarded, 0);
    expect(spy.since_dispatch & GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    expect(spy.since_dispatch & GL_BUFFER_UPDATE_BARRIER_BIT);
    glDeleteBuffers(1, &out.buffer);
    pair_finish(&both);
}

/* A poke body and a jelly, each poked twice. */
static lmb_stage *new_show(const lmb_offload *offload) {
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.world.offload = offload}, &error);
    expect_ok(stage, &error);
    lmb_shape_desc ball = {.kind = LMB_SHAPE_SPHERE, .columns = 12, .rows = 8};
    lmb_poke_desc pokes[] = {{0, .point = {0, 0.2f, 2}, .direction = {0, 0, -1}}, {0.05, .point = {0.3f, 0, 1}}};
    lmb_soft_desc soft = {LMB_SOFT_POKE, .pokes = pokes, .poke_count = 2};
    put_shape(stage, ball, matte(1, 0.5f, 0.2f),
              (lmb_actor_desc){.position = {-0.8f, 0, 0}, .rotation = {0, 0.2f, 0, 1}, .scale = 0.8f, .soft = soft});
    soft.kind = LMB_SOFT_JELLY, soft.cell_size = 0.3f;
    put_shape(stage, ball, matte(1, 0.5f, 0.2f), (lmb_actor_desc){.position = {1, 0.4f, 0}, .soft = soft});
    expect_ok(lmb_stage_update(stage, 0.11, &error), &error);
    return stage;
}

static lmb_vec3 vertex_in_world(const lmb_stage *stage, lmb_actor_id actor, uint32_t v) {
    lmb_vec3 positions[13 * 9];
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, 0);
    expect(part->count <= 13 * 9);
    expect_ok(
        lmb_actor_read_vertices(stage, actor, 0, &(lmb_vertex_streams){.positions = &positions->x}, 13 * 9, &error),
        &error);
    return lmb_mat4_point(&part->transform, positions[v]);
}

TEST(a_stage_is_drawn_from_the_gpu_and_read_back_only_on_request) {
    static shot cpu, gpu;
    lmb_stage *stages[2] = {new_show(NULL), new_show(lmb_compute_offload(compute))};
    lmb_renderer *renderer = new_renderer(0, 0);
    lmb_view_desc view = front_view();
    take_with(renderer, stages[CPU], view, &cpu);
    uint64_t read = lmb_compute_statistics(compute).read_bytes;
    take_with(renderer, stages[GPU], view, &gpu);
    assert_int_equal(lmb_renderer_statistics(renderer).streamed_bytes, 0);
    assert_int_equal(lmb_compute_statistics(compute).read_bytes, read);
    expect_between(count_differences(&cpu, &gpu, 2), 0, 10);
    for (lmb_actor_id actor = {0}; (actor = lmb_stage_next_actor(stages[GPU], actor)).generation;) {
        expect(lmb_actor_vertices(stages[GPU], actor, 0)->offloaded &&
               !lmb_actor_vertices(stages[GPU], actor, 0)->positions);
        for (uint32_t v = 0; v < 100; v += 9)
            expect_near_vec3(vertex_in_world(stages[GPU], actor, v), vertex_in_world(stages[CPU], actor, v), 1e-4);
    }
    lmb_stage_hit hits[2];
    for (int side = CPU; side <= GPU; side++) {
        expect_ok(lmb_stage_update(stages[side], 0.04, &error), &error);
        expect_ok(lmb_stage_ray_cast(stages[side], &(lmb_ray){{-0.7f, 0.1f, 3}, {0, 0, -1}, 0}, &hits[side], &error),
                  &error);
        expect(hits[side].surface.found);
        expect_ok(lmb_stage_poke(stages[side], &hits[side], 0, lmb_v3(1, 0, -2), &error), &error);
        expect_ok(lmb_stage_update(stages[side], 0.05, &error), &error);
        lmb_body_read_back(lmb_stage_world(stages[side]), lmb_actor_body(stages[side], hits[side].actor, 0));
        expect_ok(lmb_stage_update(stages[side], 0, &error), &error);
        expect(lmb_actor_vertices(stages[side], hits[side].actor, 0)->positions);
        take_with(renderer, stages[side], view, side == CPU ? &cpu : &gpu);
    }
    expect_near_vec3(hits[GPU].surface.point, hits[CPU].surface.point, 1e-4);
    expect_between(count_differences(&cpu, &gpu, 2), 0, 10);
    lmb_renderer_destroy(renderer);
    for (int side = CPU; side <= GPU; side++) lmb_stage_destroy(stages[side]);
}

/* Last, as it leaves the context upset. */
TEST(the_hosts_state_is_left_as_it_was_found) {
    static state_record before;
    GLuint target = new_buffer(4096, NULL);
    upset_state();
    for (GLuint index = 0; index < 6; index++)
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, target, 256 * (GLintptr)index, 64);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, 0);
    record_state(&before);
    pair both;
    start_cube_on_floor(&both);
    for (int steps = 0; steps <= 2; steps += 2) {
        pair_step_on_gpu(&both, steps);
        lmb_vertex_buffer_desc out = {target, .normals = {0, 12}};
        expect_ok(lmb_compute_vertices(compute, both.worlds[GPU], both.id, 1, &out, &error), &error);
    }
    expect_near_vec3(lmb_body_motion(both.worlds[GPU], both.id).center,
                     lmb_body_motion(both.worlds[CPU], both.id).center, 1e-4);
    pair_finish(&both);
    expect_state(&before);
    glEndTransformFeedback(); /* Mesa leaks the program of one that is still under way. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_step_moves_only_a_summary_and_allocates_nothing),
        cmocka_unit_test(reading_back_changes_nothing),
        cmocka_unit_test(edits_between_steps_reach_the_gpu),
        cmocka_unit_test(a_snapshot_goes_back_to_where_the_gpu_was),
        cmocka_unit_test(a_floor_feels_the_weight_of_a_body_which_then_sleeps_until_poked),
        cmocka_unit_test(a_poke_body_comes_to_rest_exactly_and_then_costs_nothing),
        cmocka_unit_test(a_body_turned_inside_out_recovers),
        cmocka_unit_test(a_held_body_goes_to_the_cpu_with_one_warning_and_comes_back),
        cmocka_unit_test(vertices_go_only_where_they_are_told),
        cmocka_unit_test(vertices_wait_for_earlier_draws_and_later_draws_for_them),
        cmocka_unit_test(a_stage_is_drawn_from_the_gpu_and_read_back_only_on_request),
        cmocka_unit_test(the_hosts_state_is_left_as_it_was_found),
    };
    return cmocka_run_group_tests_name("OpenGL", tests, open_desktop_compute, close_compute) +
           cmocka_run_group_tests_name("OpenGL ES", tests, open_embedded_compute, close_compute);
}
