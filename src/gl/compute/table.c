/* All that a body's shaders only read, end to end in one buffer. */
#include "gl/compute/compute.h"

enum { ROW_SIZE = 16 };

_Static_assert(sizeof(lmb_offload_edge) == 16 && sizeof(lmb_offload_bend) == 32 && sizeof(lmb_offload_block) == 48 &&
                   sizeof(lmb_embedding) == 32 && sizeof(lmb_offload_vertex) == 48,
               "the shaders read these as rows");

typedef struct section {
    uint32_t *at;
    const void *items; /* NULL leaves `*at` zero. */
    uint64_t count;
    size_t size;
} section;

static uint64_t rows_of(const section *part) {
    return part->items ? (part->count * part->size + ROW_SIZE - 1) / ROW_SIZE : 0;
}

static uint32_t count_of(const lmb_colored *list) { return list->first[list->color_count]; }

static const lmb_vec4 *rest_rows(const lmb_offload_body *from, lmb_arena *arena, lmb_error *error) {
    const lmb_particles_desc *rest = &from->shape->particles;
    lmb_vec3 middle = lmb_bounds_center(from->shape->bounds);
    lmb_vec4 *rows = lmb_arena_allocate(arena, rest->particle_count, sizeof *rows, error);
    for (uint32_t i = 0; rows && i < rest->particle_count; i++)
        rows[i] = lmb_gl_v4(lmb_v3_sub(rest->positions[i], middle), from->mass_shares[i]);
    return rows;
}

/* The elements round each particle, in their order: word i says where particle i's start, and word i + 1 where they
 * end. */
static bool list_round(const lmb_gl_body *body, const uint32_t *corners, uint32_t count, uint32_t arity, section *out,
                       lmb_arena *arena, lmb_error *error) {
    uint32_t particle_count = body->block.particle_count;
    size_t corner_count = (size_t)count * arity;
    if (!count) return true;
    *out = (section){out->at, NULL, (uint64_t)particle_count + 1 + corner_count, sizeof(uint32_t)};
    if (!lmb_gl_check_storage(body->compute, "faces", out->count * out->size, error)) return false;
    uint32_t *words = lmb_arena_allocate(arena, (size_t)out->count, sizeof *words, error);
    if (!words) return false;
    for (size_t c = 0; c < corner_count; c++) words[corners[c]]++;
    words[0] += particle_count + 1;
    for (uint32_t i = 0; i < particle_count; i++) words[i + 1] += words[i];
    for (size_t c = corner_count; c-- > 0;) words[--words[corners[c]]] = (uint32_t)(c / arity);
    out->items = words;
    return true;
}

static bool send_sections(const lmb_gl_body *body, const section *sections, size_t count, lmb_error *error) {
    uint64_t rows = 0;
    for (size_t s = 0; s < count; s++) rows += rows_of(&sections[s]);
    if (!lmb_gl_body_reserve(body, LMB_GL_TABLE, rows * ROW_SIZE, error)) return false;
    size_t row = 0;
    for (const section *part = sections; part < sections + count; row += (size_t)rows_of(part++)) {
        if (!rows_of(part)) continue;
        *part->at = (uint32_t)row;
        lmb_gl_upload(body->compute, row * ROW_SIZE, part->items, (size_t)part->count * part->size);
    }
    return true;
}

bool lmb_gl_send_table(lmb_gl_body *body, const lmb_offload_body *from, lmb_error *error) {
    lmb_gl_body_block *block = &body->block;
    const lmb_particles_desc *rest = &from->shape->particles;
    lmb_arena arena = {.context = body->compute->context};
    uint32_t rest_at, sail_count = from->shape->kind == LMB_SOFT_POKE ? 0 : rest->triangle_count;
    uint32_t cell_count = from->vertices ? rest->tetrahedron_count : 0;
    section sections[] = {
        {&rest_at, rest_rows(from, &arena, error), rest->particle_count, sizeof(lmb_vec4)},
        {.at = &block->triangles_round_at},
        {.at = &block->tetrahedra_round_at},
        {&block->triangles_at, rest->triangles, sail_count, sizeof(uint32_t[3])},
        {&block->tetrahedra_at, rest->tetrahedra, cell_count, sizeof(uint32_t[4])},
        {&block->passes_at, body->passes, body->pass_count, sizeof *body->passes},
        {&block->bends_at, from->bends.items, count_of(&from->bends), sizeof(lmb_offload_bend)},
        {&block->edges_at, from->edges.items, count_of(&from->edges), sizeof(lmb_offload_edge)},
        {&block->blocks_at, from->blocks.items, count_of(&from->blocks), sizeof(lmb_offload_block)},
        {&block->patches_at, from->patches.items, count_of(&from->patches), sizeof(lmb_offload_patch)},
        {&block->probes_at, from->probes, from->probe_count, sizeof *from->probes},
        {&block->seal_at, from->seal, from->seal_count, sizeof(uint32_t[3])},
        {&block->normals_at, from->swell_normals, rest->particle_count, sizeof *from->swell_normals},
        {&block->embedding_at, from->shape->embedding, from->shape->vertex_count, sizeof(lmb_embedding)},
        {&block->vertices_at, from->vertices, from->shape->vertex_count, sizeof *from->vertices},
        {&block->rims_at, from->rims, from->rim_count, sizeof(uint32_t[2])}};
    bool sent = sections[0].items && list_round(body, rest->triangles, sail_count, 3, &sections[1], &arena, error) &&
                list_round(body, rest->tetrahedra, cell_count, 4, &sections[2], &arena, error) &&
                send_sections(body, sections, sizeof sections / sizeof *sections, error);
    lmb_arena_clear(&arena);
    return sent;
}
