/* A VRM's spring bones: 0.x's `VRM.secondaryAnimation`, and 1.0's `VRMC_springBone` with its extended colliders. */
#include "io/gltf/vrm.h"

#define MOST 1e5f
#define LEAF_TAIL 0.07f

/* The lists that both versions have, under their own names. */
typedef struct spring_lists {
    bool is_0x;
    lmb_field chains, groups, colliders;
    uint32_t *group_starts; /* In 0.x, where each group's colliders start among the rig's. */
} spring_lists;

static float read_amount(const lmb_field *object, const char *key, float low, float high, float fallback) {
    float value = lmb_field_number(object, key, fallback);
    if (value >= low && value <= high) return value;
    lmb_field_fail_at(object, key, "is %g; expected a number from %g to %g", value, low, high);
    return fallback;
}

static lmb_vec3 read_vector(const spring_lists *lists, const lmb_field *object, const char *key, lmb_vec3 fallback) {
    lmb_field field = lmb_field_member(object, key);
    if (!field.json) return fallback;
    float v[3] = {0};
    if (!lists->is_0x) lmb_field_numbers(object, key, v, 3);
    for (uint32_t i = 0; i < 3; i++) {
        lmb_field part =
            lists->is_0x ? lmb_field_member(&field, (const char *[]){"x", "y", "z"}[i]) : lmb_field_item(&field, i);
        v[i] = read_amount(&part, NULL, -MOST, MOST, 0);
    }
    return lmb_v3(v[0], v[1], v[2]);
}

static uint32_t read_node(const lmb_field *object, const char *key) {
    return lmb_field_required_index(object, key, "nodes", object->loader->model.node_count);
}

static uint32_t member_length(const lmb_field *list, uint32_t index, const char *key) {
    lmb_field item = lmb_field_item(list, index), members = lmb_field_member(&item, key);
    return lmb_field_length(&members);
}

static uint64_t total_length(const lmb_field *list, const char *key) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < lmb_field_length(list); i++) total += member_length(list, i, key);
    return total;
}

static void add_collider(lmb_vrm *vrm, const spring_lists *lists, const lmb_field *shape,
                         lmb_spring_collider collider) {
    collider.position = read_vector(lists, shape, "offset", lmb_v3(0, 0, 0));
    if (lists->is_0x) collider.position.z = -collider.position.z;
    float radius = read_amount(shape, "radius", 0, MOST, 0);
    if (!lmb_loader_ok(vrm->loader)) return;
    collider.radius = lmb_vrm_local_length(vrm, collider.node, radius);
    vrm->colliders[vrm->rig->collider_count++] = collider;
}

static void read_0x_colliders(lmb_vrm *vrm, const spring_lists *lists) {
    for (uint32_t g = 0; g < lmb_field_length(&lists->groups); g++) {
        lmb_field group = lmb_field_item(&lists->groups, g), spheres = lmb_field_member(&group, "colliders");
        lists->group_starts[g] = vrm->rig->collider_count;
        for (uint32_t i = 0; i < lmb_field_length(&spheres); i++) {
            lmb_field sphere = lmb_field_item(&spheres, i);
            add_collider(vrm, lists, &sphere, (lmb_spring_collider){.node = read_node(&group, "node")});
        }
    }
}

/* An extended shape takes the place of the plain one, which is there for readers without the extension. */
static void read_collider(lmb_vrm *vrm, const spring_lists *lists, const lmb_field *source) {
    static const char *const names[] = {"sphere", "capsule", "plane"};
    lmb_field extensions = lmb_field_member(source, "extensions");
    lmb_field extended = lmb_field_member(&extensions, "VRMC_springBone_extended_collider");
    lmb_field shapes = lmb_field_member(&extended, "shape");
    if (!shapes.json) shapes = lmb_field_member(source, "shape");
    for (int kind = LMB_SPRING_SPHERE; kind <= LMB_SPRING_PLANE; kind++) {
        lmb_field shape = lmb_field_member(&shapes, names[kind]);
        if (!shape.json) continue;
        lmb_spring_collider collider = {.node = read_node(source, "node"), .shape = (lmb_spring_shape)kind};
        collider.end = read_vector(lists, &shape, "tail", lmb_v3(0, 0, 0));
        collider.normal = read_vector(lists, &shape, "normal", lmb_v3(0, 0, 1));
        collider.inside = lmb_field_flag(&shape, "inside");
        add_collider(vrm, lists, &shape, collider);
        return;
    }
    lmb_field_fail(&shapes, "has no sphere, capsule or plane");
}

static uint32_t read_group_index(const spring_lists *lists, const lmb_field *indices, uint32_t i) {
    lmb_field item = lmb_field_item(indices, i);
    return lmb_field_required_index(&item, NULL, "colliderGroups", lmb_field_length(&lists->groups));
}

/* Any number of chains may name one large group. */
static uint64_t count_picks(const spring_lists *lists) {
    uint64_t count = 0;
    for (uint32_t c = 0; c < lmb_field_length(&lists->chains); c++) {
        lmb_field chain = lmb_field_item(&lists->chains, c), indices = lmb_field_member(&chain, "colliderGroups");
        for (uint32_t i = 0; i < lmb_field_length(&indices); i++)
            count += member_length(&lists->groups, read_group_index(lists, &indices, i), "colliders");
    }
    if (count >= LMB_NONE) lmb_field_fail(&lists->chains, "name %.0f colliders, which is too many", (double)count);
    return count;
}

/* A joint with what its whole chain has in common. */
static lmb_spring_joint read_chain(lmb_vrm *vrm, const spring_lists *lists, const lmb_field *chain) {
    lmb_spring_joint joint = {.rule = LMB_SPRING_VRM, .picks_colliders = true, .first_pick = vrm->rig->pick_count};
    bool centered = lmb_field_number(chain, "center", -1) != -1;
    joint.vrm.center = centered ? read_node(chain, "center") : LMB_NONE;
    lmb_field indices = lmb_field_member(chain, "colliderGroups");
    for (uint32_t i = 0; i < lmb_field_length(&indices); i++) {
        lmb_field group = lmb_field_item(&lists->groups, read_group_index(lists, &indices, i));
        lmb_field members = lmb_field_member(&group, "colliders");
        for (uint32_t m = 0; m < lmb_field_length(&members); m++) {
            lmb_field member = lmb_field_item(&members, m);
            vrm->picks[vrm->rig->pick_count++] =
                lists->is_0x ? lists->group_starts[group.index] + m
                             : lmb_field_required_index(&member, NULL, "colliders", vrm->rig->collider_count);
        }
    }
    joint.pick_count = vrm->rig->pick_count - joint.first_pick;
    return joint;
}

/* Leaves the radius in metres. */
static void read_settings(const spring_lists *lists, const lmb_field *source, lmb_spring_joint *joint) {
    joint->vrm.stiffness = read_amount(source, lists->is_0x ? "stiffiness" : "stiffness", 0, MOST, 1);
    joint->vrm.drag_force = read_amount(source, "dragForce", 0, 1, lists->is_0x ? 0.4f : 0.5f);
    float power = read_amount(source, "gravityPower", -MOST, MOST, 0);
    joint->vrm.gravity = lmb_v3_scale(read_vector(lists, source, "gravityDir", lmb_v3(0, -1, 0)), power);
    joint->settings.radius = read_amount(source, "hitRadius", 0, MOST, 0);
}

/* A node that is in two chains stays in the first. */
static void add_joint(lmb_vrm *vrm, lmb_spring_joint joint, uint32_t node, uint32_t tail) {
    if (vrm->nodes[node].swings) return;
    vrm->nodes[node].swings = true;
    joint.node = node;
    joint.tail = tail != LMB_NONE
                     ? lmb_vrm_local_position(vrm, node, tail)
                     : lmb_v3_scale(lmb_v3_unit(vrm->loader->model.nodes[node].transform.position), LEAF_TAIL);
    joint.settings.radius = lmb_vrm_local_length(vrm, node, joint.settings.radius);
    vrm->joints[vrm->rig->joint_count++] = joint;
}

static void read_bone_group(lmb_vrm *vrm, const spring_lists *lists, const lmb_field *group) {
    lmb_spring_joint joint = read_chain(vrm, lists, group);
    read_settings(lists, group, &joint);
    lmb_field roots = lmb_field_member(group, "bones");
    for (uint32_t i = 0; i < lmb_field_length(&roots); i++) {
        lmb_field item = lmb_field_item(&roots, i);
        uint32_t root = read_node(&item, NULL);
        if (root == LMB_NONE) return;
        for (uint32_t at = vrm->nodes[root].place, end = at + vrm->nodes[root].size; at < end;) {
            const lmb_vrm_node *node = &vrm->nodes[vrm->preorder[at]];
            uint32_t done = node->swings ? node->size : 1;
            add_joint(vrm, joint, vrm->preorder[at], node->first_child);
            at += done;
        }
    }
}

static void read_spring(lmb_vrm *vrm, const spring_lists *lists, const lmb_field *spring) {
    lmb_spring_joint joint = read_chain(vrm, lists, spring);
    lmb_field joints = lmb_field_member(spring, "joints");
    for (uint32_t i = 0, above = LMB_NONE; i < lmb_field_length(&joints); i++) {
        lmb_field item = lmb_field_item(&joints, i);
        uint32_t node = read_node(&item, "node");
        if (node == LMB_NONE) return;
        if (i && !lmb_vrm_is_beneath(vrm, node, above))
            lmb_field_fail_at(&item, "node", "is %u, which is not beneath node %u, the joint before it", node, above);
        else if (i)
            add_joint(vrm, joint, above, node);
        read_settings(lists, &item, &joint);
        above = node;
    }
}

static bool allocate(lmb_vrm *vrm, spring_lists *lists) {
    lmb_loader *loader = vrm->loader;
    uint64_t colliders = lists->is_0x ? total_length(&lists->groups, "colliders") : lmb_field_length(&lists->colliders);
    uint64_t picks = count_picks(lists);
    uint32_t groups = lmb_field_length(&lists->groups);
    if (!lmb_loader_ok(loader)) return false;
    vrm->rig->joints = vrm->joints = lmb_loader_allocate(loader, loader->model.node_count, sizeof *vrm->joints);
    if (!vrm->joints) return false;
    vrm->rig->colliders = vrm->colliders = lmb_loader_allocate(loader, colliders, sizeof *vrm->colliders);
    if (!vrm->colliders) return false;
    vrm->rig->picks = vrm->picks = lmb_loader_allocate(loader, picks + groups, sizeof *vrm->picks);
    if (!vrm->picks) return false;
    lists->group_starts = vrm->picks + picks;
    return true;
}

bool lmb_gltf_read_springs(lmb_gltf *gltf) {
    lmb_field extensions = lmb_field_member(&gltf->root, "extensions"), old = lmb_field_member(&extensions, "VRM");
    lmb_field source = lmb_field_member(&extensions, "VRMC_springBone");
    spring_lists lists = {.is_0x = !source.json};
    if (lists.is_0x) source = lmb_field_member(&old, "secondaryAnimation");
    lists.chains = lmb_field_member(&source, lists.is_0x ? "boneGroups" : "springs");
    lists.groups = lmb_field_member(&source, "colliderGroups");
    lists.colliders = lmb_field_member(&source, "colliders");
    lmb_vrm vrm = {.loader = gltf->loader, .rig = &gltf->loader->model.springs};
    if (!source.json || !lmb_loader_ok(gltf->loader) || !lmb_vrm_read_tree(&vrm, &gltf->root) ||
        !allocate(&vrm, &lists))
        return lmb_loader_ok(gltf->loader);
    if (lists.is_0x) read_0x_colliders(&vrm, &lists);
    for (uint32_t i = 0; !lists.is_0x && i < lmb_field_length(&lists.colliders); i++) {
        lmb_field collider = lmb_field_item(&lists.colliders, i);
        read_collider(&vrm, &lists, &collider);
    }
    for (uint32_t i = 0; i < lmb_field_length(&lists.chains); i++) {
        lmb_field chain = lmb_field_item(&lists.chains, i);
        (lists.is_0x ? read_bone_group : read_spring)(&vrm, &lists, &chain);
    }
    return lmb_loader_ok(gltf->loader);
}
