/* Copying a checked desc into a model, and counting references. */
#include "anim/model.h"

#include "base/spring_rig.h"
#include "scene/binds.h"
#include "scene/material.h"

#include <stdio.h>

lmb_model_node lmb_model_node_default(void) {
    return (lmb_model_node){
        .parent = LMB_NONE, .transform = lmb_transform_identity(), .mesh = LMB_NONE, .skin = LMB_NONE};
}

/* Copies into the model's arena. After a failure it copies nothing more and returns NULL. */
typedef struct copier {
    lmb_arena *arena;
    lmb_error *error;
    bool failed;
} copier;

static void *copy_list(copier *to, const void *items, size_t count, size_t size) {
    if (to->failed || !items || !count) return NULL;
    void *copy = lmb_arena_copy(to->arena, items, count, size, to->error);
    to->failed = !copy;
    return copy;
}

static const char *copy_name(copier *to, const char *name) {
    if (to->failed) return NULL;
    const char *copy = name && *name ? lmb_arena_string(to->arena, name, to->error) : "";
    to->failed = !copy;
    return copy;
}

static void copy_meshes(copier *to, lmb_model *model) {
    lmb_model_desc *desc = &model->desc;
    lmb_model_mesh *meshes = copy_list(to, desc->meshes, desc->mesh_count, sizeof *meshes);
    for (uint32_t i = 0; meshes && !to->failed && i < desc->mesh_count; i++) {
        lmb_model_mesh *mesh = &meshes[i];
        mesh->name = lmb_names_add(&model->names, mesh->name, to->error);
        to->failed = !mesh->name;
        model->named_meshes += !to->failed;
        mesh->primitives = copy_list(to, mesh->primitives, mesh->primitive_count, sizeof *mesh->primitives);
    }
    desc->meshes = meshes;
}

static void copy_materials(copier *to, lmb_model_desc *desc) {
    lmb_model_material *materials = copy_list(to, desc->materials, desc->material_count, sizeof *materials);
    for (uint32_t i = 0; materials && i < desc->material_count; i++)
        materials[i].name = copy_name(to, materials[i].name);
    desc->materials = materials;
}

/* After the meshes. These hold the model's references to them. */
static void make_looks(copier *to, lmb_model *model) {
    const lmb_model_desc *desc = &model->desc;
    if (to->failed || !desc->mesh_count) return;
    model->looks = (lmb_look ***)lmb_arena_allocate(to->arena, desc->mesh_count, sizeof *model->looks, to->error);
    to->failed = !model->looks;
    for (uint32_t i = 0; !to->failed && i < desc->mesh_count; i++) {
        const lmb_model_mesh *mesh = &desc->meshes[i];
        lmb_look **looks = (lmb_look **)lmb_arena_allocate(to->arena, mesh->primitive_count, sizeof *looks, to->error);
        model->looks[i] = looks;
        to->failed = !looks;
        for (uint32_t p = 0; !to->failed && p < mesh->primitive_count; p++) {
            uint32_t index = mesh->primitives[p].material;
            const lmb_material *material = index == LMB_NONE ? NULL : &desc->materials[index].material;
            looks[p] = lmb_look_create(desc->context, mesh->primitives[p].mesh, material, to->error);
            to->failed = !looks[p];
            if (looks[p]) looks[p]->shared = true;
        }
    }
}

static void copy_skins(copier *to, lmb_model *model) {
    lmb_model_desc *desc = &model->desc;
    lmb_model_skin *skins = copy_list(to, desc->skins, desc->skin_count, sizeof *skins);
    for (uint32_t i = 0; skins && !to->failed && i < desc->skin_count; i++) {
        lmb_model_skin *skin = &skins[i];
        skin->name = copy_name(to, skin->name);
        skin->joints = copy_list(to, skin->joints, skin->joint_count, sizeof *skin->joints);
        if (to->failed || !skin->joint_count) skin->inverse_binds = NULL;
        if (skin->inverse_binds) {
            skin->inverse_binds = lmb_binds_create(desc->context, skin->inverse_binds, skin->joint_count, to->error);
            to->failed = !skin->inverse_binds;
        }
        model->bound_skins++;
    }
    desc->skins = skins;
}

static const char *name_node(lmb_model *model, const lmb_model_node *node, uint32_t index, lmb_error *error) {
    if (node->name && *node->name) return lmb_names_add(&model->names, node->name, error);
    if (node->mesh != LMB_NONE && *model->desc.meshes[node->mesh].name)
        return lmb_name_share(model->desc.meshes[node->mesh].name);
    char name[32];
    snprintf(name, sizeof name, "node_%u", index);
    return lmb_names_add(&model->names, name, error);
}

static void raise_kind(lmb_model_node *node, lmb_model_kind kind) {
    if (kind > node->kind) node->kind = kind;
}

static void work_out_kinds(const lmb_model_desc *desc, lmb_model_node *nodes) {
    for (uint32_t s = 0; s < desc->skin_count; s++)
        for (uint32_t j = 0; j < desc->skins[s].joint_count; j++)
            raise_kind(&nodes[desc->skins[s].joints[j]], LMB_MODEL_BONE);
    for (uint32_t i = 0; i < desc->camera_count; i++) raise_kind(&nodes[desc->cameras[i].node], LMB_MODEL_CAMERA);
    for (uint32_t i = 0; i < desc->light_count; i++) raise_kind(&nodes[desc->lights[i].node], LMB_MODEL_LIGHT);
    for (uint32_t i = 0; i < desc->node_count; i++)
        if (nodes[i].mesh != LMB_NONE) nodes[i].kind = nodes[i].skin == LMB_NONE ? LMB_MODEL_MESH : LMB_MODEL_SKIN;
}

/* After the meshes, whose names they may share. */
static void copy_nodes(copier *to, lmb_model *model) {
    lmb_model_desc *desc = &model->desc;
    lmb_model_node *nodes = copy_list(to, desc->nodes, desc->node_count, sizeof *nodes);
    for (uint32_t i = 0; nodes && !to->failed && i < desc->node_count; i++) {
        nodes[i].name = name_node(model, &nodes[i], i, to->error);
        to->failed = !nodes[i].name;
        model->named_nodes += !to->failed;
        nodes[i].weights = copy_list(to, nodes[i].weights, nodes[i].weight_count, sizeof *nodes[i].weights);
    }
    if (nodes) work_out_kinds(desc, nodes);
    desc->nodes = nodes;
}

/* Clips are read-only, so an unnamed one is replaced by a copy with a name. */
static const lmb_clip *take_clip(const lmb_context *context, const lmb_clip *clip, uint32_t index, lmb_error *error) {
    lmb_clip_desc named = *lmb_clip_data(clip);
    if (*named.name) return lmb_clip_ref(clip);
    char name[32];
    snprintf(name, sizeof name, "animation_%u", index);
    named.context = context;
    named.name = name;
    return lmb_clip_create(&named, error);
}

static void take_clips(copier *to, lmb_model_desc *desc) {
    const lmb_clip **clips = copy_list(to, desc->clips, desc->clip_count, sizeof *clips);
    for (uint32_t i = 0; clips && !to->failed && i < desc->clip_count; i++) {
        clips[i] = take_clip(desc->context, clips[i], i, to->error);
        to->failed = !clips[i];
        for (uint32_t taken = 0; to->failed && taken < i; taken++) lmb_clip_unref(clips[taken]);
    }
    desc->clips = clips;
}

static void take_images(const lmb_model_desc *desc) {
    for (uint32_t i = 0; i < desc->image_count; i++) lmb_image_ref(desc->images[i]);
    for (uint32_t i = 0; i < desc->material_count; i++) lmb_material_ref_images(&desc->materials[i].material);
}

static bool fill_model(lmb_model *model, lmb_error *error) {
    lmb_model_desc *desc = &model->desc;
    uint32_t *order = lmb_arena_allocate(&model->arena, desc->node_count, sizeof *order, error);
    if (!order || !lmb_model_order_nodes(desc, order, error)) return false;
    model->parents_first = order;
    if (!lmb_spring_rig_copy(&desc->springs, &model->arena, error)) return false;
    copier to = {&model->arena, error, false};
    desc->name = copy_name(&to, desc->name);
    if (desc->source_json) desc->source_json = copy_name(&to, desc->source_json);
    desc->images = copy_list(&to, desc->images, desc->image_count, sizeof *desc->images);
    desc->cameras = copy_list(&to, desc->cameras, desc->camera_count, sizeof *desc->cameras);
    desc->lights = copy_list(&to, desc->lights, desc->light_count, sizeof *desc->lights);
    copy_materials(&to, desc);
    copy_skins(&to, model);
    copy_meshes(&to, model);
    make_looks(&to, model);
    copy_nodes(&to, model);
    /* These two are walked by pointer, and C does not allow adding even 0 to NULL. */
    if (!desc->node_count) desc->nodes = (const void *)model;
    if (!desc->skin_count) desc->skins = (const void *)model;
    take_clips(&to, desc); /* Last, so that no later failure has to give them back. */
    return !to.failed;
}

static void free_model(lmb_model *model) {
    for (uint32_t i = 0; i < model->named_nodes; i++) lmb_names_remove(&model->names, model->desc.nodes[i].name);
    for (uint32_t i = 0; i < model->named_meshes; i++) lmb_names_remove(&model->names, model->desc.meshes[i].name);
    for (uint32_t i = 0; i < model->bound_skins; i++) lmb_binds_unref(model->desc.skins[i].inverse_binds);
    for (uint32_t i = 0; model->looks && i < model->desc.mesh_count && model->looks[i]; i++)
        for (uint32_t p = 0; p < model->desc.meshes[i].primitive_count; p++) lmb_look_unref(model->looks[i][p]);
    lmb_arena_clear(&model->arena);
    lmb_free(model->desc.context, model);
}

lmb_model *lmb_model_create(const lmb_model_desc *desc, lmb_error *error) {
    if (!lmb_model_check(desc, error)) return NULL;
    lmb_model *model = lmb_allocate(desc->context, 1, sizeof *model, error);
    if (!model) return NULL;
    *model = (lmb_model){.desc = *desc, .names.context = desc->context, .arena.context = desc->context};
    if (!fill_model(model, error)) {
        free_model(model);
        return NULL;
    }
    take_images(desc);
    return model;
}

lmb_model *lmb_model_ref(const lmb_model *model) {
    if (model) lmb_count_reference(&model->references);
    return (lmb_model *)model;
}

void lmb_model_unref(const lmb_model *model) {
    if (!model || !lmb_drop_reference(&model->references)) return;
    const lmb_model_desc *desc = &model->desc;
    for (uint32_t i = 0; i < desc->clip_count; i++) lmb_clip_unref(desc->clips[i]);
    for (uint32_t i = 0; i < desc->image_count; i++) lmb_image_unref(desc->images[i]);
    for (uint32_t i = 0; i < desc->material_count; i++) lmb_material_unref_images(&desc->materials[i].material);
    free_model((lmb_model *)model);
}

const lmb_model_desc *lmb_model_data(const lmb_model *model) { return &model->desc; }
