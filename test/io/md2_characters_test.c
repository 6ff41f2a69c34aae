/* Characters made of real MD2 files, beside three.js's made of the same files. */
#include "support/expect.h"
#include "support/files.h"
#include "support/transcript.h"
#include "support/twin.h"

#include <limber/io.h>

static lmb_model *load(const char *path) {
    lmb_error error;
    lmb_model *model = lmb_model_load(path, NULL, &error);
    expect_ok(model, &error);
    return model;
}

static twin start(const char *const *files, double scale, const lmb_walker_animations *animations) {
    twin_desc desc = {.scale = scale, .animations = animations};
    for (int p = 0; files[p]; p++) {
        desc.paths[p] = shared_model(files[p]);
        desc.models[p] = load(desc.paths[p]);
    }
    return twin_start(&desc);
}

static void compare_both_kinds(const char *const *files, double scale, const char *const *clips,
                               const lmb_walker_animations *moves) {
    twin pair = start(files, scale, NULL);
    twin_show_off(&pair, clips);
    twin_finish(&pair);

    pair = start(files, scale, moves);
    twin_set_weapon(&pair, 0);
    twin_walk_about(&pair);
    twin_show_off(&pair, (const char *[]){"flip", "crpain", moves->attack, "crdeath", moves->crouch_idle, NULL});
    twin_finish(&pair);
    transcript_verdict();
}

/* Two of its weapons spell some animations otherwise than the body does, and so sit those out. */
TEST(ratamahatta_and_its_five_weapons_move_as_in_three_js) {
    const char *const files[] = {"md2/ratamahatta/ratamahatta.md2",
                                 "md2/ratamahatta/weapon.md2",
                                 "md2/ratamahatta/w_bfg.md2",
                                 "md2/ratamahatta/w_blaster.md2",
                                 "md2/ratamahatta/w_chaingun.md2",
                                 "md2/ratamahatta/w_shotgun.md2",
                                 NULL};
    const char *const clips[] = {"stand",    "attack", "run",     "pain",  "jump",  "flip",
                                 "salute",   "taunt",  "crstand", "wave",  "point", "crwalk",
                                 "crattack", "crpain", "crdeath", "death", NULL};
    compare_both_kinds(files, 3, clips,
                       &(lmb_walker_animations){"run", "stand", "jump", "attack", "crwalk", "crstand", "crattack"});
}

/* "boom" has one frame, and the weapon has no "salute_alt". */
TEST(ogro_moves_as_in_three_js) {
    const char *const files[] = {"md2/ogro/ogro.md2", "md2/ogro/weapon.md2", NULL};
    const char *const clips[] = {"run", "salute_alt", "boom", "stand", "cwalk", "unknown", "deathc", NULL};
    compare_both_kinds(files, 1, clips,
                       &(lmb_walker_animations){"run", "stand", "jump", "attack", "cwalk", "cstand", "crattack"});
}

TEST(sydney_is_raised_to_stand_on_the_ground) {
    lmb_model *sydney = load(assimp_model("MD2/sydney.md2"));
    lmb_graph *graph = lmb_graph_create(NULL, NULL);
    lmb_error error;
    lmb_md2_character *character =
        lmb_md2_character_create(&(lmb_md2_character_desc){.graph = graph, .body = sydney}, &error);
    expect_ok(character, &error);
    expect_near(lmb_node_transform(graph, lmb_md2_character_data(character).root).position.y, 24.0143, 5e-5);
    lmb_md2_character_destroy(character);
    lmb_graph_destroy(graph);
    lmb_model_unref(sydney);
}

/* Past "stand", its frames are all called "NewName". Quake II runs on frames 40 to 45. */
TEST(karrot_walks_by_quake_2s_table) {
    lmb_error error;
    lmb_model *karrot =
        lmb_model_load(shared_model("md2/karrot/tris.md2"), &(lmb_load_desc){.md2.quake2_clips = true}, &error);
    expect_ok(karrot, &error);
    lmb_graph *graph = lmb_graph_create(NULL, NULL);
    lmb_walker *walker = lmb_walker_create(&(lmb_walker_desc){.character = {.graph = graph, .body = karrot}}, &error);
    expect_ok(walker, &error);
    for (int i = 0; i < 30; i++)
        expect_ok(lmb_walker_update(walker, &(lmb_walker_controls){.forward = true}, 0.1, &error), &error);
    uint32_t count;
    const float *weights = lmb_node_weights(graph, lmb_walker_data(walker).body, &count);
    double running = 0;
    for (int frame = 40; frame <= 45; frame++) running += weights[frame];
    expect_near(running, 1, 1e-6);
    lmb_walker_destroy(walker);
    lmb_graph_destroy(graph);
    lmb_model_unref(karrot);
}

int main(void) {
    require_shared_models();
    require_assimp_models();
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ratamahatta_and_its_five_weapons_move_as_in_three_js),
        cmocka_unit_test(ogro_moves_as_in_three_js),
        cmocka_unit_test(karrot_walks_by_quake_2s_table),
        cmocka_unit_test(sydney_is_raised_to_stand_on_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
