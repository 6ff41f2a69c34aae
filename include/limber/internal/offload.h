/* How the core hands bodies' steps to limber-gl's solver. It is not installed, and changes with any release.
 *
 * The world still picks substeps and gains, finds colliders and plans the damping, from a short summary of each body.
 * The solver does all that touches every particle, and keeps the particles. In a step that needs something which this
 * header cannot describe, the body is read back and stepped on the CPU, and a warning names the feature. */
#ifndef LIMBER_INTERNAL_OFFLOAD_H
#define LIMBER_INTERNAL_OFFLOAD_H

#include <limber/soft.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What the solver's `open` returned for the body, while the solver has its latest particles. Otherwise NULL. */
LMB_API void *lmb_body_offload_handle(const lmb_world *world, lmb_body_id id);

/** Constraints in colours, which are solved in turn. Those of one colour share no particle. */
typedef struct lmb_colored {
    const void *items;
    const uint32_t *first; /**< The first item of each colour, and then the count. */
    uint32_t color_count;
} lmb_colored;

/* A gain is the impulse × the substep that a unit of error gives. */

typedef struct lmb_offload_edge {
    uint32_t ends[2];
    float length, gain;
} lmb_offload_edge;

typedef struct lmb_offload_bend {
    uint32_t corners[4]; /**< As in `lmb_particles_desc`. */
    float cosine, sine;  /**< Of the rest angle; 0 is flat. */
    float gain;
    float crowd; /**< The most bends that any of its corners has. */
} lmb_offload_bend;

/** A cell of a cage. Bit a of a corner's index is set on the high side of axis a. */
typedef struct lmb_offload_block {
    uint32_t corners[8];
    float shear_gain, volume_gain, bend_gain;
    float shear_load; /**< The share of a full correction that shear uses up. */
} lmb_offload_block;

/** Probes that share particles, and so are solved one after another. */
typedef struct lmb_offload_patch {
    uint32_t first_probe, probe_count;
} lmb_offload_patch;

/** A sheet's vertex turns with a fan of triangles round its particle. The frame's z is their summed normal, and its y
 *  is at right angles to that and to the first rim's first particle. A cage's vertex turns with the cage. */
typedef struct lmb_offload_vertex {
    lmb_vec4 tangent;        /**< These three are in that frame. A direction that the surface lacks is zero. */
    lmb_vec3 normal, offset; /**< The offset is from where the vertex is embedded. */
    uint32_t first_rim, rim_count;
} lmb_offload_vertex;

/** A body, tuned for one length of step. */
typedef struct lmb_offload_body {
    const lmb_rest_shape_view *shape; /**< Unlike the rest, it lasts until `close`. */
    const float *mass_shares;         /**< Per particle; they sum to 1. */
    lmb_colored bends, edges, blocks; /**< In the order of a substep. */
    /** Over 1, bends are not solved in each substep: their forces are found once for this many, before the first. */
    uint32_t bend_hold;
    /** A block's mode m is Σ ± corner c, with a minus for each axis in m on whose low side c lies. These are twice its
     *  energy ÷ (gain × |mode|²), but the first is 1 ÷ the determinant of modes 1, 2 and 4 at rest. */
    float block_modes[8];
    const lmb_embedding *probes; /**< Where it meets colliders. With none, its particles do. */
    uint32_t probe_count;
    lmb_colored patches;
    const uint32_t *seal; /**< For a poke body, three particles each: a closed surface whose volume it keeps. */
    uint32_t seal_count;
    const lmb_vec3 *swell_normals;      /**< Per particle, with a seal. */
    const lmb_offload_vertex *vertices; /**< NULL if all would be zero. */
    const uint32_t *rims;               /**< Two particles each: the far side of a triangle in a fan. */
    uint32_t rim_count;
} lmb_offload_body;

/** A plane, or a box with rounded corners, which spheres and capsules are too. It is as the step begins. */
typedef struct lmb_offload_collider {
    bool is_plane; /**< Its normal is the second axis. */
    bool is_ball;
    lmb_vec3 center, pivot; /**< It turns about `center` + `pivot`. */
    lmb_vec3 axes[3], half_extents;
    float rounding, friction;
    lmb_vec3 velocity, spin;
} lmb_offload_collider;

enum { LMB_OFFLOAD_MOST_COLLIDERS = 32 };

/** Where the rest shape is. */
typedef struct lmb_offload_place {
    lmb_vec3 position;
    lmb_quat rotation;
} lmb_offload_place;

/** One step. Points are relative to the body's origin. */
typedef struct lmb_offload_step {
    float seconds;
    uint32_t substeps;
    lmb_vec3 origin_move; /**< To be taken from the particles first. The rest of this allows for it. */
    lmb_vec3 acceleration, wind;
    float air_drag;
    /** Velocities become (v - (v - rigid) × `wobble_lost` - brake) × `kept`, where a motion is `[0] + [1] × x`. */
    lmb_vec3 rigid[2], brake[2];
    float wobble_lost, kept;
    lmb_offload_place place; /**< At the end of the step. */
    bool pins_move;          /**< They go there. Otherwise they stand still. */
    const lmb_offload_collider *colliders;
    uint32_t collider_count;
    float margin, size;
    float spoke_share; /**< Of its stretch, that each spring to a core takes up in a substep. */
    /** A poke body takes the step whole: this takes each particle's offset from rest, and its rate, one step on. */
    float swing[2][2];
    lmb_offload_place last_place;
    float deepest_dent, frequency, impact, impact_radius; /**< The frequency is in radians a second. */
} lmb_offload_step;

/** A body's particles between steps, all in the caller's arrays. */
typedef struct lmb_offload_state {
    lmb_vec4 *positions, *last_positions, *velocities; /**< As in `lmb_body_view`. */
    float *grips; /**< Per particle: mass × how far colliders pushed it in the last step. */
    float swell;  /**< How far a poke body stands out along its normals. */
} lmb_offload_state;

/** Σ weight × each of 1, x, v, x × v, and xx, yy, zz, xy, xz, yz, over positions x and velocities v. */
typedef struct lmb_offload_moments {
    float weight, position[3], velocity[3], turning[3], spread[6];
} lmb_offload_moments;

/** What a collider did to the body in a step. */
typedef struct lmb_offload_tally {
    float pressure;           /**< The impulses along the normals. */
    lmb_vec3 point, normal;   /**< Sums, weighted by those. */
    lmb_vec3 linear, angular; /**< The whole impulse, and its moment about the body's origin. */
} lmb_offload_tally;

/** What the world needs to know for the next step. */
typedef struct lmb_offload_summary {
    lmb_offload_moments by_mass, by_grip, by_pin; /**< Weighted by mass shares, by grips, and by 1 for each pin. */
    lmb_bounds bounds;
    float top_speed, furthest_move;
    float squeeze;       /**< The largest share of its volume that a block has lost, or of its length a spoke. */
    float wobble_energy; /**< Σ mass share × |v - rigid|², as the step began. */
    lmb_offload_tally tallies[LMB_OFFLOAD_MOST_COLLIDERS]; /**< For the last step's colliders. */
} lmb_offload_summary;

/** A solver, for `lmb_world_desc.offload`. It is called on the thread that uses the world. After any failure the world
 *  warns, closes the body, and steps it on the CPU from the last particles that it can get. */
struct lmb_offload {
    void *user;
    bool read_back; /**< Read the particles back after every step, so that no body is ever `offloaded`. */
    /** NULL on failure. A body is opened afresh when its material or the length of a step changes. */
    void *(*open)(void *user, const lmb_offload_body *body, lmb_error *error);
    void (*close)(void *handle);
    bool (*write)(void *handle, const lmb_offload_state *state, lmb_error *error);
    /** It need not wait for the work to be done. The next two do. */
    bool (*step)(void *handle, const lmb_offload_step *step, lmb_error *error);
    bool (*summarize)(void *handle, lmb_offload_summary *summary, lmb_error *error);
    bool (*read)(void *handle, lmb_offload_state *state, lmb_error *error);
};

#ifdef __cplusplus
}
#endif
#endif
