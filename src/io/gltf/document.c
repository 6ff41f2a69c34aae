/* A glTF as a whole: its JSON, version and extensions, and the order in which its lists are read. */
#include "io/gltf/gltf.h"

#include "io/json.h"

#include <stdlib.h>
#include <string.h>

/* Lights, and a VRM's humanoid and toon shading, add to a model that is whole without them. They stay in
 * `source_json`. A picture that cannot be decoded gives its own warning. */
static const char *const known_extensions[] = {
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
    "VRM",
    "VRMC_materials_mtoon",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_springBone_extended_collider",
    "VRMC_vrm",
};

/* jansson's tree can be eighty times the size of its text, and takes no allocator, so its size is estimated first. */
static bool spend_on_tree(lmb_loader *loader, lmb_bytes text) {
    uint64_t cells = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = text.data[i];
        cells += (c == ',') + 2 * (c == '[') + 4 * (c == '{');
    }
    return lmb_loader_spend(loader, cells, 48);
}

static bool parse(lmb_gltf *gltf, lmb_bytes text, bool is_chunk) {
    lmb_loader *loader = gltf->loader;
    if (!spend_on_tree(loader, text)) return false;
    gltf->root.json = lmb_loader_json(loader, lmb_json_parse(text.data, text.size, JSON_ALLOW_NUL, &loader->error));
    if (gltf->root.json) return true;
    if (is_chunk)
        lmb_error_prefix(&loader->error, "the JSON chunk");
    else if (!lmb_path_has_extension(loader->path, ".gltf") && loader->error.code == LMB_ERROR_FORMAT)
        lmb_error_set(&loader->error, LMB_ERROR_FORMAT, "it is not a GLB: it does not start with the magic \"glTF\"");
    return false;
}

static bool check_version(const lmb_gltf *gltf) {
    lmb_field asset = lmb_field_member(&gltf->root, "asset");
    const char *version = lmb_field_string(&asset, "version"), *least = lmb_field_string(&asset, "minVersion");
    if (!*version) return lmb_field_fail_at(&asset, "version", "is missing, so this is not a glTF file");
    if (!lmb_loader_ok(gltf->loader)) return false;
    if (strtol(version, NULL, 10) == 2 && strtod(least, NULL) <= 2) return true;
    return LMB_FAIL(&gltf->loader->error, LMB_ERROR_UNSUPPORTED, "asset.%s is \"%s\"; limber reads glTF 2.0",
                    *least ? "minVersion" : "version", *least ? least : version);
}

static bool is_known(const char *extension) {
    for (size_t i = 0; i < sizeof known_extensions / sizeof *known_extensions; i++)
        if (strcmp(extension, known_extensions[i]) == 0) return true;
    return false;
}

static bool check_extensions(const lmb_gltf *gltf) {
    static const char MATERIALS[] = "KHR_materials_";
    lmb_loader *loader = gltf->loader;
    lmb_field list = lmb_field_member(&gltf->root, "extensionsRequired");
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field item = lmb_field_item(&list, i);
        const char *name = lmb_field_string(&item, NULL);
        if (!lmb_loader_ok(loader) || is_known(name)) continue;
        if (strncmp(name, MATERIALS, strlen(MATERIALS)) != 0)
            return LMB_FAIL(&loader->error, LMB_ERROR_UNSUPPORTED,
                            "extensionsRequired[%u]: limber does not support %s; export the model %s", i, name,
                            strcmp(name, "KHR_meshopt_compression") ? "without it" : "with EXT_meshopt_compression");
        lmb_warn(loader->context, "%s: extensionsRequired[%u]: limber does not draw %s", loader->path, i, name);
    }
    return lmb_loader_ok(loader);
}

/* Returns whether there were any. */
static bool drop_data_uris(json_t *list) {
    bool dropped = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *owner = json_array_get(list, i);
        const char *uri = json_string_value(json_object_get(owner, "uri"));
        if (uri && lmb_gltf_is_data_uri(uri)) dropped |= json_object_del(owner, "uri") == 0;
    }
    return dropped;
}

static bool keep_source(const lmb_gltf *gltf, lmb_bytes text) {
    json_t *root = gltf->root.json;
    bool changed = drop_data_uris(json_object_get(root, "buffers"));
    changed |= drop_data_uris(json_object_get(root, "images"));
    size_t start = lmb_bom_size(text.data, text.size);
    size_t size = changed ? json_dumpb(root, NULL, 0, JSON_COMPACT) : text.size - start;
    char *source = lmb_arena_allocate(&gltf->loader->arena, size + 1, 1, &gltf->loader->error);
    if (!source) return false;
    if (!changed)
        memcpy(source, text.data + start, size);
    else if (!size || json_dumpb(root, source, size, JSON_COMPACT) != size)
        return LMB_FAIL(&gltf->loader->error, LMB_ERROR_MEMORY, "out of memory");
    gltf->loader->model.source_json = source;
    return true;
}

/* glTF says metres, but only a VRM is held to it. */
static void read_units(const lmb_gltf *gltf) {
    json_t *extensions = json_object_get(gltf->root.json, "extensions");
    if (json_object_get(extensions, "VRM") || json_object_get(extensions, "VRMC_vrm"))
        gltf->loader->model.metres_per_unit = 1;
}

/* Images come after all that the model cannot do without, so that they are what the decoded limit leaves out. */
static bool read_lists(lmb_gltf *gltf) {
    lmb_field materials = lmb_field_member(&gltf->root, "materials");
    gltf->loader->model.material_count = lmb_field_length(&materials);
    lmb_model_material *list = lmb_loader_allocate(gltf->loader, gltf->loader->model.material_count, sizeof *list);
    return list && lmb_gltf_read_views(gltf) && lmb_gltf_read_accessors(gltf) && lmb_gltf_spend_on_arrays(gltf) &&
           lmb_gltf_read_meshes(gltf) && lmb_gltf_read_nodes(gltf) && lmb_gltf_read_springs(gltf) &&
           lmb_gltf_read_animations(gltf) && lmb_gltf_read_materials(gltf, list);
}

bool lmb_gltf_read(lmb_loader *loader, lmb_bytes file) {
    lmb_gltf gltf = {.loader = loader, .root.loader = loader, .scratch.context = loader->context};
    lmb_bytes text;
    bool ok = lmb_gltf_split(file, &text, &gltf.binary_chunk, &loader->error) &&
              parse(&gltf, text, text.data != file.data) && check_version(&gltf) && check_extensions(&gltf) &&
              read_lists(&gltf) && keep_source(&gltf, text);
    if (ok) read_units(&gltf);
    lmb_arena_clear(&gltf.scratch);
    return ok;
}
