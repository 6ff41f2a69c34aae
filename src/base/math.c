#include <limber/math.h>

#include "base/exact.h"
#include "base/placement.h"

lmb_bounds lmb_bounds_transform(lmb_bounds bounds, const lmb_mat4 *matrix) {
    lmb_bounds result = lmb_bounds_empty();
    if (lmb_bounds_is_empty(bounds)) return result;
    for (int i = 0; i < 8; i++) {
        lmb_vec3 corner = {i & 1 ? bounds.max.x : bounds.min.x, i & 2 ? bounds.max.y : bounds.min.y,
                           i & 4 ? bounds.max.z : bounds.min.z};
        result = lmb_bounds_with_point(result, lmb_mat4_point(matrix, corner));
    }
    return result;
}

lmb_quat lmb_quat_from_axis_angle(lmb_vec3 axis, float angle) {
    lmb_vec3 v = lmb_v3_scale(lmb_v3_unit(axis), (float)lmb_sin(angle / 2.0));
    return lmb_quat_unit((lmb_quat){v.x, v.y, v.z, (float)lmb_cos(angle / 2.0)});
}

lmb_quat lmb_quat_mul(lmb_quat a, lmb_quat b) {
    return (lmb_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static lmb_quat unit_quat(double x, double y, double z, double w) {
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (!(length > 0)) return (lmb_quat){0, 0, 0, 1};
    double scale = 1 / length;
    return (lmb_quat){(float)(x * scale), (float)(y * scale), (float)(z * scale), (float)(w * scale)};
}

lmb_quat lmb_quat_unit(lmb_quat q) { return unit_quat(q.x, q.y, q.z, q.w); }

lmb_quat lmb_quat_slerp(lmb_quat from, lmb_quat to, float fraction) {
    double cosine = (double)from.x * to.x + (double)from.y * to.y + (double)from.z * to.z + (double)from.w * to.w;
    double a = 1.0 - fraction, b = fraction, gap = 1 - fabs(cosine);
    if (gap < 0.002) {
        /* Between close keys, the usual case: sin(t θ) / θ to second order, with θ² = 2 × gap, is good to a float. */
        a *= 1 - a * a * gap / 3;
        b *= 1 - b * b * gap / 3;
    } else {
        double angle = lmb_atan2(sqrt(1 - cosine * cosine), fabs(cosine));
        a = lmb_sin(a * angle);
        b = lmb_sin(b * angle);
    }
    if (cosine < 0) b = -b;
    return unit_quat(a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z, a * from.w + b * to.w);
}

lmb_vec3 lmb_quat_rotate(lmb_quat q, lmb_vec3 v) {
    lmb_vec3 axis = {q.x, q.y, q.z}, twice_cross = lmb_v3_scale(lmb_v3_cross(axis, v), 2);
    return lmb_v3_add(lmb_v3_add_scaled(v, twice_cross, q.w), lmb_v3_cross(axis, twice_cross));
}

lmb_transform lmb_transform_identity(void) { return (lmb_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}; }

/* Shepperd's method: start from the largest component, so that nothing is divided by a small one. */
static lmb_quat quat_from_axes(lmb_vec3 x, lmb_vec3 y, lmb_vec3 z) {
    if (x.x + y.y + z.z > 0) return unit_quat(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z);
    if (x.x > y.y && x.x > z.z) return unit_quat(1.0 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y);
    if (y.y > z.z) return unit_quat(y.x + x.y, 1.0 + y.y - x.x - z.z, z.y + y.z, z.x - x.z);
    return unit_quat(z.x + x.z, z.y + y.z, 1.0 + z.z - x.x - y.y, x.y - y.x);
}

/* Gives axes that were scaled to nothing a direction at right angles to the others, unturned where it can. */
static void complete_axes(lmb_vec3 axes[3], const float scale[3]) {
    static const lmb_vec3 unturned[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    bool known[3] = {scale[0] != 0, scale[1] != 0, scale[2] != 0};
    for (int i = 0; i < 3; i++) {
        if (known[i]) continue;
        lmb_vec3 next = axes[(i + 1) % 3], last = axes[(i + 2) % 3];
        if (known[(i + 1) % 3] && known[(i + 2) % 3]) {
            axes[i] = lmb_v3_unit(lmb_v3_cross(next, last));
        } else {
            lmb_vec3 other = lmb_v3_add(next, last); /* At most one of them is not zero. */
            lmb_vec3 guess = unturned[fabsf(lmb_v3_dot(other, unturned[i])) < 0.7f ? i : (i + 1) % 3];
            axes[i] = lmb_v3_unit(lmb_v3_add_scaled(guess, other, -lmb_v3_dot(guess, other)));
        }
        known[i] = true;
    }
}

lmb_transform lmb_transform_from_mat4(const lmb_mat4 *matrix) {
    lmb_vec3 axes[3];
    float scale[3];
    for (size_t i = 0; i < 3; i++) {
        lmb_vec3 axis = lmb_mat4_column(matrix, i);
        scale[i] = (float)sqrt((double)axis.x * axis.x + (double)axis.y * axis.y + (double)axis.z * axis.z);
        if (i == 0 && lmb_mat4_mirrors(matrix)) scale[i] = -scale[i];
        axes[i] = scale[i] != 0 ? lmb_v3(axis.x / scale[i], axis.y / scale[i], axis.z / scale[i]) : lmb_v3(0, 0, 0);
    }
    complete_axes(axes, scale);
    return (lmb_transform){
        lmb_mat4_column(matrix, 3), quat_from_axes(axes[0], axes[1], axes[2]), {scale[0], scale[1], scale[2]}};
}

lmb_mat4 lmb_mat4_identity(void) { return (lmb_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}; }

lmb_mat4 lmb_mat4_from_transform(const lmb_transform *transform) {
    lmb_quat q = transform->rotation;
    lmb_vec3 p = transform->position, s = transform->scale;
    float xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
    float xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
    float wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    return (lmb_mat4){{(1 - (yy + zz)) * s.x, (xy + wz) * s.x, (xz - wy) * s.x, 0, //
                       (xy - wz) * s.y, (1 - (xx + zz)) * s.y, (yz + wx) * s.y, 0, //
                       (xz + wy) * s.z, (yz - wx) * s.z, (1 - (xx + yy)) * s.z, 0, //
                       p.x, p.y, p.z, 1}};
}

lmb_mat4 lmb_mat4_mul(const lmb_mat4 *a, const lmb_mat4 *b) {
    lmb_mat4 product;
    for (int c = 0; c < 16; c += 4)
        for (int r = 0; r < 4; r++)
            product.m[c + r] =
                a->m[r] * b->m[c] + a->m[4 + r] * b->m[c + 1] + a->m[8 + r] * b->m[c + 2] + a->m[12 + r] * b->m[c + 3];
    return product;
}

/* The upper 3×3's inverse transpose times its determinant, by columns. Doubles, since the determinant of a scale of
 * 1e-15 is already too small for a float. */
static double cofactors(const lmb_mat4 *matrix, double out[3][3]) {
    for (size_t c = 0; c < 3; c++) {
        const float *a = matrix->m + 4 * ((c + 1) % 3), *b = matrix->m + 4 * ((c + 2) % 3);
        for (int r = 0; r < 3; r++)
            out[c][r] = (double)a[(r + 1) % 3] * b[(r + 2) % 3] - (double)a[(r + 2) % 3] * b[(r + 1) % 3];
    }
    return matrix->m[0] * out[0][0] + matrix->m[1] * out[0][1] + matrix->m[2] * out[0][2];
}

bool lmb_mat4_inverse(const lmb_mat4 *matrix, lmb_mat4 *inverse) {
    double rows[3][3], determinant = cofactors(matrix, rows);
    if (determinant == 0) return false;
    lmb_mat4 result = lmb_mat4_identity();
    const float *move = matrix->m + 12;
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++) result.m[4 * c + r] = (float)(rows[r][c] / determinant);
        result.m[12 + r] = (float)(-(rows[r][0] * move[0] + rows[r][1] * move[1] + rows[r][2] * move[2]) / determinant);
    }
    for (int i = 0; i < 16; i++)
        if (!isfinite(result.m[i])) return false;
    *inverse = result;
    return true;
}

bool lmb_mat4_mirrors(const lmb_mat4 *matrix) {
    double unused[3][3];
    return cofactors(matrix, unused) < 0;
}

lmb_vec3 lmb_mat4_normal(const lmb_mat4 *matrix, lmb_vec3 normal) {
    double columns[3][3], determinant = cofactors(matrix, columns), n[3];
    for (int r = 0; r < 3; r++) n[r] = columns[0][r] * normal.x + columns[1][r] * normal.y + columns[2][r] * normal.z;
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    double scale = length > 0 ? (determinant < 0 ? -1 : 1) / length : 0;
    return lmb_v3((float)(n[0] * scale), (float)(n[1] * scale), (float)(n[2] * scale));
}
