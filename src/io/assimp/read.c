#include "io/assimp/assimp.h"

#include "io/assimp/scene.h"

#include <string.h>

static bool run_assimp(lmb_import_scene *scene, lmb_import_desc desc) {
    scene->source = lmb_import(&desc, &scene->loader->error);
    if (!scene->source)
        lmb_error_prefix(&scene->loader->error, "it cannot be read as %s", scene->is_fbx ? "FBX" : "Collada");
    return scene->source != NULL;
}

static bool finish(lmb_import_scene *scene, bool ok) {
    lmb_arena_clear(&scene->scratch);
    aiReleaseImport(scene->source);
    return ok;
}

static lmb_bytes without_bom(lmb_bytes file) {
    size_t size = lmb_bom_size(file.data, file.size);
    return (lmb_bytes){file.data + size, file.size - size};
}

bool lmb_fbx_read(lmb_loader *loader, lmb_bytes file) {
    lmb_import_scene scene = {.loader = loader, .is_fbx = true, .scratch.context = loader->context};
    lmb_import_desc desc = {.name = "model.fbx", .bytes = without_bom(file)};
    return finish(&scene, lmb_fbx_screen(loader, desc.bytes) && lmb_fbx_mend(loader, &desc.bytes) &&
                              run_assimp(&scene, desc) && lmb_import_nodes(&scene) && lmb_import_meshes(&scene) &&
                              lmb_import_unscalers(&scene) && lmb_import_clips(&scene, false) &&
                              lmb_import_materials(&scene));
}

/* assimp calls nodes either by their ids, which bones and channels need, or by the names that users know. */
static bool name_nodes(lmb_import_scene *scene, lmb_import_desc desc) {
    desc.collada_names = true;
    const struct aiScene *named = lmb_import(&desc, NULL);
    bool ok = !named || lmb_import_rename_nodes(scene, named);
    aiReleaseImport(named);
    return ok;
}

/* Turns each morph controller into a skin, which does no harm if nothing uses it. Returns whether there were any. */
static bool disarm_morphs(char *text) {
    bool found = false;
    for (char *at = text; (at = strchr(at, '<'));) {
        at += 1 + (at[1] == '/');
        if (strncmp(at, "morph", 5) != 0 || !strchr(" \t\r\n>", at[5])) continue;
        for (int i = 0; i < 5; i++) at[i] = "skin "[i];
        found = true;
    }
    return found;
}

/* Moves white space from before each element's numbers to after the first, since assimp does not always skip it. */
static void close_up_numbers(char *text) {
    for (char *at = text; (at = strchr(at, '>'));) {
        size_t gap = strspn(++at, " \t\r\n"), length = strspn(at + gap, "0123456789+-.eE");
        if (!gap || !length || !strchr(" \t\r\n<", at[gap + length])) continue;
        memmove(at, at + gap, length);
        memset(at + length, ' ', gap);
    }
}

/* assimp fails on any file with a morph controller. The rest of such a file is still worth having. */
static bool run_assimp_on_collada(lmb_import_scene *scene, lmb_import_desc desc) {
    static const char advice[] = "assimp cannot read Collada's morph targets; export it as FBX or glTF to keep them";
    lmb_loader *loader = scene->loader;
    close_up_numbers((char *)desc.bytes.data);
    bool had_morphs = disarm_morphs((char *)desc.bytes.data), ok = run_assimp(scene, desc);
    if (had_morphs && ok) lmb_warn(loader->context, "%s: %s", loader->path, advice);
    if (had_morphs && !ok) lmb_error_set(&loader->error, loader->error.code, "%s (%s)", loader->error.message, advice);
    return ok;
}

bool lmb_collada_read(lmb_loader *loader, lmb_bytes file) {
    lmb_import_scene scene = {.loader = loader, .scratch.context = loader->context};
    lmb_import_desc desc = {.name = "model.dae", .bytes = without_bom(file)};
    /* Unless the file groups its animations into clips, they all play together. */
    bool join = !strstr((const char *)file.data, "<animation_clip");
    return finish(&scene, lmb_collada_screen(loader, desc.bytes) && run_assimp_on_collada(&scene, desc) &&
                              lmb_import_nodes(&scene) && name_nodes(&scene, desc) && lmb_import_meshes(&scene) &&
                              lmb_import_clips(&scene, join) && lmb_import_materials(&scene));
}
