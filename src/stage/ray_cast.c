#include "deform/ray.h"
#include "stage/stage.h"

static bool try_part(lmb_ray_search *search, const lmb_vertices *part) {
    lmb_ray_target target = {part->mesh, (const float *)part->positions, 0, &part->transform, &part->bounds};
    return part->visible && lmb_ray_search_try(search, &target, part->mirrored);
}

bool lmb_stage_ray_cast(const lmb_stage *stage, const lmb_ray *ray, lmb_stage_hit *hit, lmb_error *error) {
    if (!hit) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "hit is NULL");
    *hit = (lmb_stage_hit){0};
    lmb_ray_search search;
    if (!lmb_ray_search_start(&search, ray, error)) return false;
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, id.index);
        for (uint32_t p = 0; p < actor->part_count; p++)
            if (try_part(&search, &actor->parts[p].vertices)) *hit = (lmb_stage_hit){id, (int)p, search.hit};
    }
    return true;
}
