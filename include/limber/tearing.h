/* Cloth that tears, under the material's `tear_strain`, or is cut.
 *
 * It parts along its edges. Particles and vertices on a tear are doubled and no face is lost, so the body takes a new
 * rest shape of its own, with more of both. The pointers of an `lmb_body_view` do not outlast that, and
 * `lmb_body_vertices` then writes more vertices than before. */
#ifndef LIMBER_TEARING_H
#define LIMBER_TEARING_H

#include <limber/soft.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What a knife sweeps: a flat, convex quad in the world, with its corners in order. Repeat one for a triangle. For a
 *  mouse stroke, take the near and far ends of the rays through two points of it. */
typedef struct lmb_blade {
    lmb_vec3 corners[4];
} lmb_blade;

/** Parts cloth, or a balloon, along the edges nearest to where the blade passes through it. A miss is no error; a body
 *  that is not a sheet of triangles is. A balloon loses its gas. Allocates. */
LMB_API bool lmb_body_cut(lmb_world *world, lmb_body_id id, const lmb_blade *blade, lmb_error *error);

/** A sheet's surface as it is now. */
typedef struct lmb_tears_view {
    uint64_t revision; /**< 0 until it first tears. It rises whenever the rest changes, by a restored snapshot too. */
    /** Those that it was made with keep their numbers, and copies follow. There are never more copies than three for
     *  each triangle. */
    uint32_t vertex_count;
    const uint32_t *sources;   /**< Per vertex: the original whose UVs and colour it has. NULL while it is whole. */
    const uint32_t *triangles; /**< Those that it was made with, in their order, over these vertices. */
    uint32_t triangle_count;
} lmb_tears_view;

/** All zeros if the id is stale. The pointers are valid until the revision changes. */
LMB_API lmb_tears_view lmb_body_tears(const lmb_world *world, lmb_body_id id);

#ifdef __cplusplus
}
#endif
#endif
