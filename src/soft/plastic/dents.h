/* The strain that a jelly's cells have kept. */
#ifndef LMB_SOFT_PLASTIC_DENTS_H
#define LMB_SOFT_PLASTIC_DENTS_H

#include "base/archive.h"
#include "soft/body.h"

enum { LMB_BENDING_MODES = 4 };

/* For a group of the shape's blocks, or else of its tetrahedra. Symmetric matrices are laid out as a cell's metric. */
typedef struct lmb_dents {
    float metric[6][LMB_GROUP];                   /* In place of the shape's. Its determinant never changes. */
    float bends[LMB_BENDING_MODES][3][LMB_GROUP]; /* A block's other modes at rest, in terms of its three axes. */
    float undented[6][LMB_GROUP];                 /* The inverse of the shape's metric. */
} lmb_dents;

/* Gives `dents` to a body of cells that is to have this material, if it needs them. */
bool lmb_dents_prepare(lmb_body *body, const lmb_soft_material *material, lmb_error *error);
void lmb_dents_clear(lmb_body *body);
void lmb_dents_archive(lmb_body *body, lmb_archive *archive);

/* The untangler eases a body towards its first shape, which must not be taken for a new dent. */
static inline bool lmb_body_yields(const lmb_body *body) {
    return body->material.yield_strain > 0 && !body->tangle.easing_steps && !body->tangle.tried;
}

/* |F|² of a cell with these axes, from its dented shape. */
float lmb_dented_stretch(const lmb_dents *dents, size_t lane, const lmb_vec3 axes[3]);

#endif
