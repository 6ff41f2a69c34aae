/* What the compute shaders are told of a body. shaders/body.glsl has the same block, and says what the buffers hold. */
#ifndef LIMBER_GL_COMPUTE_BLOCK_H
#define LIMBER_GL_COMPUTE_BLOCK_H

#include <limber/internal/offload.h>

/* The most invocations in a group, and groups along an axis, that OpenGL ES 3.1 promises. */
enum { LMB_GL_GROUP_SIZE = 128, LMB_GL_MOST_GROUPS = 65535 };

typedef enum lmb_gl_storage {
    LMB_GL_STATE,
    LMB_GL_TABLE,
    LMB_GL_CONTACTS,
    LMB_GL_WORDS,
    LMB_GL_STORAGE_COUNT
} lmb_gl_storage;

/* The words begin with a poke body's swell and blows. Then come sets of 16 sums: three of moments, the extremes, a
 * tally for each collider and the volume. The rest is each group's part of each set. */
enum {
    LMB_GL_SET_SIZE = 16,
    LMB_GL_EXTREMES_SET = 3,
    LMB_GL_VOLUME_SET = LMB_GL_EXTREMES_SET + 1 + LMB_OFFLOAD_MOST_COLLIDERS,
    LMB_GL_SUMS_AT = 4 + 4 * LMB_OFFLOAD_MOST_COLLIDERS,
    LMB_GL_PARTS_AT = LMB_GL_SUMS_AT + LMB_GL_SET_SIZE * (LMB_GL_VOLUME_SET + 1)
};

typedef struct lmb_gl_collider {
    lmb_vec4 center, pivot, axes[3], velocity, spin;
} lmb_gl_collider;

/* Each `..._at` counts the table's rows of 16 bytes. */
typedef struct lmb_gl_body_block {
    float block_modes[8];
    lmb_vec4 origin_move, acceleration, wind, rigid[2], brake[2];
    lmb_vec4 place; /* Of the middle of the shape. */
    lmb_quat rotation;
    lmb_vec4 last_place;
    lmb_quat last_rotation;
    float swing[2][2];
    uint32_t particle_count, probe_count, point_count, block_count, seal_count, spoke_lanes, sum_groups, collider_count;
    uint32_t bends_at, edges_at, blocks_at, probes_at, patches_at, passes_at, seal_at, normals_at;
    uint32_t triangles_at, triangles_round_at, tetrahedra_at, tetrahedra_round_at;
    uint32_t bend_hold, spare[3];
    uint32_t embedding_at, vertices_at, rims_at, substeps;
    float seconds, substep_seconds, air_drag, wobble_lost, kept, margin, size, spoke_share;
    float core_radius, deepest_dent, frequency, impact, impact_radius, pins_move, planar, blend;
    uint32_t stream_offsets[4], stream_strides[4]; /* In words. */
    lmb_gl_collider colliders[LMB_OFFLOAD_MOST_COLLIDERS];
} lmb_gl_body_block;

#endif
