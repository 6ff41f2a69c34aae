/* Which particles a body's pins hold. */
#include "base/check.h"
#include "soft/body.h"

/* As a share of the size, so that a box drawn exactly on a face holds it. */
#define BOX_SLACK 1e-5f
#define LEAST_CARRYING_WEIGHT 0.002f

typedef struct search {
    const lmb_rest_shape *shape;
    lmb_mat4 to_box_space;
    bool *pinned;
} search;

static bool holds(const search *s, lmb_bounds box, lmb_vec3 point) {
    point = lmb_mat4_point(&s->to_box_space, point);
    return point.x >= box.min.x && point.y >= box.min.y && point.z >= box.min.z && point.x <= box.max.x &&
           point.y <= box.max.y && point.z <= box.max.z;
}

static lmb_bounds grown(lmb_bounds box, lmb_vec3 by) {
    return (lmb_bounds){lmb_v3_sub(box.min, by), lmb_v3_add(box.max, by)};
}

static bool pin_particles(const search *s, lmb_bounds box) {
    bool found = false;
    for (uint32_t i = 0; i < s->shape->view.particles.particle_count; i++)
        if (holds(s, box, s->shape->view.particles.positions[i])) found = s->pinned[i] = true;
    return found;
}

/* A caged vertex stays put only if all that carry it do. */
static bool pin_carriers(const search *s, lmb_bounds box) {
    bool found = false;
    for (const lmb_embedding *at = s->shape->view.embedding;
         at < s->shape->view.embedding + s->shape->view.vertex_count; at++) {
        lmb_vec3 vertex = {0, 0, 0};
        for (int c = 0; c < 4; c++)
            vertex = lmb_v3_add_scaled(vertex, s->shape->view.particles.positions[at->particles[c]], at->weights[c]);
        if (!holds(s, box, vertex)) continue;
        for (int c = 0; c < 4; c++)
            if (fabsf(at->weights[c]) > LEAST_CARRYING_WEIGHT) found = s->pinned[at->particles[c]] = true;
    }
    return found;
}

static bool pin_box(const search *s, lmb_bounds box) {
    lmb_bounds body = lmb_bounds_transform(s->shape->view.bounds, &s->to_box_space);
    float scale = lmb_v3_length(lmb_mat4_direction(&s->to_box_space, lmb_v3(1, 0, 0))),
          slack = BOX_SLACK * s->shape->size * scale;
    box = grown(box, lmb_v3(slack, slack, slack));
    bool found = pin_particles(s, box);
    if (!s->shape->block_colors.count && s->shape->view.kind != LMB_SOFT_RIG && !s->shape->joint_count) return found;
    if (pin_carriers(s, box) || found) return true;
    /* A thin box may slip between the cage's particles. If it cuts the body, it takes the nearest. */
    lmb_vec3 overlap = lmb_v3_sub(lmb_v3_min(box.max, body.max), lmb_v3_max(box.min, body.min));
    if (overlap.x < 0 || overlap.y < 0 || overlap.z < 0) return false;
    float cell = s->shape->spacing * scale;
    lmb_vec3 lacking = lmb_v3_sub(lmb_v3(cell, cell, cell), lmb_v3_sub(box.max, box.min));
    return pin_particles(s, grown(box, lmb_v3_scale(lmb_v3_max(lacking, lmb_v3(0, 0, 0)), 0.5f)));
}

static bool mark_pins(const lmb_body *body, const lmb_body_desc *desc, bool *pinned, lmb_error *error) {
    search s = {body->shape, lmb_mat4_identity(), pinned};
    if (!lmb_check_list("pin_boxes", desc->pin_boxes, desc->pin_box_count, error) ||
        !lmb_check_list("pinned_particles", desc->pinned_particles, desc->pinned_particle_count, error))
        return false;
    if (desc->pin_space && !lmb_mat4_inverse(desc->pin_space, &s.to_box_space))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "pin_space cannot be inverted");
    for (uint32_t i = 0; i < desc->pinned_particle_count; i++) {
        if (desc->pinned_particles[i] >= body->shape->view.particles.particle_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "pinned_particles[%u] names particle %u of %u", i,
                            desc->pinned_particles[i], body->shape->view.particles.particle_count);
        pinned[desc->pinned_particles[i]] = true;
    }
    for (uint32_t b = 0; b < desc->pin_box_count; b++) {
        lmb_bounds box = desc->pin_boxes[b];
        if (!lmb_check_vec3("a pin's min", box.min, 1e38, error) ||
            !lmb_check_vec3("a pin's max", box.max, 1e38, error))
            return false;
        if (!pin_box(&s, box))
            lmb_warn(body->arena.context, "%s%spin %u, from (%g, %g, %g) to (%g, %g, %g), is empty and holds nothing",
                     body->name, *body->name ? ": " : "", b, box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
                     box.max.z);
    }
    return true;
}

bool lmb_body_find_pins(lmb_body *body, const lmb_body_desc *desc, lmb_error *error) {
    uint32_t particle_count = body->shape->view.particles.particle_count, count = 0;
    bool *pinned = lmb_allocate(body->arena.context, particle_count, sizeof *pinned, error);
    if (pinned && mark_pins(body, desc, pinned, error)) {
        for (uint32_t i = 0; i < particle_count; i++) count += pinned[i];
        body->pins = lmb_arena_allocate(&body->arena, count, sizeof *body->pins, error);
        for (uint32_t i = 0; body->pins && i < particle_count; i++)
            if (pinned[i]) body->pins[body->pin_count++] = i;
    }
    lmb_free(body->arena.context, pinned);
    return body->pins != NULL;
}
