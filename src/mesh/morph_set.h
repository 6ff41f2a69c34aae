#ifndef LMB_MESH_MORPH_SET_H
#define LMB_MESH_MORPH_SET_H

#include <limber/mesh.h>
#include <limber/support.h>

/* Checks a caller's set and copies it into the arena. The copy keeps each array's type; its arrays are packed and
 * resolved, its names are never NULL, and no position scale is all zeros. */
bool lmb_morph_set_copy(lmb_arena *arena, const lmb_morph_set *set, uint32_t vertex_count, lmb_morph_set *copy,
                        lmb_error *error);

#endif
