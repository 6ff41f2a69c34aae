/* The scenes that three.js and three-vrm run: their data as JSON, and a check that they did limber's work. */
#include "metaballs.h"
#include "peer.h"
#include "pose.h"
#include "springs.h"

enum { SKELETONS_COMPARED = 50, MATRIX = 16 };
#define POSE_TOLERANCE 1e-4
#define LEAST_SHARE_TOUCHING 0.1

static int parent_or_negative(uint32_t parent) { return parent == LMB_NONE ? -1 : (int)parent; }

static json_t *describe_clip(const pose_data *data, uint32_t clip) {
    json_t *positions = json_array(), *rotations = json_array();
    for (uint32_t j = 0; j < POSE_JOINTS; j++) {
        json_array_append_new(positions, json_floats((const float *)data->positions[clip][j], 3 * POSE_KEYS));
        json_array_append_new(rotations, json_floats((const float *)data->rotations[clip][j], 4 * POSE_KEYS));
    }
    return json_pack("{so so}", "positions", positions, "rotations", rotations);
}

static json_t *describe_pose(const void *settings, lmb_error *error) {
    const pose_scene *scene = settings;
    pose_data *data = lmb_allocate(NULL, 1, sizeof *data, error);
    if (!data) return NULL;
    pose_make_data(data);
    json_t *parents = json_array(), *clips = json_array(), *starts = json_array();
    for (uint32_t j = 0; j < POSE_JOINTS; j++)
        json_array_append_new(parents, json_integer(parent_or_negative(data->parents[j])));
    for (uint32_t c = 0; c < scene->clip_count; c++) json_array_append_new(clips, describe_clip(data, c));
    for (uint32_t s = 0; s < scene->skeleton_count; s++) json_array_append_new(starts, json_real(pose_start_time(s)));
    json_t *times = json_floats(data->times, POSE_KEYS);
    lmb_free(NULL, data);
    return json_pack("{so so so so si}", "parents", parents, "times", times, "clips", clips, "startTimes", starts,
                     "skeletonsToRead", SKELETONS_COMPARED);
}

/* The measure is the largest difference between one of its matrices and limber's. */
static bool judge_pose(const void *settings, const float *values, size_t count, double *worst, lmb_error *error) {
    if (!expect_values(count, (size_t)SKELETONS_COMPARED * POSE_JOINTS * MATRIX, error)) return false;
    pose_scene few = {SKELETONS_COMPARED, ((const pose_scene *)settings)->clip_count};
    void *ours = pose_limber.create(&few, NULL, error);
    bool ok = ours != NULL;
    for (int step = 0; ok && step < BENCH_STEPS; step++) ok = pose_limber.step(ours, error);
    for (uint32_t i = 0; ok && i < SKELETONS_COMPARED * POSE_JOINTS; i++) {
        lmb_mat4 matrix = pose_limber_matrix(ours, i / POSE_JOINTS, i % POSE_JOINTS);
        for (int k = 0; k < MATRIX; k++) {
            double difference = fabsf(matrix.m[k] - *values++);
            if (!(difference <= *worst)) *worst = difference;
        }
    }
    if (ours) pose_limber.destroy(ours);
    return ok && (*worst <= POSE_TOLERANCE || LMB_FAIL(error, LMB_ERROR_SYSTEM, "limber is %g from it", *worst));
}

const node_scene pose_in_node = {"pose", &(const pose_scene){1000, 1}, describe_pose, judge_pose};
const node_scene pose_blend_in_node = {"pose", &(const pose_scene){1000, 2}, describe_pose, judge_pose};

static json_t *json_vec3(lmb_vec3 v) { return json_pack("[fff]", v.x, v.y, v.z); }

static json_t *json_place(lmb_transform place) {
    lmb_vec3 p = place.position;
    lmb_quat q = place.rotation;
    return json_pack("[fff ffff]", p.x, p.y, p.z, q.x, q.y, q.z, q.w);
}

static json_t *describe_hair(const springs_data *data) {
    json_t *nodes = json_array(), *joints = json_array(), *spheres = json_array(), *roots = json_array();
    for (uint32_t n = 0; n < data->skeleton.node_count; n++)
        json_array_append_new(nodes, json_pack("{si so}", "parent", parent_or_negative(data->skeleton.parents[n]),
                                               "place", json_place(data->skeleton.transforms[n])));
    for (const lmb_spring_joint *j = data->rig.joints; j < data->rig.joints + data->rig.joint_count; j++)
        json_array_append_new(joints, json_pack("{si sf sf sf so}", "node", (int)j->node, "radius", j->settings.radius,
                                                "stiffness", j->vrm.stiffness, "drag", j->vrm.drag_force, "gravity",
                                                json_vec3(j->vrm.gravity)));
    for (const lmb_spring_collider *c = data->rig.colliders; c < data->rig.colliders + data->rig.collider_count; c++)
        json_array_append_new(spheres, json_pack("{so sf}", "center", json_vec3(c->position), "radius", c->radius));
    for (int step = 0; step <= BENCH_STEPS; step++) json_array_append_new(roots, json_place(springs_root(step)));
    return json_pack("{so so so so}", "nodes", nodes, "joints", joints, "spheres", spheres, "roots", roots);
}

static json_t *describe_springs(const void *scene, lmb_error *error) {
    lmb_arena arena = {0};
    springs_data data;
    json_t *described = springs_make(scene, &arena, &data, error) ? describe_hair(&data) : NULL;
    lmb_arena_clear(&arena);
    return described;
}

/* Contact makes two runs drift apart, so the tests compare the joints' angles and this only that it meets the spheres.
 */
static bool judge_springs(const void *scene, const float *values, size_t count, double *measure, lmb_error *error) {
    lmb_arena arena = {0};
    springs_data data;
    bool ok = springs_make(scene, &arena, &data, error) && expect_values(count, 3 * data.skeleton.node_count, error);
    double touching = ok ? springs_share_touching(&data, (const lmb_vec3 *)values) : 0;
    lmb_arena_clear(&arena);
    *measure = 0;
    return ok && (touching >= LEAST_SHARE_TOUCHING ||
                  LMB_FAIL(error, LMB_ERROR_SYSTEM, "only %.1f%% of the joints touch a sphere", 100 * touching));
}

const node_scene springs_in_node = {"springs", &(const springs_scene){100, LMB_SPRING_VRM}, describe_springs,
                                    judge_springs};

static json_t *describe_metaballs(const void *scene, lmb_error *error) {
    (void)error;
    json_t *balls = json_array();
    for (uint32_t i = 0; i < ((const metaballs_scene *)scene)->count; i++) {
        lmb_vec4 at = metaballs_ball(i), color = metaballs_color(i);
        json_array_append_new(
            balls, json_pack("{s[fff] s[fff]}", "center", at.x, at.y, at.z, "color", color.x, color.y, color.z));
    }
    return json_pack("{si sf sf so}", "resolution", METABALLS_RESOLUTION, "radius", METABALLS_RADIUS, "reach",
                     METABALLS_REACH, "balls", balls);
}

static bool judge_metaballs(const void *scene, const float *values, size_t count, double *measure, lmb_error *error) {
    *measure = 0;
    return metaballs_check(((const metaballs_scene *)scene)->count, (const lmb_vec3 *)values, NULL,
                           (uint32_t)(count / 9), error);
}

const node_scene metaballs_in_node = {"metaballs", &(const metaballs_scene){64}, describe_metaballs, judge_metaballs};
