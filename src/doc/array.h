// Rows of numbers: a vertex attribute, key times, key values. Never changed once made, so documents share them.
#pragma once

#include "base/json.h"

typedef enum { SCALAR_I8, SCALAR_U8, SCALAR_I16, SCALAR_U16, SCALAR_U32, SCALAR_F32 } scalar_t;

typedef struct {
    const void *data; // count * width scalars, with no gaps
    int count, width;
    scalar_t scalar;
    bool normalized;      // integers stand for fractions of their range
    bool square;          // a row is a matrix
    bool sparse;          // mostly zero, and worth saving so
    const json_t *source; // the glTF accessor, or NULL
} array_t;

int scalar_size(scalar_t scalar);
size_t array_row_size(const array_t *array);

// Wraps `data`, which must live as long as the arena.
array_t *array_of(arena_t *arena, scalar_t scalar, const void *data, int count, int width);

// One number, counted across rows.
float array_value(const array_t *array, size_t index);

// All of them: the array's own data if it holds floats, else a copy.
const float *array_floats(arena_t *arena, const array_t *array);

// A copy to edit.
float *array_copy_floats(arena_t *arena, const array_t *array);

// An array of floats to take the place of `old`, with its shape, name and extras.
const array_t *array_replace(arena_t *arena, const array_t *old, const float *values);
