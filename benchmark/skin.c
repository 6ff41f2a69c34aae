#include "skin.h"

#include "../test/support/random.h"

#include <string.h>

enum { LONGEST_RUN = 32 };

const skin_scene skin_10k = {10000, 170}, skin_1m = {1000000, 170}, skin_random = {10000, 0};

typedef struct skin_state {
    lmb_arena arena;
    uint32_t count;
    skin_vertex *rest, *out, *expected;
    skin_binding *bindings;
    lmb_mat4 joints[SKIN_JOINTS];
    skin_matrix plain_joints[SKIN_JOINTS];
    lmb_skinner *skinner;
} skin_state;

/* Distinct joints, the same for the same seed. */
static void draw_joints(uint64_t seed, uint16_t joints[SKIN_INFLUENCES]) {
    uint64_t taken = 0;
    for (int i = 0; i < SKIN_INFLUENCES; i++) {
        do joints[i] = (uint16_t)random_below(&seed, SKIN_JOINTS);
        while (taken >> joints[i] & 1);
        taken |= UINT64_C(1) << joints[i];
    }
}

static void draw_weights(uint64_t *seed, float weights[SKIN_INFLUENCES]) {
    float total = 0;
    for (int i = 0; i < SKIN_INFLUENCES; i++) total += weights[i] = random_between(seed, 0.05f, 1);
    for (int i = 0; i < SKIN_INFLUENCES; i++) weights[i] /= total;
}

static void draw_vertices(skin_state *skin, const skin_scene *scene) {
    uint64_t seed = 1, joint_set = 0;
    for (uint32_t v = 0, run_end = 0; v < skin->count; v++) {
        if (!scene->joint_sets) {
            joint_set = random_bits(&seed);
        } else if (v == run_end) {
            joint_set = random_below(&seed, scene->joint_sets);
            run_end += 1 + random_below(&seed, LONGEST_RUN);
        }
        draw_joints(joint_set, skin->bindings[v].joints);
        draw_weights(&seed, skin->bindings[v].weights);
        skin->rest[v].position = random_vec3(&seed, -1, 1);
        skin->rest[v].normal = lmb_v3_unit(random_vec3(&seed, -1, 1));
    }
}

static void draw_pose(skin_state *skin, uint64_t seed) {
    for (int j = 0; j < SKIN_JOINTS; j++) {
        lmb_transform transform = lmb_transform_identity();
        transform.position = random_vec3(&seed, -1, 1);
        transform.rotation = random_rotation(&seed);
        skin->joints[j] = lmb_mat4_from_transform(&transform);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                skin->plain_joints[j].rows[row][column] = skin->joints[j].m[4 * column + row];
    }
}

static void destroy(void *state) {
    skin_state *skin = state;
    lmb_skinner_destroy(skin->skinner);
    lmb_arena_clear(&skin->arena);
    lmb_free(NULL, skin);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    (void)context;
    const skin_scene *scene = settings;
    skin_state *skin = lmb_allocate(NULL, 1, sizeof *skin, error);
    if (!skin) return NULL;
    skin->count = scene->vertex_count;
    skin->rest = lmb_arena_allocate(&skin->arena, skin->count, sizeof(skin_vertex), error);
    skin->out = lmb_arena_allocate(&skin->arena, skin->count, sizeof(skin_vertex), error);
    skin->expected = lmb_arena_allocate(&skin->arena, skin->count, sizeof(skin_vertex), error);
    skin->bindings = lmb_arena_allocate(&skin->arena, skin->count, sizeof(skin_binding), error);
    if (!skin->rest || !skin->out || !skin->expected || !skin->bindings) {
        destroy(skin);
        return NULL;
    }
    draw_vertices(skin, scene);
    draw_pose(skin, 0);
    return skin;
}

static void *create_limber(const void *settings, const lmb_context *context, lmb_error *error) {
    skin_state *skin = create(settings, context, error);
    if (!skin) return NULL;
    lmb_skinner_desc desc = {
        .context = context,
        .vertex_count = skin->count,
        .positions = {.data = &skin->rest->position, .stride = sizeof(skin_vertex)},
        .normals = {.data = &skin->rest->normal, .stride = sizeof(skin_vertex)},
        .bone_indices = {skin->bindings->joints, sizeof(skin_binding), SKIN_INFLUENCES, LMB_U16},
        .bone_weights = {skin->bindings->weights, sizeof(skin_binding), SKIN_INFLUENCES, LMB_F32},
    };
    skin->skinner = lmb_skinner_create(&desc, error);
    if (skin->skinner) return skin;
    destroy(skin);
    return NULL;
}

static bool step_limber(void *state, lmb_error *error) {
    skin_state *skin = state;
    lmb_skin_job job = {
        .joints = skin->joints,
        .joint_count = SKIN_JOINTS,
        .out = {.positions = &skin->out->position.x,
                .normals = &skin->out->normal.x,
                .position_stride = sizeof(skin_vertex),
                .normal_stride = sizeof(skin_vertex)},
    };
    return lmb_skinner_apply(skin->skinner, &job, error);
}

static bool step_plain(void *state, lmb_error *error) {
    (void)error;
    skin_state *skin = state;
    skin_plainly(skin->rest, skin->bindings, skin->plain_joints, skin->count, skin->out);
    return true;
}

static bool step_memcpy(void *state, lmb_error *error) {
    (void)error;
    skin_state *skin = state;
    memcpy(skin->out, skin->rest, skin->count * sizeof(skin_vertex));
    return true;
}

static bool move_joints(void *state, int step, lmb_error *error) {
    (void)error;
    draw_pose(state, step + 1);
    return true;
}

static bool is_near(lmb_vec3 a, lmb_vec3 b) { return lmb_v3_length(lmb_v3_sub(a, b)) < 1e-5f; }

static bool compare_with_plain(void *state, int step, lmb_error *error) {
    skin_state *skin = state;
    if (step < BENCH_STEPS - 1) return move_joints(state, step, error);
    skin_plainly(skin->rest, skin->bindings, skin->plain_joints, skin->count, skin->expected);
    for (uint32_t v = 0; v < skin->count; v++)
        if (!is_near(skin->out[v].position, skin->expected[v].position) ||
            !is_near(skin->out[v].normal, skin->expected[v].normal))
            return LMB_FAIL(error, LMB_ERROR_SYSTEM, "vertex %u differs from the plain loop's", v);
    return true;
}

const bench_engine skin_limber = {"limber", NULL, true, create_limber, step_limber, compare_with_plain, NULL, destroy};
const bench_engine skin_plain = {"plain", "scalar", false, create, step_plain, move_joints, NULL, destroy};
const bench_engine skin_memcpy = {"memcpy", "libc", false, create, step_memcpy, NULL, NULL, destroy};
