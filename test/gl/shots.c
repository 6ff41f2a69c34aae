#include "shots.h"

#include <stdlib.h>

static lmb_headless *headless;
static lmb_renderer *shared_renderer;
static lmb_image *images[64];
static size_t image_count;
static lmb_error error;

int open_renderer(void **state) {
    (void)state;
    expect_ok(headless = lmb_headless_create(NULL, &error), &error);
    expect_ok(shared_renderer = lmb_renderer_create(NULL, &error), &error);
    return 0;
}

int close_renderer(void **state) {
    (void)state;
    lmb_renderer_destroy(shared_renderer);
    lmb_headless_destroy(headless);
    while (image_count) lmb_image_unref(images[--image_count]);
    return 0;
}

lmb_stage *new_stage(void) {
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(stage, &error);
    return stage;
}

static lmb_actor_id put_model(lmb_stage *stage, const lmb_mesh *mesh, lmb_material material, lmb_transform transform,
                              lmb_actor_desc actor) {
    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    node.transform = transform;
    lmb_model_mesh drawn = {.primitives = &(lmb_model_primitive){mesh, 0}, .primitive_count = 1};
    lmb_model_desc desc = {.nodes = &node, .meshes = &drawn, .materials = &(lmb_model_material){"", material}};
    desc.node_count = desc.mesh_count = desc.material_count = 1;
    actor.model = lmb_model_create(&desc, &error);
    expect_ok(actor.model, &error);
    lmb_actor_id id;
    expect_ok(lmb_stage_add(stage, &actor, &id, &error), &error);
    lmb_model_unref(actor.model);
    return id;
}

lmb_actor_id put_mesh(lmb_stage *stage, const lmb_mesh *mesh, lmb_material material, lmb_transform transform) {
    return put_model(stage, mesh, material, transform, (lmb_actor_desc){0});
}

lmb_actor_id put_shape(lmb_stage *stage, lmb_shape_desc shape, lmb_material material, lmb_actor_desc actor) {
    lmb_mesh *mesh = lmb_mesh_create_shape(&shape, &error);
    expect_ok(mesh, &error);
    lmb_actor_id id = put_model(stage, mesh, material, lmb_transform_identity(), actor);
    lmb_mesh_unref(mesh);
    return id;
}

lmb_actor_id put_droplets(lmb_stage *stage, lmb_droplets_desc droplets, lmb_material material, bool raymarch) {
    lmb_actor_desc actor = {.soft = {.kind = LMB_SOFT_FLUID, .droplets = &droplets, .raymarch = raymarch}};
    return put_shape(stage, (lmb_shape_desc){.kind = LMB_SHAPE_BOX}, material, actor);
}

static lmb_actor_id put_own(lmb_stage *stage, lmb_mesh *mesh, lmb_material material) {
    expect_ok(mesh, &error);
    lmb_actor_id id = put_mesh(stage, mesh, material, lmb_transform_identity());
    lmb_mesh_unref(mesh);
    return id;
}

lmb_actor_id put_soup(lmb_stage *stage, soup *shape, lmb_material material) {
    lmb_mesh *mesh = soup_mesh(shape, NULL);
    soup_free(shape);
    return put_own(stage, mesh, material);
}

lmb_actor_id put_desc(lmb_stage *stage, const lmb_mesh_desc *desc, lmb_material material) {
    return put_own(stage, lmb_mesh_create(desc, &error), material);
}

lmb_actor_id put_card(lmb_stage *stage, float z, lmb_material material) {
    soup card = {0};
    soup_add_sheet(&card, lmb_v3(0, 0, z), lmb_v3(2, 0, 0), lmb_v3(0, 2, 0), 1, 1);
    return put_soup(stage, &card, material);
}

lmb_actor_id put_ball(lmb_stage *stage, lmb_vec3 center, float radius, lmb_material material) {
    soup ball = {0};
    soup_add_uv_sphere(&ball, center, radius, 24);
    return put_soup(stage, &ball, material);
}

void put_collider(lmb_stage *stage, lmb_collider_desc collider) {
    expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &collider, NULL, &error), &error);
}

lmb_mesh_desc card_desc(void) {
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const lmb_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const lmb_vec4 tangents[] = {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}};
    lmb_mesh_desc desc = {.vertex_count = 4, .topology = LMB_TRIANGLE_FAN};
    desc.attributes[LMB_POSITION].data = positions;
    desc.attributes[LMB_NORMAL].data = normals;
    desc.attributes[LMB_TANGENT].data = tangents;
    desc.attributes[LMB_UV0].data = uvs;
    return desc;
}

lmb_material matte(float red, float green, float blue) {
    lmb_material material = lmb_material_default();
    material.color = (lmb_vec4){red, green, blue, 1};
    material.roughness = 1;
    return material;
}

lmb_material unlit(float red, float green, float blue) {
    lmb_material material = matte(red, green, blue);
    material.unlit = true;
    return material;
}

lmb_texture texture_of(uint32_t width, uint32_t height, const uint8_t *pixels) {
    expect(image_count < sizeof images / sizeof *images);
    lmb_image *image = lmb_image_create(&(lmb_image_desc){.width = width, .height = height, .pixels = pixels}, &error);
    expect_ok(image, &error);
    images[image_count++] = image;
    return (lmb_texture){.image = image, .nearest = true};
}

lmb_view_desc framed_view(lmb_bounds subject) {
    return (lmb_view_desc){SHOT_SIDE, SHOT_SIDE, lmb_camera_framing(subject, 1), subject, true, 0};
}

lmb_view_desc front_view(void) {
    return (lmb_view_desc){SHOT_SIDE, SHOT_SIDE, {{0, 0, 20}, {0, 0, 0}, 0.125f}, {{-1, -1, -1}, {1, 1, 1}}, false, 0};
}

lmb_view_desc top_view(void) {
    lmb_view_desc view = front_view();
    view.camera = (lmb_camera){{0, 20, 0}, {0, 0, 0}, 0.25f};
    view.ground = true;
    return view;
}

void take_with(lmb_renderer *renderer, const lmb_stage *stage, lmb_view_desc view, shot *picture) {
    picture->camera = view.camera;
    expect_ok(lmb_renderer_capture(renderer, stage, &view, (uint8_t *)picture->pixels, &error), &error);
}

void take(const lmb_stage *stage, lmb_view_desc view, shot *picture) {
    take_with(shared_renderer, stage, view, picture);
}

void take_last(lmb_stage *stage, lmb_view_desc view, shot *picture) {
    take(stage, view, picture);
    lmb_stage_destroy(stage);
}

lmb_vec3 project(lmb_camera camera, float aspect, lmb_vec3 point) {
    lmb_vec3 ahead = lmb_v3_unit(lmb_v3_sub(camera.target, camera.position));
    lmb_vec3 right = fabsf(ahead.y) < 0.9999f ? lmb_v3_unit(lmb_v3_cross(ahead, lmb_v3(0, 1, 0))) : lmb_v3(1, 0, 0);
    lmb_vec3 seen = lmb_v3_sub(point, camera.position);
    float depth = lmb_v3_dot(seen, ahead), half_height = depth * tanf(camera.field_of_view / 2);
    return lmb_v3(lmb_v3_dot(seen, right) / (half_height * aspect),
                  lmb_v3_dot(seen, lmb_v3_cross(right, ahead)) / half_height, depth);
}

lmb_vec3 color_at(const shot *picture, lmb_vec3 point) {
    lmb_vec3 place = project(picture->camera, 1, point);
    expect(fabsf(place.x) < 1 && fabsf(place.y) < 1);
    const uint8_t *pixel = picture->pixels[(int)((1 - place.y) / 2 * SHOT_SIDE)][(int)((1 + place.x) / 2 * SHOT_SIDE)];
    expect(pixel[3] == 255);
    return lmb_v3(pixel[0], pixel[1], pixel[2]);
}

static float decode(float stored) {
    return stored < 255 * 0.04045f ? stored / 255 / 12.92f : powf((stored / 255 + 0.055f) / 1.055f, 2.4f);
}

static float encode(float light) {
    return 255 * (light < 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f);
}

float light_at(const shot *picture, lmb_vec3 point) {
    lmb_vec3 color = color_at(picture, point);
    return (decode(color.x) + decode(color.y) + decode(color.z)) / 3;
}

lmb_vec3 encoded(float red, float green, float blue) { return lmb_v3(encode(red), encode(green), encode(blue)); }

int count_differences(const shot *a, const shot *b, int tolerance) {
    int count = 0;
    for (int pixel = 0; pixel < SHOT_SIDE * SHOT_SIDE; pixel++) {
        const uint8_t *p = a->pixels[pixel / SHOT_SIDE][pixel % SHOT_SIDE];
        const uint8_t *q = b->pixels[pixel / SHOT_SIDE][pixel % SHOT_SIDE];
        count += abs(p[0] - q[0]) > tolerance || abs(p[1] - q[1]) > tolerance || abs(p[2] - q[2]) > tolerance;
    }
    return count;
}
