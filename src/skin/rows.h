// Reads and writes one vertex's weights at a time.
#pragma once

#include "base/arena.h"
#include "doc/rig.h"
#include "geom/nearest.h"
#include "skin/blend.h"
#include "skin/weights.h"

// Every row is empty.
weights_t rows_create(arena_t *arena, int vertex_count, int width);

// A copy to edit, and the view that a document takes.
weights_t rows_from_document(arena_t *arena, rig_weights_t weights, int vertex_count);
rig_weights_t rows_for_document(const weights_t *weights);

int rows_count_empty(const weights_t *weights);

// For each joint, whether it moves any vertex.
const bool *rows_joints_used(arena_t *arena, const weights_t *weights, int joint_count);

// Here a blend's bones are joints.
blend_t row_read(const weights_t *weights, int vertex);

// Keeps the heaviest, at most `influences`, and scales them to sum to 1.
void row_write(weights_t *weights, int vertex, const blend_t *blend, int influences);

mixer_t row_mixer(arena_t *arena, int joint_count);

// The weights at a place on the soup that they belong to.
blend_t row_at(const weights_t *weights, const soup_t *soup, const nearest_t *place, mixer_t *mixer);
