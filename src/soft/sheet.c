/* Cloth and balloons: the surface, welded, is the body. */
#include "soft/fans.h"
#include "soft/sides.h"
#include "soft/stitches.h"
#include "soft/surface.h"

#include <string.h>

/* As a share of the size: wide enough for the rounding in an exporter's seams, and below any modelled detail. */
#define WELD_TOLERANCE 1e-5f
/* Area ÷ the hinge's length squared. A thinner triangle's normal is mostly rounding. */
#define THINNEST_WING 0.005f
/* Distances tried in all, in finding particles for the vertices that are in no triangle. */
#define RIDER_SEARCH_BUDGET 30000000u

typedef struct sheet {
    lmb_rest_shape *shape;
    lmb_particles_desc *particles;
    const lmb_soft_surface *surface;
    uint32_t *particle_of; /* Per vertex; `LMB_NONE` for a rider. */
    float *edge_weights;
    lmb_arena *scratch;
} sheet;

/* One particle for each place that a triangle uses, in the vertices' order. */
static bool weld(sheet *s, lmb_error *error) {
    const lmb_soft_surface *surface = s->surface;
    uint32_t *place_of = lmb_arena_allocate(s->scratch, surface->vertex_count, 2 * sizeof(uint32_t), error), places;
    if (!place_of || !lmb_weld(s->scratch->context, surface->positions, surface->vertex_count,
                               WELD_TOLERANCE * lmb_bounds_size(surface->bounds), place_of, &places, error))
        return false;
    uint32_t *number_of = place_of + surface->vertex_count, count = 0; /* Per place: one more than its particle. */
    lmb_vec3 *positions = lmb_arena_allocate(&s->shape->arena, (size_t)places + 1, sizeof *positions, error);
    if (!positions) return false;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        if (!surface->used[v] || number_of[place_of[v]]) continue;
        positions[count] = surface->positions[v];
        number_of[place_of[v]] = ++count;
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) place_of[v] = number_of[place_of[v]] - 1;
    s->particle_of = place_of;
    s->particles->positions = positions;
    s->particles->particle_count = count;
    uint32_t limit = lmb_context_limits(s->scratch->context).particles;
    return count <= limit ||
           LMB_FAIL(error, LMB_ERROR_LIMIT, "the surface needs %u particles; the limit is %u", count, limit);
}

/* Drops triangles that the weld collapsed, and repeats, such as the back faces of a double-sided sheet. */
static bool keep_distinct_triangles(sheet *s, lmb_error *error) {
    uint32_t(*triangles)[3] =
        lmb_arena_allocate(&s->shape->arena, s->surface->triangle_count, sizeof *triangles, error);
    if (!triangles) return false;
    uint32_t count = 0, kept = 0;
    for (size_t t = 0; t < s->surface->triangle_count; t++) {
        uint32_t *c = triangles[count];
        for (size_t i = 0; i < 3; i++) c[i] = s->particle_of[s->surface->triangles[3 * t + i]];
        count += c[0] != c[1] && c[1] != c[2] && c[2] != c[0];
    }
    const lmb_side *sides = lmb_sort_sides(*triangles, count, s->scratch, error);
    if (!sides) return false;
    for (size_t i = 1; i < 3 * (size_t)count; i++)
        if (sides[i].low == sides[i - 1].low && sides[i].high == sides[i - 1].high &&
            sides[i].apex == sides[i - 1].apex)
            triangles[sides[i].triangle][0] = LMB_NONE;
    for (uint32_t t = 0; t < count; t++) {
        if (triangles[t][0] == LMB_NONE) continue;
        for (int i = 0; i < 3; i++) triangles[kept][i] = triangles[t][i];
        kept++;
    }
    s->particles->triangles = *triangles;
    s->particles->triangle_count = kept;
    return true;
}

static bool add_edges_and_bends(sheet *s, lmb_error *error) {
    lmb_particles_desc *p = s->particles;
    size_t side_count = 3 * (size_t)p->triangle_count, most_edges = side_count + p->particle_count;
    const lmb_side *sides = lmb_sort_sides(p->triangles, p->triangle_count, s->scratch, error);
    uint32_t(*edges)[2] = lmb_arena_allocate(s->scratch, most_edges, sizeof *edges, error);
    uint32_t(*bends)[4] = lmb_arena_allocate(s->scratch, side_count, sizeof *bends, error);
    s->edge_weights = lmb_arena_allocate(s->scratch, most_edges, sizeof(float), error);
    if (!sides || !edges || !bends || !s->edge_weights) return false;
    double total_length = 0;
    for (size_t first = 0, end; first < side_count; first = end) {
        end = lmb_edge_end(sides, first, side_count);
        uint32_t low = sides[first].low, high = sides[first].high, wing = LMB_NONE;
        float length = lmb_v3_length(lmb_v3_sub(p->positions[high], p->positions[low])), weight = 0;
        for (size_t i = first; i < end; i++) {
            float share = lmb_sheet_wing_share(p->positions, &sides[i]);
            weight += share;
            if (!(share > THINNEST_WING)) continue;
            if (wing != LMB_NONE) {
                uint32_t *bend = bends[p->bend_count++];
                bend[0] = low, bend[1] = high, bend[2] = wing, bend[3] = sides[i].apex;
            }
            wing = sides[i].apex;
        }
        edges[p->edge_count][0] = low;
        edges[p->edge_count][1] = high;
        s->edge_weights[p->edge_count++] = lmb_sheet_edge_weight(weight);
        total_length += length;
    }
    s->shape->spacing = p->edge_count ? (float)(total_length / p->edge_count) : 0;
    uint32_t unstitched = p->edge_count;
    if (s->shape->view.kind == LMB_SOFT_BALLOON &&
        !lmb_stitch_parts(p->positions, p->particle_count, s->surface->bounds, edges, &p->edge_count, s->scratch,
                          error))
        return false;
    for (uint32_t e = unstitched; e < p->edge_count; e++) s->edge_weights[e] = 1;
    p->edges = lmb_arena_copy(&s->shape->arena, edges, p->edge_count, sizeof *edges, error);
    p->bends = lmb_arena_copy(&s->shape->arena, bends, p->bend_count, sizeof *bends, error);
    return p->edges && p->bends;
}

static uint32_t nearest_particle(const lmb_particles_desc *p, lmb_vec3 point, uint32_t stride) {
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < p->particle_count; i += stride) {
        lmb_vec3 gap = lmb_v3_sub(p->positions[i], point);
        if (lmb_v3_dot(gap, gap) >= least) continue;
        least = lmb_v3_dot(gap, gap);
        nearest = i;
    }
    return nearest;
}

static bool embed(const sheet *s, lmb_embedding *embedding, lmb_error *error) {
    lmb_rest_shape *shape = s->shape;
    uint32_t rider_count = 0;
    for (uint32_t v = 0; v < s->surface->vertex_count; v++) rider_count += s->particle_of[v] == LMB_NONE;
    shape->riders = lmb_arena_allocate(&shape->arena, rider_count, sizeof *shape->riders, error);
    if (!shape->riders) return false;
    uint32_t stride = (uint32_t)((uint64_t)rider_count * s->particles->particle_count / RIDER_SEARCH_BUDGET) + 1;
    for (uint32_t v = 0; v < s->surface->vertex_count; v++) {
        uint32_t i = s->particle_of[v];
        if (i == LMB_NONE) {
            i = nearest_particle(s->particles, s->surface->positions[v], stride);
            shape->riders[shape->rider_count++] =
                (lmb_rider){v, lmb_v3_sub(s->surface->positions[v], s->particles->positions[i])};
        }
        embedding[v] = (lmb_embedding){{i, i, i, i}, {1}};
    }
    return true;
}

bool lmb_weld_surface(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                      lmb_arena *scratch, lmb_error *error) {
    sheet s = {.shape = shape, .particles = &shape->view.particles, .surface = surface, .scratch = scratch};
    if (!weld(&s, error) || !keep_distinct_triangles(&s, error)) return false;
    const lmb_particles_desc *p = s.particles;
    double area = 0, length = 0, least = WELD_TOLERANCE * lmb_bounds_size(surface->bounds);
    for (const uint32_t *c = p->triangles; c < p->triangles + 3 * (size_t)p->triangle_count; c += 3) {
        area += lmb_face_area(p->positions, c);
        for (int i = 0; i < 3; i++)
            length += lmb_v3_length(lmb_v3_sub(p->positions[c[i]], p->positions[c[(i + 1) % 3]]));
    }
    if (!(area > least * least))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "none of the mesh's triangles has any area");
    shape->spacing = (float)(length / 3 / p->triangle_count);
    return embed(&s, embedding, error) && lmb_build_fans(shape, surface, scratch, error);
}

/* Where the weld changed nothing, the particles' triangles serve as the drawn ones too. */
static bool keep_faces(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    size_t size = surface->triangle_count * sizeof(uint32_t[3]);
    bool same = p->triangle_count == surface->triangle_count && !memcmp(p->triangles, surface->triangles, size);
    shape->faces = same ? p->triangles : lmb_arena_copy(&shape->arena, surface->triangles, size, 1, error);
    shape->face_count = surface->triangle_count;
    return shape->faces != NULL;
}

bool lmb_build_sheet(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                     lmb_arena *scratch, lmb_error *error) {
    sheet s = {.shape = shape, .particles = &shape->view.particles, .surface = surface, .scratch = scratch};
    if (!lmb_weld_surface(shape, surface, embedding, scratch, error) || !keep_faces(shape, surface, error) ||
        !add_edges_and_bends(&s, error) ||
        !lmb_shape_finish(shape, &(lmb_shape_details){.edge_weights = s.edge_weights}, scratch, error))
        return false;
    if (shape->view.kind == LMB_SOFT_BALLOON && !shape->gas.first_step)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                        "the mesh is flat and encloses no volume; make it cloth, not a balloon");
    return true;
}
