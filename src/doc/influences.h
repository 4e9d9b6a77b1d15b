// Skin weights as a primitive stores them: in sets of four, named JOINTS_n and WEIGHTS_n.
#pragma once

#include "doc/mesh.h"

enum { MOST_INFLUENCE_SETS = 16, MOST_SKIN_JOINTS = UINT16_MAX };

// `width` slots a vertex, in any order; the width is 0 for a primitive with no weights.
typedef struct {
    uint16_t *joints;
    float *amounts;
    int vertex_count, width;
} influences_t;

// Zeroed.
influences_t influences_create(arena_t *arena, int vertex_count, int width);
influences_t influences_read(arena_t *arena, const primitive_t *primitive);

// Merges a joint's repeats, drops what is not positive, and sorts heaviest first. Returns the slots in use.
int influences_tidy_row(uint16_t *joints, float *amounts, int width);

// Replaces the attributes' weights with these, which it tidies and normalises in place. An empty row goes to joint 0.
attributes_t influences_store(arena_t *arena, attributes_t attributes, influences_t influences);
attributes_t influences_remove(arena_t *arena, attributes_t attributes);
