/* Marching cubes (Lorensen and Cline 1987) over the patches, with a layer's 64 cells tested at once as bits. */
#include "base/parallel.h"
#include "surface/mesher.h"

enum { PATCH_GRAIN = 16 };

#define LAST_COLUMN UINT64_C(0x8080808080808080)
#define FIRST_COLUMN UINT64_C(0x0101010101010101)
#define FIRST_ROW UINT64_C(0xFF)

static uint32_t lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t index = 0;
    for (uint32_t width = 32; width; width /= 2)
        if (!(bits >> index & ((UINT64_C(1) << width) - 1))) index += width;
    return index;
#endif
}

/* Of the four corners of each cell that are in one layer, which are inside. Layer 8 is the next bricks' first. */
static void corner_bits(const lmb_patch *patch, const uint64_t uniform[8], uint32_t layer, uint64_t corners[4]) {
    uint64_t own[4];
    for (uint32_t i = 0, n = layer / LMB_BRICK_SIDE * 4; i < 4; i++, n++)
        own[i] = patch->next[n] ? patch->next[n]->inside[layer % LMB_BRICK_SIDE] : uniform[n];
    for (int i = 0; i < 4; i += 2) own[i + 1] = (own[i] >> 1 & ~LAST_COLUMN) | (own[i + 1] << 7 & LAST_COLUMN);
    for (int i = 0; i < 2; i++) {
        corners[i] = own[i];
        corners[i + 2] = own[i] >> 8 | own[i + 2] << 56;
    }
}

static void find_next(const lmb_mesher *mesher, lmb_patch *patch, uint64_t uniform[8]) {
    for (int n = 0; n < 8; n++) {
        int32_t at[3] = {patch->at[0] + (n & 1), patch->at[1] + (n >> 1 & 1), patch->at[2] + (n >> 2)};
        const lmb_brick *brick = lmb_brick_at(mesher, at);
        patch->next[n] = brick && brick->patch != LMB_NONE ? (lmb_patch *)mesher->patches.items + brick->patch : NULL;
        uniform[n] = brick && brick->least > 1 ? UINT64_MAX : 0;
    }
}

static uint32_t case_of(const uint64_t c[8], uint32_t bit) {
    return (uint32_t)((c[0] >> bit & 1) | (c[1] >> bit & 1) << 1 | (c[2] >> bit & 1) << 2 | (c[3] >> bit & 1) << 3 |
                      (c[4] >> bit & 1) << 4 | (c[5] >> bit & 1) << 5 | (c[6] >> bit & 1) << 6 |
                      (c[7] >> bit & 1) << 7);
}

static void survey(const lmb_mesher *mesher, lmb_patch *patch) {
    uint64_t uniform[8], corners[8];
    find_next(mesher, patch, uniform);
    corner_bits(patch, uniform, 0, corners + 4);
    uint32_t vertices = 0, triangles = 0, cells = 0;
    for (uint32_t layer = 0; layer < LMB_BRICK_SIDE; layer++) {
        for (int c = 0; c < 4; c++) corners[c] = corners[c + 4];
        corner_bits(patch, uniform, layer + 1, corners + 4);
        for (int axis = 0; axis < 3; axis++)
            for (uint64_t cut = patch->cut_edges[layer][axis] = corners[0] ^ corners[1 << axis]; cut; cut &= cut - 1)
                patch->vertex_on[layer * LMB_LAYER_POINTS + lowest_bit(cut)][axis] = (uint16_t)vertices++;
        uint64_t cut = 0;
        for (int c = 1; c < 8; c++) cut |= corners[0] ^ corners[c];
        for (patch->cut_cells[layer] = cut; cut; cut &= cut - 1) {
            uint32_t inside = case_of(corners, lowest_bit(cut));
            patch->cases[cells++] = (uint8_t)inside;
            triangles += mesher->cases[inside].triangle_count;
        }
    }
    patch->vertex_count = vertices;
    patch->triangle_count = triangles;
}

static void fill_range(void *data, uint32_t first, uint32_t end) {
    const lmb_mesher *mesher = data;
    lmb_patch *patches = mesher->patches.items;
    for (uint32_t p = first; p < end; p++) mesher->kernels->fill(mesher->balls.items, &patches[p]);
}

static void survey_range(void *data, uint32_t first, uint32_t end) {
    const lmb_mesher *mesher = data;
    for (uint32_t p = first; p < end; p++) survey(mesher, (lmb_patch *)mesher->patches.items + p);
}

void lmb_survey_patches(lmb_mesher *mesher) {
    lmb_parallel_for(mesher->context, mesher->patch_count, PATCH_GRAIN, fill_range, mesher);
    lmb_parallel_for(mesher->context, mesher->patch_count, PATCH_GRAIN, survey_range, mesher);
}

typedef struct output {
    const lmb_mesher *mesher;
    const lmb_surface_buffers *buffers;
} output;

/* The vertices on all the edges of a patch's cells, whose corners are 9 points a side. */
enum { CORNER_SIDE = LMB_BRICK_SIDE + 1, CORNER_COUNT = CORNER_SIDE * CORNER_SIDE * CORNER_SIDE };

static uint32_t first_edge_at(uint32_t x, uint32_t y, uint32_t z) {
    return 3 * (x + CORNER_SIDE * (y + CORNER_SIDE * z));
}

static void gather_vertices(const lmb_patch *patch, uint32_t vertices[3 * CORNER_COUNT]) {
    for (uint32_t n = 0; n < 7; n++) {
        const lmb_patch *owner = patch->next[n];
        uint64_t shared = (n & 1 ? FIRST_COLUMN : UINT64_MAX) & (n & 2 ? FIRST_ROW : UINT64_MAX);
        uint32_t *to = vertices + (size_t)LMB_BRICK_SIDE * first_edge_at(n & 1, n >> 1 & 1, n >> 2);
        for (uint32_t layer = 0; owner && layer < (n & 4 ? 1 : LMB_BRICK_SIDE); layer++) {
            for (uint32_t axis = 0; axis < 3; axis++) {
                for (uint64_t cut = owner->cut_edges[layer][axis] & shared; cut; cut &= cut - 1) {
                    uint32_t bit = lowest_bit(cut);
                    to[first_edge_at(bit % 8, bit / 8, layer) + axis] =
                        owner->first_vertex + owner->vertex_on[layer * LMB_LAYER_POINTS + bit][axis];
                }
            }
        }
    }
}

static void write_triangles(const output *out, const lmb_patch *patch) {
    uint32_t vertices[3 * CORNER_COUNT], offsets[LMB_EDGE_NAMES];
    gather_vertices(patch, vertices);
    for (uint32_t e = 0; e < LMB_EDGE_NAMES; e++) offsets[e] = first_edge_at(e & 1, e >> 1 & 1, e >> 2 & 1) + e / 8;
    uint32_t *to = out->buffers->triangles + 3 * (size_t)patch->first_triangle;
    const uint8_t *inside = patch->cases;
    for (uint32_t layer = 0; layer < LMB_BRICK_SIDE; layer++) {
        for (uint64_t cut = patch->cut_cells[layer]; cut; cut &= cut - 1) {
            const lmb_cell_case *cell = &out->mesher->cases[*inside++];
            const uint32_t *own = vertices + first_edge_at(lowest_bit(cut) % 8, lowest_bit(cut) / 8, layer);
            for (const uint8_t *e = cell->edges; e < cell->edges + 3 * (size_t)cell->triangle_count; e += 3, to += 3)
                to[0] = own[offsets[e[0]]], to[1] = own[offsets[e[1]]], to[2] = own[offsets[e[2]]];
        }
    }
}

static void add_edge(lmb_edge_batch *edges, const lmb_patch *patch, uint32_t point, uint32_t axis) {
    uint32_t i = edges->count++, step = 1u << 3 * axis, leaves = (point >> 3 * axis & 7) == 7;
    edges->fields[0][i] = patch->field[point];
    edges->fields[1][i] = patch->next[leaves << axis]->field[point + step - leaves * LMB_BRICK_SIDE * step];
    edges->points[i] = (float)(point & 7);
    edges->points[LMB_GROUP + i] = (float)(point >> 3 & 7);
    edges->points[2 * LMB_GROUP + i] = (float)(point >> 6);
    edges->ways[i] = edges->ways[LMB_GROUP + i] = edges->ways[2 * LMB_GROUP + i] = 0;
    edges->ways[axis * LMB_GROUP + i] = 1;
}

/* Returns the next vertex. */
static uint32_t flush(const output *out, const lmb_patch *patch, lmb_edge_batch *edges, uint32_t first) {
    const lmb_mesher *mesher = out->mesher;
    const lmb_surface_buffers *to = out->buffers;
    mesher->kernels->find_vertices(mesher->balls.items, patch, edges);
    double corner[3], cell = mesher->cell_size;
    for (int a = 0; a < 3; a++) corner[a] = mesher->origin[a] + LMB_BRICK_SIDE * patch->at[a];
    const float *at = edges->points, *normal = edges->normals;
    uint32_t count = edges->count;
    for (uint32_t i = 0, y = LMB_GROUP, z = 2 * LMB_GROUP; i < count; i++, y++, z++) {
        to->positions[first + i] = lmb_v3((float)((corner[0] + at[i]) * cell), (float)((corner[1] + at[y]) * cell),
                                          (float)((corner[2] + at[z]) * cell));
        if (to->normals) to->normals[first + i] = lmb_v3(normal[i], normal[y], normal[z]);
        if (to->colors)
            to->colors[first + i] =
                (lmb_vec4){edges->colors[0][i], edges->colors[1][i], edges->colors[2][i], edges->colors[3][i]};
    }
    edges->count = 0;
    return first + count;
}

static void write_vertices(const output *out, const lmb_patch *patch, lmb_edge_batch *edges) {
    uint32_t vertex = patch->first_vertex;
    for (uint32_t layer = 0; layer < LMB_BRICK_SIDE; layer++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            for (uint64_t cut = patch->cut_edges[layer][axis]; cut; cut &= cut - 1) {
                add_edge(edges, patch, layer * LMB_LAYER_POINTS + lowest_bit(cut), axis);
                if (edges->count == LMB_GROUP) vertex = flush(out, patch, edges, vertex);
            }
        }
    }
    flush(out, patch, edges, vertex);
}

static void write_range(void *data, uint32_t first, uint32_t end) {
    const output *out = data;
    const lmb_patch *patches = out->mesher->patches.items;
    lmb_edge_batch edges = {0};
    for (const lmb_patch *patch = patches + first; patch < patches + end; patch++) {
        if (patch->vertex_count) write_vertices(out, patch, &edges);
        if (patch->triangle_count) write_triangles(out, patch);
    }
}

void lmb_write_patches(const lmb_mesher *mesher, const lmb_surface_buffers *out) {
    lmb_parallel_for(mesher->context, mesher->patch_count, PATCH_GRAIN, write_range, &(output){mesher, out});
}
