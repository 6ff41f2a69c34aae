/* Subjects to bake, and a bake played beside its live run. */
#ifndef TEST_BAKE_SHAPES_BOOTH_H
#define TEST_BAKE_SHAPES_BOOTH_H

#include "support/expect.h"

#include <limber/bake.h>

extern lmb_error error;

/* One node with that mesh, whose reference it takes over. */
lmb_model *model_of(lmb_mesh *mesh);
/* Flat, and 1 across. */
lmb_model *new_sheet(uint32_t cells);
/* That sheet, skinned from one edge to the other to two joints, with two morph targets whose values are shared among
 * vertices. Clip "twist" turns one joint by `angle` about x and back in a second, under a root that doubles it, and
 * blends the targets; clip "nod" only blends them. */
lmb_model *new_ribbon(float angle);
/* Waves that only rise and fall, each of which adds two to the rank of the motion. */
lmb_waves random_waves(uint64_t *seed, uint32_t count);

/* As morph targets, of one actor. */
lmb_bake_result *bake_actor(const lmb_actor_desc *actor, lmb_bake_desc desc);
/* The clip's last track on that channel. */
const lmb_track *find_track(const lmb_bake_result *baked, uint32_t clip, lmb_channel channel);

typedef struct booth {
    lmb_stage *stage;
    lmb_actor_id live, baked;
} booth;

booth open_booth(const lmb_stage_desc *desc, const lmb_actor_desc *live, const lmb_model *baked);
void step_booth(const booth *b);
lmb_vec3 world_position(const lmb_vertices *part, uint32_t vertex);

typedef struct gaps {
    float position, normal;
} gaps;

/* The worst between the live actor's first part and this one, which has the same vertices, now. */
gaps gaps_to(const booth *b, const lmb_vertices *part);
/* The worst between their first parts over that many steps. */
gaps play_both(const lmb_actor_desc *live, const lmb_model *baked, int steps);

#endif
