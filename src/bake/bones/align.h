/* The rotation, scale and translation that best take weighted points to their targets. */
#ifndef LMB_BAKE_BONES_ALIGN_H
#define LMB_BAKE_BONES_ALIGN_H

#include <limber/math.h>

/* The rows of a matrix that takes (x, y, z, 1) to a point. */
typedef struct lmb_affine {
    double m[3][4];
} lmb_affine;

/* The weighted sum of one point times another's transpose, each with a 1 as its fourth number. */
typedef struct lmb_moments {
    double m[4][4];
} lmb_moments;

typedef struct lmb_alignment {
    double rotation[4], scale[3]; /* All zeros for no guess yet. */
    lmb_affine matrix;
} lmb_alignment;

lmb_affine lmb_affine_from_mat4(const lmb_mat4 *matrix);
/* `b`, then `a`. */
lmb_affine lmb_affine_mul(const lmb_affine *a, const lmb_affine *b);

void lmb_moments_add(lmb_moments *sum, lmb_vec3 a, lmb_vec3 b, double weight);
/* Adds the target times the point's transpose. */
void lmb_pull_add(lmb_affine *sum, lmb_vec3 target, lmb_vec3 point, double weight);

/* Improves the alignment, given the points' moments with themselves and their targets' pull. Points that leave it open,
 * such as those on a line, get the least turn. */
void lmb_align(lmb_alignment *alignment, const lmb_moments *points, const lmb_affine *pull);
/* The same motion, for a node that rests at `pivot`. */
lmb_transform lmb_alignment_about(const lmb_alignment *alignment, lmb_vec3 pivot);

#endif
