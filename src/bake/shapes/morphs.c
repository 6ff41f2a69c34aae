#include "bake/keys/keys.h"
#include "bake/shapes/shapes.h"
#include "bake/shapes/targets.h"

static bool add_tracks(lmb_draft *draft, const lmb_targets *targets, lmb_error *error) {
    lmb_track track = targets->track;
    size_t width = track.weight_count;
    const float *values =
        lmb_arena_copy(&draft->arena, track.values, draft->frame_count, width * sizeof *values, error);
    for (uint32_t t = 0; values && t < draft->take_count; t++) {
        track.key_count = draft->takes[t].frame_count;
        track.times = draft->takes[t].times;
        track.values = values + draft->takes[t].first_frame * width;
        if (!lmb_keys_reduce(&draft->arena, &track, targets->slack, NULL, error) ||
            !lmb_draft_add_track(draft, t, &track, error))
            return false;
    }
    return values != NULL;
}

static bool bake_piece(lmb_draft *draft, lmb_arena *scratch, const lmb_motion *motion, const lmb_piece *piece,
                       lmb_error *error) {
    lmb_targets targets;
    if (!lmb_targets_add(draft, scratch, motion, piece, &targets, error)) return false;
    if (!targets.track.weight_count) return true;
    draft->added_targets += targets.track.weight_count;
    if (targets.worst_error > motion->tolerance)
        lmb_warn(draft->context,
                 "\"%s\" is left with an error of %.2g%% of the model's size by %u morph targets; the tolerance is "
                 "%.2g%%. Bake fewer seconds or clips, or raise the tolerance",
                 draft->nodes[piece->node].name, 100.0 * targets.worst_error / motion->size, targets.track.weight_count,
                 100.0 * motion->tolerance / motion->size);
    return add_tracks(draft, &targets, error);
}

bool lmb_bake_morphs(lmb_draft *draft, const lmb_motion *motion, lmb_error *error) {
    lmb_arena scratch = {.context = draft->context};
    bool ok = true;
    for (uint32_t p = 0; ok && p < motion->piece_count; p++) {
        ok = bake_piece(draft, &scratch, motion, &motion->pieces[p], error);
        lmb_arena_clear(&scratch);
    }
    return ok;
}
