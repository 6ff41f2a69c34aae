/* The records of a binary FBX, one after another, parents first. */
#ifndef LIMBER_IO_ASSIMP_RECORDS_H
#define LIMBER_IO_ASSIMP_RECORDS_H

#include "io/file.h"

#include <string.h>

/* Real files nest a handful deep. */
enum { LMB_FBX_DEEPEST_RECORD = 64 };

/* A record is its end, its count of properties, their size, its name, the properties, and then its children. */
typedef struct lmb_fbx_walk {
    lmb_bytes file, name, properties;
    size_t word; /* The size of each of those three numbers. */
    size_t at, next;
    int depth; /* With this record. The walk ends after one that is too deep. */
    uint64_t ends[LMB_FBX_DEEPEST_RECORD + 1];
} lmb_fbx_walk;

static inline bool lmb_fbx_is_binary(lmb_bytes file) {
    return strncmp((const char *)file.data, "Kaydara FBX Binary", 18) == 0;
}

/* Of 4 or 8 bytes. */
static inline uint64_t lmb_fbx_number(const uint8_t *bytes, size_t size) {
    return lmb_little_u32(bytes) | (size == 8 ? (uint64_t)lmb_little_u32(bytes + 4) << 32 : 0);
}

static inline lmb_fbx_walk lmb_fbx_walk_start(lmb_bytes file) {
    enum { VERSION = 23, FIRST_RECORD = 27 };
    if (file.size < FIRST_RECORD) return (lmb_fbx_walk){.file = file, .next = file.size};
    return (lmb_fbx_walk){
        .file = file, .word = lmb_little_u32(file.data + VERSION) >= 7500 ? 8 : 4, .next = FIRST_RECORD};
}

/* False at the last record's end, and at anything that is not a record. */
static inline bool lmb_fbx_walk_on(lmb_fbx_walk *walk) {
    size_t at = walk->at = walk->next, word = walk->word, header = 3 * word + 1;
    if (walk->file.size - at < header || walk->depth > LMB_FBX_DEEPEST_RECORD) return false;
    while (walk->depth && at >= walk->ends[walk->depth - 1]) walk->depth--;
    uint8_t *bytes = walk->file.data + at;
    uint64_t end = lmb_fbx_number(bytes, word), size = lmb_fbx_number(bytes + 2 * word, word);
    size_t room = walk->file.size - at - header, length = bytes[header - 1];
    if ((!end && !walk->depth) || length > room || size > room - length) return false;
    walk->name = (lmb_bytes){bytes + header, length};
    walk->properties = (lmb_bytes){bytes + header + length, (size_t)size};
    walk->ends[walk->depth++] = end;
    walk->next = at + header + length + (size_t)size;
    return true;
}

static inline bool lmb_fbx_is_named(lmb_bytes name, const char *text) {
    return name.size == strlen(text) && memcmp(name.data, text, name.size) == 0;
}

#endif
