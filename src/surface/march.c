/* Marching cubes (Lorensen and Cline 1987) over the patches, with a layer's 64 cells tested at once as bits. */
#include "base/parallel.h"
#include "surface/mesher.h"

enum { PATCH_GRAIN = 16 };

#define LAST_COLUMN UINT64_C(0x8080808080808080)
/* Vertices keep this far from the grid's points, so that they are distinct even where the field there is exactly 1. */
#define END_GAP 0.002f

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

static void survey(const lmb_mesher *mesher, lmb_patch *patch) {
    uint64_t uniform[8], corners[8];
    find_next(mesher, patch, uniform);
    uint32_t vertices = 0, triangles = 0, cells = 0;
    for (uint32_t layer = 0; layer < LMB_BRICK_SIDE; layer++) {
        corner_bits(patch, uniform, layer, corners);
        corner_bits(patch, uniform, layer + 1, corners + 4);
        for (int axis = 0; axis < 3; axis++)
            for (uint64_t cut = patch->cut_edges[layer][axis] = corners[0] ^ corners[1 << axis]; cut; cut &= cut - 1)
                patch->vertex_on[layer * LMB_LAYER_POINTS + lowest_bit(cut)][axis] = (uint16_t)vertices++;
        uint64_t cut = 0;
        for (int c = 1; c < 8; c++) cut |= corners[0] ^ corners[c];
        for (patch->cut_cells[layer] = cut; cut; cut &= cut - 1) {
            uint32_t bit = lowest_bit(cut), inside = 0;
            for (int c = 0; c < 8; c++) inside |= (uint32_t)(corners[c] >> bit & 1) << c;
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

/* Moves `*point` to that corner of its cell, and returns the patch that it is then in. */
static const lmb_patch *step_to_corner(const lmb_patch *patch, uint32_t *point, uint32_t corner) {
    uint32_t x = (*point & 7) + (corner & 1), y = (*point >> 3 & 7) + (corner >> 1 & 1),
             z = (*point >> 6) + (corner >> 2);
    *point = (x & 7) | (y & 7) << 3 | (z & 7) << 6;
    return patch->next[x >> 3 | y >> 3 << 1 | z >> 3 << 2];
}

static void write_triangles(const output *out, const lmb_patch *patch) {
    uint32_t *to = out->buffers->triangles + 3 * (size_t)patch->first_triangle;
    const uint8_t *inside = patch->cases;
    for (uint32_t layer = 0; layer < LMB_BRICK_SIDE; layer++) {
        for (uint64_t cut = patch->cut_cells[layer]; cut; cut &= cut - 1) {
            const lmb_cell_case *cell = &out->mesher->cases[*inside++];
            uint32_t first = layer * LMB_LAYER_POINTS + lowest_bit(cut);
            for (int i = 0; i < 3 * cell->triangle_count; i++) {
                uint32_t point = first;
                const lmb_patch *owner = step_to_corner(patch, &point, cell->edges[i] % 8u);
                *to++ = owner->first_vertex + owner->vertex_on[point][cell->edges[i] / 8];
            }
        }
    }
}

/* Cut edges on their way to being vertices. */
typedef struct batch {
    lmb_field_samples samples;
    float heights[LMB_GROUP][2]; /* At the edge's ends. */
    float along[LMB_GROUP];
    uint8_t axes[LMB_GROUP];
    uint32_t first_vertex;
} batch;

/* Near the surface, the field's root is much closer to a straight line than the field is. */
static float height_of(float field) { return sqrtf(field) - 1; }

static float share_to_zero(float from, float to) { return from != to ? from / (from - to) : 0; }

static void add_edge(batch *edges, const lmb_patch *patch, uint32_t point, uint32_t axis) {
    uint32_t i = edges->samples.count++, end = point;
    const lmb_patch *other = step_to_corner(patch, &end, 1u << axis);
    edges->heights[i][0] = height_of(patch->field[point]);
    edges->heights[i][1] = height_of(other->field[end]);
    edges->along[i] = share_to_zero(edges->heights[i][0], edges->heights[i][1]);
    edges->axes[i] = (uint8_t)axis;
    for (uint32_t a = 0; a < 3; a++) edges->samples.points[a * LMB_GROUP + i] = (float)(point >> 3 * a & 7);
    edges->samples.points[axis * LMB_GROUP + i] += edges->along[i];
}

/* The normal needs the field at the first guess anyway, which gives a far better second. */
static float correction(const batch *edges, uint32_t i) {
    float height = height_of(edges->samples.field[i]), along = edges->along[i];
    int end = (height > 0) == (edges->heights[i][0] > 0);
    float better = along + ((float)end - along) * share_to_zero(height, edges->heights[i][end]);
    return lmb_clamp(better, END_GAP, 1 - END_GAP) - along;
}

/* Where the field is level, the edge itself says which way is out. */
static lmb_vec3 normal_of(const batch *edges, uint32_t i) {
    const float *rows = edges->samples.normals + i;
    float normal[3] = {rows[0], rows[LMB_GROUP], rows[LMB_GROUP + LMB_GROUP]};
    if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) normal[edges->axes[i]] = edges->heights[i][0] > 0 ? 1 : -1;
    return lmb_v3(normal[0], normal[1], normal[2]);
}

static void flush(const output *out, const lmb_patch *patch, batch *edges) {
    const lmb_mesher *mesher = out->mesher;
    lmb_field_samples *samples = &edges->samples;
    mesher->kernels->sample(mesher->balls.items, patch, samples);
    double corner[3];
    for (int a = 0; a < 3; a++) corner[a] = mesher->origin[a] + LMB_BRICK_SIDE * patch->at[a];
    for (uint32_t i = 0; i < samples->count; i++) {
        uint32_t vertex = edges->first_vertex++;
        float at[3];
        samples->points[edges->axes[i] * LMB_GROUP + i] += correction(edges, i);
        for (uint32_t a = 0; a < 3; a++)
            at[a] = (float)((corner[a] + samples->points[a * LMB_GROUP + i]) * mesher->cell_size);
        out->buffers->positions[vertex] = lmb_v3(at[0], at[1], at[2]);
        if (out->buffers->normals) out->buffers->normals[vertex] = normal_of(edges, i);
        if (out->buffers->colors)
            out->buffers->colors[vertex] =
                (lmb_vec4){samples->colors[0][i], samples->colors[1][i], samples->colors[2][i], samples->colors[3][i]};
    }
    samples->count = 0;
}

static void write_vertices(const output *out, const lmb_patch *patch, batch *edges) {
    edges->first_vertex = patch->first_vertex;
    for (uint32_t layer = 0; layer < LMB_BRICK_SIDE; layer++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            for (uint64_t cut = patch->cut_edges[layer][axis]; cut; cut &= cut - 1) {
                add_edge(edges, patch, layer * LMB_LAYER_POINTS + lowest_bit(cut), axis);
                if (edges->samples.count == LMB_GROUP) flush(out, patch, edges);
            }
        }
    }
    flush(out, patch, edges);
}

static void write_range(void *data, uint32_t first, uint32_t end) {
    const output *out = data;
    const lmb_patch *patches = out->mesher->patches.items;
    batch edges = {0};
    for (const lmb_patch *patch = patches + first; patch < patches + end; patch++) {
        write_vertices(out, patch, &edges);
        write_triangles(out, patch);
    }
}

void lmb_write_patches(const lmb_mesher *mesher, const lmb_surface_buffers *out) {
    lmb_parallel_for(mesher->context, mesher->patch_count, PATCH_GRAIN, write_range, &(output){mesher, out});
}
