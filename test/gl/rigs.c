#include "rigs.h"

#include "support/random.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdlib.h>

enum { MOST_RINGS = 256, MOST_VERTICES = MOST_RINGS * TUBE_COLUMNS, MOST_INFLUENCES = 9, MOST_JOINTS = 256 };

static lmb_error error;
static lmb_headless *headless;
static EGLContext embedded;

static lmb_vec3 outward(uint32_t vertex) {
    float angle = (float)(2 * LMB_PI) * (float)(vertex % TUBE_COLUMNS) / TUBE_COLUMNS;
    return lmb_v3(sinf(angle), 0, cosf(angle));
}

static float joint_height(uint32_t joint, uint32_t count) {
    return count > 1 ? 2 * (float)joint / (float)(count - 1) - 1 : 0;
}

static void weigh(const rig_desc *desc, float along, uint64_t *seed, uint16_t *joints, float *weights) {
    float place = along * (float)(desc->joints - 1);
    uint32_t below = (uint32_t)place;
    if (!desc->influences) {
        joints[0] = (uint16_t)below;
        joints[1] = (uint16_t)(below + 1 < desc->joints ? below + 1 : below);
        weights[1] = place - (float)below;
        weights[0] = 1 - weights[1];
    }
    for (uint32_t slot = 0; slot < desc->influences; slot++) {
        joints[slot] = (uint16_t)((below + random_below(seed, desc->influences + 1)) % desc->joints);
        weights[slot] = random_below(seed, 5) ? random_between(seed, 0.05f, 2) : 0;
    }
}

static uint32_t list_faces(uint32_t rings, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < (rings - 1) * TUBE_COLUMNS; vertex++) {
        uint32_t next = vertex - vertex % TUBE_COLUMNS + (vertex + 1) % TUBE_COLUMNS;
        uint32_t quad[] = {vertex, next, next + TUBE_COLUMNS, vertex, next + TUBE_COLUMNS, vertex + TUBE_COLUMNS};
        for (int corner = 0; corner < 6; corner++) indices[count++] = quad[corner];
    }
    return count;
}

lmb_mesh *tube_mesh(const rig_desc *desc) {
    static struct tube_vertex {
        lmb_vec3 position, normal;
        lmb_vec4 tangent;
        float uvs[2][2], weights[MOST_INFLUENCES];
        uint16_t joints[MOST_INFLUENCES];
    } vertices[MOST_VERTICES];
    static uint32_t indices[6 * MOST_VERTICES];
    expect(desc->rings <= MOST_RINGS && desc->influences <= MOST_INFLUENCES && desc->joints <= MOST_JOINTS);
    uint64_t seed = desc->seed;
    for (uint32_t index = 0; index < desc->rings * TUBE_COLUMNS; index++) {
        uint32_t ring = index / TUBE_COLUMNS;
        float along = (float)ring / (float)(desc->rings - 1);
        lmb_vec3 out = outward(index);
        vertices[index] = (struct tube_vertex){.position = {TUBE_RADIUS * out.x, 2 * along - 1, TUBE_RADIUS * out.z},
                                               .normal = out,
                                               .tangent = {out.z, 0, -out.x, 1},
                                               .uvs = {{along, 0}, {1 - along, 0}}};
        if (desc->joints) weigh(desc, along, &seed, vertices[index].joints, vertices[index].weights);
    }
    uint32_t stride = sizeof *vertices, width = desc->influences ? desc->influences : 2;
    lmb_mesh_desc made = {.context = desc->context,
                          .name = "tube",
                          .vertex_count = desc->rings * TUBE_COLUMNS,
                          .attributes = {[LMB_POSITION] = {&vertices->position, .stride = stride},
                                         [LMB_NORMAL] = {&vertices->normal, .stride = stride},
                                         [LMB_TANGENT] = {&vertices->tangent, .stride = stride},
                                         [LMB_UV0] = {vertices->uvs[0], .stride = stride},
                                         [LMB_UV0 + 1] = {vertices->uvs[1], .stride = stride}},
                          .separate = desc->separate,
                          .indices.data = indices,
                          .index_count = list_faces(desc->rings - desc->loose_rings, indices),
                          .morphs = desc->morphs};
    if (desc->joints) {
        made.attributes[LMB_BONE_WEIGHTS] = (lmb_array){vertices->weights, stride, width, .type = LMB_F32};
        made.attributes[LMB_BONE_INDICES] = (lmb_array){vertices->joints, stride, width, .type = LMB_U16};
    }
    lmb_mesh *mesh = lmb_mesh_create(&made, &error);
    expect_ok(mesh, &error);
    return mesh;
}

static lmb_model *tube_model(const lmb_mesh *mesh, uint32_t joint_count) {
    static lmb_model_node nodes[MOST_JOINTS + 1];
    static lmb_mat4 binds[MOST_JOINTS];
    uint32_t joints[MOST_JOINTS];
    for (uint32_t node = 0; node <= joint_count; node++) nodes[node] = lmb_model_node_default();
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        joints[joint] = joint + 1;
        binds[joint] = lmb_mat4_identity();
        binds[joint].m[13] = -(nodes[joint + 1].transform.position.y = joint_height(joint, joint_count));
    }
    nodes->mesh = 0;
    if (joint_count) nodes->skin = 0;
    lmb_model *model =
        lmb_model_create(&(lmb_model_desc){.nodes = nodes,
                                           .node_count = joint_count + 1,
                                           .meshes = &(lmb_model_mesh){.primitives = &(lmb_model_primitive){mesh, 0},
                                                                       .primitive_count = 1},
                                           .mesh_count = 1,
                                           .materials = &(lmb_model_material){"", unlit(1, 0.5f, 0)},
                                           .material_count = 1,
                                           .skins = &(lmb_model_skin){"", joints, binds, joint_count},
                                           .skin_count = joint_count > 0},
                         &error);
    expect_ok(model, &error);
    return model;
}

rig new_rig(rig_desc desc) {
    rig made = {.stage = new_stage(), .mesh = tube_mesh(&desc)};
    lmb_model *model = tube_model(made.mesh, desc.joints);
    lmb_actor_desc actor = {
        .model = model, .dual_quaternions = desc.dual_quaternions, .deform_in_shader = !desc.on_cpu};
    expect_ok(lmb_stage_add(made.stage, &actor, &made.actor, &error), &error);
    lmb_model_unref(model);
    lmb_mesh_unref(made.mesh);
    made.graph = lmb_stage_graph(made.stage);
    made.node = lmb_actor_vertices(made.stage, made.actor, 0)->node;
    return made;
}

void update_rig(const rig *made) { expect_ok(lmb_stage_update(made->stage, 0, &error), &error); }

static void turn_and_scale(const rig *made, lmb_node_id node, lmb_quat rotation, lmb_vec3 scale) {
    lmb_transform transform = {lmb_node_transform(made->graph, node).position, rotation, scale};
    expect_ok(lmb_node_set_transform(made->graph, node, &transform, &error), &error);
}

void pose_at_random(const rig *made, uint64_t *seed, float stretch) {
    lmb_skin skin = lmb_node_skin(made->graph, made->node);
    for (uint32_t joint = 0; joint < skin.joint_count; joint++) {
        lmb_quat rotation = lmb_quat_from_axis_angle(random_vec3(seed, -1, 1), 0.9f);
        turn_and_scale(made, skin.joints[joint], rotation, random_vec3(seed, 1 - stretch, 1 + stretch));
    }
    update_rig(made);
}

void set_joint(const rig *made, uint32_t joint, lmb_quat rotation, lmb_vec3 scale) {
    turn_and_scale(made, lmb_node_skin(made->graph, made->node).joints[joint], rotation, scale);
    update_rig(made);
}

void scale_root(const rig *made, lmb_vec3 scale) {
    turn_and_scale(made, lmb_actor_root(made->stage, made->actor), (lmb_quat){0, 0, 0, 1}, scale);
    update_rig(made);
}

lmb_morph_set swelling(void) {
    static lmb_vec3 moves[64 * TUBE_COLUMNS];
    static const lmb_morph_target target = {.positions.data = moves};
    for (uint32_t vertex = 0; vertex < 64 * TUBE_COLUMNS; vertex++)
        moves[vertex] = lmb_v3_scale(outward(vertex), TUBE_RADIUS);
    return (lmb_morph_set){&target, .target_count = 1};
}

void set_weight(const rig *made, float weight) {
    expect_ok(lmb_node_set_weights(made->graph, made->node, &weight, 1, &error), &error);
    update_rig(made);
}

int open_desktop(void **state) {
    (void)state;
    expect_ok(headless = lmb_headless_create(NULL, &error), &error);
    return 0;
}

int open_embedded(void **state) {
    open_desktop(state);
    EGLDisplay display = eglGetCurrentDisplay();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglBindAPI(EGL_OPENGL_ES_API);
    embedded = eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, embedded) && !epoxy_is_desktop_gl() ? 0 : -1;
}

int close_context(void **state) {
    (void)state;
    if (embedded) {
        EGLDisplay display = eglGetCurrentDisplay();
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display, embedded);
        embedded = NULL;
    }
    lmb_headless_destroy(headless);
    return 0;
}

lmb_renderer *new_renderer(uint32_t bone_budget, uint32_t rigid_bone_budget) {
    lmb_renderer *renderer = lmb_renderer_create(&(lmb_renderer_desc){NULL, bone_budget, rigid_bone_budget}, &error);
    expect_ok(renderer, &error);
    return renderer;
}

typedef struct read_vertex {
    lmb_vec3 position, normal, tangent;
    float sign;
} read_vertex;

static lmb_vertex_streams streams_into(read_vertex *vertices, const lmb_mesh *mesh) {
    lmb_contents present = lmb_mesh_residence(mesh).present;
    return (lmb_vertex_streams){&vertices->position.x,
                                present & LMB_CONTENT(LMB_NORMAL) ? &vertices->normal.x : NULL,
                                present & LMB_CONTENT(LMB_TANGENT) ? &vertices->tangent.x : NULL,
                                sizeof *vertices,
                                sizeof *vertices,
                                sizeof *vertices};
}

double expect_gpu_matches_cpu(lmb_renderer *renderer, const lmb_stage *stage, lmb_actor_id actor) {
    double size = lmb_bounds_size(lmb_actor_bounds(stage, actor)), worst = 0;
    for (int index = 0; index < lmb_actor_part_count(stage, actor); index++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actor, index);
        read_vertex *cpu = calloc(2 * (size_t)part->count, sizeof *cpu);
        expect(cpu);
        read_vertex *gpu = cpu + part->count;
        lmb_vertex_streams on_cpu = streams_into(cpu, part->mesh), on_gpu = streams_into(gpu, part->mesh);
        expect_ok(lmb_actor_read_vertices(stage, actor, index, &on_cpu, part->count, &error), &error);
        expect_ok(lmb_renderer_read_vertices(renderer, stage, actor, index, &on_gpu, &error), &error);
        for (uint32_t v = 0; v < part->count; v++) {
            lmb_vec3 gap = lmb_mat4_direction(&part->transform, lmb_v3_sub(gpu[v].position, cpu[v].position));
            expect_between(lmb_v3_length(gap) / size, 0, 1e-4);
            worst = fmax(worst, lmb_v3_length(gap) / size);
            expect_near_vec3(gpu[v].normal, cpu[v].normal, 1e-3);
            expect_near_vec3(gpu[v].tangent, cpu[v].tangent, 1e-3);
            expect(gpu[v].sign == cpu[v].sign);
        }
        free(cpu);
    }
    return worst;
}
