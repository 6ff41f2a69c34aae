#include "flipbooks.h"

#include "expect.h"
#include "random.h"

#include <stdio.h>
#include <string.h>

lmb_mesh *flipbook_mesh(const char *names, float lowest) {
    const float rest[] = {0, lowest, 0, 1, lowest + 1, 0, 0, lowest + 2, 1}, drop[] = {0, -1, 0, 0, -1, 0, 0, -1, 0};
    lmb_morph_target targets[MOST_FRAMES];
    lmb_mesh_desc desc = {.vertex_count = 3, .attributes[LMB_POSITION].data = rest, .morphs.targets = targets};
    char text[FRAME_NAMES_SIZE], *left;
    snprintf(text, sizeof text, "%s", names);
    for (char *name = strtok_r(text, " ", &left); name; name = strtok_r(NULL, " ", &left)) {
        expect(desc.morphs.target_count < MOST_FRAMES);
        targets[desc.morphs.target_count++] = (lmb_morph_target){.name = name, .positions.data = drop};
    }
    lmb_error error;
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

lmb_model *flipbook_model(const char *names, float lowest, const lmb_flipbook_desc *desc) {
    lmb_mesh *mesh = flipbook_mesh(names, lowest);
    lmb_flipbook_desc book = desc ? *desc : (lmb_flipbook_desc){0};
    book.node = FLIPBOOK_NODE;
    lmb_clip *clips[MOST_FRAMES];
    lmb_model_node nodes[] = {lmb_model_node_default(), lmb_model_node_default()};
    nodes[FLIPBOOK_NODE].mesh = 0;
    lmb_model_desc data = {.name = "book",
                           .nodes = nodes,
                           .node_count = 2,
                           .meshes = &(lmb_model_mesh){NULL, &(lmb_model_primitive){mesh, LMB_NONE}, 1},
                           .mesh_count = 1,
                           .clips = (const lmb_clip *const *)clips};
    lmb_error error;
    expect_ok(lmb_flipbook_create_clips(&book, mesh, clips, &data.clip_count, &error), &error);
    lmb_model *model = lmb_model_create(&data, &error);
    expect_ok(model, &error);
    for (uint32_t c = 0; c < data.clip_count; c++) lmb_clip_unref(clips[c]);
    lmb_mesh_unref(mesh);
    return model;
}

lmb_image *one_pixel_image(void) {
    lmb_error error;
    lmb_image *image = lmb_image_create(&(lmb_image_desc){.width = 1, .height = 1, .pixels = (uint8_t[4]){0}}, &error);
    expect_ok(image, &error);
    return image;
}

static void add_name(char names[FRAME_NAMES_SIZE], const char *before, const char *after) {
    size_t used = strlen(names);
    snprintf(names + used, FRAME_NAMES_SIZE - used, "%s%03zu%s ", before, used, after);
}

void add_random_frames(char names[FRAME_NAMES_SIZE], const char *word, uint32_t least, uint64_t *seed) {
    for (uint32_t left = least + random_below(seed, 8 - least); left; left--) add_name(names, word, "");
}

void random_frame_names(char names[FRAME_NAMES_SIZE], uint32_t least, uint64_t *seed) {
    static const char *const words[] = {"run", "Run", "Walk_", "fl_flyA_", "pain1", "a-b", "x2_y", "gap__", "dé"};
    names[0] = 0;
    add_random_frames(names, "stand", least, seed);
    for (uint32_t left = random_below(seed, 5); left; left--) {
        if (!random_below(seed, 4)) add_name(names, "_", "stray");
        add_random_frames(names, words[random_below(seed, sizeof words / sizeof *words)], least, seed);
    }
}

double random_time_step(uint64_t *seed) {
    static const double round[] = {0, 0.05, 0.1, 0.25, 1, 1.0 / 60};
    uint32_t kind = random_below(seed, 12);
    if (kind < 3) return round[random_below(seed, sizeof round / sizeof *round)];
    return random_between(seed, kind == 3 ? -0.3f : 0, kind == 4 ? 3 : 0.1f);
}

const char *target_names_json(const lmb_mesh *mesh) {
    static char json[2 * FRAME_NAMES_SIZE];
    const lmb_morph_set *morphs = lmb_mesh_morphs(mesh);
    size_t used = 0;
    for (uint32_t t = 0; t < morphs->target_count; t++)
        used += (size_t)snprintf(json + used, sizeof json - used, "%c\"%s\"", t ? ',' : '[', morphs->targets[t].name);
    snprintf(json + used, sizeof json - used, "]");
    return json;
}

void check_weights(const float *weights, uint32_t count, const double *expected, const char *file, int line) {
    for (uint32_t t = 0; t < count; t++)
        if (!(fabs(weights[t] - expected[t]) <= 1e-5))
            fail_at(file, line, "target %u weighs %g; expected %g", t, weights[t], expected[t]);
}
