// glTF 2.0, as JSON with files beside it or as one binary file.
#pragma once

#include "io/reading.h"
#include "io/writing.h"

bool gltf_recognise(bytes_t bytes);
document_t *gltf_read(reading_t *reading, bytes_t bytes);
pieces_t gltf_write(writing_t *writing, const document_t *document);

bool glb_recognise(bytes_t bytes);
document_t *glb_read(reading_t *reading, bytes_t bytes);
pieces_t glb_write(writing_t *writing, const document_t *document);
