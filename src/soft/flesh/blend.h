/* Which bones move a patch of skin, and by how much. */
#ifndef LMB_SOFT_FLESH_BLEND_H
#define LMB_SOFT_FLESH_BLEND_H

#include <limber/math.h>

enum { LMB_BLENDED_BONES = 6 };

/* Heaviest first. An unused place has no weight. */
typedef struct lmb_bone_blend {
    uint32_t bones[LMB_BLENDED_BONES];
    float weights[LMB_BLENDED_BONES];
} lmb_bone_blend;

/* When it is full, the lightest bone is dropped. */
static inline void lmb_blend_add_bone(lmb_bone_blend *blend, uint32_t bone, float weight) {
    int at = 0;
    while (at < LMB_BLENDED_BONES - 1 && blend->weights[at] > 0 && blend->bones[at] != bone) at++;
    if (blend->bones[at] == bone) weight += blend->weights[at];
    if (weight <= blend->weights[at]) return;
    for (; at && blend->weights[at - 1] < weight; at--) {
        blend->bones[at] = blend->bones[at - 1];
        blend->weights[at] = blend->weights[at - 1];
    }
    blend->bones[at] = bone;
    blend->weights[at] = weight;
}

static inline void lmb_blend_add(lmb_bone_blend *blend, const lmb_bone_blend *other, float scale) {
    for (int i = 0; i < LMB_BLENDED_BONES && other->weights[i] > 0; i++)
        lmb_blend_add_bone(blend, other->bones[i], scale * other->weights[i]);
}

/* Of the first `count` bones. */
static inline float lmb_blend_total(const lmb_bone_blend *blend, int count) {
    float total = 0;
    for (int i = 0; i < count; i++) total += blend->weights[i];
    return total;
}

/* The share of their weight that they have in common: 1 if they move alike, and 0 on different limbs. */
static inline float lmb_blend_overlap(const lmb_bone_blend *a, const lmb_bone_blend *b) {
    float of_a = lmb_blend_total(a, LMB_BLENDED_BONES), of_b = lmb_blend_total(b, LMB_BLENDED_BONES), shared = 0;
    for (int i = 0; i < LMB_BLENDED_BONES && a->weights[i] > 0; i++)
        for (int j = 0; j < LMB_BLENDED_BONES && b->weights[j] > 0; j++)
            if (a->bones[i] == b->bones[j]) shared += lmb_min(a->weights[i] / of_a, b->weights[j] / of_b);
    return shared;
}

#endif
