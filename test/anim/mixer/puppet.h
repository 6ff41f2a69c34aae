/* A mixer on a few plain transforms, and short forms of the calls that its tests make. */
#ifndef TEST_ANIM_PUPPET_H
#define TEST_ANIM_PUPPET_H

#include "support/expect.h"

enum { NODES = 4 };

extern lmb_error error;
extern lmb_mixer *mixer;
extern lmb_transform pose[NODES];
extern float weights[3]; /* Of node 0. */

/* Every node rests at the identity, and every weight at 0. */
void start(void);
void finish(void);

lmb_clip *new_clip(const lmb_track *tracks, uint32_t count);
/* Takes every node from one x to the other. */
lmb_clip *new_slide(float from, float to, float seconds);
/* These two take over the clip. */
lmb_action_id add(lmb_action_desc desc);
lmb_action_id play(lmb_clip *clip);

void set_loop(lmb_action_id action, lmb_loop loop, uint32_t repetitions, bool hold);
void set_weight(lmb_action_id action, double weight);
void update(double seconds);

#endif
