/* The solver, for the files that make it up. */
#ifndef LIMBER_GL_COMPUTE_COMPUTE_H
#define LIMBER_GL_COMPUTE_COMPUTE_H

#include "gl/cache.h"
#include "gl/compute/block.h"
#include "gl/state.h"

#include <limber/gl_compute.h>
#include <limber/support.h>

/* A program each. shaders/substep.glsl knows the first nine by number. */
typedef enum lmb_gl_kernel {
    LMB_GL_ADVANCE,
    LMB_GL_SOLVE_BENDS,
    LMB_GL_SOLVE_EDGES,
    LMB_GL_SOLVE_BLOCKS,
    LMB_GL_SOLVE_SPOKES,
    LMB_GL_SOLVE_CORE,
    LMB_GL_FLATTEN,
    LMB_GL_MEET_COLLIDERS,
    LMB_GL_RELEASE_BENDS,
    LMB_GL_SUBSTEP,
    LMB_GL_MOVE_ORIGIN,
    LMB_GL_START,
    LMB_GL_FINISH,
    LMB_GL_SWING,
    LMB_GL_PRESS,
    LMB_GL_FIND_DEEPEST,
    LMB_GL_FIT_BLOW,
    LMB_GL_LAND_BLOW,
    LMB_GL_PLACE_DENT,
    LMB_GL_SUM_PARTS,
    LMB_GL_FOLD,
    LMB_GL_AVERAGE_GRADIENTS,
    LMB_GL_WRITE_VERTICES,
    LMB_GL_KERNEL_COUNT
} lmb_gl_kernel;

/* All of the host's state that the solver changes. */
typedef struct lmb_gl_host {
    GLint program, uniform_buffer, storage_buffer;
    lmb_gl_range block, storage[LMB_GL_STORAGE_COUNT];
    bool was_recording;
} lmb_gl_host;

struct lmb_compute {
    const lmb_context *context;
    lmb_offload offload;
    lmb_compute_stats stats;
    GLuint programs[LMB_GL_KERNEL_COUNT], program_in_use, block;
    size_t largest_storage, storage_alignment;
    lmb_gl_host host;
    lmb_gl_scratch vertices; /* Of a body that is on the CPU. */
};

/* One row of the table: some items of one kernel, which share no particle. */
typedef struct lmb_gl_pass {
    uint32_t kernel, first, end, unused;
} lmb_gl_pass;

typedef struct lmb_gl_body {
    lmb_compute *compute;
    const lmb_rest_shape_view *shape;
    GLuint buffers[LMB_GL_STORAGE_COUNT];
    uint32_t collider_room; /* In its contacts. */
    float gradient_blend;   /* That its gradients are for, or -1. */
    lmb_gl_body_block block;
    uint32_t pass_count, free_pass_count; /* Of a substep, and of one with no colliders. */
    uint32_t hold_pass_count;             /* The first ones, which only a substep that starts a hold of bends takes. */
    lmb_gl_pass passes[];
} lmb_gl_body;

/* compute.c */

/* The world's solver, if it is limber-gl's. */
lmb_compute *lmb_gl_compute_of(const lmb_world *world);
/* All GL work is done between these two. They may be called while the renderer has borrowed the context. */
void lmb_gl_compute_enter(lmb_compute *compute);
bool lmb_gl_compute_leave(lmb_compute *compute, bool done, lmb_error *error);
/* Refuses more bytes than a shader can reach. `what` names them. */
bool lmb_gl_check_storage(const lmb_compute *compute, const char *what, uint64_t size, lmb_error *error);

/* kernels.c */

/* Sends the body's block and binds its buffers. */
void lmb_gl_body_bind(const lmb_gl_body *body);
/* Each compiles the kernel if need be, and orders later dispatches after this one. */
bool lmb_gl_dispatch(lmb_compute *compute, lmb_gl_pass pass, uint32_t which, uint32_t groups_across,
                     uint32_t groups_down, lmb_error *error);
/* With an invocation for each item. `which` is the substep or collider. */
bool lmb_gl_run_pass(lmb_compute *compute, lmb_gl_pass pass, uint32_t which, lmb_error *error);

/* table.c: fills the table, and the block's part that describes it. */
bool lmb_gl_send_table(lmb_gl_body *body, const lmb_offload_body *from, lmb_error *error);

/* step.c */

/* Of the bound body. */
bool lmb_gl_take_sums(const lmb_gl_body *body, uint32_t first_set, uint32_t end, lmb_error *error);
bool lmb_gl_body_step(void *handle, const lmb_offload_step *step, lmb_error *error);

/* body.c: the rest of `lmb_offload`. */
lmb_offload lmb_gl_offload_for(lmb_compute *compute, bool read_back);
/* Gives one of its buffers that many bytes, and leaves it bound to GL_SHADER_STORAGE_BUFFER. */
bool lmb_gl_body_reserve(const lmb_gl_body *body, lmb_gl_storage storage, uint64_t size, lmb_error *error);
void lmb_gl_upload(lmb_compute *compute, size_t offset, const void *bytes, size_t size);
/* Of the buffer that is bound there, once the shaders have written it. NULL on failure. */
void *lmb_gl_map_storage(size_t offset, size_t size, GLbitfield access, lmb_error *error);

#endif
