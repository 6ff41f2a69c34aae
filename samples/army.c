/* An army that shares one mesh: every part of every soldier is the same sphere, with its own transform and colour. A
 * morph target gives each his own belly in the vertex shader, so the sphere need only live on the GPU.
 * Usage: limber-army [OUT.png] */
#include "still.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

/* A sphere with one morph target, which swells it low down. */
static lmb_mesh *sphere_with_belly(void) {
    lmb_mesh *plain = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_SPHERE}, &error);
    require(plain, &error);
    uint32_t count = lmb_mesh_vertex_count(plain);
    lmb_vec3 *moves = calloc(count, sizeof *moves);
    require(moves, &(lmb_error){.message = "out of memory"});
    require(lmb_mesh_read(plain, LMB_POSITION, 0, count, &moves->x, &error), &error);
    for (lmb_vec3 *move = moves; move < moves + count; move++)
        *move = lmb_v3_scale(lmb_v3(move->x, 0, move->z), 0.5f - move->y);

    lmb_mesh_desc desc = {.vertex_count = count,
                          .indices = lmb_mesh_indices(plain),
                          .index_count = lmb_mesh_index_count(plain),
                          .morphs = {&(lmb_morph_target){"belly", .positions.data = moves}, .target_count = 1}};
    desc.attributes[LMB_POSITION] = lmb_mesh_array(plain, LMB_POSITION);
    desc.attributes[LMB_NORMAL] = lmb_mesh_array(plain, LMB_NORMAL);
    lmb_mesh *sphere = lmb_mesh_create(&desc, &error);
    free(moves);
    lmb_mesh_unref(plain);
    return sphere;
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
                           .deform_in_shader = true,
                           .position = {file - 0.5f * (FILES - 1), 0, -1.2f * rank},
                           .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.3f * sinf(7.0f * file + 3 * rank))};
    lmb_actor_id id;
    require(lmb_stage_add(stage, &desc, &id, &error), &error);
    lmb_material coat = painted(lmb_v3(0.75f - 0.7f * across, 0.05f + 0.45f * back, 0.04f + 0.6f * across * across));
    lmb_node_id body = lmb_actor_vertices(stage, id, 0)->node;
    float belly = 0.3f + 0.7f * sinf(5.0f * file + 11 * rank);
    require(lmb_node_set_material(lmb_stage_graph(stage), body, &coat, &error), &error);
    require(lmb_node_set_weights(lmb_stage_graph(stage), body, &belly, 1, &error), &error);
}

static void draw_from_the_gpu_alone(lmb_stage *stage, const char *path) {
    static uint8_t pixels[STILL_WIDTH * STILL_HEIGHT * 4];
    lmb_headless *headless = lmb_headless_create(NULL, &error);
    lmb_renderer *renderer = headless ? lmb_renderer_create(NULL, &error) : NULL;
    require(renderer, &error);
    lmb_node_id everything = {0};
    require(lmb_renderer_create_buffers(renderer, lmb_stage_graph(stage), everything, &error), &error);
    require(lmb_renderer_release_redundant(renderer, lmb_stage_graph(stage), everything, &error), &error);

    lmb_view_desc view = {.width = STILL_WIDTH,
                          .height = STILL_HEIGHT,
                          .camera = {{6, 6, 10}, {0.4f, 0.2f, -2.6f}, 0.62f},
                          .subject = {{-0.5f * FILES, 0, 0.8f - 1.2f * RANKS}, {0.5f * FILES, 1.7f, 0.4f}},
                          .ground = true};
    require(lmb_renderer_capture(renderer, stage, &view, pixels, &error), &error);
    lmb_renderer_stats stats = lmb_renderer_statistics(renderer);
    printf("The GPU holds %" PRIu64 " bytes of mesh, and the frame streamed %" PRIu64 "\n", stats.buffer_bytes,
           stats.streamed_bytes);
    lmb_renderer_destroy(renderer);
    lmb_headless_destroy(headless);
    save_pixels(pixels, path);
}

int main(int argc, char **argv) {
    lmb_mesh *sphere = sphere_with_belly();
    lmb_model *soldier = sphere ? soldier_model(sphere) : NULL;
    lmb_stage *stage = soldier ? lmb_stage_create(NULL, &error) : NULL;
    require(stage, &error);
    for (int i = 0; i < FILES * RANKS; i++) enlist(stage, soldier, i % FILES, i / FILES);
    require(lmb_stage_update(stage, 0, &error), &error);
    printf("%d nodes share %u vertices\n", FILES * RANKS * PARTS, lmb_mesh_vertex_count(sphere));

    draw_from_the_gpu_alone(stage, argc > 1 ? argv[1] : "army.png");
    lmb_stage_destroy(stage);
    lmb_model_unref(soldier);
    lmb_mesh_unref(sphere);
    return 0;
}
