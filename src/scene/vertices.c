/* A mesh's vertices and faces, reached through a node. */
#include <limber/support.h>

#include "scene/node.h"

static lmb_mesh *require_mesh(const lmb_graph *graph, lmb_node_id node, lmb_error *error) {
    lmb_mesh *mesh = lmb_node_mesh(graph, node);
    if (!mesh && lmb_node_require(graph, node, error))
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "node \"%s\" has no mesh", lmb_node_name(graph, node));
    return mesh;
}

static uint32_t count_in(const lmb_mesh *mesh, uint32_t (*count)(const lmb_mesh *)) { return mesh ? count(mesh) : 0; }

uint32_t lmb_node_vertex_count(const lmb_graph *graph, lmb_node_id node) {
    return count_in(lmb_node_mesh(graph, node), lmb_mesh_vertex_count);
}

uint32_t lmb_node_index_count(const lmb_graph *graph, lmb_node_id node) {
    return count_in(lmb_node_mesh(graph, node), lmb_mesh_index_count);
}

uint32_t lmb_node_face_count(const lmb_graph *graph, lmb_node_id node) {
    return count_in(lmb_node_mesh(graph, node), lmb_mesh_face_count);
}

bool lmb_node_face(const lmb_graph *graph, lmb_node_id node, uint32_t index, lmb_face *face, lmb_error *error) {
    const lmb_mesh *mesh = require_mesh(graph, node, error);
    return mesh && lmb_mesh_face(mesh, index, face, error);
}

bool lmb_node_read(const lmb_graph *graph, lmb_node_id node, lmb_attribute attribute, uint32_t first, uint32_t count,
                   float *values, lmb_error *error) {
    const lmb_mesh *mesh = require_mesh(graph, node, error);
    return mesh && lmb_mesh_read(mesh, attribute, first, count, values, error);
}

bool lmb_node_write(lmb_graph *graph, lmb_node_id node, lmb_attribute attribute, uint32_t first, uint32_t count,
                    const float *values, lmb_error *error) {
    lmb_mesh *mesh = require_mesh(graph, node, error);
    return mesh && lmb_mesh_write(mesh, attribute, first, count, values, error);
}
