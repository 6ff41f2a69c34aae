/* One simulated bone's particles and probes. Both come from its outermost vertices, so neither depends on how finely
 * the skin is divided. */
#include "soft/rig_shape.h"

/* The axes, and then each of `SLANTS` in the eight octants. No slant is square to a box's face or edge, where several
 * vertices would tie. */
enum { AXES = 6, SLANT_COUNT = 13, DIRECTIONS = AXES + 8 * SLANT_COUNT };
static const lmb_vec3 SLANTS[SLANT_COUNT] = {{1, 1, 1}, {1, 1, 6}, {1, 6, 1}, {6, 1, 1}, {1, 8, 8},
                                             {8, 1, 8}, {8, 8, 1}, {1, 2, 4}, {1, 4, 2}, {2, 1, 4},
                                             {2, 4, 1}, {4, 1, 2}, {4, 2, 1}};
static const lmb_vec3 CORNERS[LMB_BONE_PARTICLES] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};

/* A solid's variance ÷ that of its outermost points: 1/3 for a box and 3/5 for a ball. */
#define SOLID_VARIANCE 0.45
/* Its volume ÷ the product of its standard deviations, by that measure: 26 for a box and 72 for a ball. */
#define SOLID_VOLUME 44.0f
/* A flat or tiny limb is given some girth, as a share of its own length and of the skin's size. */
#define LEAST_GIRTH 0.15
#define LEAST_RADIUS 0.01
/* Probes are added until they reach this close to the skin, as a share of its size, in every direction. */
#define PROBE_TOLERANCE 0.003f

static lmb_vec3 direction(int index) {
    float sign = index % 2 ? 1 : -1;
    if (index < AXES) return lmb_v3(index / 2 == 1 ? sign : 0, index / 2 == 0 ? sign : 0, index / 2 == 2 ? sign : 0);
    lmb_vec3 slant = lmb_v3_unit(SLANTS[(index - AXES) / 8]);
    return lmb_v3(sign * slant.x, (index - AXES) & 2 ? slant.y : -slant.y, (index - AXES) & 4 ? slant.z : -slant.z);
}

static lmb_vec3 outermost(const lmb_vec3 *vertices, uint32_t count, lmb_vec3 way) {
    uint32_t best = 0;
    float furthest = 0;
    for (uint32_t v = 1; v < count; v++) {
        float out = lmb_v3_dot(lmb_v3_sub(vertices[v], vertices[0]), way);
        if (out > furthest) furthest = out, best = v;
    }
    return vertices[best];
}

/* The lower Cholesky factor of the limb's covariance, which takes a cube of unit variance to it. */
static lmb_mat4 find_axes(lmb_vec3 center, const lmb_vec3 *points, int count, float size) {
    double c[3][3] = {{0}};
    for (int i = 0; i < count; i++) {
        lmb_vec3 arm = lmb_v3_sub(points[i], center);
        double at[3] = {arm.x, arm.y, arm.z};
        for (int j = 0; j < 9; j++) c[j / 3][j % 3] += at[j / 3] * at[j % 3] * SOLID_VARIANCE / count;
    }
    double girth = LEAST_GIRTH * LEAST_GIRTH * (c[0][0] + c[1][1] + c[2][2]);
    girth += LEAST_RADIUS * LEAST_RADIUS * size * size;
    lmb_mat4 axes = lmb_mat4_identity();
    for (int column = 0; column < 3; column++)
        for (int row = column; row < 3; row++) {
            double left = c[row][column] + (row == column ? girth : 0);
            for (int k = 0; k < column; k++) left -= c[row][k] * c[column][k];
            c[row][column] = row == column ? sqrt(left) : left / c[column][column];
            axes.m[4 * column + row] = (float)c[row][column];
        }
    return axes;
}

static void measure(lmb_limb *limb, const lmb_vec3 *points, int count, float size) {
    lmb_vec3 sum = {0, 0, 0};
    for (int i = 0; i < count; i++) sum = lmb_v3_add(sum, lmb_v3_sub(points[i], points[0]));
    limb->center = lmb_v3_add_scaled(points[0], sum, 1 / (float)count);
    lmb_mat4 axes = find_axes(limb->center, points, count, size);
    lmb_mat4_inverse(&axes, &limb->to_unit);
    for (int p = 0; p < LMB_BONE_PARTICLES; p++) limb->arms[p] = lmb_mat4_direction(&axes, CORNERS[p]);
    limb->volume = SOLID_VOLUME * axes.m[0] * axes.m[5] * axes.m[10];
    float area = 0;
    for (uint32_t p = 0; p < LMB_BONE_PARTICLES; p++)
        area += lmb_face_area(limb->arms, (uint32_t[]){p, (p + 1) % LMB_BONE_PARTICLES, (p + 2) % LMB_BONE_PARTICLES});
    limb->length = sqrtf(area);
}

/* The lowest point comes first, and then whichever the probes so far fall furthest short of. */
static uint32_t pick_probes(const lmb_vec3 points[DIRECTIONS], float size, lmb_vec3 *probes) {
    float short_by[DIRECTIONS];
    for (int d = 0; d < DIRECTIONS; d++) short_by[d] = INFINITY;
    uint32_t count = 0;
    for (int next = 0; count < LMB_MOST_BONE_PROBES && short_by[next] > PROBE_TOLERANCE * size; count++) {
        probes[count] = points[next];
        for (int d = 0; d < DIRECTIONS; d++)
            short_by[d] = lmb_min(short_by[d], lmb_v3_dot(lmb_v3_sub(points[d], probes[count]), direction(d)));
        for (int d = 0; d < DIRECTIONS; d++) next = short_by[d] > short_by[next] ? d : next;
    }
    return count;
}

uint32_t lmb_limb_fit(lmb_limb *limb, const lmb_vec3 *vertices, uint32_t count, float size,
                      lmb_vec3 probes[LMB_MOST_BONE_PROBES]) {
    lmb_vec3 points[DIRECTIONS];
    for (int d = 0; d < DIRECTIONS; d++) points[d] = outermost(vertices, count, direction(d));
    measure(limb, points + AXES, DIRECTIONS - AXES, size);
    return pick_probes(points, size, probes);
}

lmb_embedding lmb_limb_embed(const lmb_rig_shape *rig, uint32_t limb, lmb_vec3 point) {
    lmb_vec3 unit = lmb_mat4_direction(&rig->limbs[limb].to_unit, lmb_v3_sub(point, rig->limbs[limb].center));
    lmb_embedding at;
    for (uint32_t p = 0; p < LMB_BONE_PARTICLES; p++) {
        at.particles[p] = LMB_BONE_PARTICLES * limb + p;
        at.weights[p] = (1 + lmb_v3_dot(CORNERS[p], unit)) / LMB_BONE_PARTICLES;
    }
    return at;
}

lmb_limb_pose lmb_limb_locate(const lmb_limb *limb, const lmb_vec4 *from, const lmb_vec4 *to, float blend) {
    lmb_limb_pose pose = {0};
    lmb_mat4 axes = {.m[15] = 1};
    for (int p = 0; p < LMB_BONE_PARTICLES; p++) {
        lmb_vec3 at = lmb_v3_add_scaled(lmb_v3_scale(lmb_xyz(from[p]), 1 - blend), lmb_xyz(to[p]), blend);
        pose.center = lmb_v3_add_scaled(pose.center, at, 1.0f / LMB_BONE_PARTICLES);
        const float corner[3] = {CORNERS[p].x, CORNERS[p].y, CORNERS[p].z}, place[3] = {at.x, at.y, at.z};
        for (int i = 0; i < 9; i++) axes.m[i / 3 * 4 + i % 3] += corner[i / 3] * place[i % 3];
    }
    lmb_mat4 from_rest = lmb_mat4_mul(&axes, &limb->to_unit);
    pose.turn = lmb_joint_rotation(&from_rest);
    return pose;
}
