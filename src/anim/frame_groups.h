/* Sorting a flip-book's frames into animations by a word in each one's name. */
#ifndef LMB_ANIM_FRAME_GROUPS_H
#define LMB_ANIM_FRAME_GROUPS_H

#include <limber/flipbook.h>
#include <limber/support.h>

/* Part of a name. `text` is NULL if the name has no word. */
typedef struct lmb_word {
    const char *text;
    size_t length;
} lmb_word;

typedef lmb_word lmb_word_finder(const char *name);
/* The first capture of ^([\w-]*?)(\d+)$ */
lmb_word lmb_clip_word(const char *name);
/* The first capture of ([a-zA-Z]+)_?(\d+) */
lmb_word lmb_flipbook_blender_word(const char *name);

typedef struct lmb_frame_group {
    const char *name;
    const uint32_t *targets;
    uint32_t count;
} lmb_frame_group;

/* The groups, and each one's targets, keep the order of the names. */
lmb_frame_group *lmb_group_frames(lmb_arena *arena, const lmb_target_name *names, uint32_t name_count,
                                  lmb_word_finder *find_word, uint32_t *group_count, lmb_error *error);
/* One for each of the mesh's targets. */
lmb_target_name *lmb_target_names(lmb_arena *arena, const lmb_mesh *mesh, uint32_t *count, lmb_error *error);

/* For frame rates and durations, whose inverses must be usable too. */
bool lmb_check_rate(const char *field, double value, lmb_error *error);

#endif
