/* Whatever a model holds, its file is valid and poses as it does. */
#include "saved.h"

#include <stdio.h>
#include <stdlib.h>

enum { MODELS = 60, POSES = 5 };

/* A mesh that is split changes the order, so each vertex need only have its like somewhere. */
static void expect_covers(const played_pose *a, const played_pose *b) {
    for (uint32_t v = 0; v < a->vertex_count; v++) {
        float nearest = INFINITY;
        for (uint32_t w = 0; w < b->vertex_count && nearest > 2e-4f; w++)
            nearest =
                lmb_min(nearest, lmb_v3_length(lmb_v3_sub(a->vertices[v], b->vertices[(v + w) % b->vertex_count])));
        expect_that(nearest <= 2e-4f, "%s, clip %d at %g: vertex %u is %g from any", a->path, a->clip, a->time, v,
                    nearest);
    }
}

static void expect_same_vertices(played_pose actual, played_pose expected) {
    expect_that(actual.vertex_count == expected.vertex_count, "%s has %u vertices, not %u", actual.path,
                actual.vertex_count, expected.vertex_count);
    expect_covers(&actual, &expected);
    expect_covers(&expected, &actual);
    free(actual.vertices);
    free(expected.vertices);
}

static played_pose pose_number(const lmb_model *model, const char *path, int number) {
    if (!number) return (played_pose){.path = path, .clip = -1};
    double duration = lmb_clip_data(lmb_model_data(model)->clips[number % 2])->duration;
    return (played_pose){.path = path, .clip = number % 2, .time = duration * 0.2371 * number};
}

static const char *save_numbered(const lmb_model *model, const char *stem, int number) {
    char name[64];
    snprintf(name, sizeof name, "%s-%d.%s", stem, number, number % 2 ? "glb" : "gltf");
    return save_model(model, name, NULL);
}

TEST(awkward_models_are_valid_and_play_in_three_js) {
    const char *paths[MODELS];
    static played_pose played[MODELS * POSES], expected[MODELS * POSES];
    for (int m = 0; m < MODELS; m++) {
        lmb_model *model = create_awkward_model((uint64_t)m, 4);
        paths[m] = save_numbered(model, "four", m);
        for (int p = m * POSES; p < (m + 1) * POSES; p++) {
            played[p] = pose_number(model, paths[m], p % POSES);
            expected[p] = pose_in_limber(model, played[p]);
        }
        lmb_model_unref(model);
    }
    expect_valid_gltfs(paths, MODELS);
    play_in_three_js(played, MODELS * POSES);
    for (int p = 0; p < MODELS * POSES; p++) expect_same_vertices(played[p], expected[p]);
}

/* three.js reads only four. */
TEST(any_number_of_influences_and_each_duration_come_back) {
    const char *paths[MODELS];
    for (int m = 0; m < MODELS; m++) {
        lmb_model *model = create_awkward_model(1000 + (uint64_t)m, 9);
        paths[m] = save_numbered(model, "nine", m);
        lmb_model *again = load_model(paths[m], NULL);
        for (int p = 0; p < POSES; p++) {
            played_pose pose = pose_number(model, paths[m], p);
            expect_near(pose_number(again, NULL, p).time, pose.time, 0);
            expect_same_vertices(pose_in_limber(again, pose), pose_in_limber(model, pose));
        }
        lmb_model_unref(again);
        lmb_model_unref(model);
    }
    expect_valid_gltfs(paths, MODELS);
}

int main(void) {
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_models_are_valid_and_play_in_three_js),
        cmocka_unit_test(any_number_of_influences_and_each_duration_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
