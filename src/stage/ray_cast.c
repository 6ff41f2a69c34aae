#include "deform/ray.h"
#include "stage/torn.h"

/* Takes the droplet for a sphere, which lies inside the blended surface. Its index stands for the face. */
static bool try_droplet(lmb_ray_search *search, const lmb_vertices *part, uint32_t index) {
    lmb_vec4 droplet = part->droplets[index];
    lmb_vec3 centre = lmb_mat4_direction(&part->transform, lmb_v3(droplet.x, droplet.y, droplet.z));
    double offset[3] = {centre.x, centre.y, centre.z}, along = 0, across = 0;
    for (int i = 0; i < 3; i++) {
        offset[i] += part->transform.m[12 + i] - search->origin[i];
        along += offset[i] * search->direction[i];
        across += offset[i] * offset[i];
    }
    double depth = (double)droplet.w * droplet.w - (across - along * along);
    if (depth < 0) return false;
    double distance = along - sqrt(depth);
    if (distance < 0 || distance >= search->reach) return false;
    float point[3], out[3];
    for (int i = 0; i < 3; i++) {
        point[i] = (float)(search->origin[i] + search->direction[i] * distance);
        out[i] = (float)(search->direction[i] * distance - offset[i]);
    }
    search->reach = distance;
    search->hit = (lmb_ray_hit){.found = true,
                                .distance = (float)distance,
                                .point = lmb_v3(point[0], point[1], point[2]),
                                .normal = lmb_v3_unit(lmb_v3(out[0], out[1], out[2])),
                                .face = index};
    return true;
}

/* A part that the ray passes clear of is not read, so it need not be readable. */
static bool try_part(const lmb_stage *stage, lmb_ray_search *search, const lmb_vertices *part, bool *nearer,
                     lmb_error *error) {
    if (!part->visible || (!part->remeshed && lmb_mesh_topology(part->mesh) >= LMB_LINES) ||
        !lmb_ray_search_may_reach(search, &part->transform, &part->bounds))
        return true;
    for (uint32_t d = 0; d < part->droplet_count; d++) *nearer |= try_droplet(search, part, d);
    lmb_reading reading;
    if (!(part->remeshed || lmb_mesh_check_readable(part->mesh, LMB_CONTENT_INDICES, error)) ||
        !lmb_reading_start(stage, part, 0, &reading, error))
        return false;
    lmb_ray_target target = {part->mesh, (const float *)reading.positions, .transform = &part->transform};
    *nearer |=
        lmb_ray_search_try_triangles(search, &target, part->indices, lmb_vertices_face_count(part), part->mirrored);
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
            if (!try_part(stage, &search, lmb_part_shown(&actor->parts[p]), &nearer, error))
                return lmb_blame_actor(error, actor->name);
            if (nearer)
                nearest =
                    (lmb_stage_hit){id, (int)p, search.hit, lmb_hit_body_point(stage, &actor->parts[p], &search.hit)};
        }
    }
    *hit = nearest;
    return true;
}
