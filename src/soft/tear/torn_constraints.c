/* Which of a sheet's edges and bends outlast its cuts, and on which particles. */
#include "soft/surface.h"
#include "soft/tear/torn_shape.h"

typedef struct linking {
    const lmb_chart *chart;
    lmb_particles_desc *particles;
    uint32_t (*edges)[2];
    float *weights;
    uint32_t *whole_pieces, *pieces; /* Sets of particles. */
} linking;

static uint32_t copy_in(const linking *l, uint32_t triangle, uint32_t particle) {
    return l->particles->triangles[lmb_chart_corner(l->chart, triangle, particle)];
}

static void add_edge(linking *l, uint32_t a, uint32_t b, float weight) {
    uint32_t e = l->particles->edge_count++;
    l->edges[e][0] = a;
    l->edges[e][1] = b;
    l->weights[e] = weight;
}

/* Each lip gets an edge, as stiff as the area that is left beside it. */
static void add_seam(linking *l, uint32_t seam) {
    const lmb_chart *chart = l->chart;
    const lmb_vec3 *x = l->particles->positions;
    uint32_t first = l->particles->edge_count;
    for (uint32_t i = chart->first_side[seam]; i < chart->first_side[seam + 1]; i++) {
        const lmb_side *side = &chart->sides[i];
        uint32_t low = copy_in(l, side->triangle, side->low), high = copy_in(l, side->triangle, side->high);
        uint32_t last = l->particles->edge_count - 1;
        float share = lmb_sheet_wing_share(x, side);
        if (last + 1 > first && l->edges[last][0] == low && l->edges[last][1] == high)
            l->weights[last] += share;
        else
            add_edge(l, low, high, share);
    }
    for (uint32_t e = first; e < l->particles->edge_count; e++) l->weights[e] = lmb_sheet_edge_weight(l->weights[e]);
}

/* An edge that is no triangle's side, such as a shear spring, lasts while the triangles at its ends touch. One that is
 * longer lasts until its ends are in different pieces. */
static void add_span(linking *l, uint32_t a, uint32_t b) {
    const lmb_buckets *corners = &l->chart->corners;
    const uint32_t *triangles = l->particles->triangles;
    bool touched = false;
    for (const uint32_t *i = corners->items + corners->first[a]; i < corners->items + corners->first[a + 1]; i++) {
        for (const uint32_t *j = corners->items + corners->first[b]; j < corners->items + corners->first[b + 1]; j++) {
            if (lmb_shared_corners(triangles, *i / 3, *j / 3)) {
                add_edge(l, triangles[*i], triangles[*j], 1);
                return;
            }
            touched = touched || lmb_shared_corners(l->chart->whole->view.particles.triangles, *i / 3, *j / 3);
        }
    }
    bool parted = lmb_sets_root(l->whole_pieces, a) == lmb_sets_root(l->whole_pieces, b) &&
                  lmb_sets_root(l->pieces, a) != lmb_sets_root(l->pieces, b);
    if (!touched && !parted) add_edge(l, a, b, 1);
}

static uint32_t *find_pieces(const lmb_particles_desc *p, lmb_arena *scratch, lmb_error *error) {
    uint32_t *sets = lmb_sets_new(scratch, p->particle_count, error);
    for (size_t c = 0; sets && c < 3 * (size_t)p->triangle_count; c++)
        lmb_sets_join(sets, p->triangles[c], p->triangles[c - c % 3]);
    return sets;
}

static bool link_edges(linking *l, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *whole = &l->chart->whole->view.particles;
    size_t most = 0, spans = 0;
    for (uint32_t e = 0; e < whole->edge_count; e++) {
        uint32_t seam = l->chart->edge_seams[e];
        spans += seam == LMB_NONE;
        most += seam == LMB_NONE ? 1 : lmb_seam_side_count(l->chart, seam);
    }
    l->edges = lmb_arena_allocate(scratch, most, sizeof *l->edges, error);
    l->weights = lmb_arena_allocate(scratch, most, sizeof *l->weights, error);
    if (!l->edges || !l->weights) return false;
    if (spans) {
        l->whole_pieces = find_pieces(whole, scratch, error);
        l->pieces = find_pieces(l->particles, scratch, error);
        if (!l->whole_pieces || !l->pieces) return false;
    }
    for (size_t e = 0; e < whole->edge_count; e++) {
        if (spans && l->chart->edge_seams[e] == LMB_NONE)
            add_span(l, whole->edges[2 * e], whole->edges[2 * e + 1]);
        else
            add_seam(l, l->chart->edge_seams[e]);
    }
    return true;
}

/* False if the hinge has parted. */
static bool link_bend(const linking *l, const uint32_t was[4], const uint32_t wings[2], uint32_t bend[4]) {
    bool on_triangles = wings[0] != LMB_NONE && wings[1] != LMB_NONE;
    for (int i = 0; i < 4; i++) bend[i] = on_triangles ? copy_in(l, wings[i == 3], was[i]) : was[i];
    return !on_triangles || (copy_in(l, wings[1], was[0]) == bend[0] && copy_in(l, wings[1], was[1]) == bend[1]);
}

bool lmb_torn_shape_constrain(lmb_rest_shape *shape, const lmb_chart *chart, lmb_shape_details *details,
                              lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *whole = &chart->whole->view.particles;
    lmb_particles_desc *p = &shape->view.particles;
    linking l = {.chart = chart, .particles = p};
    uint32_t(*bends)[4] = lmb_arena_allocate(&shape->arena, whole->bend_count, sizeof *bends, error);
    if (!bends || !link_edges(&l, scratch, error)) return false;
    for (size_t b = 0; b < whole->bend_count; b++)
        p->bend_count += link_bend(&l, whole->bends + 4 * b, chart->wings[b], bends[p->bend_count]);
    p->bends = (const uint32_t *)bends;
    p->edges = lmb_arena_copy(&shape->arena, l.edges, p->edge_count, sizeof *l.edges, error);
    if (chart->whole->view.kind != LMB_SOFT_NONE) details->edge_weights = l.weights;
    return p->edges != NULL;
}
