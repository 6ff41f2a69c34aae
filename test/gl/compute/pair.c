#include "pair.h"

#include <stdlib.h>
#include <string.h>

lmb_compute *compute;
static lmb_error error;

/* Mesa then holds shaders to the oldest language that they claim. */
static int open_compute(int (*open_context)(void **state)) {
    setenv("MESA_GL_VERSION_OVERRIDE", "4.3", 1);
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.1", 1);
    if (open_context(NULL)) return -1;
    expect_ok(compute = lmb_compute_create(NULL, &error), &error);
    return 0;
}

int open_desktop_compute(void **state) {
    (void)state;
    return open_compute(open_desktop);
}

int open_embedded_compute(void **state) {
    (void)state;
    return open_compute(open_embedded);
}

int close_compute(void **state) {
    lmb_compute_destroy(compute);
    return close_context(state);
}

lmb_rest_shape *shape_of(soup *surface, lmb_soft_surface_desc desc) {
    lmb_mesh *mesh = soup_mesh(surface, NULL);
    desc.mesh = mesh;
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(&desc, &error);
    expect_ok(shape, &error);
    lmb_mesh_unref(mesh);
    soup_free(surface);
    return shape;
}

lmb_rest_shape *sheet_shape(int cells) {
    soup surface = {0};
    soup_add_sheet(&surface, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 0, -1), cells, cells);
    /* In no triangle. */
    soup_add_vertex(&surface, lmb_v3(0.1f, 0.05f, 0.2f), lmb_v3(0, 1, 0), lmb_v3(1, 0, 0), 0, 0);
    return shape_of(&surface, (lmb_soft_surface_desc){.kind = LMB_SOFT_CLOTH});
}

lmb_rest_shape *ball_shape(int rings, lmb_soft_surface_desc desc) {
    soup surface = {0};
    soup_add_uv_sphere(&surface, lmb_v3(0, 0, 0), 0.5f, rings);
    return shape_of(&surface, desc);
}

lmb_rest_shape *cube_shape(int cells, lmb_soft_surface_desc desc) {
    soup surface = {0};
    soup_add_box(&surface, lmb_v3(0, 0, 0), lmb_v3(1, 1, 1), cells);
    return shape_of(&surface, desc);
}

void pair_start(pair *both, lmb_world_desc world, lmb_body_desc body) {
    const lmb_rest_shape_view *shape = lmb_rest_shape_data(body.shape);
    *both = (pair){.vertex_count = shape->vertex_count, .size = lmb_bounds_size(shape->bounds)};
    watch_start(&both->watched, NULL);
    for (int side = CPU; side <= GPU; side++) {
        world.context = side == GPU ? both->watched.context : NULL;
        world.offload = side == GPU ? lmb_compute_offload(compute) : NULL;
        expect_ok(both->worlds[side] = lmb_world_create(&world, &error), &error);
        expect_ok(lmb_world_add_body(both->worlds[side], &body, &both->id, &error), &error);
    }
    lmb_rest_shape_unref(body.shape);
}

void pair_add_collider(const pair *both, lmb_collider_desc collider) {
    EACH_WORLD(*both) expect_ok(lmb_world_add_collider(world, &collider, NULL, &error), &error);
}

void pair_step(const pair *both, int steps) {
    for (int step = 0; step < steps; step++)
        EACH_WORLD(*both) expect_ok(lmb_world_step(world, 1.0f / 60, &error), &error);
}

void pair_step_on_gpu(const pair *both, int steps) {
    uint64_t before = lmb_compute_statistics(compute).steps;
    pair_step(both, steps);
    expect_that(!both->watched.warning_count, "%s", both->watched.warnings);
    assert_int_equal(lmb_compute_statistics(compute).steps - before, steps);
}

void pair_finish(pair *both) {
    for (int side = CPU; side <= GPU; side++) lmb_world_destroy(both->worlds[side]);
    watch_finish(&both->watched);
}

GLuint new_buffer(size_t size, const void *content) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, content, GL_DYNAMIC_COPY);
    return buffer;
}

void read_buffer(GLuint buffer, void *bytes, size_t size) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    const void *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    expect(mapped);
    memcpy(bytes, mapped, size);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDeleteBuffers(1, &buffer);
}

typedef struct vertex {
    lmb_vec3 position, normal, tangent;
    float handedness;
} vertex;

/* NaN wins. */
static void widen(float *worst, lmb_vec3 a, lmb_vec3 b, float unit) {
    float distance = lmb_v3_length(lmb_v3_sub(a, b)) / unit;
    if (!(distance <= *worst) && !isnan(*worst)) *worst = distance;
}

static lmb_vec3 rest_place(const lmb_rest_shape_view *shape, uint32_t v) {
    lmb_vec3 place = {0, 0, 0};
    for (int c = 0; c < 4; c++)
        place = lmb_v3_add_scaled(place, shape->particles.positions[shape->embedding[v].particles[c]],
                                  shape->embedding[v].weights[c]);
    return place;
}

gap pair_gap(const pair *both, float blend) {
    uint32_t count = both->vertex_count, stride = sizeof(vertex);
    vertex *cpu = calloc(count, 2 * sizeof *cpu), *gpu = cpu + count;
    lmb_vertex_streams streams = {
        .positions = &cpu->position.x, .normals = &cpu->normal.x, .tangents = &cpu->tangent.x};
    streams.position_stride = streams.normal_stride = streams.tangent_stride = stride;
    expect_ok(lmb_body_vertices(both->worlds[CPU], both->id, blend, &streams, count, &error), &error);
    lmb_vertex_buffer_desc out = {new_buffer(count * sizeof *gpu, NULL),
                                  {offsetof(vertex, position), stride},
                                  {offsetof(vertex, normal), stride},
                                  .tangents = {offsetof(vertex, tangent), stride}};
    expect_ok(lmb_compute_vertices(compute, both->worlds[GPU], both->id, blend, &out, &error), &error);
    read_buffer(out.buffer, gpu, count * sizeof *gpu);
    lmb_body_view views[2] = {lmb_body_data(both->worlds[CPU], both->id), lmb_body_data(both->worlds[GPU], both->id)};
    lmb_vec3 apart = lmb_v3_sub(views[GPU].origin, views[CPU].origin);
    gap found = {0};
    for (uint32_t v = 0; v < count; v++) {
        widen(&found.position, lmb_v3_add(gpu[v].position, apart), cpu[v].position, both->size);
        widen(&found.direction, gpu[v].normal, cpu[v].normal, 1);
        widen(&found.direction, gpu[v].tangent, cpu[v].tangent, 1);
        widen(&found.moved, lmb_v3_add(gpu[v].position, views[GPU].origin),
              rest_place(lmb_rest_shape_data(views[GPU].shape), v), both->size);
        expect(gpu[v].handedness == cpu[v].handedness);
    }
    free(cpu);
    return found;
}
