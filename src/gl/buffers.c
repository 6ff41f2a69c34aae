/* The public calls that decide what lives on the GPU. */
#include "gl/renderer.h"

typedef bool mesh_step(lmb_gl_meshes *meshes, const lmb_mesh *mesh, lmb_error *error);

static bool upload(lmb_gl_meshes *meshes, const lmb_mesh *mesh, lmb_error *error) {
    lmb_gl_mesh *copy = lmb_gl_mesh_get(meshes, mesh, error);
    return copy && lmb_gl_mesh_complete(copy, error);
}

static bool keep(lmb_gl_meshes *meshes, const lmb_mesh *mesh, lmb_error *error) {
    lmb_gl_mesh *copy = lmb_gl_mesh_get(meshes, mesh, error);
    if (copy) copy->entry.kept = true;
    return copy != NULL;
}

static bool update(lmb_gl_meshes *meshes, const lmb_mesh *mesh, lmb_error *error) {
    lmb_gl_mesh *copy = lmb_gl_cache_find(&meshes->copies, mesh);
    if (!copy) return true;
    return copy->entry.kept ? lmb_gl_mesh_complete(copy, error) : lmb_gl_mesh_refresh(copy, error);
}

/* The mesh comes from a graph that the caller may edit. */
static bool release(lmb_gl_meshes *meshes, const lmb_mesh *mesh, lmb_error *error) {
    const lmb_gl_entry *copy = lmb_gl_cache_find(&meshes->copies, mesh);
    return !copy || !copy->kept || lmb_mesh_release((lmb_mesh *)mesh, LMB_CONTENT_ALL, error);
}

static bool forget(lmb_gl_meshes *meshes, const lmb_mesh *mesh, lmb_error *error) {
    (void)error;
    lmb_gl_cache_remove(&meshes->copies, mesh);
    return true;
}

static bool each_mesh(lmb_renderer *renderer, const lmb_graph *graph, lmb_node_id root, mesh_step *step,
                      lmb_error *error) {
    for (lmb_node_id node = {0}; (node = lmb_node_walk(graph, root, node)).generation;) {
        const lmb_mesh *mesh = lmb_node_mesh(graph, node);
        if (mesh && !step(&renderer->items.meshes, mesh, error)) return false;
    }
    return true;
}

static bool each_on_gpu(const char *call, lmb_renderer *renderer, const lmb_graph *graph, lmb_node_id root,
                        mesh_step *step, lmb_error *error) {
    if (!renderer || !graph) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s needs a renderer and a graph", call);
    if ((root.index || root.generation) && !lmb_node_exists(graph, root))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s was given a node that is not in the graph", call);
    lmb_gl_enter(renderer);
    return lmb_gl_leave(renderer, each_mesh(renderer, graph, root, step, error), error);
}

/* Nothing is kept unless everything was uploaded, so the next frame sweeps up after a failure. */
bool lmb_renderer_create_buffers(lmb_renderer *renderer, const lmb_graph *graph, lmb_node_id root, lmb_error *error) {
    return each_on_gpu(__func__, renderer, graph, root, upload, error) && each_mesh(renderer, graph, root, keep, error);
}

bool lmb_renderer_update_buffers(lmb_renderer *renderer, const lmb_graph *graph, lmb_node_id root, lmb_error *error) {
    return each_on_gpu(__func__, renderer, graph, root, update, error);
}

/* Nothing is freed until the driver has taken everything. */
bool lmb_renderer_release_redundant(lmb_renderer *renderer, lmb_graph *graph, lmb_node_id root, lmb_error *error) {
    return each_on_gpu(__func__, renderer, graph, root, update, error) &&
           each_mesh(renderer, graph, root, release, error);
}

void lmb_renderer_delete_buffers(lmb_renderer *renderer, const lmb_graph *graph, lmb_node_id root) {
    each_on_gpu(__func__, renderer, graph, root, forget, NULL);
}

bool lmb_renderer_update_mesh(lmb_renderer *renderer, const lmb_mesh *mesh, lmb_error *error) {
    if (!renderer || !mesh)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_renderer_update_mesh needs a renderer and a mesh");
    lmb_gl_enter(renderer);
    return lmb_gl_leave(renderer, update(&renderer->items.meshes, mesh, error), error);
}

lmb_renderer_stats lmb_renderer_statistics(const lmb_renderer *renderer) {
    if (!renderer) return (lmb_renderer_stats){0};
    const lmb_gl_items *items = &renderer->items;
    return (lmb_renderer_stats){.bone_budget = items->meshes.bone_budgets[LMB_GL_MATRIX_FORM],
                                .rigid_bone_budget = items->meshes.bone_budgets[LMB_GL_RIGID_FORM],
                                .buffer_bytes = items->meshes.stores.buffer_bytes,
                                .uploaded_bytes = items->meshes.stores.uploaded_bytes,
                                .streamed_bytes = items->meshes.stores.streamed_bytes,
                                .matrix_sections = items->matrix_sections,
                                .rigid_sections = items->rigid_sections,
                                .dual_quaternion_sections = items->dual_quaternion_sections};
}
