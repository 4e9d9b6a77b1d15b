// glTF 2.0, as JSON with files beside it or as one binary file.
#pragma once

#include "io/pieces.h"
#include "io/reading.h"

bool gltf_recognise(bytes_t bytes);
document_t *gltf_read(reading_t *reading, bytes_t bytes);

bool glb_recognise(bytes_t bytes);
document_t *glb_read(reading_t *reading, bytes_t bytes);
pieces_t glb_write(arena_t *arena, const document_t *document, findings_t *findings);
