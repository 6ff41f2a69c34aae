/* The compute shaders, each compiled when it is first needed. */
#include "gl/compute/compute.h"
#include "gl/programs.h"

#include <shader_text.h>
#include <stdio.h>

enum { MOST_FILES = 6 };

/* A kernel that ends in `glsl_each` calls the function of its name for every item. */
static const struct {
    const char *name, *files[MOST_FILES];
} kernels[LMB_GL_KERNEL_COUNT] = {
    [LMB_GL_ADVANCE] = {"advance", {glsl_motion, glsl_each}},
    [LMB_GL_SOLVE_BENDS] = {"solve_bend", {glsl_modes, glsl_constraints, glsl_each}},
    [LMB_GL_SOLVE_EDGES] = {"solve_edge", {glsl_modes, glsl_constraints, glsl_each}},
    [LMB_GL_SOLVE_BLOCKS] = {"solve_block", {glsl_modes, glsl_constraints, glsl_each}},
    [LMB_GL_SOLVE_SPOKES] = {"solve_spokes", {glsl_modes, glsl_constraints, glsl_each}},
    [LMB_GL_SOLVE_CORE] = {"solve_core", {glsl_modes, glsl_constraints, glsl_each}},
    [LMB_GL_FLATTEN] = {"flatten", {glsl_motion, glsl_each}},
    [LMB_GL_MEET_COLLIDERS] = {"meet_colliders", {glsl_contact, glsl_each}},
    [LMB_GL_RELEASE_BENDS] = {"release_bends", {glsl_motion, glsl_each}},
    [LMB_GL_SUBSTEP] = {"substep", {glsl_motion, glsl_modes, glsl_constraints, glsl_contact, glsl_substep}},
    [LMB_GL_MOVE_ORIGIN] = {"move_origin", {glsl_motion, glsl_each}},
    [LMB_GL_START] = {"start", {glsl_motion, glsl_each}},
    [LMB_GL_FINISH] = {"finish", {glsl_motion, glsl_each}},
    [LMB_GL_SWING] = {"swing_on", {glsl_dent, glsl_each}},
    [LMB_GL_PRESS] = {"press", {glsl_dent, glsl_each}},
    [LMB_GL_FIND_DEEPEST] = {"find_deepest", {glsl_dent, glsl_each}},
    [LMB_GL_FIT_BLOW] = {"fit_blow", {glsl_dent, glsl_each}},
    [LMB_GL_LAND_BLOW] = {"land_blow", {glsl_dent, glsl_each}},
    [LMB_GL_PLACE_DENT] = {"place_dent", {glsl_dent, glsl_each}},
    [LMB_GL_SUM_PARTS] = {"sum_parts", {glsl_modes, glsl_dent, glsl_sums, glsl_sum_parts}},
    [LMB_GL_FOLD] = {"fold", {glsl_modes, glsl_dent, glsl_sums, glsl_each}},
    [LMB_GL_AVERAGE_GRADIENTS] = {"average_gradient", {glsl_embed, glsl_each}},
    [LMB_GL_WRITE_VERTICES] = {"write_vertex", {glsl_embed, glsl_each}},
};

static GLuint build(lmb_gl_kernel kernel, lmb_error *error) {
    char start[400];
    snprintf(start, sizeof start,
             "#version %s\n#define GROUP_SIZE %d\n#define MOST_COLLIDERS %d\n#define EXTREMES_SET %du\n"
             "#define VOLUME_SET %du\n#define SUMS_AT %du\n#define PARTS_AT %du\n#define SHARED %s\n#define EACH %s\n",
             epoxy_is_desktop_gl() ? "430 core" : "310 es", LMB_GL_GROUP_SIZE, LMB_OFFLOAD_MOST_COLLIDERS,
             LMB_GL_EXTREMES_SET, LMB_GL_VOLUME_SET, LMB_GL_SUMS_AT, LMB_GL_PARTS_AT,
             kernel == LMB_GL_SUBSTEP ? "coherent" : "restrict", kernels[kernel].name);
    const char *texts[3 + MOST_FILES] = {start, glsl_body, glsl_colliders};
    GLsizei count = 3;
    for (const char *const *file = kernels[kernel].files; *file; file++) texts[count++] = *file;
    GLuint program = glCreateProgram();
    if (lmb_gl_attach(program, GL_COMPUTE_SHADER, texts, count, error) && lmb_gl_link(program, error)) return program;
    glDeleteProgram(program);
    lmb_error_prefix(error, "the OpenGL driver refused the %s shader", kernels[kernel].name);
    return 0;
}

void lmb_gl_body_bind(const lmb_gl_body *body) {
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, body->compute->block);
    glBufferData(GL_UNIFORM_BUFFER, sizeof body->block, &body->block, GL_STREAM_DRAW);
    for (GLuint index = 0; index < LMB_GL_STORAGE_COUNT; index++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, body->buffers[index]);
}

bool lmb_gl_dispatch(lmb_compute *compute, lmb_gl_pass pass, uint32_t which, uint32_t groups_across,
                     uint32_t groups_down, lmb_error *error) {
    GLuint *program = &compute->programs[pass.kernel];
    if (!*program) *program = build(pass.kernel, error);
    if (!*program) return false;
    if (compute->program_in_use != *program) glUseProgram(*program);
    compute->program_in_use = *program;
    glUniform3ui(0, pass.first, pass.end, which);
    glDispatchCompute(groups_across, groups_down, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    compute->stats.dispatches++;
    return true;
}

bool lmb_gl_run_pass(lmb_compute *compute, lmb_gl_pass pass, uint32_t which, lmb_error *error) {
    uint32_t groups = (pass.end - pass.first + LMB_GL_GROUP_SIZE - 1) / LMB_GL_GROUP_SIZE;
    return lmb_gl_dispatch(compute, pass, which, groups < LMB_GL_MOST_GROUPS ? groups : LMB_GL_MOST_GROUPS, 1, error);
}
