/* Mesh nodes' geometries and materials, each listed once. */
#include "io/three/three.h"

enum { FRONT_SIDE = 0, DOUBLE_SIDE = 2 };

static const struct attribute {
    const char *name;
    lmb_attribute source;
    uint32_t components; /* 0 means the array's own number. */
} attributes[] = {{"position", LMB_POSITION, 3}, {"normal", LMB_NORMAL, 3}, {"color", LMB_COLOR, 0}, {"uv", LMB_UV0, 2},
                  {"uv1", LMB_UV0 + 1, 2},       {"uv2", LMB_UV0 + 2, 2},   {"uv3", LMB_UV0 + 3, 2}};

static bool has(const lmb_mesh *mesh, lmb_attribute attribute) {
    return lmb_mesh_residence(mesh).present & LMB_CONTENT(attribute);
}

static json_t *describe_attribute(lmb_three_writer *writer, const lmb_mesh *mesh, const struct attribute *attribute) {
    if (!lmb_mesh_check_readable(mesh, LMB_CONTENT(attribute->source), &writer->error)) return NULL;
    lmb_array array = lmb_mesh_array(mesh, attribute->source);
    uint32_t count = lmb_mesh_vertex_count(mesh),
             size = attribute->components ? attribute->components : array.components;
    float *values = lmb_allocate(writer->context, count, size * sizeof *values, &writer->error);
    if (!values) return NULL;
    lmb_array_read(&array, 0, count, size, values);
    json_t *list = lmb_three_floats(values, (size_t)count * size);
    lmb_free(writer->context, values);
    return json_pack("{si ss so}", "itemSize", (int)size, "type", "Float32Array", "array", list);
}

/* Face by face, since three.js has no strips or fans. */
static json_t *describe_index(const lmb_mesh *mesh) {
    json_t *list = json_array();
    bool complete = list != NULL;
    uint32_t corners[3];
    for (uint32_t face = 0, count; complete && (count = lmb_mesh_face_vertices(mesh, face, corners)); face++)
        for (uint32_t c = 0; complete && c < count; c++)
            complete = json_array_append_new(list, json_integer(corners[c])) == 0;
    return json_pack("{ss so}", "type", lmb_mesh_vertex_count(mesh) <= UINT16_MAX ? "Uint16Array" : "Uint32Array",
                     "array", lmb_three_finish(list, complete));
}

static json_t *describe_geometry(lmb_three_writer *writer, const lmb_mesh *mesh) {
    if (!lmb_mesh_check_readable(mesh, LMB_CONTENT_INDICES, &writer->error)) return NULL;
    json_t *arrays = json_object();
    for (const struct attribute *a = attributes; a < attributes + sizeof attributes / sizeof *a; a++)
        if (has(mesh, a->source) && !lmb_three_set(arrays, a->name, describe_attribute(writer, mesh, a)))
            return lmb_three_finish(arrays, false);
    return json_pack("{ss so s{so so}}", "type", "BufferGeometry", "name", lmb_three_name(writer, lmb_mesh_name(mesh)),
                     "data", "attributes", arrays, "index", describe_index(mesh));
}

static int srgb_byte(float linear) {
    double value = lmb_clamp(linear, 0, 1);
    return (int)lround(255 * (value < 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

static int hex_color(lmb_vec3 color) { return srgb_byte(color.x) << 16 | srgb_byte(color.y) << 8 | srgb_byte(color.z); }

static json_t *describe_lighting(const lmb_material *material, const lmb_mesh *mesh) {
    lmb_topology topology = lmb_mesh_topology(mesh);
    if (topology == LMB_POINTS) return json_pack("{ss sb}", "type", "PointsMaterial", "sizeAttenuation", false);
    if (topology >= LMB_LINES) return json_pack("{ss}", "type", "LineBasicMaterial");
    if (material->unlit) return json_pack("{ss sb}", "type", "MeshBasicMaterial", "wireframe", material->wireframe);
    lmb_vec3 glow = material->emissive;
    float intensity = lmb_max(lmb_max(glow.x, glow.y), lmb_max(glow.z, 1));
    return json_pack("{ss sb sf sf si sf sb}", "type", "MeshStandardMaterial", "wireframe", material->wireframe,
                     "metalness", material->metallic, "roughness", material->roughness, "emissive",
                     hex_color(lmb_v3_scale(glow, 1 / intensity)), "emissiveIntensity", intensity, "flatShading",
                     !has(mesh, LMB_NORMAL));
}

static json_t *describe_material(const lmb_material *material, const lmb_mesh *mesh) {
    lmb_vec4 color = material->color;
    json_t *described = describe_lighting(material, mesh);
    json_t *common = json_pack("{si sf sb sf si sb}", "color", hex_color(lmb_v3(color.x, color.y, color.z)), "opacity",
                               color.w, "transparent", material->alpha_mode == LMB_ALPHA_BLEND, "alphaTest",
                               material->alpha_mode == LMB_ALPHA_MASK ? material->alpha_cutoff : 0, "side",
                               material->double_sided ? DOUBLE_SIDE : FRONT_SIDE, "vertexColors", has(mesh, LMB_COLOR));
    bool complete = json_object_update(described, common) == 0;
    json_decref(common);
    return lmb_three_finish(described, complete);
}

/* Takes the entry, and lends its new uuid. */
static json_t *enlist(lmb_three_writer *writer, json_t *list, const char *key, json_t *entry) {
    if (json_array_append_new(list, entry) != 0 || !lmb_three_set(entry, "uuid", lmb_three_uuid(writer))) return NULL;
    json_t *uuid = json_object_get(entry, "uuid");
    return json_object_set(writer->uuids, key, uuid) == 0 ? uuid : NULL;
}

static json_t *geometry_uuid(lmb_three_writer *writer, const lmb_mesh *mesh) {
    char key[32];
    snprintf(key, sizeof key, "%p", (const void *)mesh);
    json_t *uuid = json_object_get(writer->uuids, key);
    return uuid ? uuid : enlist(writer, writer->geometries, key, describe_geometry(writer, mesh));
}

static json_t *material_uuid(lmb_three_writer *writer, const lmb_material *material, const lmb_mesh *mesh) {
    char key[512] = "";
    json_t *entry = describe_material(material, mesh);
    if (!json_dumpb(entry, key, sizeof key - 1, JSON_COMPACT)) return lmb_three_finish(entry, false);
    json_t *uuid = json_object_get(writer->uuids, key);
    if (!uuid) return enlist(writer, writer->materials, key, entry);
    json_decref(entry);
    return uuid;
}

bool lmb_three_add_mesh(lmb_three_writer *writer, lmb_node_id node, json_t *object) {
    const lmb_mesh *mesh = lmb_node_mesh(writer->graph, node);
    lmb_topology topology = lmb_mesh_topology(mesh);
    const char *type = topology == LMB_POINTS ? "Points" : topology >= LMB_LINES ? "LineSegments" : "Mesh";
    return lmb_three_set(object, "type", json_string(type)) &&
           json_object_set(object, "geometry", geometry_uuid(writer, mesh)) == 0 &&
           json_object_set(object, "material", material_uuid(writer, lmb_node_material(writer->graph, node), mesh)) ==
               0;
}
