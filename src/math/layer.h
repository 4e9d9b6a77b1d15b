// A dense layer of a small network.
#pragma once

#include "base/arena.h"

#include <stdint.h>

// As tools/fit/export.py writes it.
typedef struct {
    int inputs, outputs;
    const float *scales; // one an input
    const float *biases;
    const int8_t *steps; // inputs x outputs, in units of the input's scale
} stored_layer_t;

typedef struct {
    int inputs, outputs;
    float *weights; // for each block of outputs: the biases, then a row an input
} layer_t;

layer_t *layers_unpack(arena_t *arena, const stored_layer_t *stored, int count);

// `in` is rows x inputs and `out` is rows x outputs. Rectifying sets negative results to zero.
void layer_apply(const layer_t *layer, const float *in, float *out, int rows, bool rectify);

// Turns scores into shares that sum to 1.
void softmax(float *values, int count);
