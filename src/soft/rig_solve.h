#ifndef LMB_SOFT_RIG_SOLVE_H
#define LMB_SOFT_RIG_SOLVE_H

#include "soft/rig_shape.h"

/* What a rig's body works with. Nothing here outlasts a step but what follows from its shape, pins and material. */
typedef struct lmb_rig_work {
    /* Per particle: its say in where the whole is, summing to 1, and its rest place from their weighted mean. */
    float *weights;
    lmb_vec3 *arms;
    lmb_vec3 *places, *gaps; /* Per particle. */
    lmb_quat *turns, whole_turn;
    uint32_t main_limb; /* The one with the most say. */
    float gain;         /* (2π × frequency × substep)² */
    /* Seconds ahead that the springs look, which damps them. A joint's add to the whole's. */
    float whole_lead, joint_lead;
    bool warned;
} lmb_rig_work;

/* The body's `state`: how firmly it stands, and how far it has turned from where that holds it, × its inertia ÷ mass.
 */
typedef struct lmb_rig_footing {
    float hold; /* The largest moment ÷ the mass × substep². */
    lmb_vec3 lean;
} lmb_rig_footing;

void lmb_rig_start(const lmb_world *world, lmb_body *body);
void lmb_rig_substep(const lmb_world *world, lmb_body *body, uint32_t substep, lmb_team *team);
void lmb_rig_finish(const lmb_world *world, lmb_body *body);

#endif
