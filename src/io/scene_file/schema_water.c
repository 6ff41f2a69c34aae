/* The keys of an object's water. */
#include "io/scene_file/schema.h"

#include <string.h>

#define WAVE(member, reader) FIELD(lmb_wave, member, reader, lmb_write_number)
#define RIPPLE(member, reader) FIELD(lmb_ripple, member, reader, lmb_write_number)

static const lmb_field wave_fields[] = {
    {WAVE(amplitude, lmb_read_number), .required = true},
    {WAVE(wavelength, lmb_read_positive), .required = true},
    {WAVE(heading, lmb_read_number)},
    {WAVE(speed, lmb_read_signed_true_zero)},
    {WAVE(phase, lmb_read_number)},
    {0},
};

static const lmb_field ripple_fields[] = {
    {FIELD(lmb_ripple, start, lmb_read_seconds, lmb_write_seconds)},
    {RIPPLE(x, lmb_read_number)},
    {RIPPLE(z, lmb_read_number)},
    {RIPPLE(amplitude, lmb_read_number), .required = true},
    {RIPPLE(wavelength, lmb_read_positive), .required = true},
    {RIPPLE(speed, lmb_read_positive)},
    {0},
};

RECORD(wave, wave_fields)
RECORD(ripple, ripple_fields)

/* Appends to an array of `room` items. */
static bool read_more(lmb_field_reader *reader, json_t *value, lmb_read_value *read, size_t size, void *items,
                      uint32_t *count, uint32_t room) {
    if (json_array_size(value) > room - *count)
        return lmb_value_fail(reader, LMB_ERROR_LIMIT, "has %zu items; there is room for %u", json_array_size(value),
                              room - *count);
    uint32_t added;
    const void *list = lmb_read_list(reader, value, read, size, &added);
    if (!list) return false;
    memcpy((char *)items + *count * size, list, added * size);
    *count += added;
    return true;
}

static bool read_waves(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_waves *water = target;
    return read_more(reader, value, read_wave, sizeof(lmb_wave), water->waves, &water->wave_count, LMB_MAX_WAVES);
}

static bool read_ripples(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_waves *water = target;
    return read_more(reader, value, read_ripple, sizeof(lmb_ripple), water->ripples, &water->ripple_count,
                     LMB_MAX_RIPPLES);
}

static bool write_waves(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_waves *water = source;
    return lmb_write_list(reader, water->waves, water->wave_count, sizeof(lmb_wave), write_wave, value);
}

static bool write_ripples(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_waves *water = source;
    return lmb_write_list(reader, water->ripples, water->ripple_count, sizeof(lmb_ripple), write_ripple, value);
}

static bool read_sea(lmb_field_reader *reader, json_t *value, void *target) {
    float size;
    if (!lmb_read_positive(reader, value, &size)) return false;
    *(lmb_waves *)target = lmb_waves_sea(size);
    return true;
}

static const lmb_field water_fields[] = {
    {.key = "sea", .read = read_sea},
    {.key = "waves", .read = read_waves, .write = write_waves},
    {.key = "ripples", .read = read_ripples, .write = write_ripples},
    {FIELD(lmb_waves, sharpness, lmb_read_share, lmb_write_number)},
    {0},
};

bool lmb_read_water(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_waves *water = lmb_arena_allocate(reader->arena, 1, sizeof *water, reader->error);
    ((lmb_actor_desc *)target)->waves = water;
    return water && lmb_read_fields(reader, value, water_fields, water);
}

bool lmb_write_water(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_waves *water = ((const lmb_actor_desc *)source)->waves;
    if (water && (water->wave_count > LMB_MAX_WAVES || water->ripple_count > LMB_MAX_RIPPLES))
        return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "counts more waves or ripples than it has room for");
    return !water || lmb_write_fields(reader, water_fields, water, value);
}
