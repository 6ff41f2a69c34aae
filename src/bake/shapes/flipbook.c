/* glTF cannot hide a node, so each page is scaled to nothing while another shows. One page's key to hide and the next
 * one's to show have the same time to the bit, so no moment has two pages or none. */
#include "bake/shapes/shapes.h"

#include <string.h>

static bool same_array(lmb_array a, lmb_array b, uint32_t count) {
    if (a.type != b.type || a.components != b.components || !a.data != !b.data) return false;
    size_t size = (size_t)a.components * lmb_scalar_size(a.type);
    for (size_t i = 0; a.data && i < count; i++)
        if (memcmp((const char *)a.data + i * a.stride, (const char *)b.data + i * b.stride, size) != 0) return false;
    return true;
}

static bool same_mesh(const lmb_mesh *a, const lmb_mesh *b) {
    if (a == b) return true;
    if (lmb_mesh_vertex_count(a) != lmb_mesh_vertex_count(b) || lmb_mesh_index_count(a) != lmb_mesh_index_count(b) ||
        lmb_mesh_topology(a) != lmb_mesh_topology(b))
        return false;
    for (lmb_attribute i = 0; i < LMB_ATTRIBUTE_COUNT; i++)
        if (!same_array(lmb_mesh_array(a, i), lmb_mesh_array(b, i), lmb_mesh_vertex_count(a))) return false;
    return same_array(lmb_mesh_indices(a), lmb_mesh_indices(b), lmb_mesh_index_count(a));
}

/* For each frame, the first that is the same. */
static void find_pages(const lmb_reel *reel, uint32_t count, uint32_t *pages) {
    for (uint32_t f = 0; f < count; f++) {
        pages[f] = reel->frames[f] ? f : LMB_NONE;
        for (uint32_t e = 0; pages[f] == f && e < f; e++)
            if (pages[e] == e && same_mesh(reel->frames[e], reel->frames[f])) pages[f] = e;
    }
}

static bool add_showing(lmb_draft *draft, uint32_t take_index, const uint32_t *pages, uint32_t page, uint32_t node,
                        lmb_error *error) {
    const lmb_take *take = &draft->takes[take_index];
    const uint32_t *shown = pages + take->first_frame;
    uint32_t count = 1;
    for (uint32_t f = 1; f < take->frame_count; f++) count += (shown[f] == page) != (shown[f - 1] == page);
    if (count == 1 && shown[0] != page && page != pages[0]) return true;
    float *times = lmb_arena_allocate(&draft->arena, count + 1, 4 * sizeof *times, error);
    if (!times) return false;
    float *values = times + count + 1;
    size_t key = 0;
    for (uint32_t f = 0; f < take->frame_count; f++) {
        if (f && (shown[f] == page) == (shown[f - 1] == page)) continue;
        times[key] = f ? take->times[f - 1] + 0.55f * (take->times[f] - take->times[f - 1]) : 0;
        values[3 * key] = values[3 * key + 1] = values[3 * key + 2] = shown[f] == page;
        key++;
    }
    times[key] = take->times[take->frame_count - 1];
    memcpy(values + 3 * key, values + 3 * key - 3, 3 * sizeof *values);
    lmb_track track = {node, LMB_CHANNEL_SCALE, LMB_STEP, count + (times[key] > times[key - 1]), times, values, 0, 0};
    return lmb_draft_add_track(draft, take_index, &track, error);
}

static bool add_page(lmb_draft *draft, const lmb_reel *reel, const uint32_t *pages, uint32_t page, lmb_error *error) {
    lmb_model_primitive primitive = {reel->frames[page], reel->material};
    lmb_model_mesh mesh = {lmb_draft_name(draft, reel->name, "frame", page, error), NULL, 1};
    if (!mesh.name) return false;
    mesh.primitives = lmb_arena_copy(&draft->arena, &primitive, 1, sizeof primitive, error);
    lmb_model_node node = lmb_model_node_default();
    node.name = mesh.name;
    if (page) node.transform.scale = lmb_v3(0, 0, 0);
    uint32_t index = 0;
    if (!mesh.primitives || !lmb_draft_add_mesh(draft, &mesh, &node.mesh, error) ||
        !lmb_draft_add_node(draft, &node, &index, error))
        return false;
    draft->flipbook_frames++;
    for (uint32_t t = 0; t < draft->take_count; t++)
        if (!add_showing(draft, t, pages, page, index, error)) return false;
    return true;
}

bool lmb_bake_flipbook(lmb_draft *draft, const lmb_reel *reel, lmb_error *error) {
    uint32_t *pages = lmb_allocate(draft->context, draft->frame_count, sizeof *pages, error);
    if (!pages) return false;
    find_pages(reel, draft->frame_count, pages);
    bool ok = true;
    for (uint32_t f = 0; ok && f < draft->frame_count; f++)
        if (pages[f] == f) ok = add_page(draft, reel, pages, f, error);
    lmb_free(draft->context, pages);
    return ok;
}
