/* Making spring bones, and changing their settings. */
#include "base/exact.h"
#include "base/spring_rig.h"
#include "soft/spring_state.h"

#define MOST_FORCE 1e9
#define DEFAULT_FREQUENCY 1.4f
#define DEFAULT_DAMPING_RATIO 0.25f
#define DEFAULT_AIR_DRAG 1.5f

static float frequency_of(const lmb_spring_settings *settings) {
    if (settings->frequency != 0) return lmb_or_default(settings->frequency, 0);
    return settings->softness == 0 ? DEFAULT_FREQUENCY : DEFAULT_FREQUENCY / sqrtf(settings->softness);
}

static void tune(lmb_springs *springs, uint32_t joint) {
    uint32_t index = springs->joint_bones[joint];
    const lmb_spring_settings *settings = &springs->rig.joints[joint].settings;
    if (index == LMB_NONE) return;
    lmb_spring_bone bone;
    lmb_spring_read(springs, springs->bones, index, &bone, sizeof bone);
    bone.radius = settings->radius;
    bone.least_cosine = settings->max_angle == 0 ? -2 : (float)lmb_cos(settings->max_angle);
    bone.tip_rate = 2 * (float)LMB_PI * frequency_of(settings);
    bone.damping_ratio = lmb_or_default(settings->damping_ratio, DEFAULT_DAMPING_RATIO);
    bone.air_drag = lmb_or_default(settings->air_drag, DEFAULT_AIR_DRAG);
    bone.gravity_scale = lmb_or_default(settings->gravity_scale, 1);
    bone.limits_droop = settings->gravity_scale == 0 && settings->frequency == 0;
    lmb_spring_write(springs, springs->bones, index, &bone, sizeof bone);
}

static bool fill(lmb_springs *springs, const lmb_springs_desc *desc, lmb_error *error) {
    lmb_vec3 gravity = lmb_v3_is_zero(desc->gravity) ? lmb_v3(0, -9.81f, 0) : desc->gravity;
    if (!lmb_check_range("lmb_springs_desc.step_seconds", springs->step_seconds, 0.001f, 0.1f, error) ||
        !lmb_springs_set_forces(springs, desc->disable_gravity ? lmb_v3(0, 0, 0) : gravity, desc->wind, error) ||
        !lmb_spring_rig_check(desc->context, &desc->rig, springs->node_count, error) ||
        !lmb_spring_rig_copy(&springs->rig, &springs->arena, error) ||
        !lmb_springs_build(springs, &desc->skeleton, error))
        return false;
    for (uint32_t joint = 0; joint < springs->rig.joint_count; joint++) tune(springs, joint);
    return lmb_springs_reset(springs, desc->root, desc->skeleton.transforms, error);
}

lmb_springs *lmb_springs_create(const lmb_springs_desc *desc, lmb_error *error) {
    if (!desc) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_springs_desc is NULL");
        return NULL;
    }
    lmb_springs *springs = lmb_allocate(desc->context, 1, sizeof *springs, error);
    if (!springs) return NULL;
    *springs = (lmb_springs){.arena.context = desc->context,
                             .rig = desc->rig,
                             .node_count = desc->skeleton.node_count,
                             .step_seconds = lmb_or_default(desc->step_seconds, 1.0f / 60)};
    if (fill(springs, desc, error)) return springs;
    lmb_springs_destroy(springs);
    return NULL;
}

void lmb_springs_destroy(lmb_springs *springs) {
    if (!springs) return;
    lmb_arena_clear(&springs->arena);
    lmb_free(springs->arena.context, springs);
}

bool lmb_springs_set_forces(lmb_springs *springs, lmb_vec3 gravity, lmb_vec3 wind, lmb_error *error) {
    if (!lmb_check_vec3("gravity", gravity, MOST_FORCE, error) || !lmb_check_vec3("wind", wind, MOST_FORCE, error))
        return false;
    springs->gravity = gravity;
    springs->wind = wind;
    return true;
}

static bool check_item(const char *kind, uint32_t index, uint32_t count, const void *value, lmb_error *error) {
    if (index >= count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "there is no %s %u; the rig has %u", kind, index, count);
    return value || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the new value for %s %u is NULL", kind, index);
}

bool lmb_springs_set_joint_settings(lmb_springs *springs, uint32_t joint, const lmb_spring_settings *settings,
                                    lmb_error *error) {
    if (!check_item("joint", joint, springs->rig.joint_count, settings, error) ||
        !lmb_spring_settings_check(settings, error))
        return false;
    ((lmb_spring_joint *)springs->rig.joints)[joint].settings = *settings;
    tune(springs, joint);
    return true;
}

bool lmb_springs_set_collider(lmb_springs *springs, uint32_t index, const lmb_spring_collider *collider,
                              lmb_error *error) {
    if (!check_item("collider", index, springs->rig.collider_count, collider, error) ||
        !lmb_spring_collider_check(collider, springs->node_count, error))
        return false;
    if (collider->node != springs->rig.colliders[index].node)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "collider %u cannot move to another node", index);
    ((lmb_spring_collider *)springs->rig.colliders)[index] = *collider;
    return true;
}
