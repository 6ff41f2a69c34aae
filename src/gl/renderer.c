#include "gl/renderer.h"

void lmb_gl_enter(lmb_renderer *renderer) {
    lmb_gl_check_driver(NULL); /* Whatever the host left is not ours. */
    lmb_gl_state_borrow(&renderer->state);
}

bool lmb_gl_leave(lmb_renderer *renderer, bool done, lmb_error *error) {
    lmb_gl_stores_finish(&renderer->items.meshes.stores);
    lmb_gl_state_return(&renderer->state);
    return lmb_gl_check_driver(done ? error : NULL) && done;
}

lmb_renderer *lmb_renderer_create(const lmb_renderer_desc *desc, lmb_error *error) {
    const lmb_context *context = desc ? desc->context : NULL;
    if (!lmb_gl_check_version(33, 30, "OpenGL 3.3 or ES 3.0", error)) return NULL;
    lmb_renderer *renderer = lmb_allocate(context, 1, sizeof *renderer, error);
    if (!renderer) return NULL;
    renderer->context = renderer->programs.arena.context = renderer->bins.context = context;
    lmb_gl_state_init(&renderer->state);
    lmb_gl_enter(renderer);
    lmb_gl_overlays_init(&renderer->overlays, context);
    lmb_gl_shadows_init(&renderer->shadows);
    bool done = lmb_gl_items_init(&renderer->items, desc ? desc : &(lmb_renderer_desc){0}, &renderer->programs, error);
    if (lmb_gl_leave(renderer, done, error)) return renderer;
    lmb_renderer_destroy(renderer);
    return NULL;
}

void lmb_renderer_destroy(lmb_renderer *renderer) {
    if (!renderer) return;
    lmb_gl_enter(renderer);
    lmb_gl_picture_destroy(&renderer->picture);
    lmb_gl_overlays_clear(&renderer->overlays);
    lmb_gl_shadows_clear(&renderer->shadows);
    lmb_gl_bins_clear(&renderer->bins);
    lmb_gl_items_clear(&renderer->items);
    lmb_gl_programs_clear(&renderer->programs);
    lmb_gl_leave(renderer, true, NULL);
    lmb_gl_state_clear(&renderer->state);
    lmb_free(renderer->context, renderer);
}

static bool is_finite(lmb_vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

static bool check_view(const lmb_view_desc *view, lmb_error *error) {
    lmb_vec3 sight = lmb_v3_sub(view->camera.target, view->camera.position);
    if (view->width == 0 || view->height == 0)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_view_desc.width and height are %ux%u; expected at least 1x1",
                        view->width, view->height);
    if (!lmb_bounds_is_empty(view->subject) && !is_finite(lmb_v3_sub(view->subject.max, view->subject.min)))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_view_desc.subject is not finite");
    if (!is_finite(sight) || (sight.x == 0 && sight.y == 0 && sight.z == 0))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_camera.position and target must be finite and apart");
    if (!(view->camera.field_of_view > 0 && view->camera.field_of_view < LMB_PI))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_camera.field_of_view is %g; expected radians between 0 and pi",
                        view->camera.field_of_view);
    return view->overlays < 2 * LMB_OVERLAY_COLLIDERS ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_view_desc.overlays is 0x%X; expected any of lmb_overlay",
                    view->overlays);
}

static bool draw_picture(lmb_renderer *renderer, const lmb_stage *stage, const lmb_view_desc *view, lmb_error *error) {
    if (!check_view(view, error) || !lmb_gl_picture_resize(&renderer->picture, view->width, view->height, error))
        return false;
    const lmb_world *world = lmb_stage_world(stage);
    lmb_gl_studio studio = lmb_gl_studio_for(view, stage);
    lmb_gl_frame frame = {&studio, &renderer->items, &renderer->programs, &renderer->shadows, &renderer->bins, error};
    if (!lmb_gl_items_collect(&renderer->items, stage, &studio, error) ||
        !lmb_gl_draw_frame(&frame, world, renderer->picture.samples) ||
        !lmb_gl_overlays_draw(&renderer->overlays, &frame, stage, view->overlays, renderer->picture.samples))
        return false;
    lmb_gl_picture_resolve(&renderer->picture);
    return lmb_gl_check_driver(error);
}

bool lmb_renderer_capture(lmb_renderer *renderer, const lmb_stage *stage, const lmb_view_desc *view, uint8_t *pixels,
                          lmb_error *error) {
    if (!renderer || !stage || !view || !pixels)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_renderer_capture needs a renderer, a stage, a view and pixels");
    lmb_gl_enter(renderer);
    bool done = draw_picture(renderer, stage, view, error);
    if (done) lmb_gl_picture_read(&renderer->picture, pixels);
    return lmb_gl_leave(renderer, done, error);
}

static bool check_framebuffer(lmb_error *error) {
    GLenum status = glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status == GL_FRAMEBUFFER_UNDEFINED)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                        "the context has no window to draw into; bind a framebuffer, or call lmb_renderer_capture");
    return status == GL_FRAMEBUFFER_COMPLETE ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the draw framebuffer is incomplete (status 0x%04X)", status);
}

/* OpenGL can be told to store what a shader writes as it is. OpenGL ES encodes it if the framebuffer is sRGB. */
static bool framebuffer_encodes(const lmb_gl_state *state) {
    if (state->has & LMB_GL_HAS_DESKTOP) {
        glDisable(GL_FRAMEBUFFER_SRGB);
        return false;
    }
    GLenum attachment = (GLenum)lmb_gl_integer(GL_DRAW_BUFFER0);
    GLint type = GL_NONE, encoding = GL_LINEAR;
    if (attachment != GL_NONE)
        glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
                                              &type);
    if (type != GL_NONE)
        glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
                                              &encoding);
    return encoding == GL_SRGB;
}

/* Drawn, since a blit cannot write to multisampled pixels and drivers disagree on what it does to sRGB. */
static bool show_picture(lmb_renderer *renderer, lmb_error *error) {
    const lmb_gl_state *state = &renderer->state;
    const lmb_gl_map *picture = &renderer->picture.resolved;
    const GLfloat *corner = state->raster.viewports[0].box;
    if (!lmb_gl_program_use(&renderer->programs, LMB_GL_SHOW_SHADER, 0, error)) return false;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    glViewport((GLint)corner[0], (GLint)corner[1], picture->target.width, picture->target.height);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    lmb_gl_pass_block pass = {.target_encodes = framebuffer_encodes(state) ? 1.0f : 0.0f};
    lmb_gl_block_set(&renderer->programs, LMB_GL_PASS, &pass, sizeof pass);
    lmb_gl_texture_bind(LMB_TEXTURE_COLOR, (lmb_gl_texture){picture->texture, 0});
    lmb_gl_draw_without_arrays(GL_TRIANGLES, 3);
    return true;
}

bool lmb_renderer_draw(lmb_renderer *renderer, const lmb_stage *stage, const lmb_view_desc *view, lmb_error *error) {
    if (!renderer || !stage || !view)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_renderer_draw needs a renderer, a stage and a view");
    lmb_gl_enter(renderer);
    bool done = check_framebuffer(error) && draw_picture(renderer, stage, view, error) && show_picture(renderer, error);
    return lmb_gl_leave(renderer, done, error);
}
