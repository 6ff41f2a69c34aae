/* What the shaders are given: uniform blocks, as in shaders/blocks.glsl, texture units and vertex slots. */
#ifndef LIMBER_GL_BLOCKS_H
#define LIMBER_GL_BLOCKS_H

#include <limber/scene.h>

#define LMB_GL_SHADOW_DEPTH 4.0 /* The key light's depth map is this many times as deep as it is wide. */
#define LMB_GL_PLANE_REACH 5.0  /* How far from the subject a plane has faded away. */
#define LMB_GL_MOST_BONES 2048  /* In one section. */

typedef enum lmb_gl_block {
    LMB_GL_FRAME,
    LMB_GL_PASS,
    LMB_GL_ITEM,
    LMB_GL_PLANE,
    LMB_GL_POSE,
    LMB_GL_WATER,
    LMB_GL_FLUID,
    LMB_GL_BLOCK_COUNT
} lmb_gl_block;

/* A material's textures take the units below these, by role. */
enum {
    LMB_GL_SHADOW_UNIT = LMB_TEXTURE_ROLE_COUNT,
    LMB_GL_KEY_UNIT,
    LMB_GL_SKY_UNIT,
    LMB_GL_INFLUENCE_UNIT,
    LMB_GL_TARGET_UNIT,
    LMB_GL_ACTIVE_UNIT,
    LMB_GL_BIN_UNIT,
    LMB_GL_UNIT_COUNT
};

typedef enum lmb_gl_slot {
    LMB_GL_POSITION,
    LMB_GL_NORMAL,
    LMB_GL_TANGENT,
    LMB_GL_COLOR,
    LMB_GL_UV, /* One for each texture role, so that each can read any set. */
    LMB_GL_SLOT_COUNT = LMB_GL_UV + LMB_TEXTURE_ROLE_COUNT
} lmb_gl_slot;

typedef struct lmb_gl_frame_block {
    lmb_mat4 to_shadow;
    lmb_vec4 eye, to_key, to_fill, to_rim, backdrop;
} lmb_gl_frame_block;

typedef struct lmb_gl_pass_block {
    lmb_mat4 to_clip;
    lmb_vec4 heights;
    float point_size, target_encodes, pixel_size[2];
    float hidden, caster_opacity, padding[2];
} lmb_gl_pass_block;

typedef struct lmb_gl_item_block {
    lmb_mat4 to_studio, normal_to_studio;
    lmb_vec4 pivot, color, emissive;
    lmb_vec4 uv_rows[LMB_TEXTURE_ROLE_COUNT][2];
    float metallic, roughness, normal_scale, occlusion_strength;
    float alpha_cutoff, handedness, padding[2];
} lmb_gl_item_block;

typedef struct lmb_gl_plane_block {
    lmb_mat4 to_studio, to_key_footprint, to_sky_footprint;
    lmb_vec4 heights;
    float key_share, sky_share, padding[2];
} lmb_gl_plane_block;

typedef struct lmb_gl_fluid_block {
    /* From x and y in clip space: with z = 1, to the direction of a ray from the eye; or, if the rays are parallel,
     * with z as the distance along one, to a point on it. */
    lmb_mat4 to_ray;
    float tile_size[2];              /* In clip space. */
    float pixel;                     /* Its width: at a distance of 1, if there is an eye. */
    float nearest;                   /* The eye's distance from the near plane. */
    float blend, stride, padding[2]; /* A step may go `stride` past what is known to be clear. */
} lmb_gl_fluid_block;

/* The start of the Pose block in shaders/deform.glsl. One section's bones follow it. */
typedef struct lmb_gl_pose_block {
    lmb_mat4 before_bones, after_bones; /* Of rigid ones. The first does not move. */
    int32_t active[4]; /* Where each channel's morphs start among the frame's, and where the last end. */
    uint32_t section, has_map;
    float tangent_sign, padding;
} lmb_gl_pose_block;

/* A bone as a matrix is three rows and its rotation. A rigid one is a rotation and a move. */
typedef enum lmb_gl_bone_form { LMB_GL_MATRIX_FORM, LMB_GL_RIGID_FORM, LMB_GL_FORM_COUNT } lmb_gl_bone_form;

static inline size_t lmb_gl_bone_size(lmb_gl_bone_form form) {
    return (form == LMB_GL_RIGID_FORM ? 2 : 4) * sizeof(lmb_vec4);
}

static inline lmb_vec4 lmb_gl_v4(lmb_vec3 v, float w) { return (lmb_vec4){v.x, v.y, v.z, w}; }
static inline lmb_vec3 lmb_gl_xyz(lmb_vec4 v) { return lmb_v3(v.x, v.y, v.z); }

#endif
