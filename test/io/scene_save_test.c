#include "support/expect.h"
#include "support/files.h"
#include "support/folder.h"
#include "support/random.h"
#include "support/watch.h"

#include <limber/io.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST = 3 };

static const char *const left[] = {"left"}, *const right[] = {"right"}, *const spare[] = {"spare"};
static lmb_error error;

static const char *model_path(void) {
    return scratch_text("my models/é.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no left\nf 1 2 3\no right\nf 1 3 4\n"
                                           "o spare\nf 2 3 4\n");
}

static lmb_scene_file *load(const char *path) {
    lmb_scene_file *file = lmb_scene_file_load(path, NULL, &error);
    expect_ok(file, &error);
    return file;
}

static void expect_saved_with(const lmb_scene_file *file, const char *path, const char *part) {
    expect_ok(lmb_scene_file_save(file, path, &error), &error);
    char *text = read_whole_file(path, NULL);
    expect_that(strstr(text, part), "%s\nlacks\n%s", text, part);
    free(text);
}

TEST(a_tidy_file_is_saved_as_it_was_written) {
    char text[] =
        "{\n  'version': 1,\n  'gravity': [0, 0, 0],\n  'wind': [0.1, -2, 1e-7],\n  'substeps': 12,\n  'colliders': [\n"
        "    {'shape': 'plane', 'friction': 0},\n    {'shape': 'sphere', 'radius': 0.33333334}\n  ],\n"
        "  'objects': [\n    {'model': 'my models/é.obj', 'dual_quaternions': true},\n    {\n"
        "      'name': 'a \\'flag\\'\\n',\n      'model': 'my models/é.obj',\n      'soft': {\n"
        "        'kind': 'cloth',\n        'pin': [{'min': [0, 0, 0], 'max': [3.4028235e38, 1, 1]}],\n"
        "        'young_modulus': 50000,\n        'air_drag': 0\n      }\n    }\n  ]\n}\n";
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    model_path();
    lmb_scene_file *file = load(scratch_text("tidy.json", text));
    expect(file->objects[1].soft.pins->max.x == FLT_MAX);
    assert_string_equal(file->model_paths[1], model_path());
    expect_saved_with(file, scratch_path("again.json"), text);
    lmb_scene_file_destroy(file);
}

TEST(models_are_named_from_the_new_files_folder) {
    lmb_scene_file file = {
        .objects = &(lmb_actor_desc){0}, .object_count = 1, .model_paths = (const char *[]){model_path()}};
    expect_saved_with(&file, scratch_text("my/deep/scene.json", ""), "\"../../my models/é.obj\"");
    expect(symlink("my/deep", scratch_path("link")) == 0 && symlink("my models", scratch_path("assets")) == 0);
    expect_saved_with(&file, scratch_path("link/scene.json"), "\"../../my models/é.obj\"");
    lmb_scene_file_destroy(load(scratch_path("link/scene.json")));

    char *home = realpath(".", NULL);
    expect(home && chdir(scratch_path(".")) == 0);
    expect_saved_with(&file, "here.json", "\"my models/é.obj\"");
    file.model_paths[0] = "assets/é.obj";
    expect_saved_with(&file, "here.json", "\"assets/é.obj\"");
    expect_saved_with(&file, "my models/there.json", "\"é.obj\"");
    expect(chdir(home) == 0);
    free(home);
}

TEST(a_link_to_a_scene_names_models_from_the_scenes_own_folder) {
    lmb_scene_file file = {
        .objects = &(lmb_actor_desc){0}, .object_count = 1, .model_paths = (const char *[]){model_path()}};
    const char *target = scratch_text("target.json", ""), *link = scratch_path("my models/link.json");
    expect(symlink("../target.json", link) == 0);
    expect_saved_with(&file, link, "\"my models/é.obj\"");
    lmb_scene_file_destroy(load(target));
    lmb_scene_file_destroy(load(link));
}

typedef struct random_scene {
    lmb_scene_file file;
    lmb_collider_desc colliders[MOST];
    lmb_actor_desc objects[MOST];
    lmb_soft_desc more_soft[MOST];
    lmb_bounds pins[MOST];
    const char *paths[MOST];
} random_scene;

static float maybe(uint64_t *seed, float low, float high) {
    return random_below(seed, 2) ? random_between(seed, low, high) : 0;
}

static float maybe_zero(uint64_t *seed, float high) { return random_below(seed, 3) ? maybe(seed, 0, high) : LMB_ZERO; }

static void fill_soft(uint64_t *seed, lmb_soft_desc *soft, const char *const *part) {
    lmb_soft_material *material = &soft->material;
    float *positives[] = {&material->mass, &material->density, &material->thickness, &material->softness,
                          &material->edge_compliance};
    float *others[] = {
        &material->poisson_ratio, &material->bend_stiffness, &material->pressure, &material->damping_ratio,
        &material->drag,          &material->air_drag,       &material->friction, &material->collision_margin};
    soft->kind = random_below(seed, 2) ? LMB_SOFT_CLOTH : LMB_SOFT_JELLY;
    soft->parts = part, soft->part_count = 1;
    soft->cell_size = random_between(seed, 0.4f, 1);
    material->young_modulus = maybe(seed, 1e3f, 1e10f);
    for (size_t i = 0; i < sizeof positives / sizeof *positives; i++) *positives[i] = maybe(seed, 0.01f, 3);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) *others[i] = maybe_zero(seed, 0.4f);
}

static void fill_collider(uint64_t *seed, lmb_collider_desc *collider) {
    collider->shape = (lmb_collider_shape)random_below(seed, 4);
    collider->position = random_vec3(seed, -1, 0);
    collider->rotation = random_rotation(seed);
    collider->friction = maybe_zero(seed, 1);
    if (collider->shape == LMB_COLLIDER_PLANE) collider->normal = random_vec3(seed, -1, 1);
    if (collider->shape != LMB_COLLIDER_PLANE) collider->radius = random_between(seed, 0.1f, 1);
    if (collider->shape == LMB_COLLIDER_CAPSULE) collider->half_height = maybe(seed, 0, 1);
    if (collider->shape == LMB_COLLIDER_BOX) collider->half_extents = random_vec3(seed, 0.1f, 1);
}

static void fill_scene(uint64_t *seed, const lmb_model *model, random_scene *scene) {
    memset(scene, 0, sizeof *scene);
    lmb_scene_file *file = &scene->file;
    lmb_world_desc *world = &file->stage.world;
    file->colliders = scene->colliders, file->objects = scene->objects, file->model_paths = scene->paths;
    file->collider_count = random_below(seed, MOST + 1);
    file->object_count = 1 + random_below(seed, MOST);
    world->disable_gravity = !random_below(seed, 4);
    if (!world->disable_gravity && random_below(seed, 2)) world->gravity = random_vec3(seed, -9, 9);
    world->wind = random_vec3(seed, -3, 3);
    world->substeps = random_below(seed, 4);
    world->substep_budget = 1 + random_below(seed, 9);
    for (int i = 0; i < MOST; i++) {
        lmb_actor_desc *object = &scene->objects[i];
        fill_collider(seed, &scene->colliders[i]);
        scene->paths[i] = model_path();
        object->model = model;
        object->position = random_vec3(seed, -1, 1);
        object->rotation = random_rotation(seed);
        object->scale = maybe(seed, 0.5f, 2);
        object->dual_quaternions = random_below(seed, 2);
        object->hide = spare, object->hide_count = random_below(seed, 2);
        fill_soft(seed, &object->soft, left);
        fill_soft(seed, &scene->more_soft[i], right);
        object->more_soft = &scene->more_soft[i], object->more_soft_count = random_below(seed, 2);
        scene->pins[i].max = random_vec3(seed, 0, 0.5f);
        object->soft.pins = &scene->pins[i], object->soft.pin_count = random_below(seed, 2);
    }
}

#define expect_same(a, b, member) assert_memory_equal(&(a)->member, &(b)->member, sizeof(a)->member)

static void expect_same_soft(const lmb_soft_desc *a, const lmb_soft_desc *b) {
    expect(a->kind == b->kind && a->cell_size == b->cell_size && b->part_count == 1 && a->pin_count == b->pin_count);
    assert_string_equal(a->parts[0], b->parts[0]);
    expect_same(a, b, material);
    if (a->pin_count) expect_same(a, b, pins[0]);
}

static void expect_same_descs(const lmb_scene_file *a, const lmb_scene_file *b) {
    expect(a->collider_count == b->collider_count && a->object_count == b->object_count);
    expect_same(a, b, stage.world);
    for (uint32_t i = 0; i < a->collider_count; i++) expect_same(a, b, colliders[i]);
    for (uint32_t i = 0; i < a->object_count; i++) {
        const lmb_actor_desc *p = &a->objects[i], *q = &b->objects[i];
        expect(p->scale == q->scale && p->dual_quaternions == q->dual_quaternions && p->hide_count == q->hide_count);
        expect_same(p, q, position);
        expect_same(p, q, rotation);
        expect_same(p, q, more_soft_count);
        expect_same_soft(&p->soft, &q->soft);
        if (p->more_soft_count) expect_same_soft(p->more_soft, q->more_soft);
    }
}

static uint64_t hash_after(const lmb_scene_file *file, int steps) {
    lmb_stage *stage = lmb_stage_from_scene_file(file, &error);
    expect_ok(stage, &error);
    for (int step = 0; step < steps; step++) expect_ok(lmb_stage_update(stage, 1.0 / 60, &error), &error);
    uint64_t hash = lmb_world_hash(lmb_stage_world(stage));
    lmb_stage_destroy(stage);
    return hash;
}

TEST(any_scene_loads_as_the_descs_that_were_saved_and_moves_the_same) {
    lmb_model *model = lmb_model_load(model_path(), NULL, &error);
    const char *path = scratch_text("scenes/random.json", "");
    int moved = 0;
    for (uint64_t trial = 0, seed = 11; trial < 40; trial++) {
        random_scene scene;
        fill_scene(&seed, model, &scene);
        expect_ok(lmb_scene_file_save(&scene.file, path, &error), &error);
        lmb_scene_file *loaded = load(path);
        expect_same_descs(&scene.file, loaded);
        uint64_t hash = hash_after(loaded, 5);
        expect(hash == hash_after(&scene.file, 5));
        moved += hash != hash_after(loaded, 0);
        lmb_scene_file_destroy(loaded);
    }
    expect(moved > 30);
    lmb_model_unref(model);
}

TEST(floats_of_every_size_keep_their_bits) {
    static lmb_collider_desc planes[2000];
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        uint32_t bits[3];
        for (int axis = 0; axis < 3; axis++) bits[axis] = random_below(&seed, 0x7F800000) | (uint32_t)axis << 31;
        memcpy(&planes[i].position, bits, sizeof bits);
    }
    planes[0].position = lmb_v3(-0.0f, FLT_TRUE_MIN, LMB_ZERO);
    expect_saved_with(&(lmb_scene_file){.colliders = planes, .collider_count = 2000}, scratch_path("floats.json"),
                      "1e-45");
    lmb_scene_file *loaded = load(scratch_path("floats.json"));
    assert_memory_equal(loaded->colliders, planes, sizeof planes);
    lmb_scene_file_destroy(loaded);
}

#define expect_refused(edit, message)                                                                                  \
    (fill_scene(&(uint64_t){1}, NULL, &scene), scene.file.collider_count = 1, (edit),                                  \
     expect_error(lmb_scene_file_save(&scene.file, path, &error), &error, LMB_ERROR_ARGUMENT, message))

TEST(what_a_file_cannot_say_is_named_and_the_old_file_is_kept) {
    const char *path = scratch_text("kept/scene.json", "old");
    random_scene scene;
    lmb_actor_desc *object = scene.objects;
    expect_refused(object->name = "caf\xE9", "scene.json: objects[0].name is \"caf?\", which is not UTF-8");
    expect_refused(object->position.y = NAN, "objects[0].position[1] is nan");
    expect_refused(object->soft.material.poisson_ratio = 0.5f, "poisson_ratio is 0.5; expected");
    expect_refused(object->soft.kind = 99, "kind is unknown");
    expect_refused(object->soft.parts = NULL, "parts has a count of 1 but is NULL");
    expect_refused(object->soft.droplets = &(lmb_droplets_desc){0}, "sets droplets");
    expect_refused(object->scale = LMB_ZERO, "objects[0].scale is 0");
    expect_refused(object->deform_in_shader = true, "objects[0] sets deform_in_shader");
    expect_refused(scene.file.stage.step_seconds = 0.01, "step_seconds");
    expect_refused(scene.file.stage.max_steps = 2, "max_steps");
    expect_refused(scene.colliders->shape = 9, "colliders[0] has the unknown shape 9");
    expect_refused(scene.file.model_paths = NULL, "objects[0].model has no path");
    expect_refused(scene.paths[0] = scratch_path("a\\b.obj"), "backslash");
    expect_refused(scene.paths[0] = scratch_path("\xFF.obj"), "not UTF-8");
    expect_untouched(path, "old");
    expect_error(lmb_scene_file_save(&(lmb_scene_file){0}, scratch_path("nowhere/scene.json"), &error), &error,
                 LMB_ERROR_FILE, "nowhere/scene.json: cannot write");
}

static bool save_in_context(const lmb_context *context, void *data, lmb_error *failure) {
    random_scene *scene = data;
    scene->file.stage.context = context;
    return lmb_scene_file_save(&scene->file, scratch_text("refused/scene.json", ""), failure);
}

TEST(saving_survives_running_out_of_memory) {
    random_scene scene;
    fill_scene(&(uint64_t){2}, NULL, &scene);
    expect_survives_each_refusal(save_in_context, &scene);
    assert_int_equal(count_files_beside(scratch_path("refused/scene.json")), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tidy_file_is_saved_as_it_was_written),
        cmocka_unit_test(models_are_named_from_the_new_files_folder),
        cmocka_unit_test(a_link_to_a_scene_names_models_from_the_scenes_own_folder),
        cmocka_unit_test(any_scene_loads_as_the_descs_that_were_saved_and_moves_the_same),
        cmocka_unit_test(floats_of_every_size_keep_their_bits),
        cmocka_unit_test(what_a_file_cannot_say_is_named_and_the_old_file_is_kept),
        cmocka_unit_test(saving_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
