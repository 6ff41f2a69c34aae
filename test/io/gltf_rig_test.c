/* Generated rigs, loaded and played, against sums worked out here. */
#include "gltf_file.h"
#include "loading.h"
#include "support/random.h"

#include <stdio.h>
#include <string.h>

static void load_and_free(loaded *out, gltf_file *file) {
    load(out, gltf_save(file, "rig.glb"));
    gltf_free(file);
}

static lmb_stage *stage_with(const loaded *in, const lmb_vertices **vertices) {
    lmb_error error;
    lmb_actor_id actor;
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(stage && lmb_stage_add(stage, &(lmb_actor_desc){.model = in->model}, &actor, &error), &error);
    *vertices = lmb_actor_vertices(stage, actor, 0);
    return stage;
}

static lmb_vec3 world_position(const lmb_vertices *vertices, uint32_t v) {
    return lmb_mat4_point(&vertices->transform, vertices->positions[v]);
}

enum { INFLUENCES = 16 };

/* Joint j stands at (j, j², 0). Vertex v gives joint (v + 5k) % 16 the weight (k + 1) / 136, in sets of mixed types. */
static gltf_file sixteen_influences(void) {
    gltf_file file = gltf_triangle();
    for (int j = 0; j < INFLUENCES; j++) gltf_add(&file, "nodes", "{'translation': [%d, %d, 0]}", j, j * j);
    gltf_add(&file, "skins", "{'joints': [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]}");
    gltf_set(&file, "nodes.0.skin", "0");
    for (int set = 0; set < INFLUENCES / 4; set++) {
        uint8_t bytes[12];
        uint16_t shorts[12];
        float weights[12];
        for (int i = 0; i < 12; i++) {
            int k = set * 4 + i % 4;
            shorts[i] = bytes[i] = (uint8_t)((i / 4 + 5 * k) % INFLUENCES);
            weights[i] = (float)(k + 1) / 136;
        }
        char key[64];
        snprintf(key, sizeof key, "meshes.0.primitives.0.attributes.JOINTS_%d", set);
        gltf_set(&file, key, "%d",
                 set % 2 ? gltf_accessor(&file, bytes, 3, "VEC4", UNSIGNED_BYTE)
                         : gltf_accessor(&file, shorts, 3, "VEC4", UNSIGNED_SHORT));
        snprintf(key, sizeof key, "meshes.0.primitives.0.attributes.WEIGHTS_%d", set);
        gltf_set(&file, key, "%d", gltf_accessor(&file, weights, 3, "VEC4", FLOAT));
    }
    return file;
}

TEST(all_sixteen_influences_move_a_vertex) {
    loaded in;
    gltf_file file = sixteen_influences();
    load_and_free(&in, &file);
    const lmb_vertices *vertices;
    lmb_stage *stage = stage_with(&in, &vertices);
    for (int v = 0; v < 3; v++) {
        double x = v == 1, y = v == 2;
        for (int k = 0; k < INFLUENCES; k++) {
            int j = (v + 5 * k) % INFLUENCES;
            x += j * (k + 1) / 136.0, y += j * j * (k + 1) / 136.0;
        }
        expect_near_vec3(world_position(vertices, v), lmb_v3(x, y, 0), 3e-5); /* Four ulps at 80. */
    }
    lmb_stage_destroy(stage);
    unload(&in);
}

TEST(sixteen_influences_reduce_to_the_largest_four) {
    loaded in;
    gltf_file file = sixteen_influences();
    load_and_free(&in, &file);
    lmb_array joints = lmb_mesh_array(primitive_of(&in, 0), LMB_BONE_INDICES);
    lmb_array weights = lmb_mesh_array(primitive_of(&in, 0), LMB_BONE_WEIGHTS);
    uint32_t kept_joints[12];
    float kept_weights[12], dropped;
    lmb_error error;
    expect_ok(lmb_reduce_influences(&joints, &weights, 3, 4, kept_joints, kept_weights, &dropped, &error), &error);
    expect_near(dropped, 78.0 / 136, 1e-6);
    for (int v = 0; v < 3; v++) {
        float by_joint[INFLUENCES] = {0};
        for (int i = 0; i < 4; i++) by_joint[kept_joints[v * 4 + i]] = kept_weights[v * 4 + i];
        for (int k = 12; k < INFLUENCES; k++) expect_near(by_joint[(v + 5 * k) % INFLUENCES], (k + 1) / 58.0, 1e-6);
    }
    unload(&in);
}

enum { FACE_VERTICES = 90, MOVED_VERTICES = 75, TARGETS = 245, ACTIVE = 52 };

typedef struct face {
    gltf_file file;
    lmb_vec3 positions[FACE_VERTICES], normals[FACE_VERTICES]; /* At rest, then with each target added. */
    uint64_t seed;
} face;

/* Moves a random third of the first MOVED_VERTICES, and adds that to `sum`. */
static int add_deltas(face *f, bool sparse, float weight, lmb_vec3 *sum) {
    lmb_vec3 dense[FACE_VERTICES] = {{0}}, packed[FACE_VERTICES];
    uint16_t indices[FACE_VERTICES];
    int count = 0;
    for (int v = 0; v < MOVED_VERTICES; v++) {
        if (random_below(&f->seed, 3)) continue;
        indices[count] = (uint16_t)v;
        dense[v] = packed[count++] = random_vec3(&f->seed, -0.05f, 0.05f);
        sum[v] = lmb_v3_add_scaled(sum[v], dense[v], weight);
    }
    return sparse ? gltf_sparse(&f->file, FACE_VERTICES, indices, packed, count)
                  : gltf_accessor(&f->file, dense, FACE_VERTICES, "VEC3", FLOAT);
}

static void make_face(face *f) {
    for (int v = 0; v < FACE_VERTICES; v++) {
        f->positions[v] = random_vec3(&f->seed, -1, 1);
        f->normals[v] = lmb_v3_unit(random_vec3(&f->seed, -1, 1));
    }
    gltf_accessor(&f->file, f->positions, FACE_VERTICES, "VEC3", FLOAT);
    gltf_accessor(&f->file, f->normals, FACE_VERTICES, "VEC3", FLOAT);
    gltf_add(&f->file, "meshes", "{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1}, 'targets': []}]}");
    gltf_add(&f->file, "nodes", "{'mesh': 0, 'weights': []}");
    for (int target = 0; target < TARGETS; target++) {
        float weight = target % 4 == 0 && target / 4 < ACTIVE ? random_between(&f->seed, -1, 1) : 0;
        int positions = add_deltas(f, target % 3 != 0, weight, f->positions);
        int normals = add_deltas(f, target % 3 == 1, weight, f->normals);
        char key[64];
        snprintf(key, sizeof key, "meshes.0.primitives.0.targets.%d", target);
        gltf_set(&f->file, key, "{'POSITION': %d, 'NORMAL': %d}", positions, normals);
        snprintf(key, sizeof key, "nodes.0.weights.%d", target);
        gltf_set(&f->file, key, "%.9g", weight);
    }
}

TEST(hundreds_of_targets_some_sparse_give_the_weighted_sum) {
    face f = {.file = gltf_start(), .seed = 3};
    make_face(&f);
    loaded in;
    load_and_free(&in, &f.file);
    const lmb_morph_set *morphs = lmb_mesh_morphs(primitive_of(&in, 0));
    assert_int_equal(morphs->target_count, TARGETS);
    for (int target = 0; target < TARGETS; target++)
        assert_int_equal(morphs->targets[target].sparse_indices != NULL, target % 3 == 1);
    const lmb_vertices *vertices;
    lmb_stage *stage = stage_with(&in, &vertices);
    for (int v = 0; v < FACE_VERTICES; v++) {
        expect_near_vec3(world_position(vertices, v), f.positions[v], 2e-6);
        if (v < MOVED_VERTICES)
            expect_near_vec3(vertices->normals[v], lmb_v3_unit(f.normals[v]), 2e-6);
        else
            assert_memory_equal(&vertices->normals[v], &f.normals[v], sizeof(lmb_vec3));
    }
    lmb_stage_destroy(stage);
    unload(&in);
}

enum { KEYS = 5, SAMPLES = 100 };

static const float key_times[KEYS] = {0, 0.25f, 0.5f, 1.25f, 2};

/* The specification's formulas. `values` has three for each key if cubic. */
static lmb_vec3 interpolate(lmb_interpolation kind, const lmb_vec3 *values, float time) {
    size_t k = 0;
    while (key_times[k + 1] <= time) k++;
    float span = key_times[k + 1] - key_times[k], t = (time - key_times[k]) / span;
    if (kind == LMB_STEP) return values[k];
    if (kind == LMB_LINEAR) return lmb_v3_add_scaled(lmb_v3_scale(values[k], 1 - t), values[k + 1], t);
    lmb_vec3 sum = lmb_v3_scale(values[3 * k + 1], 2 * t * t * t - 3 * t * t + 1);
    sum = lmb_v3_add_scaled(sum, values[3 * k + 2], span * (t * t * t - 2 * t * t + t));
    sum = lmb_v3_add_scaled(sum, values[3 * k + 4], -2 * t * t * t + 3 * t * t);
    return lmb_v3_add_scaled(sum, values[3 * k + 3], span * (t * t * t - t * t));
}

static double dot(lmb_quat a, lmb_quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

static void check_tracks(lmb_interpolation kind, const char *name, uint64_t seed) {
    int per_key = kind == LMB_CUBIC ? 3 : 1;
    lmb_vec3 positions[3 * KEYS];
    lmb_quat rotations[3 * KEYS];
    for (int i = 0; i < 3 * KEYS; i++) {
        positions[i] = random_vec3(&seed, -1, 1);
        rotations[i] = random_rotation(&seed);
    }
    gltf_file file = gltf_triangle();
    int times = gltf_accessor(&file, key_times, KEYS, "SCALAR", FLOAT);
    gltf_animate(&file, 0, "translation", name, times, gltf_accessor(&file, positions, per_key * KEYS, "VEC3", FLOAT));
    gltf_animate(&file, 0, "rotation", name, times, gltf_accessor(&file, rotations, per_key * KEYS, "VEC4", FLOAT));
    loaded in;
    load_and_free(&in, &file);
    lmb_transform pose;
    for (int key = 0; key < KEYS; key++) {
        lmb_clip_sample(in.data->clips[0], key_times[key], &pose, 1);
        expect_near_vec3(pose.position, positions[per_key * key + per_key / 2], 0);
        expect_near(fabs(dot(pose.rotation, rotations[per_key * key + per_key / 2])), 1, 1e-6);
    }
    for (int sample = 0; sample < SAMPLES; sample++) {
        float time = key_times[KEYS - 1] * (float)sample / SAMPLES;
        lmb_clip_sample(in.data->clips[0], time, &pose, 1);
        expect_near_vec3(pose.position, interpolate(kind, positions, time), 2e-6);
        expect_near(dot(pose.rotation, pose.rotation), 1, 1e-6);
    }
    unload(&in);
}

TEST(each_interpolation_hits_its_keys_and_keeps_rotations_unit) {
    check_tracks(LMB_LINEAR, "LINEAR", 1);
    check_tracks(LMB_STEP, "STEP", 2);
    check_tracks(LMB_CUBIC, "CUBICSPLINE", 3);
}

TEST(integer_keys_are_normalised) {
    gltf_file file = gltf_sample();
    int rotations = gltf_accessor(&file, (int8_t[]){0, -128, 0, 0, 90, 0, 0, 90}, 2, "VEC4", BYTE);
    int weights = gltf_accessor(&file, (uint16_t[]){0, 65535, 13107, 0}, 4, "SCALAR", UNSIGNED_SHORT);
    gltf_set(&file, "animations.0.samplers", "[{'input': 7, 'output': %d}, {'input': 7, 'output': %d}]", rotations,
             weights);
    gltf_set(&file, "accessors.10.normalized", "true");
    gltf_set(&file, "accessors.11.normalized", "true");
    loaded in;
    load_and_free(&in, &file);
    const lmb_clip_desc *clip = lmb_clip_data(in.data->clips[0]);
    assert_string_equal(clip->name, "animation_0");
    float value[4];
    lmb_track_sample(&clip->tracks[0], 1, value);
    expect_near(value[0], sqrt(0.5), 1e-6);
    lmb_track_sample(&clip->tracks[1], 0.5, value);
    expect_near(value[0], 0.1, 1e-6);
    expect_near(value[1], 0.5, 1e-6);
    unload(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_sixteen_influences_move_a_vertex),
        cmocka_unit_test(sixteen_influences_reduce_to_the_largest_four),
        cmocka_unit_test(hundreds_of_targets_some_sparse_give_the_weighted_sum),
        cmocka_unit_test(each_interpolation_hits_its_keys_and_keeps_rotations_unit),
        cmocka_unit_test(integer_keys_are_normalised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
