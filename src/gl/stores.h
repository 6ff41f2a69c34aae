/* GPU memory for mesh content, and the accounts of it. A store is a buffer, or a table: an integer texture that a
 * shader reads as one long array, since OpenGL ES 3.0 has no other way to index that much. */
#ifndef LIMBER_GL_STORES_H
#define LIMBER_GL_STORES_H

#include <epoxy/gl.h>
#include <limber/support.h>

/* The value is a table's 32-bit words per texel. */
typedef enum lmb_gl_store_kind {
    LMB_GL_INDEX_BUFFER = -1,
    LMB_GL_VERTEX_BUFFER = 0,
    LMB_GL_TABLE_OF_WORDS = 1,
    LMB_GL_TABLE_OF_PAIRS = 2,
    LMB_GL_TABLE_OF_QUADS = 4
} lmb_gl_store_kind;

typedef struct lmb_gl_store {
    lmb_gl_store_kind kind;
    GLuint name; /* 0 while it is not on the GPU. */
    size_t size;
    /* Content that took work to derive waits here until it is sent, and stays if it is unbuffered. */
    void *staged;
    bool passing; /* It is on the GPU for this call alone. */
    struct lmb_gl_store *next_passing;
} lmb_gl_store;

typedef struct lmb_gl_stores {
    const lmb_context *context;
    bool drawing; /* Unbuffered content is sent only while this is set. */
    lmb_gl_store *passing;
    uint64_t buffer_bytes, uploaded_bytes, streamed_bytes;
} lmb_gl_stores;

static inline bool lmb_gl_store_is_empty(const lmb_gl_store *store) { return !store->name && !store->staged; }
void lmb_gl_store_clear(lmb_gl_stores *stores, lmb_gl_store *store);

/* Binds a buffer with room for `size` bytes, for the caller to fill. */
void lmb_gl_store_open(lmb_gl_stores *stores, lmb_gl_store *store, lmb_gl_store_kind kind, size_t size,
                       bool unbuffered);
/* Replaces the store's content with that many zeroed words, for the caller to fill and then send. */
uint32_t *lmb_gl_store_stage(lmb_gl_stores *stores, lmb_gl_store *store, lmb_gl_store_kind kind, uint64_t words,
                             lmb_error *error);
/* Puts staged content on the GPU, unless it is there. */
bool lmb_gl_store_send(lmb_gl_stores *stores, lmb_gl_store *store, bool unbuffered, lmb_error *error);
/* Takes unbuffered content off the GPU again, and clears `drawing`. */
void lmb_gl_stores_finish(lmb_gl_stores *stores);

/* Makes the texture if `*name` is 0. Its width is a power of two. */
bool lmb_gl_table_upload(GLuint *name, lmb_gl_store_kind kind, const void *texels, size_t size, lmb_error *error);

#endif
