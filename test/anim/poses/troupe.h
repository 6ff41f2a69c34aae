/* Random skeletons, and clips with every kind of track that files hold. */
#ifndef TEST_ANIM_TROUPE_H
#define TEST_ANIM_TROUPE_H

#include "support/expect.h"
#include "support/random.h"

extern lmb_error error;

lmb_transform random_transform(uint64_t *seed);
/* About two seconds long. Tracks have shared or their own uneven times; some stand still, step, curve, jump, flip their
 * sign, turn far between keys, are missing or come twice. */
lmb_clip *random_clip(const lmb_context *context, uint64_t *seed, uint32_t node_count);
/* A branching tree of skinned joints, numbered in no walk's order, with two random clips. Its last node is the mesh. */
lmb_model *random_skeleton(const lmb_context *context, uint64_t *seed, uint32_t node_count);

void play(lmb_mixer *mixer, lmb_action_desc desc, double time, double weight);

#endif
