/* Writes a body's vertices into a caller's buffer. */
#include "gl/compute/compute.h"

#include <string.h>

enum { STREAM_COUNT = 3 };

static const size_t WIDTHS[STREAM_COUNT] = {sizeof(lmb_vec3), sizeof(lmb_vec3), sizeof(lmb_vec4)};

typedef struct request {
    GLuint buffer;
    lmb_buffer_stream streams[STREAM_COUNT];
    uint32_t first, count, body_count;
    float fraction;
    size_t start, end; /* The bytes that it reaches. */
} request;

static bool check_streams(request *job, lmb_error *error) {
    static const char *const names[STREAM_COUNT] = {"positions", "normals", "tangents"};
    GLint64 size = 0;
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, job->buffer);
    glGetBufferParameteri64v(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_SIZE, &size);
    job->start = (size_t)size;
    for (int s = 0; s < STREAM_COUNT; s++) {
        lmb_buffer_stream stream = job->streams[s];
        if (!stream.stride) continue;
        if (stream.offset % 4 || stream.stride % 4 || stream.stride < WIDTHS[s])
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                            "lmb_vertex_buffer_desc.%s has offset %zu and stride %u; expected multiples of 4, and a "
                            "stride of at least %zu",
                            names[s], stream.offset, stream.stride, WIDTHS[s]);
        uint64_t length = (uint64_t)(job->count - 1) * stream.stride + WIDTHS[s];
        if (length > (uint64_t)size || stream.offset > (uint64_t)size - length)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_vertex_buffer_desc.%s run past the buffer's %lld bytes",
                            names[s], (long long)size);
        if (stream.offset < job->start) job->start = stream.offset;
        if (stream.offset + length > job->end) job->end = (size_t)(stream.offset + length);
    }
    return true;
}

static bool write_on_gpu(lmb_gl_body *body, const request *job, lmb_error *error) {
    lmb_compute *compute = body->compute;
    lmb_gl_body_block *block = &body->block;
    size_t start = job->start - job->start % compute->storage_alignment;
    if (!lmb_gl_check_storage(compute, "vertices", job->end - start, error)) return false;
    for (int s = 0; s < STREAM_COUNT; s++) {
        block->stream_offsets[s] = (uint32_t)((job->streams[s].offset - start) / 4);
        block->stream_strides[s] = job->streams[s].stride / 4;
    }
    block->blend = job->fraction;
    lmb_gl_body_bind(body);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, LMB_GL_WORDS, job->buffer, (GLintptr)start,
                      (GLsizeiptr)(job->end - start));
    /* Without this, a shader's stores may overtake draws that are still fetching the last frame's vertices. */
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    if (block->tetrahedra_at && body->gradient_blend != job->fraction &&
        !lmb_gl_run_pass(compute, (lmb_gl_pass){LMB_GL_AVERAGE_GRADIENTS, 0, block->particle_count, 0}, 0, error))
        return false;
    body->gradient_blend = job->fraction;
    if (!lmb_gl_run_pass(compute, (lmb_gl_pass){LMB_GL_WRITE_VERTICES, job->first, job->first + job->count, 0}, 0,
                         error))
        return false;
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    return true;
}

typedef struct vertex {
    float streams[STREAM_COUNT][4];
} vertex;

static bool upload(lmb_compute *compute, const vertex *vertices, const request *job, lmb_error *error) {
    char *bytes = lmb_gl_map_storage(job->start, job->end - job->start, GL_MAP_WRITE_BIT, error);
    if (!bytes) return false;
    for (int s = 0; s < STREAM_COUNT; s++) {
        lmb_buffer_stream stream = job->streams[s];
        for (size_t v = 0; stream.stride && v < job->count; v++)
            memcpy(bytes + (stream.offset - job->start) + v * stream.stride, vertices[job->first + v].streams[s],
                   WIDTHS[s]);
    }
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    compute->stats.uploaded_bytes += job->end - job->start;
    return true;
}

static const vertex *work_out(lmb_compute *compute, lmb_world *world, lmb_body_id id, const request *job,
                              lmb_error *error) {
    vertex *all = lmb_gl_scratch_reserve(&compute->vertices, compute->context, job->body_count, sizeof *all, error);
    if (!all) return NULL;
    memset(all, 0, job->body_count * sizeof *all);
    lmb_vertex_streams streams = {
        .positions = all->streams[0], .normals = all->streams[1], .tangents = all->streams[2]};
    streams.position_stride = streams.normal_stride = streams.tangent_stride = sizeof *all;
    return lmb_body_vertices(world, id, job->fraction, &streams, job->body_count, error) ? all : NULL;
}

static bool check_request(const lmb_world *world, lmb_body_id id, request *job, lmb_error *error) {
    const lmb_rest_shape *shape = lmb_body_data(world, id).shape;
    if (!shape) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the body's id is stale or from another world");
    if (!(job->fraction >= 0 && job->fraction <= 1))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "fraction is %g; expected 0 to 1", job->fraction);
    if (!glIsBuffer(job->buffer))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_vertex_buffer_desc.buffer is %u, which names no buffer",
                        job->buffer);
    job->body_count = lmb_rest_shape_data(shape)->vertex_count;
    if (job->first >= job->body_count || job->count > job->body_count - job->first)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_vertex_buffer_desc asks for %u vertices from number %u, of %u",
                        job->count, job->first, job->body_count);
    if (!job->count) job->count = job->body_count - job->first;
    return true;
}

bool lmb_compute_vertices(lmb_compute *compute, lmb_world *world, lmb_body_id id, float fraction,
                          const lmb_vertex_buffer_desc *out, lmb_error *error) {
    if (!compute || !world || !out)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_compute_vertices needs a solver, a world and a buffer");
    request job = {out->buffer,
                   {out->positions, out->normals, out->tangents},
                   out->first_vertex,
                   out->vertex_count,
                   .fraction = fraction};
    if (!check_request(world, id, &job, error)) return false;
    lmb_gl_body *body = lmb_gl_compute_of(world) == compute ? lmb_body_offload_handle(world, id) : NULL;
    const vertex *on_cpu = body ? NULL : work_out(compute, world, id, &job, error);
    if (!body && !on_cpu) return false;
    lmb_gl_compute_enter(compute);
    bool done = check_streams(&job, error) &&
                (!job.end || (body ? write_on_gpu(body, &job, error) : upload(compute, on_cpu, &job, error)));
    return lmb_gl_compute_leave(compute, done, error);
}
