#include "gl/stores.h"

#include "gl/blocks.h"

static void take_off_gpu(lmb_gl_stores *stores, lmb_gl_store *store) {
    if (!store->name) return;
    if (store->kind >= LMB_GL_TABLE_OF_WORDS)
        glDeleteTextures(1, &store->name);
    else
        glDeleteBuffers(1, &store->name);
    if (!store->passing) stores->buffer_bytes -= store->size;
    store->name = 0;
}

void lmb_gl_store_clear(lmb_gl_stores *stores, lmb_gl_store *store) {
    take_off_gpu(stores, store);
    lmb_free(stores->context, store->staged);
    store->staged = NULL;
}

static void let_pass(lmb_gl_stores *stores, lmb_gl_store *store) {
    if (store->passing) return;
    store->passing = true;
    store->next_passing = stores->passing;
    stores->passing = store;
}

static void account_for(lmb_gl_stores *stores, lmb_gl_store *store, bool unbuffered) {
    if (unbuffered) {
        stores->streamed_bytes += store->size;
        let_pass(stores, store);
        return;
    }
    stores->buffer_bytes += store->size;
    stores->uploaded_bytes += store->size;
}

static void upload_buffer(lmb_gl_store *store, bool unbuffered) {
    GLenum target = store->kind == LMB_GL_INDEX_BUFFER ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER;
    glGenBuffers(1, &store->name);
    glBindBuffer(target, store->name);
    glBufferData(target, (GLsizeiptr)store->size, store->staged, unbuffered ? GL_STREAM_DRAW : GL_STATIC_DRAW);
}

void lmb_gl_store_open(lmb_gl_stores *stores, lmb_gl_store *store, lmb_gl_store_kind kind, size_t size,
                       bool unbuffered) {
    lmb_gl_store_clear(stores, store);
    store->kind = kind;
    store->size = size;
    upload_buffer(store, unbuffered);
    account_for(stores, store, unbuffered);
}

uint32_t *lmb_gl_store_stage(lmb_gl_stores *stores, lmb_gl_store *store, lmb_gl_store_kind kind, uint64_t words,
                             lmb_error *error) {
    if (words > INT32_MAX) {
        lmb_error_set(error, LMB_ERROR_LIMIT, "%.0f numbers are more than OpenGL can index", (double)words);
        return NULL;
    }
    lmb_gl_store_clear(stores, store);
    store->kind = kind;
    store->size = (size_t)words * sizeof(uint32_t);
    return store->staged = lmb_allocate(stores->context, (size_t)words, sizeof(uint32_t), error);
}

bool lmb_gl_store_send(lmb_gl_stores *stores, lmb_gl_store *store, bool unbuffered, lmb_error *error) {
    if (store->name && unbuffered && !store->passing) {
        stores->buffer_bytes -= store->size;
        let_pass(stores, store);
    }
    if (store->name || (unbuffered && !stores->drawing)) return true;
    if (store->kind < LMB_GL_TABLE_OF_WORDS)
        upload_buffer(store, unbuffered);
    else if (!lmb_gl_table_upload(&store->name, store->kind, store->staged, store->size, error))
        return false;
    account_for(stores, store, unbuffered);
    if (unbuffered) return true;
    lmb_free(stores->context, store->staged);
    store->staged = NULL;
    return true;
}

void lmb_gl_stores_finish(lmb_gl_stores *stores) {
    for (; stores->passing; stores->passing = stores->passing->next_passing) {
        take_off_gpu(stores, stores->passing);
        stores->passing->passing = false;
    }
    stores->drawing = false;
}

bool lmb_gl_table_upload(GLuint *name, lmb_gl_store_kind kind, const void *texels, size_t size, lmb_error *error) {
    static const GLint stored[] = {[1] = GL_R32UI, [2] = GL_RG32UI, [4] = GL_RGBA32UI};
    static const GLenum given[] = {[1] = GL_RED_INTEGER, [2] = GL_RG_INTEGER, [4] = GL_RGBA_INTEGER};
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    size_t texel_size = (size_t)kind * sizeof(uint32_t), count = size / texel_size, width = 1;
    while (width * width < count) width *= 2;
    if (width > (size_t)limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "%zu bytes do not fit this OpenGL driver's textures of %d a side", size,
                        limit);
    if (!*name) glGenTextures(1, name);
    GLsizei rows = (GLsizei)(count / width), rest = (GLsizei)(count % width);
    glActiveTexture(GL_TEXTURE0 + LMB_GL_TARGET_UNIT);
    glBindTexture(GL_TEXTURE_2D, *name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, stored[kind], (GLsizei)width, rows + (rest || !rows), 0, given[kind],
                 GL_UNSIGNED_INT, NULL);
    if (rows) glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)width, rows, given[kind], GL_UNSIGNED_INT, texels);
    if (rest)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, rest, 1, given[kind], GL_UNSIGNED_INT,
                        (const char *)texels + (size_t)rows * width * texel_size);
    return true;
}
