/* The rotation of a matrix's polar decomposition, by Newton's iteration with Frobenius scaling (Higham 1986). */
#include <limber/deform.h>

enum { MOST_ITERATIONS = 16 };

static void cofactors_of(const double m[9], double cofactors[9]) {
    for (size_t c = 0; c < 3; c++) {
        const double *a = m + (c + 1) % 3 * 3, *b = m + (c + 2) % 3 * 3;
        cofactors[3 * c] = a[1] * b[2] - a[2] * b[1];
        cofactors[3 * c + 1] = a[2] * b[0] - a[0] * b[2];
        cofactors[3 * c + 2] = a[0] * b[1] - a[1] * b[0];
    }
}

/* Gives it a rotation's norm. False if it is zero. */
static bool normalize(double m[9]) {
    double square = 0;
    for (int i = 0; i < 9; i++) square += m[i] * m[i];
    if (!(square > 0)) return false;
    double scale = sqrt(3 / square);
    for (int i = 0; i < 9; i++) m[i] *= scale;
    return true;
}

/* The cofactors stand in for the inverse, so a joint that is scaled flat still finds its third axis. */
static void make_rigid(double m[9]) {
    double cofactors[9], gap = 1;
    for (int iteration = 0; iteration < MOST_ITERATIONS && gap > 1e-10; iteration++) {
        cofactors_of(m, cofactors);
        if (!normalize(m) || !normalize(cofactors)) return;
        /* The margin keeps rounding from making a flat joint a mirror in one frame and not in the next. */
        bool mirrors = m[0] * cofactors[0] + m[1] * cofactors[1] + m[2] * cofactors[2] < -1e-5;
        gap = 0;
        for (int i = 0; i < 9; i++) {
            double own = mirrors ? -m[i] : m[i];
            gap += (own - cofactors[i]) * (own - cofactors[i]);
            m[i] = (own + cofactors[i]) / 2;
        }
    }
}

lmb_quat lmb_joint_rotation(const lmb_mat4 *joint) {
    double m[9];
    for (int i = 0; i < 9; i++) m[i] = joint->m[i / 3 * 4 + i % 3];
    make_rigid(m);
    /* Each row is the quaternion times one of its own components. The largest loses the least to rounding. */
    const double rows[4][4] = {{1 + m[0] - m[4] - m[8], m[1] + m[3], m[2] + m[6], m[5] - m[7]},
                               {m[1] + m[3], 1 - m[0] + m[4] - m[8], m[5] + m[7], m[6] - m[2]},
                               {m[2] + m[6], m[5] + m[7], 1 - m[0] - m[4] + m[8], m[1] - m[3]},
                               {m[5] - m[7], m[6] - m[2], m[1] - m[3], 1 + m[0] + m[4] + m[8]}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best]) best = i;
    const double *q = rows[best];
    double scale = 1 / sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return (lmb_quat){(float)(q[0] * scale), (float)(q[1] * scale), (float)(q[2] * scale), (float)(q[3] * scale)};
}
