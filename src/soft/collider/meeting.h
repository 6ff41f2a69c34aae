/* What one body keeps while it meets colliders.
 *
 * Through a step, contacts work in the frame of each collider as the step began, so its shape stands still and its
 * motion is taken out of the points. The body has its own copy of that motion, and of a share of the collider's mass.
 * Nothing is written to the collider until the step ends, when the bodies' impulses are added in their order. */
#ifndef LMB_SOFT_COLLIDER_MEETING_H
#define LMB_SOFT_COLLIDER_MEETING_H

#include "base/placement.h"
#include "soft/body.h"
#include "soft/collider/triangles.h"

/* What one thing has done to a body in this step. */
typedef struct lmb_tally {
    float pressure;         /* The impulses along the normals. */
    lmb_vec3 point, normal; /* Sums, weighted by those. The point is relative to the body's origin. */
    lmb_impulse given;      /* To a collider. */
    float highest, lowest;  /* Of the normals' upward parts. */
} lmb_tally;

/* How a collider has moved 16 particles in this step. */
typedef struct lmb_push_row {
    float moves[3 * LMB_GROUP], pushed[LMB_GROUP];
} lmb_push_row;

/* A collider that the body could reach in this step. */
typedef struct lmb_near {
    const lmb_solid *solid;
    uint32_t index;
    float distance;
    lmb_vec3
        center;     /* From the body's origin to where points are measured from: `lmb_solid_center`, or 0 for a mesh. */
    lmb_vec3 pivot; /* From `center` to its position. */
    lmb_facet_view view;
    float friction;
    float escape, easing; /* In a substep, what is inside comes out by no more than that length, or that share. */
    float speed;          /* Of its fastest part near the body. */
    lmb_push_row *rows;   /* If set, the wide kernel meets it, and it has no contacts. */

    bool moves;
    float share;              /* Of its mass. */
    float inverse_mass;       /* Of that share. */
    lmb_vec3 inverse_inertia; /* Likewise, in its own axes. */
    lmb_vec3 velocity, spin;
    lmb_vec3 acceleration, spin_rate; /* By which the other bodies are expected to move it. */
    lmb_vec3 shift, swept;            /* Since the step began: how far it has moved, and the sum of its small turns. */
    lmb_quat turn;   /* None for a ball, which may spin too fast to follow, and only friction could tell. */
    float rim_lever; /* For a ball, its radius × the substep; otherwise 0. */
    lmb_tally tally;
} lmb_near;

/* What a contact has done, over the step. Moves are those of the body's point. */
typedef struct lmb_effect {
    lmb_vec3 moved, normal;
    float pushed;
} lmb_effect;

/* A probe, or a particle of a shape that has none, near a collider. */
typedef struct lmb_point_contact {
    uint32_t point, near;
    lmb_vec3 start;  /* As the step began, relative to the collider's `center`. */
    lmb_vec3 anchor; /* The shift that friction holds it at. It is always on the proper side of the collider. */
    float mass;      /* That a push on the point meets. */
    float debt;      /* How deep it began in a mesh, which it is eased out of. */
    lmb_effect effect;
} lmb_point_contact;

/* A face of the body, near a collider that could slip between its corners. */
typedef struct lmb_face_contact {
    uint32_t face, near;
    lmb_vec3 starts[3], anchors[3]; /* Of its corners, as for a point. */
    lmb_vec3 ends[3];               /* The next anchors. */
    lmb_vec3 tip;                   /* The corner of the collider that it meets, unless it meets the whole. */
    bool whole;
    lmb_vec3 weights;  /* Of the corners, where it is nearest. */
    lmb_effect effect; /* As impulses × the substep. */
} lmb_face_contact;

typedef struct lmb_note {
    const lmb_body *other;
    lmb_tally tally;
} lmb_note;

enum { LMB_MOST_NOTES = 32 };

typedef struct lmb_meeting_room {
    uint32_t near, points, patches, faces, row_sets, groups;
} lmb_meeting_room;

typedef struct lmb_meeting {
    const lmb_world *world;
    lmb_body_id id;
    lmb_vec3 up;
    bool stepped;       /* The tallies are this step's. */
    bool disturbed;     /* A collider near it moves in this step, or has just been put there. */
    bool supported;     /* From below. */
    float longest_side; /* Of a face at rest. */

    lmb_meeting_room room;
    lmb_near *near; /* The body's `near_count`, in the world's order. */
    lmb_point_contact *points;
    lmb_facet_patch *patches; /* One for each of those, in a world with meshes. */
    lmb_face_contact *faces;
    lmb_push_row *rows;
    uint32_t point_count, face_count;
    lmb_note notes[LMB_MOST_NOTES];
    uint32_t note_count;
} lmb_meeting;

/* near.c */

/* How far the body could go in a step. */
float lmb_body_reach(const lmb_body *body, float speed, float seconds);
/* Lists the colliders that come within `reach` of that box, which is relative to the origin. */
void lmb_find_near(lmb_body *body, lmb_bounds box, float reach);
/* Carries a collider on by a substep. */
void lmb_near_advance(lmb_near *near, float seconds);
/* The way out of the collider, where it is now, from a point relative to the body's origin. A mesh has no inside, and
 * is infinitely far beyond `reach`. */
lmb_vec3 lmb_near_normal(const lmb_near *near, lmb_vec3 point, float reach, float *distance);
/* Of its material at a point relative to the body's origin. */
lmb_vec3 lmb_near_velocity(const lmb_near *near, lmb_vec3 point);
/* For a collider with a mass. Closes `gap` between it and a body's point of that inverse mass, which is `at` from its
 * `center`. Returns the impulse × `seconds` that the point is to get, in the world's axes. */
lmb_vec3 lmb_near_yield(lmb_near *near, lmb_vec3 at, lmb_vec3 gap, float mobility, float seconds);
/* Gives it the opposite of an impulse that the body got, at a point relative to the body's origin. */
void lmb_near_recoil(lmb_near *near, lmb_vec3 point, lmb_vec3 impulse);

/* faces.c */

uint32_t lmb_body_face_count(const lmb_body *body);
float lmb_body_longest_side(const lmb_body *body);
/* Whether it is small enough to slip between the body's points. */
bool lmb_faces_must_meet(const lmb_body *body, const lmb_solid *solid);
void lmb_faces_start(lmb_body *body, float reach);
void lmb_faces_solve(lmb_body *body);
void lmb_faces_finish(lmb_body *body);

/* `points` is NULL where they are the particles. */
static inline lmb_embedding lmb_point_of(const lmb_embedding *points, uint32_t i) {
    return points ? points[i] : (lmb_embedding){{i, i, i, i}, {1, 0, 0, 0}};
}

/* Gives a point an impulse × the substep. */
static inline void lmb_shove_point(lmb_body *body, const lmb_embedding *point, lmb_vec3 way, float amount) {
    for (int c = 0; c < 4; c++) {
        lmb_vec4 *corner = &body->shifts[point->particles[c]];
        *corner =
            lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*corner), way, point->weights[c] * corner->w * amount), corner->w);
    }
}

/* The change that a turn makes to `v`, which keeps its precision however far `v` reaches. */
static inline lmb_vec3 lmb_turn_change(lmb_quat turn, lmb_vec3 v) {
    lmb_vec3 axis = {turn.x, turn.y, turn.z}, twice = lmb_v3_scale(lmb_v3_cross(axis, v), 2);
    return lmb_v3_add_scaled(lmb_v3_cross(axis, twice), twice, turn.w);
}

/* The shift of a point that began at `start`, as the collider sees it. */
static inline lmb_vec3 lmb_near_sees(const lmb_near *near, lmb_vec3 start, lmb_vec3 shift) {
    if (!near->moves) return shift;
    shift = lmb_v3_sub(shift, near->shift);
    lmb_vec3 arm = lmb_v3_add(lmb_v3_sub(start, near->pivot), shift);
    return lmb_v3_add(shift, lmb_turn_change(lmb_quat_conjugate(near->turn), arm));
}

/* From a direction in the collider's frame to the world's. */
static inline lmb_vec3 lmb_near_turned(const lmb_near *near, lmb_vec3 way) {
    return near->moves ? lmb_v3_add(way, lmb_turn_change(near->turn, way)) : way;
}

static inline void lmb_tally_add(lmb_tally *tally, lmb_vec3 up, lmb_vec3 point, lmb_vec3 normal, float impulse) {
    tally->pressure += impulse;
    tally->point = lmb_v3_add_scaled(tally->point, point, impulse);
    tally->normal = lmb_v3_add_scaled(tally->normal, normal, impulse);
    tally->highest = lmb_max(tally->highest, lmb_v3_dot(normal, up));
    tally->lowest = lmb_min(tally->lowest, lmb_v3_dot(normal, up));
}

/* Tallies what a contact did at a point relative to the body's origin. Its moves × `scale` are impulses. */
void lmb_near_record(const lmb_body *body, lmb_near *near, lmb_vec3 point, const lmb_effect *effect, float scale);

static inline float lmb_near_escape(const lmb_near *near, float depth) {
    return lmb_min(near->escape, near->easing * depth);
}

/* The move of a point that has come `moved` since it was last solved and is now `depth` deep, and its part `*push`
 * along the normal. */
static inline lmb_vec3 lmb_contact_correction(const lmb_near *near, lmb_vec3 moved, lmb_vec3 normal, float depth,
                                              float *push) {
    float rise = lmb_v3_dot(moved, normal);
    *push = lmb_min(depth, lmb_max(lmb_near_escape(near, depth) - rise, 0));
    lmb_vec3 slip = lmb_v3_add_scaled(moved, normal, -rise);
    if (near->rim_lever > 0) slip = lmb_v3_add_scaled(slip, lmb_v3_cross(near->spin, normal), -near->rim_lever);
    float grip = near->friction * *push, slipped = lmb_v3_dot(slip, slip);
    return lmb_v3_add_scaled(lmb_v3_scale(normal, *push), slip, slipped > grip * grip ? -grip / sqrtf(slipped) : -1);
}

#endif
