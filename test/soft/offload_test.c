/* What the world hands a solver, held to its own step by the plainest solver there could be. */
#include "support/expect.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/watch.h"

#include <limber/internal/offload.h>
#include <limber/support.h>
#include <string.h>

enum { MOST_PARTICLES = 1100, MOST_EDGES = 4400 };

/* Takes edges only, for one body at a time. */
static struct plain {
    lmb_offload_edge edges[MOST_EDGES];
    uint32_t edge_count, bend_count, block_count, patched_probes, probe_count, color_count, count;
    lmb_vec4 positions[MOST_PARTICLES], velocities[MOST_PARTICLES];
    int opened, closed, steps, refused_step;
} plain;

static lmb_error error;

/* Returns how many there are. */
static uint32_t check_colors(const lmb_colored *list, size_t size, size_t arity) {
    uint32_t color_at[MOST_PARTICLES] = {0};
    for (uint32_t color = 0; color < list->color_count; color++)
        for (size_t i = list->first[color]; i < list->first[color + 1]; i++)
            for (size_t c = 0; c < arity; c++) {
                uint32_t particle = ((const uint32_t *)list->items)[i * size / 4 + c];
                expect(particle < plain.count && color_at[particle] != color + 1);
                color_at[particle] = color + 1;
            }
    return list->first[list->color_count];
}

static void check_patches(const lmb_offload_body *body) {
    const lmb_offload_patch *patches = body->patches.items;
    uint32_t patch_at[MOST_PARTICLES] = {0};
    for (uint32_t color = 0; color < body->patches.color_count; color++)
        for (uint32_t i = body->patches.first[color]; i < body->patches.first[color + 1]; i++)
            for (uint32_t c = 0; c < 4 * patches[i].probe_count; c++) {
                uint32_t *last = &patch_at[body->probes[patches[i].first_probe + c / 4].particles[c % 4]];
                expect(*last <= body->patches.first[color] || *last == i + 1);
                *last = i + 1;
                plain.patched_probes += c % 4 == 0;
            }
    plain.probe_count = body->probe_count;
}

static void *open_body(void *user, const lmb_offload_body *body, lmb_error *failure) {
    (void)failure;
    plain.count = body->shape->particles.particle_count;
    expect(plain.count <= MOST_PARTICLES);
    plain.edge_count = check_colors(&body->edges, sizeof(lmb_offload_edge), 2);
    plain.bend_count = check_colors(&body->bends, sizeof(lmb_offload_bend), 4);
    plain.block_count = check_colors(&body->blocks, sizeof(lmb_offload_block), 8);
    plain.color_count = body->edges.color_count + body->blocks.color_count;
    check_patches(body);
    expect(plain.edge_count <= MOST_EDGES);
    memcpy(plain.edges, body->edges.items, plain.edge_count * sizeof *plain.edges);
    plain.opened++;
    return user;
}

static void close_body(void *handle) { ((struct plain *)handle)->closed++; }

static bool write_body(void *handle, const lmb_offload_state *state, lmb_error *failure) {
    (void)handle, (void)failure;
    memcpy(plain.positions, state->positions, plain.count * sizeof(lmb_vec4));
    memcpy(plain.velocities, state->velocities, plain.count * sizeof(lmb_vec4));
    return true;
}

static bool read_body(void *handle, lmb_offload_state *state, lmb_error *failure) {
    (void)handle, (void)failure;
    memcpy(state->positions, plain.positions, plain.count * sizeof(lmb_vec4));
    memcpy(state->velocities, plain.velocities, plain.count * sizeof(lmb_vec4));
    return true;
}

static bool summarize(void *handle, lmb_offload_summary *summary, lmb_error *failure) {
    (void)handle, (void)failure;
    *summary = (lmb_offload_summary){.by_mass.weight = 1, .furthest_move = 1};
    return true;
}

static void solve_edge(const lmb_offload_edge *edge, double (*x)[3]) {
    double *a = x[edge->ends[0]], *b = x[edge->ends[1]], span[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    double length = sqrt(span[0] * span[0] + span[1] * span[1] + span[2] * span[2]);
    for (int k = 0; k < 3; k++) {
        double impulse = span[k] * (length - edge->length) / length * edge->gain;
        a[k] += impulse * plain.positions[edge->ends[0]].w;
        b[k] -= impulse * plain.positions[edge->ends[1]].w;
    }
}

static bool step_body(void *handle, const lmb_offload_step *step, lmb_error *failure) {
    static double x[MOST_PARTICLES][3], last[MOST_PARTICLES][3], v[MOST_PARTICLES][3];
    (void)handle;
    if (++plain.steps == plain.refused_step) return LMB_FAIL(failure, LMB_ERROR_SYSTEM, "the device was lost");
    double h = step->seconds / step->substeps;
    for (uint32_t n = 0; n < 3 * plain.count; n++) {
        x[n / 3][n % 3] = (&plain.positions[n / 3].x)[n % 3] - (&step->origin_move.x)[n % 3];
        v[n / 3][n % 3] = (&plain.velocities[n / 3].x)[n % 3] * step->kept;
    }
    for (uint32_t substep = 0; substep < step->substeps; substep++) {
        memcpy(last, x, plain.count * sizeof *x);
        for (uint32_t n = 0; n < 3 * plain.count; n++)
            if (plain.positions[n / 3].w > 0)
                x[n / 3][n % 3] += (v[n / 3][n % 3] + (&step->acceleration.x)[n % 3] * h) * h;
        for (uint32_t e = 0; e < plain.edge_count; e++) solve_edge(&plain.edges[e], x);
        for (uint32_t n = 0; n < 3 * plain.count; n++) v[n / 3][n % 3] = (x[n / 3][n % 3] - last[n / 3][n % 3]) / h;
    }
    for (uint32_t n = 0; n < 3 * plain.count; n++) {
        (&plain.positions[n / 3].x)[n % 3] = (float)x[n / 3][n % 3];
        (&plain.velocities[n / 3].x)[n % 3] = (float)v[n / 3][n % 3];
    }
    return true;
}

static const lmb_offload PLAIN = {&plain, false, open_body, close_body, write_body, step_body, summarize, read_body};

typedef struct scene {
    lmb_body_desc body;
    lmb_collider_desc collider;
    int copies;
} scene;

/* Leaves the first body's particles in the world's own space, and returns how many they are. */
static uint32_t run(const scene *what, const lmb_context *context, const lmb_offload *offload, lmb_vec3 *out) {
    lmb_world *world = lmb_world_create(&(lmb_world_desc){context, .substeps = 5, .offload = offload}, &error);
    lmb_body_id id;
    expect_ok(world && lmb_world_add_body(world, &what->body, &id, &error), &error);
    for (int i = 0; i < what->copies; i++) expect_ok(lmb_world_add_body(world, &what->body, NULL, &error), &error);
    if (what->collider.shape) expect_ok(lmb_world_add_collider(world, &what->collider, NULL, &error), &error);
    for (int step = 0; step < 10; step++) expect_ok(lmb_world_step(world, 1.0f / 60, &error), &error);
    lmb_body_read_back(world, id);
    lmb_body_view view = lmb_body_data(world, id);
    for (uint32_t i = 0; i < view.particle_count; i++)
        out[i] = lmb_v3_add(view.origin, lmb_v3(view.positions[i].x, view.positions[i].y, view.positions[i].z));
    lmb_world_destroy(world);
    return view.particle_count;
}

static void expect_like_the_cpu(const scene *what, double tolerance, const char *warning) {
    static lmb_vec3 own[MOST_PARTICLES], offloaded[MOST_PARTICLES];
    watch watched;
    watch_start(&watched, NULL);
    uint32_t count = run(what, NULL, NULL, own);
    run(what, watched.context, &PLAIN, offloaded);
    for (uint32_t i = 0; i < count; i++) expect_near_vec3(offloaded[i], own[i], tolerance);
    expect_that(warning ? strstr(watched.warnings, warning) && watched.warning_count == 1 + what->copies
                        : !watched.warning_count,
                "%s", watched.warnings);
    assert_int_equal(plain.opened, plain.closed);
    watch_finish(&watched);
    lmb_rest_shape_unref(what->body.shape);
}

/* A grid with both diagonals, too stiff for its substeps, so that another order of edges gives another result. */
static scene net(uint32_t side, bool shuffled) {
    static lmb_vec3 positions[MOST_PARTICLES];
    static uint32_t number[MOST_PARTICLES], edges[MOST_EDGES][2], pins[2];
    uint64_t seed = side;
    uint32_t count = 0;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t other = shuffled ? random_below(&seed, i + 1) : i;
        number[i] = number[other], number[other] = i;
    }
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t x = i % side, z = i / side;
        positions[number[i]] = lmb_v3((float)x / (float)side, 0, (float)z / (float)side);
        bool fits[4] = {x + 1 < side, z + 1 < side, x + 1 < side && z + 1 < side, x > 0 && z + 1 < side};
        uint32_t to[4] = {i + 1, i + side, i + side + 1, i + side - 1};
        for (int e = 0; e < 4; e++)
            if (fits[e]) edges[count][0] = number[i], edges[count++][1] = number[to[e]];
    }
    pins[0] = number[0], pins[1] = number[side - 1];
    lmb_rest_shape *shape = lmb_rest_shape_from_particles(
        &(lmb_particles_desc){NULL, positions, NULL, side * side, *edges, .edge_count = count}, &error);
    expect_ok(shape, &error);
    return (scene){.body = {shape, "net", .material = {.damping_ratio = LMB_ZERO, .drag = 1}, .pinned_particles = pins,
                            .pinned_particle_count = 2}};
}

TEST(edges_come_in_few_colours_that_give_the_cpus_result) {
    for (int variant = 0; variant < 4; variant++) {
        uint32_t side = variant / 2 ? 33 : 7;
        scene hanging = net(side, variant % 2);
        plain.steps = 0;
        expect_like_the_cpu(&hanging, 1e-4, NULL);
        assert_int_equal(plain.steps, 10);
        assert_int_equal(plain.edge_count, (side - 1) * (4 * side - 2));
        expect_between(plain.color_count, 8, 24);
    }
}

static lmb_rest_shape *ball(lmb_soft_kind kind) {
    soup surface = {0};
    soup_add_uv_sphere(&surface, lmb_v3(0, 0, 0), 0.5f, 6);
    lmb_soft_surface_desc desc = {.kind = kind,
                                  .vertex_count = surface.vertex_count,
                                  .positions.data = surface.positions,
                                  .cell_size = 0.25f,
                                  .droplet_count = 30};
    desc.triangles = surface.triangles, desc.triangle_count = surface.triangle_count;
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(&desc, &error);
    expect_ok(shape, &error);
    soup_free(&surface);
    return shape;
}

TEST(every_bend_block_and_probe_is_handed_over_once) {
    for (int kind = LMB_SOFT_JELLY; kind <= LMB_SOFT_CLOTH; kind++) {
        scene falling = {.body = {ball(kind), .material = {.damping_ratio = LMB_ZERO, .air_drag = LMB_ZERO}}};
        lmb_particles_desc rest = lmb_rest_shape_data(falling.body.shape)->particles;
        plain.patched_probes = 0;
        expect_like_the_cpu(&falling, 1e-4, NULL);
        expect(plain.bend_count + plain.probe_count > 0 && plain.color_count <= 24);
        assert_int_equal(plain.bend_count, rest.bend_count);
        assert_int_equal(5 * plain.block_count, rest.tetrahedron_count);
        assert_int_equal(plain.patched_probes, plain.probe_count);
    }
}

TEST(what_a_solver_cannot_be_told_is_named_once_and_done_by_the_cpu) {
    static const lmb_vec3 corners[] = {{-1, -0.55f, -1}, {0, -0.55f, 1}, {1, -0.55f, -1}};
    static const uint32_t face[] = {0, 1, 2};
    lmb_particles_desc own_sheet = {.positions = corners,
                                    .particle_count = 3,
                                    .edges = (const uint32_t[]){0, 1, 1, 2, 2, 0},
                                    .edge_count = 3,
                                    .triangles = face,
                                    .triangle_count = 1};
    const struct {
        const char *feature;
        scene what;
    } cases[] = {
        {"lacks pressure", {.body.shape = ball(LMB_SOFT_BALLOON)}},
        {"lacks fluid", {.body.shape = ball(LMB_SOFT_FLUID)}},
        {"lacks tearing", {.body = {ball(LMB_SOFT_CLOTH), .material.tear_strain = 1}}},
        {"lacks tearing", {.body = {lmb_rest_shape_from_particles(&own_sheet, &error), .material.tear_strain = 1}}},
        {"lacks yielding", {.body = {ball(LMB_SOFT_JELLY), .material.yield_strain = 1}}},
        {"lacks self-collision", {.body = {ball(LMB_SOFT_CLOTH), .self_collision = true}}},
        {"lacks contact between bodies", {.body.shape = ball(LMB_SOFT_JELLY), .copies = 1}},
        {"lacks mesh colliders",
         {.body.shape = ball(LMB_SOFT_JELLY),
          .collider = {LMB_COLLIDER_MESH, .vertices = corners, .vertex_count = 3, .triangles = face,
                       .triangle_count = 1}}},
        {"lacks colliders with a mass",
         {.body.shape = ball(LMB_SOFT_JELLY),
          .collider = {LMB_COLLIDER_SPHERE, {0, -1.05f, 0}, .radius = 0.5f, .mass = 9}}},
        {"lacks colliders smaller",
         {.body.shape = ball(LMB_SOFT_CLOTH), .collider = {LMB_COLLIDER_SPHERE, {0, -0.55f, 0}, .radius = 0.02f}}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        plain.steps = 0;
        expect_like_the_cpu(&cases[i].what, 0, cases[i].feature);
        assert_int_equal(plain.steps, 0);
    }
}

TEST(when_the_solver_fails_the_cpu_carries_on_from_its_particles) {
    scene hanging = net(7, false);
    plain.steps = 0, plain.refused_step = 6;
    expect_like_the_cpu(&hanging, 1e-4, "net: it stays on the CPU from now on: the device was lost");
    assert_int_equal(plain.steps, 6);
    plain.refused_step = 0;
}

TEST(running_out_of_memory_leaves_the_body_to_the_cpu) {
    scene falling = {.body = {ball(LMB_SOFT_JELLY), .material.damping_ratio = LMB_ZERO}};
    for (size_t nth = 1, refused = 1; refused; nth++) {
        watch watched;
        watch_start(&watched, NULL);
        lmb_world *world = lmb_world_create(&(lmb_world_desc){watched.context, .offload = &PLAIN}, &error);
        lmb_body_id id;
        expect_ok(lmb_world_add_body(world, &falling.body, &id, &error), &error);
        watched.refuse_at = watched.allocations + nth;
        expect_ok(lmb_world_step(world, 0.01f, &error), &error);
        refused = watched.allocations >= watched.refuse_at;
        assert_int_equal(watched.warning_count, refused);
        expect_near(lmb_body_motion(world, id).velocity.y, -0.0981, 1e-5);
        lmb_world_destroy(world);
        watch_finish(&watched);
    }
    lmb_rest_shape_unref(falling.body.shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_come_in_few_colours_that_give_the_cpus_result),
        cmocka_unit_test(every_bend_block_and_probe_is_handed_over_once),
        cmocka_unit_test(what_a_solver_cannot_be_told_is_named_once_and_done_by_the_cpu),
        cmocka_unit_test(when_the_solver_fails_the_cpu_carries_on_from_its_particles),
        cmocka_unit_test(running_out_of_memory_leaves_the_body_to_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
