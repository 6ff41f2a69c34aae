/* A body as <limber/internal/offload.h> describes it. */
#include "soft/bends.h"
#include "soft/fans.h"
#include "soft/lists.h"
#include "soft/offload/offload.h"
#include "soft/poke.h"

#include <string.h>

enum { PATCH_PARTICLES = 8 };

/* Constraints of any kind. Each starts with its particles. */
typedef struct list {
    char *items;
    size_t size, arity;
    uint32_t count;
} list;

static const uint32_t *particles_of(const list *all, size_t item) {
    return (const uint32_t *)(const void *)(all->items + item * all->size);
}

/* Each takes the colour after the last that its particles have, so the result is that of the list's own order. */
static uint32_t color_in_order(const list *all, uint32_t *next_at, uint32_t *colors) {
    uint32_t color_count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const uint32_t *own = particles_of(all, i);
        for (size_t c = 0; c < all->arity; c++)
            if (next_at[own[c]] > colors[i]) colors[i] = next_at[own[c]];
        for (size_t c = 0; c < all->arity; c++) next_at[own[c]] = colors[i] + 1;
        if (colors[i] >= color_count) color_count = colors[i] + 1;
    }
    return color_count;
}

/* Each colour takes all that it can of those left. */
static uint32_t color_freely(const list *all, uint32_t *next_at, uint32_t *colors) {
    uint32_t color = 0;
    for (uint32_t left = all->count; left; color++) {
        for (size_t i = 0; i < all->count; i++) {
            const uint32_t *own = particles_of(all, i);
            for (size_t c = 0; c < all->arity && colors[i] == color; c++) colors[i] += next_at[own[c]] > color;
            for (size_t c = 0; c < all->arity && colors[i] == color; c++) next_at[own[c]] = color + 1;
            left -= colors[i] == color;
        }
    }
    return color;
}

/* Within a colour they go by their first particle, so that neighbouring threads read neighbouring memory. */
static bool sort_by_color(const lmb_body *body, const list *all, lmb_colored *out, lmb_arena *arena, lmb_error *error) {
    lmb_arena scratch = {.context = arena->context};
    uint32_t particle_count = body->shape->view.particles.particle_count;
    uint32_t *colors = lmb_arena_allocate(&scratch, 2 * (size_t)all->count + particle_count, sizeof *colors, error);
    char *sorted = colors ? lmb_arena_allocate(arena, all->count, all->size, error) : NULL;
    uint32_t *keys = sorted ? colors + all->count : NULL;
    lmb_buckets by_particle, by_color;
    if (keys) out->color_count = color_in_order(all, keys + all->count, colors);
    for (size_t i = 0; keys && i < all->count; i++) keys[i] = *particles_of(all, i);
    bool ok = keys && lmb_buckets_build(&by_particle, keys, all->count, particle_count, &scratch, error);
    for (size_t i = 0; ok && i < all->count; i++) keys[i] = colors[by_particle.items[i]];
    ok = ok && lmb_buckets_build(&by_color, keys, all->count, out->color_count, &scratch, error);
    for (size_t i = 0; ok && i < all->count; i++)
        memcpy(sorted + i * all->size, particles_of(all, by_particle.items[by_color.items[i]]), all->size);
    out->items = sorted;
    out->first = ok ? lmb_arena_copy(arena, by_color.first, out->color_count + 1, sizeof(uint32_t), error) : NULL;
    lmb_arena_clear(&scratch);
    return out->first != NULL;
}

static bool describe_constraints(const lmb_body *body, lmb_offload_body *out, lmb_arena *arena, lmb_error *error) {
    const lmb_particles_desc *rest = &body->shape->view.particles;
    lmb_arena scratch = {.context = arena->context};
    lmb_offload_edge *edges = lmb_arena_allocate(&scratch, rest->edge_count, sizeof *edges, error);
    lmb_offload_bend *bends = lmb_arena_allocate(&scratch, rest->bend_count, sizeof *bends, error);
    lmb_offload_block *blocks =
        lmb_arena_allocate(&scratch, rest->tetrahedron_count / LMB_TETRAHEDRA_PER_BLOCK, sizeof *blocks, error);
    bool ok = edges && bends && blocks &&
              sort_by_color(body, &(list){(char *)edges, sizeof *edges, 2, lmb_list_edges(body, edges)}, &out->edges,
                            arena, error) &&
              sort_by_color(body, &(list){(char *)bends, sizeof *bends, 4, lmb_list_bends(body, bends)}, &out->bends,
                            arena, error) &&
              sort_by_color(body, &(list){(char *)blocks, sizeof *blocks, 8, lmb_list_blocks(body, blocks)},
                            &out->blocks, arena, error);
    lmb_arena_clear(&scratch);
    out->bend_hold = ok && out->bends.color_count ? lmb_bends_hold_length(body) : 1;
    memcpy(out->block_modes, body->shape->block_scales.of_mode, sizeof out->block_modes);
    out->block_modes[0] = body->shape->block_scales.inverse_determinant;
    return ok;
}

/* Adds the probe's particles to those of a patch, unless they do not fit. Spare places repeat the first. */
static bool join_patch(uint32_t particles[PATCH_PARTICLES], const lmb_embedding *probe) {
    uint32_t joined[PATCH_PARTICLES];
    memcpy(joined, particles, sizeof joined);
    for (int c = 0; c < 4; c++) {
        int at = 1;
        while (at < PATCH_PARTICLES && joined[at] != probe->particles[c] && joined[at] != joined[0]) at++;
        if (probe->particles[c] == joined[0]) continue;
        if (at == PATCH_PARTICLES) return false;
        joined[at] = probe->particles[c];
    }
    memcpy(particles, joined, sizeof joined);
    return true;
}

/* A cage's probes come cell by cell. Keeping their order would take hundreds of colours, so patches are coloured
 * freely. */
static bool describe_patches(const lmb_rest_shape *shape, lmb_offload_body *out, lmb_arena *arena, lmb_error *error) {
    uint32_t(*particles)[PATCH_PARTICLES] = lmb_arena_allocate(arena, shape->probe_count, sizeof *particles, error);
    lmb_offload_patch *patches = lmb_arena_allocate(arena, shape->probe_count, 2 * sizeof *patches, error);
    if (!particles || !patches) return false;
    uint32_t count = 0;
    for (uint32_t p = 0; p < shape->probe_count; p++) {
        if (!count || !join_patch(particles[count - 1], &shape->probes[p])) {
            for (int c = 0; c < PATCH_PARTICLES; c++) particles[count][c] = shape->probes[p].particles[0];
            join_patch(particles[count], &shape->probes[p]);
            patches[count++].first_probe = p;
        }
        patches[count - 1].probe_count++;
    }
    uint32_t *colors =
        lmb_arena_allocate(arena, (size_t)count + shape->view.particles.particle_count, sizeof *colors, error);
    if (colors)
        out->patches.color_count =
            color_freely(&(list){(char *)particles, sizeof *particles, PATCH_PARTICLES, count}, colors + count, colors);
    lmb_buckets by_color;
    if (!colors || !lmb_buckets_build(&by_color, colors, count, out->patches.color_count, arena, error)) return false;
    for (size_t i = 0; i < count; i++) patches[count + i] = patches[by_color.items[i]];
    out->patches.items = patches + count;
    out->patches.first = by_color.first;
    return true;
}

/* Vertices that share a fan share its rims. Each particle remembers the last of its vertices to have listed any. */
static bool describe_fans(const lmb_rest_shape *shape, lmb_offload_vertex *vertices, lmb_offload_body *out,
                          lmb_arena *arena, lmb_error *error) {
    uint32_t *latest = lmb_arena_allocate(arena, shape->view.particles.particle_count, sizeof *latest, error);
    if (!latest) return false;
    size_t count = 0;
    for (uint32_t v = 0; v < shape->view.vertex_count; v++) {
        if (shape->fan_of[v] == LMB_NONE) continue;
        lmb_fan fan = lmb_fan_at(shape, v);
        uint32_t last = latest[fan.center];
        bool listed = last && shape->fan_of[last - 1] == shape->fan_of[v];
        vertices[v].first_rim = listed ? vertices[last - 1].first_rim : (uint32_t)count;
        vertices[v].rim_count = fan.rim_count;
        latest[fan.center] = v + 1;
        count += listed ? 0 : fan.rim_count;
    }
    if (count > UINT32_MAX) return LMB_FAIL(error, LMB_ERROR_LIMIT, "a list of %zu items is too long", count);
    lmb_rim *rims = lmb_arena_allocate(arena, count, sizeof *rims, error);
    for (uint32_t v = 0; rims && v < shape->view.vertex_count; v++) {
        if (shape->fan_of[v] == LMB_NONE) continue;
        lmb_fan fan = lmb_fan_at(shape, v);
        for (size_t r = 0; r < fan.rim_count; r++) rims[vertices[v].first_rim + r] = lmb_fan_rim(&fan, r);
    }
    out->rims = (const uint32_t *)rims;
    out->rim_count = (uint32_t)count;
    return rims != NULL;
}

static bool describe_vertices(const lmb_rest_shape *shape, lmb_offload_body *out, lmb_arena *arena, lmb_error *error) {
    if (!shape->normals && !shape->tangents && !shape->rider_count) return true;
    lmb_offload_vertex *vertices = lmb_arena_allocate(arena, shape->view.vertex_count, sizeof *vertices, error);
    if (!vertices) return false;
    for (uint32_t v = 0; v < shape->view.vertex_count; v++) {
        if (shape->normals) vertices[v].normal = shape->normals[v];
        if (shape->tangents) vertices[v].tangent = shape->tangents[v];
    }
    for (uint32_t r = 0; r < shape->rider_count; r++)
        vertices[shape->riders[r].vertex].offset = shape->riders[r].offset;
    out->vertices = vertices;
    return !shape->fan_of || describe_fans(shape, vertices, out, arena, error);
}

static bool describe_seal(const lmb_body *body, lmb_offload_body *out, lmb_arena *arena, lmb_error *error) {
    const lmb_rest_shape *shape = body->shape;
    if (shape->view.kind != LMB_SOFT_POKE || !shape->gas.triangle_count) return true;
    lmb_vec3 *normals = lmb_arena_allocate(arena, shape->view.particles.particle_count, sizeof *normals, error);
    for (uint32_t i = 0; normals && i < shape->view.particles.particle_count; i++)
        normals[i] = lmb_rows_get(((const lmb_poke *)body->own)->rest[i / LMB_GROUP].normal, i);
    out->seal = shape->gas.triangles;
    out->seal_count = shape->gas.triangle_count;
    out->swell_normals = normals;
    return normals != NULL;
}

bool lmb_body_describe(const lmb_body *body, lmb_offload_body *out, lmb_arena *arena, lmb_error *error) {
    const lmb_rest_shape *shape = body->shape;
    *out = (lmb_offload_body){.shape = &shape->view,
                              .mass_shares = shape->mass_share,
                              .probes = shape->probes,
                              .probe_count = shape->probe_count};
    return describe_constraints(body, out, arena, error) && describe_patches(shape, out, arena, error) &&
           describe_vertices(shape, out, arena, error) && describe_seal(body, out, arena, error);
}
