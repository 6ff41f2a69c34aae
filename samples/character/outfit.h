/* A body, its skins and its weapons: from files, or else the penguin's. */
#ifndef SAMPLES_CHARACTER_OUTFIT_H
#define SAMPLES_CHARACTER_OUTFIT_H

#include <limber/md2_character.h>

/* The first file is the body, and each further MD2 is a weapon. An image is a skin for the model before it. Exits if it
 * fails. */
lmb_walker *create_walker(lmb_graph *graph, char **paths, int path_count);

#endif
