#include "measure.h"

bool next_actor(const lmb_stage *stage, lmb_actor_id *actor) {
    *actor = lmb_stage_next_actor(stage, *actor);
    return actor->generation != 0;
}

lmb_bounds measure_actor(const lmb_stage *stage, lmb_actor_id actor) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (int i = 0; i < lmb_actor_part_count(stage, actor); i++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actor, i);
        uint32_t corners[3], count;
        for (uint32_t face = 0; part->visible && (count = lmb_mesh_face_vertices(part->mesh, face, corners)); face++)
            for (uint32_t c = 0; c < count; c++)
                bounds = lmb_bounds_with_point(bounds, lmb_mat4_point(&part->transform, part->positions[corners[c]]));
    }
    return bounds;
}

lmb_bounds measure_stage(const lmb_stage *stage) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);)
        bounds = lmb_bounds_union(bounds, measure_actor(stage, actor));
    return bounds;
}
