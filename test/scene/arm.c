#include "arm.h"

static lmb_mesh *arm_mesh(const lmb_context *context, lmb_error *error) {
    static const float positions[ARM_VERTICES][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}, {2, 0, 0}};
    static const float bones[ARM_VERTICES] = {0, 0, 0, 1, 1, 1}, weights[ARM_VERTICES] = {1, 1, 1, 1, 1, 1};
    lmb_mesh_desc desc = {.context = context, .vertex_count = ARM_VERTICES};
    desc.attributes[LMB_POSITION].data = positions;
    desc.attributes[LMB_BONE_INDICES] = (lmb_array){.data = bones, .components = 1};
    desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){.data = weights, .components = 1};
    return lmb_mesh_create(&desc, error);
}

static bool add_nodes(arm *to, const lmb_mesh *mesh, lmb_error *error) {
    lmb_graph *graph = to->graph;
    if (!lmb_graph_add(graph, &(lmb_node_desc){.name = "Arm"}, &to->root, error) ||
        !lmb_graph_add(graph, &(lmb_node_desc){.name = "Upper", .parent = to->root}, &to->upper, error) ||
        !lmb_graph_add(graph, &(lmb_node_desc){.name = "Twist", .parent = to->upper}, &to->twist, error) ||
        !lmb_graph_add(graph, &(lmb_node_desc){.name = "Lower", .parent = to->twist, .position.x = 1}, &to->lower,
                       error) ||
        !lmb_graph_add(graph, &(lmb_node_desc){.name = "Skin", .parent = to->root, .mesh = mesh}, &to->skin, error))
        return false;
    lmb_mat4 binds[] = {lmb_mat4_identity(), lmb_mat4_identity()};
    binds[1].m[12] = -1;
    lmb_skin skin = {(const lmb_node_id[]){to->upper, to->lower}, binds, 2};
    return lmb_graph_add(graph, &(lmb_node_desc){.name = "Sleeve", .parent = to->root, .mesh = mesh}, &to->sleeve,
                         error) &&
           lmb_node_set_skin(graph, to->skin, &skin, error) && lmb_node_set_skin(graph, to->sleeve, &skin, error);
}

bool arm_try_create(const lmb_context *context, arm *made, lmb_error *error) {
    *made = (arm){.graph = lmb_graph_create(context, error)};
    lmb_mesh *mesh = made->graph ? arm_mesh(context, error) : NULL;
    bool built = mesh && add_nodes(made, mesh, error);
    lmb_mesh_unref(mesh);
    return built;
}

arm arm_create(const lmb_context *context) {
    arm made;
    lmb_error error;
    expect_ok(arm_try_create(context, &made, &error), &error);
    return made;
}

lmb_vec3 arm_hand(lmb_graph *graph, lmb_node_id skin) {
    lmb_error error;
    lmb_mat4 joints[2];
    lmb_vec3 positions[ARM_VERTICES];
    expect(lmb_node_skin(graph, skin).joint_count == 2);
    lmb_graph_update(graph);
    lmb_node_joint_matrices(graph, skin, joints);
    lmb_skinner *skinner = lmb_skinner_create(&(lmb_skinner_desc){.mesh = lmb_node_mesh(graph, skin)}, &error);
    lmb_skin_job job = {.joints = joints, .joint_count = 2, .out.positions = (float *)positions};
    expect_ok(skinner && lmb_skinner_apply(skinner, &job, &error), &error);
    lmb_skinner_destroy(skinner);
    return positions[ARM_VERTICES - 1];
}

void set_pose(lmb_graph *graph, lmb_node_id node, lmb_vec3 position, float turn_about_z, lmb_vec3 scale) {
    lmb_error error;
    lmb_transform pose = {position, lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), turn_about_z), scale};
    expect_ok(lmb_node_set_transform(graph, node, &pose, &error), &error);
}
