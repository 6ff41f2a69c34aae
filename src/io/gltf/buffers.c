#include "io/gltf/gltf.h"

#include "io/asset.h"
#include "io/meshopt/meshopt.h"

#include <inttypes.h>
#include <string.h>

/* The largest whole number that JSON holds exactly. */
#define LARGEST_SIZE (UINT64_C(1) << 53)

bool lmb_gltf_is_data_uri(const char *uri) { return lmb_starts_ignoring_case(uri, "data:"); }

static int hex_digit(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* Returns the byte at `*text` and steps past it. A '%' that starts no escape is itself, as in "100%.png". */
static uint8_t take_unescaped(const char **text) {
    const char *at = (*text)++;
    if (at[0] != '%' || hex_digit(at[1]) < 0 || hex_digit(at[2]) < 0) return (uint8_t)at[0];
    *text += 2;
    return (uint8_t)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
}

char *lmb_gltf_unescape(lmb_loader *loader, const char *uri) {
    char *plain = lmb_loader_allocate(loader, strlen(uri) + 1, 1);
    for (size_t length = 0; plain && *uri;) plain[length++] = (char)take_unescaped(&uri);
    return plain;
}

static int base64_digit(uint8_t c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool lmb_gltf_decode_data_uri(lmb_loader *loader, const char *uri, lmb_bytes *bytes) {
    const char *comma = strchr(uri, ',');
    if (!comma || comma - uri < 7 || !lmb_starts_ignoring_case(comma - 7, ";base64"))
        return LMB_FAIL(&loader->error, LMB_ERROR_FORMAT, "the data URI is not base64");
    *bytes = (lmb_bytes){lmb_loader_allocate(loader, strlen(comma) / 4 + 1, 3), 0};
    if (!bytes->data) return false;
    uint32_t bits = 0, bit_count = 0;
    for (const char *at = comma + 1; *at;) {
        uint8_t c = take_unescaped(&at);
        int digit = base64_digit(c);
        if (digit < 0 && c && strchr("= \t\r\n", c)) continue;
        if (digit < 0)
            return LMB_FAIL(&loader->error, LMB_ERROR_FORMAT, "character %td of the data URI is not base64", at - uri);
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) bytes->data[bytes->size++] = (uint8_t)(bits >> (bit_count -= 8));
    }
    return true;
}

static bool read_uri(lmb_loader *loader, const char *uri, lmb_bytes *bytes) {
    if (lmb_gltf_is_data_uri(uri)) return lmb_gltf_decode_data_uri(loader, uri, bytes);
    const char *name = lmb_gltf_unescape(loader, uri);
    const char *path = name ? lmb_asset_find(loader, loader->path, name, LMB_ASSET_AS_NAMED) : NULL;
    return path && lmb_asset_read(loader, path, bytes) && lmb_loader_hold(loader, bytes->data, lmb_free);
}

/* What compressed views stand in for. It often has no data, and is not needed where they can be decoded. */
static bool is_unneeded_fallback(const lmb_gltf *gltf, const lmb_field *buffer, bool has_uri) {
    lmb_field extensions = lmb_field_member(buffer, "extensions"), meshopt = lmb_field_member(&extensions, LMB_MESHOPT);
    if (has_uri) return LMB_CAN_DECODE_MESHOPT && lmb_field_flag(&meshopt, "fallback");
    /* The mark is optional, in a file that requires the extension. */
    json_t *required = json_object_get(gltf->root.json, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && strcmp(name, LMB_MESHOPT) == 0) return buffer->index > 0 || !gltf->binary_chunk.data;
    }
    return lmb_field_flag(&meshopt, "fallback");
}

static bool read_buffer(lmb_gltf *gltf, const lmb_field *buffer, lmb_bytes *bytes) {
    uint64_t length = lmb_field_integer(buffer, "byteLength", 0, LARGEST_SIZE, LMB_FIELD_REQUIRED);
    lmb_field uri = lmb_field_member(buffer, "uri");
    const char *text = lmb_field_string(&uri, NULL);
    if (!lmb_loader_ok(gltf->loader)) return false;
    if (is_unneeded_fallback(gltf, buffer, *text)) return true;
    if (*text && !read_uri(gltf->loader, text, bytes)) return lmb_field_blame(&uri);
    if (!*text && buffer->index == 0) *bytes = gltf->binary_chunk;
    if (length && !bytes->data) return lmb_field_fail(buffer, "has no uri, and no GLB binary chunk stands in for one");
    if (length > bytes->size)
        return lmb_field_fail_at(buffer, "byteLength", "is %" PRIu64 ", but %s is truncated: it has %zu bytes", length,
                                 *text && !lmb_gltf_is_data_uri(text) ? text : "the data", bytes->size);
    bytes->size = (size_t)length;
    return true;
}

/* The bytes that a view, or its compressed form, names. */
static lmb_bytes read_range(const lmb_field *range, const lmb_bytes *buffers, uint32_t buffer_count) {
    uint32_t buffer = lmb_field_required_index(range, "buffer", "buffers", buffer_count);
    uint64_t offset = lmb_field_integer(range, "byteOffset", 0, LARGEST_SIZE, 0);
    uint64_t length = lmb_field_integer(range, "byteLength", 0, LARGEST_SIZE, LMB_FIELD_REQUIRED);
    if (!lmb_loader_ok(range->loader)) return (lmb_bytes){0};
    if (offset + length > buffers[buffer].size)
        lmb_field_fail_at(range, "byteLength",
                          "is %" PRIu64 " from byteOffset %" PRIu64 ", past the end of the %zu bytes of buffers[%u]",
                          length, offset, buffers[buffer].size, buffer);
    else if (length)
        return (lmb_bytes){buffers[buffer].data + offset, (size_t)length};
    return (lmb_bytes){0};
}

static void read_view(const lmb_field *view, const lmb_bytes *buffers, uint32_t buffer_count, lmb_gltf_view *out) {
    lmb_field extensions = lmb_field_member(view, "extensions"), meshopt = lmb_field_member(&extensions, LMB_MESHOPT);
    uint32_t buffer = lmb_field_required_index(view, "buffer", "buffers", buffer_count);
    uint64_t length = lmb_field_integer(view, "byteLength", 0, LARGEST_SIZE, LMB_FIELD_REQUIRED);
    out->stride = (uint32_t)lmb_field_integer(view, "byteStride", 0, 252, 0);
    if (!lmb_loader_ok(view->loader)) return;
    bool is_packed = meshopt.json && !buffers[buffer].data;
    lmb_bytes bytes = read_range(is_packed ? &meshopt : view, buffers, buffer_count);
    if (!is_packed)
        out->bytes = bytes;
    else if (lmb_loader_ok(view->loader))
        lmb_meshopt_decode(&meshopt, bytes, length, &out->bytes);
}

bool lmb_gltf_read_views(lmb_gltf *gltf) {
    lmb_field buffer_list = lmb_field_member(&gltf->root, "buffers");
    lmb_field view_list = lmb_field_member(&gltf->root, "bufferViews");
    uint32_t buffer_count = lmb_field_length(&buffer_list);
    gltf->view_count = lmb_field_length(&view_list);
    lmb_bytes *buffers = lmb_loader_allocate(gltf->loader, buffer_count, sizeof *buffers);
    gltf->views = lmb_loader_allocate(gltf->loader, gltf->view_count, sizeof *gltf->views);
    for (uint32_t i = 0; i < lmb_field_length(&buffer_list); i++) {
        lmb_field buffer = lmb_field_item(&buffer_list, i);
        read_buffer(gltf, &buffer, &buffers[i]);
    }
    for (uint32_t i = 0; i < lmb_field_length(&view_list); i++) {
        lmb_field view = lmb_field_item(&view_list, i);
        read_view(&view, buffers, buffer_count, &gltf->views[i]);
    }
    return lmb_loader_ok(gltf->loader);
}
