/* Finds the selected object in the scene's descs and on the stage, which has an actor for each object with a model. */
#include "viewer.h"

#include <stdio.h>
#include <string.h>

lmb_actor_desc *selected_object(const viewer *v) {
    const lmb_scene_file *scene = &v->open->in.scene;
    return v->object < scene->object_count && scene->objects[v->object].model ? &scene->objects[v->object] : NULL;
}

lmb_actor_id selected_actor(const viewer *v) {
    lmb_actor_id actor = {0};
    for (uint32_t i = 0; selected_object(v) && i <= v->object; i++)
        if (v->open->in.scene.objects[i].model) next_actor(v->open->in.stage, &actor);
    return actor;
}

/* The selected part if it is soft, or else the object's first that is. -1 if none is. */
static int soft_part(const viewer *v) {
    const lmb_stage *stage = v->open->in.stage;
    lmb_actor_id actor = selected_actor(v);
    if (lmb_actor_body(stage, actor, v->part).generation) return v->part;
    for (int part = 0; part < lmb_actor_part_count(stage, actor); part++)
        if (lmb_actor_body(stage, actor, part).generation) return part;
    return -1;
}

lmb_body_id selected_body(const viewer *v) {
    return lmb_actor_body(v->open->in.stage, selected_actor(v), soft_part(v));
}

static bool names_node(const lmb_soft_desc *soft, const lmb_model *model, uint32_t node) {
    char by_index[32];
    snprintf(by_index, sizeof by_index, "node_%u", node);
    for (uint32_t i = 0; i < soft->part_count; i++)
        if (!strcmp(soft->parts[i], lmb_model_data(model)->nodes[node].name) || !strcmp(soft->parts[i], by_index))
            return true;
    return false;
}

lmb_soft_desc *soft_of_part(lmb_actor_desc *object, const lmb_vertices *part) {
    lmb_soft_desc *the_rest = &object->soft;
    for (uint32_t i = 0; part && i <= object->more_soft_count; i++) {
        lmb_soft_desc *soft = soft_of(object, i);
        if (names_node(soft, object->model, part->model_node)) return soft;
        if (!soft->part_count) the_rest = soft;
    }
    return the_rest;
}

lmb_soft_desc *selected_soft(const viewer *v) {
    return soft_of_part(selected_object(v), lmb_actor_vertices(v->open->in.stage, selected_actor(v), soft_part(v)));
}

void select_part(viewer *v, lmb_actor_id actor, int part) {
    const input *in = &v->open->in;
    lmb_actor_id candidate = {0};
    for (uint32_t i = 0; i < in->scene.object_count; i++) {
        if (!in->scene.objects[i].model || !next_actor(in->stage, &candidate) || candidate.index != actor.index)
            continue;
        v->reveal_clip |= v->object != i;
        v->object = i;
        v->part = part;
    }
}

void select_next(viewer *v, int direction) {
    uint32_t count = v->open->in.scene.object_count;
    v->reveal_clip = true;
    if (!direction && selected_object(v)) return;
    v->part = 0;
    for (uint32_t tries = 0; tries < count; tries++) {
        v->object = (v->object + (direction < 0 ? count - 1 : 1)) % count;
        if (selected_object(v)) return;
    }
}
