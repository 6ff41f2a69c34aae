/* Every key of a scene file, and the desc field that it sets. */
#ifndef LIMBER_IO_SCENE_FILE_SCHEMA_H
#define LIMBER_IO_SCENE_FILE_SCHEMA_H

#include <limber/io.h>

#include "io/json.h"

/* Checks the whole tree and fills in all of `file` but its objects' models. */
bool lmb_scene_from_json(json_t *root, lmb_arena *arena, lmb_scene_file *file, lmb_error *error);
/* The reverse, with null for each model, in the "C" locale. It checks only what it must to write. Free `*root` even if
 * it fails. */
bool lmb_scene_to_json(const lmb_scene_file *file, lmb_arena *arena, json_t **root, lmb_error *error);

#endif
