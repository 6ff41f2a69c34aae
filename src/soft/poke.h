/* The poke body. Each particle is a damped oscillator about its rest place, on its own, in the space of the shape. On
 * top of that the whole surface swells along its normals, by the one distance that restores its volume. */
#ifndef LMB_SOFT_POKE_H
#define LMB_SOFT_POKE_H

#include "soft/fans.h"
#include "soft/rules.h"

/* Of the size. A dent has a long skirt, so this is wider than other bodies take. */
#define LMB_POKE_RADIUS 0.35f

/* Groups of particles in one piece of work. It is fixed, so that sums come out the same on any number of threads. */
enum { LMB_POKE_CHUNK = 32 };

/* Each is 16 x, then 16 y and z. */
typedef struct lmb_poke_motion {
    float offset[3 * LMB_GROUP], rate[3 * LMB_GROUP];
} lmb_poke_motion;

typedef struct lmb_poke_rest {
    float place[3 * LMB_GROUP];  /* From the middle of the shape. */
    float normal[3 * LMB_GROUP]; /* Zero for a pin, or if the shape encloses nothing. */
    float spread[3 * LMB_GROUP]; /* The volume's gradient, were the normals the positions. */
} lmb_poke_rest;

typedef struct lmb_poke_sums {
    double volume[3]; /* 18 × the volume after swelling by s is [0] + 3 [1] s + 3 [2] s² + `cubic` s³. */
    float peak;       /* The largest squared amplitude. */
} lmb_poke_sums;

typedef struct lmb_poke_state {
    lmb_quat rotation; /* These two placed the particles; `middle` is relative to the origin. */
    lmb_vec3 middle;
    lmb_vec3 grabbed; /* Where the hand took hold, from the middle of the shape. */
    float swell;
    uint32_t steps_awake; /* That are left, unless it is still moving. */
    lmb_poke_motion groups[];
} lmb_poke_state;

typedef struct lmb_poke {
    lmb_poke_rest *rest;
    lmb_poke_sums *sums; /* Per chunk. */
    uint32_t chunk_count;
    double rest_volume, cubic;
    float deepest;
    float advance[2][2]; /* Takes an offset and its rate one step on. */
} lmb_poke;

/* These take the body, and ranges of chunks. */
typedef struct lmb_poke_kernels {
    lmb_range_task *advance; /* It finds the peaks. */
    lmb_range_task *locate;  /* Puts the unswollen surface in `scratch`, where the gas kernels measure it. */
    lmb_range_task *weigh;   /* After them, it finds the volumes. */
    lmb_range_task *place;   /* Writes positions, last positions and velocities. */
} lmb_poke_kernels;

LMB_DECLARE_PER_SIMD(lmb_poke_kernels, lmb_poke_kernels);

extern const lmb_soft_rules lmb_poke_rules;

/* Particle `i`'s vector, from the rows of its own group. */
static inline lmb_vec3 lmb_rows_get(const float *rows, uint32_t i) {
    rows += i % LMB_GROUP;
    return lmb_v3(rows[0], rows[LMB_GROUP], rows[LMB_GROUP + LMB_GROUP]);
}

static inline void lmb_rows_set(float *rows, uint32_t i, lmb_vec3 v) {
    rows += i % LMB_GROUP;
    rows[0] = v.x, rows[LMB_GROUP] = v.y, rows[LMB_GROUP + LMB_GROUP] = v.z;
}

static inline void lmb_rows_add(float *rows, uint32_t i, lmb_vec3 v, float scale) {
    lmb_rows_set(rows, i, lmb_v3_add_scaled(lmb_rows_get(rows, i), v, scale));
}

static inline lmb_frame lmb_frame_of(lmb_quat q) {
    return (lmb_frame){lmb_quat_rotate(q, lmb_v3(1, 0, 0)), lmb_quat_rotate(q, lmb_v3(0, 1, 0)),
                       lmb_quat_rotate(q, lmb_v3(0, 0, 1))};
}

/* One step to show a change, and one to leave the last positions the same. */
static inline void lmb_poke_wake(lmb_body *body) { ((lmb_poke_state *)body->state)->steps_awake = 2; }

/* Sets `rotation` and `middle` from where the pins have been sent. */
void lmb_poke_take_place(lmb_body *body);

/* The hooks that dent it. */
void lmb_poke_push(lmb_body *body, lmb_touch at, lmb_vec3 velocity);
void lmb_poke_grab(lmb_body *body, lmb_touch at);
void lmb_poke_adopt_particles(lmb_body *body);

/* In a step, once the particles have advanced. */
void lmb_poke_follow_hand(lmb_body *body);
/* True if any collider pressed on it. */
bool lmb_poke_meet_solids(lmb_body *body, lmb_vec3 last_middle, lmb_quat last_rotation);

#endif
