#include "io/scene_file/budget.h"

#include "io/loader.h"

/* Roughly what each takes on a stage, in bytes. A cage is of the default resolution. */
enum { ACTOR = 2048, NODE = 256, VERTEX = 40, SHAPE_VERTEX = 72, SOLID_TRIANGLE = 64, CAGE = 512 << 10 };

static bool spend(lmb_scene_budget *budget, double bytes, lmb_error *error) {
    budget->bytes += bytes;
    return budget->bytes <= (double)budget->limits.decoded_bytes ||
           LMB_FAIL(error, LMB_ERROR_LIMIT,
                    "the scene takes more than the limit of %.0f bytes (lmb_limits.decoded_bytes)",
                    (double)budget->limits.decoded_bytes);
}

bool lmb_budget_text(lmb_scene_budget *budget, lmb_bytes text, lmb_error *error) {
    /* Any pair of braces may become an object's descs, which outweigh jansson's tree. */
    double objects = 0, commas = 0;
    for (size_t i = 0; i < text.size; i++)
        objects += text.data[i] == '{' || text.data[i] == '[', commas += text.data[i] == ',';
    return spend(budget, objects * sizeof(lmb_actor_desc) + commas * 48, error);
}

/* A box's top and bottom, and a capsule's domes, have rows in proportion to the columns. */
static double shape_vertices(const lmb_shape_desc *shape) {
    double columns = shape->columns + 1.0, rows = shape->rows + 1.0;
    if (shape->kind == LMB_SHAPE_BOX) return columns * (4 * rows + 2 * columns);
    return columns * (shape->kind == LMB_SHAPE_CAPSULE ? rows + columns / 2 : rows);
}

static const lmb_soft_desc *body_of(const lmb_actor_desc *object, uint32_t index) {
    return index ? &object->more_soft[index - 1] : &object->soft;
}

static bool is_caged(const lmb_soft_desc *body) {
    return body->kind == LMB_SOFT_FLESH || (body->kind == LMB_SOFT_JELLY && body->structure == LMB_JELLY_CAGE);
}

static bool has_default_cage(const lmb_soft_desc *body) { return is_caged(body) && body->cell_size == 0; }

bool lmb_budget_plans(lmb_scene_budget *budget, const lmb_scene_file *file, const json_t *objects, lmb_error *error) {
    for (uint32_t i = 0; i < file->object_count; i++) {
        double bytes = ACTOR;
        bool is_shape = json_object_get(json_array_get(objects, i), "shape") != NULL;
        if (is_shape) bytes += SHAPE_VERTEX * shape_vertices(&file->shapes[i].shape);
        for (uint32_t b = 0; b <= file->objects[i].more_soft_count; b++)
            if (has_default_cage(body_of(&file->objects[i], b))) bytes += CAGE;
        if (spend(budget, bytes, error)) continue;
        lmb_error_prefix(error, "objects[%u].%s", i, is_shape ? "shape" : "model");
        return false;
    }
    return true;
}

static double mesh_bytes(const lmb_mesh *mesh) {
    const lmb_morph_set *morphs = lmb_mesh_morphs(mesh);
    double vertices = lmb_mesh_vertex_count(mesh), bytes = LMB_MESH_OVERHEAD + VERTEX * vertices;
    for (uint32_t t = 0; t < morphs->target_count; t++) {
        const lmb_morph_target *target = &morphs->targets[t];
        if (target->positions.data)
            bytes += 3 * lmb_scalar_size(target->positions.type) *
                     (target->sparse_indices ? target->sparse_count : vertices);
    }
    return bytes + 4.0 * lmb_mesh_index_count(mesh);
}

static double shared_bytes(const lmb_model_desc *model) {
    double bytes = 0;
    for (uint32_t m = 0; m < model->mesh_count; m++)
        for (uint32_t p = 0; p < model->meshes[m].primitive_count; p++)
            bytes += mesh_bytes(model->meshes[m].primitives[p].mesh);
    for (uint32_t i = 0; i < model->image_count; i++) {
        const lmb_image_desc *image = model->images[i] ? lmb_image_data(model->images[i]) : NULL;
        if (image) bytes += (double)image->encoded_size + (image->pixels ? 4.0 * image->width * image->height : 0);
    }
    for (uint32_t c = 0; c < model->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(model->clips[c]);
        for (uint32_t t = 0; t < clip->track_count; t++)
            bytes += 4.0 * clip->tracks[t].key_count * (4.0 + clip->tracks[t].weight_count);
    }
    return bytes;
}

/* A part that nothing bends shares its mesh's vertices. */
static double instance_bytes(const lmb_model_desc *model, const lmb_model_node *node, bool all_bend) {
    double bytes = NODE;
    if (node->skin != LMB_NONE) bytes += (double)model->skins[node->skin].joint_count * sizeof(lmb_mat4);
    for (uint32_t p = 0; node->mesh != LMB_NONE && p < model->meshes[node->mesh].primitive_count; p++) {
        const lmb_mesh *mesh = model->meshes[node->mesh].primitives[p].mesh;
        double targets = lmb_mesh_morphs(mesh)->target_count;
        bytes += NODE + targets * sizeof(float);
        if (all_bend || targets > 0 || node->skin != LMB_NONE) bytes += (double)VERTEX * lmb_mesh_vertex_count(mesh);
    }
    return bytes;
}

/* The core checks each cage against the limit, but could check their sum only by building them. Where the size of a
 * jelly is plain, it is taken to fill a quarter of its bounds. */
static bool add_cage(lmb_scene_budget *budget, const lmb_actor_desc *object, lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(object->model);
    bool is_plain = model->node_count == 1 && model->nodes[0].mesh != LMB_NONE && model->nodes[0].skin == LMB_NONE &&
                    model->meshes[model->nodes[0].mesh].primitive_count > 0;
    if (!is_plain || object->soft.kind != LMB_SOFT_JELLY || !is_caged(&object->soft) || object->soft.cell_size == 0)
        return true;
    lmb_bounds bounds = lmb_mesh_bounds(model->meshes[model->nodes[0].mesh].primitives[0].mesh);
    lmb_vec3 sides = lmb_v3_sub(bounds.max, bounds.min), scale = model->nodes[0].transform.scale;
    double per_unit = (object->scale > 0 ? object->scale : 1.0) / object->soft.cell_size;
    double cells =
        fabs((double)sides.x * sides.y * sides.z * scale.x * scale.y * scale.z) * per_unit * per_unit * per_unit;
    if (cells > budget->limits.particles) return true; /* The core's message will say more. */
    budget->particles += cells / 4;
    return budget->particles <= budget->limits.particles ||
           LMB_FAIL(error, LMB_ERROR_LIMIT,
                    "at a cell_size of %g, the scene's cages pass the limit of %u particles (lmb_limits.particles)",
                    object->soft.cell_size, budget->limits.particles);
}

bool lmb_budget_object(lmb_scene_budget *budget, const lmb_actor_desc *object, bool is_first, lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(object->model);
    budget->nodes += model->node_count;
    if (budget->nodes > budget->limits.nodes)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the scene has more than the limit of %u nodes (lmb_limits.nodes)",
                        budget->limits.nodes);
    double bytes = is_first ? shared_bytes(model) : 0;
    for (uint32_t n = 0; n < model->node_count; n++)
        bytes += instance_bytes(model, &model->nodes[n], object->soft.kind || object->waves);
    return spend(budget, bytes, error) && add_cage(budget, object, error);
}

bool lmb_budget_collider(lmb_scene_budget *budget, const lmb_collider_desc *collider, lmb_error *error) {
    return spend(budget,
                 (double)SOLID_TRIANGLE * collider->triangle_count + (double)collider->vertex_count * sizeof(lmb_vec3),
                 error);
}
