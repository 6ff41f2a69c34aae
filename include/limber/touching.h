/* Contact events: when a body starts and stops touching a collider or another body. */
#ifndef LIMBER_TOUCHING_H
#define LIMBER_TOUCHING_H

#include <limber/colliders.h>

#ifdef __cplusplus
extern "C" {
#endif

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
 *  queue is full and the oldest give way. You may add and remove things while going through them. */
LMB_API bool lmb_world_take_contact_event(lmb_world *world, lmb_contact_event *event);

#ifdef __cplusplus
}
#endif
#endif
