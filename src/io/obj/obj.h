// Wavefront OBJ, with its MTL files and their textures.
#pragma once

#include "io/reading.h"

bool obj_recognise(bytes_t bytes);
document_t *obj_read(reading_t *reading, bytes_t bytes);
