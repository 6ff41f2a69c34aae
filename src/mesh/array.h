/* Checking, copying and writing typed arrays. A resolved array has its stride and components filled in. */
#ifndef LMB_MESH_ARRAY_H
#define LMB_MESH_ARRAY_H

#include <limber/mesh.h>

/* Bounds a value's size, so that strides fit in 32 bits. Only bone arrays come near it. */
enum { LMB_MOST_COMPONENTS = 65536 };

/* How many components an array may have. */
typedef struct lmb_array_shape {
    uint32_t usual, fewest, most;
} lmb_array_shape;

lmb_array_shape lmb_attribute_shape(lmb_attribute attribute);

static inline bool lmb_array_is_released(const lmb_array *array) { return !array->data && array->stride == LMB_NONE; }
/* An absent array stays absent. */
static inline void lmb_array_mark_released(lmb_array *array) {
    if (array->data) *array = (lmb_array){NULL, LMB_NONE, array->components, array->type};
}
bool lmb_array_check_readable(const char *field, const lmb_array *array, lmb_error *error);

/* Checks the layout, reading no value, and fills in the defaults. An absent array becomes all zeros. */
bool lmb_array_resolve(const char *field, lmb_array *array, lmb_array_shape shape, lmb_error *error);

/* These take resolved arrays. */
bool lmb_array_check_finite(const char *field, const lmb_array *array, uint32_t count, lmb_error *error);
/* Exact for every type, which a float is not for `LMB_U32`. */
double lmb_array_number(const lmb_array *array, uint32_t value, uint32_t component);
/* As `lmb_array_read`, for the listed values. */
void lmb_array_gather(const lmb_array *array, const uint32_t *listed, uint32_t count, uint32_t components, float *out);
void lmb_array_copy(const lmb_array *array, uint32_t count, void *to, size_t to_stride);
/* Rounds packed floats to the nearest that the type holds. */
void lmb_array_encode(const lmb_array *array, uint32_t first, uint32_t count, uint32_t components, const float *values);

static inline uint32_t lmb_array_value_size(const lmb_array *array) {
    return array->components * lmb_scalar_size(array->type);
}

#endif
