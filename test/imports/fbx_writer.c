#include "fbx_writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void put(fbx_writer *out, const void *bytes, size_t size) {
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

void put_text(fbx_writer *out, const char *text) { put(out, text, strlen(text)); }
static void set_word(fbx_writer *out, size_t at, uint64_t value) { memcpy(out->bytes + at, &value, out->word); }

/* Deflated, it is a zlib stream of one stored block. */
static void put_array(fbx_writer *out, uint32_t count, const uint8_t *items, uint32_t size) {
    put(out, (uint32_t[]){count, out->deflates, size + (out->deflates ? 11 : 0)}, 12);
    if (out->deflates) put(out, "\x78\1\1", 3), put(out, (uint16_t[]){(uint16_t)size, (uint16_t)~size}, 4);
    put(out, items, size);
    uint32_t low = 1, high = 0;
    for (uint32_t i = 0; i < size; i++) low = (low + items[i]) % 65521, high = (high + low) % 65521;
    if (out->deflates) put(out, (uint8_t[]){(uint8_t)(high >> 8), (uint8_t)high, (uint8_t)(low >> 8), (uint8_t)low}, 4);
}

static void put_property(fbx_writer *out, char type, va_list *values) {
    char text[64];
    if (out->word) put(out, &type, 1);
    if (type == 'L' || type == 'I' || type == 'D') {
        int64_t whole = type == 'L' ? va_arg(*values, int64_t) : va_arg(*values, int);
        snprintf(text, sizeof text, "%lld", (long long)whole);
        if (!out->word) put_text(out, text);
        if (out->word) put(out, type == 'D' ? (void *)&(double){(double)whole} : &whole, type == 'I' ? 4 : 8);
    } else if (type == 'S') {
        const char *string = va_arg(*values, const char *);
        if (out->word) put(out, &(uint32_t){(uint32_t)strlen(string)}, 4);
        snprintf(text, sizeof text, out->word ? "%s" : "\"%s\"", string);
        put_text(out, text);
    } else {
        uint32_t count = va_arg(*values, unsigned), size = count * (type == 'l' ? 8 : 4);
        const void *items = va_arg(*values, const void *);
        if (out->word) put_array(out, count, items, size);
        for (uint32_t i = 0; !out->word && i < count; i++) {
            double item = type == 'l'   ? (double)((const int64_t *)items)[i]
                          : type == 'f' ? (double)((const float *)items)[i]
                                        : ((const int32_t *)items)[i];
            snprintf(text, sizeof text, "*%u {\n\ta: ", count);
            put_text(out, i ? "," : text);
            snprintf(text, sizeof text, "%.15g%s", item, i + 1 < count ? "" : "\n}");
            put_text(out, text);
        }
    }
}

void record(fbx_writer *out, const char *name, const char *types, ...) {
    size_t start = out->size, count = strcspn(types, "{");
    out->size += 3 * out->word;
    if (out->word) put(out, &(uint8_t){(uint8_t)strlen(name)}, 1);
    put_text(out, name);
    size_t first = out->size;
    va_list values;
    va_start(values, types);
    for (size_t i = 0; i < count; i++) {
        if (!out->word) put_text(out, i ? ", " : ": ");
        put_property(out, types[i], &values);
    }
    va_end(values);
    if (!out->word) put_text(out, !count ? ": {\n" : types[count] ? " {\n" : "\n");
    set_word(out, start, out->size);
    set_word(out, start + out->word, count);
    set_word(out, start + 2 * out->word, out->size - first);
    if (types[count]) out->open[out->depth++] = start;
}

void close_record(fbx_writer *out) {
    if (out->word) out->size += 3 * out->word + 1;
    if (!out->word) put_text(out, "}\n");
    set_word(out, out->open[--out->depth], out->size);
}

fbx_writer start_fbx(int32_t version, bool is_binary) {
    fbx_writer out = {.word = !is_binary ? 0 : version < 7500 ? 4 : 8};
    if (is_binary) put(&out, "Kaydara FBX Binary  \0\x1A", 23), put(&out, &version, 4);
    record(&out, "FBXHeaderExtension", "{");
    record(&out, "FBXVersion", "I", version);
    close_record(&out);
    return out;
}
