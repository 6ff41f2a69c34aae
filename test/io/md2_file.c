#include "md2_file.h"

#include "support/expect.h"
#include "support/files.h"
#include "support/random.h"

#include <string.h>

void put_number(file_bytes *file, size_t at, uint32_t value, int size) {
    for (int i = 0; i < size; i++) file->data[at + (size_t)i] = (uint8_t)(value >> 8 * i);
}

uint32_t md2_get(const file_bytes *file, md2_field field) {
    uint32_t value;
    memcpy(&value, file->data + field, sizeof value);
    return value;
}

const char *save_bytes(const file_bytes *file, const char *name) { return scratch_bytes(name, file->data, file->size); }

static void append(file_bytes *file, const void *bytes, size_t size) {
    expect(file->size + size <= sizeof file->data);
    memcpy(file->data + file->size, bytes, size);
    file->size += size;
}

static void append_word(file_bytes *file, const char **words, size_t room) {
    size_t length = strcspn(*words, " ");
    expect(length <= room);
    append(file, *words, length);
    file->size += room - length;
    *words += length + ((*words)[length] == ' ');
}

static void append_list(file_bytes *file, md2_field offset, const void *bytes, size_t size) {
    put_number(file, offset, (uint32_t)file->size, 4);
    append(file, bytes, size);
}

file_bytes md2_tetrahedron(const char *frame_names, const char *skin_names) {
    static const int16_t uvs[] = {0, 0, 16, 4, -8, 12};
    static const uint16_t clockwise[] = {0, 1, 2, 0, 1, 2, 0, 3, 1, 2, 1, 0, 0, 2, 3, 0, 1, 2, 1, 3, 2, 0, 1, 2};
    static const uint8_t vertices[] = {0, 0, 0, 0, 4, 0, 0, 161, 0, 4, 0, 7, 0, 0, 192, 5};
    file_bytes file = {.size = 0};
    append(&file, (int32_t[17]){0x32504449, 8, 16, 16, 40 + sizeof vertices, 0, 4, 3, 4, 2, 0, 68}, 68);
    for (uint32_t count = 1; *skin_names; count++) {
        append_word(&file, &skin_names, 64);
        put_number(&file, MD2_SKIN_COUNT, count, 4);
    }
    append_list(&file, MD2_UVS_AT, uvs, sizeof uvs);
    append_list(&file, MD2_TRIANGLES_AT, clockwise, sizeof clockwise);
    append_list(&file, MD2_FRAMES_AT, "", 0);
    for (uint32_t frame = 0; *frame_names; frame++) {
        append(&file, (float[]){0.25f, 0.5f, 1 / 64.0f, (float)frame, 10, 20}, 24);
        append_word(&file, &frame_names, 16);
        append(&file, vertices, sizeof vertices);
        put_number(&file, MD2_FRAME_COUNT, frame + 1, 4);
    }
    append_list(&file, MD2_COMMANDS_AT, (int32_t[2]){0}, 8);
    append_list(&file, MD2_END_AT, "", 0);
    return file;
}

file_bytes md2_unnamed_frames(int count) {
    char names[256 * 6 + 1] = "";
    for (size_t i = 0; i < (size_t)count; i++) memcpy(names + 6 * i, "frame ", 7);
    return md2_tetrahedron(names, "");
}

static void append_runs(file_bytes *file, const uint8_t *bytes, size_t size) {
    for (size_t at = 0, run; at < size; at += run) {
        for (run = 1; run < 63 && at + run < size && bytes[at + run] == bytes[at];) run++;
        if (run > 1 || bytes[at] >= 0xC0) append(file, &(uint8_t){(uint8_t)(0xC0 | run)}, 1);
        append(file, bytes + at, 1);
    }
}

static uint8_t random_byte(uint64_t *seed) { return (uint8_t)random_between(seed, 0, 255.9f); }

file_bytes pcx_random(pcx_layout layout, uint64_t seed, uint8_t *rgba) {
    file_bytes file = {.data = {10, 5, 1, (uint8_t)layout.bits}, .size = 128};
    int line = (layout.width * layout.bits + 7) / 8 + layout.padding, depth = layout.bits * layout.planes;
    const int window[] = {3, 7, 3 + layout.width - 1, 7 + layout.height - 1};
    for (size_t i = 0; i < 4; i++) put_number(&file, 4 + 2 * i, (uint32_t)window[i], 2);
    put_number(&file, 65, (uint32_t)(layout.planes | line << 8), 3);
    uint8_t palette[768], lines[4096] = {0}, value[4] = {0};
    for (size_t i = 0; i < sizeof palette; i++) palette[i] = random_byte(&seed);
    memcpy(file.data + 16, palette, 48);
    for (int pixel = 0; pixel < layout.width * layout.height; pixel++, rgba += 4) {
        int x = pixel % layout.width, y = pixel / layout.width, index = 0;
        bool changes = random_byte(&seed) < 80;
        for (int plane = 0; plane < layout.planes; plane++) {
            if (changes) value[plane] = random_byte(&seed) >> (8 - layout.bits);
            int shift = 8 - layout.bits - x * layout.bits % 8;
            lines[(y * layout.planes + plane) * line + x * layout.bits / 8] |= (uint8_t)(value[plane] << shift);
            if (depth <= 8) index += value[plane] << plane * layout.bits;
        }
        memcpy(rgba, depth <= 8 ? &palette[(size_t)3 * index] : value, 3);
        rgba[3] = depth == 32 ? value[3] : 255;
    }
    append_runs(&file, lines, (size_t)line * layout.planes * layout.height);
    if (depth == 8) append(&file, "\x0C", 1), append(&file, palette, sizeof palette);
    return file;
}
