/* Sorts droplets into the tiles of one pass's target, so that a ray meets only those that pass near it. */
#ifndef LIMBER_GL_DROPLET_BINS_H
#define LIMBER_GL_DROPLET_BINS_H

#include "gl/blocks.h"
#include "gl/cache.h"
#include "gl/targets.h"

/* A part's droplets, and what takes them to studio space. */
typedef struct lmb_gl_droplets {
    const lmb_vec4 *balls, *colors;
    uint32_t count;
    float blend;
    lmb_mat4 to_studio;
    lmb_vec3 pivot;
} lmb_gl_droplets;

typedef struct lmb_gl_bins {
    const lmb_context *context;
    lmb_gl_scratch placed, tiles, texels;
    GLuint table;
    /* Of the last binning. The table starts with a texel for each tile to draw: its column, its row, and where its list
     * starts and ends. A list has two texels for each droplet, from near to far: its ball, then its colour. */
    uint32_t tile_count;
    bool parallel;
    lmb_gl_fluid_block block;
} lmb_gl_bins;

/* Fills and sends the table for the rays that `to_clip` sees along, whether from an eye or parallel. */
bool lmb_gl_bins_fill(lmb_gl_bins *bins, const lmb_gl_droplets *droplets, const lmb_mat4 *to_clip, lmb_gl_target target,
                      lmb_error *error);
void lmb_gl_bins_clear(lmb_gl_bins *bins);

#endif
