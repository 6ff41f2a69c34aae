/* Most changes to the bytes of JSON only break its syntax, which is jansson's to find. These change its values. */
#include "support/random.h"
#include "targets.h"

#include <jansson.h>
#include <string.h>

typedef struct place {
    json_t *parent, *value;
    const char *key; /* NULL in an array. */
    size_t index;
} place;

typedef struct lottery {
    uint64_t *seed;
    const char *key; /* If set, only values under this key take part. */
    uint32_t entries;
    place winner;
} lottery;

static void enter_all(lottery *draw, json_t *parent) {
    void *member = json_object_iter(parent);
    for (size_t i = 0; member || i < json_array_size(parent); i++, member = json_object_iter_next(parent, member)) {
        place here = {parent, member ? json_object_iter_value(member) : json_array_get(parent, i),
                      json_object_iter_key(member), i};
        bool enters = !draw->key || (here.key && strcmp(here.key, draw->key) == 0);
        if (enters && random_below(draw->seed, ++draw->entries) == 0) draw->winner = here;
        enter_all(draw, here.value);
    }
}

static place pick(json_t *root, const char *key, uint64_t *seed) {
    lottery draw = {.seed = seed, .key = key};
    enter_all(&draw, root);
    return draw.winner;
}

static json_t *other_number(double old, uint64_t *seed) {
    static const double EDGES[] = {-1,   0.5,   255,   256,   65535, 65536, 2147483647, 4294967295, 4294967296, 1e-3,
                                   1e-6, 1e-20, 1e-38, 1e-45, 1e3,   1e6,   1e19,       3e38,       -3e38,      1e300};
    uint32_t bits = random_below(seed, 1 << 16);
    const double choices[] = {bits % 2,       bits % 8, old + 1,
                              old - 1,        old * 2,  old / 2,
                              -old,           old + 4,  EDGES[bits % (sizeof EDGES / sizeof *EDGES)],
                              EDGES[bits % 9]};
    double number = choices[random_below(seed, sizeof choices / sizeof *choices)];
    return number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number) : json_real(number);
}

static void replace(place at, json_t *value) {
    if (at.key)
        json_object_set_new(at.parent, at.key, value);
    else
        json_array_set_new(at.parent, at.index, value);
}

/* Copies a member of the donor's into an object that has something in common with its own. */
static void graft(place at, json_t *donor, uint64_t *seed) {
    json_t *twin = pick(donor, at.key, seed).parent;
    void *member = json_object_iter(twin);
    if (!member) return;
    for (uint32_t skip = random_below(seed, (uint32_t)json_object_size(twin)); skip; skip--)
        member = json_object_iter_next(twin, member);
    json_object_set(at.parent, json_object_iter_key(member), json_object_iter_value(member));
}

static void change(place at, json_t *donor, uint64_t *seed) {
    uint32_t how = random_below(seed, json_is_number(at.value) ? 12 : 6);
    if (how >= 6)
        replace(at, other_number(json_number_value(at.value), seed));
    else if (how >= 4)
        replace(at, json_incref(pick(donor, how == 4 ? at.key : NULL, seed).value));
    else if (how == 3 && at.key)
        json_object_del(at.parent, at.key);
    else if (how == 3)
        json_array_remove(at.parent, at.index);
    else if (at.key)
        graft(at, donor, seed);
    else
        json_array_append(at.parent, at.value);
}

static json_t *parse(input whole, input *rest) {
    input text = split_input(whole, rest);
    return json_loadb((const char *)text.bytes, text.size, 0, NULL);
}

size_t mutate_json(uint8_t *bytes, size_t size, size_t capacity, input donor, uint64_t seed) {
    input rest;
    json_t *spares = parse(donor, &rest), *root = parse((input){bytes, size}, &rest);
    place at = pick(root, NULL, &seed);
    if (at.value) change(at, spares, &seed);
    size_t length = at.value ? json_dumpb(root, NULL, 0, JSON_COMPACT) : 0, start = length + (rest.size > 0);
    size = length && start + rest.size <= capacity ? start + rest.size : 0;
    if (size) {
        memmove(bytes + start, rest.bytes, rest.size);
        json_dumpb(root, (char *)bytes, length, JSON_COMPACT);
        if (rest.size) bytes[length] = 0;
    }
    json_decref(spares);
    json_decref(root);
    return size;
}
