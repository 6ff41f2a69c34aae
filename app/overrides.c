/* The options that change what is played. On a lone model every name is meant for it, and the stage checks them. In a
 * scene a name goes to the objects that have it. */
#include "input.h"

#include <stdio.h>
#include <string.h>

static bool is_object(const lmb_actor_desc *object, const char *name) {
    return strcmp(object->name ? object->name : lmb_model_data(object->model)->name, name) == 0;
}

static bool has_part(const lmb_actor_desc *object, const char *name) {
    const lmb_model_desc *model = lmb_model_data(object->model);
    for (uint32_t i = 0; i < model->node_count; i++)
        if (model->nodes[i].mesh != LMB_NONE && strcmp(model->nodes[i].name, name) == 0) return true;
    return false;
}

static void append_name(char *list, size_t size, const char *name) {
    size_t length = strlen(list);
    if (*name) snprintf(list + length, size - length, "%s\"%s\"", length ? ", " : "", name);
}

static bool check_name(const lmb_scene_file *scene, const char *option, const char *name, lmb_error *error) {
    char candidates[sizeof error->message] = "";
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const lmb_actor_desc *object = &scene->objects[i];
        if (is_object(object, name) || has_part(object, name)) return true;
        const lmb_model_desc *model = lmb_model_data(object->model);
        append_name(candidates, sizeof candidates, object->name ? object->name : model->name);
        for (uint32_t n = 0; n < model->node_count; n++)
            if (model->nodes[n].mesh != LMB_NONE) append_name(candidates, sizeof candidates, model->nodes[n].name);
    }
    return LMB_FAIL(error, LMB_ERROR_NOT_FOUND, "%s: no object or mesh node is named \"%s\"; there are %s", option,
                    name, *candidates ? candidates : "none");
}

/* If no object has the bone, the error lists each one's candidates. */
static bool check_bone(const lmb_scene_file *scene, const char *option, const char *name, lmb_error *error) {
    lmb_error_set(error, LMB_ERROR_NOT_FOUND, "%s %s fits no object", option, name);
    for (uint32_t i = 0; i < scene->object_count; i++) {
        uint32_t index;
        lmb_error missing;
        if (lmb_model_find_node(scene->objects[i].model, name, &index, &missing)) return true;
        lmb_error_set(error, missing.code, "%s; objects[%u]: %s", error->message, i, missing.message);
    }
    return false;
}

static bool check_names(const input *in, lmb_error *error) {
    const options *given = in->given;
    for (uint32_t i = 0; i < given->hide.count; i++)
        if (!check_name(&in->scene, "--hide", given->hide.names[i], error)) return false;
    for (const soft_option *soft = given->softs; soft < given->softs + given->soft_count; soft++) {
        for (uint32_t i = 0; i < soft->parts.count; i++)
            if (!check_name(&in->scene, "--part", soft->parts.names[i], error)) return false;
        for (uint32_t i = 0; i < soft->bones.count; i++)
            if (!check_bone(&in->scene, "--bone", soft->bones.names[i], error)) return false;
    }
    for (uint32_t i = 0; i < given->spring_count; i++)
        if (!check_bone(&in->scene, "--spring", given->springs[i].bone, error)) return false;
    return true;
}

static bool names_whole_object(const input *in, const lmb_actor_desc *object, name_list list) {
    for (uint32_t i = 0; in->file && i < list.count; i++)
        if (is_object(object, list.names[i])) return true;
    return false;
}

/* Adds those of the names that are meant for the object's parts to the list, which is copied. */
static bool add_parts(input *in, const lmb_actor_desc *object, name_list added, const char *const **list,
                      uint32_t *count, lmb_error *error) {
    const char **joined = lmb_arena_allocate(&in->arena, (size_t)*count + added.count, sizeof *joined, error);
    if (!joined) return false;
    for (uint32_t i = 0; i < *count; i++) joined[i] = (*list)[i];
    for (uint32_t i = 0; i < added.count; i++)
        if (!in->file || has_part(object, added.names[i])) joined[(*count)++] = added.names[i];
    *list = joined;
    return true;
}

/* `softness` leaves alone the stiffnesses that a scene file states. */
static void soften(lmb_soft_material *material, float amount) {
    material->softness = (material->softness > 0 ? material->softness : 1) * amount;
    float *stated[] = {&material->young_modulus, &material->bend_stiffness, &material->pressure};
    for (size_t i = 0; i < sizeof stated / sizeof *stated; i++)
        if (*stated[i] > LMB_ZERO) *stated[i] /= amount;
    material->frequency /= sqrtf(amount);
}

static bool add_bones(input *in, const soft_option *option, lmb_soft_desc *soft, lmb_error *error) {
    lmb_soft_bone *bones = lmb_arena_allocate(&in->arena, option->bones.count, sizeof *bones, error);
    for (uint32_t i = 0; bones && i < option->bones.count; i++) bones[soft->bone_count++].name = option->bones.names[i];
    soft->bones = bones;
    return bones != NULL;
}

static bool has_bone(const lmb_actor_desc *object, const char *name) {
    uint32_t index;
    return lmb_model_find_node(object->model, name, &index, NULL);
}

/* In a scene, a rig or flesh is for the objects that have a skin and all its bones. */
static bool suits(const input *in, const lmb_actor_desc *object, const soft_option *option) {
    if (!in->file || !needs_skin(option->kind) || option->parts.count) return true;
    for (uint32_t i = 0; i < option->bones.count; i++)
        if (!has_bone(object, option->bones.names[i])) return false;
    return lmb_model_data(object->model)->skin_count > 0;
}

/* Writes a desc for each --soft that concerns the object. */
static bool softs_from_options(input *in, const lmb_actor_desc *object, lmb_soft_desc *softs, uint32_t *count,
                               lmb_error *error) {
    const options *given = in->given;
    for (const soft_option *option = given->softs; option < given->softs + given->soft_count; option++) {
        float amount = option->amount > 0 ? option->amount : given->amount;
        lmb_soft_desc soft = {
            .kind = option->kind,
            .material = {.softness = amount, .tear_strain = option->tear_strain, .yield_strain = option->yield_strain},
            .paints = &option->paint,
            .paint_count = option->paint.source != LMB_PAINT_VALUES,
            .self_collision = option->self_collision,
            .structure = option->structure,
            .raymarch = option->raymarch};
        if (!suits(in, object, option)) continue;
        if (!add_bones(in, option, &soft, error)) return false;
        if (option->parts.count && !names_whole_object(in, object, option->parts)) {
            if (!add_parts(in, object, option->parts, &soft.parts, &soft.part_count, error)) return false;
            if (!soft.part_count) continue;
        }
        softs[(*count)++] = soft;
    }
    return true;
}

static bool override_softs(input *in, lmb_actor_desc *object, lmb_error *error) {
    size_t most = (size_t)in->given->soft_count + object->more_soft_count + 1;
    lmb_soft_desc *softs = lmb_arena_allocate(&in->arena, most, sizeof *softs, error);
    uint32_t count = 0;
    if (!softs || !softs_from_options(in, object, softs, &count, error)) return false;
    if (!count) {
        if (object->soft.kind == LMB_SOFT_NONE || in->given->amount == 0) return true;
        for (; count <= object->more_soft_count; count++) {
            softs[count] = *soft_of(object, count);
            soften(&softs[count].material, in->given->amount);
        }
    }
    object->soft = softs[0];
    object->more_soft = softs + 1;
    object->more_soft_count = count - 1;
    return true;
}

/* The chains are copied, so that the viewer may edit them. A --spring comes after the file's own, and so replaces one
 * on the same bone. */
static bool override_springs(input *in, lmb_actor_desc *object, lmb_error *error) {
    const options *given = in->given;
    uint32_t count = object->springs.chain_count;
    lmb_bone_chain *chains = lmb_arena_allocate(&in->arena, (size_t)count + given->spring_count, sizeof *chains, error);
    if (!chains) return false;
    for (uint32_t i = 0; i < count; i++) {
        chains[i] = object->springs.chains[i];
        lmb_spring_settings *settings = &chains[i].settings;
        if (given->amount == 0) continue;
        settings->softness = (settings->softness > 0 ? settings->softness : 1) * given->amount;
        settings->frequency /= sqrtf(given->amount);
    }
    for (const spring_option *option = given->springs; option < given->springs + given->spring_count; option++) {
        float amount = option->amount > 0 ? option->amount : given->amount;
        if (!in->file || has_bone(object, option->bone))
            chains[count++] = (lmb_bone_chain){option->bone, {.softness = amount}};
    }
    object->springs.chains = chains;
    object->springs.chain_count = count;
    return true;
}

/* If no object has the clip, the error lists each one's candidates. */
static bool override_clips(input *in, const char *clip, lmb_error *error) {
    bool used = false;
    lmb_error_set(error, LMB_ERROR_NOT_FOUND, "--clip %s fits no object", clip);
    for (uint32_t i = 0; i < in->scene.object_count; i++) {
        lmb_actor_desc *object = &in->scene.objects[i];
        uint32_t index;
        lmb_error missing;
        if (!in->file || strcmp(clip, "none") == 0 || lmb_model_find_clip(object->model, clip, &index, &missing)) {
            object->clip = clip;
            used = true;
        } else {
            lmb_error_set(error, missing.code, "%s; objects[%u]: %s", error->message, i, missing.message);
        }
    }
    return used;
}

static void warn_of_idle_options(const input *in) {
    const options *given = in->given;
    bool any_soft = false, any_chain = false, any_spring = false, any_rig = false;
    for (uint32_t i = 0; i < in->scene.object_count; i++) {
        const lmb_actor_desc *object = &in->scene.objects[i];
        any_soft |= object->soft.kind != LMB_SOFT_NONE;
        any_chain |= object->springs.chain_count > 0;
        any_spring |= has_springs(object);
        any_rig |= object->model && lmb_model_data(object->model)->skin_count > 0;
    }
    if (!any_soft && !any_spring && (given->amount > 0 || given->has_wind || given->travel != 0))
        lmb_warn(in->context,
                 "nothing is soft, so --amount, --wind and --travel have no effect; --soft or --spring makes it so");
    else if (!any_soft && !any_chain && given->amount > 0)
        lmb_warn(in->context, "--amount has no effect on the springs that a model brings");
    for (uint32_t i = 0; in->file && !any_rig && i < given->soft_count; i++)
        if (needs_skin(given->softs[i].kind))
            lmb_warn(in->context, "no object has a skin for --soft %s to move",
                     lmb_soft_kind_name(given->softs[i].kind));
}

bool apply_overrides(input *in, lmb_error *error) {
    const options *given = in->given;
    lmb_vec3 *wind = &in->scene.stage.world.wind;
    if (given->has_wind) *wind = given->wind;
    wind->z -= given->travel;
    if (in->file && !check_names(in, error)) return false;
    if (given->clip && !override_clips(in, given->clip, error)) return false;
    for (uint32_t i = 0; i < in->scene.object_count; i++) {
        lmb_actor_desc *object = &in->scene.objects[i];
        if (in->file && given->scale > 0) object->scale = given->scale;
        if (!override_softs(in, object, error) || !override_springs(in, object, error)) return false;
        if (!add_parts(in, object, given->hide, &object->hide, &object->hide_count, error)) return false;
        if (names_whole_object(in, object, given->hide)) object->model = NULL;
    }
    warn_of_idle_options(in);
    return true;
}
