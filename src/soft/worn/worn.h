/* Cloth that hangs on a skeleton. It is an ordinary sheet, whose pins follow the skin and whose other particles are
 * leashed to it and kept out of the wearer. All that it remembers is a few poses: the rest is worked out from them. */
#ifndef LMB_SOFT_WORN_WORN_H
#define LMB_SOFT_WORN_WORN_H

#include <limber/skinned.h>

#include "soft/flesh/skin.h"
#include "soft/rules.h"

/* What a particle knows of the skin. */
typedef struct lmb_worn_particle {
    lmb_vec3 bound, outward; /* In the bind pose: its place, and its normal that points away from the wearer. */
    const lmb_influence *influences;
    uint32_t influence_count;
    float freedom;   /* From 0, which is pinned, to 1. */
    float clearance; /* From the wearer's surface at rest; negative inside. */
    bool hangs;      /* It is a pin unless the caller gives some. */
} lmb_worn_particle;

typedef struct lmb_worn_shape {
    lmb_worn_particle *particles;
    lmb_vec3 *vertices; /* At rest. */
    uint32_t vertex_count;
    float bulk; /* How far the vertices stand off the particles' sheet. */
    bool meets_nothing;
    float max_distance, backstop;
    lmb_mat4 *from_rest; /* Per joint: the inverse of its rest matrix. */
    lmb_mat4 *rest_joints;
    lmb_guard *guards;
    uint32_t guard_count;
} lmb_worn_shape;

typedef struct lmb_leash {
    uint32_t pin; /* The nearest along the cloth; `LMB_NONE` on a piece that has come free. */
    float length; /* To it, along the cloth. */
    /* For one step, and from the particle's position: */
    lmb_vec3 anchor, anchor_move; /* Its skinned place at the start, and how that moves. */
    lmb_vec3 outward;
    float tether, reach;
    float past_tether, past_reach, past_backstop; /* How far something else has pushed it beyond each. */
} lmb_leash;

typedef struct lmb_posed_guard {
    lmb_vec3 center, axes[3], half_extents;
    float radius;
} lmb_posed_guard;

typedef struct lmb_guard_state {
    lmb_posed_guard rest, from, to; /* The last two are at the ends of the step, relative to the origin. */
    lmb_posed_guard now;
    bool is_near;
} lmb_guard_state;

/* A particle, or the middle of a long edge, near a guard for one step. */
typedef struct lmb_guard_contact {
    uint32_t ends[2], guard;
    float least, least_rise; /* The gap that it keeps at the start, and how much more at the end. */
    float distance;
    lmb_vec3 home, home_normal; /* Where it was modelled, in the guard's axes. */
    float hollow;               /* How far it may sink there. */
    lmb_vec3 carried;           /* How far the guard's surface there moves in a substep. */
} lmb_guard_contact;

/* The poses at the start and the end of the last step, and at the end of the next. */
enum { LMB_POSE_BEFORE, LMB_POSE_NOW, LMB_POSE_NEXT, LMB_POSES };

typedef struct lmb_worn_place {
    lmb_vec3 position; /* Relative to the origin. */
    lmb_quat rotation;
} lmb_worn_place;

typedef struct lmb_worn {
    const uint32_t *whole_particle, *whole_vertex; /* NULL until it tears. */
    bool is_posed;
    lmb_worn_place places[LMB_POSES];
    lmb_mat4 *joints[LMB_POSES];
    lmb_vec3 *skinned[LMB_POSES]; /* Per particle, in the body's space. */
    lmb_leash *leashes;

    lmb_guard *guards;
    lmb_guard_state *guard_states;
    uint32_t guard_count, guard_capacity;
    bool guards_fitted;
    uint32_t (*probes)[2], probe_count;
    lmb_guard_contact *contacts;
    uint32_t contact_count;

    /* For one step: */
    float easing;      /* How much of an overlap, or of a distance past a limit, is undone. */
    float speed_limit; /* What two limits fight over would otherwise gain speed from each. */

    struct lmb_worn_output *output; /* Per particle. */
} lmb_worn;

extern const lmb_soft_rules lmb_worn_rules;

static inline const lmb_worn_particle *lmb_worn_particle_of(const lmb_body *body, uint32_t particle) {
    const lmb_worn *worn = body->own;
    const lmb_worn_shape *shape = body->shape->own;
    return &shape->particles[worn->whole_particle ? worn->whole_particle[particle] : particle];
}

static inline lmb_vec3 lmb_worn_placed(const lmb_worn_place *place, lmb_vec3 point) {
    return lmb_v3_add(place->position, lmb_quat_rotate(place->rotation, point));
}

static inline lmb_vec3 lmb_worn_between(lmb_vec3 from, lmb_vec3 to, float share) {
    return lmb_v3_add_scaled(from, lmb_v3_sub(to, from), share);
}

/* body.c: whether that pose makes the cloth a mirror image of its rest shape. */
bool lmb_worn_is_mirrored(const lmb_body *body, int pose);

/* shape.c */
bool lmb_worn_build(lmb_rest_shape *shape, const lmb_soft_skin *skin, lmb_embedding *embedding, lmb_arena *scratch,
                    lmb_error *error);
/* The blend of the particle's joints. */
lmb_mat4 lmb_worn_matrix(const lmb_worn_particle *particle, const lmb_mat4 *joints);

/* fit.c: solids that together hold the wearer's surface. */
bool lmb_fit_guards(lmb_rest_shape *shape, const lmb_joined_parts *wearer, lmb_arena *scratch, lmb_error *error);

/* hang.c: sets each particle's `clearance`, `hangs` and `outward`, the last in the rest pose. */
bool lmb_worn_hang(lmb_rest_shape *shape, const lmb_joined_parts *wearer, lmb_arena *scratch, lmb_error *error);

/* leash.c */
bool lmb_leashes_create(lmb_body *body, lmb_error *error);
void lmb_leashes_start(lmb_body *body);
/* `share` is how much of the step has gone by the end of this substep. */
void lmb_leashes_solve(lmb_body *body, float share, lmb_team *team);
void lmb_leashes_finish(lmb_body *body);

/* guards.c */
bool lmb_guards_create(lmb_body *body, const lmb_guard *guards, uint32_t count, lmb_error *error);
void lmb_guards_start(lmb_body *body);
void lmb_guards_solve(lmb_body *body, float share);

/* offsets.c */
bool lmb_worn_output_create(lmb_body *body, lmb_error *error);
void lmb_worn_add_offsets(lmb_body *body, float blend, const lmb_vertex_streams *parts);

#endif
