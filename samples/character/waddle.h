/* How the penguin moves. Here it stands on y = 0 and faces +z. */
#ifndef SAMPLES_CHARACTER_WADDLE_H
#define SAMPLES_CHARACTER_WADDLE_H

#include <limber/math.h>

typedef enum limb { TRUNK, HEAD, EYES, LEFT_FLIPPER, RIGHT_FLIPPER, LEFT_FOOT, RIGHT_FOOT, HAND, LIMB_COUNT } limb;

enum { ANIMATION_COUNT = 7 };

const char *animation_name(int animation);
/* Where each limb has gone from rest, `phase` of the way through the loop. What the hand holds rests at the origin. */
void pose_limbs(int animation, float phase, lmb_mat4 limbs[LIMB_COUNT]);

#endif
