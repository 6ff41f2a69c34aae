/* What a body keeps for meeting other bodies. */
#ifndef LMB_SOFT_ISLAND_MEMBER_H
#define LMB_SOFT_ISLAND_MEMBER_H

#include "base/archive.h"
#include "soft/island/pose.h"
#include "soft/rules.h"

/* A point and a face of a cage ride on 4 + 12 particles, and two ridges on 8 + 8. */
enum { LMB_MOST_TERMS = 16 };

typedef struct lmb_term {
    uint32_t particle;
    float weight;
} lmb_term;

/* A contact between two bodies. Their parting is the weighted sum of the terms' shifts, and the distance between them
 * is `gap` + `normal` · parting. */
typedef struct lmb_encounter {
    lmb_body *other;
    lmb_vec3 normal; /* The way that the owner is pushed. */
    float gap;
    lmb_vec3 anchor; /* The parting that friction holds it at. */
    float mass, friction;
    float escape;       /* The most that it eases an overlap in a substep. */
    float longest_push; /* In a substep. */
    float pushed;       /* Metres, so far. */
    uint32_t key;       /* The same from step to step, and never 0. */
    bool buried;        /* So deep that its own normal means little. */
    uint8_t own_count, count;
    lmb_term terms[LMB_MOST_TERMS]; /* The owner's sum to 1, and then the other's to -1. */
} lmb_encounter;

/* From an encounter to its anchor, carried over so that it cannot creep. */
typedef struct lmb_stray {
    uint32_t key;
    lmb_vec3 way;
} lmb_stray;

typedef struct lmb_member {
    lmb_arena arena;

    /* These carry over from step to step. */
    uint32_t next_sleeper; /* The bodies that fell asleep together make a ring of slots. `LMB_NONE` once it is up. */
    bool touched;          /* By another body, in the last step. */
    lmb_stray *strays;     /* A hash table. NULL until there is a hull in the world, as `encounters` is. */
    uint32_t stray_count, stray_capacity;
    uint32_t stray_mask; /* Keys fall in only as much of it as they need, which stays in the cache. */

    /* The rest is for one step. */
    uint32_t slot;
    lmb_body **neighbors; /* Those that it could reach. */
    uint32_t neighbor_count;
    float fastest_neighbor;

    /* As of the last look. */
    lmb_hull_pose hull, facade;
    lmb_bounds extent; /* Of their places. */
    bool fitted;       /* They are up to their places, which waits for a neighbour to come near. */
    lmb_vec3 mean_velocity;
    float stir; /* No particle's velocity is further than this from the mean. */
    uint32_t next_look;
    bool looked_at;
    uint64_t met;    /* A bit for each of its first 64 neighbours, if it has encounters with that one. */
    uint64_t colors; /* A bit for each in which it is written to, as soft/island/turns.h has them. */
    uint32_t own_color;

    lmb_encounter *encounters;
    uint32_t encounter_count, encounter_capacity;
    float widest_gap; /* That there is room for. */

    /* For a kind that takes its own step: the impulses on it, and their sizes' moment and sum. */
    lmb_vec3 blow, blow_moment;
    float blow_size;
} lmb_member;

/* Sets the body's `member`, which must be destroyed even if this fails. */
bool lmb_member_create(lmb_body *body, lmb_error *error);
/* Takes the room for encounters, unless it has it. */
bool lmb_member_reserve(lmb_member *member, lmb_error *error);
void lmb_member_destroy(lmb_body *body);
void lmb_member_archive(lmb_body *body, lmb_archive *archive);

/* Readies the table for that many. */
void lmb_strays_clear(lmb_member *member, uint32_t coming);
/* One that finds the table full is dropped. */
void lmb_strays_put(lmb_member *member, lmb_stray stray);
lmb_vec3 lmb_strays_get(const lmb_member *member, uint32_t key);

/* Takes a point relative to one body's origin to the other's. */
static inline lmb_vec3 lmb_origin_offset(const lmb_body *from, const lmb_body *to) {
    return lmb_body_from_origin(to, from->origin);
}

static inline bool lmb_meets_itself(const lmb_body *body) {
    const lmb_rest_shape *shape = body->shape;
    return body->self_collision && shape->hull && shape->hull->form == LMB_HULL_SOLID && shape->volume > 0;
}

#endif
