/* A rig's spring joints, colliders and links, as plain data over node indices. <limber/springs.h> moves them. */
#ifndef LIMBER_SPRING_RIG_H
#define LIMBER_SPRING_RIG_H

#include <limber/math.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zeros is a lively tail. A chain moves alike however many bones it is cut into. */
typedef struct lmb_spring_settings {
    float frequency;     /**< Hertz, at the chain's tip; bones nearer its root are stiffer. 0 means 1.4. */
    float damping_ratio; /**< 1 just fails to overshoot. 0 means 0.25. */
    /** The share of gravity that it feels. 0 means 1 or, if the frequency is 0 too, no more than bends it by 6°. */
    float gravity_scale;
    float air_drag;  /**< Acceleration for each m/s of air that passes the chain's root. 0 means 1.5. */
    float max_angle; /**< Radians that the bone may turn from its animated place on its parent. 0 means any. */
    float radius;    /**< Of the ball at the bone's tail that meets colliders, in its node's space. */
    float softness;  /**< Divides the stiffness, if the frequency was left to default. 0 means 1. */
} lmb_spring_settings;

/** VRM's settings. Every value means itself. They act once a step, so they are tuned for steps of 1/60 s. */
typedef struct lmb_vrm_spring {
    float stiffness;  /**< Towards the animated direction, in the root's units a second. */
    float drag_force; /**< The share of its velocity that the tail loses in a step. */
    lmb_vec3 gravity; /**< `gravityDir` × `gravityPower`, along the world's axes. */
    uint32_t center;  /**< The node whose motion causes no swing, or `LMB_NONE`. */
} lmb_vrm_spring;

typedef enum lmb_spring_rule {
    LMB_SPRING_PHYSICAL,
    LMB_SPRING_VRM /**< Moves by `vrm`. Of its `settings`, only `max_angle` and `radius` count. */
} lmb_spring_rule;

/** A node that swings. With the joints beneath it, it forms a chain, which may branch. */
typedef struct lmb_spring_joint {
    uint32_t node;
    lmb_vec3 tail; /**< The bone's far end, in the node's space. A bone of no length just follows its parent. */
    lmb_spring_settings settings;
    lmb_spring_rule rule;
    lmb_vrm_spring vrm;
    bool picks_colliders; /**< It meets only those in this stretch of the rig's `picks`, and not all. */
    uint32_t first_pick, pick_count;
} lmb_spring_joint;

typedef enum lmb_spring_shape { LMB_SPRING_SPHERE, LMB_SPRING_CAPSULE, LMB_SPRING_PLANE } lmb_spring_shape;

/** Given in its node's space. Under uneven scale, a radius grows by the root mean square of the three. */
typedef struct lmb_spring_collider {
    uint32_t node; /**< `LMB_NONE` fixes it in the world. */
    lmb_spring_shape shape;
    lmb_vec3 position; /**< A sphere's centre, one end of a capsule's axis, or a point on a plane. */
    lmb_vec3 end;      /**< The other end of a capsule's axis. */
    lmb_vec3 normal;   /**< Of a plane, pointing out of the solid. All zeros means +y. */
    float radius;
    bool inside; /**< A sphere or capsule keeps tails in, and not out. */
} lmb_spring_collider;

/** A thread between the tails of two joints, as round a skirt. It meets the colliders that either joint meets. */
typedef struct lmb_spring_link {
    uint32_t nodes[2]; /**< Each has a joint. */
    float stretch;     /**< The share by which it may outgrow its animated length. 0 means 0.2. */
} lmb_spring_link;

typedef struct lmb_spring_rig {
    const lmb_spring_joint *joints; /**< In any order. Of several on one node, the last counts. */
    const lmb_spring_collider *colliders;
    const lmb_spring_link *links;
    const uint32_t *picks; /**< Indices of colliders. */
    uint32_t joint_count, collider_count, link_count, pick_count;
} lmb_spring_rig;

#ifdef __cplusplus
}
#endif
#endif
