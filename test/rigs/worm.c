#include "worm.h"

#include <stdio.h>
#include <stdlib.h>

lmb_error error;

static void *allocate(size_t count, size_t size) {
    expect(count > 0);
    void *items = calloc(count, size);
    expect(items);
    return items;
}

static lmb_mesh *skin_boxes(const soup *boxes, uint32_t segments) {
    struct influence {
        float bones[2], weights[2];
    } *of = allocate(boxes->vertex_count, sizeof *of);
    for (uint32_t v = 0; v < boxes->vertex_count; v++) {
        uint32_t box = v / (boxes->vertex_count / segments);
        float shared = box && boxes->positions[v].x * (float)segments < (float)box + 0.01f ? 0.25f : 0;
        of[v] = (struct influence){{(float)box + 1, (float)box}, {1 - shared, shared}};
    }
    lmb_mesh_desc desc = {.vertex_count = boxes->vertex_count,
                          .attributes = {{.data = boxes->positions}},
                          .indices.data = boxes->triangles,
                          .index_count = 3 * boxes->triangle_count};
    desc.attributes[LMB_BONE_INDICES] = (lmb_array){of->bones, sizeof *of, 2, LMB_F32};
    desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){of->weights, sizeof *of, 2, LMB_F32};
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    free(of);
    return mesh;
}

worm_skin worm_skin_make(uint32_t segments, int divisions) {
    worm_skin skin = {.bone_count = segments + 2};
    float length = 1 / (float)segments;
    for (uint32_t s = 0; s < segments; s++)
        soup_add_box(&skin.rest, lmb_v3(((float)s + 0.5f) * length, 0, 0), lmb_v3(length, GIRTH, GIRTH), divisions);
    skin.mesh = skin_boxes(&skin.rest, segments);
    skin.bones = allocate(skin.bone_count, sizeof *skin.bones);
    skin.inverse_binds = allocate(skin.bone_count, sizeof *skin.inverse_binds);
    skin.parents = allocate(skin.bone_count, sizeof *skin.parents);
    for (uint32_t b = 0; b < skin.bone_count; b++) {
        lmb_quat twist = lmb_quat_from_axis_angle(lmb_v3(1, 2, 3), (float)b);
        skin.bones[b] = lmb_mat4_from_transform(&(lmb_transform){{((float)b - 1) * length, 0, 0}, twist, {1, 1, 1}});
        expect(lmb_mat4_inverse(&skin.bones[b], &skin.inverse_binds[b]));
        skin.parents[b] = b ? b - 1 : LMB_NONE;
    }
    return skin;
}

void worm_skin_free(worm_skin *skin) {
    lmb_mesh_unref(skin->mesh);
    soup_free(&skin->rest);
    free(skin->bones);
    free(skin->inverse_binds);
    free(skin->parents);
}

lmb_rig_desc worm_rig_desc(const worm_skin *skin) {
    return (lmb_rig_desc){
        .bones = skin->bones, .parents = skin->parents, .bone_count = skin->bone_count, .mesh = skin->mesh};
}

worm worm_start(worm_desc desc) {
    worm w = {.skin = worm_skin_make(desc.segments, desc.divisions ? desc.divisions : 1)};
    lmb_rig_desc rig = worm_rig_desc(&w.skin);
    rig.context = desc.context;
    rig.chosen = desc.rig.chosen, rig.chosen_count = desc.rig.chosen_count, rig.softness = desc.rig.softness;
    if (desc.unjointed) rig.parents = NULL;
    expect_ok(desc.body.shape = lmb_rest_shape_from_rig(&rig, &error), &error);
    lmb_world_desc world = {.context = desc.context, .disable_gravity = desc.weightless, .substeps = desc.substeps};
    expect_ok(w.world = lmb_world_create(&world, &error), &error);
    if (desc.floor) expect_ok(lmb_world_add_collider(w.world, &(lmb_collider_desc){0}, NULL, &error), &error);
    expect_ok(lmb_world_add_body(w.world, &desc.body, &w.body, &error), &error);
    lmb_rest_shape_unref(desc.body.shape);
    expect_ok(w.skinner = lmb_skinner_create(&(lmb_skinner_desc){.mesh = w.skin.mesh}, &error), &error);
    w.bones = allocate(w.skin.bone_count, sizeof *w.bones);
    w.joints = allocate(w.skin.bone_count, sizeof *w.joints);
    w.vertices = allocate(w.skin.rest.vertex_count, sizeof *w.vertices);
    worm_run(&w, 0);
    return w;
}

void worm_run(worm *w, double seconds) {
    for (long i = lround(seconds / STEP); i > 0; i--) expect_ok(lmb_world_step(w->world, STEP, &error), &error);
    expect_ok(lmb_body_bones(w->world, w->body, 1, w->bones, w->skin.bone_count, &error), &error);
    for (uint32_t b = 0; b < w->skin.bone_count; b++)
        w->joints[b] = lmb_mat4_mul(&w->bones[b], &w->skin.inverse_binds[b]);
    lmb_skin_job job = {.joints = w->joints, .joint_count = w->skin.bone_count, .out.positions = &w->vertices->x};
    expect_ok(lmb_skinner_apply(w->skinner, &job, &error), &error);
    w->origin = lmb_body_data(w->world, w->body).origin;
}

void worm_finish(worm *w) {
    lmb_world_destroy(w->world);
    lmb_skinner_destroy(w->skinner);
    worm_skin_free(&w->skin);
    free(w->bones);
    free(w->joints);
    free(w->vertices);
}

lmb_vec3 worm_bone(const worm *w, uint32_t bone) {
    return lmb_v3_add(w->origin, lmb_mat4_point(&w->bones[bone], lmb_v3(0, 0, 0)));
}

lmb_bounds worm_bounds(const worm *w) {
    lmb_bounds own = lmb_positions_bounds(&w->vertices->x, 0, w->skin.rest.vertex_count);
    return (lmb_bounds){lmb_v3_add(own.min, w->origin), lmb_v3_add(own.max, w->origin)};
}

void worm_poke(worm *w, lmb_vec3 point, lmb_vec3 velocity) {
    expect_ok(lmb_body_poke(w->world, w->body, point, 0, velocity, &error), &error);
}

float edge_change(const soup *rest, const lmb_vec3 *vertices) {
    float most = 0;
    for (uint32_t i = 0; i < 3 * rest->triangle_count; i++) {
        uint32_t a = rest->triangles[i], b = rest->triangles[i - i % 3 + (i + 1) % 3];
        float change = lmb_v3_length(lmb_v3_sub(vertices[a], vertices[b])) -
                       lmb_v3_length(lmb_v3_sub(rest->positions[a], rest->positions[b]));
        expect(isfinite(change));
        most = fmaxf(most, fabsf(change));
    }
    return most;
}

void expect_rigid(const lmb_mat4 *matrix, float scale) {
    lmb_vec3 axes[3];
    for (int a = 0; a < 3; a++)
        axes[a] = lmb_v3_scale(lmb_mat4_direction(matrix, lmb_v3(a == 0, a == 1, a == 2)), 1 / scale);
    for (int a = 0; a < 3; a++) {
        expect_near(lmb_v3_length(axes[a]), 1, 2e-5);
        expect_near_vec3(lmb_v3_cross(axes[a], axes[(a + 1) % 3]), axes[(a + 2) % 3], 4e-5);
    }
}

void expect_same_matrix(const lmb_mat4 *actual, const lmb_mat4 *expected, float tolerance) {
    for (int i = 0; i < 16; i++) expect_near(actual->m[i], expected->m[i], tolerance);
}

static lmb_model_node node_at(const char *name, uint32_t parent, const lmb_mat4 *above, const lmb_mat4 *pose) {
    lmb_mat4 local;
    expect(lmb_mat4_inverse(above, &local));
    local = lmb_mat4_mul(&local, pose);
    return (lmb_model_node){.name = name,
                            .parent = parent,
                            .transform = lmb_transform_from_mat4(&local),
                            .mesh = LMB_NONE,
                            .skin = LMB_NONE};
}

lmb_model *worm_model(uint32_t segments, worm_skin *skin) {
    enum { MOST_BONES = 16 };
    *skin = worm_skin_make(segments, 1);
    uint32_t count = skin->bone_count, joints[MOST_BONES];
    expect(count <= MOST_BONES && segments >= 2);
    lmb_model_node nodes[MOST_BONES + 3];
    char names[MOST_BONES][16];
    lmb_mat4 binds[MOST_BONES], poses[MOST_BONES], identity = lmb_mat4_identity(), hat = identity;
    lmb_transform centimetres = {.rotation.w = 1, .scale = {0.01f, 0.01f, 0.01f}};
    lmb_mat4 shrink = lmb_mat4_from_transform(&centimetres);
    centimetres.rotation = lmb_quat_from_axis_angle(lmb_v3(1, 0.3f, 0), 1.5f);
    lmb_mat4 armature = lmb_mat4_from_transform(&centimetres);
    for (uint32_t b = 0; b < count; b++) {
        snprintf(names[b], sizeof *names, "bone%u", b);
        poses[b] = lmb_mat4_mul(&skin->bones[b], &shrink);
        expect(lmb_mat4_inverse(&poses[b], &binds[b]));
        const char *name = b == 0 ? "root" : b == count - 1 ? "tip" : names[b];
        nodes[joints[b] = b] = node_at(name, b ? b - 1 : count, b ? &poses[b - 1] : &armature, &poses[b]);
    }
    hat.m[12] = 1 - 0.5f / (float)segments, hat.m[13] = GIRTH / 2 + 0.05f;
    nodes[count] = node_at("armature", LMB_NONE, &identity, &armature);
    nodes[count + 1] = node_at("body", LMB_NONE, &identity, &identity);
    nodes[count + 2] = node_at("hat", segments, &poses[segments], &hat);
    nodes[count + 1].mesh = nodes[count + 1].skin = 0, nodes[count + 2].mesh = 1;

    lmb_mesh *box = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_BOX, .size = {0.1f, 0.1f, 0.1f}}, &error);
    lmb_model_primitive primitives[] = {{skin->mesh, LMB_NONE}, {box, LMB_NONE}};
    lmb_quat turns[] = {nodes[2].transform.rotation, {0, 0, 0, 1}};
    lmb_track wag = {2, LMB_CHANNEL_ROTATION, LMB_LINEAR, 2, (float[]){0, 1}, &turns->x, 0, 0};
    const lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.name = "wag", .tracks = &wag, .track_count = 1}, &error);
    lmb_model_desc desc = {.name = "worm",
                           .nodes = nodes,
                           .node_count = count + 3,
                           .meshes = (lmb_model_mesh[]){{NULL, &primitives[0], 1}, {NULL, &primitives[1], 1}},
                           .mesh_count = 2,
                           .skins = &(lmb_model_skin){NULL, joints, binds, count},
                           .skin_count = 1,
                           .clips = &clip,
                           .clip_count = 1};
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    lmb_mesh_unref(box);
    lmb_clip_unref(clip);
    return model;
}
