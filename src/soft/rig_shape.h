/* A rig at rest.
 *
 * Four equal masses can have the centre and the inertia of any rigid body. So each simulated bone is four particles,
 * which the solver keeps rigid, and contacts, touches, pins and damping need know nothing of bones. */
#ifndef LMB_SOFT_RIG_SHAPE_H
#define LMB_SOFT_RIG_SHAPE_H

#include <limber/rig.h>

#include "soft/rules.h"

enum { LMB_BONE_PARTICLES = 4, LMB_MOST_BONE_PROBES = 48 };

/* A simulated bone. Limb n has the particles from 4n on. */
typedef struct lmb_limb {
    lmb_vec3 center;
    lmb_vec3 arms[LMB_BONE_PARTICLES]; /* From there to its particles. */
    lmb_mat4 to_unit;                  /* Takes the arms to every other corner of the cube from -1 to 1. */
    float volume, length;              /* Estimates. The second is the root of an area. */
    float firmness;                    /* Its springs' stiffness ÷ the material's. */
} lmb_limb;

/* A spring of no length, between a point of one limb and the same point of another. */
typedef struct lmb_tie {
    lmb_embedding ends[2];
    float weight; /* Stiffness ÷ the body's mass × (2π × frequency)². */
} lmb_tie;

typedef struct lmb_rig_shape {
    lmb_mat4 *bones;
    uint32_t *limb_of; /* Per bone: its own, or the one that it rides on. */
    lmb_limb *limbs;
    lmb_tie *ties;
    uint32_t bone_count, limb_count, tie_count;
    float fastest; /* A bound on the highest frequency ÷ the material's. */
} lmb_rig_shape;

extern const lmb_soft_rules lmb_rig_rules;

/* rig_tree.c */

/* Fills `limb_of` and `limb_count`, given the bone with the largest weight in each vertex, and lists each limb's own
 * bone in `bone_of`. */
bool lmb_rig_find_limbs(const lmb_rig_desc *desc, const uint32_t *leaders, lmb_rig_shape *rig, uint32_t *bone_of,
                        lmb_arena *scratch, lmb_error *error);

/* rig_limb.c */

/* Measures the limb inside these vertices, of a skin of that size. Writes its probes and returns how many. */
uint32_t lmb_limb_fit(lmb_limb *limb, const lmb_vec3 *vertices, uint32_t count, float size,
                      lmb_vec3 probes[LMB_MOST_BONE_PROBES]);
lmb_embedding lmb_limb_embed(const lmb_rig_shape *rig, uint32_t limb, lmb_vec3 point);

typedef struct lmb_limb_pose {
    lmb_vec3 center;
    lmb_quat turn; /* From rest. */
} lmb_limb_pose;

/* Where the limb is, `blend` of the way from one place of its particles to another. */
lmb_limb_pose lmb_limb_locate(const lmb_limb *limb, const lmb_vec4 *from, const lmb_vec4 *to, float blend);

#endif
