/* What a shader needs to deform each of a frame's parts: its sections' bones, and its morph targets that have weight.
 * They are gathered once and sent together, for every pass to use. */
#ifndef LIMBER_GL_POSES_H
#define LIMBER_GL_POSES_H

#include "gl/mesh_cache.h"
#include "gl/programs.h"

#include <limber/gl.h>

typedef struct lmb_gl_pose {
    const struct lmb_gl_poses *owner;
    uint32_t features; /* 0 if the shader has nothing to do. */
    lmb_gl_skin *skin; /* NULL if it is not skinned. */
    bool mirrored;     /* By its joints. */
    GLuint targets;
    size_t first_block; /* In `offsets`, which has one for each section. */
} lmb_gl_pose;

typedef struct lmb_gl_poses {
    const lmb_context *context;
    const lmb_graph *graph; /* That this frame's parts are in. */
    size_t alignment, block_sizes[LMB_GL_FORM_COUNT];
    lmb_gl_pile blocks, offsets, active;
    lmb_gl_scratch bones;
    GLuint block_buffer, active_table;
} lmb_gl_poses;

/* Settles the bone budgets from the desc and the GL context's limits. */
bool lmb_gl_poses_init(lmb_gl_poses *poses, const lmb_renderer_desc *desc, uint32_t budgets[LMB_GL_FORM_COUNT],
                       lmb_error *error);
void lmb_gl_poses_clear(lmb_gl_poses *poses);

void lmb_gl_poses_begin(lmb_gl_poses *poses, const lmb_graph *graph);
bool lmb_gl_poses_add(lmb_gl_poses *poses, lmb_gl_mesh *copy, const lmb_vertices *part, lmb_gl_pose *pose,
                      lmb_error *error);
bool lmb_gl_poses_send(lmb_gl_poses *poses, lmb_error *error);
void lmb_gl_pose_bind(const lmb_gl_pose *pose, uint32_t section);

#endif
