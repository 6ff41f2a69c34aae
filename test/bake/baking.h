/* Bakes, the live runs that they stand for, and small models to make them of. */
#ifndef TEST_BAKE_BAKING_H
#define TEST_BAKE_BAKING_H

#include <limber/io.h>

#include "support/expect.h"

lmb_bake_result *bake(const lmb_bake_desc *desc);
lmb_model *load(const char *path);

/* The desc's colliders and actors on a stage. `clip`, unless NULL, is what the first actor plays. */
lmb_stage *live_stage(const lmb_bake_desc *desc, const char *clip);
/* A stage with one actor that plays a clip as it is. */
lmb_stage *playing_stage(const lmb_model *model, const char *clip);
void advance(lmb_stage *stage, int steps);

typedef struct pose {
    lmb_vec3 *points; /* To `free`. */
    uint32_t count;
} pose;

/* Every visible vertex in the world, times `scale`. */
pose pose_of(const lmb_stage *stage, double scale);
float farthest_apart(pose a, pose b);
/* Between two stages as they are now. The first is scaled. */
float gap_between(const lmb_stage *a, double scale, const lmb_stage *b);
/* The worst gap between the live run and the model's clip, over that many steps. */
float worst_gap(const lmb_bake_desc *desc, const char *live_clip, const lmb_model *model, const char *clip, int steps);

/* A metre of cloth in the xy plane, and an actor that flies it from its left edge. */
lmb_model *sheet_model(const lmb_context *context, uint32_t cells);
lmb_actor_desc flag_actor(const lmb_model *sheet);
/* Half a metre across. */
lmb_model *box_model(const lmb_context *context, uint32_t cells);

/* Node 0 is "hips" and node 1 a skinned ribbon. Then come `chains` tails of `links` bones, the first named "tail".
 * Its clips take `seconds`: "sway" is very nearly a cycle on the spot, "walk" the same with a metre of travel, and
 * "bow" ends in another pose. */
lmb_model *tailed_model(const lmb_context *context, uint32_t chains, uint32_t links, float seconds);
lmb_actor_desc tailed_actor(const lmb_model *model);

#endif
