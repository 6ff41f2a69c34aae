/* Spring bones in a snapshot. Bones are stored in the order of the rig's joints. */
#include <limber/snapshot.h>

#include "base/spring_rig.h"
#include "soft/snapshot.h"
#include "soft/spring_state.h"

uint64_t lmb_springs_fingerprint(const lmb_springs *springs) {
    const lmb_spring_rig *rig = &springs->rig;
    uint64_t print = lmb_fingerprint(springs->node_count, &springs->step_seconds, 1);
    for (const lmb_spring_joint *joint = rig->joints; joint < rig->joints + rig->joint_count; joint++) {
        print = lmb_fingerprint(print, (uint32_t[]){joint->node, joint->rule}, 2);
        print = lmb_fingerprint(print, &joint->tail, 3);
    }
    for (uint32_t c = 0; c < rig->collider_count; c++) print = lmb_fingerprint(print, &rig->colliders[c].node, 1);
    for (uint32_t l = 0; l < rig->link_count; l++) print = lmb_fingerprint(print, rig->links[l].nodes, 2);
    for (uint32_t s = 0; s < springs->slot_count; s++) print = lmb_fingerprint(print, &springs->slots[s].node, 1);
    return print;
}

static void archive_settings(lmb_springs *springs, uint32_t joint, lmb_archive *archive) {
    lmb_spring_settings s = springs->rig.joints[joint].settings;
    float *fields[] = {&s.frequency, &s.damping_ratio, &s.gravity_scale, &s.air_drag,
                       &s.max_angle, &s.radius,        &s.softness};
    for (size_t f = 0; f < sizeof fields / sizeof *fields; f++)
        *fields[f] = lmb_archive_float(archive, fields[f], -FLT_MAX, FLT_MAX);
    if (lmb_archive_checks(archive)) lmb_archive_require(archive, lmb_spring_settings_check(&s, NULL), "a spring");
    if (lmb_archive_loads(archive)) lmb_springs_set_joint_settings(springs, joint, &s, NULL);
}

static void archive_swing(lmb_springs *springs, uint32_t bone, lmb_archive *archive) {
    lmb_swing swing;
    lmb_spring_read(springs, springs->swings, bone, &swing, sizeof swing);
    lmb_archive_vec3(archive, &swing.direction);
    lmb_archive_vec3(archive, &swing.velocity);
    lmb_archive_vec3(archive, &swing.target);
    lmb_archive_vec3(archive, &swing.anchor);
    lmb_archive_vec3(archive, &swing.anchor_velocity);
    lmb_archive_quat(archive, &swing.offsets[0]);
    lmb_archive_quat(archive, &swing.offsets[1]);
    if (lmb_archive_loads(archive)) lmb_spring_write(springs, springs->swings, bone, &swing, sizeof swing);
}

static void archive_collider(lmb_springs *springs, uint32_t index, lmb_archive *archive) {
    lmb_spring_collider collider = springs->rig.colliders[index];
    archive->on_copy = true;
    collider.shape = (lmb_spring_shape)lmb_archive_value(archive, collider.shape, LMB_SPRING_PLANE);
    lmb_archive_vec3(archive, &collider.position);
    lmb_archive_vec3(archive, &collider.end);
    lmb_archive_vec3(archive, &collider.normal);
    lmb_archive_floats(archive, &collider.radius, 1);
    lmb_archive_bool(archive, &collider.inside);
    archive->on_copy = false;
    if (lmb_archive_checks(archive))
        lmb_archive_require(archive, lmb_spring_collider_check(&collider, springs->node_count, NULL), "a collider");
    if (lmb_archive_loads(archive)) lmb_springs_set_collider(springs, index, &collider, NULL);
}

/* A collider beneath a joint is met by the bones above it before it is placed again, so all of it carries over. */
static void archive_obstacle(lmb_obstacle *obstacle, lmb_archive *archive) {
    lmb_archive_vec3(archive, &obstacle->start);
    lmb_archive_vec3(archive, &obstacle->axis);
    lmb_archive_vec3(archive, &obstacle->start_shift);
    lmb_archive_vec3(archive, &obstacle->axis_shift);
    lmb_archive_floats(archive, &obstacle->radius, 1);
    lmb_archive_floats(archive, &obstacle->inverse_axis_squared, 1);
    lmb_archive_bool(archive, &obstacle->is_plane);
    lmb_archive_bool(archive, &obstacle->inside);
}

void lmb_springs_archive(lmb_springs *springs, lmb_archive *archive) {
    lmb_archive_vec3(archive, &springs->gravity);
    lmb_archive_vec3(archive, &springs->wind);
    lmb_archive_transform(archive, &springs->given_root);
    lmb_archive_vec3(archive, &springs->pending_shift);
    lmb_archive_double(archive, &springs->pending_seconds, -springs->step_seconds, 2 * springs->step_seconds);
    for (uint32_t slot = 0; slot < springs->slot_count; slot++) {
        lmb_archive_transform(archive, &springs->given[slot]);
        lmb_archive_floats(archive, (float *)&springs->frames[slot], 12);
    }
    for (uint32_t joint = 0; joint < springs->rig.joint_count; joint++) {
        uint32_t bone = springs->joint_bones[joint];
        archive_settings(springs, joint, archive);
        if (bone != LMB_NONE) archive_swing(springs, bone, archive);
    }
    for (uint32_t c = 0; c < springs->rig.collider_count; c++) {
        archive_collider(springs, c, archive);
        archive_obstacle(&springs->obstacles[c], archive);
    }
}

static void visit(void *springs, lmb_archive *archive) {
    lmb_archive_same(archive, lmb_springs_fingerprint(springs), "the skeleton, rig or step of these spring bones");
    lmb_springs_archive(springs, archive);
}

static lmb_archive_root root_of(const lmb_springs *springs) {
    return (lmb_archive_root){LMB_ARCHIVE_SPRINGS, springs->arena.context, visit, (void *)springs};
}

bool lmb_springs_save(const lmb_springs *springs, void *bytes, size_t capacity, size_t *size, lmb_error *error) {
    return lmb_archive_save(root_of(springs), bytes, capacity, size, error);
}

bool lmb_springs_restore(lmb_springs *springs, const void *bytes, size_t size, lmb_error *error) {
    return lmb_archive_restore(root_of(springs), bytes, size, error);
}
