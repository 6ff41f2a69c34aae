#include "baking.h"

#include <stdio.h>
#include <stdlib.h>

static lmb_error error;

lmb_bake_result *bake(const lmb_bake_desc *desc) {
    lmb_bake_result *result = lmb_bake(desc, &error);
    expect_ok(result, &error);
    return result;
}

lmb_model *load(const char *path) {
    lmb_model *model = lmb_model_load(path, &(lmb_load_desc){.skip_pixels = true}, &error);
    expect_ok(model, &error);
    return model;
}

lmb_stage *live_stage(const lmb_bake_desc *desc, const char *clip) {
    lmb_stage *stage = lmb_stage_create(&desc->stage, &error);
    expect_ok(stage, &error);
    for (uint32_t c = 0; c < desc->collider_count; c++)
        expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &desc->colliders[c], NULL, &error), &error);
    for (uint32_t a = 0; a < desc->actor_count; a++) {
        lmb_actor_desc actor = desc->actors[a];
        if (clip && a == 0) actor.clip = clip;
        expect_ok(lmb_stage_add(stage, &actor, NULL, &error), &error);
    }
    return stage;
}

lmb_stage *playing_stage(const lmb_model *model, const char *clip) {
    return live_stage(&(lmb_bake_desc){.actors = &(lmb_actor_desc){.model = model}, .actor_count = 1}, clip);
}

void advance(lmb_stage *stage, int steps) {
    for (int s = 0; s < steps; s++) expect_ok(lmb_stage_update(stage, 1.0 / 60, &error), &error);
}

pose pose_of(const lmb_stage *stage, double scale) {
    pose all = {0};
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;)
        for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
            const lmb_vertices *part = lmb_actor_vertices(stage, id, p);
            if (!part->visible || !part->count) continue;
            lmb_vec3 *points = realloc(all.points, (all.count + part->count) * sizeof *points);
            expect(points);
            all.points = points;
            for (uint32_t v = 0; v < part->count; v++)
                points[all.count++] = lmb_v3_scale(lmb_mat4_point(&part->transform, part->positions[v]), (float)scale);
        }
    return all;
}

float farthest_apart(pose a, pose b) {
    expect_that(a.count == b.count && a.count, "%u vertices against %u", a.count, b.count);
    float farthest = 0;
    for (uint32_t v = 0; v < a.count; v++) {
        float distance = lmb_v3_length(lmb_v3_sub(a.points[v], b.points[v]));
        expect(isfinite(distance));
        farthest = lmb_max(farthest, distance);
    }
    return farthest;
}

float gap_between(const lmb_stage *a, double scale, const lmb_stage *b) {
    pose first = pose_of(a, scale), second = pose_of(b, 1);
    float gap = farthest_apart(first, second);
    free(first.points);
    free(second.points);
    return gap;
}

float worst_gap(const lmb_bake_desc *desc, const char *live_clip, const lmb_model *model, const char *clip, int steps) {
    lmb_stage *live = live_stage(desc, live_clip), *played = playing_stage(model, clip);
    advance(live, (int)lround(desc->pre_roll * 60));
    float worst = 0;
    for (int s = 0; s < steps; s++) {
        worst = lmb_max(worst, gap_between(live, desc->scale ? desc->scale : 1, played));
        advance(live, 1);
        advance(played, 1);
    }
    lmb_stage_destroy(live);
    lmb_stage_destroy(played);
    return worst;
}

static lmb_model *shape_model(lmb_shape_model_desc desc) {
    lmb_model *model = lmb_model_create_shape(&desc, &error);
    expect_ok(model, &error);
    return model;
}

lmb_model *sheet_model(const lmb_context *context, uint32_t cells) {
    return shape_model((lmb_shape_model_desc){{context, LMB_SHAPE_GRID, .columns = cells, .rows = cells},
                                              .rotation = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), LMB_PI / 2)});
}

lmb_actor_desc flag_actor(const lmb_model *sheet) {
    static const lmb_bounds pole = {{-0.51f, -1, -1}, {-0.49f, 1, 1}};
    return (lmb_actor_desc){.model = sheet, .soft = {.kind = LMB_SOFT_CLOTH, .pins = &pole, .pin_count = 1}};
}

lmb_model *box_model(const lmb_context *context, uint32_t cells) {
    return shape_model(
        (lmb_shape_model_desc){.shape = {context, LMB_SHAPE_BOX, {0.5f, 0.5f, 0.5f}, .columns = cells, .rows = cells}});
}

enum { MOST_BONES = 200, KEYS = 61 };

static lmb_clip *hip_clip(const lmb_context *context, const char *name, float seconds, float travel, float bow) {
    float times[KEYS];
    lmb_vec3 positions[KEYS];
    lmb_quat rotations[KEYS];
    for (int k = 0; k < KEYS; k++) {
        float part = (float)k / (KEYS - 1), phase = 2 * (float)LMB_PI * part * roundf(seconds);
        times[k] = seconds * part;
        positions[k] = lmb_v3(0.05f * sinf(phase), 1 + 0.02f * cosf(phase), travel * part);
        rotations[k] = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.3f * sinf(phase) + bow * part);
    }
    lmb_track tracks[] = {{0, LMB_CHANNEL_POSITION, .key_count = KEYS, .times = times, .values = &positions->x},
                          {0, LMB_CHANNEL_ROTATION, .key_count = KEYS, .times = times, .values = &rotations->x}};
    lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){context, name, tracks, 2, 0}, &error);
    expect_ok(clip, &error);
    return clip;
}

/* A triangle on each bone. */
static lmb_mesh *ribbon(const lmb_context *context, uint32_t bones, float length) {
    static lmb_vec3 positions[3 * MOST_BONES];
    static float weights[3 * MOST_BONES][4];
    static uint8_t joints[3 * MOST_BONES][4];
    for (uint32_t v = 0; v < 3 * bones; v++) {
        positions[v] = v % 3 == 2 ? lmb_v3(0, 0, -length) : lmb_v3(v % 3 ? 0.03f : -0.03f, 0, 0);
        weights[v][0] = 1;
        joints[v][0] = (uint8_t)(v / 3);
    }
    lmb_mesh_desc desc = {.context = context, .vertex_count = 3 * bones};
    desc.attributes[LMB_POSITION].data = positions;
    desc.attributes[LMB_BONE_WEIGHTS].data = weights;
    desc.attributes[LMB_BONE_INDICES] = (lmb_array){.data = joints, .type = LMB_U8};
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

lmb_model *tailed_model(const lmb_context *context, uint32_t chains, uint32_t links, float seconds) {
    static lmb_model_node nodes[2 + MOST_BONES];
    uint32_t joints[MOST_BONES], bones = chains * links;
    float length = 0.6f / (float)links;
    for (uint32_t n = 0; n < 2 + bones; n++) nodes[n] = lmb_model_node_default();
    nodes[0].name = "hips";
    nodes[0].transform.position.y = 1;
    nodes[1].mesh = nodes[1].skin = 0;
    nodes[2].name = "tail";
    for (uint32_t b = 0; b < bones; b++) {
        lmb_model_node *bone = &nodes[joints[b] = 2 + b];
        bone->parent = b % links ? 1 + b : 0;
        if (b % links)
            bone->transform.position.z = -length;
        else
            bone->transform.rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 6.28f * (float)b / (float)bones);
    }
    lmb_mesh *mesh = ribbon(context, bones, length);
    const lmb_clip *clips[] = {hip_clip(context, "sway", seconds, 0, 5e-4f), hip_clip(context, "walk", seconds, 1, 0),
                               hip_clip(context, "bow", seconds, 0, 1)};
    lmb_model_desc desc = {.context = context,
                           .name = "tailed",
                           .nodes = nodes,
                           .node_count = 2 + bones,
                           .meshes = &(lmb_model_mesh){"ribbon", &(lmb_model_primitive){mesh, LMB_NONE}, 1},
                           .mesh_count = 1,
                           .skins = &(lmb_model_skin){.joints = joints, .joint_count = bones},
                           .skin_count = 1,
                           .clips = clips,
                           .clip_count = 3};
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    for (int c = 0; c < 3; c++) lmb_clip_unref(clips[c]);
    lmb_mesh_unref(mesh);
    return model;
}

lmb_actor_desc tailed_actor(const lmb_model *model) {
    static const lmb_bone_chain tail = {.bone = "tail"};
    return (lmb_actor_desc){.model = model, .springs = {.chains = &tail, .chain_count = 1}};
}
