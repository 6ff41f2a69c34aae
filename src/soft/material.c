#include "soft/material.h"

#include "base/check.h"
#include "soft/rules.h"

/* The defaults scale with the body's own weight, so that it looks the same at any size and mass. */
#define JELLY_STIFFNESS 20.0f /* Young's modulus ÷ the pressure under a column of its own height. */
/* That is for a cube. Other shapes scale it by their burden, within these bounds, so that they stand as well. */
#define LEAST_BURDEN 0.7f
#define MOST_BURDEN 4.0f
#define CLOTH_STIFFNESS 200.0f /* The same for a hanging sheet, which then stretches by half a percent at the top. */
#define BALLOON_STIFFNESS 1500.0f
#define CLOTH_BENDING_LENGTH 0.02f /* As a share of its size: how far it can stick out level. */
#define WORN_BENDING_LENGTH 0.06f
#define BALLOON_BENDING_LENGTH 0.15f
#define BALLOON_FOOTPRINT 0.02f /* The share of its skin that it rests on. */

typedef struct field {
    const char *name;
    size_t offset;
    double least, most; /* Zero is always allowed, and `LMB_ZERO` is if `least` is 0. */
} field;

#define FIELD(name, least, most)                                                                                       \
    { #name, offsetof(lmb_soft_material, name), least, most }
static const field FIELDS[] = {FIELD(mass, 1e-12, 1e15),
                               FIELD(density, 1e-4, 1e6),
                               FIELD(young_modulus, 1e-3, 1e13),
                               FIELD(poisson_ratio, 0, 0.4999),
                               FIELD(thickness, 1e-7, 1e3),
                               FIELD(bend_stiffness, 0, 1e15),
                               FIELD(edge_compliance, 0, 1e9),
                               FIELD(pressure, 0, 1e9),
                               FIELD(damping_ratio, 0, 100),
                               FIELD(drag, 0, 1e4),
                               FIELD(air_drag, 0, 100),
                               FIELD(friction, 0, 100),
                               FIELD(collision_margin, 0, 1e3),
                               FIELD(softness, 1e-3, 1e2),
                               FIELD(frequency, 1e-3, 1e3),
                               FIELD(angular_drag, 0, 1e4),
                               FIELD(impact, 0, 100),
                               FIELD(tear_strain, 1e-3, 1e3),
                               FIELD(yield_strain, 1e-4, 1e3)};
enum { FIELD_COUNT = sizeof FIELDS / sizeof *FIELDS };

static float *value_of(lmb_soft_material *material, const field *which) {
    return (float *)((char *)material + which->offset);
}

bool lmb_soft_material_check(const lmb_soft_material *material, const lmb_rest_shape *shape, lmb_error *error) {
    lmb_soft_material copy = *material;
    for (const field *f = FIELDS; f < FIELDS + FIELD_COUNT; f++) {
        float value = *value_of(&copy, f);
        if (value != 0 && !lmb_check_range(f->name, value, (float)f->least, (float)f->most, error)) return false;
    }
    if (material->pressure > LMB_ZERO && shape->view.kind == LMB_SOFT_NONE && !shape->gas.first_step)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "pressure is %g, but the shape's triangles enclose no volume",
                        material->pressure);
    return true;
}

static void resolve_mass(lmb_soft_material *m, const lmb_rest_shape *shape) {
    bool solid = shape->volume > 0;
    m->thickness = lmb_or_default(m->thickness, 0.001f);
    float bulk = solid ? shape->volume : shape->area * m->thickness;
    if (!m->mass) m->mass = shape->given_mass;
    if (!m->mass) m->mass = bulk > 0 ? bulk * lmb_or_default(m->density, solid ? 1000 : 200) : 1;
    if (bulk > 0) m->density = m->mass / bulk;
}

static void take_defaults_of_kind(lmb_soft_material *m, const lmb_rest_shape *shape) {
    lmb_soft_material defaults = shape->rules->defaults(shape);
    defaults.frequency /= sqrtf(m->softness);
    if (m->density || shape->given_mass) defaults.mass = 0;
    for (const field *f = FIELDS; f < FIELDS + FIELD_COUNT; f++)
        if (*value_of(m, f) == 0) *value_of(m, f) = *value_of(&defaults, f);
}

lmb_soft_material lmb_material_resolve(const lmb_soft_material *material, const lmb_rest_shape *shape) {
    lmb_soft_material m = *material;
    lmb_soft_kind kind = shape->view.kind;
    bool solid = shape->volume > 0, balloon = kind == LMB_SOFT_BALLOON, sheet = balloon || kind == LMB_SOFT_CLOTH;
    m.softness = lmb_or_default(m.softness, 1);
    if (shape->rules->defaults) take_defaults_of_kind(&m, shape);
    resolve_mass(&m, shape);
    float firm_weight = LMB_EARTH_GRAVITY / m.softness * (m.density ? m.density : 1);
    float stiffness = solid     ? JELLY_STIFFNESS * lmb_clamp(shape->burden, LEAST_BURDEN, MOST_BURDEN)
                      : balloon ? BALLOON_STIFFNESS
                                : CLOTH_STIFFNESS;
    float reach = shape->size * (balloon              ? BALLOON_BENDING_LENGTH
                                 : shape->joint_count ? WORN_BENDING_LENGTH
                                                      : CLOTH_BENDING_LENGTH);
    m.young_modulus = lmb_or_default(m.young_modulus, stiffness * firm_weight * shape->size);
    m.poisson_ratio = lmb_or_default(m.poisson_ratio, 0.45f);
    m.bend_stiffness = lmb_or_default(m.bend_stiffness, firm_weight * m.thickness * reach * reach * reach);
    m.edge_compliance = lmb_or_default(m.edge_compliance, 0);
    m.pressure = shape->gas.first_step
                     ? lmb_or_default(m.pressure, balloon ? firm_weight * m.thickness / BALLOON_FOOTPRINT : 0)
                     : 0;
    m.damping_ratio = lmb_or_default(m.damping_ratio, 0.1f);
    m.drag = lmb_or_default(m.drag, 0);
    m.angular_drag = lmb_or_default(m.angular_drag, 0);
    m.impact = lmb_or_default(m.impact, 0);
    /* A closed skin meets the air twice, at the front and at the back. */
    m.air_drag = lmb_or_default(m.air_drag, solid ? 0 : shape->gas.first_step ? 0.5f : 1.2f);
    m.friction = lmb_or_default(m.friction, 0.6f);
    m.collision_margin = lmb_or_default(m.collision_margin, sheet && !balloon ? 0.003f * shape->size : 0);
    return m;
}

lmb_soft_material lmb_material_describe(lmb_soft_material resolved) {
    for (const field *f = FIELDS; f < FIELDS + FIELD_COUNT; f++)
        if (f->least == 0 && *value_of(&resolved, f) == 0) *value_of(&resolved, f) = LMB_ZERO;
    return resolved;
}

bool lmb_material_same(lmb_soft_material a, lmb_soft_material b) {
    for (const field *f = FIELDS; f < FIELDS + FIELD_COUNT; f++)
        if (*value_of(&a, f) != *value_of(&b, f)) return false;
    return true;
}

bool lmb_is_on_springs(const lmb_body *body) {
    return body->shape->rules->on_springs || (body->shape->view.kind == LMB_SOFT_NONE && body->material.frequency > 0);
}

/* A solid wobbles slowest either in shear or, if it is slender, by bending as a beam; the constants are a uniform
 * bar's, free or held at one end. A skin rings with its pressure, and anything else swings under gravity. */
float lmb_wobble_frequency(const lmb_body *body) {
    const lmb_soft_material *m = &body->material;
    const lmb_rest_shape *shape = body->shape;
    if (shape->rules->wobble_frequency) return shape->rules->wobble_frequency(body);
    if (lmb_is_on_springs(body)) return (float)(2 * LMB_PI * m->frequency);
    float length = lmb_max(shape->extents.x, shape->size / 4);
    if (shape->volume > 0) {
        float sound = sqrtf(m->young_modulus / m->density), depth = lmb_max(shape->extents.z, length / 100);
        float shear = (float)LMB_PI * sound / sqrtf(2 + 2 * m->poisson_ratio) / length;
        float bending = sound * depth / sqrtf(12) / (length * length);
        return body->pin_count ? lmb_min(shear / 2, 3.516f * bending) : lmb_min(shear, 22.37f * bending);
    }
    return lmb_max(sqrtf(6 * m->pressure * length / m->mass), 2 * sqrtf(LMB_EARTH_GRAVITY / length));
}
