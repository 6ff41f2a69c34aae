/* A step takes the caller's pose and writes the swinging one. The run fails unless the hair really meets the spheres.
 */
#include "springs.h"

#define LEAST_SHARE_TOUCHING 0.1

typedef struct hair {
    lmb_arena arena;
    springs_data data;
    lmb_springs *springs;
    lmb_transform root, *posed;
    lmb_vec3 *positions;
    double touching;
} hair;

static void destroy(void *state) {
    hair *h = state;
    lmb_springs_destroy(h->springs);
    lmb_arena_clear(&h->arena);
    lmb_free(NULL, h);
}

static bool fill(hair *h, const springs_scene *scene, const lmb_context *context, lmb_error *error) {
    if (!springs_make(scene, &h->arena, &h->data, error)) return false;
    h->posed = lmb_arena_allocate(&h->arena, h->data.skeleton.node_count, sizeof *h->posed, error);
    h->positions = lmb_arena_allocate(&h->arena, h->data.skeleton.node_count, sizeof *h->positions, error);
    h->root = springs_root(0);
    lmb_springs_desc desc = {.context = context, .skeleton = h->data.skeleton, .rig = h->data.rig, .root = &h->root};
    h->springs = h->posed && h->positions ? lmb_springs_create(&desc, error) : NULL;
    h->root = springs_root(1);
    return h->springs != NULL;
}

static void *create(const void *scene, const lmb_context *context, lmb_error *error) {
    hair *h = lmb_allocate(NULL, 1, sizeof *h, error);
    if (!h || fill(h, scene, context, error)) return h;
    destroy(h);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    hair *h = state;
    return lmb_springs_update(h->springs, BENCH_STEP_SECONDS, &h->root, h->data.skeleton.transforms, h->posed, error);
}

static bool observe(void *state, int number, lmb_error *error) {
    hair *h = state;
    h->root = springs_root(number + 2);
    springs_positions(&h->data, h->posed, h->positions);
    h->touching += springs_share_touching(&h->data, h->positions) / BENCH_STEPS;
    return number + 1 < BENCH_STEPS || h->touching >= LEAST_SHARE_TOUCHING ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "only %.1f%% of the joints touch a sphere", 100 * h->touching);
}

const bench_engine springs_limber = {"limber", NULL, false, create, step, observe, NULL, destroy};
