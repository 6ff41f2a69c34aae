/* Where cloth hangs from. A cape lies against the whole back and a skirt against the hips, so touching is not enough:
 * each piece is pinned along the top of what touches, and wherever it stands above that, as a collar does. */
#include "soft/lists.h"
#include "soft/worn/nearest.h"
#include "soft/worn/worn.h"

/* As shares of a piece's size: */
#define TOUCH 0.05f    /* How much further from the wearer than its nearest point still counts as touching. */
#define FARTHEST 0.15f /* Beyond this it meets nothing. */
#define BAND 0.07f     /* The height of what is pinned. */
#define TOP_EDGE 0.02f /* The same, where it meets nothing. */
#define UPPER 0.25f    /* What touches only further down than this is brushing against the wearer, not fastened. */

typedef struct piece {
    lmb_bounds bounds;
    float nearest, top_touch;
    bool is_painted;
} piece;

static void sum_normals(const lmb_particles_desc *p, lmb_worn_particle *particles) {
    for (const uint32_t *c = p->triangles; c < p->triangles + 3 * (size_t)p->triangle_count; c += 3) {
        lmb_vec3 face = lmb_face_vector(p->positions[c[0]], p->positions[c[1]], p->positions[c[2]]);
        for (int i = 0; i < 3; i++) {
            lmb_vec3 *sum = &particles[c[i]].outward;
            *sum = lmb_v3_add_scaled(*sum, face, lmb_v3_dot(*sum, face) < 0 ? -1 : 1);
        }
    }
}

/* Parts overlap and are left open where they are hidden, so being behind a face counts as inside only if it is square
 * behind it and close. */
static void measure_clearance(const lmb_nearest_index *wearer, lmb_vec3 point, float deepest,
                              lmb_worn_particle *particle) {
    lmb_nearest at = lmb_nearest_to(wearer, point);
    particle->clearance = at.distance;
    particle->outward = lmb_v3_unit(particle->outward);
    if (at.triangle == LMB_NONE) return;
    const uint32_t *c = wearer->triangles + 3 * (size_t)at.triangle;
    lmb_vec3 face =
        lmb_v3_unit(lmb_face_vector(wearer->positions[c[0]], wearer->positions[c[1]], wearer->positions[c[2]]));
    bool is_inside = lmb_v3_dot(face, at.gap) <= -0.9f * at.distance && at.distance < deepest;
    if (is_inside) particle->clearance = -at.distance;
    /* In front of one part and inside another, it may be at any depth. */
    if (!is_inside && lmb_nearest_encloses(wearer, point)) particle->clearance = -deepest;
    if (lmb_v3_dot(particle->outward, is_inside ? face : at.gap) < 0)
        particle->outward = lmb_v3_scale(particle->outward, -1);
}

static bool is_upper(const piece *own, float height) {
    return height >= own->bounds.max.y - UPPER * lmb_bounds_size(own->bounds);
}

static void pin_pieces(lmb_rest_shape *shape, uint32_t *sets, piece *pieces) {
    const lmb_particles_desc *p = &shape->view.particles;
    lmb_worn_shape *worn = shape->own;
    for (uint32_t i = 0; i < p->particle_count; i++) {
        piece *own = &pieces[lmb_sets_root(sets, i)];
        if (is_upper(own, p->positions[i].y))
            own->nearest = lmb_min(own->nearest, lmb_max(worn->particles[i].clearance, 0));
    }
    for (uint32_t i = 0; i < p->particle_count; i++) {
        piece *own = &pieces[lmb_sets_root(sets, i)];
        if (worn->particles[i].clearance <= own->nearest + TOUCH * lmb_bounds_size(own->bounds))
            own->top_touch = lmb_max(own->top_touch, p->positions[i].y);
    }
    for (uint32_t i = 0; i < p->particle_count; i++) {
        const piece *own = &pieces[lmb_sets_root(sets, i)];
        if (own->is_painted) continue;
        float size = lmb_bounds_size(own->bounds), height = p->positions[i].y;
        bool meets = own->nearest <= FARTHEST * size;
        bool is_close = worn->particles[i].clearance <= own->nearest + FARTHEST * size;
        worn->meets_nothing |= !meets;
        worn->particles[i].hangs =
            meets ? is_close && height >= own->top_touch - BAND * size : height >= own->bounds.max.y - TOP_EDGE * size;
    }
}

bool lmb_worn_hang(lmb_rest_shape *shape, const lmb_joined_parts *wearer, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    lmb_worn_shape *worn = shape->own;
    lmb_nearest_index index = {.positions = wearer->surface.positions,
                               .triangles = wearer->surface.triangles,
                               .triangle_count = wearer->surface.triangle_count};
    uint32_t *sets = lmb_sets_new(scratch, p->particle_count, error);
    piece *pieces = lmb_arena_allocate(scratch, p->particle_count, sizeof *pieces, error);
    if (!sets || !pieces || !lmb_nearest_index_build(&index, scratch, error)) return false;
    sum_normals(p, worn->particles);
    for (size_t e = 0; e < p->edge_count; e++) lmb_sets_join(sets, p->edges[2 * e], p->edges[2 * e + 1]);
    for (uint32_t i = 0; i < p->particle_count; i++) {
        measure_clearance(&index, p->positions[i], FARTHEST * shape->size, &worn->particles[i]);
        pieces[i] = (piece){lmb_bounds_empty(), INFINITY, -INFINITY, false};
        piece *own = &pieces[lmb_sets_root(sets, i)];
        own->bounds = lmb_bounds_with_point(own->bounds, p->positions[i]);
        own->is_painted |= worn->particles[i].freedom == 0;
    }
    pin_pieces(shape, sets, pieces);
    return true;
}
