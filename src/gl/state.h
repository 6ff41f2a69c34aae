/* Borrows the host's GL context: notes each piece of state that the renderer depends on or changes, sets it to a known
 * value, and afterwards puts it back. docs/rendering.md lists the pieces; code that touches another must add it here.
 */
#ifndef LIMBER_GL_STATE_H
#define LIMBER_GL_STATE_H

#include "gl/blocks.h"
#include "gl/raster_state.h"

#include <limber/support.h>

enum { LMB_GL_MOST_SETTINGS = 64, LMB_GL_FEEDBACK_BINDINGS = 4 };

typedef struct lmb_gl_range {
    GLint buffer;
    GLint64 start, size;
} lmb_gl_range;

typedef struct lmb_gl_state {
    uint32_t has;
    GLuint vertex_array, feedback; /* The renderer's own. */

    /* The rest is the host's. */
    GLint settings[LMB_GL_MOST_SETTINGS];
    GLint program, host_vertex_array, draw_framebuffer, read_framebuffer, renderbuffer, active_texture;
    GLint textures[LMB_GL_UNIT_COUNT], samplers[LMB_GL_UNIT_COUNT];
    lmb_gl_range blocks[LMB_GL_BLOCK_COUNT], feedback_ranges[LMB_GL_FEEDBACK_BINDINGS];
    GLint host_feedback;
    bool was_recording;
    lmb_gl_raster raster;
} lmb_gl_state;

void lmb_gl_state_init(lmb_gl_state *state);
/* Only while it is not borrowing. */
void lmb_gl_state_clear(lmb_gl_state *state);
/* Leaves GL's initial settings in force, but for sRGB writes, shaders' point sizes and no dithering, with texture unit
 * 0 active and the renderer's vertex array bound. */
void lmb_gl_state_borrow(lmb_gl_state *state);
void lmb_gl_state_return(const lmb_gl_state *state);

/* Pieces of that, which the solver shares. */

lmb_gl_range lmb_gl_range_at(GLuint index, GLenum binding, GLenum start, GLenum size);
void lmb_gl_bind_range(GLenum target, GLuint index, lmb_gl_range range);
/* Pauses transform feedback, and returns whether it was recording. */
bool lmb_gl_pause_recording(void);
void lmb_gl_return_program(GLint program);

/* Of the current context. Versions are as 33 for 3.3. */
bool lmb_gl_check_version(int desktop, int embedded, const char *expected, lmb_error *error);
/* Also clears the driver's flags, of which it may hold one of each kind. */
bool lmb_gl_check_driver(lmb_error *error);

#endif
