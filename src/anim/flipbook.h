/* What the clip player and the blender share, and what characters need of them. */
#ifndef LMB_ANIM_FLIPBOOK_H
#define LMB_ANIM_FLIPBOOK_H

#include <limber/flipbook.h>

/* Within ±FLT_MAX, so that products of a few such numbers stay finite as doubles. */
bool lmb_check_number(const char *field, double value, lmb_error *error);

/* Checks the output, and says how many weights it has or will be given. */
bool lmb_output_count(const lmb_flipbook_output *output, uint32_t *count, lmb_error *error);
/* Gives a node its weights if it lacks them. */
bool lmb_output_prepare(const lmb_flipbook_output *output, uint32_t count, lmb_error *error);
/* As they are now: a node's may have been replaced or removed. */
lmb_weights lmb_output_weights(const lmb_flipbook_output *output);

lmb_mixer *lmb_flipbook_player_mixer(const lmb_flipbook_player *player);
/* Stops the current clip and starts the named one from `time`, at its own speed. Returns whether there is one. */
bool lmb_flipbook_player_switch(lmb_flipbook_player *player, const char *name, double time);

/* The blender's own copy of the name, which lasts as long as it does. A failure lists the candidates. */
const char *lmb_flipbook_blender_find(const lmb_flipbook_blender *blender, const char *name, lmb_error *error);
/* Unchecked. They ignore a name that is unknown or NULL. */
void lmb_flipbook_blender_set_weight(lmb_flipbook_blender *blender, const char *name, double weight);
void lmb_flipbook_blender_set_time(lmb_flipbook_blender *blender, const char *name, double time);

#endif
