#include "support/expect.h"
#include "support/files.h"
#include "support/random.h"
#include "support/watch.h"

#include <limber/io.h>

#include <stdio.h>
#include <string.h>

/* Scenes here are written with ' for ". */
#define SCENE(fields) "{'version': 1, " fields "}"
#define OBJECT(fields) SCENE("'objects': [{'model': '../models/a.obj', " fields "}]")
#define SOFT(fields) OBJECT("'soft': {'kind': 'jelly', " fields "}")
#define COLLIDER(fields) SCENE("'colliders': [{}, {" fields "}]")

static const char FULL_SCENE[] =
    SCENE("'gravity': [0, -1.5, 0], 'wind': [1, 2, 3], 'substeps': 20, 'substep_budget': 50, 'colliders': ["
          "{'shape': 'plane', 'position': [0, -1, 0], 'normal': [0, 1, 1], 'friction': 0.25},"
          "{'shape': 'sphere', 'radius': 0.5},"
          "{'shape': 'capsule', 'radius': 0.25, 'half_height': 2, 'rotation': [0, 0, 2, 0]},"
          "{'shape': 'box', 'half_extents': [1, 2, 3], 'radius': 0.125}], 'objects': ["
          "{'name': 'first', 'model': '../models/a.obj', 'position': [4, 5, 6], 'rotation': [1, 0, 0, 0], 'scale': 2,"
          " 'clip': 'none', 'dual_quaternions': true, 'hide': ['left']},"
          "{'model': '../models/a.obj', 'soft': [{'kind': 'cloth', 'parts': ['left'],"
          " 'pin': [{'min': [-1, -2, -3], 'max': [1, 2, 3]}]}, {'kind': 'cloth', 'parts': ['right']}]}]");

static const char *write_scene(const char *quoted) {
    scratch_text("models/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no left\nf 1 2 3\no right\nf 1 3 4\n");
    char text[2048];
    snprintf(text, sizeof text, "%s", quoted);
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    return scratch_text("scenes/scene.json", text);
}

static lmb_scene_file *load(const char *quoted) {
    lmb_error error;
    lmb_scene_file *file = lmb_scene_file_load(write_scene(quoted), NULL, &error);
    expect_ok(file, &error);
    return file;
}

TEST(the_world_and_colliders_reach_their_descs) {
    lmb_scene_file *file = load(FULL_SCENE);
    const lmb_world_desc *world = &file->stage.world;
    expect_near_vec3(world->gravity, lmb_v3(0, -1.5f, 0), 0);
    expect_near_vec3(world->wind, lmb_v3(1, 2, 3), 0);
    expect(!world->disable_gravity && world->substeps == 20 && world->substep_budget == 50);
    const lmb_collider_desc expected[] = {
        {.position = {0, -1, 0}, .normal = {0, 1, 1}, .friction = 0.25f},
        {.shape = LMB_COLLIDER_SPHERE, .radius = 0.5f},
        {.shape = LMB_COLLIDER_CAPSULE, .radius = 0.25f, .half_height = 2, .rotation = {0, 0, 1, 0}},
        {.shape = LMB_COLLIDER_BOX, .half_extents = {1, 2, 3}, .radius = 0.125f},
    };
    assert_int_equal(file->collider_count, 4);
    assert_memory_equal(file->colliders, expected, sizeof expected);
    lmb_scene_file_destroy(file);
}

TEST(objects_reach_their_descs_and_share_a_model) {
    lmb_scene_file *file = load(FULL_SCENE);
    const lmb_actor_desc *first = file->objects, *second = first + 1;
    expect(file->object_count == 2 && first->model && first->model == second->model);
    expect(strcmp(first->name, "first") == 0 && strcmp(first->clip, "none") == 0);
    expect(first->position.z == 6 && first->rotation.x == 1 && first->scale == 2);
    expect(first->hide_count == 1 && strcmp(first->hide[0], "left") == 0 && first->soft.kind == LMB_SOFT_NONE);
    expect(first->dual_quaternions && !file->objects[1].dual_quaternions);
    expect(second->soft.kind == LMB_SOFT_CLOTH && second->soft.part_count == 1 && second->soft.pin_count == 1);
    expect(second->soft.pins->min.y == -2 && second->soft.pins->max.z == 3);
    expect(second->more_soft_count == 1 && strcmp(second->more_soft->parts[0], "right") == 0);
    lmb_scene_file_destroy(file);
}

TEST(every_material_field_has_a_key) {
    lmb_scene_file *file = load(
        SOFT("'mass': 1, 'density': 2, 'young_modulus': 3, 'poisson_ratio': 0.25,"
             "'thickness': 5, 'bend_stiffness': 6, 'edge_compliance': 7, 'pressure': 8, 'damping_ratio': 9, 'drag': 10,"
             "'air_drag': 11, 'friction': 12, 'collision_margin': 13, 'softness': 14, 'cell_size': 15"));
    const lmb_soft_material expected = {1, 2, 3, 0.25f, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0, 0, 0, 0, 0};
    assert_memory_equal(&file->objects->soft.material, &expected, sizeof expected);
    expect(file->objects->soft.cell_size == 15);
    lmb_scene_file_destroy(file);
}

TEST(a_zero_that_is_written_means_zero_and_not_the_default) {
    lmb_scene_file *file = load(SCENE("'gravity': [0, 0, 0], 'colliders': [{'friction': 0}], 'objects': ["
                                      "{'model': '../models/a.obj', 'soft': {'kind': 'jelly', 'poisson_ratio': 0, "
                                      "'damping_ratio': 0.0, 'pressure': -0}}]"));
    const lmb_soft_material *material = &file->objects->soft.material;
    expect(file->stage.world.disable_gravity && file->colliders->friction == LMB_ZERO);
    expect(material->poisson_ratio == LMB_ZERO && material->damping_ratio == LMB_ZERO &&
           material->pressure == LMB_ZERO);
    expect(material->friction == 0);
    lmb_scene_file_destroy(file);
}

TEST(a_scene_saved_on_windows_loads) {
    lmb_scene_file *file =
        load("\xEF\xBB\xBF{\r\n\t'version': 1.0,\r\n\t'objects': [{'model': '..\\\\models\\\\a.obj'}]}\r\n");
    expect(file->object_count == 1 && file->objects->model && file->collider_count == 0);
    lmb_scene_file_destroy(file);
}

typedef struct mistake {
    const char *scene, *message;
} mistake;

static void expect_refused(const mistake *mistakes, lmb_error_code code) {
    for (; mistakes->scene; mistakes++) {
        lmb_error error;
        const char *path = write_scene(mistakes->scene);
        expect_error(lmb_scene_file_load(path, NULL, &error), &error, code, mistakes->message);
        expect(strncmp(error.message, path, strlen(path)) == 0);
    }
}

TEST(a_mistake_is_named_by_its_place) {
    const mistake mistakes[] = {
        {"", "empty"},
        {"{'version': 1,\n}", "line 2"},
        {"[]", "the scene is an array of 0; expected an object"},
        {"{}", "version is missing"},
        {"{'version': '1'}", "version is \"1\""},
        {"{'version': 0}", "version is 0"},
        {SCENE("'wind': [0, 0, 0], 'wind': [1, 0, 0]"), "duplicate object key near '\"wind\"'"},
        {SCENE("'gravty': [0, 0, 0]"), "unknown key \"gravty\"; its keys are version, gravity"},
        {SCENE("'gravity': [0, 1]"), "gravity is an array of 2; expected [x, y, z]"},
        {SCENE("'gravity': [0, null, 0]"), "gravity[1] is null"},
        {SCENE("'wind': [0, 0, 1e39]"), "wind[2] is 1e+39"},
        {SCENE("'substeps': 0"), "substeps is 0"},
        {SCENE("'substeps': 2.5"), "substeps is 2.5"},
        {SCENE("'substeps': 99999999999999999999"), "from 1 to 10000"},
        {SCENE("'objects': {}"), "objects is an object; expected an array"},
        {SCENE("'objects': [3]"), "objects[0] is 3; expected an object"},
        {SCENE("'objects': [{'name': 'a'}]"), "objects[0].model is missing"},
        {COLLIDER("'shape': 'cone'"), "colliders[1].shape is \"cone\"; expected plane, sphere, capsule, box or mesh"},
        {COLLIDER("'shape': 'sphere'"), "colliders[1].radius is missing"},
        {COLLIDER("'radius': 1"), "colliders[1] has the unknown key \"radius\""},
        {COLLIDER("'normal': [0, 0, 0]"), "colliders[1].normal has length 0"},
        {COLLIDER("'shape': 'box', 'half_extents': [1, 0, 1]"), "colliders[1].half_extents[1] is 0"},
        {OBJECT("'scale': 0"), "objects[0].scale is 0"},
        {OBJECT("'rotation': [0, 0, 0, 0]"), "objects[0].rotation has length 0"},
        {OBJECT("'clip': -1"), "objects[0].clip is -1"},
        {OBJECT("'dual_quaternions': 1"), "objects[0].dual_quaternions is 1"},
        {OBJECT("'hide': [1]"), "objects[0].hide[0] is 1"},
        {OBJECT("'soft': 'jelly'"), "objects[0].soft is \"jelly\"; expected an object"},
        {OBJECT("'soft': [{'kind': 'cloth'}, {'kind': 'gel'}]"), "objects[0].soft[1].kind is \"gel\"; expected jelly"},
        {SOFT("'mass': 0"), "objects[0].soft.mass is 0"},
        {SOFT("'cell_size': 1e-60"), "soft.cell_size is 1e-60"},
        {SOFT("'friction': -1"), "soft.friction is -1"},
        {SOFT("'poisson_ratio': 0.5"), "soft.poisson_ratio is 0.5"},
        {SOFT("'parts': []"), "soft.parts is an array of 0"},
        {SOFT("'raymarch': true"), "objects[0].soft has the key \"raymarch\", which is only for fluid"},
        {SOFT("'planar': true"), "only for jelly whose structure is pairs or edges"},
        {SOFT("'structure': 'edges', 'young_modulus': 1"), "\"young_modulus\", which is only for a cage"},
        {SOFT("'bones': {'spine': 1}"), "only for a rig"},
        {SOFT("'pokes': [{'point': [0, 0, 0], 'time': -1}]"), "soft.pokes[0].time is -1"},
        {OBJECT("'soft': {'kind': 'rig', 'bones': {'spine': 0}}"), "objects[0].soft.bones.spine is 0"},
        {OBJECT("'springs': [{'frequency': 3}]"), "objects[0].springs[0].bone is missing"},
        {OBJECT("'spring_colliders': [{'bone': 'a', 'shape': 'plane', 'radius': 1}]"), "unknown key \"radius\""},
        {OBJECT("'spring_links': [{'bones': ['a']}]"), "bones is an array of 1; expected the names of two"},
        {OBJECT("'water': {'sharpness': 2}"), "objects[0].water.sharpness is 2"},
        {OBJECT("'shape': {'kind': 'box'}"), "objects[0] has both a shape and the key \"model\""},
        {SCENE("'objects': [{'shape': {'kind': 'box', 'radius': 1}}]"), "objects[0].shape has the unknown key"},
        {SCENE("'objects': [{'shape': {'kind': 'box', 'color': [255, 0, 0]}}]"), "shape.color[0] is 255"},
        {SOFT("'pin': [{'min': [0, 0, 0]}]"), "soft.pin[0].max is missing"},
        {0},
    };
    expect_refused(mistakes, LMB_ERROR_FORMAT);
    expect_refused((mistake[]){{SCENE("'objects': [{'model': 'gone.obj'}]"), "objects[0].model: "}, {0}},
                   LMB_ERROR_FILE);
    expect_refused((mistake[]){{SCENE("'objects': [{'shape': {'kind': 'grid', 'rows': 4e9}}]"), "objects[0].shape: "},
                               {OBJECT("'water': {'ripples': [0, 0, 0, 0, 0, 0, 0, 0, 0]}"), "room for 8"},
                               {0}},
                   LMB_ERROR_LIMIT);
    expect_refused((mistake[]){{OBJECT("'clip': 3"), "objects[0].clip: "}, {0}}, LMB_ERROR_NOT_FOUND);
}

TEST(a_newer_version_is_refused_before_its_keys_are) {
    const mistake mistakes[] = {
        {"{'version': 2, 'novelty': true}", "version is 2, which needs a newer limber"},
        {0},
    };
    expect_refused(mistakes, LMB_ERROR_UNSUPPORTED);
}

TEST(the_stage_outlives_the_file_and_its_errors_name_the_object) {
    lmb_error error;
    lmb_scene_file *file = load(FULL_SCENE);
    lmb_stage *stage = lmb_stage_from_scene_file(file, &error);
    expect_ok(stage, &error);
    file->objects[1].soft.parts = (const char *[]){"middle"};
    expect_error(lmb_stage_from_scene_file(file, &error), &error, LMB_ERROR_NOT_FOUND, "scene.json: objects[1]: ");
    lmb_scene_file_destroy(file);
    expect_ok(lmb_stage_update(stage, 1.0 / 60, &error), &error);
    assert_string_equal(lmb_actor_name(stage, lmb_stage_next_actor(stage, (lmb_actor_id){0})), "first");
    lmb_stage_destroy(stage);
}

static bool try_load(const lmb_context *context, void *path, lmb_error *error) {
    lmb_scene_file *file = lmb_scene_file_load(path, &(lmb_load_desc){.context = context}, error);
    bool loaded = file != NULL;
    lmb_scene_file_destroy(file);
    return loaded;
}

TEST(loading_survives_running_out_of_memory) {
    expect_survives_each_refusal(try_load, (void *)write_scene(FULL_SCENE));
}

TEST(a_damaged_scene_loads_or_is_refused_by_name) {
    uint64_t seed = 11;
    int refused = 0;
    for (int trial = 0; trial < 400; trial++) {
        char text[sizeof FULL_SCENE];
        memcpy(text, FULL_SCENE, sizeof text);
        uint32_t at = random_below(&seed, sizeof text - 1);
        text[at] = "09-e.'[]{},x"[random_below(&seed, 13)];
        lmb_error error;
        if (try_load(NULL, (void *)write_scene(text), &error)) continue;
        expect(strstr(error.message, "scene.json: "));
        refused++;
    }
    expect_between(refused, 200, 399);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_world_and_colliders_reach_their_descs),
        cmocka_unit_test(objects_reach_their_descs_and_share_a_model),
        cmocka_unit_test(every_material_field_has_a_key),
        cmocka_unit_test(a_zero_that_is_written_means_zero_and_not_the_default),
        cmocka_unit_test(a_scene_saved_on_windows_loads),
        cmocka_unit_test(a_mistake_is_named_by_its_place),
        cmocka_unit_test(a_newer_version_is_refused_before_its_keys_are),
        cmocka_unit_test(the_stage_outlives_the_file_and_its_errors_name_the_object),
        cmocka_unit_test(loading_survives_running_out_of_memory),
        cmocka_unit_test(a_damaged_scene_loads_or_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
