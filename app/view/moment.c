/* Rollback by hand: keep the scene as it is, try something, and come back. */
#include "viewer.h"

void forget_moment(viewer *v) {
    lmb_free(NULL, v->kept.bytes);
    v->kept = (moment){0};
}

void keep_moment(viewer *v) {
    const input *in = &v->open->in;
    if (!in->simulated || v->player.seeking) return;
    lmb_error error;
    moment now = {0};
    cancel_hand(v);
    lmb_stage_save(in->stage, NULL, 0, &now.size, NULL);
    now.bytes = lmb_allocate(NULL, now.size, 1, &error);
    if (!now.bytes || !lmb_stage_save(in->stage, now.bytes, now.size, &now.size, &error)) {
        lmb_free(NULL, now.bytes);
        notify_failure(v, &error);
        return;
    }
    forget_moment(v);
    v->kept = now;
    notify(v, NEWS, "Kept the scene at %.2f s. J comes back to it.", lmb_stage_time(in->stage));
}

/* A snapshot brings back its own settings, but the point of coming back is to try others. */
static void retune(input *in, lmb_actor_desc *object, lmb_actor_id actor) {
    for (int p = 0; p < lmb_actor_part_count(in->stage, actor); p++)
        lmb_body_set_material(lmb_stage_world(in->stage), lmb_actor_body(in->stage, actor, p),
                              &soft_of_part(object, lmb_actor_vertices(in->stage, actor, p))->material, NULL);
    for (uint32_t c = 0; c < object->springs.chain_count; c++)
        lmb_actor_set_spring(in->stage, actor, chain_of(object, c)->bone, &chain_of(object, c)->settings, NULL);
    lmb_actor_set_felt_motion(in->stage, actor, inertia_of(object), object->travel, NULL);
}

void return_to_moment(viewer *v) {
    input *in = &v->open->in;
    lmb_error error;
    if (v->player.seeking) return;
    if (!v->kept.bytes) {
        notify(v, WARNING, "Nothing is kept yet. K keeps a simulation as it is.");
        return;
    }
    cancel_hand(v);
    if (!lmb_stage_restore(in->stage, v->kept.bytes, v->kept.size, &error)) {
        notify(v, WARNING, "The scene has changed since it was kept: %s", error.message);
        return;
    }
    lmb_actor_id actor = {0};
    for (uint32_t i = 0; i < in->scene.object_count; i++)
        if (in->scene.objects[i].model && next_actor(in->stage, &actor)) retune(in, &in->scene.objects[i], actor);
    v->player.time = v->player.goal = lmb_stage_time(in->stage);
}
