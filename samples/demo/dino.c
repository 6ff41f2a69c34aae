/* The dinosaur's skeleton, and a body of lumps that both shape the skin and say which bones it follows. */
#include "dino.h"

#include "sculpt.h"

/* The feet are roots, so they stay planted while the hips move, and the legs stretch between. */
static const struct {
    const char *name;
    uint32_t parent;
    lmb_vec3 place;
} skeleton[BONE_COUNT] = {
    [HIPS] = {"hips", LMB_NONE, {0, 0.3f, 0}},
    [CHEST] = {"chest", HIPS, {0, 0.48f, 0.02f}},
    [HEAD] = {"head", CHEST, {0, 0.68f, 0.05f}},
    [EYES] = {"eyes", HEAD, {0, 0.905f, 0.2f}},
    [TAIL_BASE] = {"tail base", HIPS, {0, 0.34f, -0.14f}},
    [TAIL_MIDDLE] = {"tail middle", TAIL_BASE, {0, 0.28f, -0.34f}},
    [TAIL_TIP] = {"tail tip", TAIL_MIDDLE, {0, 0.3f, -0.5f}},
    [LEFT_ARM] = {"left arm", CHEST, {0.16f, 0.55f, 0.08f}},
    [RIGHT_ARM] = {"right arm", CHEST, {-0.16f, 0.55f, 0.08f}},
    [LEFT_FOOT] = {"left foot", LMB_NONE, {0.16f, 0.06f, 0}},
    [RIGHT_FOOT] = {"right foot", LMB_NONE, {-0.16f, 0.06f, 0}},
};

typedef enum pigment { GREEN, ORANGE, CREAM } pigment;

static const lmb_vec3 pigments[] = {{0.1f, 0.52f, 0.24f}, {0.95f, 0.3f, 0.03f}, {0.92f, 0.8f, 0.4f}};

typedef struct lump {
    bone bone;
    pigment pigment;
    lmb_vec3 from, to;
    float from_radius, to_radius, blend;
} lump;

/* The left half; the right is its mirror image. */
static const lump lumps[] = {
    {HIPS, GREEN, {0, 0.36f, 0.01f}, {0, 0.37f, 0.01f}, 0.22f, 0.22f, 0.1f},
    {CHEST, GREEN, {0, 0.5f, 0.03f}, {0, 0.6f, 0.04f}, 0.17f, 0.14f, 0.06f},
    {HEAD, GREEN, {-0.02f, 0.85f, 0.05f}, {0.02f, 0.85f, 0.05f}, 0.19f, 0.19f, 0.05f},
    {HEAD, GREEN, {-0.06f, 0.765f, 0.21f}, {0.06f, 0.765f, 0.21f}, 0.115f, 0.115f, 0.06f},
    {TAIL_BASE, GREEN, {0, 0.34f, -0.14f}, {0, 0.28f, -0.34f}, 0.15f, 0.095f, 0.05f},
    {TAIL_MIDDLE, GREEN, {0, 0.28f, -0.34f}, {0, 0.3f, -0.5f}, 0.095f, 0.058f, 0.004f},
    {TAIL_TIP, GREEN, {0, 0.3f, -0.5f}, {0, 0.39f, -0.65f}, 0.058f, 0.02f, 0.004f},
    {LEFT_ARM, GREEN, {0.18f, 0.55f, 0.08f}, {0.29f, 0.52f, 0.15f}, 0.042f, 0.04f, 0.025f},
    {HIPS, GREEN, {0.14f, 0.28f, 0}, {0.15f, 0.24f, 0}, 0.11f, 0.1f, 0.03f},
    {LEFT_FOOT, GREEN, {0.16f, 0.15f, 0}, {0.16f, 0.07f, 0}, 0.073f, 0.068f, 0.04f},
    {LEFT_FOOT, GREEN, {0.16f, 0.06f, 0.02f}, {0.17f, 0.06f, 0.08f}, 0.058f, 0.06f, 0.02f},
    {LEFT_FOOT, CREAM, {0.135f, 0.035f, 0.11f}, {0.13f, 0.025f, 0.145f}, 0.022f, 0.015f, 0.005f},
    {LEFT_FOOT, CREAM, {0.175f, 0.035f, 0.12f}, {0.178f, 0.025f, 0.157f}, 0.022f, 0.015f, 0.005f},
    {LEFT_FOOT, CREAM, {0.21f, 0.035f, 0.1f}, {0.225f, 0.025f, 0.135f}, 0.022f, 0.015f, 0.005f},
    {HEAD, ORANGE, {0, 1.01f, 0.08f}, {0, 1.09f, 0.08f}, 0.05f, 0.017f, 0.008f},
    {HEAD, ORANGE, {0, 0.99f, -0.03f}, {0, 1.08f, -0.09f}, 0.06f, 0.018f, 0.008f},
    {HEAD, ORANGE, {0, 0.89f, -0.11f}, {0, 0.93f, -0.22f}, 0.06f, 0.018f, 0.008f},
    {HEAD, ORANGE, {0, 0.77f, -0.09f}, {0, 0.77f, -0.21f}, 0.055f, 0.018f, 0.008f},
    {CHEST, ORANGE, {0, 0.58f, -0.11f}, {0, 0.64f, -0.22f}, 0.06f, 0.018f, 0.008f},
    {TAIL_BASE, ORANGE, {0, 0.45f, -0.21f}, {0, 0.54f, -0.29f}, 0.06f, 0.018f, 0.008f},
    {TAIL_MIDDLE, ORANGE, {0, 0.36f, -0.35f}, {0, 0.45f, -0.39f}, 0.05f, 0.016f, 0.008f},
    {TAIL_TIP, ORANGE, {0, 0.34f, -0.48f}, {0, 0.415f, -0.48f}, 0.035f, 0.014f, 0.008f},
};

enum { LUMP_COUNT = sizeof lumps / sizeof *lumps };

static lmb_vec3 on_left(lmb_vec3 p) { return lmb_v3(fabsf(p.x), p.y, p.z); }

static float lump_distance(const lump *l, lmb_vec3 p) {
    return limb_distance(on_left(p), l->from, l->from_radius, l->to, l->to_radius);
}

static float body_distance(lmb_vec3 p) {
    float distance = 1;
    for (int i = 0; i < LUMP_COUNT; i++) distance = smooth_union(distance, lump_distance(&lumps[i], p), lumps[i].blend);
    return distance;
}

/* 1 within the radius and 0 outside, with an edge that is `blur` wide. */
static float spot(lmb_vec3 p, lmb_vec3 center, float radius, float blur) {
    return ramp(radius + blur / 2, radius - blur / 2, lmb_v3_length(lmb_v3_sub(p, center)));
}

static lmb_vec3 face_color(lmb_vec3 p, lmb_vec3 color) {
    const lmb_vec3 blush = {0.95f, 0.3f, 0.28f}, mouth = {0.09f, 0.005f, 0.015f}, tongue = {0.9f, 0.12f, 0.16f};
    color = mix(color, blush, 0.85f * spot(p, lmb_v3(0.19f, 0.81f, 0.15f), 0.042f, 0.03f));
    color = mix(color, lmb_v3_scale(color, 0.15f), spot(p, lmb_v3(0.048f, 0.835f, 0.3f), 0.013f, 0.01f));
    float upper_lip = 0.752f + 1.5f * p.x * p.x, lower_lip = 0.688f + 4.6f * p.x * p.x;
    float open = ramp(-0.007f, 0.007f, lmb_min(upper_lip - p.y, p.y - lower_lip)) * ramp(0.2f, 0.22f, p.z);
    return mix(color, mix(mouth, tongue, spot(p, lmb_v3(0, 0.665f, 0.28f), 0.062f, 0.01f)), open);
}

static lmb_vec3 skin_color(lmb_vec3 p) {
    static const lmb_vec3 freckles[] = {{0.2f, 0.45f, -0.07f},  {0.15f, 0.41f, -0.19f}, {0.1f, 0.33f, -0.3f},
                                        {0.13f, 0.54f, -0.07f}, {0.15f, 0.95f, -0.05f}, {0.19f, 0.87f, -0.04f}};
    lmb_vec3 color = pigments[GREEN];
    for (size_t i = 0; i < sizeof freckles / sizeof *freckles; i++)
        color = mix(color, lmb_v3(0.04f, 0.33f, 0.2f), spot(p, freckles[i], 0.03f, 0.012f));
    float belly = spot(lmb_v3(1.3f * p.x, p.y, 0), lmb_v3(0, 0.39f, 0), 0.19f, 0.024f) * ramp(0.05f, 0.08f, p.z);
    float creases = 1 - 0.2f * ramp(0.6f, 1, cosf((p.y - 0.8f * p.x * p.x) * 95));
    return face_color(p, mix(color, lmb_v3_scale(pigments[CREAM], creases), belly));
}

/* Each lump pulls the skin that is nearly as close to it as to any other, which rounds the joints. */
static void finish_body(sculpted_vertex *vertex) {
    float distances[LUMP_COUNT], nearest = 1, total = 0;
    for (int i = 0; i < LUMP_COUNT; i++) {
        distances[i] = lump_distance(&lumps[i], vertex->position);
        nearest = lmb_min(nearest, distances[i]);
    }
    vertex->color = skin_color(on_left(vertex->position));
    for (int i = 0; i < LUMP_COUNT; i++) {
        const lump *l = &lumps[i];
        bool is_arm = l->bone == LEFT_ARM, is_sided = is_arm || l->bone == LEFT_FOOT;
        float weight = ramp(is_arm ? 0.035f : 0.08f, 0, distances[i] - nearest);
        vertex->weights[l->bone + (is_sided && vertex->position.x < 0)] += weight;
        total += weight;
        if (l->pigment != GREEN)
            vertex->color = mix(vertex->color, pigments[l->pigment], ramp(0.007f, 0.001f, distances[i]));
    }
    for (int b = 0; b < BONE_COUNT; b++) {
        vertex->bones[b] = (uint8_t)b;
        vertex->weights[b] /= total;
    }
}

static const lmb_vec3 eye_center = {0.098f, 0.912f, 0.175f};

static float eyes_distance(lmb_vec3 p) {
    lmb_vec3 half_height = {0, 0.01f, 0};
    return limb_distance(on_left(p), lmb_v3_sub(eye_center, half_height), 0.06f, lmb_v3_add(eye_center, half_height),
                         0.06f);
}

/* Both pupils glance the same way, so they are not mirrored. */
static void finish_eyes(sculpted_vertex *vertex) {
    lmb_vec3 center = {copysignf(eye_center.x, vertex->position.x), eye_center.y, eye_center.z};
    lmb_vec3 outwards = lmb_v3_unit(lmb_v3_sub(vertex->position, center));
    lmb_vec3 gaze = lmb_v3_unit(lmb_v3(center.x * 1.5f, 0.22f, 1));
    lmb_vec3 glint = lmb_v3_unit(lmb_v3_add(gaze, lmb_v3(-0.25f, 0.3f, 0)));
    float pupil = spot(outwards, gaze, 0.7f, 0.08f) * (1 - spot(outwards, glint, 0.18f, 0.06f));
    vertex->color = mix(lmb_v3(1, 1, 1), lmb_v3(0.008f, 0.008f, 0.02f), pupil);
    vertex->bones[0] = EYES;
    vertex->weights[0] = 1;
}

static void place_bones(lmb_model_node *nodes, uint32_t *joints, lmb_mat4 *inverse_binds) {
    for (uint32_t b = 0; b < BONE_COUNT; b++) {
        uint32_t parent = skeleton[b].parent;
        nodes[b] = lmb_model_node_default();
        nodes[b].name = skeleton[b].name;
        nodes[b].parent = parent;
        nodes[b].transform.position =
            parent == LMB_NONE ? skeleton[b].place : lmb_v3_sub(skeleton[b].place, skeleton[parent].place);
        lmb_transform unbind = lmb_transform_identity();
        unbind.position = lmb_v3_scale(skeleton[b].place, -1);
        inverse_binds[b] = lmb_mat4_from_transform(&unbind);
        joints[b] = b;
    }
}

lmb_model *dino_model(const lmb_context *context, lmb_error *error) {
    static const sculpture body = {
        body_distance, finish_body, {{-0.4f, -0.05f, -0.72f}, {0.4f, 1.15f, 0.4f}}, 0.011f, true};
    static const sculpture eyes = {
        eyes_distance, finish_eyes, {{-0.2f, 0.8f, 0.09f}, {0.2f, 1.02f, 0.27f}}, 0.007f, true};
    lmb_model_node nodes[BONE_COUNT + 1];
    uint32_t joints[BONE_COUNT];
    lmb_mat4 inverse_binds[BONE_COUNT];
    place_bones(nodes, joints, inverse_binds);
    nodes[BONE_COUNT] = lmb_model_node_default();
    nodes[BONE_COUNT].mesh = nodes[BONE_COUNT].skin = 0;

    lmb_model_primitive parts[] = {{sculpt(context, &body, error), 0}, {sculpt(context, &eyes, error), 1}};
    lmb_model_material materials[] = {plastic("skin", lmb_v3(1, 1, 1), 0.5f), plastic("eyes", lmb_v3(1, 1, 1), 0.15f)};
    const lmb_clip *dance = dance_clip(context, nodes, error);
    lmb_model_desc desc = {
        .context = context,
        .name = "dino",
        .nodes = nodes,
        .node_count = BONE_COUNT + 1,
        .meshes = &(lmb_model_mesh){"dino", parts, 2},
        .mesh_count = 1,
        .materials = materials,
        .material_count = 2,
        .skins = &(lmb_model_skin){"dino", joints, inverse_binds, BONE_COUNT},
        .skin_count = 1,
        .clips = &dance,
        .clip_count = 1,
    };
    lmb_model *model = parts[0].mesh && parts[1].mesh && dance ? lmb_model_create(&desc, error) : NULL;
    lmb_mesh_unref(parts[0].mesh);
    lmb_mesh_unref(parts[1].mesh);
    lmb_clip_unref(dance);
    return model;
}
