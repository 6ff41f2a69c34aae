/* A rest shape, laid out for the solver. */
#ifndef LMB_SOFT_SHAPE_H
#define LMB_SOFT_SHAPE_H

#include <limber/soft.h>
#include <limber/support.h>

#include "base/atomic.h"
#include "base/cpu.h"

/* Constraints are stored in groups of 16 that share no particle. They name particles by byte offset into an array of
 * `lmb_vec4`; a short group's other lanes name the spare particle after the last one, which is pinned. */

typedef struct lmb_edge_group {
    uint32_t ends[2][LMB_GROUP];
    float length[LMB_GROUP];
    float weight[LMB_GROUP]; /* Stiffness ÷ the material's. */
} lmb_edge_group;

typedef struct lmb_bend_group {
    uint32_t corners[4][LMB_GROUP];
    float cosine[LMB_GROUP], sine[LMB_GROUP]; /* Of the rest angle; 0 is flat. */
    float weight[LMB_GROUP];
    float crowd[LMB_GROUP]; /* The most hinges that any of its corners is in. */
} lmb_bend_group;

/* An `lmb_bend_group` as it is kept: where each of its rows starts in `bend_rows`. Groups share rows that are alike. */
typedef struct lmb_packed_bends {
    uint32_t bases[4]; /* The byte offset that each row of corners counts from. */
    uint32_t corners[4], cosine, sine, weight, crowd;
} lmb_packed_bends;

typedef struct lmb_cell_group {
    uint32_t corners[4][LMB_GROUP];
    /* With g1..g3 the gradients of the last three corners' barycentric coordinates: g1·g1, g2·g2, g3·g3, g1·g2, g1·g3
     * and g2·g3. */
    float metric[6][LMB_GROUP];
    float inverse_determinant[LMB_GROUP]; /* Of the three edges from the first corner, with its sign. */
    float volume[LMB_GROUP];              /* Of the material in it. */
} lmb_cell_group;

/* Cells of a cage's lattice. Bit a of a corner's index is set on the high side of axis a. */
typedef struct lmb_block_group {
    uint32_t corners[8][LMB_GROUP];
    float volume[LMB_GROUP]; /* Of the material in it. */
} lmb_block_group;

/* What the sides of a cage's cells make of the modes in block_kernels.c. */
typedef struct lmb_block_scales {
    float of_mode[8]; /* Twice the energy ÷ modulus × volume × |mode|². */
    float inverse_determinant;
} lmb_block_scales;

/* Where entry (i, j) of a symmetric 3×3 matrix is kept, as in `metric`. */
static inline int lmb_metric_row(int i, int j) { return i == j ? i : i + j + 2; }

/* Groups sorted by colour. Those of one colour share no particle either, so they can be solved in any order. */
typedef struct lmb_colors {
    uint32_t count, group_count;
    uint32_t *first_group; /* Per colour, and one more. */
    uint8_t *lanes;        /* Per group: how many are used. */
} lmb_colors;

/* For each group of 16 particles, a closed walk round each one's neighbours, padded by standing still. The volume's
 * gradient at a particle is the area that its walk encloses, so it takes no scatter and no colouring. */
typedef struct lmb_gas_shape {
    uint32_t *first_step; /* Per group, and one more. NULL if the shape encloses nothing. */
    uint32_t (*steps)[LMB_GROUP];
    float volume;
    const uint32_t *triangles; /* Facing outwards, with the caps over any holes. */
    uint32_t triangle_count;
} lmb_gas_shape;

/* A sheet's vertex that is in no triangle, and keeps its offset from a particle, in the frame of a fan there. */
typedef struct lmb_rider {
    uint32_t vertex;
    lmb_vec3 offset;
} lmb_rider;

typedef struct lmb_soft_rules lmb_soft_rules;

struct lmb_rest_shape {
    lmb_rest_shape_view view;
    lmb_atomic references;
    lmb_arena arena;
    const lmb_soft_rules *rules; /* Never NULL. */
    void *own;                   /* Whatever else its rules need, in its arena. */

    uint32_t group_count; /* Of particles, counting the spare. */
    float *mass_share;    /* Sums to 1; padded with zeros to whole groups. */
    float given_mass;     /* 0 if the material decides. */
    float volume, area;   /* Of the cells' material, and of the triangles. */
    float size;           /* Never 0. */
    float burden;         /* How much it gives when it stands, against a cube of its size and material. */
    float spacing;        /* A typical distance between neighbouring particles. */
    lmb_vec3 extents;     /* Of the bar with the same inertia, longest first. */

    lmb_colors edge_colors, bend_colors, cell_colors, block_colors;
    const struct lmb_runs *runs; /* NULL if no edge is in one. */
    lmb_edge_group *edges;       /* Those that are in no run. */
    lmb_block_group *blocks;     /* A cage is solved by these, in place of its tetrahedra. */
    lmb_block_scales block_scales;
    lmb_packed_bends *bends;
    const void *bend_rows; /* Words of 32 bits. */
    lmb_cell_group *cells;
    uint32_t *cell_slots; /* Per block, or else per tetrahedron: its group × 16 + its lane. */
    /* The squared frequency of the stiffer constraints, at unit stiffness and a body of unit mass. */
    float edge_rate, cell_rate, bend_rate;
    lmb_gas_shape gas;

    /* A cage meets colliders at these points of the surface; other shapes do with their particles. */
    lmb_embedding *probes;
    uint32_t probe_count;
    float largest_radius;
    const float *radii;    /* Per particle, padded, or NULL: each keeps that much further from colliders. */
    struct lmb_hull *hull; /* What other bodies meet. */

    /* Per vertex, or NULL. A cage's are as authored; a sheet's are in the frame of the vertex's fan. */
    lmb_vec3 *normals;
    lmb_vec4 *tangents;
    uint32_t *fan_of; /* Where its fan starts in `fans`; `LMB_NONE` for a vertex that does not turn. */
    uint32_t *fans;   /* As soft/fans.h has them. */
    lmb_rider *riders;
    uint32_t rider_count;

    /* Of a shape that follows a skeleton. */
    uint32_t joint_count, part_count;
    const uint32_t *first_vertex; /* Per part, and one more. */
    const uint32_t *faces; /* A sheet's triangles as they are drawn, three vertices each; NULL if it cannot tear. */
    uint32_t face_count;
};

/* What a builder knows beyond `view.particles`. Each array may be NULL. */
typedef struct lmb_shape_details {
    const float *relative_masses; /* Per particle. */
    const float *edge_weights;
    const float *cell_fill; /* The share of each tetrahedron that is material. */
    const uint32_t *blocks; /* Eight particles for each five tetrahedra. */
    lmb_vec3 block_sides;
} lmb_shape_details;

/* Derives everything that the solver needs from `view.particles`, which must be valid and owned by the shape. */
bool lmb_shape_finish(lmb_rest_shape *shape, const lmb_shape_details *details, lmb_arena *scratch, lmb_error *error);
lmb_rest_shape *lmb_shape_new(const lmb_context *context, lmb_error *error);

enum { LMB_TETRAHEDRA_PER_BLOCK = 5 };

/* Further from the origin than this, a float cannot hold a length's fourth power, which bending takes. */
#define LMB_LARGEST_COORDINATE 1e7
/* Likewise for a smaller shape. */
#define LMB_SMALLEST_SIZE 1e-4

static inline uint32_t lmb_particle_offset(uint32_t index) { return index * (uint32_t)sizeof(lmb_vec4); }
static inline uint32_t lmb_particle_index(uint32_t offset) { return offset / (uint32_t)sizeof(lmb_vec4); }
static inline lmb_vec3 lmb_xyz(lmb_vec4 v) { return lmb_v3(v.x, v.y, v.z); }
static inline lmb_vec4 lmb_with_w(lmb_vec3 v, float w) { return (lmb_vec4){v.x, v.y, v.z, w}; }

static inline lmb_vec3 lmb_embedded(const lmb_embedding *at, const lmb_vec4 *values) {
    lmb_vec3 sum = lmb_v3_scale(lmb_xyz(values[at->particles[0]]), at->weights[0]);
    for (int i = 1; i < 4; i++) sum = lmb_v3_add_scaled(sum, lmb_xyz(values[at->particles[i]]), at->weights[i]);
    return sum;
}

/* Twice the triangle's area, along its normal. */
static inline lmb_vec3 lmb_face_vector(lmb_vec3 a, lmb_vec3 b, lmb_vec3 c) {
    return lmb_v3_cross(lmb_v3_sub(b, a), lmb_v3_sub(c, a));
}

static inline float lmb_face_area(const lmb_vec3 *positions, const uint32_t corners[3]) {
    return lmb_v3_length(lmb_face_vector(positions[corners[0]], positions[corners[1]], positions[corners[2]])) / 2;
}

/* Six times the tetrahedron's signed volume. */
static inline float lmb_cell_determinant(const lmb_vec3 *positions, const uint32_t corners[4]) {
    lmb_vec3 first = positions[corners[0]];
    return lmb_v3_dot(lmb_face_vector(first, positions[corners[1]], positions[corners[2]]),
                      lmb_v3_sub(positions[corners[3]], first));
}

#endif
