/* Any number of threads may make calls that take a stage as `const`, because none of them writes to it. Here the
 * stage's memory is read-only meanwhile, so a write is a fault on every run, and not a race on some. */
#define _DEFAULT_SOURCE /* NOLINT(*-reserved-macro-identifier): for MAP_ANONYMOUS. */
#include "props.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HEAP_SIZE = 256 << 20, LARGEST_PAGE = 1 << 16, MOST_VERTICES = 20000, JOINT_COUNT = 3 };

/* It never reuses a block, so whatever is allocated after a point lies beyond it. */
typedef struct heap {
    char *start;
    size_t used;
} heap;

static void *allocate(void *user, size_t size) {
    heap *from = user;
    size_t at = (from->used + 15) / 16 * 16;
    if (size > HEAP_SIZE - at) return NULL;
    from->used = at + size;
    return from->start + at;
}

static void release(void *user, void *block, size_t size) { (void)user, (void)block, (void)size; }

static void read_graph(const lmb_graph *graph) {
    const lmb_node_id none = {0};
    lmb_mat4 joints[JOINT_COUNT];
    expect_ok(lmb_node_describe(graph, none, 0, NULL, 0, &error), &error);
    expect(lmb_node_find(graph, none, "tuft").generation);
    for (lmb_node_id node = none; (node = lmb_node_walk(graph, none, node)).generation;) {
        expect(isfinite(lmb_node_world(graph, node).m[12] + lmb_node_transform(graph, node).position.x));
        expect(lmb_node_skin(graph, node).joint_count <= JOINT_COUNT);
        lmb_node_joint_matrices(graph, node, joints);
        lmb_node_skin_is_rigid(graph, node);
    }
}

static void read_world(const lmb_world *world) {
    size_t size;
    expect_ok(lmb_world_save(world, NULL, 0, &size, &error), &error);
    expect(lmb_world_hash(world));
    for (lmb_body_id id = {0}; (id = lmb_world_next_body(world, id)).generation;) {
        uint32_t guard_count;
        lmb_mat4 bones[JOINT_COUNT];
        lmb_body_view body = lmb_body_data(world, id);
        lmb_body_read_back(world, id);
        expect(lmb_body_motion(world, id).mass > 0);
        assert_int_equal(lmb_body_tears(world, id).vertex_count, body.vertex_count);
        lmb_body_guards(world, id, &guard_count);
        if (lmb_rest_shape_data(body.shape)->kind == LMB_SOFT_RIG)
            expect_ok(lmb_body_bones(world, id, 0.5f, bones, JOINT_COUNT, &error), &error);
    }
    for (lmb_collider_id id = {0}; (id = lmb_world_next_collider(world, id)).generation;)
        expect(lmb_collider_data(world, id) && isfinite(lmb_collider_place(world, id, 0.5f).position.y));
}

static void read_actor(const lmb_stage *stage, lmb_actor_id id) {
    static lmb_vec3 positions[MOST_VERTICES];
    lmb_vec3 center = lmb_bounds_center(lmb_actor_bounds(stage, id));
    lmb_stage_hit hit;
    expect_ok(lmb_stage_ray_cast(stage, &(lmb_ray){center, {0, -1, 0.1f}, 0}, &hit, &error), &error);
    lmb_actor_water_height(stage, id, center, &(float){0}, NULL);
    expect(lmb_actor_clip_time(stage, id) >= 0);
    for (int part = 0; part < lmb_actor_part_count(stage, id); part++) {
        expect(lmb_actor_vertices(stage, id, part)->count <= MOST_VERTICES);
        lmb_vertex_streams out = {.positions = &positions->x};
        expect_ok(lmb_actor_read_vertices(stage, id, part, &out, MOST_VERTICES, &error), &error);
    }
    const lmb_springs *springs = lmb_actor_springs(stage, id);
    if (!springs) return;
    lmb_transform pose[16];
    expect(lmb_model_data(lmb_actor_model(stage, id))->node_count <= 16);
    for (int node = 0; node < 16; node++) pose[node] = lmb_transform_identity();
    lmb_springs_apply(springs, 0.5f, pose);
}

static void read_everything(const lmb_stage *stage) {
    expect(hash_snapshot(stage) && hash_shown(stage));
    read_graph(lmb_stage_graph(stage));
    read_world(lmb_stage_world(stage));
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;) read_actor(stage, id);
}

TEST(calls_that_take_a_stage_as_const_write_nothing_to_it) {
    heap memory = {mmap(NULL, HEAP_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0};
    expect(memory.start != MAP_FAILED);
    lmb_context *context =
        lmb_context_create(&(lmb_context_desc){.allocator = {allocate, release, &memory}, .thread_count = 1}, &error);
    expect_ok(context, &error);
    props all = props_make();
    lmb_stage *stage = new_troupe(&all, context);
    add_actor(stage, (lmb_actor_desc){.model = all.models[PROP_PUPPET], .position.x = -9, .deform_in_shader = true});
    for (int step = 0; step < 200; step += 25) {
        play_troupe(stage, step, step + 25);
        size_t frozen = memory.used = (memory.used / LARGEST_PAGE + 1) * LARGEST_PAGE;
        expect(frozen <= HEAP_SIZE && mprotect(memory.start, frozen, PROT_READ) == 0);
        read_everything(stage);
        expect(mprotect(memory.start, frozen, PROT_READ | PROT_WRITE) == 0);
    }
    lmb_stage_destroy(stage);
    props_free(&all);
    lmb_context_destroy(context);
    munmap(memory.start, HEAP_SIZE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_that_take_a_stage_as_const_write_nothing_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
