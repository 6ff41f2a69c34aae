/* Every key of a scene file, and the desc field that it sets. */
#ifndef LIMBER_IO_SCENE_FILE_SCHEMA_H
#define LIMBER_IO_SCENE_FILE_SCHEMA_H

#include <limber/io.h>

#include "io/scene_file/fields.h"

/* Checks the whole tree and fills in all of `file` but its objects' models. */
bool lmb_scene_from_json(json_t *root, lmb_arena *arena, lmb_scene_file *file, lmb_error *error);
/* The reverse, with null for each model and shape, in the "C" locale. It checks only what it must to write. Free
 * `*root` even if it fails. */
bool lmb_scene_to_json(const lmb_scene_file *file, lmb_arena *arena, json_t **root, lmb_error *error);

/* Keys of an object. Each takes its `lmb_actor_desc`. */
lmb_read_value lmb_read_softs, lmb_read_chains, lmb_read_bone_colliders, lmb_read_links, lmb_read_water;
lmb_write_value lmb_write_softs, lmb_write_chains, lmb_write_bone_colliders, lmb_write_links, lmb_write_water;

/* Keys of a soft body. Each takes its `lmb_soft_desc`. */
lmb_read_value lmb_read_pokes, lmb_read_cuts, lmb_read_paints, lmb_read_target_velocity;
lmb_write_value lmb_write_pokes, lmb_write_cuts, lmb_write_paints, lmb_write_target_velocity;

/* lmb_scene_file */
lmb_read_value lmb_read_colliders;
lmb_write_value lmb_write_colliders;

/* The keys of the `filter` of a `type`. */
#define FILTER_FIELD(type, member, reader, writer)                                                                     \
    { .key = #member, .read = (reader), .write = (writer), MEMBER(type, filter.member) }
#define FILTER_FIELDS(type)                                                                                            \
    FILTER_FIELD(type, layers, lmb_read_some_layers, lmb_write_layers),                                                \
        FILTER_FIELD(type, ignores, lmb_read_layers, lmb_write_layers),                                                \
        FILTER_FIELD(type, group, lmb_read_group, lmb_write_whole_number)
lmb_read_value lmb_read_layers, lmb_read_some_layers, lmb_read_group;
lmb_write_value lmb_write_layers;

/* It stores nothing: models are loaded once the whole file has proved right. */
lmb_read_value lmb_check_model_path;
/* Keeps the key's place, for the saver to fill or drop. */
lmb_write_value lmb_reserve_key;

/* lmb_shape_model_desc */
lmb_read_value lmb_read_shape;
lmb_write_value lmb_write_shape;

#endif
