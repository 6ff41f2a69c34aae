/* Everything that a model's users rely on without checking again. */
#include "anim/model.h"
#include "base/check.h"
#include "base/spring_rig.h"
#include "scene/graph.h"
#include "scene/material.h"

#include <float.h>

bool lmb_blame(lmb_error *error, const char *kind, uint32_t index, const char *name) {
    if (name && *name)
        lmb_error_prefix(error, "%s %u \"%s\"", kind, index, name);
    else
        lmb_error_prefix(error, "%s %u", kind, index);
    return false;
}

static bool check_index(const char *field, uint32_t index, uint32_t count, const char *list, lmb_error *error) {
    return index < count ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is %u, but the model has %u %s", field, index, count, list);
}

static bool check_link(const char *field, uint32_t index, uint32_t count, const char *list, lmb_error *error) {
    return index == LMB_NONE || check_index(field, index, count, list, error);
}

static bool check_mesh(const lmb_model_desc *desc, const lmb_model_mesh *mesh, lmb_error *error) {
    if (!lmb_check_list("primitives", mesh->primitives, mesh->primitive_count, error)) return false;
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        if (!mesh->primitives[p].mesh) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "primitive %u has no mesh", p);
        if (!check_link("material", mesh->primitives[p].material, desc->material_count, "materials", error))
            return lmb_blame(error, "primitive", p, NULL);
    }
    return true;
}

static bool check_skin(const lmb_model_desc *desc, const lmb_model_skin *skin, lmb_error *error) {
    if (!lmb_check_list("joints", skin->joints, skin->joint_count, error)) return false;
    for (uint32_t j = 0; j < skin->joint_count; j++)
        if (!check_index("its node", skin->joints[j], desc->node_count, "nodes", error) ||
            (skin->inverse_binds && !lmb_check_finite("the inverse bind matrix", skin->inverse_binds[j].m, 16, error)))
            return lmb_blame(error, "joint", j, NULL);
    return true;
}

static bool check_clip(const lmb_model_desc *desc, uint32_t index, lmb_error *error) {
    if (!desc->clips[index]) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "clip %u is NULL", index);
    const lmb_clip_desc *clip = lmb_clip_data(desc->clips[index]);
    for (uint32_t t = 0; t < clip->track_count; t++) {
        if (check_index("its node", clip->tracks[t].node, desc->node_count, "nodes", error)) continue;
        lmb_blame(error, "track", t, NULL);
        return lmb_blame(error, "clip", index, clip->name);
    }
    return true;
}

static bool check_node(const lmb_model_desc *desc, const lmb_model_node *node, lmb_error *error) {
    return check_link("parent", node->parent, desc->node_count, "nodes", error) &&
           check_link("mesh", node->mesh, desc->mesh_count, "meshes", error) &&
           check_link("skin", node->skin, desc->skin_count, "skins", error) &&
           lmb_check_range("kind", node->kind, 0, LMB_MODEL_SKIN, error) &&
           lmb_check_transform(&node->transform, error) &&
           lmb_check_list("weights", node->weights, node->weight_count, error) &&
           lmb_check_finite("weights", node->weights, node->weight_count, error);
}

static bool check_aim(const lmb_model_desc *desc, uint32_t node, uint32_t target, lmb_error *error) {
    return check_index("its node", node, desc->node_count, "nodes", error) &&
           check_link("target", target, desc->node_count, "nodes", error);
}

static bool check_cameras_and_lights(const lmb_model_desc *desc, lmb_error *error) {
    for (uint32_t i = 0; i < desc->camera_count; i++)
        if (!check_aim(desc, desc->cameras[i].node, desc->cameras[i].target, error))
            return lmb_blame(error, "camera", i, NULL);
    for (uint32_t i = 0; i < desc->light_count; i++)
        if (!check_aim(desc, desc->lights[i].node, desc->lights[i].target, error) ||
            !lmb_check_range("kind", desc->lights[i].kind, 0, LMB_LIGHT_SPOT, error))
            return lmb_blame(error, "light", i, NULL);
    return true;
}

static bool check_node_limit(const lmb_model_desc *desc, uint64_t count, const char *what, lmb_error *error) {
    uint32_t most = lmb_context_limits(desc->context).nodes;
    return count <= most || LMB_FAIL(error, LMB_ERROR_LIMIT, "the model has %.0f %s; the limit (nodes) is %u",
                                     (double)count, what, most);
}

/* A small file can put a mesh of many primitives on many nodes. */
static bool check_part_count(const lmb_model_desc *desc, lmb_error *error) {
    uint64_t count = 0;
    for (uint32_t n = 0; n < desc->node_count; n++)
        if (desc->nodes[n].mesh != LMB_NONE) count += desc->meshes[desc->nodes[n].mesh].primitive_count;
    return check_node_limit(desc, count, "primitives on its nodes", error);
}

/* Raises `*needed` past every joint that moves a vertex. A vertex with no weight at all follows its first joint. */
static bool count_joints(const lmb_context *context, const lmb_mesh *mesh, double *needed, lmb_error *error) {
    if (!lmb_mesh_has_bones(mesh)) return true;
    if (!lmb_mesh_check_readable(mesh, LMB_CONTENT(LMB_BONE_WEIGHTS) | LMB_CONTENT(LMB_BONE_INDICES), error))
        return false;
    lmb_array index_array = lmb_mesh_array(mesh, LMB_BONE_INDICES),
              weight_array = lmb_mesh_array(mesh, LMB_BONE_WEIGHTS);
    uint32_t width = weight_array.components, vertex_count = lmb_mesh_vertex_count(mesh);
    float *indices = lmb_allocate(context, width, 2 * sizeof *indices, error);
    if (!indices) return false;
    float *weights = indices + width;
    for (uint32_t v = 0; v < vertex_count; v++) {
        lmb_array_read(&index_array, v, 1, width, indices);
        lmb_array_read(&weight_array, v, 1, width, weights);
        float highest = -1;
        for (uint32_t i = 0; i < width; i++)
            if (weights[i] > 0) highest = lmb_max(highest, indices[i]);
        if (highest < 0) highest = indices[0];
        if (highest >= *needed) *needed = highest + 1.0;
    }
    lmb_free(context, indices);
    return true;
}

/* `needed` holds, for each mesh that has been measured, how many joints its skin must have; -1 for the rest. */
static bool check_node_bones(const lmb_model_desc *desc, const lmb_model_node *node, double *needed, lmb_error *error) {
    if (node->mesh == LMB_NONE || node->skin == LMB_NONE) return true;
    const lmb_model_mesh *mesh = &desc->meshes[node->mesh];
    double *joints = &needed[node->mesh];
    if (*joints < 0) {
        *joints = 0;
        for (uint32_t p = 0; p < mesh->primitive_count; p++)
            if (!count_joints(desc->context, mesh->primitives[p].mesh, joints, error)) return false;
    }
    uint32_t available = desc->skins[node->skin].joint_count;
    return *joints <= available ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "its mesh uses joint %.0f, but skin %u has %u joints", *joints - 1,
                    node->skin, available);
}

static bool check_bones(const lmb_model_desc *desc, lmb_error *error) {
    double *needed = lmb_allocate(desc->context, desc->mesh_count, sizeof *needed, error);
    if (!needed) return false;
    for (uint32_t m = 0; m < desc->mesh_count; m++) needed[m] = -1;
    uint32_t n = 0;
    while (n < desc->node_count && check_node_bones(desc, &desc->nodes[n], needed, error)) n++;
    lmb_free(desc->context, needed);
    return n == desc->node_count || lmb_blame(error, "node", n, desc->nodes[n].name);
}

static bool check_lists(const lmb_model_desc *desc, lmb_error *error) {
    return lmb_check_list("lmb_model_desc.nodes", desc->nodes, desc->node_count, error) &&
           lmb_check_list("lmb_model_desc.meshes", desc->meshes, desc->mesh_count, error) &&
           lmb_check_list("lmb_model_desc.materials", desc->materials, desc->material_count, error) &&
           lmb_check_list("lmb_model_desc.skins", desc->skins, desc->skin_count, error) &&
           lmb_check_list("lmb_model_desc.images", desc->images, desc->image_count, error) &&
           lmb_check_list("lmb_model_desc.cameras", desc->cameras, desc->camera_count, error) &&
           lmb_check_list("lmb_model_desc.lights", desc->lights, desc->light_count, error) &&
           lmb_check_list("lmb_model_desc.clips", desc->clips, desc->clip_count, error);
}

bool lmb_model_check(const lmb_model_desc *desc, lmb_error *error) {
    if (!desc) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_model_desc is NULL");
    if (!check_lists(desc, error) || !check_node_limit(desc, desc->node_count, "nodes", error) ||
        !lmb_check_range("lmb_model_desc.metres_per_unit", desc->metres_per_unit, 0, FLT_MAX, error))
        return false;
    for (uint32_t i = 0; i < desc->material_count; i++)
        if (!lmb_material_check(&desc->materials[i].material, error))
            return lmb_blame(error, "material", i, desc->materials[i].name);
    for (uint32_t i = 0; i < desc->mesh_count; i++)
        if (!check_mesh(desc, &desc->meshes[i], error)) return lmb_blame(error, "mesh", i, desc->meshes[i].name);
    for (uint32_t i = 0; i < desc->skin_count; i++)
        if (!check_skin(desc, &desc->skins[i], error)) return lmb_blame(error, "skin", i, desc->skins[i].name);
    for (uint32_t i = 0; i < desc->node_count; i++)
        if (!check_node(desc, &desc->nodes[i], error)) return lmb_blame(error, "node", i, desc->nodes[i].name);
    for (uint32_t i = 0; i < desc->clip_count; i++)
        if (!check_clip(desc, i, error)) return false;
    return check_cameras_and_lights(desc, error) && check_part_count(desc, error) && check_bones(desc, error) &&
           lmb_spring_rig_check(desc->context, &desc->springs, desc->node_count, error);
}
