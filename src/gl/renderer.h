/* The renderer, for the files that hold its public calls. */
#ifndef LIMBER_GL_RENDERER_H
#define LIMBER_GL_RENDERER_H

#include "gl/overlays.h"
#include "gl/passes.h"
#include "gl/state.h"

struct lmb_renderer {
    const lmb_context *context;
    lmb_gl_state state;
    lmb_gl_programs programs;
    lmb_gl_items items;
    lmb_gl_shadows shadows;
    lmb_gl_bins bins;
    lmb_gl_overlays overlays;
    lmb_gl_picture picture;
};

/* Every public call does its GL work between these two, which do not nest. state.h says what is set in between. */
void lmb_gl_enter(lmb_renderer *renderer);
/* Gives the host its state back. True if the work was `done` and the driver reported no error. */
bool lmb_gl_leave(lmb_renderer *renderer, bool done, lmb_error *error);

#endif
