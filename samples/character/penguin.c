/* Every piece is a stretched ball that follows one limb and takes its colour from one pixel of the skin. */
#include "penguin.h"

#include "still.h"
#include "waddle.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum pigment { COAT, WOOL, WHITE, ORANGE, BLACK, PINK, SEA, PIGMENT_COUNT } pigment;

static const uint32_t palettes[PENGUIN_SKINS][PIGMENT_COUNT] = {
    {0x2B3A67, 0xE23B3B, 0xFFFAF0, 0xFF9F1C, 0x101018, 0xFF8FA8, 0x35B5C9},
    {0x7A4FB5, 0x3FC45A, 0xFFF0D0, 0xFFC21C, 0x101018, 0xFF8FA8, 0x35B5C9},
    {0xF58BB0, 0x2F7FE0, 0xFFFFFF, 0xFF7A3C, 0x101018, 0xE8507A, 0x35B5C9},
};

static const struct piece {
    penguin_part part;
    limb limb;
    pigment pigment;
    lmb_vec3 center, radii;
} pieces[] = {
    {PENGUIN_BODY, TRUNK, COAT, {0, 17.5f, 0}, {14, 15.5f, 13}},
    {PENGUIN_BODY, TRUNK, WHITE, {0, 17, 5.2f}, {11.2f, 12.4f, 9.4f}},
    {PENGUIN_BODY, TRUNK, COAT, {0, 6.5f, -11}, {5, 2.5f, 6.5f}},     /* Tail. */
    {PENGUIN_BODY, TRUNK, WOOL, {0, 29, 0.3f}, {12.6f, 3.4f, 12.2f}}, /* Scarf. */
    {PENGUIN_BODY, TRUNK, WOOL, {5.5f, 23.5f, 12.6f}, {2.8f, 6, 1.8f}},
    {PENGUIN_BODY, HEAD, COAT, {0, 38, 0.5f}, {12, 11, 11.5f}},
    {PENGUIN_BODY, HEAD, WHITE, {3.6f, 37.9f, 7.4f}, {6.1f, 6.3f, 4.9f}}, /* Face. */
    {PENGUIN_BODY, HEAD, WHITE, {-3.6f, 37.9f, 7.4f}, {6.1f, 6.3f, 4.9f}},
    {PENGUIN_BODY, HEAD, PINK, {7.1f, 35.8f, 9.9f}, {1.9f, 1.4f, 1.6f}}, /* Cheeks. */
    {PENGUIN_BODY, HEAD, PINK, {-7.1f, 35.8f, 9.9f}, {1.9f, 1.4f, 1.6f}},
    {PENGUIN_BODY, HEAD, ORANGE, {0, 36, 12.3f}, {3, 1.7f, 3.8f}},     /* Beak. */
    {PENGUIN_BODY, HEAD, WOOL, {0, 46.5f, -0.5f}, {9.2f, 6.5f, 9.2f}}, /* Hat. */
    {PENGUIN_BODY, HEAD, WOOL, {0, 45.6f, -0.3f}, {10.6f, 2.2f, 10.6f}},
    {PENGUIN_BODY, HEAD, WHITE, {0, 54.5f, -1}, {3.2f, 3.2f, 3.2f}},
    {PENGUIN_BODY, EYES, BLACK, {4.2f, 39.3f, 11.6f}, {1.6f, 2.1f, 1.2f}},
    {PENGUIN_BODY, EYES, BLACK, {-4.2f, 39.3f, 11.6f}, {1.6f, 2.1f, 1.2f}},
    {PENGUIN_BODY, EYES, WHITE, {3.8f, 40.1f, 12.5f}, {0.55f, 0.55f, 0.4f}},
    {PENGUIN_BODY, EYES, WHITE, {-4.6f, 40.1f, 12.5f}, {0.55f, 0.55f, 0.4f}},
    {PENGUIN_BODY, LEFT_FLIPPER, COAT, {12.5f, 19.5f, 0}, {2, 9, 4.5f}},
    {PENGUIN_BODY, RIGHT_FLIPPER, COAT, {-12.5f, 19.5f, 0}, {2, 9, 4.5f}},
    {PENGUIN_BODY, LEFT_FOOT, ORANGE, {6, 2, 5.5f}, {4.3f, 2, 7}},
    {PENGUIN_BODY, RIGHT_FOOT, ORANGE, {-6, 2, 5.5f}, {4.3f, 2, 7}},

    {PENGUIN_FISH, HAND, SEA, {0, 13, 0}, {5.5f, 13, 3}},
    {PENGUIN_FISH, HAND, SEA, {0, -1.5f, 0}, {6, 2.8f, 1}}, /* Tail and fins. */
    {PENGUIN_FISH, HAND, ORANGE, {0, 11, 0}, {8, 3.5f, 0.7f}},
    {PENGUIN_FISH, HAND, WHITE, {1, 20.5f, 0}, {1.9f, 1.9f, 2.9f}}, /* Both eyes at once. */
    {PENGUIN_FISH, HAND, BLACK, {1, 20.5f, 0}, {1.2f, 1.2f, 3.3f}},

    {PENGUIN_LOLLIPOP, HAND, WHITE, {0, 9, 0}, {1, 14, 1}},
    {PENGUIN_LOLLIPOP, HAND, PINK, {0, 25, 0}, {9, 9, 2.2f}},
    {PENGUIN_LOLLIPOP, HAND, WHITE, {0, 25, 0}, {6.6f, 6.6f, 2.7f}},
    {PENGUIN_LOLLIPOP, HAND, WOOL, {0, 25, 0}, {3.8f, 3.8f, 3.2f}},
};

enum { TARGETS = ANIMATION_COUNT * PENGUIN_FRAMES, MOST_VERTICES = 6000, MOST_INDICES = 6 * MOST_VERTICES };

typedef struct vertex {
    lmb_vec3 position, normal;
} vertex;

typedef struct figure {
    vertex rest[MOST_VERTICES], frames[TARGETS][MOST_VERTICES];
    limb limbs[MOST_VERTICES];
    float uvs[MOST_VERTICES][2];
    uint32_t indices[MOST_INDICES], vertex_count, index_count;
    lmb_morph_target targets[TARGETS];
    char names[TARGETS][16];
} figure;

static lmb_error error;

static vertex moved(const lmb_mat4 *matrix, vertex v) {
    return (vertex){lmb_mat4_point(matrix, v.position), lmb_mat4_normal(matrix, v.normal)};
}

static void add_piece(figure *f, const struct piece *piece) {
    uint32_t rows = 6 + (uint32_t)(0.4f * lmb_v3_length(piece->radii));
    lmb_shape_desc shape = {.kind = LMB_SHAPE_SPHERE, .radius = 1, .columns = 2 * rows, .rows = rows};
    lmb_mesh *ball = lmb_mesh_create_shape(&shape, &error);
    require(ball, &error);
    require(f->vertex_count + lmb_mesh_vertex_count(ball) <= MOST_VERTICES, &(lmb_error){.message = "too many pieces"});
    const uint16_t *indices = lmb_mesh_indices(ball).data;
    for (uint32_t i = 0; i < lmb_mesh_index_count(ball); i++)
        f->indices[f->index_count++] = f->vertex_count + indices[i];
    lmb_mat4 stretch = lmb_mat4_from_transform(&(lmb_transform){piece->center, {0, 0, 0, 1}, piece->radii});
    for (uint32_t v = 0; v < lmb_mesh_vertex_count(ball); v++, f->vertex_count++) {
        lmb_vec3 point;
        require(lmb_mesh_read(ball, LMB_POSITION, v, 1, &point.x, &error), &error);
        /* With the poles fore and aft, a patch on the front meets the coat along a ring and not in a zigzag. */
        if (piece->pigment != WOOL) point = lmb_v3(point.x, -point.z, point.y);
        f->rest[f->vertex_count] = moved(&stretch, (vertex){point, point});
        f->limbs[f->vertex_count] = piece->limb;
        f->uvs[f->vertex_count][0] = ((float)piece->pigment + 0.5f) / PIGMENT_COUNT;
    }
    lmb_mesh_unref(ball);
}

static void add_frame(figure *f, int target) {
    static const lmb_mat4 face_x = {{0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1}};
    int animation = target / PENGUIN_FRAMES, frame = target % PENGUIN_FRAMES;
    lmb_mat4 limbs[LIMB_COUNT];
    pose_limbs(animation, (float)frame / PENGUIN_FRAMES, limbs);
    for (int l = 0; l < LIMB_COUNT; l++) limbs[l] = lmb_mat4_mul(&face_x, &limbs[l]);
    vertex *posed = f->frames[target];
    for (uint32_t v = 0; v < f->vertex_count; v++) posed[v] = moved(&limbs[f->limbs[v]], f->rest[v]);
    snprintf(f->names[target], sizeof f->names[target], "%s%d", animation_name(animation), frame + 1);
    f->targets[target] = (lmb_morph_target){.name = f->names[target],
                                            .positions = {&posed->position, .stride = sizeof *posed},
                                            .normals = {&posed->normal, .stride = sizeof *posed},
                                            .absolute = true};
}

static lmb_mesh *create_mesh(penguin_part part) {
    figure *f = calloc(1, sizeof *f);
    require(f, &(lmb_error){.message = "out of memory"});
    for (size_t p = 0; p < sizeof pieces / sizeof *pieces; p++)
        if (pieces[p].part == part) add_piece(f, &pieces[p]);
    for (int target = 0; target < TARGETS; target++) add_frame(f, target);
    lmb_mesh_desc desc = {
        .vertex_count = f->vertex_count,
        .attributes =
            {[LMB_POSITION] = f->targets->positions, [LMB_NORMAL] = f->targets->normals, [LMB_UV0].data = f->uvs},
        .indices.data = f->indices,
        .index_count = f->index_count,
        .morphs = {f->targets, .target_count = TARGETS},
    };
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    free(f);
    require(mesh, &error);
    return mesh;
}

lmb_image *penguin_skin(int skin) {
    uint8_t pixels[4 * PIGMENT_COUNT];
    for (int i = 0; i < 4 * PIGMENT_COUNT; i++)
        pixels[i] = i % 4 == 3 ? 255 : (uint8_t)(palettes[skin][i / 4] >> (16 - i % 4 * 8));
    lmb_image *image =
        lmb_image_create(&(lmb_image_desc){.width = PIGMENT_COUNT, .height = 1, .pixels = pixels}, &error);
    require(image, &error);
    return image;
}

lmb_model *penguin_model(penguin_part part) {
    static const char *const names[PENGUIN_PARTS] = {"penguin", "fish", "lollipop"};
    const lmb_image *skin = penguin_skin(0);
    lmb_model_material material = {.material = lmb_material_default()};
    material.material.color = (lmb_vec4){1, 1, 1, 1};
    material.material.textures[LMB_TEXTURE_COLOR].image = skin;
    lmb_model_primitive primitive = {create_mesh(part), 0};
    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    lmb_model_desc desc = {.name = names[part],
                           .nodes = &node,
                           .meshes = &(lmb_model_mesh){names[part], &primitive, 1},
                           .materials = &material,
                           .images = &skin};
    desc.node_count = desc.mesh_count = desc.material_count = desc.image_count = 1;
    lmb_model *model = lmb_model_create(&desc, &error);
    require(model, &error);
    lmb_mesh_unref(primitive.mesh);
    lmb_image_unref(skin);
    return model;
}
