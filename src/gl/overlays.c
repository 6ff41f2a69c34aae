#include "gl/overlays.h"

#include "gl/passes.h"

void lmb_gl_overlays_init(lmb_gl_overlays *overlays, const lmb_context *context) {
    overlays->context = context;
    overlays->cages = lmb_gl_cage_cache(context);
}

void lmb_gl_overlays_clear(lmb_gl_overlays *overlays) {
    lmb_gl_strokes_clear(&overlays->strokes);
    lmb_gl_cache_clear(&overlays->cages);
    lmb_free(overlays->context, overlays->joints.items);
}

static bool draw_strokes(lmb_gl_overlays *overlays, const lmb_gl_frame *frame, const lmb_stage *stage, uint32_t wanted,
                         lmb_gl_target target) {
    if (!lmb_gl_strokes_begin(&overlays->strokes, frame, target)) return false;
    if (wanted & LMB_OVERLAY_COLLIDERS) lmb_gl_stroke_colliders(&overlays->strokes, lmb_stage_world(stage));
    bool drawn = (!(wanted & LMB_OVERLAY_CAGE) || lmb_gl_stroke_cages(overlays, stage)) &&
                 (!(wanted & LMB_OVERLAY_SKELETON) || lmb_gl_stroke_skeletons(overlays, stage));
    lmb_gl_strokes_end(&overlays->strokes);
    return drawn;
}

bool lmb_gl_overlays_draw(lmb_gl_overlays *overlays, const lmb_gl_frame *frame, const lmb_stage *stage, uint32_t wanted,
                          lmb_gl_target target) {
    uint32_t stroked = wanted & ~(uint32_t)LMB_OVERLAY_WIREFRAME;
    bool drawn = (!(wanted & LMB_OVERLAY_WIREFRAME) || lmb_gl_draw_wireframes(frame, target)) &&
                 (!stroked || draw_strokes(overlays, frame, stage, stroked, target));
    lmb_gl_cache_sweep(&overlays->cages);
    return drawn;
}
