/* The keys of a soft body. */
#include "io/scene_file/schema.h"

#include <string.h>

#define SOFT(member, reader, writer) FIELD(lmb_soft_desc, member, reader, writer)
#define MATERIAL(member, reader)                                                                                       \
    .key = #member, .read = (reader), .write = lmb_write_number, MEMBER(lmb_soft_desc, material.member)

static bool read_kind(lmb_field_reader *reader, json_t *value, void *target) {
    const char *names[16] = {0};
    for (int i = 0; i < 15 && lmb_soft_kind_name((lmb_soft_kind)(i + 1)); i++)
        names[i] = lmb_soft_kind_name((lmb_soft_kind)(i + 1));
    int choice;
    if (!lmb_read_choice(reader, value, names, &choice)) return false;
    *(lmb_soft_kind *)target = (lmb_soft_kind)(choice + 1);
    return true;
}

static bool write_kind(lmb_field_reader *reader, const void *source, json_t **value) {
    const char *name = lmb_soft_kind_name(*(const lmb_soft_kind *)source);
    return name ? lmb_write_text(reader, &name, value) : lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "is unknown");
}

static const char *const structure_names[] = {"cage", "pairs", "edges", NULL};

static bool read_structure(lmb_field_reader *reader, json_t *value, void *target) {
    int choice;
    if (!lmb_read_choice(reader, value, structure_names, &choice)) return false;
    *(lmb_jelly_structure *)target = (lmb_jelly_structure)choice;
    return true;
}

static bool write_structure(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_choice(reader, structure_names, (int)*(const lmb_jelly_structure *)source, value);
}

LIST(parts, lmb_soft_desc, parts, part_count, lmb_read_text, lmb_write_text)

static bool read_some_parts(lmb_field_reader *reader, json_t *value, void *target) {
    if (!json_array_size(value)) return lmb_value_expected(reader, value, "an array of one or more names");
    return read_parts(reader, value, target);
}

static bool read_poisson_ratio(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_true_zero(reader, value, target) &&
           (*(float *)target < 0.5f || lmb_value_expected(reader, value, "a number below 0.5"));
}

static const lmb_field pin_fields[] = {
    {FIELD(lmb_bounds, min, lmb_read_vector, lmb_write_vector), .required = true},
    {FIELD(lmb_bounds, max, lmb_read_vector, lmb_write_vector), .required = true},
    {0},
};

RECORD(pin, pin_fields)
LIST(pins, lmb_soft_desc, pins, pin_count, read_pin, write_pin)

static bool read_bones(lmb_field_reader *reader, json_t *value, void *target) {
    if (!json_is_object(value)) return lmb_value_expected(reader, value, "an object, as in {\"spine\": 1}");
    lmb_soft_desc *soft = target;
    lmb_soft_bone *bones = lmb_arena_allocate(reader->arena, json_object_size(value), sizeof *bones, reader->error);
    soft->bones = bones;
    for (void *entry = json_object_iter(value); bones && entry; entry = json_object_iter_next(value, entry)) {
        lmb_soft_bone *bone = &bones[soft->bone_count++];
        bone->name = lmb_arena_string(reader->arena, json_object_iter_key(entry), reader->error);
        lmb_field field = {.key = bone->name,
                           .read = soft->kind == LMB_SOFT_FLESH ? lmb_read_true_zero : lmb_read_positive};
        if (!bone->name || !lmb_read_field(reader, value, &field, &bone->softness)) return false;
    }
    return bones != NULL;
}

static bool write_bone(lmb_field_reader *reader, const lmb_soft_bone *bone, json_t *object) {
    json_t *name = NULL, *softness = NULL;
    bool done = lmb_write_text(reader, &bone->name, &name) &&
                lmb_write_number(reader, &(float){bone->softness == 0 ? 1 : bone->softness}, &softness) &&
                (json_object_set(object, bone->name, softness) == 0 ||
                 LMB_FAIL(reader->error, LMB_ERROR_MEMORY, "out of memory"));
    json_decref(name);
    json_decref(softness);
    return done;
}

static bool write_bones(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_soft_desc *soft = source;
    if (!soft->bone_count) return true;
    if (!soft->bones) return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "has a count but is NULL");
    bool done = lmb_write_made(reader, json_object(), value);
    for (uint32_t i = 0; done && i < soft->bone_count; i++) done = write_bone(reader, &soft->bones[i], *value);
    return done;
}

static const lmb_field soft_fields[] = {
    {SOFT(kind, read_kind, write_kind), .required = true},
    {SOFT(structure, read_structure, write_structure)},
    {SOFT(planar, lmb_read_flag, lmb_write_flag)},
    {SOFT(droplet_count, lmb_read_count, lmb_write_whole_number)},
    {SOFT(raymarch, lmb_read_flag, lmb_write_flag)},
    {.key = "parts", .read = read_some_parts, .write = write_parts},
    {.key = "bones", .read = read_bones, .write = write_bones},
    {SOFT(other_bones, lmb_read_non_negative, lmb_write_number)},
    {.key = "pin", .read = read_pins, .write = write_pins},
    {.key = "pokes", .read = lmb_read_pokes, .write = lmb_write_pokes},
    {.key = "cuts", .read = lmb_read_cuts, .write = lmb_write_cuts},
    {.key = "paint", .read = lmb_read_paints, .write = lmb_write_paints},
    {SOFT(max_distance, lmb_read_positive, lmb_write_number)},
    {SOFT(backstop, lmb_read_true_zero, lmb_write_number)},
    {SOFT(velocity, lmb_read_vector, lmb_write_vector)},
    {SOFT(force, lmb_read_vector, lmb_write_vector)},
    {.key = "target_velocity", .read = lmb_read_target_velocity, .write = lmb_write_target_velocity},
    {SOFT(self_collision, lmb_read_flag, lmb_write_flag)},
    FILTER_FIELDS(lmb_soft_desc),
    {SOFT(cell_size, lmb_read_positive, lmb_write_number)},
    {MATERIAL(mass, lmb_read_positive)},
    {MATERIAL(density, lmb_read_positive)},
    {MATERIAL(young_modulus, lmb_read_positive)},
    {MATERIAL(poisson_ratio, read_poisson_ratio)},
    {MATERIAL(thickness, lmb_read_positive)},
    {MATERIAL(bend_stiffness, lmb_read_true_zero)},
    {MATERIAL(edge_compliance, lmb_read_non_negative)},
    {MATERIAL(pressure, lmb_read_true_zero)},
    {MATERIAL(damping_ratio, lmb_read_true_zero)},
    {MATERIAL(drag, lmb_read_true_zero)},
    {MATERIAL(air_drag, lmb_read_true_zero)},
    {MATERIAL(friction, lmb_read_true_zero)},
    {MATERIAL(collision_margin, lmb_read_true_zero)},
    {MATERIAL(softness, lmb_read_positive)},
    {MATERIAL(frequency, lmb_read_positive)},
    {MATERIAL(angular_drag, lmb_read_true_zero)},
    {MATERIAL(impact, lmb_read_true_zero)},
    {MATERIAL(tear_strain, lmb_read_positive)},
    {MATERIAL(yield_strain, lmb_read_positive)},
    {0},
};

/* Jelly of springs takes other keys than a cage does, so here it is a kind apart. */
enum {
    CAGE = 1 << LMB_SOFT_JELLY,
    SPRING_JELLY = 1 << LMB_SOFT_NONE,
    CLOTH = 1 << LMB_SOFT_CLOTH,
    SHEETS = CLOTH | 1 << LMB_SOFT_BALLOON,
    FLESH = 1 << LMB_SOFT_FLESH,
    POKE = 1 << LMB_SOFT_POKE,
    FLUID = 1 << LMB_SOFT_FLUID,
    RIG = 1 << LMB_SOFT_RIG,
    ON_SPRINGS = SPRING_JELLY | POKE | FLUID | RIG
};

#define ELASTIC ~ON_SPRINGS, "a cage, flesh, cloth or a balloon"

static const struct key_use {
    const char *key;
    int kinds;
    const char *users;
} key_uses[] = {
    {"structure", CAGE | SPRING_JELLY, "jelly"},
    {"planar", SPRING_JELLY, "jelly whose structure is pairs or edges"},
    {"droplet_count", FLUID, "fluid"},
    {"raymarch", FLUID, "fluid"},
    {"bones", RIG | FLESH, "a rig or flesh"},
    {"other_bones", FLESH, "flesh"},
    {"paint", FLESH | CLOTH, "flesh or cloth"},
    {"max_distance", CLOTH, "cloth"},
    {"backstop", CLOTH, "cloth"},
    {"cuts", SHEETS, "cloth or a balloon"},
    {"tear_strain", SHEETS, "cloth or a balloon"},
    {"yield_strain", CAGE, "jelly in a cage"},
    {"angular_drag", RIG, "a rig"},
    {"impact", POKE, "a poke body"},
    {"frequency", ON_SPRINGS | FLESH, "flesh, poke, fluid, rig, and jelly whose structure is pairs or edges"},
    {"young_modulus", ELASTIC},
    {"poisson_ratio", ELASTIC},
    {"bend_stiffness", ELASTIC},
    {0},
};

static bool has_use_for(const lmb_soft_desc *soft, const struct key_use *use) {
    bool is_spring_jelly = soft->kind == LMB_SOFT_JELLY && soft->structure != LMB_JELLY_CAGE;
    return use->kinds & (is_spring_jelly ? SPRING_JELLY : 1 << soft->kind);
}

static bool are_all_rigid(const lmb_soft_desc *soft) {
    for (uint32_t i = 0; i < soft->bone_count; i++)
        if (soft->bones[i].softness > LMB_ZERO) return false;
    return soft->bone_count > 0;
}

static bool read_soft(lmb_field_reader *reader, json_t *value, void *target) {
    if (!lmb_read_fields(reader, value, soft_fields, target)) return false;
    for (const struct key_use *use = key_uses; use->key; use++) {
        const json_t *given = json_object_get(value, use->key);
        if (given && !json_is_false(given) && !has_use_for(target, use))
            return lmb_value_fail(reader, LMB_ERROR_FORMAT, "has the key \"%s\", which is only for %s", use->key,
                                  use->users);
    }
    /* A list of rigid bones can only mean that the rest are soft. */
    if (are_all_rigid(target) && !json_object_get(value, "other_bones")) ((lmb_soft_desc *)target)->other_bones = 1;
    return true;
}

static bool write_soft(lmb_field_reader *reader, const void *source, json_t **value) {
    if (((const lmb_soft_desc *)source)->droplets)
        return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "sets droplets, for which a scene file has no key");
    if (!lmb_write_fields(reader, soft_fields, source, value)) return false;
    for (const struct key_use *use = key_uses; use->key; use++)
        if (!has_use_for(source, use)) json_object_del(*value, use->key);
    return true;
}

bool lmb_read_softs(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_actor_desc *object = target;
    if (!json_is_array(value)) return read_soft(reader, value, &object->soft);
    uint32_t count;
    const lmb_soft_desc *softs = lmb_read_list(reader, value, read_soft, sizeof *softs, &count);
    if (softs && count) {
        object->soft = softs[0];
        object->more_soft = softs + 1;
        object->more_soft_count = count - 1;
    }
    return softs != NULL;
}

bool lmb_write_softs(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_actor_desc *object = source;
    uint32_t first = object->soft.kind != LMB_SOFT_NONE, count = object->more_soft_count;
    if (count == 0) return !first || write_soft(reader, &object->soft, value);
    if (!object->more_soft) return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "has a count but no more_soft");
    lmb_soft_desc *all = lmb_arena_allocate(reader->arena, (size_t)first + count, sizeof *all, reader->error);
    if (!all) return false;
    all[0] = object->soft;
    memcpy(all + first, object->more_soft, count * sizeof *all);
    return lmb_write_list(reader, all, first + count, sizeof *all, write_soft, value);
}
