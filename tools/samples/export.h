// A sample in the forms that are saved.
#pragma once

#include "doc/document.h"
#include "samples/sample.h"

// A textured object for each piece, with no rig.
document_t *sample_document(arena_t *arena, const sample_t *sample);

// The same with the true skeleton and weights, and a looping clip named "test". Joints are named by their roles.
document_t *sample_rigged_document(arena_t *arena, const sample_t *sample);

// {"plan": ..., "joints": [{"role": ..., "parent": an index or -1, "position": [x, y, z]}, ...]}
json_t *sample_joints_json(arena_t *arena, const sample_t *sample);
