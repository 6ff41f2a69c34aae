#include "figure.h"
#include "support/child.h"
#include "support/expect.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 40, BODY_NODE = BONES, CAPE_NODE, NODES };

static lmb_error error;

static lmb_mesh *mesh_of(const figure_mesh *from, bool skinned) {
    lmb_mesh_desc desc = {.vertex_count = VERTICES,
                          .attributes[LMB_POSITION].data = from->positions,
                          .indices.data = from->triangles,
                          .index_count = 3 * TRIANGLES};
    if (skinned) {
        desc.attributes[LMB_BONE_INDICES] = (lmb_array){.data = from->bones, .components = 2, .type = LMB_U8};
        desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){.data = from->weights, .components = 2};
    }
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

static lmb_model *figure_model(void) {
    static figure_mesh body, cape;
    figure_build(&body, &cape);
    lmb_model_node nodes[NODES];
    lmb_mat4 unbinds[BONES];
    lmb_transform rest[BONES];
    figure_rest(rest);
    for (int n = 0; n < NODES; n++) nodes[n] = lmb_model_node_default();
    for (int bone = 0; bone < BONES; bone++) {
        nodes[bone].parent = bone_parents[bone];
        nodes[bone].transform = rest[bone];
        unbinds[bone] = lmb_mat4_identity();
        unbinds[bone].m[13] = -bone_positions[bone].y;
    }
    nodes[HEAD].name = "head";
    nodes[BODY_NODE].mesh = nodes[BODY_NODE].skin = 0;
    nodes[CAPE_NODE].name = "cape", nodes[CAPE_NODE].mesh = 1, nodes[CAPE_NODE].parent = CHEST;
    nodes[CAPE_NODE].transform.position.y = -bone_positions[CHEST].y;
    const lmb_model_primitive drawn[2] = {{mesh_of(&body, true), LMB_NONE}, {mesh_of(&cape, false), LMB_NONE}};
    const lmb_clip *clip = figure_dance(&error);
    expect_ok(clip, &error);
    lmb_model_desc desc = {.nodes = nodes,
                           .meshes = (lmb_model_mesh[]){{NULL, &drawn[0], 1}, {NULL, &drawn[1], 1}},
                           .skins = &(lmb_model_skin){NULL, (uint32_t[]){HIPS, CHEST, HEAD}, unbinds, BONES},
                           .clips = &clip};
    desc.node_count = NODES, desc.mesh_count = 2, desc.skin_count = desc.clip_count = 1;
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    lmb_clip_unref(clip);
    for (int i = 0; i < 2; i++) lmb_mesh_unref(drawn[i].mesh);
    return model;
}

static lmb_vec3 next_vertex(char **text) {
    char *line = strstr(*text, "v ");
    expect(line);
    float x = strtof(line + 1, text), y = strtof(*text, text);
    return lmb_v3(x, y, strtof(*text, text));
}

TEST(the_sample_with_its_own_skeleton_gets_the_stages_swing_flesh_and_cape) {
    const char *path = scratch_path("figure.obj"), *cape = "cape";
    assert_int_equal(run_to_end((const char *[]){OWN_SKELETON, path, NULL}), 0);
    char *written = read_whole_file(path, NULL), *text = written;
    lmb_model *model = figure_model();
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    lmb_actor_desc desc = {.model = model, .soft.kind = LMB_SOFT_FLESH, .travel = {0, 0, 2}, .more_soft_count = 1};
    desc.more_soft = &(lmb_soft_desc){.kind = LMB_SOFT_CLOTH, .parts = &cape, .part_count = 1};
    desc.springs = (lmb_actor_springs_desc){.chains = &(lmb_bone_chain){.bone = "head"}, .chain_count = 1};
    lmb_actor_desc sprung = {.model = model, .springs = desc.springs, .travel = desc.travel};
    lmb_actor_id soft, plain;
    expect_ok(written && stage && lmb_stage_add(stage, &desc, &soft, &error), &error);
    expect_ok(lmb_stage_add(stage, &sprung, &plain, &error), &error);
    for (int i = 0; i < STEPS; i++) expect_ok(lmb_stage_update(stage, 1.0 / 60, &error), &error);
    for (int p = 0; p < 2; p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, soft, p), *skin = lmb_actor_vertices(stage, plain, p);
        float offset = 0, disagreement = 0;
        for (int v = 0; v < VERTICES; v++) {
            lmb_vec3 at = lmb_mat4_point(&part->transform, part->positions[v]);
            offset = fmaxf(offset, lmb_v3_length(lmb_v3_sub(at, lmb_mat4_point(&skin->transform, skin->positions[v]))));
            disagreement = fmaxf(disagreement, lmb_v3_length(lmb_v3_sub(at, next_vertex(&text))));
        }
        /* The two round their matrices differently. Cloth that buckles magnifies that, so the dance is short. */
        expect_between(offset, 0.002, 0.6);
        expect_between(disagreement, 0, 0.01 * offset);
    }
    free(written);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_with_its_own_skeleton_gets_the_stages_swing_flesh_and_cape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
