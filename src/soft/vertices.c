/* From a body's particles to the vertices that are drawn. */
#include "soft/embedded.h"
#include "soft/fans.h"

#include <string.h>

enum { VERTEX_GRAIN = 1024 };

static void put(float *stream, uint32_t stride, uint32_t vertex, const void *value, size_t size) {
    memcpy((char *)stream + (size_t)vertex * stride, value, size);
}

static lmb_vec3 span_between(const lmb_vec4 *now, uint32_t from, uint32_t to, float scale) {
    return lmb_v3_scale(lmb_v3_sub(lmb_xyz(now[to]), lmb_xyz(now[from])), scale);
}

/* One column of the gradients of a cell's five tetrahedra, as soft/cage.c lists them. Each of the first four is a
 * corner and its neighbours along x, y and z, so its gradient is its edges. The last is twice their size, and its
 * corner i is in all of them but number 3 - i. */
static void add_column(lmb_vec3 (*gradients)[3], const lmb_vec4 *now, const uint32_t *c, int axis, float scale) {
    const uint32_t *inner = c + 16;
    lmb_vec3 edges[4], sum = lmb_v3_add(span_between(now, inner[(axis + 1) % 3], inner[axis], scale),
                                        span_between(now, inner[(axis + 2) % 3], inner[3], scale));
    for (int t = 0; t < 4; t++, c += 4) {
        edges[t] = span_between(now, c[0], c[axis + 1], t == 0 || t == 3 - axis ? scale : -scale);
        gradients[c[0]][axis] = lmb_v3_add(gradients[c[0]][axis], edges[t]);
        sum = lmb_v3_add(sum, edges[t]);
    }
    for (int i = 0; i < 4; i++)
        gradients[inner[i]][axis] = lmb_v3_add(gradients[inner[i]][axis], lmb_v3_sub(sum, edges[3 - i]));
}

/* A tetrahedron's deformation gradient is constant, and would light the surface in facets. So each particle takes the
 * mean of its tetrahedra's, and vertices blend those. Only directions matter, which lets the weights go undivided. */
static void average_gradients(lmb_body *body, const lmb_vec4 *now) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    memset(body->gradients, 0, p->particle_count * sizeof *body->gradients);
    for (size_t t = 0; t < p->tetrahedron_count; t += LMB_TETRAHEDRA_PER_BLOCK) {
        const uint32_t *c = p->tetrahedra + 4 * t;
        const lmb_vec3 *rest = p->positions;
        float sides[3] = {rest[c[1]].x - rest[c[0]].x, rest[c[2]].y - rest[c[0]].y, rest[c[3]].z - rest[c[0]].z};
        for (int axis = 0; axis < 3; axis++) add_column(body->gradients, now, c, axis, 1 / sides[axis]);
    }
}

/* Keeps the authored direction where the surface has collapsed and has none. */
static lmb_vec3 turned(const lmb_frame *frame, lmb_vec3 authored) {
    lmb_vec3 v = lmb_frame_apply(frame, authored);
    float length = lmb_v3_length(v);
    return length > 0 && length < INFINITY ? lmb_v3_scale(v, 1 / length) : authored;
}

static void turn_with_fan(const lmb_vertex_job *out, uint32_t v) {
    const lmb_rest_shape *shape = out->body->shape;
    lmb_frame frame = lmb_fan_frame(shape, v, out->positions);
    if (out->streams.normals) {
        lmb_vec3 normal = turned(&frame, shape->normals[v]);
        put(out->streams.normals, out->streams.normal_stride, v, &normal, sizeof normal);
    }
    if (out->streams.tangents) {
        lmb_vec4 tangent = lmb_with_w(turned(&frame, lmb_xyz(shape->tangents[v])), shape->tangents[v].w);
        put(out->streams.tangents, out->streams.tangent_stride, v, &tangent, sizeof tangent);
    }
}

static void write_range(void *data, uint32_t first, uint32_t end) {
    const lmb_vertex_job *out = data;
    const lmb_embedded_kernels *kernels = LMB_PICK_SIMD(lmb_embedded_kernels, out->body->simd);
    if (out->streams.positions) kernels->place(data, first, end);
    if (!out->streams.normals && !out->streams.tangents) return;
    if (out->body->gradients)
        kernels->turn(data, first, end);
    else
        for (uint32_t v = first; v < end; v++) turn_with_fan(out, v);
}

static const lmb_vec4 *blended_positions(lmb_body *body, float blend) {
    if (blend == 1) return body->positions;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 last = lmb_xyz(body->last_positions[i]);
        body->scratch[i] = lmb_with_w(lmb_v3_add_scaled(last, lmb_v3_sub(lmb_xyz(body->positions[i]), last), blend), 0);
    }
    return body->scratch;
}

void lmb_body_write_vertices(lmb_body *body, float blend, const lmb_vertex_streams *out) {
    const lmb_rest_shape *shape = body->shape;
    lmb_vertex_job job = {body, blended_positions(body, blend), *out};
    if (!shape->normals) job.streams.normals = NULL;
    if (!shape->tangents) job.streams.tangents = NULL;
    if (body->gradients && (job.streams.normals || job.streams.tangents)) average_gradients(body, job.positions);
    lmb_parallel_for(body->arena.context, shape->view.vertex_count, VERTEX_GRAIN, write_range, &job);
    for (const lmb_rider *rider = shape->riders;
         out->positions && rider != NULL && rider < shape->riders + shape->rider_count; rider++) {
        lmb_frame frame = lmb_fan_frame(shape, rider->vertex, job.positions);
        lmb_vec3 position = lmb_v3_add(lmb_embedded(&shape->view.embedding[rider->vertex], job.positions),
                                       lmb_frame_apply(&frame, rider->offset));
        put(out->positions, out->position_stride, rider->vertex, &position, sizeof position);
    }
}
