/* limber-gl: draws a stage with OpenGL 3.3 or OpenGL ES 3.0, in the host's context or with no display at all. */
#ifndef LIMBER_GL_H
#define LIMBER_GL_H

#include <limber/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A GL context with no window, through EGL. */
typedef struct lmb_headless lmb_headless;

/** Makes one, on a GPU if there is one, and makes it current on this thread. To keep Mesa from printing, it sets
 *  EGL_LOG_LEVEL in the environment unless that is set already. */
LMB_API lmb_headless *lmb_headless_create(const lmb_context *context, lmb_error *error);
LMB_API void lmb_headless_destroy(lmb_headless *headless);

typedef struct lmb_camera {
    lmb_vec3 position, target; /**< Up is +y. */
    float field_of_view;       /**< Vertical, in radians. */
} lmb_camera;

/** A three-quarter view from the front (+z) that shows all of `bounds` in a picture `aspect` times as wide as high.
 *  Empty bounds or a single point are framed as a unit box. */
LMB_API lmb_camera lmb_camera_framing(lmb_bounds bounds, float aspect);

/** Holds shaders, targets, and GPU copies of the meshes and images it has drawn. It belongs to the GL context that was
 *  current when it was made, which must be current for every call. It keeps a reference to each mesh and image
 *  until it draws a frame without it, so the contexts that made them must last that long. */
typedef struct lmb_renderer lmb_renderer;

typedef struct lmb_view_desc {
    uint32_t width, height;
    lmb_camera camera;
    lmb_bounds subject; /**< What shadows and depth are fitted to: the whole motion, so that they hold still. */
    /** Draw a ground under the subject. The world's colliders are always drawn, and a plane among them that faces up
     *  takes its place. */
    bool ground;
} lmb_view_desc;

LMB_API lmb_renderer *lmb_renderer_create(const lmb_context *context, lmb_error *error);
LMB_API void lmb_renderer_destroy(lmb_renderer *renderer);
/** Draws the stage and writes width × height opaque sRGB pixels, 4 bytes each, top row first. A size past
 *  the driver's limit is an error. It changes the context's GL state and does not restore it. */
LMB_API bool lmb_renderer_capture(lmb_renderer *renderer, const lmb_stage *stage, const lmb_view_desc *view,
                                  uint8_t *pixels, lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
