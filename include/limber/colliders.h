/* The solids that soft bodies meet, and the events when a body starts and stops touching something. */
#ifndef LIMBER_COLLIDERS_H
#define LIMBER_COLLIDERS_H

#include <limber/soft.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lmb_collider_id {
    uint32_t index, generation;
} lmb_collider_id;

typedef enum lmb_collider_shape {
    LMB_COLLIDER_PLANE,
    LMB_COLLIDER_SPHERE,
    LMB_COLLIDER_CAPSULE,
    LMB_COLLIDER_BOX,
    LMB_COLLIDER_MESH /**< Triangles that block from both sides. They need not enclose anything. */
} lmb_collider_shape;

/** All zeros is a fixed floor at y = 0. A plane with a size or a mesh is refused, since `shape` was forgotten. */
typedef struct lmb_collider_desc {
    lmb_collider_shape shape;
    lmb_vec3 position;     /**< Its centre, or a point on the plane. */
    lmb_quat rotation;     /**< It turns a plane's normal too. */
    lmb_vec3 normal;       /**< Of a plane, pointing out of the solid. All zeros means up. */
    float radius;          /**< Required for a sphere or capsule. It rounds a box, which grows by as much. */
    float half_height;     /**< From a capsule's centre to either cap's, along its own y. */
    lmb_vec3 half_extents; /**< Required for a box. */
    float friction;        /**< 0 means 0.6. */
    lmb_filter filter;

    /** For a mesh collider: this, or else the arrays. Its triangles are copied. */
    const lmb_mesh *mesh;
    const lmb_vec3 *vertices;
    uint32_t vertex_count;
    const uint32_t *triangles; /**< Three vertices each. */
    uint32_t triangle_count;
    lmb_vec3 scale; /**< Of a mesh. All zeros means 1. */

    /** Each step carries it on by these, turning about `position`. Both are in the world's axes. */
    lmb_vec3 velocity, angular_velocity;
    /** With a mass, bodies push it back, and `position` is its centre of mass. Nothing else acts on it: gravity and
     *  other colliders are left to your rigid-body engine. 0 is immovable, as a plane must be. */
    float mass;
    /** kg·m² about its own axes. A 0 takes that of the uniform solid, or of a mesh's bounding box. */
    lmb_vec3 inertia;
} lmb_collider_desc;

/** It meets every body that its filter lets it, from the next step on. */
LMB_API bool lmb_world_add_collider(lmb_world *world, const lmb_collider_desc *desc, lmb_collider_id *id,
                                    lmb_error *error);
LMB_API void lmb_world_remove_collider(lmb_world *world, lmb_collider_id id);
/** The collider after `id`, starting from "none" and ending with it. */
LMB_API lmb_collider_id lmb_world_next_collider(const lmb_world *world, lmb_collider_id id);
/** Its desc as the last step left it, with the defaults filled in, or NULL if the id is stale. Valid until a collider
 *  is added or removed. A mesh collider's `mesh` is the world's own copy, unscaled, with flat normals. */
LMB_API const lmb_collider_desc *lmb_collider_data(const lmb_world *world, lmb_collider_id id);
/** Where to draw it. `fraction` is as for `lmb_body_vertices`. The identity if the id is stale. */
LMB_API lmb_transform lmb_collider_place(const lmb_world *world, lmb_collider_id id, float fraction);

/** Overwrites it. A new position is a jump, which sweeps nothing aside. Its `shape` cannot change, and a mesh keeps its
 *  triangles and scale. A move carries on unless its place or a velocity is changed. If you start from
 *  `lmb_collider_data`, zero `inertia` when you change the mass or size. Allocates nothing. */
LMB_API bool lmb_collider_set_settings(lmb_world *world, lmb_collider_id id, const lmb_collider_desc *desc,
                                       lmb_error *error);
/** Sets its velocities, step by step, so that it is there in `seconds` and then stops. To follow something, call this
 *  before each step or stage update with the length of that. 0 seconds is a jump. */
LMB_API bool lmb_collider_move(lmb_world *world, lmb_collider_id id, lmb_vec3 position, lmb_quat rotation,
                               float seconds, lmb_error *error);

typedef struct lmb_impulse {
    lmb_vec3 linear;  /**< N·s. */
    lmb_vec3 angular; /**< N·m·s, about the collider's `position`, in the world's axes. */
} lmb_impulse;

/** What bodies have given it since this was last called, whether or not it has a mass. Zero if the id is stale. */
LMB_API lmb_impulse lmb_collider_take_impulse(lmb_world *world, lmb_collider_id id);

typedef enum lmb_contact_event_kind { LMB_CONTACT_BEGAN, LMB_CONTACT_ENDED } lmb_contact_event_kind;

/** One for the whole pair, however many points touch. An end repeats the last step's figures, and its ids may be
 *  stale, since removing either party ends a contact. */
typedef struct lmb_contact_event {
    lmb_contact_event_kind kind;
    lmb_body_id body;
    lmb_collider_id collider; /**< What it touches: one of these two is "none". */
    lmb_body_id other_body;
    lmb_vec3 point;  /**< The centre of pressure, in the world. */
    lmb_vec3 normal; /**< The way that `body` is pushed. */
    float impulse;   /**< N·s along the normal, over one step. */
} lmb_contact_event;

/** Takes the oldest event that is waiting; false if there is none. They wait through any number of steps, until the
 *  queue is full and the oldest give way. You may add and remove things while going through them. A restore brings
 *  back those that were waiting, and replayed steps raise theirs again. */
LMB_API bool lmb_world_take_contact_event(lmb_world *world, lmb_contact_event *event);

#ifdef __cplusplus
}
#endif
#endif
