#include "props.h"

#include "support/shapes.h"
#include "support/watch.h"

#include <stdlib.h>
#include <string.h>

lmb_error error;

static lmb_model_node node_of(const char *name, uint32_t parent, lmb_vec3 position, uint32_t mesh, uint32_t skin) {
    return (lmb_model_node){
        .name = name, .parent = parent, .transform = {position, {0, 0, 0, 1}, {1, 1, 1}}, .mesh = mesh, .skin = skin};
}

static lmb_model *plain_model(const char *name, soup shape) {
    lmb_model_primitive primitive = {soup_mesh(&shape, NULL), LMB_NONE};
    lmb_model_node node = node_of(name, LMB_NONE, lmb_v3(0, 0, 0), 0, LMB_NONE);
    lmb_model_mesh mesh = {NULL, &primitive, 1};
    lmb_model *model = lmb_model_create(
        &(lmb_model_desc){.name = name, .nodes = &node, .node_count = 1, .meshes = &mesh, .mesh_count = 1}, &error);
    expect_ok(model, &error);
    lmb_mesh_unref(primitive.mesh);
    soup_free(&shape);
    return model;
}

enum { HIP, WAIST, CHEST, TAIL, TUFT, BOBBLE, BODY, CAPE, PUPPET_NODES, JOINT_COUNT = 3 };
#define JOINT_GAP 0.35f

static lmb_mesh *skinned_by_height(soup shape) {
    struct influence {
        float joints[2], weights[2];
    } *influences = calloc(shape.vertex_count, sizeof *influences);
    expect(influences);
    for (uint32_t v = 0; v < shape.vertex_count; v++) {
        float along = lmb_clamp(shape.positions[v].y / JOINT_GAP + 1, 0, 2), lower = along < 1 ? 0 : 1;
        influences[v] = (struct influence){{lower, lower + 1}, {lower + 1 - along, along - lower}};
    }
    lmb_morph_target swell = {.positions.data = shape.positions};
    lmb_mesh_desc desc = {.vertex_count = shape.vertex_count,
                          .attributes = {{.data = shape.positions}, {.data = shape.normals}},
                          .indices.data = shape.triangles,
                          .index_count = 3 * shape.triangle_count,
                          .morphs = {.targets = &swell, .target_count = 1}};
    desc.attributes[LMB_BONE_INDICES] = (lmb_array){influences->joints, sizeof *influences, 2, LMB_F32};
    desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){influences->weights, sizeof *influences, 2, LMB_F32};
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    free(influences);
    soup_free(&shape);
    return mesh;
}

static lmb_clip *clip_of(const char *name, uint32_t node, lmb_channel channel, const float *values) {
    const float times[] = {0, 0.4f, 0.8f}, swell[] = {0, 0.1f, 0};
    lmb_track tracks[] = {{node, channel, LMB_LINEAR, 3, times, values, 0, 0},
                          {BODY, LMB_CHANNEL_WEIGHTS, LMB_LINEAR, 3, times, swell, 0, 1}};
    lmb_clip *clip =
        lmb_clip_create(&(lmb_clip_desc){.name = name, .tracks = tracks, .track_count = node == WAIST ? 2 : 1}, &error);
    expect_ok(clip, &error);
    return clip;
}

static lmb_model *puppet(void) {
    lmb_vec3 origin = {0, 0, 0}, up = {0, JOINT_GAP, 0}, back = {0, 0, -0.2f};
    lmb_model_node nodes[] = {node_of("hip", LMB_NONE, lmb_v3(0, -JOINT_GAP, 0), LMB_NONE, LMB_NONE),
                              node_of("waist", HIP, up, LMB_NONE, LMB_NONE),
                              node_of("chest", WAIST, up, LMB_NONE, LMB_NONE),
                              node_of("tail", HIP, back, LMB_NONE, LMB_NONE),
                              node_of("tuft", TAIL, back, LMB_NONE, LMB_NONE),
                              node_of("bobble", TUFT, back, 2, LMB_NONE),
                              node_of("body", LMB_NONE, origin, 0, 0),
                              node_of("cape", LMB_NONE, origin, 1, 0)};
    soup body = {0}, cape = {0}, bobble = {0};
    soup_add_box(&body, origin, lmb_v3(0.375f, 1, 0.25f), 3);
    soup_add_sheet(&cape, lmb_v3(0, 0.125f, -0.140625f), lmb_v3(-0.375f, 0, 0), lmb_v3(0, 0.75f, 0), 4, 6);
    soup_add_box(&bobble, origin, lmb_v3(0.125f, 0.125f, 0.125f), 1);
    lmb_model_primitive parts[] = {
        {skinned_by_height(body), LMB_NONE}, {skinned_by_height(cape), LMB_NONE}, {soup_mesh(&bobble, NULL), LMB_NONE}};
    soup_free(&bobble);
    lmb_mat4 binds[JOINT_COUNT];
    for (int j = 0; j < JOINT_COUNT; j++) {
        binds[j] = lmb_mat4_identity();
        binds[j].m[13] = (float)(1 - j) * JOINT_GAP;
    }
    const lmb_clip *clips[] = {
        clip_of("sway", WAIST, LMB_CHANNEL_ROTATION,
                (float[]){0, 0, -0.28f, 0.96f, 0, 0, 0.28f, 0.96f, 0, 0, -0.28f, 0.96f}),
        clip_of("stride", HIP, LMB_CHANNEL_POSITION, (float[]){0, -JOINT_GAP, 0, 0, -0.3f, 0.1f, 0, -JOINT_GAP, 0.3f}),
        clip_of("bow", CHEST, LMB_CHANNEL_ROTATION, (float[]){0, 0, 0, 1, 0.6f, 0, 0, 0.8f, 0, 0, 0, 1})};
    lmb_model_desc desc = {.name = "puppet",
                           .nodes = nodes,
                           .node_count = PUPPET_NODES,
                           .meshes =
                               (lmb_model_mesh[]){{NULL, &parts[0], 1}, {NULL, &parts[1], 1}, {NULL, &parts[2], 1}},
                           .mesh_count = 3,
                           .skins = &(lmb_model_skin){NULL, (uint32_t[]){HIP, WAIST, CHEST}, binds, JOINT_COUNT},
                           .skin_count = 1,
                           .clips = clips,
                           .clip_count = 3};
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    for (int i = 0; i < 3; i++) {
        lmb_mesh_unref(parts[i].mesh);
        lmb_clip_unref(clips[i]);
    }
    return model;
}

props props_make(void) {
    soup cube = {0}, ball = {0}, flag = {0}, pond = {0};
    lmb_vec3 origin = {0, 0, 0};
    soup_add_box(&cube, origin, lmb_v3(1, 1, 1), 2);
    soup_add_uv_sphere(&ball, origin, 0.5f, 5);
    soup_add_sheet(&flag, origin, lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), 6, 6);
    soup_add_sheet(&pond, origin, lmb_v3(1, 0, 0), lmb_v3(0, 0, -1), 4, 4);
    return (props){{plain_model("cube", cube), plain_model("ball", ball), plain_model("flag", flag),
                    plain_model("pond", pond), puppet()}};
}

void props_free(props *all) {
    for (int p = 0; p < PROP_COUNT; p++) lmb_model_unref(all->models[p]);
}

snapshot save(const lmb_stage *stage) {
    snapshot saved = {0};
    expect_ok(lmb_stage_save(stage, NULL, 0, &saved.size, &error), &error);
    saved.bytes = malloc(saved.size);
    expect(saved.bytes);
    expect_ok(lmb_stage_save(stage, saved.bytes, saved.size, NULL, &error), &error);
    return saved;
}

void restore(lmb_stage *stage, snapshot saved) {
    expect_ok(lmb_stage_restore(stage, saved.bytes, saved.size, &error), &error);
}

uint64_t hash_snapshot(const lmb_stage *stage) {
    snapshot saved = save(stage);
    uint64_t hash = hash_bytes(0, saved.bytes, saved.size);
    free(saved.bytes);
    return hash;
}

static uint64_t fold(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return sum ^ sum >> 32;
}

void mend_checksum(uint8_t *bytes, size_t size) {
    uint64_t chains[4] = {1, 2, 3, 4}, sum = fold(0, (size - HEADER_SIZE) / 4 + 1), word = 0;
    size_t at = HEADER_SIZE;
    for (; at < size - size % sizeof chains; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        chains[at / sizeof word % 4] = fold(chains[at / sizeof word % 4], word);
    }
    for (int i = 0; i < 4; i++) sum = fold(sum, chains[i]);
    for (word = 0; at < size; at += 4) {
        memcpy(&word, bytes + at, 4);
        sum = fold(sum, word);
    }
    memcpy(bytes + CHECKSUM_AT, &sum, sizeof sum);
    memcpy(bytes + SIZE_AT, &(uint64_t){size}, sizeof(uint64_t));
}

static uint64_t hash_part(uint64_t hash, const lmb_vertices *part) {
    if (part->positions) hash = hash_bytes(hash, part->positions, part->count * sizeof *part->positions);
    if (part->normals) hash = hash_bytes(hash, part->normals, part->count * sizeof *part->normals);
    for (uint32_t face = 0, corners[3] = {0}; face < lmb_vertices_face_count(part); face++) {
        lmb_vertices_face(part, face, corners);
        hash = hash_bytes(hash, corners, sizeof corners);
    }
    hash = hash_bytes(hash, part->droplets, part->droplet_count * sizeof *part->droplets);
    return hash_bytes(hash + part->visible, &part->transform, sizeof part->transform);
}

uint64_t hash_shown(const lmb_stage *stage) {
    uint64_t hash = lmb_world_hash(lmb_stage_world(stage));
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;) {
        hash = hash_bytes(hash, &id, sizeof id);
        for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
            lmb_body_id body = lmb_actor_body(stage, id, p);
            hash = hash_part(hash_bytes(hash, &body, sizeof body), lmb_actor_vertices(stage, id, p));
        }
    }
    return hash;
}

lmb_actor_id add_actor(lmb_stage *stage, lmb_actor_desc desc) {
    lmb_actor_id id;
    expect_ok(lmb_stage_add(stage, &desc, &id, &error), &error);
    return id;
}

lmb_actor_id find_actor(const lmb_stage *stage, const char *name) {
    lmb_actor_id id = lmb_stage_next_actor(stage, (lmb_actor_id){0});
    while (id.generation && strcmp(lmb_actor_name(stage, id), name) != 0) id = lmb_stage_next_actor(stage, id);
    return id;
}

void run(lmb_stage *stage, int steps) {
    for (int i = 0; i < steps; i++) expect_ok(lmb_stage_update(stage, STEP, &error), &error);
}

int setting(const char *name, int fallback) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}
