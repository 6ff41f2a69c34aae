#include "anim/figure.h"

#include "anim/model.h"
#include "base/check.h"
#include "scene/graph.h"

#include <float.h>

/* Fully rough and not metal, which is the nearest to Lambert's shading. */
static lmb_material part_material(const lmb_figure_part *part, bool wireframe) {
    static const lmb_vec4 white = {1, 1, 1, 1}, amber = {1, 0.40197778f, 0, 1}; /* 0xffaa00, made linear. */
    lmb_material material = lmb_material_default();
    material.color = wireframe ? amber : white;
    material.roughness = 1;
    material.wireframe = wireframe;
    if (!wireframe) material.textures[LMB_TEXTURE_COLOR] = part->texture;
    return material;
}

static void dress(lmb_figure *figure, uint32_t part, bool wireframe) {
    lmb_material material = part_material(&figure->parts[part], wireframe);
    lmb_node_set_material(figure->graph, figure->nodes[part], &material, NULL);
}

static const lmb_model_primitive *find_flipbook(const lmb_model_desc *model, uint32_t *node) {
    for (*node = 0; *node < model->node_count; ++*node) {
        const lmb_model_mesh *mesh = lmb_model_node_mesh(model, *node);
        for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++)
            if (lmb_mesh_morphs(mesh->primitives[p].mesh)->target_count) return &mesh->primitives[p];
    }
    return NULL;
}

static bool add_part(lmb_figure *figure, const lmb_md2_weapon_desc *source, float scale, lmb_error *error) {
    if (!source->model) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the model is NULL");
    const lmb_model_desc *model = lmb_model_data(source->model);
    uint32_t index = figure->part_count;
    lmb_figure_part *part = &figure->parts[index];
    const lmb_model_primitive *primitive = find_flipbook(model, &part->model_node);
    if (!primitive)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "model \"%s\" has no mesh with morph targets", model->name);
    if (primitive->material != LMB_NONE)
        part->texture = model->materials[primitive->material].material.textures[LMB_TEXTURE_COLOR];
    if (source->skin) part->texture.image = source->skin;
    part->model = lmb_model_ref(source->model);
    lmb_image_ref(part->texture.image);
    figure->part_count++;

    lmb_material material = part_material(part, false);
    lmb_node_desc node = {.name = source->name ? source->name : model->name,
                          .parent = figure->root,
                          .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), (float)(-LMB_PI / 2)),
                          .scale = {scale, scale, scale},
                          .mesh = primitive->mesh,
                          .material = &material};
    return lmb_graph_add(figure->graph, &node, &figure->nodes[index], error) &&
           lmb_node_set_hidden(figure->graph, figure->nodes[index], index != LMB_BODY, error);
}

static bool add_parts(lmb_figure *figure, const lmb_md2_character_desc *desc, double scale, lmb_error *error) {
    lmb_md2_weapon_desc body = {.model = desc->body, .skin = desc->skin_count ? desc->skins[0] : NULL};
    if (!add_part(figure, &body, (float)scale, error)) {
        lmb_error_prefix(error, "lmb_md2_character_desc.body");
        return false;
    }
    for (uint32_t w = 0; w < desc->weapon_count; w++)
        if (!add_part(figure, &desc->weapons[w], (float)scale, error)) {
            lmb_error_prefix(error, "lmb_md2_character_desc.weapons[%u]", w);
            return false;
        }
    lmb_transform standing = lmb_transform_identity();
    standing.position.y =
        (float)(-scale * lmb_mesh_bounds(lmb_node_mesh(figure->graph, figure->nodes[LMB_BODY])).min.y);
    if (!lmb_node_set_transform(figure->graph, figure->root, &standing, error)) return false;
    lmb_graph_update_subtree(figure->graph, figure->root);
    return true;
}

bool lmb_figure_build(lmb_figure *figure, const lmb_md2_character_desc *desc, lmb_error *error) {
    figure->arena.context = desc->context;
    figure->graph = desc->graph;
    figure->weapon = desc->weapon_count ? desc->weapon_count - 1 : LMB_NONE;
    double scale = desc->scale == 0 ? 1 : desc->scale;
    if (!desc->graph) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_md2_character_desc.graph is NULL");
    if (!lmb_check_range("lmb_md2_character_desc.scale", scale, FLT_MIN, FLT_MAX, error) ||
        !lmb_check_list("lmb_md2_character_desc.skins", desc->skins, desc->skin_count, error) ||
        !lmb_check_list("lmb_md2_character_desc.weapons", desc->weapons, desc->weapon_count, error))
        return false;
    size_t part_count = (size_t)LMB_FIRST_WEAPON + desc->weapon_count;
    figure->nodes = lmb_arena_allocate(&figure->arena, part_count, sizeof *figure->nodes, error);
    figure->parts = lmb_arena_allocate(&figure->arena, part_count, sizeof *figure->parts, error);
    figure->skins = lmb_arena_copy(&figure->arena, desc->skins, desc->skin_count, sizeof(const lmb_image *), error);
    if (!figure->nodes || !figure->parts || !figure->skins) return false;
    for (; figure->skin_count < desc->skin_count; figure->skin_count++) lmb_image_ref(desc->skins[figure->skin_count]);
    lmb_node_desc root = {.name = "character", .parent = desc->parent};
    return lmb_graph_add(desc->graph, &root, &figure->root, error) && add_parts(figure, desc, scale, error);
}

void lmb_figure_release(lmb_figure *figure) {
    if (figure->root.generation) lmb_graph_remove(figure->graph, figure->root);
    for (uint32_t p = 0; p < figure->part_count; p++) {
        lmb_model_unref(figure->parts[p].model);
        lmb_image_unref(figure->parts[p].texture.image);
    }
    for (uint32_t s = 0; s < figure->skin_count; s++) lmb_image_unref(figure->skins[s]);
    lmb_arena_clear(&figure->arena);
}

lmb_md2_character_view lmb_figure_view(const lmb_figure *figure) {
    return (lmb_md2_character_view){.root = figure->root,
                                    .body = figure->nodes[LMB_BODY],
                                    .weapons = figure->nodes + LMB_FIRST_WEAPON,
                                    .weapon_count = figure->part_count - LMB_FIRST_WEAPON,
                                    .skin_count = figure->skin_count,
                                    .weapon = figure->weapon,
                                    .skin = figure->skin,
                                    .wireframe = figure->wireframe};
}

static bool check_choice(const char *kind, uint32_t index, uint32_t count, lmb_error *error) {
    return index < count ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is %u; expected a number below %u", kind, index, count);
}

bool lmb_figure_set_weapon(lmb_figure *figure, uint32_t weapon, lmb_error *error) {
    uint32_t count = figure->part_count - LMB_FIRST_WEAPON;
    if (weapon != LMB_NONE && !check_choice("weapon", weapon, count, error)) return false;
    for (uint32_t w = 0; w < count; w++)
        lmb_node_set_hidden(figure->graph, figure->nodes[LMB_FIRST_WEAPON + w], w != weapon, NULL);
    if (weapon != LMB_NONE) figure->weapon = weapon;
    return true;
}

bool lmb_figure_set_skin(lmb_figure *figure, uint32_t skin, lmb_error *error) {
    if (!check_choice("skin", skin, figure->skin_count, error)) return false;
    if (figure->wireframe) return true;
    lmb_texture *texture = &figure->parts[LMB_BODY].texture;
    lmb_image_unref(texture->image);
    texture->image = lmb_image_ref(figure->skins[skin]);
    figure->skin = skin;
    dress(figure, LMB_BODY, false);
    return true;
}

void lmb_figure_set_wireframe(lmb_figure *figure, bool wireframe) {
    figure->wireframe = wireframe;
    dress(figure, LMB_BODY, wireframe);
    if (figure->weapon != LMB_NONE) dress(figure, LMB_FIRST_WEAPON + figure->weapon, wireframe);
}
