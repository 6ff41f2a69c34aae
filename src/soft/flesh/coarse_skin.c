/* The surface that other bodies meet: the skin, with all the vertices in a tetrahedron drawn to one of them. That keeps
 * a closed skin closed. */
#include "soft/flesh/build.h"
#include "soft/island/hull.h"

/* The vertex furthest from the bone stands for the rest, so that the skin shrinks little. */
static void pick_points(const lmb_flesh_cage *cage, const lmb_soft_surface *surface, lmb_hull_draft *draft,
                        float *depths, uint32_t *point_of) {
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        lmb_embedding at;
        uint32_t point = point_of[v] = lmb_flesh_embed(cage, cage->sample_of[v], &at);
        float depth = cage->samples[cage->sample_of[v]].depth;
        if (!surface->used[v] || depth <= depths[point]) continue;
        depths[point] = depth;
        draft->points[point] = at;
    }
}

/* Negative for a skin that is wound inwards, as a mirrored one is. */
static double signed_volume(const lmb_soft_surface *surface) {
    lmb_vec3 center = lmb_bounds_center(surface->bounds);
    const lmb_vec3 *at = surface->positions;
    double sum = 0;
    for (const uint32_t *c = surface->triangles; c < surface->triangles + 3 * (size_t)surface->triangle_count; c += 3)
        sum += lmb_v3_dot(lmb_face_vector(at[c[0]], at[c[1]], at[c[2]]), lmb_v3_sub(at[c[0]], center));
    return sum / 6;
}

bool lmb_flesh_wrap(lmb_rest_shape *shape, const lmb_flesh_cage *cage, const lmb_soft_surface *surface,
                    lmb_arena *scratch, lmb_error *error) {
    lmb_hull_draft draft = {.point_count = LMB_TETRAHEDRA_PER_BLOCK * cage->piece_count};
    draft.points = lmb_arena_allocate(scratch, draft.point_count, sizeof *draft.points, error);
    draft.faces = lmb_arena_allocate(scratch, surface->triangle_count, sizeof *draft.faces, error);
    float *depths = lmb_arena_allocate(scratch, draft.point_count, sizeof *depths, error);
    uint32_t *point_of = lmb_arena_allocate(scratch, surface->vertex_count, sizeof *point_of, error);
    if (!draft.points || !draft.faces || !depths || !point_of) return false;
    pick_points(cage, surface, &draft, depths, point_of);
    bool inwards = signed_volume(surface) < 0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        uint32_t *face = draft.faces[draft.face_count];
        for (size_t c = 0; c < 3; c++) face[inwards ? 2 - c : c] = point_of[surface->triangles[3 * t + c]];
        draft.face_count += face[0] != face[1] && face[1] != face[2] && face[2] != face[0];
    }
    return lmb_hull_adopt(shape, LMB_HULL_SOLID, &draft, scratch, error);
}
