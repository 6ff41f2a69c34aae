/* Seeded random rigs and morph sets, with their results worked out directly in double precision. */
#ifndef TEST_DEFORM_SAMPLES_H
#define TEST_DEFORM_SAMPLES_H

#include "support/expect.h"

#include <limber/support.h>

typedef struct vertex {
    lmb_vec3 position, normal;
    lmb_vec4 tangent;
} vertex;

/* The first `channels` of position, normal and tangent. */
lmb_vertex_streams streams_of(vertex *vertices, int channels);
void expect_near_vertex(vertex actual, vertex expected, double tolerance);

enum { SAMPLE_JOINTS = 40 };

typedef struct rig {
    lmb_arena arena;
    lmb_skinner_desc desc;
    vertex *rest, *out;
    uint16_t *indices;
    float *weights;
    lmb_mat4 joints[SAMPLE_JOINTS];
} rig;

/* Runs of up to `longest_run` vertices draw on the same joints. Some weights are 0, some joints repeat, and the joints
 * scale unevenly. */
void rig_start(rig *sample, uint64_t seed, uint32_t vertex_count, uint32_t influences, uint32_t longest_run);
vertex rig_skin_directly(const rig *sample, uint32_t v, vertex source, bool unit_normals);
/* Makes a skinner, applies the job with the rig's joints, and destroys it. */
void rig_skin(const rig *sample, lmb_skin_job job);

typedef struct face {
    lmb_arena arena;
    lmb_morpher_desc desc;
    vertex *rest, *out;
    lmb_morph_target *targets;
    float *weights;
} face;

/* The targets take every stored form in turn. All weights start at 0. */
void face_start(face *sample, uint64_t seed, uint32_t vertex_count, uint32_t target_count, bool mapped);
vertex face_morph_directly(const face *sample, uint32_t v);
/* Makes a morpher, applies it to `out`, and destroys it. */
void face_morph(const face *sample);

#endif
