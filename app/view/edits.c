/* Each edit goes into the scene's descs as well as the stage, so a replay and a save both have it. */
#include "viewer.h"

#include <stdio.h>
#include <string.h>

static void note_edit(viewer *v) {
    bool first = !v->open->unsaved;
    v->open->tuned = v->open->unsaved = true;
    if (first) show_title(v);
}

/* Starts again from the edited descs. A failure leaves the stage as it was, for the caller to undo the edit. */
static bool rebuild(viewer *v) {
    input *in = &v->open->in, before = *in;
    lmb_error error;
    cancel_hand(v);
    in->stage = NULL;
    if (!restage_input(in, &error)) {
        lmb_stage_destroy(in->stage);
        before.arena = in->arena;
        *in = before;
        notify_failure(v, &error);
        return false;
    }
    lmb_stage_destroy(before.stage);
    clear_failures(v);
    reset_player(v);
    if (in->model && in->simulated != before.simulated) frame_subject(v); /* Its scale has changed. */
    return true;
}

int playing_clip(const viewer *v) {
    const lmb_clip *clip = lmb_actor_clip(v->open->in.stage, selected_actor(v));
    if (!clip) return -1;
    const lmb_model_desc *model = lmb_model_data(selected_object(v)->model);
    int index = 0;
    while (model->clips[index] != clip) index++;
    return index;
}

/* Its name, unless that would be taken for another. NULL if memory runs out. */
static const char *name_clip(input *in, const lmb_model *model, int clip) {
    if (clip < 0) return "none";
    const char *name = lmb_clip_data(lmb_model_data(model)->clips[clip])->name;
    uint32_t found;
    if (strcmp(name, "none") != 0 && lmb_model_find_clip(model, name, &found, NULL) && found == (uint32_t)clip)
        return name;
    char digits[16];
    snprintf(digits, sizeof digits, "%d", clip);
    return lmb_arena_string(&in->arena, digits, NULL);
}

void choose_clip(viewer *v, int clip) {
    input *in = &v->open->in;
    lmb_actor_desc *object = selected_object(v), before = *object;
    lmb_error error;
    object->clip = name_clip(in, object->model, clip);
    if (in->simulated) {
        /* A body's rest shape is the clip's first pose. */
        if (!rebuild(v)) *object = before;
    } else if (lmb_actor_set_clip(in->stage, selected_actor(v), object->clip, &error)) {
        reset_player(v);
    } else {
        *object = before;
        notify_failure(v, &error);
    }
    if (object->clip != before.clip) note_edit(v);
}

void choose_next_clip(viewer *v, int direction) {
    if (!selected_object(v)) return;
    int choices = (int)lmb_model_data(selected_object(v)->model)->clip_count + 1;
    if (choices > 1) choose_clip(v, (playing_clip(v) + 1 + direction + choices) % choices - 1);
    v->reveal_clip = true;
}

static void replace_soft(viewer *v, lmb_soft_desc wanted) {
    lmb_actor_desc *object = selected_object(v), object_before = *object;
    lmb_soft_desc *soft = selected_soft(v), before = *soft;
    *soft = wanted;
    if (rebuild(v)) {
        v->player.playing = true;
        note_edit(v);
    } else {
        *object = object_before;
        *soft = before;
    }
}

/* One kind's numbers would not suit another, so of the material only the softness stays. */
static lmb_soft_desc as_kind(lmb_soft_desc soft, lmb_soft_kind kind, lmb_jelly_structure structure) {
    if (kind == soft.kind && structure == soft.structure) return soft;
    soft.kind = kind;
    soft.structure = structure;
    soft.material = (lmb_soft_material){.softness = soft.material.softness};
    soft.planar &= structure != LMB_JELLY_CAGE;
    soft.raymarch = false;
    soft.droplet_count = soft.bone_count = soft.cut_count = soft.paint_count = 0;
    return soft;
}

void choose_kind(viewer *v, lmb_soft_kind kind, lmb_jelly_structure structure) {
    const lmb_soft_desc *soft = selected_soft(v);
    if (kind != soft->kind || structure != soft->structure) replace_soft(v, as_kind(*soft, kind, structure));
}

void choose_raymarch(viewer *v, bool raymarch) {
    lmb_soft_desc soft = *selected_soft(v);
    if (raymarch == soft.raymarch) return;
    soft.raymarch = raymarch;
    replace_soft(v, soft);
}

void switch_self_collision(viewer *v) {
    lmb_soft_desc soft = *selected_soft(v);
    soft.self_collision = !soft.self_collision;
    replace_soft(v, soft);
}

void choose_inertia(viewer *v, float inertia) {
    lmb_actor_desc *object = selected_object(v);
    object->inertia = inertia;
    lmb_actor_set_felt_motion(v->open->in.stage, selected_actor(v), inertia_of(object), object->travel, NULL);
    note_edit(v);
}

void choose_material(viewer *v, lmb_soft_material material) {
    lmb_error error;
    if (!lmb_body_set_material(lmb_stage_world(v->open->in.stage), selected_body(v), &material, &error)) {
        notify_failure(v, &error);
        return;
    }
    selected_soft(v)->material = material;
    note_edit(v);
}

/* A later chain may lie within this one, and must keep its own settings. */
void choose_spring(viewer *v, lmb_spring_settings settings) {
    lmb_actor_desc *object = selected_object(v);
    lmb_error error;
    for (uint32_t i = v->chain; i < object->springs.chain_count; i++) {
        lmb_bone_chain *chain = chain_of(object, i);
        if (lmb_actor_set_spring(v->open->in.stage, selected_actor(v), chain->bone,
                                 i == v->chain ? &settings : &chain->settings, &error))
            continue;
        notify_failure(v, &error);
        return;
    }
    chain_of(object, v->chain)->settings = settings;
    note_edit(v);
}

void switch_model_springs(viewer *v) {
    lmb_actor_desc *object = selected_object(v), before = *object;
    object->springs.ignore_model = !object->springs.ignore_model;
    if (rebuild(v))
        note_edit(v);
    else
        *object = before;
}

static bool carry_clip(input *to, lmb_actor_desc *object, const char *clip, lmb_error *error) {
    uint32_t index;
    if (!clip || (strcmp(clip, "none") != 0 && !lmb_model_find_clip(object->model, clip, &index, NULL))) return true;
    object->clip = lmb_arena_string(&to->arena, clip, error);
    return object->clip != NULL;
}

bool carry_edits(input *to, const input *from, lmb_error *error) {
    for (uint32_t i = 0; i < to->scene.object_count && i < from->scene.object_count; i++) {
        lmb_actor_desc *object = &to->scene.objects[i], *old = &from->scene.objects[i];
        if (!object->model || object->more_soft_count != old->more_soft_count) continue;
        if (!carry_clip(to, object, old->clip, error)) return false;
        for (uint32_t s = 0; s <= object->more_soft_count; s++) {
            lmb_soft_desc *soft = soft_of(object, s), *tuned = soft_of(old, s);
            *soft = as_kind(*soft, tuned->kind, tuned->structure);
            soft->raymarch = tuned->raymarch;
            soft->self_collision = tuned->self_collision;
            soft->material = tuned->material;
        }
        object->inertia = old->inertia;
        object->springs.ignore_model = old->springs.ignore_model;
        for (uint32_t c = 0; c < object->springs.chain_count && c < old->springs.chain_count; c++)
            chain_of(object, c)->settings = old->springs.chains[c].settings;
    }
    return restage_input(to, error);
}
