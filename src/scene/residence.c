/* Where the contents of a subtree's meshes live. */
#include "scene/node.h"

typedef bool contents_setter(lmb_mesh *mesh, lmb_contents contents, lmb_error *error);

static bool set_for_each_mesh(lmb_graph *graph, lmb_node_id root, contents_setter *set, lmb_contents contents,
                              lmb_error *error) {
    if (!lmb_is_no_node(root) && !lmb_node_require(graph, root, error)) return false;
    for (lmb_node_id node = {0}; (node = lmb_node_walk(graph, root, node)).generation;) {
        const lmb_mesh *mesh = lmb_node_mesh(graph, node);
        if (mesh && !lmb_mesh_check_readable(mesh, contents, error)) return false;
    }
    for (lmb_node_id node = {0}; (node = lmb_node_walk(graph, root, node)).generation;) {
        lmb_mesh *mesh = lmb_node_mesh(graph, node);
        if (mesh) set(mesh, contents, NULL);
    }
    return true;
}

bool lmb_node_set_retained(lmb_graph *graph, lmb_node_id root, lmb_contents contents, lmb_error *error) {
    return set_for_each_mesh(graph, root, lmb_mesh_set_retained, contents, error);
}

bool lmb_node_set_unbuffered(lmb_graph *graph, lmb_node_id root, lmb_contents contents, lmb_error *error) {
    return set_for_each_mesh(graph, root, lmb_mesh_set_unbuffered, contents, error);
}
