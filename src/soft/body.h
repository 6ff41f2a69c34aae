/* One body's state.
 *
 * Through a step, `positions` stand still and the solver works on each particle's `shift` from there, which is small
 * and so far finer than a position: at 100 substeps, gravity moves a particle by two of a position's last bits.
 * Constraints add shifts to the spans between their particles, which they measure once a step. */
#ifndef LMB_SOFT_BODY_H
#define LMB_SOFT_BODY_H

#include <limber/play.h>

#include "base/roster.h"
#include "soft/shape.h"
#include "soft/solid.h"

typedef struct lmb_edge_state {
    float span[3 * LMB_GROUP];
    float gain[LMB_GROUP]; /* Impulse × substep per unit of stretch. */
} lmb_edge_state;

typedef struct lmb_run_state {
    float span[3 * LMB_GROUP];
    float shares[2][LMB_GROUP]; /* Of the stretch, that each end takes up. */
} lmb_run_state;

/* Moduli × volume × substep². */
typedef struct lmb_elastic_gains {
    float shear[LMB_GROUP], volume[LMB_GROUP];
    float shear_load[LMB_GROUP]; /* The share of a full correction that shear uses up. */
} lmb_elastic_gains;

typedef struct lmb_cell_state {
    float spans[3][3 * LMB_GROUP];
    lmb_elastic_gains gains;
} lmb_cell_state;

typedef struct lmb_block_state {
    float modes[7][3 * LMB_GROUP];
    lmb_elastic_gains gains;
    float bend_gain[LMB_GROUP];
    float mobility[LMB_GROUP]; /* The sum of the corners' inverse masses. */
} lmb_block_state;

typedef struct lmb_gas_state {
    float gradient[3 * LMB_GROUP]; /* Of the volume, times six. */
    float volume[LMB_GROUP], mobility[LMB_GROUP];
} lmb_gas_state;

typedef struct lmb_tangle {
    uint32_t steps, tangled_checks, clean_checks, easing_steps;
    bool expected; /* The caller has just moved the particles, or let go of springs. */
    bool tried, under_load;
    lmb_quat rotation; /* That last fitted the rest shape to the body. */
} lmb_tangle;

typedef struct lmb_held {
    uint32_t particle;
    float weight; /* They sum to 1. */
} lmb_held;

typedef struct lmb_touch {
    lmb_vec3 center; /* Relative to the body's origin. */
    float radius;
} lmb_touch;

/* A hand on the body. */
typedef struct lmb_hold {
    double hand[3], target[3]; /* In the world: where it is, and where it is going. */
    lmb_vec3 offset;           /* From the hand to the mean of what it holds, when it took hold. */
    lmb_vec3 gap, travel;      /* In this step: from that mean to its place at the start, and the hand's move. */
    float mobility;
    bool brakes; /* What it holds is loose, so nothing else would stop it at the hand. */
    uint32_t count;
    lmb_held held[];
} lmb_hold;

enum { LMB_CONTACTS_PER_PROBE = 3 };

/* For any speed or acceleration that a caller gives. */
#define LMB_FASTEST_SPEED 1e5

typedef struct lmb_body {
    lmb_arena arena;
    const lmb_rest_shape *shape;
    const char *name;
    lmb_birth birth;
    const struct lmb_motion_kernels *motion;
    lmb_simd simd;

    lmb_soft_material material;
    float wobble_frequency; /* Of the slowest mode, estimated; radians per second. */
    bool stiffness_given;   /* By the caller, who is then told if it cannot be held. */

    double origin[3];
    /* Per particle, padded to whole groups with pinned ones. The w of a position or shift is the inverse mass. */
    lmb_vec4 *positions, *velocities, *accelerations;
    lmb_vec4 *last_positions; /* Before the last step. Through the substeps, soft/bends.h borrows them. */
    lmb_vec4 *shifts;
    lmb_vec4 *predicted; /* The shifts before this substep's constraints. */
    lmb_vec4 *scratch;   /* This and the motion's arrays also have room for the rows of soft/runs.h. */
    float *grip;         /* Mass × distance that colliders pushed each particle in the last step. */
    lmb_bounds bounds;
    float top_speed;
    float wobble_energy; /* Mean squared speed, apart from rigid motion. */

    uint32_t *pins, pin_count;
    lmb_vec3 pin_position;
    lmb_quat pin_rotation;
    bool pins_moving;
    bool pins_placed; /* The caller has said where they go. */
    lmb_hold *hold;   /* NULL unless it is held. */

    lmb_edge_state *edges;
    lmb_run_state *runs;
    bool *strained_runs; /* At the start of this step. */
    lmb_block_state *blocks;
    lmb_cell_state *cells;
    lmb_gas_state *gas;
    float gas_push; /* Pressure × substep² / 6, for the current substep. */
    lmb_tangle tangle;
    bool mirrored; /* In this step, its bends rest at the opposite angles. */

    uint32_t substeps, warned_substeps;
    uint32_t own_substeps; /* That it takes alone. In an island it takes the most that any there needs. */
    float step_seconds;    /* That the gains are for; 0 if they are out of date. */
    float substep_seconds;

    uint32_t near_count;         /* Colliders that it could reach in the last step. */
    float roughest;              /* The highest friction against them. */
    struct lmb_meeting *meeting; /* One block, in soft/collider/meeting.h. */
    lmb_vec3 *strays;            /* Per probe: from it to its anchor, carried between steps so that it cannot creep. */

    lmb_vec3 (*gradients)[3]; /* Per particle of a cage with normals: the deformation's columns, for output. */

    lmb_filter filter; /* With the default filled in. */
    bool self_collision;
    struct lmb_thin *thin;     /* What it needs to meet sheets, or itself. */
    struct lmb_member *member; /* What it needs for meeting other bodies. */
    uint32_t still_steps;      /* In a row, on the way to sleep. */
    bool asleep;
    lmb_vec3 travel; /* Felt through the air, but not shown. */
    float inertia;   /* The share of its place's motion that it feels. */
    lmb_vec3 force;
    lmb_target_velocity target;
    bool has_target;

    struct lmb_tear *tear;   /* NULL until it may tear. */
    struct lmb_loan *loan;   /* NULL unless its world has an `offload`. */
    struct lmb_dents *dents; /* NULL unless it has been given a yield strain. */

    /* These belong to the shape's rules, and are in the arena. */
    void *own;
    void *state;       /* Plain data that carries over from step to step, with no padding. It is hashed. */
    size_t state_size; /* A multiple of four bytes. */
} lmb_body;

static inline lmb_vec3 lmb_body_from_origin(const lmb_body *body, const double point[3]) {
    return lmb_v3((float)(point[0] - body->origin[0]), (float)(point[1] - body->origin[1]),
                  (float)(point[2] - body->origin[2]));
}

/* For every call that disturbs it. Whatever sleeps against it wakes in the next step. */
static inline void lmb_body_wake(lmb_body *body) {
    body->still_steps = 0;
    body->asleep = false;
}

static inline lmb_filter lmb_filter_resolve(lmb_filter filter) {
    if (!filter.layers) filter.layers = 1;
    return filter;
}

/* Both are resolved. */
static inline bool lmb_filters_meet(lmb_filter a, lmb_filter b) {
    return !(a.layers & b.ignores) && !(b.layers & a.ignores) && !(a.group && a.group == b.group);
}

/* NULL on failure. */
lmb_body *lmb_body_create(const lmb_context *context, const lmb_body_desc *desc, lmb_error *error);
void lmb_body_destroy(lmb_body *body);
/* Takes, from its arena, every array whose length depends on its shape, apart from `pins` and its rules' own. */
bool lmb_body_allocate_state(lmb_body *body, lmb_error *error);
/* Takes a checked material, and sets the masses from it. */
void lmb_body_use_material(lmb_body *body, const lmb_soft_material *material);
/* Where a particle of the rest shape goes, relative to the origin, when the shape is placed like this. */
lmb_vec3 lmb_body_place(const lmb_body *body, uint32_t particle, lmb_vec3 position, lmb_quat rotation);
/* Puts the particles there, not moving, and the origin at `position`. The rotation is of unit length. */
void lmb_body_place_at_rest(lmb_body *body, lmb_vec3 position, lmb_quat rotation);
/* Brings `bounds` and `top_speed` up to date. False if the state is not finite. */
bool lmb_body_measure(lmb_body *body);
/* Moves the origin after the body if it has been left behind. */
void lmb_body_recenter(lmb_body *body);
/* How far that would move it, and all of such a move but the particles'. */
lmb_vec3 lmb_body_origin_lag(const lmb_body *body);
void lmb_body_move_origin(lmb_body *body, lmb_vec3 move);

/* Fills `pins`, from the desc's boxes and list. */
bool lmb_body_find_pins(lmb_body *body, const lmb_body_desc *desc, lmb_error *error);
void lmb_body_write_vertices(lmb_body *body, float blend, const lmb_vertex_streams *out);

#endif
