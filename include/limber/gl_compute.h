/* limber-gl's solver: steps poke bodies, jelly and cloth in compute shaders, with OpenGL 4.3 or OpenGL ES 3.1.
 * docs/gpu.md lists what it covers, and how closely it follows the CPU. */
#ifndef LIMBER_GL_COMPUTE_H
#define LIMBER_GL_COMPUTE_H

#include <limber/soft.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Holds the shaders. It belongs to the GL context that was current when it was made, which must be current for every
 *  call on it, on the worlds that use it and on their stages. Each leaves that context's state as it found it. */
typedef struct lmb_compute lmb_compute;

typedef struct lmb_compute_desc {
    const lmb_context *context;
    /** Read every body back after each step, for code that wants vertices on the CPU throughout, as `lmb_bake` does. */
    bool read_back;
} lmb_compute_desc;

/** `desc` may be NULL. A GL context without compute shaders is `LMB_ERROR_UNSUPPORTED`. */
LMB_API lmb_compute *lmb_compute_create(const lmb_compute_desc *desc, lmb_error *error);
/** Destroy the worlds that use it first. */
LMB_API void lmb_compute_destroy(lmb_compute *compute);
/** For `lmb_world_desc.offload`. Any number of worlds may share it, on one thread. NULL for NULL. */
LMB_API const lmb_offload *lmb_compute_offload(const lmb_compute *compute);
/** Waits until the GPU has done every step so far. */
LMB_API void lmb_compute_finish(lmb_compute *compute);

/** Where one attribute goes in a buffer, as `glVertexAttribPointer` takes it. Both are multiples of 4 bytes. */
typedef struct lmb_buffer_stream {
    size_t offset;
    uint32_t stride; /**< 0 leaves the attribute out. */
} lmb_buffer_stream;

typedef struct lmb_vertex_buffer_desc {
    uint32_t buffer; /**< Your GL buffer object, with room for the streams. Its other bytes are left as they are. */
    lmb_buffer_stream positions, normals, tangents; /**< Of 3, 3 and 4 floats. What the surface lacks is zero. */
    uint32_t first_vertex;                          /**< Of the body's. It goes at each stream's offset. */
    uint32_t vertex_count;                          /**< 0 means all from there on. */
} lmb_vertex_buffer_desc;

/** `lmb_body_vertices` into a GL buffer, ready to draw from. Nothing passes through the CPU and nothing waits, unless
 *  the body is on the CPU just now; then its vertices are uploaded. */
LMB_API bool lmb_compute_vertices(lmb_compute *compute, lmb_world *world, lmb_body_id id, float fraction,
                                  const lmb_vertex_buffer_desc *out, lmb_error *error);

typedef struct lmb_compute_stats {
    const char *driver; /**< `GL_RENDERER`. */
    bool is_software;   /**< It names a driver that runs on the CPU, so its times say nothing of a GPU's. */
    /** Since it was made. Steps count once for each body. */
    uint64_t steps, dispatches, uploaded_bytes, read_bytes;
} lmb_compute_stats;

LMB_API lmb_compute_stats lmb_compute_statistics(const lmb_compute *compute);

#ifdef __cplusplus
}
#endif
#endif
