#include "gl/passes.h"

#include "gl/raster_state.h"

/* Where a blended surface is at least this opaque it is drawn as a solid one, so that hair and leaves hide what is
 * behind them in whatever order their faces come. */
#define BLEND_IS_SOLID_FROM 0.99f

static void set_line_width(float pixels) {
    bool is_fixed = epoxy_is_desktop_gl() && lmb_gl_integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT;
    if (!is_fixed) glLineWidth(pixels);
}

static float line_width(lmb_gl_target target, bool of_edges) {
    return of_edges ? lmb_max(1, lmb_gl_target_fineness(target)) : lmb_max(1.5f, 2 * lmb_gl_target_fineness(target));
}

static void look_through_camera(const lmb_gl_frame *frame, lmb_gl_target target) {
    lmb_gl_pass_block pass = {.to_clip = frame->studio->to_clip, .point_size = 2.5f * line_width(target, false)};
    lmb_gl_block_set(frame->programs, LMB_GL_PASS, &pass, sizeof pass);
    lmb_gl_target_bind(target);
}

static bool draw_plane(const lmb_gl_frame *frame, lmb_vec4 plane, lmb_gl_target target) {
    if (!lmb_gl_shadow_plane(frame, plane) ||
        !lmb_gl_program_use(frame->programs, LMB_GL_PLANE_SHADER, 0, frame->error))
        return false;
    look_through_camera(frame, target);
    lmb_gl_draw_without_arrays(GL_TRIANGLE_STRIP, 4);
    return true;
}

/* The floor comes last, which leaves its footprints for shading the undersides of items. */
static bool draw_planes(const lmb_gl_frame *frame, const lmb_world *world, lmb_gl_target target) {
    const lmb_gl_studio *studio = frame->studio;
    lmb_collider_desc collider;
    for (lmb_collider_id id = {0}; lmb_gl_next_collider(world, studio->blend, &id, &collider);) {
        lmb_vec4 plane;
        bool is_floor = studio->floor_collider.generation && id.index == studio->floor_collider.index;
        if (!is_floor && lmb_gl_studio_plane(studio, &collider, &plane) && !draw_plane(frame, plane, target))
            return false;
    }
    if (studio->has_floor) return draw_plane(frame, studio->floor, target);
    lmb_gl_block_set(frame->programs, LMB_GL_PLANE, &(lmb_gl_plane_block){0}, sizeof(lmb_gl_plane_block));
    return true;
}

static void choose_line_width(const lmb_gl_item *item, lmb_gl_target target) {
    if (!(item->features & LMB_GL_TRIANGLES)) set_line_width(line_width(target, item->as_edges));
}

static bool draw_solid(const lmb_gl_frame *frame, const lmb_gl_item *item) {
    bool blends = item->alpha_mode == LMB_ALPHA_BLEND;
    if (blends && item->block.color.w < BLEND_IS_SOLID_FROM) return true;
    uint32_t features = item->features | (item->alpha_mode == LMB_ALPHA_OPAQUE ? 0 : LMB_GL_CUTOUT);
    lmb_gl_set_enabled(GL_CULL_FACE, !item->two_sided);
    lmb_gl_set_enabled(GL_SAMPLE_ALPHA_TO_COVERAGE, features & LMB_GL_CUTOUT);
    return lmb_gl_item_draw(item, frame->programs, LMB_GL_SURFACE_SHADER, features,
                            blends ? BLEND_IS_SOLID_FROM : item->block.alpha_cutoff, frame->error);
}

static bool draw_droplets(const lmb_gl_frame *frame, const lmb_gl_item *item, lmb_gl_target target) {
    glDisable(GL_CULL_FACE);
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    return lmb_gl_item_march(item, frame->programs, frame->bins, &frame->studio->to_clip, target, item->features,
                             frame->error);
}

static bool draw_blended_side(const lmb_gl_frame *frame, const lmb_gl_item *item, GLenum culled) {
    glCullFace(culled);
    return lmb_gl_item_draw(item, frame->programs, LMB_GL_SURFACE_SHADER, item->features, 0, frame->error);
}

static bool draw_items(const lmb_gl_frame *frame, lmb_gl_target target) {
    const lmb_gl_items *items = frame->items;
    glCullFace(GL_BACK);
    for (size_t index = 0; index < items->count; index++) {
        const lmb_gl_item *item = &items->list[index];
        choose_line_width(item, target);
        if (!(item->features & LMB_GL_DROPLETS ? draw_droplets(frame, item, target) : draw_solid(frame, item)))
            return false;
    }

    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glEnable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    for (size_t index = 0; index < items->count; index++) {
        const lmb_gl_item *item = &items->list[index];
        if (item->alpha_mode != LMB_ALPHA_BLEND) continue;
        choose_line_width(item, target);
        bool inside_shows = item->two_sided && item->features & LMB_GL_TRIANGLES;
        if ((inside_shows && !draw_blended_side(frame, item, GL_FRONT)) || !draw_blended_side(frame, item, GL_BACK))
            return false;
    }
    return true;
}

bool lmb_gl_draw_frame(const lmb_gl_frame *frame, const lmb_world *world, lmb_gl_target target) {
    const lmb_gl_frame_block *block = &frame->studio->frame;
    glEnable(GL_DEPTH_TEST);
    lmb_gl_blocks_zero(frame->programs);
    lmb_gl_block_set(frame->programs, LMB_GL_FRAME, block, sizeof *block);
    if (!lmb_gl_shadow_items(frame)) return false;

    lmb_gl_target_clear(target, block->backdrop);
    if (!draw_planes(frame, world, target)) return false;
    look_through_camera(frame, target);
    return draw_items(frame, target);
}

bool lmb_gl_draw_wireframes(const lmb_gl_frame *frame, lmb_gl_target target) {
    lmb_gl_pass_block pass = {.to_clip = frame->studio->to_overlay_clip};
    lmb_gl_block_set(frame->programs, LMB_GL_PASS, &pass, sizeof pass);
    set_line_width(line_width(target, true));
    for (size_t index = 0; index < frame->items->count; index++) {
        lmb_gl_item edges = frame->items->list[index];
        if (!(edges.features & LMB_GL_TRIANGLES) || edges.is_collider) continue;
        edges.as_edges = true;
        edges.block.color = (lmb_vec4){0.02f, 0.03f, 0.06f, 1}; /* Opaque, as a seam's edges are drawn twice. */
        if (!lmb_gl_item_draw(&edges, frame->programs, LMB_GL_SURFACE_SHADER, LMB_GL_UNLIT, 0, frame->error))
            return false;
    }
    return true;
}
