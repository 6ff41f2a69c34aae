#include "props.h"

#include "demo/dino.h"
#include "demo/sculpt.h"
#include "still.h"

#include <string.h>

enum { COLUMNS = 24, ROWS = 22, VERTICES = (COLUMNS + 1) * (ROWS + 1), MOST_ITEMS = 32 };

static lmb_error error;

/* A grid laid over a surface, whose two coordinates run from 0 to 1. `desc` brings any further attributes. */
static lmb_mesh *surface_mesh(lmb_vec3 (*surface)(float u, float v), lmb_mesh_desc desc) {
    lmb_vec3 positions[VERTICES], normals[VERTICES];
    for (int row = 0, i = 0; row <= ROWS; row++)
        for (int column = 0; column <= COLUMNS; column++, i++) {
            float u = (float)column / COLUMNS, v = (float)row / ROWS;
            positions[i] = surface(u, v);
            normals[i] = lmb_v3_unit(lmb_v3_cross(lmb_v3_sub(surface(u, v + 1e-3f), positions[i]),
                                                  lmb_v3_sub(surface(u + 1e-3f, v), positions[i])));
        }
    lmb_mesh *grid = lmb_mesh_create_shape(&(lmb_shape_desc){.columns = COLUMNS, .rows = ROWS}, &error);
    require(grid, &error);
    desc.vertex_count = VERTICES;
    desc.attributes[LMB_POSITION].data = positions;
    desc.attributes[LMB_NORMAL].data = normals;
    desc.indices = lmb_mesh_indices(grid);
    desc.index_count = lmb_mesh_index_count(grid);
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    require(mesh, &error);
    lmb_mesh_unref(grid);
    return mesh;
}

/* In the chest's space. It flares from the neck, and lies over the spikes and the tail. */
static lmb_vec3 cape_surface(float across, float down) {
    float angle = (3.4f - 1.2f * down) * (across - 0.5f), flare = sqrtf(down + 0.02f);
    return lmb_v3((0.12f + 0.32f * flare) * sinf(angle), 0.2f - 0.24f * down * down,
                  0.02f - (0.12f + 0.25f * flare) * cosf(angle) - 0.3f * down);
}

lmb_model *caped_model(const lmb_model *dino) {
    lmb_model_desc desc = *lmb_model_data(dino);
    require(desc.node_count < MOST_ITEMS && desc.mesh_count < MOST_ITEMS && desc.material_count < MOST_ITEMS,
            &(lmb_error){.message = "the dinosaur has no room for a cape"});
    lmb_model_node nodes[MOST_ITEMS];
    lmb_model_mesh meshes[MOST_ITEMS];
    lmb_model_material materials[MOST_ITEMS];
    desc.nodes = memcpy(nodes, desc.nodes, desc.node_count * sizeof *nodes);
    desc.meshes = memcpy(meshes, desc.meshes, desc.mesh_count * sizeof *meshes);
    desc.materials = memcpy(materials, desc.materials, desc.material_count * sizeof *materials);

    lmb_model_primitive cloth = {surface_mesh(cape_surface, (lmb_mesh_desc){0}), desc.material_count};
    materials[desc.material_count++] = plastic("cape", lmb_v3(0.8f, 0.04f, 0.05f), 0.6f);
    lmb_model_node cape = lmb_model_node_default();
    cape.parent = CHEST;
    cape.mesh = desc.mesh_count;
    nodes[desc.node_count++] = cape;
    meshes[desc.mesh_count++] = (lmb_model_mesh){"cape", &cloth, 1};
    lmb_model *model = lmb_model_create(&desc, &error);
    require(model, &error);
    lmb_mesh_unref(cloth.mesh);
    return model;
}

static lmb_vec3 tube_surface(float round, float along) {
    float angle = (float)(2 * LMB_PI) * round;
    return lmb_v3(along - 0.5f, 0.17f * sinf(angle), 0.17f * cosf(angle));
}

lmb_model *twisted_model(void) {
    lmb_vec3 colors[VERTICES];
    float weights[VERTICES][2];
    uint8_t bones[VERTICES][2];
    for (int row = 0, i = 0; row <= ROWS; row++)
        for (int column = 0; column <= COLUMNS; column++, i++) {
            colors[i] = column % 4 < 2 ? lmb_v3(0.05f, 0.3f, 0.85f) : lmb_v3(0.9f, 0.88f, 0.8f);
            weights[i][1] = ramp(0.1f, 0.9f, (float)row / ROWS);
            weights[i][0] = 1 - weights[i][1];
            bones[i][0] = 0, bones[i][1] = 1;
        }
    lmb_mesh_desc skin = {.attributes = {[LMB_COLOR] = {.data = colors, .components = 3},
                                         [LMB_BONE_WEIGHTS] = {.data = weights, .components = 2},
                                         [LMB_BONE_INDICES] = {.data = bones, .components = 2, .type = LMB_U8}}};
    lmb_model_primitive tube = {surface_mesh(tube_surface, skin), 0};
    lmb_model_material white = plastic("tube", lmb_v3(1, 1, 1), 0.4f);
    white.material.double_sided = true;

    lmb_model_node nodes[] = {lmb_model_node_default(), lmb_model_node_default(), lmb_model_node_default()};
    nodes[1].parent = 0;
    nodes[1].transform.rotation = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), (float)(160 * LMB_PI / 180));
    nodes[2].mesh = nodes[2].skin = 0;
    lmb_model_desc desc = {.nodes = nodes,
                           .meshes = &(lmb_model_mesh){"tube", &tube, 1},
                           .materials = &white,
                           .skins = &(lmb_model_skin){.joints = (uint32_t[]){0, 1}, .joint_count = 2},
                           .node_count = 3};
    desc.mesh_count = desc.material_count = desc.skin_count = 1;
    lmb_model *model = lmb_model_create(&desc, &error);
    require(model, &error);
    lmb_mesh_unref(tube.mesh);
    return model;
}
