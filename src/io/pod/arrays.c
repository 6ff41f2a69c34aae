/* Data containers, and the eighteen ways in which they store numbers. */
#include "io/pod/pod.h"

#include <string.h>

enum { TYPE = 9000, COMPONENTS = 9001, STRIDE = 9002, DATA = 9003 };
enum { MOST_COMPONENTS = 32 };

typedef enum encoding { AS_IS, I32, FIXED_POINT, TEN_BIT, RGBA_WORD, ARGB_WORD } encoding;

typedef struct data_type {
    lmb_scalar scalar; /* Once decoded. */
    encoding encoding;
    uint32_t packed_components; /* For types that hold a whole vector in four bytes. */
} data_type;

static const data_type types[] = {
    [1] = {LMB_F32, AS_IS, 0},         [2] = {LMB_F32, I32, 0},           [3] = {LMB_U16, AS_IS, 0},
    [4] = {LMB_U8_NORM, RGBA_WORD, 4}, [5] = {LMB_U8_NORM, ARGB_WORD, 4}, [6] = {LMB_U8_NORM, ARGB_WORD, 4},
    [7] = {LMB_U8, AS_IS, 4},          [8] = {LMB_F32, TEN_BIT, 3},       [9] = {LMB_F32, FIXED_POINT, 0},
    [10] = {LMB_U8, AS_IS, 0},         [11] = {LMB_I16, AS_IS, 0},        [12] = {LMB_I16_NORM, AS_IS, 0},
    [13] = {LMB_I8, AS_IS, 0},         [14] = {LMB_I8_NORM, AS_IS, 0},    [15] = {LMB_U8_NORM, AS_IS, 0},
    [16] = {LMB_U16_NORM, AS_IS, 0},   [17] = {LMB_U32, AS_IS, 0},        [18] = {LMB_U8_NORM, AS_IS, 4},
};

static uint32_t value_size(const lmb_array *array) { return array->components * lmb_scalar_size(array->type); }

static float decode_number(const uint8_t *value, uint32_t component, encoding as) {
    if (as == TEN_BIT) {
        int field = (int)(lmb_pod_word_at(value, 0) >> 10 * component & 1023);
        return lmb_max((float)(field < 512 ? field : field - 1024) / 511, -1);
    }
    return (float)(int32_t)lmb_pod_word_at(value, component) / (as == FIXED_POINT ? 65536 : 1);
}

static lmb_array decode(lmb_loader *loader, lmb_array stored, uint32_t count, encoding as) {
    static const uint8_t byte_of[2][4] = {{3, 2, 1, 0}, {2, 1, 0, 3}};
    void *decoded = lmb_loader_allocate(loader, count, value_size(&stored));
    for (size_t v = 0, out = 0; decoded && v < count; v++) {
        const uint8_t *value = (const uint8_t *)stored.data + v * stored.stride;
        for (uint32_t c = 0; c < stored.components; c++, out++) {
            if (stored.type == LMB_F32)
                ((float *)decoded)[out] = decode_number(value, c, as);
            else
                ((uint8_t *)decoded)[out] = value[byte_of[as == ARGB_WORD][c]];
        }
    }
    return (lmb_array){decoded, value_size(&stored), stored.components, stored.type};
}

/* Where `count` values of `size` bytes start, if they are all there. */
static const uint8_t *locate(const lmb_pod_file *file, const lmb_pod_block *container, const lmb_pod_block *interleaved,
                             uint32_t count, uint32_t size, uint32_t stride) {
    const lmb_pod_block *block = interleaved ? interleaved : lmb_pod_child(container, DATA);
    uint32_t offset = interleaved ? lmb_pod_number(file, container, DATA, 0) : 0;
    uint64_t end = offset + (uint64_t)(count - 1) * stride + size;
    if (stride < size)
        lmb_pod_fail(file, "block %u has a stride of %u, but a value takes %u bytes", container->tag, stride, size);
    else if (!block || end > block->size)
        lmb_pod_fail(file, "block %u needs %.0f bytes for %u vertices, but has %u", container->tag, (double)end, count,
                     block ? block->size : 0);
    else if (lmb_loader_ok(file->loader))
        return block->data + offset;
    return NULL;
}

lmb_array lmb_pod_array(const lmb_pod_file *file, const lmb_pod_block *container, const lmb_pod_block *interleaved,
                        uint32_t count) {
    lmb_array none = {0};
    if (!container) return none;
    uint32_t code = lmb_pod_number(file, container, TYPE, 0), stated = lmb_pod_number(file, container, COMPONENTS, 0);
    if (!code || !stated) return none;
    if (code >= sizeof types / sizeof *types) {
        lmb_pod_fail(file, "block %u has data type %u; expected 1 to 18", container->tag, code);
        return none;
    }
    const data_type *type = &types[code];
    lmb_array array = {.components = type->packed_components ? type->packed_components : stated, .type = type->scalar};
    if (array.components > MOST_COMPONENTS) {
        lmb_pod_fail(file, "block %u has %u components; expected at most %d", container->tag, stated, MOST_COMPONENTS);
        return none;
    }
    uint32_t size = type->packed_components ? 4 : value_size(&array);
    array.stride = lmb_pod_number(file, container, STRIDE, 0);
    if (!array.stride) array.stride = size;
    array.data = locate(file, container, interleaved, count, size, array.stride);
    if (!array.data || !lmb_loader_spend(file->loader, count, value_size(&array))) return none;
    return type->encoding == AS_IS ? array : decode(file->loader, array, count, type->encoding);
}

float *lmb_pod_to_floats(lmb_loader *loader, lmb_array *array, uint32_t count, uint32_t components) {
    float *floats = lmb_loader_allocate(loader, count, components * sizeof *floats);
    if (!floats) return NULL;
    lmb_array_read(array, 0, count, components, floats);
    *array = (lmb_array){floats, components * (uint32_t)sizeof *floats, components, LMB_F32};
    return floats;
}

uint8_t *lmb_pod_gather(lmb_loader *loader, lmb_array *array, const uint32_t *listed, uint32_t count) {
    uint32_t size = value_size(array);
    uint8_t *copy = lmb_loader_allocate(loader, count, size);
    if (!copy) return NULL;
    for (size_t v = 0; v < count; v++)
        memcpy(copy + v * size, (const uint8_t *)array->data + (listed ? listed[v] : v) * array->stride, size);
    array->data = copy;
    array->stride = size;
    return copy;
}
