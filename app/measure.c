#include "measure.h"

/* A collider this many times the size of the motion is scenery, which the camera need not show whole. */
static const float SCENERY_RATIO = 3;

enum { MOTION_SAMPLES = 16 };

bool next_actor(const lmb_stage *stage, lmb_actor_id *actor) {
    *actor = lmb_stage_next_actor(stage, *actor);
    return actor->generation != 0;
}

static lmb_bounds measure_faces(const lmb_vertices *part, const lmb_vec3 *positions) {
    lmb_bounds bounds = lmb_bounds_empty();
    uint32_t corners[3], count;
    for (uint32_t face = 0; (count = lmb_vertices_face(part, face, corners)); face++)
        for (uint32_t c = 0; c < count; c++)
            bounds = lmb_bounds_with_point(bounds, lmb_mat4_point(&part->transform, positions[corners[c]]));
    return bounds;
}

/* Vertices left to a shader are worked out, so that --gpu does not move the camera. */
static lmb_bounds measure_part(const lmb_stage *stage, lmb_actor_id actor, int index) {
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, index);
    if (!part->visible) return lmb_bounds_empty();
    if (part->droplet_count && !part->count) return lmb_bounds_transform(part->bounds, &part->transform);
    if (!part->count) return lmb_bounds_empty();
    if (part->positions) return measure_faces(part, part->positions);
    lmb_vec3 *positions = lmb_allocate(NULL, part->count, sizeof *positions, NULL);
    bool read =
        positions && lmb_actor_read_vertices(stage, actor, index, &(lmb_vertex_streams){.positions = &positions->x},
                                             part->count, NULL);
    lmb_bounds bounds = read ? measure_faces(part, positions) : lmb_bounds_transform(part->bounds, &part->transform);
    lmb_free(NULL, positions);
    return bounds;
}

lmb_bounds measure_actor(const lmb_stage *stage, lmb_actor_id actor) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (int i = 0; i < lmb_actor_part_count(stage, actor); i++)
        bounds = lmb_bounds_union(bounds, measure_part(stage, actor, i));
    return bounds;
}

lmb_bounds measure_stage(const lmb_stage *stage) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);)
        bounds = lmb_bounds_union(bounds, measure_actor(stage, actor));
    return bounds;
}

static lmb_bounds collider_bounds(const lmb_collider_desc *collider) {
    lmb_vec3 half = lmb_v3_add(collider->half_extents, lmb_v3(0, collider->half_height, 0));
    half = lmb_v3_add(half, lmb_v3(collider->radius, collider->radius, collider->radius));
    lmb_bounds own = {lmb_v3_scale(half, -1), half};
    lmb_transform place = {collider->position, lmb_quat_unit(collider->rotation), {1, 1, 1}};
    if (collider->shape == LMB_COLLIDER_MESH) {
        own = lmb_positions_bounds(&collider->vertices->x, 0, collider->vertex_count);
        if (collider->scale.x > 0) place.scale = collider->scale;
    }
    lmb_mat4 matrix = lmb_mat4_from_transform(&place);
    return lmb_bounds_transform(own, &matrix);
}

lmb_bounds with_surroundings(const input *in, lmb_bounds motion) {
    lmb_bounds all = motion;
    for (uint32_t i = 0; i < in->scene.collider_count; i++) {
        if (in->scene.colliders[i].shape == LMB_COLLIDER_PLANE) continue;
        lmb_bounds solid = collider_bounds(&in->scene.colliders[i]);
        float size = lmb_bounds_size(lmb_bounds_union(motion, solid));
        if (lmb_bounds_is_empty(motion) || size <= SCENERY_RATIO * lmb_bounds_size(motion))
            all = lmb_bounds_union(all, solid);
    }
    if (in->floor) all.min.y = lmb_min(all.min.y, in->floor->position.y);
    return all;
}

double longest_clip(const lmb_stage *stage) {
    double longest = 0;
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);) {
        const lmb_clip *clip = lmb_actor_clip(stage, actor);
        if (clip) longest = fmax(longest, lmb_clip_data(clip)->duration);
    }
    return longest;
}

bool pose_clips(lmb_stage *stage, double time, lmb_error *error) {
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);)
        if (!lmb_actor_set_clip_time(stage, actor, time, error)) return false;
    return lmb_stage_update(stage, 0, error);
}

lmb_bounds measure_clips(lmb_stage *stage, double seconds) {
    lmb_bounds motion = lmb_bounds_empty();
    for (int i = seconds > 0 ? MOTION_SAMPLES - 1 : 0; i >= 0; i--)
        if (pose_clips(stage, seconds * i / MOTION_SAMPLES, NULL))
            motion = lmb_bounds_union(motion, measure_stage(stage));
    return motion;
}

part_motion motion_of_body(const lmb_body_view *body) {
    lmb_soft_kind kind = body->shape ? lmb_rest_shape_data(body->shape)->kind : LMB_SOFT_NONE;
    if (kind == LMB_SOFT_NONE || kind == LMB_SOFT_POKE || kind == LMB_SOFT_FLESH) return ANIMATED;
    return body->joint_count ? WORN : FALLING;
}

part_motion freest_motion(const lmb_stage *stage, bool *all_fall) {
    part_motion freest = ANIMATED;
    bool any_stays = false;
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);) {
        for (int i = 0; i < lmb_actor_part_count(stage, actor); i++) {
            lmb_body_view body = lmb_body_data(lmb_stage_world(stage), lmb_actor_body(stage, actor, i));
            part_motion motion = motion_of_body(&body);
            if (motion > freest) freest = motion;
            any_stays |= motion != FALLING && lmb_actor_vertices(stage, actor, i)->visible;
        }
    }
    if (all_fall) *all_fall = freest == FALLING && !any_stays;
    return freest;
}
