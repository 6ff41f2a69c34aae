/* The fields of a snapshot: little-endian words of 32 or 64 bits, with nothing between them. */
#include "base/archive.h"

#include <string.h>

/* Fields are copied as they lie in memory. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "snapshots need a little-endian machine"
#endif

enum { WORD = 4 };

bool lmb_archive_done(lmb_archive *archive, bool ok) {
    archive->failed |= !ok;
    return !archive->failed;
}

bool lmb_archive_require(lmb_archive *archive, bool ok, const char *what) {
    if (!ok && lmb_archive_checks(archive))
        lmb_archive_done(archive,
                         LMB_FAIL(archive->error, LMB_ERROR_FORMAT,
                                  "the snapshot is damaged: %s before byte %zu is impossible", what, archive->at));
    return !archive->failed;
}

/* Where to write that many items, or NULL if there is no room. */
static uint8_t *put(lmb_archive *archive, size_t count, size_t size) {
    size_t at = archive->at;
    archive->at += count * size;
    return count && archive->at <= archive->size ? archive->out + at : NULL;
}

/* Where to read them, or NULL after a failure. */
static const uint8_t *take(lmb_archive *archive, size_t count, size_t size) {
    if (!lmb_archive_require(archive, count <= (archive->size - archive->at) / size, "a count")) return NULL;
    archive->at += count * size;
    return archive->in + archive->at - count * size;
}

static bool writes_fields(const lmb_archive *archive) {
    return !archive->failed && (lmb_archive_loads(archive) || (archive->on_copy && lmb_archive_checks(archive)));
}

/* Stores the items, and returns NULL; or returns the stored ones. */
static const uint8_t *exchange(lmb_archive *archive, const void *items, size_t count, size_t size) {
    if (!lmb_archive_saves(archive)) return take(archive, count, size);
    uint8_t *to = put(archive, count, size);
    if (to) memcpy(to, items, count * size);
    return NULL;
}

/* Stores a local value, or overwrites it with the stored one. */
static void swap_in(lmb_archive *archive, void *value, size_t size) {
    const uint8_t *from = exchange(archive, value, 1, size);
    if (from) memcpy(value, from, size);
    if (archive->failed) memset(value, 0, size);
}

static uint32_t word_at(const uint8_t *bytes, size_t index) {
    uint32_t word;
    memcpy(&word, bytes + index * WORD, WORD);
    return word;
}

/* Adding to an exponent of all ones carries into the sign's place. */
static void require_finite(lmb_archive *archive, const uint8_t *floats, size_t count) {
    if (!lmb_archive_checks(archive)) return;
    uint32_t carries = 0;
    for (size_t i = 0; i < count; i++) carries |= (word_at(floats, i) & 0x7F800000u) + 0x00800000u;
    lmb_archive_require(archive, !(carries >> 31), "a number");
}

uint32_t lmb_archive_value(lmb_archive *archive, uint32_t value, uint32_t most) {
    swap_in(archive, &value, sizeof value);
    return lmb_archive_require(archive, value <= most, "a count or an index") ? value : 0;
}

uint32_t lmb_archive_count(lmb_archive *archive, uint32_t count, size_t least_words) {
    count = lmb_archive_value(archive, count, UINT32_MAX);
    bool fits = lmb_archive_saves(archive) || count <= (archive->size - archive->at) / WORD / least_words;
    return lmb_archive_require(archive, fits, "a count") ? count : 0;
}

float lmb_archive_number(lmb_archive *archive, float value, float low, float high) {
    swap_in(archive, &value, sizeof value);
    return lmb_archive_require(archive, value >= low && value <= high && isfinite(value), "a number") ? value : 0;
}

bool lmb_archive_bool(lmb_archive *archive, bool *value) {
    bool stored = lmb_archive_value(archive, *value, 1);
    if (writes_fields(archive)) *value = stored;
    return stored;
}

uint32_t lmb_archive_u32(lmb_archive *archive, uint32_t *value, uint32_t most) {
    uint32_t stored = lmb_archive_value(archive, *value, most);
    if (writes_fields(archive)) *value = stored;
    return stored;
}

uint64_t lmb_archive_u64(lmb_archive *archive, uint64_t *value) {
    uint64_t stored = *value;
    swap_in(archive, &stored, sizeof stored);
    if (writes_fields(archive)) *value = stored;
    return stored;
}

float lmb_archive_float(lmb_archive *archive, float *value, float low, float high) {
    float stored = lmb_archive_number(archive, *value, low, high);
    if (writes_fields(archive)) *value = stored;
    return stored;
}

double lmb_archive_double(lmb_archive *archive, double *value, double low, double high) {
    double stored = *value;
    swap_in(archive, &stored, sizeof stored);
    if (!lmb_archive_require(archive, stored >= low && stored <= high && isfinite(stored), "a number")) return 0;
    if (writes_fields(archive)) *value = stored;
    return stored;
}

lmb_vec3 lmb_archive_vec3(lmb_archive *archive, lmb_vec3 *value) {
    lmb_vec3 stored = *value;
    swap_in(archive, &stored, sizeof stored);
    require_finite(archive, (const uint8_t *)&stored, 3);
    if (writes_fields(archive)) *value = stored;
    return archive->failed ? lmb_v3(0, 0, 0) : stored;
}

lmb_quat lmb_archive_quat(lmb_archive *archive, lmb_quat *value) {
    lmb_quat q = *value;
    swap_in(archive, &q, sizeof q);
    /* All zeros is a field that has not been used yet. */
    if (!lmb_archive_require(archive, q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w < 2, "a rotation"))
        return (lmb_quat){0, 0, 0, 1};
    if (writes_fields(archive)) *value = q;
    return q;
}

/* A node keeps whatever rotation a clip or a caller's array gave it, so this one may have any length. */
lmb_transform lmb_archive_transform(lmb_archive *archive, lmb_transform *value) {
    lmb_transform stored = *value;
    swap_in(archive, &stored, sizeof stored);
    require_finite(archive, (const uint8_t *)&stored, sizeof stored / WORD);
    if (writes_fields(archive)) *value = stored;
    return archive->failed ? lmb_transform_identity() : stored;
}

void lmb_archive_words(lmb_archive *archive, void *values, size_t count) {
    const uint8_t *from = exchange(archive, values, count, WORD);
    if (from && count && writes_fields(archive)) memcpy(values, from, count * WORD);
}

void lmb_archive_floats(lmb_archive *archive, float *values, size_t count) {
    const uint8_t *from = exchange(archive, values, count, WORD);
    if (!from) return;
    require_finite(archive, from, count);
    if (count && writes_fields(archive)) memcpy(values, from, count * WORD);
}

void lmb_archive_doubles(lmb_archive *archive, double *values, size_t count) {
    const uint8_t *from = exchange(archive, values, count, sizeof *values);
    if (!from) return;
    for (size_t i = 0; i < count; i++)
        lmb_archive_require(archive, ~word_at(from, 2 * i + 1) & 0x7FF00000u, "a number");
    if (count && writes_fields(archive)) memcpy(values, from, count * sizeof *values);
}

void lmb_archive_vec3s(lmb_archive *archive, lmb_vec3 *values, size_t count) {
    lmb_archive_floats(archive, (float *)values, 3 * count);
}

void lmb_archive_xyzs(lmb_archive *archive, lmb_vec4 *values, size_t count) {
    const size_t size = sizeof(lmb_vec3);
    if (lmb_archive_saves(archive)) {
        uint8_t *to = put(archive, count, size);
        for (size_t i = 0; to && i < count; i++) memcpy(to + i * size, &values[i], size);
        return;
    }
    const uint8_t *from = take(archive, count, size);
    if (!from) return;
    require_finite(archive, from, 3 * count);
    if (!writes_fields(archive)) return;
    for (size_t i = 0; i < count; i++) memcpy(&values[i], from + i * size, size);
}

void lmb_archive_indices(lmb_archive *archive, uint32_t *values, size_t count, uint32_t end) {
    const uint8_t *from = exchange(archive, values, count, WORD);
    if (!from) return;
    bool ok = true;
    for (size_t i = 0; i < count; i++) ok &= word_at(from, i) < end;
    lmb_archive_require(archive, ok, "an index");
    if (count && writes_fields(archive)) memcpy(values, from, count * WORD);
}

void lmb_archive_same(lmb_archive *archive, uint64_t value, const char *what) {
    uint64_t stored = value;
    swap_in(archive, &stored, sizeof stored);
    if (stored != value && lmb_archive_checks(archive))
        lmb_archive_done(archive, LMB_FAIL(archive->error, LMB_ERROR_ARGUMENT, "%s differs from the snapshot's", what));
}
