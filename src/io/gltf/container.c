#include "io/gltf/gltf.h"

#include <string.h>

enum { HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static bool read_header(lmb_bytes file, size_t *length, lmb_error *error) {
    if (file.size < HEADER_SIZE + CHUNK_HEADER_SIZE)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "it is truncated: %zu bytes cannot hold a GLB header", file.size);
    uint32_t version = lmb_little_u32(file.data + 4);
    if (version != 2)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "it is GLB version %u; limber reads version 2", version);
    *length = lmb_little_u32(file.data + 8);
    if (*length > file.size)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "it is truncated: the GLB header says %zu bytes, but it has %zu",
                        *length, file.size);
    if (*length < HEADER_SIZE + CHUNK_HEADER_SIZE || memcmp(file.data + HEADER_SIZE + 4, "JSON", 4) != 0)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "byte %d: the GLB's first chunk is not JSON", HEADER_SIZE);
    return true;
}

bool lmb_gltf_split(lmb_bytes file, lmb_bytes *json, lmb_bytes *binary, lmb_error *error) {
    *json = file;
    *binary = (lmb_bytes){0};
    if (file.size < 4 || memcmp(file.data, "glTF", 4) != 0) return true;
    size_t length;
    if (!read_header(file, &length, error)) return false;
    for (size_t at = HEADER_SIZE; length - at >= CHUNK_HEADER_SIZE && !binary->data;) {
        lmb_bytes chunk = {file.data + at + CHUNK_HEADER_SIZE, lmb_little_u32(file.data + at)};
        size_t room = length - at - CHUNK_HEADER_SIZE;
        if (chunk.size > room)
            return LMB_FAIL(error, LMB_ERROR_FORMAT, "byte %zu: a GLB chunk claims %zu bytes, but only %zu follow", at,
                            chunk.size, room);
        if (at == HEADER_SIZE) *json = chunk;
        if (memcmp(file.data + at + 4, "BIN", 4) == 0) *binary = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    /* The padding should be spaces, but some exporters use zeros. */
    while (json->size && json->data[json->size - 1] == 0) json->size--;
    return true;
}
