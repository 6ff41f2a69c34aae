#include "base/spring_rig.h"

#include "base/check.h"

/* Squares of these stay far inside a float. */
#define MOST_LENGTH 1e12
#define MOST_RATE 1e6

static bool blame(lmb_error *error, const char *kind, uint32_t index) {
    lmb_error_prefix(error, "spring %s %u", kind, index);
    return false;
}

static bool check_node(const char *field, uint32_t node, uint32_t node_count, lmb_error *error) {
    return node < node_count ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is %u, but there are %u nodes", field, node, node_count);
}

bool lmb_spring_settings_check(const lmb_spring_settings *settings, lmb_error *error) {
    return lmb_check_range("frequency", settings->frequency, 0, 1000, error) &&
           lmb_check_range("damping_ratio", settings->damping_ratio, 0, 100, error) &&
           lmb_check_range("gravity_scale", settings->gravity_scale, -1000, 1000, error) &&
           lmb_check_range("air_drag", settings->air_drag, 0, 1000, error) &&
           lmb_check_range("max_angle", settings->max_angle, 0, (float)LMB_PI, error) &&
           lmb_check_range("radius", settings->radius, 0, MOST_LENGTH, error) &&
           (settings->softness == 0 || lmb_check_range("softness", settings->softness, 1e-4f, 1e4, error));
}

static bool check_vrm(const lmb_vrm_spring *vrm, uint32_t node_count, lmb_error *error) {
    return lmb_check_range("vrm.stiffness", vrm->stiffness, 0, MOST_RATE, error) &&
           lmb_check_range("vrm.drag_force", vrm->drag_force, 0, 1, error) &&
           lmb_check_vec3("vrm.gravity", vrm->gravity, MOST_RATE, error) &&
           (vrm->center == LMB_NONE || check_node("vrm.center", vrm->center, node_count, error));
}

static bool check_joint(const lmb_spring_rig *rig, const lmb_spring_joint *joint, uint32_t node_count,
                        lmb_error *error) {
    if (joint->picks_colliders && (uint64_t)joint->first_pick + joint->pick_count > rig->pick_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "it has %u picks from number %u, but the rig has %u",
                        joint->pick_count, joint->first_pick, rig->pick_count);
    return check_node("node", joint->node, node_count, error) &&
           lmb_check_vec3("tail", joint->tail, MOST_LENGTH, error) &&
           lmb_spring_settings_check(&joint->settings, error) &&
           lmb_check_range("rule", joint->rule, 0, LMB_SPRING_VRM, error) &&
           (joint->rule != LMB_SPRING_VRM || check_vrm(&joint->vrm, node_count, error));
}

bool lmb_spring_collider_check(const lmb_spring_collider *collider, uint32_t node_count, lmb_error *error) {
    return (collider->node == LMB_NONE || check_node("node", collider->node, node_count, error)) &&
           lmb_check_range("shape", collider->shape, 0, LMB_SPRING_PLANE, error) &&
           lmb_check_vec3("position", collider->position, MOST_LENGTH, error) &&
           lmb_check_vec3("end", collider->end, MOST_LENGTH, error) &&
           lmb_check_vec3("normal", collider->normal, MOST_LENGTH, error) &&
           lmb_check_range("radius", collider->radius, 0, MOST_LENGTH, error);
}

static bool check_link(const lmb_spring_link *link, const bool *swings, uint32_t node_count, lmb_error *error) {
    for (int end = 0; end < 2; end++) {
        if (!check_node("an end", link->nodes[end], node_count, error)) return false;
        if (!swings[link->nodes[end]])
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node %u has no spring joint", link->nodes[end]);
    }
    if (link->nodes[0] == link->nodes[1])
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "both its ends are node %u", link->nodes[0]);
    return lmb_check_range("stretch", link->stretch, 0, 1000, error);
}

static bool check_links(const lmb_context *context, const lmb_spring_rig *rig, uint32_t node_count, lmb_error *error) {
    if (!rig->link_count) return true;
    bool *swings = lmb_allocate(context, node_count, sizeof *swings, error);
    if (!swings) return false;
    for (uint32_t i = 0; i < rig->joint_count; i++) swings[rig->joints[i].node] = true;
    uint32_t i = 0;
    while (i < rig->link_count && check_link(&rig->links[i], swings, node_count, error)) i++;
    lmb_free(context, swings);
    return i == rig->link_count || blame(error, "link", i);
}

bool lmb_spring_rig_check(const lmb_context *context, const lmb_spring_rig *rig, uint32_t node_count,
                          lmb_error *error) {
    if (!lmb_check_list("lmb_spring_rig.joints", rig->joints, rig->joint_count, error) ||
        !lmb_check_list("lmb_spring_rig.colliders", rig->colliders, rig->collider_count, error) ||
        !lmb_check_list("lmb_spring_rig.links", rig->links, rig->link_count, error) ||
        !lmb_check_list("lmb_spring_rig.picks", rig->picks, rig->pick_count, error))
        return false;
    for (uint32_t i = 0; i < rig->joint_count; i++)
        if (!check_joint(rig, &rig->joints[i], node_count, error)) return blame(error, "joint", i);
    for (uint32_t i = 0; i < rig->collider_count; i++)
        if (!lmb_spring_collider_check(&rig->colliders[i], node_count, error)) return blame(error, "collider", i);
    for (uint32_t i = 0; i < rig->pick_count; i++)
        if (rig->picks[i] >= rig->collider_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "spring pick %u is %u, but the rig has %u colliders", i,
                            rig->picks[i], rig->collider_count);
    return check_links(context, rig, node_count, error);
}

static const void *copy_list(lmb_arena *arena, const void *items, size_t count, size_t size, bool *ok,
                             lmb_error *error) {
    if (!*ok || !count) return NULL;
    const void *copy = lmb_arena_copy(arena, items, count, size, error);
    *ok = copy != NULL;
    return copy;
}

bool lmb_spring_rig_copy(lmb_spring_rig *rig, lmb_arena *arena, lmb_error *error) {
    bool ok = true;
    rig->joints = copy_list(arena, rig->joints, rig->joint_count, sizeof *rig->joints, &ok, error);
    rig->colliders = copy_list(arena, rig->colliders, rig->collider_count, sizeof *rig->colliders, &ok, error);
    rig->links = copy_list(arena, rig->links, rig->link_count, sizeof *rig->links, &ok, error);
    rig->picks = copy_list(arena, rig->picks, rig->pick_count, sizeof *rig->picks, &ok, error);
    return ok;
}
