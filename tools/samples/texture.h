// A sample's colours, baked into an image.
#pragma once

#include "base/bytes.h"
#include "samples/atlas.h"
#include "samples/sample.h"

typedef struct {
    atlas_t atlas;
    bytes_t png;
} baked_t;

baked_t texture_bake(arena_t *arena, const sample_t *sample);
