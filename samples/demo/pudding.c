#include "pudding.h"

#include "sculpt.h"

static float from_axis(lmb_vec3 p) { return sqrtf(p.x * p.x + p.z * p.z); }

/* Rounded lobes with soft creases between, from 0 to 1. */
static float flutes(lmb_vec3 p, float count, float twist) {
    float wave = cosf(count / 2 * atan2f(p.z, p.x) + twist * p.y);
    return sqrtf(0.04f + 0.96f * wave * wave);
}

/* One storey of the mould, narrowing as it rises. */
static float tier_distance(lmb_vec3 p, float radius, float top) {
    float side = from_axis(p) - radius * (0.86f + 0.14f * flutes(p, 10, 0)) + 0.2f * (p.y - top);
    return -smooth_union(-0.85f * side, top - p.y, 0.08f);
}

static float jelly_distance(lmb_vec3 p) {
    float mould = smooth_union(tier_distance(p, 0.26f, 0.22f), tier_distance(p, 0.165f, 0.42f), 0.02f);
    return -smooth_union(-mould, p.y, 0.025f);
}

/* Light passes through the thin parts of a real jelly, so the top and the ribs are painted brighter. */
static void paint_jelly(sculpted_vertex *vertex) {
    float thinness = 0.65f * ramp(0, 0.45f, vertex->position.y) + 0.35f * flutes(vertex->position, 10, 0);
    vertex->color = mix(lmb_v3(0.45f, 0.002f, 0.04f), lmb_v3(1, 0.07f, 0.12f), thinness);
}

static float cream_distance(lmb_vec3 p) {
    float swirl = limb_distance(p, lmb_v3(0, 0.425f, 0), 0.075f, lmb_v3(0, 0.48f, 0), 0.035f);
    return 0.7f * (swirl - 0.25f * from_axis(p) * flutes(p, 8, 25));
}

static float stalk_distance(lmb_vec3 p) {
    float lower = limb_distance(p, lmb_v3(0, 0.57f, 0), 0.007f, lmb_v3(0.01f, 0.63f, 0), 0.006f);
    return lmb_min(lower, limb_distance(p, lmb_v3(0.01f, 0.63f, 0), 0.006f, lmb_v3(0.04f, 0.67f, 0), 0.008f));
}

static float cherry_distance(lmb_vec3 p) {
    return lmb_min(lmb_v3_length(lmb_v3_sub(p, lmb_v3(0, 0.54f, 0))) - 0.052f, stalk_distance(p));
}

static void paint_cherry(sculpted_vertex *vertex) {
    vertex->color =
        mix(lmb_v3(0.4f, 0.002f, 0.01f), lmb_v3(0.12f, 0.25f, 0.02f), ramp(0.592f, 0.6f, vertex->position.y));
}

static float plate_distance(lmb_vec3 p) {
    float rise = 0.022f * ramp(0.35f, 0.45f, from_axis(p));
    return -smooth_union(PLATE_HEIGHT / 2 - fabsf(p.y - PLATE_HEIGHT / 2 - rise), 0.46f - from_axis(p), 0.03f);
}

static void paint_plate(sculpted_vertex *vertex) {
    float band = ramp(0.38f, 0.43f, from_axis(vertex->position));
    vertex->color = mix(lmb_v3(0.92f, 0.92f, 0.92f), lmb_v3(0.2f, 0.45f, 0.9f), band);
}

enum { MOST_PARTS = 3 };

/* A model of one node, with a glossy part for each sculpture. */
static lmb_model *still_life(const lmb_context *context, const char *name, const sculpture *shapes, uint32_t count,
                             lmb_error *error) {
    lmb_model_primitive parts[MOST_PARTS] = {{0}};
    uint32_t made = 0;
    while (made < count && (parts[made].mesh = sculpt(context, &shapes[made], error))) made++;
    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    lmb_model_material gloss = plastic("gloss", lmb_v3(1, 1, 1), 0.18f);
    lmb_model_desc desc = {
        .context = context,
        .name = name,
        .nodes = &node,
        .node_count = 1,
        .meshes = &(lmb_model_mesh){name, parts, count},
        .mesh_count = 1,
        .materials = &gloss,
        .material_count = 1,
    };
    lmb_model *model = made == count ? lmb_model_create(&desc, error) : NULL;
    while (made) lmb_mesh_unref(parts[--made].mesh);
    return model;
}

lmb_model *pudding_model(const lmb_context *context, lmb_error *error) {
    static const sculpture parts[MOST_PARTS] = {
        {jelly_distance, paint_jelly, {{-0.35f, -0.035f, -0.35f}, {0.35f, 0.47f, 0.35f}}, 0.014f, false},
        {cream_distance, NULL, {{-0.13f, 0.32f, -0.13f}, {0.13f, 0.55f, 0.13f}}, 0.008f, false},
        {cherry_distance, paint_cherry, {{-0.07f, 0.47f, -0.07f}, {0.07f, 0.7f, 0.07f}}, 0.007f, false},
    };
    return still_life(context, "pudding", parts, MOST_PARTS, error);
}

lmb_model *plate_model(const lmb_context *context, lmb_error *error) {
    static const sculpture plate = {
        plate_distance, paint_plate, {{-0.5f, -0.045f, -0.5f}, {0.5f, 0.09f, 0.5f}}, 0.014f, false};
    return still_life(context, "plate", &plate, 1, error);
}
