#include "cast.h"

#include "support/watch.h"

#include <stdlib.h>

lmb_error error;

enum { ARMATURE, HIP, KNEE, TAIL, BODY_NODE, FIN_NODE, PROP_NODE, RIG_NODES };

/* Each turns about x, y or z, so that the reference needs only a sine and a cosine. */
static const struct {
    const char *name;
    uint32_t parent;
    int axis;
    float angle;
    lmb_vec3 position, scale;
} RIG[RIG_NODES] = {
    {"armature", LMB_NONE, 0, 1.2f, {1, 2, 3}, {0.01f, 0.01f, 0.01f}},
    {"hip", ARMATURE, 1, 0.3f, {0, 100, 0}, {1, 1, 1}},
    {"knee", HIP, 2, 0, {0, 50, 0}, {1, 1.5f, 0.75f}},
    {"tail", HIP, 0, -0.4f, {20, 30, 0}, {1, 1, 1}},
    {"body", ARMATURE, 1, 2, {7, 7, 7}, {-3, 3, 3}}, /* A skinned node's own transform counts for nothing. */
    {"fin", LMB_NONE, 0, 0, {0, 0, 0}, {1, 1, 1}},
    {"prop", KNEE, 1, 1, {5, 0, 0}, {0.5f, 0.5f, 0.5f}},
};
static const uint32_t JOINTS[2][2] = {{HIP, KNEE}, {TAIL, HIP}};
static const float BIND_HEIGHTS[2][2] = {{0, 50}, {30, 0}};

/* The box is 20 by 100 by 20, standing on the origin. Its upper end follows each skin's second joint. */
static float upper_share(lmb_vec3 rest) { return rest.y / 100; }
static float bulge(lmb_vec3 rest) { return rest.x / 2; }

static void to_model_space(uint32_t node, double time, double p[3]) {
    for (; node != LMB_NONE; node = RIG[node].parent) {
        double angle = node == KNEE ? 0.75 * time : RIG[node].angle;
        double s[3] = {p[0] * RIG[node].scale.x, p[1] * RIG[node].scale.y, p[2] * RIG[node].scale.z};
        int axis = RIG[node].axis, u = (axis + 1) % 3, v = (axis + 2) % 3;
        p[axis] = s[axis];
        p[u] = s[u] * cos(angle) - s[v] * sin(angle);
        p[v] = s[u] * sin(angle) + s[v] * cos(angle);
        p[0] += RIG[node].position.x;
        p[1] += RIG[node].position.y;
        p[2] += RIG[node].position.z;
    }
}

lmb_vec3 rig_reference(int part, lmb_vec3 rest, double time) {
    double sum[3] = {0}, x = rest.x + (part == RIG_BODY ? time / 2 * bulge(rest) : 0);
    for (int j = 0; j < 2; j++) {
        double p[3] = {x, rest.y - (part == RIG_PROP ? 0 : BIND_HEIGHTS[part][j]), rest.z};
        to_model_space(part == RIG_PROP ? PROP_NODE : JOINTS[part][j], time, p);
        for (int i = 0; i < 3; i++) sum[i] += p[i] * (j ? upper_share(rest) : 1.0 - upper_share(rest));
    }
    return lmb_v3((float)sum[0], (float)sum[1], (float)sum[2]);
}

static lmb_mesh *new_limb(int divisions) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 50, 0), lmb_v3(20, 100, 20), divisions);
    struct extra {
        float joints[2], weights[2];
        lmb_vec3 bulge;
    } *extras = malloc(box.vertex_count * sizeof *extras);
    expect(extras);
    for (uint32_t v = 0; v < box.vertex_count; v++) {
        float share = upper_share(box.positions[v]);
        extras[v] = (struct extra){{0, 1}, {1 - share, share}, {bulge(box.positions[v]), 0, 0}};
    }
    lmb_morph_target target = {.positions = {&extras->bulge, sizeof *extras, 3, LMB_F32}};
    lmb_mesh_desc desc = {.vertex_count = box.vertex_count,
                          .attributes = {{.data = box.positions}, {.data = box.normals}, {.data = box.tangents}},
                          .indices.data = box.triangles,
                          .index_count = 3 * box.triangle_count,
                          .morphs = {.targets = &target, .target_count = 1}};
    desc.attributes[LMB_BONE_INDICES] = (lmb_array){extras->joints, sizeof *extras, 2, LMB_F32};
    desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){extras->weights, sizeof *extras, 2, LMB_F32};
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    free(extras);
    soup_free(&box);
    return mesh;
}

static lmb_clip *new_bend(void) {
    const float times[] = {0, 2}, turn[] = {0, 0, 0, 1, 0, 0, sinf(0.75f), cosf(0.75f)}, weights[] = {0, 1};
    lmb_track tracks[] = {{KNEE, LMB_CHANNEL_ROTATION, LMB_LINEAR, 2, times, turn, 0, 0},
                          {BODY_NODE, LMB_CHANNEL_WEIGHTS, LMB_LINEAR, 2, times, weights, 0, 1}};
    return lmb_clip_create(&(lmb_clip_desc){.name = "bend", .tracks = tracks, .track_count = 2}, &error);
}

/* Of no length: the knee as "bend" has it at 1 s. */
static lmb_clip *new_kneel(void) {
    const float turn[] = {0, 0, sinf(0.375f), cosf(0.375f)};
    lmb_track track = {KNEE, LMB_CHANNEL_ROTATION, LMB_LINEAR, 1, (float[]){0}, turn, 0, 0};
    return lmb_clip_create(&(lmb_clip_desc){.name = "kneel", .tracks = &track, .track_count = 1}, &error);
}

lmb_model *new_rig(int divisions) {
    lmb_model_node nodes[RIG_NODES];
    for (uint32_t n = 0; n < RIG_NODES; n++) {
        lmb_vec3 axis = {RIG[n].axis == 0, RIG[n].axis == 1, RIG[n].axis == 2};
        nodes[n] =
            (lmb_model_node){.name = RIG[n].name,
                             .parent = RIG[n].parent,
                             .transform = {RIG[n].position, lmb_quat_from_axis_angle(axis, RIG[n].angle), RIG[n].scale},
                             .mesh = n >= BODY_NODE ? 0 : LMB_NONE,
                             .skin = n == BODY_NODE || n == FIN_NODE ? n - BODY_NODE : LMB_NONE};
    }
    lmb_mat4 binds[2][2];
    for (int i = 0; i < 4; i++) {
        binds[i / 2][i % 2] = lmb_mat4_identity();
        binds[i / 2][i % 2].m[13] = -BIND_HEIGHTS[i / 2][i % 2];
    }
    lmb_model_primitive limb = {new_limb(divisions), LMB_NONE};
    const lmb_clip *clips[] = {new_bend(), new_kneel()};
    lmb_model_skin skins[] = {{NULL, JOINTS[0], binds[0], 2}, {NULL, JOINTS[1], binds[1], 2}};
    lmb_model *model = lmb_model_create(&(lmb_model_desc){.name = "rig",
                                                          .nodes = nodes,
                                                          .node_count = RIG_NODES,
                                                          .meshes = &(lmb_model_mesh){NULL, &limb, 1},
                                                          .mesh_count = 1,
                                                          .skins = skins,
                                                          .skin_count = 2,
                                                          .clips = clips,
                                                          .clip_count = 2},
                                        &error);
    expect_ok(model, &error);
    lmb_mesh_unref(limb.mesh);
    for (int i = 0; i < 2; i++) lmb_clip_unref(clips[i]);
    return model;
}

static lmb_clip *new_base_clip(const char *name, lmb_channel channel) {
    enum { KEYS = 61 };
    float times[KEYS], values[4 * KEYS];
    for (size_t k = 0; k < KEYS; k++) {
        float time = times[k] = (float)k / (KEYS - 1), wave = sinf(4 * (float)LMB_PI * time);
        if (channel == LMB_CHANNEL_ROTATION)
            ((lmb_quat *)values)[k] = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.4f * wave);
        else
            ((lmb_vec3 *)values)[k] = lmb_v3(time - 0.07f * wave, 0, 0);
    }
    lmb_track track = {TAIL_BASE, channel, LMB_LINEAR, KEYS, times, values, 0, 0};
    return lmb_clip_create(&(lmb_clip_desc){.name = name, .tracks = &track, .track_count = 1}, &error);
}

lmb_model *new_tail(bool own) {
    static const char *const names[] = {"base", "bone0", "bone1", "bone2", "bone3", "bone4", "tip"};
    lmb_model_node nodes[TAIL_NODES];
    lmb_spring_joint joints[TAIL_NODES];
    for (uint32_t n = 0; n < TAIL_NODES; n++) {
        nodes[n] = lmb_model_node_default();
        nodes[n].name = names[n];
        if (n != TAIL_BASE) nodes[n].parent = n - 1;
        if (n > TAIL_BONE) nodes[n].transform.position.z = 0.1f;
        joints[n] = (lmb_spring_joint){.node = n, .tail.z = 0.1f};
    }
    nodes[TAIL_TIP].mesh = 0;
    lmb_shape_desc cube = {.kind = LMB_SHAPE_BOX, .size = {0.02f, 0.02f, 0.02f}};
    lmb_model_primitive tip = {lmb_mesh_create_shape(&cube, &error), LMB_NONE};
    const lmb_clip *clips[] = {new_base_clip("wag", LMB_CHANNEL_ROTATION), new_base_clip("dash", LMB_CHANNEL_POSITION)};
    lmb_model_desc desc = {.name = "tail", .nodes = nodes, .node_count = TAIL_NODES, .clips = clips, .clip_count = 2};
    desc.meshes = &(lmb_model_mesh){NULL, &tip, 1};
    desc.mesh_count = 1;
    if (own) desc.springs = (lmb_spring_rig){.joints = joints + TAIL_BONE, .joint_count = 5};
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    lmb_mesh_unref(tip.mesh);
    for (int i = 0; i < 2; i++) lmb_clip_unref(clips[i]);
    return model;
}

lmb_model *model_of_meshes(lmb_mesh *const *meshes, const lmb_model_node *nodes, uint32_t count) {
    enum { MOST = 8 };
    lmb_model_primitive primitives[MOST];
    lmb_model_mesh lists[MOST];
    lmb_model_node roots[MOST];
    expect(count <= MOST);
    for (uint32_t i = 0; i < count; i++) {
        primitives[i] = (lmb_model_primitive){meshes[i], LMB_NONE};
        lists[i] = (lmb_model_mesh){NULL, &primitives[i], 1};
        roots[i] = nodes ? nodes[i] : lmb_model_node_default();
        roots[i].parent = roots[i].skin = LMB_NONE;
        roots[i].mesh = i;
    }
    lmb_model_desc desc = {.name = "thing", .nodes = roots, .node_count = count, .meshes = lists, .mesh_count = count};
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    return model;
}

lmb_model *model_of_soup(soup *shape, bool keep) {
    lmb_mesh *mesh = soup_mesh(shape, NULL);
    lmb_model *model = model_of_meshes(&mesh, NULL, 1);
    lmb_mesh_unref(mesh);
    if (!keep) soup_free(shape);
    return model;
}

lmb_model *new_cube(float side) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(side, side, side), 1);
    return model_of_soup(&box, false);
}

lmb_stage *new_stage(const lmb_context *context) {
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context}, &error);
    expect_ok(stage, &error);
    return stage;
}

lmb_stage *new_stage_with_floor(const lmb_context *context, float height) {
    lmb_stage *stage = new_stage(context);
    expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &(lmb_collider_desc){.position.y = height}, NULL, &error),
              &error);
    return stage;
}

lmb_actor_id add_actor(lmb_stage *stage, lmb_actor_desc desc) {
    lmb_actor_id id;
    expect_ok(lmb_stage_add(stage, &desc, &id, &error), &error);
    return id;
}

void run(lmb_stage *stage, int frames, double seconds) {
    for (int i = 0; i < frames; i++) expect_ok(lmb_stage_update(stage, seconds, &error), &error);
}

lmb_node_id actor_node(const lmb_stage *stage, lmb_actor_id actor, const char *name) {
    lmb_node_id node = lmb_node_find(lmb_stage_graph(stage), lmb_actor_root(stage, actor), name);
    expect_that(node.generation, "no node is named %s", name);
    return node;
}

void set_transform(lmb_stage *stage, lmb_node_id node, lmb_vec3 position, lmb_quat rotation, lmb_vec3 scale) {
    expect_ok(lmb_node_set_transform(lmb_stage_graph(stage), node, &(lmb_transform){position, rotation, scale}, &error),
              &error);
}

lmb_vec3 world_vertex(const lmb_vertices *part, uint32_t vertex) {
    return lmb_mat4_point(&part->transform, part->positions[vertex]);
}

uint64_t hash_actors(const lmb_stage *stage) {
    uint64_t hash = 0;
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;) {
        for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
            const lmb_vertices *part = lmb_actor_vertices(stage, id, p);
            hash = hash_bytes(hash, part->positions, part->count * sizeof(lmb_vec3));
            if (part->normals) hash = hash_bytes(hash, part->normals, part->count * sizeof(lmb_vec3));
            if (part->tangents) hash = hash_bytes(hash, part->tangents, part->count * sizeof(lmb_vec4));
            hash = hash_bytes(hash, &part->transform, sizeof part->transform);
            hash = hash_bytes(hash, &part->bounds, sizeof part->bounds);
        }
    }
    return hash;
}

void expect_sound(const lmb_vertices *part) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t v = 0; v < part->count; v++) {
        expect(isfinite(lmb_v3_length(world_vertex(part, v))));
        bounds = lmb_bounds_with_point(bounds, part->positions[v]);
        if (part->normals) expect_near(lmb_v3_length(part->normals[v]), 1, 1e-5);
    }
    expect_near_vec3(part->bounds.min, bounds.min, 0);
    expect_near_vec3(part->bounds.max, bounds.max, 0);
    double outwards = 0;
    for (uint32_t face = 0, c[3]; part->normals && lmb_mesh_face_vertices(part->mesh, face, c) == 3; face++) {
        lmb_vec3 a = world_vertex(part, c[0]), b = world_vertex(part, c[1]);
        lmb_vec3 facing = lmb_v3_cross(lmb_v3_sub(b, a), lmb_v3_sub(world_vertex(part, c[2]), a));
        outwards += lmb_v3_dot(facing, lmb_mat4_normal(&part->transform, part->normals[c[0]]));
    }
    expect(outwards == 0 || part->mirrored == (outwards < 0));
}
