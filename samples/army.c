/* An army that shares one mesh: every part of every soldier is the same sphere, with its own transform and colour.
 * Usage: limber-army [OUT.png] */
#include "still.h"

#include <stdio.h>

enum { FILES = 9, RANKS = 7 };

static const struct part {
    lmb_vec3 position, scale, color;
} parts[] = {
    {{0, 0.45f, 0}, {0.6f, 0.8f, 0.5f}, {0, 0, 0}},                  /* The coat, which each soldier recolours. */
    {{0, 1, 0}, {0.42f, 0.42f, 0.42f}, {0.9f, 0.6f, 0.42f}},         /* Head. */
    {{0, 1.12f, -0.02f}, {0.48f, 0.3f, 0.5f}, {0.25f, 0.27f, 0.3f}}, /* Helmet. */
    {{-0.08f, 0.99f, 0.19f}, {0.06f, 0.07f, 0.04f}, {0, 0, 0}},      /* Eyes. */
    {{0.08f, 0.99f, 0.19f}, {0.06f, 0.07f, 0.04f}, {0, 0, 0}},
    {{-0.14f, 0.06f, 0.08f}, {0.2f, 0.12f, 0.34f}, {0.05f, 0.03f, 0.02f}}, /* Boots. */
    {{0.14f, 0.06f, 0.08f}, {0.2f, 0.12f, 0.34f}, {0.05f, 0.03f, 0.02f}},
    {{-0.32f, 0.85f, 0.1f}, {0.05f, 1.7f, 0.05f}, {0.4f, 0.22f, 0.08f}}, /* Spear. */
};
enum { PARTS = sizeof parts / sizeof *parts };

static lmb_error error;

static lmb_material painted(lmb_vec3 color) {
    lmb_material material = lmb_material_default();
    material.color = (lmb_vec4){color.x, color.y, color.z, 1};
    return material;
}

static lmb_model *soldier_model(const lmb_mesh *sphere) {
    lmb_model_node nodes[PARTS];
    lmb_model_material materials[PARTS];
    lmb_model_primitive primitives[PARTS];
    lmb_model_mesh meshes[PARTS];
    for (uint32_t p = 0; p < PARTS; p++) {
        materials[p] = (lmb_model_material){.material = painted(parts[p].color)};
        primitives[p] = (lmb_model_primitive){sphere, p};
        meshes[p] = (lmb_model_mesh){.primitives = &primitives[p], .primitive_count = 1};
        nodes[p] = lmb_model_node_default();
        nodes[p].mesh = p;
        nodes[p].transform.position = parts[p].position;
        nodes[p].transform.scale = parts[p].scale;
    }
    lmb_model_desc desc = {.nodes = nodes, .meshes = meshes, .materials = materials};
    desc.node_count = desc.mesh_count = desc.material_count = PARTS;
    return lmb_model_create(&desc, &error);
}

static void enlist(lmb_stage *stage, const lmb_model *soldier, int file, int rank) {
    float across = (float)file / (FILES - 1), back = (float)rank / (RANKS - 1);
    lmb_actor_desc desc = {.model = soldier,
                           .position = {file - 0.5f * (FILES - 1), 0, -1.2f * rank},
                           .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.3f * sinf(7.0f * file + 3 * rank))};
    lmb_actor_id id;
    require(lmb_stage_add(stage, &desc, &id, &error), &error);
    lmb_material coat = painted(lmb_v3(0.75f - 0.7f * across, 0.05f + 0.45f * back, 0.04f + 0.6f * across * across));
    require(lmb_node_set_material(lmb_stage_graph(stage), lmb_actor_vertices(stage, id, 0)->node, &coat, &error),
            &error);
}

int main(int argc, char **argv) {
    lmb_mesh *sphere = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_SPHERE}, &error);
    lmb_model *soldier = sphere ? soldier_model(sphere) : NULL;
    lmb_stage *stage = soldier ? lmb_stage_create(NULL, &error) : NULL;
    require(stage, &error);
    for (int i = 0; i < FILES * RANKS; i++) enlist(stage, soldier, i % FILES, i / FILES);
    require(lmb_stage_update(stage, 0, &error), &error);
    printf("%d nodes share %u vertices\n", FILES * RANKS * PARTS, lmb_mesh_vertex_count(sphere));

    save_still(stage, (lmb_camera){{6, 6, 10}, {0.4f, 0.2f, -2.6f}, 0.62f}, argc > 1 ? argv[1] : "army.png");
    lmb_stage_destroy(stage);
    lmb_model_unref(soldier);
    lmb_mesh_unref(sphere);
    return 0;
}
