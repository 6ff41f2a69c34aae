/* From a body's particles to the vertices that are drawn. */
#include "base/parallel.h"
#include "soft/body.h"
#include "soft/fans.h"

#include <string.h>

enum { VERTEX_GRAIN = 1024 };

typedef struct output {
    const lmb_body *body;
    const lmb_vec4 *positions;
    lmb_vertex_streams streams;
} output;

static void put(float *stream, uint32_t stride, uint32_t vertex, const void *value, size_t size) {
    memcpy((char *)stream + (size_t)vertex * stride, value, size);
}

/* A cell's deformation gradient is constant, and would light the surface in facets. So each particle takes the mean of
 * its cells', and vertices blend those. Only directions matter, which lets the weights go undivided. */
static void average_gradients(lmb_body *body, const lmb_vec4 *now) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    memset(body->gradients, 0, p->particle_count * sizeof *body->gradients);
    float per_cell = 1 / (body->shape->spacing * body->shape->spacing * body->shape->spacing);
    for (const uint32_t *c = p->tetrahedra; c < p->tetrahedra + 4 * (size_t)p->tetrahedron_count; c += 4) {
        const lmb_vec3 *rest = p->positions;
        float scale = lmb_cell_determinant(rest, c) < 0 ? -per_cell : per_cell;
        lmb_vec3 columns[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
        for (int i = 0; i < 3; i++) {
            lmb_vec3 span = lmb_v3_scale(lmb_v3_sub(lmb_xyz(now[c[i + 1]]), lmb_xyz(now[c[0]])), scale);
            lmb_vec3 face = lmb_face_vector(rest[c[0]], rest[c[(i + 1) % 3 + 1]], rest[c[(i + 2) % 3 + 1]]);
            columns[0] = lmb_v3_add_scaled(columns[0], span, face.x);
            columns[1] = lmb_v3_add_scaled(columns[1], span, face.y);
            columns[2] = lmb_v3_add_scaled(columns[2], span, face.z);
        }
        for (int corner = 0; corner < 4; corner++)
            for (int i = 0; i < 3; i++)
                body->gradients[c[corner]][i] = lmb_v3_add(body->gradients[c[corner]][i], columns[i]);
    }
}

static lmb_frame cage_frame(const lmb_body *body, const lmb_embedding *at) {
    lmb_frame sum = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (int c = 0; c < 4; c++) {
        const lmb_vec3 *columns = body->gradients[at->particles[c]];
        float weight = lmb_max(at->weights[c], 0);
        sum = (lmb_frame){lmb_v3_add_scaled(sum.x, columns[0], weight), lmb_v3_add_scaled(sum.y, columns[1], weight),
                          lmb_v3_add_scaled(sum.z, columns[2], weight)};
    }
    return sum;
}

/* Keeps the authored direction where the surface has collapsed and has none. */
static lmb_vec3 turned(const lmb_frame *frame, lmb_vec3 authored) {
    lmb_vec3 v = lmb_frame_apply(frame, authored);
    float length = lmb_v3_length(v);
    return length > 0 && length < INFINITY ? lmb_v3_scale(v, 1 / length) : authored;
}

static void write_directions(const output *out, uint32_t v) {
    const lmb_rest_shape *shape = out->body->shape;
    lmb_frame along = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, across = along;
    if (out->body->gradients) {
        along = cage_frame(out->body, &shape->view.embedding[v]);
        across =
            (lmb_frame){lmb_v3_cross(along.y, along.z), lmb_v3_cross(along.z, along.x), lmb_v3_cross(along.x, along.y)};
    } else if (shape->fan_of[v] != LMB_NONE) {
        along = across = lmb_fan_frame(shape, shape->fan_of[v], out->positions);
    }
    if (out->streams.normals) {
        lmb_vec3 normal = turned(&across, shape->normals[v]);
        put(out->streams.normals, out->streams.normal_stride, v, &normal, sizeof normal);
    }
    if (out->streams.tangents) {
        lmb_vec4 tangent = lmb_with_w(turned(&along, lmb_xyz(shape->tangents[v])), shape->tangents[v].w);
        put(out->streams.tangents, out->streams.tangent_stride, v, &tangent, sizeof tangent);
    }
}

static void write_range(void *data, uint32_t first, uint32_t end) {
    const output *out = data;
    for (uint32_t v = first; v < end && out->streams.positions; v++) {
        lmb_vec3 position = lmb_embedded(&out->body->shape->view.embedding[v], out->positions);
        put(out->streams.positions, out->streams.position_stride, v, &position, sizeof position);
    }
    for (uint32_t v = first; v < end && (out->streams.normals || out->streams.tangents); v++) write_directions(out, v);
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
    output job = {body, blended_positions(body, blend), *out};
    if (!shape->normals) job.streams.normals = NULL;
    if (!shape->tangents) job.streams.tangents = NULL;
    if (body->gradients && (job.streams.normals || job.streams.tangents)) average_gradients(body, job.positions);
    lmb_parallel_for(body->arena.context, shape->view.vertex_count, VERTEX_GRAIN, write_range, &job);
    for (const lmb_rider *rider = shape->riders;
         out->positions && rider != NULL && rider < shape->riders + shape->rider_count; rider++) {
        lmb_frame frame = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        if (shape->fan_of[rider->vertex] != LMB_NONE)
            frame = lmb_fan_frame(shape, shape->fan_of[rider->vertex], job.positions);
        lmb_vec3 position = lmb_v3_add(lmb_embedded(&shape->view.embedding[rider->vertex], job.positions),
                                       lmb_frame_apply(&frame, rider->offset));
        put(out->positions, out->position_stride, rider->vertex, &position, sizeof position);
    }
}
