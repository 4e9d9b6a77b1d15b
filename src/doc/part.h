// A node as a part of a mechanism, or as something that a character carries. The node's origin is the pivot.
#pragma once

#include "base/json.h"
#include "math/mat4.h"

typedef enum { MOVE_NONE, MOVE_FIXED, MOVE_HINGE, MOVE_SPIN, MOVE_SLIDE } move_t; // MOVE_NONE: the node is no part

// "fixed", "hinge", "spin", "slide", NULL.
extern const char *const move_names[];

typedef struct {
    move_t type;
    // The rest are zero unless it moves, and in the node's own space.
    vec3 axis;       // unit
    float low, high; // the free range, low <= 0 <= high: radians anticlockwise about the axis, or lengths along it
} node_part_t;

static inline const char *move_name(move_t type)
{
    return move_names[type - MOVE_FIXED];
}

static inline bool part_moves(const node_part_t *part)
{
    return part->type > MOVE_FIXED;
}

// The same motion, told in the space that `matrix` leads to: the world's, given the node's world matrix.
node_part_t part_in_space(node_part_t part, const mat4 *matrix);

// A node's local transform once its part has moved by `amount` from `rest`.
transform_t part_moved(const node_part_t *part, transform_t rest, float amount);

// As it is saved, under extras.sinew.part. What is not a part in that form reads as MOVE_NONE.
node_part_t part_from_json(const json_t *saved);
void part_to_json(arena_t *arena, json_t *object, const node_part_t *part);
