#include "bake/shapes/pages.h"

#include "bake/shapes/principal.h"
#include "base/sort.h"

static int compare_numbers(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static int compare_arrays(lmb_array a, lmb_array b, uint32_t count) {
    int order = compare_numbers(a.components, b.components);
    if (!order) order = compare_numbers(a.type, b.type);
    size_t size = (size_t)a.components * lmb_scalar_size(a.type);
    for (size_t i = 0; !order && a.data && i < count; i++)
        order = memcmp((const char *)a.data + i * a.stride, (const char *)b.data + i * b.stride, size);
    return order;
}

/* Without `posed`, what moves with the vertices need only be there in both. */
static int compare_meshes(const lmb_mesh *a, const lmb_mesh *b, bool posed) {
    if (a == b) return 0;
    int order = compare_numbers(lmb_mesh_vertex_count(a), lmb_mesh_vertex_count(b));
    if (!order) order = compare_numbers(lmb_mesh_index_count(a), lmb_mesh_index_count(b));
    if (!order) order = compare_numbers(lmb_mesh_topology(a), lmb_mesh_topology(b));
    for (int i = 0; !order && i < LMB_ATTRIBUTE_COUNT; i++) {
        bool moves = i == LMB_POSITION || i == LMB_NORMAL || i == LMB_TANGENT || i == LMB_BITANGENT;
        order = compare_arrays(lmb_mesh_array(a, (lmb_attribute)i), lmb_mesh_array(b, (lmb_attribute)i),
                               moves && !posed ? 0 : lmb_mesh_vertex_count(a));
    }
    return order ? order : compare_arrays(lmb_mesh_indices(a), lmb_mesh_indices(b), lmb_mesh_index_count(a));
}

static bool precedes(const void *data, uint32_t a, uint32_t b) {
    const lmb_reel *reel = data;
    return compare_meshes(reel->frames[a], reel->frames[b], true) < 0;
}

/* For each frame that draws, the first that is the same. */
static void find_originals(const lmb_reel *reel, uint32_t frame_count, uint32_t *order, uint32_t *originals) {
    uint32_t count = 0;
    for (uint32_t f = 0; f < frame_count; f++)
        if (reel->frames[f]) order[count++] = f;
    lmb_sort_stable(order, originals, count, precedes, reel);
    for (uint32_t i = 0; i < count; i++)
        originals[order[i]] = i && !precedes(reel, order[i - 1], order[i]) ? originals[order[i - 1]] : order[i];
}

/* So few poses can always be fitted. */
static bool takes(const lmb_page *page, const lmb_mesh *mesh) {
    return page->pose_count < LMB_MOST_SHAPES && !compare_meshes(page->poses[0], mesh, false);
}

bool lmb_pages_find(lmb_arena *arena, const lmb_reel *reel, uint32_t frame_count, lmb_pages *pages, lmb_error *error) {
    uint32_t *page_of = lmb_arena_allocate(arena, frame_count, 4 * sizeof *page_of, error);
    if (!page_of) return false;
    uint32_t *originals = page_of + frame_count;
    *pages = (lmb_pages){.pose_of = originals + frame_count, .next_frame = originals + 2 * (size_t)frame_count};
    pages->pages = lmb_arena_allocate(arena, frame_count, sizeof *pages->pages, error);
    const lmb_mesh **poses = pages->pages ? lmb_arena_allocate(arena, frame_count, sizeof(void *), error) : NULL;
    if (!poses) return false;
    find_originals(reel, frame_count, page_of, originals);
    for (uint32_t f = 0; f < frame_count; f++) {
        if (!reel->frames[f]) continue;
        if (originals[f] != f) {
            page_of[f] = page_of[originals[f]];
            pages->pose_of[f] = pages->pose_of[originals[f]];
            continue;
        }
        if (!pages->count || !takes(&pages->pages[pages->count - 1], reel->frames[f]))
            pages->pages[pages->count++] = (lmb_page){.poses = poses, .first_frame = LMB_NONE};
        *poses++ = reel->frames[f];
        page_of[f] = pages->count - 1;
        pages->pose_of[f] = pages->pages[page_of[f]].pose_count++;
    }
    for (uint32_t f = frame_count; f--;) {
        if (!reel->frames[f]) continue;
        lmb_page *page = &pages->pages[page_of[f]];
        pages->next_frame[f] = page->first_frame;
        page->first_frame = f;
        page->frame_count++;
    }
    return true;
}
