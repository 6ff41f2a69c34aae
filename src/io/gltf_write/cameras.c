/* The cameras and lights that a model lists. Each goes on a child that turns glTF's -z the way that it faces. */
#include "io/gltf_write/writer.h"

#define QUARTER_TURN ((float)LMB_PI / 2)

static lmb_mat4 rest_matrix(const lmb_model_desc *model, uint32_t node) {
    lmb_mat4 matrix = lmb_mat4_identity();
    for (; node != LMB_NONE; node = model->nodes[node].parent) {
        lmb_mat4 local = lmb_mat4_from_transform(&model->nodes[node].transform);
        matrix = lmb_mat4_mul(&local, &matrix);
    }
    return matrix;
}

/* Towards the target at rest, with the world's y up. Leaves `rotation` alone if that is no direction. */
static void aim(const lmb_model_desc *model, uint32_t node, uint32_t target, lmb_quat *rotation) {
    lmb_mat4 own = rest_matrix(model, node), other = rest_matrix(model, target), to_own;
    if (!lmb_mat4_inverse(&own, &to_own)) return;
    lmb_vec3 place = lmb_mat4_point(&to_own, lmb_mat4_point(&other, lmb_v3(0, 0, 0)));
    lmb_vec3 z = lmb_v3_unit(lmb_v3_scale(place, -1));
    lmb_vec3 x = lmb_v3_unit(lmb_v3_cross(lmb_mat4_direction(&to_own, lmb_v3(0, 1, 0)), z));
    if (lmb_v3_length(x) == 0) x = lmb_v3_unit(lmb_v3_cross(lmb_mat4_direction(&to_own, lmb_v3(0, 0, -1)), z));
    if (lmb_v3_length(x) == 0) return;
    lmb_vec3 y = lmb_v3_cross(z, x);
    lmb_mat4 axes = {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1}};
    *rotation = lmb_quat_unit(lmb_transform_from_mat4(&axes).rotation);
}

static json_t *add_mount(lmb_glb *glb, uint32_t node, uint32_t target) {
    lmb_quat q = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), -QUARTER_TURN);
    if (target != LMB_NONE) aim(glb->model, node, target, &q);
    if (target != LMB_NONE && glb->model->clip_count)
        lmb_glb_warn(glb, "\"%s\" faces its target at rest, but glTF cannot make it follow",
                     glb->model->nodes[node].name);
    json_t *mount = lmb_glb_add_child(glb, node, NULL);
    lmb_glb_set_floats(glb, mount, "rotation", (float[]){q.x, q.y, q.z, q.w}, NULL, 4);
    return mount;
}

static void write_camera(lmb_glb *glb, const lmb_model_camera *camera) {
    const char *name = glb->model->nodes[camera->node].name;
    if (!(camera->field_of_view > 0 && camera->field_of_view < 2 * QUARTER_TURN && camera->near_plane > 0)) {
        lmb_glb_warn(glb, "camera \"%s\" is left out: glTF needs a near plane and a field of view", name);
        return;
    }
    uint32_t index;
    json_t *json = lmb_glb_append(glb, "cameras", json_pack("{ss}", "type", "perspective"), &index);
    json_t *lens = lmb_glb_object(glb, json, "perspective");
    lmb_glb_set_name(glb, json, name);
    lmb_glb_set_float(glb, lens, "yfov", camera->field_of_view, 0);
    lmb_glb_set_float(glb, lens, "znear", camera->near_plane, 0);
    if (camera->far_plane > camera->near_plane) lmb_glb_set_float(glb, lens, "zfar", camera->far_plane, 0);
    lmb_glb_set_index(glb, add_mount(glb, camera->node, camera->target), "camera", index);
}

static void write_light(lmb_glb *glb, const lmb_model_light *light) {
    static const char *const kinds[] = {"point", "directional", "spot"};
    static const char extension[] = "KHR_lights_punctual";
    json_t *list = lmb_glb_list(glb, lmb_glb_extension(glb, glb->root, extension), "lights");
    json_t *mount = add_mount(glb, light->node, light->kind == LMB_LIGHT_POINT ? LMB_NONE : light->target);
    lmb_glb_set_index(glb, lmb_glb_extension(glb, mount, extension), "light", json_array_size(list));
    json_t *json = lmb_glb_push(glb, list, json_pack("{ss}", "type", kinds[light->kind]));
    lmb_glb_set_name(glb, json, glb->model->nodes[light->node].name);
    lmb_vec3 c = lmb_v3_max(light->color, lmb_v3(0, 0, 0));
    float intensity = lmb_max(1, lmb_max(c.x, lmb_max(c.y, c.z)));
    lmb_glb_set_floats(glb, json, "color", (float[]){c.x / intensity, c.y / intensity, c.z / intensity}, NULL, 3);
    lmb_glb_set_float(glb, json, "intensity", intensity, 1);
    if (light->kind == LMB_LIGHT_SPOT)
        lmb_glb_set_float(glb, lmb_glb_object(glb, json, "spot"), "outerConeAngle",
                          lmb_clamp(light->falloff_angle, 1e-3f, QUARTER_TURN - 1e-6f), 0);
}

void lmb_glb_write_cameras_and_lights(lmb_glb *glb) {
    for (uint32_t i = 0; i < glb->model->camera_count; i++) write_camera(glb, &glb->model->cameras[i]);
    for (uint32_t i = 0; i < glb->model->light_count; i++) write_light(glb, &glb->model->lights[i]);
}
