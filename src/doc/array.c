#include "doc/array.h"

int scalar_size(scalar_t scalar)
{
    static const int SIZES[] = {1, 1, 2, 2, 4, 4};
    return SIZES[scalar];
}

size_t array_row_size(const array_t *array)
{
    return (size_t)array->width * (size_t)scalar_size(array->scalar);
}

array_t *array_of(arena_t *arena, scalar_t scalar, const void *data, int count, int width)
{
    const array_t array = {.data = data, .count = count, .width = width, .scalar = scalar, .square = width > 4};
    return COPY(arena, array_t, &array, 1);
}

static float fraction(const array_t *array, float value, float range)
{
    if (!array->normalized)
        return value;
    return value < -range ? -1 : value / range;
}

float array_value(const array_t *array, size_t index)
{
    switch (array->scalar) {
    case SCALAR_I8:
        return fraction(array, ((const int8_t *)array->data)[index], INT8_MAX);
    case SCALAR_U8:
        return fraction(array, ((const uint8_t *)array->data)[index], UINT8_MAX);
    case SCALAR_I16:
        return fraction(array, ((const int16_t *)array->data)[index], INT16_MAX);
    case SCALAR_U16:
        return fraction(array, ((const uint16_t *)array->data)[index], UINT16_MAX);
    case SCALAR_U32:
        return (float)((const uint32_t *)array->data)[index];
    default:
        return ((const float *)array->data)[index];
    }
}

float *array_copy_floats(arena_t *arena, const array_t *array)
{
    const size_t count = (size_t)array->count * (size_t)array->width;
    if (array->scalar == SCALAR_F32)
        return COPY(arena, float, array->data, count);
    float *values = NEW(arena, float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = array_value(array, i);
    return values;
}

const float *array_floats(arena_t *arena, const array_t *array)
{
    return array->scalar == SCALAR_F32 ? array->data : array_copy_floats(arena, array);
}

const array_t *array_replace(arena_t *arena, const array_t *old, const float *values)
{
    array_t *array = COPY(arena, array_t, old, 1);
    array->data = values;
    array->scalar = SCALAR_F32;
    array->normalized = false;
    return array;
}
