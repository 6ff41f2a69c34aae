/* Meshes: their attributes and their triangles. */
#include "io/pod/pod.h"

enum {
    VERTEX_COUNT = 6000,
    TRIANGLE_COUNT = 6001,
    UV_SET_COUNT = 6002,
    INDICES = 6003,
    STRIP_LENGTHS = 6004,
    STRIP_COUNT = 6005,
    UV_SET = 6010,
    INTERLEAVED = 6014,
    BATCH_COUNT = 6019,
    UNPACK_MATRIX = 6020,
    INDEX_TYPE = 9000,
    INDEX_DATA = 9003
};
enum { U16_TYPE = 3, U32_TYPE = 17 };

typedef struct attribute_rule {
    uint32_t tag, fewest_components, most_components;
} attribute_rule;

static const attribute_rule rules[] = {
    [LMB_POSITION] = {6006, 3, 3},
    [LMB_NORMAL] = {6007, 3, 3},
    [LMB_TANGENT] = {6008, 3, 3},
    [LMB_BITANGENT] = {6009, 3, 3},
    [LMB_COLOR] = {6011, 3, 4},
    [LMB_BONE_WEIGHTS] = {6013, 1, UINT32_MAX},
    [LMB_BONE_INDICES] = {6012, 1, UINT32_MAX},
    [LMB_UV0] = {UV_SET, 2, 3},
};

typedef struct mesh_reader {
    const lmb_pod_file *file;
    const lmb_pod_block *block;
    lmb_mesh_desc desc;
    uint32_t triangle_count, strip_count;
    bool skinned, indexed;
} mesh_reader;

static lmb_array read_attribute(const mesh_reader *r, const lmb_pod_block *container, const attribute_rule *rule) {
    lmb_array array = lmb_pod_array(r->file, container, lmb_pod_leaf(r->block, INTERLEAVED), r->desc.vertex_count);
    if (array.components > rule->most_components) array.components = rule->most_components;
    if (array.data && array.components < rule->fewest_components)
        lmb_pod_to_floats(r->file->loader, &array, r->desc.vertex_count, rule->fewest_components);
    return array;
}

/* The file's v runs upwards. An unsigned fraction's complement is 1 - v, so those types can stay. */
static void flip_v(lmb_loader *loader, lmb_array *uvs, uint32_t count) {
    if (uvs->type == LMB_U8_NORM || uvs->type == LMB_U16_NORM) {
        uint8_t *bytes = lmb_pod_gather(loader, uvs, NULL, count);
        uint32_t size = lmb_scalar_size(uvs->type);
        for (size_t v = 0; bytes && v < count; v++)
            for (uint32_t b = size; b < 2 * size; b++) bytes[v * uvs->stride + b] ^= UINT8_MAX;
        return;
    }
    float *values = lmb_pod_to_floats(loader, uvs, count, uvs->components);
    for (size_t v = 0; values && v < count; v++) values[v * uvs->components + 1] = 1 - values[v * uvs->components + 1];
}

static void read_uv_sets(mesh_reader *r) {
    lmb_loader *loader = r->file->loader;
    uint32_t count = 0;
    for (const lmb_pod_block *set = lmb_pod_child(r->block, UV_SET); set; set = lmb_pod_seek(set->next, UV_SET)) {
        if (count++ >= LMB_UV_SETS) continue;
        lmb_array *uvs = &r->desc.attributes[LMB_UV0 + count - 1];
        *uvs = read_attribute(r, set, &rules[LMB_UV0]);
        if (uvs->data) flip_v(loader, uvs, r->desc.vertex_count);
    }
    uint32_t stated = lmb_pod_number(r->file, r->block, UV_SET_COUNT, count);
    if (stated != count) lmb_pod_fail(r->file, "its count of UV sets is %u, but it holds %u", stated, count);
    if (count > LMB_UV_SETS)
        lmb_warn(loader->context, "%s: a mesh has %u UV sets; the first %d are kept", loader->path, count, LMB_UV_SETS);
}

static void unpack_positions(mesh_reader *r) {
    lmb_mat4 identity = lmb_mat4_identity(), unpack = identity;
    lmb_pod_reals(r->file, r->block, UNPACK_MATRIX, 16, unpack.m);
    bool packed = false;
    for (int i = 0; i < 16; i++) packed |= unpack.m[i] != identity.m[i];
    if (!packed) return;
    float *p = lmb_pod_to_floats(r->file->loader, &r->desc.attributes[LMB_POSITION], r->desc.vertex_count, 3);
    for (uint32_t v = 0; p && v < r->desc.vertex_count; v++, p += 3) {
        lmb_vec3 point = lmb_mat4_point(&unpack, lmb_v3(p[0], p[1], p[2]));
        p[0] = point.x, p[1] = point.y, p[2] = point.z;
    }
}

static bool read_attributes(mesh_reader *r) {
    for (int a = 0; a < (r->skinned ? LMB_UV0 : LMB_BONE_WEIGHTS); a++)
        r->desc.attributes[a] = read_attribute(r, lmb_pod_child(r->block, rules[a].tag), &rules[a]);
    if (!r->desc.attributes[LMB_POSITION].data) return lmb_pod_fail(r->file, "it has no positions");
    read_uv_sets(r);
    unpack_positions(r);
    return lmb_loader_ok(r->file->loader);
}

/* The `count` vertices that the list or the strips run through. */
static uint32_t *read_indices(mesh_reader *r, uint64_t count) {
    const lmb_pod_block *container = lmb_pod_child(r->block, INDICES);
    const lmb_pod_block *data = container ? lmb_pod_leaf(container, INDEX_DATA) : NULL;
    uint32_t type = data ? lmb_pod_number(r->file, container, INDEX_TYPE, 0) : U32_TYPE;
    uint32_t present = data ? data->size / (type == U16_TYPE ? 2 : 4) : r->desc.vertex_count;
    r->indexed = data != NULL;
    if (type != U16_TYPE && type != U32_TYPE)
        lmb_pod_fail(r->file, "its indices have data type %u; expected %d or %d", type, U16_TYPE, U32_TYPE);
    if (count > present)
        lmb_pod_fail(r->file, "its %u triangles need %.0f %s, but it has %u", r->triangle_count, (double)count,
                     data ? "indices" : "vertices", present);
    uint32_t *indices = lmb_loader_allocate(r->file->loader, count, sizeof *indices);
    for (size_t i = 0; indices && i < count; i++) {
        indices[i] = !data              ? (uint32_t)i
                     : type == U32_TYPE ? lmb_pod_word_at(data->data, i)
                                        : data->data[2 * i] | (uint32_t)data->data[2 * i + 1] << 8;
        if (indices[i] < r->desc.vertex_count) continue;
        lmb_pod_fail(r->file, "index %zu is %u, but there are only %u vertices", i, indices[i], r->desc.vertex_count);
        return NULL;
    }
    return indices;
}

static const lmb_pod_block *read_strip_lengths(const mesh_reader *r) {
    const lmb_pod_block *lengths = lmb_pod_words(r->file, r->block, STRIP_LENGTHS, r->strip_count, "the strip list");
    if (!lengths) return NULL;
    uint64_t total = 0;
    for (uint32_t s = 0; s < r->strip_count; s++) total += lmb_pod_word_at(lengths->data, s);
    if (total == r->triangle_count) return lengths;
    lmb_pod_fail(r->file, "its strips hold %.0f triangles, but it counts %u", (double)total, r->triangle_count);
    return NULL;
}

static uint32_t *list_strips(const mesh_reader *r, const lmb_pod_block *lengths, const uint32_t *entry) {
    uint32_t *corners = lmb_loader_allocate(r->file->loader, r->triangle_count, 3 * sizeof *corners), *out = corners;
    for (uint32_t s = 0; corners && s < r->strip_count; s++, entry += 2) {
        for (uint32_t j = 0; j < lmb_pod_word_at(lengths->data, s); j++, entry++) {
            *out++ = entry[0];
            *out++ = entry[1 + j % 2];
            *out++ = entry[2 - j % 2];
        }
    }
    return corners;
}

/* A mesh is one primitive, so several strips become a list. */
static uint32_t *read_triangles(mesh_reader *r) {
    const lmb_pod_block *lengths = r->strip_count ? read_strip_lengths(r) : NULL;
    uint64_t count = lengths ? r->triangle_count + 2 * (uint64_t)r->strip_count : 3 * (uint64_t)r->triangle_count;
    uint32_t *indices = read_indices(r, count);
    if (indices && lengths && (r->strip_count > 1 || r->skinned)) {
        indices = list_strips(r, lengths, indices);
        count = 3 * (uint64_t)r->triangle_count;
        r->indexed = true;
    } else if (lengths) {
        r->desc.topology = LMB_TRIANGLE_STRIP;
    }
    if (r->indexed || count != r->desc.vertex_count) {
        r->desc.indices = (lmb_array){.data = indices, .type = LMB_U32};
        r->desc.index_count = (uint32_t)count;
    }
    return indices;
}

static void read_mesh(lmb_pod *pod, uint32_t index, const char *name) {
    const lmb_pod_file *file = &pod->file;
    const lmb_pod_block *block = pod->meshes.items[index];
    mesh_reader r = {.file = file, .block = block, .desc = {.context = file->loader->context, .name = name}};
    r.desc.vertex_count = lmb_pod_number(file, block, VERTEX_COUNT, 0);
    r.desc.separate = !lmb_pod_leaf(block, INTERLEAVED);
    r.triangle_count = lmb_pod_number(file, block, TRIANGLE_COUNT, 0);
    r.strip_count = lmb_pod_number(file, block, STRIP_COUNT, 0);
    r.skinned = lmb_pod_number(file, block, BATCH_COUNT, 0) > 0;
    if (!r.triangle_count) return;
    if (!r.desc.vertex_count) lmb_pod_fail(file, "it has %u triangles but no vertices", r.triangle_count);
    uint32_t *corners = lmb_loader_ok(file->loader) && read_attributes(&r) ? read_triangles(&r) : NULL;
    if (!corners) return;
    if (r.skinned && !lmb_pod_merge_batches(pod, block, &r.desc, corners, r.triangle_count, &pod->joints[index]))
        return;
    lmb_model_primitive *primitive = lmb_loader_allocate(file->loader, 1, sizeof *primitive);
    if (!primitive || !lmb_loader_spend(file->loader, 1, LMB_MESH_OVERHEAD)) return;
    *primitive = (lmb_model_primitive){lmb_loader_mesh(file->loader, &r.desc), LMB_NONE};
    pod->model_meshes[index] = (lmb_model_mesh){.primitives = primitive, .primitive_count = 1};
}

bool lmb_pod_read_meshes(lmb_pod *pod) {
    lmb_loader *loader = pod->file.loader;
    uint64_t capacity = (uint64_t)pod->meshes.count + pod->mesh_node_count;
    loader->model.meshes = pod->model_meshes = lmb_loader_allocate(loader, capacity, sizeof *pod->model_meshes);
    loader->model.mesh_count = pod->meshes.count;
    pod->joints = lmb_loader_allocate(loader, pod->meshes.count, sizeof *pod->joints);
    pod->joint_of_node = lmb_loader_allocate(loader, pod->nodes.count, sizeof *pod->joint_of_node);
    const char **names = lmb_loader_ok(loader) ? lmb_pod_name_meshes(pod) : NULL;
    if (!names) return false;
    for (uint32_t i = 0; i < pod->meshes.count; i++) {
        read_mesh(pod, i, names[i]);
        if (!lmb_pod_within(&pod->file, "mesh", i)) return false;
    }
    return true;
}
