/* How spring bones are stored, and the stages of their step.
 *
 * Positions have the world's axes but are measured from the root, so that they stay precise far from the origin. */
#ifndef LMB_SOFT_SPRING_STATE_H
#define LMB_SOFT_SPRING_STATE_H

#include <limber/springs.h>

#include "base/check.h"
#include "soft/lists.h"
#include "soft/spring_frame.h"

/* A node that the springs depend on. Slots are sorted by level, the number of joints above them, and parents first. */
typedef struct lmb_spring_slot {
    uint32_t node, parent; /* The parent is a slot. */
    uint32_t bone;
} lmb_spring_slot;

/* What a bone carries from one step to the next. */
typedef struct lmb_swing {
    lmb_vec3 direction;               /* Zero while the bone has no length. */
    lmb_vec3 velocity;                /* Of the direction. Under VRM's rule, the tail's last stride instead. */
    lmb_vec3 target;                  /* The animated direction. Under VRM's rule, the tail instead. */
    lmb_vec3 anchor, anchor_velocity; /* Of the joint that its chain hangs from. */
    lmb_quat offsets[2];              /* From the animated rotation, in the parent's space: before and after a step. */
} lmb_swing;

typedef struct lmb_spring_bone {
    uint32_t joint, slot;
    uint32_t first;  /* The bone that its chain hangs from. */
    uint32_t center; /* A slot. */
    lmb_vec3 tail;
    float reach;      /* The longest way through this bone from the chain's root to a tip, in its own lengths. */
    float stiffening; /* Its frequency over the tip's. */
    float least_cosine;

    /* The rest lasts for one step. */
    lmb_vec3 head, rest;      /* Where it starts and points on its swinging parent, before its own swing. */
    lmb_vec3 animated_tail;   /* With no swing above it either. */
    lmb_vec3 unhindered;      /* Its direction before colliders, links and limits. */
    lmb_vec3 target_velocity; /* Of the animated direction. */
    lmb_vec3 anchor_shift;    /* In the world. */
    float length, radius;
} lmb_spring_bone;

/* A collider in place. A sphere is a capsule with no axis, and a plane's axis is its normal. */
typedef struct lmb_obstacle {
    lmb_vec3 start, axis;
    lmb_vec3 start_shift, axis_shift; /* In the world, over the last step. */
    float radius, inverse_axis_squared;
    bool is_plane, inside;
} lmb_obstacle;

typedef struct lmb_spring_thread {
    uint32_t bones[2];
    float slack; /* Its greatest length over its animated one. */
} lmb_spring_thread;

/* One step, and the pose that it ends at. */
typedef struct lmb_spring_stride {
    const lmb_transform *pose; /* For each slot. */
    lmb_spring_frame root;     /* With no translation. */
    lmb_vec3 origin;           /* Where the root is in the world. */
    lmb_vec3 shift;            /* How far it came in this step. */
    float seconds;
    float portion; /* Of a whole step. */
} lmb_spring_stride;

struct lmb_springs {
    lmb_arena arena;
    lmb_spring_rig rig; /* Its own copy. */
    lmb_vec3 gravity, wind;
    float step_seconds;

    uint32_t node_count, slot_count, bone_count, level_count;
    lmb_spring_slot *slots;
    lmb_spring_bone *bones;              /* In the order of their slots. */
    lmb_spring_thread *threads;          /* One for each link. */
    uint32_t *joint_bones;               /* `LMB_NONE` for a joint that a later one replaced. */
    uint32_t *level_slots, *level_bones; /* Where each level starts, and the last one ends. */
    lmb_buckets level_threads;           /* By the deeper end. */
    lmb_buckets slot_colliders;          /* Those fixed in the world come under `slot_count`. */

    /* For each slot. */
    lmb_transform *given, *incoming, *blended; /* The caller's last pose, the next, and one between them. */
    lmb_spring_frame *animated;
    lmb_transform given_root;
    lmb_vec3 pending_shift; /* How far the root has come since the last step. */
    double pending_seconds;

    /* All that a step changes lies in `state`, which holds no pointers. */
    void *state, *saved_state;
    size_t state_size;
    lmb_spring_frame *frames; /* For each slot, with the swing. */
    lmb_swing *swings;
    lmb_obstacle *obstacles;
};

static inline const lmb_spring_joint *lmb_spring_joint_of(const lmb_springs *springs, const lmb_spring_bone *bone) {
    return &springs->rig.joints[bone->joint];
}

static inline bool lmb_spring_follows_vrm(const lmb_springs *springs, uint32_t bone) {
    return lmb_spring_joint_of(springs, &springs->bones[bone])->rule == LMB_SPRING_VRM;
}

static inline lmb_vec3 lmb_spring_tip(const lmb_springs *springs, uint32_t bone) {
    return lmb_v3_add_scaled(springs->bones[bone].head, springs->swings[bone].direction, springs->bones[bone].length);
}

/* spring_skeleton.c: checks it, and gives its nodes in an order that has parents first. */
bool lmb_spring_skeleton_sort(const lmb_spring_skeleton *skeleton, lmb_arena *arena, const uint32_t **order,
                              lmb_error *error);
/* Names the node if a number is not finite. */
bool lmb_spring_check_transform(const lmb_transform *transform, uint32_t node, lmb_error *error);

/* spring_build.c: lays out everything but the state's values. */
bool lmb_springs_build(lmb_springs *springs, const lmb_spring_skeleton *skeleton, lmb_error *error);

/* spring_step.c */
void lmb_springs_advance(lmb_springs *springs, const lmb_spring_stride *stride);
void lmb_springs_settle(lmb_springs *springs, const lmb_spring_stride *stride);

/* spring_motion.c: each moves a bone's direction as if nothing were in its way, or takes up where it has ended. */
void lmb_spring_move(lmb_springs *springs, uint32_t index, lmb_vec3 target, const lmb_spring_stride *stride);
void lmb_spring_land(lmb_springs *springs, uint32_t index);
void lmb_spring_move_vrm(lmb_springs *springs, uint32_t index, const lmb_spring_stride *stride);
void lmb_spring_land_vrm(lmb_springs *springs, uint32_t index, bool at_rest);

/* spring_contacts.c */
void lmb_springs_place_colliders(lmb_springs *springs, uint32_t slot, const lmb_spring_stride *stride);
/* Places them all, as if they had not moved. */
void lmb_springs_still_colliders(lmb_springs *springs, const lmb_spring_stride *stride);
/* Holds a level's bones to their colliders, links and limits. */
void lmb_springs_constrain(lmb_springs *springs, uint32_t level);

#endif
