/* A shape as other bodies meet it: points of its surface, and faces between them that enclose it. */
#ifndef LMB_SOFT_ISLAND_HULL_H
#define LMB_SOFT_ISLAND_HULL_H

#include "soft/island/boxes.h"
#include "soft/shape.h"

#define LMB_SHARP_COSINE 0.9f

typedef enum lmb_hull_form {
    LMB_HULL_SOLID,  /* Faces are triangles, anticlockwise from outside. */
    LMB_HULL_BALLS,  /* Each face is one point three times, with that particle's radius. */
    LMB_HULL_OUTLINE /* Each face is a side of a planar shape, with its second point twice. */
} lmb_hull_form;

/* An edge. A sharp one could cross another with no point of either inside. */
typedef struct lmb_ridge {
    uint32_t ends[2], wings[2]; /* The wings are the far corners of its two faces. */
    uint32_t faces[2];
} lmb_ridge;

typedef struct lmb_hull {
    lmb_hull_form form;
    lmb_embedding *points;
    lmb_vec3 *rest;  /* Per point. */
    lmb_vec3 middle; /* Their mean. */
    uint32_t point_count;
    uint32_t (*faces)[3]; /* In the tree's order. */
    uint32_t face_count;
    lmb_box_node *nodes;
    uint32_t node_count;
    lmb_ridge *ridges;
    uint32_t ridge_count, sharp_count; /* The second is at rest. */
    uint32_t *first_ridge;             /* Per face, and one more. Each ridge is listed with one of its two. */
    float sharp_cosine;                /* Of the angle between two faces' normals, below which their edge is sharp. */
    /* The drawn mesh, where that is too coarse to show the hull's dents, or NULL. Others keep out of both. */
    const struct lmb_hull *facade;
} lmb_hull;

/* Sets `hull`, from the shape's particles, blocks, probes, radii and outline. A sheet or a rope has no
 * inside, and gets none. */
bool lmb_hull_build(lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error);

/* The length that the tolerances of its contacts are shares of. */
static inline float lmb_shape_grain(const lmb_rest_shape *shape) {
    return lmb_clamp(shape->spacing, shape->size / 10, shape->size / 4);
}

static inline lmb_embedding lmb_at_particle(uint32_t i) { return (lmb_embedding){{i, i, i, i}, {1}}; }

static inline lmb_vec3 lmb_hull_face_vector(const lmb_hull *hull, const lmb_vec3 *places, uint32_t face) {
    const uint32_t *c = hull->faces[face];
    return lmb_face_vector(places[c[0]], places[c[1]], places[c[2]]);
}

/* Given the unit normals of its two faces. */
static inline bool lmb_ridge_is_sharp(const lmb_hull *hull, const lmb_ridge *ridge, const lmb_vec3 *places,
                                      lmb_vec3 first, lmb_vec3 second) {
    return lmb_v3_dot(first, second) < hull->sharp_cosine &&
           lmb_v3_dot(first, lmb_v3_sub(places[ridge->wings[1]], places[ridge->ends[0]])) < 0;
}

bool lmb_is_sharp_at_rest(const lmb_hull *hull, const lmb_ridge *ridge);

/* For the builders: triangles that are wound outwards, in scratch memory. They may repeat a corner. */
typedef struct lmb_hull_draft {
    lmb_embedding *points;
    uint32_t (*faces)[3];
    uint32_t point_count, face_count;
} lmb_hull_draft;

/* From a draft that has faces, in the shape's arena. NULL on failure. */
lmb_hull *lmb_hull_create(lmb_rest_shape *shape, lmb_hull_form form, float sharp_cosine, lmb_hull_draft *draft,
                          lmb_arena *scratch, lmb_error *error);
/* Sets `hull` from a draft, if that has any faces. */
bool lmb_hull_adopt(lmb_rest_shape *shape, lmb_hull_form form, lmb_hull_draft *draft, lmb_arena *scratch,
                    lmb_error *error);

bool lmb_wrap_particles(const lmb_rest_shape *shape, lmb_hull_form form, lmb_hull_draft *draft, lmb_arena *scratch,
                        lmb_error *error);
bool lmb_wrap_cage(const lmb_rest_shape *shape, lmb_hull_draft *draft, lmb_arena *scratch, lmb_error *error);
bool lmb_wrap_limbs(const lmb_rest_shape *shape, lmb_hull_draft *draft, lmb_arena *scratch, lmb_error *error);
bool lmb_wrap_tetrahedra(const lmb_rest_shape *shape, lmb_hull_draft *draft, lmb_arena *scratch, lmb_error *error);

static inline lmb_vec3 lmb_embedded_at_rest(const lmb_rest_shape *shape, const lmb_embedding *at) {
    lmb_vec3 sum = {0, 0, 0};
    for (int c = 0; c < 4; c++)
        sum = lmb_v3_add_scaled(sum, shape->view.particles.positions[at->particles[c]], at->weights[c]);
    return sum;
}

#endif
