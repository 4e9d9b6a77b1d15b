// Which joints move each vertex, and by how much.
#pragma once

#include <stdint.h>

enum { MOST_INFLUENCES = 8 };

// `width` slots a vertex, heaviest first, summing to 1. An unused slot has joint 0 and amount 0.
typedef struct {
    uint16_t *joints;
    float *amounts;
    int vertex_count, width;
} weights_t;
