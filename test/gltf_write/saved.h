/* Saving models, and looking at what was saved. */
#ifndef TEST_GLTF_WRITE_SAVED_H
#define TEST_GLTF_WRITE_SAVED_H

#include "support/expect.h"
#include "support/files.h"
#include "support/gltf_judges.h"
#include "support/watch.h"

#include <limber/io.h>

#include <jansson.h>

lmb_model *load_model(const char *path, const lmb_context *context);
lmb_model *create_model(const lmb_model_desc *desc);
/* To `scratch_path(name)`, which it returns. The size given back must be the file's. */
const char *save_model(const lmb_model *model, const char *name, const lmb_save_desc *desc);
/* The JSON of a .gltf or a GLB, to `json_decref`. */
json_t *read_json(const char *path);
/* By a path such as "nodes.0.name". NULL if absent. */
json_t *json_at(json_t *root, const char *path);

/* What limber makes of the model at the pose's clip and time, in the form of three.js's answer. */
played_pose pose_in_limber(const lmb_model *model, played_pose pose);
/* The longest side of its box. */
float size_of_pose(const played_pose *pose);

/* A seeded model with much that glTF forbids. Its vertices have up to `influences` bones. */
lmb_model *create_awkward_model(uint64_t seed, uint32_t influences);

#endif
