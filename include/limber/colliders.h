/* The solids that soft bodies meet. */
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
    LMB_COLLIDER_BOX
} lmb_collider_shape;

/** A fixed solid. All zeros is a floor at y = 0. */
typedef struct lmb_collider_desc {
    lmb_collider_shape shape;
    lmb_vec3 position;     /**< Its centre, or a point on the plane. */
    lmb_quat rotation;     /**< It turns a plane's normal too. */
    lmb_vec3 normal;       /**< Of a plane, pointing out of the solid. All zeros means up. */
    float radius;          /**< Required for a sphere or capsule. It rounds a box, which grows by as much. */
    float half_height;     /**< From a capsule's centre to either cap's, along its own y. */
    lmb_vec3 half_extents; /**< Required for a box. */
    float friction;        /**< 0 means 0.6. */
} lmb_collider_desc;

/** `id` may be NULL, here and in every call that adds something. */
LMB_API bool lmb_world_add_collider(lmb_world *world, const lmb_collider_desc *desc, lmb_collider_id *id,
                                    lmb_error *error);
LMB_API void lmb_world_remove_collider(lmb_world *world, lmb_collider_id id);
/** The collider after `id`, starting from "none" and ending with it. */
LMB_API lmb_collider_id lmb_world_next_collider(const lmb_world *world, lmb_collider_id id);
/** Its desc with the defaults filled in, or NULL if the id is stale. Valid until a collider is added or removed. */
LMB_API const lmb_collider_desc *lmb_collider_data(const lmb_world *world, lmb_collider_id id);

#ifdef __cplusplus
}
#endif
#endif
