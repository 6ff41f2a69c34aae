/* assimp decodes Draco only inside a glTF, and reshapes much of what it reads there. So each primitive goes to it in a
 * glTF of its own, with the attributes passed off as ones that it leaves alone, and our reader does all the rest. */
#include "io/assimp/assimp.h"

#include "io/assimp/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* assimp copies the bytes of a position or a normal as they are, and takes unsigned and float colours. */
enum { AS_POSITION, AS_NORMAL, AS_COLOR, SLOTS = AS_COLOR + 8, INDEX_ACCESSOR = SLOTS };

/* The attributes that one run of assimp decodes. */
typedef struct batch {
    lmb_gltf *gltf;
    const lmb_field *extension;
    lmb_bytes packed;
    lmb_gltf_accessor *accessors[SLOTS], *indices;
    uint32_t ids[SLOTS], used;
} batch;

static int component_code(lmb_scalar type) {
    static const int codes[] = {
        [LMB_F32] = 5126, [LMB_I8] = 5120,      [LMB_U8] = 5121,      [LMB_I16] = 5122,      [LMB_U16] = 5123,
        [LMB_U32] = 5125, [LMB_I8_NORM] = 5120, [LMB_U8_NORM] = 5121, [LMB_I16_NORM] = 5122, [LMB_U16_NORM] = 5123};
    return codes[type];
}

static json_t *describe_accessor(const lmb_gltf_accessor *accessor, lmb_scalar type) {
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    if (!accessor) return json_object();
    return json_pack("{si sI ss}", "componentType", component_code(type), "count", (json_int_t)accessor->count, "type",
                     shapes[accessor->base.components - 1]);
}

/* assimp loses the 32-bit indices that it decodes, so they are asked for only where nothing else will do. */
static bool needs_long_indices(const batch *run) {
    return run->indices && run->accessors[AS_POSITION]->count > UINT16_MAX + 1;
}

static char *describe(const batch *run) {
    json_t *accessors = json_array(), *attributes = json_object(), *ids = json_object();
    int failed = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        const lmb_gltf_accessor *accessor = run->accessors[slot];
        failed |= json_array_append_new(accessors, describe_accessor(accessor, accessor ? accessor->base.type : 0));
        if (!accessor) continue;
        char color[32];
        snprintf(color, sizeof color, "COLOR_%d", slot - AS_COLOR);
        const char *name = slot == AS_POSITION ? "POSITION" : slot == AS_NORMAL ? "NORMAL" : color;
        failed |= json_object_set_new(attributes, name, json_integer(slot));
        failed |= json_object_set_new(ids, name, json_integer(run->ids[slot]));
    }
    failed |=
        json_array_append_new(accessors, describe_accessor(run->indices, needs_long_indices(run) ? LMB_U32 : LMB_U16));
    json_int_t size = (json_int_t)run->packed.size;
    json_t *primitive = json_pack("{so so* s{s{si so}}}", "attributes", attributes, "indices",
                                  run->indices ? json_integer(INDEX_ACCESSOR) : NULL, "extensions", LMB_DRACO,
                                  "bufferView", 0, "attributes", ids);
    json_t *root =
        json_pack("{s{ss} s[s] s[s] s[{ss sI}] s[{si sI}] so s[{s[o]}] s[{si}] s[{s[i]}] si}", "asset", "version",
                  "2.0", "extensionsUsed", LMB_DRACO, "extensionsRequired", LMB_DRACO, "buffers", "uri",
                  LMB_IMPORT_BUFFER, "byteLength", size, "bufferViews", "buffer", 0, "byteLength", size, "accessors",
                  accessors, "meshes", "primitives", primitive, "nodes", "mesh", 0, "scenes", "nodes", 0, "scene", 0);
    char *text = failed ? NULL : json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

static bool take_attribute(lmb_loader *loader, const struct aiMesh *mesh, int slot, lmb_gltf_accessor *accessor) {
    lmb_array *array = &accessor->base;
    array->stride = lmb_gltf_value_size(accessor);
    uint8_t *values = lmb_loader_allocate(loader, accessor->count, array->stride);
    if (!values) return false;
    array->data = values;
    if (slot < AS_COLOR) {
        const struct aiVector3D *from = slot == AS_POSITION ? mesh->mVertices : mesh->mNormals;
        for (size_t i = 0; i < accessor->count; i++) memcpy(values + i * array->stride, &from[i], array->stride);
        return true;
    }
    /* An integer colour comes back as a fraction of its range, which rounds to the same integer. */
    uint32_t size = lmb_scalar_size(array->type);
    lmb_array one = {.components = array->components,
                     .type = size == 1   ? LMB_U8_NORM
                             : size == 2 ? LMB_U16_NORM
                                         : LMB_F32};
    for (size_t i = 0; i < accessor->count; i++) {
        float color[4] = {0};
        memcpy(color, &mesh->mColors[slot - AS_COLOR][i], array->components * sizeof *color);
        one.data = values + i * array->stride;
        if (!lmb_array_write(&one, 0, 1, array->components, color, &loader->error)) return false;
    }
    return true;
}

static bool take_indices(const batch *run, const struct aiMesh *mesh) {
    lmb_gltf_accessor *accessor = run->indices;
    if ((uint64_t)mesh->mNumFaces * 3 != accessor->count)
        return lmb_field_fail(run->extension, "holds other triangles or vertices than its accessors count");
    uint32_t(*triangles)[3] = lmb_loader_allocate(run->gltf->loader, mesh->mNumFaces, sizeof *triangles);
    if (!triangles) return false;
    for (uint32_t i = 0; i < mesh->mNumFaces; i++) memcpy(triangles[i], mesh->mFaces[i].mIndices, sizeof *triangles);
    accessor->base = (lmb_array){triangles, sizeof(uint32_t), 1, LMB_U32};
    return true;
}

/* Decodes what has been gathered, and empties the batch but for the positions, which every run needs. */
static bool decode(batch *run) {
    lmb_loader *loader = run->gltf->loader;
    char *text = describe(run);
    if (!text) return LMB_FAIL(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    lmb_import_desc desc = {.name = "primitive.gltf", .bytes = {(uint8_t *)text, strlen(text)}, .buffer = run->packed};
    const struct aiScene *scene = lmb_import(&desc, &loader->error);
    free(text);
    if (!scene && needs_long_indices(run) && strstr(loader->error.message, "accessor without data"))
        lmb_error_set(&loader->error, LMB_ERROR_UNSUPPORTED,
                      "this assimp cannot decode more than 65,536 vertices in one primitive; split the mesh, or export "
                      "it with meshopt compression or none");
    if (!scene) return lmb_field_blame(run->extension);
    bool ok = !run->indices || take_indices(run, scene->mMeshes[0]);
    for (int slot = 0; ok && slot < SLOTS; slot++) {
        if (run->accessors[slot]) ok = take_attribute(loader, scene->mMeshes[0], slot, run->accessors[slot]);
        if (slot != AS_POSITION) run->accessors[slot] = NULL;
    }
    aiReleaseImport(scene);
    run->used = 0;
    return ok;
}

static lmb_gltf_accessor *editable(lmb_gltf *gltf, const lmb_gltf_accessor *accessor) {
    return accessor ? &gltf->accessors[accessor->index] : NULL;
}

static bool gather(batch *run, const lmb_field *attributes, const lmb_field *ids, const char *name) {
    bool is_position = strcmp(name, "POSITION") == 0;
    uint32_t id = (uint32_t)lmb_field_integer(ids, name, 0, UINT32_MAX, LMB_FIELD_REQUIRED);
    lmb_gltf_accessor *accessor = editable(run->gltf, lmb_gltf_required_accessor(run->gltf, attributes, name, 1, 4));
    if (!accessor) return false;
    if (!is_position && accessor->count != run->accessors[AS_POSITION]->count)
        return lmb_field_fail_at(attributes, name, "needs as many values as POSITION has");
    int code = component_code(accessor->base.type);
    bool as_color = code == 5121 || code == 5123 || code == 5126;
    bool full = as_color ? AS_COLOR + run->used == SLOTS : run->accessors[AS_NORMAL] != NULL;
    if (!is_position && full && !decode(run)) return false;
    uint32_t slot = is_position ? AS_POSITION : as_color ? AS_COLOR + run->used++ : AS_NORMAL;
    run->accessors[slot] = accessor;
    run->ids[slot] = id;
    return true;
}

bool lmb_draco_decode(lmb_gltf *gltf, const lmb_field *primitive, const lmb_field *extension) {
    lmb_field attributes = lmb_field_member(primitive, "attributes"), ids = lmb_field_member(extension, "attributes");
    uint32_t view = lmb_field_required_index(extension, "bufferView", "bufferViews", gltf->view_count);
    batch run = {.gltf = gltf, .extension = extension};
    run.indices = editable(gltf, lmb_gltf_accessor_at(gltf, primitive, "indices", 1, 1));
    if (!lmb_loader_ok(gltf->loader) || !gather(&run, &attributes, &ids, "POSITION")) return false;
    run.packed = gltf->views[view].bytes;
    if (!run.packed.size) return lmb_field_fail_at(extension, "bufferView", "is empty");
    for (void *at = json_object_iter(ids.json); at; at = json_object_iter_next(ids.json, at)) {
        const char *name = json_object_iter_key(at);
        /* Those that start with an underscore are an application's own. */
        if (name[0] != '_' && strcmp(name, "POSITION") != 0 && !gather(&run, &attributes, &ids, name)) return false;
    }
    return decode(&run);
}
