/* What the tests of both kinds of character start from: a graph, and a desc with two skins and two weapons. */
#ifndef TEST_ANIM_CAST_H
#define TEST_ANIM_CAST_H

#include "support/watch.h"

#include <limber/md2_character.h>

typedef struct cast {
    watch watched;
    lmb_md2_character_desc desc;
    const lmb_image *skins[2];
    lmb_md2_weapon_desc weapons[2];
} cast;

/* The body's lowest point is at -2. The weapons, "sword" and "axe", have `STAND_AND_RUN`. */
void cast_start(cast *made, const char *body_frames);
void cast_finish(cast *made);

const lmb_image *skin_of(const lmb_graph *graph, lmb_node_id node);

#endif
