/* The soft-body world: rest shapes, and the bodies made from them. */
#ifndef LIMBER_SOFT_H
#define LIMBER_SOFT_H

#include <limber/deform.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lmb_soft_kind {
    LMB_SOFT_NONE,
    LMB_SOFT_JELLY,   /**< A solid: the surface rides in an elastic cage of tetrahedra. It need not be watertight. */
    LMB_SOFT_CLOTH,   /**< A sheet that bends easily and hardly stretches. */
    LMB_SOFT_BALLOON, /**< A skin round a gas. Holes are treated as sealed. */
    LMB_SOFT_POKE,    /**< Stays in its place; dents where it is touched, swells elsewhere and settles. */
    LMB_SOFT_FLUID,   /**< Droplets on springs from a centre. */
    LMB_SOFT_RIG,     /**< Bones as rigid bodies with springs between them, under a skinned mesh. */
    LMB_SOFT_FLESH    /**< Follows a skeleton, and jiggles round it. */
} lmb_soft_kind;

/** "none", "jelly", "cloth" and so on; NULL past the last one. */
LMB_API const char *lmb_soft_kind_name(lmb_soft_kind kind);

/** What holds a jelly's shape. With springs, each distinct position is a point mass, tied to a core as well. */
typedef enum lmb_jelly_structure {
    LMB_JELLY_CAGE,
    LMB_JELLY_PAIRS, /**< A spring between every two points. For up to `LMB_MAX_PAIRED_POINTS`. */
    LMB_JELLY_EDGES  /**< A spring along each edge. */
} lmb_jelly_structure;

enum { LMB_MAX_PAIRED_POINTS = 256 };

/** Particles and the constraints between them, at rest. Reference-counted, read-only and shared by its bodies. */
typedef struct lmb_rest_shape lmb_rest_shape;

/** A surface to make soft. Its vertices keep their order and are read back with `lmb_body_vertices`. */
typedef struct lmb_soft_surface_desc {
    const lmb_context *context;
    lmb_soft_kind kind;   /**< Required. */
    const lmb_mesh *mesh; /**< If set, it supplies the vertices and triangles. */
    uint32_t vertex_count;
    lmb_array positions, normals, tangents; /**< Positions are required. A zero normal or tangent stays zero. */
    const uint32_t *triangles;              /**< Three vertices each. */
    uint32_t triangle_count;
    /** For jelly, the side of the cage's cells; they are stretched a little to fit the bounds. 0 picks a size that
     *  gives several hundred cells. */
    float cell_size;
    lmb_jelly_structure structure;
    bool planar;            /**< For jelly of springs: it is a flat shape that stays in its own xy plane. */
    uint32_t droplet_count; /**< For fluid, about how many fill the surface. 0 picks a number. */
} lmb_soft_surface_desc;

/** Your own particles and constraints. Rest lengths, angles and volumes are measured from the positions. */
typedef struct lmb_particles_desc {
    const lmb_context *context;
    const lmb_vec3 *positions;
    const float *masses; /**< Kilograms each, above 0: a body's desc pins them. NULL leaves it to the material. */
    uint32_t particle_count;
    const uint32_t *edges; /**< Two particles each, kept at their distance. */
    uint32_t edge_count;
    const uint32_t *bends; /**< Four each: an edge's ends, then the far corners of the triangles on either side. */
    uint32_t bend_count;
    const uint32_t *tetrahedra; /**< Four each, in any order: elastic cells that also hold their volume. */
    uint32_t tetrahedron_count;
    const uint32_t *triangles; /**< Three each: the surface that air pushes on and that holds the pressure in. */
    uint32_t triangle_count;
} lmb_particles_desc;

/** For jelly, cloth, a balloon, a poke body or fluid; <limber/skinned.h> and <limber/rig.h> make the other kinds. This
 *  is the slow part, so make a shape once and give it to many bodies. */
LMB_API lmb_rest_shape *lmb_rest_shape_from_surface(const lmb_soft_surface_desc *desc, lmb_error *error);
/** The shape's vertices are its particles. */
LMB_API lmb_rest_shape *lmb_rest_shape_from_particles(const lmb_particles_desc *desc, lmb_error *error);
LMB_API lmb_rest_shape *lmb_rest_shape_ref(const lmb_rest_shape *shape);
LMB_API void lmb_rest_shape_unref(const lmb_rest_shape *shape);

/** Where a vertex rides: at the weighted sum of four particles. */
typedef struct lmb_embedding {
    uint32_t particles[4];
    float weights[4];
} lmb_embedding;

typedef struct lmb_rest_shape_view {
    lmb_soft_kind kind; /**< `LMB_SOFT_NONE` for one made from particles. */
    lmb_particles_desc particles;
    const lmb_embedding *embedding; /**< One per vertex. */
    uint32_t vertex_count;
    lmb_bounds bounds; /**< Of the vertices. */
    float core_radius; /**< A jelly of springs has a core as its last particle, and a spring to it from each other. */
    /** A planar jelly's sides, two particles each, in order round each loop with the material on their left. */
    const uint32_t *outline;
    uint32_t outline_count;
} lmb_rest_shape_view;

/** Lasts as long as the shape. */
LMB_API const lmb_rest_shape_view *lmb_rest_shape_data(const lmb_rest_shape *shape);

/** What a body is made of. A field left at 0 takes a default that suits the body's kind and size; write `LMB_ZERO` for
 *  a true zero. Fields that the body has no use for are ignored. docs/soft-bodies.md lists the defaults. */
typedef struct lmb_soft_material {
    float mass;             /**< Of the whole body. It overrides the density. */
    float density;          /**< kg/m³ of a solid, or of a sheet of the given thickness. */
    float young_modulus;    /**< Pa: the stiffness of cells, or of a sheet of the given thickness. */
    float poisson_ratio;    /**< Of cells, below 0.5. The nearer, the better they keep their volume. */
    float thickness;        /**< Of a sheet. */
    float bend_stiffness;   /**< N·m: a sheet's flexural rigidity. */
    float edge_compliance;  /**< m/N, of each edge of a shape made from particles. 0 is as stiff as can be held. */
    float pressure;         /**< Pa above the air outside, at the rest volume. */
    float damping_ratio;    /**< Of the body's slowest wobble; 1 stops it without a swing. Never slows its flight. */
    float drag;             /**< Per second: the rate at which all motion decays. */
    float air_drag;         /**< The drag coefficient of the surface, face on. Wind acts through it. */
    float friction;         /**< Coulomb's coefficient. A contact uses the geometric mean of this and the collider's. */
    float collision_margin; /**< The gap kept between the surface and colliders. */
    float softness;         /**< Divides the stiffnesses and pressure that were left to default. 0 means 1. */
    float frequency;        /**< Hz, of the slowest wobble of a body on springs: poke, spring jelly, fluid or rig. */
    float angular_drag;     /**< Per second: the rate at which a rig's bones stop turning. */
    float impact;           /**< The share of a collider's relative speed that dents a poke body. */
    float tear_strain;      /**< Cloth tears where it is stretched by this share of its length. 0 never tears. */
    float yield_strain;     /**< Jelly keeps whatever strain it is given beyond this, as a dent. 0 never yields. */
} lmb_soft_material;

/** Owns bodies and colliders, and steps them. Worlds share no state; use each from one thread at a time. */
typedef struct lmb_world lmb_world;

/** Each names something in the world that made it. All zeros is "none"; a removed thing's id goes stale. */
typedef struct lmb_body_id {
    uint32_t index, generation;
} lmb_body_id;

/** A solver that takes bodies' steps in the CPU's place. <limber/gl_compute.h> makes one. Reading a body may fetch it
 *  from there, so every call on a world that has one, or on its stage, must have it to itself, `const` or not. */
typedef struct lmb_offload lmb_offload;

typedef struct lmb_world_desc {
    const lmb_context *context;
    lmb_vec3 gravity; /**< All zeros means 9.81 downwards. */
    bool disable_gravity;
    lmb_vec3 wind; /**< The air's velocity. */
    /** In each step. 0 gives each body as many as its material needs, up to `substep_budget`. A body that gets too few
     *  stays stable but is softer than asked, and a warning gives the number that would hold it. */
    uint32_t substeps;
    uint32_t substep_budget;    /**< 0 means 200. */
    bool disable_sleep;         /**< Bodies at rest are otherwise left alone until something disturbs them. */
    const lmb_offload *offload; /**< NULL steps on the CPU. It must outlive the world. */
} lmb_world_desc;

/** It is empty: a floor is a collider that you add. `desc` may be NULL. */
LMB_API lmb_world *lmb_world_create(const lmb_world_desc *desc, lmb_error *error);
/** With its bodies and colliders. */
LMB_API void lmb_world_destroy(lmb_world *world);
/** The settings in force, with the defaults filled in. */
LMB_API lmb_world_desc lmb_world_settings(const lmb_world *world);
/** Replaces all of them but the context and `offload`, so start from `lmb_world_settings`. NULL means the defaults. */
LMB_API bool lmb_world_set_settings(lmb_world *world, const lmb_world_desc *desc, lmb_error *error);
/** Advances by 0 to 0.1 seconds, and fails only for a step outside that. Keep the step constant: 1/60 is what the
 *  defaults are made for. Allocates only for cloth that can tear, and to open a body in the `offload`. */
LMB_API bool lmb_world_step(lmb_world *world, float seconds, lmb_error *error);
/** Of every body's positions and velocities, for checking that two runs agree. To cover colliders too, or a stage's
 *  clips and springs, compare snapshots. */
LMB_API uint64_t lmb_world_hash(const lmb_world *world);

/** Two things collide unless either ignores a layer of the other's, or they share a group. */
typedef struct lmb_filter {
    uint32_t layers;  /**< A bit for each layer that it is on. 0 means 1. */
    uint32_t ignores; /**< The layers that it passes through. */
    uint32_t group;   /**< 0 is none. Those with the top bit set are the stage's. */
} lmb_filter;

typedef struct lmb_body_desc {
    const lmb_rest_shape *shape; /**< Required. The body takes a reference. */
    const char *name;            /**< For warnings. */
    lmb_vec3 position;           /**< These two place the shape in the world. */
    lmb_quat rotation;
    lmb_vec3 velocity, angular_velocity; /**< In the world's axes. */
    lmb_soft_material material;
    /** The material inside these boxes, in the shape's own space, is held still. An empty one is a warning. */
    const lmb_bounds *pin_boxes;
    uint32_t pin_box_count;
    const lmb_mat4 *pin_space; /**< If set, the boxes are in a space that this takes to the shape's. */
    /** These are not vertices: cloth joins vertices that share a place, and jelly has a cage. The shape's `embedding`
     *  gives the particles that a vertex rides on. */
    const uint32_t *pinned_particles;
    uint32_t pinned_particle_count;
    lmb_filter filter;
    bool self_collision;
} lmb_body_desc;

/** Fails with `LMB_ERROR_LIMIT` past the context's limit on particles. */
LMB_API bool lmb_world_add_body(lmb_world *world, const lmb_body_desc *desc, lmb_body_id *id, lmb_error *error);
/** Wakes the bodies that slept against it. */
LMB_API void lmb_world_remove_body(lmb_world *world, lmb_body_id id);
/** The body after `id`, starting from "none" and ending with it. `id` may have been removed meanwhile. */
LMB_API lmb_body_id lmb_world_next_body(const lmb_world *world, lmb_body_id id);

typedef struct lmb_body_view {
    /** NULL if the id is stale, and then the rest is zero. Cloth that has torn has a shape of its own. */
    const lmb_rest_shape *shape;
    /** Particles and vertices are relative to this point, which follows the body so that they keep their precision
     *  anywhere in the world. */
    lmb_vec3 origin;
    const lmb_vec4 *positions;  /**< Per particle; w is its inverse mass, 0 if it is pinned. */
    const lmb_vec4 *velocities; /**< Per particle; w is unused. */
    uint32_t particle_count;
    lmb_bounds bounds;              /**< Of the particles, relative to the origin. */
    lmb_soft_material material;     /**< With the defaults filled in. */
    uint32_t substeps;              /**< In the last step. */
    const lmb_vec4 *last_positions; /**< Per particle, before the last step; w is unused. */
    bool asleep;
    /** The world's `offload` has its particles. Those here are out of date until `lmb_body_read_back`, and `bounds` are
     *  a step old. */
    bool offloaded;
    uint32_t joint_count;  /**< Of the skeleton that it follows, or 0. */
    uint32_t vertex_count; /**< How many `lmb_body_vertices` writes. It grows when cloth tears. */
} lmb_body_view;

/** The pointers are valid until the body is removed or tears; their content changes with each step. */
LMB_API lmb_body_view lmb_body_data(const lmb_world *world, lmb_body_id id);
/** Brings the body's particles back if they are `offloaded`, and waits for them. The solver carries on from its own.
 *  Every call that reads or edits particles does this by itself, except `lmb_body_data`. */
LMB_API void lmb_body_read_back(const lmb_world *world, lmb_body_id id);

/** Writes the body's vertices in the world's axes and relative to its `origin`, so draw them moved by that. `fraction`
 *  runs from 0, before the last step, to 1, after it. Normals and tangents are written only if the surface had them.
 *  Fails with `LMB_ERROR_LIMIT` if there are more vertices than `capacity`, as there may be once cloth has torn.
 *  Allocates nothing. Between steps, different bodies may be read from different threads at once. */
LMB_API bool lmb_body_vertices(lmb_world *world, lmb_body_id id, float fraction, const lmb_vertex_streams *out,
                               uint32_t capacity, lmb_error *error);

/** Replaces the whole material, and keeps the motion. To change one field, start from the material that you gave. That
 *  of `lmb_body_data` has its defaults filled in, and they override `density` and `softness`. May allocate. */
LMB_API bool lmb_body_set_material(lmb_world *world, lmb_body_id id, const lmb_soft_material *material,
                                   lmb_error *error);
/** Overwrites every particle's position, relative to the origin, or velocity, or both; NULL leaves that as it is. */
LMB_API bool lmb_body_set_particles(lmb_world *world, lmb_body_id id, const lmb_vec3 *positions,
                                    const lmb_vec3 *velocities, lmb_error *error);
/** Over the next step, carries the pinned particles to where this position and rotation place the rest shape. */
LMB_API bool lmb_body_move_pins(lmb_world *world, lmb_body_id id, lmb_vec3 position, lmb_quat rotation,
                                lmb_error *error);
/** Jumps to that place from the one that the body was last given, by its desc, `lmb_body_move_pins` or this. The body
 *  keeps its pose and velocity relative to the place, so a loose one lands as far from it as it had drifted. With
 *  `reset` it is let go, and starts there at rest. */
LMB_API bool lmb_body_teleport(lmb_world *world, lmb_body_id id, lmb_vec3 position, lmb_quat rotation, bool reset,
                               lmb_error *error);

/* A touch is strongest at `point`, in the world, and fades to nothing at `radius`. A radius of 0 means 15% of the
 * body's size, or 35% of a poke body's, and none is less than the gap between its particles. */

/** Adds that velocity to the material there, if there is any. */
LMB_API bool lmb_body_poke(lmb_world *world, lmb_body_id id, lmb_vec3 point, float radius, lmb_vec3 velocity,
                           lmb_error *error);
/** Takes hold of the material there, in place of any earlier hold. Fails with `LMB_ERROR_NOT_FOUND` if none of it is
 *  free to move. Allocates. */
LMB_API bool lmb_body_grab(lmb_world *world, lmb_body_id id, lmb_vec3 point, float radius, lmb_error *error);
/** Pulls what is held towards that point, with up to about four times the body's weight, times its size in metres if
 *  that is over 1. Fails if nothing is held. */
LMB_API bool lmb_body_drag(lmb_world *world, lmb_body_id id, lmb_vec3 point, lmb_error *error);
/** Ends the hold, if there is one. */
LMB_API void lmb_body_let_go(lmb_world *world, lmb_body_id id);

#ifdef __cplusplus
}
#endif
#endif
