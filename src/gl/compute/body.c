/* A body's buffers, and moving its particles in and out of them. */
#include "gl/compute/compute.h"

#include <string.h>

/* The arrays of the state that have a row for each particle. Positions, last positions and velocities come first. */
enum { PARTICLE_ARRAYS = 6, KEPT_ARRAYS = 3 };
enum { PARTICLES_PER_SUM_GROUP = 1024, MOST_SUM_GROUPS = 256 };

bool lmb_gl_body_reserve(const lmb_gl_body *body, lmb_gl_storage storage, uint64_t size, lmb_error *error) {
    static const char *const names[] = {"particles", "constraints and vertices", "contacts", "sums"};
    if (!lmb_gl_check_storage(body->compute, names[storage], size, error)) return false;
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, body->buffers[storage]);
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)size, NULL,
                 storage == LMB_GL_TABLE ? GL_STATIC_DRAW : GL_DYNAMIC_COPY);
    return lmb_gl_check_driver(error);
}

void lmb_gl_upload(lmb_compute *compute, size_t offset, const void *bytes, size_t size) {
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    compute->stats.uploaded_bytes += size;
}

void *lmb_gl_map_storage(size_t offset, size_t size, GLbitfield access, lmb_error *error) {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    void *bytes = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, access);
    if (!bytes) lmb_error_set(error, LMB_ERROR_SYSTEM, "the OpenGL driver could not map a buffer");
    return bytes;
}

static void add_pass(lmb_gl_body *body, lmb_gl_kernel kernel, uint32_t first, uint32_t end) {
    if (end > first) body->passes[body->pass_count++] = (lmb_gl_pass){kernel, first, end, 0};
}

static void add_colors(lmb_gl_body *body, lmb_gl_kernel kernel, const lmb_colored *list) {
    for (uint32_t c = 0; c < list->color_count; c++) add_pass(body, kernel, list->first[c], list->first[c + 1]);
}

enum { UNCOLORED_PASSES = 6 };

static void plan_substep(lmb_gl_body *body, const lmb_offload_body *from) {
    const lmb_gl_body_block *block = &body->block;
    if (from->bend_hold > 1) {
        add_pass(body, LMB_GL_RELEASE_BENDS, 0, block->particle_count);
        add_colors(body, LMB_GL_SOLVE_BENDS, &from->bends);
    }
    body->hold_pass_count = body->pass_count;
    add_pass(body, LMB_GL_ADVANCE, 0, block->particle_count);
    if (from->bend_hold == 1) add_colors(body, LMB_GL_SOLVE_BENDS, &from->bends);
    add_colors(body, LMB_GL_SOLVE_EDGES, &from->edges);
    add_colors(body, LMB_GL_SOLVE_BLOCKS, &from->blocks);
    add_pass(body, LMB_GL_SOLVE_SPOKES, 0, block->spoke_lanes);
    add_pass(body, LMB_GL_SOLVE_CORE, 0, block->spoke_lanes > 0);
    add_pass(body, LMB_GL_FLATTEN, 0, block->planar > 0 ? block->particle_count : 0);
    body->free_pass_count = body->pass_count;
    add_colors(body, LMB_GL_MEET_COLLIDERS, &from->patches);
    add_pass(body, LMB_GL_MEET_COLLIDERS, 0, from->probe_count ? 0 : block->particle_count);
}

static void count_parts(lmb_gl_body_block *block, const lmb_offload_body *from) {
    uint32_t count = block->particle_count = from->shape->particles.particle_count;
    memcpy(block->block_modes, from->block_modes, sizeof block->block_modes);
    block->probe_count = from->probe_count;
    block->point_count = from->probe_count ? from->probe_count : count;
    block->block_count = from->blocks.first[from->blocks.color_count];
    block->bend_hold = from->bend_hold;
    block->seal_count = from->seal_count;
    /* The lanes work side by side and the core then adds them up, so this is quickest. */
    if (from->shape->kind == LMB_SOFT_JELLY && !block->block_count) block->spoke_lanes = (uint32_t)sqrt(count);
    block->sum_groups =
        count / PARTICLES_PER_SUM_GROUP < MOST_SUM_GROUPS ? count / PARTICLES_PER_SUM_GROUP + 1 : MOST_SUM_GROUPS;
    block->core_radius = from->shape->core_radius;
    block->planar = from->shape->outline_count ? 1 : 0;
}

static uint64_t state_rows(const lmb_gl_body_block *block) {
    return (PARTICLE_ARRAYS + (block->bend_hold > 1)) * (uint64_t)block->particle_count + block->probe_count +
           block->spoke_lanes;
}

static void close_body(void *handle) {
    lmb_gl_body *body = handle;
    glDeleteBuffers(LMB_GL_STORAGE_COUNT, body->buffers);
    lmb_free(body->compute->context, body);
}

static void *open_body(void *user, const lmb_offload_body *from, lmb_error *error) {
    lmb_compute *compute = user;
    size_t most_passes = (size_t)UNCOLORED_PASSES + from->bends.color_count + from->edges.color_count +
                         from->blocks.color_count + from->patches.color_count;
    lmb_gl_body *body = lmb_allocate(compute->context, 1, sizeof *body + most_passes * sizeof *body->passes, error);
    if (!body) return NULL;
    body->compute = compute;
    body->shape = from->shape;
    count_parts(&body->block, from);
    plan_substep(body, from);
    size_t words = LMB_GL_PARTS_AT + (size_t)LMB_GL_SET_SIZE * (LMB_GL_VOLUME_SET + 1) * body->block.sum_groups;
    lmb_gl_compute_enter(compute);
    glGenBuffers(LMB_GL_STORAGE_COUNT, body->buffers);
    bool done = lmb_gl_body_reserve(body, LMB_GL_STATE, state_rows(&body->block) * sizeof(lmb_vec4), error) &&
                lmb_gl_body_reserve(body, LMB_GL_CONTACTS, sizeof(lmb_vec4), error) &&
                lmb_gl_body_reserve(body, LMB_GL_WORDS, words * sizeof(uint32_t), error) &&
                lmb_gl_send_table(body, from, error);
    if (lmb_gl_compute_leave(compute, done, error)) return body;
    close_body(body);
    return NULL;
}

static bool send_state(const lmb_gl_body *body, const lmb_offload_state *state, lmb_error *error) {
    size_t count = body->block.particle_count, size = (size_t)state_rows(&body->block) * sizeof(lmb_vec4);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, body->buffers[LMB_GL_STATE]);
    lmb_vec4 *rows = lmb_gl_map_storage(0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT, error);
    if (!rows) return false;
    memcpy(rows, state->positions, count * sizeof *rows);
    memcpy(rows + count, state->last_positions, count * sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[2 * count + i] = lmb_gl_v4(lmb_gl_xyz(state->velocities[i]), state->grips[i]);
    memset(rows + KEPT_ARRAYS * count, 0, size - KEPT_ARRAYS * count * sizeof *rows);
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    body->compute->stats.uploaded_bytes += size;
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, body->buffers[LMB_GL_WORDS]);
    lmb_gl_upload(body->compute, 0, &state->swell, sizeof state->swell);
    return true;
}

static bool write_body(void *handle, const lmb_offload_state *state, lmb_error *error) {
    lmb_gl_body *body = handle;
    body->block.collider_count = 0;
    body->gradient_blend = -1;
    lmb_gl_compute_enter(body->compute);
    bool done = send_state(body, state, error);
    lmb_gl_body_bind(body);
    return lmb_gl_compute_leave(body->compute, done && lmb_gl_take_sums(body, 0, LMB_GL_EXTREMES_SET + 1, error),
                                error);
}

static const void *map_to_read(const lmb_gl_body *body, lmb_gl_storage storage, size_t offset, size_t size,
                               lmb_error *error) {
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, body->buffers[storage]);
    body->compute->stats.read_bytes += size;
    return lmb_gl_map_storage(offset, size, GL_MAP_READ_BIT, error);
}

static bool fetch_state(const lmb_gl_body *body, lmb_offload_state *state, lmb_error *error) {
    size_t count = body->block.particle_count;
    const float *swell = map_to_read(body, LMB_GL_WORDS, 0, sizeof *swell, error);
    if (!swell) return false;
    state->swell = *swell;
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    const lmb_vec4 *rows = map_to_read(body, LMB_GL_STATE, 0, KEPT_ARRAYS * count * sizeof *rows, error);
    if (!rows) return false;
    memcpy(state->positions, rows, count * sizeof *rows);
    memcpy(state->last_positions, rows + count, count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        state->velocities[i] = lmb_gl_v4(lmb_gl_xyz(rows[2 * count + i]), 0);
        state->grips[i] = rows[2 * count + i].w;
    }
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    return true;
}

static bool read_body(void *handle, lmb_offload_state *state, lmb_error *error) {
    lmb_gl_body *body = handle;
    lmb_gl_compute_enter(body->compute);
    return lmb_gl_compute_leave(body->compute, fetch_state(body, state, error), error);
}

typedef struct sum_set {
    lmb_vec4 columns[4];
} sum_set;

/* shaders/sums.glsl writes moments and tallies in the order of their fields. */
static bool fetch_summary(const lmb_gl_body *body, lmb_offload_summary *summary, lmb_error *error) {
    size_t set_count = LMB_GL_EXTREMES_SET + 1 + (size_t)body->block.collider_count;
    const sum_set *sets =
        map_to_read(body, LMB_GL_WORDS, LMB_GL_SUMS_AT * sizeof(float), set_count * sizeof *sets, error);
    if (!sets) return false;
    const lmb_vec4 *extremes = sets[LMB_GL_EXTREMES_SET].columns;
    *summary = (lmb_offload_summary){.bounds = {lmb_v3_scale(lmb_gl_xyz(extremes[1]), -1), lmb_gl_xyz(extremes[0])},
                                     .top_speed = extremes[0].w,
                                     .furthest_move = extremes[1].w,
                                     .squeeze = extremes[2].x,
                                     .wobble_energy = extremes[3].x};
    memcpy(&summary->by_mass, &sets[0], sizeof summary->by_mass);
    memcpy(&summary->by_grip, &sets[1], sizeof summary->by_grip);
    memcpy(&summary->by_pin, &sets[2], sizeof summary->by_pin);
    for (uint32_t n = 0; n < body->block.collider_count; n++)
        memcpy(&summary->tallies[n], &sets[LMB_GL_EXTREMES_SET + 1 + n], sizeof *summary->tallies);
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    return true;
}

static bool summarize_body(void *handle, lmb_offload_summary *summary, lmb_error *error) {
    lmb_gl_body *body = handle;
    lmb_gl_compute_enter(body->compute);
    return lmb_gl_compute_leave(body->compute, fetch_summary(body, summary, error), error);
}

lmb_offload lmb_gl_offload_for(lmb_compute *compute, bool read_back) {
    return (lmb_offload){compute,    read_back,        open_body,      close_body,
                         write_body, lmb_gl_body_step, summarize_body, read_body};
}
