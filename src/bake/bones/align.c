#include "bake/bones/align.h"

/* Players turn normals by the bone's own matrix, which is wrong by more the more unevenly it scales. */
static const double LEAST_SCALE = 0.5, MOST_SCALE = 2;
/* The pulls towards no turn and no scaling, as shares of the points' spread. */
static const double TURN_RESTRAINT = 1e-6, SCALE_RESTRAINT = 0.004;
enum { SQUARINGS = 32 };

typedef struct matrix3 {
    double m[3][3];
} matrix3;

lmb_affine lmb_affine_from_mat4(const lmb_mat4 *matrix) {
    lmb_affine out;
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 4; c++) out.m[r][c] = matrix->m[4 * c + r];
    return out;
}

lmb_affine lmb_affine_mul(const lmb_affine *a, const lmb_affine *b) {
    lmb_affine out;
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 4; c++)
            out.m[r][c] = a->m[r][0] * b->m[0][c] + a->m[r][1] * b->m[1][c] + a->m[r][2] * b->m[2][c];
        out.m[r][3] += a->m[r][3];
    }
    return out;
}

static void add_rows(double (*rows)[4], int count, lmb_vec3 a, lmb_vec3 b, double weight) {
    const double left[4] = {weight * a.x, weight * a.y, weight * a.z, weight}, right[4] = {b.x, b.y, b.z, 1};
    for (int r = 0; r < count; r++)
        for (int c = 0; c < 4; c++) rows[r][c] += left[r] * right[c];
}

void lmb_moments_add(lmb_moments *sum, lmb_vec3 a, lmb_vec3 b, double weight) { add_rows(sum->m, 4, a, b, weight); }

void lmb_pull_add(lmb_affine *sum, lmb_vec3 target, lmb_vec3 point, double weight) {
    add_rows(sum->m, 3, target, point, weight);
}

static matrix3 rotation_matrix(const double q[4]) {
    double x = q[0], y = q[1], z = q[2], w = q[3];
    return (matrix3){{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
                      {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
                      {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}}};
}

static void set_unit(double q[4], const double from[4]) {
    double length = sqrt(from[0] * from[0] + from[1] * from[1] + from[2] * from[2] + from[3] * from[3]);
    for (int i = 0; i < 4; i++) q[i] = length > 0 ? from[i] / length : i == 3;
}

static void square_to_unit_trace(double n[4][4]) {
    double square[4][4], trace = 0;
    for (int r = 0; r < 4; r++) {
        for (int c = 0; c < 4; c++)
            square[r][c] = n[r][0] * n[0][c] + n[r][1] * n[1][c] + n[r][2] * n[2][c] + n[r][3] * n[3][c];
        trace += square[r][r];
    }
    double scale = trace > 0 ? 1 / trace : 0;
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 4; c++) n[r][c] = square[r][c] * scale;
}

/* Horn 1987: the rotation is the leading eigenvector of a 4 by 4 matrix. Shifted to have no negative eigenvalue and
 * squared again and again, the matrix has that vector in every column. */
static void nearest_rotation(const matrix3 *pull, double q[4]) {
    const double(*h)[3] = pull->m;
    double shift = 0;
    for (int r = 0; r < 3; r++) shift += fabs(h[r][0]) + fabs(h[r][1]) + fabs(h[r][2]);
    double n[4][4] = {{shift + h[0][0] - h[1][1] - h[2][2], h[0][1] + h[1][0], h[0][2] + h[2][0], h[2][1] - h[1][2]},
                      {0, shift - h[0][0] + h[1][1] - h[2][2], h[1][2] + h[2][1], h[0][2] - h[2][0]},
                      {0, 0, shift - h[0][0] - h[1][1] + h[2][2], h[1][0] - h[0][1]},
                      {0, 0, 0, shift + h[0][0] + h[1][1] + h[2][2]}};
    for (int r = 1; r < 4; r++)
        for (int c = 0; c < r; c++) n[r][c] = n[c][r];
    for (int i = 0; i < SQUARINGS; i++) square_to_unit_trace(n);
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (n[i][i] > n[best][best]) best = i;
    set_unit(q, n[best]);
}

/* One Newton step from `q`. False, leaving it, if the answer is too far off for that. */
static bool refine_rotation(const matrix3 *pull, double q[4]) {
    matrix3 turn = rotation_matrix(q);
    double s[3][3];
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            s[r][c] = turn.m[0][r] * pull->m[0][c] + turn.m[1][r] * pull->m[1][c] + turn.m[2][r] * pull->m[2][c];
    double xx = s[1][1] + s[2][2], yy = s[0][0] + s[2][2], zz = s[0][0] + s[1][1];
    double xy = -(s[0][1] + s[1][0]) / 2, xz = -(s[0][2] + s[2][0]) / 2, yz = -(s[1][2] + s[2][1]) / 2;
    double a = yy * zz - yz * yz, b = xz * yz - xy * zz, c = xy * yz - xz * yy;
    double d = xx * zz - xz * xz, e = xy * xz - xx * yz, f = xx * yy - xy * xy;
    double determinant = xx * a + xy * b + xz * c;
    if (!(xx > 0 && f > 0 && determinant > 0)) return false;
    double gx = s[2][1] - s[1][2], gy = s[0][2] - s[2][0], gz = s[1][0] - s[0][1], half = 0.5 / determinant;
    double x = (a * gx + b * gy + c * gz) * half, y = (b * gx + d * gy + e * gz) * half;
    double z = (c * gx + e * gy + f * gz) * half;
    if (!(x * x + y * y + z * z < 0.04)) return false;
    set_unit(q, (const double[4]){q[0] + q[3] * x + q[1] * z - q[2] * y, q[1] + q[3] * y + q[2] * x - q[0] * z,
                                  q[2] + q[3] * z + q[0] * y - q[1] * x, q[3] - q[0] * x - q[1] * y - q[2] * z});
    return true;
}

static void fit_rotation(lmb_alignment *alignment, const matrix3 *pull, double spread) {
    bool guessed = alignment->scale[0] > 0;
    if (!guessed) alignment->scale[0] = alignment->scale[1] = alignment->scale[2] = 1;
    matrix3 scaled;
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            scaled.m[r][c] = pull->m[r][c] * alignment->scale[c] + (r == c ? TURN_RESTRAINT * spread : 0);
    if (!guessed || !refine_rotation(&scaled, alignment->rotation)) nearest_rotation(&scaled, alignment->rotation);
}

void lmb_align(lmb_alignment *alignment, const lmb_moments *points, const lmb_affine *pull) {
    double mass = points->m[3][3], center[3], spreads[3];
    if (!(mass > 0)) {
        *alignment = (lmb_alignment){{0, 0, 0, 1}, {1, 1, 1}, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
        return;
    }
    matrix3 centred;
    for (int c = 0; c < 3; c++) {
        center[c] = points->m[c][3] / mass;
        spreads[c] = fabs(points->m[c][c] - center[c] * points->m[c][3]);
        for (int r = 0; r < 3; r++) centred.m[r][c] = pull->m[r][c] - pull->m[r][3] * center[c];
    }
    /* The second term outweighs rounding where all the points are in one place. */
    double spread = spreads[0] + spreads[1] + spreads[2] + 1e-8 * (points->m[0][0] + points->m[1][1] + points->m[2][2]);
    fit_rotation(alignment, &centred, spread);
    matrix3 turn = rotation_matrix(alignment->rotation);
    for (int c = 0; c < 3 && spread > 0; c++) {
        double along = turn.m[0][c] * centred.m[0][c] + turn.m[1][c] * centred.m[1][c] + turn.m[2][c] * centred.m[2][c];
        double scale = (along + SCALE_RESTRAINT * spread) / (spreads[c] + SCALE_RESTRAINT * spread);
        alignment->scale[c] = scale > MOST_SCALE ? MOST_SCALE : scale > LEAST_SCALE ? scale : LEAST_SCALE;
    }
    for (int r = 0; r < 3; r++) {
        double *row = alignment->matrix.m[r];
        for (int c = 0; c < 3; c++) row[c] = turn.m[r][c] * alignment->scale[c];
        row[3] = pull->m[r][3] / mass - (row[0] * center[0] + row[1] * center[1] + row[2] * center[2]);
    }
}

lmb_transform lmb_alignment_about(const lmb_alignment *alignment, lmb_vec3 pivot) {
    const double *q = alignment->rotation, *scale = alignment->scale;
    float moved[3];
    for (int r = 0; r < 3; r++) {
        const double *row = alignment->matrix.m[r];
        moved[r] = (float)(row[0] * pivot.x + row[1] * pivot.y + row[2] * pivot.z + row[3]);
    }
    return (lmb_transform){{moved[0], moved[1], moved[2]},
                           {(float)q[0], (float)q[1], (float)q[2], (float)q[3]},
                           {(float)scale[0], (float)scale[1], (float)scale[2]}};
}
