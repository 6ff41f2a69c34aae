/* Finding a model's clips, nodes and parts by name, and saying what could have been meant. */
#include "anim/find.h"

#include "anim/model.h"

#include <stdio.h>
#include <string.h>

/* Leaves room in a message for the prefixes that callers add. */
enum { LIST_SIZE = 1400, LONGEST_NAME_SHOWN = 200 };

typedef struct named_list {
    const void *items;
    const char *kind;
    const char *index_prefix; /* With this before it, an index serves as a name. */
    uint32_t count;
    lmb_name_at *name_at;
} named_list;

static bool parse_index(const named_list *list, const char *name, uint32_t *index) {
    size_t prefix_length = strlen(list->index_prefix);
    if (strncmp(name, list->index_prefix, prefix_length) != 0 || !name[prefix_length]) return false;
    uint64_t value = 0;
    for (const char *digit = name + prefix_length; *digit; digit++) {
        if (*digit < '0' || *digit > '9') return false;
        value = value * 10 + (uint64_t)(*digit - '0');
        if (value >= list->count) return false;
    }
    *index = (uint32_t)value;
    return list->name_at(list->items, *index) != NULL;
}

/* Lists every name or, given the one that several items share, their indices. */
static void list_candidates(const named_list *list, const char *shared, char text[LIST_SIZE]) {
    size_t used = 0;
    uint32_t left_out = 0;
    text[0] = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const char *name = list->name_at(list->items, i), *comma = used ? ", " : "";
        if (!name || (shared && strcmp(name, shared) != 0)) continue;
        if (used + LONGEST_NAME_SHOWN + 32 > LIST_SIZE)
            left_out++;
        else if (shared || strlen(name) > LONGEST_NAME_SHOWN)
            used += (size_t)snprintf(text + used, LIST_SIZE - used, "%s%s%u", comma, list->index_prefix, i);
        else
            used += (size_t)snprintf(text + used, LIST_SIZE - used, "%s\"%s\"", comma, name);
    }
    if (left_out) snprintf(text + used, LIST_SIZE - used, " and %u more", left_out);
}

static bool is_digits(const char *text) {
    while (*text >= '0' && *text <= '9') text++;
    return !*text;
}

static bool find(const named_list *list, const char *name, uint32_t *index, lmb_error *error) {
    if (!name) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the %s's name is NULL", list->kind);
    uint32_t matches = 0, found = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const char *candidate = list->name_at(list->items, i);
        if (!candidate || strcmp(candidate, name) != 0) continue;
        matches++;
        found = i;
    }
    if (matches == 1 || parse_index(list, name, &found)) {
        if (index) *index = found;
        return true;
    }
    char candidates[LIST_SIZE];
    list_candidates(list, matches ? name : NULL, candidates);
    if (matches)
        return LMB_FAIL(error, LMB_ERROR_NOT_FOUND, "%u %ss are named \"%s\"; choose one of %s", matches, list->kind,
                        name, candidates);
    if (!*list->index_prefix && list->count && *name && is_digits(name))
        return LMB_FAIL(error, LMB_ERROR_NOT_FOUND, "no %s is named \"%s\", and indices end at %u; the model has %s",
                        list->kind, name, list->count - 1, candidates);
    return LMB_FAIL(error, LMB_ERROR_NOT_FOUND, "no %s is named \"%s\"; the model has %s", list->kind, name,
                    *candidates ? candidates : "none");
}

bool lmb_fail_not_found(const char *kind, const char *name, const void *items, uint32_t count, lmb_name_at *name_at,
                        lmb_error *error) {
    if (!name) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the %s's name is NULL", kind);
    char candidates[LIST_SIZE];
    list_candidates(&(named_list){items, kind, "", count, name_at}, NULL, candidates);
    return LMB_FAIL(error, LMB_ERROR_NOT_FOUND, "no %s is named \"%s\"; there are %s", kind, name,
                    *candidates ? candidates : "none");
}

static const char *clip_name(const void *model, uint32_t index) {
    return lmb_clip_data(((const lmb_model_desc *)model)->clips[index])->name;
}

static const char *part_name(const void *model, uint32_t index) {
    return lmb_model_node_mesh(model, index) ? ((const lmb_model_desc *)model)->nodes[index].name : NULL;
}

static const char *node_name(const void *model, uint32_t index) {
    return ((const lmb_model_desc *)model)->nodes[index].name;
}

bool lmb_model_find_node(const lmb_model *model, const char *name, uint32_t *index, lmb_error *error) {
    return find(&(named_list){&model->desc, "node", "node_", model->desc.node_count, node_name}, name, index, error);
}

bool lmb_model_find_clip(const lmb_model *model, const char *name, uint32_t *index, lmb_error *error) {
    return find(&(named_list){&model->desc, "clip", "", model->desc.clip_count, clip_name}, name, index, error);
}

bool lmb_model_find_part(const lmb_model *model, const char *name, uint32_t *node, lmb_error *error) {
    return find(&(named_list){&model->desc, "part", "node_", model->desc.node_count, part_name}, name, node, error);
}
