#include "limbs.h"

#include <stdlib.h>

static void shape_limb(limb *own, float length, float x) {
    for (uint32_t v = 0; v < LIMB_VERTICES; v++) {
        uint32_t ring = v / SIDES, next = ring * SIDES + (v + 1) % SIDES;
        float up = (float)ring / (RINGS - 1), angle = (float)(2 * LMB_PI) * (float)(v % SIDES) / SIDES;
        own->bind_normals[v] = lmb_v3(cosf(angle), 0, -sinf(angle));
        own->bind[v] = lmb_v3_add_scaled(lmb_v3(x, up * length, 0), own->bind_normals[v], RADIUS * length);
        own->bones[v][1] = 1;
        own->weights[v][0] = 1 - up;
        own->weights[v][1] = up;
        const uint32_t corners[2][3] = {{v, next, next + SIDES}, {v, next + SIDES, v + SIDES}};
        for (uint32_t c = 0; c < 6 && ring < RINGS - 1; c++)
            own->triangles[2 * v + c / 3][c % 3] = corners[c / 3][c % 3];
    }
}

limbs *limbs_new(uint32_t count, float length, float apart) {
    limbs *all = calloc(1, sizeof *all);
    expect(all);
    for (uint32_t i = 0; i < count; i++) {
        limb *own = &all->limbs[i];
        shape_limb(own, length, (float)i * apart);
        all->parts[i] = (lmb_skinned_part){.vertex_count = LIMB_VERTICES,
                                           .positions = {.data = own->bind},
                                           .triangles = own->triangles[0],
                                           .triangle_count = LIMB_TRIANGLES,
                                           .bone_indices = {.data = own->bones, .components = 2, .type = LMB_U8},
                                           .bone_weights = {.data = own->weights, .components = 2},
                                           .first_joint = 2 * i};
        for (uint32_t end = 0; end < 2; end++) {
            all->joints[2 * i + end] = lmb_mat4_identity();
            all->joint_positions[2 * i + end] = lmb_v3((float)i * apart, (float)end * length, 0);
            all->joint_parents[2 * i + end] = end ? 2 * i : LMB_NONE;
        }
    }
    all->desc = (lmb_soft_skin_desc){.kind = LMB_SOFT_FLESH,
                                     .parts = all->parts,
                                     .part_count = count,
                                     .rest_joints = all->joints,
                                     .joint_count = 2 * count,
                                     .joint_positions = all->joint_positions,
                                     .joint_parents = all->joint_parents};
    return all;
}

void limbs_start(limbs *all, lmb_body_desc body) {
    lmb_error error;
    all->world = lmb_world_create(&(lmb_world_desc){.context = all->desc.context}, &error);
    expect_ok(all->world, &error);
    body.shape = lmb_rest_shape_from_skin(&all->desc, &error);
    expect_ok(body.shape, &error);
    expect_ok(lmb_world_add_body(all->world, &body, &all->id, &error), &error);
    lmb_rest_shape_unref(body.shape);
}

void limbs_free(limbs *all) {
    lmb_world_destroy(all->world);
    free(all);
}

void limbs_shift(limbs *all, uint32_t which, lmb_vec3 by) {
    for (uint32_t j = 2 * which; j < 2 * which + 2; j++)
        all->joints[j] = lmb_mat4_from_transform(&(lmb_transform){by, {0, 0, 0, 1}, {1, 1, 1}});
}

void limbs_step(limbs *all, int steps) {
    lmb_error error;
    for (int i = 0; i < steps; i++) {
        expect_ok(lmb_body_set_joints(all->world, all->id, all->joints, all->desc.joint_count, &error), &error);
        expect_ok(lmb_world_step(all->world, STEP, &error), &error);
    }
}

static void skin_limb(limb *own, const lmb_mat4 joints[2]) {
    for (uint32_t v = 0; v < LIMB_VERTICES; v++) {
        lmb_vec3 low = lmb_v3_scale(lmb_mat4_point(&joints[0], own->bind[v]), own->weights[v][0]);
        own->positions[v] = own->plain[v] =
            lmb_v3_add_scaled(low, lmb_mat4_point(&joints[1], own->bind[v]), own->weights[v][1]);
        own->normals[v] = lmb_mat4_direction(&joints[0], own->bind_normals[v]);
        own->tangents[v] = (lmb_vec4){joints[0].m[4], joints[0].m[5], joints[0].m[6], -1};
    }
}

float limbs_read(limbs *all, uint32_t which, float blend) {
    lmb_vertex_streams streams[LIMBS];
    for (size_t i = 0; i < all->desc.part_count; i++) {
        limb *own = &all->limbs[i];
        skin_limb(own, all->joints + 2 * i);
        streams[i] = (lmb_vertex_streams){
            .positions = &own->positions->x, .normals = &own->normals->x, .tangents = &own->tangents->x};
    }
    lmb_error error;
    expect_ok(lmb_body_add_offsets(all->world, all->id, blend, streams, all->desc.part_count, &error), &error);
    float longest = 0;
    for (uint32_t v = 0; v < LIMB_VERTICES; v++) {
        float length = lmb_v3_length(offset_of(&all->limbs[which], v));
        expect(isfinite(length));
        longest = lmb_max(longest, length);
    }
    return longest;
}

float limbs_shake(limbs *all, float amplitude, int steps, uint32_t watched) {
    float longest = 0;
    for (int i = 0; i < steps; i++) {
        limbs_shift(all, 0, lmb_v3(0, 0, amplitude * (1 - cosf(0.3f * (float)i))));
        limbs_step(all, 1);
        longest = lmb_max(longest, limbs_read(all, watched, 1));
    }
    return longest;
}
