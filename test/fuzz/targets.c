#include "targets.h"

#include "support/files.h"
#include "support/watch.h"

#include <limber/io.h>
#include <limber/support.h>

#include <stdio.h>
#include <string.h>

static const lmb_limits SMALL = {.file_bytes = 1 << 18,
                                 .decoded_bytes = 1 << 20,
                                 .nodes = 200,
                                 .node_depth = 32,
                                 .image_side = 128,
                                 .particles = 1000,
                                 .substeps = 8};

enum { MOST_BYTES = 64 << 20 };

/* It has its path made once, since a scratch path lasts until the program ends. */
typedef struct reused_file {
    const char *name, *path;
} reused_file;

static const char *path_of(reused_file *file) {
    return file->path ? file->path : (file->path = scratch_path(file->name));
}

static const char *rewrite(reused_file *file, const input *pieces, int count) {
    remove(path_of(file));
    FILE *stream = fopen(file->path, "wb");
    expect(stream);
    for (int i = 0; i < count; i++) expect(fwrite(pieces[i].bytes, 1, pieces[i].size, stream) == pieces[i].size);
    expect(fclose(stream) == 0);
    return file->path;
}

input split_input(input whole, input *rest) {
    size_t length = strnlen((const char *)whole.bytes, whole.size), skipped = length + (length < whole.size);
    *rest = (input){whole.bytes + skipped, whole.size - skipped};
    return (input){whole.bytes, length};
}

static bool play(lmb_stage *stage, lmb_error *failure) {
    lmb_stage_hit hit;
    lmb_ray ray = {.origin = {0.25f, 0.25f, 30}, .direction = {0, 0, -1}};
    return lmb_stage_update(stage, 0.03, failure) && lmb_stage_ray_cast(stage, &ray, &hit, failure);
}

static bool pose(const lmb_context *context, const lmb_model *model, lmb_error *failure) {
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context, .max_steps = 2}, failure);
    lmb_actor_id actor;
    bool posed = stage && lmb_stage_add(stage, &(lmb_actor_desc){.model = model}, &actor, failure) &&
                 play(stage, failure) && lmb_stage_update(stage, 0.6, failure);
    if (posed) lmb_actor_bounds(stage, actor);
    lmb_stage_destroy(stage);
    return posed;
}

/* What is saved must load, unless it has grown past a limit. */
static bool save_and_reload(const lmb_context *context, const lmb_model *model, lmb_error *failure) {
    static reused_file saved = {.name = "saved.glb"};
    if (!lmb_model_save(model, path_of(&saved), &(lmb_save_desc){.context = context}, NULL, failure)) {
        expect_that(remove(saved.path) != 0, "a failed save left a file");
        return false;
    }
    lmb_model *copy = lmb_model_load(saved.path, &(lmb_load_desc){.context = context}, failure);
    expect_ok(copy || failure->code == LMB_ERROR_LIMIT || failure->code == LMB_ERROR_MEMORY, failure);
    bool reloaded = copy != NULL;
    lmb_model_unref(copy);
    remove(saved.path);
    return reloaded;
}

static bool read_model(const lmb_context *context, const char *path, lmb_error *failure) {
    lmb_model *model = lmb_model_load(path, &(lmb_load_desc){.context = context}, failure);
    expect_that(model || strstr(failure->message, path), "\"%s\" does not name the file", failure->message);
    bool used = model && pose(context, model, failure) && save_and_reload(context, model, failure);
    lmb_model_unref(model);
    return used;
}

/* A GLB as it is, or else JSON and a buffer, which get a right header so that they can change their lengths. */
static bool read_gltf(const lmb_context *context, input given, lmb_error *failure) {
    static reused_file binary = {.name = "input.glb"}, text = {.name = "input.gltf"};
    if (given.size && given.bytes[0] == 'g') return read_model(context, rewrite(&binary, &given, 1), failure);
    input buffer, json = split_input(given, &buffer);
    if (!buffer.size) return read_model(context, rewrite(&text, &json, 1), failure);
    uint32_t padding = (4 - json.size % 4) % 4, length = (uint32_t)json.size + padding;
    const uint32_t head[] = {0x46546C67, 2, 28 + length + (uint32_t)buffer.size, length, 0x4E4F534A};
    const uint32_t chunk[] = {(uint32_t)buffer.size, 0x004E4942};
    const input pieces[] = {{(const uint8_t *)head, sizeof head},
                            json,
                            {(const uint8_t *)"   ", padding},
                            {(const uint8_t *)chunk, sizeof chunk},
                            buffer};
    return read_model(context, rewrite(&binary, pieces, 5), failure);
}

static bool read_obj(const lmb_context *context, input given, lmb_error *failure) {
    static reused_file obj = {.name = "input.obj"}, mtl = {.name = "input.mtl"};
    input materials, geometry = split_input(given, &materials);
    rewrite(&mtl, &materials, 1);
    return read_model(context, rewrite(&obj, &geometry, 1), failure);
}

static bool read_md2(const lmb_context *context, input given, lmb_error *failure) {
    static reused_file file = {.name = "input.md2"};
    return read_model(context, rewrite(&file, &given, 1), failure);
}

static bool read_pod(const lmb_context *context, input given, lmb_error *failure) {
    static reused_file file = {.name = "input.pod"};
    return read_model(context, rewrite(&file, &given, 1), failure);
}

#ifdef LIMBER_WITH_ASSIMP
/* A file is accepted if it gets as far as assimp. */
static bool read_import(const lmb_context *context, input given, lmb_error *failure) {
    static reused_file fbx = {.name = "input.fbx"}, collada = {.name = "input.dae"};
    int first = given.size ? given.bytes[0] : 0;
    bytes_for_assimp = 0;
    bool used = first == '{' ? read_gltf(context, given, failure)
                             : read_model(context, rewrite(first == '<' ? &collada : &fbx, &given, 1), failure);
    return used || bytes_for_assimp;
}
#endif

/* The first byte is held to PCX's, since any other would lead into another library's decoders. */
static bool read_pcx(const lmb_context *context, input given, lmb_error *failure) {
    static reused_file file = {.name = "picture.pcx"};
    size_t skipped = given.size > 0;
    const input pieces[] = {{(const uint8_t *)"\x0A", 1}, {given.bytes + skipped, given.size - skipped}};
    lmb_image *image = lmb_image_load(rewrite(&file, pieces, 2), &(lmb_load_desc){.context = context}, failure);
    bool loaded = image != NULL;
    lmb_image_unref(image);
    return loaded;
}

static bool read_scene(const lmb_context *context, input given, lmb_error *failure) {
    static reused_file file = {.name = "input.json"}, saved = {.name = "saved.json"};
    /* A scene may name a file anywhere, and a run should depend on the scratch folder alone. */
    if (memchr(given.bytes, '/', given.size) || memchr(given.bytes, '\\', given.size))
        return LMB_FAIL(failure, LMB_ERROR_ARGUMENT, "it may name another folder");
    lmb_scene_file *scene =
        lmb_scene_file_load(rewrite(&file, &given, 1), &(lmb_load_desc){.context = context}, failure);
    lmb_stage *stage = scene ? lmb_stage_from_scene_file(scene, failure) : NULL;
    bool used = stage && play(stage, failure) && lmb_scene_file_save(scene, path_of(&saved), failure);
    if (used) remove(saved.path);
    lmb_stage_destroy(stage);
    lmb_scene_file_destroy(scene);
    return used;
}

const fuzz_target fuzz_targets[] = {{"gltf", seed_gltf, read_gltf, true},
                                    {"obj", seed_obj, read_obj, false},
                                    {"md2", seed_md2, read_md2, false},
                                    {"pcx", seed_pcx, read_pcx, false},
                                    {"pod", seed_pod, read_pod, false},
#ifdef LIMBER_WITH_ASSIMP
                                    {"import", seed_import, read_import, true},
#endif
                                    {"scene", seed_scene, read_scene, true},
                                    {"snapshot", seed_snapshot, read_snapshot, false},
                                    {0}};

bool try_input(const fuzz_target *target, input given, lmb_error *failure) {
    write_named_files();
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.limits = SMALL});
    failure->code = LMB_OK, failure->message[0] = '\0';
    bool accepted = target->read(watched.context, given, failure);
    watch_finish(&watched);
    expect_that(accepted || (failure->code != LMB_OK && failure->message[0]), "refused with no reason");
    expect_that(accepted || failure->code != LMB_ERROR_MEMORY, "%s", failure->message);
    expect_that(watched.peak_bytes <= MOST_BYTES, "it took %zu bytes", watched.peak_bytes);
    return accepted;
}
