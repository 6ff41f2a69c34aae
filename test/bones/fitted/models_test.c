/* Public models, baked and then played beside their live runs. */
#include "support/expect.h"
#include "support/files.h"

#include <limber/bake.h>
#include <limber/io.h>

#include <stdlib.h>
#include <string.h>

static lmb_error error;

static lmb_model *load(const char *name) {
    lmb_model *model = lmb_model_load(shared_model(name), &(lmb_load_desc){.skip_pixels = true}, &error);
    expect_ok(model, &error);
    return model;
}

static lmb_bake_result *bake(const lmb_actor_desc *actor, lmb_bake_desc desc) {
    desc.actors = actor;
    desc.actor_count = 1;
    lmb_bake_result *baked = lmb_bake(&desc, &error);
    expect_ok(baked, &error);
    expect_between(baked->added_bones, 2, 32);
    return baked;
}

/* Two actors, each alone on a stage. */
typedef struct pair {
    lmb_stage *stages[2];
    lmb_actor_id actors[2];
} pair;

static pair open_pair(const lmb_actor_desc *first, const lmb_actor_desc *second) {
    pair both;
    for (int i = 0; i < 2; i++) {
        expect_ok(both.stages[i] = lmb_stage_create(NULL, &error), &error);
        expect_ok(lmb_stage_add(both.stages[i], i ? second : first, &both.actors[i], &error), &error);
    }
    return both;
}

static void close_pair(const pair *both) {
    for (int i = 0; i < 2; i++) lmb_stage_destroy(both->stages[i]);
}

static lmb_vec3 world_position(const lmb_vertices *part, uint32_t vertex) {
    return lmb_mat4_point(&part->transform, part->positions[vertex]);
}

/* Advances both, and returns the worst distance between their vertices. */
static float gap_after(const pair *both, double seconds) {
    float worst = 0;
    for (int i = 0; i < 2; i++) expect_ok(lmb_stage_update(both->stages[i], seconds, &error), &error);
    for (int p = 0; p < lmb_actor_part_count(both->stages[0], both->actors[0]); p++) {
        const lmb_vertices *a = lmb_actor_vertices(both->stages[0], both->actors[0], p);
        const lmb_vertices *b = lmb_actor_vertices(both->stages[1], both->actors[1], p);
        expect(b && a->count == b->count);
        for (uint32_t v = 0; v < a->count; v++) {
            float gap = lmb_v3_length(lmb_v3_sub(world_position(a, v), world_position(b, v)));
            expect(isfinite(gap));
            worst = lmb_max(worst, gap);
        }
    }
    return worst;
}

static void expect_clips_kept(const lmb_actor_desc *source, const lmb_bake_result *baked) {
    const lmb_model_desc *model = lmb_model_data(source->model);
    expect(lmb_model_data(baked->model)->clip_count == model->clip_count);
    pair both = open_pair(&(lmb_actor_desc){.model = source->model, .scale = source->scale},
                          &(lmb_actor_desc){.model = baked->model});
    for (uint32_t c = 0; c < model->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(model->clips[c]);
        if (baked->clips[c].simulated) continue;
        for (int i = 0; i < 2; i++)
            expect_ok(lmb_actor_set_clip(both.stages[i], both.actors[i], clip->name, &error), &error);
        float gap = gap_after(&both, 0.37 * clip->duration);
        expect_that(gap < 1e-5f * baked->size, "%s is %g from its source", clip->name, gap);
    }
    close_pair(&both);
}

static void expect_seams_shut(const lmb_mesh *mesh) {
    uint32_t count = lmb_mesh_vertex_count(mesh), place_count;
    lmb_vec3 *positions = calloc(count, sizeof *positions);
    uint32_t *places = calloc(count, sizeof *places);
    float(*seen)[8] = calloc(count, sizeof *seen);
    expect(positions && places && seen);
    expect_ok(lmb_mesh_read(mesh, LMB_POSITION, 0, count, &positions->x, &error), &error);
    expect_ok(lmb_weld(NULL, positions, count, 0, places, &place_count, &error), &error);
    expect(place_count < count && lmb_mesh_array(mesh, LMB_BONE_WEIGHTS).components == 4);
    for (uint32_t v = 0; v < count; v++) {
        float own[8], *first = seen[places[v]];
        expect_ok(lmb_mesh_read(mesh, LMB_BONE_WEIGHTS, v, 1, own, &error), &error);
        expect_ok(lmb_mesh_read(mesh, LMB_BONE_INDICES, v, 1, own + 4, &error), &error);
        expect_near(own[0] + own[1] + own[2] + own[3], 1, 2e-7 * 4);
        if (first[0] == 0) memcpy(first, own, sizeof own);
        for (int i = 0; i < 8; i++) expect(own[i] >= 0 && own[i] == first[i]);
    }
    free(positions);
    free(places);
    free(seen);
}

TEST(spots_drop_is_within_a_hundredth_of_her_size_and_a_fifth_of_the_frames_bytes) {
    lmb_model *spot = load("obj/spot/spot_triangulated.obj");
    lmb_actor_desc actor = {.model = spot, .position = {0, 1.7f, 0}, .soft.kind = LMB_SOFT_JELLY};
    const lmb_collider_desc ground = {0};
    lmb_bake_result *baked = bake(&actor, (lmb_bake_desc){.seconds = 3, .colliders = &ground, .collider_count = 1});
    const lmb_mesh *mesh = lmb_model_data(baked->model)->meshes[0].primitives[0].mesh;
    expect_seams_shut(mesh);

    pair both = open_pair(&actor, &(lmb_actor_desc){.model = baked->model});
    lmb_collider_id id;
    expect_ok(lmb_world_add_collider(lmb_stage_world(both.stages[0]), &ground, &id, &error), &error);
    for (int step = 1; step < 180; step++) expect_between(gap_after(&both, 1.0 / 60), 0, 0.01 * baked->size);
    close_pair(&both);

    uint64_t bytes = 0;
    expect_ok(lmb_model_save(baked->model, scratch_path("spot.glb"), NULL, &bytes, &error), &error);
    expect_between((double)bytes, 1, 181.0 * lmb_mesh_vertex_count(mesh) * sizeof(lmb_vec3) / 5);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(spot);
}

TEST(the_foxs_flesh_is_played_and_its_other_clips_are_as_they_were) {
    lmb_model *fox = load("gltf/Fox.glb");
    lmb_actor_desc actor = {.model = fox, .clip = "Run", .scale = 0.01f, .soft.kind = LMB_SOFT_FLESH};
    lmb_bake_result *baked = bake(&actor, (lmb_bake_desc){0});
    expect_clips_kept(&actor, baked);
    pair played = open_pair(&actor, &(lmb_actor_desc){.model = baked->model, .clip = "Run"});
    pair plain = open_pair(&actor, &(lmb_actor_desc){.model = fox, .clip = "Run", .scale = 0.01f});
    float missed = 0, jiggle = 0;
    for (int step = 0; step < 60; step++) {
        missed = lmb_max(missed, gap_after(&played, 1.0 / 60));
        jiggle = lmb_max(jiggle, gap_after(&plain, 1.0 / 60));
    }
    expect_between(missed, 0, jiggle / 2);
    close_pair(&played);
    close_pair(&plain);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(fox);
}

TEST(the_knights_cape_leaves_his_other_clips_alone_and_fades_out_without_a_pop) {
    lmb_model *knight = load("gltf/Knight.glb");
    lmb_actor_desc actor = {
        .model = knight,
        .clip = "Running_A",
        .travel = {0, 0, 4},
        .soft = {.kind = LMB_SOFT_CLOTH, .parts = (const char *[]){"Knight_Cape"}, .part_count = 1}};
    lmb_bake_result *baked = bake(&actor, (lmb_bake_desc){.pre_roll = 1});
    expect_between(baked->worst_error, 0, 0.01 * baked->size);
    expect_clips_kept(&actor, baked);

    /* The cape's lead over the unsimulated one dies away over the fade's 30 steps. */
    pair both = open_pair(&(lmb_actor_desc){.model = knight, .clip = actor.clip},
                          &(lmb_actor_desc){.model = baked->model, .clip = actor.clip});
    float first = gap_after(&both, 0.2), last = first;
    expect(first > 0.05f * baked->size);
    for (int i = 0; i < 2; i++)
        expect_ok(lmb_actor_fade_to(both.stages[i], both.actors[i], "Idle", 0.5, &error), &error);
    for (int step = 0; step < 32; step++) {
        float gap = gap_after(&both, 1.0 / 60);
        expect_near(gap, last, first / 4);
        last = gap;
    }
    expect_between(last, 0, 1e-5 * baked->size);
    close_pair(&both);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(knight);
}

/* So fine a tolerance gives each corner a bone, which can put it anywhere, whatever the targets have done to it. */
TEST(a_poked_cube_is_played_while_its_morph_targets_reshape_it) {
    lmb_model *cube = load("gltf/AnimatedMorphCube.glb");
    const lmb_poke_desc poke = {.time = 0.5, .period = 1, .point = {1, 1, 1}};
    lmb_actor_desc actor = {.model = cube, .soft = {.kind = LMB_SOFT_POKE, .pokes = &poke, .poke_count = 1}};
    lmb_bake_result *baked = bake(&actor, (lmb_bake_desc){.tolerance = 1e-5f});
    expect_between(baked->worst_error, 0, 0.005 * baked->size);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(cube);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spots_drop_is_within_a_hundredth_of_her_size_and_a_fifth_of_the_frames_bytes),
        cmocka_unit_test(the_foxs_flesh_is_played_and_its_other_clips_are_as_they_were),
        cmocka_unit_test(the_knights_cape_leaves_his_other_clips_alone_and_fades_out_without_a_pop),
        cmocka_unit_test(a_poked_cube_is_played_while_its_morph_targets_reshape_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
