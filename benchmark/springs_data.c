#include "springs.h"

#define BONE_LENGTH 0.06f
#define HAIR_RADIUS 0.01f
#define GOLDEN_ANGLE 2.39996323f

/* A head, a neck, shoulders, upper arms and a chest, with the head's centre at the origin. */
static const lmb_vec4 spheres[SPRINGS_SPHERES] = {
    {0, 0, 0, 0.1f},           {0, -0.14f, 0, 0.06f},    {-0.12f, -0.24f, 0, 0.08f}, {0.12f, -0.24f, 0, 0.08f},
    {-0.2f, -0.34f, 0, 0.06f}, {0.2f, -0.34f, 0, 0.06f}, {0, -0.3f, 0.02f, 0.12f},   {0, -0.44f, 0, 0.13f}};

/* Chains start on a spiral over the upper head, pointing outwards and down. */
static lmb_transform chain_start(uint32_t chain, uint32_t chains) {
    float height = 0.7f * ((float)chain + 0.5f) / (float)chains, angle = GOLDEN_ANGLE * (float)chain;
    lmb_vec3 out = {cosf(angle), 0, sinf(angle)};
    lmb_vec3 on_head = lmb_v3_add_scaled(lmb_v3(0, height, 0), out, sqrtf(1 - height * height));
    return (lmb_transform){lmb_v3_scale(on_head, 0.115f),
                           lmb_quat_from_axis_angle(lmb_v3(-out.z, 0, out.x), 0.2f + 0.6f * height),
                           {1, 1, 1}};
}

static void hang_chains(const springs_scene *scene, uint32_t *parents, lmb_transform *transforms,
                        lmb_spring_joint *joints) {
    lmb_transform bone = {{0, -BONE_LENGTH, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    lmb_spring_joint joint = {.tail = bone.position,
                              .settings = {.frequency = 0.3f, .radius = HAIR_RADIUS},
                              .rule = scene->rule,
                              .vrm = {.stiffness = 0.5f, .drag_force = 0.4f, .gravity.y = -0.4f, .center = LMB_NONE}};
    parents[0] = LMB_NONE;
    transforms[0] = lmb_transform_identity();
    for (uint32_t chain = 0, node = 1; chain < scene->chains; chain++) {
        for (int i = 0; i <= SPRINGS_JOINTS_PER_CHAIN; i++, node++) {
            parents[node] = i ? node - 1 : 0;
            transforms[node] = i ? bone : chain_start(chain, scene->chains);
            joint.node = node;
            if (i < SPRINGS_JOINTS_PER_CHAIN) *joints++ = joint;
        }
    }
}

bool springs_make(const springs_scene *scene, lmb_arena *arena, springs_data *data, lmb_error *error) {
    uint32_t joint_count = scene->chains * SPRINGS_JOINTS_PER_CHAIN, node_count = 1 + joint_count + scene->chains;
    uint32_t *parents = lmb_arena_allocate(arena, node_count, sizeof *parents, error);
    lmb_transform *transforms = lmb_arena_allocate(arena, node_count, sizeof *transforms, error);
    lmb_spring_joint *joints = lmb_arena_allocate(arena, joint_count, sizeof *joints, error);
    lmb_spring_collider *colliders = lmb_arena_allocate(arena, SPRINGS_SPHERES, sizeof *colliders, error);
    if (!parents || !transforms || !joints || !colliders) return false;
    hang_chains(scene, parents, transforms, joints);
    for (int i = 0; i < SPRINGS_SPHERES; i++)
        colliders[i] =
            (lmb_spring_collider){.position = {spheres[i].x, spheres[i].y, spheres[i].z}, .radius = spheres[i].w};
    *data = (springs_data){
        {parents, transforms, node_count},
        {.joints = joints, .colliders = colliders, .joint_count = joint_count, .collider_count = SPRINGS_SPHERES}};
    return true;
}

lmb_transform springs_root(int steps) {
    float phase = 2 * (float)LMB_PI * (float)steps * BENCH_STEP_SECONDS;
    lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.8f * sinf(0.6f * phase));
    lmb_quat lean = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), 0.25f * sinf(0.9f * phase));
    return (lmb_transform){{0.2f * sinf(0.8f * phase), 1.6f + 0.04f * sinf(2 * phase), 0.15f * sinf(0.5f * phase)},
                           lmb_quat_mul(turn, lean),
                           {1, 1, 1}};
}

void springs_positions(const springs_data *data, const lmb_transform *posed, lmb_vec3 *positions) {
    lmb_quat above = {0, 0, 0, 1};
    positions[0] = lmb_v3(0, 0, 0);
    for (uint32_t node = 1; node < data->skeleton.node_count; node++) {
        uint32_t parent = data->skeleton.parents[node];
        if (parent == 0) above = (lmb_quat){0, 0, 0, 1};
        positions[node] = lmb_v3_add(positions[parent], lmb_quat_rotate(above, posed[node].position));
        above = lmb_quat_mul(above, posed[node].rotation);
    }
}

double springs_share_touching(const springs_data *data, const lmb_vec3 *positions) {
    uint32_t touching = 0;
    for (uint32_t j = 0; j < data->rig.joint_count; j++) {
        lmb_vec3 tail = positions[data->rig.joints[j].node + 1];
        float gap = INFINITY;
        for (const lmb_spring_collider *c = data->rig.colliders; c < data->rig.colliders + SPRINGS_SPHERES; c++)
            gap = lmb_min(gap, lmb_v3_length(lmb_v3_sub(tail, c->position)) - c->radius - HAIR_RADIUS);
        touching += gap < 0.001f;
    }
    return (double)touching / data->rig.joint_count;
}
