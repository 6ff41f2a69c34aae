/* A model that comes without a scene has no known unit and nothing to land on, so the tool supplies both. */
#include "input.h"
#include "measure.h"

static const float POKE_RADIUS = 0.3f, POKE_SPEED = 5; /* In the model's sizes, and sizes a second. */

/* Leaves a stage in the model's own units, as posed at time 0. */
static bool measure_unsimulated(input *in, const char *clip, lmb_bounds *bounds, lmb_error *error) {
    lmb_actor_desc *object = in->scene.objects, wanted = *object;
    object->soft = (lmb_soft_desc){0};
    object->more_soft_count = 0;
    object->clip = clip;
    bool made = restart_input(in, error);
    if (made) *bounds = measure_stage(in->stage);
    *object = wanted;
    return made;
}

/* The rest pose decides, so that a model is as soft in one clip as in another, and one bake serves them all. */
static float metres_per_unit(const input *in, lmb_bounds at_rest, lmb_bounds posed) {
    if (in->given->scale > 0) return in->given->scale;
    float stated = lmb_model_data(in->model)->metres_per_unit, fitted = 1 / lmb_bounds_size(at_rest);
    if (stated > 0) return stated;
    if (!isnormal(fitted)) fitted = 1 / lmb_bounds_size(posed);
    return isnormal(fitted) ? fitted : 1; /* The stage says why a model without a size cannot be soft. */
}

/* Each pushes straight into a spot that the default camera sees, a little off the middle. Where the camera sees no
 * surface, the poke has no ray, and so takes the nearest vertex. */
static bool add_pokes(input *in, lmb_soft_desc *soft, lmb_bounds bounds, float scale, lmb_error *error) {
    static const struct {
        double time;
        lmb_vec3 aim; /* From the middle, in halves of the bounds. */
    } script[] = {{0.2, {0, -0.35f, 0}}, {1.1, {0, 0.4f, -0.5f}}, {2, {-0.3f, -0.2f, 0.35f}}};
    enum { COUNT = sizeof script / sizeof *script };
    const lmb_vec3 to_camera = {0.615f, 0.292f, 0.733f};
    lmb_poke_desc *pokes = lmb_arena_allocate(&in->arena, COUNT, sizeof *pokes, error);
    if (!pokes) return false;
    float metres = lmb_bounds_size(bounds) * scale;
    lmb_vec3 half = lmb_v3_scale(lmb_v3_sub(bounds.max, bounds.min), 0.5f);
    for (int i = 0; i < COUNT; i++) {
        lmb_vec3 aim = script[i].aim;
        aim = lmb_v3_add(lmb_bounds_center(bounds), lmb_v3(aim.x * half.x, aim.y * half.y, aim.z * half.z));
        lmb_ray sight = {lmb_v3_add_scaled(aim, to_camera, 2 * lmb_bounds_size(bounds)), lmb_v3_scale(to_camera, -1),
                         0};
        lmb_stage_hit hit;
        bool seen = lmb_stage_ray_cast(in->stage, &sight, &hit, NULL) && hit.surface.found;
        pokes[i] = (lmb_poke_desc){script[i].time, .strength = POKE_SPEED * metres, .radius = POKE_RADIUS * metres};
        pokes[i].point = lmb_v3_add_scaled(aim, to_camera, lmb_bounds_size(bounds) / 4);
        if (!seen) continue;
        pokes[i].direction = lmb_v3_scale(hit.surface.normal, lmb_v3_dot(hit.surface.normal, to_camera) > 0 ? -1 : 1);
        pokes[i].point = lmb_v3_add_scaled(hit.surface.point, pokes[i].direction, -0.01f * lmb_bounds_size(bounds));
    }
    soft->pokes = pokes;
    soft->poke_count = COUNT;
    return true;
}

/* A ray misses its body if what the camera saw was another part, or was posed away from the body's rest shape. */
static void drop_rays_if_any_misses(input *in) {
    lmb_actor_desc *object = in->scene.objects;
    lmb_error ignored;
    for (uint32_t i = 0; i <= object->more_soft_count; i++) {
        const lmb_soft_desc *soft = soft_of(object, i);
        if (!soft->poke_count || restart_input(in, &ignored)) continue;
        for (uint32_t p = 0; p < soft->poke_count; p++) ((lmb_poke_desc *)soft->pokes)[p].direction = (lmb_vec3){0};
    }
}

static bool place(input *in, lmb_error *error) {
    lmb_actor_desc *object = in->scene.objects;
    lmb_bounds at_rest, bounds;
    if (!measure_unsimulated(in, "none", &at_rest, error) || !measure_unsimulated(in, object->clip, &bounds, error))
        return false;
    float scale = metres_per_unit(in, at_rest, bounds);
    bool empty = lmb_bounds_is_empty(bounds), dropped;
    for (uint32_t i = 0; i <= object->more_soft_count && !empty; i++)
        if (soft_of(object, i)->kind == LMB_SOFT_POKE && !add_pokes(in, soft_of(object, i), bounds, scale, error))
            return false;
    /* A runner may start in the air, and its feet must not meet the floor that is there for its cape. */
    double lowest = empty ? 0 : bounds.min.y;
    double lowest_ever = empty ? 0 : measure_clips(in->stage, longest_clip(in->stage)).min.y;
    object->scale = scale;
    in->units_per_metre = 1.0 / object->scale;
    drop_rays_if_any_misses(in);
    if (!restart_input(in, error)) return false;
    part_motion freest = freest_motion(in->stage, &dropped);
    if (freest == ANIMATED) return true;
    lmb_collider_desc *floor = lmb_arena_allocate(&in->arena, 1, sizeof *floor, error);
    if (!floor) return false;
    if (dropped)
        object->position.y = (float)((lmb_bounds_size(bounds) / 3.0 - lowest) * object->scale);
    else
        floor->position.y = (float)((freest == WORN ? lowest_ever : lowest) * object->scale);
    in->floor = in->scene.colliders = floor;
    in->scene.collider_count = 1;
    return true;
}

static void unplace(input *in) {
    in->scene.objects->scale = 0;
    in->scene.objects->position.y = 0;
    for (uint32_t i = 0; i <= in->scene.objects->more_soft_count; i++) soft_of(in->scene.objects, i)->poke_count = 0;
    in->scene.collider_count = 0;
    in->floor = NULL;
    in->units_per_metre = 1;
}

bool place_lone_model(input *in, lmb_error *error) {
    unplace(in);
    if (!in->simulated) return true;
    in->muted = true;
    bool placed = place(in, error);
    in->muted = false;
    return placed;
}
