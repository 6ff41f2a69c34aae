/* Moves actors' clips on and poses their nodes. */
#include "base/parallel.h"
#include "stage/stage.h"

enum { ACTORS_PER_TASK = 4 };

void lmb_actor_play(lmb_stage *stage, lmb_actor *actor, double seconds) {
    if (!actor->clip) return;
    double duration = lmb_clip_data(actor->clip)->duration;
    /* fmod is exact, so every platform agrees on it. */
    actor->clip_time = duration > 0 ? fmod(actor->clip_time + seconds, duration) : 0;
    lmb_clip_apply(actor->clip, actor->clip_time, stage->graph, actor->nodes, lmb_model_data(actor->model)->node_count);
}

typedef struct frame {
    lmb_stage *stage;
    double seconds;
} frame;

static void play_actors(void *data, uint32_t first, uint32_t end) {
    const frame *now = data;
    for (uint32_t index = first; index < end; index++) {
        lmb_actor *actor = lmb_slots_at(&now->stage->actors, index);
        if (actor) lmb_actor_play(now->stage, actor, now->seconds);
    }
}

void lmb_stage_play(lmb_stage *stage, double seconds) {
    lmb_parallel_for(stage->context, stage->actors.count, ACTORS_PER_TASK, play_actors, &(frame){stage, seconds});
}
