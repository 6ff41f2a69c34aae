/* Tubes of flesh along y, side by side along x, each a part with a joint at either end. */
#ifndef TEST_FLESH_LIMBS_H
#define TEST_FLESH_LIMBS_H

#include "support/expect.h"

enum { SIDES = 16, RINGS = 21, LIMB_VERTICES = SIDES * RINGS, LIMB_TRIANGLES = 2 * SIDES * (RINGS - 1), LIMBS = 2 };
/* The vertex half way up, on the +x side. */
enum { WAIST = SIDES * (RINGS / 2) };

/* As shares of a limb's length. */
#define RADIUS 0.1f
#define REACH 0.0701f /* The longest offset that the manual allows. */
#define STEP (1.0f / 60)

typedef struct limb {
    lmb_vec3 bind[LIMB_VERTICES], bind_normals[LIMB_VERTICES];
    uint32_t triangles[LIMB_TRIANGLES][3];
    uint8_t bones[LIMB_VERTICES][2];
    float weights[LIMB_VERTICES][2];
    /* As last read. */
    lmb_vec3 plain[LIMB_VERTICES], positions[LIMB_VERTICES], normals[LIMB_VERTICES];
    lmb_vec4 tangents[LIMB_VERTICES];
} limb;

typedef struct limbs {
    limb limbs[LIMBS];
    lmb_skinned_part parts[LIMBS];
    lmb_mat4 joints[2 * LIMBS];
    lmb_vec3 joint_positions[2 * LIMBS];
    uint32_t joint_parents[2 * LIMBS];
    lmb_soft_skin_desc desc;
    lmb_world *world;
    lmb_body_id id;
} limbs;

/* Fills the arrays and the desc, to be changed before `limbs_start`. Limb i stands on (i × `apart`, 0, 0). */
limbs *limbs_new(uint32_t count, float length, float apart);
void limbs_start(limbs *all, lmb_body_desc body);
void limbs_free(limbs *all);

/* Puts both of a limb's joints this far from rest. */
void limbs_shift(limbs *all, uint32_t which, lmb_vec3 by);
/* Gives the body the joints, and steps. */
void limbs_step(limbs *all, int steps);
/* Skins every limb and adds the offsets. Returns the longest on that one. */
float limbs_read(limbs *all, uint32_t which, float blend);
/* Shakes the first limb along z for that many steps, and returns the longest offset seen on limb `watched`. */
float limbs_shake(limbs *all, float amplitude, int steps, uint32_t watched);

static inline lmb_vec3 offset_of(const limb *own, uint32_t vertex) {
    return lmb_v3_sub(own->positions[vertex], own->plain[vertex]);
}

#endif
