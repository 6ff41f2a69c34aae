/* A penguin and its weapons, made as an MD2 file would hold them: a morph target for each frame, named "run1" and so
 * on, about 50 units tall and facing +x. These exit if they fail. */
#ifndef SAMPLES_CHARACTER_PENGUIN_H
#define SAMPLES_CHARACTER_PENGUIN_H

#include <limber/limber.h>

enum { PENGUIN_SKINS = 3, PENGUIN_FRAMES = 12 /* In each animation. */ };

typedef enum penguin_part { PENGUIN_BODY, PENGUIN_FISH, PENGUIN_LOLLIPOP, PENGUIN_PARTS } penguin_part;

/* It wears the first skin. */
lmb_model *penguin_model(penguin_part part);
lmb_image *penguin_skin(int skin);

#endif
