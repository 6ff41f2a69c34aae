/* A few lines of a scene can ask for any number of copies of something large, each of them within the limits. So the
 * scene as a whole is held to one model's limits on nodes and decoded bytes, by an estimate of what its stage takes.
 * Each of these adds to the sums, and fails once one is past its limit. */
#ifndef LIMBER_IO_SCENE_FILE_BUDGET_H
#define LIMBER_IO_SCENE_FILE_BUDGET_H

#include "io/file.h"

#include <limber/io.h>

#include <jansson.h>

typedef struct lmb_scene_budget {
    lmb_limits limits;
    double bytes, nodes, particles;
} lmb_scene_budget;

/* Before it is parsed. */
bool lmb_budget_text(lmb_scene_budget *budget, lmb_bytes text, lmb_error *error);
/* What is known before any model is loaded or shape made. */
bool lmb_budget_plans(lmb_scene_budget *budget, const lmb_scene_file *file, const json_t *objects, lmb_error *error);
/* Once it has its model, which `is_first` says that no earlier object shares. */
bool lmb_budget_object(lmb_scene_budget *budget, const lmb_actor_desc *object, bool is_first, lmb_error *error);
bool lmb_budget_collider(lmb_scene_budget *budget, const lmb_collider_desc *collider, lmb_error *error);

#endif
