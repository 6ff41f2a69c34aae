#ifndef LMB_MESH_MORPH_SET_H
#define LMB_MESH_MORPH_SET_H

#include <limber/mesh.h>
#include <limber/support.h>

/* Checks a caller's set and copies it: the targets and their names into `arena`, and all else into `values`, which may
 * be the same. The copy keeps each array's type; its arrays are packed and resolved, its names are never NULL, and no
 * position scale is all zeros. */
bool lmb_morph_set_copy(lmb_arena *arena, lmb_arena *values, const lmb_morph_set *set, uint32_t vertex_count,
                        lmb_morph_set *copy, lmb_error *error);
/* Clears `values`, and whatever in the copy pointed there. */
void lmb_morph_set_release(lmb_arena *values, lmb_morph_set *copy);

#endif
