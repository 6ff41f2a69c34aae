/* An actor's waves: setting them, asking their height and starting ripples. */
#include "stage/stage.h"

bool lmb_actor_take_waves(const lmb_stage *stage, lmb_actor *actor, const lmb_waves *waves, lmb_error *error) {
    lmb_water water = {0};
    if (waves) water.waves = *waves;
    if (!lmb_waves_pose(&water.waves, stage->clock.time, &water.pose, error)) return false;
    if (actor->water)
        actor->water->waves = water.waves;
    else if (waves && lmb_actor_check_all_may_deform(stage, actor, error))
        actor->water = lmb_arena_copy(&actor->arena, &water, 1, sizeof water, error);
    return actor->water || !waves;
}

bool lmb_actor_set_waves(lmb_stage *stage, lmb_actor_id id, const lmb_waves *waves, lmb_error *error) {
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    return actor && (lmb_actor_take_waves(stage, actor, waves, error) || lmb_blame_actor(error, actor->name));
}

/* The translation comes off first, so that water far from the origin keeps its precision. */
static bool to_mesh(const lmb_vertices *part, lmb_vec3 *point, lmb_mat4 *inverse) {
    const float *m = part->transform.m;
    if (!lmb_mat4_inverse(&part->transform, inverse)) return false;
    *point = lmb_mat4_direction(inverse, lmb_v3_sub(*point, lmb_v3(m[12], m[13], m[14])));
    return true;
}

bool lmb_actor_water_height(const lmb_stage *stage, lmb_actor_id id, lmb_vec3 point, float *height, lmb_vec3 *normal) {
    for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, id, p);
        lmb_bounds still = lmb_mesh_bounds(part->mesh);
        lmb_vec3 at = point, up;
        lmb_mat4 inverse;
        if (!part->waves || !to_mesh(part, &at, &inverse) ||
            !(at.x >= still.min.x && at.x <= still.max.x && at.z >= still.min.z && at.z <= still.max.z))
            continue;
        at.y = still.max.y + lmb_wave_pose_height(part->waves, at.x, at.z, &up);
        if (height) *height = lmb_mat4_point(&part->transform, at).y;
        if (normal) *normal = lmb_mat4_normal(&part->transform, up);
        return true;
    }
    return false;
}

bool lmb_water_poke(const lmb_stage *stage, lmb_water *water, const lmb_vertices *part, lmb_vec3 point, float radius,
                    lmb_vec3 velocity, lmb_error *error) {
    lmb_mat4 inverse;
    if (!to_mesh(part, &point, &inverse)) return true;
    float units_per_metre = lmb_v3_length(lmb_mat4_direction(&inverse, lmb_v3(1, 0, 0)));
    float wavelength = radius > 0 ? radius * units_per_metre : 0.08f * lmb_bounds_size(lmb_mesh_bounds(part->mesh));
    /* As high as a twentieth of a second at that speed, short of the steepness at which real waves break. */
    float amplitude = lmb_min(lmb_v3_length(velocity) * units_per_metre / 20, wavelength / 7);
    lmb_ripple ripple = {.start = stage->clock.time,
                         .x = point.x,
                         .z = point.z,
                         .amplitude = amplitude,
                         .wavelength = wavelength,
                         .speed = sqrtf(9.81f * units_per_metre * wavelength / (2 * (float)LMB_PI))};
    return !(amplitude > 0) || lmb_waves_add_ripple(&water->waves, &ripple, error);
}
