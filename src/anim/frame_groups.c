#include "anim/frame_groups.h"

#include "base/check.h"
#include "base/sort.h"

/* ctype.h would follow the locale. */
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

lmb_word lmb_clip_word(const char *name) {
    size_t length = 0, end = 0;
    for (; name[end]; end++) {
        if (is_digit(name[end])) continue;
        if (!is_letter(name[end]) && name[end] != '_' && name[end] != '-') return (lmb_word){0};
        length = end + 1;
    }
    return (lmb_word){length < end ? name : NULL, length};
}

lmb_word lmb_flipbook_blender_word(const char *name) {
    size_t length = 0;
    for (const char *at = name; *at; at++) {
        if (length && is_digit(at[*at == '_'])) return (lmb_word){at - length, length};
        length = is_letter(*at) ? length + 1 : 0;
    }
    return (lmb_word){0};
}

static bool word_precedes(const void *words, uint32_t a, uint32_t b) {
    lmb_word first = ((const lmb_word *)words)[a], second = ((const lmb_word *)words)[b];
    if (first.length != second.length) return first.length < second.length;
    return memcmp(first.text, second.text, first.length) < 0;
}

lmb_frame_group *lmb_group_frames(lmb_arena *arena, const lmb_target_name *names, uint32_t name_count,
                                  lmb_word_finder *find_word, uint32_t *group_count, lmb_error *error) {
    lmb_word *words = lmb_arena_allocate(arena, name_count, sizeof *words, error);
    uint32_t *order = lmb_arena_allocate(arena, name_count, sizeof *order, error);
    uint32_t *targets = lmb_arena_allocate(arena, name_count, sizeof *targets, error);
    lmb_frame_group *groups = lmb_arena_allocate(arena, name_count, sizeof *groups, error);
    if (!words || !order || !targets || !groups) return NULL;
    uint32_t count = 0;
    for (uint32_t n = 0; n < name_count; n++) {
        words[n] = find_word(names[n].name);
        if (words[n].text) order[count++] = n;
    }
    lmb_sort_stable(order, targets, count, word_precedes, words);

    /* Each group is kept at the place of its first name, and then the gaps are closed. */
    for (uint32_t i = 0, first = 0; i < count; i++) {
        if (word_precedes(words, order[first], order[i])) first = i;
        targets[i] = names[order[i]].index;
        groups[order[first]] = (lmb_frame_group){NULL, targets + first, i - first + 1};
    }
    *group_count = 0;
    for (uint32_t n = 0; n < name_count; n++) {
        if (!words[n].text || !groups[n].count) continue;
        char *name = lmb_arena_allocate(arena, words[n].length + 1, 1, error);
        if (!name) return NULL;
        groups[n].name = memcpy(name, words[n].text, words[n].length);
        groups[(*group_count)++] = groups[n];
    }
    return groups;
}

lmb_target_name *lmb_target_names(lmb_arena *arena, const lmb_mesh *mesh, uint32_t *count, lmb_error *error) {
    const lmb_morph_set *morphs = lmb_mesh_morphs(mesh);
    *count = morphs->target_count;
    lmb_target_name *names = lmb_arena_allocate(arena, *count, sizeof *names, error);
    for (uint32_t t = 0; names && t < *count; t++) names[t] = (lmb_target_name){morphs->targets[t].name, t};
    return names;
}

bool lmb_check_rate(const char *field, double value, lmb_error *error) {
    return lmb_check_range(field, value, 1e-9, 1e9, error);
}
