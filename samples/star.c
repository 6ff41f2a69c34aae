/* A mesh built from nothing: a star, from twelve points and twenty triangles. Usage: limber-star [OUT.png] */
#include "still.h"

enum { RIM = 10, FRONT = RIM, BACK, VERTICES };

static lmb_error error;

static lmb_mesh *star_mesh(void) {
    lmb_vec3 positions[VERTICES] = {[FRONT] = {0, 0, 0.25f}, [BACK] = {0, 0, -0.25f}};
    lmb_vec3 colors[VERTICES] = {[FRONT] = {1, 0.75f, 0.1f}, [BACK] = {1, 0.75f, 0.1f}};
    uint32_t triangles[2 * RIM][3];
    for (uint32_t i = 0; i < RIM; i++) {
        float angle = (float)(2 * LMB_PI * i / RIM), reach = i % 2 ? 0.42f : 1;
        positions[i] = lmb_v3(-reach * sinf(angle), reach * cosf(angle), 0);
        colors[i] = i % 2 ? lmb_v3(1, 0.5f, 0.03f) : lmb_v3(0.9f, 0.15f, 0.02f);
        /* Counter-clockwise, seen from outside. */
        triangles[i][0] = FRONT;
        triangles[RIM + i][0] = BACK;
        triangles[i][1] = triangles[RIM + i][2] = i;
        triangles[i][2] = triangles[RIM + i][1] = (i + 1) % RIM;
    }
    return lmb_mesh_create(
        &(lmb_mesh_desc){
            .vertex_count = VERTICES,
            .attributes = {[LMB_POSITION] = {.data = positions}, [LMB_COLOR] = {.data = colors, .components = 3}},
            .indices = {.data = triangles},
            .index_count = 2 * RIM * 3,
        },
        &error);
}

int main(int argc, char **argv) {
    lmb_mesh *mesh = star_mesh();
    require(mesh, &error);
    /* Stand it on its lowest points. */
    require(lmb_mesh_move_origin(mesh, lmb_v3(0, lmb_mesh_bounds(mesh).min.y, 0), &error), &error);

    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    lmb_model_mesh drawn = {.primitives = &(lmb_model_primitive){mesh, LMB_NONE}, .primitive_count = 1};
    lmb_model *model =
        lmb_model_create(&(lmb_model_desc){.nodes = &node, .node_count = 1, .meshes = &drawn, .mesh_count = 1}, &error);
    lmb_stage *stage = model ? lmb_stage_create(NULL, &error) : NULL;
    require(stage && lmb_stage_add(stage, &(lmb_actor_desc){.model = model}, NULL, &error), &error);

    save_still(stage, lmb_camera_framing(lmb_mesh_bounds(mesh), 4 / 3.0f), argc > 1 ? argv[1] : "star.png");
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    lmb_mesh_unref(mesh);
    return 0;
}
