#include "bake/shapes/unskin.h"

#include "base/check.h"
#include "base/parallel.h"
#include "base/placement.h"

typedef struct unskinning {
    const lmb_motion *motion;
    size_t first_vertex;
    const lmb_paths *paths;
    float *gains;
    const lmb_vec3 *rest_normals;
    bool skinned;
} unskinning;

static lmb_mat4 skinning(const lmb_motion *motion, size_t vertex, size_t frame) {
    if (!motion->influence_count) return lmb_mat4_identity();
    lmb_mat4 sum = {{0}};
    for (size_t i = vertex * motion->influence_count; i < (vertex + 1) * motion->influence_count; i++) {
        float weight = motion->weights[i];
        if (weight == 0) continue;
        const float *joint = motion->matrices[frame * motion->joint_count + motion->joints[i]].m;
        for (int k = 0; k < 16; k++) sum.m[k] += weight * joint[k];
    }
    return sum;
}

static lmb_vec3 by_transpose(const lmb_mat4 *matrix, lmb_vec3 v) {
    return lmb_v3(lmb_v3_dot(lmb_mat4_column(matrix, 0), v), lmb_v3_dot(lmb_mat4_column(matrix, 1), v),
                  lmb_v3_dot(lmb_mat4_column(matrix, 2), v));
}

/* Gershgorin's bound, which is exact for a turn and a scale. */
static float most_stretch(const lmb_mat4 *matrix) {
    float most = 0;
    for (size_t i = 0; i < 3; i++) {
        lmb_vec3 row = by_transpose(matrix, lmb_mat4_column(matrix, i));
        most = lmb_max(most, fabsf(row.x) + fabsf(row.y) + fabsf(row.z));
    }
    return sqrtf(most);
}

/* Solves matrix × offset = gap, for a matrix that stretches by at most 1. Where joints cancel, as in a limb twisted
 * half round, it flattens space and the true offset would be huge, and would spoil the shapes for every other frame. So
 * this is damped least squares: under 20 times the gap, and with a second round within 2% of it wherever a tenth is
 * left. */
static lmb_vec3 take_back(const lmb_mat4 *matrix, lmb_vec3 gap) {
    const float damping = 0.00125f;
    lmb_vec3 a = by_transpose(matrix, lmb_mat4_column(matrix, 0)), b = by_transpose(matrix, lmb_mat4_column(matrix, 1));
    lmb_vec3 c = by_transpose(matrix, lmb_mat4_column(matrix, 2));
    double xx = a.x + damping, yy = b.y + damping, zz = c.z + damping, xy = a.y, xz = a.z, yz = b.z;
    double ixx = yy * zz - yz * yz, iyy = xx * zz - xz * xz, izz = xx * yy - xy * xy;
    double ixy = xz * yz - xy * zz, ixz = xy * yz - xz * yy, iyz = xy * xz - xx * yz;
    double scale = 1 / (xx * ixx + xy * ixy + xz * ixz);
    lmb_vec3 offset = {0};
    for (int round = 0; round < 2; round++) {
        lmb_vec3 pull = by_transpose(matrix, lmb_v3_sub(gap, lmb_mat4_direction(matrix, offset)));
        offset.x += (float)(scale * (ixx * pull.x + ixy * pull.y + ixz * pull.z));
        offset.y += (float)(scale * (ixy * pull.x + iyy * pull.y + iyz * pull.z));
        offset.z += (float)(scale * (ixz * pull.x + iyz * pull.y + izz * pull.z));
    }
    return offset;
}

static float gain_of(const lmb_motion *motion, size_t vertex) {
    float gain = 0;
    for (uint32_t f = 0; f < motion->frame_count; f++) {
        lmb_mat4 matrix = skinning(motion, vertex, f);
        gain = lmb_max(gain, most_stretch(&matrix));
    }
    return gain > 0 ? gain : 1;
}

static void unskin_positions(void *data, uint32_t first, uint32_t end) {
    const unskinning *u = data;
    const lmb_motion *motion = u->motion;
    for (uint32_t v = first; v < end; v++) {
        size_t vertex = u->first_vertex + v;
        u->gains[v] = gain_of(motion, vertex);
        float shrink = 1 / u->gains[v];
        for (uint32_t f = 0; f < motion->frame_count; f++) {
            size_t at = (size_t)f * motion->vertex_count + vertex;
            lmb_mat4 matrix = skinning(motion, vertex, f);
            lmb_vec3 played = lmb_mat4_point(&matrix, motion->morphed ? motion->morphed[at] : motion->rest[vertex]);
            for (int k = 0; k < 12; k++) matrix.m[k] *= shrink;
            lmb_paths_put(u->paths, v, f, take_back(&matrix, lmb_v3_sub(motion->positions[at], played)));
        }
    }
}

/* Players put a skin's normals through its blended matrix, and a node's through the inverse transpose of its own. */
static lmb_vec3 take_normal_back(lmb_mat4 matrix, lmb_vec3 normal, bool skinned) {
    if (!skinned) return lmb_v3_unit(by_transpose(&matrix, normal));
    float stretch = most_stretch(&matrix);
    for (int k = 0; stretch > 0 && k < 12; k++) matrix.m[k] /= stretch;
    return lmb_v3_unit(take_back(&matrix, normal));
}

static void unskin_normals(void *data, uint32_t first, uint32_t end) {
    const unskinning *u = data;
    const lmb_motion *motion = u->motion;
    for (uint32_t v = first; v < end; v++)
        for (uint32_t f = 0; f < motion->frame_count; f++) {
            size_t vertex = u->first_vertex + v, at = (size_t)f * motion->vertex_count + vertex;
            lmb_vec3 normal = take_normal_back(skinning(motion, vertex, f), motion->normals[at], u->skinned);
            lmb_vec3 played = motion->morphed_normals ? motion->morphed_normals[at] : u->rest_normals[v];
            lmb_paths_put(u->paths, v, f, lmb_v3_is_zero(normal) ? normal : lmb_v3_sub(normal, played));
        }
}

void lmb_unskin_positions(const lmb_context *context, const lmb_motion *motion, const lmb_piece *piece,
                          const lmb_paths *paths, float *gains) {
    unskinning u = {.motion = motion, .first_vertex = piece->first_vertex, .paths = paths};
    u.gains = gains;
    lmb_parallel_for(context, piece->vertex_count, 64, unskin_positions, &u);
}

void lmb_unskin_normals(const lmb_draft *draft, const lmb_motion *motion, const lmb_piece *piece,
                        const lmb_paths *paths, const lmb_vec3 *rest) {
    unskinning u = {.motion = motion, .first_vertex = piece->first_vertex, .paths = paths, .rest_normals = rest};
    u.skinned = draft->nodes[piece->node].skin != LMB_NONE;
    lmb_parallel_for(draft->context, piece->vertex_count, 64, unskin_normals, &u);
}
