/* A model file as the triangles of a mesh collider. */
#ifndef LIMBER_IO_SCENE_FILE_SOLID_MODEL_H
#define LIMBER_IO_SCENE_FILE_SOLID_MODEL_H

#include <limber/io.h>
#include <limber/support.h>

/* Fills in the collider's arrays, in the arena, from the model's visible parts at rest. */
bool lmb_load_solid_model(const char *path, const lmb_load_desc *desc, lmb_arena *arena, lmb_collider_desc *collider,
                          lmb_error *error);

#endif
