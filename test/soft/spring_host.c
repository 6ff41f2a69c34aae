#include "soft/spring_host.h"

#include <string.h>

host host_new(void) {
    host h = {.root = lmb_transform_identity()};
    host_add_node(&h, LMB_NONE, lmb_v3(0, 0, 0));
    return h;
}

uint32_t host_add_node(host *h, uint32_t parent, lmb_vec3 position) {
    expect(h->count < HOST_NODES);
    h->parents[h->count] = parent;
    h->animated[h->count] = (lmb_transform){position, {0, 0, 0, 1}, {1, 1, 1}};
    return h->count++;
}

uint32_t host_add_chain(host *h, uint32_t parent, lmb_vec3 start, lmb_vec3 span, int bones,
                        lmb_spring_settings settings) {
    lmb_vec3 bone = lmb_v3_scale(span, 1 / (float)bones);
    for (int i = 0; i < bones; i++) {
        parent = host_add_node(h, parent, i ? bone : start);
        h->joints[h->desc.rig.joint_count++] = (lmb_spring_joint){.node = parent, .tail = bone, .settings = settings};
    }
    return parent;
}

void host_add_collider(host *h, lmb_spring_collider collider) { h->colliders[h->desc.rig.collider_count++] = collider; }

uint32_t host_add_skirt(host *h) {
    uint32_t first = h->count;
    for (uint32_t i = 0; i < 8; i++) {
        double angle = (i + 0.5) * LMB_PI / 4;
        lmb_vec3 out = {(float)sin(angle), 0, (float)cos(angle)};
        host_add_chain(h, 0, lmb_v3_scale(out, 0.15f), lmb_v3_add_scaled(lmb_v3(0, -0.44f, 0), out, 0.1f), 4,
                       (lmb_spring_settings){0});
        for (uint32_t bone = 0; bone < 4; bone++)
            h->links[h->desc.rig.link_count++] =
                (lmb_spring_link){.nodes = {first + 4 * i + bone, first + 4 * ((i + 1) % 8) + bone}};
    }
    uint32_t leg = host_add_node(h, 0, lmb_v3(0, -0.05f, 0));
    host_add_collider(
        h, (lmb_spring_collider){.node = leg, .shape = LMB_SPRING_CAPSULE, .end = {0, -0.8f, 0}, .radius = 0.06f});
    return leg;
}

lmb_spring_skeleton host_skeleton(const host *h) { return (lmb_spring_skeleton){h->parents, h->animated, h->count}; }

const lmb_springs_desc *host_desc(host *h) {
    h->desc.skeleton = host_skeleton(h);
    h->desc.root = &h->root;
    h->desc.rig.joints = h->joints;
    h->desc.rig.colliders = h->colliders;
    h->desc.rig.links = h->links;
    return &h->desc;
}

void host_start(host *h) {
    lmb_error error;
    h->springs = lmb_springs_create(host_desc(h), &error);
    expect_ok(h->springs, &error);
    memcpy(h->posed, h->animated, sizeof h->posed);
}

void host_finish(host *h) { lmb_springs_destroy(h->springs); }

void host_frame(host *h, double seconds) {
    lmb_error error;
    expect_ok(lmb_springs_update(h->springs, seconds, &h->root, h->animated, h->posed, &error), &error);
    h->time += seconds;
}

void host_wait(host *h, double seconds) {
    for (long i = lround(seconds * 60); i > 0; i--) host_frame(h, 1.0 / 60);
}

void host_dance(host *h, double time, float size) {
    float slow = (float)(1 - cos(2 * LMB_PI * time)), fast = (float)(1 - cos(4 * LMB_PI * time));
    h->root.position = lmb_v3_scale(lmb_v3(0.25f * slow, 0.05f * fast, 0.08f * fast), size);
    h->root.rotation = lmb_quat_from_axis_angle(lmb_v3(0.3f, 1, 0.2f), 0.5f * slow);
}

lmb_vec3 host_point(const host *h, uint32_t node, lmb_vec3 point) {
    for (; node != LMB_NONE; node = h->parents[node]) {
        lmb_mat4 local = lmb_mat4_from_transform(&h->posed[node]);
        point = lmb_mat4_point(&local, point);
    }
    lmb_mat4 root = lmb_mat4_from_transform(&h->root);
    return lmb_mat4_direction(&root, point);
}

lmb_vec3 host_tip(const host *h, uint32_t node) {
    uint32_t joint = 0;
    while (h->joints[joint].node != node) expect(++joint < h->desc.rig.joint_count);
    return host_point(h, node, h->joints[joint].tail);
}

static double angle_between(lmb_quat a, lmb_quat b) {
    lmb_quat turn = lmb_quat_mul(a, (lmb_quat){-b.x, -b.y, -b.z, b.w});
    double angle = 2 * atan2f(lmb_v3_length(lmb_v3(turn.x, turn.y, turn.z)), fabsf(turn.w));
    expect(isfinite(angle));
    return angle;
}

double host_angle(const host *h, uint32_t node) {
    return angle_between(h->posed[node].rotation, h->animated[node].rotation);
}

double host_difference(const host *a, const host *b) {
    double most = 0;
    for (uint32_t n = 0; n < a->count; n++)
        most = fmax(most, angle_between(a->posed[n].rotation, b->posed[n].rotation));
    return most;
}

float distance_to_segment(lmb_vec3 point, lmb_vec3 from, lmb_vec3 to) {
    lmb_vec3 span = lmb_v3_sub(to, from), away = lmb_v3_sub(point, from);
    float along = lmb_clamp(lmb_v3_dot(away, span) / lmb_max(lmb_v3_dot(span, span), 1e-20f), 0, 1);
    return lmb_v3_length(lmb_v3_add_scaled(away, span, -along));
}
