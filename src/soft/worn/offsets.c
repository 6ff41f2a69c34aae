/* From the particles to the caller's skinned vertices. Only the difference from the skin is interpolated and added, so
 * a pin is wherever the caller skinned it. */
#include "base/placement.h"
#include "deform/streams.h"
#include "soft/fans.h"
#include "soft/worn/worn.h"

#include <string.h>

enum { VERTEX_GRAIN = 1024 };

typedef struct lmb_worn_output {
    lmb_vec3 skinned, offset;
    lmb_frame bent;  /* What the simulation adds to a direction of the skinned cloth there. */
    lmb_frame stood; /* The same for a direction of the cloth at rest. */
    float areas[2];  /* The weights that are summed in those two. */
} output;

typedef struct part_job {
    const lmb_body *body;
    uint32_t first_vertex;
    lmb_stream streams[LMB_CHANNELS];
} part_job;

bool lmb_worn_output_create(lmb_body *body, lmb_error *error) {
    lmb_worn *worn = body->own;
    worn->output = lmb_arena_allocate(&body->arena, body->shape->view.particles.particle_count, sizeof(output), error);
    return worn->output != NULL;
}

static lmb_vec3 offset_in(const lmb_worn *worn, int pose, const lmb_vec4 *positions, uint32_t i) {
    const lmb_worn_place *place = &worn->places[pose];
    lmb_vec3 arm = lmb_v3_sub(lmb_xyz(positions[i]), place->position);
    return lmb_v3_sub(lmb_quat_rotate(lmb_quat_conjugate(place->rotation), arm), worn->skinned[pose][i]);
}

/* `frame` += `to` ⊗ `from`. */
static void add_product(lmb_frame *frame, lmb_vec3 to, lmb_vec3 from) {
    *frame = (lmb_frame){lmb_v3_add_scaled(frame->x, to, from.x), lmb_v3_add_scaled(frame->y, to, from.y),
                         lmb_v3_add_scaled(frame->z, to, from.z)};
}

/* The map that takes a triangle's two sides and its unit normal to `changes`, times the returned weight. It is the same
 * whichever way the triangle is wound. */
static float map_triangle(const lmb_vec3 corners[3], const lmb_vec3 changes[3], lmb_frame *map) {
    lmb_vec3 face = lmb_face_vector(corners[0], corners[1], corners[2]), normal = lmb_v3_unit(face);
    *map = (lmb_frame){{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    add_product(map, changes[0], lmb_v3_cross(lmb_v3_sub(corners[2], corners[0]), normal));
    add_product(map, changes[1], lmb_v3_cross(normal, lmb_v3_sub(corners[1], corners[0])));
    add_product(map, changes[2], face);
    return lmb_v3_length(face);
}

static void add_frame(lmb_frame *sum, const lmb_frame *more, float weight) {
    *sum = (lmb_frame){lmb_v3_add_scaled(sum->x, more->x, weight), lmb_v3_add_scaled(sum->y, more->y, weight),
                       lmb_v3_add_scaled(sum->z, more->z, weight)};
}

static void gather_triangle(const lmb_body *body, const uint32_t *c, float handedness) {
    output *all = ((const lmb_worn *)body->own)->output;
    lmb_vec3 rest[3], skinned[3], moved[3];
    for (int i = 0; i < 3; i++) {
        rest[i] = body->shape->view.particles.positions[c[i]];
        skinned[i] = all[c[i]].skinned;
        moved[i] = lmb_v3_add(skinned[i], all[c[i]].offset);
    }
    lmb_vec3 changes[3] = {lmb_v3_sub(all[c[1]].offset, all[c[0]].offset),
                           lmb_v3_sub(all[c[2]].offset, all[c[0]].offset),
                           lmb_v3_sub(lmb_v3_unit(lmb_face_vector(moved[0], moved[1], moved[2])),
                                      lmb_v3_unit(lmb_face_vector(skinned[0], skinned[1], skinned[2])))};
    lmb_frame bent, stood;
    float area = map_triangle(skinned, changes, &bent);
    changes[2] = lmb_v3_scale(changes[2], handedness);
    float rest_area = map_triangle(rest, changes, &stood);
    for (int i = 0; i < 3; i++) {
        output *own = &all[c[i]];
        if (body->positions[c[i]].w == 0) continue;
        add_frame(&own->bent, &bent, 1);
        add_frame(&own->stood, &stood, 1);
        own->areas[0] += area, own->areas[1] += rest_area;
    }
}

static void gather_particles(const lmb_body *body, float blend) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    const lmb_worn *worn = body->own;
    for (uint32_t i = 0; i < p->particle_count; i++) {
        worn->output[i] = (output){
            .skinned = lmb_worn_between(worn->skinned[LMB_POSE_BEFORE][i], worn->skinned[LMB_POSE_NOW][i], blend)};
        if (body->positions[i].w > 0)
            worn->output[i].offset = lmb_worn_between(offset_in(worn, LMB_POSE_BEFORE, body->last_positions, i),
                                                      offset_in(worn, LMB_POSE_NOW, body->positions, i), blend);
    }
    float handedness = lmb_worn_is_mirrored(body, LMB_POSE_NOW) ? -1 : 1;
    for (size_t t = 0; t < p->triangle_count; t++) gather_triangle(body, p->triangles + 3 * t, handedness);
}

static lmb_vec3 turned(const lmb_frame *bent, lmb_vec3 direction) {
    lmb_vec3 result = lmb_v3_add(direction, lmb_frame_apply(bent, direction));
    float length = lmb_v3_length(result);
    return length > 0 && length < INFINITY ? lmb_v3_scale(result, lmb_v3_length(direction) / length) : direction;
}

static void move_vertex(const part_job *job, uint32_t vertex, uint32_t source, uint32_t slot) {
    const lmb_rest_shape *shape = job->body->shape;
    const lmb_embedding *at = &shape->view.embedding[vertex];
    lmb_vec3 offset = {0, 0, 0}, aside = ((const lmb_worn_shape *)shape->own)->vertices[source];
    lmb_frame bent = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}, stood = bent;
    for (int c = 0; c < 4; c++) {
        if (at->weights[c] == 0) continue;
        const output *own = &((const lmb_worn *)job->body->own)->output[at->particles[c]];
        offset = lmb_v3_add_scaled(offset, own->offset, at->weights[c]);
        aside = lmb_v3_add_scaled(aside, shape->view.particles.positions[at->particles[c]], -at->weights[c]);
        if (own->areas[0] > 0) add_frame(&bent, &own->bent, at->weights[c] / own->areas[0]);
        if (own->areas[1] > 0) add_frame(&stood, &own->stood, at->weights[c] / own->areas[1]);
    }
    offset = lmb_v3_add(offset, lmb_frame_apply(&stood, aside));
    for (int channel = 0; channel < LMB_CHANNELS; channel++) {
        if (!job->streams[channel].data) continue;
        char *stored = job->streams[channel].data + slot * job->streams[channel].stride;
        lmb_vec3 value;
        memcpy(&value, stored, sizeof value);
        value = channel == LMB_POSITION ? lmb_v3_add(value, offset) : turned(&bent, value);
        memcpy(stored, &value, sizeof value);
    }
}

static void move_range(void *data, uint32_t first, uint32_t end) {
    const part_job *job = data;
    for (uint32_t v = first; v < end; v++) move_vertex(job, job->first_vertex + v, job->first_vertex + v, v);
}

void lmb_worn_add_offsets(lmb_body *body, float blend, const lmb_vertex_streams *parts) {
    const lmb_rest_shape *shape = body->shape;
    const lmb_worn *worn = body->own;
    gather_particles(body, blend);
    for (uint32_t part = 0; part < shape->part_count; part++) {
        part_job job = {.body = body, .first_vertex = shape->first_vertex[part]};
        uint32_t end = shape->first_vertex[part + 1], count = end - job.first_vertex;
        lmb_streams_resolve("parts", &parts[part], job.streams, NULL);
        lmb_parallel_for(body->arena.context, count, VERTEX_GRAIN, move_range, &job);
        for (uint32_t copy = shape->first_vertex[shape->part_count]; copy < shape->view.vertex_count; copy++) {
            uint32_t source = worn->whole_vertex[copy];
            if (source >= job.first_vertex && source < end) move_vertex(&job, copy, source, count++);
        }
    }
}
