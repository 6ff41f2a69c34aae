/* Worn cloth's rest shape: the sheet, and its ties to the skin and to the vertices. */
#include "base/check.h"
#include "soft/worn/nearest.h"
#include "soft/worn/proxy.h"
#include "soft/worn/worn.h"

/* Paint is often eight bits, and a brush seldom leaves an exact 0. */
#define PINNED_PAINT 0.01f

typedef struct builder {
    lmb_rest_shape *shape;
    lmb_worn_shape *own;
    const lmb_joined_parts *parts;
    lmb_embedding *embedding;
    bool *pinned;        /* Per vertex. */
    uint32_t *vertex_of; /* Per particle: the one whose skinning it takes. */
    lmb_arena *scratch;
} builder;

lmb_mat4 lmb_worn_matrix(const lmb_worn_particle *particle, const lmb_mat4 *joints) {
    lmb_mat4 sum = {{0}};
    for (const lmb_influence *at = particle->influences; at < particle->influences + particle->influence_count; at++)
        for (int i = 0; i < 16; i++) sum.m[i] += at->weight * joints[at->joint].m[i];
    sum.m[3] = sum.m[7] = sum.m[11] = 0;
    sum.m[15] = 1;
    return sum;
}

static bool use_own_triangles(const builder *b, lmb_error *error) {
    const lmb_soft_surface *surface = &b->parts->surface;
    if (!lmb_build_sheet(b->shape, surface, b->embedding, b->scratch, error)) return false;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (surface->used[v]) b->vertex_of[b->embedding[v].particles[0]] = v;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (surface->used[v] && b->pinned[v]) b->vertex_of[b->embedding[v].particles[0]] = v;
    return true;
}

static bool embed_vertices(const builder *b, lmb_error *error) {
    const lmb_particles_desc *p = &b->shape->view.particles;
    const lmb_soft_surface *surface = &b->parts->surface;
    lmb_nearest_index index = {
        .positions = p->positions, .triangles = p->triangles, .triangle_count = p->triangle_count};
    if (!lmb_nearest_index_build(&index, b->scratch, error)) return false;
    double total = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        lmb_nearest at = lmb_nearest_to(&index, surface->positions[v]);
        const uint32_t *c = p->triangles + 3 * (size_t)at.triangle;
        b->embedding[v] = (lmb_embedding){{c[0], c[1], c[2], c[0]}, {at.weights[0], at.weights[1], at.weights[2], 0}};
        total += lmb_min(at.distance, b->shape->spacing);
    }
    b->own->bulk = (float)(1.5 * total / surface->vertex_count);
    return true;
}

static bool use_proxy(const builder *b, const lmb_proxy *proxy, lmb_error *error) {
    const lmb_soft_surface *drawn = &b->parts->surface;
    lmb_soft_surface sheet = {.desc = drawn->desc,
                              .positions = proxy->positions,
                              .triangles = proxy->triangles,
                              .vertex_count = proxy->node_count,
                              .triangle_count = proxy->triangle_count,
                              .used = lmb_arena_allocate(b->scratch, proxy->node_count, sizeof(bool), error),
                              .bounds = drawn->bounds};
    if (!sheet.used) return false;
    for (uint32_t n = 0; n < proxy->node_count; n++) sheet.used[n] = true;
    if (!lmb_build_sheet(b->shape, &sheet, b->embedding, b->scratch, error)) return false;
    for (uint32_t n = 0; n < proxy->node_count; n++) b->vertex_of[b->embedding[n].particles[0]] = proxy->vertex_of[n];
    b->shape->faces =
        lmb_arena_copy(&b->shape->arena, drawn->triangles, drawn->triangle_count, sizeof(uint32_t[3]), error);
    b->shape->face_count = drawn->triangle_count;
    return b->shape->faces && embed_vertices(b, error);
}

static bool take_skinning(const builder *b, lmb_error *error) {
    const lmb_influence_table *table = &b->parts->influences;
    uint32_t count = b->shape->view.particles.particle_count;
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += lmb_influence_count(table, b->vertex_of[i]);
    lmb_influence *influences = lmb_arena_allocate(&b->shape->arena, total, sizeof *influences, error);
    b->own->particles = lmb_arena_allocate(&b->shape->arena, count, sizeof *b->own->particles, error);
    if (!influences || !b->own->particles) return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = b->vertex_of[i];
        b->own->particles[i] = (lmb_worn_particle){.bound = b->parts->bind_positions[v],
                                                   .influences = influences,
                                                   .influence_count = lmb_influence_count(table, v),
                                                   .freedom = b->pinned[v] ? 0 : lmb_min(b->parts->softness[v], 1)};
        for (uint32_t k = 0; k < lmb_influence_count(table, v); k++) *influences++ = lmb_influences_of(table, v)[k];
    }
    return true;
}

/* A vertex that is painted still rides on pins alone, so that it stays exactly on the skin. */
static void hold_pinned_vertex(const builder *b, lmb_embedding *at) {
    int heaviest = 0;
    float held = 0;
    for (int c = 0; c < 3; c++) {
        if (at->weights[c] > at->weights[heaviest]) heaviest = c;
        if (b->own->particles[at->particles[c]].freedom == 0) held += at->weights[c];
    }
    if (held == 0) {
        b->own->particles[at->particles[heaviest]].freedom = 0;
        held = at->weights[heaviest];
    }
    for (int c = 0; c < 3; c++)
        at->weights[c] = b->own->particles[at->particles[c]].freedom == 0 ? at->weights[c] / held : 0;
}

static void move_to_bind_pose(const builder *b) {
    const lmb_particles_desc *p = &b->shape->view.particles;
    for (uint32_t i = 0; i < p->particle_count; i++) {
        lmb_worn_particle *particle = &b->own->particles[i];
        lmb_mat4 matrix = lmb_worn_matrix(particle, b->own->rest_joints), back;
        if (!lmb_mat4_inverse(&matrix, &back)) continue;
        lmb_vec3 aside = lmb_v3_sub(p->positions[i], b->own->vertices[b->vertex_of[i]]);
        particle->bound = lmb_v3_add(particle->bound, lmb_mat4_direction(&back, aside));
        particle->outward = lmb_mat4_direction(&back, particle->outward);
    }
}

static bool keep_desc(const builder *b, const lmb_soft_skin_desc *desc, lmb_error *error) {
    lmb_worn_shape *own = b->own;
    lmb_arena *arena = &b->shape->arena;
    if (!lmb_check_range("max_distance", desc->max_distance, 0, LMB_LARGEST_COORDINATE, error) ||
        !lmb_check_range("backstop", desc->backstop, 0, LMB_LARGEST_COORDINATE, error))
        return false;
    own->max_distance = desc->max_distance;
    own->backstop = desc->backstop;
    own->vertex_count = b->parts->surface.vertex_count;
    own->vertices = lmb_arena_copy(arena, b->parts->surface.positions, own->vertex_count, sizeof(lmb_vec3), error);
    own->rest_joints = lmb_arena_copy(arena, desc->rest_joints, desc->joint_count, sizeof(lmb_mat4), error);
    own->from_rest = lmb_arena_allocate(arena, desc->joint_count, sizeof(lmb_mat4), error);
    if (!own->vertices || !own->rest_joints || !own->from_rest) return false;
    for (uint32_t j = 0; j < desc->joint_count; j++) {
        float *m = own->rest_joints[j].m;
        m[3] = m[7] = m[11] = 0, m[15] = 1;
        if (!lmb_mat4_inverse(&own->rest_joints[j], &own->from_rest[j])) own->from_rest[j] = lmb_mat4_identity();
    }
    return true;
}

bool lmb_worn_build(lmb_rest_shape *shape, const lmb_soft_skin *skin, lmb_embedding *embedding, lmb_arena *scratch,
                    lmb_error *error) {
    const lmb_soft_surface *surface = &skin->parts.surface;
    builder b = {.shape = shape, .parts = &skin->parts, .embedding = embedding, .scratch = scratch};
    shape->own = b.own = lmb_arena_allocate(&shape->arena, 1, sizeof *b.own, error);
    b.pinned = lmb_arena_allocate(scratch, surface->vertex_count, sizeof *b.pinned, error);
    b.vertex_of = lmb_arena_allocate(scratch, surface->vertex_count, sizeof *b.vertex_of, error);
    if (!b.own || !b.pinned || !b.vertex_of || !keep_desc(&b, skin->desc, error)) return false;
    for (uint32_t v = 0; v < surface->vertex_count; v++) b.pinned[v] = skin->parts.softness[v] < PINNED_PAINT;
    lmb_proxy proxy;
    if (!lmb_proxy_build(&proxy, surface, b.pinned, scratch, error) ||
        !(proxy.is_needed ? use_proxy(&b, &proxy, error) : use_own_triangles(&b, error)) || !take_skinning(&b, error))
        return false;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (b.pinned[v] && surface->used[v]) hold_pinned_vertex(&b, &embedding[v]);
    if (!lmb_worn_hang(shape, &skin->wearer, scratch, error)) return false;
    move_to_bind_pose(&b);
    return lmb_fit_guards(shape, &skin->wearer, scratch, error);
}
