/* A character in an engine of your own, with no model or stage. A clip poses its joints, a spring bone swings its head,
 * the skinner moves its vertices, and flesh and a cape add to those. It dances for a while, says how far each part
 * strayed, and may write its vertices for `limber render` or any viewer. Usage: limber-own-skeleton [OUT.obj] */
#include "figure.h"

#include <limber/limber.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BODY, CAPE, PARTS, STEPS = 40 };

static const lmb_vec3 wind = {0, 0, -2};
static lmb_error error;

static void check(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "error: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static lmb_skinned_part part_of(const figure_mesh *mesh) {
    return (lmb_skinned_part){.vertex_count = VERTICES,
                              .positions = {.data = mesh->positions},
                              .triangles = *mesh->triangles,
                              .triangle_count = TRIANGLES};
}

static lmb_body_id add_body(lmb_world *world, lmb_soft_kind kind, const lmb_skinned_part *part,
                            const lmb_skinned_part *wearer) {
    const lmb_mat4 rest[BONES] = {lmb_mat4_identity(), lmb_mat4_identity(), lmb_mat4_identity()};
    lmb_soft_skin_desc skin = {.kind = kind, .parts = part, .part_count = 1, .rest_joints = rest, .joint_count = BONES};
    skin.joint_positions = bone_positions;
    skin.joint_parents = bone_parents;
    skin.wearer = wearer;
    skin.wearer_count = wearer != NULL;
    lmb_rest_shape *shape = lmb_rest_shape_from_skin(&skin, &error);
    lmb_body_id id = {0};
    /* The cape keeps out of its wearer by itself, so the two share a group and do not collide as bodies. */
    check(shape && lmb_world_add_body(world, &(lmb_body_desc){.shape = shape, .filter.group = 1}, &id, &error));
    lmb_rest_shape_unref(shape);
    return id;
}

static lmb_springs *swing_head(const lmb_transform *rest) {
    lmb_springs_desc desc = {.skeleton = {.parents = bone_parents, .transforms = rest, .node_count = BONES},
                             .wind = wind};
    lmb_spring_joint chain[BONES];
    check(lmb_spring_fill_chain(NULL, &desc.skeleton, HEAD, NULL, chain, &desc.rig.joint_count, &error));
    desc.rig.joints = chain;
    lmb_springs *springs = lmb_springs_create(&desc, &error);
    check(springs);
    return springs;
}

/* Leaves the last pose in `joints`, and returns the most that the spring turned the head, in radians. */
static float dance(lmb_world *world, const lmb_body_id ids[PARTS], lmb_mat4 joints[BONES]) {
    lmb_transform animated[BONES], swung[BONES];
    figure_rest(animated); /* A clip writes only the channels that it has. */
    lmb_springs *springs = swing_head(animated);
    lmb_clip *clip = figure_dance(&error);
    check(clip);
    float swing = 0;
    for (int step = 0; step <= STEPS; step++) {
        float seconds = step ? 1.0f / 60 : 0; /* The first pose is where everything starts. */
        lmb_clip_sample(clip, fmod(step / 60.0, lmb_clip_data(clip)->duration), animated, BONES);
        check(lmb_springs_update(springs, seconds, NULL, animated, swung, &error));
        figure_joints(swung, joints);
        for (int part = 0; part < PARTS; part++) check(lmb_body_set_joints(world, ids[part], joints, BONES, &error));
        check(lmb_world_step(world, seconds, &error));

        lmb_vec3 up = {0, 1, 0}, aim = lmb_quat_rotate(animated[HEAD].rotation, up);
        swing = lmb_max(swing, lmb_v3_length(lmb_v3_sub(lmb_quat_rotate(swung[HEAD].rotation, up), aim)));
    }
    lmb_clip_unref(clip);
    lmb_springs_destroy(springs);
    return 2 * asinf(swing / 2); /* It was measured as a chord. */
}

/* Adds the simulation to skinned vertices, and returns the most that it moved one. */
static float add_offsets(lmb_world *world, lmb_body_id id, lmb_vec3 vertices[VERTICES]) {
    lmb_vec3 skinned[VERTICES];
    memcpy(skinned, vertices, sizeof skinned);
    check(lmb_body_add_offsets(world, id, 1, &(lmb_vertex_streams){.positions = &vertices->x}, 1, &error));
    float most = 0;
    for (int v = 0; v < VERTICES; v++) most = lmb_max(most, lmb_v3_length(lmb_v3_sub(vertices[v], skinned[v])));
    return most;
}

static void write_part(FILE *file, const figure_mesh *mesh, int part, const lmb_vec3 *vertices) {
    uint32_t first = 1 + (uint32_t)part * VERTICES;
    for (const lmb_vec3 *v = vertices; v < vertices + VERTICES; v++)
        fprintf(file, "v %.9g %.9g %.9g %s\n", v->x, v->y, v->z, part == CAPE ? "0.8 0.1 0.1" : "0.9 0.8 0.6");
    for (int t = 0; t < TRIANGLES; t++)
        fprintf(file, "f %u %u %u\n", first + mesh->triangles[t][0], first + mesh->triangles[t][1],
                first + mesh->triangles[t][2]);
}

static void write_obj(const char *path, const figure_mesh meshes[PARTS], lmb_vec3 vertices[PARTS][VERTICES]) {
    FILE *file = fopen(path, "w");
    for (int part = 0; part < PARTS && file; part++) write_part(file, &meshes[part], part, vertices[part]);
    if (file && fclose(file) == 0) return;
    perror(path);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    static figure_mesh meshes[PARTS];
    figure_build(&meshes[BODY], &meshes[CAPE]);
    lmb_skinned_part body = part_of(&meshes[BODY]), cape = part_of(&meshes[CAPE]);
    body.bone_indices = (lmb_array){.data = meshes[BODY].bones, .components = 2, .type = LMB_U8};
    body.bone_weights = (lmb_array){.data = meshes[BODY].weights, .components = 2};
    cape.first_joint = CHEST;

    lmb_skinner_desc skin = {.vertex_count = VERTICES,
                             .positions = body.positions,
                             .bone_indices = body.bone_indices,
                             .bone_weights = body.bone_weights};
    lmb_skinner *skinner = lmb_skinner_create(&skin, &error);
    lmb_world *world = lmb_world_create(&(lmb_world_desc){.wind = wind}, &error);
    check(skinner && world);
    const lmb_body_id ids[PARTS] = {add_body(world, LMB_SOFT_FLESH, &body, NULL),
                                    add_body(world, LMB_SOFT_CLOTH, &cape, &body)};
    lmb_mat4 joints[BONES];
    float swing = dance(world, ids, joints);

    /* To draw a frame: skin as usual, with limber's skinner or your own, and add what the simulation changed. */
    lmb_vec3 vertices[PARTS][VERTICES];
    lmb_skin_job job = {.joints = joints, .joint_count = BONES, .out.positions = &vertices[BODY]->x};
    check(lmb_skinner_apply(skinner, &job, &error));
    for (int v = 0; v < VERTICES; v++) vertices[CAPE][v] = lmb_mat4_point(&joints[CHEST], meshes[CAPE].positions[v]);
    float jiggle = add_offsets(world, ids[BODY], vertices[BODY]);
    float flutter = add_offsets(world, ids[CAPE], vertices[CAPE]);
    lmb_world_destroy(world);
    lmb_skinner_destroy(skinner);

    printf("The head swung by %.2f radians. The flesh is %.3f m off its skin, and the cape %.3f m.\n", swing, jiggle,
           flutter);
    if (argc > 1) write_obj(argv[1], meshes, vertices);
    return swing > 0.01f && jiggle > 0.001f && flutter > jiggle ? EXIT_SUCCESS : EXIT_FAILURE;
}
