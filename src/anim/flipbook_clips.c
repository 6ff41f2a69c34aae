/* Clips whose frames are morph targets, key for key as three.js makes them. */
#include "anim/frame_groups.h"
#include "base/check.h"

enum { MOST_KEYS = 4, DEFAULT_FPS = 10 };

/* By which of the three keys is the peak. A fourth key repeats the first. All tracks share these. */
static const float peak_values[3][MOST_KEYS] = {{1, 0, 0, 1}, {0, 1, 0, 0}, {0, 0, 1, 0}};

/* The frame has keys at itself and at its neighbours round the loop, in order of time. With one or two frames some
 * coincide, and then the order of the previous, itself and the next decides. */
static lmb_track frame_track(const lmb_flipbook_desc *desc, uint32_t frame, uint32_t count, float times[MOST_KEYS]) {
    uint32_t previous = frame ? frame - 1 : count - 1, next = frame + 1 < count ? frame + 1 : 0;
    uint32_t peak = (uint32_t)(previous <= frame) + (next < frame);
    uint32_t earlier = previous < next ? previous : next, later = previous < next ? next : previous;
    uint32_t keys[MOST_KEYS] = {peak == 0 ? frame : earlier, frame, peak == 2 ? frame : later, count};
    if (peak != 1) keys[1] = peak == 0 ? earlier : later;
    for (int k = 0; k < MOST_KEYS; k++) times[k] = (float)(keys[k] * (1 / desc->fps));
    return (lmb_track){.node = desc->node,
                       .channel = LMB_CHANNEL_WEIGHTS,
                       .key_count = !desc->no_loop && keys[0] == 0 ? 4 : 3,
                       .times = times,
                       .values = peak_values[peak],
                       .weight_count = 1};
}

static bool resolve(const lmb_flipbook_desc *given, lmb_flipbook_desc *desc, lmb_error *error) {
    *desc = given ? *given : (lmb_flipbook_desc){0};
    if (desc->fps == 0) desc->fps = DEFAULT_FPS;
    return lmb_check_rate("lmb_flipbook_desc.fps", desc->fps, error);
}

lmb_clip *lmb_flipbook_create_clip(const lmb_flipbook_desc *desc, const char *name, const uint32_t *targets,
                                   uint32_t frame_count, lmb_error *error) {
    lmb_flipbook_desc book;
    if (!resolve(desc, &book, error) || !lmb_check_range("frame_count", frame_count, 1, UINT32_MAX, error) ||
        !lmb_check_list("targets", targets, frame_count, error))
        return NULL;
    lmb_track *tracks = lmb_allocate(book.context, frame_count, sizeof *tracks + MOST_KEYS * sizeof(float), error);
    if (!tracks) return NULL;
    float *times = (float *)(tracks + frame_count);
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        tracks[frame] = frame_track(&book, frame, frame_count, times + (size_t)frame * MOST_KEYS);
        tracks[frame].first_weight = targets[frame];
    }
    lmb_clip *clip = lmb_clip_create(
        &(lmb_clip_desc){.context = book.context, .name = name, .tracks = tracks, .track_count = frame_count}, error);
    lmb_free(book.context, tracks);
    return clip;
}

static bool create_each(const lmb_flipbook_desc *desc, const lmb_frame_group *groups, uint32_t count, lmb_clip **clips,
                        lmb_error *error) {
    for (uint32_t g = 0; g < count; g++) {
        clips[g] = lmb_flipbook_create_clip(desc, groups[g].name, groups[g].targets, groups[g].count, error);
        if (clips[g]) continue;
        while (g--) {
            lmb_clip_unref(clips[g]);
            clips[g] = NULL;
        }
        return false;
    }
    return true;
}

bool lmb_flipbook_create_clips(const lmb_flipbook_desc *desc, const lmb_mesh *mesh, lmb_clip **clips,
                               uint32_t *clip_count, lmb_error *error) {
    *clip_count = 0;
    if (!mesh) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the mesh is NULL");
    lmb_flipbook_desc book;
    if (!resolve(desc, &book, error) || !lmb_check_list("clips", clips, lmb_mesh_morphs(mesh)->target_count, error))
        return false;
    lmb_arena scratch = {.context = book.context};
    uint32_t name_count, count = 0;
    const lmb_target_name *names = lmb_target_names(&scratch, mesh, &name_count, error);
    const lmb_frame_group *groups =
        names ? lmb_group_frames(&scratch, names, name_count, lmb_clip_word, &count, error) : NULL;
    bool made = groups && create_each(&book, groups, count, clips, error);
    if (made) *clip_count = count;
    lmb_arena_clear(&scratch);
    return made;
}
