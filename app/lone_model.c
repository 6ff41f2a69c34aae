/* A model that comes without a scene has no known unit and nothing to land on, so the tool supplies both. */
#include "input.h"
#include "measure.h"

/* In the model's own units, as posed at time 0. */
static bool measure_unsimulated(input *in, lmb_bounds *bounds, lmb_error *error) {
    lmb_actor_desc *object = in->scene.objects, wanted = *object;
    object->soft = (lmb_soft_desc){0};
    object->more_soft_count = 0;
    bool made = restart_input(in, error);
    if (made) *bounds = measure_stage(in->stage);
    *object = wanted;
    return made;
}

static bool is_wholly_soft(input *in, bool *wholly, lmb_error *error) {
    *wholly = true;
    for (uint32_t i = 0; i <= in->scene.objects->more_soft_count; i++)
        if (!soft_of(in->scene.objects, i)->part_count) return true;
    if (!restart_input(in, error)) return false;
    lmb_actor_id actor = lmb_stage_next_actor(in->stage, (lmb_actor_id){0});
    for (int i = 0; i < lmb_actor_part_count(in->stage, actor); i++)
        if (lmb_actor_vertices(in->stage, actor, i)->visible && !lmb_actor_body(in->stage, actor, i).generation)
            *wholly = false;
    return true;
}

static float metres_per_unit(const input *in, lmb_bounds bounds) {
    if (in->given->scale > 0) return in->given->scale;
    float stated = lmb_model_data(in->model)->metres_per_unit, fitted = 1 / lmb_bounds_size(bounds);
    if (stated > 0) return stated;
    return isnormal(fitted) ? fitted : 1; /* The stage says why a model without a size cannot be soft. */
}

static bool place(input *in, lmb_collider_desc *floor, lmb_error *error) {
    lmb_actor_desc *object = in->scene.objects;
    lmb_bounds bounds;
    bool falls;
    if (!measure_unsimulated(in, &bounds, error)) return false;
    object->scale = metres_per_unit(in, bounds);
    in->units_per_metre = 1.0 / object->scale;
    if (!is_wholly_soft(in, &falls, error)) return false;
    double lowest = lmb_bounds_is_empty(bounds) ? 0 : bounds.min.y;
    if (falls)
        object->position.y = (float)((lmb_bounds_size(bounds) / 3.0 - lowest) * object->scale);
    else
        floor->position.y = (float)(lowest * object->scale);
    return true;
}

static void unplace(input *in) {
    in->scene.objects->scale = 0;
    in->scene.objects->position.y = 0;
    in->scene.collider_count = 0;
    in->floor = NULL;
    in->units_per_metre = 1;
}

bool place_lone_model(input *in, lmb_error *error) {
    unplace(in);
    if (!in->simulated) return true;
    lmb_collider_desc *floor = lmb_arena_allocate(&in->arena, 1, sizeof *floor, error);
    in->muted = true;
    bool placed = floor && place(in, floor, error);
    in->muted = false;
    in->floor = in->scene.colliders = floor;
    in->scene.collider_count = floor ? 1 : 0;
    return placed;
}
