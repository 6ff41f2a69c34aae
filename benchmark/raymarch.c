/* Frames of lit droplets, sized to cover a fixed share of the picture. The error is how far they are from that share.
 */
#include "raymarch.h"

#include "../test/support/random.h"

#include <limber/gl.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 480, MOST_DROPLETS = 256, SIZE_GUESSES = 12 };
#define COVERED 0.2
#define BLEND 2.0f /* Radii. */

typedef struct frames {
    raymarch_scene scene;
    lmb_renderer *renderer;
    lmb_stage *stage;
    lmb_model *model;
    lmb_actor_id fluid;
    double covered;
    uint8_t pixels[WIDTH * HEIGHT][4];
} frames;

/* The cases of a scene take turns in one GL context. */
static lmb_headless *headless;
static int users;

static bool draw(void *state, lmb_error *error) {
    static const lmb_view_desc view = {WIDTH, HEIGHT, {{0, 0, 6}, {0, 0, 0}, 0.4f}, {{-1, -1, -1}, {1, 1, 1}},
                                       false, 0};
    frames *f = state;
    return lmb_renderer_capture(f->renderer, f->stage, &view, *f->pixels, error);
}

/* At random in a ball. In a blob their volumes sum to a fifth of the ball's, however many they are. */
static bool scatter(frames *f, float size, lmb_error *error) {
    lmb_vec4 balls[MOST_DROPLETS], colors[MOST_DROPLETS];
    float radius = size * cbrtf(0.2f / (float)f->scene.droplets), spread = f->scene.spray ? 1 : size;
    uint64_t seed = 1;
    for (uint32_t count = 0; count < f->scene.droplets;) {
        lmb_vec3 at = random_vec3(&seed, -1, 1), color = random_vec3(&seed, 0.2f, 1);
        balls[count] = (lmb_vec4){at.x * spread, at.y * spread, at.z * spread, radius};
        colors[count] = (lmb_vec4){color.x, color.y, color.z, 1};
        count += lmb_v3_length(at) <= 1;
    }
    lmb_droplets_desc droplets = {
        .balls = balls, .colors = colors, .count = f->scene.droplets, .blend = BLEND * radius};
    lmb_actor_desc desc = {.model = f->model,
                           .soft = {.kind = LMB_SOFT_FLUID, .droplets = &droplets, .raymarch = true}};
    lmb_stage_remove(f->stage, f->fluid);
    return lmb_stage_add(f->stage, &desc, &f->fluid, error);
}

static double area_error(void *state) {
    const frames *f = state;
    return f->scene.droplets ? fabs(f->covered / COVERED - 1) : 0;
}

static bool fit_size(frames *f, lmb_error *error) {
    float low = 0, high = 1.2f;
    for (int guess = 0; guess < SIZE_GUESSES; guess++) {
        float size = (low + high) / 2;
        if (!scatter(f, size, error) || !draw(f, error)) return false;
        size_t covered = 0;
        for (size_t pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            covered += memcmp(f->pixels[pixel], f->pixels[0], 3) != 0;
        f->covered = (double)covered / (WIDTH * HEIGHT);
        *(f->covered < COVERED ? &low : &high) = size;
    }
    return area_error(f) < 0.01 || LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                                            "the droplets cover %g of the picture; expected %g", f->covered, COVERED);
}

/* Any mesh will do, since the droplets take its place. */
static lmb_model *new_model(const lmb_context *context, lmb_error *error) {
    lmb_mesh *mesh = lmb_mesh_create_shape(&(lmb_shape_desc){.context = context, .kind = LMB_SHAPE_BOX}, error);
    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    lmb_model_mesh drawn = {.primitives = &(lmb_model_primitive){mesh, LMB_NONE}, .primitive_count = 1};
    lmb_model_desc desc = {.context = context, .nodes = &node, .node_count = 1, .meshes = &drawn, .mesh_count = 1};
    lmb_model *model = mesh ? lmb_model_create(&desc, error) : NULL;
    lmb_mesh_unref(mesh);
    return model;
}

static void destroy(void *state) {
    frames *f = state;
    lmb_renderer_destroy(f->renderer);
    lmb_stage_destroy(f->stage);
    lmb_model_unref(f->model);
    lmb_free(NULL, f);
    if (--users == 0) lmb_headless_destroy(headless);
}

static void *create(const void *scene, const lmb_context *context, lmb_error *error) {
    frames *f = lmb_allocate(NULL, 1, sizeof *f, error);
    if (!f) return NULL;
    if (users++ == 0) headless = lmb_headless_create(NULL, error);
    f->scene = *(const raymarch_scene *)scene;
    f->renderer = headless ? lmb_renderer_create(NULL, error) : NULL;
    f->stage = f->renderer ? lmb_stage_create(&(lmb_stage_desc){.context = context}, error) : NULL;
    f->model = f->stage ? new_model(context, error) : NULL;
    if (f->model && (f->scene.droplets ? fit_size(f, error) : draw(f, error))) return f;
    destroy(f);
    return NULL;
}

const bench_engine raymarch_few = {"8", NULL, false, create, draw, NULL, area_error, destroy};
const bench_engine raymarch_many = {"256", NULL, false, create, draw, NULL, area_error, destroy};
const bench_engine raymarch_none = {"empty", NULL, false, create, draw, NULL, area_error, destroy};
