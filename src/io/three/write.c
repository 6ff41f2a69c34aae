/* The tree of objects, and the file. */
#include <limber/io.h>

#include "io/c_locale.h"
#include "io/three/three.h"

#include <float.h>
#include <string.h>

/* jansson and three.js both recurse, as this does, and jansson reads back no more than 2,048 levels: two to a node. */
enum { DEEPEST = 1000 };

/* FNV-1a. */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static uint64_t hash_tree(const lmb_graph *graph, lmb_node_id root) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (lmb_node_id node = {0}; (node = lmb_node_walk(graph, root, node)).generation;) {
        const char *name = lmb_node_name(graph, node);
        lmb_transform transform = lmb_node_transform(graph, node);
        hash = hash_bytes(hash_bytes(hash, name, strlen(name)), &transform, sizeof transform);
    }
    return hash;
}

/* Not as a matrix, from which three.js could get back neither a scale of 0 nor which axis is mirrored. */
static bool add_transform(json_t *object, lmb_transform transform) {
    lmb_vec3 p = transform.position, s = transform.scale;
    lmb_quat q = transform.rotation;
    return lmb_three_set(object, "position", lmb_three_floats((float[]){p.x, p.y, p.z}, 3)) &&
           lmb_three_set(object, "quaternion", lmb_three_floats((float[]){q.x, q.y, q.z, q.w}, 4)) &&
           lmb_three_set(object, "scale", lmb_three_floats((float[]){s.x, s.y, s.z}, 3));
}

static json_t *describe_node(lmb_three_writer *writer, lmb_node_id node) {
    const lmb_graph *graph = writer->graph;
    json_t *object =
        json_pack("{so ss so}", "uuid", lmb_three_uuid(writer), "type", node.generation ? "Object3D" : "Group", "name",
                  lmb_three_name(writer, lmb_node_name(graph, node)));
    bool complete = add_transform(object, lmb_node_transform(graph, node)) &&
                    (!lmb_node_is_hidden(graph, node) || lmb_three_set(object, "visible", json_false())) &&
                    (!lmb_node_mesh(graph, node) || lmb_three_add_mesh(writer, node, object));
    if (!complete) lmb_error_prefix(&writer->error, "node \"%s\"", lmb_node_name(graph, node));
    return lmb_three_finish(object, complete);
}

static json_t *describe_subtree(lmb_three_writer *writer, lmb_node_id node, int depth) {
    if (depth > DEEPEST) {
        lmb_error_set(&writer->error, LMB_ERROR_LIMIT, "node \"%s\" is nested past the limit of %d levels",
                      lmb_node_name(writer->graph, node), DEEPEST);
        return NULL;
    }
    json_t *object = describe_node(writer, node);
    lmb_node_id child = lmb_node_first_child(writer->graph, node);
    bool complete = object && (!child.generation || lmb_three_set(object, "children", json_array()));
    json_t *children = json_object_get(object, "children");
    for (; complete && child.generation; child = lmb_node_next_sibling(writer->graph, child))
        complete = json_array_append_new(children, describe_subtree(writer, child, depth + 1)) == 0;
    return lmb_three_finish(object, complete);
}

static json_t *describe_file(lmb_three_writer *writer, lmb_node_id root) {
    writer->tree_hash = hash_tree(writer->graph, root);
    writer->geometries = json_array();
    writer->materials = json_array();
    writer->uuids = json_object();
    json_t *object = describe_subtree(writer, root, root.generation ? 1 : 0);
    json_decref(writer->uuids);
    return json_pack("{s{sf ss ss} so so so}", "metadata", "version", 4.7, "type", "Object", "generator", "limber",
                     "geometries", writer->geometries, "materials", writer->materials, "object", object);
}

static bool write_file(lmb_three_writer *writer, lmb_node_id root, lmb_output *output) {
    lmb_c_locale locale;
    if (!lmb_c_locale_enter(&locale, &writer->error)) return false;
    json_t *file = describe_file(writer, root);
    bool printed = file && lmb_json_print(output, file, JSON_COMPACT | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    if (printed) lmb_output_print(output, "\n");
    json_decref(file);
    lmb_c_locale_leave(&locale);
    return printed;
}

bool lmb_node_write_three_json(const lmb_context *context, const lmb_graph *graph, lmb_node_id root, const char *path,
                               lmb_error *error) {
    if (!graph || !path)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_node_write_three_json needs a graph and a path");
    if ((root.index || root.generation) && !lmb_node_exists(graph, root))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s: the node was removed, or its id names none", path);
    lmb_three_writer writer = {.context = context, .graph = graph, .error = {LMB_ERROR_MEMORY, "out of memory"}};
    lmb_output output = {0};
    bool written = lmb_output_open(&output, context, path, &writer.error) && write_file(&writer, root, &output) &&
                   lmb_output_commit(&output, &writer.error);
    lmb_output_discard(&output);
    return written || LMB_FAIL(error, writer.error.code, "%s: %s", path, writer.error.message);
}
