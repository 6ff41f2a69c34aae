#include "support/expect.h"
#include "support/files.h"
#include "worn/depth.h"

#include <limber/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The knight is this tall in his own units, helmet and all, and is simulated as if he were 1 m. */
#define HEIGHT 2.47f

enum { CAPE_VERTICES = 56, MOST_VERTICES = 1200, MOST_TRIANGLES = 1100 };

static const lmb_soft_desc CAPE = {.kind = LMB_SOFT_CLOTH, .parts = (const char *[]){"Knight_Cape"}, .part_count = 1};

static lmb_error error;

typedef struct outcome {
    double deepest;        /* Of any free vertex in any skinned part and frame, as a share of his height. */
    double least_trailing; /* Degrees from hanging straight down, once a second has passed. */
} outcome;

static void place(const lmb_vertices *part, lmb_vec3 *positions) {
    expect(part->count <= MOST_VERTICES && lmb_vertices_face_count(part) <= MOST_TRIANGLES);
    for (uint32_t v = 0; v < part->count; v++) positions[v] = lmb_mat4_point(&part->transform, part->positions[v]);
}

static double deepest_in(const lmb_vertices *part, const lmb_vec3 *points, uint32_t count) {
    static lmb_vec3 positions[MOST_VERTICES];
    static uint32_t triangles[MOST_TRIANGLES][3];
    place(part, positions);
    for (uint32_t f = 0; f < lmb_vertices_face_count(part); f++) lmb_vertices_face(part, f, triangles[f]);
    lmb_bounds box = lmb_positions_bounds(&positions->x, 0, part->count);
    double depth = 0;
    for (const lmb_vec3 *at = points; at < points + count; at++)
        if (lmb_v3_length(lmb_v3_sub(lmb_v3_min(lmb_v3_max(*at, box.min), box.max), *at)) == 0)
            depth = fmax(depth, depth_inside(*at, positions, *triangles, lmb_vertices_face_count(part)));
    return depth;
}

/* In the cape's own mesh, y is 0 at the neck and -1.12 at the hem. Only the row at the neck is excused as pinned. */
static void judge_frame(const lmb_stage *stage, lmb_actor_id id, const lmb_model *model, outcome *worst) {
    const lmb_model_node *nodes = lmb_model_data(model)->nodes;
    lmb_vec3 cape[MOST_VERTICES], rest[CAPE_VERTICES], loose[CAPE_VERTICES], hanging = {0, 0, 0};
    uint32_t loose_count = 0, hem_count = 0;
    for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, id, p);
        if (strcmp(nodes[part->model_node].name, "Knight_Cape") != 0) continue;
        place(part, cape);
        expect_ok(lmb_mesh_read(part->mesh, LMB_POSITION, 0, CAPE_VERTICES, &rest->x, &error), &error);
        for (uint32_t v = 0; v < CAPE_VERTICES; v++) {
            if (rest[v].y < -0.05f) loose[loose_count++] = cape[v];
            hem_count += rest[v].y < -1.05f;
            hanging = lmb_v3_add_scaled(hanging, cape[v], (float)((rest[v].y < -1.05f) - (rest[v].y >= -0.05f)));
        }
    }
    expect(loose_count == CAPE_VERTICES - 7 && hem_count == 7);
    if (lmb_stage_time(stage) > 1)
        worst->least_trailing = fmin(worst->least_trailing, atan2f(-hanging.z, -hanging.y) * 180 / LMB_PI);
    for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, id, p);
        if (nodes[part->model_node].skin != LMB_NONE)
            worst->deepest = fmax(worst->deepest, deepest_in(part, loose, loose_count));
    }
}

static outcome play(const char *clip, float travel, bool with_flesh, double seconds) {
    lmb_model *model = lmb_model_load(shared_model("gltf/Knight.glb"), NULL, &error);
    expect_ok(model, &error);
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    lmb_actor_desc desc = {.model = model, .clip = clip, .scale = 1 / HEIGHT, .travel = {0, 0, travel}};
    desc.soft = CAPE;
    desc.more_soft = &(lmb_soft_desc){.kind = LMB_SOFT_FLESH};
    desc.more_soft_count = with_flesh;
    lmb_actor_id id;
    expect_ok(stage && lmb_stage_add(stage, &desc, &id, &error), &error);
    outcome worst = {0, INFINITY};
    while (lmb_stage_time(stage) < seconds) {
        expect_ok(lmb_stage_update(stage, 1 / 47.0, &error), &error);
        judge_frame(stage, id, model, &worst);
    }
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    return worst;
}

TEST(the_running_knights_cape_trails_and_stays_out_of_him_with_or_without_flesh) {
    for (int flesh = 0; flesh < 2; flesh++) {
        outcome worst = play("Running_A", 4, flesh, 3);
        expect_between(worst.least_trailing, 30, 100);
        expect_between(worst.deepest, 0, 0.01);
    }
}

TEST(the_cape_stays_out_of_him_when_he_stands_spins_dodges_or_dies) {
    static const char *const clips[] = {"Idle", "Running_A", "2H_Melee_Attack_Spinning", "Dodge_Backward", "Death_A"};
    for (size_t i = 0; i < sizeof clips / sizeof *clips; i++) {
        double depth = play(clips[i], 0, false, 1.5).deepest;
        expect_that(depth < 0.01, "in %s a vertex is %g of his height inside him", clips[i], depth);
    }
}

/* Its top is modelled inside the guards of his shoulders, where it could buzz. */
TEST(the_cape_falls_asleep_when_he_holds_a_pose) {
    lmb_model *model = lmb_model_load(shared_model("gltf/Knight.glb"), NULL, &error);
    expect_ok(model, &error);
    static const char *const poses[] = {"T-Pose", "Unarmed_Pose"};
    for (size_t i = 0; i < sizeof poses / sizeof *poses; i++) {
        lmb_stage *stage = lmb_stage_create(NULL, &error);
        lmb_actor_desc desc = {.model = model, .clip = poses[i], .soft = CAPE};
        lmb_actor_id id;
        expect_ok(stage && lmb_stage_add(stage, &desc, &id, &error), &error);
        while (lmb_stage_time(stage) < 8) expect_ok(lmb_stage_update(stage, 0.1, &error), &error);
        int asleep = 0;
        for (int p = 0; p < lmb_actor_part_count(stage, id); p++)
            asleep += lmb_body_data(lmb_stage_world(stage), lmb_actor_body(stage, id, p)).asleep;
        expect_that(asleep == 1, "it still moves in %s", poses[i]);
        lmb_stage_destroy(stage);
    }
    lmb_model_unref(model);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_running_knights_cape_trails_and_stays_out_of_him_with_or_without_flesh),
        cmocka_unit_test(the_cape_stays_out_of_him_when_he_stands_spins_dodges_or_dies),
        cmocka_unit_test(the_cape_falls_asleep_when_he_holds_a_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
