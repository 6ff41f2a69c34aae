#include "wearer.h"

#include <stdlib.h>

enum { HIPS, CHEST, CLASP, BODY, HAT, CAPE_NODE, NODES };

const lmb_soft_desc FLESH = {.kind = LMB_SOFT_FLESH, .cell_size = 0.12f};
static const char *const CAPE_PARTS[] = {"cape"};
static const lmb_soft_paint CAPE_PAINT = {.source = LMB_PAINT_RED};
const lmb_soft_desc CAPE = {
    .kind = LMB_SOFT_CLOTH, .parts = CAPE_PARTS, .part_count = 1, .paints = &CAPE_PAINT, .paint_count = 1};

static lmb_mesh *mesh_of(soup *shape, bool skinned) {
    struct extra {
        float joints[2], weights[2], color[4];
        lmb_vec3 bulge;
    } *extras = malloc(shape->vertex_count * sizeof *extras);
    expect(extras);
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        lmb_vec3 p = shape->positions[v];
        float upper = lmb_clamp((p.y - 0.6f) / 0.4f, 0, 1);
        extras[v] = (struct extra){{0, 1}, {1 - upper, upper}, {p.y < -0.01f, 0, 0, 1}, {p.x / 2, 0, 0}};
    }
    lmb_morph_target target = {.positions = {&extras->bulge, sizeof *extras, 3, LMB_F32}};
    lmb_mesh_desc desc = {
        .vertex_count = shape->vertex_count,
        .attributes = {{.data = shape->positions}, {.data = shape->normals}, {.data = shape->tangents}},
        .indices.data = shape->triangles,
        .index_count = 3 * shape->triangle_count,
        .morphs = {.targets = &target, .target_count = skinned}};
    if (skinned) {
        desc.attributes[LMB_BONE_INDICES] = (lmb_array){extras->joints, sizeof *extras, 2, LMB_F32};
        desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){extras->weights, sizeof *extras, 2, LMB_F32};
    } else {
        desc.attributes[LMB_COLOR] = (lmb_array){extras->color, sizeof *extras, 4, LMB_F32};
    }
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    free(extras);
    soup_free(shape);
    return mesh;
}

static lmb_clip *clip_of(const char *name, uint32_t keys, const float *times, const lmb_vec3 *hips,
                         const lmb_quat *chest) {
    lmb_track tracks[] = {{HIPS, LMB_CHANNEL_POSITION, LMB_LINEAR, keys, times, &hips->x, 0, 0},
                          {CHEST, LMB_CHANNEL_ROTATION, LMB_LINEAR, keys, times, &chest->x, 0, 0}};
    return lmb_clip_create(&(lmb_clip_desc){.name = name, .tracks = tracks, .track_count = 2}, &error);
}

static lmb_clip *new_bob(void) {
    enum { KEYS = 51 };
    float times[KEYS];
    lmb_vec3 hips[KEYS];
    lmb_quat chest[KEYS];
    for (int k = 0; k < KEYS; k++) {
        times[k] = (float)k / (KEYS - 1);
        float rise = 1 - cosf(4 * (float)LMB_PI * times[k]);
        hips[k] = lmb_v3(0.05f * rise, 0.05f * rise, 0);
        chest[k] = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.15f * rise);
    }
    return clip_of("bob", KEYS, times, hips, chest);
}

lmb_model *new_wearer(void) {
    static const char *const names[] = {"hips", "chest", "clasp", "body", "hat", "cape"};
    static const uint32_t parents[] = {LMB_NONE, HIPS, CHEST, LMB_NONE, CHEST, CLASP}, joints[] = {HIPS, CHEST};
    static const lmb_vec3 positions[NODES] = {[CHEST] = {0, 1.4f, 0}, [CLASP] = {0, 0, -0.2f}, [HAT] = {0, 0.3f, 0}};
    lmb_model_node nodes[NODES];
    for (uint32_t n = 0; n < NODES; n++) {
        nodes[n] = lmb_model_node_default();
        nodes[n].name = names[n];
        nodes[n].parent = parents[n];
        nodes[n].transform.position = positions[n];
        if (n >= BODY) nodes[n].mesh = n - BODY;
    }
    nodes[BODY].skin = 0;
    soup shapes[WEARER_PARTS] = {{0}};
    soup_add_box(&shapes[WEARER_BODY], lmb_v3(0, 0.8f, 0), lmb_v3(0.4f, 1.6f, 0.3f), 6);
    soup_add_box(&shapes[WEARER_HAT], lmb_v3(0, 0, 0), lmb_v3(0.2f, 0.2f, 0.2f), 1);
    soup_add_sheet(&shapes[WEARER_CAPE], lmb_v3(0, -0.5f, 0), lmb_v3(-0.4f, 0, 0), lmb_v3(0, 1, 0), 4, 10);
    lmb_model_primitive primitives[WEARER_PARTS];
    lmb_model_mesh meshes[WEARER_PARTS];
    for (int p = 0; p < WEARER_PARTS; p++) {
        primitives[p] = (lmb_model_primitive){mesh_of(&shapes[p], p == WEARER_BODY), LMB_NONE};
        meshes[p] = (lmb_model_mesh){NULL, &primitives[p], 1};
    }
    lmb_mat4 binds[] = {lmb_mat4_identity(), lmb_mat4_identity()};
    binds[1].m[13] = -1.4f;
    const lmb_clip *clips[] = {
        new_bob(),
        clip_of("dash", 2, (float[]){0, 10}, (lmb_vec3[]){{0, 0, 0}, {200, 0, 0}}, (lmb_quat[]){{.w = 1}, {.w = 1}}),
        clip_of("bow", 1, (float[]){0}, &(lmb_vec3){1, 0, 0}, (lmb_quat[]){{sinf(0.1f), 0, 0, cosf(0.1f)}})};
    lmb_model_desc desc = {.name = "wearer", .nodes = nodes, .meshes = meshes, .clips = clips, .clip_count = 3};
    desc.skins = &(lmb_model_skin){NULL, joints, binds, 2};
    desc.node_count = NODES, desc.mesh_count = WEARER_PARTS, desc.skin_count = 1;
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    for (int p = 0; p < WEARER_PARTS; p++) lmb_mesh_unref(primitives[p].mesh);
    for (int c = 0; c < 3; c++) lmb_clip_unref(clips[c]);
    return model;
}

lmb_vec3 rest_vertex(const lmb_vertices *part, uint32_t vertex) {
    lmb_array positions = lmb_mesh_array(part->mesh, LMB_POSITION);
    lmb_vec3 rest;
    lmb_array_read(&positions, vertex, 1, 3, &rest.x);
    return rest;
}

float largest_offset(const lmb_stage *stage, lmb_actor_id a, lmb_actor_id b, int part, float low, float high) {
    const lmb_vertices *first = lmb_actor_vertices(stage, a, part), *second = lmb_actor_vertices(stage, b, part);
    float largest = -1;
    for (uint32_t v = 0; v < second->count; v++) {
        float y = rest_vertex(second, v).y;
        float offset = lmb_v3_length(lmb_v3_sub(world_vertex(first, v), world_vertex(second, v)));
        expect(isfinite(offset));
        if (y >= low && y <= high) largest = lmb_max(largest, offset);
    }
    expect(largest >= 0);
    return largest;
}
