/* A built-in shape in place of a model file: its keys, and the model made of it. */
#include "io/scene_file/schema.h"

#define SHAPE(member, reader, writer)                                                                                  \
    .key = #member, .read = (reader), .write = (writer), MEMBER(lmb_shape_model_desc, shape.member)
#define LENGTH(member) SHAPE(member, lmb_read_positive, lmb_write_number)

static const char *const kind_names[] = {"grid", "box", "sphere", "capsule", "cylinder", "torus", NULL};

static bool read_kind(lmb_field_reader *reader, json_t *value, void *target) {
    int kind;
    if (!lmb_read_choice(reader, value, kind_names, &kind)) return false;
    ((lmb_shape_model_desc *)target)->shape.kind = (lmb_shape_kind)kind;
    return true;
}

static bool write_kind(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_choice(reader, kind_names, (int)((const lmb_shape_model_desc *)source)->shape.kind, value);
}

/* A grid's height has no effect, so it may be 0. */
static bool read_grid_size(lmb_field_reader *reader, json_t *value, void *target) {
    const lmb_vec3 *size = target;
    return lmb_read_vector(reader, value, target) &&
           ((size->x > 0 && size->y >= 0 && size->z > 0) ||
            lmb_value_fail(reader, LMB_ERROR_FORMAT, "is [%g, %g, %g]; expected x and z above 0", size->x, size->y,
                           size->z));
}

static bool write_size(lmb_field_reader *reader, const void *source, json_t **value) {
    lmb_vec3 size = *(const lmb_vec3 *)source;
    size = lmb_v3(size.x == 0 ? 1 : size.x, size.y == 0 ? 1 : size.y, size.z == 0 ? 1 : size.z);
    return lmb_write_vector(reader, &size, value);
}

static bool read_color(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_vec3 *color = target;
    if (!lmb_read_shares(reader, value, color)) return false;
    if (color->x + color->y + color->z == 0) color->x = LMB_ZERO;
    return true;
}

static bool write_color(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_list(reader, source, 3, sizeof(float), lmb_write_number, value);
}

static bool read_roughness(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_share(reader, value, target) && lmb_read_true_zero(reader, value, target);
}

#define SHAPE_FIELDS(...)                                                                                              \
    {                                                                                                                  \
        {.key = "kind", .read = lmb_read_nothing, .write = write_kind}, __VA_ARGS__,                                   \
            {SHAPE(columns, lmb_read_count, lmb_write_whole_number)},                                                  \
            {SHAPE(rows, lmb_read_count, lmb_write_whole_number)},                                                     \
            {FIELD(lmb_shape_model_desc, rotation, lmb_read_rotation, lmb_write_rotation)},                            \
            {FIELD(lmb_shape_model_desc, metallic, lmb_read_share, lmb_write_number)},                                 \
            {FIELD(lmb_shape_model_desc, color, read_color, write_color)}, {                                           \
            FIELD(lmb_shape_model_desc, roughness, read_roughness, lmb_write_number)                                   \
        }                                                                                                              \
    }

static const lmb_field shape_fields[][10] = {
    [LMB_SHAPE_GRID] = SHAPE_FIELDS({SHAPE(size, read_grid_size, write_size)}),
    [LMB_SHAPE_BOX] = SHAPE_FIELDS({SHAPE(size, lmb_read_extents, write_size)}),
    [LMB_SHAPE_SPHERE] = SHAPE_FIELDS({LENGTH(radius)}),
    [LMB_SHAPE_CAPSULE] = SHAPE_FIELDS({LENGTH(radius)}, {LENGTH(height)}),
    [LMB_SHAPE_CYLINDER] = SHAPE_FIELDS({LENGTH(radius)}, {LENGTH(height)}),
    [LMB_SHAPE_TORUS] = SHAPE_FIELDS({LENGTH(radius)}, {LENGTH(tube_radius)}),
};

bool lmb_read_shape(lmb_field_reader *reader, json_t *value, void *target) {
    const lmb_shape_model_desc *read = target;
    return lmb_read_field(reader, value, &(lmb_field){.key = "kind", .read = read_kind, .required = true}, target) &&
           lmb_read_fields(reader, value, shape_fields[read->shape.kind], target);
}

/* An unknown kind is refused when its name is written. */
bool lmb_write_shape(lmb_field_reader *reader, const void *source, json_t **value) {
    unsigned kind = ((const lmb_shape_model_desc *)source)->shape.kind;
    return lmb_write_fields(reader, shape_fields[kind <= LMB_SHAPE_TORUS ? kind : 0], source, value);
}

static bool paint(const lmb_shape_model_desc *desc, lmb_material *material, lmb_error *error) {
    lmb_vec3 color = desc->color;
    const float shares[] = {color.x, color.y, color.z, desc->roughness, desc->metallic};
    for (int i = 0; i < 5; i++)
        if (!(shares[i] >= 0 && shares[i] <= 1))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_shape_model_desc.%s is %g; expected 0 to 1",
                            i < 3    ? "color"
                            : i == 3 ? "roughness"
                                     : "metallic",
                            shares[i]);
    *material = lmb_material_default();
    if (color.x + color.y + color.z > 0) material->color = (lmb_vec4){color.x, color.y, color.z, 1};
    if (desc->roughness > 0) material->roughness = desc->roughness;
    material->metallic = desc->metallic;
    material->double_sided = desc->shape.kind == LMB_SHAPE_GRID;
    return true;
}

lmb_model *lmb_model_create_shape(const lmb_shape_model_desc *desc, lmb_error *error) {
    lmb_shape_model_desc given = desc ? *desc : (lmb_shape_model_desc){0};
    lmb_model_material material = {0};
    lmb_mesh *mesh = paint(&given, &material.material, error) ? lmb_mesh_create_shape(&given.shape, error) : NULL;
    if (!mesh) return NULL;
    const char *name = material.name = kind_names[given.shape.kind];
    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    node.transform.rotation = lmb_quat_unit(given.rotation);
    lmb_model_desc whole = {.context = given.shape.context,
                            .name = name,
                            .nodes = &node,
                            .node_count = 1,
                            .meshes = &(lmb_model_mesh){name, &(lmb_model_primitive){mesh, 0}, 1},
                            .mesh_count = 1,
                            .materials = &material,
                            .material_count = 1,
                            .metres_per_unit = 1};
    lmb_model *model = lmb_model_create(&whole, error);
    lmb_mesh_unref(mesh);
    return model;
}
