#include "io/pod/blocks.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { HEADER_SIZE = 8, VERSION = 1000, SCENE = 1001 };
#define END_BIT 0x80000000u
#define BIG_ENDIAN_VERSION 0xE8030000u

bool lmb_pod_fail(const lmb_pod_file *file, const char *format, ...) {
    lmb_error *error = &file->loader->error;
    if (error->code != LMB_OK) return false;
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return LMB_FAIL(error, LMB_ERROR_FORMAT, "%s", message);
}

bool lmb_pod_within(const lmb_pod_file *file, const char *kind, uint32_t index) {
    if (lmb_loader_ok(file->loader)) return true;
    lmb_error_prefix(&file->loader->error, "%s %u", kind, index);
    return false;
}

static bool check_first_tag(lmb_bytes bytes, lmb_error *error) {
    if (bytes.size < 4) return LMB_FAIL(error, LMB_ERROR_FORMAT, "it is cut short at byte %zu", bytes.size);
    uint32_t tag = lmb_pod_word_at(bytes.data, 0);
    if (tag == BIG_ENDIAN_VERSION)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "it is a big-endian POD; export it as little-endian");
    return tag == VERSION ||
           LMB_FAIL(error, LMB_ERROR_FORMAT, "it is not a POD file: it does not start with a version");
}

/* Also checks that every header and payload lies within the file. */
static bool count_blocks(lmb_bytes bytes, size_t *count, lmb_error *error) {
    for (size_t at = 0; at < bytes.size;) {
        if (bytes.size - at < HEADER_SIZE)
            return LMB_FAIL(error, LMB_ERROR_FORMAT, "it is cut short in the block header at byte %zu", at);
        uint32_t tag = lmb_pod_word_at(bytes.data + at, 0), size = lmb_pod_word_at(bytes.data + at, 1);
        size_t left = bytes.size - at - HEADER_SIZE;
        if (size > left)
            return LMB_FAIL(error, LMB_ERROR_FORMAT,
                            "it is cut short: block %u at byte %zu holds %u bytes, but only %zu are left",
                            tag & ~END_BIT, at, size, left);
        *count += !(tag & END_BIT);
        at += HEADER_SIZE + (size_t)size;
    }
    return true;
}

/* `root` is followed by room for all the file's blocks. */
static bool link_blocks(lmb_bytes bytes, lmb_pod_block *root, lmb_error *error) {
    lmb_pod_block *open = root, *newest = root, **link = &root->first_child;
    for (size_t at = 0; at < bytes.size;) {
        uint32_t tag = lmb_pod_word_at(bytes.data + at, 0), size = lmb_pod_word_at(bytes.data + at, 1);
        if (!(tag & END_BIT)) {
            *++newest = (lmb_pod_block){tag, size, bytes.data + at + HEADER_SIZE, open, NULL, NULL};
            open = *link = newest;
            link = &open->first_child;
        } else if (open != root && open->tag == (tag & ~END_BIT)) {
            link = &open->next;
            open = open->parent;
        } else {
            return LMB_FAIL(error, LMB_ERROR_FORMAT, "byte %zu ends block %u, which is not the one that is open", at,
                            tag & ~END_BIT);
        }
        at += HEADER_SIZE + (size_t)size;
    }
    return open == root || LMB_FAIL(error, LMB_ERROR_FORMAT, "it is cut short: block %u at byte %zu has no end",
                                    open->tag, (size_t)(open->data - bytes.data) - HEADER_SIZE);
}

static bool check_version(const lmb_pod_block *version, lmb_error *error) {
    static const char expected[] = "AB.POD.2.0";
    return (version->size == sizeof expected && memcmp(version->data, expected, sizeof expected) == 0) ||
           LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "its version is \"%.*s\"; expected \"%s\"",
                    version->size < 32 ? (int)version->size : 32, (const char *)version->data, expected);
}

const lmb_pod_block *lmb_pod_parse(lmb_loader *loader, lmb_bytes bytes) {
    lmb_error *error = &loader->error;
    size_t count = 1;
    if (!check_first_tag(bytes, error) || !count_blocks(bytes, &count, error)) return NULL;
    lmb_pod_block *root = lmb_loader_allocate(loader, count, sizeof *root);
    if (!root || !link_blocks(bytes, root, error) || !check_version(root + 1, error)) return NULL;
    const lmb_pod_block *scene = lmb_pod_child(root, SCENE);
    if (!scene) lmb_error_set(error, LMB_ERROR_FORMAT, "it is cut short: it ends without a scene (block %d)", SCENE);
    return scene;
}

const lmb_pod_block *lmb_pod_seek(const lmb_pod_block *block, uint32_t tag) {
    while (block && block->tag != tag) block = block->next;
    return block;
}

const lmb_pod_block *lmb_pod_leaf(const lmb_pod_block *parent, uint32_t tag) {
    const lmb_pod_block *block = lmb_pod_child(parent, tag);
    return block && block->size ? block : NULL;
}

const lmb_pod_block *lmb_pod_words(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, uint64_t count,
                                   const char *what) {
    const lmb_pod_block *block = lmb_pod_child(parent, tag);
    if (block && block->size / 4 >= count) return block;
    lmb_pod_fail(file, "%s (block %u) needs %.0f bytes, but has %u", what, tag, 4.0 * (double)count,
                 block ? block->size : 0);
    return NULL;
}

void lmb_pod_reals_at(const lmb_pod_file *file, const lmb_pod_block *block, size_t first, size_t count, float *out) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = lmb_pod_word_at(block->data, first + i);
        float real;
        memcpy(&real, &word, sizeof real);
        if (file->fixed_point) real = (float)(int32_t)word / 65536;
        if (!isfinite(real)) lmb_pod_fail(file, "block %u holds %g; expected finite numbers", block->tag, real);
        out[i] = isfinite(real) ? real : 0;
    }
}

static const lmb_pod_block *optional_words(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag,
                                           uint32_t count) {
    return lmb_pod_leaf(parent, tag) ? lmb_pod_words(file, parent, tag, count, "a value") : NULL;
}

uint32_t lmb_pod_number(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, uint32_t absent) {
    const lmb_pod_block *block = optional_words(file, parent, tag, 1);
    return block ? lmb_pod_word_at(block->data, 0) : absent;
}

void lmb_pod_reals(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, uint32_t count, float *out) {
    const lmb_pod_block *block = optional_words(file, parent, tag, count);
    if (block) lmb_pod_reals_at(file, block, 0, count, out);
}

float lmb_pod_real(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, float absent) {
    lmb_pod_reals(file, parent, tag, 1, &absent);
    return absent;
}

const char *lmb_pod_text(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag) {
    const lmb_pod_block *block = lmb_pod_leaf(parent, tag);
    if (!block) return NULL;
    const char *text = (const char *)block->data;
    return lmb_loader_text(file->loader, text, strnlen(text, block->size));
}

uint32_t lmb_pod_index(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, uint32_t count,
                       const char *what) {
    uint32_t index = lmb_pod_number(file, parent, tag, LMB_NONE);
    if (index == LMB_NONE || index < count) return index;
    lmb_pod_fail(file, "its %s index is %d, but the file has %u to choose from", what, (int32_t)index, count);
    return LMB_NONE;
}
