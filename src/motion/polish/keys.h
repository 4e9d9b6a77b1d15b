// Drops the keys that the skin does not miss.
#pragma once

#include "pose/motion.h"

#define USUAL_KEY_ERROR 5e-4f // as a share of the puppet's size: under a millimetre on a person

// As `clip_of_take`, but with few keys, and rotations in 16 bits where that is fine enough. At no frame is a point of
// the outline further than `tolerance` metres from its place in the take; `error`, unless NULL, gets the furthest.
// A tolerance of 0 keeps every key.
clip_t clip_of_take_reduced(arena_t *arena, const document_t *document, const puppet_t *puppet, const take_t *take,
                            const char *name, float tolerance, float *error);

// Of its times and values, with shared times counted once.
size_t clip_key_bytes(const clip_t *clip);
