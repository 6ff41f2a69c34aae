/* Descs that are refused, and memory that runs out. */
#include "cast.h"
#include "support/watch.h"

#define NAMES(...) (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *)
#define PART(name) .parts = (const char *[]){name}, .part_count = 1

static void expect_refused(const lmb_context *context, lmb_actor_desc desc, lmb_error_code code, const char *text) {
    lmb_stage *stage = new_stage(context);
    uint64_t empty_world = lmb_world_hash(lmb_stage_world(stage));
    lmb_actor_id id = {1, 1};
    expect_error(lmb_stage_add(stage, &desc, &id, &error), &error, code, text);
    expect(!id.generation && !lmb_stage_next_actor(stage, id).generation);
    expect(!lmb_node_first_child(lmb_stage_graph(stage), (lmb_node_id){0}).generation);
    expect(lmb_world_hash(lmb_stage_world(stage)) == empty_world);
    lmb_stage_destroy(stage);
}

TEST(a_bad_field_is_refused_by_its_name_and_the_actors) {
    lmb_model *rig = new_rig(1);
    const struct {
        lmb_actor_desc desc;
        const char *text;
    } cases[] = {
        {{.name = "Ada"}, "actor \"Ada\": lmb_actor_desc.model"},
        {{rig, .scale = -1}, "actor \"rig\": lmb_actor_desc.scale"},
        {{rig, .position.y = NAN}, "position"},
        {{rig, .rotation.y = INFINITY}, "rotation"},
        {{rig, .hide_count = 1}, "hide is NULL"},
        {{rig, .soft.kind = (lmb_soft_kind)99}, "kind"},
        {{rig, .soft = {.kind = LMB_SOFT_NONE, PART("fin")}}, "no kind"},
        {{rig, .soft = {.kind = LMB_SOFT_JELLY, .cell_size = NAN}}, "cell_size"},
        {{rig, .soft = {.kind = LMB_SOFT_CLOTH, PART("fin")},
          .more_soft = &(lmb_soft_desc){.kind = LMB_SOFT_CLOTH, PART("prop"), .material.mass = -1},
          .more_soft_count = 1},
         "actor \"rig\": part \"prop\""},
        {{rig, .soft = {.kind = LMB_SOFT_POKE, .pokes = &(lmb_poke_desc){.time = -1}, .poke_count = 1}},
         "poke 0: lmb_poke_desc.time"},
        {{rig, .soft = {.kind = LMB_SOFT_POKE, .pokes = &(lmb_poke_desc){.direction.y = -1}, .poke_count = 1}},
         "poke 0: its ray misses"},
        {{rig, .waves = &(lmb_waves){.wave_count = 1}}, "wavelength"},
        {{rig, .springs.chain_count = 1}, "chains is NULL"},
        {{rig, .springs = {.chains = &(lmb_bone_chain){"knee", {.frequency = NAN}}, .chain_count = 1}}, "frequency"},
        {{rig, .springs = {.links = &(lmb_bone_link){.bones = {"knee", "tail"}}, .link_count = 1}},
         "\"knee\" is in no chain"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refused(NULL, cases[i].desc, LMB_ERROR_ARGUMENT, cases[i].text);
    lmb_model_unref(rig);
}

TEST(an_unknown_name_lists_the_candidates) {
    lmb_model *rig = new_rig(1);
    expect_refused(NULL, (lmb_actor_desc){rig, .clip = "Run"}, LMB_ERROR_NOT_FOUND,
                   "actor \"rig\": no clip is named \"Run\"; the model has \"bend\", \"kneel\"");
    expect_refused(NULL, (lmb_actor_desc){rig, .hide = NAMES("knee")}, LMB_ERROR_NOT_FOUND,
                   "no part is named \"knee\"; the model has \"body\", \"fin\", \"prop\"");
    expect_refused(NULL, (lmb_actor_desc){rig, .soft = {.kind = LMB_SOFT_CLOTH, PART("node_0")}}, LMB_ERROR_NOT_FOUND,
                   "\"fin\"");
    expect_refused(NULL,
                   (lmb_actor_desc){rig, .springs = {.chains = &(lmb_bone_chain){.bone = "Tail"}, .chain_count = 1}},
                   LMB_ERROR_NOT_FOUND, "spring: no node is named \"Tail\"; the model has \"armature\", \"hip\"");
    lmb_model_unref(rig);
}

TEST(a_part_has_one_owner) {
    lmb_model *rig = new_rig(1);
    lmb_soft_desc fin = {.kind = LMB_SOFT_CLOTH, PART("fin")}, all = {.kind = LMB_SOFT_CLOTH};
    expect_refused(NULL, (lmb_actor_desc){rig, .soft = fin, &fin, 1}, LMB_ERROR_ARGUMENT,
                   "part \"fin\" is claimed by two");
    expect_refused(NULL, (lmb_actor_desc){rig, .soft = all, &all, 1}, LMB_ERROR_ARGUMENT,
                   "two soft bodies claim every part");
    expect_refused(NULL, (lmb_actor_desc){rig, .soft = fin, .hide = NAMES("fin")}, LMB_ERROR_ARGUMENT,
                   "hidden and soft");
    expect_refused(NULL, (lmb_actor_desc){rig, .soft = all, &fin, 1, NAMES("body", "prop")}, LMB_ERROR_ARGUMENT,
                   "no visible part left");
    lmb_model_unref(rig);
}

TEST(parts_that_share_a_name_are_told_apart_by_index_and_hidden_ones_stay_rigid) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(1, 1, 1), 1);
    lmb_mesh *mesh = soup_mesh(&box, NULL);
    lmb_model_node wheel = {.name = "wheel", .transform = lmb_transform_identity()}, spare = wheel;
    spare.hidden = true;
    lmb_model *car = model_of_meshes((lmb_mesh *[]){mesh, mesh, mesh}, (lmb_model_node[]){wheel, wheel, spare}, 3);
    expect_refused(NULL, (lmb_actor_desc){car, .hide = NAMES("wheel")}, LMB_ERROR_NOT_FOUND,
                   "choose one of node_0, node_1, node_2");
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id id = add_actor(stage, (lmb_actor_desc){car, .soft.kind = LMB_SOFT_BALLOON, .hide = NAMES("node_0")});
    expect(lmb_actor_vertices(stage, id, 0)->model_node == 1 && lmb_actor_body(stage, id, 0).generation);
    expect(!lmb_actor_vertices(stage, id, 1)->visible && !lmb_actor_body(stage, id, 1).generation);
    lmb_stage_destroy(stage);
    lmb_model_unref(car);
    lmb_mesh_unref(mesh);
    soup_free(&box);
}

TEST(an_actor_whose_vertices_pass_the_limit_is_refused) {
    lmb_model *rig = new_rig(3), *cube = new_cube(1);
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.limits.decoded_bytes = 1000});
    expect_refused(watched.context, (lmb_actor_desc){.model = rig}, LMB_ERROR_LIMIT, "decoded_bytes");
    expect_refused(watched.context, (lmb_actor_desc){cube, .soft.kind = LMB_SOFT_CLOTH}, LMB_ERROR_LIMIT,
                   "decoded_bytes");
    lmb_mesh *mesh = (lmb_mesh *)lmb_model_data(cube)->meshes[0].primitives[0].mesh;
    lmb_model *pond = model_of_meshes((lmb_mesh *[]){mesh, mesh}, NULL, 2);
    expect_refused(watched.context, (lmb_actor_desc){pond, .waves = &(lmb_waves){.sharpness = 0}}, LMB_ERROR_LIMIT,
                   "decoded_bytes");
    watch_finish(&watched);
    lmb_model_unref(pond);
    lmb_model_unref(rig);
    lmb_model_unref(cube);
}

static bool add_mixed_actors(lmb_stage *stage, const lmb_model *rig, lmb_error *failure) {
    lmb_soft_desc cloth = {
        .kind = LMB_SOFT_CLOTH, PART("prop"), .pins = &(lmb_bounds){{-9, -9, -9}, {9, 9, 9}}, .pin_count = 1};
    lmb_actor_desc desc = {rig, .soft = {.kind = LMB_SOFT_JELLY, PART("fin"), .cell_size = 0.3f}, &cloth, 1};
    bool added = true;
    for (int i = 0; added && i < 2; i++) added = lmb_stage_add(stage, &desc, NULL, failure);
    lmb_waves sea = lmb_waves_sea(100);
    lmb_poke_desc again = {.period = 0.1};
    lmb_actor_springs_desc springs = {(lmb_bone_chain[]){{.bone = "knee"}, {.bone = "tail"}},
                                      &(lmb_bone_collider){"hip", {.radius = 5}},
                                      &(lmb_bone_link){.bones = {"knee", "tail"}},
                                      2,
                                      1,
                                      1,
                                      false};
    desc = (lmb_actor_desc){rig, .soft = {.kind = LMB_SOFT_POKE, PART("body"), .pokes = &again, .poke_count = 1},
                            .waves = &sea, .springs = springs};
    return added && lmb_stage_add(stage, &desc, NULL, failure);
}

TEST(a_steady_frame_allocates_nothing) {
    lmb_model *rig = new_rig(2);
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.thread_count = 2});
    lmb_stage *stage = new_stage_with_floor(watched.context, 1.5f);
    expect_ok(add_mixed_actors(stage, rig, &error), &error);
    size_t allocations = watched.allocations;
    uint64_t before = hash_actors(stage);
    run(stage, 100, 0.011);
    expect(watched.allocations == allocations && hash_actors(stage) != before);
    lmb_stage_destroy(stage);
    watch_finish(&watched);
    lmb_model_unref(rig);
}

static bool play_and_edit(const lmb_context *context, void *rig, lmb_error *failure) {
    lmb_mesh *mesh = (lmb_mesh *)lmb_model_data(rig)->meshes[0].primitives[0].mesh;
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context}, failure);
    if (!stage) return false;
    bool played = add_mixed_actors(stage, rig, failure) &&
                  lmb_mesh_write(mesh, LMB_POSITION, 0, 1, (float[]){10, 0, -10}, failure);
    uint64_t before = hash_actors(stage);
    played = played && lmb_stage_update(stage, 0.02, failure);
    if (!played) expect(lmb_stage_time(stage) == 0 && hash_actors(stage) == before);
    run(stage, 1, 0.02);
    lmb_stage_destroy(stage);
    return played;
}

TEST(any_allocation_may_be_refused_and_the_stage_plays_on) {
    lmb_model *rig = new_rig(1);
    expect_survives_each_refusal(play_and_edit, rig);
    lmb_model_unref(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_field_is_refused_by_its_name_and_the_actors),
        cmocka_unit_test(an_unknown_name_lists_the_candidates),
        cmocka_unit_test(a_part_has_one_owner),
        cmocka_unit_test(parts_that_share_a_name_are_told_apart_by_index_and_hidden_ones_stay_rigid),
        cmocka_unit_test(an_actor_whose_vertices_pass_the_limit_is_refused),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(any_allocation_may_be_refused_and_the_stage_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
