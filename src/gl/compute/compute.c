/* The solver's life, and its care of the host's GL context. */
#include "gl/compute/compute.h"

#include <string.h>

static bool check_context(lmb_error *error) {
    return lmb_gl_check_version(43, 31, "OpenGL 4.3 or ES 3.1, for compute shaders", error);
}

static bool is_software(const char *driver) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SWR", "SwiftShader", "Software", "Basic Render"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(driver, names[i])) return true;
    return false;
}

lmb_compute *lmb_compute_create(const lmb_compute_desc *desc, lmb_error *error) {
    lmb_compute_desc settings = desc ? *desc : (lmb_compute_desc){0};
    lmb_compute *compute = check_context(error) ? lmb_allocate(settings.context, 1, sizeof *compute, error) : NULL;
    if (!compute) return NULL;
    compute->context = settings.context;
    compute->offload = lmb_gl_offload_for(compute, settings.read_back);
    compute->stats.driver = (const char *)glGetString(GL_RENDERER);
    compute->stats.is_software = is_software(compute->stats.driver);
    GLint64 largest = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
    /* Shaders index with 32 bits, and some drivers take that for a signed count of bytes. */
    compute->largest_storage = largest > 0 && largest < INT32_MAX ? (size_t)largest : INT32_MAX;
    compute->storage_alignment = (size_t)lmb_gl_integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    glGenBuffers(1, &compute->block);
    return compute;
}

void lmb_compute_destroy(lmb_compute *compute) {
    if (!compute) return;
    for (int kernel = 0; kernel < LMB_GL_KERNEL_COUNT; kernel++) glDeleteProgram(compute->programs[kernel]);
    glDeleteBuffers(1, &compute->block);
    lmb_free(compute->context, compute->vertices.items);
    lmb_free(compute->context, compute);
}

const lmb_offload *lmb_compute_offload(const lmb_compute *compute) { return compute ? &compute->offload : NULL; }

void lmb_compute_finish(lmb_compute *compute) {
    if (compute) glFinish();
}

lmb_compute_stats lmb_compute_statistics(const lmb_compute *compute) {
    return compute ? compute->stats : (lmb_compute_stats){.driver = ""};
}

lmb_compute *lmb_gl_compute_of(const lmb_world *world) {
    const lmb_offload *offload = lmb_world_settings(world).offload;
    return offload && offload->step == lmb_gl_body_step ? offload->user : NULL;
}

void lmb_gl_compute_enter(lmb_compute *compute) {
    lmb_gl_host *host = &compute->host;
    lmb_gl_check_driver(NULL); /* Whatever the host left is not ours. */
    host->program = lmb_gl_integer(GL_CURRENT_PROGRAM);
    host->uniform_buffer = lmb_gl_integer(GL_UNIFORM_BUFFER_BINDING);
    host->storage_buffer = lmb_gl_integer(GL_SHADER_STORAGE_BUFFER_BINDING);
    host->block = lmb_gl_range_at(0, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE);
    for (GLuint index = 0; index < LMB_GL_STORAGE_COUNT; index++)
        host->storage[index] = lmb_gl_range_at(index, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                               GL_SHADER_STORAGE_BUFFER_SIZE);
    host->was_recording = lmb_gl_pause_recording();
    compute->program_in_use = 0;
}

bool lmb_gl_compute_leave(lmb_compute *compute, bool done, lmb_error *error) {
    const lmb_gl_host *host = &compute->host;
    if (compute->program_in_use) lmb_gl_return_program(host->program);
    if (host->was_recording) glResumeTransformFeedback();
    lmb_gl_bind_range(GL_UNIFORM_BUFFER, 0, host->block);
    for (GLuint index = 0; index < LMB_GL_STORAGE_COUNT; index++)
        lmb_gl_bind_range(GL_SHADER_STORAGE_BUFFER, index, host->storage[index]);
    glBindBuffer(GL_UNIFORM_BUFFER, (GLuint)host->uniform_buffer);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)host->storage_buffer);
    return lmb_gl_check_driver(done ? error : NULL) && done;
}

bool lmb_gl_check_storage(const lmb_compute *compute, const char *what, uint64_t size, lmb_error *error) {
    return size <= compute->largest_storage ||
           LMB_FAIL(error, LMB_ERROR_LIMIT, "its %s take %llu bytes, and this driver's storage blocks hold %zu", what,
                    (unsigned long long)size, compute->largest_storage);
}
