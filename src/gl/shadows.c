/* Items take their shadows from a filtered depth map. Planes, where shadows are largest and most looked at, take theirs
 * from footprints: the casters are flattened onto the plane along the light, into four channels by height, and each
 * channel is blurred more than the one below. A shadow is then crisp at a foot and soft under the body, with no
 * sampling noise. Flattening straight down gives the shade from the sky in the same way. */
#include "gl/shadows.h"

#include "gl/camera.h"

enum { DEPTH_SIDE = 512, KEY_SIDE = 448, SKY_SIDE = 320 };

/* A blended surface casts a shadow where it is at least this opaque. */
#define BLEND_CASTS_FROM 0.3f
/* A wireframe's lines would fill a small map, so they leave a faint footprint and no shadow on items. */
#define WIREFRAME_OPACITY 0.4f

/* How far each layer is blurred, in studio space. */
static const float key_blurs[4] = {0.008f, 0.016f, 0.036f, 0.08f}, sky_blurs[4] = {0.025f, 0.06f, 0.16f, 0.36f};

void lmb_gl_shadows_init(lmb_gl_shadows *shadows) {
    shadows->depth = lmb_gl_depth_map(DEPTH_SIDE);
    for (int level = 0; level < LMB_GL_PYRAMID_LEVELS; level++) {
        shadows->key[level] = lmb_gl_color_map(KEY_SIDE >> level);
        shadows->sky[level] = lmb_gl_color_map(SKY_SIDE >> level);
    }
}

void lmb_gl_shadows_clear(lmb_gl_shadows *shadows) {
    lmb_gl_map_destroy(&shadows->depth);
    for (int level = 0; level < LMB_GL_PYRAMID_LEVELS; level++) {
        lmb_gl_map_destroy(&shadows->key[level]);
        lmb_gl_map_destroy(&shadows->sky[level]);
    }
}

static void bind_map(int unit, const lmb_gl_map *map) { lmb_gl_texture_bind(unit, (lmb_gl_texture){map->texture, 0}); }

static bool draw_caster(const lmb_gl_frame *frame, const lmb_gl_item *item, const lmb_mat4 *to_clip,
                        lmb_gl_target target, uint32_t kind) {
    if (item->features & LMB_GL_DROPLETS)
        return lmb_gl_item_march(item, frame->programs, frame->bins, to_clip, target, kind, frame->error);
    uint32_t features = kind | (item->features & LMB_GL_POINTS);
    if (item->alpha_mode != LMB_ALPHA_OPAQUE)
        features |= LMB_GL_CUTOUT | (item->features & (LMB_GL_COLORS | 1u << LMB_TEXTURE_COLOR));
    float cutoff = item->alpha_mode == LMB_ALPHA_BLEND ? BLEND_CASTS_FROM : item->block.alpha_cutoff;
    return lmb_gl_item_draw(item, frame->programs, LMB_GL_CASTER_SHADER, features, cutoff, frame->error);
}

static bool draw_casters(const lmb_gl_frame *frame, const lmb_gl_map *map, lmb_gl_pass_block pass, uint32_t kind) {
    pass.point_size = 2;
    lmb_gl_target_clear(map->target, (lmb_vec4){0});
    glLineWidth(1);
    for (size_t index = 0; index < frame->items->count; index++) {
        const lmb_gl_item *item = &frame->items->list[index];
        if (item->as_edges && kind != LMB_GL_FOOTPRINT) continue;
        float opacity = item->as_edges ? WIREFRAME_OPACITY : 1;
        if (pass.caster_opacity != opacity) {
            pass.caster_opacity = opacity;
            lmb_gl_block_set(frame->programs, LMB_GL_PASS, &pass, sizeof pass);
        }
        if (!draw_caster(frame, item, &pass.to_clip, map->target, kind)) return false;
    }
    return true;
}

bool lmb_gl_shadow_items(const lmb_gl_frame *frame) {
    bind_map(LMB_GL_SHADOW_UNIT, &frame->shadows->depth);
    return draw_casters(frame, &frame->shadows->depth, (lmb_gl_pass_block){.to_clip = frame->studio->to_shadow_clip},
                        0);
}

static void blur_into(const lmb_gl_map *to, const lmb_gl_map *from) {
    bind_map(LMB_TEXTURE_COLOR, from);
    lmb_gl_target_bind(to->target);
    lmb_gl_draw_without_arrays(GL_TRIANGLES, 3);
}

/* A trip down to a level and back blurs by about one of its texels. On the way back, each channel keeps the level's own
 * content if it was not to go deeper. The result is left in level 1. */
static void blur_layers(const lmb_gl_map *pyramid, const float blurs[4], float half_width) {
    glDisable(GL_BLEND);
    for (int level = 1; level < LMB_GL_PYRAMID_LEVELS; level++) blur_into(&pyramid[level], &pyramid[level - 1]);
    glEnable(GL_BLEND);
    glBlendFunc(GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR);
    for (int level = LMB_GL_PYRAMID_LEVELS - 2; level >= 1; level--) {
        float texel = 2 * half_width / (float)pyramid[level].target.width, deeper[4];
        for (int layer = 0; layer < 4; layer++) deeper[layer] = lmb_clamp(log2f(blurs[layer] / texel), 0, 1);
        glBlendColor(deeper[0], deeper[1], deeper[2], deeper[3]);
        blur_into(&pyramid[level], &pyramid[level + 1]);
    }
    glDisable(GL_BLEND);
}

static bool draw_footprint(const lmb_gl_frame *frame, const lmb_gl_map *pyramid, lmb_vec4 plane, lmb_vec3 to_light,
                           const float blurs[4], lmb_mat4 *to_footprint) {
    float half_width;
    *to_footprint = lmb_gl_studio_footprint(frame->studio, plane, to_light, 2.5f * blurs[3], &half_width);
    glEnable(GL_BLEND);
    glBlendEquation(GL_MAX);
    bool drawn = draw_casters(frame, &pyramid[0], (lmb_gl_pass_block){.to_clip = *to_footprint, .heights = plane},
                              LMB_GL_FOOTPRINT);
    glBlendEquation(GL_FUNC_ADD);
    if (!drawn || !lmb_gl_program_use(frame->programs, LMB_GL_BLUR_SHADER, 0, frame->error)) return false;
    blur_layers(pyramid, blurs, half_width);
    return true;
}

bool lmb_gl_shadow_plane(const lmb_gl_frame *frame, lmb_vec4 plane) {
    const lmb_gl_shadows *shadows = frame->shadows;
    lmb_gl_axes axes = lmb_gl_axes_facing(lmb_gl_xyz(plane));
    lmb_vec3 foot = lmb_v3_scale(axes.back, -plane.w), to_key = lmb_gl_xyz(frame->studio->frame.to_key);
    /* Light that only grazes the plane is left out, since its shadows would be endless. */
    lmb_gl_plane_block block = {.to_studio = {{axes.right.x, axes.right.y, axes.right.z, 0, axes.up.x, axes.up.y,
                                               axes.up.z, 0, 0, 0, 0, 0, foot.x, foot.y, foot.z, 1}},
                                .heights = plane,
                                .key_share = lmb_max(lmb_v3_dot(to_key, axes.back) - 0.15f, 0) / (to_key.y - 0.15f),
                                .sky_share = 1};
    if (block.key_share > 0 && !draw_footprint(frame, shadows->key, plane, to_key, key_blurs, &block.to_key_footprint))
        return false;
    if (!draw_footprint(frame, shadows->sky, plane, axes.back, sky_blurs, &block.to_sky_footprint)) return false;
    bind_map(LMB_GL_KEY_UNIT, &shadows->key[1]);
    bind_map(LMB_GL_SKY_UNIT, &shadows->sky[1]);
    lmb_gl_block_set(frame->programs, LMB_GL_PLANE, &block, sizeof block);
    return true;
}
