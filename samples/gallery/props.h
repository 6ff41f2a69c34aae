/* Models that only the manual's pictures need. These exit if they fail. */
#ifndef GALLERY_PROPS_H
#define GALLERY_PROPS_H

#include <limber/limber.h>

/* The demo's dinosaur, with a part called "cape" that hangs from its chest. */
lmb_model *caped_model(const lmb_model *dino);
/* A striped tube along x, whose two joints are twisted 160° against each other. */
lmb_model *twisted_model(void);

#endif
