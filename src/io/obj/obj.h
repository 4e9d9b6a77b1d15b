// Wavefront OBJ, with its MTL files and their textures.
#pragma once

#include "io/reading.h"
#include "io/writing.h"

bool obj_recognise(bytes_t bytes);
document_t *obj_read(reading_t *reading, bytes_t bytes);
pieces_t obj_write(writing_t *writing, const document_t *document);
