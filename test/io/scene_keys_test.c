/* Shapes, the bodies on springs, spring bones and water, through a scene file and back. */
#include "support/expect.h"
#include "support/files.h"
#include "support/random.h"
#include "support/watch.h"

#include <limber/io.h>

#include <string.h>

static const char PUP[] = LIMBER_SOURCE_DIR "/samples/scenes/pup.glb";

static lmb_error error;

enum { BLOB, RIGGED, SPRUNG, WATER, OBJECTS };

typedef struct random_scene {
    lmb_scene_file file;
    lmb_actor_desc objects[OBJECTS];
    lmb_shape_model_desc shapes[OBJECTS];
    const char *paths[OBJECTS];
    lmb_poke_desc poke;
    lmb_soft_bone bones[2];
    lmb_bone_chain chains[2];
    lmb_bone_collider collider;
    lmb_bone_link link;
    lmb_waves waves;
} random_scene;

static float sometimes(uint64_t *seed, float low, float high) {
    float value = random_between(seed, low, high);
    return random_below(seed, 3) ? value : 0;
}

static float sometimes_zero(uint64_t *seed, float high) {
    return random_below(seed, 4) ? sometimes(seed, 0.01f, high) : LMB_ZERO;
}

static void fill_blob(uint64_t *seed, random_scene *scene) {
    lmb_shape_model_desc *paint = &scene->shapes[BLOB];
    lmb_shape_desc *shape = &paint->shape;
    shape->kind = (lmb_shape_kind)(LMB_SHAPE_BOX + random_below(seed, 5));
    shape->columns = shape->rows = 4;
    if (shape->kind == LMB_SHAPE_BOX) shape->size = random_vec3(seed, 0.5f, 1);
    if (shape->kind != LMB_SHAPE_BOX) shape->radius = sometimes(seed, 0.4f, 1);
    if (shape->kind == LMB_SHAPE_TORUS) shape->tube_radius = sometimes(seed, 0.1f, 0.3f);
    if (shape->kind == LMB_SHAPE_CAPSULE || shape->kind == LMB_SHAPE_CYLINDER) shape->height = sometimes(seed, 0.5f, 1);
    paint->rotation = random_rotation(seed);
    paint->color = random_vec3(seed, 0, 1);
    paint->roughness = sometimes_zero(seed, 1);
    paint->metallic = sometimes(seed, 0, 1);

    lmb_soft_desc *soft = &scene->objects[BLOB].soft;
    soft->kind = (const lmb_soft_kind[]){LMB_SOFT_POKE, LMB_SOFT_FLUID, LMB_SOFT_JELLY}[random_below(seed, 3)];
    soft->material.frequency = sometimes(seed, 1, 5);
    if (soft->kind == LMB_SOFT_POKE) soft->material.impact = sometimes_zero(seed, 1);
    if (soft->kind == LMB_SOFT_JELLY) soft->structure = random_below(seed, 2) ? LMB_JELLY_PAIRS : LMB_JELLY_EDGES;
    if (soft->kind == LMB_SOFT_FLUID)
        soft->droplet_count = 10 + random_below(seed, 20), soft->raymarch = random_below(seed, 2);
    scene->poke.time = random_below(seed, 50) / 1000.0;
    scene->poke.period = random_below(seed, 2) * 0.1;
    scene->poke.point = random_vec3(seed, -1, 1);
    scene->poke.strength = sometimes(seed, -3, 3);
    scene->poke.radius = sometimes(seed, 0.2f, 1);
    soft->pokes = &scene->poke, soft->poke_count = 1;
}

static void fill_pups(uint64_t *seed, random_scene *scene) {
    scene->bones[0] = (lmb_soft_bone){"spine_2", random_between(seed, 0.5f, 2)};
    scene->bones[1] = (lmb_soft_bone){"head", random_between(seed, 0.5f, 2)};
    scene->objects[RIGGED].soft = (lmb_soft_desc){.kind = LMB_SOFT_RIG, .bones = scene->bones, .bone_count = 2};
    scene->objects[RIGGED].soft.material.frequency = sometimes(seed, 2, 5);
    if (random_below(seed, 2))
        scene->objects[RIGGED].soft.kind = LMB_SOFT_FLESH;
    else
        scene->objects[RIGGED].soft.material.angular_drag = sometimes_zero(seed, 9);
    for (int i = 0; i < 2; i++) {
        lmb_spring_settings *settings = &scene->chains[i].settings;
        float *zeroable[] = {&settings->damping_ratio, &settings->gravity_scale, &settings->air_drag,
                             &settings->max_angle};
        scene->chains[i].bone = scene->link.bones[i] = i ? "left_ear_1" : "right_ear_1";
        settings->frequency = sometimes(seed, 1, 5);
        settings->softness = sometimes(seed, 0.5f, 2);
        settings->radius = sometimes(seed, 0, 0.05f);
        for (int field = 0; field < 4; field++) *zeroable[field] = sometimes_zero(seed, 1);
    }
    scene->link.stretch = sometimes_zero(seed, 1);
    lmb_spring_collider *collider = &scene->collider.collider;
    scene->collider.bone = "head";
    collider->shape = (lmb_spring_shape)random_below(seed, 3);
    collider->position = random_vec3(seed, -0.1f, 0.1f);
    if (collider->shape == LMB_SPRING_PLANE) collider->normal = random_vec3(seed, -1, 1);
    if (collider->shape != LMB_SPRING_PLANE) collider->radius = 0.15f, collider->inside = random_below(seed, 2);
    if (collider->shape == LMB_SPRING_CAPSULE) collider->end = random_vec3(seed, -0.1f, 0.1f);
    scene->objects[SPRUNG].springs =
        (lmb_actor_springs_desc){scene->chains, &scene->collider, &scene->link, 2, 1, 1, random_below(seed, 2)};
}

static void fill_scene(uint64_t seed, random_scene *scene) {
    memset(scene, 0, sizeof *scene);
    scene->file = (lmb_scene_file){
        .objects = scene->objects, .object_count = OBJECTS, .model_paths = scene->paths, .shapes = scene->shapes};
    scene->paths[RIGGED] = scene->paths[SPRUNG] = PUP;
    fill_blob(&seed, scene);
    fill_pups(&seed, scene);
    scene->waves = lmb_waves_sea(random_between(&seed, 1, 50));
    scene->waves.waves[0].speed = sometimes_zero(&seed, 2);
    scene->waves.ripples[0] = (lmb_ripple){0.01, sometimes(&seed, -1, 1), 0.5f, 0.02f, 0.3f, sometimes(&seed, 0.1f, 1)};
    scene->waves.ripple_count = 1;
    scene->objects[WATER].waves = &scene->waves;
}

static lmb_scene_file *saved_and_loaded(const lmb_scene_file *file) {
    expect_ok(lmb_scene_file_save(file, scratch_path("scene.json"), &error), &error);
    lmb_scene_file *loaded = lmb_scene_file_load(scratch_path("scene.json"), NULL, &error);
    expect_ok(loaded, &error);
    return loaded;
}

#define expect_bits(a, b) assert_memory_equal(&(a), &(b), sizeof(a))

static void expect_same_bodies(const random_scene *scene, const lmb_scene_file *loaded) {
    for (int i = BLOB; i <= RIGGED; i++) {
        const lmb_soft_desc *a = &scene->objects[i].soft, *b = &loaded->objects[i].soft;
        expect(a->kind == b->kind && a->structure == b->structure && a->droplet_count == b->droplet_count &&
               a->raymarch == b->raymarch && a->poke_count == b->poke_count && a->bone_count == b->bone_count);
        expect_bits(a->material, b->material);
        for (uint32_t bone = 0; bone < a->bone_count; bone++)
            expect(!strcmp(a->bones[bone].name, b->bones[bone].name) &&
                   a->bones[bone].softness == b->bones[bone].softness);
    }
    expect_bits(scene->poke, *loaded->objects[BLOB].soft.pokes);
    expect_bits(scene->shapes[BLOB], loaded->shapes[BLOB]);
}

static void expect_same_springs(const random_scene *scene, const lmb_actor_springs_desc *springs) {
    expect(springs->chain_count == 2 && springs->collider_count == 1 && springs->link_count == 1);
    expect(springs->ignore_model == scene->objects[SPRUNG].springs.ignore_model);
    for (int i = 0; i < 2; i++) {
        expect_bits(scene->chains[i].settings, springs->chains[i].settings);
        assert_string_equal(springs->chains[i].bone, scene->chains[i].bone);
        assert_string_equal(springs->links->bones[i], scene->link.bones[i]);
    }
    expect_bits(scene->collider.collider, springs->colliders->collider);
    expect(springs->links->stretch == scene->link.stretch);
}

TEST(any_scene_of_them_loads_as_the_descs_that_were_saved_and_plays) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        random_scene scene;
        fill_scene(seed, &scene);
        lmb_scene_file *loaded = saved_and_loaded(&scene.file);
        expect_same_bodies(&scene, loaded);
        expect_same_springs(&scene, &loaded->objects[SPRUNG].springs);
        expect_bits(scene.waves, *loaded->objects[WATER].waves);
        lmb_stage *stage = lmb_stage_from_scene_file(loaded, &error);
        expect_ok(stage && lmb_stage_update(stage, 0.06, &error), &error);
        lmb_stage_destroy(stage);
        lmb_scene_file_destroy(loaded);
    }
}

TEST(a_bones_name_stays_text_and_a_key_that_the_kind_cannot_use_is_left_out) {
    char name[200];
    memset(name, '"', sizeof name - 1);
    name[sizeof name - 1] = '\0';
    random_scene scene;
    fill_scene(1, &scene);
    scene.bones[0].name = name;
    scene.objects[RIGGED].soft.raymarch = true;
    lmb_scene_file *loaded = saved_and_loaded(&scene.file);
    assert_string_equal(loaded->objects[RIGGED].soft.bones->name, name);
    expect(!loaded->objects[RIGGED].soft.raymarch);
    lmb_scene_file_destroy(loaded);
}

TEST(a_shape_has_its_size_turn_and_colour_even_black) {
    const char *path =
        scratch_text("wall.json", "{\"version\": 1, \"objects\": [{\"shape\": {\"kind\": \"grid\", \"size\": [2, 0, "
                                  "6], \"rotation\": [1, 0, 0, 1], \"color\": [0, 0, 0]}}]}");
    lmb_scene_file *file = lmb_scene_file_load(path, NULL, &error);
    lmb_stage *stage = file ? lmb_stage_from_scene_file(file, &error) : NULL;
    expect_ok(stage, &error);
    lmb_actor_id wall = lmb_stage_next_actor(stage, (lmb_actor_id){0});
    assert_string_equal(lmb_actor_name(stage, wall), "grid");
    expect_near_vec3(lmb_actor_bounds(stage, wall).max, lmb_v3(1, 3, 0), 1e-5);
    expect_near(lmb_actor_vertices(stage, wall, 0)->material->color.x, 0, 1e-20);
    lmb_stage_destroy(stage);
    lmb_scene_file_destroy(file);
    expect_error(lmb_model_create_shape(&(lmb_shape_model_desc){.color.y = NAN}, &error), &error, LMB_ERROR_ARGUMENT,
                 "color");
}

static bool reload_in(const lmb_context *context, void *unused, lmb_error *failure) {
    (void)unused;
    lmb_scene_file *file =
        lmb_scene_file_load(scratch_path("scene.json"), &(lmb_load_desc){.context = context}, failure);
    bool saved = file && lmb_scene_file_save(file, scratch_path("copy.json"), failure);
    lmb_scene_file_destroy(file);
    return saved;
}

TEST(they_survive_running_out_of_memory) {
    random_scene scene;
    fill_scene(2, &scene);
    scene.paths[RIGGED] = scene.paths[SPRUNG] = NULL;
    lmb_scene_file_destroy(saved_and_loaded(&scene.file));
    expect_survives_each_refusal(reload_in, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_scene_of_them_loads_as_the_descs_that_were_saved_and_plays),
        cmocka_unit_test(a_bones_name_stays_text_and_a_key_that_the_kind_cannot_use_is_left_out),
        cmocka_unit_test(a_shape_has_its_size_turn_and_colour_even_black),
        cmocka_unit_test(they_survive_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
