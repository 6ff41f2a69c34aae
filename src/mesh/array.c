#include "mesh/array.h"

#include "base/check.h"
#include "base/wide.h"

#include <string.h>

typedef struct scalar_format {
    uint32_t size;
    float one; /* The stored number that reads as 1. */
    double lowest, highest;
} scalar_format;

static const scalar_format formats[] = {
    [LMB_F32] = {4, 1, -INFINITY, INFINITY},
    [LMB_I8] = {1, 1, INT8_MIN, INT8_MAX},
    [LMB_U8] = {1, 1, 0, UINT8_MAX},
    [LMB_I16] = {2, 1, INT16_MIN, INT16_MAX},
    [LMB_U16] = {2, 1, 0, UINT16_MAX},
    [LMB_U32] = {4, 1, 0, UINT32_MAX},
    [LMB_I8_NORM] = {1, INT8_MAX, -INT8_MAX, INT8_MAX},
    [LMB_U8_NORM] = {1, UINT8_MAX, 0, UINT8_MAX},
    [LMB_I16_NORM] = {2, INT16_MAX, -INT16_MAX, INT16_MAX},
    [LMB_U16_NORM] = {2, UINT16_MAX, 0, UINT16_MAX},
};

uint32_t lmb_scalar_size(lmb_scalar type) { return (uint32_t)type <= LMB_U16_NORM ? formats[type].size : 0; }

lmb_array_shape lmb_attribute_shape(lmb_attribute attribute) {
    switch (attribute) {
    case LMB_POSITION:
    case LMB_NORMAL:
    case LMB_BITANGENT: return (lmb_array_shape){3, 3, 3};
    case LMB_TANGENT:
    case LMB_COLOR: return (lmb_array_shape){4, 3, 4};
    case LMB_BONE_WEIGHTS:
    case LMB_BONE_INDICES: return (lmb_array_shape){4, 1, LMB_MOST_COMPONENTS};
    default: return (lmb_array_shape){2, 2, 3};
    }
}

bool lmb_array_check_readable(const char *field, const lmb_array *array, lmb_error *error) {
    return !lmb_array_is_released(array) ||
           LMB_FAIL(error, LMB_ERROR_RELEASED, "%s: the array was released from CPU memory", field);
}

bool lmb_array_resolve(const char *field, lmb_array *array, lmb_array_shape shape, lmb_error *error) {
    if (!lmb_array_check_readable(field, array, error)) return false;
    if (!array->data) {
        *array = (lmb_array){0};
        return true;
    }
    if (!lmb_scalar_size(array->type))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s.type is %d; expected an lmb_scalar", field, (int)array->type);
    if (!array->components) array->components = shape.usual;
    if (array->components < shape.fewest || array->components > shape.most)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s.components is %u; expected %u to %u", field, array->components,
                        shape.fewest, shape.most);
    uint32_t size = lmb_array_value_size(array);
    if (!array->stride) array->stride = size;
    return array->stride >= size ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s.stride is %u; one value takes %u bytes", field, array->stride, size);
}

/* One number at any alignment. */
typedef union stored_number {
    float f32;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    uint32_t u32;
} stored_number;

/* Signed NORM types have one number below -1, which reads as -1. */
LMB_INLINE float decode(const char *bytes, lmb_scalar type) {
    stored_number stored;
    memcpy(&stored, bytes, formats[type].size);
    switch (type) {
    case LMB_I8: return stored.i8;
    case LMB_U8: return stored.u8;
    case LMB_I16: return stored.i16;
    case LMB_U16: return stored.u16;
    case LMB_U32: return (float)stored.u32;
    case LMB_I8_NORM: return lmb_max(stored.i8 / formats[type].one, -1);
    case LMB_U8_NORM: return stored.u8 / formats[type].one;
    case LMB_I16_NORM: return lmb_max(stored.i16 / formats[type].one, -1);
    case LMB_U16_NORM: return stored.u16 / formats[type].one;
    default: return stored.f32;
    }
}

/* Inlined once per type, so that the loop holds no switch. */
LMB_INLINE void read_as(lmb_scalar type, const lmb_array *array, const uint32_t *listed, uint32_t first, uint32_t count,
                        uint32_t components, float *out) {
    size_t size = formats[type].size, stored = array->components ? array->components : components;
    size_t stride = array->stride ? array->stride : stored * size, shared = stored < components ? stored : components;
    for (size_t v = 0; v < count; v++, out += components) {
        const char *value = (const char *)array->data + (listed ? listed[v] : first + v) * stride;
        for (size_t c = 0; c < shared; c++) out[c] = decode(value + c * size, type);
        for (size_t c = shared; c < components; c++) out[c] = c == 3;
    }
}

static void read_values(const lmb_array *array, const uint32_t *listed, uint32_t first, uint32_t count,
                        uint32_t components, float *out) {
    switch (array->data ? (int)array->type : -1) {
    case LMB_F32: read_as(LMB_F32, array, listed, first, count, components, out); break;
    case LMB_I8: read_as(LMB_I8, array, listed, first, count, components, out); break;
    case LMB_U8: read_as(LMB_U8, array, listed, first, count, components, out); break;
    case LMB_I16: read_as(LMB_I16, array, listed, first, count, components, out); break;
    case LMB_U16: read_as(LMB_U16, array, listed, first, count, components, out); break;
    case LMB_U32: read_as(LMB_U32, array, listed, first, count, components, out); break;
    case LMB_I8_NORM: read_as(LMB_I8_NORM, array, listed, first, count, components, out); break;
    case LMB_U8_NORM: read_as(LMB_U8_NORM, array, listed, first, count, components, out); break;
    case LMB_I16_NORM: read_as(LMB_I16_NORM, array, listed, first, count, components, out); break;
    case LMB_U16_NORM: read_as(LMB_U16_NORM, array, listed, first, count, components, out); break;
    default:
        for (size_t i = 0; i < (size_t)count * components; i++) out[i] = i % components == 3;
    }
}

void lmb_array_read(const lmb_array *array, uint32_t first, uint32_t count, uint32_t components, float *out) {
    read_values(array, NULL, first, count, components, out);
}

void lmb_array_gather(const lmb_array *array, const uint32_t *listed, uint32_t count, uint32_t components, float *out) {
    read_values(array, listed, 0, count, components, out);
}

static const char *address_of(const lmb_array *array, size_t value, size_t component) {
    return (const char *)array->data + value * array->stride + component * formats[array->type].size;
}

double lmb_array_number(const lmb_array *array, uint32_t value, uint32_t component) {
    const char *bytes = address_of(array, value, component);
    if (array->type != LMB_U32) return decode(bytes, array->type);
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

bool lmb_array_check_finite(const char *field, const lmb_array *array, uint32_t count, lmb_error *error) {
    if (!array->data || array->type != LMB_F32) return true;
    for (uint32_t v = 0; v < count; v++)
        for (uint32_t c = 0; c < array->components; c++) {
            float number = decode(address_of(array, v, c), LMB_F32);
            if (!isfinite(number))
                return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s holds %g in value %u; expected finite numbers", field,
                                number, v);
        }
    return true;
}

void lmb_array_copy(const lmb_array *array, uint32_t count, void *to, size_t to_stride) {
    size_t size = lmb_array_value_size(array);
    if (array->stride == size && to_stride == size)
        memcpy(to, array->data, count * size);
    else
        for (size_t v = 0; v < count; v++) memcpy((char *)to + v * to_stride, address_of(array, v, 0), size);
}

static stored_number encode(float number, lmb_scalar type) {
    if (type == LMB_F32) return (stored_number){.f32 = number};
    const scalar_format *format = &formats[type];
    double rounded = floor((double)number * format->one + 0.5);
    int64_t whole = (int64_t)(rounded < format->lowest    ? format->lowest
                              : rounded > format->highest ? format->highest
                                                          : rounded);
    if (format->size == 1) return (stored_number){.u8 = (uint8_t)whole};
    if (format->size == 2) return (stored_number){.u16 = (uint16_t)whole};
    return (stored_number){.u32 = (uint32_t)whole};
}

void lmb_array_encode(const lmb_array *array, uint32_t first, uint32_t count, uint32_t components,
                      const float *values) {
    size_t shared = array->components < components ? array->components : components;
    for (size_t v = 0; v < count; v++, values += components)
        for (size_t c = 0; c < shared; c++) {
            stored_number stored = encode(values[c], array->type);
            memcpy((char *)address_of(array, first + v, c), &stored, formats[array->type].size);
        }
}

bool lmb_array_write(const lmb_array *array, uint32_t first, uint32_t count, uint32_t components, const float *values,
                     lmb_error *error) {
    if (array && !lmb_array_check_readable("array", array, error)) return false;
    if (!array || !array->data) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "there is no array to write to");
    lmb_array resolved = *array;
    if (!lmb_array_resolve("array", &resolved, (lmb_array_shape){components, 1, LMB_MOST_COMPONENTS}, error) ||
        !lmb_check_list("values", values, count, error) ||
        !lmb_check_finite("values", values, (size_t)count * components, error))
        return false;
    lmb_array_encode(&resolved, first, count, components, values);
    return true;
}
