/* The cage round a skin, while it is being built. All of it is in the scratch arena.
 *
 * It comes from the surface alone and not from voxels, so two limbs stay apart however small the gap between them. */
#ifndef LMB_SOFT_FLESH_BUILD_H
#define LMB_SOFT_FLESH_BUILD_H

#include "soft/cage.h"
#include "soft/flesh/blend.h"
#include "soft/flesh/skin.h"

/* A point of the skin: a distinct vertex, or one of those spread over a face that is large beside a cell. */
typedef struct lmb_skin_sample {
    lmb_vec3 position;
    lmb_bone_blend blend;
    float area; /* Never 0. */
    float softness;
    float depth; /* Down to the bone. */
    uint32_t piece;
    bool is_prop;
} lmb_skin_sample;

typedef struct lmb_flesh_cage {
    lmb_vec3 origin;
    float cell, size;
    lmb_skin_sample *samples;
    uint32_t *sample_of;  /* Per vertex. Those on either side of a seam share one. */
    uint32_t (*links)[3]; /* Samples that the surface joins, each less than a cell from the others. */
    uint32_t sample_count, link_count;
    lmb_piece *pieces; /* Their fill is unused. */
    uint32_t piece_count, node_count;
} lmb_flesh_cage;

/* In cells from the lattice's origin. */
static inline lmb_vec3 lmb_flesh_lattice_point(const lmb_flesh_cage *cage, lmb_vec3 position) {
    return lmb_v3_scale(lmb_v3_sub(position, cage->origin), 1 / cage->cell);
}

/* Returns its tetrahedron. */
static inline uint32_t lmb_flesh_embed(const lmb_flesh_cage *cage, uint32_t sample, lmb_embedding *embedding) {
    uint32_t piece = cage->samples[sample].piece;
    lmb_vec3 at = lmb_flesh_lattice_point(cage, cage->samples[sample].position);
    return LMB_TETRAHEDRA_PER_BLOCK * piece +
           lmb_piece_embed(&cage->pieces[piece], &(lmb_point){{at.x, at.y, at.z}}, embedding);
}

/* These run in order. The first fits the lattice and fills the samples and links. */
bool lmb_flesh_sample(lmb_flesh_cage *cage, const lmb_soft_skin *skin, lmb_arena *scratch, lmb_error *error);
bool lmb_flesh_find_depths(lmb_flesh_cage *cage, const lmb_soft_skin *skin, lmb_arena *scratch, lmb_error *error);
bool lmb_flesh_find_pieces(lmb_flesh_cage *cage, lmb_arena *scratch, lmb_error *error);
/* Gives a finished shape the surface that other bodies meet. */
bool lmb_flesh_wrap(lmb_rest_shape *shape, const lmb_flesh_cage *cage, const lmb_soft_surface *surface,
                    lmb_arena *scratch, lmb_error *error);

#endif
