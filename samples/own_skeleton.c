/* Flesh and a cape on a skeleton of your own, with no model, clip or stage. It dances for a while and writes where its
 * vertices are, for `limber render` or any viewer. Usage: limber-own-skeleton [OUT.obj] */
#include "figure.h"

#include <limber/limber.h>

#include <stdio.h>
#include <stdlib.h>

enum { BODY, CAPE, PARTS, STEPS = 40 };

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

/* Your own skinning, which the simulation then adds to. */
static lmb_vec3 skinned(const figure_mesh *mesh, int part, int v, const lmb_mat4 *joints) {
    if (part == CAPE) return lmb_mat4_point(&joints[CHEST], mesh->positions[v]);
    lmb_vec3 sum = {0, 0, 0};
    for (int i = 0; i < 2; i++)
        sum =
            lmb_v3_add_scaled(sum, lmb_mat4_point(&joints[mesh->bones[v][i]], mesh->positions[v]), mesh->weights[v][i]);
    return sum;
}

static void write_part(FILE *file, const figure_mesh *mesh, int part, const lmb_vec3 *vertices) {
    uint32_t first = 1 + (uint32_t)part * VERTICES;
    for (const lmb_vec3 *v = vertices; v < vertices + VERTICES; v++)
        fprintf(file, "v %.9g %.9g %.9g %s\n", v->x, v->y, v->z, part == CAPE ? "0.8 0.1 0.1" : "0.9 0.8 0.6");
    for (int t = 0; t < TRIANGLES; t++)
        fprintf(file, "f %u %u %u\n", first + mesh->triangles[t][0], first + mesh->triangles[t][1],
                first + mesh->triangles[t][2]);
}

int main(int argc, char **argv) {
    static figure_mesh meshes[PARTS];
    figure_build(&meshes[BODY], &meshes[CAPE]);
    lmb_skinned_part body = part_of(&meshes[BODY]), cape = part_of(&meshes[CAPE]);
    body.bone_indices = (lmb_array){.data = meshes[BODY].bones, .components = 2, .type = LMB_U8};
    body.bone_weights = (lmb_array){.data = meshes[BODY].weights, .components = 2};
    cape.first_joint = CHEST;

    lmb_world *world = lmb_world_create(&(lmb_world_desc){.wind = {0, 0, -2}}, &error);
    check(world);
    const lmb_body_id ids[PARTS] = {add_body(world, LMB_SOFT_FLESH, &body, NULL),
                                    add_body(world, LMB_SOFT_CLOTH, &cape, &body)};
    lmb_mat4 joints[BONES];
    for (int step = 0; step <= STEPS; step++) {
        figure_joints((float)step / 60, joints);
        for (int part = 0; part < PARTS; part++) check(lmb_body_set_joints(world, ids[part], joints, BONES, &error));
        if (step > 0) check(lmb_world_step(world, 1.0f / 60, &error)); /* The first pose is where they start. */
    }

    const char *path = argc > 1 ? argv[1] : "own_skeleton.obj";
    FILE *file = fopen(path, "w");
    for (int part = 0; part < PARTS && file; part++) {
        lmb_vec3 vertices[VERTICES];
        for (int v = 0; v < VERTICES; v++) vertices[v] = skinned(&meshes[part], part, v, joints);
        check(lmb_body_add_offsets(world, ids[part], 1, &(lmb_vertex_streams){.positions = &vertices->x}, 1, &error));
        write_part(file, &meshes[part], part, vertices);
    }
    lmb_world_destroy(world);
    if (file && fclose(file) == 0) return 0;
    perror(path);
    return EXIT_FAILURE;
}
