#include "deform/ray.h"
#include "stage/stage.h"

/* A part that the ray passes clear of is not read, so it need not be readable. */
static bool try_part(const lmb_stage *stage, lmb_ray_search *search, const lmb_vertices *part, bool *nearer,
                     lmb_error *error) {
    if (!part->visible || lmb_mesh_topology(part->mesh) >= LMB_LINES ||
        !lmb_ray_search_may_reach(search, &part->transform, &part->bounds))
        return true;
    lmb_reading reading;
    if (!lmb_mesh_check_readable(part->mesh, LMB_CONTENT_INDICES, error) ||
        !lmb_reading_start(stage, part, 0, &reading, error))
        return false;
    lmb_ray_target target = {part->mesh, (const float *)reading.positions, 0, &part->transform, NULL};
    *nearer = lmb_ray_search_try(search, &target, part->mirrored);
    lmb_reading_end(stage, &reading);
    return true;
}

bool lmb_stage_ray_cast(const lmb_stage *stage, const lmb_ray *ray, lmb_stage_hit *hit, lmb_error *error) {
    if (!hit) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "hit is NULL");
    *hit = (lmb_stage_hit){0};
    lmb_ray_search search;
    if (!lmb_ray_search_start(&search, ray, error)) return false;
    lmb_stage_hit nearest = {0};
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, id.index);
        for (uint32_t p = 0; p < actor->part_count; p++) {
            bool nearer = false;
            if (!try_part(stage, &search, &actor->parts[p].vertices, &nearer, error))
                return lmb_blame_actor(error, actor->name);
            if (nearer) nearest = (lmb_stage_hit){id, (int)p, search.hit};
        }
    }
    *hit = nearest;
    return true;
}
