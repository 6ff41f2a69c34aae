/* How spring bones are stored, and the stages of their step.
 *
 * Positions have the world's axes but are measured from the root, so that they stay precise far from the origin. */
#ifndef LMB_SOFT_SPRING_STATE_H
#define LMB_SOFT_SPRING_STATE_H

#include <limber/springs.h>

#include "base/check.h"
#include "base/cpu.h"
#include "soft/lists.h"
#include "soft/spring_frame.h"
#include "soft/spring_records.h"

/* A node that the springs depend on. Slots are sorted by level, the number of joints above them, and parents first. */
typedef struct lmb_spring_slot {
    uint32_t node, parent; /* The parent is a slot. The root stands at `slot_count`. */
    uint32_t bone;         /* Counted in lanes. */
} lmb_spring_slot;

/* What one lane of a pack refers to. Lanes past the end of a level repeat its last bone, and so come to the same. */
typedef struct lmb_spring_seat {
    uint32_t joint, node;
    uint32_t slot, parent;
    uint32_t first, center; /* The slots that its chain hangs from, and whose motion causes no swing. */
    uint8_t next_party;     /* The next lane that starts a `party`, or the pack's width. */
    bool is_linked;
} lmb_spring_seat;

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

/* A linked bone, copied out of its pack. */
typedef struct lmb_link_end {
    lmb_vec3 head, direction, animated_tail, anchor_shift;
    float length, radius;
} lmb_link_end;

/* One step, and the pose that it ends at. */
typedef struct lmb_spring_stride {
    const lmb_transform *pose; /* For each slot. */
    lmb_spring_frame root;     /* With no translation. */
    lmb_vec3 origin;           /* Where the root is in the world. */
    lmb_vec3 shift;            /* How far it came in this step. */
    float seconds;
    float portion; /* Of a whole step. */
} lmb_spring_stride;

/* A stage of the step, for all the packs of one level. */
typedef void lmb_spring_phase(lmb_springs *springs, uint32_t level, const lmb_spring_stride *stride);

typedef struct lmb_spring_pose_kernels {
    uint32_t lanes;
    /* Whether a pose is finite, with unit rotations. It has `LMB_GROUP` spare transforms after it, which are. */
    bool (*is_clean)(const lmb_transform *pose, uint32_t count);
    lmb_spring_phase *place; /* On their parents, with no swing of their own. */
    lmb_spring_phase *turn;  /* To their directions. */
    void (*apply)(const lmb_springs *springs, float fraction, lmb_transform *transforms);
} lmb_spring_pose_kernels;

typedef struct lmb_spring_motion_kernels {
    lmb_spring_phase *move; /* As if nothing were in the way. A bone with no direction comes to rest. */
    lmb_spring_phase *land; /* Takes up where they have ended. */
} lmb_spring_motion_kernels;

typedef struct lmb_spring_contact_kernels {
    lmb_spring_phase *constrain; /* To their colliders and limits. */
} lmb_spring_contact_kernels;

LMB_DECLARE_PER_SIMD(lmb_spring_pose_kernels, lmb_spring_pose_kernels);
LMB_DECLARE_PER_SIMD(lmb_spring_motion_kernels, lmb_spring_motion_kernels);
LMB_DECLARE_PER_SIMD(lmb_spring_contact_kernels, lmb_spring_contact_kernels);

struct lmb_springs {
    lmb_arena arena;
    lmb_spring_rig rig; /* Its own copy. */
    lmb_vec3 gravity, wind;
    float step_seconds;
    const lmb_spring_pose_kernels *pose;
    const lmb_spring_motion_kernels *motion;
    const lmb_spring_contact_kernels *contact;
    bool track_animation; /* It has links or physical bones, which go by the pose with no swing in it. */
    bool centers_swing;   /* Some joint's centre is a joint. */

    uint32_t node_count, slot_count, bone_count, level_count;
    lmb_spring_slot *slots;
    lmb_spring_seat *seats;         /* For each bone, in the order of their slots. */
    lmb_spring_bone *bones;         /* In packs. */
    lmb_spring_work *work;          /* In packs, for the widest level. */
    lmb_link_end *ends;             /* For each bone, if there are links. */
    lmb_spring_thread *threads;     /* One for each link. */
    uint32_t *joint_bones;          /* `LMB_NONE` for a joint that a later one replaced. */
    uint32_t *level_bones;          /* Where each level starts, and the last one ends. */
    lmb_buckets level_plain_slots;  /* Those that are not bones. */
    lmb_buckets level_threads;      /* By the deeper end. */
    lmb_buckets level_colliders[2]; /* Those on plain slots or in the world, and those on bones. */
    uint32_t *collider_slots;       /* `LMB_NONE` in the world. */

    /* For each slot. */
    lmb_transform *given, *incoming, *blended; /* The caller's last pose, the next, and one between them. */
    lmb_spring_frame *animated;
    lmb_transform given_root;
    lmb_vec3 pending_shift; /* How far the root has come since the last step. */
    double pending_seconds;

    /* All that a step changes lies in `state`, which holds no pointers. */
    void *state, *saved_state;
    size_t state_size;
    lmb_swing *swings;        /* In packs. */
    lmb_spring_frame *frames; /* For each slot, with the swing. */
    lmb_obstacle *obstacles;
};

static inline const lmb_spring_joint *lmb_spring_joint_of(const lmb_springs *springs, uint32_t bone) {
    return &springs->rig.joints[springs->seats[bone].joint];
}

static inline bool lmb_spring_follows_vrm(const lmb_springs *springs, uint32_t bone) {
    return lmb_spring_joint_of(springs, bone)->rule == LMB_SPRING_VRM;
}

static inline uint32_t lmb_spring_obstacle_count(const lmb_springs *springs, const lmb_spring_joint *joint) {
    return joint->picks_colliders ? joint->pick_count : springs->rig.collider_count;
}

static inline const lmb_obstacle *lmb_spring_obstacle(const lmb_springs *springs, const lmb_spring_joint *joint,
                                                      uint32_t i) {
    return &springs->obstacles[joint->picks_colliders ? springs->rig.picks[joint->first_pick + i] : i];
}

/* spring_packs.c: copying a bone's record of `size` bytes out of packs, and into them and every lane that repeats it.
 */
void lmb_spring_read(const lmb_springs *springs, const void *packs, uint32_t bone, void *record, size_t size);
void lmb_spring_write(const lmb_springs *springs, void *packs, uint32_t bone, const void *record, size_t size);
/* Takes the widest kernels that levels of these numbers of bones would mostly fill. All give the same bits. */
void lmb_springs_pick_kernels(lmb_springs *springs, const uint32_t *level_sizes);
/* Sorts the lanes of each pack into parties. */
void lmb_springs_form_parties(lmb_springs *springs);

/* spring_skeleton.c: checks it, and gives its nodes in an order that has parents first. */
bool lmb_spring_skeleton_sort(const lmb_spring_skeleton *skeleton, lmb_arena *arena, const uint32_t **order,
                              lmb_error *error);
/* Names the node if a number is not finite. */
bool lmb_spring_check_transform(const lmb_transform *transform, uint32_t node, lmb_error *error);

/* spring_build.c: lays out everything but the state's values and the bones' settings. */
bool lmb_springs_build(lmb_springs *springs, const lmb_spring_skeleton *skeleton, lmb_error *error);

/* spring_step.c */
void lmb_springs_advance(lmb_springs *springs, const lmb_spring_stride *stride);
void lmb_springs_settle(lmb_springs *springs, const lmb_spring_stride *stride);
/* Places them all, as if they had not moved. */
void lmb_springs_still_colliders(lmb_springs *springs, const lmb_spring_stride *stride);

/* spring_links.c */
void lmb_springs_solve_links(lmb_springs *springs, uint32_t level);
/* Copies the level's linked bones to `ends`. */
void lmb_springs_take_ends(lmb_springs *springs, uint32_t level);

#endif
