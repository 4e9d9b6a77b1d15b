// What writers need to know of a material's textures.
#pragma once

#include "doc/map_use.h"

// What follows the model's stem in the name of an image's file: "_skin.png". It is ASCII, with no spaces.
const char *image_file_ending(arena_t *arena, const document_t *document, int image, const char *extension);
